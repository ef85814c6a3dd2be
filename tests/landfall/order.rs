//! Old data never overwrites new: the order of files, and the dates in their names.

use crate::samples::zip;
use crate::site::{ID_AND_N, NOTHING, Site, entry_text, on_both};

const REPLACE: &str = "mode = 'replace'";
const MERGE: &str = "mode = 'merge'\nkey = ['id']";
const BY_ID: &str = "replace_by = ['id']";

/// Every kind of entry whose loads remove or update rows.
const OVERWRITING: [&str; 4] = [REPLACE, "mode = 'recreate'", MERGE, BY_ID];

const OLD: &str = "id,n\n1,1\n";
const NEW: &str = "id,n\n1,2\n";

on_both!(an_older_file_is_held_whatever_way_it_overwrites);
fn an_older_file_is_held_whatever_way_it_overwrites(site: &Site) {
    for options in OVERWRITING {
        let site = site.another();
        site.entry(ID_AND_N, options);
        site.load("data_10.csv", NEW);
        site.land("data_9.csv", OLD);
        site.says("load", 1, "data_10.csv is already committed");
        assert_eq!(site.data("n"), ["2"], "{options}");
    }
}

on_both!(forcing_one_older_file_does_not_let_in_the_next);
fn forcing_one_older_file_does_not_let_in_the_next(site: &Site) {
    site.entry(ID_AND_N, MERGE);
    site.load("data_3.csv", "id,n\n1,3\n2,3\n");
    site.land("data_1.csv", "id,n\n1,1\n");
    site.run("load", 1);
    site.run("commit last", 0);

    site.land("data_2.csv", "id,n\n2,2\n");
    site.says("load", 1, "data_3.csv is already committed");
    assert_eq!(site.data("id, n"), ["1|1", "2|3"]);
}

on_both!(a_later_load_that_was_undone_holds_nothing);
fn a_later_load_that_was_undone_holds_nothing(site: &Site) {
    site.entry(ID_AND_N, MERGE);
    site.load("data_2.csv", NEW);
    site.run("undo 1", 0);
    site.load("data_1.csv", OLD);
    assert_eq!(site.data("n"), ["1"]);
}

on_both!(a_file_waits_behind_an_earlier_one_that_is_held);
fn a_file_waits_behind_an_earlier_one_that_is_held(site: &Site) {
    for options in [MERGE, BY_ID] {
        let site = site.another();
        site.entry(ID_AND_N, options);
        site.land("data_10.csv", "id,n\n1,10\n");
        for held in ["id,size\n1,2\n", "id,n\n1,x\n"] {
            site.land("data_2.csv", held);
            site.says("load", 1, "waits for data_2.csv");
        }
        site.says("load data_10.csv", 1, "data_2.csv comes first");
        assert_eq!(site.data("n"), NOTHING, "{options}");

        site.load("data_2.csv", "id,n\n1,2\n");
        assert_eq!(site.data("n"), ["10"], "{options}");
    }
}

on_both!(a_file_waits_behind_an_earlier_one_that_is_unreadable);
fn a_file_waits_behind_an_earlier_one_that_is_unreadable(site: &Site) {
    for options in [MERGE, BY_ID] {
        let site = site.another();
        site.entry(ID_AND_N, options);
        let mut cut_short = zip(&[("data.csv", OLD)]);
        cut_short.truncate(40);
        site.land("data_1.zip", cut_short);
        site.land("data_2.csv", NEW);
        site.run("load", 1);
        assert_eq!(site.data("n"), NOTHING, "{options}");

        site.take_away("data_1.zip");
        site.run("load", 0);
        assert_eq!(site.data("n"), ["2"], "{options}");
    }
}

on_both!(a_plain_append_keeps_no_order);
fn a_plain_append_keeps_no_order(site: &Site) {
    site.entry(ID_AND_N, "");
    site.land("data_2.csv", "id,n\n2,x\n");
    site.land("data_3.csv", "id,n\n3,3\n");
    site.run("load", 1);
    site.land("data_1.csv", "id,n\n1,1\n");
    site.run("load", 1);
    assert_eq!(site.data("id"), ["1", "3"]);
}

on_both!(under_replace_by_an_older_file_is_stale_only_for_the_same_values);
fn under_replace_by_an_older_file_is_stale_only_for_the_same_values(site: &Site) {
    for lineage in ["lineage = ['load_id']", "lineage = []"] {
        let site = site.another();
        site.entry(ID_AND_N, &format!("{BY_ID}\n{lineage}"));
        site.load("data_5.csv", "id,n\n5,50\n");
        site.load("data_2.csv", "id,n\n2,20\n");
        site.load("data_3.csv", "id,n\n2,30\n");
        assert_eq!(site.data("id, n"), ["2|30", "5|50"], "{lineage}");

        site.land("data_4.csv", "id,n\n4,40\n5,40\n");
        site.says("load", 1, "data_5.csv");
        assert_eq!(site.data("id, n"), ["2|30", "5|50"], "{lineage}");
    }
}

on_both!(the_values_of_replace_by_are_compared_in_all_its_columns);
fn the_values_of_replace_by_are_compared_in_all_its_columns(site: &Site) {
    let columns = ["shop nvarchar(9)", "day date", "n int"];
    site.entry(&columns, "replace_by = ['shop', 'day']");
    site.load(
        "data_3.csv",
        "shop,day,n\nGraz,2026-03-01,3\nBonn,2026-03-02,3\n",
    );
    site.load("data_2.csv", "shop,day,n\nGraz,2026-03-02,2\n");
    site.land("data_1.csv", "shop,day,n\nBonn,2 Mar 2026,1\n");
    site.run("load", 1);
    assert_eq!(site.data("n"), ["2", "3", "3"]);
}

/// The names sort the other way round as text, or would if a date were misread.
#[track_caller]
fn check_order(older: &str, newer: &str) {
    let together = Site::new();
    together.entry(ID_AND_N, MERGE);
    together.land(older, OLD);
    together.land(newer, NEW);
    together.run("load", 0);
    assert_eq!(together.data("n"), ["2"], "{older} went after {newer}");

    let older_comes_late = Site::new();
    older_comes_late.entry(ID_AND_N, MERGE);
    older_comes_late.load(newer, NEW);
    older_comes_late.land(older, OLD);
    older_comes_late.says("load", 1, "is already committed");
}

#[test]
fn names_go_by_their_dates_in_any_usual_spelling() {
    check_order("data_30-04-2026.csv", "data_13-05-2026.csv");
    check_order("data_28.12.2026.csv", "data_15.01.2027.csv");
    check_order("data_11302026.csv", "data_01152027.csv");
    check_order("data_30112026.csv", "data_15012027.csv");
    check_order("data_Mar_2026.csv", "data_Apr_2026.csv");
    check_order("data_December_2026.csv", "data_August_2027.csv");
    check_order("data_2026-3-9.csv", "data_2026-03-10.csv");
    check_order("data_09Mar2026.csv", "data_02Apr2026.csv");
    check_order("data_20260309.csv", "data_2026-03-10.csv");
}

#[test]
fn names_without_a_date_go_in_natural_order() {
    check_order("data_9.csv", "data_10.csv");
    check_order("data_b9.csv", "DATA_B10.csv");
}

on_both!(the_last_of_several_replacements_is_the_last_by_date);
fn the_last_of_several_replacements_is_the_last_by_date(site: &Site) {
    site.entry(ID_AND_N, "mode = 'replace'\nwhen_several = 'last'");
    site.land("data_12302026.csv", OLD);
    site.land("data_01022027.csv", NEW);
    site.run("load", 0);
    assert_eq!(site.data("n"), ["2"]);
}

/// Day first, the file with `n` = 1 is the later one. Month first, that with `n` = 2 is.
fn land_ambiguous_names(site: &Site, options: &str) {
    site.entry(ID_AND_N, &format!("{MERGE}\n{options}"));
    site.land("data_02-06-2026.csv", "id,n\n1,1\n");
    site.land("data_05-03-2026.csv", "id,n\n1,2\n");
}

on_both!(an_order_that_depends_on_the_dates_reading_is_asked);
fn an_order_that_depends_on_the_dates_reading_is_asked(site: &Site) {
    land_ambiguous_names(site, "");
    site.says("load", 1, "date_order");
    assert_eq!(site.data("n"), NOTHING);
}

#[test]
fn an_ambiguous_name_does_not_overwrite_one_that_is_committed() {
    let site = Site::new();
    site.entry(ID_AND_N, MERGE);
    site.load("data_02-06-2026.csv", "id,n\n1,1\n");
    site.land("data_05-03-2026.csv", "id,n\n1,2\n");
    site.says("load", 1, "date_order");
    assert_eq!(site.data("n"), ["1"]);
}

#[test]
fn the_entry_settles_the_order_of_names() {
    let check = |date_order: &str, last: &str| {
        let site = Site::new();
        land_ambiguous_names(&site, &format!("date_order = '{date_order}'"));
        site.run("load", 0);
        assert_eq!(site.data("n"), [last], "{date_order}");
    };
    check("dmy", "1");
    check("mdy", "2");
}

#[test]
fn the_configuration_settles_the_order_of_names() {
    let site = Site::new();
    site.configure("date_order = 'dmy'");
    land_ambiguous_names(&site, "");
    site.run("load", 0);
    assert_eq!(site.data("n"), ["1"]);
}

#[test]
fn another_waiting_name_settles_the_order_of_names() {
    let site = Site::new();
    land_ambiguous_names(&site, "");
    site.land("data_25-01-2026.csv", "id,n\n1,0\n");
    site.run("load", 0);
    assert_eq!(site.data("n"), ["1"]);
}

#[test]
fn a_committed_name_settles_the_order_of_names() {
    let site = Site::new();
    site.entry(ID_AND_N, MERGE);
    site.load("data_25-01-2026.csv", "id,n\n1,0\n");
    land_ambiguous_names(&site, "");
    site.run("load", 0);
    assert_eq!(site.data("n"), ["1"]);
}

#[test]
fn names_that_have_one_order_in_both_readings_are_not_asked_about() {
    check_order("data_04-11-2026.csv", "data_01-02-2027.csv");
}

#[test]
fn named_files_go_in_natural_order_whatever_order_the_shell_gives() {
    for options in [MERGE, "mode = 'replace'\nwhen_several = 'last'"] {
        let site = Site::new();
        site.entry(ID_AND_N, options);
        site.land("data_9.csv", OLD);
        site.land("data_10.csv", NEW);
        site.run("load data_10.csv data_9.csv", 0);
        assert_eq!(site.data("n"), ["2"], "{options}");
    }
}

on_both!(of_two_files_with_one_name_the_one_staged_first_is_stale);
fn of_two_files_with_one_name_the_one_staged_first_is_stale(site: &Site) {
    site.entry(ID_AND_N, REPLACE);
    site.write("data.csv", OLD);
    site.run("stage ./data.csv", 0);
    site.load("data.csv", NEW);
    site.says("commit 1", 1, "already committed");
    assert_eq!(site.data("n"), ["2"]);
}

#[test]
fn a_copy_does_not_hold_up_a_feed_of_one_name() {
    let site = Site::new();
    site.entry(ID_AND_N, MERGE);
    site.load("data (1).csv", OLD);
    site.load("data.csv", NEW);
    assert_eq!(site.data("n"), ["2"]);
}

#[test]
fn a_waiting_name_settles_the_reading_for_the_commits_before_it() {
    for setting in ["", "date_order = 'mdy'"] {
        let site = Site::new();
        site.entry(ID_AND_N, &format!("{MERGE}\n{setting}"));
        site.land("data_02-01-2026.csv", "id,n\n1,1\n2,1\n");
        site.land("data_01-02-2026.csv", "id,n\n1,2\n");
        site.land("data_13-02-2026.csv", "id,n\n2,3\n");
        site.run("load", 0);
        assert_eq!(site.data("id, n"), ["1|2", "2|3"], "{setting}");
    }
}

#[test]
fn two_entries_of_one_name_go_by_their_dates_together() {
    let site = Site::new();
    let entry = entry_text("data", ID_AND_N, MERGE);
    let entries = ["east*", "west*"].map(|pattern| entry.replace("data*", pattern));
    site.write("control.toml", entries.join("\n"));
    site.land("west_20260309.csv", OLD);
    site.land("east_20260309.csv", "id,n\n5,5\n");
    site.land("east_20260310.csv", NEW);
    site.run("load", 0);
    assert_eq!(site.data("id, n"), ["1|2", "5|5"]);
}

on_both!(the_case_of_a_tables_name_is_no_new_history);
fn the_case_of_a_tables_name_is_no_new_history(site: &Site) {
    site.entry(ID_AND_N, MERGE);
    site.load("data_2.csv", NEW);
    let entry = site.read("control.toml");
    let in_upper_case = entry
        .replace("\"data\"", "\"DATA\"")
        .replace("'data'", "'DATA'");
    assert_ne!(entry, in_upper_case);
    site.write("control.toml", in_upper_case);
    site.land("data_1.csv", OLD);
    site.says("load", 1, "data_2.csv is already committed");
}

#[test]
fn a_failed_file_from_elsewhere_holds_up_no_feed() {
    let site = Site::new();
    site.sql("CREATE TABLE data (id int PRIMARY KEY, n int CHECK (n > 1))");
    site.entry(ID_AND_N, MERGE);
    site.write("data_1.csv", OLD);
    site.run("load ./data_1.csv", 1);
    site.load("data_2.csv", NEW);
    assert_eq!(site.data("n"), ["2"]);
}
