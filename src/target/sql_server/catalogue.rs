//! Reads a table's columns, keys and dependents from SQL Server.

use super::TSql;
use crate::convert::{Charset, Length, SqlType};
use crate::error::{Result, refuse};
use crate::target::{Datum, Dialect, ForeignKey, Row, Table, TableColumn, TableName, Target};

pub(super) const QUERIES: [&str; 6] = [
    TABLES,
    OBJECT,
    COLUMNS,
    UNIQUE_KEYS,
    FOREIGN_KEYS,
    DEPENDENTS,
];

pub(super) const TABLES: &str = "SELECT TABLE_NAME FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_TYPE = 'BASE TABLE' AND TABLE_SCHEMA = @P1";
const OBJECT: &str = "SELECT OBJECT_ID(@P1, 'U'), OBJECT_ID(@P1)";
const COLUMNS: &str = "SELECT c.name, TYPE_NAME(c.system_type_id), c.max_length, c.precision, c.scale, c.is_nullable, c.is_identity, \
    c.is_computed, c.generated_always_type, c.default_object_id, c.collation_name, CAST(COLLATIONPROPERTY(c.collation_name, 'CodePage') AS int) \
    FROM sys.columns c WHERE c.object_id = @P1 ORDER BY c.column_id";
const UNIQUE_KEYS: &str = "SELECT i.index_id, COL_NAME(k.object_id, k.column_id) FROM sys.indexes i \
    JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id \
    WHERE i.object_id = @P1 AND k.object_id = @P1 AND i.is_unique = 1 AND i.has_filter = 0 AND i.is_disabled = 0 AND k.key_ordinal > 0 \
    ORDER BY i.index_id, k.key_ordinal";
const FOREIGN_KEYS: &str = "SELECT f.object_id, f.parent_object_id, f.referenced_object_id, f.delete_referential_action, \
    OBJECT_NAME(f.parent_object_id), OBJECT_SCHEMA_NAME(f.referenced_object_id), OBJECT_NAME(f.referenced_object_id), \
    COL_NAME(k.parent_object_id, k.parent_column_id), COL_NAME(k.referenced_object_id, k.referenced_column_id), f.is_disabled \
    FROM sys.foreign_keys f JOIN sys.foreign_key_columns k ON k.constraint_object_id = f.object_id \
    WHERE f.parent_object_id = @P1 OR f.referenced_object_id = @P1 ORDER BY f.object_id, k.constraint_column_id";
/// Whether others refer to it, whether this login sees all that do, and what else forbids or would miss a TRUNCATE.
const DEPENDENTS: &str = "SELECT OBJECTPROPERTY(t.object_id, 'TableHasForeignRef'), HAS_PERMS_BY_NAME(DB_NAME(), 'DATABASE', 'VIEW DEFINITION'), \
    CASE WHEN HAS_PERMS_BY_NAME(@P2, 'OBJECT', 'ALTER') = 1 AND t.is_replicated = 0 AND t.is_merge_published = 0 AND t.is_tracked_by_cdc = 0 \
    AND t.temporal_type = 0 AND t.is_memory_optimized = 0 AND NOT EXISTS (SELECT 1 FROM sys.triggers g WHERE g.parent_id = t.object_id) \
    AND NOT EXISTS (SELECT 1 FROM sys.views v JOIN sys.indexes i ON i.object_id = v.object_id) THEN 1 ELSE 0 END \
    FROM sys.tables t WHERE t.object_id = @P1";

pub(super) fn describe(target: &mut dyn Target, name: &TableName) -> Result<Option<Table>> {
    let quoted = Datum::Text(TSql.table(name));
    let found = target
        .rows(OBJECT, std::slice::from_ref(&quoted))?
        .pop()
        .unwrap_or(Row(Vec::new()));
    let Some(id) = found.optional_int(0) else {
        return if found.optional_int(1).is_some() {
            refuse!("{name} is not a table; name the table behind it")
        } else {
            Ok(None)
        };
    };
    let mut table = Table {
        name: name.clone(),
        ..Table::default()
    };
    if name.schema.as_deref() == Some(super::dialect::SCHEMA) {
        return Ok(Some(table));
    }
    let own: &[Datum] = &[id.into()];
    table.columns = target.rows(COLUMNS, own)?.iter().map(column).collect();
    let keys = target.rows(UNIQUE_KEYS, own)?;
    table.unique_keys = keys
        .chunk_by(|a, b| a.0[0] == b.0[0])
        .map(|key| key.iter().map(|row| row.text(1)).collect())
        .collect();
    let mut has_children = false;
    for key in target
        .rows(FOREIGN_KEYS, own)?
        .chunk_by(|a, b| a.0[0] == b.0[0])
    {
        let (first, names) = (&key[0], |index| {
            key.iter().map(|row| row.text(index)).collect()
        });
        let (is_child, is_parent, is_active) =
            (first.int(1) == id, first.int(2) == id, first.int(9) == 0);
        has_children |= is_parent;
        table.cascades_to.extend(
            (is_parent && !is_child && is_active && first.int(3) != 0).then(|| first.text(4)),
        );
        if is_child && is_active {
            let parent = TableName {
                schema: Some(first.text(5)),
                name: first.text(6),
            };
            table.foreign_keys.push(ForeignKey {
                columns: names(7),
                parent,
                parent_columns: names(8),
            });
        }
    }
    if let Some(row) = target.rows(DEPENDENTS, &[id.into(), quoted])?.first() {
        let (referred_to, sees_all) = (row.int(0) == 1, row.int(1) == 1);
        if referred_to && !sees_all {
            table.cascades_to.push(
                "tables that this login may not see (GRANT VIEW DEFINITION shows them)".into(),
            );
        }
        // TRUNCATE would also start the identity again.
        table.is_plain = sees_all
            && row.int(2) == 1
            && !has_children
            && !table.columns.iter().any(|column| column.identity);
    }
    Ok(Some(table))
}

fn column(row: &Row) -> TableColumn {
    let declared = row.text(1);
    let length = |unit: i64| {
        if row.int(2) < 0 {
            "max".to_owned()
        } else {
            (row.int(2) / unit).to_string()
        }
    };
    let sql_type = match declared.as_str() {
        "char" | "varchar" | "binary" | "varbinary" => {
            format!("{declared}({})", length(1)).parse().ok()
        }
        "nchar" | "nvarchar" => format!("{declared}({})", length(2)).parse().ok(),
        "decimal" | "numeric" => format!("decimal({},{})", row.int(3), row.int(4))
            .parse()
            .ok(),
        "time" | "datetime2" | "datetimeoffset" => {
            format!("{declared}({})", row.int(4)).parse().ok()
        }
        "text" => Some(SqlType::Text {
            unicode: false,
            fixed: false,
            length: Length::Max,
        }),
        "ntext" | "xml" => Some(SqlType::LONG_TEXT),
        "image" => Some(SqlType::Binary {
            fixed: false,
            length: Length::Max,
        }),
        other => other.parse().ok(),
    };
    TableColumn {
        name: row.text(0),
        sql_type,
        nullable: row.int(5) == 1,
        identity: row.int(6) == 1,
        computed: row.int(7) == 1
            || row.int(8) != 0
            || matches!(declared.as_str(), "timestamp" | "rowversion"),
        has_default: row.int(9) != 0,
        collation: row
            .optional_text(10)
            .filter(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')),
        charset: Charset::of_code_page(row.int(11)),
        declared,
        coerces: false,
    }
}
