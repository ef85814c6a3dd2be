//! Reads a control table as plain rows.

use super::Target;
use crate::config::ControlTable;
use crate::control::table::Row;
use crate::error::{Error, Result};

/// Every row, with its version.
pub fn read(target: &mut dyn Target, table: &ControlTable) -> Result<Vec<(String, Row)>> {
    let names = &table.columns;
    let columns = [
        &names.version,
        &names.code,
        &names.field,
        &names.data_item,
        &names.data_type,
        &names.length,
    ];
    // With the alias, SQLite cannot take a misspelt name for a string.
    let columns = super::joined(columns, ", ", |name| {
        format!("t.{}", target.dialect().quote(name))
    });
    let rows = target
        .reach(&table.name)
        .and_then(|name| target.rows(&format!("SELECT {columns} FROM {name} t"), &[]));
    let rows = rows.map_err(|error| match error {
        Error::Database(problem) => Error::Setup(format!(
            "the control table {} cannot be read: {problem}",
            table.name
        )),
        other => other,
    })?;
    let plain = |row: super::Row| {
        let text = |index| row.text(index).trim().to_owned();
        (
            text(0),
            Row {
                code: text(1),
                field: row.int(2),
                item: text(3),
                type_word: text(4),
                length: text(5),
            },
        )
    };
    Ok(rows.into_iter().map(plain).collect())
}
