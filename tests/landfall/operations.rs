//! Files that arrive slowly, change or vanish, and colleagues who share a folder.

use crate::site::{ID_AND_N, NOTHING, Site, entry_text, finish, numbered, on_both};

#[test]
fn two_entries_for_one_file_hold_it() {
    let site = Site::new();
    let for_data = entry_text("data", ID_AND_N, "");
    let for_any_csv = "[[entry]]\nmatch = '*.csv'\ntable = 'other'\n";
    site.write("control.toml", for_data + for_any_csv);
    site.land("data.csv", numbered(1..2));
    site.says("load", 1, "data (data*), other (*.csv)");
    site.run("load data.csv --entry data", 0);
}

#[test]
fn a_file_from_elsewhere_is_copied() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.write("data_elsewhere.csv", numbered(1..2));
    site.run("load data_elsewhere.csv", 0);
    assert_eq!(site.data("id"), ["1"]);
    assert_eq!(site.archived(), ["data_elsewhere.csv"]);
    assert!(site.path("data_elsewhere.csv").exists());
}

#[test]
fn without_a_configuration_files_are_copied_and_loaded_once() {
    let site = Site::new();
    std::fs::remove_file(site.path("landfall.toml")).unwrap();
    site.entry(ID_AND_N, "");
    site.load("data.csv", numbered(2..3));
    site.says("load", 0, "already committed as load 1");

    // The test itself needs a configuration to find the database.
    site.configure("");
    assert_eq!(site.data("id"), ["2"]);
    assert_eq!(site.landing(), ["data.csv"]);
    assert_eq!(site.archived(), ["data.csv"]);
}

on_both!(a_file_that_changed_or_vanished_after_staging_is_not_committed);
fn a_file_that_changed_or_vanished_after_staging_is_not_committed(site: &Site) {
    site.entry(ID_AND_N, "");
    site.land("data.csv", "id,n\n1,5\n");
    site.run("stage", 0);

    site.land("data.csv", "id,n\n1,6\n");
    site.says("commit last", 1, "changed");
    site.take_away("data.csv");
    site.says("commit last", 1, "vanished");

    site.land("data.csv", "id,n\n1,5\n");
    site.run("commit last", 0);
    assert_eq!(site.data("n"), ["5"]);
}

on_both!(a_load_whose_entry_changed_after_staging_must_be_staged_again);
fn a_load_whose_entry_changed_after_staging_must_be_staged_again(site: &Site) {
    site.entry(ID_AND_N, "mode = 'replace'");
    site.load("data_1.csv", "id,n\n1,5\n");
    site.land("data_2.csv", "id,n\n2,6\n");
    site.run("stage", 0);

    site.entry(ID_AND_N, "mode = 'merge'\nkey = ['id']");
    site.says("commit 2", 1, "entry");
    site.says("commit 2 --accept-rejects --again", 1, "entry");
    assert_eq!(site.data("id"), ["1"]);

    site.run("load", 0);
    assert_eq!(site.data("id"), ["1", "2"]);
}

on_both!(a_comment_or_another_entry_does_not_outdate_a_staged_load);
fn a_comment_or_another_entry_does_not_outdate_a_staged_load(site: &Site) {
    site.entry(ID_AND_N, "");
    site.land("data.csv", "id,n\n1,5\n");
    site.run("stage", 0);

    let other = entry_text("carts", ID_AND_N, "");
    let commented = entry_text("data", ID_AND_N, "# From the warehouse.");
    site.write("control.toml", other + &commented);
    site.run("commit 1", 0);
}

#[test]
fn a_file_waits_while_it_is_young() {
    let site = Site::new();
    site.configure("settle = '1h'");
    site.entry(ID_AND_N, "marker = '.done'");
    site.write("landing/data.done", "");
    site.write("landing/data.csv", numbered(1..3));
    site.says("load --require-files", 1, "still arriving");
}

#[test]
fn a_file_that_grows_while_it_is_staged_waits_for_the_next_run() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.land("data.csv", numbered(1..3));
    let loading = site.pause("load", "staged");
    site.land("data.csv", numbered(1..4));
    site.resume();
    let said = finish(loading, 0);
    assert!(said.contains("still arriving"), "{said}");

    site.run("load", 0);
    assert_eq!(site.data("id"), ["1", "2", "3"]);
}

#[test]
fn a_file_waits_for_its_marker_which_goes_with_it() {
    let site = Site::new();
    site.entry(ID_AND_N, "marker = '.done'");
    site.land("data.csv", numbered(1..4));
    site.says("load", 0, "waits for data.csv.done");

    site.load("data.csv.done", "");
    assert_eq!(site.data("id"), ["1", "2", "3"]);
    assert_eq!(site.landing(), NOTHING);
}

#[test]
fn a_new_file_of_the_same_name_is_not_archived_in_the_old_ones_place() {
    for point in ["committed", "rejects written"] {
        let site = Site::new();
        site.entry(ID_AND_N, "");
        site.land("data.csv", "id,n\n1,5\n");
        let loading = site.pause("load", point);
        site.land("data.csv", "id,n\n2,6\n");
        site.resume();

        let said = finish(loading, 1);
        let words = "replaced or removed before it could be archived";
        assert!(said.contains(words), "{point}: {said}");
        assert_eq!(site.read("landing/data.csv"), "id,n\n2,6\n");
        assert_eq!(site.archived(), NOTHING);

        site.run("load", 0);
        assert_eq!(site.data("id"), ["1", "2"]);
    }
}

on_both!(colleagues_load_each_file_once_and_losing_a_race_is_no_error);
fn colleagues_load_each_file_once_and_losing_a_race_is_no_error(site: &Site) {
    site.entry(ID_AND_N, "");
    for file in 0..24 {
        let first_id = file * 100;
        site.land(
            &format!("data_{file}.csv"),
            numbered(first_id..first_id + 100),
        );
    }

    let start = || site.command("load").spawn().unwrap();
    for colleague in [start(), start(), start()] {
        finish(colleague, 0);
    }
    assert_eq!(site.data("COUNT(*), COUNT(DISTINCT id)"), ["2400|2400"]);
    assert_eq!(site.archived().len(), 24);
    assert_eq!(site.landing(), NOTHING);
}
