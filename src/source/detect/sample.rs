//! The start of a file, and what its cells look like when it is split one way or another.

use crate::convert::{DateOrder, DecimalMark, moment, number, read_guid};
use crate::error::Result;
use crate::source::blocks::count_lines;
use crate::source::split::line_end;
use crate::source::{Block, Blocks, Kind, Layout, Records, Skip};

pub(super) struct Sample {
    block: Block,
    pub by_record: bool,
}

/// A record of the sample that is not blank.
pub(super) struct Row {
    pub line: u64,
    pub last_line: u64,
    pub cells: Vec<String>,
    pub looks: Vec<Look>,
    pub quoted: usize,
    pub bad_quote: bool,
    pub is_prose: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    /// Nothing, or a word that stands for nothing.
    Empty,
    Number,
    Moment,
    Flag,
    /// Text with a digit or an `@` in it, such as an order number.
    Code,
    Word,
}

impl Look {
    pub fn of(cell: &str) -> Self {
        let cell = cell.trim();
        let is_any = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
        if !cell.bytes().any(|byte| byte.is_ascii_digit()) {
            return match cell {
                _ if is_any(&[
                    "", "null", "na", "n/a", "nan", "#n/a", "-", ".", "?", "\\n", "\0",
                ]) =>
                {
                    Self::Empty
                }
                _ if is_any(&["true", "false"]) => Self::Flag,
                _ if cell.contains('@') => Self::Code,
                _ => Self::Word,
            };
        }
        if [DecimalMark::Dot, DecimalMark::Comma]
            .iter()
            .any(|mark| number::read(cell.trim_end_matches('%'), *mark).is_some())
        {
            Self::Number
        } else if [DateOrder::Dmy, DateOrder::Mdy]
            .iter()
            .any(|order| moment::read(cell, *order).is_some())
            || read_guid(cell).is_some()
        {
            Self::Moment
        } else {
            Self::Code
        }
    }

    pub fn is_typed(self) -> bool {
        matches!(self, Self::Number | Self::Moment | Self::Flag)
    }
}

impl Row {
    pub fn filled(&self) -> usize {
        self.cells
            .iter()
            .filter(|cell| !cell.trim().is_empty())
            .count()
    }

    /// The width without empty cells at the end.
    pub fn reach(&self) -> usize {
        self.cells
            .iter()
            .rposition(|cell| !cell.trim().is_empty())
            .map_or(0, |last| last + 1)
    }
}

impl Sample {
    pub fn read(blocks: &mut Blocks, by_record: bool) -> Result<Self> {
        let mut sample = Self {
            block: Block {
                text: Vec::new(),
                line: 1,
                start: None,
                last: false,
                consumed: 0,
            },
            by_record,
        };
        sample.fill(blocks)?;
        Ok(sample)
    }

    fn fill(&mut self, blocks: &mut Blocks) -> Result<()> {
        while !self.block.last
            && self.block.text.len() < 1 << 19
            && count_lines(&self.block.text) < 24
        {
            let Some(mut block) = blocks.read()? else {
                break;
            };
            self.block.text.append(&mut block.text);
            self.block.last = block.last;
        }
        Ok(())
    }

    pub fn is_whole(&self) -> bool {
        self.block.last
    }

    pub fn text(&self) -> &[u8] {
        &self.block.text
    }

    pub fn lines(&self) -> impl Iterator<Item = &[u8]> {
        self.text()
            .split(|byte| matches!(byte, b'\r' | b'\n'))
            .filter(|line| !line.trim_ascii().is_empty())
    }

    /// The delimiter that a spreadsheet's `sep=;` line names.
    pub fn separator_hint(&self) -> Option<String> {
        let line = str::from_utf8(&self.text()[..line_end(self.text(), 0).0])
            .ok()?
            .trim_matches('"');
        let mut rest = line
            .get(..4)
            .filter(|start| start.eq_ignore_ascii_case("sep="))
            .map(|_| line[4..].chars())?;
        let delimiter = rest.next()?;
        rest.all(|other| other == delimiter)
            .then(|| delimiter.into())
    }

    pub fn first_filled_line(&self) -> u64 {
        let blank = self
            .text()
            .iter()
            .take_while(|byte| b" \t\r\n,;|".contains(byte))
            .count();
        self.block.line + count_lines(&self.text()[..blank])
    }

    pub fn drop_lines_through(&mut self, line: u64, blocks: &mut Blocks) -> Result<()> {
        while self.block.line <= line && !self.text().is_empty() {
            let mut at = 0;
            while self.block.line <= line && at < self.text().len() {
                (at, self.block.line) = (line_end(self.text(), at).1, self.block.line + 1);
            }
            self.block.text.drain(..at);
            self.fill(blocks)?;
        }
        Ok(())
    }

    /// The first rows as `layout` splits them. Wide files get fewer, so that the work is bounded.
    pub fn rows(&self, layout: &Layout, most_rows: usize, most_cells: usize) -> Vec<Row> {
        let layout = Layout {
            head: Vec::new(),
            by_record: self.by_record,
            ..layout.clone()
        };
        let (mut records, mut rows, mut cells) =
            (Records::new(&self.block, &layout), Vec::new(), 0);
        while rows.len() < most_rows && (cells < most_cells || rows.len() < 3) {
            let Some(record) = records.read() else { break };
            if matches!(
                record.kind,
                Kind::Skipped(Skip::Blank | Skip::Footer | Skip::Control)
            ) {
                continue;
            }
            let texts: Vec<String> = record.cells().map(String::from).collect();
            cells += texts.len();
            let (line, quoted, bad_quote, is_prose) = (
                record.line,
                (0..record.width())
                    .filter(|index| record.is_quoted(*index))
                    .count(),
                record.has_stray_quote(),
                record.is_prose(),
            );
            let looks = texts.iter().map(|cell| Look::of(cell)).collect();
            rows.push(Row {
                line,
                last_line: records.position().1 - 1,
                cells: texts,
                looks,
                quoted,
                bad_quote,
                is_prose,
            });
        }
        rows
    }
}

/// The commonest of some values; of equally common ones, the greatest.
pub(super) fn commonest<T: Ord + Copy>(values: impl Iterator<Item = T>) -> Option<(T, usize)> {
    let mut counts = std::collections::BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_insert(0) += 1);
    counts.into_iter().max_by_key(|(_, count)| *count)
}
