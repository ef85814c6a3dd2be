//! What a type needs in order to hold a column's numbers.

use super::room::{BIGINT_DIGITS, number_with_room};
use crate::convert::SqlType;
use crate::convert::number::Number;

/// The most digits that a program prints of a double.
const FLOAT_DIGITS: u32 = 17;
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
        })
    }

    /// What the numbers of both need.
    pub fn join(self, other: Self) -> Self {
        Self {
            whole_digits: self.whole_digits.max(other.whole_digits),
            decimals: self.decimals.max(other.decimals),
            significant_digits: self.significant_digits.max(other.significant_digits),
            has_exponent: self.has_exponent || other.has_exponent,
        }
    }

    /// `None` if the numbers are better kept as text.
    pub fn sql_type(self) -> Option<SqlType> {
        let looks_calculated = self.has_exponent || self.decimals >= CALCULATED_DECIMALS;
        if looks_calculated && self.significant_digits <= FLOAT_DIGITS {
            return Some(SqlType::Float);
        }
        // More whole digits than a bigint has make an identifier, not an amount.
        if self.decimals == 0 && self.whole_digits > BIGINT_DIGITS {
            return None;
        }
        number_with_room(self.whole_digits, self.decimals)
    }
}

/// Whether a number type would lose leading zeros of `text`, or a telephone number's plus.
pub fn is_code(text: &str) -> bool {
    let unsigned = text.trim_start_matches('-').as_bytes();
    if matches!(unsigned, [b'0', b'0'..=b'9', ..]) {
        return true;
    }
    match text.strip_prefix('+') {
        Some(digits) => digits.len() > MOST_SIGNED_DIGITS && !digits.contains(['.', ',']),
        None => false,
    }
}

/// Whether a number is written like `3E-2`. The `E` in `3EUR` is no exponent.
pub fn has_exponent(text: &str) -> bool {
    let is_digit_then_e = |pair: &[u8]| pair[0].is_ascii_digit() && matches!(pair[1], b'e' | b'E');
    text.as_bytes().windows(2).any(is_digit_then_e) && !text.ends_with("EUR")
}
