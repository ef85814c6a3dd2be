//! Integers, decimals and floats.

use super::check::{check, check_all, check_with, rounding};
use crate::convert::Cause;

#[test]
fn integers_keep_their_ranges() {
    check(
        "tinyint",
        &[
            ("255", Ok("255")),
            ("256", Err(Cause::Range)),
            ("-1", Err(Cause::Range)),
        ],
    );
    check("int", &[("1e999", Err(Cause::Range))]);
    check(
        "bigint",
        &[
            ("-9223372036854775808", Ok("-9223372036854775808")),
            ("9223372036854775808", Err(Cause::Range)),
        ],
    );
}

#[test]
fn a_blank_or_the_word_null_is_null() {
    check_all("tinyint", &[" ", "null"], Ok("NULL"));
}

#[test]
fn an_integer_may_be_any_spelling_of_a_whole_number() {
    check(
        "int",
        &[
            ("5.0", Ok("5")),
            ("1e3", Ok("1000")),
            ("1,234", Ok("1234")),
            ("4.6", Err(Cause::Decimals)),
        ],
    );
}

#[test]
fn stray_signs_and_marks_are_no_number() {
    check_all("int", &["-", ".", "1,2", "--1"], Err(Cause::NotNumber));
}

#[test]
fn decimals_are_exact_or_rejected() {
    check(
        "decimal(5,2)",
        &[
            ("1.005", Err(Cause::Decimals)),
            ("2.500", Ok("2.50")),
            ("1000", Err(Cause::Range)),
            (".5", Ok("0.50")),
        ],
    );
}

#[test]
fn the_widest_decimal_keeps_all_38_digits() {
    let greatest = "9".repeat(38);
    let one_more = format!("1{}", "0".repeat(38));
    check(
        "decimal(38,0)",
        &[
            (&greatest, Ok(&greatest)),
            (&one_more, Err(Cause::Range)),
            (&format!("{greatest}.000"), Ok(&greatest)),
            (&format!("{greatest}.001"), Err(Cause::Decimals)),
        ],
    );
}

#[test]
fn money_keeps_its_range() {
    check(
        "money",
        &[
            ("-922337203685477.5808", Ok("-922337203685477.5808")),
            ("922337203685477.5808", Err(Cause::Range)),
        ],
    );
}

#[test]
fn rounding_is_half_away_from_zero() {
    check_with(
        "decimal(5,2)",
        rounding(),
        &[
            ("1.005", Ok("1.01")),
            ("-1.005", Ok("-1.01")),
            ("999.995", Err(Cause::Range)),
            ("1e-60", Ok("0.00")),
        ],
    );
}

#[test]
fn amounts_are_read_as_ledgers_write_them() {
    let cells = [
        "-1234.50",
        "$-1,234.50",
        "-$1,234.50",
        "(1,234.50)",
        "($1,234.50)",
        "1 234.50-",
        "−1'234.5 CHF",
        "-1.2345E3",
    ];
    check_all("decimal(9,2)", &cells, Ok("-1234.50"));
}

#[test]
fn what_only_resembles_an_amount_is_no_number() {
    let cells = [
        "12 apples",
        "1,23.4",
        "(5",
        "5%",
        "$5€",
        "1 2",
        "0,123.5",
        "1.2.3",
        "NaN",
        "-(5)",
    ];
    check_all("decimal(9,2)", &cells, Err(Cause::NotNumber));
}

#[test]
fn floats_stay_within_sql_servers_range() {
    check(
        "float",
        &[
            ("0.1", Ok("0.1")),
            ("1e309", Err(Cause::Range)),
            ("1e-320", Err(Cause::Range)),
            ("inf", Err(Cause::NotNumber)),
        ],
    );
    check(
        "real",
        &[
            ("0.1", Ok("0.1")),
            ("3.5e38", Err(Cause::Range)),
            ("-0", Ok("0.0")),
        ],
    );
}
