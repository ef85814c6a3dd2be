//! The quick way to read most numbers, such as `-1234.5`.

use super::exact::Number;
use crate::convert::conventions::DecimalMark;

/// Any 19 digits fit a `u64`, so the loop needs no check for overflow.
const LONGEST: usize = 19;

/// An optional minus, then a few digits with at most one decimal mark.
#[inline(always)]
pub fn read_plain(text: &str, mark: DecimalMark) -> Option<Number> {
    let text = text.as_bytes();
    let mark = mark.byte();
    let negative = text.first() == Some(&b'-');
    let sign_length = usize::from(negative);
    let body = &text[sign_length..];
    if body.len() > LONGEST {
        return None;
    }

    let mut digits = 0u64;
    let mut mark_at = None;
    for (at, &byte) in body.iter().enumerate() {
        // A byte below `0` wraps round to a large value, so one comparison finds the digits.
        let digit = byte.wrapping_sub(b'0');
        if digit < 10 {
            digits = digits * 10 + u64::from(digit);
        } else if byte == mark && mark_at.is_none() {
            mark_at = Some(at);
        } else {
            return None;
        }
    }

    let mark_length = usize::from(mark_at.is_some());
    let has_digits = body.len() > mark_length;
    let decimals = match mark_at {
        Some(at) => body.len() as i32 - at as i32 - 1,
        None => 0,
    };
    has_digits.then_some(Number {
        negative,
        digits: digits.into(),
        exponent: -decimals,
        dropped: false,
    })
}
