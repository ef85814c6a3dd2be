//! Reads a format file that is not XML: a version, the number of fields, and a line for each.

use super::column::FormatColumn;
use super::description::FormatFile;
use super::field::{CharWidth, Field, not_text};
use crate::convert::SqlType;
use regex::Regex;

const FIELD_LINE: &str = r#"(?x)
    ^\s* \d+                  # the field's number
    \s+ (\S+)                 # its type
    \s+ (\d+)                 # the length of its prefix
    \s+ (\d+)                 # its length
    \s+ "((?:[^"\\]|\\.)*)"   # its terminator
    \s+ (\d+)                 # its column's number, or 0 if it is skipped
    \s+ ("[^"]*"|\S+)         # its column's name
"#;

pub fn parse(text: &str) -> Result<FormatFile, String> {
    let pattern = Regex::new(FIELD_LINE).map_err(|error| error.to_string())?;
    let mut after_version = (1_usize..)
        .zip(text.lines())
        .filter(|(_, line)| !line.trim().is_empty())
        .skip(1);
    let announced: usize = after_version
        .next()
        .and_then(|(_, line)| line.trim().parse().ok())
        .ok_or("its second line is not the number of fields")?;

    let mut lines = Vec::new();
    let mut fields = Vec::new();
    for (number, text) in after_version {
        let Some(line) = FieldLine::read(&pattern, text) else {
            return Err(format!("line {number} does not describe a field"));
        };
        fields.push(line.field()?);
        lines.push(line);
    }
    if fields.len() != announced {
        return Err(format!(
            "it announces {announced} fields and describes {}",
            fields.len()
        ));
    }
    Ok(FormatFile::new(fields, columns(&lines)))
}

/// The line that describes one field.
struct FieldLine<'a> {
    kind: &'a str,
    prefix_length: &'a str,
    length: &'a str,
    terminator: &'a str,
    /// Counted from 1, and 0 for a field that is skipped.
    column_number: u64,
    name: &'a str,
}

impl<'a> FieldLine<'a> {
    fn read(pattern: &Regex, line: &'a str) -> Option<Self> {
        let (_, [kind, prefix_length, length, terminator, column_number, name]) =
            pattern.captures(line)?.extract();
        Some(Self {
            kind,
            prefix_length,
            length,
            terminator,
            column_number: column_number.parse().unwrap_or(0),
            name: name.trim_matches('"'),
        })
    }

    fn field(&self) -> Result<Field, String> {
        if self.prefix_length != "0" {
            let kind = format!("{} with a length prefix", self.kind);
            return Err(not_text(self.name, &kind));
        }
        let char_width = match self.kind {
            "SQLCHAR" => CharWidth::Narrow,
            "SQLNCHAR" => CharWidth::Wide,
            other => return Err(not_text(self.name, other)),
        };
        Field::read(self.name, char_width, self.terminator, self.length)
    }
}

/// The columns in the table's order. This form gives them no types.
fn columns(lines: &[FieldLine]) -> Vec<FormatColumn> {
    let mut columns = Vec::new();
    for (field, line) in lines.iter().enumerate() {
        if line.column_number > 0 {
            columns.push(FormatColumn {
                name: line.name.into(),
                field,
                sql_type: SqlType::LONG_TEXT,
                nullable: true,
            });
        }
    }
    columns.sort_by_key(|column| lines[column.field].column_number);
    columns
}
