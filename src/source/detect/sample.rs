//! The start of a file, which detection splits one way and another.

use super::hints::Hints;
use super::row::Row;
use super::{binary, documents};
use crate::error::{Result, refuse};
use crate::source::blocks::{Block, Position};
use crate::source::code_page::{CodePage, Verdict};
use crate::source::container::Source;
use crate::source::encoding::{Encoding, UTF_8, WINDOWS_1252};
use crate::source::layout::{Layout, Skip, WidthUnit};
use crate::source::lines::{count_lines, line_end, next_line_start};
use crate::source::reader::Reader;
use crate::source::record::Kind;
use crate::source::records::Records;
use crate::source::split::Terminator;
use crate::source::widths::{self, Lengths};
use crate::words::name_key;

/// The sample grows by blocks of this size, until it has enough lines or enough bytes.
const BLOCK_SIZE: usize = 48 << 10;
const ENOUGH_LINES: u64 = 24;
const ENOUGH_BYTES: usize = 512 << 10;

/// This many rows are split however wide they are.
const FEWEST_ROWS: usize = 3;

pub struct Sample {
    blocks: Reader,
    /// The blocks read so far as one, without the lines that were dropped.
    block: Block,
    /// What stands in for line breaks, where places count records.
    terminator: Option<String>,
}

/// Bounds the work of splitting the sample: a wide file gets fewer rows.
#[derive(Clone, Copy)]
pub struct RowLimit {
    pub rows: usize,
    pub cells: usize,
}

impl Sample {
    /// Reads the start of a source, and refuses one that is no table.
    pub fn read(source: &Source, hints: &Hints) -> Result<Self> {
        if source.is_sheet() {
            return Self::read_as(source, hints, Some(UTF_8), CodePage::NotNeeded);
        }
        let code_page = match hints.encoding {
            Some(_) => CodePage::NotNeeded,
            None => CodePage::new(hints.code_page.or(source.code_page)),
        };
        let mut sample = Self::read_as(source, hints, hints.encoding, code_page)?;

        // Until the operator has been asked, the entry's names should be found if they are there.
        if let Some(Verdict::Disputed { .. }) = sample.verdict() {
            let western = Self::read_as(source, hints, Some(WINDOWS_1252), code_page)?;
            if western.count_names(hints) > sample.count_names(hints) {
                sample = western;
            }
        }

        if hints.needs_content && sample.is_whole_file() && sample.filled_lines().next().is_none() {
            refuse!("is empty, without even a header; allow_empty = true allows that");
        }
        documents::refuse_unless_table(sample.text(), hints)?;
        Ok(sample)
    }

    fn read_as(
        source: &Source,
        hints: &Hints,
        encoding: Option<Encoding>,
        code_page: CodePage,
    ) -> Result<Self> {
        let mut blocks = Reader::open(source, Position::start(encoding), None)?;
        if let Some(blocks) = blocks.text() {
            blocks.set_block_size(BLOCK_SIZE);
            blocks.set_code_page(code_page);
            blocks.set_terminator(hints.terminator.as_deref().filter(|text| !text.is_empty()));
            binary::refuse_unless_text(blocks.peek()?, encoding)?;
        }

        let block = Block {
            text: Vec::new(),
            typed: None,
            line: 1,
            start: None,
            last: false,
            consumed: 0,
        };
        let mut sample = Self {
            blocks,
            block,
            terminator: None,
        };
        sample.fill()?;
        Ok(sample)
    }

    pub fn encoding(&self) -> Option<Encoding> {
        self.blocks.encoding()
    }

    pub fn code_page(&self) -> CodePage {
        self.blocks.code_page()
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.blocks.verdict()
    }

    /// The encoding, if the lines are padded to a number of its bytes.
    pub fn padded_in_bytes_of(&self) -> Option<Encoding> {
        let encoding = self.encoding()?;
        let is_padded =
            encoding.has_two_units() && Lengths::are_even_in_bytes(self.filled_lines(), encoding);
        is_padded.then_some(encoding)
    }

    /// What the widths of `layout` count, if the records here prove it.
    pub fn width_unit(&self, layout: &Layout) -> Option<WidthUnit> {
        if !widths::unit_is_open(layout) {
            return None;
        }
        Lengths::of_records(&mut Records::new(&self.block, layout), layout).unit(layout)
    }

    pub fn has_byte_order_mark(&self) -> bool {
        self.blocks.has_byte_order_mark()
    }

    pub fn is_sheet(&self) -> bool {
        self.block.typed.is_some()
    }

    pub fn is_whole_file(&self) -> bool {
        self.block.last
    }

    pub fn text(&self) -> &[u8] {
        &self.block.text
    }

    pub fn contains(&self, text: &str) -> bool {
        memchr::memmem::find(self.text(), text.as_bytes()).is_some()
    }

    pub fn first_line(&self) -> &[u8] {
        &self.text()[..line_end(self.text(), 0)]
    }

    /// The lines that are not blank.
    pub fn filled_lines(&self) -> impl Iterator<Item = &[u8]> {
        self.text()
            .split(|byte| matches!(byte, b'\r' | b'\n'))
            .filter(|line| !line.trim_ascii().is_empty())
    }

    /// The number of the first line that holds more than spaces and the usual delimiters.
    pub fn first_filled_line(&self) -> u64 {
        let blank_bytes = self
            .text()
            .iter()
            .take_while(|byte| b" \t\r\n,;|".contains(byte))
            .count();
        self.block.line + count_lines(&self.text()[..blank_bytes])
    }

    /// From now on, the lines that are dropped are records that end in `terminator`.
    pub fn count_records_ending_in(&mut self, terminator: &str) {
        self.terminator = Some(terminator.to_owned());
    }

    /// Makes the sample start after line number `last_line`, and reads on to make up for it.
    pub fn drop_lines_through(&mut self, last_line: u64) -> Result<()> {
        while self.block.line <= last_line && !self.text().is_empty() {
            let mut dropped = 0;
            if let Some(rows) = &mut self.block.typed {
                let count = rows.len().min((last_line + 1 - self.block.line) as usize);
                dropped = rows.drain(..count).map(|row| row.length).sum();
                self.block.line += count as u64;
            }
            while self.block.line <= last_line && dropped < self.text().len() {
                dropped = self.next_place(dropped);
                self.block.line += 1;
            }
            self.block.text.drain(..dropped);
            self.fill()?;
        }
        Ok(())
    }

    pub fn records<'a>(&'a self, layout: &'a Layout) -> Records<'a> {
        Records::new(&self.block, layout)
    }

    /// The first rows as `layout` splits them.
    pub fn rows(&self, layout: &Layout, limit: RowLimit) -> Vec<Row> {
        // The lines of the head have been dropped from the sample already.
        let layout = Layout {
            head: Vec::new(),
            ..layout.clone()
        };
        let mut records = Records::new(&self.block, &layout);
        let mut rows = Vec::new();
        let mut cells = 0;
        while rows.len() < limit.rows && (cells < limit.cells || rows.len() < FEWEST_ROWS) {
            let Some(record) = records.read() else {
                break;
            };
            if let Kind::Skipped(Skip::Blank | Skip::Footer | Skip::Control | Skip::Comment) =
                record.kind
            {
                continue;
            }
            let mut row = Row::of(&record);
            row.last_line = records.line() - 1;
            cells += row.width();
            rows.push(row);
        }
        rows
    }

    /// How many of the entry's names stand anywhere in the text.
    fn count_names(&self, hints: &Hints) -> usize {
        let text = name_key(&String::from_utf8_lossy(self.text()));
        let is_there = |name: &&String| !name.is_ascii() && text.contains(name.as_str());
        hints.names.iter().filter(is_there).count()
    }

    fn fill(&mut self) -> Result<()> {
        while !self.is_long_enough() {
            let Some(block) = self.blocks.read()? else {
                break;
            };
            self.block.append(block);
        }
        Ok(())
    }

    /// The start of the line, or of the record, after the one at `start`.
    fn next_place(&self, start: usize) -> usize {
        let text = self.text();
        match &self.terminator {
            Some(terminator) => Terminator::new(terminator)
                .find(text, start)
                .unwrap_or(text.len()),
            None => next_line_start(text, start),
        }
    }

    fn is_long_enough(&self) -> bool {
        self.is_whole_file()
            || self.text().len() >= ENOUGH_BYTES
            || count_lines(self.text()) >= ENOUGH_LINES
    }
}
