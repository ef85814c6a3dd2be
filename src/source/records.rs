//! The records of a block. Every line belongs to exactly one: data, skipped, or spoilt by a quote.

use super::blocks::Block;
use super::encoding::{Encoding, UTF_8};
use super::ending::{Ending, EndingFinder};
use super::layout::{Dialect, FieldEnd, Layout, Skip, Subtotals, WidthUnit};
use super::lines::next_line_start;
use super::record::{Kind, Record, TypedCells};
use super::remarks;
use super::split::{
    DelimitedSplitter, Fields, LineBreak, Split, TerminatedSplitter, fields_of_row,
    split_by_field_ends, split_framed,
};
use super::subtotals::is_subtotal_or_page_line;
use super::typed::TypedRow;

pub struct Records<'a> {
    block: &'a Block,
    /// The block's text, when all of it is valid UTF-8.
    valid_text: Option<&'a str>,
    layout: &'a Layout,
    splitter: Splitter<'a>,
    fields: Fields,
    /// Those of the current record.
    typed: Option<TypedCells<'a>>,
    /// The offset at which the next record starts.
    at: usize,
    line: u64,
    head_lines: u64,
    ending: Ending,
}

enum Splitter<'a> {
    Delimited(DelimitedSplitter<'a, LineBreak>),
    Terminated(TerminatedSplitter<'a>),
    Framed,
    /// With the encoding whose bytes the widths count, if they count bytes.
    FieldEnds(&'a [FieldEnd], Option<Encoding>),
    Typed {
        rows: &'a [TypedRow],
        margin: usize,
    },
}

/// How far a record reaches, and whether it could be split.
struct Extent {
    end: usize,
    lines: u64,
    kind: Kind,
}

impl<'a> Records<'a> {
    pub fn new(block: &'a Block, layout: &'a Layout) -> Self {
        let mut records = Self::without_ending(block, layout);
        if block.last
            && let Some(finder) = EndingFinder::new(layout, &block.text)
        {
            records.ending = Self::without_ending(block, layout).find_ending(finder);
        }
        records
    }

    /// The length of the block's text.
    pub fn size(&self) -> usize {
        self.block.text.len()
    }

    /// The line on which the next record starts.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Whether the next record stands above the rows.
    pub fn is_in_head(&self) -> bool {
        self.line <= self.head_lines
    }

    /// Moves on to the record that starts on `line`, or to the end of the block.
    ///
    /// It splits no records on the way, unless places count records.
    pub fn skip_to(&mut self, line: u64) {
        if self.layout.by_record {
            while self.line < line && self.read().is_some() {}
            return;
        }
        let text = &self.block.text[..];
        let start = self.at;
        let mut breaks = memchr::memchr2_iter(b'\n', b'\r', &text[start..]);
        while self.line < line && self.at < text.len() {
            self.at = match breaks.next() {
                Some(offset) => start + offset + 1,
                None => text.len(),
            };
            let is_inside_break = text.get(self.at - 1..=self.at) == Some(b"\r\n");
            if !is_inside_break {
                self.line += 1;
            }
        }
    }

    /// The next record. `None` at the end of the block, and at a record that it leaves unfinished.
    #[inline(always)]
    pub fn read(&mut self) -> Option<Record<'_>> {
        let bytes = &self.block.text[..];
        let start = self.at;
        let line = self.line;
        if start == bytes.len() {
            return None;
        }
        self.fields.clear();
        let head = if self.starts_comment(&bytes[start..]) {
            Some(Skip::Comment)
        } else if self.is_in_head() {
            self.layout.head_at(line)
        } else {
            None
        };
        let Extent { end, lines, kind } = self.split(bytes, start, head)?;
        self.at = end;
        self.line = line + if self.layout.by_record { 1 } else { lines };

        let mut record = Record {
            line,
            kind,
            raw: &bytes[start..end],
            block_bytes: bytes,
            block_text: self.valid_text,
            fields: &self.fields,
            typed: self.typed.as_ref(),
            spare_fields: self.layout.spare_fields,
        };
        record.kind = match head {
            Some(skip) => Kind::Skipped(skip),
            None => self.kind_below_head(&record, start),
        };
        Some(record)
    }

    /// The offset at which the next record starts.
    pub(super) fn offset(&self) -> usize {
        self.at
    }

    pub(super) fn layout(&self) -> &'a Layout {
        self.layout
    }

    /// Another reader, for the last `count` records of the file. `None` if the block is not its last.
    pub(super) fn last_of_file(&self, count: usize) -> Option<Self> {
        if !self.block.last {
            return None;
        }
        let mut records = Self::without_ending(self.block, self.layout);
        let mut places = Vec::new();
        loop {
            let place = (records.at, records.line);
            match records.read() {
                Some(record) if record.kind == Kind::Skipped(Skip::Blank) => {}
                Some(_) => places.push(place),
                None => break,
            }
        }
        let &(at, line) = places.get(places.len().saturating_sub(count))?;
        records.at = at;
        records.line = line;
        records.ending = self.ending;
        Some(records)
    }

    fn without_ending(block: &'a Block, layout: &'a Layout) -> Self {
        let rows = block.typed.as_deref().unwrap_or_default();
        let splitter = match &layout.dialect {
            Dialect::Typed(typed) => Splitter::Typed {
                rows,
                margin: typed.margin,
            },
            // Format 1 recorded the dialect of a sheet as that of CSV.
            _ if block.typed.is_some() => Splitter::Typed { rows, margin: 0 },
            Dialect::Delimited(dialect) if dialect.framed => Splitter::Framed,
            Dialect::Delimited(dialect) => match &dialect.terminator {
                Some(text) => Splitter::Terminated(TerminatedSplitter::new(dialect, text)),
                None => Splitter::Delimited(DelimitedSplitter::new(dialect, LineBreak)),
            },
            Dialect::Fields(ends) => Splitter::FieldEnds(ends, counted_in_bytes(block, layout)),
        };
        Self {
            block,
            valid_text: simdutf8::basic::from_utf8(&block.text).ok(),
            layout,
            splitter,
            fields: Fields::default(),
            typed: None,
            at: 0,
            line: block.line,
            head_lines: layout.head_lines(),
            ending: Ending::NONE,
        }
    }

    fn find_ending(mut self, mut finder: EndingFinder) -> Ending {
        loop {
            let start = self.at;
            match self.read() {
                Some(record) => finder.see(start, &record),
                None => return finder.finish(),
            }
        }
    }

    /// Splits the record at `start` into `self.fields`. `None` if the block leaves it unfinished.
    #[inline(always)]
    fn split(&mut self, bytes: &[u8], start: usize, head: Option<Skip>) -> Option<Extent> {
        // A title or a comment may hold any quotes, so it is taken line by line.
        if matches!(head, Some(Skip::Title | Skip::Comment)) && !self.layout.by_record {
            return Some(Extent::one_line(bytes, start, Kind::Data));
        }
        let is_last_block = self.block.last;
        let split = match &self.splitter {
            Splitter::Delimited(splitter) => {
                splitter.split(bytes, start, is_last_block, &mut self.fields)
            }
            Splitter::Terminated(splitter) => {
                splitter.split(bytes, start, is_last_block, &mut self.fields)
            }
            Splitter::Framed => split_framed(bytes, start, &mut self.fields),
            Splitter::FieldEnds(ends, bytes_of) => split_by_field_ends(
                ends,
                *bytes_of,
                bytes,
                start,
                is_last_block,
                &mut self.fields,
            ),
            &Splitter::Typed { rows, margin } => self.take_typed_row(rows, margin, start),
        };
        match split {
            Split::Whole { end, lines } => Some(Extent {
                end,
                lines,
                kind: Kind::Data,
            }),
            Split::Unclosed => Some(Extent::one_line(bytes, start, Kind::Unclosed)),
            Split::Spoilt { end, lines } => Some(Extent {
                end,
                lines,
                kind: Kind::Unclosed,
            }),
            Split::Unfinished => None,
        }
    }

    #[inline(never)]
    fn take_typed_row(&mut self, rows: &'a [TypedRow], margin: usize, start: usize) -> Split {
        let row = &rows[(self.line - self.block.line) as usize];
        let cells = fields_of_row(row, start, margin, self.layout.width(), &mut self.fields);
        self.typed = Some(TypedCells {
            cells,
            copied_as: self.layout.dialect.csv_form(),
        });
        Split::Whole {
            end: start + row.length,
            lines: 1,
        }
    }

    /// What the record at offset `start` is, given that it is no part of the head.
    #[inline(always)]
    fn kind_below_head(&self, record: &Record, start: usize) -> Kind {
        if record.kind == Kind::Data && record.is_blank_from(0) {
            return Kind::Skipped(Skip::Blank);
        }
        if start >= self.ending.footer {
            if start == self.ending.control {
                return Kind::Skipped(Skip::Control);
            }
            return Kind::Skipped(Skip::Footer);
        }
        // Files that were joined end to end repeat their header.
        if self.layout.has_header && remarks::repeats_header(record, &self.layout.names) {
            return Kind::Skipped(Skip::Header);
        }
        let skips_subtotals = self.layout.subtotals == Some(Subtotals::Skip);
        if skips_subtotals && record.kind == Kind::Data && is_subtotal_or_page_line(record) {
            return Kind::Skipped(Skip::Subtotal);
        }
        record.kind
    }

    #[inline(always)]
    fn starts_comment(&self, text: &[u8]) -> bool {
        match &self.layout.comment {
            Some(mark) => text.starts_with(mark.as_bytes()),
            None => false,
        }
    }
}

/// The encoding of `block`, if the widths count its bytes.
fn counted_in_bytes(block: &Block, layout: &Layout) -> Option<Encoding> {
    let of_block = block.start.and_then(|start| start.encoding);
    let encoding = of_block.or(layout.encoding).unwrap_or(UTF_8);
    let counts_bytes = layout.width_unit == WidthUnit::Bytes && encoding.has_two_units();
    counts_bytes.then_some(encoding)
}

impl Extent {
    #[inline(always)]
    fn one_line(bytes: &[u8], start: usize, kind: Kind) -> Self {
        Self {
            end: next_line_start(bytes, start),
            lines: 1,
            kind,
        }
    }
}
