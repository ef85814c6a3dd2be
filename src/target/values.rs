//! What the guards of `replace_by` ask about the staged values of some columns.
//!
//! `by` names staged columns. Values are compared as the commit's DELETE compares them,
//! so one with a NULL in it matches nothing.

use super::change::Change;
use super::spelling::value_names;
use super::sql::joined;
use super::traits::Target;
use crate::control::Lineage;
use crate::error::Result;

/// So many `values` each have this many rows in the table and in staging.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ValueRows {
    pub stored: u64,
    pub staged: u64,
    pub values: u64,
}

/// Where the table's rows with the staged values came from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Owners {
    /// Their `etl_load_id`s, in rising order. Rows without one are left out.
    Loads(Vec<i64>),
    /// The table has no `etl_load_id`.
    Unknown { rows: u64 },
}

/// The values that have fewer rows in staging than in the table, greatest loss first.
pub fn shrinking(
    change: &Change,
    target: &mut dyn Target,
    by: &[String],
) -> Result<Vec<ValueRows>> {
    if !table_has_columns(change, by) {
        return Ok(Vec::new());
    }
    let rows = target.rows(&shrinking_query(change, by), &[])?;
    let losses = rows.iter().map(|row| ValueRows {
        stored: row.int("stored_rows") as u64,
        staged: row.int("staged_rows") as u64,
        values: row.int("value_count") as u64,
    });
    Ok(losses.collect())
}

pub fn owners(change: &Change, target: &mut dyn Target, by: &[String]) -> Result<Owners> {
    if !table_has_columns(change, by) {
        return Ok(Owners::Loads(Vec::new()));
    }
    let sql = owners_query(change, by);
    if !table_has_load_ids(change) {
        let rows = target.number(&sql, &[])? as u64;
        return Ok(Owners::Unknown { rows });
    }
    let rows = target.rows(&sql, &[])?;
    let loads = rows.iter().filter_map(|row| row.optional_int("load_id"));
    Ok(Owners::Loads(loads.collect()))
}

/// The distinct staged values as text, in order. `None` if there are more than `most`.
pub fn distinct(
    change: &Change,
    target: &mut dyn Target,
    by: &[String],
    most: usize,
) -> Result<Option<Vec<Vec<String>>>> {
    if by.is_empty() {
        return Ok(Some(Vec::new()));
    }
    let rows = target.rows(&distinct_query(change, by, most), &[])?;
    if rows.len() > most {
        return Ok(None);
    }
    let mut values = Vec::new();
    for row in rows {
        values.push((0..row.width()).map(|column| row.text(column)).collect());
    }
    Ok(Some(values))
}

/// Grouped by the table's values in the end, since its collation may take two staged values for one.
pub fn shrinking_query(change: &Change, by: &[String]) -> String {
    let sql = change.spelling();
    let count = change.dialect.count();

    let stored = format!(
        "SELECT {values}, {count} AS stored_rows FROM {table} d WHERE {is_staged} GROUP BY {columns}",
        values = joined(by.iter().enumerate(), ", ", |(index, name)| {
            format!("d.{} AS v{index}", sql.column(name))
        }),
        table = sql.destination(),
        is_staged = sql.has_staged_values("d", by),
        columns = joined(by, ", ", |name| format!("d.{}", sql.column(name))),
    );
    let staged = format!(
        "SELECT {values}, {count} AS staged_rows FROM {table} s GROUP BY {columns}",
        values = sql.values("s", by),
        table = sql.staging_table(),
        columns = sql.comparables("s", by),
    );
    let same = joined(0..by.len(), " AND ", |index| {
        format!("o.v{index} = n.v{index}")
    });
    let stored_values = joined(0..by.len(), ", ", |index| format!("o.v{index}"));
    let losses = format!(
        "SELECT o.stored_rows AS stored_rows, SUM(n.staged_rows) AS staged_rows\n\
         FROM ({stored}) o\n\
         JOIN ({staged}) n ON {same}\n\
         GROUP BY {stored_values}, o.stored_rows HAVING o.stored_rows > SUM(n.staged_rows)"
    );
    format!(
        "SELECT stored_rows, staged_rows, {count} AS value_count FROM ({losses}) losses\n\
         GROUP BY stored_rows, staged_rows ORDER BY stored_rows - staged_rows DESC, stored_rows"
    )
}

/// Gives the loads of the rows with staged values, or their number if the table does not say.
pub fn owners_query(change: &Change, by: &[String]) -> String {
    let sql = change.spelling();
    let table = sql.destination();
    let is_staged = sql.has_staged_values("d", by);
    if table_has_load_ids(change) {
        let load_id = sql.column(Lineage::LoadId.column());
        format!(
            "SELECT DISTINCT d.{load_id} AS load_id FROM {table} d WHERE {is_staged} ORDER BY 1"
        )
    } else {
        let count = change.dialect.count();
        format!("SELECT {count} FROM {table} d WHERE {is_staged}")
    }
}

/// Gives one value more than `most`, if there is one.
pub fn distinct_query(change: &Change, by: &[String], most: usize) -> String {
    let sql = change.spelling();
    format!(
        "SELECT {names} FROM (SELECT DISTINCT {values} FROM {table} s WHERE {filled}) v ORDER BY {names} {limit}",
        names = value_names(by.len()),
        values = sql.values("s", by),
        table = sql.staging_table(),
        filled = sql.all_filled(by),
        limit = change.dialect.first_rows((most as u64).saturating_add(1)),
    )
}

/// A column that the commit has yet to add holds no values.
fn table_has_columns(change: &Change, by: &[String]) -> bool {
    let Some(table) = change.kept_table() else {
        return false;
    };
    !by.is_empty() && by.iter().all(|name| table.column(name).is_some())
}

fn table_has_load_ids(change: &Change) -> bool {
    change
        .kept_table()
        .is_some_and(|table| table.column(Lineage::LoadId.column()).is_some())
}
