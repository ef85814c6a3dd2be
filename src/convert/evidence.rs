//! What a column's values show about how its dates and numbers are meant.

use super::conventions::{DateOrder, DecimalMark};
use super::examples::Examples;
use super::moment::{self, MomentParts};
use super::number::{self, Currency, Number};
use super::year_place::YearPlaceVotes;
use chrono::{Datelike, NaiveDate};

/// A decimal mark decides the doubtful numbers if it has this many times the other mark's votes.
const DECISIVE_LEAD: u64 = 20;
/// A day after this one cannot be taken for a month.
const LAST_MONTH: u32 = 12;

/// Gathered while a column is converted. `settle` draws the conclusions.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    pub(super) dates: DateVotes,
    pub(super) year_place: YearPlaceVotes,
    pub(super) numbers: NumberVotes,
    /// Values that fail as the column is read, and would not with the other order or mark.
    pub(super) read_otherwise: Examples,
    /// The latest date whose century was guessed, and how it is written.
    pub(super) latest_short_year: Option<(NaiveDate, String)>,
    /// Each with the first amount in it.
    currencies: Vec<(Currency, String)>,
    unwatched: bool,
}

/// How many dates can only be read in one order.
#[derive(Debug, Clone, Default)]
pub(super) struct DateVotes {
    pub day_first: u64,
    pub month_first: u64,
    pub doubtful: Examples,
}

/// How many numbers can only be read with one decimal mark.
#[derive(Debug, Clone, Default)]
pub(super) struct NumberVotes {
    pub dot: u64,
    pub comma: u64,
    pub doubtful: Examples,
    /// Some number is like `1,234`.
    pub has_doubtful_comma: bool,
    /// Some number is like `1.234`.
    pub has_doubtful_dot: bool,
    /// The most zeros that a doubtful number ends in.
    pub final_zeros: usize,
    /// Of the numbers without any mark.
    greatest_whole: u64,
}

impl Evidence {
    /// For a caller that will not look at it, which spares the second reading of a value.
    pub fn unwatched() -> Self {
        Self {
            unwatched: true,
            ..Self::default()
        }
    }

    /// Takes in the evidence from a later part of the same column.
    pub fn add(&mut self, other: &Self) {
        self.dates.day_first += other.dates.day_first;
        self.dates.month_first += other.dates.month_first;
        self.dates.doubtful.add(&other.dates.doubtful);

        self.year_place.add(&other.year_place);
        if let Some((date, text)) = &other.latest_short_year {
            self.see_guessed_century(text, *date);
        }

        self.numbers.dot += other.numbers.dot;
        self.numbers.comma += other.numbers.comma;
        self.numbers.doubtful.add(&other.numbers.doubtful);
        self.numbers.has_doubtful_comma |= other.numbers.has_doubtful_comma;
        self.numbers.has_doubtful_dot |= other.numbers.has_doubtful_dot;
        self.numbers.final_zeros = self.numbers.final_zeros.max(other.numbers.final_zeros);
        self.numbers.greatest_whole = self
            .numbers
            .greatest_whole
            .max(other.numbers.greatest_whole);
        for (currency, amount) in &other.currencies {
            self.see_currency(*currency, amount);
        }

        self.read_otherwise.add(&other.read_otherwise);
    }

    /// Notes under which decimal marks a value with a dot or a comma in it is a number.
    pub fn see_readings(&mut self, text: &str, reads_with_dot: bool, reads_with_comma: bool) {
        if reads_with_dot && reads_with_comma {
            if !number::has_exponent(text) {
                self.numbers.see_doubtful(text);
            } else if text.contains('.') {
                // Nobody marks thousands before an exponent.
                self.numbers.vote_for(DecimalMark::Dot);
            } else {
                self.numbers.vote_for(DecimalMark::Comma);
            }
        } else if reads_with_dot {
            self.numbers.vote_for(DecimalMark::Dot);
        } else if reads_with_comma {
            self.numbers.vote_for(DecimalMark::Comma);
        }
    }

    /// Notes a number of digits, `mark` and perhaps a minus, with `decimals` digits after the mark.
    #[inline(always)]
    pub(super) fn see_plain_number(&mut self, text: &str, decimals: i32, mark: DecimalMark) {
        if could_mark_thousands(text, decimals) {
            self.numbers.see_doubtful(text);
        } else {
            self.numbers.vote_for(mark);
        }
    }

    /// Notes any other cell of a number column, by reading it with both marks.
    pub(super) fn see_number(&mut self, text: &str) {
        if self.unwatched || !text.contains(['.', ',']) {
            return;
        }
        // Read with a comma, `11,` is a plain whole number and casts no vote. So it must cast none
        // when it is read with a dot, or the evidence would depend on the reading.
        let whole = read_plain_and_whole(text, DecimalMark::Dot)
            .or_else(|| read_plain_and_whole(text, DecimalMark::Comma));
        if let Some(number) = whole {
            self.see_whole_number(number);
            return;
        }
        let with_dot = number::read(text, DecimalMark::Dot);
        let with_comma = number::read(text, DecimalMark::Comma);
        self.see_readings(text, with_dot.is_some(), with_comma.is_some());
    }

    /// Notes a number of digits alone, and perhaps a minus.
    #[inline(always)]
    pub fn see_whole_number(&mut self, number: Number) {
        self.numbers.greatest_whole = self.numbers.greatest_whole.max(number.digits as u64);
    }

    /// Notes a value that is no number with the column's present mark.
    pub(super) fn see_unread_number(&mut self, text: &str) {
        let reads_with = |mark| number::read(text, mark).is_some();
        if !self.unwatched && (reads_with(DecimalMark::Dot) || reads_with(DecimalMark::Comma)) {
            self.read_otherwise.keep(text);
        }
    }

    /// Notes that the amount `text` is in `currency`.
    pub fn see_currency(&mut self, currency: Currency, text: &str) {
        if !self.unwatched && !self.currencies.iter().any(|(seen, _)| *seen == currency) {
            self.currencies.push((currency, text.to_owned()));
        }
    }

    /// Two amounts that are not in the same currency.
    pub fn clashing_amounts(&self) -> Option<[&str; 2]> {
        for (index, (currency, amount)) in self.currencies.iter().enumerate() {
            let mut later = self.currencies[index + 1..].iter();
            if let Some((_, other)) = later.find(|(other, _)| !currency.may_be(*other)) {
                return Some([amount, other]);
            }
        }
        None
    }

    /// Whether a comma is found in just those numbers that would have thousands: `8` and `6,718`.
    pub fn has_commas_from_a_thousand(&self) -> bool {
        let votes = &self.numbers;
        votes.has_small_wholes()
            && votes.has_doubtful_comma
            && !votes.has_doubtful_dot
            && votes.comma == 0
    }

    /// Notes a value whose meaning depends on the order, and that was read in `order` as `parts`.
    #[inline]
    pub(super) fn see_read_date(&mut self, text: &str, parts: &MomentParts, order: DateOrder) {
        let votes = match order {
            DateOrder::Dmy => &mut self.dates.day_first,
            DateOrder::Mdy => &mut self.dates.month_first,
            // Only a setting chooses this order, and a date that fits it says nothing against it.
            DateOrder::Ymd => return,
        };
        let Some(date) = parts.date else { return };
        if date.day() > LAST_MONTH {
            *votes += 1;
        } else if date.day() != date.month() {
            self.dates.doubtful.keep(text);
        }
        if parts.has_short_year && !self.unwatched {
            self.year_place.see_year_last(text);
        }
    }

    /// Notes a value that is no date in the column's present order, by reading it in the others.
    pub(super) fn see_unread_date(&mut self, text: &str) {
        if self.unwatched {
            return;
        }
        let read_in = |order| moment::read(text, order).filter(|parts| parts.depends_on_order);
        let day_first = read_in(DateOrder::Dmy);
        let month_first = read_in(DateOrder::Mdy);
        let Some(parts) = day_first.or(month_first) else {
            self.year_place.see_other(text);
            return;
        };
        self.read_otherwise.keep(text);
        if parts.has_short_year {
            self.year_place.see_year_last(text);
        }
        if month_first.is_none() {
            self.dates.day_first += 1;
        } else if day_first.is_none() {
            self.dates.month_first += 1;
        } else if day_first != month_first {
            self.dates.doubtful.keep(text);
        }
    }

    /// Notes that `text` was read as `date`, in a century that nothing states.
    pub(super) fn see_guessed_century(&mut self, text: &str, date: NaiveDate) {
        match &mut self.latest_short_year {
            Some((latest, _)) if *latest >= date => {}
            Some((latest, written)) => {
                *latest = date;
                text.clone_into(written);
            }
            None if self.unwatched => {}
            None => self.latest_short_year = Some((date, text.to_owned())),
        }
    }
}

impl DateVotes {
    pub fn has_any(&self) -> bool {
        self.day_first > 0 || self.month_first > 0
    }

    pub fn are_mixed(&self) -> bool {
        self.day_first > 0 && self.month_first > 0
    }
}

impl NumberVotes {
    pub fn has_any(&self) -> bool {
        self.dot > 0 || self.comma > 0
    }

    pub fn are_decisive(&self) -> bool {
        let most = self.dot.max(self.comma);
        let least = self.dot.min(self.comma);
        most >= least.saturating_mul(DECISIVE_LEAD)
    }

    /// Whether there are numbers without a mark, other than zero, and all are below a thousand.
    pub fn has_small_wholes(&self) -> bool {
        (1..1000).contains(&self.greatest_whole)
    }

    #[inline(always)]
    fn vote_for(&mut self, mark: DecimalMark) {
        let votes = match mark {
            DecimalMark::Dot => &mut self.dot,
            DecimalMark::Comma => &mut self.comma,
        };
        *votes += 1;
    }

    fn see_doubtful(&mut self, text: &str) {
        if text.contains(',') {
            self.has_doubtful_comma = true;
        } else {
            self.has_doubtful_dot = true;
        }
        let digits = text.bytes().rev().filter(u8::is_ascii_digit);
        let zeros = digits.take_while(|digit| *digit == b'0').count();
        self.final_zeros = self.final_zeros.max(zeros);
        self.doubtful.keep(text);
    }
}

/// Whether the one mark of a plain number might separate thousands. That takes three digits after
/// it, and one to three before it that do not start with a zero.
#[inline(always)]
fn could_mark_thousands(text: &str, decimals: i32) -> bool {
    const WITHOUT_WHOLE_DIGITS: usize = ".000".len();
    const LONGEST: usize = "999.000".len();
    if decimals != 3 {
        return false;
    }
    let unsigned = text.trim_start_matches('-').as_bytes();
    unsigned.len() <= LONGEST && unsigned.len() != WITHOUT_WHOLE_DIGITS && unsigned[0] != b'0'
}

fn read_plain_and_whole(text: &str, mark: DecimalMark) -> Option<Number> {
    number::read_plain(text, mark).filter(|number| number.exponent == 0)
}
