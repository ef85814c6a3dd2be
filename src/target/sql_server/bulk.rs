//! Shares a bulk load out in segments, over several connections when there is enough to send.

use super::connect::{Client, Endpoint, explain};
use super::segment;
use crate::error::Result;
use crate::plan::{Batch, BulkTable};
use futures_util::future::{try_join, try_join_all};
use std::cell::RefCell;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

/// One request's worth. The driver borrows a request's text until it ends, so this bounds memory.
const SEGMENT_BYTES: usize = 2 << 20;
/// How much has been sent when each extra connection is opened, so that only a long load pays for all.
const OPENED_AFTER_BYTES: [usize; 3] = [4 << 20, 32 << 20, 64 << 20];

/// The connections that help the first with a large load.
#[derive(Default)]
pub(super) struct ExtraConnections {
    clients: [Option<Client>; OPENED_AFTER_BYTES.len()],
    /// For the load so far, over all of its calls.
    bytes_sent: usize,
}

impl ExtraConnections {
    /// Those that are open stay so, but the next load opens no more until it is large itself.
    pub fn end_load(&mut self) {
        self.bytes_sent = 0;
    }
}

pub(super) async fn send(
    client: &mut Client,
    extra: &mut ExtraConnections,
    endpoint: &Endpoint,
    table: &BulkTable,
    batches: &mut dyn Iterator<Item = Batch>,
) -> Result<()> {
    // Each connection asks once more after the last batch.
    let mut batches = batches.fuse();
    let queue = Queue {
        table,
        batches: RefCell::new(&mut batches),
        bytes_taken: watch::Sender::new(extra.bytes_sent),
        all_taken: CancellationToken::new(),
    };
    let mut helpers = Vec::new();
    // Only a staging table is shared out: connections could block each other on any other.
    if table.private {
        for (slot, threshold) in extra.clients.iter_mut().zip(OPENED_AFTER_BYTES) {
            helpers.push(queue.help(slot, endpoint, threshold));
        }
    }
    try_join(queue.drain(client), try_join_all(helpers)).await?;
    extra.bytes_sent = *queue.bytes_taken.borrow();
    Ok(())
}

/// The batches that are yet to be sent. The connections take turns at it, all on one thread.
struct Queue<'a> {
    table: &'a BulkTable,
    batches: RefCell<&'a mut dyn Iterator<Item = Batch>>,
    bytes_taken: watch::Sender<usize>,
    all_taken: CancellationToken,
}

impl Queue<'_> {
    async fn drain(&self, client: &mut Client) -> Result<()> {
        while let Some(batches) = self.next_segment() {
            segment::send(client, self.table, &batches)
                .await
                .map_err(explain)?;
        }
        Ok(())
    }

    /// Joins in once `threshold` bytes are taken.
    /// The load neither waits for an extra connection nor fails for want of one.
    async fn help(
        &self,
        slot: &mut Option<Client>,
        endpoint: &Endpoint,
        threshold: usize,
    ) -> Result<()> {
        if slot.is_none() {
            let opening = self.connect_after(endpoint, threshold);
            *slot = self.all_taken.run_until_cancelled(opening).await.flatten();
        }
        match slot {
            Some(client) => self.drain(client).await,
            None => Ok(()),
        }
    }

    async fn connect_after(&self, endpoint: &Endpoint, threshold: usize) -> Option<Client> {
        let mut bytes_taken = self.bytes_taken.subscribe();
        bytes_taken
            .wait_for(|taken| *taken >= threshold)
            .await
            .ok()?;
        endpoint.connect().await.ok()
    }

    fn next_segment(&self) -> Option<Vec<Batch>> {
        let mut segment = Vec::new();
        let mut bytes = 0;
        while bytes < SEGMENT_BYTES {
            let Some(batch) = self.batches.borrow_mut().next() else {
                self.all_taken.cancel();
                break;
            };
            // Each row is sent with its place.
            bytes += batch.weight() + size_of::<i64>() * batch.rows();
            segment.push(batch);
        }
        self.bytes_taken.send_modify(|taken| *taken += bytes);
        (bytes > 0).then_some(segment)
    }
}
