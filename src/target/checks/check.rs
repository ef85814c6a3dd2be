//! Runs one check, and reads the rows that fail it.

use crate::convert::Cause;
use crate::error::{Error, Result, refuse};
use crate::target::row::Row;
use crate::target::sql::joined;
use crate::target::traits::Target;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq)]
pub struct Check {
    pub cause: Cause,
    pub(super) query: Query,
}

/// A staged row that fails a check.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub place: i64,
    pub column: Option<String>,
    pub value: String,
    pub reason: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Query {
    /// Gives each failing row's place, then its values in `columns`.
    Key {
        columns: Vec<String>,
        sql: String,
        /// A quicker query that counts something whenever `sql` would find a row.
        probe: Option<String>,
    },
    /// The site's `check_sql`, which gives a place, a column and a reason from a view of staging.
    Rule {
        create_view: String,
        sql: String,
        drop_view: String,
    },
}

impl Check {
    /// All that it may run, in order.
    pub fn statements(self) -> impl Iterator<Item = String> {
        let statements = match self.query {
            Query::Key {
                sql, probe: None, ..
            } => vec![sql],
            Query::Key {
                sql,
                probe: Some(probe),
                ..
            } => vec![probe, sql],
            Query::Rule {
                create_view,
                sql,
                drop_view,
            } => vec![create_view, sql, drop_view],
        };
        statements.into_iter()
    }

    pub fn run(
        &self,
        target: &mut dyn Target,
        each: &mut dyn FnMut(Failure) -> Result<()>,
    ) -> Result<()> {
        match &self.query {
            Query::Key {
                columns,
                sql,
                probe,
            } => {
                if let Some(probe) = probe
                    && target.number(probe, &[])? == 0
                {
                    return Ok(());
                }
                target.query(sql, &[], &mut |row| each(key_failure(columns, &row)))
            }
            Query::Rule {
                create_view,
                sql,
                drop_view,
            } => {
                target.execute(create_view, &[])?;
                let found = target.query_site_sql(sql, &mut |row| each(rule_failure(&row)?));
                let dropped = target.execute(drop_view, &[]);
                found.map_err(blame_check_sql)?;
                dropped?;
                Ok(())
            }
        }
    }
}

fn key_failure(columns: &[String], row: &Row) -> Failure {
    let value = joined(1..row.width(), ", ", |position| {
        row.optional_text(position).unwrap_or("NULL".into())
    });
    Failure {
        place: row.int(0),
        column: Some(columns.join(", ")),
        value,
        reason: None,
    }
}

/// The site names its columns as it likes, so they go by position.
fn rule_failure(row: &Row) -> Result<Failure> {
    let Some(place) = row.optional_int(0) else {
        refuse!("check_sql must select etl_line, a column name and a reason");
    };
    Ok(Failure {
        place,
        column: row.optional_text(1),
        value: String::new(),
        reason: row.optional_text(2),
    })
}

fn blame_check_sql(error: Error) -> Error {
    match error {
        Error::Database(problem) => Error::Database(format!("check_sql: {problem}")),
        other => other,
    }
}
