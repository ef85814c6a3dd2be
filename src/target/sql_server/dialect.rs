//! T-SQL that is right for SQL Server 2016, and that Babelfish runs too.

use crate::convert::{Length, SqlType};
use crate::error::Result;
use crate::plan::{BulkTable, Form, Staging, Table, TableColumn, TableName};
use crate::target::dialect::{SqlDialect, Transfer};
use crate::target::sql::joined;

pub(super) const SCHEMA: &str = "landfall";
/// Every staging table has it, because a heap keeps no order.
const PLACE: &str = "place";

/// The type that a column is staged as: one that tiberius declares and encodes correctly in a bulk load.
pub(super) fn staged_type(sql_type: SqlType) -> SqlType {
    match sql_type {
        SqlType::Bit | SqlType::Date | SqlType::BigInt => sql_type,
        SqlType::TinyInt | SqlType::SmallInt | SqlType::Int => SqlType::Int,
        SqlType::Decimal {
            precision: 19.., ..
        }
        | SqlType::Money => SqlType::nvarchar(Length::Of(41)),
        SqlType::Decimal { .. } | SqlType::SmallMoney => SqlType::BigInt,
        SqlType::Real | SqlType::Float => SqlType::Float,
        SqlType::Time(_) => SqlType::Time(7),
        SqlType::SmallDateTime | SqlType::DateTime | SqlType::DateTime2(_) => SqlType::DateTime2(7),
        SqlType::DateTimeOffset(_) => SqlType::DateTimeOffset(7),
        SqlType::Guid => SqlType::nvarchar(Length::Of(36)),
        SqlType::Text {
            length: length @ Length::Of(..=2000),
            ..
        } => SqlType::nvarchar(length),
        SqlType::Text { .. } => SqlType::LONG_TEXT,
        SqlType::Binary { length, .. } => SqlType::Binary {
            fixed: false,
            length,
        },
    }
}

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

pub struct TSql;

impl SqlDialect for TSql {
    /// Babelfish does not read `]]`.
    fn quote(&self, name: &str) -> String {
        if name.contains(']') {
            format!("\"{}\"", name.replace('"', "\"\""))
        } else {
            format!("[{name}]")
        }
    }

    fn table(&self, name: &TableName) -> String {
        joined(name.schema.iter().chain([&name.name]), ".", |part| {
            self.quote(part)
        })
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

    fn form(&self, sql_type: SqlType) -> Form {
        if staged_type(sql_type).is_text() {
            Form::Spelled
        } else {
            Form::Native
        }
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
            "INSERT INTO {table} ({columns}) VALUES ({values}); SELECT CAST(SCOPE_IDENTITY() AS bigint)"
        )
    }

    fn first_rows(&self, rows: u64) -> String {
        format!(
            "OFFSET 0 ROWS FETCH NEXT {} ROWS ONLY",
            rows.min(i32::MAX as u64)
        )
    }

    fn count(&self) -> &'static str {
        "COUNT_BIG(*)"
    }

    /// Through datetime2, which reads ISO text the same in every language.
    fn moment(&self, iso: &str, sql_type: SqlType) -> String {
        format!(
            "CAST(CAST('{iso}' AS {}) AS {sql_type})",
            staged_type(sql_type)
        )
    }

    fn among(&self, _columns: &str, select: &str, same: &str) -> String {
        format!("EXISTS (SELECT 1 FROM ({select}) v WHERE {same})")
    }

    fn create_staging(&self, staging: &Staging) -> String {
        let table = self.bulk_table(staging);
        let columns = joined(
            table.columns.iter().zip(&staging.columns),
            "",
            |((name, sql_type), column)| {
                format!(
                    "\n  {name} {sql_type} NULL, -- {}",
                    crate::words::visible(&column.name)
                )
            },
        );
        format!(
            "CREATE TABLE {} ({columns}\n  {PLACE} bigint NULL\n)",
            table.name
        )
    }

    /// The driver writes the INSERT BULK itself, so it stands here as a comment.
    fn staging_statements(&self, staging: &Staging) -> Vec<String> {
        let table = self.bulk_table(staging);
        let bulk = format!(
            "-- INSERT BULK {} WITH (TABLOCK, KEEP_NULLS), then the control totals:",
            table.name
        );
        vec![
            self.create_staging(staging),
            format!("{bulk}\n{}", super::totals::query(&table)),
        ]
    }

    fn place(&self, _staging: &Staging) -> &'static str {
        PLACE
    }

    fn bulk_table(&self, staging: &Staging) -> BulkTable {
        let columns = staging
            .columns
            .iter()
            .enumerate()
            .map(|(index, column)| (format!("c{}", index + 1), staged_type(column.sql_type)));
        BulkTable {
            name: self.table(&self.own(&staging.name)),
            place: Some(PLACE.into()),
            columns: columns.collect(),
            private: true,
        }
    }

    fn staged(&self, alias: &str, staging: &Staging, index: usize) -> String {
        let (column, sql_type) = (
            format!("{alias}.c{}", index + 1),
            staging.columns[index].sql_type,
        );
        match (sql_type, sql_type.exact_range()) {
            // A sized CAST would cut text without a word, where the INSERT refuses it.
            (SqlType::Text { .. } | SqlType::Binary { .. }, _) => column,
            _ if staged_type(sql_type) == sql_type => column,
            (SqlType::Money, _) => format!("CAST(CAST({column} AS decimal(19,4)) AS money)"),
            (_, Some((_, _, scale @ 1..))) if self.form(sql_type) == Form::Native => {
                format!(
                    "CAST(CAST({column} AS decimal(19,0)) * 0.{:0>width$} AS {sql_type})",
                    1,
                    width = usize::from(scale)
                )
            }
            _ => format!("CAST({column} AS {sql_type})"),
        }
    }

    fn create_view(&self, view: &str, select: &str) -> String {
        format!("CREATE VIEW {view} AS {select}")
    }

    fn nulls_clash(&self) -> bool {
        true
    }

    /// The staging table has other types than the destination.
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
        let (name, table) = (self.table(transfer.destination), transfer.kept_table);
        // A table that is new or emptied is locked anyway, and with the hint its rows can be logged by the page.
        let hint = if table.is_none() || transfer.mode.replaces() {
            " WITH (TABLOCK)"
        } else {
            ""
        };
        let insert = format!("INSERT INTO {name}{hint} ({columns}) {select}");
        match table.and_then(|table| table.columns.iter().find(|column| column.identity)) {
            None => insert,
            Some(identity) if transfer.staging.index_of(&identity.name).is_none() => format!("{insert} ORDER BY s.{PLACE}"),
            // A string runs in a scope of its own, so the setting ends with it even after an error.
            Some(_) => format!(
                "EXEC(N'{}')",
                format!("SET IDENTITY_INSERT {name} ON; {insert}; SELECT ROWCOUNT_BIG(); SET IDENTITY_INSERT {name} OFF")
                    .replace('\'', "''")
            ),
        }
    }

    fn update(&self, table: &str, assignments: &str, source: &str, condition: &str) -> String {
        format!("UPDATE d SET {assignments} FROM {table} d JOIN {source} ON {condition}")
    }

    fn add_column(&self, table: &str, definition: &str) -> String {
        format!("ALTER TABLE {table} ADD {definition}")
    }

    /// Without them spelled out, the column would lose its collation and its NOT NULL.
    fn widen(&self, table: &Table, column: &TableColumn, to: SqlType) -> Result<String> {
        let collation = column
            .collation
            .as_ref()
            .map_or(String::new(), |collation| format!(" COLLATE {collation}"));
        let null = if column.nullable { "NULL" } else { "NOT NULL" };
        let kept = if table.alters_type_alone {
            String::new()
        } else {
            format!("{collation} {null}")
        };
        Ok(format!(
            "ALTER TABLE {} ALTER COLUMN {} {to}{kept}",
            self.table(&table.name),
            self.quote(&column.name)
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_column_is_staged_as_a_type_that_the_driver_gets_wrong() {
        let sizes = [
            "", "(0)", "(3)", "(7)", "(18,2)", "(19,2)", "(38,38)", "(2000)", "(2001)", "(4000)",
            "(8000)", "(max)",
        ];
        let types: Vec<SqlType> = SqlType::NAMES
            .iter()
            .flat_map(|name| {
                sizes
                    .iter()
                    .filter_map(move |size| format!("{name}{size}").parse().ok())
            })
            .collect();
        assert!(types.len() > 60);
        for sql_type in types {
            use SqlType::*;
            let safe = match staged_type(sql_type) {
                Bit
                | Int
                | BigInt
                | Float
                | Date
                | Time(7)
                | DateTime2(7)
                | DateTimeOffset(7)
                | Binary { fixed: false, .. } => true,
                Text {
                    unicode: true,
                    fixed: false,
                    length,
                } => length <= Length::Of(2000) || length == Length::Max,
                _ => false,
            };
            assert!(safe, "{sql_type}");
        }
    }
}
