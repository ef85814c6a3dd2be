//! How a file is read: everything that detection finds or an entry states.

use super::code_page::CodePage;
use super::encoding::{Encoding, UTF_8};
use super::typed::CsvForm;
use crate::question::{Guess, Reading};
use crate::words::plural;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Layout {
    /// `None` while only ASCII has been seen.
    pub encoding: Option<Encoding>,
    pub code_page: CodePage,
    pub width_unit: WidthUnit,
    pub width_unit_is_stated: bool,
    pub dialect: Dialect,
    /// The entry says which escape character there is, or that there is none.
    pub escape_is_stated: bool,
    /// The runs of lines above the data, from the top: the last line of each, and what it is.
    pub head: Vec<(u64, Skip)>,
    /// One for each column: the header's, or made up.
    pub names: Vec<String>,
    pub has_header: bool,
    /// Every row of the sample ends in an empty field.
    pub trailing_delimiter: bool,
    /// How many empty fields may follow the last column. `None` allows any number.
    pub spare_fields: Option<usize>,
    /// A record may lack its last fields.
    pub pads_short_rows: bool,
    /// What starts a line that is skipped.
    pub comment: Option<String>,
    /// `None` reads subtotals and page lines as rows, which a plan then asks about.
    pub subtotals: Option<Subtotals>,
    /// How many records at the end are not data.
    pub skip_footer: usize,
    /// The last record is a control record.
    pub trailer: bool,
    /// The footer is neither stated nor found yet: notes and a total are looked for.
    pub notes: bool,
    /// Places count records instead of lines: the rows of a sheet, or records that no line break
    /// ends.
    pub by_record: bool,
}

/// How a record is split into fields.
#[derive(Debug, Clone, PartialEq)]
pub enum Dialect {
    Delimited(Delimited),
    /// Fixed widths, or a format file's mix of widths and terminators.
    Fields(Vec<FieldEnd>),
    /// The source has cells, so there is nothing to split.
    Typed(Typed),
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Typed {
    /// How many empty columns stand to the left of the table.
    pub margin: usize,
    /// How rows are written to the rejects file. A plan fills it in.
    pub copied_as: CsvForm,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Delimited {
    /// Empty in a file of one column.
    pub delimiter: String,
    pub quote: Option<char>,
    pub escape: Option<char>,
    /// A run of spaces is one delimiter.
    pub runs: bool,
    /// A space after the delimiter belongs to it.
    pub spaced: bool,
    /// What ends a record, if not any line break.
    pub terminator: Option<String>,
    /// Rows stand between bars, among lines of dashes.
    pub framed: bool,
}

/// Where one field stops.
#[derive(Debug, Clone, PartialEq)]
pub enum FieldEnd {
    Width(usize),
    /// A line break in it matches any line break.
    Terminator(String),
}

/// What a fixed width counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WidthUnit {
    #[default]
    Characters,
    /// Those of the file, before it is decoded.
    Bytes,
}

/// What an entry says of the lines that read like a subtotal or a page line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subtotals {
    Skip,
    Load,
}

/// Why a line is not data.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Skip {
    Title,
    Header,
    Footer,
    Blank,
    Control,
    Comment,
    /// Or a page line.
    Subtotal,
}

impl Layout {
    /// The last line of what stands above the rows, or 0.
    pub fn head_lines(&self) -> u64 {
        self.head.last().map_or(0, |(last_line, _)| *last_line)
    }

    pub fn width(&self) -> usize {
        self.names.len()
    }

    /// How many fields a record may have.
    pub fn widths(&self) -> RangeInclusive<usize> {
        let least = if self.pads_short_rows {
            0
        } else {
            self.width()
        };
        least..=self.width()
    }

    pub fn encoding_name(&self) -> &'static str {
        self.encoding.unwrap_or(UTF_8).name()
    }

    /// What to ask when a record suggests backslashes, unless the escape has been decided.
    pub fn escape_guess(&self) -> Option<Guess> {
        let delimited = self.dialect.delimited()?;
        if delimited.escape.is_some() || self.escape_is_stated {
            return None;
        }
        Some(delimited.escape_guess())
    }

    /// A few words for a list, such as `semicolon, 4 columns, no header, 1252`.
    pub fn summary(&self) -> String {
        let mut parts = vec![self.dialect.name(), plural(self.width() as u64, "column")];
        if !self.has_header {
            parts.push("no header".to_owned());
        }
        if let Some(encoding) = self.encoding
            && encoding != UTF_8
        {
            parts.push(encoding.name().replace("windows-", ""));
        }
        parts.join(", ")
    }

    /// What a line above the rows is.
    #[inline]
    pub(super) fn head_at(&self, line: u64) -> Option<Skip> {
        let (_, skip) = self.head.iter().find(|(last_line, _)| line <= *last_line)?;
        Some(*skip)
    }

    pub fn last_title_line(&self) -> Option<u64> {
        let above_header = self
            .head
            .iter()
            .take_while(|(_, skip)| *skip != Skip::Header);
        let (last_line, _) = above_header
            .filter(|(_, skip)| *skip == Skip::Title)
            .last()?;
        Some(*last_line)
    }

    /// Adds to the head the lines between its end and `last_line`.
    pub(super) fn skip_through(&mut self, last_line: u64, skip: Skip) {
        self.head.push((last_line, skip));
    }
}

impl Delimited {
    /// Whether a backslash is an escape character, with the reading in use first.
    pub(super) fn escape_guess(&self) -> Guess {
        let mut readings = vec![
            Reading::new("Backslashes are text", "escape", ""),
            Reading::new("A backslash escapes", "escape", "\\"),
        ];
        if self.escape.is_some() {
            readings.reverse();
        }
        Guess {
            doubt: "a backslash could be text or an escape".into(),
            readings,
        }
    }
}

impl Dialect {
    pub fn delimited(&self) -> Option<&Delimited> {
        match self {
            Self::Delimited(delimited) => Some(delimited),
            Self::Fields(_) | Self::Typed(_) => None,
        }
    }

    pub(super) fn csv_form(&self) -> Option<&CsvForm> {
        match self {
            Self::Typed(typed) => Some(&typed.copied_as),
            Self::Delimited(_) | Self::Fields(_) => None,
        }
    }

    pub fn delimiter(&self) -> Option<&str> {
        match self.delimited()?.delimiter.as_str() {
            "" => None,
            delimiter => Some(delimiter),
        }
    }

    /// The terminator of delimited records, if it may stand in the middle of a line.
    pub(super) fn terminator_within_lines(&self) -> Option<&str> {
        let terminator = self.delimited()?.terminator.as_deref()?;
        (!terminator.ends_with(['\r', '\n'])).then_some(terminator)
    }

    /// The widths of a plain fixed-width layout.
    pub fn widths(&self) -> Option<Vec<usize>> {
        match self {
            Self::Delimited(_) | Self::Typed(_) => None,
            Self::Fields(ends) => ends.iter().map(FieldEnd::width).collect(),
        }
    }

    pub fn name(&self) -> String {
        let name = match self {
            Self::Fields(_) if self.widths().is_some() => "fixed width",
            Self::Fields(_) => "format file",
            Self::Typed(_) => "cells",
            Self::Delimited(delimited) => match delimited.delimiter.as_str() {
                "" => "no delimiter",
                "," => "comma",
                ";" => "semicolon",
                "\t" => "tab",
                "|" => "pipe",
                " " => "space",
                other => return format!("{other:?}"),
            },
        };
        name.to_owned()
    }
}

impl Default for Dialect {
    fn default() -> Self {
        Self::Delimited(Delimited::default())
    }
}

impl FieldEnd {
    #[inline]
    pub(super) fn width(&self) -> Option<usize> {
        match self {
            Self::Width(width) => Some(*width),
            Self::Terminator(_) => None,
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
            Self::Comment => "comment",
            Self::Subtotal => "subtotal or page line",
        }
    }
}
