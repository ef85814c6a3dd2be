//! The profile of one field.

use super::axis::Axis;
use super::counts::ValueCounts;
use super::ranges::{Ranges, Rulers};
use super::sample::Sample;
use crate::analysis::inference::{Candidates, length_with_room};
use crate::convert::{Charset, Conventions, SqlType};
use crate::source::TypedCell;

/// A field without any value is sized as if its longest had this many characters.
const UNKNOWN_LENGTH: usize = 100;

/// What one field holds. Its range, histogram and counts are gathered only at `Depth::Values`.
#[derive(Debug, Clone, Default)]
pub struct Profile {
    /// How many cells are empty.
    pub empty: u64,
    /// The length of the longest cell, in UTF-16 units.
    pub longest: usize,
    /// The type that a draft gives it, unless only text will do.
    pub drafted: Option<SqlType>,
    pub conventions: Conventions,
    pub(super) candidates: Candidates,
    counts: ValueCounts,
    sample: Sample,
    ranges: Ranges,
}

impl Profile {
    /// The drafted type, or else text with room to spare.
    pub fn sql_type(&self) -> SqlType {
        if let Some(drafted) = self.drafted {
            return drafted;
        }
        let longest = if self.longest == 0 {
            UNKNOWN_LENGTH
        } else {
            self.longest
        };
        SqlType::nvarchar(length_with_room(longest))
    }

    /// The words that stand for NULL among the values of the drafted type. Text has none.
    pub fn null_words(&self) -> Vec<&'static str> {
        match self.drafted {
            Some(_) => self.candidates.null_words().collect(),
            None => Vec::new(),
        }
    }

    /// The least and the greatest value as written, when read as `sql_type`.
    pub fn range(&self, sql_type: SqlType, conventions: Conventions) -> Option<(&str, &str)> {
        self.ranges.on(Axis::of(sql_type, conventions)?)
    }

    /// How a sample of the cells spreads over `bins`: by value for numbers and dates, by length
    /// for the rest.
    pub fn histogram(&self, sql_type: SqlType, conventions: Conventions, bins: usize) -> Vec<u64> {
        self.sample.histogram(Axis::of(sql_type, conventions), bins)
    }

    /// The values seen most, and how often at least.
    pub fn commonest(&self, most: usize) -> Vec<(&str, u64)> {
        self.counts.commonest(most)
    }

    /// How many different values there are, if they are few enough to count.
    pub fn distinct(&self) -> Option<usize> {
        self.counts.distinct()
    }

    /// Notes what a cell that is not empty says about the field's type.
    #[inline]
    pub(super) fn see_type(&mut self, cell: &str) {
        // Text never has more UTF-16 units than bytes, so a short cell needs no counting.
        if cell.len() > self.longest {
            self.longest = self.longest.max(Charset::utf16_length(cell.as_bytes()));
        }
        self.candidates.see(cell);
    }

    /// The same where the source tells text from values. `cell` is `None` for text.
    pub(super) fn see_typed(&mut self, text: &str, cell: Option<&TypedCell>) {
        let shown = cell.and_then(|cell| cell.shown.as_deref()).unwrap_or(text);
        self.longest = self.longest.max(Charset::utf16_length(shown.as_bytes()));
        let kind = cell.map(|cell| cell.kind).unwrap_or_default();
        self.candidates.see_typed(kind, text, shown);
    }

    /// Notes the value of a cell that is not empty.
    pub(super) fn see_value(&mut self, line: u64, cell: &str, rulers: &Rulers) {
        self.counts.see(cell, 1);
        self.sample.see(line, cell);
        self.ranges.see(cell, rulers);
    }

    /// Takes in the profile of a later part of the same field.
    pub(super) fn add(&mut self, other: Self) {
        self.empty += other.empty;
        self.longest = self.longest.max(other.longest);
        self.candidates.add(&other.candidates);
        self.counts.add(&other.counts);
        self.sample.add(other.sample);
        self.ranges.add(&other.ranges);
    }
}
