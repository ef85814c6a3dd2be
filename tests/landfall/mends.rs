//! Rejects that were mended and sent in again.

use crate::samples::zip;
use crate::site::{ID_AND_N, NOTHING, Site, on_both};

const MENDED: &str = "data_1.load-1.rejects.csv";

/// Load 1 has one good row and two rejects.
fn load_with_two_rejects(site: &Site, options: &str) {
    site.entry(ID_AND_N, &format!("max_rejects = 2\n{options}"));
    site.load("data_1.csv", "id,n\n1,5\n2,x\n3,x\n");
}

on_both!(mended_rejects_belong_to_their_load);
fn mended_rejects_belong_to_their_load(site: &Site) {
    site.entry(ID_AND_N, "mode = 'replace'\nskip_lines = 1");
    site.land("data.csv", "Title\nid,n\n1,5\n2,x\n");
    site.run("load --accept-rejects", 0);
    site.load("data.load-1.rejects.csv", "id,n\n2,6\n");
    assert_eq!(site.data("id, n"), ["1|5", "2|6"]);

    site.says("undo 1", 0, "removed 2 rows");
    site.run("reload 1 --accept-rejects", 0);
    assert_eq!(site.data("id, n"), ["1|5"]);
}

on_both!(a_second_mended_file_of_one_name_is_a_resend);
fn a_second_mended_file_of_one_name_is_a_resend(site: &Site) {
    load_with_two_rejects(site, "");
    site.load(MENDED, "id,n\n2,6\n");
    site.land(MENDED, "id,n\n2,6\n3,7\n");
    site.says("load", 1, "a resend");
    assert_eq!(site.data("id"), ["1", "2"]);
}

on_both!(a_reload_with_rejects_does_not_remove_mended_ones_unasked);
fn a_reload_with_rejects_does_not_remove_mended_ones_unasked(site: &Site) {
    load_with_two_rejects(site, "");
    site.load(MENDED, "id,n\n2,6\n");
    site.says("reload 1", 1, "would remove the mended rejects");
    assert_eq!(site.data("id"), ["1", "2"]);
}

on_both!(mended_rejects_of_an_undone_load_are_held);
fn mended_rejects_of_an_undone_load_are_held(site: &Site) {
    load_with_two_rejects(site, "");
    site.run("undo 1", 0);
    site.land(MENDED, "id,n\n3,7\n");
    site.says("load", 1, "load 1, which is undone");
    assert_eq!(site.data("id"), NOTHING);
}

on_both!(mended_rejects_of_a_load_that_never_was_are_held);
fn mended_rejects_of_a_load_that_never_was_are_held(site: &Site) {
    load_with_two_rejects(site, "");
    site.land("data_1.load-77.rejects.csv", "id,n\n2,6\n");
    site.says("load", 1, "77");
    assert_eq!(site.data("id"), ["1"]);
}

on_both!(mended_rejects_cannot_outnumber_the_rejects);
fn mended_rejects_cannot_outnumber_the_rejects(site: &Site) {
    load_with_two_rejects(site, "");
    site.land(MENDED, "id,n\n1,5\n2,6\n3,7\n");
    site.run("load", 1);
    assert_eq!(site.data("id"), ["1"]);

    site.load(MENDED, "id,n\n2,6\n3,7\n");
    assert_eq!(site.data("id"), ["1", "2", "3"]);
}

on_both!(mended_rejects_of_a_load_without_rejects_are_held);
fn mended_rejects_of_a_load_without_rejects_are_held(site: &Site) {
    site.entry(ID_AND_N, "");
    site.load("data_1.csv", "id,n\n1,5\n");
    site.land(MENDED, "id,n\n2,6\n");
    site.run("load", 1);
    assert_eq!(site.data("id"), ["1"]);
}

on_both!(mended_rejects_of_a_value_that_was_replaced_since_are_held);
fn mended_rejects_of_a_value_that_was_replaced_since_are_held(site: &Site) {
    load_with_two_rejects(site, "replace_by = ['id']");
    site.load("data_2.csv", "id,n\n1,50\n2,60\n");
    site.land(MENDED, "id,n\n2,6\n");
    site.run("load", 1);
    assert_eq!(site.data("id, n"), ["1|50", "2|60"]);
}

on_both!(mended_rejects_of_a_value_that_stands_are_added_to_it);
fn mended_rejects_of_a_value_that_stands_are_added_to_it(site: &Site) {
    site.entry(ID_AND_N, "max_rejects = 1\nreplace_by = ['id']");
    site.load("data_1.csv", "id,n\n1,5\n1,x\n");
    site.load("data_2.csv", "id,n\n9,90\n");
    site.load(MENDED, "id,n\n1,6\n");
    assert_eq!(site.data("id, n"), ["1|5", "1|6", "9|90"]);
}

on_both!(mended_rejects_are_held_however_long_ago_their_table_was_replaced);
fn mended_rejects_are_held_however_long_ago_their_table_was_replaced(site: &Site) {
    load_with_two_rejects(site, "mode = 'replace'");
    site.load("data_2.csv", "id,n\n2,60\n");

    site.entry(ID_AND_N, "");
    for number in 10..35 {
        site.land(&format!("data_{number}.csv"), format!("id,n\n{number},0\n"));
    }
    site.run("load", 0);

    site.land(MENDED, "id,n\n2,6\n");
    site.run("load", 1);
    assert_eq!(site.rows("SELECT n FROM data WHERE id = 2"), ["60"]);
}

// The whole path of such a name is too long for Windows.
#[cfg(unix)]
on_both!(the_longest_of_names_is_archived_and_its_rejects_can_be_mended);
#[cfg(unix)]
fn the_longest_of_names_is_archived_and_its_rejects_can_be_mended(site: &Site) {
    // Both make 246 bytes, which leaves no room for `.load-1.rejects`.
    for filler in ["x".repeat(236), "é".repeat(118)] {
        let site = site.another();
        let name = format!("data{filler}_1.csv");
        // The pattern needs the end of the name, which a shortened name may have lost.
        let entry = crate::site::entry_text("data", ID_AND_N, "max_rejects = 1");
        site.write("control.toml", entry.replace("data*", "data*_1.csv"));
        site.load(&name, "id,n\n1,5\n2,x\n");
        assert_eq!(site.landing(), NOTHING);

        let mut others = site.archived();
        others.retain(|other| *other != name);
        let [rejects] = others.as_slice() else {
            panic!("the archive has {:?}", site.archived());
        };
        assert_eq!(site.archived_content(rejects), b"id,n\n2,x\n");

        site.load(rejects, "id,n\n2,6\n");
        assert_eq!(site.data("id"), ["1", "2"]);
        site.says("undo 1", 0, "removed 2 rows");
    }
}

#[test]
fn mended_rejects_in_a_zip_replace_no_table() {
    let site = Site::new();
    load_with_two_rejects(&site, "mode = 'replace'");
    site.load("data_fixed.zip", zip(&[(MENDED, "id,n\n2,6\n")]));
    assert_eq!(site.data("id"), ["1", "2"]);
}

on_both!(mended_rejects_are_not_put_beside_older_rows_of_their_value);
fn mended_rejects_are_not_put_beside_older_rows_of_their_value(site: &Site) {
    for lineage in ["lineage = ['load_id']", "lineage = []"] {
        let site = site.another();
        site.entry(
            ID_AND_N,
            &format!("max_rejects = 1\nreplace_by = ['id']\n{lineage}"),
        );
        site.load("data_1.csv", "id,n\n2,1\n");
        site.load("data_2.csv", "id,n\n1,2\n2,x\n");
        site.land("data_2.load-2.rejects.csv", "id,n\n2,2\n");
        site.says("load", 1, "would stand beside them");
        assert_eq!(site.data("id, n"), ["1|2", "2|1"], "{lineage}");
    }
}
