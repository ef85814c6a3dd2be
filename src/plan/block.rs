//! Converts the records of one block into rows and problems. Every cell of every load passes here.

use super::batch::{Batch, Cell};
use super::column::{Planned, without_lineage};
use super::control_record::Totaller;
use super::corrections::Corrections;
use super::excerpt::without_nul;
use super::place::place;
use super::problem::Problem;
use super::record::RecordReader;
use super::strays::StrayFinder;
use super::tally::Tally;
use crate::convert::{Sink, Value};
use crate::error::Result;
use crate::source::detect::Tail;
use crate::source::{Kind, Layout, Pass, Record, Records, Skip, Source};
use std::ops::RangeInclusive;

/// A batch starts with room for its block's cells, guessed from this and kept within the limits.
const USUAL_CELL_BYTES: usize = 6;
const MOST_CELLS_RESERVED: usize = 1 << 16;
const MOST_BYTES_RESERVED: usize = 1 << 20;

/// Where the converted rows are going, if anywhere.
#[derive(Debug, Clone, Copy)]
pub enum Purpose {
    Check,
    /// `part` is which of the load's sources the file is, counted from 0.
    Stage {
        load: i64,
        part: usize,
    },
}

/// What one block came to. A check leaves the batches empty.
#[derive(Default)]
pub struct Converted {
    pub rows: Batch,
    /// The records' cells as text, for `keep_raw`.
    pub raw: Batch,
    pub problems: Vec<Problem>,
    /// The block's part of the rejects file.
    pub(super) rejects: Vec<u8>,
    pub(super) tally: Tally,
}

/// All of a plan that the threads of a pass need.
pub(super) struct BlockConverter {
    pub columns: Vec<Planned>,
    /// How many fields a record may have.
    pub widths: RangeInclusive<usize>,
    pub corrections: Corrections,
    pub totaller: Option<Totaller>,
    pub stray_finder: StrayFinder,
    /// How many lines stand above the first record.
    pub head_lines: u64,
    pub keeps_raw: bool,
    /// The last records are still to be searched for a footer.
    pub keeps_tail: bool,
    pub purpose: Purpose,
}

impl BlockConverter {
    /// Starts converting `source`, block by block.
    pub fn into_pass(self, source: &Source, layout: &Layout) -> Result<Pass<Converted>> {
        Pass::new(source, layout, move |records| self.convert(records))
    }

    fn convert(&self, records: &mut Records) -> Converted {
        let mut block = Converted {
            tally: Tally::new(self.columns.len()),
            ..Converted::default()
        };
        if self.stores() {
            let cells = (records.size() / USUAL_CELL_BYTES).min(MOST_CELLS_RESERVED);
            let bytes = records.size().min(MOST_BYTES_RESERVED);
            block.rows = Batch::with_capacity(cells, bytes);
        }
        let mut spelling = String::new();
        while let Some(record) = records.read() {
            match record.kind {
                Kind::Skipped(skip) => self.skip_record(&record, skip, &mut block),
                Kind::Data | Kind::Unclosed => {
                    self.convert_record(&record, &mut spelling, &mut block);
                }
            }
        }
        if self.keeps_tail {
            block.tally.tail = Tail::of(records);
        }
        block
    }

    fn skip_record(&self, record: &Record, skip: Skip, block: &mut Converted) {
        block.tally.counts.skipped += 1;
        block.tally.skipped_lines.see(record, skip, self.head_lines);
        if skip == Skip::Footer {
            block.tally.query_count.see(record);
        }
        if skip == Skip::Control {
            block.tally.control_record = Some(self.control_cells(record));
        }
        // The rejects file starts with the header, but does not repeat it where the file does.
        if skip == Skip::Header && record.line <= self.head_lines {
            record.copy_to(&mut block.rejects);
        }
    }

    fn control_cells(&self, record: &Record) -> Vec<String> {
        let mut cells = Vec::new();
        for (field, mut text) in record.cells().enumerate() {
            if let Some(totaller) = &self.totaller {
                text = totaller.respelled(text, record.typed_cell(field));
            }
            cells.push(text.into_owned());
        }
        cells
    }

    #[inline(always)]
    fn convert_record(&self, record: &Record, spelling: &mut String, block: &mut Converted) {
        let reader = self.reader();
        block.tally.counts.read += 1;
        block.tally.suggests_backslashes |= record.suggests_backslashes();
        self.stray_finder
            .look_for_header(record, &mut block.tally.strays);
        if let Some(fault) = reader.fault_of(record) {
            let mut problem = Problem::new(record.line, fault.cause, &record.shown_raw());
            problem.reason = Some(fault.reason);
            block.problems.push(problem);
            block.reject(record);
            return;
        }

        let is_good = self.convert_cells(record, spelling, block);
        if is_good {
            block.tally.counts.staged += 1;
            let row = block.tally.counts.read;
            self.stray_finder
                .look_for_subtotal(record, row, &mut block.tally.strays);
        } else {
            block.reject(record);
        }
        block.tally.corrected += reader.corrected_cells(record);
        if let Some(totaller) = &self.totaller {
            let text = reader.text(totaller.column, record);
            let text = totaller.respelled(text, reader.typed_cell(totaller.column, record));
            let units = totaller.units(&text).unwrap_or(0);
            block.tally.total = block.tally.total.wrapping_add(units);
        }

        if let Purpose::Stage { load, part } = self.purpose {
            let place = place(part, record.line) as i64;
            if is_good {
                block.rows.end_row(place);
            } else {
                block.rows.drop_row();
            }
            if self.keeps_raw {
                self.push_raw(record, load, place, &mut block.raw);
            }
        }
    }

    /// Goes on past a bad cell, so that every one is reported. Says whether all were good.
    #[inline(always)]
    fn convert_cells(&self, record: &Record, spelling: &mut String, block: &mut Converted) -> bool {
        let reader = self.reader();
        let stores = self.stores();
        let earlier_problems = block.problems.len();
        let tallies = block.tally.evidence.iter_mut().zip(&mut block.tally.nulls);
        for (index, (column, (evidence, nulls))) in reader.columns.iter().zip(tallies).enumerate() {
            let mut sink = ColumnSink {
                rows: stores.then_some(&mut block.rows),
                column,
                nulls,
            };
            if let Err(failed) = reader.value_into(index, record, evidence, spelling, &mut sink) {
                block.problems.push(reader.problem(index, record, failed));
            }
        }
        block.problems.len() == earlier_problems
    }

    /// The record's cells as written, then `etl_load_id` and `etl_line`.
    fn push_raw(&self, record: &Record, load: i64, place: i64, raw: &mut Batch) {
        for column in without_lineage(&self.columns) {
            match self.reader().field_of(column, record) {
                Some(field) => raw.push_text(without_nul(&record.shown(field)).as_bytes()),
                None => raw.cells.push(Cell::Null),
            }
        }
        raw.cells.push(Cell::Int(load));
        raw.cells.push(Cell::Int(record.line as i64));
        raw.end_row(place);
    }

    #[inline(always)]
    fn reader(&self) -> RecordReader<'_> {
        RecordReader {
            columns: &self.columns,
            widths: &self.widths,
            corrections: &self.corrections,
        }
    }

    #[inline(always)]
    fn stores(&self) -> bool {
        matches!(self.purpose, Purpose::Stage { .. })
    }
}

impl Converted {
    fn reject(&mut self, record: &Record) {
        self.tally.counts.rejected += 1;
        record.copy_to(&mut self.rejects);
    }
}

/// Counts a column's NULLs, and stores its values unless this is only a check.
struct ColumnSink<'a> {
    rows: Option<&'a mut Batch>,
    column: &'a Planned,
    nulls: &'a mut u64,
}

impl Sink<'_> for ColumnSink<'_> {
    #[inline(always)]
    fn take(&mut self, value: Value) {
        *self.nulls += u64::from(matches!(value, Value::Null));
        if let Some(rows) = &mut self.rows {
            rows.push(value, self.column.staged.sql_type, self.column.form);
        }
    }
}
