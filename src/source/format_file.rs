//! bcp format files, XML and non-XML, for character data.

use super::{Dialect, FieldEnd, Kind, Layout, Pass, Source, encoding};
use crate::convert::{Length, SqlType};
use encoding_rs::{Encoding, UTF_16LE};
use serde::Deserialize;
use std::fmt::Write;

#[derive(Debug, Clone, PartialEq)]
pub struct FormatFile {
    pub ends: Vec<FieldEnd>,
    pub encoding: Option<&'static Encoding>,
    /// In the table's order.
    pub columns: Vec<FormatColumn>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct FormatColumn {
    pub name: String,
    /// Counted from 0.
    pub field: usize,
    pub sql_type: SqlType,
    pub nullable: bool,
}

const TYPE_NAMES: [(&str, &str); 30] = [
    ("SQLBIT", "bit"),
    ("SQLTINYINT", "tinyint"),
    ("SQLSMALLINT", "smallint"),
    ("SQLINT", "int"),
    ("SQLBIGINT", "bigint"),
    ("SQLFLT4", "real"),
    ("SQLFLT8", "float"),
    ("SQLMONEY", "money"),
    ("SQLMONEY4", "smallmoney"),
    ("SQLDECIMAL", "decimal"),
    ("SQLNUMERIC", "decimal"),
    ("SQLDATETIME", "datetime"),
    ("SQLDATETIM8", "datetime"),
    ("SQLDATETIM4", "smalldatetime"),
    ("SQLDATE", "date"),
    ("SQLTIME", "time"),
    ("SQLDATETIME2", "datetime2"),
    ("SQLDATETIMEOFFSET", "datetimeoffset"),
    ("SQLUNIQUEID", "uniqueidentifier"),
    ("SQLVARYCHAR", "varchar"),
    ("SQLCHAR", "char"),
    ("SQLNVARCHAR", "nvarchar"),
    ("SQLNCHAR", "nchar"),
    ("SQLTEXT", "varchar"),
    ("CharLOB", "varchar"),
    ("SQLNTEXT", "nvarchar"),
    ("SQLVARIANT", "nvarchar"),
    ("SQLVARYBIN", "varbinary"),
    ("SQLBINARY", "binary"),
    ("SQLIMAGE", "varbinary"),
];

pub fn parse(bytes: &[u8]) -> Result<FormatFile, String> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let file = if text.trim_start().starts_with('<') {
        parse_xml(&text)
    } else {
        parse_plain(&text)
    }?;
    if file.columns.is_empty() {
        Err("it names no columns".into())
    } else {
        Ok(file)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
struct Xml {
    record: Items,
    row: Items,
}

#[derive(Deserialize)]
struct Items {
    #[serde(rename = "FIELD", alias = "COLUMN", default)]
    items: Vec<std::collections::BTreeMap<String, String>>,
}

fn parse_xml(text: &str) -> Result<FormatFile, String> {
    type Attributes = std::collections::BTreeMap<String, String>;
    fn get<'a>(item: &'a Attributes, name: &str) -> Option<&'a str> {
        item.iter()
            .find(|(key, _)| key.rsplit(['@', ':']).next() == Some(name))
            .map(|(_, value)| value.as_str())
    }
    let xml: Xml = quick_xml::de::from_str(text).map_err(|error| error.to_string())?;
    let mut file = FormatFile {
        ends: Vec::new(),
        encoding: None,
        columns: Vec::new(),
    };
    for field in &xml.record.items {
        let (id, kind) = (
            get(field, "ID").unwrap_or("?"),
            get(field, "type").unwrap_or("?"),
        );
        if !matches!(kind, "CharTerm" | "CharFixed" | "NCharTerm" | "NCharFixed") {
            return Err(not_text(id, kind));
        }
        file.push_field(
            id,
            kind.starts_with('N'),
            get(field, "TERMINATOR").unwrap_or(""),
            get(field, "LENGTH").unwrap_or(""),
        )?;
    }
    for column in &xml.row.items {
        let name = get(column, "NAME").ok_or("a COLUMN has no NAME")?;
        let field = xml
            .record
            .items
            .iter()
            .position(|field| get(field, "ID") == get(column, "SOURCE"));
        let kind = get(column, "type").unwrap_or("SQLNVARCHAR");
        let (_, word) = TYPE_NAMES
            .iter()
            .find(|(known, _)| *known == kind)
            .ok_or_else(|| format!("column {name} has the unknown type {kind}"))?;
        let sql_type = match (*word, get(column, "LENGTH"), get(column, "SCALE")) {
            ("decimal", _, scale) => format!(
                "decimal({},{})",
                get(column, "PRECISION").unwrap_or("18"),
                scale.unwrap_or("0")
            ),
            ("time" | "datetime2" | "datetimeoffset", _, Some(scale)) => format!("{word}({scale})"),
            (_, Some(length), _) if word.ends_with("char") || word.ends_with("binary") => {
                format!("{word}({length})")
            }
            ("char" | "varchar", ..) => "varchar(max)".into(),
            ("nchar" | "nvarchar", ..) => "nvarchar(max)".into(),
            ("binary" | "varbinary", ..) => "varbinary(max)".into(),
            _ => (*word).into(),
        };
        let field = field.ok_or_else(|| format!("the SOURCE of column {name} is no FIELD"))?;
        file.columns.push(FormatColumn {
            name: name.into(),
            field,
            sql_type: sql_type.parse()?,
            nullable: get(column, "NULLABLE") != Some("NO"),
        });
    }
    Ok(file)
}

fn parse_plain(text: &str) -> Result<FormatFile, String> {
    let shape =
        r#"^\s*(\d+)\s+(\S+)\s+(\d+)\s+(\d+)\s+"((?:[^"\\]|\\.)*)"\s+(\d+)\s+("[^"]*"|\S+)"#;
    let shape = regex::Regex::new(shape).map_err(|error| error.to_string())?;
    let mut lines = text
        .lines()
        .enumerate()
        .filter(|(_, line)| !line.trim().is_empty())
        .skip(1);
    let count: usize = lines
        .next()
        .and_then(|(_, line)| line.trim().parse().ok())
        .ok_or("its second line is not the number of fields")?;
    let mut file = FormatFile {
        ends: Vec::new(),
        encoding: None,
        columns: Vec::new(),
    };
    let mut placed = Vec::new();
    for (index, line) in lines {
        let found = shape
            .captures(line)
            .ok_or_else(|| format!("line {} does not describe a field", index + 1))?;
        let (_, [_, kind, prefix, length, terminator, place, name]) = found.extract();
        let name = name.trim_matches('"');
        if !matches!(kind, "SQLCHAR" | "SQLNCHAR") || prefix != "0" {
            return Err(not_text(
                name,
                &if prefix == "0" {
                    kind.to_owned()
                } else {
                    format!("{kind} with a length prefix")
                },
            ));
        }
        let column = FormatColumn {
            name: name.into(),
            field: file.ends.len(),
            sql_type: SqlType::LONG_TEXT,
            nullable: true,
        };
        placed.extend(
            place
                .parse::<u64>()
                .ok()
                .filter(|place| *place > 0)
                .map(|place| (place, column)),
        );
        file.push_field(name, kind == "SQLNCHAR", terminator, length)?;
    }
    if file.ends.len() != count {
        return Err(format!(
            "it announces {count} fields and describes {}",
            file.ends.len()
        ));
    }
    placed.sort_by_key(|(place, _)| *place);
    file.columns = placed.into_iter().map(|(_, column)| column).collect();
    Ok(file)
}

/// The file's line break, and which fields stand in quotes. Refuses a file that quotes a field only now and then.
fn writing_habits(
    source: &Source,
    layout: &Layout,
) -> crate::error::Result<(&'static str, Vec<bool>)> {
    let mut pass = Pass::new(source, layout, |records| {
        let mut habits = Vec::new();
        while let Some(record) = records.read() {
            let line_break = ["\r\n", "\n", "\r"]
                .into_iter()
                .find(|end| record.raw.ends_with(end.as_bytes()));
            let habit = (
                line_break,
                (0..record.width())
                    .map(|index| record.is_quoted(index))
                    .collect::<Vec<_>>(),
            );
            if record.kind == Kind::Data
                && habits.len() < 3
                && habits.iter().all(|(_, own)| *own != habit)
            {
                habits.push((record.line, habit));
            }
        }
        habits
    })?;
    let mut first: Option<(Option<&str>, Vec<bool>)> = None;
    while let Some(habits) = pass.read()? {
        for (line, habit) in habits {
            let usual = first.get_or_insert(habit.clone());
            if usual.1.iter().zip(&habit.1).any(|(a, b)| a != b) {
                crate::error::refuse!(
                    "line {line} quotes other fields than the first record does, which a format file cannot describe"
                );
            }
        }
    }
    Ok(first.map_or(("\r\n", Vec::new()), |(line_break, quoted)| {
        (line_break.unwrap_or("\r\n"), quoted)
    }))
}

fn not_text(field: &str, kind: &str) -> String {
    format!("field {field} is {kind}, which is native binary data; export it with bcp -c or -w")
}

impl FormatFile {
    fn push_field(
        &mut self,
        name: &str,
        wide: bool,
        terminator: &str,
        length: &str,
    ) -> Result<(), String> {
        let mut end = String::new();
        let mut characters = terminator.chars();
        while let Some(character) = characters.next() {
            end.push(
                match (character == '\\').then(|| characters.next()).flatten() {
                    Some('t') => '\t',
                    Some('n') => '\n',
                    Some('r') => '\r',
                    Some('0') => '\0',
                    other => other.unwrap_or(character),
                },
            );
        }
        if wide {
            // UTF-16 terminators are spelled byte by byte.
            end.retain(|character| character != '\0');
            self.encoding = Some(UTF_16LE);
        }
        let width = length
            .parse::<usize>()
            .ok()
            .map(|bytes| if wide { bytes / 2 } else { bytes })
            .filter(|width| (1..=super::MAX_RECORD).contains(width));
        self.ends.push(match width {
            _ if !end.is_empty() => FieldEnd::Terminator(end),
            Some(width) => FieldEnd::Width(width),
            None => {
                return Err(format!(
                    "field {name} has neither a terminator nor a length"
                ));
            }
        });
        Ok(())
    }

    /// The format file for `source` as `layout` reads it.
    pub fn describe(
        source: &Source,
        layout: &Layout,
        mut columns: Vec<FormatColumn>,
    ) -> crate::error::Result<Self> {
        let (line_break, quoted) = writing_habits(source, layout)?;
        let mut ends = Vec::new();
        match &layout.dialect {
            Dialect::Fields(fields) => ends.clone_from(fields),
            Dialect::Delimited(dialect) => {
                let quote = |index: usize| {
                    dialect
                        .quote
                        .filter(|_| quoted.get(index) == Some(&true))
                        .map(String::from)
                        .unwrap_or_default()
                };
                // bcp knows no quoting: quotes become part of the terminators, and a skipped field takes the first.
                if !quote(0).is_empty() {
                    ends.push(FieldEnd::Terminator(quote(0)));
                    columns.iter_mut().for_each(|column| column.field += 1);
                }
                ends.extend((0..layout.width()).map(|index| {
                    let between = if index + 1 == layout.width() {
                        line_break
                    } else {
                        &dialect.delimiter
                    };
                    FieldEnd::Terminator(format!("{}{between}{}", quote(index), quote(index + 1)))
                }));
            }
        }
        if let Some(last @ FieldEnd::Width(_)) = ends.last_mut() {
            *last = FieldEnd::Terminator(line_break.into());
        }
        Ok(Self {
            ends,
            encoding: layout
                .encoding
                .filter(|_| encoding::is_wide(layout.encoding)),
            columns,
        })
    }

    /// A field's length in bytes and its terminator, as format files spell them.
    fn spelled(&self, end: &FieldEnd) -> (usize, String) {
        let wide = self.encoding.is_some();
        let spell = |character: char| {
            let escaped = if matches!(character, '\t' | '\n' | '\r' | '\\') {
                character.escape_default().to_string()
            } else {
                character.into()
            };
            escaped + if wide { "\\0" } else { "" }
        };
        match end {
            FieldEnd::Width(width) => (width * if wide { 2 } else { 1 }, String::new()),
            FieldEnd::Terminator(terminator) => (0, terminator.chars().map(spell).collect()),
        }
    }

    pub fn to_xml(&self) -> String {
        use quick_xml::escape::escape;
        let mut out = String::from(concat!(
            "<?xml version=\"1.0\"?>\n<BCPFORMAT xmlns=\"http://schemas.microsoft.com/sqlserver/2004/bulkload/format\"",
            " xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\">\n <RECORD>\n"
        ));
        for (index, end) in self.ends.iter().enumerate() {
            let kind = match self.spelled(end) {
                (0, terminator) => format!("CharTerm\" TERMINATOR=\"{}\"", escape(&terminator)),
                (length, _) => format!("CharFixed\" LENGTH=\"{length}\""),
            };
            _ = writeln!(
                out,
                "  <FIELD ID=\"{}\" xsi:type=\"{}{kind}/>",
                index + 1,
                if self.encoding.is_some() { "N" } else { "" }
            );
        }
        out += " </RECORD>\n <ROW>\n";
        for column in &self.columns {
            let spelled = column.sql_type.to_string();
            let kind = TYPE_NAMES
                .iter()
                .find(|(_, word)| spelled.split('(').next() == Some(word))
                .map_or("SQLNVARCHAR", |(kind, _)| kind);
            let size = match column.sql_type {
                SqlType::Decimal { precision, scale } => {
                    format!(" PRECISION=\"{precision}\" SCALE=\"{scale}\"")
                }
                SqlType::Time(scale)
                | SqlType::DateTime2(scale)
                | SqlType::DateTimeOffset(scale) => {
                    format!(" SCALE=\"{scale}\"")
                }
                SqlType::Text {
                    length: Length::Of(length),
                    ..
                }
                | SqlType::Binary {
                    length: Length::Of(length),
                    ..
                } => {
                    format!(" LENGTH=\"{length}\"")
                }
                _ => String::new(),
            };
            let (name, nullable) = (
                escape(&column.name),
                if column.nullable {
                    ""
                } else {
                    " NULLABLE=\"NO\""
                },
            );
            _ = writeln!(
                out,
                "  <COLUMN SOURCE=\"{}\" NAME=\"{name}\" xsi:type=\"{kind}\"{size}{nullable}/>",
                column.field + 1
            );
        }
        out + " </ROW>\n</BCPFORMAT>\n"
    }

    pub fn to_plain(&self) -> String {
        let mut out = format!("13.0\n{}\n", self.ends.len());
        for (index, end) in self.ends.iter().enumerate() {
            let place = self.columns.iter().position(|column| column.field == index);
            let name = place.map_or("skipped".into(), |place| {
                self.columns[place].name.replace(char::is_whitespace, "_")
            });
            let (kind, (length, terminator)) = (
                if self.encoding.is_some() {
                    "SQLNCHAR"
                } else {
                    "SQLCHAR"
                },
                self.spelled(end),
            );
            let terminator = format!("\"{}\"", terminator.replace('"', "\\\""));
            _ = writeln!(
                out,
                "{:<5} {kind:<9} 0  {length:<5} {terminator:<12} {:<5} {name:<24} \"\"",
                index + 1,
                place.map_or(0, |place| place + 1)
            );
        }
        out
    }
}
