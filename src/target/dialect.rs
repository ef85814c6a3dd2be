//! How an engine spells what the shared statements need.

use super::sql::joined;
use crate::control::Mode;
use crate::convert::SqlType;
use crate::error::Result;
use crate::plan::{BulkTable, Form, StagedColumn, Staging, Table, TableColumn, TableName};

pub trait SqlDialect: Sync {
    // Names and types.

    fn quote(&self, name: &str) -> String;

    fn table(&self, name: &TableName) -> String;

    /// One of Landfall's own tables.
    fn own(&self, name: &str) -> TableName;

    /// One of Landfall's own tables, quoted.
    fn quote_own(&self, name: &str) -> String {
        self.table(&self.own(name))
    }

    fn type_name(&self, sql_type: SqlType) -> String;

    /// A column as CREATE TABLE lists it.
    fn column_definition(&self, column: &StagedColumn) -> String {
        let name = self.quote(&column.name);
        let type_name = self.type_name(column.sql_type);
        let null = if column.required { "NOT NULL" } else { "NULL" };
        format!("{name} {type_name} {null}")
    }

    /// The bracketed part of CREATE TABLE for the staged columns.
    fn table_body(&self, staging: &Staging) -> String {
        let columns = joined(&staging.columns, ",\n  ", |column| {
            self.column_definition(column)
        });
        format!("(\n  {columns}\n)")
    }

    // The ledger's tables.

    /// What has to exist before Landfall's own tables.
    fn prepare_ledger(&self) -> Option<String>;

    /// The definition of a primary key that counts up by itself.
    fn counter(&self) -> &'static str;

    /// What follows CREATE TABLE for the rows to be stored in the order of the primary key.
    fn stored_by_key(&self) -> &'static str;

    /// An insert that returns the new row's `id`.
    fn insert_returning_id(&self, table: &str, columns: &str, values: &str) -> String;

    // Queries.

    /// What follows ORDER BY to take only the first rows.
    fn first_rows(&self, rows: u64) -> String;

    /// The aggregate that counts rows, however many there are.
    fn count(&self) -> &'static str;

    /// A literal of `sql_type` from its ISO text.
    fn moment(&self, iso: &str, sql_type: SqlType) -> String;

    /// The condition that `columns` equal some row of `select`.
    /// `same` is that comparison written out, for a row called `v`.
    fn among(&self, columns: &str, select: &str, same: &str) -> String;

    /// The statement that makes a view with a quoted name of Landfall's own.
    fn create_view(&self, view: &str, select: &str) -> String;

    /// Whether two NULLs clash in a unique index.
    fn nulls_clash(&self) -> bool;

    // Staging.

    /// How values of a type travel to the staging table.
    fn form(&self, sql_type: SqlType) -> Form;

    fn create_staging(&self, staging: &Staging) -> String;

    /// All that staging sends, for a person to read.
    fn staging_statements(&self, staging: &Staging) -> Vec<String>;

    /// The column of a staging table that holds each row's place.
    fn place(&self, staging: &Staging) -> &'static str;

    fn bulk_table(&self, staging: &Staging) -> BulkTable;

    /// A staged column in its real type, from the staging table called `alias`.
    fn staged(&self, alias: &str, staging: &Staging, index: usize) -> String;

    // The commit.

    /// The statements that rename the staging table to the destination,
    /// where that ends in the same table as copying the rows would.
    fn swap_in(&self, transfer: &Transfer) -> Option<Vec<String>>;

    /// Removes every row.
    fn empty(&self, table: &Table) -> String;

    /// Inserts the rows of `select`, which calls the staging table `s`.
    fn insert(&self, transfer: &Transfer, columns: &str, select: &str) -> String;

    /// Updates `table`, called `d`, from the rows of `source` that meet `condition`.
    fn update(&self, table: &str, assignments: &str, source: &str, condition: &str) -> String;

    fn add_column(&self, table: &str, definition: &str) -> String;

    fn widen(&self, table: &Table, column: &TableColumn, to: SqlType) -> Result<String>;
}

/// What a dialect needs to know to move staged rows into their destination.
#[derive(Clone, Copy)]
pub struct Transfer<'a> {
    pub staging: &'a Staging,
    pub destination: &'a TableName,
    /// The destination, unless the commit makes it anew.
    pub kept_table: Option<&'a Table>,
    /// Whether a table of that name is there before the commit.
    pub destination_exists: bool,
    pub mode: Mode,
    /// The site's statements run first, and may add an index or a trigger that `kept_table` lacks.
    pub has_before_sql: bool,
}
