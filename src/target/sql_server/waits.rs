//! What runs beside a statement: the watch for a cancel, and for what holds the statement up.

use super::connect::connect;
use super::{Address, dialect, rows};
use crate::progress::Progress;
use crate::target::Row;
use std::time::Duration;

pub(super) async fn cancelled(progress: &Progress) {
    while !progress.is_cancelled() {
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

/// Whenever the work stands still, asks on a second connection who blocks `session`. It never ends.
pub(super) async fn report_waits<T>(
    address: &Address,
    config: &tiberius::Config,
    session: i64,
    progress: &Progress,
) -> T {
    let (mut observer, mut seconds) = (None, 0);
    loop {
        let read = progress.sample().bytes;
        tokio::time::sleep(Duration::from_secs(2)).await;
        if progress.sample().bytes != read {
            seconds = 0;
            progress.update(|sample| sample.waiting = None);
            continue;
        }
        seconds += 2;
        if observer.is_none() {
            observer = connect(address, config).await.ok();
        }
        let mut blocker = None;
        if let Some(client) = &mut observer {
            let mut keep = |row: Row| {
                blocker = Some(row);
                Ok(())
            };
            _ = rows::query(client, dialect::BLOCKER, &[session.into()], &mut keep).await;
        }
        let waiting = match blocker {
            Some(row) if row.int(0) == 0 => None,
            Some(row) => Some(format!(
                "waiting for a lock held by session {} ({} on {})",
                row.int(0),
                row.text(1).trim(),
                row.text(2).trim()
            )),
            None => Some(format!(
                "the server has been working, or waiting for a lock, for {seconds} s"
            )),
        };
        if let Some(waiting) = waiting.as_ref().filter(|_| seconds % 30 == 2) {
            tracing::info!("{waiting}");
        }
        progress.update(|sample| sample.waiting = waiting);
    }
}
