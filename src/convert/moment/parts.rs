//! What a cell says about a date and a time, and whether a column's type can hold it.

use super::calendar::{
    self, LAST_DAY, TICK_DIGITS, TICKS_PER_DAY, TICKS_PER_MILLISECOND, TICKS_PER_MINUTE,
    TICKS_PER_SECOND,
};
use super::stored::Moment;
use crate::convert::cause::Cause;
use crate::convert::types::SqlType;
use chrono::{Datelike, NaiveDate};
use std::ops::RangeInclusive;

const YEARS: RangeInclusive<i32> = 1..=9999;
const FIRST_DATETIME_YEAR: i32 = 1753;
const FIRST_SMALLDATETIME_YEAR: i32 = 1900;
const LAST_SMALLDATETIME: NaiveDate = NaiveDate::from_ymd_opt(2079, 6, 6).unwrap();
const MOST_OFFSET_MINUTES: i16 = 14 * 60;

/// The parts of a date and time that a cell has, before a column's type is applied.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct MomentParts {
    pub date: Option<NaiveDate>,
    /// The time of day.
    pub ticks: Option<u64>,
    /// The eighth digit of the second, if any digit after the seventh is not zero.
    pub beyond_ticks: Option<u8>,
    pub offset_minutes: Option<i16>,
    /// The date is all numbers and starts with a short one, so its meaning rests on a `DateOrder`.
    pub depends_on_order: bool,
    /// The cell gives only two digits of the year.
    pub has_short_year: bool,
}

impl MomentParts {
    /// The value in a column of `sql_type`. Only `datetime` takes its nearest value unasked.
    #[inline(always)]
    pub fn fit(&self, sql_type: SqlType, round: bool) -> Result<Moment, Cause> {
        let is_time = matches!(sql_type, SqlType::Time(_));
        let has_right_parts = if is_time {
            self.date.is_none() && self.ticks.is_some()
        } else {
            self.date.is_some()
        };
        if !has_right_parts {
            return Err(Cause::NotDate);
        }
        let mut moment = Moment {
            date: self.date.unwrap_or_default(),
            ticks: self.ticks.unwrap_or(0),
            offset_minutes: self.offset_minutes.unwrap_or(0),
        };
        if moment.offset_minutes != 0 && !matches!(sql_type, SqlType::DateTimeOffset(_)) {
            return Err(Cause::Offset);
        }
        if self.may_be_too_precise(sql_type) {
            moment.ticks = fit_ticks(moment.ticks, self.beyond_ticks, sql_type, round)?;
            // Rounding up can reach midnight, which belongs to the next day.
            if moment.ticks == TICKS_PER_DAY {
                if is_time {
                    return Err(Cause::Range);
                }
                moment.date = moment.date.succ_opt().ok_or(Cause::Range)?;
                moment.ticks = 0;
            }
        }
        if !is_in_range(&moment, sql_type) {
            return Err(Cause::Range);
        }
        Ok(moment)
    }

    #[inline(always)]
    pub(super) fn of_date(date: NaiveDate) -> Self {
        Self {
            date: Some(date),
            ..Self::default()
        }
    }

    /// This date, with the time of day and the offset of `time`.
    pub(super) fn with_time(self, time: Self) -> Self {
        Self {
            date: self.date,
            depends_on_order: self.depends_on_order,
            has_short_year: self.has_short_year,
            ..time
        }
    }

    /// Moves a short year into the hundred from `years_from`. `None` if that year lacks the day.
    pub(in crate::convert) fn with_years_from(mut self, years_from: u16) -> Option<Self> {
        if self.has_short_year
            && let Some(date) = self.date
        {
            let year = calendar::full_year(date.year() as u32 % 100, years_from);
            self.date = Some(date.with_year(year as i32)?);
        }
        Some(self)
    }

    /// A quick test that spares most values the rounding: nearly every type keeps whole seconds.
    #[inline(always)]
    fn may_be_too_precise(&self, sql_type: SqlType) -> bool {
        let ticks = self.ticks.unwrap_or(0);
        let is_whole_second = ticks.is_multiple_of(TICKS_PER_SECOND) && self.beyond_ticks.is_none();
        let lacks_seconds = matches!(sql_type, SqlType::Date | SqlType::SmallDateTime);
        !is_whole_second || (ticks != 0 && lacks_seconds)
    }
}

/// The time of day as `sql_type` keeps it.
fn fit_ticks(
    ticks: u64,
    beyond_ticks: Option<u8>,
    sql_type: SqlType,
    round: bool,
) -> Result<u64, Cause> {
    let step = match sql_type {
        SqlType::Date if round => return Ok(0),
        SqlType::Date => return Err(Cause::TimeOfDay),
        SqlType::DateTime => return Ok(nearest_datetime(ticks)),
        SqlType::SmallDateTime => TICKS_PER_MINUTE,
        _ => {
            let kept_digits = sql_type.second_digits().map_or(TICK_DIGITS, u32::from);
            10u64.pow(TICK_DIGITS - kept_digits)
        }
    };
    if beyond_ticks.is_none() && ticks.is_multiple_of(step) {
        return Ok(ticks);
    }
    if !round {
        return Err(Cause::Fraction);
    }
    if let Some(next_digit) = beyond_ticks
        && step == 1
    {
        let rounds_up = next_digit >= 5;
        return Ok(ticks + u64::from(rounds_up));
    }
    Ok(divide_to_nearest(ticks, step) * step)
}

/// `datetime` counts 300ths of a second and shows them as milliseconds: .000, .003, .007, .010.
fn nearest_datetime(ticks: u64) -> u64 {
    const STEPS_PER_HUNDREDTH: u64 = 3;
    const TICKS_PER_HUNDREDTH: u64 = TICKS_PER_SECOND / 100;
    const MILLISECONDS_PER_HUNDREDTH: u64 = 10;
    let steps = divide_to_nearest(ticks * STEPS_PER_HUNDREDTH, TICKS_PER_HUNDREDTH);
    let milliseconds = divide_to_nearest(steps * MILLISECONDS_PER_HUNDREDTH, STEPS_PER_HUNDREDTH);
    milliseconds * TICKS_PER_MILLISECOND
}

/// Division rounds down, so adding half the divisor first makes it round to the nearest.
fn divide_to_nearest(number: u64, divisor: u64) -> u64 {
    (number + divisor / 2) / divisor
}

#[inline(always)]
fn is_in_range(moment: &Moment, sql_type: SqlType) -> bool {
    let year = moment.date.year();
    let is_within_type = match sql_type {
        SqlType::DateTime => year >= FIRST_DATETIME_YEAR,
        SqlType::SmallDateTime => {
            year >= FIRST_SMALLDATETIME_YEAR && moment.date <= LAST_SMALLDATETIME
        }
        SqlType::DateTimeOffset(_) => {
            let (utc_day, _) = moment.utc();
            moment.offset_minutes.abs() <= MOST_OFFSET_MINUTES && (0..=LAST_DAY).contains(&utc_day)
        }
        _ => true,
    };
    is_within_type && YEARS.contains(&year)
}
