//! Reads one record by a plan's columns. The preview and the load share this, so they agree.

use super::column::{Failed, Planned};
use super::corrections::Corrections;
use super::problem::Problem;
use super::typed::{convert_typed, text_of};
use crate::control::{CellSource, Lineage};
use crate::convert::{Cause, Evidence, Sink, Value};
use crate::source::{Kind, Record, TypedCell};
use crate::words::plural;
use std::borrow::Cow;
use std::ops::RangeInclusive;

/// Its methods name a column by its index in `columns`.
#[derive(Clone, Copy)]
pub(super) struct RecordReader<'a> {
    pub columns: &'a [Planned],
    /// How many fields a record may have.
    pub widths: &'a RangeInclusive<usize>,
    pub corrections: &'a Corrections,
}

/// Why a record as a whole cannot be loaded.
pub(super) struct Fault {
    pub cause: Cause,
    pub reason: String,
}

impl<'a> RecordReader<'a> {
    #[inline(always)]
    pub fn fault_of(&self, record: &Record) -> Option<Fault> {
        Fault::of(record, self.widths)
    }

    /// The field that feeds `column` in this record.
    #[inline(always)]
    pub fn field_of(&self, column: &Planned, record: &Record) -> Option<usize> {
        let cell_source = column.cell_source.as_ref()?;
        cell_source.field(record.width().min(*self.widths.end()))
    }

    /// Hands `sink` the value of one cell. `spelling` is room for text that is not in the record.
    #[inline(always)]
    pub fn value_into<'v>(
        &self,
        index: usize,
        record: &Record<'v>,
        evidence: &mut Evidence,
        spelling: &'v mut String,
        sink: &mut impl Sink<'v>,
    ) -> Result<(), Failed>
    where
        'a: 'v,
    {
        let column = &self.columns[index];
        let cell = if let Some(corrected) = self.correction(index, record) {
            corrected
        } else if let Some(field) = self.field_of(column, record) {
            let text = record.cell(field).ok_or(column.failed(Cause::Encoding))?;
            if let Some(typed) = record.typed_cell(field) {
                sink.take(convert_typed(column, text, typed, evidence, spelling)?);
                return Ok(());
            }
            text
        } else if let Some(CellSource::Constant(text)) = &column.cell_source {
            text
        } else {
            let value = value_without_cell(column, record.line, evidence, spelling);
            sink.take(value.map_err(|cause| column.failed(cause))?);
            return Ok(());
        };
        column.convert_into(cell, evidence, spelling, sink)
    }

    /// The value of one cell.
    pub fn value<'v>(
        &self,
        index: usize,
        record: &Record<'v>,
        spelling: &'v mut String,
    ) -> Result<Value<'v>, Failed>
    where
        'a: 'v,
    {
        let mut value = Value::Null;
        let mut evidence = Evidence::unwatched();
        self.value_into(index, record, &mut evidence, spelling, &mut value)?;
        Ok(value)
    }

    /// The text behind a cell's value, for a person to read.
    pub fn text<'v>(&self, index: usize, record: &Record<'v>) -> Cow<'v, str>
    where
        'a: 'v,
    {
        match self.correction(index, record) {
            Some(corrected) => Cow::Borrowed(corrected),
            None => self.text_as_written(index, record),
        }
    }

    /// What a column's cell holds, unless that is text or the operator has replaced it.
    pub fn typed_cell<'v>(&self, index: usize, record: &Record<'v>) -> Option<&'v TypedCell> {
        if !record.is_typed() || self.correction(index, record).is_some() {
            return None;
        }
        record.typed_cell(self.field_of(&self.columns[index], record)?)
    }

    /// The operator's text for a cell.
    #[inline(always)]
    pub fn correction(&self, index: usize, record: &Record) -> Option<&'a str> {
        if self.corrections.is_empty() {
            return None;
        }
        self.look_up_correction(index, record)
    }

    /// How many of the record's cells a correction applies to.
    #[inline(always)]
    pub fn corrected_cells(&self, record: &Record) -> u64 {
        if self.corrections.is_empty() || !self.corrections.has_line(record.line) {
            return 0;
        }
        let indexes = 0..self.columns.len();
        let applied = indexes.filter_map(|index| self.correction(index, record));
        applied.count() as u64
    }

    #[cold]
    pub fn problem(&self, index: usize, record: &Record, failed: Failed) -> Problem {
        let column = &self.columns[index];
        Problem {
            column: Some(index),
            field: self.field_of(column, record),
            ..Problem::in_cell(record.line, &self.text(index, record), column, failed)
        }
    }

    #[inline(never)]
    fn look_up_correction(&self, index: usize, record: &Record) -> Option<&'a str> {
        if !self.corrections.has_line(record.line) {
            return None;
        }
        let written = self.text_as_written(index, record);
        if let Some(corrected) = self.corrections.apply(record.line, index, &written) {
            return Some(corrected);
        }
        // Format 1 knew a number cell without the zeros that its sheet shows.
        let field = self.field_of(&self.columns[index], record)?;
        self.corrections
            .apply(record.line, index, &record.shown(field))
    }

    fn text_as_written<'v>(&self, index: usize, record: &Record<'v>) -> Cow<'v, str>
    where
        'a: 'v,
    {
        let column = &self.columns[index];
        if let Some(field) = self.field_of(column, record) {
            return match (record.cell(field), record.typed_cell(field)) {
                (Some(text), Some(typed)) => Cow::Borrowed(text_of(column, text, typed)),
                _ => record.shown(field),
            };
        }
        match &column.cell_source {
            Some(CellSource::Constant(text)) => Cow::Borrowed(text),
            _ => Cow::Borrowed(""),
        }
    }
}

impl Fault {
    /// `widths` is how many fields the record may have, not counting empty ones at its end.
    #[inline(always)]
    pub fn of(record: &Record, widths: &RangeInclusive<usize>) -> Option<Self> {
        if record.kind == Kind::Unclosed {
            return Some(Self::plain(Cause::Quote));
        }
        if widths.contains(&record.width()) || widths.contains(&record.width_from(*widths.end())) {
            return None;
        }
        Some(Self::wrong_width(record.width(), widths))
    }

    #[cold]
    fn plain(cause: Cause) -> Self {
        Self {
            cause,
            reason: cause.reason(None),
        }
    }

    #[cold]
    fn wrong_width(width: usize, widths: &RangeInclusive<usize>) -> Self {
        let found = plural(width as u64, "field");
        let expected = if widths.start() == widths.end() {
            widths.end().to_string()
        } else {
            format!("{} to {}", widths.start(), widths.end())
        };
        Self {
            cause: Cause::Width,
            reason: format!("{found} where {expected} are expected"),
        }
    }
}

/// The line for `etl_line`, and NULL for a column that the record lacks.
#[inline(always)]
fn value_without_cell<'v>(
    column: &Planned,
    line: u64,
    evidence: &mut Evidence,
    spelling: &'v mut String,
) -> Result<Value<'v>, Cause> {
    if column.staged.lineage == Some(Lineage::Line) {
        itoa::Buffer::new().format(line).clone_into(spelling);
        column.converter.convert(spelling, evidence)
    } else {
        column.converter.null()
    }
}
