//! Reads an XML format file: a `RECORD` of `FIELD`s, and a `ROW` of `COLUMN`s.

use super::column::FormatColumn;
use super::description::FormatFile;
use super::field::{CharWidth, Field, not_text};
use super::type_names::{DEFAULT_BCP_NAME, sql_name};
use serde::Deserialize;
use std::collections::BTreeMap;

pub fn parse(text: &str) -> Result<FormatFile, String> {
    let document: Document = quick_xml::de::from_str(text).map_err(|error| error.to_string())?;
    let mut fields = Vec::new();
    for element in &document.record.elements {
        fields.push(read_field(element)?);
    }
    let mut columns = Vec::new();
    for element in &document.row.elements {
        columns.push(read_column(element, &document.record.elements)?);
    }
    Ok(FormatFile::new(fields, columns))
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
struct Document {
    record: Section,
    row: Section,
}

#[derive(Deserialize)]
struct Section {
    #[serde(rename = "FIELD", alias = "COLUMN", default)]
    elements: Vec<Element>,
}

/// A `FIELD` or a `COLUMN`.
#[derive(Deserialize)]
#[serde(transparent)]
struct Element {
    attributes: BTreeMap<String, String>,
}

impl Element {
    /// An attribute's value, whatever namespace prefix it has.
    fn get(&self, name: &str) -> Option<&str> {
        for (key, value) in &self.attributes {
            let local_name = key.rsplit(['@', ':']).next();
            if local_name == Some(name) {
                return Some(value);
            }
        }
        None
    }
}

fn read_field(field: &Element) -> Result<Field, String> {
    let id = field.get("ID").unwrap_or("?");
    let char_width = match field.get("type").unwrap_or("?") {
        "CharTerm" | "CharFixed" => CharWidth::Narrow,
        "NCharTerm" | "NCharFixed" => CharWidth::Wide,
        other => return Err(not_text(id, other)),
    };
    let terminator = field.get("TERMINATOR").unwrap_or_default();
    let length = field.get("LENGTH").unwrap_or_default();
    Field::read(id, char_width, terminator, length)
}

fn read_column(column: &Element, fields: &[Element]) -> Result<FormatColumn, String> {
    let name = column.get("NAME").ok_or("a COLUMN has no NAME")?;
    let bcp_name = column.get("type").unwrap_or(DEFAULT_BCP_NAME);
    let Some(type_name) = sql_name(bcp_name) else {
        return Err(format!("column {name} has the unknown type {bcp_name}"));
    };
    let source = column.get("SOURCE");
    let Some(field) = fields.iter().position(|field| field.get("ID") == source) else {
        return Err(format!("the SOURCE of column {name} is no FIELD"));
    };
    Ok(FormatColumn {
        name: name.into(),
        field,
        sql_type: with_size(type_name, column).parse()?,
        nullable: column.get("NULLABLE") != Some("NO"),
    })
}

/// A type as SQL spells it, with the length, precision or scale that the column gives it.
fn with_size(type_name: &str, column: &Element) -> String {
    let length = column.get("LENGTH");
    let scale = column.get("SCALE");
    match type_name {
        "decimal" => {
            let precision = column.get("PRECISION").unwrap_or("18");
            format!("decimal({precision},{})", scale.unwrap_or("0"))
        }
        "time" | "datetime2" | "datetimeoffset" => match scale {
            Some(scale) => format!("{type_name}({scale})"),
            None => type_name.into(),
        },
        "char" | "varchar" => with_length(type_name, length, "varchar(max)"),
        "nchar" | "nvarchar" => with_length(type_name, length, "nvarchar(max)"),
        "binary" | "varbinary" => with_length(type_name, length, "varbinary(max)"),
        _ => type_name.into(),
    }
}

fn with_length(type_name: &str, length: Option<&str>, unlimited: &str) -> String {
    match length {
        Some(length) => format!("{type_name}({length})"),
        None => unlimited.into(),
    }
}
