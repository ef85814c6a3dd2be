//! Writes a format file in either form.

use super::column::FormatColumn;
use super::field::{CharWidth, SpelledEnd};
use super::type_names::bcp_name;
use crate::convert::{Length, SqlType};
use crate::source::layout::FieldEnd;
use quick_xml::escape::escape;

const XML_START: &str = concat!(
    "<?xml version=\"1.0\"?>\n",
    "<BCPFORMAT xmlns=\"http://schemas.microsoft.com/sqlserver/2004/bulkload/format\"",
    " xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\">\n",
);

/// The version of bcp that came with SQL Server 2016. Later ones read its files.
const PLAIN_VERSION: &str = "13.0";

pub fn xml(ends: &[FieldEnd], char_width: CharWidth, columns: &[FormatColumn]) -> String {
    let mut out = String::from(XML_START);
    out += " <RECORD>\n";
    for (index, end) in ends.iter().enumerate() {
        out += &xml_field(index, end, char_width);
    }
    out += " </RECORD>\n";
    out += " <ROW>\n";
    for column in columns {
        out += &xml_column(column);
    }
    out += " </ROW>\n";
    out += "</BCPFORMAT>\n";
    out
}

pub fn plain(ends: &[FieldEnd], char_width: CharWidth, columns: &[FormatColumn]) -> String {
    let mut out = format!("{PLAIN_VERSION}\n{}\n", ends.len());
    for (index, end) in ends.iter().enumerate() {
        out += &plain_field(index, end, char_width, columns);
    }
    out
}

fn xml_field(index: usize, end: &FieldEnd, char_width: CharWidth) -> String {
    let id = index + 1;
    let kind = match char_width {
        CharWidth::Narrow => "Char",
        CharWidth::Wide => "NChar",
    };
    let SpelledEnd { length, terminator } = SpelledEnd::of(end, char_width);
    let attributes = if length == 0 {
        let terminator = escape(&terminator);
        format!(r#"xsi:type="{kind}Term" TERMINATOR="{terminator}""#)
    } else {
        format!(r#"xsi:type="{kind}Fixed" LENGTH="{length}""#)
    };
    format!("  <FIELD ID=\"{id}\" {attributes}/>\n")
}

fn xml_column(column: &FormatColumn) -> String {
    let source = column.field + 1;
    let name = escape(&column.name);
    let kind = bcp_name(column.sql_type);
    let mut attributes = format!(r#"SOURCE="{source}" NAME="{name}" xsi:type="{kind}""#);
    attributes += &size_attributes(column.sql_type);
    if !column.nullable {
        attributes += r#" NULLABLE="NO""#;
    }
    format!("  <COLUMN {attributes}/>\n")
}

fn size_attributes(sql_type: SqlType) -> String {
    match sql_type {
        SqlType::Decimal { precision, scale } => {
            format!(r#" PRECISION="{precision}" SCALE="{scale}""#)
        }
        SqlType::Time(scale) | SqlType::DateTime2(scale) | SqlType::DateTimeOffset(scale) => {
            format!(r#" SCALE="{scale}""#)
        }
        SqlType::Text { length, .. } | SqlType::Binary { length, .. } => match length {
            Length::Of(length) => format!(r#" LENGTH="{length}""#),
            Length::Max => String::new(),
        },
        _ => String::new(),
    }
}

fn plain_field(
    index: usize,
    end: &FieldEnd,
    char_width: CharWidth,
    columns: &[FormatColumn],
) -> String {
    let number = index + 1;
    let kind = match char_width {
        CharWidth::Narrow => "SQLCHAR",
        CharWidth::Wide => "SQLNCHAR",
    };
    let SpelledEnd { length, terminator } = SpelledEnd::of(end, char_width);
    let terminator = format!("\"{}\"", terminator.replace('"', "\\\""));

    let place = columns.iter().position(|column| column.field == index);
    let column_number = place.map_or(0, |place| place + 1);
    let name = match place {
        Some(place) => columns[place].name.replace(char::is_whitespace, "_"),
        None => "skipped".into(),
    };
    format!(
        "{number:<5} {kind:<9} 0  {length:<5} {terminator:<12} {column_number:<5} {name:<24} \"\"\n"
    )
}
