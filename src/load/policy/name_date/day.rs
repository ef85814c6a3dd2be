//! The day or the longer period that a name stands for, and which of two is the earlier.

use crate::convert::DateOrder;
use std::cmp::Ordering;
use std::ops::RangeInclusive;

/// For distances between days without a year, months of one length are near enough.
const MONTH: u32 = 31;
const YEAR: u32 = 12 * MONTH;
/// The longest step across the new year that is taken for granted.
const NEW_YEAR_STEP: u32 = 3 * MONTH;

/// A day under each reading, where that reading is possible.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Days {
    pub dmy: Option<Day>,
    pub mdy: Option<Day>,
    pub ymd: Option<Day>,
}

/// `Ord` serves to keep days in a set. Which is the earlier is for `compare` to say.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Day {
    pub year: Option<u32>,
    /// Whether the year may start in any month.
    pub is_fiscal: bool,
    pub unit: Unit,
    /// Which month, week, quarter or half of the year.
    pub number: u32,
    /// The day of the month, or 0.
    pub day: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    Half,
    Quarter,
    Month,
    Week,
}

/// How much a date says, least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    NoYear,
    /// It may be no date at all.
    Number,
    Half,
    Quarter,
    Month,
    Week,
    Day,
}

impl Days {
    /// For a spelling that means the same under every reading.
    pub fn certain(day: Day) -> Self {
        Self {
            dmy: Some(day),
            mdy: Some(day),
            ymd: Some(day),
        }
    }

    /// Two numbers in front of a year.
    pub fn year_last(first: u32, second: u32, year: u32) -> Self {
        Self {
            dmy: Day::valid(year, second, first),
            mdy: Day::valid(year, first, second),
            ymd: None,
        }
    }

    pub fn under(self, order: DateOrder) -> Option<Day> {
        match order {
            DateOrder::Dmy => self.dmy,
            DateOrder::Mdy => self.mdy,
            DateOrder::Ymd => self.ymd,
        }
    }

    pub fn any(self) -> Option<Day> {
        self.mdy.or(self.dmy).or(self.ymd)
    }

    /// Only the readings with a year in `years`.
    pub fn within(self, years: &RangeInclusive<u32>) -> Self {
        let fits = |day: &Day| day.year.is_some_and(|year| years.contains(&year));
        Self {
            dmy: self.dmy.filter(fits),
            mdy: self.mdy.filter(fits),
            ymd: self.ymd.filter(fits),
        }
    }
}

impl Day {
    pub fn new(year: Option<u32>, month: u32, day: u32) -> Self {
        Self {
            day,
            ..Self::period(year, Unit::Month, month)
        }
    }

    pub fn period(year: Option<u32>, unit: Unit, number: u32) -> Self {
        Self {
            year,
            is_fiscal: false,
            unit,
            number,
            day: 0,
        }
    }

    pub fn valid(year: u32, month: u32, day: u32) -> Option<Self> {
        chrono::NaiveDate::from_ymd_opt(year as i32, month, day)?;
        Some(Self::new(Some(year), month, day))
    }

    pub fn precision(self) -> Precision {
        if self.year.is_none() {
            return Precision::NoYear;
        }
        match self.unit {
            Unit::Half => Precision::Half,
            Unit::Quarter => Precision::Quarter,
            Unit::Week => Precision::Week,
            Unit::Month if self.day == 0 => Precision::Month,
            Unit::Month => Precision::Day,
        }
    }

    /// `None` where the two do not say.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        if self.year != other.year {
            return Some(self.year?.cmp(&other.year?));
        }
        if self.unit != other.unit {
            return None;
        }
        let by_calendar = (self.number, self.day).cmp(&(other.number, other.day));
        if self.year.is_some() && !self.is_fiscal {
            return Some(by_calendar);
        }
        let distance = self.days_into_year().abs_diff(other.days_into_year());
        if distance < YEAR / 2 {
            Some(by_calendar)
        } else if distance >= YEAR - NEW_YEAR_STEP && !self.is_fiscal {
            Some(by_calendar.reverse())
        } else {
            None
        }
    }

    fn days_into_year(self) -> u32 {
        let length = match self.unit {
            Unit::Half => 6 * MONTH,
            Unit::Quarter => 3 * MONTH,
            Unit::Month => MONTH,
            Unit::Week => 7,
        };
        self.number * length + self.day
    }
}
