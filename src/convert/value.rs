//! A converted cell, and its one canonical spelling.

use super::SqlType;
use chrono::{Datelike, NaiveDate};
use std::fmt::Write;

pub const TICKS_PER_SECOND: u64 = 10_000_000;
pub const TICKS_PER_DAY: u64 = 86_400 * TICKS_PER_SECOND;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value<'a> {
    Null,
    Int(i64),
    /// In units of the last place of the column's scale.
    Decimal {
        units: i128,
        scale: u8,
    },
    Float(f64),
    Moment(Moment),
    Text(&'a str),
    Guid(u128),
    /// Pairs of hex digits.
    Hex(&'a str),
}

/// A local date and time. A type without a date or a time leaves that part at its default.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct Moment {
    pub date: NaiveDate,
    /// 100-nanosecond steps since midnight.
    pub ticks: u64,
    pub offset_minutes: i16,
}

impl Value<'_> {
    /// Writes the value as `sql_type` spells it: ISO dates, a dot, no thousands marks.
    pub fn write(&self, sql_type: SqlType, out: &mut String) {
        match *self {
            Self::Null => {}
            Self::Int(number) => out.push_str(itoa::Buffer::new().format(number)),
            Self::Decimal { units, scale } => {
                let mut buffer = itoa::Buffer::new();
                let digits = buffer.format(units.unsigned_abs());
                let (whole, fraction) = digits.split_at(digits.len().saturating_sub(scale.into()));
                out.push_str(if units < 0 { "-" } else { "" });
                out.push_str(if whole.is_empty() { "0" } else { whole });
                if scale > 0 {
                    out.push('.');
                    out.extend(std::iter::repeat_n(
                        '0',
                        usize::from(scale) - fraction.len(),
                    ));
                    out.push_str(fraction);
                }
            }
            Self::Float(number) if sql_type == SqlType::Real => {
                _ = write!(out, "{:?}", number as f32)
            }
            Self::Float(number) => _ = write!(out, "{number:?}"),
            Self::Moment(moment) => {
                let mut text = [0; 34];
                let range = moment.iso(sql_type, &mut text);
                out.extend(text[range].iter().map(|&byte| char::from(byte)));
            }
            Self::Text(text) | Self::Hex(text) => out.push_str(text),
            Self::Guid(id) => out.extend(guid_text(id).map(char::from)),
        }
    }

    pub fn spelled(&self, sql_type: SqlType) -> String {
        let mut text = String::new();
        self.write(sql_type, &mut text);
        text
    }
}

impl Moment {
    pub fn now() -> Self {
        use chrono::Timelike;
        let now = chrono::Local::now();
        let offset_minutes = (now.offset().local_minus_utc() / 60) as i16;
        Self {
            date: now.date_naive(),
            ticks: u64::from(now.num_seconds_from_midnight()) * TICKS_PER_SECOND,
            offset_minutes,
        }
    }

    /// A whole second of Landfall's own, such as a commit's, with as much of it as `sql_type` keeps.
    pub fn within(self, sql_type: SqlType) -> Self {
        let step = match sql_type {
            SqlType::Date => TICKS_PER_DAY,
            SqlType::SmallDateTime => 60 * TICKS_PER_SECOND,
            _ => 1,
        };
        let offset_minutes = if let SqlType::DateTimeOffset(_) = sql_type {
            self.offset_minutes
        } else {
            0
        };
        Self {
            ticks: self.ticks / step * step,
            offset_minutes,
            ..self
        }
    }

    /// Days since 0001-01-01.
    pub fn day(&self) -> i32 {
        self.date.num_days_from_ce() - 1
    }

    /// The day and the ticks of the same instant in UTC.
    pub fn utc(&self) -> (i32, u64) {
        let ticks =
            self.ticks as i64 - i64::from(self.offset_minutes) * 60 * TICKS_PER_SECOND as i64;
        (
            self.day() + ticks.div_euclid(TICKS_PER_DAY as i64) as i32,
            ticks.rem_euclid(TICKS_PER_DAY as i64) as u64,
        )
    }

    /// The reverse of `utc`.
    pub fn from_utc(day: i32, ticks: u64, offset_minutes: i16) -> Self {
        let date = |day: i32| {
            NaiveDate::from_num_days_from_ce_opt(day.clamp(0, 3_652_058) + 1).unwrap_or_default()
        };
        let (day, ticks) = Self {
            date: date(day),
            ticks,
            offset_minutes: offset_minutes.saturating_neg(),
        }
        .utc();
        Self {
            date: date(day),
            ticks,
            offset_minutes,
        }
    }

    /// Writes ISO text without an allocation, and returns the part of `text` that `sql_type` uses.
    #[inline(always)]
    pub fn iso(self, sql_type: SqlType, text: &mut [u8; 34]) -> std::ops::Range<usize> {
        *text = *b"0000-00-00 00:00:00.0000000       ";
        let two = |text: &mut [u8; 34], at: usize, number: u32| {
            text[at] = b'0' + (number / 10) as u8;
            text[at + 1] = b'0' + (number % 10) as u8;
        };
        let year = self.date.year() as u32;
        for (at, number) in [
            (0, year / 100),
            (2, year % 100),
            (5, self.date.month()),
            (8, self.date.day()),
        ] {
            two(text, at, number);
        }
        if sql_type == SqlType::Date {
            return 0..10;
        }
        let (seconds, mut fraction) = (
            (self.ticks / TICKS_PER_SECOND) as u32,
            self.ticks % TICKS_PER_SECOND,
        );
        for (at, number) in [
            (11, seconds / 3600),
            (14, seconds / 60 % 60),
            (17, seconds % 60),
        ] {
            two(text, at, number);
        }
        let mut end = 19;
        if fraction > 0 {
            for digit in text[20..27].iter_mut().rev() {
                *digit = b'0' + (fraction % 10) as u8;
                fraction /= 10;
            }
            end = 20 + usize::from(sql_type.second_digits().unwrap_or(7));
        }
        if let SqlType::DateTimeOffset(_) = sql_type {
            let minutes = u32::from(self.offset_minutes.unsigned_abs());
            text[end..end + 6].copy_from_slice(if self.offset_minutes < 0 {
                b"-00:00"
            } else {
                b"+00:00"
            });
            two(text, end + 1, minutes / 60);
            two(text, end + 4, minutes % 60);
            end += 6;
        }
        if let SqlType::Time(_) = sql_type {
            11..end
        } else {
            0..end
        }
    }
}

fn guid_text(mut id: u128) -> [u8; 36] {
    let mut text = *b"00000000-0000-0000-0000-000000000000";
    for digit in text.iter_mut().rev().filter(|digit| **digit != b'-') {
        *digit = b"0123456789abcdef"[(id & 15) as usize];
        id >>= 4;
    }
    text
}
