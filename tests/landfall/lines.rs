//! Which lines of a file are rows, and what is said of the others.

use crate::site::{ID_AND_N, Site};
use serde_json::json;

const TITLED: &str = "Stock export\nrun 12\n\nid,n\n1,5\n2,6\n";
const TITLES_SAID: &str = "2 lines skipped (line 1: Stock export)";

/// Longer than the sample and than a block. Each row's `n` is 3.
fn long_file(last_line: &str) -> String {
    let rows: String = (0..60_000).map(|id| format!("{id},bolt,3\n")).collect();
    format!("id,part,n\n{rows}{last_line}\n")
}

#[test]
fn skipped_lines_are_said_by_check_and_load() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.land("data.csv", TITLED);
    site.says("check", 0, TITLES_SAID);
    site.says("load", 0, TITLES_SAID);
}

#[test]
fn skipped_lines_have_their_own_key_in_json() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.land("data.csv", TITLED);
    let expected = json!({ "count": 2, "first_line": 1, "first_text": "Stock export" });
    assert_eq!(site.json("load", 0)[0]["skipped_lines"], expected);
}

#[test]
fn the_total_of_a_long_file_makes_no_column_text() {
    let site = Site::new();
    site.land("data.csv", long_file("All parts,,180000"));
    site.says("load --draft", 0, "1 line skipped");
    let rows = site.rows("SELECT COUNT(*), MAX(id) FROM data");
    assert_eq!(rows, ["60000|59999"]);
}

#[test]
fn a_wrong_total_of_a_long_file_is_asked_about() {
    let site = Site::new();
    site.land("data.csv", long_file("Total,,180003"));
    site.says("load --draft", 1, "skip_footer = 1");
}

#[test]
fn a_query_tools_row_count_is_compared() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.land("data.csv", "id,n\n1,5\n\n(7 rows affected)\n");
    site.says("load", 1, "its footer says 7 rows, and it has 1");
}

#[test]
fn a_row_one_empty_field_too_wide_is_rejected() {
    let site = Site::new();
    site.entry(&["id int", "n int", "note nvarchar(9)"], "");
    site.land("data.csv", "id,n,note\n1,1,250,\n2,300,\n");
    site.says("load", 1, "wrong number of fields, from line 2");
}

#[test]
fn short_rows_are_padded_when_the_entry_says_so() {
    let site = Site::new();
    site.entry(ID_AND_N, "pad_short_rows = true");
    site.load("data.csv", "id,n\n1\n2,6\n");
    assert_eq!(site.rows("SELECT id FROM data WHERE n IS NULL"), ["1"]);
}

#[test]
fn a_draft_does_not_settle_a_guessed_header() {
    let site = Site::new();
    site.land("data.csv", "Ann,Rome\nBob,Oslo\n");
    site.says("load --draft", 1, "could be a header or a row");
}

#[test]
fn a_name_with_another_sign_is_another_column() {
    let site = Site::new();
    site.land("data_1.csv", "id,Amount $\n1,5\n");
    site.run("load --draft", 0);
    site.land("data_2.csv", "id,Amount %\n2,50\n");
    site.says("load", 1, "renamed to Amount %");
}

#[test]
fn a_name_without_signs_still_takes_the_field_that_no_other_claims() {
    let site = Site::new();
    let second = "{ name = 'Change_2', type = 'int', from = 'Change %' }";
    site.entry(&["Change int", second], "");
    site.load("data.csv", "change_%,Change $\n1,2\n");
    assert_eq!(site.data("Change, Change_2"), ["2|1"]);
}
