//! Which types a column's values could all have, and the one with room for tomorrow's values.

use crate::convert::{
    Conventions, DateOrder, DecimalMark, Evidence, Length, SqlType, moment, number, read_guid,
};
use chrono::Datelike;

/// Spellings of NULL that a draft takes as such in a column of numbers or dates.
const NULL_WORDS: [&str; 4] = ["NA", "n/a", "#N/A", "\\N"];

/// Each kind is `Some`, or true, until a value rules it out.
#[derive(Debug, Clone)]
pub(super) struct Kinds {
    pub evidence: Evidence,
    values: u64,
    /// Under a decimal dot, and under a decimal comma.
    numbers: [Option<Numbers>; 2],
    moments: Option<Moments>,
    flags: bool,
    ids: bool,
    null_words: [bool; NULL_WORDS.len()],
}

#[derive(Debug, Clone, Copy, Default)]
struct Numbers {
    whole_digits: u32,
    decimals: u32,
    significant: u32,
    exponent: bool,
}

#[derive(Debug, Clone, Copy, Default)]
struct Moments {
    dates: bool,
    clock_times: bool,
    times_alone: bool,
    fraction_digits: u8,
    offsets: bool,
}

impl Default for Kinds {
    fn default() -> Self {
        let (evidence, numbers, moments) = (
            Evidence::default(),
            [Some(Numbers::default()); 2],
            Some(Moments::default()),
        );
        Self {
            evidence,
            values: 0,
            numbers,
            moments,
            flags: true,
            ids: true,
            null_words: Default::default(),
        }
    }
}

impl Kinds {
    #[inline]
    pub fn see(&mut self, cell: &str) {
        if self.numbers.iter().all(Option::is_none)
            && self.moments.is_none()
            && !self.flags
            && !self.ids
        {
            return;
        }
        let text = cell.trim();
        if !text.starts_with(|c: char| c.is_ascii_digit()) {
            if let Some(word) = NULL_WORDS
                .iter()
                .position(|word| word.eq_ignore_ascii_case(text))
            {
                self.null_words[word] = true;
                return;
            }
            if text.is_empty() || text == "\0" || text.eq_ignore_ascii_case("null") {
                return;
            }
        }
        self.values += 1;
        self.flags = self.flags
            && ["true", "false", "yes", "no"]
                .iter()
                .any(|word| word.eq_ignore_ascii_case(text));
        self.ids = self.ids && read_guid(text).is_some();
        if self.numbers.iter().any(Option::is_some) {
            self.see_number(text);
        }
        self.moments = self.moments.and_then(|moments| moments.with(text));
    }

    fn see_number(&mut self, text: &str) {
        // Leading zeros, and the plus of a telephone number, would be lost.
        let is_code = matches!(
            text.trim_start_matches('-').as_bytes(),
            [b'0', b'0'..=b'9', ..]
        ) || (text.starts_with('+') && text.len() > 8 && !text.contains(['.', ',']));
        let has_mark = text.contains(['.', ',']);
        let dot = number::read(text, DecimalMark::Dot).filter(|_| !is_code);
        let comma = if has_mark {
            number::read(text, DecimalMark::Comma).filter(|_| !is_code)
        } else {
            dot
        };
        if has_mark {
            self.evidence
                .see_readings(text, [dot.is_some(), comma.is_some()]);
        }
        let exponent = text
            .as_bytes()
            .windows(2)
            .any(|pair| pair[0].is_ascii_digit() && matches!(pair[1], b'e' | b'E'))
            && !text.ends_with("EUR");
        for (numbers, number) in self.numbers.iter_mut().zip([dot, comma]) {
            *numbers = numbers
                .zip(number.filter(|number| !number.dropped && number.exponent.abs() < 290))
                .map(|(numbers, number)| {
                    let (whole_digits, decimals) = number.places();
                    numbers.join(Numbers {
                        whole_digits,
                        decimals,
                        significant: number.digits.checked_ilog10().unwrap_or(0) + 1,
                        exponent,
                    })
                });
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.evidence.add(&other.evidence);
        self.values += other.values;
        self.numbers = [0, 1].map(|mark| {
            self.numbers[mark]
                .zip(other.numbers[mark])
                .map(|(a, b)| a.join(b))
        });
        self.moments = self.moments.zip(other.moments).map(|(a, b)| a.join(b));
        (self.flags, self.ids) = (self.flags && other.flags, self.ids && other.ids);
        self.null_words =
            std::array::from_fn(|word| self.null_words[word] || other.null_words[word]);
    }

    pub fn could_be_numbers(&self) -> bool {
        self.values > 0 && self.numbers.iter().any(Option::is_some)
    }

    pub fn null_words(&self) -> impl Iterator<Item = &'static str> {
        NULL_WORDS
            .into_iter()
            .zip(self.null_words)
            .filter(|(_, seen)| *seen)
            .map(|(word, _)| word)
    }

    /// The type, unless only text will do. `dated` says that digits alone may be taken for a date.
    pub fn sql_type(&self, conventions: Conventions, dated: bool) -> Option<SqlType> {
        let numbers = match (conventions.decimal_mark, self.numbers) {
            (Some(mark), numbers) => numbers[mark as usize],
            // The operator has yet to say which, so both must fit.
            (None, [Some(dot), Some(comma)]) => Some(dot.join(comma)),
            (None, [dot, comma]) => dot.or(comma),
        };
        match self.moments.filter(|_| dated || numbers.is_none()) {
            _ if self.values == 0 => None,
            _ if self.flags => Some(SqlType::Bit),
            _ if self.ids => Some(SqlType::Guid),
            Some(moments) => moments.sql_type(),
            None => numbers?.sql_type(),
        }
    }
}

impl Numbers {
    fn join(self, other: Self) -> Self {
        Self {
            whole_digits: self.whole_digits.max(other.whole_digits),
            decimals: self.decimals.max(other.decimals),
            significant: self.significant.max(other.significant),
            exponent: self.exponent || other.exponent,
        }
    }

    fn sql_type(self) -> Option<SqlType> {
        match self {
            // Seventeen digits are what a program prints of a double.
            Self {
                exponent: true,
                significant: ..=17,
                ..
            }
            | Self {
                decimals: 10..,
                significant: ..=17,
                ..
            } => Some(SqlType::Float),
            // More whole digits than a bigint has make an identifier, not an amount.
            Self {
                decimals: 0,
                whole_digits: 19..,
                ..
            } => None,
            _ => number_with_room(self.whole_digits, self.decimals),
        }
    }
}

impl Moments {
    fn with(self, text: &str) -> Option<Self> {
        let written =
            moment::read(text, DateOrder::Dmy).or_else(|| moment::read(text, DateOrder::Mdy))?;
        let is_version = written.by_order && text.contains('.') && text.len() < 8;
        let is_number = text.bytes().all(|byte| byte.is_ascii_digit())
            && !written
                .date
                .is_some_and(|date| (1900..2100).contains(&date.year()));
        if is_version
            || is_number
            || written.beyond_ticks.is_some()
            || written.date.is_some_and(|date| date.year() < 1)
        {
            return None;
        }
        let fraction = written.ticks.unwrap_or(0) % 10_000_000;
        Some(self.join(Self {
            dates: written.date.is_some(),
            clock_times: written.ticks.is_some(),
            times_alone: written.date.is_none(),
            fraction_digits: if fraction == 0 {
                0
            } else if fraction % 10_000 == 0 {
                3
            } else {
                7
            },
            offsets: written.offset_minutes.is_some(),
        }))
    }

    fn join(self, other: Self) -> Self {
        Self {
            dates: self.dates || other.dates,
            clock_times: self.clock_times || other.clock_times,
            times_alone: self.times_alone || other.times_alone,
            fraction_digits: self.fraction_digits.max(other.fraction_digits),
            offsets: self.offsets || other.offsets,
        }
    }

    fn sql_type(self) -> Option<SqlType> {
        match self {
            Self {
                times_alone: true,
                dates: false,
                offsets: false,
                ..
            } => Some(SqlType::Time(self.fraction_digits)),
            Self {
                times_alone: true, ..
            } => None,
            Self { offsets: true, .. } => Some(SqlType::DateTimeOffset(self.fraction_digits)),
            Self {
                clock_times: true, ..
            } => Some(SqlType::DateTime2(self.fraction_digits)),
            _ => Some(SqlType::Date),
        }
    }
}

/// An exact type for numbers of this size and a hundred times more.
pub(super) fn number_with_room(whole_digits: u32, decimals: u32) -> Option<SqlType> {
    match (whole_digits, decimals) {
        (..=7, 0) => Some(SqlType::Int),
        (..=18, 0) => Some(SqlType::BigInt),
        _ => {
            let scale = decimals.next_multiple_of(2).min(
                38u32
                    .checked_sub(whole_digits)
                    .filter(|room| *room >= decimals)?,
            );
            let precision = [12, 15, 18, 28]
                .into_iter()
                .find(|precision| *precision >= whole_digits + 2 + scale)
                .unwrap_or(38);
            Some(SqlType::Decimal {
                precision: precision as u8,
                scale: scale as u8,
            })
        }
    }
}

/// A round length half as long again as the longest value.
pub(super) fn length_with_room(longest: usize) -> Length {
    [20, 50, 100, 200, 500, 1000, 2000, 4000]
        .into_iter()
        .find(|length| usize::from(*length) >= longest + longest / 2)
        .map_or(Length::Max, Length::Of)
}
