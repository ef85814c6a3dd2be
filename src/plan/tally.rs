//! What adds up over the blocks of a file.

use super::counts::Counts;
use super::query_count::QueryCount;
use super::skipped::SkippedLines;
use super::strays::Strays;
use crate::convert::Evidence;
use crate::question::Guess;
use crate::source::detect::Tail;

#[derive(Debug, Clone, Default)]
pub struct Tally {
    pub counts: Counts,
    pub skipped_lines: SkippedLines,
    /// For each of the plan's columns.
    pub nulls: Vec<u64>,
    /// How many cells a correction was applied to.
    pub corrected: u64,
    /// What each column's values show of the date order and the decimal mark.
    pub(super) evidence: Vec<Evidence>,
    /// The fields of the file's control record.
    pub(super) control_record: Option<Vec<String>>,
    pub(super) query_count: QueryCount,
    pub(super) strays: Strays,
    /// The last records, while the footer is still to be found among them.
    pub(super) tail: Option<Tail>,
    /// The sum of the column that the control record totals, in the `Totaller`'s units.
    pub(super) total: i128,
    /// What the records showed to be open about the layout, beyond what detection saw.
    pub(super) guesses: Vec<Guess>,
    /// Some record would be whole if a backslash escaped its quotes.
    pub(super) suggests_backslashes: bool,
}

impl Tally {
    pub(super) fn new(columns: usize) -> Self {
        Self {
            nulls: vec![0; columns],
            evidence: vec![Evidence::default(); columns],
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, block: &Self) {
        self.strays.add(block.strays, self.counts.read);
        self.counts.add(block.counts);
        self.skipped_lines.add(&block.skipped_lines);
        self.query_count.add(block.query_count);
        self.tail.clone_from(&block.tail);
        self.corrected += block.corrected;
        for (sum, nulls) in self.nulls.iter_mut().zip(&block.nulls) {
            *sum += nulls;
        }
        for (sum, evidence) in self.evidence.iter_mut().zip(&block.evidence) {
            sum.add(evidence);
        }
        if self.control_record.is_none() {
            self.control_record.clone_from(&block.control_record);
        }
        for guess in &block.guesses {
            if !self.guesses.contains(guess) {
                self.guesses.push(guess.clone());
            }
        }
        self.total = self.total.wrapping_add(block.total);
        self.suggests_backslashes |= block.suggests_backslashes;
    }
}
