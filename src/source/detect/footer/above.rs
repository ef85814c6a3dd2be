//! What the rows above a possible footer have in common, and how a row differs from them.

use crate::source::detect::look::Look;
use crate::source::detect::row::Row;

/// Is given the rows from the top down.
pub struct Above {
    pub rows: usize,
    /// How many of them are a single cell of text.
    pub lone_texts: usize,
    columns: Vec<Seen>,
    /// How many of them follow a line that is no row.
    spaced_rows: usize,
    last_line: Option<u64>,
}

#[derive(Clone, Copy, Default)]
struct Seen {
    filled: usize,
    typed: usize,
}

impl Above {
    pub fn of(rows: &[Row], width: usize) -> Self {
        let mut above = Self {
            rows: 0,
            lone_texts: 0,
            columns: vec![Seen::default(); width],
            spaced_rows: 0,
            last_line: None,
        };
        for row in rows {
            above.add(row);
        }
        above
    }

    pub fn add(&mut self, row: &Row) {
        for (seen, look) in self.columns.iter_mut().zip(&row.looks) {
            seen.filled += usize::from(*look != Look::Empty);
            seen.typed += usize::from(look.is_typed());
        }
        self.rows += 1;
        self.lone_texts += usize::from(row.is_lone_text());
        self.spaced_rows += usize::from(self.follows_blank_line(row));
        self.last_line = Some(row.last_line);
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// Whether the column has values, and all are numbers, dates or flags.
    pub fn is_typed(&self, column: usize) -> bool {
        let seen = self.columns.get(column);
        seen.is_some_and(|seen| seen.typed > 0 && seen.typed == seen.filled)
    }

    pub fn has_typed_columns(&self) -> bool {
        (0..self.width()).any(|column| self.is_typed(column))
    }

    /// Whether the row starts with words where the others have a number or a date.
    pub fn has_misplaced_label(&self, row: &Row) -> bool {
        let Some(column) = row.first_filled() else {
            return false;
        };
        let look = row.looks[column];
        let is_phrase = look == Look::Code && row.cells[column].trim().contains(' ');
        self.is_typed(column) && (look == Look::Word || is_phrase)
    }

    /// The columns that the row leaves empty and all the others fill.
    pub fn gaps(&self, row: &Row) -> impl Iterator<Item = usize> {
        (0..self.width())
            .filter(move |&column| self.columns[column].filled == self.rows)
            .filter(move |&column| !row.is_filled_at(column))
    }

    /// Whether a blank line parts the row from the others, in a file that is not double-spaced.
    pub fn is_apart_from(&self, row: &Row) -> bool {
        self.follows_blank_line(row) && self.spaced_rows * 2 < self.rows
    }

    /// Whether the first blank line among the rows stands above this one.
    pub fn is_first_apart_from(&self, row: &Row) -> bool {
        self.follows_blank_line(row) && self.spaced_rows == 0
    }

    fn follows_blank_line(&self, row: &Row) -> bool {
        self.last_line.is_some_and(|line| row.line > line + 1)
    }
}
