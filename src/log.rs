//! The log file. A log that cannot be written never stops a load, so failures here are ignored.

use std::fs::{self, File};
use std::path::Path;
use std::sync::Mutex;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// A log past this size makes way for a new one.
const MOST_BYTES: u64 = 10 * 1024 * 1024;

/// Appends Landfall's events to `path`. Only the first call in a process has an effect on that.
pub fn start(path: &Path) {
    set_aside_if_full(path);
    let Ok(file) = File::options().create(true).append(true).open(path) else {
        return;
    };
    // The driver's own events quote statements and values, which must stay out of the log.
    let only_ours = Targets::new().with_target("landfall", Level::INFO);
    let lines = tracing_subscriber::fmt::layer()
        .with_target(false)
        .log_internal_errors(false)
        .with_writer(Mutex::new(file));
    let subscriber = tracing_subscriber::registry().with(lines).with(only_ours);
    subscriber.try_init().ok();
}

/// Keeps a full log as `.old`, in place of the one before it.
fn set_aside_if_full(path: &Path) {
    if path.metadata().is_ok_and(|log| log.len() > MOST_BYTES) {
        fs::rename(path, path.with_added_extension("old")).ok();
    }
}
