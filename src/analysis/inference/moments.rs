//! What a type needs in order to hold a column's dates and times.

use super::header::Heading;
use crate::convert::moment::{self, MomentParts, TICKS_PER_MILLISECOND, TICKS_PER_SECOND};
use crate::convert::{DateOrder, SqlType};
use chrono::Datelike;
use std::ops::Range;

/// Digits alone, like `20310719`, are taken for a date only in these years.
const LIKELY_YEARS: Range<i32> = 1900..2100;
/// Without any date in these years, values like `4711-10-12` are codes.
const CREDIBLE_YEARS: Range<i32> = 1500..2200;
/// These stand for "always" and "never".
const PLACEHOLDER_YEARS: [i32; 3] = [1, 2999, 9999];
const MILLISECOND_DIGITS: u8 = 3;

/// What a column's dates and times need in each order. `None` once a value does not fit it.
#[derive(Debug, Clone, Copy)]
pub struct MomentsByOrder([(DateOrder, Option<MomentNeeds>); 3]);

impl Default for MomentsByOrder {
    fn default() -> Self {
        let orders = [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd];
        Self(orders.map(|order| (order, Some(MomentNeeds::default()))))
    }
}

impl MomentsByOrder {
    #[inline]
    pub fn are_possible(&self) -> bool {
        self.0.iter().any(|(_, needs)| needs.is_some())
    }

    pub fn see(&mut self, text: &str) {
        let mut in_any_order = None;
        for (order, so_far) in &mut self.0 {
            if so_far.is_none() {
                continue;
            }
            let mut needs = in_any_order;
            if needs.is_none()
                && let Some(parts) = moment::read(text, *order)
            {
                needs = MomentNeeds::of(text, &parts);
                if !parts.depends_on_order {
                    in_any_order = needs;
                }
            }
            *so_far = join(*so_far, needs);
        }
    }

    pub fn rule_out(&mut self) {
        for (_, needs) in &mut self.0 {
            *needs = None;
        }
    }

    pub fn add(&mut self, other: &Self) {
        for ((_, ours), (_, theirs)) in self.0.iter_mut().zip(other.0) {
            *ours = join(*ours, theirs);
        }
    }

    /// In the `stated` order, or else in one that a load can find by itself.
    pub fn needs(&self, stated: Option<DateOrder>) -> Option<MomentNeeds> {
        let may_be_used = |order: DateOrder| match stated {
            Some(stated) => order == stated,
            None => order != DateOrder::Ymd,
        };
        let mut usable = self.0.iter().filter(|(order, _)| may_be_used(*order));
        usable.find_map(|(_, needs)| *needs)
    }

    /// The order that alone fits every value.
    pub fn only_order(&self) -> Option<DateOrder> {
        match (
            self.needs(Some(DateOrder::Dmy)),
            self.needs(Some(DateOrder::Mdy)),
        ) {
            (Some(_), None) => Some(DateOrder::Dmy),
            (None, Some(_)) => Some(DateOrder::Mdy),
            (Some(_), Some(_)) | (None, None) => None,
        }
    }
}

/// The most that any of a column's dates and times needs.
#[derive(Debug, Clone, Copy, Default)]
pub struct MomentNeeds {
    has_dates: bool,
    has_times: bool,
    has_times_without_dates: bool,
    has_offsets: bool,
    has_values_without_offsets: bool,
    has_credible_values: bool,
    /// Some date is three short numbers, as a bank's sort code or a version is.
    has_short_dates: bool,
    second_digits: u8,
}

impl MomentNeeds {
    /// `None` if no type can hold `parts`, or `text` is likely to be something else.
    fn of(text: &str, parts: &MomentParts) -> Option<Self> {
        if is_version(text, parts) || is_number(text, parts) || fits_no_type(parts) {
            return None;
        }
        Some(Self {
            has_dates: parts.date.is_some(),
            has_times: parts.ticks.is_some(),
            has_times_without_dates: parts.date.is_none(),
            has_offsets: parts.offset_minutes.is_some(),
            has_values_without_offsets: parts.offset_minutes.is_none(),
            has_credible_values: parts.date.is_none_or(|date| is_credible(date.year())),
            has_short_dates: parts.depends_on_order
                && parts.has_short_year
                && parts.ticks.is_none(),
            second_digits: second_digits(parts.ticks.unwrap_or(0)),
        })
    }

    /// What the values of both need.
    fn join(self, other: Self) -> Self {
        Self {
            has_dates: self.has_dates || other.has_dates,
            has_times: self.has_times || other.has_times,
            has_times_without_dates: self.has_times_without_dates || other.has_times_without_dates,
            has_offsets: self.has_offsets || other.has_offsets,
            has_values_without_offsets: self.has_values_without_offsets
                || other.has_values_without_offsets,
            has_credible_values: self.has_credible_values || other.has_credible_values,
            has_short_dates: self.has_short_dates || other.has_short_dates,
            second_digits: self.second_digits.max(other.second_digits),
        }
    }

    /// `None` if no one type holds all the values, or they are likely to be codes.
    pub fn sql_type(self, heading: Heading) -> Option<SqlType> {
        let are_codes =
            !self.has_credible_values || (self.has_short_dates && heading.names_an_identifier);
        // A type with offsets would make up one for the values that have none.
        let mixes_offsets = self.has_offsets && self.has_values_without_offsets;
        if are_codes || mixes_offsets {
            None
        } else if self.has_times_without_dates {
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

fn join(first: Option<MomentNeeds>, second: Option<MomentNeeds>) -> Option<MomentNeeds> {
    Some(first?.join(second?))
}

fn is_credible(year: i32) -> bool {
    CREDIBLE_YEARS.contains(&year) || PLACEHOLDER_YEARS.contains(&year)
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
    let widest = match parts.date {
        Some(_) => SqlType::DateTimeOffset(SqlType::MOST_SECOND_DIGITS),
        None => SqlType::Time(SqlType::MOST_SECOND_DIGITS),
    };
    parts.fit(widest, false).is_err()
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
