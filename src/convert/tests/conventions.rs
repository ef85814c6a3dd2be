//! What a file's values settle about its date order and decimal mark, and what is asked.

use super::check::evidence_of;
use crate::convert::{
    Conventions, Converter, DateOrder, DecimalMark, Delimiter, Evidence, Given, Observed, SqlType,
    Topic, settle,
};
use chrono::NaiveDate;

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
        .map(|evidence| Observed {
            name: "column",
            sql_type,
            given: Given::default(),
            evidence,
        })
        .collect();
    let today = NaiveDate::from_ymd_opt(2031, 7, 19).unwrap();
    let (verdicts, question) = settle(&columns, delimiter, today);
    match question {
        Some(question) => Err(question.topic),
        None => Ok(verdicts[0].read_by),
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

#[test]
fn short_dates_that_may_start_with_their_year_are_asked_about_whatever_their_marks() {
    let cases: [&[&str]; 4] = [
        &["24/03/09"],
        &["24.03.09", "24.03.10", "24.04.28"],
        &["21/12/31", "22/12/31", "23/12/31"],
        &["24/03/09", "98/12/25"],
    ];
    for cells in cases {
        check_dates(&[cells], Err(Topic::YearPlace));
    }
}

#[test]
fn many_days_of_one_year_end_with_that_year() {
    let cells = ["09/03/24", "14/03/24", "28/04/24"];
    check_dates(&[&cells], Ok(Some(DateOrder::Dmy)));
}

#[test]
fn a_short_year_is_asked_about_from_ten_years_ahead() {
    check_dates(&[&["19/07/41"]], Ok(Some(DateOrder::Dmy)));
    let topic = Topic::Century {
        year: 2041,
        this_year: 2031,
    };
    check_dates(&[&["19/07/64", "20-Jul-41"]], Err(topic));
}

#[test]
fn a_doubtful_dot_is_asked_about_in_a_file_with_tabs() {
    check_numbers(&["1.234"], Delimiter::Other, Err(Topic::DecimalMark));
}

#[test]
fn a_dot_that_looks_like_thousands_is_asked_about_in_a_file_with_commas() {
    check_numbers(&["1.250", "8"], Delimiter::Comma, Err(Topic::DecimalMark));
    let whole = settled(SqlType::Int, &[&["1.000"]], Delimiter::Comma);
    assert_eq!(whole, Err(Topic::DecimalMark));
}

#[test]
fn an_exponent_proves_the_mark_before_it() {
    check_numbers(&["1.234E-5"], Delimiter::Other, Ok(Some(DecimalMark::Dot)));
}

#[test]
fn several_currencies_are_asked_about() {
    for cells in [["$5", "£5"], ["$5", "CA$5"], ["5 SEK", "5 NOK"]] {
        check_numbers(&cells, Delimiter::Comma, Err(Topic::Currencies));
    }
}

#[test]
fn two_spellings_of_a_currency_are_one() {
    for cells in [
        ["$5", "5 USD"],
        ["€5", "EUR 5"],
        ["5 kr", "5 NOK"],
        ["₦5", "5"],
    ] {
        check_numbers(&cells, Delimiter::Comma, Ok(None));
    }
}
