//! What Landfall asks of a database engine.

use super::dialect::SqlDialect;
use super::row::{Datum, Row};
use crate::convert::Charset;
use crate::error::Result;
use crate::plan::{Batch, BulkTable, ForeignKey, Table, TableName};
use crate::progress::Progress;
use serde::Serialize;

/// A whole engine.
pub trait Target: Connection + Transactions + Locks + Catalogue + Bulk + Send {}

impl<T: Connection + Transactions + Locks + Catalogue + Bulk + Send> Target for T {}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Creates and changes nothing.
    Read,
    Write,
}

/// Runs statements. Their parameters are `@P1`, `@P2` and so on.
pub trait Connection {
    fn dialect(&self) -> &'static dyn SqlDialect;

    /// Opens the connection now, if it is one that opens at its first use.
    fn connect(&mut self) -> Result<()> {
        Ok(())
    }

    /// Statements will show their waits in `progress` and stop when it is cancelled.
    /// Returns the one that they reported to before.
    fn report_to(&mut self, progress: Progress) -> Progress;

    fn query(
        &mut self,
        sql: &str,
        parameters: &[Datum],
        each: &mut dyn FnMut(Row) -> Result<()>,
    ) -> Result<()>;

    /// Returns how many rows the last statement changed.
    fn execute(&mut self, sql: &str, parameters: &[Datum]) -> Result<u64>;

    /// Runs the site's own statements with `@load_id` bound. They cannot end the open transaction.
    fn run_site_sql(&mut self, sql: &str, load: i64) -> Result<()>;

    /// Runs the site's own query. It can neither write nor end a transaction.
    fn query_site_sql(&mut self, sql: &str, each: &mut dyn FnMut(Row) -> Result<()>) -> Result<()>;

    fn rows(&mut self, sql: &str, parameters: &[Datum]) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        self.query(sql, parameters, &mut |row| {
            rows.push(row);
            Ok(())
        })?;
        Ok(rows)
    }

    /// The first value of a query's first row, or 0 if there is none.
    fn number(&mut self, sql: &str, parameters: &[Datum]) -> Result<i64> {
        let rows = self.rows(sql, parameters)?;
        Ok(rows.first().map_or(0, |row| row.int(0)))
    }

    /// One of Landfall's own tables, quoted.
    fn own(&self, name: &str) -> String {
        self.dialect().quote_own(name)
    }
}

/// What `Transaction` is made of, and groups of transactions that share one sync of the disk.
pub trait Transactions {
    /// Starts a transaction, after any other that was started for the same `subject`.
    fn begin(&mut self, subject: &str) -> Result<()>;

    fn commit(&mut self) -> Result<()>;

    /// Works after a cancel too.
    fn rollback(&mut self);

    /// Until the matching `end_group`, the engine may put off making writes durable.
    /// Returns whether it does.
    fn begin_group(&mut self) -> Result<bool>;

    fn end_group(&mut self) -> Result<()>;
}

/// Named locks that keep colleagues apart, and end with the process.
pub trait Locks {
    /// Fails with `Error::Later` if a colleague has the lock.
    fn claim(&mut self, name: &str) -> Result<()>;

    /// Works after a cancel too.
    fn release(&mut self, name: &str);
}

/// What the database knows about itself.
pub trait Catalogue {
    /// The name with its schema, as the database would find it.
    fn resolve(&mut self, name: &str) -> Result<TableName>;

    fn describe(&mut self, name: &TableName) -> Result<Option<Table>>;

    /// The enabled foreign keys that point at a table, its own included.
    fn references_to(&mut self, name: &TableName) -> Result<Vec<Reference>>;

    /// The users' tables of a schema.
    fn tables(&mut self, schema: Option<&str>) -> Result<Vec<String>>;

    /// A table that may be in another database, ready to be selected from.
    fn reach(&mut self, name: &str) -> Result<String>;

    /// What a new `varchar` column would hold.
    fn charset(&self) -> Charset;

    /// Checks the engine's version, and the permissions that loading `tables` takes.
    fn diagnose(&mut self, tables: &[TableName]) -> Result<Vec<Finding>>;
}

/// Writes many rows quickly.
pub trait Bulk {
    /// A second connection that can write rows while this one works, if the engine allows that.
    /// It opens at its first use.
    fn another(&self) -> Option<Box<dyn Target>> {
        None
    }

    fn bulk(&mut self, table: &BulkTable, batches: &mut dyn Iterator<Item = Batch>) -> Result<()>;

    /// How many bytes of other rows should gather before a `bulk` is interrupted to write them.
    fn side_buffer(&self) -> usize {
        256 << 10
    }

    /// Fails unless `table` holds what `bulk` was given for it, and `rows` rows if that is known.
    fn verify(&mut self, table: &BulkTable, rows: Option<u64>) -> Result<()>;

    /// Forgets what `bulk` was given for `table`, so that it can be filled again.
    fn forget(&mut self, _table: &BulkTable) {}
}

/// A foreign key, and the table that has it.
#[derive(Debug, Clone, PartialEq)]
pub struct Reference {
    pub child: TableName,
    pub key: ForeignKey,
}

/// One line of `landfall doctor`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    pub ok: bool,
    pub message: String,
}

impl Finding {
    pub(super) fn fact(message: String) -> Self {
        Self { ok: true, message }
    }

    /// Says "can …" or "cannot …".
    pub(super) fn permission(is_granted: bool, action: &str) -> Self {
        let verb = if is_granted { "can" } else { "cannot" };
        Self {
            ok: is_granted,
            message: format!("{verb} {action}"),
        }
    }
}
