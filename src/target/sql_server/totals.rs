//! Control totals: what was sent for each column, against what the server says that it holds.

use crate::convert::{Charset, Converter, SqlType, Value};
use crate::error::{Result, refuse};
use crate::plan::{Batch, BulkTable, Cell};
use crate::target::row::{Datum, Row};
use crate::target::sql::joined;
use crate::words::count;

/// Integers are summed modulo a prime, so that no sum overflows.
const PRIME: i64 = 1_000_003;
/// How many values are not NULL, then either their sum and 0, or their least and greatest.
const FIGURES_PER_COLUMN: usize = 3;

pub(super) struct Totals {
    pub rows: u64,
    columns: Vec<ColumnTotal>,
    /// Whether the server measures text in UTF-16, and not in UTF-8.
    stores_utf16: bool,
}

/// Gives the number of rows, then the figures of each column.
pub(super) fn query(table: &BulkTable) -> String {
    let figures = joined(&table.columns, "", |(name, sql_type)| {
        format!(",\n  {}", figures(name, *sql_type))
    });
    format!("SELECT COUNT_BIG(*){figures}\nFROM {}", table.name)
}

impl Totals {
    pub fn new(table: &BulkTable, stores_utf16: bool) -> Self {
        let types = table.columns.iter().map(|(_, sql_type)| *sql_type);
        Self {
            rows: 0,
            columns: types.map(ColumnTotal::new).collect(),
            stores_utf16,
        }
    }

    pub fn add(&mut self, batch: &Batch) {
        self.rows += batch.rows() as u64;
        for row in batch.cells.chunks_exact(self.columns.len().max(1)) {
            for (cell, total) in row.iter().zip(&mut self.columns) {
                total.add(*cell, batch, self.stores_utf16);
            }
        }
    }

    /// `held` is the server's answer to `query`.
    pub fn compare(&self, rows_sent: u64, held: &Row) -> Result<()> {
        let rows_held = held.int(0) as u64;
        if rows_held != rows_sent {
            refuse!(
                "the server holds {} of the {} rows that were sent",
                count(rows_held),
                count(rows_sent)
            );
        }
        for (index, total) in self.columns.iter().enumerate() {
            if !total.agrees_with(held, 1 + FIGURES_PER_COLUMN * index) {
                refuse!(
                    "the server's control totals for staged column {} differ from what was sent",
                    index + 1
                );
            }
        }
        Ok(())
    }
}

fn figures(column: &str, sql_type: SqlType) -> String {
    match sql_type {
        SqlType::Bit | SqlType::Int | SqlType::BigInt => {
            format!("COUNT_BIG({column}), SUM(CAST({column} AS bigint) % {PRIME}), 0")
        }
        SqlType::Text { .. } | SqlType::Binary { .. } => {
            let length = format!("DATALENGTH({column})");
            format!("COUNT_BIG({length}), SUM(CAST({length} AS bigint)), 0")
        }
        _ => format!("COUNT_BIG({column}), MIN({column}), MAX({column})"),
    }
}

struct ColumnTotal {
    sql_type: SqlType,
    filled: i64,
    /// Of integers, or of the lengths of texts and bytes.
    sum: i64,
    /// Of floats, dates and times, which have no exact sum.
    range: Option<Range>,
}

struct Range {
    least: Cell,
    greatest: Cell,
}

impl ColumnTotal {
    fn new(sql_type: SqlType) -> Self {
        Self {
            sql_type,
            filled: 0,
            sum: 0,
            range: None,
        }
    }

    #[inline]
    fn add(&mut self, cell: Cell, batch: &Batch, stores_utf16: bool) {
        match cell {
            Cell::Null => return,
            Cell::Int(number) => self.sum += number % PRIME,
            Cell::Text(start, end) if stores_utf16 => {
                self.sum += 2 * Charset::utf16_length(batch.slice(start, end)) as i64;
            }
            Cell::Text(start, end) | Cell::Binary(start, end) => self.sum += i64::from(end - start),
            Cell::Float(_) | Cell::Moment { .. } => self.widen_range(cell),
        }
        self.filled += 1;
    }

    #[inline]
    fn widen_range(&mut self, cell: Cell) {
        let range = self.range.get_or_insert(Range {
            least: cell,
            greatest: cell,
        });
        if is_before(cell, range.least) {
            range.least = cell;
        } else if is_before(range.greatest, cell) {
            range.greatest = cell;
        }
    }

    /// Compares with the figures that start at position `first` of `held`.
    fn agrees_with(&self, held: &Row, first: usize) -> bool {
        if held.int(first) != self.filled {
            return false;
        }
        match &self.range {
            None => held.int(first + 1) == self.sum,
            Some(range) => {
                is_same(range.least, held.datum(first + 1), self.sql_type)
                    && is_same(range.greatest, held.datum(first + 2), self.sql_type)
            }
        }
    }
}

#[inline]
fn is_before(a: Cell, b: Cell) -> bool {
    match (a, b) {
        (Cell::Float(a), Cell::Float(b)) => a < b,
        _ => instant(a) < instant(b),
    }
}

/// A moment's day and ticks in UTC.
#[inline]
fn instant(cell: Cell) -> Option<(i32, u64)> {
    match cell {
        Cell::Moment { day, ticks, .. } => Some((day, ticks)),
        _ => None,
    }
}

fn is_same(sent: Cell, held: &Datum, sql_type: SqlType) -> bool {
    match (sent, held) {
        (Cell::Float(sent), Datum::Float(held)) => sent == *held,
        (Cell::Moment { .. }, Datum::Text(text)) => {
            match Converter::plain(sql_type).convert(text, &mut Default::default()) {
                // The same instant may come back under another row's offset.
                Ok(Value::Moment(held)) => instant(sent) == instant(held.into()),
                _ => false,
            }
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One row of -5, a text of three UTF-16 units, and 1.5.
    fn sent() -> Totals {
        let table = BulkTable {
            name: "t".into(),
            place: None,
            columns: vec![
                ("c1".into(), SqlType::Int),
                ("c2".into(), SqlType::LONG_TEXT),
                ("c3".into(), SqlType::Float),
            ],
            private: true,
        };
        let mut batch = Batch::default();
        batch.cells.push(Cell::Int(-5));
        batch.push_text("é😀".as_bytes());
        batch.cells.push(Cell::Float(1.5));
        let mut totals = Totals::new(&table, true);
        totals.add(&batch);
        totals
    }

    fn right_figures() -> Vec<Datum> {
        let rows = [Datum::Int(1)];
        let of_int = [1, -5, 0].map(Datum::Int);
        let of_text = [1, 6, 0].map(Datum::Int);
        let of_float = [Datum::Int(1), Datum::Float(1.5), Datum::Float(1.5)];
        [&rows[..], &of_int, &of_text, &of_float].concat()
    }

    fn compare(figures: Vec<Datum>) -> Result<()> {
        sent().compare(1, &Row::new(Default::default(), figures))
    }

    #[test]
    fn the_figures_of_what_was_sent_pass() {
        assert_eq!(compare(right_figures()), Ok(()));
    }

    #[test]
    fn any_figure_that_differs_fails_the_load() {
        let all_but_the_fillers = [0, 1, 2, 4, 5, 7, 8, 9];
        for index in all_but_the_fillers {
            let mut figures = right_figures();
            figures[index] = Datum::Int(4_294_967_291);
            assert!(compare(figures).is_err(), "figure {index}");
        }
    }
}
