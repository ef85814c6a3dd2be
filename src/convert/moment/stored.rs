//! A date and time as a column stores it.

use super::calendar::{LAST_DAY, TICKS_PER_DAY, TICKS_PER_MINUTE, TICKS_PER_SECOND};
use super::iso_layout::{
    CENTURY, DATE_END, DAY, FRACTION, FRACTION_END, HOUR, ISO_LENGTH, MINUTE, MONTH, SECOND,
    TEMPLATE, TIME_END, YEAR_OF_CENTURY,
};
use crate::convert::types::SqlType;
use chrono::{Datelike, NaiveDate, Timelike};
use std::ops::Range;

/// A local date and time. A type without a date or a time leaves that part at its default.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct Moment {
    pub date: NaiveDate,
    /// 100-nanosecond steps since midnight.
    pub ticks: u64,
    /// How far the local time is ahead of UTC.
    pub offset_minutes: i16,
}

impl Moment {
    /// The local time, to the second.
    pub fn now() -> Self {
        let now = chrono::Local::now();
        Self {
            date: now.date_naive(),
            ticks: u64::from(now.num_seconds_from_midnight()) * TICKS_PER_SECOND,
            offset_minutes: (now.offset().local_minus_utc() / 60) as i16,
        }
    }

    /// The reverse of `utc`. A day outside the calendar becomes its first or last.
    pub fn from_utc(day: i32, ticks: u64, offset_minutes: i16) -> Self {
        // `utc` takes the offset away, so with the opposite offset it adds it.
        let opposite = Self {
            date: date_of_day(day),
            ticks,
            offset_minutes: offset_minutes.saturating_neg(),
        };
        let (local_day, local_ticks) = opposite.utc();
        Self {
            date: date_of_day(local_day),
            ticks: local_ticks,
            offset_minutes,
        }
    }

    /// Cuts this down to what `sql_type` keeps. It is meant for Landfall's own times, such as a
    /// commit's, which are whole seconds.
    pub fn within(mut self, sql_type: SqlType) -> Self {
        let step = match sql_type {
            SqlType::Date => TICKS_PER_DAY,
            SqlType::SmallDateTime => TICKS_PER_MINUTE,
            _ => 1,
        };
        self.ticks -= self.ticks % step;
        if !matches!(sql_type, SqlType::DateTimeOffset(_)) {
            self.offset_minutes = 0;
        }
        self
    }

    /// Days since 0001-01-01.
    pub fn day(&self) -> i32 {
        self.date.num_days_from_ce() - 1
    }

    /// The day and the ticks of the same instant in UTC.
    pub fn utc(&self) -> (i32, u64) {
        let offset = i64::from(self.offset_minutes) * TICKS_PER_MINUTE as i64;
        let since_local_midnight = self.ticks as i64 - offset;
        // Euclid's division rounds down, so a negative time falls late on the day before.
        let days_later = since_local_midnight.div_euclid(TICKS_PER_DAY as i64);
        let ticks = since_local_midnight.rem_euclid(TICKS_PER_DAY as i64);
        (self.day() + days_later as i32, ticks as u64)
    }

    /// Writes ISO text without an allocation, and returns the part of `text` that `sql_type` uses.
    #[inline(always)]
    pub fn iso(self, sql_type: SqlType, text: &mut [u8; ISO_LENGTH]) -> Range<usize> {
        *text = TEMPLATE;
        write_date(text, self.date);
        if sql_type == SqlType::Date {
            return 0..DATE_END;
        }

        write_seconds(text, (self.ticks / TICKS_PER_SECOND) as u32);
        let mut end = TIME_END;
        let fraction = self.ticks % TICKS_PER_SECOND;
        if fraction > 0 {
            write_fraction(text, fraction);
            let digits = sql_type
                .second_digits()
                .unwrap_or(SqlType::MOST_SECOND_DIGITS);
            end = FRACTION + usize::from(digits);
        }
        match sql_type {
            SqlType::DateTimeOffset(_) => 0..write_offset(text, end, self.offset_minutes),
            SqlType::Time(_) => HOUR..end,
            _ => 0..end,
        }
    }
}

/// The reverse of `Moment::day`.
fn date_of_day(day: i32) -> NaiveDate {
    let day = day.clamp(0, LAST_DAY);
    NaiveDate::from_num_days_from_ce_opt(day + 1).unwrap_or_default()
}

#[inline(always)]
fn write_date(text: &mut [u8; ISO_LENGTH], date: NaiveDate) {
    let year = date.year() as u32;
    write_two_digits(text, CENTURY, year / 100);
    write_two_digits(text, YEAR_OF_CENTURY, year % 100);
    write_two_digits(text, MONTH, date.month());
    write_two_digits(text, DAY, date.day());
}

#[inline(always)]
fn write_seconds(text: &mut [u8; ISO_LENGTH], since_midnight: u32) {
    write_two_digits(text, HOUR, since_midnight / 3600);
    write_two_digits(text, MINUTE, since_midnight / 60 % 60);
    write_two_digits(text, SECOND, since_midnight % 60);
}

#[inline(always)]
fn write_fraction(text: &mut [u8; ISO_LENGTH], mut ticks: u64) {
    for digit in text[FRACTION..FRACTION_END].iter_mut().rev() {
        *digit = b'0' + (ticks % 10) as u8;
        ticks /= 10;
    }
}

/// Writes an offset such as `+01:00` from `start`, and returns where it ends.
#[inline(always)]
fn write_offset(text: &mut [u8; ISO_LENGTH], start: usize, offset_minutes: i16) -> usize {
    let template = if offset_minutes < 0 {
        b"-00:00"
    } else {
        b"+00:00"
    };
    let end = start + template.len();
    let minutes = u32::from(offset_minutes.unsigned_abs());
    text[start..end].copy_from_slice(template);
    write_two_digits(text, start + "+".len(), minutes / 60);
    write_two_digits(text, start + "+00:".len(), minutes % 60);
    end
}

#[inline(always)]
fn write_two_digits(text: &mut [u8; ISO_LENGTH], at: usize, number: u32) {
    text[at] = b'0' + (number / 10) as u8;
    text[at + 1] = b'0' + (number % 10) as u8;
}
