//! Which types all of a column's values could have.

use super::moments::MomentNeeds;
use super::numbers::{self, NumberNeeds};
use crate::convert::number::{self, Number};
use crate::convert::{Conventions, DecimalMark, Evidence, SqlType, read_guid};

/// Spellings of NULL that a draft takes as such in a column that is not text.
const NULL_WORDS: [&str; 4] = ["NA", "n/a", "#N/A", "\\N"];
/// The words that make a draft choose `bit`. A bit column reads more, but those may be codes.
const BIT_WORDS: [&str; 4] = ["true", "false", "yes", "no"];

/// Each kind of type is a candidate (`Some`, or true) until a value rules it out.
#[derive(Debug, Clone)]
pub struct Candidates {
    /// How many cells were not NULL.
    values: u64,
    numbers_with_dot: Option<NumberNeeds>,
    numbers_with_comma: Option<NumberNeeds>,
    moments: Option<MomentNeeds>,
    bits: bool,
    guids: bool,
    /// What the numbers show about the decimal mark.
    evidence: Evidence,
    /// For each of `NULL_WORDS`, whether the column has it.
    null_words_seen: [bool; NULL_WORDS.len()],
}

impl Default for Candidates {
    fn default() -> Self {
        Self {
            values: 0,
            numbers_with_dot: Some(NumberNeeds::default()),
            numbers_with_comma: Some(NumberNeeds::default()),
            moments: Some(MomentNeeds::default()),
            bits: true,
            guids: true,
            evidence: Evidence::default(),
            null_words_seen: Default::default(),
        }
    }
}

impl Candidates {
    /// Rules out the types that `cell` cannot have.
    #[inline]
    pub fn see(&mut self, cell: &str) {
        if self.is_only_text_left() {
            return;
        }
        let text = cell.trim();
        // No spelling of NULL starts with a digit, and most values that get this far do.
        if !text.starts_with(|c: char| c.is_ascii_digit()) {
            if let Some(index) = NULL_WORDS
                .iter()
                .position(|word| word.eq_ignore_ascii_case(text))
            {
                self.null_words_seen[index] = true;
                return;
            }
            if is_always_null(text) {
                return;
            }
        }
        self.values += 1;
        self.bits = self.bits && BIT_WORDS.iter().any(|word| word.eq_ignore_ascii_case(text));
        self.guids = self.guids && read_guid(text).is_some();
        if self.could_be_numbers() {
            self.see_number(text);
        }
        if let Some(so_far) = self.moments {
            self.moments = MomentNeeds::of(text).map(|needs| so_far.join(needs));
        }
    }

    /// Takes in what a later part of the same column has shown.
    pub fn add(&mut self, other: &Self) {
        self.values += other.values;
        self.numbers_with_dot = join_numbers(self.numbers_with_dot, other.numbers_with_dot);
        self.numbers_with_comma = join_numbers(self.numbers_with_comma, other.numbers_with_comma);
        self.moments = match (self.moments, other.moments) {
            (Some(ours), Some(theirs)) => Some(ours.join(theirs)),
            _ => None,
        };
        self.bits &= other.bits;
        self.guids &= other.guids;
        self.evidence.add(&other.evidence);
        for (seen, seen_later) in self.null_words_seen.iter_mut().zip(other.null_words_seen) {
            *seen |= seen_later;
        }
    }

    /// What the column shows about the file's decimal mark, if it is a column of numbers.
    pub fn number_evidence(&self) -> Option<&Evidence> {
        let has_numbers = self.values > 0 && self.could_be_numbers();
        has_numbers.then_some(&self.evidence)
    }

    /// The words that the column has for NULL, and that an entry would have to name.
    pub fn null_words(&self) -> impl Iterator<Item = &'static str> {
        NULL_WORDS
            .into_iter()
            .zip(self.null_words_seen)
            .filter_map(|(word, seen)| seen.then_some(word))
    }

    /// The type, unless only text will do.
    pub fn sql_type(&self, conventions: Conventions, digits_may_be_dates: bool) -> Option<SqlType> {
        if self.values == 0 {
            return None;
        }
        if self.bits {
            return Some(SqlType::Bit);
        }
        if self.guids {
            return Some(SqlType::Guid);
        }
        let numbers = self.numbers_with(conventions.decimal_mark);
        if let Some(moments) = self.moments
            && (digits_may_be_dates || numbers.is_none())
        {
            return moments.sql_type();
        }
        numbers?.sql_type()
    }

    #[inline]
    fn is_only_text_left(&self) -> bool {
        !self.could_be_numbers() && self.moments.is_none() && !self.bits && !self.guids
    }

    #[inline]
    fn could_be_numbers(&self) -> bool {
        self.numbers_with_dot.is_some() || self.numbers_with_comma.is_some()
    }

    fn see_number(&mut self, text: &str) {
        if numbers::is_code(text) {
            self.numbers_with_dot = None;
            self.numbers_with_comma = None;
            return;
        }
        let with_dot = number::read(text, DecimalMark::Dot);
        let mut with_comma = with_dot;
        if text.contains(['.', ',']) {
            with_comma = number::read(text, DecimalMark::Comma);
            self.evidence
                .see_readings(text, with_dot.is_some(), with_comma.is_some());
        }
        let has_exponent = numbers::has_exponent(text);
        self.numbers_with_dot = with_number(self.numbers_with_dot, with_dot, has_exponent);
        self.numbers_with_comma = with_number(self.numbers_with_comma, with_comma, has_exponent);
    }

    fn numbers_with(&self, mark: Option<DecimalMark>) -> Option<NumberNeeds> {
        match mark {
            Some(DecimalMark::Dot) => self.numbers_with_dot,
            Some(DecimalMark::Comma) => self.numbers_with_comma,
            // The operator has yet to say which, so the type must hold every reading that works.
            None => join_numbers(self.numbers_with_dot, self.numbers_with_comma)
                .or(self.numbers_with_dot)
                .or(self.numbers_with_comma),
        }
    }
}

/// Whether every type but text reads this as NULL without being told to.
#[inline]
fn is_always_null(text: &str) -> bool {
    text.is_empty() || text == "\0" || text.eq_ignore_ascii_case("null")
}

#[inline]
fn with_number(
    so_far: Option<NumberNeeds>,
    number: Option<Number>,
    has_exponent: bool,
) -> Option<NumberNeeds> {
    Some(so_far?.join(NumberNeeds::of(number?, has_exponent)?))
}

fn join_numbers(first: Option<NumberNeeds>, second: Option<NumberNeeds>) -> Option<NumberNeeds> {
    Some(first?.join(second?))
}
