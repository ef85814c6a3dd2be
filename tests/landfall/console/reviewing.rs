//! Errors, fixes, corrections and questions.

use crate::driver::Console;
use crate::site::{ID_AND_N, Site, on_both};

on_both!(a_correction_outlives_restaging_and_reloading_and_leaves_the_file_alone);
fn a_correction_outlives_restaging_and_reloading_and_leaves_the_file_alone(site: &Site) {
    let as_sent = "id,n\n1,4O\n2,6\n";
    site.entry(ID_AND_N, "");
    site.land("data.csv", as_sent);
    let mut console = Console::open(site.config());
    console.press("s Enter y").shows("Copied 4O");
    console
        .press("e")
        .answer("forty")
        .shows("not a whole number");
    console.press("Esc e").answer("40");
    console.press("s c").shows("1 correction");
    console.press("y 2").shows("\"4O\" corrected to \"40\"");
    console.press("r").shows("replaces 2 rows with 2");
    console.press("c y");
    assert_eq!(site.data("n, etl_load_id"), ["40|4", "6|4"]);
    assert_eq!(site.archive(), [("data.csv".into(), as_sent.into())]);

    console.press("2 u").shows("Removes the 2 rows");
    console.press("y").shows("undone");
    assert!(site.data("n").is_empty());
}

on_both!(a_fix_that_alters_the_table_shows_the_statement_first);
fn a_fix_that_alters_the_table_shows_the_statement_first(site: &Site) {
    site.sql("CREATE TABLE data (id int, tag nvarchar(3) NOT NULL)");
    site.sql("INSERT INTO data VALUES (1, 'abc')");
    site.entry(&["id int", "tag nvarchar(3)"], "");
    site.land("data.csv", "id,tag\n2,abcdef\n");
    let mut console = Console::open(site.config());
    console.press("s").shows("widen to nvarchar(20): fixes 1");
    console
        .press("F")
        .shows("has to change too")
        .shows("nvarchar(20)");
    console.press("y c y");
    site.load("data_2.csv", "id,tag\n3,abcdefghij\n");
    assert_eq!(site.data("tag"), ["abc", "abcdef", "abcdefghij"]);
}

on_both!(a_colleague_commits_what_was_staged_with_a_fix_for_one_load);
fn a_colleague_commits_what_was_staged_with_a_fix_for_one_load(site: &Site) {
    site.entry(ID_AND_N, "");
    site.land("data.csv", "id,n\n1,n/a\n");
    Console::open(site.config())
        .press("s f")
        .shows("this load only");
    let mut colleague = Console::open(site.config());
    colleague.shows("this load only").lacks("✗");
    colleague.press("c y");
    assert_eq!(site.data("id, n"), ["1|NULL"]);
}

#[test]
fn an_ambiguity_is_asked_once_and_the_answer_is_saved() {
    let site = Site::new();
    site.entry(&["d date"], "");
    site.land("data.csv", "d\n04/07/2031\n");
    let mut console = Console::open(site.config());
    console.press("s").shows("4 Jul 2031").shows("7 Apr 2031");
    console.press("Enter 2 c y");
    assert_eq!(site.data("d"), ["2031-04-07"]);
    assert!(site.read("control.toml").contains("date_order = \"mdy\""));
}

#[test]
fn a_fix_builds_on_edits_that_were_made_since_it_was_first_offered() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.land("data.csv", "id,n\n1,n/a\n");
    let mut console = Console::open(site.config());
    console.press("Enter Tab Tab").shows("as NULL: fixes 1");
    console.press("Shift-Tab % Tab F");
    let control = site.read("control.toml");
    assert!(control.contains("n/a"), "{control}");
    assert!(control.contains("float"), "{control}");
}

#[test]
fn a_file_that_is_held_before_staging_shows_its_differences_and_its_errors() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.land("data.csv", "id,n,extra\n1,x,3\n");
    let mut console = Console::open(site.config());
    console
        .press("s")
        .shows("held: new column: extra")
        .shows("+ new");
    console
        .press("Tab")
        .shows("not a whole number")
        .lacks("c commit");
}

#[test]
fn errors_are_exported() {
    let site = Site::new();
    let mut console = Console::demo(&site);
    let path = site.path("errors.csv");
    console.press("/").answer("returns");
    console
        .press("s o")
        .answer(path.to_str().unwrap())
        .shows("Wrote");
    assert_eq!(site.read("errors.csv").lines().count(), 4);
}
