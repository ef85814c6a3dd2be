//! Reads a control table as plain rows.

use super::row::Row;
use super::sql::joined;
use super::traits::Target;
use crate::config::ControlTable;
use crate::control;
use crate::error::{Error, Result};

/// Every row, with its version.
pub fn read(
    target: &mut dyn Target,
    table: &ControlTable,
) -> Result<Vec<(String, control::table::Row)>> {
    match select(target, table) {
        Ok(rows) => Ok(rows.iter().map(versioned).collect()),
        Err(Error::Database(problem)) => Err(Error::Setup(format!(
            "the control table {} cannot be read: {problem}",
            table.name
        ))),
        Err(other) => Err(other),
    }
}

fn select(target: &mut dyn Target, table: &ControlTable) -> Result<Vec<Row>> {
    let names = &table.columns;
    let columns = [
        (&names.version, "table_version"),
        (&names.code, "code"),
        (&names.field, "field"),
        (&names.data_item, "item"),
        (&names.data_type, "type_word"),
        (&names.length, "item_length"),
    ];
    // With `t.` before it, SQLite cannot take a misspelt name for a string.
    let columns = joined(columns, ", ", |(name, alias)| {
        format!("t.{} AS {alias}", target.dialect().quote(name))
    });
    let name = target.reach(&table.name)?;
    target.rows(&format!("SELECT {columns} FROM {name} t"), &[])
}

fn versioned(row: &Row) -> (String, control::table::Row) {
    let trimmed = |column: &str| row.text(column).trim().to_owned();
    let plain = control::table::Row {
        code: trimmed("code"),
        field: row.int("field"),
        item: trimmed("item"),
        type_word: trimmed("type_word"),
        length: trimmed("item_length"),
    };
    (trimmed("table_version"), plain)
}
