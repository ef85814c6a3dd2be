//! The lines of a file that were skipped and are worth a word: all but its header and blanks.

use crate::source::{Record, Skip};
use crate::words::{count, plural};
use serde::Serialize;
use std::fmt;

/// How many characters of the first one are kept.
const SHOWN_LENGTH: usize = 60;

#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize)]
pub struct SkippedLines {
    pub count: u64,
    pub first_line: u64,
    /// It may hold a cell's value, so it stays out of the log.
    pub first_text: String,
}

impl SkippedLines {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Adds those of a later block or file.
    pub fn add(&mut self, later: &Self) {
        if self.is_empty() {
            self.clone_from(later);
        } else {
            self.count += later.count;
        }
    }

    /// What a report says of them, if there are any.
    pub fn remark(&self) -> Option<String> {
        if self.is_empty() {
            return None;
        }
        Some(self.to_string())
    }

    /// `head_lines` is how many lines stand above the first row.
    pub(super) fn see(&mut self, record: &Record, skip: Skip, head_lines: u64) {
        let is_worth_a_word = match skip {
            Skip::Blank => false,
            Skip::Header => record.line > head_lines,
            // Titles are not split, so the empty rows among them still have their delimiters.
            Skip::Title => !record.raw.iter().all(|byte| b" \t\r\n,;|\"".contains(byte)),
            Skip::Footer | Skip::Control | Skip::Comment | Skip::Subtotal => true,
        };
        if !is_worth_a_word {
            return;
        }
        if self.is_empty() {
            self.first_line = record.line;
            self.first_text = shortened(record.shown_raw().trim());
        }
        self.count += 1;
    }
}

impl fmt::Display for SkippedLines {
    /// `2 lines skipped (line 1: Stock export)`
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let lines = plural(self.count, "line");
        let first = count(self.first_line);
        write!(out, "{lines} skipped (line {first}: {})", self.first_text)
    }
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(SHOWN_LENGTH) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
