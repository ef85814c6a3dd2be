//! Entries from the rows of a control table, by that table's own conventions.

use super::{Column, ControlFile, Entry, Origin, Slip};
use crate::convert::{DateOrder, SqlType};
use crate::words::same_name;
use std::collections::BTreeMap;

#[derive(Debug, Clone, Default)]
pub struct Row {
    pub code: String,
    pub field: i64,
    pub item: String,
    pub type_word: String,
    /// A length, or a precision and a scale.
    pub length: String,
}

/// One entry for each Code. `options` holds for all; `types` overrides what a type word means.
pub fn entries(
    mut rows: Vec<Row>,
    options: &Entry,
    schema: Option<&str>,
    version: &str,
    types: &BTreeMap<String, SqlType>,
) -> ControlFile {
    rows.sort_by_cached_key(|row| (row.code.to_lowercase(), row.field));
    let entry = |rows: &[Row]| {
        let code = &rows[0].code;
        let wrong = |problem: String| Slip {
            name: code.clone(),
            pattern: String::new(),
            problem: format!("control table, Code {code}, version {version}: {problem}"),
        };
        if let Some(pair) = rows.windows(2).find(|pair| pair[0].field == pair[1].field) {
            return Err(wrong(format!("Field {} is there twice", pair[0].field)));
        }
        let column = |row: &Row| {
            Ok(Column::new(
                &row.item,
                type_of(row, types).map_err(|problem| wrong(format!("{}: {problem}", row.item)))?,
            ))
        };
        let entry = Entry {
            name: Some(code.clone()),
            table: schema.map_or(code.clone(), |schema| format!("{schema}.{code}")),
            date_order: options.date_order.or(Some(DateOrder::Mdy)),
            columns: rows.iter().map(column).collect::<Result<_, Slip>>()?,
            origin: Origin::ControlTable {
                version: version.into(),
            },
            ..options.clone()
        };
        entry
            .validate()
            .map(|()| entry.clone())
            .map_err(|(_, problem)| wrong(problem))
    };
    rows.chunk_by(|a, b| same_name(&a.code, &b.code))
        .map(entry)
        .collect()
}

fn type_of(row: &Row, types: &BTreeMap<String, SqlType>) -> std::result::Result<SqlType, String> {
    let word = row.type_word.to_lowercase();
    if let Some((_, sql_type)) = types.iter().find(|(own, _)| same_name(own, &word)) {
        return Ok(*sql_type);
    }
    let length = Some(row.length.as_str()).filter(|length| !matches!(*length, "" | "0" | "-1"));
    let too_long = |most| {
        length
            .and_then(|length| length.parse::<u32>().ok())
            .is_some_and(|length| length > most)
    };
    match (word.as_str(), length) {
        ("long", _) => "numeric(18,0)".into(),
        ("varcharmax" | "text", _) | ("varchar", None) => "varchar(max)".into(),
        ("nvarcharmax" | "ntext", _) | ("nvarchar", None) => "nvarchar(max)".into(),
        ("varchar", _) if too_long(8000) => "varchar(max)".into(),
        ("nvarchar", _) if too_long(4000) => "nvarchar(max)".into(),
        _ if word.contains("int") => "bigint".into(),
        ("char" | "nchar", None) => format!("{word}(1)"),
        (
            "char" | "varchar" | "nchar" | "nvarchar" | "binary" | "varbinary" | "decimal"
            | "numeric",
            Some(length),
        ) => {
            format!("{word}({length})")
        }
        _ => word,
    }
    .parse()
}
