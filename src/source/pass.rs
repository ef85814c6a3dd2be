//! One pass over a source: blocks are worked on by several cores and come back in order.
//!
//! Each block is first read as if it began a record. When the block before it ends inside a record,
//! that result is dropped and the two are read again as one.

use super::{Block, Blocks, Layout, Position, Records, Source, encoding};
use crate::error::{Error, Result};
use crossbeam_channel::{Receiver, bounded};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

type Work<T> = dyn Fn(&mut Records) -> T + Send + Sync;

pub struct Pass<T> {
    shared: Arc<Shared<T>>,
    /// The workers' results, in the order of their blocks. `None` while this thread does the work.
    queue: Option<Receiver<Receiver<Result<Worked<T>>>>>,
    /// A record that the blocks so far leave unfinished, and how long it was when last tried.
    unfinished: Option<(Block, usize)>,
    next_line: u64,
    blocks_read: usize,
    done: bool,
    /// How much of the stored file lies behind the last result.
    pub consumed: u64,
    /// Where the last result's block starts, if reading can resume there.
    pub start: Option<Position>,
}

struct Shared<T> {
    blocks: Mutex<Blocks>,
    layout: Layout,
    work: Box<Work<T>>,
}

struct Worked<T> {
    block: Block,
    /// The work's result, and the offset and line where it stopped.
    result: Option<(T, usize, u64)>,
}

impl<T> Shared<T> {
    fn blocks(&self) -> MutexGuard<'_, Blocks> {
        self.blocks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work_on(&self, block: &Block) -> (T, usize, u64) {
        let mut records = Records::new(block, &self.layout);
        let result = (self.work)(&mut records);
        while records.read().is_some() {}
        let (offset, line) = records.position();
        (result, offset, line)
    }
}

impl<T: Send + 'static> Pass<T> {
    pub fn new(
        source: &Source,
        layout: &Layout,
        work: impl Fn(&mut Records) -> T + Send + Sync + 'static,
    ) -> Result<Self> {
        Self::resume(source, layout, Position::start(layout.encoding), work)
    }

    pub fn resume(
        source: &Source,
        layout: &Layout,
        from: Position,
        work: impl Fn(&mut Records) -> T + Send + Sync + 'static,
    ) -> Result<Self> {
        let blocks = Blocks::open(
            source,
            from,
            layout.dialect.delimited().and_then(|dialect| dialect.quote),
        )?;
        let shared = Arc::new(Shared {
            blocks: Mutex::new(blocks),
            layout: layout.clone(),
            work: Box::new(work),
        });
        Ok(Self {
            shared,
            queue: None,
            unfinished: None,
            next_line: from.line,
            blocks_read: 0,
            done: false,
            consumed: 0,
            start: None,
        })
    }

    #[cfg(test)]
    pub(super) fn with_block_size(self, size: usize) -> Self {
        self.shared.blocks().block_size = size;
        self
    }

    /// Hashes the content on the way. Call it before the first `read`.
    pub fn hashing(self) -> Self {
        self.shared.blocks().hasher = Some(blake3::Hasher::new());
        self
    }

    /// The hash of the content once the pass is over, or nothing without `hashing`.
    pub fn hash(&self) -> String {
        self.shared
            .blocks()
            .hasher
            .as_ref()
            .map_or(String::new(), |hasher| hasher.finalize().to_string())
    }

    /// The encoding as far as the pass has come.
    pub fn encoding(&self) -> Option<&'static encoding_rs::Encoding> {
        self.shared.blocks().encoding()
    }

    /// The line after those that the results so far cover.
    pub fn next_line(&self) -> u64 {
        self.next_line
    }

    /// The text of records read so far as the file has them, after its byte order mark if they start a copy.
    pub fn as_stored(&self, raw: &[u8], starts_copy: bool) -> Vec<u8> {
        let (mut bytes, blocks) = (Vec::new(), self.shared.blocks());
        if starts_copy && blocks.has_byte_order_mark {
            encoding::encode("\u{FEFF}".as_bytes(), blocks.encoding(), &mut bytes);
        }
        encoding::encode(raw, blocks.encoding(), &mut bytes);
        bytes
    }

    /// The next block's result.
    pub fn read(&mut self) -> Result<Option<T>> {
        while !self.done {
            let Worked {
                mut block,
                mut result,
            } = self.next_block()?;
            (self.done, self.consumed) = (block.last, block.consumed);
            if let Some((mut joined, tried)) = self.unfinished.take() {
                joined.text.append(&mut block.text);
                joined.last = block.last;
                // Trying again only at twice the length keeps a huge record linear.
                if joined.text.len() < 2 * tried && !joined.last {
                    self.unfinished = Some((joined, tried));
                    continue;
                }
                (block, result) = (joined, None);
            }
            block.line = self.next_line;
            let (value, offset, line) = result.unwrap_or_else(|| self.shared.work_on(&block));
            (self.start, self.next_line) = (
                block.start.map(|start| Position {
                    line: block.line,
                    ..start
                }),
                line,
            );
            if offset < block.text.len() {
                block.text.drain(..offset);
                let length = block.text.len();
                self.unfinished = Some((
                    Block {
                        start: None,
                        ..block
                    },
                    length,
                ));
            }
            return Ok(Some(value));
        }
        Ok(None)
    }

    fn next_block(&mut self) -> Result<Worked<T>> {
        let stopped = || Error::Refused("reading stopped before the end of the file".into());
        self.blocks_read += 1;
        // A file of one block needs no threads, and where places count records a block's first is not known ahead.
        if self.blocks_read == 2 && !self.shared.layout.by_record {
            self.start_workers();
        }
        match &self.queue {
            Some(queue) => queue
                .recv()
                .and_then(|result| result.recv())
                .map_err(|_| stopped())?,
            None => Ok(Worked {
                block: self.shared.blocks().read()?.ok_or_else(stopped)?,
                result: None,
            }),
        }
    }

    fn start_workers(&mut self) {
        let workers = std::thread::available_parallelism()
            .map_or(1, usize::from)
            .min(8);
        let (sender, queue) = bounded(workers + 4);
        let sender = Arc::new(Mutex::new(sender));
        self.queue = Some(queue);
        for _ in 0..workers {
            let (shared, sender) = (self.shared.clone(), sender.clone());
            std::thread::spawn(move || {
                loop {
                    let (result, ticket) = bounded(1);
                    // Reading a block and queueing its ticket under one lock keeps the results in order.
                    let turn = sender.lock().unwrap_or_else(PoisonError::into_inner);
                    let Some(block) = shared.blocks().read().transpose() else {
                        return;
                    };
                    if turn.send(ticket).is_err() {
                        return;
                    }
                    drop(turn);
                    _ = result.send(block.map(|block| Worked {
                        result: Some(shared.work_on(&block)),
                        block,
                    }));
                }
            });
        }
    }
}
