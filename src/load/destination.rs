//! Where an entry's rows go, and whether that is still as a staged load found it.

use super::context::Context;
use crate::config::Config;
use crate::control::{Entry, Mode};
use crate::convert::SqlType;
use crate::error::Result;
use crate::ledger::Detail;
use crate::plan::{Destination, StagedColumn, Table};
use crate::target::{self, Target};

/// For when there is no database to ask.
pub fn unknown_destination(config: &Config) -> Destination {
    Destination {
        name: Default::default(),
        table: None,
        raw_table: None,
        charset: Default::default(),
        settled: Default::default(),
        settled_under: None,
        date_order: config.date_order,
        form: target::form_of(&config.target),
    }
}

/// The statement that it takes for `column` to hold `to`, if it does not already.
pub fn widening(
    config: &Config,
    destination: &Destination,
    entry: &Entry,
    column: &str,
    to: SqlType,
) -> Option<Result<String>> {
    let table = kept_table(destination.table.as_ref(), entry)?;
    let column = table.column(column)?;
    let from = column.sql_type?;
    if !to.holds(from) || from.holds(to) {
        return None;
    }
    Some(target::dialect(&config.target).widen(table, column, to))
}

/// What the database and the entry's earlier loads have to say about its next file.
pub(super) fn destination(
    context: &Context,
    target: &mut dyn Target,
    entry: &Entry,
) -> Result<Destination> {
    let mut destination = unknown_destination(&context.config);
    destination.name = target.resolve(&entry.table)?;
    destination.table = target.describe(&destination.name)?;
    destination.charset = target.charset();
    if entry.keep_raw {
        destination.raw_table = target.describe(&destination.name.raw())?;
    }
    let loads = context.ledger.loads(target);
    if let Some(last) = loads.last_detail(&destination.name.key(), entry.name())? {
        let delimiter = last
            .layouts
            .first()
            .and_then(|layout| layout.dialect.delimiter());
        destination.settled_under = delimiter.map(String::from);
        destination.settled = last.conventions;
    }
    Ok(destination)
}

/// Whether `table` is what a load checked its cells against.
pub(super) fn still_fits(table: Option<&Table>, entry: &Entry, detail: &Detail) -> bool {
    if shape(table, entry) == detail.table_shape {
        return true;
    }
    // A table that was made since may be just the one that this load would have made.
    let Some(table) = table else {
        return false;
    };
    let takes = |staged: &StagedColumn| {
        let column = table.column(&staged.name);
        column.is_some_and(|column| column.fits(staged))
    };
    detail.table_shape.is_empty() && detail.staging.columns.iter().all(takes)
}

/// Changes whenever a column does. The ledger stores it.
pub(super) fn shape(table: Option<&Table>, entry: &Entry) -> String {
    let mut shape = String::new();
    if let Some(table) = kept_table(table, entry) {
        for column in &table.columns {
            let name = column.name.to_lowercase();
            let sql_type = column.sql_type.map_or("any".into(), String::from);
            shape += &format!("{name} {sql_type} {};", column.nullable);
        }
    }
    shape
}

/// The table, unless the entry makes it anew.
pub(super) fn kept_table<'a>(table: Option<&'a Table>, entry: &Entry) -> Option<&'a Table> {
    match entry.mode {
        Mode::Recreate => None,
        Mode::Append | Mode::Replace | Mode::Merge => table,
    }
}
