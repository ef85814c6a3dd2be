//! Splits the sample under one dialect, and keeps what the choice between dialects needs.

use super::score::{score, width_under};
use crate::source::detect::hints::Hints;
use crate::source::detect::row::{Row, commonest};
use crate::source::detect::sample::{RowLimit, Sample};
use crate::source::layout::{Delimited, Dialect, Layout};

const ROWS_TRIED: RowLimit = RowLimit {
    rows: 80,
    cells: 3_000,
};

pub struct Trial {
    pub dialect: Delimited,
    pub score: f64,
    /// The commonest width of the rows that it splits, or 1 if it splits none.
    pub width: usize,
    /// How many rows were tried.
    pub rows: usize,
    /// How many of them have that width.
    pub even_rows: usize,
    /// How many rows stand above the first of that width.
    title_rows: usize,
    pub leaves_first_row_whole: bool,
    pub has_quoted_cells: bool,
    /// Another quote that the sample does not rule out.
    pub open_quote: Option<char>,
    /// The rows that were tried.
    pub table: Vec<Row>,
}

impl Trial {
    pub fn run(sample: &Sample, hints: &Hints, dialect: Delimited) -> Self {
        let layout = Layout {
            dialect: Dialect::Delimited(dialect.clone()),
            comment: hints.comment.clone(),
            ..Layout::default()
        };
        let rows = sample.rows(&layout, ROWS_TRIED);
        let widths: Vec<usize> = rows.iter().map(|row| width_under(&dialect, row)).collect();
        let width = commonest(widths.iter().copied().filter(|width| *width > 1)).unwrap_or(1);
        let even_rows = if width == 1 {
            rows.len()
        } else {
            widths.iter().filter(|other| **other == width).count()
        };
        Self {
            score: score(&rows, &dialect, width, hints),
            dialect,
            width,
            rows: rows.len(),
            even_rows,
            title_rows: widths.iter().take_while(|other| **other != width).count(),
            leaves_first_row_whole: rows.first().is_some_and(|row| row.width() == 1),
            has_quoted_cells: rows.iter().any(Row::has_quoted_cells),
            open_quote: None,
            table: rows,
        }
    }

    pub fn delimiter(&self) -> &str {
        &self.dialect.delimiter
    }

    /// How many rows have an odd width or a stray quote.
    pub fn flawed_rows(&self) -> usize {
        let is_flawed =
            |row: &&Row| row.has_stray_quote || width_under(&self.dialect, row) != self.width;
        self.table.iter().filter(is_flawed).count()
    }

    pub fn splits_every_row_alike(&self) -> bool {
        self.width > 1 && self.even_rows == self.rows
    }

    /// Whether only some rows at the top have another width, and twice as many do not.
    pub fn splits_alike_below_titles(&self) -> bool {
        self.title_rows + self.even_rows == self.rows && 2 * self.title_rows <= self.even_rows
    }
}
