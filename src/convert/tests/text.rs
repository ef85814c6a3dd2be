//! Text, and how columns measure it.

use super::check::{check, check_with};
use crate::convert::{Cause, Charset, Rules};

const WESTERN: i64 = 1252;
const JAPANESE: i64 = 932;
const UTF_8: i64 = 65001;

fn code_page(number: i64) -> Rules {
    Rules {
        charset: Charset::of_code_page(number),
        ..Rules::default()
    }
}

#[test]
fn text_keeps_its_spaces_and_the_word_null() {
    check("nvarchar(5)", &[(" a ", Ok(" a ")), ("NULL", Ok("NULL"))]);
}

#[test]
fn a_lone_nul_is_empty_text() {
    check("nvarchar(5)", &[("\0", Ok(""))]);
}

#[test]
fn nvarchar_counts_utf16_units() {
    check(
        "nvarchar(5)",
        &[("ééééé", Ok("ééééé")), ("abcd😀", Err(Cause::TooLong))],
    );
}

#[test]
fn varchar_takes_only_the_characters_of_its_code_page() {
    check_with(
        "varchar(2)",
        code_page(WESTERN),
        &[("é€", Ok("é€")), ("水", Err(Cause::CodePage))],
    );
}

#[test]
fn varchar_counts_the_bytes_of_its_code_page() {
    check_with(
        "varchar(3)",
        code_page(JAPANESE),
        &[("水a", Ok("水a")), ("水水", Err(Cause::TooLong))],
    );
    check_with(
        "varchar(2)",
        code_page(UTF_8),
        &[("é", Ok("é")), ("水", Err(Cause::TooLong))],
    );
}
