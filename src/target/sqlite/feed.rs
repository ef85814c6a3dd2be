//! A virtual table over one batch, so that a single INSERT … SELECT writes all of its rows.

use crate::target::{Batch, BulkTable, Cell, joined};
use rusqlite::types::ValueRef;
use rusqlite::vtab::{Context, Filters, IndexInfo, Module, VTab, VTabConnection, VTabCursor};
use rusqlite::{Connection, Result, ffi};
use std::borrow::Cow;
use std::collections::HashSet;
use std::ffi::{CStr, CString, c_int};
use std::sync::{Arc, Mutex, PoisonError};

type Slot = Arc<Mutex<Batch>>;

#[derive(Default)]
pub(super) struct Feed {
    slot: Slot,
    /// There is a virtual table for each width.
    widths: HashSet<usize>,
}

impl Feed {
    /// The statement that writes the offered batch into `table`.
    pub fn statement(&mut self, connection: &Connection, table: &BulkTable) -> Result<String> {
        const MODULE: Module<FeedTable> = Module::eponymous_only_module();
        let width = table.columns.len();
        let feed = format!("landfall_feed_{width}");
        if self.widths.insert(width) {
            connection.create_module(feed.as_str(), &MODULE, Some((width, self.slot.clone())))?;
        }
        Ok(insert(table))
    }

    pub fn offer(&self, batch: Batch) {
        *self.slot.lock().unwrap_or_else(PoisonError::into_inner) = batch;
    }
}

/// OR FAIL spares the statement a journal of its own.
pub(super) fn insert(table: &BulkTable) -> String {
    let width = table.columns.len();
    let place = table.place.iter().map(|place| {
        (
            place,
            if table.private { "jump" } else { "_rowid_" }.to_owned(),
        )
    });
    let cells = table
        .columns
        .iter()
        .enumerate()
        .map(|(index, (name, _))| (name, format!("c{index}")));
    let (columns, values): (Vec<&str>, Vec<String>) = place
        .chain(cells)
        .map(|(name, value)| (name.as_str(), value))
        .unzip();
    format!(
        "INSERT OR FAIL INTO {} ({}) SELECT {} FROM landfall_feed_{width}",
        table.name,
        columns.join(", "),
        values.join(", ")
    )
}

#[repr(C)]
struct FeedTable {
    base: ffi::sqlite3_vtab,
    width: usize,
    slot: Slot,
}

// SAFETY: only SQLite touches the pointers in `base`, on the thread that has the connection.
unsafe impl Send for FeedTable {}

// SAFETY: the struct is `repr(C)` and starts with SQLite's own.
unsafe impl VTab for FeedTable {
    type Aux = (usize, Slot);
    type Cursor<'a> = Cursor;

    fn connect(
        _: &mut VTabConnection,
        aux: Option<&Self::Aux>,
        _: &str,
        _: &str,
        _: &str,
        _: &[&str],
    ) -> Result<(Cow<'static, CStr>, Self)> {
        let (width, slot) = aux.cloned().unwrap_or_default();
        let definition = CString::new(format!(
            "CREATE TABLE feed (jump{})",
            joined(0..width, "", |index| format!(", c{index}"))
        ))?;
        Ok((
            definition.into(),
            Self {
                base: ffi::sqlite3_vtab::default(),
                width,
                slot,
            },
        ))
    }

    fn best_index(&self, _: &mut IndexInfo) -> Result<bool> {
        Ok(true)
    }

    fn open(&self) -> Result<Cursor> {
        let batch = std::mem::take(&mut *self.slot.lock().unwrap_or_else(PoisonError::into_inner));
        Ok(Cursor {
            base: ffi::sqlite3_vtab_cursor::default(),
            batch,
            width: self.width,
            row: 0,
        })
    }
}

#[repr(C)]
struct Cursor {
    base: ffi::sqlite3_vtab_cursor,
    batch: Batch,
    width: usize,
    row: usize,
}

// SAFETY: the struct is `repr(C)` and starts with SQLite's own.
unsafe impl VTabCursor for Cursor {
    fn filter(&mut self, _: c_int, _: Option<&CStr>, _: &Filters<'_>) -> Result<()> {
        self.row = 0;
        Ok(())
    }

    fn next(&mut self) -> Result<()> {
        self.row += 1;
        Ok(())
    }

    fn eof(&self) -> bool {
        self.row >= self.batch.rows()
    }

    #[inline]
    fn column(&self, context: &mut Context, index: c_int) -> Result<()> {
        // `jump` is the row's place, or NULL where that is the next rowid anyway, which SQLite finds without a search.
        if index == 0 {
            let place = self.batch.places[self.row];
            return if self.row > 0 && self.batch.places[self.row - 1] + 1 == place {
                Ok(())
            } else {
                context.set_result(place)
            };
        }
        match self.batch.cells[self.row * self.width + index as usize - 1] {
            Cell::Null => Ok(()),
            Cell::Int(number) => context.set_result(number),
            Cell::Float(number) => context.set_result(number),
            Cell::Text(start, end) => {
                context.set_result(ValueRef::Text(self.batch.slice(start, end)))
            }
            Cell::Binary(start, end) => {
                context.set_result(ValueRef::Blob(self.batch.slice(start, end)))
            }
            Cell::Moment { .. } => Err(rusqlite::Error::ModuleError(
                "dates reach SQLite as text".into(),
            )),
        }
    }

    fn rowid(&self) -> Result<i64> {
        Ok(self.batch.places[self.row])
    }
}
