//! A reply that comes after the operator has moved on acts on what it was asked for, or on nothing.

use crate::driver::Console;
use crate::site::{ID_AND_N, Site, entry_text, numbered};
use landfall::console::Lane;

const AMBIGUOUS_DATE: &str = "d\n04/07/2031\n";

/// eu_orders.csv is selected, and its date can be read two ways. orders.csv has an entry of its own.
fn two_feeds_of_orders(site: &Site) -> Console {
    let entries = entry_text("eu_orders", &["d date"], "") + &entry_text("orders", &["d date"], "");
    site.write("control.toml", entries);
    site.land("eu_orders.csv", AMBIGUOUS_DATE);
    site.land("orders.csv", "d\n2031-01-31\n");
    Console::open(site.config())
}

/// data_1.csv is selected.
fn two_files(site: &Site, first: &str, second: &str) -> Console {
    site.entry(ID_AND_N, "");
    site.land("data_1.csv", first);
    site.land("data_2.csv", second);
    Console::open(site.config())
}

fn two_good_files(site: &Site) -> Console {
    two_files(site, &numbered(1..2), &numbered(2..3))
}

/// The text of one entry in the control file.
fn saved_entry(site: &Site, table: &str) -> String {
    let control = site.read("control.toml");
    let line = format!("table = \"{table}\"");
    let mut entries = control.split("[[entry]]");
    entries
        .find(|entry| entry.contains(&line))
        .unwrap()
        .to_owned()
}

#[test]
fn the_answer_to_a_question_is_saved_to_the_entry_of_the_file_that_was_staged() {
    let site = Site::new();
    let mut console = two_feeds_of_orders(&site);
    console.hold(Lane::Work).press("s j").deliver();
    console.shows("day first or month first").press("1");
    assert!(saved_entry(&site, "eu_orders").contains("date_order = \"dmy\""));
    assert!(!saved_entry(&site, "orders").contains("date_order"));

    console.shows("> orders.csv").press("k c y");
    assert_eq!(site.rows("SELECT d FROM eu_orders"), ["2031-07-04"]);
    assert_eq!(site.landing(), ["orders.csv"]);
}

#[test]
fn a_question_waits_behind_an_open_dialog() {
    let site = Site::new();
    let mut console = two_feeds_of_orders(&site);
    console.hold(Lane::Work).press("s ?").deliver();
    console.shows("╭ Keys").lacks("Which is meant");
    console
        .press("Esc")
        .shows("Which is meant in eu_orders.csv?");
}

#[test]
fn a_hold_does_not_open_the_errors_of_a_file_with_a_similar_name() {
    let site = Site::new();
    let mut console = two_feeds_of_orders(&site);
    site.land("eu_orders.csv", "d\nsoon\n");
    console.refresh().hold(Lane::Work).press("s j").deliver();
    console.shows("eu_orders.csv held").shows("/ filter");
}

#[test]
fn the_review_for_a_commit_is_dropped_once_another_file_is_selected() {
    let site = Site::new();
    let mut console = two_good_files(&site);
    console.press("S").hold(Lane::Dialog).press("c j").deliver();
    console.lacks("y commit");
}

#[test]
fn of_two_reviews_for_a_commit_the_later_one_is_confirmed_in_whatever_order_they_come() {
    let site = Site::new();
    let mut console = two_good_files(&site);
    console.press("S").hold(Lane::Dialog).press("c j c");
    console.deliver_newest_first().shows("Commit data_2.csv");
    console.press("y").lacks("y commit");
    assert_eq!(site.data("id"), ["2"]);
}

#[test]
fn the_review_for_a_commit_waits_behind_an_open_dialog() {
    let site = Site::new();
    let mut console = two_good_files(&site);
    console.press("s").hold(Lane::Dialog).press("c o").deliver();
    console.press("y").shows("Open a file").shows("› y");
    assert!(site.data("id").is_empty());
    console.press("Esc").shows("Commit data_1.csv");
}

#[test]
fn the_review_for_a_commit_notices_an_edit_that_was_made_meanwhile() {
    let site = Site::new();
    let mut console = two_good_files(&site);
    console
        .press("s Enter")
        .hold(Lane::Dialog)
        .press("c %")
        .deliver();
    console.lacks("y commit").shows("edited after staging");
}

#[test]
fn the_check_for_an_undo_is_dropped_once_another_load_is_selected() {
    let site = Site::new();
    let mut console = two_good_files(&site);
    console
        .press("S C y 2")
        .hold(Lane::Dialog)
        .press("u j")
        .deliver();
    console.lacks("y undo");
}

#[test]
fn the_check_for_an_undo_waits_behind_an_open_dialog() {
    let site = Site::new();
    let mut console = two_good_files(&site);
    console
        .press("S C y 2")
        .hold(Lane::Dialog)
        .press("u :")
        .deliver();
    console.press("y").shows("› y");
    assert_eq!(site.data("id"), ["1", "2"]);
    console.press("Esc").shows("Undo load 2");
}

#[test]
fn the_versions_are_dropped_once_another_screen_is_shown() {
    let site = Site::new();
    let mut console = Console::demo(&site);
    console.press("3").hold(Lane::Dialog).press("v 1").deliver();
    console.lacks("Control table version");
}

#[test]
fn the_versions_wait_behind_an_open_editor() {
    let site = Site::new();
    let mut console = Console::demo(&site);
    console.press("3").hold(Lane::Dialog).press("v Enter");
    console
        .paste(" # half written")
        .deliver()
        .shows("# half written");
    console.press("Esc").shows("Control table version");
}

#[test]
fn a_draft_does_not_take_the_place_of_an_entry_that_was_given_meanwhile() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.land("misnamed.csv", numbered(0..1));
    let mut console = Console::open(site.config());
    console.hold(Lane::Draft).press("d e Enter").deliver();
    console.lacks("unsaved entry").press("s c y");
    assert_eq!(site.data("id"), ["0"]);
    assert!(!site.read("control.toml").contains("misnamed"));
}

#[test]
fn a_draft_is_dropped_once_another_file_is_selected() {
    let site = Site::new();
    site.land("first.csv", numbered(0..1));
    site.land("second.csv", numbered(1..2));
    let mut console = Console::open(site.config());
    console.hold(Lane::Draft).press("d j").deliver();
    console.lacks("Drafted").lacks("unsaved entry");
}

#[test]
fn a_saved_fix_stages_its_own_file_and_not_the_selected_one() {
    let site = Site::new();
    let mut console = two_files(&site, "id,n\n1,n/a\n", &numbered(2..3));
    console
        .press("s")
        .hold(Lane::Errand)
        .press("F Esc j")
        .deliver();
    console.shows("data_1.csv staged");
    console.press("C y");
    assert_eq!(site.data("id, n"), ["1|NULL"]);
}

#[test]
fn fixes_that_were_measured_for_one_file_are_not_counted_for_another() {
    let site = Site::new();
    let mut console = two_files(&site, "id,n\n1,n/a\n2,n/a\n", "id,n\n3,n/a\n");
    console
        .hold(Lane::Fixes)
        .press("Tab Tab j")
        .shows("counting…");
    console
        .deliver_newest_first()
        .shows("fixes 1")
        .lacks("fixes 2");
}

#[test]
fn the_start_of_one_file_is_not_shown_as_anothers() {
    let site = Site::new();
    let mut console = two_files(&site, "id,n\n1,111\n", "id,n\n2,222\n");
    console
        .hold(Lane::Check)
        .press("j k j")
        .deliver_newest_first();
    console.shows("222").lacks("111");
}

#[test]
fn a_search_is_dropped_once_another_file_is_selected() {
    let site = Site::new();
    let mut console = two_good_files(&site);
    console.hold(Lane::Search).press("Enter /").answer("2,");
    console.press("Esc j").deliver().lacks("Not found");
}

#[test]
fn a_trial_does_not_answer_in_another_dialog() {
    let site = Site::new();
    let mut console = two_good_files(&site);
    console.hold(Lane::Trial).press("Enter t").paste("date");
    console.press("Esc L").deliver();
    console.shows("Go to line").lacks("would fail");
}

#[test]
fn a_difference_is_not_accepted_twice_before_the_file_is_read_again() {
    let site = Site::new();
    let mut console = two_files(&site, "id,n,extra\n1,2,3\n", &numbered(2..3));
    console
        .press("Enter")
        .hold(Lane::Check)
        .press("a a")
        .deliver();
    console.press("w");
    assert_eq!(site.read("control.toml").matches("extra").count(), 1);
}

#[test]
fn the_password_prompt_waits_behind_an_open_dialog() {
    let site = Site::new();
    super::starting::configure_a_server_that_is_down(&site);
    let mut console = Console::holding(site.config(), &[Lane::Ledger]);
    console.press("/").paste("half").deliver();
    console.shows("› half").lacks("Password for");
    console.press("Esc").shows("Password for loader");
}
