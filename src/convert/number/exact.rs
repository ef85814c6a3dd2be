//! A number exactly as it was written, and its value as a decimal or a float.

use crate::convert::cause::Cause;

/// `digits` × 10^`exponent`.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Number {
    pub negative: bool,
    pub digits: u128,
    pub exponent: i32,
    /// There were more digits than `digits` has room for, and not all of the rest were zero.
    pub dropped: bool,
}

/// Every power of ten that fits a `u128`, by its exponent.
pub const POWERS: [u128; MOST_DIGITS + 1] = {
    let mut powers = [1; MOST_DIGITS + 1];
    let mut exponent = 1;
    while exponent <= MOST_DIGITS {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

/// Any number of this many digits fits a `u128`. Only some with one more do.
const MOST_DIGITS: usize = 38;

/// Every power of ten that a double holds exactly, by its exponent.
const FLOAT_POWERS: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
];

/// A double has 53 bits for its digits, so it holds every whole number below 2^53 exactly.
const FLOAT_DIGITS_LIMIT: u128 = 1 << f64::MANTISSA_DIGITS;

impl Number {
    /// The number in units of 10^-`scale`. Rounding is half away from zero.
    #[inline(always)]
    pub fn units(&self, scale: u8, round: bool) -> Result<i128, Cause> {
        let shift = self.exponent + i32::from(scale);
        let magnitude = if shift == 0 && !self.dropped {
            self.digits
        } else {
            shift_digits(self.digits, self.dropped, shift, round)?
        };
        let magnitude = i128::try_from(magnitude).map_err(|_| Cause::Range)?;
        Ok(if self.negative { -magnitude } else { magnitude })
    }

    /// The nearest double. Zero has no sign.
    #[inline(always)]
    pub fn to_f64(self) -> f64 {
        let power = FLOAT_POWERS.get(self.exponent.unsigned_abs() as usize);
        let magnitude = if let Some(power) = power
            && self.digits < FLOAT_DIGITS_LIMIT
        {
            // Both parts are exact doubles, so one division or product is correctly rounded.
            // The processor converts an `i64` in one instruction, and a `u128` only in many.
            let digits = self.digits as i64 as f64;
            if self.exponent < 0 {
                digits / power
            } else {
                digits * power
            }
        } else {
            parse_f64(self.digits, self.exponent)
        };
        if self.negative && magnitude != 0.0 {
            -magnitude
        } else {
            magnitude
        }
    }

    /// The digits before and after the decimal mark that a type needs for this number.
    pub fn places(&self) -> (u32, u32) {
        let length = self.digits.checked_ilog10().map_or(0, |log| log as i32 + 1);
        let whole_digits = (length + self.exponent).max(0) as u32;
        let decimals = (-self.exponent).max(0) as u32;
        (whole_digits, decimals)
    }

    /// Appends a digit. If there is no room for it, the exponent keeps the number's size.
    #[inline]
    pub(super) fn push_digit(&mut self, digit: u8) {
        if self.digits < POWERS[MOST_DIGITS - 1] {
            self.digits = self.digits * 10 + u128::from(digit);
        } else if let Some(digits) = self.with_rounding_digit(digit) {
            self.digits = digits;
        } else {
            self.exponent += 1;
            self.dropped |= digit != 0;
        }
    }

    /// No type holds a 39th digit, but it decides the rounding, so it is kept if it fits.
    fn with_rounding_digit(&self, digit: u8) -> Option<u128> {
        if self.dropped || self.digits >= POWERS[MOST_DIGITS] {
            return None;
        }
        self.digits.checked_mul(10)?.checked_add(digit.into())
    }
}

/// `digits` × 10^`shift`, as a whole number.
///
/// This takes the fields of a `Number` one by one, so that its inlined caller can keep them in
/// registers.
fn shift_digits(digits: u128, dropped: bool, shift: i32, round: bool) -> Result<u128, Cause> {
    if digits == 0 {
        return Ok(0);
    }
    if shift == 0 && dropped {
        // The digit that would decide the rounding is among the dropped ones.
        return Err(Cause::Decimals);
    }
    let power = POWERS.get(shift.unsigned_abs() as usize);
    if shift >= 0 {
        let power = power.ok_or(Cause::Range)?;
        return digits.checked_mul(*power).ok_or(Cause::Range);
    }
    let Some(&power) = power else {
        // Every digit lies beyond the last place.
        return if round { Ok(0) } else { Err(Cause::Decimals) };
    };
    if round {
        let rounds_up = digits % power >= power / 2;
        Ok(digits / power + u128::from(rounds_up))
    } else if digits.is_multiple_of(power) && !dropped {
        Ok(digits / power)
    } else {
        Err(Cause::Decimals)
    }
}

/// Leaves the hard cases to Rust's own parser, by spelling them out without an allocation.
fn parse_f64(digits: u128, exponent: i32) -> f64 {
    /// Enough for 39 digits, an `e` and any exponent.
    const ROOM: usize = 56;
    let mut digits_buffer = itoa::Buffer::new();
    let mut exponent_buffer = itoa::Buffer::new();
    let mut text = [0u8; ROOM];
    let mut length = 0;
    for part in [
        digits_buffer.format(digits),
        "e",
        exponent_buffer.format(exponent),
    ] {
        text[length..length + part.len()].copy_from_slice(part.as_bytes());
        length += part.len();
    }
    match str::from_utf8(&text[..length]) {
        Ok(text) => text.parse().unwrap_or(f64::INFINITY),
        Err(_) => f64::INFINITY,
    }
}
