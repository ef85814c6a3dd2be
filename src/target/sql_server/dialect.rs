//! T-SQL that is right for SQL Server 2016, and that Babelfish runs too.

use super::totals;
use super::types::{cast_back, staged_type};
use crate::convert::SqlType;
use crate::error::Result;
use crate::plan::{BulkTable, Form, Staging, Table, TableColumn, TableName};
use crate::target::dialect::{SqlDialect, Transfer};
use crate::target::sql::{double_quoted, joined, literal};
use crate::words::visible;

/// The schema of Landfall's own tables.
pub(super) const SCHEMA: &str = "landfall";
/// Every staging table has this column, because a heap keeps no order.
const PLACE: &str = "place";

pub struct TSql;

/// A dotted name with each part quoted. An empty part, as in `Admin..Codes`, stays empty.
pub(super) fn quote_parts(name: &str) -> String {
    joined(TableName::parts(name), ".", |part| {
        if part.is_empty() {
            part
        } else {
            TSql.quote(&part)
        }
    })
}

impl SqlDialect for TSql {
    fn quote(&self, name: &str) -> String {
        // Babelfish does not read `]]`.
        if name.contains(']') {
            double_quoted(name)
        } else {
            format!("[{name}]")
        }
    }

    fn table(&self, name: &TableName) -> String {
        let table = self.quote(&name.name);
        match &name.schema {
            Some(schema) => format!("{}.{table}", self.quote(schema)),
            None => table,
        }
    }

    fn own(&self, name: &str) -> TableName {
        TableName {
            schema: Some(SCHEMA.into()),
            name: name.into(),
        }
    }

    fn type_name(&self, sql_type: SqlType) -> String {
        sql_type.to_string()
    }

    fn prepare_ledger(&self) -> Option<String> {
        Some(format!(
            "IF SCHEMA_ID('{SCHEMA}') IS NULL EXEC('CREATE SCHEMA {SCHEMA}')"
        ))
    }

    fn counter(&self) -> &'static str {
        "int IDENTITY PRIMARY KEY"
    }

    fn stored_by_key(&self) -> &'static str {
        ""
    }

    fn insert_returning_id(&self, table: &str, columns: &str, values: &str) -> String {
        format!(
            "INSERT INTO {table} ({columns}) VALUES ({values}); \
             SELECT CAST(SCOPE_IDENTITY() AS bigint)"
        )
    }

    fn first_rows(&self, rows: u64) -> String {
        let rows = rows.min(i32::MAX as u64);
        format!("OFFSET 0 ROWS FETCH NEXT {rows} ROWS ONLY")
    }

    fn count(&self) -> &'static str {
        "COUNT_BIG(*)"
    }

    /// It goes through the staged type, which reads ISO text the same in every language.
    fn moment(&self, iso: &str, sql_type: SqlType) -> String {
        let staged = staged_type(sql_type);
        format!("CAST(CAST({} AS {staged}) AS {sql_type})", literal(iso))
    }

    fn among(&self, _columns: &str, select: &str, same: &str) -> String {
        format!("EXISTS (SELECT 1 FROM ({select}) v WHERE {same})")
    }

    fn create_view(&self, view: &str, select: &str) -> String {
        format!("CREATE VIEW {view} AS {select}")
    }

    fn nulls_clash(&self) -> bool {
        true
    }

    fn form(&self, sql_type: SqlType) -> Form {
        if staged_type(sql_type).is_text() {
            Form::Spelled
        } else {
            Form::Native
        }
    }

    /// Its columns are numbered, and a comment gives each one's name.
    fn create_staging(&self, staging: &Staging) -> String {
        let mut sql = format!("CREATE TABLE {} (\n", self.quote_own(&staging.name));
        for (index, column) in staging.columns.iter().enumerate() {
            let name = staged_name(index);
            let sql_type = staged_type(column.sql_type);
            sql += &format!("  {name} {sql_type} NULL, -- {}\n", visible(&column.name));
        }
        sql += &format!("  {PLACE} bigint NULL\n)");
        sql
    }

    /// The driver writes the INSERT BULK itself, so it stands here as a comment.
    fn staging_statements(&self, staging: &Staging) -> Vec<String> {
        let table = self.bulk_table(staging);
        let bulk_and_totals = format!(
            "-- INSERT BULK {} WITH (TABLOCK, KEEP_NULLS), then the control totals:\n{}",
            table.name,
            totals::query(&table)
        );
        vec![self.create_staging(staging), bulk_and_totals]
    }

    fn place(&self, _staging: &Staging) -> &'static str {
        PLACE
    }

    fn bulk_table(&self, staging: &Staging) -> BulkTable {
        let columns = staging
            .columns
            .iter()
            .enumerate()
            .map(|(index, column)| (staged_name(index), staged_type(column.sql_type)));
        BulkTable {
            name: self.quote_own(&staging.name),
            place: Some(PLACE.into()),
            columns: columns.collect(),
            private: true,
        }
    }

    fn staged(&self, alias: &str, staging: &Staging, index: usize) -> String {
        let column = format!("{alias}.{}", staged_name(index));
        cast_back(&column, staging.columns[index].sql_type)
    }

    /// Never, because the staging table has other types than the destination.
    fn swap_in(&self, _transfer: &Transfer) -> Option<Vec<String>> {
        None
    }

    fn empty(&self, table: &Table) -> String {
        let name = self.table(&table.name);
        if table.is_plain {
            format!("TRUNCATE TABLE {name}")
        } else {
            format!("DELETE FROM {name} WITH (TABLOCK)")
        }
    }

    fn insert(&self, transfer: &Transfer, columns: &str, select: &str) -> String {
        let table = self.table(transfer.destination);
        // A new or emptied table is locked anyway, and the hint lets its rows be logged by the page.
        let starts_empty = transfer.kept_table.is_none() || transfer.mode.replaces();
        let hint = if starts_empty { " WITH (TABLOCK)" } else { "" };
        let insert = format!("INSERT INTO {table}{hint} ({columns}) {select}");

        let Some(identity) = transfer.kept_table.and_then(Table::identity) else {
            return insert;
        };
        if transfer.staging.column(&identity.name).is_some() {
            with_identity_insert(&table, &insert)
        } else {
            // The rows get their numbers in the file's order.
            format!("{insert} ORDER BY s.{PLACE}")
        }
    }

    fn update(&self, table: &str, assignments: &str, source: &str, condition: &str) -> String {
        format!("UPDATE d SET {assignments} FROM {table} d JOIN {source} ON {condition}")
    }

    fn add_column(&self, table: &str, definition: &str) -> String {
        format!("ALTER TABLE {table} ADD {definition}")
    }

    fn widen(&self, table: &Table, column: &TableColumn, to: SqlType) -> Result<String> {
        let table_name = self.table(&table.name);
        let column_name = self.quote(&column.name);
        let mut sql = format!("ALTER TABLE {table_name} ALTER COLUMN {column_name} {to}");
        if table.alters_type_alone {
            return Ok(sql);
        }
        // The column would lose its collation and its NOT NULL if they were not said again.
        if let Some(collation) = &column.collation {
            sql += &format!(" COLLATE {collation}");
        }
        sql += if column.nullable {
            " NULL"
        } else {
            " NOT NULL"
        };
        Ok(sql)
    }
}

fn staged_name(index: usize) -> String {
    format!("c{}", index + 1)
}

/// A string runs in a scope of its own, so the setting ends with it even after an error.
fn with_identity_insert(table: &str, insert: &str) -> String {
    let batch = format!(
        "SET IDENTITY_INSERT {table} ON; {insert}; SELECT ROWCOUNT_BIG(); \
         SET IDENTITY_INSERT {table} OFF"
    );
    format!("EXEC(N{})", literal(&batch))
}
