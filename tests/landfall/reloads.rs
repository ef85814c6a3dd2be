//! Changing what was committed: reload and undo.

use crate::site::{ID_AND_N, NOTHING, Site, entry_text, on_both};

const BY_ID: &str = "replace_by = ['id']";

/// Commits 1,003 files, each with an id of its own.
fn load_over_a_thousand_files(site: &Site) {
    for id in 1_000..2_003 {
        site.land(&format!("data_{id}.csv"), format!("id,n\n{id},0\n"));
    }
    site.run("load", 0);
}

on_both!(a_replacement_is_not_undone_and_an_earlier_one_not_reloaded);
fn a_replacement_is_not_undone_and_an_earlier_one_not_reloaded(site: &Site) {
    site.entry(ID_AND_N, "mode = 'replace'");
    site.load("data_1.csv", "id,n\n1,5\n");
    site.load("data_2.csv", "id,n\n2,6\n");
    site.says("undo 2", 1, "cannot bring back");
    site.says("reload 1", 1, "reload 2 instead");
    assert_eq!(site.data("id"), ["2"]);
}

on_both!(rows_without_a_load_id_are_neither_reloaded_nor_undone);
fn rows_without_a_load_id_are_neither_reloaded_nor_undone(site: &Site) {
    site.sql("CREATE TABLE data (id int, n int)");
    site.entry(ID_AND_N, "");
    site.load("data_3.csv", "id,n\n3,7\n");
    site.says("reload 1", 1, "etl_load_id");
    site.says("undo 1", 1, "etl_load_id");
    assert_eq!(site.data("id"), ["3"]);
}

on_both!(nothing_lets_a_reload_bring_back_a_value_that_was_replaced_since);
fn nothing_lets_a_reload_bring_back_a_value_that_was_replaced_since(site: &Site) {
    site.entry(ID_AND_N, BY_ID);
    site.load("data_1.csv", "id,n\n1,5\n2,6\n");
    site.load("data_2.csv", "id,n\n2,60\n");

    site.run("reload 1", 1);
    site.run("reload 1 --again --accept-rejects", 1);
    site.run("commit last", 1);
    site.run("commit last --again --accept-rejects", 1);
    assert_eq!(site.data("id, n"), ["1|5", "2|60"]);
}

on_both!(a_reload_goes_ahead_when_later_loads_have_other_values);
fn a_reload_goes_ahead_when_later_loads_have_other_values(site: &Site) {
    site.entry(ID_AND_N, BY_ID);
    site.load("data_1.csv", "id,n\n1,5\n");
    site.load("data_2.csv", "id,n\n2,6\n");
    site.run("reload 1", 0);
    assert_eq!(site.data("id, n, etl_load_id"), ["1|5|3", "2|6|2"]);
}

on_both!(a_reload_is_stale_on_a_table_without_load_ids_too);
fn a_reload_is_stale_on_a_table_without_load_ids_too(site: &Site) {
    site.sql("CREATE TABLE data (id int, n int)");
    site.entry(ID_AND_N, BY_ID);
    site.load("data_1.csv", "id,n\n1,5\n");
    site.load("data_2.csv", "id,n\n1,50\n");
    site.run("reload 1", 1);
    assert_eq!(site.data("id, n"), ["1|50"]);
}

on_both!(a_held_reload_that_is_overtaken_can_never_be_committed);
fn a_held_reload_that_is_overtaken_can_never_be_committed(site: &Site) {
    site.entry(ID_AND_N, "mode = 'replace'");
    site.land("data_1.csv", "id,n\n1,5\n2,x\n");
    site.run("load --accept-rejects", 0);
    site.says("reload 1", 1, "1 rejected");

    site.land("data_2.csv", "id,n\n1,50\n");
    site.run_to_any_end("load");
    if site.states()[2] != "committed" {
        // It may wait behind the reload, which the operator can overrule.
        site.run("commit 3", 0);
    }

    site.run("commit 2 --accept-rejects", 1);
    site.run("commit 2 --accept-rejects", 1);
    assert_eq!(site.data("id, n"), ["1|50"]);
}

#[test]
fn a_later_replacement_counts_however_many_loads_followed_it() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.load("data_1.csv", "id,n\n1,5\n");
    site.entry(ID_AND_N, "mode = 'replace'");
    site.load("data_2.csv", "id,n\n2,6\n");
    site.entry(ID_AND_N, "");
    load_over_a_thousand_files(&site);

    site.run("reload 1", 1);
    site.run("undo 1", 1);
    assert_eq!(site.rows("SELECT id FROM data WHERE id < 3"), ["2"]);
}

#[test]
fn a_later_resend_counts_however_many_loads_followed_it() {
    let site = Site::new();
    site.entry(ID_AND_N, BY_ID);
    site.load("data_1.csv", "id,n\n1,5\n");
    site.load("data_1.csv", "id,n\n1,50\n");
    load_over_a_thousand_files(&site);

    site.run("reload 1", 1);
    assert_eq!(site.rows("SELECT n FROM data WHERE id = 1"), ["50"]);
}

on_both!(undoing_a_parent_names_the_child_table);
fn undoing_a_parent_names_the_child_table(site: &Site) {
    site.sql("CREATE TABLE data (id int PRIMARY KEY, n int, etl_load_id int)");
    site.sql("CREATE TABLE parcels (id int REFERENCES data (id), n int, etl_load_id int)");
    let entries = entry_text("data", ID_AND_N, "") + &entry_text("parcels", ID_AND_N, "");
    site.write("control.toml", entries);
    site.load("data_1.csv", "id,n\n1,5\n");
    site.load("parcels_1.csv", "id,n\n1,2\n");

    site.says("undo 1", 1, "parcels");
    assert_eq!(site.data("id"), ["1"]);

    site.run("undo 2", 0);
    site.run("undo 1", 0);
    assert_eq!(site.data("id"), NOTHING);
}

#[test]
fn the_next_file_of_a_name_does_not_inherit_a_held_reload() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.load("data.csv", "id,n\n1,1\n");
    site.land("data.csv", "id,n\n1,x\n");
    site.run("reload 1 --with data.csv", 1);

    site.land("data.csv", "id,n\n2,2\n");
    site.says("load", 1, "to reload load 1");
    site.run("discard 2", 0);
    site.run("load", 0);
    assert_eq!(site.data("id"), ["1", "2"]);
}

#[test]
fn a_file_that_stays_does_not_reverse_a_reload_or_an_undo() {
    for (command, rows) in [
        ("reload 1 --with fixed.csv", &["2"][..]),
        ("reload 1", &["1"]),
        ("undo 1", &[]),
    ] {
        let site = Site::new();
        // Without a configuration, files stay where they are.
        std::fs::remove_file(site.path("landfall.toml")).unwrap();
        site.entry(ID_AND_N, "");
        site.land("data_1.csv", "id,n\n1,1\n");
        site.run("load", 0);
        site.write("fixed.csv", "id,n\n1,2\n");
        site.run(command, 0);
        site.run("load", 0);
        site.configure("");
        assert_eq!(site.data("n"), rows, "{command}");
    }
}

on_both!(a_reload_from_another_file_keeps_the_name_of_its_delivery);
fn a_reload_from_another_file_keeps_the_name_of_its_delivery(site: &Site) {
    site.entry(ID_AND_N, "");
    site.load("data_20260309.csv", "id,n\n1,1\n");
    site.write("fixed.csv", "id,n\n1,2\n");
    site.run("reload 1 --with fixed.csv", 0);
    site.land("data_20260309.csv", "id,n\n1,3\n");
    site.says("load", 1, "with other content as load 2");
}

on_both!(a_reload_makes_its_data_no_younger);
fn a_reload_makes_its_data_no_younger(site: &Site) {
    site.entry(ID_AND_N, BY_ID);
    site.load("data.csv", "id,n\n1,1\n");
    site.load("data.csv", "id,n\n2,2\n");
    site.run("reload 1", 0);
    site.write("fixed.csv", "id,n\n1,1\n2,1\n");
    site.says("reload 3 --with fixed.csv", 1, "older data");
    assert_eq!(site.data("id, n"), ["1|1", "2|2"]);
}

#[test]
fn undone_merges_can_be_reloaded_in_their_order() {
    let site = Site::new();
    site.entry(ID_AND_N, "mode = 'merge'\nkey = ['id']");
    site.load("data_1.csv", "id,n\n1,1\n");
    site.load("data_2.csv", "id,n\n2,2\n");
    for command in ["undo 2", "undo 1", "reload 1", "reload 2"] {
        site.run(command, 0);
    }
    assert_eq!(site.data("id"), ["1", "2"]);
}

on_both!(without_load_ids_a_reload_must_have_all_the_values_of_its_load);
fn without_load_ids_a_reload_must_have_all_the_values_of_its_load(site: &Site) {
    site.entry(ID_AND_N, &format!("{BY_ID}\nlineage = []"));
    site.load("data_1.csv", "id,n\n1,1\n2,1\n");
    site.write("fewer.csv", "id,n\n1,2\n");
    site.says("reload 1 --with fewer.csv", 1, "has no etl_load_id");
    site.write("same.csv", "id,n\n1,3\n2,3\n");
    site.run("reload 1 --with same.csv", 0);
    assert_eq!(site.data("id, n"), ["1|3", "2|3"]);
}
