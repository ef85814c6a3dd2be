//! Whether dates like `24/03/09` start or end with their year.

use super::conventions::DateOrder;
use super::examples::Examples;
use super::moment;
use chrono::{Datelike, NaiveDate};

/// What a column's dates of three short numbers show.
#[derive(Debug, Clone, Default)]
pub(super) struct YearPlaceVotes {
    /// How many cannot start with their year.
    year_last: u64,
    /// How many cannot end with it.
    year_first: u64,
    pub doubtful: Examples,
    /// The first and the last numbers of the doubtful ones.
    firsts: SmallNumbers,
    lasts: SmallNumbers,
    /// Read year first, some doubtful date neither starts nor ends a month.
    has_day_within_month: bool,
    /// Hyphens are as usual with the year first as with the year last.
    has_hyphens: bool,
}

/// A set of numbers up to 31, with a bit for each.
#[derive(Debug, Clone, Copy, Default)]
struct SmallNumbers(u32);

impl YearPlaceVotes {
    /// Notes a value that can be read with a two-digit year at its end.
    pub fn see_year_last(&mut self, text: &str) {
        let Some(year_first) = read_year_first(text) else {
            self.year_last += 1;
            return;
        };
        let first = year_first.year() as u32 % 100;
        self.firsts.insert(first);
        self.lasts.insert(year_first.day());
        self.has_day_within_month |= !starts_or_ends_month(year_first);
        self.has_hyphens |= text.as_bytes().get(2) == Some(&b'-');
        if first != year_first.day() {
            self.doubtful.keep(text);
        }
    }

    /// Notes a value that cannot be read with its year at the end.
    pub fn see_other(&mut self, text: &str) {
        self.year_first += u64::from(read_year_first(text).is_some());
    }

    pub fn add(&mut self, other: &Self) {
        self.year_last += other.year_last;
        self.year_first += other.year_first;
        self.doubtful.add(&other.doubtful);
        self.firsts.0 |= other.firsts.0;
        self.lasts.0 |= other.lasts.0;
        self.has_day_within_month |= other.has_day_within_month;
        self.has_hyphens |= other.has_hyphens;
    }

    pub fn show_year_first(&self) -> bool {
        self.year_first > self.year_last && !self.show_year_last()
    }

    /// One odd value, such as `32/01/24`, does not outweigh what the others show.
    pub fn show_year_last(&self) -> bool {
        self.year_last > self.year_first
            || (!self.has_hyphens && self.vary_like_days_of_few_years())
    }

    /// Many days of a few years are usual. The same few days of many years are not, unless they
    /// start or end months.
    fn vary_like_days_of_few_years(&self) -> bool {
        self.has_day_within_month
            && self.firsts.count() >= self.lasts.count() + 2
            && self.firsts.spread() > 2 * self.lasts.spread()
    }
}

impl SmallNumbers {
    fn insert(&mut self, number: u32) {
        self.0 |= 1u32.checked_shl(number).unwrap_or(0);
    }

    fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// From the least to the greatest.
    fn spread(self) -> u32 {
        match self.0.checked_ilog2() {
            Some(greatest) => greatest - self.0.trailing_zeros(),
            None => 0,
        }
    }
}

fn read_year_first(text: &str) -> Option<NaiveDate> {
    moment::read(text, DateOrder::Ymd)?.date
}

fn starts_or_ends_month(date: NaiveDate) -> bool {
    date.day() == 1 || date.succ_opt().is_some_and(|next| next.day() == 1)
}
