//! What a type needs in order to hold a column's dates and times.

use crate::convert::moment::{self, MomentParts, TICKS_PER_MILLISECOND, TICKS_PER_SECOND};
use crate::convert::{DateOrder, SqlType};
use chrono::Datelike;
use std::ops::Range;

/// Digits alone, like `20310719`, are taken for a date only in these years.
const LIKELY_YEARS: Range<i32> = 1900..2100;
const MILLISECOND_DIGITS: u8 = 3;

/// The most that any of a column's dates and times needs.
#[derive(Debug, Clone, Copy, Default)]
pub struct MomentNeeds {
    has_dates: bool,
    has_times: bool,
    has_times_without_dates: bool,
    has_offsets: bool,
    second_digits: u8,
}

impl MomentNeeds {
    /// `None` if `text` is no date or time that a type can hold, or is likely to be something else.
    pub fn of(text: &str) -> Option<Self> {
        let parts =
            moment::read(text, DateOrder::Dmy).or_else(|| moment::read(text, DateOrder::Mdy))?;
        if is_version(text, &parts) || is_number(text, &parts) || fits_no_type(&parts) {
            return None;
        }
        Some(Self {
            has_dates: parts.date.is_some(),
            has_times: parts.ticks.is_some(),
            has_times_without_dates: parts.date.is_none(),
            has_offsets: parts.offset_minutes.is_some(),
            second_digits: second_digits(parts.ticks.unwrap_or(0)),
        })
    }

    /// What the values of both need.
    pub fn join(self, other: Self) -> Self {
        Self {
            has_dates: self.has_dates || other.has_dates,
            has_times: self.has_times || other.has_times,
            has_times_without_dates: self.has_times_without_dates || other.has_times_without_dates,
            has_offsets: self.has_offsets || other.has_offsets,
            second_digits: self.second_digits.max(other.second_digits),
        }
    }

    /// `None` if no one type holds all the values.
    pub fn sql_type(self) -> Option<SqlType> {
        if self.has_times_without_dates {
            let fits_time = !self.has_dates && !self.has_offsets;
            fits_time.then_some(SqlType::Time(self.second_digits))
        } else if self.has_offsets {
            Some(SqlType::DateTimeOffset(self.second_digits))
        } else if self.has_times {
            Some(SqlType::DateTime2(self.second_digits))
        } else {
            Some(SqlType::Date)
        }
    }
}

/// `1.2.10` reads as a date, but a real one with dots is longer.
fn is_version(text: &str, parts: &MomentParts) -> bool {
    parts.depends_on_order && text.contains('.') && text.len() < "01.02.10".len()
}

fn is_number(text: &str, parts: &MomentParts) -> bool {
    let has_likely_year = parts
        .date
        .is_some_and(|date| LIKELY_YEARS.contains(&date.year()));
    !has_likely_year && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn fits_no_type(parts: &MomentParts) -> bool {
    parts.beyond_ticks.is_some() || parts.date.is_some_and(|date| date.year() < 1)
}

/// The usual precision that keeps `ticks`: seconds, milliseconds, or all that there is.
fn second_digits(ticks: u64) -> u8 {
    if ticks.is_multiple_of(TICKS_PER_SECOND) {
        0
    } else if ticks.is_multiple_of(TICKS_PER_MILLISECOND) {
        MILLISECOND_DIGITS
    } else {
        SqlType::MOST_SECOND_DIGITS
    }
}
