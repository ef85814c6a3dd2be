//! Reads a table's columns, keys and dependents from SQL Server.

use super::dialect::{SCHEMA, TSql};
use super::link::Link;
use crate::convert::{Charset, SqlType};
use crate::error::{Result, refuse};
use crate::plan::{ForeignKey, Table, TableColumn, TableName};
use crate::target::dialect::SqlDialect;
use crate::target::row::{Datum, Row};
use crate::target::traits::Reference;

pub(super) const QUERIES: [&str; 7] = [
    TABLES,
    SCHEMA_OF,
    OBJECT,
    COLUMNS,
    UNIQUE_KEYS,
    FOREIGN_KEYS,
    DEPENDENTS,
];

const TABLES: &str = "\
SELECT TABLE_NAME AS name FROM INFORMATION_SCHEMA.TABLES
WHERE TABLE_TYPE = 'BASE TABLE' AND TABLE_SCHEMA = @P1";

const SCHEMA_OF: &str = "SELECT OBJECT_SCHEMA_NAME(OBJECT_ID(@P1)) AS found_in";

const OBJECT: &str = "SELECT OBJECT_ID(@P1, 'U') AS table_id, OBJECT_ID(@P1) AS any_id";

const COLUMNS: &str = "\
SELECT c.name, TYPE_NAME(c.system_type_id) AS declared, c.max_length, c.precision, c.scale,
  c.is_nullable, c.is_identity, c.is_computed, c.generated_always_type, c.default_object_id,
  c.collation_name, CAST(COLLATIONPROPERTY(c.collation_name, 'CodePage') AS int) AS code_page
FROM sys.columns c WHERE c.object_id = @P1 ORDER BY c.column_id";

const UNIQUE_KEYS: &str = "\
SELECT i.index_id, COL_NAME(k.object_id, k.column_id) AS column_name
FROM sys.indexes i JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
WHERE i.object_id = @P1 AND k.object_id = @P1
  AND i.is_unique = 1 AND i.has_filter = 0 AND i.is_disabled = 0 AND k.key_ordinal > 0
ORDER BY i.index_id, k.key_ordinal";

/// The keys from and to a table. The server's "parent" is the table that has the key.
const FOREIGN_KEYS: &str = "\
SELECT f.object_id AS key_id, f.is_disabled, f.delete_referential_action AS cascades,
  f.parent_object_id AS child_id, OBJECT_SCHEMA_NAME(f.parent_object_id) AS child_schema,
  OBJECT_NAME(f.parent_object_id) AS child_table,
  COL_NAME(k.parent_object_id, k.parent_column_id) AS child_column,
  f.referenced_object_id AS parent_id, OBJECT_SCHEMA_NAME(f.referenced_object_id) AS parent_schema,
  OBJECT_NAME(f.referenced_object_id) AS parent_table,
  COL_NAME(k.referenced_object_id, k.referenced_column_id) AS parent_column
FROM sys.foreign_keys f JOIN sys.foreign_key_columns k ON k.constraint_object_id = f.object_id
WHERE f.parent_object_id = @P1 OR f.referenced_object_id = @P1
ORDER BY f.object_id, k.constraint_column_id";

/// `may_truncate` covers all but foreign keys that would forbid a TRUNCATE, or would miss it.
const DEPENDENTS: &str = "\
SELECT OBJECTPROPERTY(t.object_id, 'TableHasForeignRef') AS is_referred_to,
  HAS_PERMS_BY_NAME(DB_NAME(), 'DATABASE', 'VIEW DEFINITION') AS sees_all_tables,
  CASE WHEN HAS_PERMS_BY_NAME(@P2, 'OBJECT', 'ALTER') = 1
    AND t.is_replicated = 0 AND t.is_merge_published = 0 AND t.is_tracked_by_cdc = 0
    AND t.temporal_type = 0 AND t.is_memory_optimized = 0
    AND NOT EXISTS (SELECT 1 FROM sys.triggers g WHERE g.parent_id = t.object_id)
    AND NOT EXISTS (SELECT 1 FROM sys.views v JOIN sys.indexes i ON i.object_id = v.object_id)
  THEN 1 ELSE 0 END AS may_truncate
FROM sys.tables t WHERE t.object_id = @P1";

const UNSEEN_TABLES: &str = "tables that this login may not see (GRANT VIEW DEFINITION shows them)";

pub(super) fn resolve(link: &mut Link, name: &str) -> Result<TableName> {
    let parts = TableName::parts(name);
    let (schema, table) = match parts.as_slice() {
        [table] => (schema_of(link, table)?, table),
        [schema, table] => (schema.clone(), table),
        _ => refuse!("{name}: a destination is a table or schema.table of the configured database"),
    };
    if schema.eq_ignore_ascii_case(SCHEMA) || table.starts_with('#') {
        refuse!("{name} is not a table for files: it is temporary, or in Landfall's own schema");
    }
    Ok(TableName {
        schema: Some(schema),
        name: table.clone(),
    })
}

pub(super) fn tables(link: &mut Link, schema: Option<&str>) -> Result<Vec<String>> {
    let schema = schema.unwrap_or(&link.facts.default_schema).to_owned();
    if schema.eq_ignore_ascii_case(SCHEMA) {
        return Ok(Vec::new());
    }
    let rows = link.rows(TABLES, &[Datum::Text(schema)])?;
    Ok(rows.iter().map(|row| row.text("name")).collect())
}

pub(super) fn describe(link: &mut Link, name: &TableName) -> Result<Option<Table>> {
    let Some(id) = table_id(link, name)? else {
        return Ok(None);
    };
    let mut table = Table {
        name: name.clone(),
        alters_type_alone: link.facts.is_babelfish,
        ..Table::default()
    };
    // Of Landfall's own tables it only matters whether they are there.
    if name.schema.as_deref() == Some(SCHEMA) {
        return Ok(Some(table));
    }
    table.columns = link
        .rows(COLUMNS, &[id.into()])?
        .iter()
        .map(column)
        .collect();
    table.unique_keys = unique_keys(link, id)?;

    let mut has_children = false;
    for relation in relations(link, id)? {
        has_children |= relation.parent_id == id;
        if !relation.is_enabled {
            continue;
        }
        if relation.child_id == id {
            table.foreign_keys.push(relation.reference.key);
        } else if relation.cascades {
            table.cascades_to.push(relation.reference.child.name);
        }
    }

    let parameters = [id.into(), Datum::Text(TSql.table(name))];
    if let Some(dependents) = link.rows(DEPENDENTS, &parameters)?.first() {
        let sees_all_tables = dependents.flag("sees_all_tables");
        if dependents.flag("is_referred_to") && !sees_all_tables {
            table.cascades_to.push(UNSEEN_TABLES.into());
        }
        // TRUNCATE would start an identity again.
        let has_identity = table.identity().is_some();
        table.is_plain =
            sees_all_tables && dependents.flag("may_truncate") && !has_children && !has_identity;
    }
    Ok(Some(table))
}

pub(super) fn references_to(link: &mut Link, name: &TableName) -> Result<Vec<Reference>> {
    let Some(id) = table_id(link, name)? else {
        return Ok(Vec::new());
    };
    let references = relations(link, id)?
        .into_iter()
        .filter(|relation| relation.parent_id == id && relation.is_enabled)
        .map(|relation| relation.reference);
    Ok(references.collect())
}

/// The server looks in the user's default schema, and then in dbo.
fn schema_of(link: &mut Link, table: &str) -> Result<String> {
    let default_schema = link.facts.default_schema.clone();
    if default_schema == "dbo" {
        return Ok(default_schema);
    }
    let found = link.row(SCHEMA_OF, &[Datum::Text(TSql.quote(table))])?;
    Ok(found.optional_text("found_in").unwrap_or(default_schema))
}

fn table_id(link: &mut Link, name: &TableName) -> Result<Option<i64>> {
    let object = link.row(OBJECT, &[Datum::Text(TSql.table(name))])?;
    let id = object.optional_int("table_id");
    if id.is_none() && object.optional_int("any_id").is_some() {
        refuse!("{name} is not a table; name the table behind it");
    }
    Ok(id)
}

fn unique_keys(link: &mut Link, table_id: i64) -> Result<Vec<Vec<String>>> {
    let rows = link.rows(UNIQUE_KEYS, &[table_id.into()])?;
    let indexes = rows.chunk_by(|a, b| a.datum("index_id") == b.datum("index_id"));
    Ok(indexes.map(|index| texts(index, "column_name")).collect())
}

/// A foreign key as the catalogue has it.
struct Relation {
    reference: Reference,
    child_id: i64,
    parent_id: i64,
    is_enabled: bool,
    /// Deleting a parent deletes or changes its children.
    cascades: bool,
}

fn relations(link: &mut Link, table_id: i64) -> Result<Vec<Relation>> {
    let rows = link.rows(FOREIGN_KEYS, &[table_id.into()])?;
    let keys = rows.chunk_by(|a, b| a.datum("key_id") == b.datum("key_id"));
    Ok(keys.map(relation).collect())
}

/// A key has a row for each of its columns.
fn relation(rows: &[Row]) -> Relation {
    let first = &rows[0];
    let child = TableName {
        schema: Some(first.text("child_schema")),
        name: first.text("child_table"),
    };
    let key = ForeignKey {
        columns: texts(rows, "child_column"),
        parent: TableName {
            schema: Some(first.text("parent_schema")),
            name: first.text("parent_table"),
        },
        parent_columns: texts(rows, "parent_column"),
    };
    Relation {
        reference: Reference { child, key },
        child_id: first.int("child_id"),
        parent_id: first.int("parent_id"),
        is_enabled: !first.flag("is_disabled"),
        cascades: first.flag("cascades"),
    }
}

fn texts(rows: &[Row], column: &str) -> Vec<String> {
    rows.iter().map(|row| row.text(column)).collect()
}

fn column(row: &Row) -> TableColumn {
    let declared = row.text("declared");
    let is_row_version = matches!(declared.as_str(), "timestamp" | "rowversion");
    let collation = row.optional_text("collation_name");
    TableColumn {
        name: row.text("name"),
        sql_type: column_type(&declared, row),
        declared,
        nullable: row.flag("is_nullable"),
        has_default: row.flag("default_object_id"),
        identity: row.flag("is_identity"),
        computed: row.flag("is_computed") || row.flag("generated_always_type") || is_row_version,
        charset: Charset::of_code_page(row.int("code_page")),
        collation: collation.filter(|name| needs_no_quotes(name)),
        coerces: false,
    }
}

fn column_type(declared: &str, row: &Row) -> Option<SqlType> {
    let length = |bytes_per_unit: i64| match row.int("max_length") {
        ..0 => "max".to_owned(),
        bytes => (bytes / bytes_per_unit).to_string(),
    };
    let precision = row.int("precision");
    let scale = row.int("scale");
    let spelled = match declared {
        "char" | "varchar" | "binary" | "varbinary" => format!("{declared}({})", length(1)),
        "nchar" | "nvarchar" => format!("{declared}({})", length(2)),
        "decimal" | "numeric" => format!("decimal({precision},{scale})"),
        "time" | "datetime2" | "datetimeoffset" => format!("{declared}({scale})"),
        "text" => "varchar(max)".to_owned(),
        "ntext" | "xml" => "nvarchar(max)".to_owned(),
        "image" => "varbinary(max)".to_owned(),
        other => other.to_owned(),
    };
    spelled.parse().ok()
}

/// A collation's name cannot be quoted in a statement.
fn needs_no_quotes(name: &str) -> bool {
    name.chars()
        .all(|character| character.is_ascii_alphanumeric() || character == '_')
}
