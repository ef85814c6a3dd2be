//! What a file's values settle about its date order and decimal mark, and what is asked.

use super::check::evidence_of;
use crate::convert::{
    Conventions, Converter, DateOrder, DecimalMark, Evidence, SqlType, Topic, settle,
};

#[derive(PartialEq)]
enum Delimiter {
    Comma,
    Semicolon,
}

/// The conventions of the first of `columns`, or the topic that has to be asked.
fn settled(
    sql_type: SqlType,
    columns: &[&[&str]],
    delimiter: Delimiter,
) -> Result<Conventions, Topic> {
    let converter = Converter::plain(sql_type);
    let evidence: Vec<Evidence> = columns
        .iter()
        .map(|cells| evidence_of(&converter, cells))
        .collect();
    let columns: Vec<_> = evidence
        .iter()
        .map(|evidence| ("column", sql_type, Conventions::default(), evidence))
        .collect();
    let (conventions, question) = settle(&columns, delimiter == Delimiter::Semicolon);
    match question {
        Some(question) => Err(question.topic),
        None => Ok(conventions[0]),
    }
}

#[track_caller]
fn check_dates(columns: &[&[&str]], expected: Result<Option<DateOrder>, Topic>) {
    let expected = expected.map(|date_order| Conventions {
        date_order,
        decimal_mark: None,
    });
    assert_eq!(settled(SqlType::Date, columns, Delimiter::Comma), expected);
}

#[track_caller]
fn check_numbers(
    cells: &[&str],
    delimiter: Delimiter,
    expected: Result<Option<DecimalMark>, Topic>,
) {
    let expected = expected.map(|decimal_mark| Conventions {
        date_order: None,
        decimal_mark,
    });
    assert_eq!(settled(SqlType::Float, &[cells], delimiter), expected);
}

#[test]
fn one_clear_date_settles_its_column() {
    check_dates(&[&["04/07/2031", "04/19/2031"]], Ok(Some(DateOrder::Mdy)));
}

#[test]
fn a_doubtful_column_follows_the_rest_of_the_file() {
    check_dates(
        &[&["04/07/2031"], &["04/19/2031"]],
        Ok(Some(DateOrder::Mdy)),
    );
}

#[test]
fn a_doubtful_date_among_both_orders_is_asked_about() {
    check_dates(
        &[&["04/07/2031", "04/19/2031", "19/04/2031"]],
        Err(Topic::DateOrder),
    );
}

#[test]
fn a_date_that_is_the_same_in_both_orders_settles_and_asks_nothing() {
    check_dates(&[&["04/04/2031"]], Ok(None));
}

#[test]
fn a_date_that_could_start_with_its_year_is_asked_about() {
    check_dates(&[&["24-03-09"]], Err(Topic::YearPlace));
}

#[test]
fn one_date_that_must_end_with_its_year_settles_the_others() {
    check_dates(&[&["24-03-09", "24-03-98"]], Ok(Some(DateOrder::Dmy)));
}

#[test]
fn a_doubtful_dot_is_not_asked_about_in_a_file_with_commas() {
    check_numbers(&["1.234"], Delimiter::Comma, Ok(None));
}

#[test]
fn a_doubtful_dot_is_asked_about_in_a_file_with_semicolons() {
    check_numbers(&["1.234"], Delimiter::Semicolon, Err(Topic::DecimalMark));
}

#[test]
fn a_doubtful_comma_is_asked_about() {
    check_numbers(&["1,234"], Delimiter::Comma, Err(Topic::DecimalMark));
}

#[test]
fn one_clear_number_settles_its_column() {
    check_numbers(
        &["1.234", "2,5"],
        Delimiter::Semicolon,
        Ok(Some(DecimalMark::Comma)),
    );
}
