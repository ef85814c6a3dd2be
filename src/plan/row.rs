//! One record as the preview shows it.

use super::column::Failed;
use super::excerpt::IN_THE_PREVIEW;
use super::reading::Plan;
use super::record::{Fault, RecordReader};
use crate::convert::Value;
use crate::source::{Kind, Layout, Record};
use crate::words::shorten;

/// The most characters that are kept of a whole record.
const LONGEST_RAW: usize = 4 * IN_THE_PREVIEW;

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    pub line: u64,
    pub kind: Kind,
    /// The record as written.
    pub raw: String,
    /// Why the record as a whole is rejected.
    pub fault: Option<String>,
    /// One for each of the plan's own columns, then one for each field that none takes.
    /// Empty for a record that is skipped or has a fault.
    pub cells: Vec<Cell>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Cell {
    pub text: String,
    /// In its canonical spelling; `None` is NULL.
    pub value: Result<Option<String>, Failed>,
    pub is_corrected: bool,
}

/// Reads records for display. Without a plan, their fields are shown as text.
pub(super) struct RowReader<'a> {
    pub layout: &'a Layout,
    pub plan: Option<&'a Plan>,
}

impl RowReader<'_> {
    pub fn row(&self, record: &Record) -> Row {
        let fault = self.fault(record);
        let cells = if record.kind == Kind::Data && fault.is_none() {
            self.cells(record)
        } else {
            Vec::new()
        };
        Row {
            line: record.line,
            kind: record.kind,
            raw: shorten(&record.shown_raw(), LONGEST_RAW).into_owned(),
            fault: fault.map(|fault| fault.reason),
            cells,
        }
    }

    /// Which cell has the lower-case `text`, in any case. Text outside the cells counts as in the first.
    pub fn cell_with_text(&self, record: &Record, text: &str) -> Option<usize> {
        let has_text = |written: &str| written.to_lowercase().contains(text);
        if !has_text(&String::from_utf8_lossy(record.raw)) {
            return None;
        }
        let cells = self.row(record).cells;
        let found = cells.iter().position(|cell| has_text(&cell.text));
        Some(found.unwrap_or(0))
    }

    /// Which cell is the first to fail. A fault of the whole record counts as in the first.
    pub fn failing_cell(&self, record: &Record) -> Option<usize> {
        if let Kind::Skipped(_) = record.kind {
            return None;
        }
        if self.fault(record).is_some() {
            return Some(0);
        }
        let plan = self.plan?;
        let reader = plan.reader();
        let mut spelling = String::new();
        (0..plan.own_columns().len())
            .find(|index| reader.value(*index, record, &mut spelling).is_err())
    }

    fn fault(&self, record: &Record) -> Option<Fault> {
        if let Kind::Skipped(_) = record.kind {
            return None;
        }
        match self.plan {
            Some(plan) => plan.reader().fault_of(record),
            None => Fault::of(record, &self.layout.widths()),
        }
    }

    fn cells(&self, record: &Record) -> Vec<Cell> {
        let Some(plan) = self.plan else {
            let fields = 0..self.layout.width();
            return fields.map(|field| Cell::as_text(record, field)).collect();
        };
        let mut cells = Vec::new();
        for index in 0..plan.own_columns().len() {
            cells.push(Cell::converted(plan.reader(), index, record));
        }
        for (field, _) in plan.binding.unused() {
            cells.push(Cell::as_text(record, field));
        }
        cells
    }
}

impl Cell {
    fn as_text(record: &Record, field: usize) -> Self {
        let text = excerpt(&record.shown(field));
        Self {
            value: Ok(Some(text.clone())),
            text,
            is_corrected: false,
        }
    }

    fn converted(reader: RecordReader, index: usize, record: &Record) -> Self {
        let sql_type = reader.columns[index].staged.sql_type;
        let mut spelling = String::new();
        let value = match reader.value(index, record, &mut spelling) {
            Ok(Value::Null) => Ok(None),
            Ok(value) => Ok(Some(excerpt(&value.spelled(sql_type)))),
            Err(failed) => Err(failed),
        };
        Self {
            text: excerpt(&reader.text(index, record)),
            value,
            is_corrected: reader.correction(index, record).is_some(),
        }
    }
}

fn excerpt(text: &str) -> String {
    shorten(text, IN_THE_PREVIEW).into_owned()
}
