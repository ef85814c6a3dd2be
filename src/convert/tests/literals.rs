//! Bits, unique identifiers and bytes.

use super::check::check;
use crate::convert::Cause;

#[test]
fn a_bit_may_be_a_word_but_no_other_number() {
    check(
        "bit",
        &[("Yes", Ok("1")), ("F", Ok("0")), ("7", Err(Cause::NotBit))],
    );
}

#[test]
fn an_identifier_may_have_braces_and_capitals_but_no_more_digits() {
    let id = "0a1b2c3d-0000-4000-8000-00000000beef";
    let in_braces = format!("{{{}}}", id.to_uppercase());
    let too_long = format!("{id}0");
    check(
        "uniqueidentifier",
        &[(&in_braces, Ok(id)), (&too_long, Err(Cause::NotGuid))],
    );
}

#[test]
fn bytes_are_pairs_of_hex_digits() {
    check(
        "varbinary(2)",
        &[
            ("0xBEEF", Ok("BEEF")),
            ("abc", Err(Cause::NotHex)),
            ("010203", Err(Cause::TooLong)),
        ],
    );
}
