//! What runs beside a statement: the watch for a cancel, and for what holds the statement up.

use super::connect::{Client, Endpoint};
use super::rows;
use crate::progress::Progress;
use crate::target::row::Row;
use std::convert::Infallible;
use std::time::Duration;

pub(super) const BLOCKER: &str = "\
SELECT TOP 1 w.blocked AS blocker, b.login_name, b.host_name
FROM sys.sysprocesses w LEFT JOIN sys.dm_exec_sessions b ON b.session_id = w.blocked
WHERE w.spid = @P1 ORDER BY w.blocked DESC";

const BETWEEN_LOOKS_FOR_A_CANCEL: Duration = Duration::from_millis(50);
const SECONDS_BETWEEN_QUESTIONS: u64 = 2;
const SECONDS_BETWEEN_LOG_LINES: u64 = 30;

/// Ends when `progress` is cancelled.
pub(super) async fn cancelled(progress: &Progress) {
    while !progress.is_cancelled() {
        tokio::time::sleep(BETWEEN_LOOKS_FOR_A_CANCEL).await;
    }
}

/// Whenever the work stands still, asks on a second connection who blocks `session`.
pub(super) async fn report_waits(
    endpoint: &Endpoint,
    session: i64,
    progress: &Progress,
) -> Infallible {
    let mut observer = None;
    let mut seconds = 0;
    loop {
        let bytes_before = progress.sample().bytes;
        tokio::time::sleep(Duration::from_secs(SECONDS_BETWEEN_QUESTIONS)).await;
        if progress.sample().bytes != bytes_before {
            seconds = 0;
            progress.update(|sample| sample.waiting = None);
            continue;
        }
        let is_time_to_log = seconds % SECONDS_BETWEEN_LOG_LINES == 0;
        seconds += SECONDS_BETWEEN_QUESTIONS;

        if observer.is_none() {
            observer = endpoint.connect().await.ok();
        }
        let waiting = match ask_for_blocker(observer.as_mut(), session).await {
            Some(answer) => describe_blocker(&answer),
            None => Some(format!(
                "the server has been working, or waiting for a lock, for {seconds} s"
            )),
        };
        if is_time_to_log && let Some(waiting) = &waiting {
            tracing::info!("{waiting}");
        }
        progress.update(|sample| sample.waiting = waiting);
    }
}

/// `None` if the server cannot be asked, or does not show this login other sessions.
async fn ask_for_blocker(observer: Option<&mut Client>, session: i64) -> Option<Row> {
    let answer = rows::all(observer?, BLOCKER, &[session.into()]).await;
    answer.ok()?.pop()
}

fn describe_blocker(answer: &Row) -> Option<String> {
    let blocker = answer.int("blocker");
    if blocker == 0 {
        return None;
    }
    Some(format!(
        "waiting for a lock held by session {blocker} ({} on {})",
        answer.text("login_name").trim(),
        answer.text("host_name").trim()
    ))
}
