//! A virtual table over one batch, so that a single INSERT … SELECT writes all of its rows.
//!
//! Its columns are `jump`, then `c0`, `c1` and so on for the cells, and its rowid is the row's place.

use crate::plan::{Batch, BulkTable, Cell};
use crate::target::sql::joined;
use rusqlite::types::ValueRef;
use rusqlite::vtab::{Context, Filters, IndexInfo, Module, VTab, VTabConnection, VTabCursor};
use rusqlite::{Connection, Result, ffi};
use std::borrow::Cow;
use std::collections::HashSet;
use std::ffi::{CStr, CString, c_int};
use std::sync::{Arc, Mutex, PoisonError};

/// The column that holds a row's place, or NULL where that is the next rowid anyway,
/// which SQLite finds without a search.
const JUMP: c_int = 0;

/// A connection's virtual tables: one for each number of columns.
#[derive(Default)]
pub(super) struct BatchTables {
    slot: Slot,
    widths: HashSet<usize>,
}

impl BatchTables {
    /// Makes the virtual table that `table` needs, and returns the statement for `write`.
    pub fn prepare(&mut self, connection: &Connection, table: &BulkTable) -> Result<String> {
        const MODULE: Module<BatchTable> = Module::eponymous_only_module();
        let width = table.columns.len();
        if self.widths.insert(width) {
            let setup = Setup {
                width,
                slot: self.slot.clone(),
            };
            connection.create_module(name_for(width).as_str(), &MODULE, Some(setup))?;
        }
        Ok(insert_statement(table))
    }

    /// Returns how many rows SQLite took.
    pub fn write(&self, connection: &Connection, insert: &str, batch: Batch) -> Result<usize> {
        self.slot.replace(batch);
        connection.prepare_cached(insert)?.execute([])
    }
}

/// OR FAIL spares the statement a journal of its own.
pub(super) fn insert_statement(table: &BulkTable) -> String {
    let mut columns = Vec::new();
    let mut values = Vec::new();
    if let Some(place) = &table.place {
        let value = if table.private { "jump" } else { "_rowid_" };
        columns.push(place.as_str());
        values.push(value.to_owned());
    }
    for (index, (name, _)) in table.columns.iter().enumerate() {
        columns.push(name);
        values.push(format!("c{index}"));
    }
    format!(
        "INSERT OR FAIL INTO {} ({}) SELECT {} FROM {}",
        table.name,
        columns.join(", "),
        values.join(", "),
        name_for(table.columns.len())
    )
}

fn name_for(width: usize) -> String {
    format!("landfall_feed_{width}")
}

/// Where a batch waits for the cursor that will read it.
#[derive(Clone, Default)]
struct Slot(Arc<Mutex<Batch>>);

impl Slot {
    fn replace(&self, batch: Batch) -> Batch {
        let mut held = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut held, batch)
    }
}

/// What a virtual table is made from.
#[derive(Clone, Default)]
struct Setup {
    width: usize,
    slot: Slot,
}

#[repr(C)]
struct BatchTable {
    base: ffi::sqlite3_vtab,
    setup: Setup,
}

// SAFETY: only SQLite touches the pointers in `base`, on the thread that has the connection.
unsafe impl Send for BatchTable {}

// SAFETY: the struct is `repr(C)` and starts with SQLite's own.
unsafe impl VTab for BatchTable {
    type Aux = Setup;
    type Cursor<'a> = Cursor;

    fn connect(
        _: &mut VTabConnection,
        setup: Option<&Setup>,
        _: &str,
        _: &str,
        _: &str,
        _: &[&str],
    ) -> Result<(Cow<'static, CStr>, Self)> {
        let setup = setup.cloned().unwrap_or_default();
        let cells = joined(0..setup.width, "", |index| format!(", c{index}"));
        let definition = CString::new(format!("CREATE TABLE batch (jump{cells})"))?;
        let table = Self {
            base: ffi::sqlite3_vtab::default(),
            setup,
        };
        Ok((definition.into(), table))
    }

    fn best_index(&self, _: &mut IndexInfo) -> Result<bool> {
        Ok(true)
    }

    fn open(&self) -> Result<Cursor> {
        Ok(Cursor {
            base: ffi::sqlite3_vtab_cursor::default(),
            batch: self.setup.slot.replace(Batch::default()),
            width: self.setup.width,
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
        // A column whose result is not set is NULL.
        if index == JUMP {
            let place = self.batch.places[self.row];
            let follows_on = self.row > 0 && self.batch.places[self.row - 1] + 1 == place;
            if follows_on {
                return Ok(());
            }
            return context.set_result(place);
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
