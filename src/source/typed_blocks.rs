//! Gathers typed rows into blocks, in a thread beside their reader.

use super::blocks::{Block, Position};
use super::container::{RowSink, SheetCell, Source, unreadable};
use super::encoding::UTF_8;
use super::typed::TypedRow;
use crate::error::Result;
use crossbeam_channel::{Receiver, Sender, bounded};
use std::io;
use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Of a block's text. Its cells take several times as much.
const BLOCK_SIZE: usize = 64 << 10;
/// The last block holds at least this much, so that footers are found in it.
const TAIL: usize = 16 << 10;
/// How far the thread may get ahead of the reader.
const BLOCKS_AHEAD: usize = 4;

/// The thread ends when this is dropped.
pub struct TypedBlocks {
    messages: Receiver<Message>,
    /// Blocks that start before this line are passed over.
    first_line: u64,
    /// Known once the last block has been handed out.
    hash: Option<String>,
}

enum Message {
    Block(Block),
    Last { block: Block, hash: String },
    Failed(io::Error),
}

/// The thread's side.
struct Gatherer {
    messages: Sender<Message>,
    consumed: Arc<AtomicU64>,
    /// A full block waits until enough rows have followed it to make a last one.
    full: Option<Block>,
    current: Block,
    next_line: u64,
}

impl TypedBlocks {
    pub fn open(source: &Source, from: Position) -> Result<Self> {
        let sheet = source.open_sheet()?;
        let (sender, messages) = bounded(BLOCKS_AHEAD);
        let mut gatherer = Gatherer {
            messages: sender,
            consumed: sheet.consumed(),
            full: None,
            current: empty_block(1),
            next_line: 1,
        };
        std::thread::spawn(move || {
            let hash = sheet.read(&mut gatherer);
            gatherer.finish(hash);
        });
        Ok(Self {
            messages,
            first_line: from.line,
            hash: None,
        })
    }

    /// The next block. Even a source without rows has one.
    pub fn read(&mut self) -> Result<Option<Block>> {
        while self.hash.is_none() {
            match self.messages.recv() {
                Ok(Message::Block(block)) if block.line < self.first_line => {}
                Ok(Message::Block(block)) => return Ok(Some(block)),
                Ok(Message::Last { block, hash }) => {
                    self.hash = Some(hash);
                    return Ok(Some(block));
                }
                Ok(Message::Failed(error)) => return Err(unreadable(error)),
                // The thread died before the end, so the content is incomplete.
                Err(_) => return Err(unreadable(io::Error::other("it is damaged"))),
            }
        }
        Ok(None)
    }

    pub fn hash(&self) -> Option<String> {
        self.hash.clone()
    }
}

impl RowSink for Gatherer {
    fn take(&mut self, cells: &[SheetCell], width: usize) -> io::Result<()> {
        let text = &mut self.current.text;
        let mut row = TypedRow::default();
        for cell in cells {
            row.push(cell.kind, &cell.text, cell.shown.clone(), text);
        }
        row.end(width, text);
        self.current.typed.get_or_insert_default().push(row);
        self.current.consumed = self.consumed.load(Ordering::Relaxed);
        self.next_line += 1;

        if self.current.text.len() >= TAIL
            && let Some(full) = self.full.take()
            && self.messages.send(Message::Block(full)).is_err()
        {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        if self.current.text.len() >= BLOCK_SIZE {
            self.full = Some(mem::replace(&mut self.current, empty_block(self.next_line)));
        }
        Ok(())
    }
}

impl Gatherer {
    fn finish(self, hash: io::Result<String>) {
        let mut block = self.current;
        block.last = true;
        if let Some(mut full) = self.full {
            full.append(block);
            block = full;
        }
        let message = match hash {
            Ok(hash) => Message::Last { block, hash },
            Err(error) => Message::Failed(error),
        };
        // This fails only if the reader is gone, and then there is nobody to tell.
        self.messages.send(message).ok();
    }
}

fn empty_block(line: u64) -> Block {
    let start = Position {
        offset: line - 1,
        line,
        ..Position::start(Some(UTF_8))
    };
    Block {
        text: Vec::new(),
        typed: Some(Vec::new()),
        line,
        start: Some(start),
        last: false,
        consumed: 0,
    }
}
