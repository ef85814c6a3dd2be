//! `scan` and `history` say of a file what a load would do, or what the last one did.

use crate::site::{ID_AND_N, Site, on_both};

const MERGE: &str = "mode = 'merge'\nkey = ['id']";
const WITH_A_NEW_COLUMN: &str = "id,n,colour\n1,5,red\n";

#[track_caller]
fn assert_none_is_ready(site: &Site) {
    let listed = site.scan();
    let has_ready = listed.iter().any(|file| file.ends_with(" ready"));
    assert!(!has_ready, "{listed:?}");
}

on_both!(a_hold_before_staging_is_in_the_history_once);
fn a_hold_before_staging_is_in_the_history_once(site: &Site) {
    site.entry(ID_AND_N, "");
    site.land("data.csv", WITH_A_NEW_COLUMN);
    for _ in 0..3 {
        site.says("load", 1, "colour");
    }
    assert_eq!(site.states(), ["held"]);
    site.says("history", 0, "data.csv");
    site.says("history", 0, "colour");
    assert_eq!(site.scan(), ["data.csv held"]);
    site.says("scan", 0, "colour");
}

on_both!(a_hold_before_staging_cannot_be_committed);
fn a_hold_before_staging_cannot_be_committed(site: &Site) {
    site.entry(ID_AND_N, "");
    site.land("data.csv", WITH_A_NEW_COLUMN);
    site.run("load", 1);
    site.says("commit 1 --accept-rejects --again", 1, "colour");
    assert_eq!(site.landing(), ["data.csv"]);
}

on_both!(a_hold_that_only_the_table_shows_is_listed_after_a_load);
fn a_hold_that_only_the_table_shows_is_listed_after_a_load(site: &Site) {
    site.sql("CREATE TABLE data (id int)");
    site.entry(ID_AND_N, "");
    site.land("data.csv", "id,n\n1,5\n");
    site.run("load", 1);
    assert_eq!(site.scan(), ["data.csv held"]);
    assert_eq!(site.states(), ["held"]);
}

on_both!(a_file_held_for_its_table_loads_when_the_table_is_put_right);
fn a_file_held_for_its_table_loads_when_the_table_is_put_right(site: &Site) {
    site.sql("CREATE TABLE data (id int)");
    site.entry(ID_AND_N, "");
    site.land("data.csv", "id,n\n1,5\n");
    site.run("load", 1);
    site.sql("ALTER TABLE data ADD n int");
    site.run("load", 0);
    assert_eq!(site.data("id, n"), ["1|5"]);
}

on_both!(a_hold_ends_when_the_file_changes);
fn a_hold_ends_when_the_file_changes(site: &Site) {
    site.entry(ID_AND_N, "");
    site.land("data.csv", WITH_A_NEW_COLUMN);
    site.run("load", 1);
    site.land("data.csv", "id,n\n1,5\n");
    assert_eq!(site.scan(), ["data.csv ready"]);
    site.run("load", 0);
    assert_eq!(site.states(), ["discarded", "committed"]);
}

on_both!(a_hold_ends_when_the_entry_changes);
fn a_hold_ends_when_the_entry_changes(site: &Site) {
    site.entry(ID_AND_N, "");
    site.land("data.csv", WITH_A_NEW_COLUMN);
    site.run("load", 1);
    site.entry(ID_AND_N, "ignore = ['colour']");
    assert_eq!(site.scan(), ["data.csv ready"]);
    site.run("load", 0);
}

fn fail_a_commit(site: &Site) {
    site.entry(ID_AND_N, "after_sql = 'DELETE FROM nowhere'");
    site.land("data.csv", "id,n\n1,5\n");
    site.run("load", 1);
    assert_eq!(site.scan(), ["data.csv failed"]);
}

on_both!(a_failed_commit_is_listed_until_the_entry_changes);
fn a_failed_commit_is_listed_until_the_entry_changes(site: &Site) {
    fail_a_commit(site);
    site.says("scan", 0, "nowhere");
    site.entry(ID_AND_N, "");
    assert_eq!(site.scan(), ["data.csv ready"]);
}

on_both!(a_failed_commit_is_listed_until_the_file_changes);
fn a_failed_commit_is_listed_until_the_file_changes(site: &Site) {
    fail_a_commit(site);
    site.land("data.csv", "id,n\n1,50\n");
    assert_eq!(site.scan(), ["data.csv ready"]);
}

on_both!(several_replacements_are_not_listed_as_ready);
fn several_replacements_are_not_listed_as_ready(site: &Site) {
    site.entry(ID_AND_N, "mode = 'replace'");
    site.land("data_1.csv", "id,n\n1,1\n");
    site.land("data_2.csv", "id,n\n1,2\n");
    assert_none_is_ready(site);
    site.run("load", 1);
    assert_none_is_ready(site);
}

on_both!(a_file_behind_a_held_one_is_not_listed_as_ready);
fn a_file_behind_a_held_one_is_not_listed_as_ready(site: &Site) {
    site.entry(ID_AND_N, MERGE);
    site.land("data_1.csv", "id,n\n1,x\n");
    site.land("data_2.csv", "id,n\n1,2\n");
    site.run("load", 1);
    assert_none_is_ready(site);
}

on_both!(a_file_older_than_a_committed_one_is_not_listed_as_ready);
fn a_file_older_than_a_committed_one_is_not_listed_as_ready(site: &Site) {
    site.entry(ID_AND_N, MERGE);
    site.load("data_2.csv", "id,n\n1,2\n");
    site.land("data_1.csv", "id,n\n1,1\n");
    assert_none_is_ready(site);
}

#[test]
fn files_whose_order_is_in_doubt_are_not_listed_as_ready() {
    let site = Site::new();
    site.entry(ID_AND_N, MERGE);
    site.land("data_02-06-2026.csv", "id,n\n1,1\n");
    site.land("data_05-03-2026.csv", "id,n\n1,2\n");
    assert_none_is_ready(&site);
}

on_both!(files_that_would_load_one_after_another_are_listed_as_ready);
fn files_that_would_load_one_after_another_are_listed_as_ready(site: &Site) {
    site.entry(ID_AND_N, MERGE);
    site.load("data_1.csv", "id,n\n1,1\n");
    site.land("data_2.csv", "id,n\n1,2\n");
    site.land("data_3.csv", "id,n\n1,3\n");
    assert_eq!(site.scan(), ["data_2.csv ready", "data_3.csv ready"]);
}

#[test]
fn a_file_behind_one_that_is_arriving_is_not_listed_as_ready() {
    let site = Site::new();
    site.entry(ID_AND_N, &format!("{MERGE}\nmarker = '.done'"));
    site.land("data_1.csv", "id,n\n1,1\n");
    site.land("data_2.csv", "id,n\n1,2\n");
    site.land("data_2.csv.done", "");
    assert_eq!(site.scan(), ["data_1.csv arriving", "data_2.csv arriving"]);
}

#[test]
fn a_file_that_a_later_one_makes_obsolete_is_not_listed_as_ready() {
    let site = Site::new();
    site.entry(ID_AND_N, "mode = 'replace'\nwhen_several = 'last'");
    site.land("data_1.csv", "id,n\n1,1\n");
    site.land("data_2.csv", "id,n\n1,2\n");
    assert_eq!(site.scan(), ["data_1.csv not loaded", "data_2.csv ready"]);
}
