//! One pass over a source: blocks are worked on by several cores and come back in order.
//!
//! Each block is first read as if it began a record. When the block before it ends inside a record,
//! that result is dropped and the two are read again as one.

use super::blocks::{Block, Position};
use super::code_page::Verdict;
use super::container::Source;
use super::encoding::{self, Encoding};
use super::layout::Layout;
use super::reader::Reader;
use super::records::Records;
use super::workers::{Job, NextBlock, Workers};
use crate::error::{Error, Result};
use std::sync::Arc;

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

pub struct Pass<T> {
    job: Arc<Job<T>>,
    /// `None` while this thread does the work.
    workers: Option<Workers<T>>,
    unfinished: Option<Unfinished>,
    next_line: u64,
    blocks_read: usize,
    done: bool,
    /// How much of the stored file lies behind the last result.
    pub consumed: u64,
    /// Where the last result's block starts, if reading can resume there.
    pub start: Option<Position>,
}

/// A record that the blocks so far leave unfinished.
struct Unfinished {
    block: Block,
    /// How long its text was when it was last read.
    tried_length: usize,
}

impl<T: Send + 'static> Pass<T> {
    /// A pass from the start. `work` turns the records of one block into a result.
    pub fn new(
        source: &Source,
        layout: &Layout,
        work: impl Fn(&mut Records) -> T + Send + Sync + 'static,
    ) -> Result<Self> {
        Self::resume(source, layout, Position::start(layout.encoding), work)
    }

    /// A pass from where a block of an earlier one started.
    pub fn resume(
        source: &Source,
        layout: &Layout,
        from: Position,
        work: impl Fn(&mut Records) -> T + Send + Sync + 'static,
    ) -> Result<Self> {
        let quote = layout.dialect.delimited().and_then(|dialect| dialect.quote);
        let mut blocks = Reader::open(source, from, quote)?;
        if let Some(blocks) = blocks.text() {
            blocks.set_terminator(layout.dialect.terminator_within_lines());
            blocks.set_code_page(layout.code_page);
        }
        Ok(Self {
            job: Arc::new(Job::new(blocks, layout.clone(), Box::new(work))),
            workers: None,
            unfinished: None,
            next_line: from.line,
            blocks_read: 0,
            done: false,
            consumed: 0,
            start: None,
        })
    }

    /// Hashes the content on the way. Call it before the first `read`.
    pub fn hashing(self) -> Self {
        if let Some(blocks) = self.job.blocks().text() {
            blocks.start_hashing();
        }
        self
    }

    /// The hash of the content once the pass is over, or nothing without `hashing`.
    pub fn hash(&self) -> String {
        self.job.blocks().hash().unwrap_or_default()
    }

    /// The encoding as far as the pass has come.
    pub fn encoding(&self) -> Option<Encoding> {
        self.job.blocks().encoding()
    }

    /// What the bytes of a whole pass say of the encoding. Its start may have been misleading.
    pub fn verdict(&self) -> Option<Verdict> {
        self.job.blocks().verdict()
    }

    /// The line after those that the results so far cover.
    pub fn next_line(&self) -> u64 {
        self.next_line
    }

    /// The bytes that the file has for `raw`, the text of records that have been read.
    ///
    /// If they start a copy of the file, its byte order mark comes first.
    pub fn as_stored(&self, raw: &[u8], starts_copy: bool) -> Vec<u8> {
        let blocks = self.job.blocks();
        let mut bytes = Vec::new();
        let form = self.job.layout.dialect.csv_form();
        let needs_mark = form.is_some_and(|form| form.needs_byte_order_mark);
        if starts_copy && (needs_mark || blocks.has_byte_order_mark()) {
            encoding::encode(BYTE_ORDER_MARK.as_bytes(), blocks.encoding(), &mut bytes);
        }
        encoding::encode(raw, blocks.encoding(), &mut bytes);
        bytes
    }

    /// The next block's result.
    pub fn read(&mut self) -> Result<Option<T>> {
        while !self.done {
            let next = self.next_block()?;
            self.done = next.block.last;
            self.consumed = next.block.consumed;

            let Some(mut unfinished) = self.unfinished.take() else {
                return Ok(Some(self.accept(next)));
            };
            unfinished.block.append(next.block);
            if unfinished.is_worth_another_try() {
                let joined = NextBlock {
                    block: unfinished.block,
                    outcome: None,
                };
                return Ok(Some(self.accept(joined)));
            }
            self.unfinished = Some(unfinished);
        }
        Ok(None)
    }

    #[cfg(test)]
    pub(super) fn with_block_size(self, size: usize) -> Self {
        if let Some(blocks) = self.job.blocks().text() {
            blocks.set_block_size(size);
        }
        self
    }

    /// The result of a block that is known to begin a record. Keeps what it leaves unfinished.
    fn accept(&mut self, next: NextBlock<T>) -> T {
        let mut block = next.block;
        block.line = self.next_line;
        let outcome = next.outcome.unwrap_or_else(|| self.job.work_on(&block));

        self.start = block.start.map(|start| Position {
            line: block.line,
            ..start
        });
        self.next_line = outcome.end_line;
        if outcome.end_offset < block.text.len() {
            self.unfinished = Some(Unfinished::rest_of(block, outcome.end_offset));
        }
        outcome.value
    }

    fn next_block(&mut self) -> Result<NextBlock<T>> {
        // A file of one block needs no threads. Where places count records, workers cannot help,
        // since a block's first place is known only when the block before it has been split.
        if self.blocks_read == 1 && !self.job.layout.by_record {
            self.workers = Some(Workers::start(&self.job));
        }
        self.blocks_read += 1;

        if let Some(workers) = &self.workers {
            return workers.receive().ok_or_else(stopped_early)?;
        }
        let block = self.job.blocks().read()?.ok_or_else(stopped_early)?;
        Ok(NextBlock {
            block,
            outcome: None,
        })
    }
}

impl Unfinished {
    fn rest_of(mut block: Block, offset: usize) -> Self {
        block.text.drain(..offset);
        block.start = None;
        Self {
            tried_length: block.text.len(),
            block,
        }
    }

    /// Trying again only at twice the length keeps the time for a huge record linear.
    fn is_worth_another_try(&self) -> bool {
        self.block.last || self.block.text.len() >= 2 * self.tried_length
    }
}

fn stopped_early() -> Error {
    Error::Refused("reading stopped before the end of the file".into())
}
