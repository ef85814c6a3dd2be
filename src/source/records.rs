//! The records of a block. Every line belongs to exactly one: data, skipped, or spoilt by a quote.

use super::split::{DelimitedSplitter, Fields, Split, line_end, split_fields};
use super::{Block, Dialect, FieldEnd, Layout, Skip, encoding};
use std::borrow::Cow;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Data,
    Skipped(Skip),
    Unclosed,
    /// It ends the table and reads like a total or a note, but has the shape of a row.
    Doubtful,
}

pub struct Record<'a> {
    /// Where the record starts, as an editor counts.
    pub line: u64,
    pub kind: Kind,
    /// As written, with its line break.
    pub raw: &'a [u8],
    bytes: &'a [u8],
    /// The block, when all of it is valid UTF-8.
    text: Option<&'a str>,
    fields: &'a Fields,
}

impl<'a> Record<'a> {
    /// How many fields there are.
    #[inline]
    pub fn width(&self) -> usize {
        self.fields.spans.len()
    }

    /// The width without empty fields past `least`, which a delimiter at the end of the row leaves.
    #[inline]
    pub fn width_from(&self, least: usize) -> usize {
        let extra = self.fields.spans.get(least..).unwrap_or_default();
        self.width()
            - (0..extra.len())
                .rev()
                .take_while(|index| self.bytes(least + index).trim_ascii().is_empty())
                .count()
    }

    #[inline(always)]
    pub fn bytes(&self, index: usize) -> &'a [u8] {
        let Some(span) = self.fields.spans.get(index) else {
            return &[];
        };
        &(if span.in_scratch {
            &self.fields.scratch
        } else {
            self.bytes
        })[span.start as usize..span.end as usize]
    }

    /// A field's text, or `None` if its bytes did not fit the encoding.
    #[inline(always)]
    pub fn cell(&self, index: usize) -> Option<&'a str> {
        match (self.fields.spans.get(index), self.text) {
            (Some(span), Some(text)) if !span.in_scratch => {
                text.get(span.start as usize..span.end as usize)
            }
            _ => simdutf8::basic::from_utf8(self.bytes(index)).ok(),
        }
    }

    pub fn shown(&self, index: usize) -> Cow<'a, str> {
        self.cell(index)
            .map_or_else(|| encoding::shown(self.bytes(index)).into(), Cow::Borrowed)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cow<'a, str>> {
        (0..self.width()).map(|index| self.shown(index))
    }

    /// The record as written, without its line break.
    pub fn shown_raw(&self) -> String {
        let end = self
            .raw
            .iter()
            .rposition(|byte| !matches!(byte, b'\r' | b'\n'))
            .map_or(0, |last| last + 1);
        encoding::shown(&self.raw[..end])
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

    #[inline(always)]
    fn is_blank_from(&self, first: usize) -> bool {
        (first..self.width()).all(|index| {
            self.bytes(index)
                .iter()
                .all(|byte| matches!(byte, b' ' | b'\t' | 0 | 0x1A))
        })
    }

    /// The lines that query tools print below their results.
    fn is_row_count(&self) -> bool {
        let counted = |line: &str| {
            let inside = line
                .strip_prefix('(')
                .and_then(|rest| rest.strip_suffix(')'))
                .and_then(|inside| inside.split_once(' '));
            inside.is_some_and(|(count, rest)| {
                count.parse::<u64>().is_ok() && rest.starts_with("row")
            })
        };
        str::from_utf8(self.raw.trim_ascii())
            .is_ok_and(|line| counted(line) || line.starts_with("Completion time: "))
    }

    /// A word such as `Total`, and after it nothing but numbers.
    fn is_total(&self) -> bool {
        const WORDS: [&str; 8] = [
            "total",
            "totals",
            "grand total",
            "sum",
            "summe",
            "gesamt",
            "totaal",
            "totale",
        ];
        let mut filled = (0..self.width())
            .map(|index| self.bytes(index).trim_ascii())
            .filter(|cell| !cell.is_empty());
        let is_word = |cell: &[u8]| {
            WORDS.iter().any(|word| {
                word.as_bytes()
                    .eq_ignore_ascii_case(cell.strip_suffix(b":").unwrap_or(cell))
            })
        };
        filled.next().is_some_and(is_word)
            && filled.all(|cell| !cell.iter().any(u8::is_ascii_alphabetic))
    }

    pub(super) fn is_prose(&self) -> bool {
        self.is_blank_from(1)
            && self
                .shown(0)
                .split_whitespace()
                .filter(|word| word.contains(char::is_alphabetic))
                .count()
                >= 4
    }
}

enum Splitter<'a> {
    Delimited(DelimitedSplitter<'a>),
    Fields(&'a [FieldEnd]),
}

pub struct Records<'a> {
    block: &'a Block,
    text: Option<&'a str>,
    layout: &'a Layout,
    splitter: Splitter<'a>,
    fields: Fields,
    at: usize,
    line: u64,
    head_lines: u64,
    ending: Ending,
}

/// Where in the last block each part below the table starts.
#[derive(Clone, Copy)]
struct Ending {
    doubtful: usize,
    footer: usize,
    control: usize,
}

impl Ending {
    const NONE: Self = Self {
        doubtful: usize::MAX,
        footer: usize::MAX,
        control: usize::MAX,
    };
}

impl<'a> Records<'a> {
    pub fn new(block: &'a Block, layout: &'a Layout) -> Self {
        let mut records = Self::without_footer(block, layout);
        if block.last && (layout.skip_footer > 0 || layout.trailer || layout.notes) {
            records.ending = Self::without_footer(block, layout).find_ending();
        }
        records
    }

    fn without_footer(block: &'a Block, layout: &'a Layout) -> Self {
        let splitter = match &layout.dialect {
            Dialect::Delimited(dialect) => Splitter::Delimited(DelimitedSplitter::new(dialect)),
            Dialect::Fields(ends) => Splitter::Fields(ends),
        };
        let (text, head_lines) = (
            simdutf8::basic::from_utf8(&block.text).ok(),
            layout.head_lines(),
        );
        Self {
            block,
            text,
            layout,
            splitter,
            fields: Fields::default(),
            at: 0,
            line: block.line,
            head_lines,
            ending: Ending::NONE,
        }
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

    /// The offset and the line at which reading stopped: the block's end, or an unfinished record.
    pub(super) fn position(&self) -> (usize, u64) {
        (self.at, self.line)
    }

    /// Moves on to the record that starts on `line`, or to the end of the block, splitting as little as it can.
    pub fn skip_to(&mut self, line: u64) {
        let text = &self.block.text[..];
        if self.layout.by_record {
            while self.line < line && self.read().is_some() {}
            return;
        }
        let (start, mut breaks) = (
            self.at,
            memchr::memchr2_iter(b'\n', b'\r', &text[self.at..]),
        );
        while self.line < line && self.at < text.len() {
            self.at = breaks.next().map_or(text.len(), |found| start + found + 1);
            self.line += u64::from(text.get(self.at - 1..=self.at) != Some(b"\r\n"));
        }
    }

    #[inline(always)]
    pub fn read(&mut self) -> Option<Record<'_>> {
        let (bytes, start, line) = (&self.block.text[..], self.at, self.line);
        if start == bytes.len() {
            return None;
        }
        self.fields.clear();
        let head = if self.is_in_head() {
            self.layout
                .head
                .iter()
                .find(|(last, _)| line <= *last)
                .map(|(_, skip)| *skip)
        } else {
            None
        };
        let split = match &self.splitter {
            // A title may hold any quotes, so it is taken line by line.
            _ if head == Some(Skip::Title) && !self.layout.by_record => Split::Whole {
                end: line_end(bytes, start).1,
                lines: 1,
            },
            Splitter::Delimited(splitter) => {
                splitter.split(bytes, start, self.block.last, &mut self.fields)
            }
            Splitter::Fields(ends) => {
                split_fields(ends, bytes, start, self.block.last, &mut self.fields)
            }
        };
        let (end, lines, kind) = match split {
            Split::Whole { end, lines } => (end, lines, Kind::Data),
            Split::Unclosed => (line_end(bytes, start).1, 1, Kind::Unclosed),
            Split::Unfinished => return None,
        };
        (self.at, self.line) = (end, line + if self.layout.by_record { 1 } else { lines });
        let mut record = Record {
            line,
            kind,
            raw: &bytes[start..end],
            bytes,
            text: self.text,
            fields: &self.fields,
        };
        let names = &self.layout.names;
        let skip = match head {
            Some(skip) => Some(skip),
            None if kind == Kind::Data && record.is_blank_from(0) => Some(Skip::Blank),
            None if start >= self.ending.footer => Some(if start == self.ending.control {
                Skip::Control
            } else {
                Skip::Footer
            }),
            None if matches!(record.raw[0], b'(' | b'C') && record.is_row_count() => {
                Some(Skip::Footer)
            }
            // Files that were joined end to end repeat their header.
            None if self.layout.has_header
                && names.len() > 1
                && (0..names.len()).all(|index| record.bytes(index) == names[index].as_bytes()) =>
            {
                Some(Skip::Header)
            }
            None => None,
        };
        record.kind = skip.map_or(
            if start >= self.ending.doubtful {
                Kind::Doubtful
            } else {
                kind
            },
            Kind::Skipped,
        );
        Some(record)
    }

    fn find_ending(mut self) -> Ending {
        struct Seen {
            start: usize,
            is_prose: bool,
            is_total: bool,
            is_narrow: bool,
            after_blank: bool,
        }
        let (layout, mut seen, mut after_blank) = (self.layout, Vec::new(), false);
        loop {
            let start = self.at;
            let Some(record) = self.read() else { break };
            match record.kind {
                Kind::Skipped(skip) if skip != Skip::Footer || layout.skip_footer == 0 => {
                    after_blank = skip == Skip::Blank
                }
                _ => {
                    let (is_prose, is_total) = (
                        layout.notes && record.is_prose(),
                        layout.notes && record.is_total(),
                    );
                    let is_narrow = record.width() < layout.width();
                    seen.push(Seen {
                        start,
                        is_prose,
                        is_total,
                        is_narrow,
                        after_blank: std::mem::take(&mut after_blank),
                    });
                }
            }
        }
        let start_of = |index: usize| {
            seen.get(index)
                .map_or(usize::MAX, |record: &Seen| record.start)
        };
        let stated = seen.len().saturating_sub(layout.skip_footer);
        let prose = seen[..stated]
            .iter()
            .rposition(|record| !record.is_prose)
            .map_or(stated, |last| last + 1);
        let notes = (prose..stated)
            .find(|&index| seen[index].after_blank)
            .unwrap_or(stated);
        if layout.trailer && notes > 0 {
            return Ending {
                footer: start_of(notes - 1),
                control: start_of(notes - 1),
                ..Ending::NONE
            };
        }
        let footer = if seen[notes..stated].iter().all(|record| record.is_narrow) {
            notes
        } else {
            stated
        };
        let has_total = notes > 1 && seen[notes - 1].is_total && !seen[notes - 2].is_total;
        Ending {
            doubtful: start_of(notes - usize::from(has_total)),
            footer: start_of(footer),
            ..Ending::NONE
        }
    }
}
