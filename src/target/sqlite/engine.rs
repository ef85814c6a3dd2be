//! SQLite as a `Target`.

use super::batch_table::BatchTables;
use super::claims::Claims;
use super::dialect::{SqliteSql, is_reserved};
use super::handle::Handle;
use super::writeback::Writeback;
use super::{catalogue, site_sql};
use crate::convert::Charset;
use crate::error::{Error, Result, refuse};
use crate::plan::{Batch, BulkTable, Table, TableName};
use crate::progress::Progress;
use crate::target::dialect::SqlDialect;
use crate::target::row::{Datum, Row};
use crate::target::traits::{
    Access, Bulk, Catalogue, Connection, Finding, Locks, Reference, Transactions,
};
use std::path::Path;
use std::time::{Duration, Instant};

/// How long staging keeps the file to itself.
const TURN: Duration = Duration::from_millis(750);
/// Long enough for a waiting program to take the file.
const GAP_BETWEEN_TURNS: Duration = Duration::from_millis(3);
/// What another database is called while it is attached.
const ATTACHED: &str = "elsewhere";

pub struct Sqlite {
    handle: Handle,
    batch_tables: BatchTables,
    claims: Claims,
    writeback: Writeback,
    group: Option<Group>,
    in_transaction: bool,
}

/// One transaction of SQLite's, in which each of Landfall's is a savepoint.
struct Group {
    /// How many calls of `begin_group` have yet to be ended.
    depth: usize,
    turn_began: Instant,
}

impl Sqlite {
    pub fn open(path: &Path, access: Access, progress: Progress) -> Result<Self> {
        Ok(Self {
            handle: Handle::open(path, access, progress)?,
            batch_tables: BatchTables::default(),
            claims: Claims::beside(path),
            writeback: Writeback::default(),
            group: None,
            in_transaction: false,
        })
    }

    /// Some errors make SQLite roll back by itself. What follows must not run as if it had not.
    fn check_transaction(&self) -> Result<()> {
        let expects_one = self.in_transaction || self.group.is_some();
        if expects_one && self.handle.connection.is_autocommit() {
            return Err(Error::Database("the transaction ended early".into()));
        }
        Ok(())
    }

    /// Lets other programs at the file once the group has had it for a turn.
    fn take_turns(&mut self) -> Result<()> {
        let Some(group) = &mut self.group else {
            return Ok(());
        };
        if self.in_transaction || group.turn_began.elapsed() <= TURN {
            return Ok(());
        }
        self.handle.run("COMMIT")?;
        std::thread::sleep(GAP_BETWEEN_TURNS);
        self.handle.begin()?;
        group.turn_began = Instant::now();
        Ok(())
    }

    fn is_writable(&self) -> bool {
        let path = &self.handle.path;
        if path.exists() {
            self.handle.connection.is_readonly("main") == Ok(false)
        } else {
            tempfile::tempfile_in(crate::control::file::folder_of(path)).is_ok()
        }
    }

    /// Attaches the database called `name` in the folder of this one.
    fn attach(&mut self, name: &str) -> Result<()> {
        let path = self.handle.path.with_file_name(format!("{name}.db"));
        if !path.is_file() {
            return Err(Error::Database(format!("there is no {}", path.display())));
        }
        // The question has no answer for a name that is not attached.
        let is_attached = self.handle.connection.is_readonly(ATTACHED).is_ok();
        if !is_attached {
            let path = Datum::Text(path.to_string_lossy().into_owned());
            self.execute(&format!("ATTACH DATABASE @P1 AS {ATTACHED}"), &[path])?;
        }
        Ok(())
    }
}

impl Connection for Sqlite {
    fn dialect(&self) -> &'static dyn SqlDialect {
        &SqliteSql
    }

    fn report_to(&mut self, progress: Progress) -> Progress {
        self.handle.report_to(progress)
    }

    fn query(
        &mut self,
        sql: &str,
        parameters: &[Datum],
        each: &mut dyn FnMut(Row) -> Result<()>,
    ) -> Result<()> {
        self.check_transaction()?;
        self.handle.query(sql, parameters, each)
    }

    fn execute(&mut self, sql: &str, parameters: &[Datum]) -> Result<u64> {
        self.check_transaction()?;
        if parameters.is_empty() {
            self.handle.run(sql)?;
        } else {
            self.handle.query(sql, parameters, &mut |_| Ok(()))?;
        }
        Ok(self.handle.connection.changes())
    }

    fn run_site_sql(&mut self, sql: &str, load: i64) -> Result<()> {
        self.check_transaction()?;
        site_sql::run(&mut self.handle, sql, load)?;
        self.check_transaction()
    }

    fn query_site_sql(&mut self, sql: &str, each: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
        self.check_transaction()?;
        site_sql::query(&mut self.handle, sql, each)
    }
}

impl Transactions for Sqlite {
    /// SQLite has one writer at a time, whatever the subject.
    fn begin(&mut self, _subject: &str) -> Result<()> {
        self.check_transaction()?;
        if self.group.is_some() {
            self.handle.run("SAVEPOINT landfall")?;
        } else {
            self.handle.begin()?;
        }
        self.in_transaction = true;
        Ok(())
    }

    fn commit(&mut self) -> Result<()> {
        if self.group.is_some() {
            self.handle.run("RELEASE landfall")?;
        } else {
            self.handle.run("COMMIT")?;
        }
        self.in_transaction = false;
        Ok(())
    }

    fn rollback(&mut self) {
        if !self.in_transaction {
            return;
        }
        self.in_transaction = false;
        if self.group.is_some() {
            self.handle
                .clean_up("ROLLBACK TO landfall; RELEASE landfall");
        } else {
            self.handle.clean_up("ROLLBACK");
        }
        // A failed widening may have left it on.
        self.handle.clean_up("PRAGMA writable_schema = RESET");
    }

    fn begin_group(&mut self) -> Result<bool> {
        if let Some(group) = &mut self.group {
            group.depth += 1;
        } else {
            self.handle.begin()?;
            self.group = Some(Group {
                depth: 1,
                turn_began: Instant::now(),
            });
        }
        Ok(true)
    }

    fn end_group(&mut self) -> Result<()> {
        let still_open = self.check_transaction();
        if let Some(group) = &mut self.group
            && group.depth > 1
        {
            group.depth -= 1;
            return still_open;
        }
        self.group = None;
        still_open?;
        let committed = self.handle.run("COMMIT");
        if committed.is_err() {
            self.handle.clean_up("ROLLBACK");
        }
        committed
    }
}

impl Locks for Sqlite {
    fn claim(&mut self, name: &str) -> Result<()> {
        self.claims.take(name)
    }

    fn release(&mut self, name: &str) {
        self.claims.release(name);
    }
}

impl Catalogue for Sqlite {
    /// SQLite has no schemas, so `sales.orders` is one name.
    fn resolve(&mut self, name: &str) -> Result<TableName> {
        let name = TableName::parts(name).join(".");
        if is_reserved(&name) {
            refuse!("{name} is not a table for files: the name is Landfall's or SQLite's own");
        }
        Ok(TableName { schema: None, name })
    }

    fn describe(&mut self, name: &TableName) -> Result<Option<Table>> {
        catalogue::describe(self, name)
    }

    fn references_to(&mut self, name: &TableName) -> Result<Vec<Reference>> {
        catalogue::references_to(self, name)
    }

    fn tables(&mut self, schema: Option<&str>) -> Result<Vec<String>> {
        catalogue::tables(self, schema)
    }

    /// `Admin.dbo.Codes` is the table `Codes` in `Admin.db` beside the database.
    fn reach(&mut self, name: &str) -> Result<String> {
        let parts = TableName::parts(name);
        let [database, _schema, table] = parts.as_slice() else {
            return Ok(SqliteSql.quote(&parts.join(".")));
        };
        self.attach(database)?;
        Ok(format!("{ATTACHED}.{}", SqliteSql.quote(table)))
    }

    fn charset(&self) -> Charset {
        Charset::Any
    }

    fn diagnose(&mut self, _tables: &[TableName]) -> Result<Vec<Finding>> {
        let path = self.handle.path.display();
        Ok(vec![
            Finding::fact(format!("SQLite {}", rusqlite::version())),
            Finding::permission(self.is_writable(), &format!("write {path}")),
        ])
    }
}

impl Bulk for Sqlite {
    fn bulk(&mut self, table: &BulkTable, batches: &mut dyn Iterator<Item = Batch>) -> Result<()> {
        let insert = self
            .batch_tables
            .prepare(&self.handle.connection, table)
            .map_err(|error| self.handle.explain(error))?;
        for batch in batches {
            self.check_transaction()?;
            let rows = batch.rows();
            self.writeback.wrote(&self.handle.path, batch.weight());
            let written = self
                .batch_tables
                .write(&self.handle.connection, &insert, batch)
                .map_err(|error| self.handle.explain(error))?;
            if written != rows {
                refuse!("SQLite took {written} of {rows} rows");
            }
            self.take_turns()?;
        }
        Ok(())
    }

    /// `bulk` has compared every count, and no network lies between.
    fn verify(&mut self, _table: &BulkTable, _rows: Option<u64>) -> Result<()> {
        Ok(())
    }
}
