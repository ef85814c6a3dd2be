//! The ways to spell a date. Each function reads one of them at a given word.

use super::day::{Day, Days, Unit};
use super::words::Word::{Digits, FiscalYear, Month, Period, Small, Year};
use super::words::{Words, full_year};
use std::ops::{Range, RangeInclusive};

/// How far back a two-digit year is likely to lie.
const LIKELY_AGE: u32 = 6;
/// How far back a year may lie before a number beside a month is more likely something else.
const POSSIBLE_AGE: u32 = 12;

/// A feed keeps to one spelling, so two names are read in one that they share.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Spelling {
    Whole,
    /// In `1_03_24_26` the date may start at the first number or the second.
    ShortYear {
        numbers_before: usize,
    },
    /// `310126`, which may also be only a number.
    SixDigits,
    /// A month, week, quarter or half, with its year.
    Period,
    /// `Mar26` as March 2026.
    MonthAndShortYear,
    /// `Mar26` as the 26th of March.
    NoYear,
}

/// A date that some words can be read as.
#[derive(Debug, Clone)]
pub struct Found {
    pub spelling: Spelling,
    pub days: Days,
    /// Those of `days` whose year is likely. With none, the words may be no date at all.
    pub likely_days: Days,
    pub words: Range<usize>,
    /// How many digits at the end of its last word are a time.
    pub time_digits: usize,
}

pub struct Reader<'a> {
    pub words: Words<'a>,
    pub this_year: u32,
}

impl Found {
    fn new(spelling: Spelling, days: Days, words: Range<usize>) -> Option<Self> {
        days.any()?;
        Some(Self {
            spelling,
            days,
            likely_days: days,
            words,
            time_digits: 0,
        })
    }

    fn likely_within(mut self, years: &RangeInclusive<u32>) -> Self {
        self.likely_days = self.days.within(years);
        self
    }

    pub fn is_likely(&self) -> bool {
        self.likely_days.any().is_some()
    }
}

impl Reader<'_> {
    pub fn likely_years(&self) -> RangeInclusive<u32> {
        self.this_year - LIKELY_AGE..=self.this_year + 1
    }

    pub fn possible_years(&self) -> RangeInclusive<u32> {
        self.this_year - POSSIBLE_AGE..=self.this_year + 1
    }

    /// `2026-03-09`, `31-01-2026`, `09Mar2026`, `March 9, 2026`, `12312026`.
    pub fn whole_date(&self, first: usize) -> Option<Found> {
        let days = match self.words.all[first..] {
            [Year(year), Small(month @ 1..=12), Small(day), ..]
            | [Year(year), Month(month), Small(day), ..]
            | [Small(day), Month(month), Year(year), ..]
            | [Month(month), Small(day), Year(year), ..] => {
                Days::certain(Day::new(Some(year), month, day))
            }
            [Small(one), Small(other), Year(year), ..] => Days::year_last(one, other, year),
            [Digits(digits), ..] => return self.eight_digits(first, digits),
            _ => return None,
        };
        Found::new(Spelling::Whole, days, first..first + 3)
    }

    /// `31-01-26`, `9-Mar-26`, `Mar 9 26`.
    pub fn short_year_date(&self, first: usize) -> Option<Found> {
        let numbers_before = self.words.numbers_before(first).len();
        let spelling = Spelling::ShortYear { numbers_before };
        let mut days = match self.words.all[first..] {
            [Small(one), Small(two), Small(three), ..] => three_numbers([one, two, three]),
            [Small(one), Month(month), Small(three), ..] => Days {
                ymd: Day::valid(full_year(one), month, three),
                dmy: Day::valid(full_year(three), month, one),
                mdy: Day::valid(full_year(three), month, one),
            },
            [Month(month), Small(day), Small(year), ..] => Days {
                ymd: None,
                ..Days::certain(Day::valid(full_year(year), month, day)?)
            },
            _ => return None,
        };
        if self.ends_in_an_hour(first) || self.is_month_after_its_day(first) {
            return None;
        }
        // One digit is no year, and `v1.2.26` is no date.
        if self.words.text(first).len() == 1 {
            days.ymd = None;
        }
        if self.words.text(first + 2).len() == 1 {
            days.dmy = None;
            days.mdy = None;
        }
        if first > 0 && self.words.text(first - 1).eq_ignore_ascii_case("v") {
            days = Days {
                dmy: None,
                mdy: None,
                ..days
            };
        }
        let found = Found::new(spelling, days, first..first + 3)?;
        Some(found.likely_within(&self.likely_years()))
    }

    /// `310126`, perhaps with a time in the same run. They may also be only a number, which sorts
    /// as a year-first date does, so that reading is always possible.
    pub fn six_digits(&self, first: usize) -> Option<Found> {
        let Digits(digits) = self.words.all[first] else {
            return None;
        };
        let time_digits = match digits.len() {
            6 => 0,
            12 if digits[6..8] < *"24" => 6,
            _ => return None,
        };
        let [one, two, three] = pairs_of(digits);
        let mut likely = three_numbers([one, two, three]).within(&self.likely_years());
        if time_digits == 0 && two == 20 && (1..=12).contains(&one) {
            let month = Day::new(Some(2000 + three), one, 0);
            likely.dmy = Days::certain(month).within(&self.likely_years()).dmy;
        }
        let days = Days {
            ymd: Some(Day::new(Some(2000 + one), two, three)),
            ..likely
        };
        let mut found = Found::new(Spelling::SixDigits, days, first..first + 1)?;
        found.time_digits = time_digits;
        if likely.any().is_none() {
            found.likely_days = likely;
        }
        Some(found)
    }

    /// `Mar_2026`, `Q1_2026`, `26W09`, `Q4_FY26`.
    pub fn period_of_year(&self, first: usize) -> Option<Found> {
        let two_words = first..first + 2;
        let day = match self.words.all[first..] {
            [Month(month), Year(year), ..]
            | [Year(year), Month(month), ..]
            | [Small(month), FiscalYear(year), ..] => Day::new(Some(year), month, 0),
            [Period(unit, number), Year(year) | FiscalYear(year), ..]
            | [Year(year) | FiscalYear(year), Period(unit, number), ..] => {
                Day::period(Some(year), unit, number)
            }
            [Period(unit, number), Small(year), ..] | [Small(year), Period(unit, number), ..]
                if self.possible_years().contains(&full_year(year)) =>
            {
                Day::period(Some(full_year(year)), unit, number)
            }
            [Month(month), FiscalYear(year), ..] | [FiscalYear(year), Month(month), ..] => Day {
                is_fiscal: true,
                ..Day::new(Some(year), month, 0)
            },
            _ => return None,
        };
        let days = Days::certain(day).within(&self.years_of_periods());
        Found::new(Spelling::Period, days, two_words)
    }

    /// `03-2026`, `2026-03`, `202603`. Any other small number beside a year sorts as a month does.
    pub fn number_of_year(&self, first: usize) -> Option<Found> {
        let (year, month, length) = match self.words.all[first..] {
            [Small(month), Year(year), ..] | [Year(year), Small(month), ..] => (year, month, 2),
            [Digits(digits), ..] if digits.len() == 6 => match pairs_of(digits) {
                [20, year @ 13..=99, month @ 1..=12] => (2000 + year, month, 1),
                _ => return None,
            },
            _ => return None,
        };
        let days = Days::certain(Day::new(Some(year), month, 0)).within(&self.years_of_periods());
        let found = Found::new(Spelling::Period, days, first..first + length)?;
        Some(found.likely_within(&self.possible_years()))
    }

    /// `Mar26`.
    pub fn month_and_short_year(&self, first: usize) -> Option<Found> {
        let [Month(month), Small(year), ..] = self.words.all[first..] else {
            return None;
        };
        let month = Day::new(Some(full_year(year)), month, 0);
        let days = Days::certain(month).within(&self.possible_years());
        Found::new(Spelling::MonthAndShortYear, days, first..first + 2)
    }

    /// `March`, `9 Mar`, `Mar26`, `Q4`, `W52`. The `year` is one that is stated elsewhere.
    pub fn without_year(&self, first: usize, year: Option<u32>) -> Option<Found> {
        let (day, length) = match self.words.all[first..] {
            [Small(day @ ..=31), Month(month), ..] | [Month(month), Small(day @ ..=31), ..] => {
                (Day::new(year, month, day), 2)
            }
            [Month(month), ..] => (Day::new(year, month, 0), 1),
            [Period(unit @ (Unit::Quarter | Unit::Week), number), ..] => {
                (Day::period(year, unit, number), 1)
            }
            _ => return None,
        };
        Found::new(Spelling::NoYear, Days::certain(day), first..first + length)
    }

    /// Whether the third word belongs with the fourth, as the 21 of `31Dec_21-30` does.
    fn ends_in_an_hour(&self, first: usize) -> bool {
        let words = &self.words;
        matches!(words.all[first + 2..], [Small(..24), Small(..60), ..])
            && words.text(first + 3).len() == 2
            && words.gap_after(first + 1) != Some(", ")
            && !words.are_joined_alike(first)
            && !words.are_joined_alike(first + 1)
    }

    /// Whether the word is a month with its day in front and a time behind, as in `31Dec_21-30`.
    fn is_month_after_its_day(&self, index: usize) -> bool {
        let words = &self.words;
        index > 0
            && matches!(words.all[index - 1..], [Small(_), Month(_), ..])
            && words.gap_after(index + 1) != Some(", ")
            && (words.gap_after(index - 1) == Some("") || !words.are_joined_alike(index))
    }

    /// A time may follow in the same run, from the hour down to the microsecond.
    fn eight_digits(&self, first: usize, digits: &str) -> Option<Found> {
        if !matches!(digits.len(), 8 | 10 | 12 | 14..=20) {
            return None;
        }
        let [one, two, three, four] = pairs_of(digits);
        let days = match Day::valid(one * 100 + two, three, four) {
            Some(day) if matches!(one, 19 | 20) => Days::certain(day),
            // These are the lengths of the seconds, microseconds and nanoseconds since 1970.
            _ if matches!(digits.len(), 10 | 16 | 19) => return None,
            _ => Days::year_last(one, two, three * 100 + four).within(&(1970..=self.this_year + 1)),
        };
        let mut found = Found::new(Spelling::Whole, days, first..first + 1)?;
        found.time_digits = digits.len() - 8;
        Some(found)
    }

    /// A fiscal year can be named after the year in which it ends, and a plan looks further ahead.
    fn years_of_periods(&self) -> RangeInclusive<u32> {
        1990..=self.this_year + LIKELY_AGE
    }
}

fn three_numbers([one, two, three]: [u32; 3]) -> Days {
    Days {
        ymd: Day::valid(full_year(one), two, three),
        ..Days::year_last(one, two, full_year(three))
    }
}

/// The numbers that the digits make, two at a time.
fn pairs_of<const PAIRS: usize>(digits: &str) -> [u32; PAIRS] {
    std::array::from_fn(|pair| digits[2 * pair..2 * pair + 2].parse().unwrap_or(0))
}
