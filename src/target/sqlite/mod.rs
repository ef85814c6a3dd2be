//! The embedded target.
//!
//! It keeps a rollback journal, which writes new pages once where a write-ahead log writes them twice,
//! and which works on a network share. Long writes stop now and then to let others in.

mod catalogue;
mod claims;
mod dialect;
mod feed;
mod writeback;

pub use dialect::SqliteSql;

use super::{Access, Batch, BulkTable, Datum, Dialect, Row, Table, TableName, Target};
use crate::convert::Charset;
use crate::error::{Error, Result, refuse};
use crate::progress::Progress;
use rusqlite::fallible_iterator::FallibleIterator;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, OpenFlags, Statement, ffi};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::{Duration, Instant};

/// How long a statement waits for another program to let go of the file.
const PATIENCE: Duration = Duration::from_secs(20);
/// How long staging keeps the file to itself.
const TURN: Duration = Duration::from_millis(750);

pub struct Sqlite {
    connection: Connection,
    path: PathBuf,
    progress: Progress,
    feed: feed::Feed,
    claims: claims::Claims,
    writeback: writeback::Writeback,
    /// How deep in `begin_writes` this is, and when its transaction began.
    writes: Option<(usize, Instant)>,
    in_transaction: bool,
}

impl Sqlite {
    pub fn open(path: &Path, access: Access, progress: Progress) -> Result<Self> {
        stop_counting_memory();
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = match access {
            Access::Write => {
                Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_CREATE)
            }
            Access::Read if path.exists() => Connection::open_with_flags(path, flags),
            Access::Read => Connection::open_in_memory(),
        };
        let connection =
            connection.map_err(|error| Error::Setup(format!("{}: {error}", path.display())))?;
        connection.set_prepared_statement_cache_capacity(64);
        let (feed, claims) = (feed::Feed::default(), claims::Claims::beside(path));
        let mut sqlite = Self {
            connection,
            path: path.to_owned(),
            progress: progress.clone(),
            feed,
            claims,
            writeback: Default::default(),
            writes: None,
            in_transaction: false,
        };
        sqlite.report_to(progress);
        // EXTRA also syncs the removal of the journal, so that no power cut undoes a commit whose file is archived.
        // Without the legacy rule, a rename fails while a view waits for the renamed table.
        let settings = "PRAGMA page_size = 32768; PRAGMA cache_size = -4000; PRAGMA synchronous = EXTRA; PRAGMA foreign_keys = ON; PRAGMA legacy_alter_table = ON;";
        sqlite.run(&format!(
            "{settings} PRAGMA query_only = {};",
            access == Access::Read
        ))?;
        Ok(sqlite)
    }

    fn run(&self, sql: &str) -> Result<()> {
        self.connection
            .execute_batch(sql)
            .map_err(|error| self.explain(error))
    }

    fn explain(&self, error: rusqlite::Error) -> Error {
        use ErrorCode::*;
        let path = self.path.display();
        match error.sqlite_error_code() {
            Some(OperationInterrupted | DatabaseBusy) if self.progress.is_cancelled() => {
                Error::Cancelled
            }
            Some(DatabaseBusy | DatabaseLocked) => {
                Error::Unavailable(format!("{path} is locked by another program"))
            }
            Some(
                DiskFull | SystemIoFailure | CannotOpen | ReadOnly | NotADatabase | DatabaseCorrupt,
            ) => Error::Setup(format!("{path}: {error}")),
            _ => match error {
                rusqlite::Error::SqlInputError { msg, .. } => Error::Database(msg),
                other => Error::Database(other.to_string()),
            },
        }
    }

    /// Some errors make SQLite roll back by itself. What follows must not run as if it had not.
    fn check_transaction(&self) -> Result<()> {
        if (self.in_transaction || self.writes.is_some()) && self.connection.is_autocommit() {
            return Err(Error::Database("the transaction ended early".into()));
        }
        Ok(())
    }

    fn take_turns(&mut self) -> Result<()> {
        if let Some((depth, _)) = self
            .writes
            .filter(|(_, since)| since.elapsed() > TURN && !self.in_transaction)
        {
            self.run("COMMIT")?;
            std::thread::sleep(Duration::from_millis(3));
            self.run("BEGIN IMMEDIATE")?;
            self.writes = Some((depth, Instant::now()));
        }
        Ok(())
    }
}

/// The count takes a global lock for every allocation, and nothing reads it.
fn stop_counting_memory() {
    static ONCE: Once = Once::new();
    // SAFETY: every connection is opened after this, so no other thread is in SQLite.
    ONCE.call_once(|| _ = unsafe { ffi::sqlite3_config(ffi::SQLITE_CONFIG_MEMSTATUS, 0) });
}

fn bind(statement: &mut Statement, parameters: &[Datum]) -> rusqlite::Result<()> {
    for index in 1..=statement.parameter_count() {
        let number = statement
            .parameter_name(index)
            .and_then(|name| name.strip_prefix("@P")?.parse::<usize>().ok());
        let value = match number.and_then(|number| parameters.get(number.checked_sub(1)?)) {
            None => {
                return Err(rusqlite::Error::InvalidParameterName(
                    statement.parameter_name(index).unwrap_or("?").into(),
                ));
            }
            Some(Datum::Null) => ValueRef::Null,
            Some(Datum::Int(number)) => ValueRef::Integer(*number),
            Some(Datum::Float(number)) => ValueRef::Real(*number),
            Some(Datum::Text(text)) => ValueRef::Text(text.as_bytes()),
        };
        statement.raw_bind_parameter(index, value)?;
    }
    Ok(())
}

fn datum(value: ValueRef) -> Datum {
    match value {
        ValueRef::Null => Datum::Null,
        ValueRef::Integer(number) => Datum::Int(number),
        ValueRef::Real(number) => Datum::Float(number),
        ValueRef::Text(text) => Datum::Text(String::from_utf8_lossy(text).into_owned()),
        ValueRef::Blob(bytes) => {
            Datum::Text(super::joined(bytes, "", |byte| format!("{byte:02X}")))
        }
    }
}

impl Target for Sqlite {
    fn dialect(&self) -> &'static dyn Dialect {
        &SqliteSql
    }

    fn report_to(&mut self, progress: Progress) {
        let (running, waiting, mut since) = (progress.clone(), progress.clone(), Instant::now());
        _ = self
            .connection
            .progress_handler(200_000, Some(move || running.is_cancelled()));
        _ = self.connection.busy_handler(Some(move |attempts| {
            if attempts == 0 {
                since = Instant::now();
            }
            if attempts == 1000 {
                let message = "waiting for another program to let go of the database";
                tracing::info!("{message}");
                waiting.update(|sample| sample.waiting = Some(message.into()));
            }
            std::thread::sleep(Duration::from_millis(1));
            since.elapsed() < PATIENCE && !waiting.is_cancelled()
        }));
        self.progress = progress;
    }

    fn query(
        &mut self,
        sql: &str,
        parameters: &[Datum],
        each: &mut dyn FnMut(Row) -> Result<()>,
    ) -> Result<()> {
        self.check_transaction()?;
        let explain = |error| self.explain(error);
        let mut statement = self.connection.prepare_cached(sql).map_err(explain)?;
        bind(&mut statement, parameters).map_err(explain)?;
        let width = statement.column_count();
        let mut rows = statement.raw_query();
        while let Some(row) = rows.next().map_err(explain)? {
            each(Row((0..width)
                .map(|index| row.get_ref(index).map_or(Datum::Null, datum))
                .collect()))?;
        }
        Ok(())
    }

    fn execute(&mut self, sql: &str, parameters: &[Datum]) -> Result<u64> {
        self.check_transaction()?;
        if parameters.is_empty() {
            self.run(sql)?;
        } else {
            self.query(sql, parameters, &mut |_| Ok(()))?;
        }
        Ok(self.connection.changes())
    }

    fn run_site_sql(&mut self, sql: &str, load: i64) -> Result<()> {
        let explain = |error| self.explain(error);
        let mut statements = rusqlite::Batch::new(&self.connection, sql);
        while let Some(mut statement) = statements.next().map_err(explain)? {
            let text = statement
                .expanded_sql()
                .unwrap_or_default()
                .trim()
                .to_lowercase();
            if ["commit", "end", "rollback", "begin"]
                .iter()
                .any(|word| text.starts_with(word))
            {
                refuse!(
                    "before_sql and after_sql run inside the commit's transaction, and cannot start or end one"
                );
            }
            if let Some(index) = statement.parameter_index("@load_id").map_err(explain)? {
                statement.raw_bind_parameter(index, load).map_err(explain)?;
            }
            statement
                .raw_query()
                .map(|_| Ok(()))
                .count()
                .map_err(explain)?;
        }
        self.check_transaction()
    }

    fn begin(&mut self, _subject: &str) -> Result<()> {
        self.check_transaction()?;
        self.run(if self.writes.is_some() {
            "SAVEPOINT landfall"
        } else {
            "BEGIN IMMEDIATE"
        })?;
        self.in_transaction = true;
        self.progress.update(|sample| sample.waiting = None);
        Ok(())
    }

    fn commit(&mut self) -> Result<()> {
        self.run(if self.writes.is_some() {
            "RELEASE landfall"
        } else {
            "COMMIT"
        })?;
        self.in_transaction = false;
        Ok(())
    }

    fn rollback(&mut self) {
        if std::mem::take(&mut self.in_transaction) {
            _ = self.run(if self.writes.is_some() {
                "ROLLBACK TO landfall; RELEASE landfall"
            } else {
                "ROLLBACK"
            });
        }
        // A failed widening may have left it on.
        _ = self.run("PRAGMA writable_schema = RESET");
    }

    fn begin_writes(&mut self) -> Result<bool> {
        self.writes = Some(match self.writes {
            Some((depth, since)) => (depth + 1, since),
            None => self.run("BEGIN IMMEDIATE").map(|()| (1, Instant::now()))?,
        });
        self.progress.update(|sample| sample.waiting = None);
        Ok(true)
    }

    fn end_writes(&mut self) -> Result<()> {
        let alive = self.check_transaction();
        self.writes = self
            .writes
            .filter(|(depth, _)| *depth > 1)
            .map(|(depth, since)| (depth - 1, since));
        if self.writes.is_some() {
            alive
        } else {
            alive
                .and_then(|()| self.run("COMMIT"))
                .inspect_err(|_| _ = self.run("ROLLBACK"))
        }
    }

    fn claim(&mut self, name: &str) -> Result<()> {
        self.claims.take(name)
    }

    fn release(&mut self, name: &str) {
        self.claims.release(name);
    }

    /// SQLite has no schemas, so `sales.orders` is one name.
    fn resolve(&mut self, name: &str) -> Result<TableName> {
        let name = TableName::parts(name).join(".");
        if dialect::is_own(&name) {
            refuse!("{name} is not a table for files: the name is Landfall's or SQLite's own");
        }
        Ok(TableName { schema: None, name })
    }

    fn describe(&mut self, name: &TableName) -> Result<Option<Table>> {
        catalogue::describe(self, name)
    }

    fn tables(&mut self, schema: Option<&str>) -> Result<Vec<String>> {
        let rows = (self as &mut dyn Target)
            .rows("SELECT name FROM sqlite_schema WHERE type = 'table'", &[])?;
        let prefix = schema.map_or(String::new(), |schema| format!("{schema}."));
        Ok(rows
            .iter()
            .map(|row| row.text(0))
            .filter(|name| !dialect::is_own(name))
            .filter_map(|name| name.strip_prefix(&prefix).map(String::from))
            .collect())
    }

    /// `Admin.dbo.Codes` is the table `Codes` in `Admin.db` beside the database.
    fn reach(&mut self, name: &str) -> Result<String> {
        let [database, _, table] = &TableName::parts(name)[..] else {
            return Ok(SqliteSql.quote(&TableName::parts(name).join(".")));
        };
        let path = self.path.with_file_name(format!("{database}.db"));
        if !path.is_file() {
            return Err(Error::Database(format!("there is no {}", path.display())));
        }
        if self.connection.is_readonly("elsewhere").is_err() {
            self.execute(
                "ATTACH DATABASE @P1 AS elsewhere",
                &[Datum::Text(path.to_string_lossy().into_owned())],
            )?;
        }
        Ok(format!("elsewhere.{}", SqliteSql.quote(table)))
    }

    fn charset(&self) -> Charset {
        Charset::Any
    }

    fn bulk(&mut self, table: &BulkTable, batches: &mut dyn Iterator<Item = Batch>) -> Result<()> {
        let sql = self
            .feed
            .statement(&self.connection, table)
            .map_err(|error| self.explain(error))?;
        for batch in batches {
            self.check_transaction()?;
            let rows = batch.rows();
            self.writeback.wrote(&self.path, batch.weight());
            self.feed.offer(batch);
            let written = self
                .connection
                .prepare_cached(&sql)
                .and_then(|mut insert| insert.execute([]))
                .map_err(|error| self.explain(error))?;
            if written != rows {
                refuse!("SQLite took {written} of {rows} rows");
            }
            self.take_turns()?;
        }
        Ok(())
    }

    /// `bulk` has compared every count, and no wire lies between.
    fn verify(&mut self, _table: &BulkTable, _rows: Option<u64>) -> Result<()> {
        Ok(())
    }

    fn diagnose(&mut self, _tables: &[TableName]) -> Result<Vec<(bool, String)>> {
        let writable = match self.path.exists() {
            true => self.connection.is_readonly("main") == Ok(false),
            false => tempfile::tempfile_in(crate::control::file::folder_of(&self.path)).is_ok(),
        };
        Ok(vec![
            (true, format!("SQLite {}", rusqlite::version())),
            (writable, format!("can write {}", self.path.display())),
        ])
    }
}
