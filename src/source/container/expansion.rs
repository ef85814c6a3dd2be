//! Expands compressed content in a thread beside its reader, up to a limit.

use crate::words::size;
use crossbeam_channel::{Receiver, Sender, bounded};
use std::io::{self, BufWriter, Cursor, Read, Write};

/// A compressed file may expand to this many times its size, or to `ALWAYS_ALLOWED`.
const MAX_RATIO: u64 = 200;
const ALWAYS_ALLOWED: u64 = 256 << 20;

const CHUNK_SIZE: usize = 128 << 10;
/// How far the thread may get ahead of the reader.
const CHUNKS_AHEAD: usize = 8;

/// Reads what the expanding thread writes. The thread ends when this is dropped.
pub struct Expansion {
    messages: Receiver<Message>,
    chunk: Cursor<Vec<u8>>,
    ended: bool,
}

enum Message {
    Chunk(Vec<u8>),
    End,
    Failed(io::Error),
}

/// Sends what is written to it to an `Expansion`.
struct ChunkWriter {
    messages: Sender<Message>,
    allowance: Allowance,
}

/// Counts what a stored file expands to, and fails past its limit.
pub struct Allowance {
    spent: u64,
    limit: u64,
}

impl Allowance {
    pub fn for_stored(stored_size: u64) -> Self {
        Self {
            spent: 0,
            limit: stored_size.saturating_mul(MAX_RATIO).max(ALWAYS_ALLOWED),
        }
    }

    pub fn spend(&mut self, bytes: usize) -> io::Result<()> {
        self.spent += bytes as u64;
        if self.spent > self.limit {
            return Err(io::Error::other(format!(
                "it expands past the limit of {}; unpack it first if that is real",
                size(self.limit)
            )));
        }
        Ok(())
    }
}

impl Expansion {
    /// Starts a thread in which `expand` writes the content of a file of `stored_size` bytes.
    pub fn start(
        stored_size: u64,
        expand: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'static,
    ) -> Self {
        let (sender, messages) = bounded(CHUNKS_AHEAD);
        let writer = ChunkWriter {
            messages: sender,
            allowance: Allowance::for_stored(stored_size),
        };
        std::thread::spawn(move || {
            let mut out = BufWriter::with_capacity(CHUNK_SIZE, writer);
            let last_message = match expand(&mut out).and_then(|()| out.flush()) {
                Ok(()) => Message::End,
                Err(error) => Message::Failed(error),
            };
            // This fails only if the reader is gone, and then there is nobody to tell.
            out.get_ref().messages.send(last_message).ok();
        });
        Self {
            messages,
            chunk: Cursor::default(),
            ended: false,
        }
    }

    fn is_chunk_used_up(&self) -> bool {
        self.chunk.position() == self.chunk.get_ref().len() as u64
    }
}

impl Read for Expansion {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.ended && self.is_chunk_used_up() {
            match self.messages.recv() {
                Ok(Message::Chunk(bytes)) => self.chunk = Cursor::new(bytes),
                Ok(Message::End) => self.ended = true,
                Ok(Message::Failed(error)) => return Err(error),
                // The thread died before the end, so the content is incomplete.
                Err(_) => return Err(io::Error::other("it is damaged")),
            }
        }
        self.chunk.read(buffer)
    }
}

impl Write for ChunkWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.allowance.spend(bytes.len())?;
        match self.messages.send(Message::Chunk(bytes.to_vec())) {
            Ok(()) => Ok(bytes.len()),
            Err(_) => Err(io::ErrorKind::BrokenPipe.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
