//! What the lower rows of the sample have in common, and how well a row agrees with that.

use crate::source::detect::look::Look;
use crate::source::detect::row::{Row, commonest};

/// A column is of a type if at least this share of its values are.
const TYPED_SHARE: f64 = 0.5;
/// A text column holds codes if less than this share of its values are words.
const WORDS_AMONG_CODES: f64 = 0.05;

pub struct Body {
    /// Each column's usual look, which is `Empty` if it holds nothing.
    pub looks: Vec<Look>,
    /// How many columns hold anything.
    pub used_columns: usize,
}

/// How the filled cells of a row compare with the typed columns that they stand in.
#[derive(Default)]
pub struct Agreement {
    pub fits: usize,
    pub misfits: usize,
}

impl Body {
    /// The upper third of the rows is left out, since titles and headers are there.
    pub fn of(rows: &[Row]) -> Self {
        let width = commonest(rows[rows.len() / 3..].iter().map(Row::width)).unwrap_or(0);
        let table: Vec<&Row> = rows.iter().filter(|row| is_table_row(row, width)).collect();
        let upper_rows = match table.len() {
            0 | 1 => 0,
            length => (length / 3).max(1),
        };
        let looks: Vec<Look> = (0..width)
            .map(|column| usual_look(&table[upper_rows..], column))
            .collect();
        let used_columns = looks.iter().filter(|look| **look != Look::Empty).count();
        Self {
            looks,
            used_columns,
        }
    }

    pub fn width(&self) -> usize {
        self.looks.len()
    }

    /// How many columns hold numbers, dates or flags.
    pub fn typed_columns(&self) -> usize {
        self.looks.iter().filter(|look| look.is_typed()).count()
    }

    pub fn has_typed_columns(&self) -> bool {
        self.typed_columns() > 0
    }

    pub fn agreement(&self, row: &Row) -> Agreement {
        let mut agreement = Agreement::default();
        for (&look, &usual) in row.looks.iter().zip(&self.looks) {
            if look == Look::Empty || !usual.is_typed() {
                continue;
            }
            if look == usual {
                agreement.fits += 1;
            } else {
                agreement.misfits += 1;
            }
        }
        agreement
    }

    /// Whether the row fills most of the columns in use, or half of them with more than one cell.
    pub fn is_filled_by(&self, row: &Row) -> bool {
        let filled = row.filled();
        filled * 2 > self.used_columns || (filled > 1 && filled * 2 == self.used_columns)
    }

    /// Whether the row has over half the table's width, and fits at least as often as not.
    pub fn could_hold(&self, row: &Row) -> bool {
        let Agreement { fits, misfits } = self.agreement(row);
        fits > 0 && fits >= misfits && row.width() * 2 > self.width()
    }
}

/// In a table of three columns or more, a row of one filled cell is a title or a note.
fn is_table_row(row: &Row, width: usize) -> bool {
    row.width() == width && (row.filled() > 1 || width < 3)
}

fn usual_look(rows: &[&Row], column: usize) -> Look {
    let looks: Vec<Look> = rows
        .iter()
        .map(|row| row.looks[column])
        .filter(|look| *look != Look::Empty)
        .collect();
    if looks.is_empty() {
        return Look::Empty;
    }
    for typed in [Look::Number, Look::Moment, Look::Flag] {
        if share(&looks, typed) >= TYPED_SHARE {
            return typed;
        }
    }
    if share(&looks, Look::Word) < WORDS_AMONG_CODES {
        Look::Code
    } else {
        Look::Word
    }
}

fn share(looks: &[Look], wanted: Look) -> f64 {
    let count = looks.iter().filter(|look| **look == wanted).count();
    count as f64 / looks.len() as f64
}
