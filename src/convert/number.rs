//! Numbers as people and programs write them.

use super::{Cause, DecimalMark};

/// `digits` × 10^`exponent`, exactly as written.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Number {
    pub negative: bool,
    pub digits: u128,
    pub exponent: i32,
    /// Digits other than zero were dropped after the 39th.
    pub dropped: bool,
}

const CURRENCIES: [&str; 24] = [
    "$", "€", "£", "¥", "₹", "₩", "₽", "₺", "R$", "US$", "zł", "kr", "USD", "EUR", "GBP", "CHF",
    "JPY", "CAD", "AUD", "SEK", "NOK", "DKK", "PLN", "INR",
];
const SPACES: [char; 4] = [' ', '\u{A0}', '\u{202F}', '\u{2009}'];

pub const POWERS: [u128; 39] = {
    let mut powers = [1; 39];
    let mut index = 1;
    while index < 39 {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};

#[inline(always)]
pub fn read(text: &str, mark: DecimalMark) -> Option<Number> {
    plain(text.as_bytes(), mark.byte()).or_else(|| decorated(text, mark))
}

/// An optional minus, then up to 19 digits with at most one decimal mark: most numbers.
#[inline(always)]
pub(super) fn plain(text: &[u8], mark: u8) -> Option<Number> {
    let negative = text.first() == Some(&b'-');
    let body = &text[usize::from(negative)..];
    if body.len() > 19 {
        return None;
    }
    let (mut digits, mut mark_at) = (0u64, None);
    for (at, &byte) in body.iter().enumerate() {
        match byte.wrapping_sub(b'0') {
            digit @ 0..10 => digits = digits * 10 + u64::from(digit),
            _ if byte == mark && mark_at.is_none() => mark_at = Some(at),
            _ => return None,
        }
    }
    let exponent = mark_at.map_or(0, |at| at as i32 + 1 - body.len() as i32);
    (body.len() > usize::from(mark_at.is_some())).then_some(Number {
        negative,
        digits: digits.into(),
        exponent,
        dropped: false,
    })
}

/// Signs on either side, brackets, a currency, thousands marks and an exponent.
pub(super) fn decorated(text: &str, mark: DecimalMark) -> Option<Number> {
    let is_body = |c: char| c.is_ascii_digit() || c == char::from(mark.byte());
    let (start, end) = (text.find(is_body)?, text.rfind(is_body)? + 1);
    let negative = read_sign(&text[..start], &text[end..])?;
    let (mantissa, exponent) = match text[start..end].split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<i16>().ok()?),
        None => (&text[start..end], 0),
    };
    let (whole, fraction) = mantissa
        .split_once(char::from(mark.byte()))
        .unwrap_or((mantissa, ""));
    if whole.len() + fraction.len() == 0
        || !is_grouped(whole)
        || !fraction.bytes().all(|byte| byte.is_ascii_digit())
    {
        return None;
    }
    let mut number = Number {
        negative,
        exponent: i32::from(exponent) - fraction.len() as i32,
        ..Number::default()
    };
    for digit in whole
        .bytes()
        .chain(fraction.bytes())
        .filter(u8::is_ascii_digit)
        .map(|byte| byte - b'0')
    {
        if number.digits < POWERS[37] {
            number.digits = number.digits * 10 + u128::from(digit);
        } else {
            // Half is decided by the first dropped digit alone, and it is kept for `round` where it fits.
            match number
                .digits
                .checked_mul(10)
                .and_then(|more| more.checked_add(digit.into()))
                .filter(|_| !number.dropped)
            {
                Some(more) if number.digits < POWERS[38] => number.digits = more,
                _ => {
                    (number.exponent, number.dropped) =
                        (number.exponent + 1, number.dropped || digit != 0)
                }
            }
        }
    }
    Some(number)
}

/// Whether what stands around the digits makes them negative; `None` if it is anything but signs and a currency.
fn read_sign(before: &str, after: &str) -> Option<bool> {
    let (mut signs, mut currencies, mut negative, mut brackets) = (0, 0, false, [0, 0]);
    for (side, mut rest) in [before, after].into_iter().enumerate() {
        while let Some(next) = rest.chars().next() {
            let mut taken = next.len_utf8();
            match next {
                '-' | '−' | '–' => (signs, negative) = (signs + 1, true),
                '+' => signs += 1,
                '(' if side == 0 => (signs, negative, brackets[0]) = (signs + 1, true, 1),
                ')' if side == 1 => brackets[1] += 1,
                space if SPACES.contains(&space) => {}
                _ => {
                    (taken, currencies) = (
                        CURRENCIES
                            .iter()
                            .find(|sign| rest.starts_with(**sign))?
                            .len(),
                        currencies + 1,
                    )
                }
            }
            rest = &rest[taken..];
        }
    }
    (signs <= 1 && currencies <= 1 && brackets[0] == brackets[1]).then_some(negative)
}

/// Digits alone, or in groups of three (or of two and a last of three, as in India) with one kind of mark.
fn is_grouped(whole: &str) -> bool {
    let Some(mark) = whole.chars().find(|c| !c.is_ascii_digit()) else {
        return true;
    };
    if !(matches!(mark, '.' | ',' | '\'' | '’') || SPACES.contains(&mark)) || whole.starts_with('0')
    {
        return false;
    }
    let in_groups_of = |size: usize| {
        let mut groups = whole.split(mark);
        let (first, last) = (
            groups.next().unwrap_or(""),
            groups.next_back().unwrap_or(""),
        );
        (1..=size).contains(&first.len())
            && last.len() == 3
            && groups.all(|group| group.len() == size)
    };
    whole.chars().all(|c| c.is_ascii_digit() || c == mark)
        && (in_groups_of(3) || (mark == ',' && in_groups_of(2)))
}

impl Number {
    /// The number in units of 10^-`scale`. Rounding is half away from zero.
    #[inline(always)]
    pub fn units(&self, scale: u8, round: bool) -> Result<i128, Cause> {
        let shift = self.exponent + i32::from(scale);
        let magnitude = if shift == 0 && !self.dropped {
            self.digits
        } else {
            Self::shifted(self.digits, self.dropped, shift, round)?
        };
        let magnitude = i128::try_from(magnitude).map_err(|_| Cause::Range)?;
        Ok(if self.negative { -magnitude } else { magnitude })
    }

    fn shifted(digits: u128, dropped: bool, shift: i32, round: bool) -> Result<u128, Cause> {
        let power = POWERS.get(shift.unsigned_abs() as usize);
        match power {
            _ if digits == 0 => Ok(0),
            // With the first dropped digit gone there is nothing sure to round by.
            _ if shift == 0 && dropped => Err(Cause::Decimals),
            _ if shift >= 0 => power
                .and_then(|power| digits.checked_mul(*power))
                .ok_or(Cause::Range),
            Some(power) if round => Ok(digits / power + u128::from(digits % power >= power / 2)),
            Some(power) if digits.is_multiple_of(*power) && !dropped => Ok(digits / power),
            None if round => Ok(0),
            _ => Err(Cause::Decimals),
        }
    }

    #[inline(always)]
    pub fn to_f64(self) -> f64 {
        const EXACT: [f64; 23] = [
            1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
            1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
        ];
        // Both parts are exact doubles here, so the one division or product is correctly rounded.
        let magnitude = match EXACT.get(self.exponent.unsigned_abs() as usize) {
            Some(power) if self.digits < 1 << 53 && self.exponent < 0 => {
                self.digits as i64 as f64 / power
            }
            Some(power) if self.digits < 1 << 53 => self.digits as i64 as f64 * power,
            _ => Self::parsed_f64(self.digits, self.exponent),
        };
        if self.negative && magnitude != 0.0 {
            -magnitude
        } else {
            magnitude
        }
    }

    fn parsed_f64(number: u128, power: i32) -> f64 {
        let (mut text, mut length) = ([0u8; 56], 0);
        let (mut digits, mut exponent) = (itoa::Buffer::new(), itoa::Buffer::new());
        for part in [digits.format(number), "e", exponent.format(power)] {
            text[length..length + part.len()].copy_from_slice(part.as_bytes());
            length += part.len();
        }
        str::from_utf8(&text[..length])
            .ok()
            .and_then(|text| text.parse().ok())
            .unwrap_or(f64::INFINITY)
    }

    /// The digits before and after the decimal mark that a type needs for this number.
    pub fn places(&self) -> (u32, u32) {
        let length = self.digits.checked_ilog10().map_or(0, |log| log as i32 + 1);
        (
            (length + self.exponent).max(0) as u32,
            (-self.exponent).max(0) as u32,
        )
    }
}
