//! Tests of drafts and of suggested fixes.

use super::draft::draft;
use super::fixes::{Trouble, suggest};
use crate::control::Entry;
use crate::convert::Cause;
use crate::progress::Progress;
use crate::source::Source;

/// The draft for a file named `feed_01.csv` that holds `text`.
fn drafted(text: &str) -> Entry {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("feed_01.csv");
    std::fs::write(&path, text).unwrap();
    draft(
        &Source::file(path),
        &Entry::default(),
        &[],
        &Progress::default(),
    )
    .unwrap()
}

#[track_caller]
fn check_type(cells: &[&str], expected: &str) {
    let rows: String = cells.iter().map(|cell| format!("1\t{cell}\n")).collect();
    let entry = drafted(&format!("id\tvalue\n{rows}"));
    assert_eq!(entry.columns[1].sql_type.to_string(), expected, "{cells:?}");
}

/// Checks the fixes for an `int` column in which each of `cells` fails once.
#[track_caller]
fn check_fixes(cause: Cause, cells: &[&str], expected: &[&str]) {
    let entry = drafted("id,qty\n1,2\n");
    let examples: Vec<_> = cells.iter().map(|cell| (cell.to_string(), 1)).collect();
    let trouble = Trouble {
        column: Some("qty"),
        cause,
        cells: cells.len() as u64,
        expected: Some(entry.columns[1].sql_type),
        examples: &examples,
        longest: 3,
        places: (1, 1),
    };
    let fixes = suggest(&entry, &trouble);
    let labels: Vec<&str> = fixes.iter().map(|fix| fix.label.as_str()).collect();
    assert_eq!(labels, expected);
}

#[test]
fn numbers_get_a_type_with_room_to_grow() {
    check_type(&["0", "1"], "int");
    check_type(&["123456789"], "bigint");
    check_type(&["4", "4.6"], "decimal(12,2)");
    check_type(&["1.234,5", "7"], "decimal(12,2)");
    check_type(&["3E-2", "1"], "float");
}

#[test]
fn a_doubtful_number_gets_a_type_for_both_readings() {
    check_type(&["1,234"], "decimal(12,4)");
}

#[test]
fn codes_that_look_like_numbers_or_dates_stay_text() {
    check_type(&["00417", "5"], "nvarchar(20)");
    check_type(&["+436601234567"], "nvarchar(20)");
    check_type(&["40000000000000000017"], "nvarchar(50)");
    check_type(&["1.2.10", "1.3.11"], "nvarchar(20)");
}

#[test]
fn a_column_stays_text_if_a_type_would_lose_something() {
    let cases: [&[&str]; 12] = [
        &["250.1", "401.9", "250.10"],
        &["3", "3.0"],
        &["482913", "71375e1"],
        &["18", "65+"],
        &["NO", "NO"],
        &["yes", "no", "n/a"],
        &["CAD100", "CAD200"],
        &["$5", "£5"],
        &["7", "Na"],
        &["4711-10-12"],
        &["19/07/2031", "07/19/2031"],
        &["1.23E+12", "1234567890123"],
    ];
    for cells in cases {
        check_type(cells, "nvarchar(20)");
    }
    check_type(&["192.168.100.200"], "nvarchar(50)");
    check_type(&["+1.555.123.456"], "nvarchar(50)");
    check_type(&["2031-07-19 08:00", "2031-07-19 08:00Z"], "nvarchar(50)");
}

#[test]
fn prices_are_numbers_however_they_are_padded() {
    check_type(&["5.00", "7.5", "10.25", "0", "0.00"], "decimal(12,2)");
}

#[test]
fn a_column_named_as_a_code_is_not_drafted_as_short_dates() {
    let entry = drafted("id,sort_code\n1,20-11-45\n2,30-12-74\n");
    assert!(entry.columns[1].sql_type.is_text());
}

#[test]
fn a_word_for_null_does_not_make_a_column_text() {
    check_type(&["5", "NA"], "int");
}

#[test]
fn dates_get_a_type_that_keeps_all_their_parts() {
    check_type(&["19/07/2031", "2031-01-01"], "date");
    check_type(&["20310719", "20310720"], "date");
    check_type(&["2031-07-19 08:00:00.25"], "datetime2(3)");
    check_type(&["2031-07-19T08:00+02:00"], "datetimeoffset(0)");
}

#[test]
fn bits_and_identifiers_are_recognised() {
    check_type(&["yes", "NO"], "bit");
    check_type(
        &["0a1b2c3d-0000-4000-8000-00000000beef"],
        "uniqueidentifier",
    );
}

#[test]
fn columns_get_plain_names_of_their_own() {
    let entry = drafted("Order No.,%,etl_line,Order No\n1,2,3,4\n");
    let names: Vec<&str> = entry
        .columns
        .iter()
        .map(|column| column.name.as_str())
        .collect();
    assert_eq!(
        names,
        ["Order_No", "column2", "source_etl_line", "Order_No_2"]
    );
}

#[test]
fn the_table_and_the_pattern_come_from_the_files_name() {
    let entry = drafted("id,qty\n1,2\n");
    assert_eq!(entry.table, "feed");
    assert_eq!(entry.pattern, "feed_[0-9]*.csv");
}

#[test]
fn words_among_numbers_are_offered_as_null_together_and_then_the_commonest_alone() {
    let expected = [
        r#"treat "n/a", "?" as NULL"#,
        r#"treat "n/a" as NULL"#,
        "keep as text, nvarchar(50)",
    ];
    check_fixes(Cause::NotNumber, &["n/a", "?"], &expected);
}

#[test]
fn a_value_that_looks_like_data_is_not_offered_as_null() {
    check_fixes(
        Cause::NotNumber,
        &["1,5"],
        &["read a decimal comma", "keep as text, nvarchar(50)"],
    );
}

#[test]
fn decimals_are_offered_a_wider_type_before_rounding() {
    check_fixes(
        Cause::Decimals,
        &["1.5"],
        &["widen to decimal(15,2)", "round to whole numbers"],
    );
}
