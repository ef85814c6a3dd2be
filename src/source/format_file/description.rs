//! What a format file says, in whichever of the two forms it is written.

use super::column::FormatColumn;
use super::field::{CharWidth, Field};
use super::{from_source, write};
use crate::error::Result;
use crate::source::container::Source;
use crate::source::encoding::{Encoding, UTF_16LE};
use crate::source::layout::{FieldEnd, Layout};

#[derive(Debug, Clone, PartialEq)]
pub struct FormatFile {
    /// One for each field of a record.
    pub ends: Vec<FieldEnd>,
    /// UTF-16, or `None`: a format file names no other encoding.
    pub encoding: Option<Encoding>,
    /// In the table's order.
    pub columns: Vec<FormatColumn>,
}

impl FormatFile {
    /// The format file for `source` as `layout` reads it.
    pub fn describe(
        source: &Source,
        layout: &Layout,
        mut columns: Vec<FormatColumn>,
    ) -> Result<Self> {
        let fields = from_source::fields(source, layout)?;
        for column in &mut columns {
            column.field += fields.skipped_at_start;
        }
        Ok(Self {
            ends: fields.ends,
            encoding: layout.encoding.filter(|encoding| encoding.is_utf16()),
            columns,
        })
    }

    pub fn to_xml(&self) -> String {
        write::xml(&self.ends, self.char_width(), &self.columns)
    }

    /// The form that is not XML.
    pub fn to_plain(&self) -> String {
        write::plain(&self.ends, self.char_width(), &self.columns)
    }

    pub(super) fn new(fields: Vec<Field>, columns: Vec<FormatColumn>) -> Self {
        let is_wide = fields
            .iter()
            .any(|field| field.char_width == CharWidth::Wide);
        Self {
            ends: fields.into_iter().map(|field| field.end).collect(),
            encoding: if is_wide { Some(UTF_16LE) } else { None },
            columns,
        }
    }

    fn char_width(&self) -> CharWidth {
        match self.encoding {
            Some(_) => CharWidth::Wide,
            None => CharWidth::Narrow,
        }
    }
}
