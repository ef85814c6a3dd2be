//! Cuts a source into decoded blocks of whole lines, hashing it on the way.

use super::code_page::{Clues, CodePage, Verdict};
use super::container::{Content, Source, unreadable};
use super::encoding::{self, Encoding, UTF_16BE, UTF_16LE};
use super::limits::MAX_RECORD;
use super::lines::{count_lines, without_end_padding};
use super::typed::TypedRow;
use crate::error::{Result, refuse};
use crate::words::{count, size};
use std::io::Read;

/// Small enough that a block and its converted cells stay in a core's cache.
const BLOCK_SIZE: usize = 256 << 10;
/// The last block holds at least about this much, so that footers are found in it.
const TAIL: usize = 16 << 10;
/// How many line ends are tried for one that is outside quotes.
const LINE_ENDS_TRIED: usize = 200;

/// A line's start, from which reading can resume.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Position {
    pub offset: u64,
    pub line: u64,
    pub encoding: Option<Encoding>,
}

#[derive(Debug, Clone)]
pub struct Block {
    /// UTF-8, apart from bytes that did not fit the encoding.
    pub text: Vec<u8>,
    /// The rows that `text` is the text of, if the source has typed cells.
    pub typed: Option<Vec<TypedRow>>,
    /// The number of its first line.
    pub line: u64,
    /// Where the block starts in the source, unless it continues a record of the block before.
    pub start: Option<Position>,
    /// The source ends with this block.
    pub last: bool,
    /// How much of the stored file had been read by then.
    pub consumed: u64,
}

pub struct Blocks {
    content: Content,
    /// Read, but not yet part of a block.
    ahead: Vec<u8>,
    /// Where `ahead` starts.
    position: Position,
    quote: Option<u8>,
    /// Where else a block may be cut, in a file whose records share a line.
    terminator: Option<String>,
    block_size: usize,
    /// Only for a pass that wants the hash.
    hasher: Option<blake3::Hasher>,
    has_byte_order_mark: bool,
    clues: Clues,
    /// The content has no more bytes, though `ahead` may.
    content_ended: bool,
    /// The last block has been handed out.
    done: bool,
}

impl Position {
    pub fn start(encoding: Option<Encoding>) -> Self {
        Self {
            offset: 0,
            line: 1,
            encoding,
        }
    }
}

impl Block {
    /// Adds the block that follows it.
    pub(super) fn append(&mut self, mut next: Self) {
        self.text.append(&mut next.text);
        if let Some(mut rows) = next.typed {
            self.typed.get_or_insert_default().append(&mut rows);
        }
        self.last = next.last;
    }
}

impl Blocks {
    /// `quote` only guides where blocks are cut; a cut inside a record costs time and nothing else.
    pub fn open(source: &Source, position: Position, quote: Option<char>) -> Result<Self> {
        Ok(Self {
            content: source.open(position.offset)?,
            ahead: Vec::new(),
            position,
            quote: quote.map(|quote| quote as u8),
            terminator: None,
            block_size: BLOCK_SIZE,
            hasher: None,
            has_byte_order_mark: false,
            clues: Clues::new(CodePage::NotNeeded),
            content_ended: false,
            done: false,
        })
    }

    /// The encoding as far as reading has come.
    pub fn encoding(&self) -> Option<Encoding> {
        self.position.encoding
    }

    /// The next block. Even an empty source has one.
    pub fn read(&mut self) -> Result<Option<Block>> {
        if self.done {
            return Ok(None);
        }
        self.fill(self.block_size + TAIL)?;
        self.take_byte_order_mark();
        let length = self.next_block_length()?;
        let bytes = self.take_ahead(length);
        self.done = self.content_ended && self.ahead.is_empty();

        self.clues.see(&bytes);
        if self.position.encoding.is_none() {
            self.position.encoding = self.verdict().as_ref().map(Verdict::encoding);
        }
        let mut text = encoding::decode(bytes, self.position.encoding);
        if self.done {
            text.truncate(without_end_padding(&text).len());
        }

        let start = self.position;
        self.position.offset += length as u64;
        self.position.line += count_lines(&text);
        Ok(Some(Block {
            text,
            typed: None,
            line: start.line,
            start: Some(start),
            last: self.done,
            consumed: self.content.consumed(),
        }))
    }

    /// The first bytes of the content, undecoded.
    pub(super) fn peek(&mut self) -> Result<&[u8]> {
        self.fill(self.block_size)?;
        Ok(&self.ahead)
    }

    /// Has the bytes weighed from here on, for a file whose encoding is not known.
    pub(super) fn set_code_page(&mut self, code_page: CodePage) {
        self.clues = Clues::new(code_page);
    }

    pub(super) fn code_page(&self) -> CodePage {
        self.clues.code_page()
    }

    /// What the bytes so far say of the encoding.
    pub(super) fn verdict(&self) -> Option<Verdict> {
        self.clues.verdict()
    }

    pub(super) fn set_block_size(&mut self, size: usize) {
        self.block_size = size;
    }

    pub(super) fn set_terminator(&mut self, terminator: Option<&str>) {
        self.terminator = terminator.map(String::from);
    }

    pub(super) fn has_byte_order_mark(&self) -> bool {
        self.has_byte_order_mark
    }

    pub(super) fn start_hashing(&mut self) {
        self.hasher = Some(blake3::Hasher::new());
    }

    /// The hash of what has been read since `start_hashing`.
    pub(super) fn hash(&self) -> Option<String> {
        let hasher = self.hasher.as_ref()?;
        Some(hasher.finalize().to_string())
    }

    /// Reads until `wanted` bytes lie ahead or the content ends.
    fn fill(&mut self, wanted: usize) -> Result<()> {
        let had = self.ahead.len();
        if self.content_ended || had >= wanted {
            return Ok(());
        }
        let missing = wanted - had;
        self.ahead.reserve(missing.min(self.block_size + TAIL));
        let mut next_bytes = self.content.reader.by_ref().take(missing as u64);
        let read = next_bytes
            .read_to_end(&mut self.ahead)
            .map_err(unreadable)?;
        self.content_ended = read < missing;
        if let Some(hasher) = &mut self.hasher {
            hasher.update(&self.ahead[had..]);
        }
        Ok(())
    }

    /// A byte order mark decides the encoding, whatever was stated.
    fn take_byte_order_mark(&mut self) {
        if self.position.offset == 0
            && let Some((encoding, length)) = Encoding::by_mark(&self.ahead)
        {
            self.ahead.drain(..length);
            self.position.encoding = Some(encoding);
            self.position.offset = length as u64;
            self.has_byte_order_mark = true;
            self.set_code_page(CodePage::NotNeeded);
        }
    }

    /// How many of the bytes ahead make the next block. It grows until it holds a whole line.
    fn next_block_length(&mut self) -> Result<usize> {
        let mut limit = self.block_size;
        loop {
            if self.content_ended && self.ahead.len() <= limit + TAIL {
                return Ok(self.ahead.len());
            }
            if let Some(length) = self
                .cut_within(limit)
                .or_else(|| self.cut_at_terminator(limit))
            {
                return Ok(length);
            }
            if limit >= MAX_RECORD {
                refuse!(
                    "line {} is longer than the limit of {}",
                    count(self.position.line),
                    size(MAX_RECORD as u64)
                );
            }
            limit = (limit * 2).min(MAX_RECORD);
            self.fill(limit + TAIL)?;
        }
    }

    /// Removes the first `length` bytes ahead. Only the short rest is copied.
    fn take_ahead(&mut self, length: usize) -> Vec<u8> {
        let mut rest = Vec::new();
        if !self.content_ended {
            rest.reserve_exact(self.block_size + TAIL);
        }
        rest.extend_from_slice(&self.ahead[length..]);
        let mut taken = std::mem::replace(&mut self.ahead, rest);
        taken.truncate(length);
        taken
    }

    /// The end of the last terminator within `limit` bytes that hold no line break.
    fn cut_at_terminator(&self, limit: usize) -> Option<usize> {
        /// A line break just past the limit has to stay with its terminator.
        const MARGIN: usize = 4;

        let mut mark = Vec::new();
        encoding::encode(
            self.terminator.as_ref()?.as_bytes(),
            self.position.encoding,
            &mut mark,
        );
        let unit = if self.position.encoding.is_some_and(Encoding::is_utf16) {
            2
        } else {
            1
        };
        let mut places =
            memchr::memmem::rfind_iter(&self.ahead[..limit.saturating_sub(MARGIN)], &mark);
        let last = places.find(|at| at.is_multiple_of(unit))?;
        Some(last + mark.len())
    }

    /// Where to cut so that a block has whole lines and at most `limit` bytes.
    fn cut_within(&self, limit: usize) -> Option<usize> {
        if self.position.encoding == Some(UTF_16LE) {
            cut_utf16(&self.ahead, limit, u16::from_le_bytes)
        } else if self.position.encoding == Some(UTF_16BE) {
            cut_utf16(&self.ahead, limit, u16::from_be_bytes)
        } else {
            cut_bytes(&self.ahead, limit, self.quote)
        }
    }
}

/// The end of the last line within `limit` bytes of UTF-16.
fn cut_utf16(bytes: &[u8], limit: usize, to_unit: fn([u8; 2]) -> u16) -> Option<usize> {
    const LINE_FEED: u16 = b'\n' as u16;
    const RETURN: u16 = b'\r' as u16;

    let (units, _) = bytes.as_chunks::<2>();
    let ends_line = |index: usize| match to_unit(units[index]) {
        LINE_FEED => true,
        RETURN => to_unit(units[index + 1]) != LINE_FEED,
        _ => false,
    };
    let last_break = (0..limit / 2).rfind(|&index| ends_line(index))?;
    Some((last_break + 1) * 2)
}

/// The end of the last line within `limit` bytes, or of a nearby one that is outside quotes.
fn cut_bytes(bytes: &[u8], limit: usize, quote: Option<u8>) -> Option<usize> {
    let mut line_ends = memchr::memrchr2_iter(b'\n', b'\r', &bytes[..limit])
        .filter(|&at| bytes[at] == b'\n' || bytes[at + 1] != b'\n')
        .map(|at| at + 1);
    let last_end = line_ends.next()?;
    let Some(quote) = quote else {
        return Some(last_end);
    };

    let count_quotes = |text: &[u8]| memchr::memchr_iter(quote, text).count();
    let mut end = last_end;
    let mut quotes_before = count_quotes(&bytes[..end]);
    for earlier_end in line_ends.take(LINE_ENDS_TRIED) {
        if quotes_before.is_multiple_of(2) {
            return Some(end);
        }
        quotes_before -= count_quotes(&bytes[earlier_end..end]);
        end = earlier_end;
    }
    Some(last_end)
}
