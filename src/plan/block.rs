//! Converts the records of one block by a plan.

use super::{Batch, Cell, Counts, place};
use super::{Failed, Plan, Planned};
use crate::control::{CellSource, Lineage};
use crate::convert::{Cause, Charset, Converter, Evidence, Sink, SqlType, Value, number};
use crate::source::{Kind, Record, Records, Skip};
use crate::words::{plural, same_name, shorten};

/// Control totals are added up in this type, whatever the column's own.
pub(crate) const TOTAL: SqlType = SqlType::Decimal {
    precision: 38,
    scale: 10,
};

/// Where the converted rows are going, if anywhere.
#[derive(Debug, Clone, Copy)]
pub enum Purpose {
    Check,
    Stage { load: i64, part: usize },
}

#[derive(Default)]
pub struct Converted {
    pub rows: Batch,
    pub raw: Batch,
    pub problems: Vec<Problem>,
    /// The block's part of the rejects file.
    pub rejects: Vec<u8>,
    pub tally: Tally,
}

/// What adds up over a file.
#[derive(Debug, Clone, Default)]
pub struct Tally {
    pub counts: Counts,
    pub nulls: Vec<u64>,
    /// How many cells a correction was applied to.
    pub corrected: u64,
    pub evidence: Vec<Evidence>,
    pub control_record: Option<Vec<String>>,
    pub total: i128,
    pub backslashes: bool,
}

/// A bad cell or a bad record.
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    pub line: u64,
    /// Among the plan's columns.
    pub column: Option<usize>,
    pub field: Option<usize>,
    pub cause: Cause,
    pub expected: Option<SqlType>,
    /// Cut short if it is very long.
    pub value: String,
    pub length: usize,
    /// The digits before and after the mark, if it is a number.
    pub places: (u32, u32),
    /// More exact than the cause's own.
    pub reason: Option<String>,
}

/// Counts a column's NULLs, and stores its values unless this is only a check.
struct Store<'a> {
    rows: Option<&'a mut Batch>,
    column: &'a Planned,
    nulls: &'a mut u64,
}

impl Sink<'_> for Store<'_> {
    #[inline(always)]
    fn take(&mut self, value: Value) {
        *self.nulls += u64::from(matches!(value, Value::Null));
        if let Some(rows) = &mut self.rows {
            rows.push(value, self.column.staged.sql_type, self.column.form);
        }
    }
}

impl Converted {
    fn reject(&mut self, record: &Record) {
        self.tally.counts.rejected += 1;
        self.rejects.extend_from_slice(record.raw);
    }
}

impl Tally {
    pub fn new(plan: &Plan) -> Self {
        Self {
            nulls: vec![0; plan.columns.len()],
            evidence: vec![Evidence::default(); plan.columns.len()],
            ..Self::default()
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.counts.add(other.counts);
        self.corrected += other.corrected;
        self.nulls
            .iter_mut()
            .zip(&other.nulls)
            .for_each(|(mine, theirs)| *mine += theirs);
        self.evidence
            .iter_mut()
            .zip(&other.evidence)
            .for_each(|(mine, theirs)| mine.add(theirs));
        self.control_record = self
            .control_record
            .take()
            .or_else(|| other.control_record.clone());
        (self.total, self.backslashes) = (
            self.total.wrapping_add(other.total),
            self.backslashes || other.backslashes,
        );
    }
}

impl Plan {
    /// The cause and the reason, if the record as a whole cannot be loaded.
    #[inline(always)]
    pub(crate) fn fault_of(&self, record: &Record) -> Option<(Cause, String)> {
        let widths = &self.binding.widths;
        match record.kind {
            Kind::Unclosed => Some((Cause::Quote, Cause::Quote.reason(None))),
            Kind::Doubtful => Some((Cause::Footer, Cause::Footer.reason(None))),
            _ if widths.contains(&record.width())
                || widths.contains(&record.width_from(*widths.end())) =>
            {
                None
            }
            _ => {
                let expected = if widths.start() == widths.end() {
                    widths.end().to_string()
                } else {
                    format!("{} to {}", widths.start(), widths.end())
                };
                Some((
                    Cause::Width,
                    format!(
                        "{} where {expected} are expected",
                        plural(record.width() as u64, "field")
                    ),
                ))
            }
        }
    }

    /// The field that feeds `column` in this record.
    #[inline(always)]
    pub(crate) fn field_of(&self, column: &Planned, record: &Record) -> Option<usize> {
        column
            .cell_source
            .as_ref()?
            .field(record.width().min(*self.binding.widths.end()))
    }

    /// The operator's text for a cell.
    #[inline(always)]
    pub(crate) fn correction(&self, record: &Record, column: usize) -> Option<&str> {
        if !self.corrections.has_line(record.line) {
            return None;
        }
        self.corrections
            .apply(record.line, column, &self.written_text(column, record))
    }

    /// The value of one column in one record.
    pub(crate) fn value<'a>(
        &'a self,
        index: usize,
        record: &Record<'a>,
        spelling: &'a mut String,
    ) -> Result<Value<'a>, Failed> {
        let mut value = Value::Null;
        self.value_into(
            index,
            record,
            &mut Evidence::unwatched(),
            spelling,
            &mut value,
        )
        .map(|()| value)
    }

    #[inline(always)]
    fn value_into<'a>(
        &'a self,
        index: usize,
        record: &Record<'a>,
        evidence: &mut Evidence,
        spelling: &'a mut String,
        sink: &mut impl Sink<'a>,
    ) -> Result<(), Failed> {
        let column = &self.columns[index];
        let cell = match (
            self.correction(record, index),
            self.field_of(column, record),
            &column.cell_source,
        ) {
            (Some(corrected), ..) => corrected,
            (_, Some(field), _) => record
                .cell(field)
                .ok_or((Cause::Encoding, column.staged.sql_type))?,
            (.., Some(CellSource::Constant(text))) => text,
            _ if column.staged.lineage == Some(Lineage::Line) => {
                itoa::Buffer::new().format(record.line).clone_into(spelling);
                return column
                    .converter
                    .convert(spelling, evidence)
                    .map(|value| sink.take(value))
                    .map_err(|cause| (cause, column.staged.sql_type));
            }
            _ => {
                return column
                    .converter
                    .null()
                    .map(|_| sink.take(Value::Null))
                    .map_err(|cause| (cause, column.staged.sql_type));
            }
        };
        column.convert_into(cell, evidence, spelling, sink)
    }

    /// The text behind `value`, for a person to read.
    pub(crate) fn text_of(&self, index: usize, record: &Record) -> String {
        match self.correction(record, index) {
            Some(text) => text.to_owned(),
            None => self.written_text(index, record),
        }
    }

    #[inline(never)]
    fn written_text(&self, index: usize, record: &Record) -> String {
        let column = &self.columns[index];
        match (self.field_of(column, record), &column.cell_source) {
            (Some(field), _) => record.shown(field).into_owned(),
            (_, Some(CellSource::Constant(text))) => text.clone(),
            _ => String::new(),
        }
    }

    pub(crate) fn convert_block(&self, records: &mut Records, purpose: Purpose) -> Converted {
        let mut block = Converted {
            tally: Tally::new(self),
            ..Converted::default()
        };
        let stores = matches!(purpose, Purpose::Stage { .. });
        if stores {
            block.rows = Batch::with_capacity(
                (records.size() / 6).min(1 << 16),
                records.size().min(1 << 20),
            );
        }
        let (totalled, mut spelling) = (self.totalled(), String::new());
        while let Some(record) = records.read() {
            if let Kind::Skipped(skip) = record.kind {
                block.tally.counts.skipped += 1;
                match skip {
                    Skip::Control => {
                        block.tally.control_record =
                            Some(record.cells().map(String::from).collect())
                    }
                    Skip::Header if record.line <= self.layout.head_lines() => {
                        block.rejects.extend_from_slice(record.raw)
                    }
                    _ => {}
                }
                continue;
            }
            block.tally.counts.read += 1;
            block.tally.backslashes |= record.suggests_backslashes();
            let known_problems = block.problems.len();
            if let Some((cause, reason)) = self.fault_of(&record) {
                block.problems.push(Problem {
                    reason: Some(reason),
                    ..Problem::new(record.line, cause, &record.shown_raw())
                });
                block.reject(&record);
                continue;
            }
            if self.corrections.has_line(record.line) {
                let corrected =
                    (0..self.columns.len()).filter_map(|index| self.correction(&record, index));
                block.tally.corrected += corrected.count() as u64;
            }
            for (index, ((column, evidence), nulls)) in self
                .columns
                .iter()
                .zip(&mut block.tally.evidence)
                .zip(&mut block.tally.nulls)
                .enumerate()
            {
                let mut sink = Store {
                    rows: stores.then_some(&mut block.rows),
                    column,
                    nulls,
                };
                if let Err(failed) =
                    self.value_into(index, &record, evidence, &mut spelling, &mut sink)
                {
                    block.problems.push(self.problem(index, &record, failed));
                }
            }
            if let Some((index, reader)) = &totalled
                && let Ok(Value::Decimal { units, .. }) =
                    reader.convert(&self.text_of(*index, &record), &mut Evidence::unwatched())
            {
                block.tally.total = block.tally.total.wrapping_add(units);
            }
            let is_good = block.problems.len() == known_problems;
            if is_good {
                block.tally.counts.staged += 1;
            } else {
                block.reject(&record);
            }
            if let Purpose::Stage { load, part } = purpose {
                let place = place(part, record.line) as i64;
                if is_good {
                    block.rows.end_row(place)
                } else {
                    block.rows.drop_row()
                }
                if self.entry.keep_raw {
                    self.push_raw(&record, load, place, &mut block.raw);
                }
            }
        }
        block
    }

    /// The column that a control record totals, and a reader for it and for the total.
    pub(crate) fn totalled(&self) -> Option<(usize, Converter)> {
        let name = &self.entry.count_record.as_ref()?.total.as_ref()?.of;
        let index = self
            .columns
            .iter()
            .position(|column| same_name(&column.staged.name, name))?;
        let mut reader = Converter::plain(TOTAL);
        reader.follow(self.columns[index].conventions);
        Some((index, reader))
    }

    fn push_raw(&self, record: &Record, load: i64, place: i64, raw: &mut Batch) {
        for column in self.own_columns() {
            match self.field_of(column, record) {
                Some(field) => raw.push_text(record.shown(field).replace('\0', "␀").as_bytes()),
                None => raw.cells.push(Cell::Null),
            }
        }
        raw.cells
            .extend([Cell::Int(load), Cell::Int(record.line as i64)]);
        raw.end_row(place);
    }

    #[cold]
    fn problem(&self, index: usize, record: &Record, (cause, expected): Failed) -> Problem {
        let (column, text) = (&self.columns[index], self.text_of(index, record));
        let mut problem = Problem {
            column: Some(index),
            field: self.field_of(column, record),
            expected: Some(expected),
            ..Problem::new(record.line, cause, &text)
        };
        match (cause, expected) {
            (Cause::Decimals | Cause::Range, _) => {
                problem.places = number::read(
                    text.trim(),
                    column.conventions.decimal_mark.unwrap_or_default(),
                )
                .map_or((0, 0), |number| number.places());
            }
            (Cause::TooLong, SqlType::Text { unicode, .. }) => {
                problem.length = if unicode {
                    problem.length
                } else {
                    column
                        .converter
                        .rules
                        .charset
                        .measure(&text)
                        .unwrap_or(text.len())
                };
                problem.reason = Some(format!(
                    "{} (it is {})",
                    cause.reason(Some(expected)),
                    problem.length
                ));
            }
            _ => {}
        }
        problem
    }
}

impl Problem {
    pub fn new(line: u64, cause: Cause, text: &str) -> Self {
        let (value, length) = (
            shorten(text, super::excerpt::IN_AN_ERROR).into_owned(),
            Charset::utf16_length(text.as_bytes()),
        );
        Self {
            line,
            column: None,
            field: None,
            cause,
            expected: None,
            value,
            length,
            places: (0, 0),
            reason: None,
        }
    }
}
