//! Entries from the rows of a control table, by that table's own conventions.

use super::column::Column;
use super::entry::{Entry, Origin};
use super::file::ControlFile;
use super::slips::Slip;
use super::validation::validate;
use crate::convert::{DateOrder, SqlType};
use crate::words::same_name;
use std::collections::BTreeMap;

/// Above these lengths, SQL Server has only `max`.
const LONGEST_VARCHAR: u32 = 8_000;
const LONGEST_NVARCHAR: u32 = 4_000;

/// One column of one Code.
#[derive(Debug, Clone, Default)]
pub struct Row {
    pub code: String,
    /// Puts the Code's columns in order.
    pub field: i64,
    /// The column's name.
    pub item: String,
    pub type_word: String,
    /// A length, or a precision and a scale.
    pub length: String,
}

/// An entry or a slip for each Code. `options` hold for all, and `types` overrides what a type
/// word means.
pub fn entries(
    mut rows: Vec<Row>,
    options: &Entry,
    schema: Option<&str>,
    version: &str,
    types: &BTreeMap<String, SqlType>,
) -> ControlFile {
    rows.sort_by_cached_key(|row| (row.code.to_lowercase(), row.field));
    let mut found = ControlFile::default();
    for rows in rows.chunk_by(|a, b| same_name(&a.code, &b.code)) {
        let code = &rows[0].code;
        let table = match schema {
            Some(schema) => format!("{schema}.{code}"),
            None => code.clone(),
        };
        let entry = Entry {
            name: Some(code.clone()),
            table,
            date_order: options.date_order.or(Some(DateOrder::Mdy)),
            origin: Origin::ControlTable {
                version: version.into(),
            },
            ..options.clone()
        };
        match with_columns(entry, rows, types) {
            Ok(entry) => found.entries.push(entry),
            Err(problem) => found.slips.push(Slip {
                name: code.clone(),
                pattern: String::new(),
                problem: format!("control table, Code {code}, version {version}: {problem}"),
            }),
        }
    }
    found
}

/// `rows` are those of the entry's Code, in order.
fn with_columns(
    mut entry: Entry,
    rows: &[Row],
    types: &BTreeMap<String, SqlType>,
) -> Result<Entry, String> {
    for pair in rows.windows(2) {
        if pair[0].field == pair[1].field {
            return Err(format!("Field {} is there twice", pair[0].field));
        }
    }
    entry.columns.clear();
    for row in rows {
        let sql_type = type_of(row, types).map_err(|problem| format!("{}: {problem}", row.item))?;
        entry.columns.push(Column::new(&row.item, sql_type));
    }
    validate(&entry).map_err(|flaw| flaw.problem)?;
    Ok(entry)
}

fn type_of(row: &Row, types: &BTreeMap<String, SqlType>) -> Result<SqlType, String> {
    let word = row.type_word.to_lowercase();
    for (overridden, sql_type) in types {
        if same_name(overridden, &word) {
            return Ok(*sql_type);
        }
    }
    let length = match row.length.as_str() {
        "" | "0" | "-1" => None,
        length => Some(length),
    };
    declaration(&word, length).parse()
}

/// The SQL Server type that a control table means by a lower-case word and a length.
fn declaration(word: &str, length: Option<&str>) -> String {
    match word {
        "long" => "numeric(18,0)".into(),
        "varcharmax" | "text" => "varchar(max)".into(),
        "nvarcharmax" | "ntext" => "nvarchar(max)".into(),
        "varchar" => format!("varchar({})", length_or_max(length, LONGEST_VARCHAR)),
        "nvarchar" => format!("nvarchar({})", length_or_max(length, LONGEST_NVARCHAR)),
        "char" | "nchar" => format!("{word}({})", length.unwrap_or("1")),
        "binary" | "varbinary" | "decimal" | "numeric" => match length {
            Some(length) => format!("{word}({length})"),
            None => word.into(),
        },
        _ if word.contains("int") => "bigint".into(),
        _ => word.into(),
    }
}

fn length_or_max(length: Option<&str>, longest: u32) -> &str {
    let Some(length) = length else {
        return "max";
    };
    match length.parse::<u32>() {
        Ok(number) if number > longest => "max",
        _ => length,
    }
}
