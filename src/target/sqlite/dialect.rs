//! SQLite's SQL.

use crate::control::{Lineage, Mode};
use crate::convert::{Length, SqlType};
use crate::error::{Result, refuse};
use crate::target::change::{Change, table_body};
use crate::target::{BulkTable, Dialect, Form, Staging, Table, TableColumn, TableName};
use crate::words::same_name;

pub struct SqliteSql;

pub(super) fn is_own(table: &str) -> bool {
    ["landfall_", "sqlite_"]
        .iter()
        .any(|prefix| table.to_lowercase().starts_with(prefix))
}

fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

/// Whether the staged rows are the destination's rows, column for column.
fn is_copy(change: &Change) -> bool {
    let stamped = change
        .staging
        .columns
        .iter()
        .any(|column| column.lineage == Some(Lineage::Timestamp));
    !stamped
        && change.kept_table().is_none_or(|table| {
            table
                .definition
                .ends_with(&table_body(&SqliteSql, change.staging))
        })
}

impl Dialect for SqliteSql {
    fn quote(&self, name: &str) -> String {
        format!("\"{}\"", name.replace('"', "\"\""))
    }

    fn table(&self, name: &TableName) -> String {
        self.quote(&name.name)
    }

    fn own(&self, name: &str) -> TableName {
        TableName {
            schema: None,
            name: format!("landfall_{name}"),
        }
    }

    /// SQL Server's name, and a second word where that alone would make SQLite convert values.
    fn type_name(&self, sql_type: SqlType) -> String {
        let spelled = sql_type.to_string();
        let (name, size) = spelled.split_at(spelled.find('(').unwrap_or(spelled.len()));
        let storage = match sql_type {
            SqlType::Decimal {
                precision: ..=18,
                scale: 0,
            }
            | SqlType::Decimal {
                precision: ..=15, ..
            } => "",
            SqlType::Decimal { .. } | SqlType::Money | SqlType::Binary { .. } => " blob",
            _ if sql_type.is_moment() || sql_type == SqlType::Guid => " text",
            _ => "",
        };
        let unbounded = matches!(
            sql_type,
            SqlType::Text {
                length: Length::Max,
                ..
            } | SqlType::Binary {
                length: Length::Max,
                ..
            }
        );
        format!("{name}{storage}{}", if unbounded { "" } else { size })
    }

    fn form(&self, _sql_type: SqlType) -> Form {
        Form::Number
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
        format!("LIMIT {rows}")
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

    /// It has the shape of the table that the load would create, and a row's place is its rowid.
    fn create_staging(&self, staging: &Staging) -> String {
        format!(
            "CREATE TABLE {} {}",
            self.table(&self.own(&staging.name)),
            table_body(self, staging)
        )
    }

    fn staging_statements(&self, staging: &Staging) -> Vec<String> {
        vec![
            self.create_staging(staging),
            super::feed::insert(&self.bulk_table(staging)),
        ]
    }

    fn place(&self, staging: &Staging) -> &'static str {
        let is_free = |alias: &&str| {
            !staging
                .columns
                .iter()
                .any(|column| same_name(&column.name, alias))
        };
        ["_rowid_", "rowid", "oid"]
            .into_iter()
            .find(is_free)
            .unwrap_or("\"no name left for the rowid\"")
    }

    /// Rowids that SQLite picks keep the order too, and save a tenth of the time.
    fn bulk_table(&self, staging: &Staging) -> BulkTable {
        BulkTable {
            name: self.table(&self.own(&staging.name)),
            place: staging.is_checked.then(|| self.place(staging).into()),
            columns: staging
                .columns
                .iter()
                .map(|column| (self.quote(&column.name), column.sql_type))
                .collect(),
            private: true,
        }
    }

    fn staged(&self, alias: &str, staging: &Staging, index: usize) -> String {
        format!("{alias}.{}", self.quote(&staging.columns[index].name))
    }

    fn create_view(&self, name: &str, select: &str) -> (String, String) {
        let view = self.table(&self.own(name));
        (format!("CREATE TEMP VIEW {view} AS {select}"), view)
    }

    fn nulls_clash(&self) -> bool {
        false
    }

    fn swap_in(&self, change: &Change) -> Option<Vec<String>> {
        let replaceable = change.kept_table().is_none_or(|table| {
            change.entry.mode == Mode::Replace
                && table.is_plain
                && change.entry.before_sql.is_none()
        });
        let drop = change
            .table
            .map(|_| format!("DROP TABLE {}", change.destination()));
        let rename = format!(
            "ALTER TABLE {} RENAME TO {}",
            change.source(),
            change.destination()
        );
        (replaceable && is_copy(change)).then(|| drop.into_iter().chain([rename]).collect())
    }

    fn empty(&self, table: &Table) -> String {
        format!("DELETE FROM {}", self.table(&table.name))
    }

    /// OR ABORT overrules a table that would ignore or replace rows. In the short form SQLite copies records undecoded.
    fn insert(&self, change: &Change, columns: &str, select: &str) -> String {
        match is_copy(change) && change.entry.mode != Mode::Merge {
            true => format!(
                "INSERT OR ABORT INTO {} SELECT * FROM {}",
                change.destination(),
                change.source()
            ),
            false => format!(
                "INSERT OR ABORT INTO {} ({columns}) {select}",
                change.destination()
            ),
        }
    }

    fn update(&self, table: &str, assignments: &str, source: &str, condition: &str) -> String {
        format!("UPDATE OR ABORT {table} AS d SET {assignments} FROM {source} WHERE {condition}")
    }

    fn add_column(&self, table: &str, definition: &str) -> String {
        format!("ALTER TABLE {table} ADD COLUMN {definition}")
    }

    /// SQLite cannot alter a type. Its manual's way for changes that leave the stored rows valid is to edit the definition.
    fn widen(&self, table: &Table, column: &TableColumn, to: SqlType) -> Result<String> {
        let pattern = format!(
            r#"(?i)([(,]\s*["`\[]?{}["`\]]?\s+){}([\s,)])"#,
            regex::escape(&column.name),
            regex::escape(&column.declared)
        );
        let found = regex::Regex::new(&pattern).ok().and_then(|pattern| {
            let mut found = pattern
                .captures_iter(&table.definition)
                .map(|captures| captures.extract());
            found.next().filter(|_| found.next().is_none())
        });
        // An `integer` key is the rowid, and under another type name it would stop being that.
        let Some((old, [before, after])) = found.filter(|_| !column.identity) else {
            refuse!(
                "{} of {} has to be changed to {to} by hand",
                column.name,
                table.name
            )
        };
        let (old, new) = (
            literal(old),
            literal(&format!("{before}{}{after}", self.type_name(to))),
        );
        let edit = format!(
            "UPDATE sqlite_schema SET sql = replace(sql, {old}, {new}) WHERE type = 'table' AND name = {}",
            literal(&table.name.name)
        );
        Ok(format!(
            "PRAGMA writable_schema = ON;\n{edit};\nPRAGMA writable_schema = RESET"
        ))
    }
}
