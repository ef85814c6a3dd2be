//! Runs the site's own SQL under an authorizer, which SQLite asks before it compiles each statement.

use super::handle::Handle;
use crate::error::{Error, Result};
use crate::target::row::Row;
use crate::target::site_sql::{controls_the_transaction, does_more_than_read};
use rusqlite::ErrorCode;
use rusqlite::fallible_iterator::FallibleIterator;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};

type Authorizer = fn(AuthContext<'_>) -> Authorization;

/// Runs `before_sql`, `after_sql` or `undo_sql`.
pub(super) fn run(handle: &mut Handle, sql: &str, load: i64) -> Result<()> {
    set_authorizer(handle, Some(deny_transactions))?;
    let outcome = run_statements(&handle.connection, sql, load);
    set_authorizer(handle, None)?;
    outcome.map_err(|error| explain(handle, error, controls_the_transaction))
}

/// Runs `check_sql`.
pub(super) fn query(
    handle: &mut Handle,
    sql: &str,
    each: &mut dyn FnMut(Row) -> Result<()>,
) -> Result<()> {
    set_authorizer(handle, Some(deny_hidden_effects))?;
    let outcome = read_only_query(handle, sql, each);
    set_authorizer(handle, None)?;
    outcome
}

fn run_statements(connection: &rusqlite::Connection, sql: &str, load: i64) -> rusqlite::Result<()> {
    let mut statements = rusqlite::Batch::new(connection, sql);
    while let Some(mut statement) = statements.next()? {
        if let Some(index) = statement.parameter_index("@load_id")? {
            statement.raw_bind_parameter(index, load)?;
        }
        // A statement does its work as its rows are read.
        let mut rows = statement.raw_query();
        while rows.next()?.is_some() {}
    }
    Ok(())
}

fn read_only_query(
    handle: &Handle,
    sql: &str,
    each: &mut dyn FnMut(Row) -> Result<()>,
) -> Result<()> {
    let mut statement = handle
        .connection
        .prepare(sql)
        .map_err(|error| explain(handle, error, does_more_than_read))?;
    if !statement.readonly() {
        return Err(does_more_than_read());
    }
    // It would read as NULL, and the rule would pass every row.
    if statement.parameter_count() > 0 {
        let name = statement.parameter_name(1).unwrap_or("?");
        return Err(Error::Database(format!("{name} has no value here")));
    }
    handle.read_rows(&mut statement, each)
}

fn set_authorizer(handle: &mut Handle, authorizer: Option<Authorizer>) -> Result<()> {
    let installed = handle.connection.authorizer(authorizer);
    installed.map_err(|error| handle.explain(error))
}

fn deny_transactions(context: AuthContext<'_>) -> Authorization {
    match context.action {
        AuthAction::Transaction { .. } | AuthAction::Savepoint { .. } => Authorization::Deny,
        _ => Authorization::Allow,
    }
}

/// Denies what changes the connection, though SQLite calls it read-only.
fn deny_hidden_effects(context: AuthContext<'_>) -> Authorization {
    match context.action {
        AuthAction::Attach { .. } | AuthAction::Detach { .. } | AuthAction::Pragma { .. } => {
            Authorization::Deny
        }
        _ => deny_transactions(context),
    }
}

fn explain(handle: &Handle, error: rusqlite::Error, refusal: fn() -> Error) -> Error {
    match error.sqlite_error_code() {
        Some(ErrorCode::AuthorizationForStatementDenied) => refusal(),
        _ => handle.explain(error),
    }
}
