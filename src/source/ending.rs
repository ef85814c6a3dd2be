//! Finds where the table ends in the last block, as far as the layout and a query tool say so.
//!
//! From the bottom up, these may be there: the footer, and a control record. What a query tool
//! prints below its results is always part of the footer.

use super::layout::{Layout, Skip};
use super::record::{Kind, Record};
use super::remarks::{is_completion_time, row_count};

/// An offset that no record reaches. It spares the reader a test for `None` at each record.
const NOWHERE: usize = usize::MAX;

/// The offsets in the block at which the parts below the table start.
#[derive(Clone, Copy)]
pub struct Ending {
    /// From here on, records are not data.
    pub footer: usize,
    pub control: usize,
}

/// Is shown the records of the last block, and then says how the table ends.
pub struct EndingFinder<'a> {
    layout: &'a Layout,
    /// Of the records that are not skipped for another reason.
    starts: Vec<usize>,
    /// How many of the last of them a query tool printed.
    query_lines: usize,
    after_blank: bool,
}

impl Ending {
    /// The table runs to the end of the block.
    pub const NONE: Self = Self {
        footer: NOWHERE,
        control: NOWHERE,
    };
}

impl<'a> EndingFinder<'a> {
    /// `None` if nothing can stand below the table in `text`, which ends the file.
    pub fn new(layout: &'a Layout, text: &[u8]) -> Option<Self> {
        if layout.skip_footer == 0 && !layout.trailer && !ends_like_a_query(text) {
            return None;
        }
        Some(Self {
            layout,
            starts: Vec::new(),
            query_lines: 0,
            after_blank: false,
        })
    }

    /// Takes note of the record at offset `start`.
    pub fn see(&mut self, start: usize, record: &Record) {
        // A total counts as a record of the footer, whether or not subtotals are skipped.
        if let Kind::Skipped(skip) = record.kind
            && skip != Skip::Subtotal
        {
            self.after_blank = skip == Skip::Blank;
            return;
        }
        if is_query_line(record.raw) && !self.could_be_a_row() {
            self.query_lines += 1;
        } else {
            self.query_lines = 0;
        }
        self.starts.push(start);
        self.after_blank = false;
    }

    pub fn finish(self) -> Ending {
        let footer_records = self.layout.skip_footer.max(self.query_lines);
        let first_footer = self.starts.len().saturating_sub(footer_records);
        let (table, footer) = self.starts.split_at(first_footer);
        if self.layout.trailer
            && let Some(&control) = table.last()
        {
            return Ending {
                footer: control,
                control,
            };
        }
        Ending {
            footer: footer.first().copied().unwrap_or(NOWHERE),
            control: NOWHERE,
        }
    }

    /// In a table of one column, only a blank line sets a query tool's lines apart from the rows.
    fn could_be_a_row(&self) -> bool {
        let is_set_apart = self.after_blank || self.query_lines > 0;
        self.layout.width() == 1 && !(self.layout.notes && is_set_apart)
    }
}

fn ends_like_a_query(text: &[u8]) -> bool {
    let text = text.trim_ascii_end();
    let last_break = memchr::memrchr2(b'\n', b'\r', text);
    is_query_line(&text[last_break.map_or(0, |at| at + 1)..])
}

fn is_query_line(line: &[u8]) -> bool {
    row_count(line).is_some() || is_completion_time(line)
}
