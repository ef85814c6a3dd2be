//! Works on the blocks of a source in several threads, and hands the results back in order.

use super::blocks::Block;
use super::layout::Layout;
use super::reader::Reader;
use super::records::Records;
use crate::error::Result;
use crossbeam_channel::{Receiver, Sender, bounded};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const MAX_WORKERS: usize = 8;
/// How many results may wait for the reader, besides one for each worker.
const SPARE_RESULTS: usize = 4;

/// The blocks of a source, and what is to be done with the records of each.
pub struct Job<T> {
    blocks: Mutex<Reader>,
    pub layout: Layout,
    work: Box<Work<T>>,
}

type Work<T> = dyn Fn(&mut Records) -> T + Send + Sync;

/// What the work made of a block.
pub struct Outcome<T> {
    pub value: T,
    /// Where reading stopped: at the block's end, or at a record that the block leaves unfinished.
    pub end_offset: usize,
    pub end_line: u64,
}

pub struct NextBlock<T> {
    pub block: Block,
    /// `None` if the work is still to be done.
    pub outcome: Option<Outcome<T>>,
}

/// The running threads. They stop when this is dropped.
pub struct Workers<T> {
    /// One for each block that a worker has taken, in the order of the blocks.
    tickets: Receiver<Ticket<T>>,
}

/// Where the result of one block will arrive.
type Ticket<T> = Receiver<Result<NextBlock<T>>>;

impl<T> Job<T> {
    pub fn new(blocks: Reader, layout: Layout, work: Box<Work<T>>) -> Self {
        Self {
            blocks: Mutex::new(blocks),
            layout,
            work,
        }
    }

    pub fn blocks(&self) -> MutexGuard<'_, Reader> {
        self.blocks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn work_on(&self, block: &Block) -> Outcome<T> {
        let mut records = Records::new(block, &self.layout);
        let value = (self.work)(&mut records);
        // The work may stop early, but the next block starts where the last whole record ends.
        while records.read().is_some() {}
        Outcome {
            value,
            end_offset: records.offset(),
            end_line: records.line(),
        }
    }
}

impl<T: Send + 'static> Workers<T> {
    pub fn start(job: &Arc<Job<T>>) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let workers = cores.min(MAX_WORKERS);
        let (queue, tickets) = bounded(workers + SPARE_RESULTS);
        let queue = Arc::new(Mutex::new(queue));
        for _ in 0..workers {
            let job = Arc::clone(job);
            let queue = Arc::clone(&queue);
            std::thread::spawn(move || work_through(&job, &queue));
        }
        Self { tickets }
    }

    /// Waits for the next block. `None` if no worker is left to deliver it.
    pub fn receive(&self) -> Option<Result<NextBlock<T>>> {
        let ticket = self.tickets.recv().ok()?;
        ticket.recv().ok()
    }
}

/// Takes block after block, until there are no more or nobody wants the results.
fn work_through<T>(job: &Job<T>, queue: &Mutex<Sender<Ticket<T>>>) {
    loop {
        let (reply, ticket) = bounded(1);

        // Reading a block and queueing its ticket under one lock keeps the results in order.
        let locked_queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(block) = job.blocks().read().transpose() else {
            return;
        };
        if locked_queue.send(ticket).is_err() {
            return;
        }
        drop(locked_queue);

        let result = block.map(|block| NextBlock {
            outcome: Some(job.work_on(&block)),
            block,
        });
        if reply.send(result).is_err() {
            return;
        }
    }
}
