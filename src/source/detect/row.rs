//! A record of the sample, with what the heuristics ask about it.

use super::look::Look;
use crate::source::record::Record;
use crate::source::remarks;
use crate::source::subtotals::is_subtotal_or_page_line;
use std::collections::BTreeMap;

/// A record of the sample that is not blank.
#[derive(Debug, Clone)]
pub struct Row {
    pub line: u64,
    pub last_line: u64,
    pub cells: Vec<String>,
    /// One for each cell.
    pub looks: Vec<Look>,
    /// How many of the cells stood in quotes.
    pub quoted_cells: usize,
    /// For each cell, whether it did.
    pub quoted: Vec<bool>,
    pub has_stray_quote: bool,
    /// A sentence in the first cell, and nothing in the others.
    pub is_prose: bool,
    pub reads_like_a_subtotal: bool,
}

impl Row {
    /// The row for a record, as if that took up one line.
    pub fn of(record: &Record) -> Self {
        let cells: Vec<String> = record.cells().map(String::from).collect();
        let looks = cells.iter().map(|cell| Look::of(cell)).collect();
        let quoted: Vec<bool> = (0..record.width())
            .map(|index| record.is_quoted(index))
            .collect();
        let quoted_cells = quoted.iter().filter(|is_quoted| **is_quoted).count();
        Self {
            line: record.line,
            last_line: record.line,
            cells,
            looks,
            quoted_cells,
            quoted,
            has_stray_quote: record.has_stray_quote(),
            is_prose: remarks::is_prose(record),
            reads_like_a_subtotal: is_subtotal_or_page_line(record),
        }
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// The width without empty cells at the end.
    pub fn reach(&self) -> usize {
        let last_filled = self.cells.iter().rposition(|cell| is_filled(cell));
        last_filled.map_or(0, |last| last + 1)
    }

    /// Whether the row is `width` cells wide, not counting extra empty cells at its end.
    pub fn fits_width(&self, width: usize) -> bool {
        (self.reach()..=self.width()).contains(&width)
    }

    /// How many cells hold anything.
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| is_filled(cell)).count()
    }

    pub fn is_filled_at(&self, column: usize) -> bool {
        self.cells.get(column).is_some_and(|cell| is_filled(cell))
    }

    pub fn first_filled(&self) -> Option<usize> {
        self.cells.iter().position(|cell| is_filled(cell))
    }

    /// One cell of text, and nothing in the others.
    pub fn is_lone_text(&self) -> bool {
        self.filled() == 1 && !self.has_typed_cells()
    }

    /// A line drawn with `-`, `=` or `_`.
    pub fn is_rule(&self) -> bool {
        let text = self.cells.concat();
        let is_drawn = text.chars().all(|character| "-=_+| ".contains(character));
        is_drawn && self.cells.iter().any(|cell| cell.trim().len() > 2)
    }

    pub fn has_quoted_cells(&self) -> bool {
        self.quoted_cells > 0
    }

    /// Whether any cell looks like a number, a date or a flag.
    pub fn has_typed_cells(&self) -> bool {
        self.looks.iter().any(|look| look.is_typed())
    }

    /// Whether no line stands between this row and the one `below`.
    pub fn is_directly_above(&self, below: &Self) -> bool {
        self.last_line + 1 == below.line
    }
}

/// The commonest of some widths; of equally common ones, the greatest.
pub fn commonest(widths: impl Iterator<Item = usize>) -> Option<usize> {
    let mut counts = BTreeMap::<usize, usize>::new();
    for width in widths {
        *counts.entry(width).or_default() += 1;
    }
    let (width, _) = counts.into_iter().max_by_key(|(_, count)| *count)?;
    Some(width)
}

fn is_filled(cell: &str) -> bool {
    !cell.trim().is_empty()
}
