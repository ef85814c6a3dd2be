//! A field's least and greatest value.

use super::axis::{Axis, Ruler};

/// A longer cell is not taken for a number or a date.
const LONGEST_VALUE: usize = 40;

/// A range on every axis, since only the whole file shows which of them is the right one.
#[derive(Debug, Clone, Default)]
pub struct Ranges {
    decimal_dot: Range,
    decimal_comma: Range,
    day_first: Range,
    month_first: Range,
    year_first: Range,
}

/// A ruler for every axis, made once for all the fields of a block.
pub struct Rulers {
    decimal_dot: Ruler,
    decimal_comma: Ruler,
    day_first: Ruler,
    month_first: Ruler,
    year_first: Ruler,
}

impl Default for Rulers {
    fn default() -> Self {
        Self {
            decimal_dot: Ruler::along(Axis::DecimalDot),
            decimal_comma: Ruler::along(Axis::DecimalComma),
            day_first: Ruler::along(Axis::DayFirst),
            month_first: Ruler::along(Axis::MonthFirst),
            year_first: Ruler::along(Axis::YearFirst),
        }
    }
}

impl Ranges {
    /// A reading that fails is slow, so none is tried whose outcome another has already shown.
    pub fn see(&mut self, cell: &str, rulers: &Rulers) {
        if cell.len() > LONGEST_VALUE || !cell.bytes().any(|byte| byte.is_ascii_digit()) {
            return;
        }
        let day_first = rulers.day_first.position(cell);
        let month_first = if starts_with_year(cell) {
            day_first
        } else {
            rulers.month_first.position(cell)
        };
        let year_first = if starts_with_year(cell) {
            day_first
        } else if cell.as_bytes().get(2).is_some_and(u8::is_ascii_punctuation) {
            rulers.year_first.position(cell)
        } else {
            None
        };
        self.year_first.see(year_first, cell);
        self.day_first.see(day_first, cell);
        self.month_first.see(month_first, cell);

        let is_surely_date = day_first.is_some() && cell.contains(['-', '/']);
        if is_surely_date {
            return;
        }
        let with_dot = rulers.decimal_dot.position(cell);
        let with_comma = if cell.contains(['.', ',']) {
            rulers.decimal_comma.position(cell)
        } else {
            with_dot
        };
        self.decimal_dot.see(with_dot, cell);
        self.decimal_comma.see(with_comma, cell);
    }

    pub fn add(&mut self, other: &Self) {
        self.decimal_dot.add(&other.decimal_dot);
        self.decimal_comma.add(&other.decimal_comma);
        self.day_first.add(&other.day_first);
        self.month_first.add(&other.month_first);
        self.year_first.add(&other.year_first);
    }

    /// The least and the greatest value on `axis`, as they are written.
    pub fn on(&self, axis: Axis) -> Option<(&str, &str)> {
        let range = match axis {
            Axis::DecimalDot => &self.decimal_dot,
            Axis::DecimalComma => &self.decimal_comma,
            Axis::DayFirst => &self.day_first,
            Axis::MonthFirst => &self.month_first,
            Axis::YearFirst => &self.year_first,
        };
        match range {
            Range::Empty => None,
            Range::Between { least, greatest } => Some((least.cell.trim(), greatest.cell.trim())),
        }
    }
}

fn starts_with_year(cell: &str) -> bool {
    let start = cell.as_bytes().first_chunk::<4>();
    start.is_some_and(|start| start.iter().all(u8::is_ascii_digit))
}

#[derive(Debug, Clone, Default)]
enum Range {
    #[default]
    Empty,
    Between {
        least: End,
        greatest: End,
    },
}

impl Range {
    /// Stretches the range to `position`, if the cell has one.
    fn see(&mut self, position: Option<f64>, cell: &str) {
        let Some(position) = position else {
            return;
        };
        match self {
            Self::Empty => {
                let end = End {
                    position,
                    cell: cell.to_owned(),
                };
                *self = Self::Between {
                    least: end.clone(),
                    greatest: end,
                };
            }
            Self::Between { least, greatest } => {
                if position < least.position {
                    least.move_to(position, cell);
                } else if position > greatest.position {
                    greatest.move_to(position, cell);
                }
            }
        }
    }

    fn add(&mut self, other: &Self) {
        if let Self::Between { least, greatest } = other {
            self.see(Some(least.position), &least.cell);
            self.see(Some(greatest.position), &greatest.cell);
        }
    }
}

#[derive(Debug, Clone)]
struct End {
    position: f64,
    cell: String,
}

impl End {
    /// Reuses the string, because in a sorted file every row moves an end.
    fn move_to(&mut self, position: f64, cell: &str) {
        self.position = position;
        cell.clone_into(&mut self.cell);
    }
}
