//! The operator's corrections to single cells, and which of them hold.

use super::excerpt::is_excerpt_of;
use std::collections::{HashMap, HashSet};

/// A cell that the operator changed. It holds for any load of the same content.
#[derive(Debug, Clone, PartialEq)]
pub struct Correction {
    pub line: u64,
    pub column: String,
    pub old: String,
    pub new: String,
    pub by: String,
    pub at: String,
}

/// The corrections to one file, by line.
#[derive(Debug, Clone, Default)]
pub(super) struct Corrections {
    /// Oldest first within a line.
    by_line: HashMap<u64, Vec<Edit>>,
    /// The line and the lower-case column name of each corrected cell, even if the plan lacks the column.
    cells: HashSet<(u64, String)>,
}

#[derive(Debug, Clone)]
struct Edit {
    /// Among the plan's columns.
    column: usize,
    old: String,
    new: String,
}

impl Corrections {
    /// `column` is where the plan has the correction's column, if it has it at all.
    pub fn add(&mut self, correction: &Correction, column: Option<usize>) {
        let line = correction.line;
        self.cells.insert((line, correction.column.to_lowercase()));
        if let Some(column) = column {
            self.by_line.entry(line).or_default().push(Edit {
                column,
                old: correction.old.clone(),
                new: correction.new.clone(),
            });
        }
    }

    pub fn cells(&self) -> u64 {
        self.cells.len() as u64
    }

    /// Whether no cell of the plan has a correction, as in nearly every file.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.by_line.is_empty()
    }

    pub fn has_line(&self, line: u64) -> bool {
        self.by_line.contains_key(&line)
    }

    /// The text that stands in for a cell which the file has as `written`.
    ///
    /// A correction holds only for the text that the operator saw: the column may since have been
    /// mapped to another field. That text is the file's, or what an earlier correction made of it.
    pub fn apply(&self, line: u64, column: usize, written: &str) -> Option<&str> {
        let edits = self.by_line.get(&line)?;
        let mut corrected: Option<&str> = None;
        for edit in edits.iter().filter(|edit| edit.column == column) {
            let corrects_the_file = is_excerpt_of(&edit.old, written);
            let corrects_a_correction =
                corrected.is_some_and(|text| is_excerpt_of(&edit.old, text));
            if corrects_the_file || corrects_a_correction {
                corrected = Some(&edit.new);
            }
        }
        corrected
    }
}
