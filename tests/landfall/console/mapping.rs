//! Drafts, and edits of an entry's columns and options.

use crate::driver::Console;
use crate::site::{ID_AND_N, Site, numbered, on_both};

on_both!(an_unmatched_file_is_drafted_mapped_and_loaded);
fn an_unmatched_file_is_drafted_mapped_and_loaded(site: &Site) {
    site.land("data_1.csv", "No.,Seen,Size\n1,Mar-26,4.5\n2,Apr-26,\n");
    let mut console = Console::open(site.config());
    console.shows("d drafts an");
    console.press("s").shows("no entry yet");
    console.press("d r").answer("id");
    console.press("n j @").shows("Errors 2");
    console.press("f").paste("%b-%y").shows("Every cell fits.");
    console
        .press("Enter j t")
        .paste("int")
        .shows("1 cell would fail");
    console.press("Esc % s c y").shows("Nothing is waiting");
    assert_eq!(
        site.data("id, Seen, Size"),
        ["1|2026-03-01|4.5", "2|2026-04-01|NULL"]
    );
    let renamed = r#"{ name = "id", type = "int", nullable = false, from = "No" }"#;
    assert!(site.read("control.toml").contains(renamed));
}

#[test]
fn structure_is_overridden_with_the_preview_following() {
    let site = Site::new();
    site.land("data.txt", "a,b;c\n1,2;3\n");
    let mut console = Console::open(site.config());
    console
        .press("Enter Shift-Tab Shift-Tab")
        .shows("it splits 2 of 2");
    console.press("Enter").answer(";").shows("stated");
    console.press("Tab Tab").shows("a,b  c");
    console.press("E").shows("delimiter = \";\"");
    console.paste("\nheadr = true").press("Ctrl-S");
    console.shows("did you mean `header`");
}

#[test]
fn a_fixed_width_boundary_is_set_on_the_ruler() {
    let site = Site::new();
    site.land("fixed.txt", "001Bolt\n002Nut\n");
    Console::open(site.config()).press("Enter Tab Tab Tab l l l | s c y");
    assert_eq!(
        site.rows("SELECT column1, column2 FROM fixed"),
        ["001|Bolt", "002|Nut"]
    );
}

#[test]
fn saving_never_overwrites_a_colleagues_edit() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.land("data.csv", numbered(0..1));
    let mut console = Console::open(site.config());
    console.press("Enter %");
    site.entry(ID_AND_N, "keep_raw = true");
    console.refresh().press("w").shows("nothing was saved");
    assert!(site.read("control.toml").contains("keep_raw"));
    console.press("q").shows("neither saved nor staged");
    assert!(!console.app.has_quit());
}

/// An entry that lists no columns takes them from its table.
mod without_columns {
    use super::*;

    /// Opens the mapping of a file with this content.
    fn mapping_of(site: &Site, content: &str) -> Console {
        site.sql("CREATE TABLE data (id int, amount int)");
        site.write(
            "control.toml",
            "[[entry]]\nmatch = \"data*\"\ntable = \"data\"\n",
        );
        site.land("data_1.csv", content);
        let mut console = Console::open(site.config());
        console.press("Tab Enter");
        console
    }

    #[track_caller]
    fn check_saved(site: &Site, expected: &[&str]) {
        let control = site.read("control.toml");
        for words in expected {
            assert!(control.contains(words), "no {words:?} in\n{control}");
        }
    }

    #[test]
    fn a_new_column_is_saved_with_all_the_others() {
        let site = Site::new();
        mapping_of(&site, "id,amount,note\n1,5,first\n").press("a w s c y");
        site.load("data_2.csv", "id,amount,note\n2,6,second\n");
        assert_eq!(site.data("id, amount, note"), ["1|5|first", "2|6|second"]);
    }

    #[test]
    fn a_renamed_column_takes_both_names() {
        let site = Site::new();
        let mut console = mapping_of(&site, "id,amounts\n1,5\n");
        console.shows("renamed?").press("a").lacks("renamed?");
        console.press("w s c y");
        site.load("data_2.csv", "id,amount\n2,6\n");
        assert_eq!(site.data("id, amount"), ["1|5", "2|6"]);
    }

    #[test]
    fn a_missing_column_becomes_optional() {
        let site = Site::new();
        mapping_of(&site, "id\n1\n")
            .shows("- missing")
            .press("a w s c y");
        assert_eq!(site.data("id, amount"), ["1|NULL"]);
    }

    #[test]
    fn a_missing_column_is_left_out() {
        let site = Site::new();
        mapping_of(&site, "id\n1\n").press("- w s c y");
        assert_eq!(site.data("id, amount"), ["1|NULL"]);
    }

    #[test]
    fn ignoring_a_new_field_leaves_the_columns_to_the_table() {
        let site = Site::new();
        mapping_of(&site, "id,amount,note\n1,5,first\n").press("- w s c y");
        assert_eq!(site.data("id, amount"), ["1|5"]);
        assert!(!site.read("control.toml").contains("columns"));
    }

    #[test]
    fn a_column_is_left_out() {
        let site = Site::new();
        mapping_of(&site, "id,amount\n1,5\n").press("j - w s c y");
        assert_eq!(site.data("id, amount"), ["1|NULL"]);
    }

    #[test]
    fn type_and_null_are_changed() {
        let site = Site::new();
        let mut console = mapping_of(&site, "id,amount\n1,5\n");
        console.press("n j t").answer("smallint").press("w");
        check_saved(&site, &["nullable = false", "smallint"]);
    }

    #[test]
    fn a_column_gets_another_source() {
        let site = Site::new();
        let mut console = mapping_of(&site, "id,amount,net\n1,5,4\n");
        console.press("End m").answer("net").press("Home - w s c y");
        assert_eq!(site.data("id, amount"), ["1|4"]);
    }

    #[test]
    fn a_column_is_renamed() {
        let site = Site::new();
        mapping_of(&site, "id,amount\n1,5\n")
            .press("j r")
            .answer("total")
            .press("w");
        check_saved(&site, &[r#"name = "id""#, r#"name = "total""#]);
    }

    #[test]
    fn a_fix_is_offered_and_saved() {
        let site = Site::new();
        mapping_of(&site, "id,amount\n1,n/a\n").press("s F c y");
        assert_eq!(site.data("id, amount"), ["1|NULL"]);
        check_saved(&site, &[r#"name = "id""#, "n/a"]);
    }
}
