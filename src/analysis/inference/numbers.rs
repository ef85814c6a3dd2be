//! What a type needs in order to hold a column's numbers.

use super::room::{BIGINT_DIGITS, number_with_room};
use crate::convert::SqlType;
use crate::convert::number::{Number, has_exponent};
use std::net::Ipv4Addr;

/// The most digits that a program prints of a double.
const FLOAT_DIGITS: u32 = 17;
/// Beside an exponent, a whole number of so many digits shows identifiers that a spreadsheet has
/// shortened, or that a float would.
const IDENTIFIER_DIGITS: u32 = 12;
/// So many decimals come from a calculation, not from a price list.
const CALCULATED_DECIMALS: u32 = 10;
/// From this power of ten on, a number may lie outside the range of a `float`.
const EXTREME_EXPONENT: i32 = 290;
/// A plus before more digits than this makes a telephone number.
const MOST_SIGNED_DIGITS: usize = 7;

/// The most that any of a column's numbers needs.
#[derive(Debug, Clone, Copy, Default)]
pub struct NumberNeeds {
    whole_digits: u32,
    decimals: u32,
    significant_digits: u32,
    has_exponent: bool,
    has_long_whole_numbers: bool,
    /// A bit for each number of decimals that is written.
    decimal_counts: u64,
    /// Some number's decimals end in a zero.
    has_padding: bool,
}

impl NumberNeeds {
    /// `None` if no type is sure to hold `number`.
    pub fn of(number: Number, has_exponent: bool) -> Option<Self> {
        if number.dropped || number.exponent.abs() >= EXTREME_EXPONENT {
            return None;
        }
        let (whole_digits, decimals) = number.places();
        Some(Self {
            whole_digits,
            decimals,
            significant_digits: number.digits.checked_ilog10().unwrap_or(0) + 1,
            has_exponent,
            has_long_whole_numbers: !has_exponent
                && decimals == 0
                && whole_digits >= IDENTIFIER_DIGITS,
            decimal_counts: 1 << decimals.min(u64::BITS - 1),
            has_padding: decimals > 0 && (number.digits as u64).is_multiple_of(10),
        })
    }

    /// What the numbers of both need.
    pub fn join(self, other: Self) -> Self {
        Self {
            whole_digits: self.whole_digits.max(other.whole_digits),
            decimals: self.decimals.max(other.decimals),
            significant_digits: self.significant_digits.max(other.significant_digits),
            has_exponent: self.has_exponent || other.has_exponent,
            has_long_whole_numbers: self.has_long_whole_numbers || other.has_long_whole_numbers,
            decimal_counts: self.decimal_counts | other.decimal_counts,
            has_padding: self.has_padding || other.has_padding,
        }
    }

    /// Whether one number might be written in two ways, as `250.1` and `250.10` are.
    pub fn are_padded_unevenly(self) -> bool {
        self.has_padding && self.decimal_counts.count_ones() > 1
    }

    /// `None` if the numbers are better kept as text.
    pub fn sql_type(self) -> Option<SqlType> {
        if self.has_exponent && self.has_long_whole_numbers {
            return None;
        }
        let looks_calculated = self.has_exponent || self.decimals >= CALCULATED_DECIMALS;
        if looks_calculated
            && !self.has_long_whole_numbers
            && self.significant_digits <= FLOAT_DIGITS
        {
            return Some(SqlType::Float);
        }
        // More whole digits than a bigint has make an identifier, not an amount.
        if self.decimals == 0 && self.whole_digits > BIGINT_DIGITS {
            return None;
        }
        number_with_room(self.whole_digits, self.decimals)
    }
}

/// Whether `text` is digits and marks alone, as a code might be.
pub fn is_bare(text: &str) -> bool {
    text.bytes()
        .all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b','))
}

/// Whether a number type would lose a part of what `text` says, although it can read it.
pub fn is_code(text: &str) -> bool {
    let unsigned = text.trim_start_matches(['-', '+']).as_bytes();
    if matches!(unsigned, [b'0', b'0'..=b'9', ..]) {
        return true;
    }
    if is_bare(text) {
        return false;
    }
    // `65+` is an open range.
    text.ends_with('+') || is_telephone_number(text) || has_letter_among_digits(text)
}

/// `192.168.100.200` would be a number with dots between its thousands.
pub fn is_address(text: &str) -> bool {
    text.parse::<Ipv4Addr>().is_ok()
}

fn is_telephone_number(text: &str) -> bool {
    let Some(digits) = text.strip_prefix('+') else {
        return false;
    };
    digits.len() > MOST_SIGNED_DIGITS && !digits.contains(',') && digits.matches('.').count() != 1
}

/// `71375e1` or `CAD100`. Programs give an exponent a sign, or the digits before it a mark.
fn has_letter_among_digits(text: &str) -> bool {
    let is_one_word = text.bytes().all(|byte| byte.is_ascii_alphanumeric());
    is_one_word && (has_exponent(text) || text.starts_with(char::is_alphabetic))
}

/// Whether a number would be spelled just as `text` is. `1.10`, `12E3` and `1,5` would not.
pub fn stays_as_number(text: &str) -> bool {
    if let Ok(whole) = text.parse::<i64>() {
        return whole.to_string() == text;
    }
    text.parse::<f64>()
        .is_ok_and(|number| number.to_string() == text)
}
