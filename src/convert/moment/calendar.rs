//! The units of time, and which dates and times of day exist.

use chrono::NaiveDate;

/// A tick is 100 nanoseconds, the finest step of SQL Server's types.
pub const TICKS_PER_SECOND: u64 = 10_000_000;
pub const TICKS_PER_MILLISECOND: u64 = TICKS_PER_SECOND / 1000;
pub const TICKS_PER_MINUTE: u64 = 60 * TICKS_PER_SECOND;
pub const TICKS_PER_DAY: u64 = 24 * 60 * TICKS_PER_MINUTE;
/// The digits of a second that ticks count.
pub const TICK_DIGITS: u32 = 7;

/// 9999-12-31, in days since 0001-01-01.
pub const LAST_DAY: i32 = 3_652_058;

/// Unless the entry says otherwise, two digits mean one of the hundred years from this one, as
/// they do in SQL Server.
pub const USUAL_YEARS_FROM: u16 = 1950;

#[inline(always)]
pub fn date(year: u32, month: u32, day: u32) -> Option<NaiveDate> {
    NaiveDate::from_ymd_opt(year as i32, month, day)
}

/// The ticks since midnight, if a clock ever shows this time.
#[inline(always)]
pub fn time_of_day(hour: u32, minute: u32, second: u32) -> Option<u64> {
    if hour >= 24 || minute >= 60 || second >= 60 {
        return None;
    }
    let seconds = hour * 3600 + minute * 60 + second;
    Some(u64::from(seconds) * TICKS_PER_SECOND)
}

/// Among the hundred years from `years_from`, the one that ends in `two_digits`.
pub fn full_year(two_digits: u32, years_from: u16) -> u32 {
    let first = u32::from(years_from);
    let year = first - first % 100 + two_digits;
    if year < first { year + 100 } else { year }
}
