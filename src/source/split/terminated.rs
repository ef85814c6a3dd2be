//! Splits a record that ends in a terminator of the file's own, so that line breaks are text.

use super::delimited::DelimitedSplitter;
use super::fields::{Fields, Split};
use super::record_end::Terminator;
use crate::source::layout::Delimited;
use crate::source::limits::MAX_RECORD;
use crate::source::lines::{after_break, count_lines};

pub struct TerminatedSplitter<'a> {
    delimited: DelimitedSplitter<'a, Terminator<'a>>,
    terminator: Terminator<'a>,
}

impl<'a> TerminatedSplitter<'a> {
    pub fn new(dialect: &'a Delimited, terminator: &'a str) -> Self {
        let terminator = Terminator::new(terminator);
        Self {
            delimited: DelimitedSplitter::new(dialect, terminator),
            terminator,
        }
    }

    /// Splits the record that starts at `start` into `fields`.
    #[inline(never)]
    pub fn split(
        &self,
        text: &[u8],
        start: usize,
        is_last_block: bool,
        fields: &mut Fields,
    ) -> Split {
        let lines_to = |end: usize| count_lines(&text[start..end]).max(1);
        if self.terminator.is_empty_line(text, start) {
            fields.push(start, start);
            let end = after_break(text, start);
            return Split::Whole { end, lines: 1 };
        }

        let first_end = match self.terminator.find(text, start) {
            Some(end) => end,
            None if text.len() - start > MAX_RECORD => {
                let end = text.len();
                let lines = lines_to(end);
                return Split::Spoilt { end, lines };
            }
            None if is_last_block => text.len(),
            None => return Split::Unfinished,
        };
        match self.delimited.split(text, start, is_last_block, fields) {
            // The terminator was inside quotes, and the record may go on in the next block.
            Split::Whole { end, .. } if end > first_end && end == text.len() && !is_last_block => {
                Split::Unfinished
            }
            Split::Whole { end, .. } => {
                let lines = lines_to(end);
                Split::Whole { end, lines }
            }
            Split::Unclosed | Split::Spoilt { .. } => Split::Spoilt {
                end: first_end,
                lines: lines_to(first_end),
            },
            Split::Unfinished => Split::Unfinished,
        }
    }
}
