//! Control totals: what was sent for each column, against what the server says that it holds.

use crate::convert::{Charset, SqlType, Value};
use crate::error::{Result, refuse};
use crate::plan::{Batch, BulkTable, Cell};
use crate::target::{Datum, Row, joined};
use crate::words::count;

/// Integers are summed modulo a prime, so that no sum overflows.
const PRIME: i64 = 1_000_003;

pub(super) struct Totals {
    pub rows: u64,
    columns: Vec<Total>,
    stores_utf16: bool,
}

struct Total {
    sql_type: SqlType,
    filled: i64,
    sum: i64,
    /// Of floats, dates and times, which have no exact sum.
    range: Option<(Cell, Cell)>,
}

/// The row count, then three figures for each column.
pub(super) fn query(table: &BulkTable) -> String {
    let figures = joined(&table.columns, "", |(name, sql_type)| match sql_type {
        SqlType::Bit | SqlType::Int | SqlType::BigInt => {
            format!(",\n  COUNT_BIG({name}), SUM(CAST({name} AS bigint) % {PRIME}), 0")
        }
        SqlType::Text { .. } | SqlType::Binary { .. } => {
            format!(
                ",\n  COUNT_BIG(DATALENGTH({name})), SUM(CAST(DATALENGTH({name}) AS bigint)), 0"
            )
        }
        _ => format!(",\n  COUNT_BIG({name}), MIN({name}), MAX({name})"),
    });
    format!("SELECT COUNT_BIG(*){figures}\nFROM {}", table.name)
}

impl Totals {
    pub fn new(table: &BulkTable, stores_utf16: bool) -> Self {
        Self {
            rows: 0,
            columns: table
                .columns
                .iter()
                .map(|(_, sql_type)| Total {
                    sql_type: *sql_type,
                    filled: 0,
                    sum: 0,
                    range: None,
                })
                .collect(),
            stores_utf16,
        }
    }

    pub fn add(&mut self, batch: &Batch) {
        self.rows += batch.rows() as u64;
        for row in batch.cells.chunks_exact(self.columns.len().max(1)) {
            for (cell, total) in row.iter().zip(&mut self.columns) {
                total.filled += i64::from(*cell != Cell::Null);
                match *cell {
                    Cell::Null => {}
                    Cell::Int(number) => total.sum += number % PRIME,
                    Cell::Text(start, end) if self.stores_utf16 => {
                        total.sum += 2 * Charset::utf16_length(batch.slice(start, end)) as i64
                    }
                    Cell::Text(start, end) | Cell::Binary(start, end) => {
                        total.sum += i64::from(end - start)
                    }
                    Cell::Float(_) | Cell::Moment { .. } => {
                        let (least, most) = total.range.get_or_insert((*cell, *cell));
                        if is_before(*cell, *least) {
                            *least = *cell;
                        } else if is_before(*most, *cell) {
                            *most = *cell;
                        }
                    }
                }
            }
        }
    }

    pub fn compare(&self, rows: u64, found: &Row) -> Result<()> {
        let found = Some(found);
        let Some(found) = found.filter(|found| found.int(0) as u64 == rows) else {
            refuse!(
                "the server holds {} of the {} rows that were sent",
                count(found.map_or(0, |found| found.int(0) as u64)),
                count(rows)
            )
        };
        for (index, total) in self.columns.iter().enumerate() {
            let at = 1 + 3 * index;
            let agrees = match total.range {
                None => found.int(at + 1) == total.sum,
                Some((least, most)) => [least, most]
                    .iter()
                    .zip([found.datum(at + 1), found.datum(at + 2)])
                    .all(|(sent, held)| is_same(*sent, held, total.sql_type)),
            };
            if found.int(at) != total.filled || !agrees {
                refuse!(
                    "the server's control totals for staged column {} differ from what was sent",
                    index + 1
                );
            }
        }
        Ok(())
    }
}

fn is_before(a: Cell, b: Cell) -> bool {
    match (a, b) {
        (Cell::Float(a), Cell::Float(b)) => a < b,
        (
            Cell::Moment { day, ticks, .. },
            Cell::Moment {
                day: other_day,
                ticks: other_ticks,
                ..
            },
        ) => (day, ticks) < (other_day, other_ticks),
        _ => false,
    }
}

fn is_same(sent: Cell, held: &Datum, sql_type: SqlType) -> bool {
    match (sent, held) {
        (Cell::Float(sent), Datum::Float(held)) => sent == *held,
        (Cell::Moment { .. }, Datum::Text(text)) => {
            let read =
                crate::convert::Converter::plain(sql_type).convert(text, &mut Default::default());
            // The same instant may come back under another row's offset.
            matches!(read, Ok(Value::Moment(held)) if !is_before(sent, held.into()) && !is_before(held.into(), sent))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_figure_that_differs_fails_the_load() {
        let columns = vec![
            ("c1".into(), SqlType::Int),
            ("c2".into(), SqlType::LONG_TEXT),
            ("c3".into(), SqlType::Float),
        ];
        let mut totals = Totals::new(
            &BulkTable {
                name: "t".into(),
                place: None,
                columns,
                private: true,
            },
            true,
        );
        let mut batch = Batch::default();
        batch.cells.push(Cell::Int(-5));
        batch.push_text("é😀".as_bytes());
        batch.cells.push(Cell::Float(1.5));
        totals.add(&batch);
        let mut right: Vec<Datum> = [1, 1, -5, 0, 1, 6, 0, 1].map(Datum::Int).into();
        right.extend([1.5, 1.5].map(Datum::Float));
        assert_eq!(
            totals.compare(1, &Row::new(Default::default(), right.clone())),
            Ok(())
        );
        for index in [0, 1, 2, 4, 5, 7, 8, 9] {
            let mut wrong = right.clone();
            wrong[index] = Datum::Int(4_294_967_291);
            assert!(
                totals
                    .compare(1, &Row::new(Default::default(), wrong))
                    .is_err(),
                "figure {index}"
            );
        }
    }
}
