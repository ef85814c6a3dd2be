//! The bad cells of a load, and the places of its rejected records.

use super::format::Format;
use super::tables::ERRORS;
use crate::error::{Error, Result, refuse};
use crate::plan::{Batch, BulkTable, Cell, CellError, ListedError};
use crate::target::{Datum, Row, Target, Transaction};
use crate::words::shorten;
use base64::{Engine, prelude::BASE64_STANDARD};
use roaring::RoaringTreemap;
use std::ops::Range;

const COLUMNS: &str = "part, line, field, column_name, value, expected, reason";
/// How many characters of a value or a reason are kept.
const LONGEST_TEXT: usize = 1000;

/// The queries on the error table.
pub struct Errors<'a> {
    target: &'a mut dyn Target,
    format: Format,
}

/// Errors of one load on their way to the error table.
pub struct ErrorBatch {
    load: i64,
    rows: Batch,
}

impl<'a> Errors<'a> {
    pub(super) fn new(target: &'a mut dyn Target, format: Format) -> Self {
        Self { target, format }
    }

    /// Visits every listed error of a load, by line.
    pub fn each(self, load: i64, mut visit: impl FnMut(CellError) -> Result<()>) -> Result<()> {
        let sql = format!(
            "SELECT {COLUMNS} FROM {} WHERE load_id = @P1 ORDER BY part, line, number",
            self.target.own("errors")
        );
        let mut visit_row = |row| visit(error_from(&row));
        self.target.query(&sql, &[load.into()], &mut visit_row)
    }

    /// A page of one group's errors, or of all. The last page is as quick as the first.
    pub fn page(self, load: i64, group: Option<usize>, page: Range<u64>) -> Result<Vec<CellError>> {
        let (number, in_group) = match group {
            Some(group) => ("number_in_group", format!(" AND group_number = {group}")),
            None => ("number", String::new()),
        };
        let sql = format!(
            "SELECT {COLUMNS} FROM {} WHERE load_id = @P1{in_group} \
             AND {number} >= @P2 AND {number} < @P3 ORDER BY {number}",
            self.target.own("errors")
        );
        let values = [load.into(), page.start.into(), page.end.into()];
        let rows = self.format.rows(self.target, &sql, &values)?;
        Ok(rows.iter().map(error_from).collect())
    }

    /// The places of all of a load's rejected records, which the error table may list only in part.
    pub fn rejected_places(self, load: i64) -> Result<RoaringTreemap> {
        let sql = format!(
            "SELECT rejected_lines FROM {} WHERE load_id = @P1 AND part = 0",
            self.target.own("sources")
        );
        let rows = self.format.rows(self.target, &sql, &[load.into()])?;
        let Some(text) = rows
            .first()
            .and_then(|row| row.optional_text("rejected_lines"))
        else {
            return Ok(RoaringTreemap::new());
        };
        if let Ok(bytes) = BASE64_STANDARD.decode(text)
            && let Ok(places) = RoaringTreemap::deserialize_from(bytes.as_slice())
        {
            return Ok(places);
        }
        refuse!("the ledger's list of the rejects of load {load} is unreadable")
    }
}

impl ErrorBatch {
    pub fn new(load: i64) -> Self {
        Self {
            load,
            rows: Batch::default(),
        }
    }

    pub fn push(&mut self, listed: ListedError) {
        let error = listed.error;
        let field = match error.field {
            Some(field) => Cell::Int(field as i64),
            None => Cell::Null,
        };
        self.rows.cells.extend([
            Cell::Int(self.load),
            Cell::Int(error.part as i64),
            Cell::Int(error.line as i64),
            field,
        ]);
        self.push_text(error.column.as_deref());
        self.push_text(Some(&error.value));
        self.push_text(error.expected.as_deref());
        self.push_text(Some(listed.cause));
        self.push_text(Some(&error.reason));
        self.rows.cells.extend([
            Cell::Int(listed.group as i64),
            Cell::Int(listed.number_in_group as i64),
        ]);
        self.rows.end_row(listed.number as i64);
    }

    /// Roughly how much memory it takes.
    pub fn weight(&self) -> usize {
        self.rows.weight()
    }

    /// Writes the errors that it holds, and is empty afterwards.
    pub fn write(&mut self, target: &mut dyn Target) -> Result<()> {
        if self.rows.rows() == 0 {
            return Ok(());
        }
        let filled_from_cells = ERRORS.iter().filter(|(name, _)| *name != "number");
        let table = BulkTable {
            name: target.own("errors"),
            place: Some("number".into()),
            columns: filled_from_cells
                .map(|(name, sql_type)| ((*name).to_owned(), *sql_type))
                .collect(),
            private: false,
        };
        let rows = std::mem::take(&mut self.rows);
        target.bulk(&table, &mut std::iter::once(rows))
    }

    fn push_text(&mut self, text: Option<&str>) {
        match text {
            // Not every server stores a NUL.
            Some(text) if text.contains('\0') => self.push_text(Some(&text.replace('\0', "␀"))),
            Some(text) => self.rows.push_text(shorten(text, LONGEST_TEXT).as_bytes()),
            None => self.rows.cells.push(Cell::Null),
        }
    }
}

pub fn save_rejected_places(
    transaction: &mut Transaction,
    load: i64,
    places: &RoaringTreemap,
) -> Result<()> {
    let mut bytes = Vec::new();
    let written = places.serialize_into(&mut bytes);
    written.map_err(|error| Error::Refused(error.to_string()))?;
    let target = transaction.target();
    let sql = format!(
        "UPDATE {} SET rejected_lines = @P2 WHERE load_id = @P1 AND part = 0",
        target.own("sources")
    );
    let text = Datum::Text(BASE64_STANDARD.encode(bytes));
    target.execute(&sql, &[load.into(), text])?;
    Ok(())
}

/// Removes the listed errors of a load; its counts stay. Returns how many there were.
pub fn remove(transaction: &mut Transaction, load: i64) -> Result<u64> {
    let target = transaction.target();
    let sql = format!("DELETE FROM {} WHERE load_id = @P1", target.own("errors"));
    target.execute(&sql, &[load.into()])
}

fn error_from(row: &Row) -> CellError {
    CellError {
        part: row.int("part") as usize,
        line: row.int("line") as u64,
        field: row.optional_int("field").map(|field| field as usize),
        column: row.optional_text("column_name"),
        value: row.text("value"),
        expected: row.optional_text("expected"),
        reason: row.text("reason"),
    }
}
