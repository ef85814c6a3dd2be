//! One record: its place, what kind it is, and its fields.

use super::encoding;
use super::layout::Skip;
use super::lines::END_OF_FILE_MARK;
use super::split::Fields;
use super::typed::{CellKind, CsvForm, TypedCell};
use std::borrow::Cow;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Data,
    Skipped(Skip),
    /// A quote in it is never closed.
    Unclosed,
}

pub struct Record<'a> {
    /// Where the record starts, as an editor counts.
    pub line: u64,
    pub kind: Kind,
    /// As written, with its line break.
    pub raw: &'a [u8],
    pub(super) block_bytes: &'a [u8],
    /// The same bytes, when all of them are valid UTF-8.
    pub(super) block_text: Option<&'a str>,
    pub(super) fields: &'a Fields,
    /// As the layout has it.
    pub(super) spare_fields: Option<usize>,
    /// `None` in a text file.
    pub(super) typed: Option<&'a TypedCells<'a>>,
}

/// What a record of typed cells has besides their text.
pub(super) struct TypedCells<'a> {
    pub cells: &'a [TypedCell],
    pub copied_as: Option<&'a CsvForm>,
}

impl<'a> Record<'a> {
    /// How many fields there are.
    #[inline]
    pub fn width(&self) -> usize {
        self.fields.spans.len()
    }

    /// The width without empty fields past `least`, if all rows end in as many delimiters.
    #[inline]
    pub fn width_from(&self, least: usize) -> usize {
        // Such a row is not lined up with the table's columns, so it must stay too wide.
        if self.fields.starts_in_margin {
            return self.width();
        }
        let extra = self.fields.spans.get(least..).unwrap_or_default();
        if self.spare_fields.is_some_and(|spare| extra.len() > spare) {
            return self.width();
        }
        let empty_at_end = (0..extra.len())
            .rev()
            .take_while(|index| self.bytes(least + index).trim_ascii().is_empty())
            .count();
        self.width() - empty_at_end
    }

    /// A field's bytes. A field past the last is empty.
    #[inline(always)]
    pub fn bytes(&self, index: usize) -> &'a [u8] {
        let Some(span) = self.fields.spans.get(index) else {
            return &[];
        };
        let buffer = if span.in_scratch {
            &self.fields.scratch
        } else {
            self.block_bytes
        };
        &buffer[span.start as usize..span.end as usize]
    }

    /// A field's text, or `None` if its bytes did not fit the encoding.
    #[inline(always)]
    pub fn cell(&self, index: usize) -> Option<&'a str> {
        if let Some(span) = self.fields.spans.get(index)
            && let Some(text) = self.block_text
            && !span.in_scratch
        {
            return text.get(span.start as usize..span.end as usize);
        }
        simdutf8::basic::from_utf8(self.bytes(index)).ok()
    }

    /// Whether its source tells text from values, so that a text cell is text on purpose.
    #[inline(always)]
    pub fn is_typed(&self) -> bool {
        self.typed.is_some()
    }

    /// What a field holds, unless that is text.
    #[inline(always)]
    pub fn typed_cell(&self, index: usize) -> Option<&'a TypedCell> {
        let cell = self.typed?.cells.get(index)?;
        (cell.kind != CellKind::Text).then_some(cell)
    }

    /// Adds the record to a rejects file: text as it is written, and typed cells as CSV.
    pub fn copy_to(&self, out: &mut Vec<u8>) {
        let Some(typed) = self.typed else {
            out.extend_from_slice(self.raw);
            return;
        };
        let cells = (0..self.width()).map(|index| (self.shown(index), self.typed_cell(index)));
        let plain = CsvForm::default();
        typed.copied_as.unwrap_or(&plain).write_row(cells, out);
    }

    /// A field's text for a person to read, with bad bytes spelled out.
    pub fn shown(&self, index: usize) -> Cow<'a, str> {
        match self.cell(index) {
            Some(text) => Cow::Borrowed(text),
            None => Cow::Owned(encoding::shown(self.bytes(index))),
        }
    }

    /// Every field, as `shown` gives it.
    pub fn cells(&self) -> impl Iterator<Item = Cow<'a, str>> {
        (0..self.width()).map(|index| self.shown(index))
    }

    /// The record as written, without its line break.
    pub fn shown_raw(&self) -> String {
        let mut raw = self.raw;
        while let [rest @ .., b'\r' | b'\n'] = raw {
            raw = rest;
        }
        encoding::shown(raw)
    }

    pub fn has_stray_quote(&self) -> bool {
        self.fields.stray_quote || self.kind == Kind::Unclosed
    }

    /// Whether the record would be whole if a backslash escaped its quotes.
    pub fn suggests_backslashes(&self) -> bool {
        self.has_stray_quote() && self.raw.windows(2).any(|pair| pair == b"\\\"")
    }

    pub(super) fn is_quoted(&self, index: usize) -> bool {
        self.fields.spans.get(index).is_some_and(|span| span.quoted)
    }

    /// Whether the fields from number `first` on hold nothing but padding.
    #[inline(always)]
    pub(super) fn is_blank_from(&self, first: usize) -> bool {
        (first..self.width()).all(|index| self.bytes(index).iter().all(is_padding))
    }
}

#[inline(always)]
fn is_padding(byte: &u8) -> bool {
    matches!(*byte, b' ' | b'\t' | 0 | END_OF_FILE_MARK)
}
