//! A row of typed cells. Their text lies in the text of their block.

use std::ops::Range;

/// What a cell holds. All but text is spelled in one way, whatever the sender's habits are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum CellKind {
    #[default]
    Text,
    /// Digits, with a dot as the decimal mark.
    Number,
    /// A date, a time or both as ISO 8601 has them, or a duration such as `36:15:00`.
    Moment,
    /// `true` or `false`.
    Boolean,
    /// What a failed formula leaves, such as `#DIV/0!`.
    Error,
}

#[derive(Debug, Clone, Default)]
pub struct TypedCell {
    pub kind: CellKind,
    /// Where its text is, counted from the start of its row's.
    pub(in crate::source) span: Range<usize>,
    /// A number with the zeros that its sender sees, such as `00417`, if it has any.
    pub shown: Option<Box<str>>,
}

#[derive(Debug, Clone, Default)]
pub struct TypedRow {
    /// Up to the last that holds anything.
    pub(in crate::source) cells: Vec<TypedCell>,
    /// With the empty cells at its end.
    pub(in crate::source) width: usize,
    /// The length of its text.
    pub(in crate::source) length: usize,
}

impl TypedRow {
    /// Adds a cell, and its `content` to the block's `text`.
    pub(in crate::source) fn push(
        &mut self,
        kind: CellKind,
        content: &str,
        shown: Option<Box<str>>,
        text: &mut Vec<u8>,
    ) {
        // Nothing reads this comma but a person who is shown the whole row.
        if !self.cells.is_empty() {
            text.push(b',');
            self.length += 1;
        }
        let start = self.length;
        text.extend_from_slice(content.as_bytes());
        self.length += content.len();
        self.cells.push(TypedCell {
            kind,
            span: start..self.length,
            shown,
        });
    }

    /// Ends the row, which counts as at least `width` cells wide.
    pub(in crate::source) fn end(&mut self, width: usize, text: &mut Vec<u8>) {
        text.push(b'\n');
        self.length += 1;
        self.width = width.max(self.cells.len());
    }

    /// The first column that holds anything.
    pub(in crate::source) fn first_filled(&self) -> Option<usize> {
        self.cells.iter().position(|cell| !cell.span.is_empty())
    }
}
