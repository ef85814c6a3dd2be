//! What a column's values show about the order of day and month, and about the decimal mark.

use super::conventions::{DateOrder, DecimalMark};
use super::{moment, number};
use chrono::{Datelike, NaiveDate};

/// How many values that can be read both ways are kept to show to the operator.
const MOST_EXAMPLES: usize = 3;
/// A day after this one cannot be taken for a month.
const LAST_MONTH: u32 = 12;

/// Gathered while a column is converted. `settle` draws the conclusions.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    pub(super) dates: DateVotes,
    pub(super) short_dates: ShortDateVotes,
    pub(super) numbers: NumberVotes,
    unwatched: bool,
}

/// How many dates can only be read in one order.
#[derive(Debug, Clone, Default)]
pub(super) struct DateVotes {
    pub day_first: u64,
    pub month_first: u64,
    pub doubtful: Examples,
}

/// Of dates like `24-03-09`, which might start with their year.
#[derive(Debug, Clone, Default)]
pub(super) struct ShortDateVotes {
    /// How many cannot start with their year.
    pub year_last: u64,
    pub doubtful: Examples,
}

/// How many numbers can only be read with one decimal mark.
#[derive(Debug, Clone, Default)]
pub(super) struct NumberVotes {
    pub dot: u64,
    pub comma: u64,
    pub doubtful: Examples,
    /// Some number like `1,234` was seen, as opposed to only ones like `1.234`.
    pub has_doubtful_comma: bool,
}

/// The first few values that can be read both ways.
#[derive(Debug, Clone, Default)]
pub(super) struct Examples(Vec<String>);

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

        self.short_dates.year_last += other.short_dates.year_last;
        self.short_dates.doubtful.add(&other.short_dates.doubtful);

        self.numbers.dot += other.numbers.dot;
        self.numbers.comma += other.numbers.comma;
        self.numbers.doubtful.add(&other.numbers.doubtful);
        self.numbers.has_doubtful_comma |= other.numbers.has_doubtful_comma;
    }

    /// Notes under which decimal marks a value with a dot or a comma in it is a number.
    pub fn see_readings(&mut self, text: &str, reads_with_dot: bool, reads_with_comma: bool) {
        if reads_with_dot && reads_with_comma {
            self.numbers.see_doubtful(text);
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
        if is_plain_and_whole(text, DecimalMark::Dot)
            || is_plain_and_whole(text, DecimalMark::Comma)
        {
            return;
        }
        let with_dot = number::read(text, DecimalMark::Dot);
        let with_comma = number::read(text, DecimalMark::Comma);
        self.see_readings(text, with_dot.is_some(), with_comma.is_some());
    }

    /// Notes a value whose meaning depends on the order, and that was read in `order` as `date`.
    #[inline]
    pub(super) fn see_read_date(&mut self, text: &str, date: NaiveDate, order: DateOrder) {
        if is_short_date(text) {
            match moment::read(text, DateOrder::Ymd) {
                Some(_) => self.short_dates.doubtful.keep(text),
                None => self.short_dates.year_last += 1,
            }
        }
        if date.day() > LAST_MONTH {
            match order {
                DateOrder::Dmy | DateOrder::Ymd => self.dates.day_first += 1,
                DateOrder::Mdy => self.dates.month_first += 1,
            }
        } else if date.day() != date.month() {
            self.dates.doubtful.keep(text);
        }
    }

    /// Notes a value that is no date in the column's present order, by reading it in both.
    pub(super) fn see_unread_date(&mut self, text: &str) {
        if self.unwatched {
            return;
        }
        let read_in = |order| moment::read(text, order).filter(|parts| parts.depends_on_order);
        match (read_in(DateOrder::Dmy), read_in(DateOrder::Mdy)) {
            (Some(day_first), Some(month_first)) if day_first != month_first => {
                self.dates.doubtful.keep(text);
            }
            (Some(_), None) => self.dates.day_first += 1,
            (None, Some(_)) => self.dates.month_first += 1,
            (Some(_), Some(_)) | (None, None) => {}
        }
    }
}

impl NumberVotes {
    #[inline(always)]
    fn vote_for(&mut self, mark: DecimalMark) {
        let votes = match mark {
            DecimalMark::Dot => &mut self.dot,
            DecimalMark::Comma => &mut self.comma,
        };
        *votes += 1;
    }

    fn see_doubtful(&mut self, text: &str) {
        self.has_doubtful_comma |= text.contains(',');
        self.doubtful.keep(text);
    }
}

impl Examples {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn to_vec(&self) -> Vec<String> {
        self.0.clone()
    }

    #[inline]
    fn keep(&mut self, text: &str) {
        if self.0.len() < MOST_EXAMPLES {
            self.0.push(text.to_owned());
        }
    }

    fn add(&mut self, other: &Self) {
        for text in &other.0 {
            self.keep(text);
        }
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

fn is_plain_and_whole(text: &str, mark: DecimalMark) -> bool {
    number::read_plain(text, mark).is_some_and(|number| number.exponent == 0)
}

/// Whether `text` has the shape of `24-03-09`, with or without a time after it.
#[inline(always)]
fn is_short_date(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [_, _, b'-', _, _, b'-', _, _] | [_, _, b'-', _, _, b'-', _, _, b' ' | b'T', ..]
    )
}
