//! Records are split as their layout says.

use super::support::{TestFile, delimited, with_field_ends};
use crate::source::FieldEnd;

#[track_caller]
fn check(text: &str, expected_rows: &[&str]) {
    let rows = TestFile::new(text).rows(&delimited(","));
    assert_eq!(rows, expected_rows, "{text:?}");
}

#[test]
fn any_line_break_ends_a_record_unless_it_is_quoted() {
    check(
        "a,\"b,\"\"c\"\"\r\nd\"\r\n\r\ne,\rf,g",
        &["1: a/b,\"c\"\r\nd", "4: e/", "5: f/g"],
    );
}

#[test]
fn spaces_around_a_quoted_field_are_dropped() {
    check("1, \"a,b\" ,2\n", &["1: 1/a,b/2"]);
}

#[test]
fn quotes_that_enclose_no_field_are_text() {
    check(
        "5\" nail,\"Big\" Joe,\"say \"hi\" now\",\"say \"hi\"\"\n",
        &["1: 5\" nail/\"Big\" Joe/say \"hi\" now/say \"hi\""],
    );
}

#[test]
fn a_quote_that_is_never_closed_costs_one_record() {
    check("1,\"open\n2,fine\n", &["1: !", "2: 2/fine"]);
}

#[test]
fn an_open_quote_is_not_closed_by_a_later_record() {
    check(
        "1,\"open\n2,\"quoted\"\n3,x\n",
        &["1: !", "2: 2/quoted", "3: 3/x"],
    );
}

#[test]
fn fixed_widths_count_characters_and_notice_a_cut_number() {
    let layout = with_field_ends(vec![FieldEnd::Width(4), FieldEnd::Width(5)]);
    let file = TestFile::new("Süd 00120\nNordx\nOst 001\nWest00120!\n");
    assert_eq!(
        file.rows(&layout),
        ["1: Süd/00120", "2: Nord/x", "3: Ost", "4: West/00120/!"]
    );
}
