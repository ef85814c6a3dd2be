//! Cuts a source into decoded blocks of whole lines, hashing it on the way.

use super::container::Content;
use super::{MAX_RECORD, Source, encoding};
use crate::error::{Result, refuse};
use crate::words::{count, size};
use encoding_rs::{Encoding, UTF_16BE};
use std::io::Read;
use std::sync::atomic::Ordering::Relaxed;

/// Small enough that a block and its converted cells stay in a core's cache.
pub(super) const BLOCK: usize = 256 << 10;
/// The last block holds at least about this much, so that footers are found in it.
const TAIL: usize = 16 << 10;

/// A line's start, from which reading can resume.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Position {
    pub offset: u64,
    pub line: u64,
    pub encoding: Option<&'static Encoding>,
}

#[derive(Debug, Clone)]
pub struct Block {
    /// UTF-8, apart from bytes that did not fit the encoding.
    pub text: Vec<u8>,
    pub line: u64,
    /// Where the block starts in the source, unless it continues a record of the block before.
    pub start: Option<Position>,
    pub last: bool,
    /// How much of the stored file had been read by then.
    pub consumed: u64,
}

pub struct Blocks {
    source: Source,
    content: Content,
    /// Read, but not yet part of a block.
    ahead: Vec<u8>,
    position: Position,
    quote: Option<u8>,
    /// Only for a pass that wants the hash.
    pub(super) hasher: Option<blake3::Hasher>,
    pub(super) block_size: usize,
    pub(super) has_byte_order_mark: bool,
    at_end: bool,
    done: bool,
}

impl Position {
    pub fn start(encoding: Option<&'static Encoding>) -> Self {
        Self {
            offset: 0,
            line: 1,
            encoding,
        }
    }
}

impl Blocks {
    /// `quote` only guides where blocks are cut; a cut inside a record costs time and nothing else.
    pub fn open(source: &Source, position: Position, quote: Option<char>) -> Result<Self> {
        Ok(Self {
            source: source.clone(),
            content: source.open(position.offset)?,
            ahead: Vec::new(),
            position,
            quote: quote.map(|quote| quote as u8),
            hasher: None,
            block_size: BLOCK,
            has_byte_order_mark: false,
            at_end: false,
            done: false,
        })
    }

    pub fn encoding(&self) -> Option<&'static Encoding> {
        self.position.encoding
    }

    /// The first bytes of the content, undecoded.
    pub(super) fn peek(&mut self) -> Result<&[u8]> {
        self.fill(self.block_size)?;
        Ok(&self.ahead)
    }

    /// The next block. Even an empty source has one.
    pub fn read(&mut self) -> Result<Option<Block>> {
        if self.done {
            return Ok(None);
        }
        let mut wanted = self.block_size;
        self.fill(wanted + TAIL)?;
        if self.position.offset == 0
            && let Some((encoding, length)) = Encoding::for_bom(&self.ahead)
        {
            self.ahead.drain(..length);
            (
                self.position.encoding,
                self.position.offset,
                self.has_byte_order_mark,
            ) = (Some(encoding), length as u64, true);
        }
        let cut = loop {
            if self.at_end && self.ahead.len() <= wanted + TAIL {
                break self.ahead.len();
            }
            match self.cut(wanted) {
                Some(cut) => break cut,
                None if wanted >= MAX_RECORD => {
                    refuse!(
                        "line {} is longer than the limit of {}",
                        count(self.position.line),
                        size(MAX_RECORD as u64)
                    )
                }
                None => wanted = (wanted * 2).min(MAX_RECORD),
            }
            self.fill(wanted + TAIL)?;
        };
        let mut rest = Vec::with_capacity(if self.at_end {
            0
        } else {
            self.block_size + TAIL
        });
        rest.extend_from_slice(&self.ahead[cut..]);
        let mut bytes = std::mem::replace(&mut self.ahead, rest);
        bytes.truncate(cut);
        self.position.encoding = self.position.encoding.or_else(|| encoding::guess(&bytes));
        let mut text = encoding::decode(bytes, self.position.encoding);
        self.done = self.at_end && self.ahead.is_empty();
        if self.done {
            text.truncate(
                text.iter()
                    .rposition(|byte| !matches!(byte, 0 | 0x1A))
                    .map_or(0, |last| last + 1),
            );
        }
        let start = self.position;
        (self.position.offset, self.position.line) =
            (start.offset + cut as u64, start.line + count_lines(&text));
        Ok(Some(Block {
            text,
            line: start.line,
            start: Some(start),
            last: self.done,
            consumed: self.content.consumed.load(Relaxed),
        }))
    }

    fn fill(&mut self, wanted: usize) -> Result<()> {
        let (had, missing) = (self.ahead.len(), wanted.saturating_sub(self.ahead.len()));
        if !self.at_end && missing > 0 {
            self.ahead.reserve(missing.min(self.block_size + TAIL));
            let read = self
                .content
                .reader
                .by_ref()
                .take(missing as u64)
                .read_to_end(&mut self.ahead);
            self.at_end = read.map_err(|error| self.source.failed(error))? < missing;
            self.hasher
                .iter_mut()
                .for_each(|hasher| _ = hasher.update(&self.ahead[had..]));
        }
        Ok(())
    }

    /// The end of the last line within `limit` bytes, outside quotes if a nearby one is.
    fn cut(&self, limit: usize) -> Option<usize> {
        let bytes = &self.ahead;
        if encoding::is_wide(self.position.encoding) {
            let from_bytes = if self.position.encoding == Some(UTF_16BE) {
                u16::from_be_bytes
            } else {
                u16::from_le_bytes
            };
            let unit = |index: usize| from_bytes([bytes[index * 2], bytes[index * 2 + 1]]);
            return (0..limit / 2)
                .rev()
                .find(|&at| unit(at) == 10 || (unit(at) == 13 && unit(at + 1) != 10))
                .map(|at| at * 2 + 2);
        }
        let breaks = memchr::memrchr2_iter(b'\n', b'\r', &bytes[..limit])
            .filter(|&at| bytes[at] == b'\n' || bytes[at + 1] != b'\n');
        let mut ends = breaks.map(|at| at + 1);
        let last = ends.next()?;
        let Some(quote) = self.quote else {
            return Some(last);
        };
        let quotes = |text: &[u8]| memchr::memchr_iter(quote, text).count();
        let (mut end, mut before) = (last, quotes(&bytes[..last]));
        for earlier in ends.take(200) {
            if before % 2 == 0 {
                return Some(end);
            }
            (before, end) = (before - quotes(&bytes[earlier..end]), earlier);
        }
        Some(last)
    }
}

/// Line breaks as an editor counts them: LF, CR LF and CR.
pub(super) fn count_lines(text: &[u8]) -> u64 {
    let feeds = memchr::memchr_iter(b'\n', text).count();
    let returns = memchr::memchr_iter(b'\r', text)
        .filter(|&at| text.get(at + 1) != Some(&b'\n'))
        .count();
    (feeds + returns) as u64
}
