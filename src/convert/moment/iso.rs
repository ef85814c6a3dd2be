//! The quick way to read most dates: by position.

use super::calendar;
use super::iso_layout::{
    CENTURY, DATE_END, DAY, HOUR, MINUTE, MONTH, SECOND, TIME_END, YEAR_OF_CENTURY,
};
use super::parts::MomentParts;

/// Reads exactly `2026-03-09` or `2026-03-09 14:05:00`. A `T` may stand for the space.
#[inline(always)]
pub fn read_iso(text: &str) -> Option<MomentParts> {
    let text = text.as_bytes();
    if !matches!(text.len(), DATE_END | TIME_END) {
        return None;
    }
    if text[MONTH - 1] != b'-' || text[DAY - 1] != b'-' {
        return None;
    }
    let year = two_digits(text, CENTURY)? * 100 + two_digits(text, YEAR_OF_CENTURY)?;
    let month = two_digits(text, MONTH)?;
    let day = two_digits(text, DAY)?;
    let mut parts = MomentParts::of_date(calendar::date(year, month, day)?);
    if text.len() == TIME_END {
        parts.ticks = Some(read_time_of_day(text)?);
    }
    Some(parts)
}

#[inline(always)]
fn read_time_of_day(text: &[u8]) -> Option<u64> {
    let has_marks = matches!(text[HOUR - 1], b' ' | b'T')
        && text[MINUTE - 1] == b':'
        && text[SECOND - 1] == b':';
    if !has_marks {
        return None;
    }
    let hour = two_digits(text, HOUR)?;
    let minute = two_digits(text, MINUTE)?;
    let second = two_digits(text, SECOND)?;
    calendar::time_of_day(hour, minute, second)
}

#[inline(always)]
fn two_digits(text: &[u8], at: usize) -> Option<u32> {
    // A byte below `0` wraps round to a large value, so one comparison finds a digit.
    let tens = text[at].wrapping_sub(b'0');
    let ones = text[at + 1].wrapping_sub(b'0');
    if tens < 10 && ones < 10 {
        Some(u32::from(tens * 10 + ones))
    } else {
        None
    }
}
