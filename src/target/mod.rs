//! The database: one trait, a folder for each engine, and the ledger on top. Knows no files and no terminal.

pub mod change;
pub mod checks;
pub mod control_table;
pub mod sql_server;
pub mod sqlite;

pub use crate::plan::{Batch, Cell, Form};
pub use crate::plan::{
    BulkTable, ForeignKey, StagedColumn, Staging, Table, TableColumn, TableName,
};

use crate::config::Database;
use crate::convert::{Charset, SqlType};
use crate::error::Result;
use crate::progress::Progress;
use secrecy::SecretString;

/// How many seconds to wait before each new attempt after a transient error.
pub const BACK_OFF: [u64; 5] = [1, 2, 5, 10, 20];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Creates and changes nothing.
    Read,
    Write,
}

pub fn open(
    database: &Database,
    password: Option<SecretString>,
    access: Access,
    progress: Progress,
) -> Result<Box<dyn Target>> {
    Ok(match database {
        Database::Sqlite(path) => Box::new(sqlite::Sqlite::open(path, access, progress)?),
        Database::SqlServer(connection) => {
            Box::new(sql_server::SqlServer::open(connection, password, progress)?)
        }
    })
}

/// What the operator calls the database. It holds no secret.
pub fn label(database: &Database) -> String {
    match database {
        Database::Sqlite(path) => path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        Database::SqlServer(connection) => sql_server::Address::parse(connection)
            .map_or("SQL Server".into(), |address| address.label()),
    }
}

pub fn dialect(database: &Database) -> &'static dyn Dialect {
    match database {
        Database::Sqlite(_) => &sqlite::SqliteSql,
        Database::SqlServer(_) => &sql_server::TSql,
    }
}

pub trait Target: Send {
    fn dialect(&self) -> &'static dyn Dialect;
    /// Whose cancel stops statements, and who hears what they wait for.
    fn report_to(&mut self, progress: Progress);

    /// A connection that can write rows while this one works, if the engine has such. It opens at its first use.
    fn another(&self) -> Option<Box<dyn Target>> {
        None
    }

    /// Parameters are `@P1`, `@P2` and so on.
    fn query(
        &mut self,
        sql: &str,
        parameters: &[Datum],
        each: &mut dyn FnMut(Row) -> Result<()>,
    ) -> Result<()>;
    /// Returns how many rows the last statement changed.
    fn execute(&mut self, sql: &str, parameters: &[Datum]) -> Result<u64>;
    /// Runs the site's own statements with `@load_id` bound.
    fn run_site_sql(&mut self, sql: &str, load: i64) -> Result<()>;

    /// Starts a transaction, after any other that was started for the same `subject`.
    fn begin(&mut self, subject: &str) -> Result<()>;
    fn commit(&mut self) -> Result<()>;
    fn rollback(&mut self);
    /// Until the matching `end_writes`, the engine may put off making writes durable. Returns whether it does.
    fn begin_writes(&mut self) -> Result<bool>;
    fn end_writes(&mut self) -> Result<()>;

    /// Takes a lock that ends with the process, or fails with `Error::Later`.
    fn claim(&mut self, name: &str) -> Result<()>;
    fn release(&mut self, name: &str);

    /// The name with its schema, as the database would find it.
    fn resolve(&mut self, name: &str) -> Result<TableName>;
    fn describe(&mut self, name: &TableName) -> Result<Option<Table>>;
    /// The users' tables of a schema.
    fn tables(&mut self, schema: Option<&str>) -> Result<Vec<String>>;
    /// A table that may be in another database, ready to be selected from.
    fn reach(&mut self, name: &str) -> Result<String>;
    /// What a new `varchar` column would hold.
    fn charset(&self) -> Charset;

    fn bulk(&mut self, table: &BulkTable, batches: &mut dyn Iterator<Item = Batch>) -> Result<()>;
    /// How many bytes of other rows should gather before a `bulk` is interrupted for them.
    fn side_buffer(&self) -> usize {
        256 << 10
    }
    /// Fails unless `table` holds what `bulk` was given for it, and `rows` rows if that is known.
    fn verify(&mut self, table: &BulkTable, rows: Option<u64>) -> Result<()>;
    /// Starts the totals of `table` again.
    fn forget(&mut self, _table: &BulkTable) {}

    /// The version and the permissions, each with whether it will do.
    fn diagnose(&mut self, tables: &[TableName]) -> Result<Vec<(bool, String)>>;
}

/// How an engine spells what the shared statements need.
pub trait Dialect: Sync {
    fn quote(&self, name: &str) -> String;
    fn table(&self, name: &TableName) -> String;
    /// One of Landfall's own tables.
    fn own(&self, name: &str) -> TableName;
    fn type_name(&self, sql_type: SqlType) -> String;
    /// How values of a type travel to the staging table.
    fn form(&self, sql_type: SqlType) -> Form;

    /// What has to exist before Landfall's own tables.
    fn prepare_ledger(&self) -> Option<String>;
    /// The definition of a primary key that counts up by itself.
    fn counter(&self) -> &'static str;
    /// What follows CREATE TABLE for the rows to be stored in the order of the primary key.
    fn stored_by_key(&self) -> &'static str;
    /// An insert that returns the new row's `id`.
    fn insert_returning_id(&self, table: &str, columns: &str, values: &str) -> String;
    /// What follows ORDER BY to take only the first rows.
    fn first_rows(&self, rows: u64) -> String;

    /// Counts rows, however many.
    fn count(&self) -> &'static str;
    /// A literal of `sql_type` from its ISO text.
    fn moment(&self, iso: &str, sql_type: SqlType) -> String;
    /// Whether `columns` are among the rows of `select`. `same` says so for one of them, called `v`.
    fn among(&self, columns: &str, select: &str, same: &str) -> String;

    fn create_staging(&self, staging: &Staging) -> String;
    /// All that staging sends, for a person to read.
    fn staging_statements(&self, staging: &Staging) -> Vec<String>;
    /// The column of a staging table that holds places.
    fn place(&self, staging: &Staging) -> &'static str;
    fn bulk_table(&self, staging: &Staging) -> BulkTable;
    /// A staged column in its real type, from the staging table called `alias`.
    fn staged(&self, alias: &str, staging: &Staging, index: usize) -> String;
    /// The statement that makes a view of Landfall's own, and the view's quoted name.
    fn create_view(&self, name: &str, select: &str) -> (String, String);
    /// Whether two NULLs clash in a unique index.
    fn nulls_clash(&self) -> bool;

    /// Moves every staged row in by renaming the staging table, where that gives the same table.
    fn swap_in(&self, change: &change::Change) -> Option<Vec<String>>;
    fn empty(&self, table: &Table) -> String;
    fn insert(&self, change: &change::Change, columns: &str, select: &str) -> String;
    fn update(&self, table: &str, assignments: &str, source: &str, condition: &str) -> String;
    fn add_column(&self, table: &str, definition: &str) -> String;
    fn widen(&self, table: &Table, column: &TableColumn, to: SqlType) -> Result<String>;
}

#[derive(Debug, Clone, PartialEq)]
pub enum Datum {
    Null,
    Int(i64),
    Float(f64),
    Text(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Row(pub Vec<Datum>);

impl Row {
    pub fn optional_int(&self, index: usize) -> Option<i64> {
        match self.0.get(index)? {
            Datum::Int(number) => Some(*number),
            Datum::Float(number) => Some(*number as i64),
            Datum::Text(text) => text.trim().parse().ok(),
            Datum::Null => None,
        }
    }

    pub fn optional_text(&self, index: usize) -> Option<String> {
        match self.0.get(index)? {
            Datum::Int(number) => Some(number.to_string()),
            Datum::Float(number) => Some(number.to_string()),
            Datum::Text(text) => Some(text.clone()),
            Datum::Null => None,
        }
    }

    pub fn int(&self, index: usize) -> i64 {
        self.optional_int(index).unwrap_or(0)
    }

    pub fn text(&self, index: usize) -> String {
        self.optional_text(index).unwrap_or_default()
    }
}

impl dyn Target + '_ {
    pub fn rows(&mut self, sql: &str, parameters: &[Datum]) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        self.query(sql, parameters, &mut |row| {
            rows.push(row);
            Ok(())
        })?;
        Ok(rows)
    }

    /// The first value of a query's first row.
    pub fn number(&mut self, sql: &str, parameters: &[Datum]) -> Result<i64> {
        Ok(self
            .rows(sql, parameters)?
            .first()
            .map_or(0, |row| row.int(0)))
    }

    /// One of Landfall's own tables, quoted.
    pub fn own(&self, name: &str) -> String {
        self.dialect().table(&self.dialect().own(name))
    }
}

impl From<i64> for Datum {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<u64> for Datum {
    fn from(number: u64) -> Self {
        Self::Int(number as i64)
    }
}

impl From<&str> for Datum {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl<T: Into<Datum>> From<Option<T>> for Datum {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

pub(crate) fn joined<T>(
    items: impl IntoIterator<Item = T>,
    between: &str,
    spell: impl FnMut(T) -> String,
) -> String {
    items
        .into_iter()
        .map(spell)
        .collect::<Vec<_>>()
        .join(between)
}
