//! Reads a table's columns, keys and dependents from SQLite.

use crate::convert::{Length, SqlType};
use crate::error::{Result, refuse};
use crate::target::{Datum, ForeignKey, Table, TableColumn, TableName, Target};
use crate::words::same_name;

pub(super) fn describe(target: &mut dyn Target, name: &TableName) -> Result<Option<Table>> {
    let own: &[Datum] = &[name.name.as_str().into()];
    let objects = target.rows(
        "SELECT type, name, sql FROM sqlite_schema WHERE tbl_name = @P1 COLLATE NOCASE",
        own,
    )?;
    let Some(found) = objects
        .iter()
        .find(|row| matches!(row.text(0).as_str(), "table" | "view"))
    else {
        return Ok(None);
    };
    if found.text(0) == "view" {
        refuse!("{name} is a view; name the table behind it");
    }
    let mut table = Table {
        name: TableName {
            schema: None,
            name: found.text(1),
        },
        definition: found.text(2),
        ..Table::default()
    };
    let columns = target.rows(
        "SELECT name, type, \"notnull\", dflt_value, pk, hidden FROM pragma_table_xinfo(@P1)",
        own,
    )?;
    let key_length = columns.iter().filter(|row| row.int(4) > 0).count();
    let has_rowid = !table
        .definition
        .to_lowercase()
        .rsplit(')')
        .next()
        .is_some_and(|options| options.contains("without"));
    for row in &columns {
        let declared = row.text(1);
        let identity = has_rowid
            && key_length == 1
            && row.int(4) == 1
            && declared.eq_ignore_ascii_case("integer");
        table
            .unique_keys
            .extend(identity.then(|| vec![row.text(0)]));
        let (sql_type, coerces) = read_type(&declared);
        let (nullable, has_default, computed) = (
            row.int(2) == 0 && row.int(4) == 0,
            row.optional_text(3).is_some(),
            row.int(5) > 1,
        );
        table.columns.push(TableColumn {
            name: row.text(0),
            sql_type,
            declared,
            nullable,
            has_default,
            identity,
            computed,
            coerces,
            ..TableColumn::default()
        });
    }
    if objects.len() > 1 || !has_rowid {
        read_unique_keys(target, &mut table)?;
    }
    if table.definition.to_lowercase().contains("references") {
        read_foreign_keys(target, &mut table)?;
    }
    let sql = "SELECT DISTINCT t.name, k.on_delete FROM sqlite_schema t, pragma_foreign_key_list(t.name) k \
               WHERE t.type = 'table' AND t.sql LIKE '%references%' AND k.\"table\" = @P1 COLLATE NOCASE";
    let children = target.rows(sql, own)?;
    let cascades = children.iter().filter(|row| {
        !matches!(row.text(1).as_str(), "NO ACTION" | "RESTRICT")
            && !same_name(&row.text(0), &name.name)
    });
    table.cascades_to = cascades.map(|row| row.text(0)).collect();
    table.is_plain = objects.len() == 1 && children.is_empty();
    Ok(Some(table))
}

fn read_unique_keys(target: &mut dyn Target, table: &mut Table) -> Result<()> {
    let sql = "SELECT i.name, c.name, c.coll FROM pragma_index_list(@P1) i, pragma_index_xinfo(i.name) c \
               WHERE i.\"unique\" AND NOT i.partial AND c.key ORDER BY i.name, c.seqno";
    for index in target
        .rows(sql, &[table.name.name.as_str().into()])?
        .chunk_by(|a, b| a.0[0] == b.0[0])
    {
        // An index on an expression has a column without a name.
        table.unique_keys.extend(
            index
                .iter()
                .map(|row| row.optional_text(1))
                .collect::<Option<Vec<_>>>(),
        );
        for row in index
            .iter()
            .filter(|row| matches!(row.text(2).to_uppercase().as_str(), "NOCASE" | "RTRIM"))
        {
            table
                .columns
                .iter_mut()
                .filter(|column| column.name == row.text(1))
                .for_each(|column| column.collation = Some(row.text(2)));
        }
    }
    Ok(())
}

fn read_foreign_keys(target: &mut dyn Target, table: &mut Table) -> Result<()> {
    let sql = "SELECT k.id, k.\"table\", k.\"from\", coalesce(k.\"to\", (SELECT name FROM pragma_table_info(k.\"table\") WHERE pk = k.seq + 1)) \
               FROM pragma_foreign_key_list(@P1) k ORDER BY k.id, k.seq";
    for key in target
        .rows(sql, &[table.name.name.as_str().into()])?
        .chunk_by(|a, b| a.0[0] == b.0[0])
    {
        let names = |index| key.iter().map(|row| row.text(index)).collect();
        table.foreign_keys.push(ForeignKey {
            columns: names(2),
            parent: TableName {
                schema: None,
                name: key[0].text(1),
            },
            parent_columns: names(3),
        });
    }
    Ok(())
}

/// The limits that a declared type stands for, and whether SQLite makes numbers of what is stored under it.
fn read_type(declared: &str) -> (Option<SqlType>, bool) {
    let lower = declared.to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    let (is_integer, is_text, is_blob) = (
        has(&["int"]),
        has(&["char", "clob", "text"]),
        lower.is_empty() || has(&["blob"]),
    );
    let sql_type = match lower.replace(" text", "").replace(" blob", "").as_str() {
        "integer" => Some(SqlType::BigInt),
        "real" => Some(SqlType::Float),
        "boolean" | "bool" => Some(SqlType::Bit),
        "timestamp" => Some(SqlType::DateTime2(7)),
        "numeric" | "decimal" => None,
        "varbinary" => Some(SqlType::Binary {
            fixed: false,
            length: Length::Max,
        }),
        "varchar" => Some(SqlType::Text {
            unicode: false,
            fixed: false,
            length: Length::Max,
        }),
        name => name.parse().ok().or(match () {
            _ if is_integer => Some(SqlType::BigInt),
            _ if is_text => Some(SqlType::LONG_TEXT),
            _ if has(&["real", "floa", "doub"]) => Some(SqlType::Float),
            _ => None,
        }),
    };
    (sql_type, is_integer || !(is_text || is_blob))
}
