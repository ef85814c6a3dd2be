//! The error table and the corrections.

use super::tables::ERRORS;
use super::{CellError, Correction, Ledger, placeholders};
use crate::error::Result;
use crate::plan::{Batch, BulkTable, Cell};
use crate::target::{Datum, Row};
use crate::words::shorten;
use std::ops::Range;

const COLUMNS: &str = "part, line, field, column_name, value, expected, reason";

/// Errors on their way to the error table.
#[derive(Default)]
pub struct ErrorBatch(Batch);

impl ErrorBatch {
    pub fn push(&mut self, load: i64, listed: crate::plan::ListedError) {
        let crate::plan::ListedError {
            error,
            cause,
            number,
            group,
            number_in_group: in_group,
        } = listed;
        let batch = &mut self.0;
        let field = error
            .field
            .map_or(Cell::Null, |field| Cell::Int(field as i64));
        batch.cells.extend([
            Cell::Int(load),
            Cell::Int(error.part as i64),
            Cell::Int(error.line as i64),
            field,
        ]);
        for text in [
            error.column.as_deref(),
            Some(&error.value),
            error.expected.as_deref(),
            Some(cause),
            Some(&error.reason),
        ] {
            match text {
                // Not every server stores a NUL.
                Some(text) if text.contains('\0') => {
                    batch.push_text(shorten(&text.replace('\0', "␀"), 1000).as_bytes())
                }
                Some(text) => batch.push_text(shorten(text, 1000).as_bytes()),
                None => batch.cells.push(Cell::Null),
            }
        }
        batch
            .cells
            .extend([Cell::Int(group as i64), Cell::Int(in_group as i64)]);
        batch.end_row(number as i64);
    }

    pub fn weight(&self) -> usize {
        self.0.weight()
    }
}

impl Ledger {
    pub fn add_errors(&mut self, errors: ErrorBatch) -> Result<()> {
        if errors.0.rows() == 0 {
            return Ok(());
        }
        let columns = ERRORS[..ERRORS.len() - 1]
            .iter()
            .map(|(name, sql_type)| ((*name).to_owned(), *sql_type))
            .collect();
        let table = BulkTable {
            name: self.target.own("errors"),
            place: Some("number".into()),
            columns,
            private: false,
        };
        self.target.bulk(&table, &mut std::iter::once(errors.0))
    }

    /// Every listed error of a load, by line.
    pub fn each_error(
        &mut self,
        load: i64,
        mut each: impl FnMut(CellError) -> Result<()>,
    ) -> Result<()> {
        let sql = format!(
            "SELECT {COLUMNS} FROM {} WHERE load_id = @P1 ORDER BY part, line, number",
            self.target.own("errors")
        );
        self.target
            .query(&sql, &[load.into()], &mut |row| each(error_of(&row)))
    }

    /// A page of one group's errors, or of all, as quick at the end as at the start.
    pub fn error_page(
        &mut self,
        load: i64,
        group: Option<usize>,
        page: Range<u64>,
    ) -> Result<Vec<CellError>> {
        let (number, within) = group.map_or(("number", String::new()), |group| {
            ("number_in_group", format!(" AND group_number = {group}"))
        });
        let table = self.target.own("errors");
        let sql = format!(
            "SELECT {COLUMNS} FROM {table} WHERE load_id = @P1{within} AND {number} >= @P2 AND {number} < @P3 ORDER BY {number}"
        );
        Ok(self
            .rows(&sql, &[load.into(), page.start.into(), page.end.into()])?
            .iter()
            .map(error_of)
            .collect())
    }

    /// Removes the cell-by-cell detail of a load; its counts stay. Returns how many errors went.
    pub fn remove_errors(&mut self, load: i64) -> Result<u64> {
        self.target.execute(
            &format!(
                "DELETE FROM {} WHERE load_id = @P1",
                self.target.own("errors")
            ),
            &[load.into()],
        )
    }

    pub fn add_correction(&mut self, hash: &str, correction: &Correction) -> Result<()> {
        let Correction {
            line,
            column,
            old,
            new,
            by,
            at,
        } = correction;
        let values: Vec<Datum> = [hash.into(), (*line).into()]
            .into_iter()
            .chain([column, old, new, by, at].map(|text| text.as_str().into()))
            .collect();
        let columns = "hash, line, column_name, old_value, new_value, corrected_by, corrected_at";
        self.target
            .execute(
                &format!(
                    "INSERT INTO {} ({columns}) VALUES ({})",
                    self.target.own("corrections"),
                    placeholders(7)
                ),
                &values,
            )
            .map(drop)
    }

    /// Oldest first, so a later one for the same cell wins.
    pub fn corrections(&mut self, hash: &str) -> Result<Vec<Correction>> {
        let columns = "line, column_name, old_value, new_value, corrected_by, corrected_at";
        let rows = self.rows(
            &format!(
                "SELECT {columns} FROM {} WHERE hash = @P1 ORDER BY id",
                self.target.own("corrections")
            ),
            &[hash.into()],
        )?;
        let correction = |row: &Row| Correction {
            line: row.int(0) as u64,
            column: row.text(1),
            old: row.text(2),
            new: row.text(3),
            by: row.text(4),
            at: row.text(5),
        };
        Ok(rows.iter().map(correction).collect())
    }
}

fn error_of(row: &Row) -> CellError {
    CellError {
        part: row.int(0) as usize,
        line: row.int(1) as u64,
        field: row.optional_int(2).map(|field| field as usize),
        column: row.optional_text(3),
        value: row.text(4),
        expected: row.optional_text(5),
        reason: row.text(6),
    }
}
