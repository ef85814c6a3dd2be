//! Puts the cells of a sheet together into rows, and works out its fingerprint on the way.

use super::cell::{SheetCell, stored_text};
use super::fingerprint::Fingerprint;
use super::merges::Merges;
use crate::source::container::expansion::Allowance;
use crate::source::typed::CellKind;
use calamine::{Data, Dimensions};
use std::io;

/// The size of the largest sheet that Excel makes.
const MAX_ROWS: u32 = 1 << 20;
const MAX_COLUMNS: u32 = 1 << 14;

/// Takes every row of a sheet from the first on, the empty ones too.
pub trait RowSink {
    /// `width` also counts empty cells that follow `cells`.
    fn take(&mut self, cells: &[SheetCell], width: usize) -> io::Result<()>;
}

pub struct Rows<'a> {
    sink: &'a mut dyn RowSink,
    allowance: Allowance,
    fingerprint: Fingerprint,
    merges: Merges,
    /// The row that `cells` belong to, counted from 0.
    row: u32,
    cells: Vec<SheetCell>,
    /// The same cells, as the fingerprint takes them.
    stored: Vec<String>,
    /// The widest row so far. A sheet stores no empty cells, so shorter rows are filled up to it.
    width: usize,
}

impl<'a> Rows<'a> {
    pub fn new(sink: &'a mut dyn RowSink, allowance: Allowance) -> Self {
        Self {
            sink,
            allowance,
            fingerprint: Fingerprint::new(),
            merges: Merges::default(),
            row: 0,
            cells: Vec::new(),
            stored: Vec::new(),
            width: 1,
        }
    }

    /// Says which cells are merged, before any is put.
    pub fn merge(&mut self, areas: Vec<Dimensions>) {
        self.merges = Merges::new(areas);
    }

    /// Takes the next cell. Rows must come from the top down.
    ///
    /// `show` gives a number the zeros that the sheet shows, if it has any.
    pub fn put(
        &mut self,
        (row, column): (u32, u32),
        value: &Data,
        show: impl FnOnce(&str) -> Option<String>,
    ) -> io::Result<()> {
        if *value == Data::Empty {
            return Ok(());
        }
        if row < self.row || row >= MAX_ROWS || column >= MAX_COLUMNS {
            return Err(io::Error::other(
                "the sheet's cells are out of order or out of range",
            ));
        }
        while self.row < row {
            self.end_row()?;
        }

        let stored = stored_text(value);
        let mut cell = SheetCell::new(value, stored.clone());
        if cell.kind == CellKind::Number {
            let shown = show(&cell.text).filter(|shown| *shown != cell.text);
            cell.shown = shown.map(String::into_boxed_str);
        }
        let column = column as usize;
        if self.cells.len() <= column {
            self.cells.resize(column + 1, SheetCell::default());
            self.stored.resize(column + 1, String::new());
        }
        self.cells[column] = cell;
        self.stored[column] = stored;
        Ok(())
    }

    /// Returns the fingerprint.
    pub fn finish(mut self) -> io::Result<String> {
        self.end_row()?;
        self.fingerprint.finish()
    }

    fn end_row(&mut self) -> io::Result<()> {
        self.width = self.width.max(self.stored.len());
        self.merges.fill(self.row, &mut self.cells);
        let text_length: usize = self.cells.iter().map(|cell| cell.text.len()).sum();
        self.allowance.spend(self.width + text_length)?;

        self.fingerprint.add_row(&self.stored, self.width)?;
        self.sink.take(&self.cells, self.width)?;
        self.stored.clear();
        self.cells.clear();
        self.row += 1;
        Ok(())
    }
}
