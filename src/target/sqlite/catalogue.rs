//! Reads a table's columns, keys and dependents from SQLite.

use super::dialect::is_reserved;
use super::types::{coerces, limits_of};
use crate::error::{Result, refuse};
use crate::plan::{ForeignKey, Table, TableColumn, TableName};
use crate::target::row::{Datum, Row};
use crate::target::traits::{Connection, Reference};
use crate::words::same_name;

const TABLES: &str = "SELECT name FROM sqlite_schema WHERE type = 'table'";

/// A table or view, with its indexes and triggers.
const OBJECTS: &str =
    "SELECT type, name, sql FROM sqlite_schema WHERE tbl_name = @P1 COLLATE NOCASE";

/// `hidden` is 2 or 3 for a generated column.
const COLUMNS: &str = r#"
    SELECT name, type, "notnull" AS is_required, dflt_value IS NOT NULL AS has_default,
        pk > 0 AS is_in_key, hidden > 1 AS is_computed
    FROM pragma_table_xinfo(@P1)"#;

const UNIQUE_KEYS: &str = r#"
    SELECT i.name AS index_name, c.name AS column_name, c.coll AS collation
    FROM pragma_index_list(@P1) i, pragma_index_xinfo(i.name) c
    WHERE i."unique" AND NOT i.partial AND c.key
    ORDER BY i.name, c.seqno"#;

/// A key that names no parent columns means the parent's primary key.
const FOREIGN_KEYS: &str = r#"
    SELECT k.id AS key_id, k."table" AS parent, k."from" AS column_name,
        coalesce(k."to", (SELECT name FROM pragma_table_info(k."table") WHERE pk = k.seq + 1))
            AS parent_column
    FROM pragma_foreign_key_list(@P1) k
    ORDER BY k.id, k.seq"#;

const CHILDREN: &str = r#"
    SELECT t.name AS child, max(k.on_delete NOT IN ('NO ACTION', 'RESTRICT')) AS cascades
    FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
    WHERE t.type = 'table' AND t.sql LIKE '%references%' AND k."table" = @P1 COLLATE NOCASE
    GROUP BY t.name"#;

/// A schema is the part of a name before a dot.
pub(super) fn tables(connection: &mut dyn Connection, schema: Option<&str>) -> Result<Vec<String>> {
    let prefix = schema.map_or(String::new(), |schema| format!("{schema}."));
    let mut tables = Vec::new();
    for row in connection.rows(TABLES, &[])? {
        let name = row.text("name");
        if !is_reserved(&name)
            && let Some(table) = name.strip_prefix(&prefix)
        {
            tables.push(table.to_owned());
        }
    }
    Ok(tables)
}

pub(super) fn describe(connection: &mut dyn Connection, name: &TableName) -> Result<Option<Table>> {
    let objects = ask(connection, OBJECTS, name)?;
    if objects.iter().any(|row| row.text("type") == "view") {
        refuse!("{name} is a view; name the table behind it");
    }
    let Some(found) = objects.iter().find(|row| row.text("type") == "table") else {
        return Ok(None);
    };
    let mut table = Table {
        name: table_name(found.text("name")),
        definition: found.text("sql"),
        ..Table::default()
    };
    read_columns(connection, &mut table)?;

    // Each of these saves a query for the many tables that have no such keys.
    let has_index_or_trigger = objects.len() > 1;
    if has_index_or_trigger || !has_rowid(&table) {
        read_unique_keys(connection, &mut table)?;
    }
    if table.definition.to_lowercase().contains("references") {
        table.foreign_keys = foreign_keys(connection, name)?;
    }

    let children = ask(connection, CHILDREN, name)?;
    for row in &children {
        let child = row.text("child");
        if row.flag("cascades") && !same_name(&child, &name.name) {
            table.cascades_to.push(child);
        }
    }
    table.is_plain = !has_index_or_trigger && children.is_empty();
    Ok(Some(table))
}

pub(super) fn references_to(
    connection: &mut dyn Connection,
    name: &TableName,
) -> Result<Vec<Reference>> {
    let mut references = Vec::new();
    for row in ask(connection, CHILDREN, name)? {
        let child = table_name(row.text("child"));
        for key in foreign_keys(connection, &child)? {
            if key.parent.key() == name.key() {
                let child = child.clone();
                references.push(Reference { child, key });
            }
        }
    }
    Ok(references)
}

fn read_columns(connection: &mut dyn Connection, table: &mut Table) -> Result<()> {
    let rows = ask(connection, COLUMNS, &table.name)?;
    let key_length = rows.iter().filter(|row| row.flag("is_in_key")).count();
    let key_may_be_rowid = key_length == 1 && has_rowid(table);
    for row in rows {
        let name = row.text("name");
        let declared = row.text("type");
        let is_in_key = row.flag("is_in_key");
        // An `integer primary key` is the rowid, which is unique without an index.
        let is_rowid = key_may_be_rowid && is_in_key && declared.eq_ignore_ascii_case("integer");
        if is_rowid {
            table.unique_keys.push(vec![name.clone()]);
        }
        table.columns.push(TableColumn {
            name,
            sql_type: limits_of(&declared),
            coerces: coerces(&declared),
            declared,
            nullable: !row.flag("is_required") && !is_in_key,
            has_default: row.flag("has_default"),
            identity: is_rowid,
            computed: row.flag("is_computed"),
            ..TableColumn::default()
        });
    }
    Ok(())
}

/// Also notes the collations under which the keys are unique.
fn read_unique_keys(connection: &mut dyn Connection, table: &mut Table) -> Result<()> {
    let rows = ask(connection, UNIQUE_KEYS, &table.name)?;
    for index in rows.chunk_by(|a, b| a.datum("index_name") == b.datum("index_name")) {
        // An index on an expression has a column without a name, and is left out.
        let columns = index.iter().map(|row| row.optional_text("column_name"));
        if let Some(key) = columns.collect() {
            table.unique_keys.push(key);
        }
    }
    for row in &rows {
        let name = row.text("column_name");
        let collation = row.text("collation");
        if matches!(collation.to_uppercase().as_str(), "NOCASE" | "RTRIM")
            && let Some(column) = table.columns.iter_mut().find(|column| column.name == name)
        {
            column.collation = Some(collation);
        }
    }
    Ok(())
}

fn foreign_keys(connection: &mut dyn Connection, table: &TableName) -> Result<Vec<ForeignKey>> {
    let rows = ask(connection, FOREIGN_KEYS, table)?;
    let keys = rows.chunk_by(|a, b| a.datum("key_id") == b.datum("key_id"));
    Ok(keys.map(foreign_key).collect())
}

/// A key has a row for each of its columns.
fn foreign_key(rows: &[Row]) -> ForeignKey {
    ForeignKey {
        columns: rows.iter().map(|row| row.text("column_name")).collect(),
        parent: table_name(rows[0].text("parent")),
        parent_columns: rows.iter().map(|row| row.text("parent_column")).collect(),
    }
}

/// WITHOUT ROWID stands after the definition's last bracket.
fn has_rowid(table: &Table) -> bool {
    let options = table.definition.rsplit(')').next().unwrap_or_default();
    !options.to_lowercase().contains("without")
}

fn ask(connection: &mut dyn Connection, sql: &str, table: &TableName) -> Result<Vec<Row>> {
    connection.rows(sql, &[Datum::from(table.name.as_str())])
}

fn table_name(name: String) -> TableName {
    TableName { schema: None, name }
}
