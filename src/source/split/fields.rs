//! What a splitter makes of a record.

use crate::source::limits::MAX_COLUMNS;

/// Fields far past the column limit are not kept; the record is too wide either way.
const MAX_FIELDS: usize = 16 * MAX_COLUMNS;

/// How the attempt to read a record, or a quoted field, ended.
pub enum Split {
    /// It ends before `end`, and takes reading `lines` lines further.
    Whole { end: usize, lines: u64 },
    /// A quote is never closed.
    Unclosed,
    /// A quote is never closed, in a record that does not simply end with its line.
    Spoilt { end: usize, lines: u64 },
    /// The text ends inside the record, and more is to come.
    Unfinished,
}

/// The fields of the current record. One value serves all the records of a block.
#[derive(Default)]
pub struct Fields {
    pub spans: Vec<Span>,
    /// The text of fields that differ from the block's, because escapes were removed.
    pub scratch: Vec<u8>,
    /// A quote inside a quoted field was neither doubled nor the last.
    pub stray_quote: bool,
    /// A typed row has something to the left of its table.
    pub starts_in_margin: bool,
    pub(super) lookahead: Lookahead,
}

/// Where a field's text is, in the block or in the scratch buffer.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    pub start: u32,
    pub end: u32,
    pub in_scratch: bool,
    pub quoted: bool,
}

/// What is known of the rest of the block, so that no record searches all of it again.
#[derive(Default)]
pub(super) struct Lookahead {
    /// The end of the line on which the latest record started.
    pub end_of_line: usize,
    /// The fields whose terminator does not come any more.
    pub exhausted: Vec<usize>,
}

impl Fields {
    /// Forgets the record, and keeps what is known of the block.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.spans.clear();
        self.scratch.clear();
        self.stray_quote = false;
    }

    /// Adds a field whose text stands in the block as it is.
    #[inline(always)]
    pub(super) fn push(&mut self, start: usize, end: usize) {
        self.push_span(start, end, false);
    }

    /// Adds a field whose text is the scratch buffer from `start` on.
    #[inline(always)]
    pub(super) fn push_scratch(&mut self, start: usize) {
        self.push_span(start, self.scratch.len(), true);
    }

    #[inline(always)]
    pub(super) fn mark_last_as_quoted(&mut self) {
        if let Some(span) = self.spans.last_mut() {
            span.quoted = true;
        }
    }

    #[inline(always)]
    fn push_span(&mut self, start: usize, end: usize, in_scratch: bool) {
        if self.spans.len() <= MAX_FIELDS {
            self.spans.push(Span {
                start: start as u32,
                end: end as u32,
                in_scratch,
                quoted: false,
            });
        }
    }
}
