//! Dates and times.

use super::check::{check, check_all, check_with, rounding};
use crate::convert::{Cause, Rules};

fn pattern(format: &str) -> Rules {
    Rules {
        format: Some(format.to_owned()),
        ..Rules::default()
    }
}

#[test]
fn dates_are_read_in_their_usual_spellings() {
    let cells = [
        "2031-03-09",
        "20310309",
        "2031/3/9",
        "09-Mar-2031",
        "9 MARCH 31",
        "March 9th, 2031",
        "09MAR2031",
        "9.3.2031",
        "9. März 2031",
        "Sunday, March 9, 2031",
        "Sun, 09 Mar 2031",
        "2031-03-09T00:00:00Z",
        "2031-Mar-09",
        "Mar  9 2031 12:00AM",
    ];
    check_all("date", &cells, Ok("2031-03-09"));
}

#[test]
fn impossible_and_partial_dates_are_no_dates() {
    let cells = [
        "2031-02-30",
        "March 2031",
        "9/3",
        "1/2-2031",
        "14:05",
        "9/3/203",
    ];
    check_all("date", &cells, Err(Cause::NotDate));
}

#[test]
fn two_digit_years_run_from_1950_to_2049() {
    check(
        "date",
        &[("9/3/50", Ok("1950-03-09")), ("9/3/49", Ok("2049-03-09"))],
    );
}

#[test]
fn dates_with_times_are_read_in_their_usual_spellings() {
    let cells = [
        "9/3/2031 2:05 PM",
        "20310309140500",
        "20310309T140500",
        "Sun Mar 9 14:05:00 2031",
        "2031-03-09 14:05:00.000",
    ];
    check_all("datetime2(0)", &cells, Ok("2031-03-09 14:05:00"));
}

#[test]
fn a_stray_digit_makes_a_time_no_time() {
    let cells = [
        "2031-03-09 14:0530",
        "2031-03-09 14:053",
        "2031-03-09 14053",
        "2031-03-09 105 pm",
        "2031-03-09 14:05+011",
    ];
    check_all("datetimeoffset(0)", &cells, Err(Cause::NotDate));
}

#[test]
fn midnight_is_twelve_am_and_never_24_00() {
    check(
        "time(3)",
        &[
            ("12:00:00.5 am", Ok("00:00:00.500")),
            ("24:00", Err(Cause::NotDate)),
        ],
    );
}

#[test]
fn times_lose_nothing_unasked() {
    check("date", &[("2031-03-09 14:05", Err(Cause::TimeOfDay))]);
    check("time(3)", &[("1:02:03.0004", Err(Cause::Fraction))]);
    check(
        "smalldatetime",
        &[("2031-03-09 01:02:03", Err(Cause::Fraction))],
    );
    check(
        "datetime2(7)",
        &[
            ("2031-03-09 01:02:03.12345678", Err(Cause::Fraction)),
            ("2031-03-09 01:02+01:00", Err(Cause::Offset)),
        ],
    );
}

#[test]
fn datetimeoffset_keeps_the_offset() {
    check(
        "datetimeoffset(0)",
        &[("2031-03-09 01:02 -0530", Ok("2031-03-09 01:02:00-05:30"))],
    );
}

#[test]
fn each_type_keeps_its_range() {
    let outside = Err(Cause::Range);
    check_all("date", &["0000-01-01"], outside);
    check_all("smalldatetime", &["2079-06-07"], outside);
    check_all(
        "datetime",
        &["1752-12-31", "9999-12-31 23:59:59.999"],
        outside,
    );
    check_all("datetimeoffset(0)", &["0001-01-01 00:00+01"], outside);
}

#[test]
fn datetime_takes_its_nearest_value() {
    check(
        "datetime",
        &[
            ("2031-03-09 23:59:59.999", Ok("2031-03-10 00:00:00")),
            ("2031-03-09 00:00:00.995", Ok("2031-03-09 00:00:00.997")),
        ],
    );
}

#[test]
fn a_rounded_time_stays_within_its_day() {
    check_with(
        "time(0)",
        rounding(),
        &[
            ("01:02:03.5", Ok("01:02:04")),
            ("23:59:59.9", Err(Cause::Range)),
        ],
    );
}

#[test]
fn a_pattern_is_followed_to_the_letter() {
    check_with(
        "date",
        pattern("%m/%d/%Y"),
        &[
            ("04/07/2031", Ok("2031-04-07")),
            ("04/07/31", Err(Cause::NotDate)),
        ],
    );
}

#[test]
fn a_pattern_without_a_day_means_the_first_of_the_month() {
    check_with("date", pattern("%b-%y"), &[("Oct-55", Ok("1955-10-01"))]);
}
