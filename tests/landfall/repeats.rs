//! Nothing comes in twice: duplicates, resends and zips that are sent again.

use crate::samples::{gzip, zip};
use crate::site::{ID_AND_N, NOTHING, Site, on_both};

const GOOD_MEMBER: (&str, &str) = ("data_north.csv", "id,n\n1,5\n");
const CHANGED_MEMBER: (&str, &str) = ("data_north.csv", "id,n\n1,5\n3,7\n");
const BAD_MEMBER: (&str, &str) = ("data_south.csv", "id,n\n2,x\n");
const MENDED_MEMBER: (&str, &str) = ("data_south.csv", "id,n\n2,6\n");

on_both!(the_same_content_under_another_name_is_held);
fn the_same_content_under_another_name_is_held(site: &Site) {
    site.entry(ID_AND_N, "");
    site.load("data_0301.csv", "id,n\n1,5\n");
    site.land("data_0302.csv", "id,n\n1,5\n");
    site.says("load", 1, "committed as data_0301.csv");
    site.run("commit last", 1);
    site.run("load --again", 0);
    assert_eq!(site.data("n"), ["5", "5"]);
}

on_both!(a_resend_is_held_and_can_take_its_loads_place);
fn a_resend_is_held_and_can_take_its_loads_place(site: &Site) {
    site.entry(ID_AND_N, "");
    site.load("data_0301.csv", "id,n\n1,5\n");
    site.load("data_0302.csv", "id,n\n2,6\n");
    site.land("data_0301.csv", "id,n\n1,50\n");
    site.says("load", 1, "reload 1 --with");

    site.run("reload 1 --with landing/data_0301.csv", 0);
    assert_eq!(site.data("n"), ["50", "6"]);
    assert_eq!(
        site.archived(),
        ["data_0301.csv", "data_0301.load-4.csv", "data_0302.csv"]
    );
    site.says("reload 1", 1, "superseded by load 4");
}

#[test]
fn a_resend_is_known_under_another_spelling_of_its_name() {
    let check = |name: &str, content: &[u8]| {
        let site = Site::new();
        site.entry(ID_AND_N, "");
        site.load("data_0301.csv", "id,n\n1,5\n");
        site.land(name, content);
        site.says("load", 1, "a resend");
        assert_eq!(site.data("n"), ["5"], "{name}");
    };
    let other_rows = "id,n\n1,6\n";
    check("data_0301.csv.gz", &gzip(other_rows));
    check("data_0301 (1).csv", other_rows.as_bytes());
    check("data_0301 (12).csv", other_rows.as_bytes());
}

on_both!(a_browsers_second_copy_matches_the_first_ones_entry);
fn a_browsers_second_copy_matches_the_first_ones_entry(site: &Site) {
    site.write(
        "control.toml",
        "[[entry]]
        match = 'data_[0-9][0-9].csv'
        table = 'data'
        columns = [{ name = 'id', type = 'int' }, { name = 'n', type = 'int' }]",
    );
    site.load("data_07.csv", "id,n\n1,5\n");
    site.land("data_07 (1).csv", "id,n\n1,6\n");
    site.says("load", 1, "reload 1 --with");
    assert_eq!(site.data("n"), ["5"]);
}

on_both!(a_browsers_second_copy_replaces_the_first);
fn a_browsers_second_copy_replaces_the_first(site: &Site) {
    site.entry(ID_AND_N, "mode = 'merge'\nkey = ['id']");
    site.land("data_07 (1).csv", "id,n\n1,6\n");
    site.land("data_07.csv", "id,n\n1,5\n");
    site.run("load", 0);
    assert_eq!(site.data("n"), ["6"]);
}

#[test]
fn the_file_of_an_undone_load_can_come_again_but_only_once() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.load("data_1.csv", "id,n\n1,5\n");
    site.run("undo 1", 0);
    site.load("data_1.csv", "id,n\n1,50\n");
    site.says("reload 1", 1, "a resend");
    assert_eq!(site.data("id, n"), ["1|50"]);
}

#[test]
fn a_member_without_a_date_is_a_resend_only_in_a_zip_of_the_same_name() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.load("week_1.zip", zip(&[("data.csv", "id,n\n8,8\n")]));
    site.load("week_2.zip", zip(&[("data.csv", "id,n\n9,9\n")]));
    site.land("week_1.zip", zip(&[("data.csv", "id,n\n8,80\n")]));
    site.says("load", 1, "a resend");
    assert_eq!(site.data("id, n"), ["8|8", "9|9"]);
}

#[test]
fn a_zip_is_archived_when_all_its_members_are_loaded() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    let members = [
        ("../../data_1.csv", "id,n\n1,5\n"),
        ("in/data_2.csv", "id,n\n2,x\n3,7\n"),
        ("__MACOSX/._data_1.csv", "\0"),
    ];
    site.land("week.zip", zip(&members));
    site.run("load", 1);
    site.run("load", 1);
    assert_eq!(site.data("id"), ["1"]);
    assert_eq!(site.landing(), ["week.zip"]);

    site.run("commit last --accept-rejects", 0);
    assert_eq!(site.data("id"), ["1", "3"]);
    assert_eq!(site.archived(), ["data_2.load-2.rejects.csv", "week.zip"]);

    site.run("reload 1", 0);
    assert_eq!(site.data("id, etl_load_id"), ["1|3", "3|2"]);
}

#[test]
fn two_members_of_one_name_are_not_taken_for_one() {
    // The zip writer refuses a name twice, so one is changed in the finished bytes.
    let mut content = zip(&[("data_A.csv", "id,n\n1,5\n"), ("data_B.csv", "id,n\n2,6\n")]);
    for start in 0..content.len() {
        if content[start..].starts_with(b"data_B") {
            content[start + "data_".len()] = b'A';
        }
    }
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.land("week.zip", content);
    site.run("load", 1);
    assert_eq!(site.data("id"), NOTHING);
    assert_eq!(site.landing(), ["week.zip"]);
}

/// One member of `week.zip` is committed, and the other is held.
fn commit_half_of_a_zip(site: &Site) {
    site.entry(ID_AND_N, "");
    site.land("week.zip", zip(&[GOOD_MEMBER, BAD_MEMBER]));
    site.run("load", 1);
    assert_eq!(site.data("id, n"), ["1|5"]);
}

#[track_caller]
fn assert_the_whole_zip_is_loaded_once(site: &Site) {
    assert_eq!(site.data("id, n"), ["1|5", "2|6"]);
    assert_eq!(site.landing(), NOTHING);
    assert_eq!(site.archived(), ["week.zip"]);
}

on_both!(a_half_committed_zip_that_is_sent_again_adds_only_the_other_half);
fn a_half_committed_zip_that_is_sent_again_adds_only_the_other_half(site: &Site) {
    commit_half_of_a_zip(site);
    site.load("week.zip", zip(&[GOOD_MEMBER, MENDED_MEMBER]));
    assert_the_whole_zip_is_loaded_once(site);
}

on_both!(a_half_committed_zip_that_was_away_for_a_run_adds_only_the_other_half);
fn a_half_committed_zip_that_was_away_for_a_run_adds_only_the_other_half(site: &Site) {
    commit_half_of_a_zip(site);
    site.take_away("week.zip");
    site.run_to_any_end("load");

    site.land("week.zip", zip(&[GOOD_MEMBER, MENDED_MEMBER]));
    site.run_to_any_end("load");
    assert_eq!(site.data("id, n"), ["1|5", "2|6"]);
}

on_both!(a_changed_member_of_a_half_committed_zip_is_a_resend);
fn a_changed_member_of_a_half_committed_zip_is_a_resend(site: &Site) {
    commit_half_of_a_zip(site);
    site.land("week.zip", zip(&[CHANGED_MEMBER, MENDED_MEMBER]));
    site.says("load", 1, "a resend");
    site.says("load", 1, "a resend");
    assert_eq!(site.data("id, n"), ["1|5", "2|6"]);
}

on_both!(a_changed_member_of_a_zip_that_was_away_for_a_run_is_a_resend);
fn a_changed_member_of_a_zip_that_was_away_for_a_run_is_a_resend(site: &Site) {
    commit_half_of_a_zip(site);
    site.take_away("week.zip");
    site.run_to_any_end("load");

    site.land("week.zip", zip(&[CHANGED_MEMBER, MENDED_MEMBER]));
    site.says("load", 1, "a resend");
    assert_eq!(site.data("id, n"), ["1|5", "2|6"]);
}
