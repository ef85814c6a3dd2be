//! SQLite's SQL.

use super::{batch_table, types};
use crate::control::{Lineage, Mode};
use crate::convert::SqlType;
use crate::error::{Result, refuse};
use crate::plan::{BulkTable, Form, Staging, Table, TableColumn, TableName};
use crate::target::dialect::{SqlDialect, Transfer};
use crate::target::sql::{double_quoted, literal};
use regex::Regex;

/// SQLite has no schemas, so Landfall's own tables are told by their names.
const OWN_PREFIX: &str = "landfall_";
/// A column of the same name hides each of these.
const ROWID_NAMES: [&str; 3] = ["_rowid_", "rowid", "oid"];

pub struct SqliteSql;

/// Whether a table's name is Landfall's or SQLite's own.
pub(super) fn is_reserved(table: &str) -> bool {
    let table = table.to_lowercase();
    table.starts_with(OWN_PREFIX) || table.starts_with("sqlite_")
}

impl SqlDialect for SqliteSql {
    fn quote(&self, name: &str) -> String {
        double_quoted(name)
    }

    fn table(&self, name: &TableName) -> String {
        self.quote(&name.name)
    }

    fn own(&self, name: &str) -> TableName {
        TableName {
            schema: None,
            name: format!("{OWN_PREFIX}{name}"),
        }
    }

    fn type_name(&self, sql_type: SqlType) -> String {
        types::declare(sql_type)
    }

    fn prepare_ledger(&self) -> Option<String> {
        None
    }

    fn counter(&self) -> &'static str {
        "integer PRIMARY KEY"
    }

    fn stored_by_key(&self) -> &'static str {
        " WITHOUT ROWID"
    }

    fn insert_returning_id(&self, table: &str, columns: &str, values: &str) -> String {
        format!("INSERT INTO {table} ({columns}) VALUES ({values}) RETURNING id")
    }

    fn first_rows(&self, rows: u64) -> String {
        format!("LIMIT {}", rows.min(i64::MAX as u64))
    }

    fn count(&self) -> &'static str {
        "COUNT(*)"
    }

    fn moment(&self, iso: &str, _sql_type: SqlType) -> String {
        literal(iso)
    }

    fn among(&self, columns: &str, select: &str, _same: &str) -> String {
        format!("({columns}) IN ({select})")
    }

    fn create_view(&self, view: &str, select: &str) -> String {
        format!("CREATE TEMP VIEW {view} AS {select}")
    }

    fn nulls_clash(&self) -> bool {
        false
    }

    fn form(&self, _sql_type: SqlType) -> Form {
        Form::Number
    }

    /// It has the shape of the table that the load would create.
    fn create_staging(&self, staging: &Staging) -> String {
        let name = self.quote_own(&staging.name);
        format!("CREATE TABLE {name} {}", self.table_body(staging))
    }

    fn staging_statements(&self, staging: &Staging) -> Vec<String> {
        vec![
            self.create_staging(staging),
            batch_table::insert_statement(&self.bulk_table(staging)),
        ]
    }

    /// A row's place is its rowid.
    fn place(&self, staging: &Staging) -> &'static str {
        ROWID_NAMES
            .into_iter()
            .find(|name| staging.column(name).is_none())
            .unwrap_or("\"no name left for the rowid\"")
    }

    /// Unless a check needs the places, SQLite picks the rowids.
    /// That keeps the order too, and saves a tenth of the time.
    fn bulk_table(&self, staging: &Staging) -> BulkTable {
        let columns = staging
            .columns
            .iter()
            .map(|column| (self.quote(&column.name), column.sql_type));
        BulkTable {
            name: self.quote_own(&staging.name),
            place: staging.is_checked.then(|| self.place(staging).into()),
            columns: columns.collect(),
            private: true,
        }
    }

    fn staged(&self, alias: &str, staging: &Staging, index: usize) -> String {
        format!("{alias}.{}", self.quote(&staging.columns[index].name))
    }

    fn swap_in(&self, transfer: &Transfer) -> Option<Vec<String>> {
        if !may_drop_destination(transfer) || !is_plain_copy(transfer) {
            return None;
        }
        let destination = self.table(transfer.destination);
        let staging = self.quote_own(&transfer.staging.name);
        let mut statements = Vec::new();
        if transfer.destination_exists {
            statements.push(format!("DROP TABLE {destination}"));
        }
        statements.push(format!("ALTER TABLE {staging} RENAME TO {destination}"));
        Some(statements)
    }

    fn empty(&self, table: &Table) -> String {
        format!("DELETE FROM {}", self.table(&table.name))
    }

    /// OR ABORT overrules a table that would ignore or replace rows.
    fn insert(&self, transfer: &Transfer, columns: &str, select: &str) -> String {
        let destination = self.table(transfer.destination);
        if transfer.mode != Mode::Merge && is_plain_copy(transfer) {
            // In this form SQLite copies the records without decoding them.
            let staging = self.quote_own(&transfer.staging.name);
            return format!("INSERT OR ABORT INTO {destination} SELECT * FROM {staging}");
        }
        format!("INSERT OR ABORT INTO {destination} ({columns}) {select}")
    }

    fn update(&self, table: &str, assignments: &str, source: &str, condition: &str) -> String {
        format!("UPDATE OR ABORT {table} AS d SET {assignments} FROM {source} WHERE {condition}")
    }

    fn add_column(&self, table: &str, definition: &str) -> String {
        format!("ALTER TABLE {table} ADD COLUMN {definition}")
    }

    /// SQLite cannot alter a type. For a change that leaves the stored rows valid,
    /// its manual says to edit the table's definition.
    fn widen(&self, table: &Table, column: &TableColumn, to: SqlType) -> Result<String> {
        let Some(edit) = retype(&table.definition, column, &self.type_name(to)) else {
            refuse!(
                "{} of {} has to be changed to {to} by hand",
                column.name,
                table.name
            );
        };
        let old = literal(edit.old);
        let new = literal(&edit.new);
        let name = literal(&table.name.name);
        Ok(format!(
            "PRAGMA writable_schema = ON;\n\
             UPDATE sqlite_schema SET sql = replace(sql, {old}, {new}) WHERE type = 'table' AND name = {name};\n\
             PRAGMA writable_schema = RESET"
        ))
    }
}

/// Whether nothing would be lost with the destination but rows that leave anyway.
fn may_drop_destination(transfer: &Transfer) -> bool {
    let Some(table) = transfer.kept_table else {
        return true;
    };
    transfer.mode == Mode::Replace && table.is_plain && !transfer.has_before_sql
}

/// Whether the staged rows are the destination's rows, column for column.
fn is_plain_copy(transfer: &Transfer) -> bool {
    let mut columns = transfer.staging.columns.iter();
    if columns.any(|column| column.lineage == Some(Lineage::Timestamp)) {
        return false;
    }
    let Some(table) = transfer.kept_table else {
        return true;
    };
    let staged_body = SqliteSql.table_body(transfer.staging);
    table.definition.ends_with(&staged_body)
}

/// A piece of a table's definition, and what is to stand in its place.
struct Edit<'a> {
    old: &'a str,
    new: String,
}

/// The edit that gives a column another type, if there is exactly one.
fn retype<'a>(definition: &'a str, column: &TableColumn, type_name: &str) -> Option<Edit<'a>> {
    // An `integer` key is the rowid, and under another type name it would stop being that.
    if column.identity {
        return None;
    }
    let name = regex::escape(&column.name);
    let declared = regex::escape(&column.declared);
    let pattern = format!(r#"(?i)([(,]\s*["`\[]?{name}["`\]]?\s+){declared}([\s,)])"#);
    let pattern = Regex::new(&pattern).ok()?;

    let mut matches = pattern.captures_iter(definition);
    let (old, [before, after]) = matches.next()?.extract();
    if matches.next().is_some() {
        return None;
    }
    let new = format!("{before}{type_name}{after}");
    Some(Edit { old, new })
}
