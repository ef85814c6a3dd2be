//! How a file is read: everything that detection finds or an entry states.

use crate::words::plural;
use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Layout {
    /// `None` while only ASCII has been seen.
    pub encoding: Option<&'static Encoding>,
    pub dialect: Dialect,
    pub escape_is_stated: bool,
    /// The lines above the data: the last line of each run, and what the run is.
    pub head: Vec<(u64, Skip)>,
    /// One for each column: the header's, or made up.
    pub names: Vec<String>,
    pub has_header: bool,
    /// Every row of the sample ends in an empty field.
    pub trailing_delimiter: bool,
    pub skip_footer: usize,
    /// The last record is a control record.
    pub trailer: bool,
    /// Notes and a totals row below the table are looked for.
    pub notes: bool,
    /// Places count records instead of lines: the rows of a sheet, or records that no line break ends.
    pub by_record: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dialect {
    Delimited(Delimited),
    /// Fixed widths, or a format file's mix of widths and terminators.
    Fields(Vec<FieldEnd>),
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Delimited {
    /// Empty in a file of one column.
    pub delimiter: String,
    pub quote: Option<char>,
    pub escape: Option<char>,
    /// A run of spaces is one delimiter.
    pub runs: bool,
    /// A space after the delimiter belongs to it.
    pub spaced: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FieldEnd {
    Width(usize),
    /// A line break in it matches any line break.
    Terminator(String),
}

/// Why a line is not data.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Skip {
    Title,
    Header,
    Footer,
    Blank,
    Control,
}

impl Default for Dialect {
    fn default() -> Self {
        Self::Delimited(Delimited::default())
    }
}

impl Dialect {
    pub fn delimited(&self) -> Option<&Delimited> {
        match self {
            Self::Delimited(delimited) => Some(delimited),
            Self::Fields(_) => None,
        }
    }

    pub fn delimiter(&self) -> Option<&str> {
        self.delimited()
            .map(|delimited| delimited.delimiter.as_str())
            .filter(|delimiter| !delimiter.is_empty())
    }

    /// The widths of a plain fixed-width layout.
    pub fn widths(&self) -> Option<Vec<usize>> {
        let Self::Fields(ends) = self else {
            return None;
        };
        ends.iter()
            .map(|end| {
                if let FieldEnd::Width(width) = end {
                    Some(*width)
                } else {
                    None
                }
            })
            .collect()
    }

    pub fn name(&self) -> String {
        match (self, self.delimiter()) {
            (Self::Fields(_), _) if self.widths().is_some() => "fixed width".into(),
            (Self::Fields(_), _) => "format file".into(),
            (_, None) => "no delimiter".into(),
            (_, Some(",")) => "comma".into(),
            (_, Some(";")) => "semicolon".into(),
            (_, Some("\t")) => "tab".into(),
            (_, Some("|")) => "pipe".into(),
            (_, Some(" ")) => "space".into(),
            (_, Some(other)) => format!("{other:?}"),
        }
    }
}

impl Skip {
    pub fn name(self) -> &'static str {
        match self {
            Self::Title => "title",
            Self::Header => "header",
            Self::Footer => "footer",
            Self::Blank => "blank",
            Self::Control => "control record",
        }
    }
}

impl Layout {
    /// The last line of what stands above the rows.
    pub fn head_lines(&self) -> u64 {
        self.head.last().map_or(0, |(line, _)| *line)
    }

    pub fn width(&self) -> usize {
        self.names.len()
    }

    pub fn encoding_name(&self) -> &'static str {
        self.encoding.unwrap_or(encoding_rs::UTF_8).name()
    }

    pub fn has_semicolons(&self) -> bool {
        self.dialect.delimiter() == Some(";")
    }

    /// The same with a backslash as its escape, unless that has been decided.
    pub fn with_backslashes(&self) -> Option<Self> {
        let dialect = self
            .dialect
            .delimited()
            .filter(|dialect| dialect.escape.is_none() && !self.escape_is_stated)?;
        Some(Self {
            dialect: Dialect::Delimited(Delimited {
                escape: Some('\\'),
                ..dialect.clone()
            }),
            ..self.clone()
        })
    }

    pub fn summary(&self) -> String {
        let mut parts = vec![self.dialect.name(), plural(self.width() as u64, "column")];
        parts.extend((!self.has_header).then(|| "no header".to_owned()));
        parts.extend(
            Some(self.encoding_name())
                .filter(|name| *name != "UTF-8")
                .map(|name| name.replace("windows-", "")),
        );
        parts.join(", ")
    }
}
