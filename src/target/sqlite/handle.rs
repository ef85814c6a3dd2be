//! The open database file: runs statements, waits for other programs, and explains errors.

use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::target::row::{Datum, Row};
use crate::target::traits::Access;
use rusqlite::types::ValueRef;
use rusqlite::{ErrorCode, OpenFlags, Statement, ffi};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

/// How long a statement waits for another program to let go of the file.
const PATIENCE: Duration = Duration::from_secs(20);
const PAUSE_BETWEEN_ATTEMPTS: Duration = Duration::from_millis(1);
const ATTEMPTS_BEFORE_SAYING_SO: i32 = 1000;
/// How many steps of SQLite's virtual machine run between looks for a cancel.
const STEPS_BETWEEN_LOOKS: i32 = 200_000;
const CACHED_STATEMENTS: usize = 64;

const SETTINGS: [&str; 5] = [
    "PRAGMA page_size = 32768",
    "PRAGMA cache_size = -4000",
    // This also syncs the removal of the journal, so that no power cut undoes a commit whose file is archived.
    "PRAGMA synchronous = EXTRA",
    "PRAGMA foreign_keys = ON",
    // Without this, a rename fails while a view waits for the renamed table.
    "PRAGMA legacy_alter_table = ON",
];

pub(super) struct Handle {
    pub connection: rusqlite::Connection,
    pub path: PathBuf,
    progress: Progress,
}

impl Handle {
    pub fn open(path: &Path, access: Access, progress: Progress) -> Result<Self> {
        stop_counting_memory();
        let connection = open_file(path, access)
            .map_err(|error| Error::Setup(format!("{}: {error}", path.display())))?;
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        let mut handle = Self {
            connection,
            path: path.to_owned(),
            progress: Progress::default(),
        };
        handle.report_to(progress);
        handle.run(&SETTINGS.join(";"))?;
        if access == Access::Read {
            handle.run("PRAGMA query_only = ON")?;
        }
        Ok(handle)
    }

    pub fn report_to(&mut self, progress: Progress) -> Progress {
        let watched = progress.clone();
        let is_cancelled = move || watched.is_cancelled();
        let installed = self
            .connection
            .progress_handler(STEPS_BETWEEN_LOOKS, Some(is_cancelled))
            .and(self.connection.busy_handler(Some(waiter(progress.clone()))));
        if let Err(error) = installed {
            tracing::warn!("SQLite will not notice a cancel: {error}");
        }
        std::mem::replace(&mut self.progress, progress)
    }

    /// Runs statements that take no parameters.
    pub fn run(&self, sql: &str) -> Result<()> {
        self.connection
            .execute_batch(sql)
            .map_err(|error| self.explain(error))
    }

    /// Runs a statement that tidies up, even after a cancel.
    /// It fails when SQLite has already done the same by itself.
    pub fn clean_up(&mut self, sql: &str) {
        let cancellable = self.report_to(self.progress.uncancellable());
        if let Err(error) = self.run(sql) {
            tracing::debug!("{sql}: {error}");
        }
        self.report_to(cancellable);
    }

    /// Takes the file's write lock.
    pub fn begin(&self) -> Result<()> {
        self.run("BEGIN IMMEDIATE")?;
        self.progress.update(|sample| sample.waiting = None);
        Ok(())
    }

    pub fn query(
        &self,
        sql: &str,
        parameters: &[Datum],
        each: &mut dyn FnMut(Row) -> Result<()>,
    ) -> Result<()> {
        let explain = |error| self.explain(error);
        let mut statement = self.connection.prepare_cached(sql).map_err(explain)?;
        bind(&mut statement, parameters).map_err(explain)?;
        self.read_rows(&mut statement, each)
    }

    pub fn read_rows(
        &self,
        statement: &mut Statement,
        each: &mut dyn FnMut(Row) -> Result<()>,
    ) -> Result<()> {
        let names: Arc<[String]> = statement.column_names().map(String::from).collect();
        let mut rows = statement.raw_query();
        while let Some(row) = rows.next().map_err(|error| self.explain(error))? {
            let values = (0..names.len())
                .map(|index| row.get_ref(index).map_or(Datum::Null, datum))
                .collect();
            each(Row::new(names.clone(), values))?;
        }
        Ok(())
    }

    /// Sorts an error by what the operator can do about it.
    pub fn explain(&self, error: rusqlite::Error) -> Error {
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
                // The whole error would repeat the statement.
                rusqlite::Error::SqlInputError { msg, .. } => Error::Database(msg),
                other => Error::Database(other.to_string()),
            },
        }
    }
}

/// To a reader, a file that is not there yet is an empty database.
fn open_file(path: &Path, access: Access) -> rusqlite::Result<rusqlite::Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    match access {
        Access::Write => {
            rusqlite::Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_CREATE)
        }
        Access::Read if path.exists() => rusqlite::Connection::open_with_flags(path, flags),
        Access::Read => rusqlite::Connection::open_in_memory(),
    }
}

/// The count takes a global lock for every allocation, and nothing reads it.
fn stop_counting_memory() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        // SAFETY: every connection is opened after this, so no other thread is in SQLite.
        unsafe { ffi::sqlite3_config(ffi::SQLITE_CONFIG_MEMSTATUS, 0) };
    });
}

/// What SQLite calls while another program has the file. It answers whether to try again.
fn waiter(progress: Progress) -> impl FnMut(i32) -> bool + Send {
    let mut since = Instant::now();
    move |attempts| {
        if attempts == 0 {
            since = Instant::now();
        }
        if attempts == ATTEMPTS_BEFORE_SAYING_SO {
            let message = "waiting for another program to let go of the database";
            tracing::info!("{message}");
            progress.update(|sample| sample.waiting = Some(message.into()));
        }
        std::thread::sleep(PAUSE_BETWEEN_ATTEMPTS);
        since.elapsed() < PATIENCE && !progress.is_cancelled()
    }
}

fn bind(statement: &mut Statement, parameters: &[Datum]) -> rusqlite::Result<()> {
    for index in 1..=statement.parameter_count() {
        let name = statement.parameter_name(index).unwrap_or("?");
        let parameter = name
            .strip_prefix("@P")
            .and_then(|digits| Datum::numbered(parameters, digits))
            .ok_or_else(|| rusqlite::Error::InvalidParameterName(name.into()))?;
        statement.raw_bind_parameter(index, value_ref(parameter))?;
    }
    Ok(())
}

fn value_ref(datum: &Datum) -> ValueRef<'_> {
    match datum {
        Datum::Null => ValueRef::Null,
        Datum::Int(number) => ValueRef::Integer(*number),
        Datum::Float(number) => ValueRef::Real(*number),
        Datum::Text(text) => ValueRef::Text(text.as_bytes()),
    }
}

fn datum(value: ValueRef) -> Datum {
    match value {
        ValueRef::Null => Datum::Null,
        ValueRef::Integer(number) => Datum::Int(number),
        ValueRef::Real(number) => Datum::Float(number),
        ValueRef::Text(text) => Datum::Text(String::from_utf8_lossy(text).into_owned()),
        ValueRef::Blob(bytes) => Datum::from_bytes(bytes),
    }
}
