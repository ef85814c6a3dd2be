//! What a load needs to know of its destination beyond the plan.

use crate::config::{Config, Database};
use crate::control::{Entry, Mode};
use crate::convert::SqlType;
use crate::error::Result;
use crate::ledger::Detail;
use crate::plan::{Destination, Form, Table};
use crate::target;

/// For when there is no database to ask.
pub fn unknown_destination(config: &Config) -> Destination {
    let form: fn(SqlType) -> Form = match config.target {
        Database::Sqlite(_) => |sql_type| sqlite().form(sql_type),
        Database::SqlServer(_) => |sql_type| sql_server().form(sql_type),
    };
    Destination {
        name: Default::default(),
        table: None,
        raw_table: None,
        charset: Default::default(),
        settled: Default::default(),
        settled_under: None,
        date_order: config.date_order,
        form,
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
    if entry.mode == Mode::Recreate {
        return None;
    }
    let table = destination.table.as_ref()?;
    let own = table.column(column)?;
    let old = own.sql_type?;
    if !to.holds(old) || old.holds(to) {
        return None;
    }
    Some(target::dialect(&config.target).widen(table, own, to))
}

/// Whether what a load checked its cells against still holds. A table made since may be just the one it would have made.
pub(crate) fn still_fits(table: Option<&Table>, detail: &Detail) -> bool {
    let takes_all = |table: &Table| {
        detail.staging.columns.iter().all(|own| {
            table
                .column(&own.name)
                .is_some_and(|column| column.fits(own))
        })
    };
    shape(table, &detail.entry) == detail.table_shape
        || (detail.table_shape.is_empty() && table.is_some_and(takes_all))
}

/// Changes whenever a column does.
pub(crate) fn shape(table: Option<&Table>, entry: &Entry) -> String {
    let mut shape = String::new();
    if let Some(table) = table
        && entry.mode != Mode::Recreate
    {
        for column in &table.columns {
            let name = column.name.to_lowercase();
            let sql_type = column.sql_type.map_or("any".into(), String::from);
            shape += &format!("{name} {sql_type} {};", column.nullable);
        }
    }
    shape
}

pub(super) fn dialect_of(destination: &Destination) -> &'static dyn target::SqlDialect {
    match (destination.form)(SqlType::Int) {
        Form::Number => sqlite(),
        Form::Native | Form::Spelled => sql_server(),
    }
}

fn sqlite() -> &'static dyn target::SqlDialect {
    target::dialect(&Database::Sqlite(Default::default()))
}

fn sql_server() -> &'static dyn target::SqlDialect {
    target::dialect(&Database::SqlServer(String::new()))
}
