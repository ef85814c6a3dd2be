//! The log file.

use std::path::Path;

/// A log past this size makes way for a new one, and is kept once as `.old`.
const LONGEST: u64 = 10 << 20;

/// Logs to `path` from now on. A log that cannot be written never stops a load.
pub fn start(path: &Path) {
    use tracing_subscriber::{filter::Targets, prelude::*};
    if path.metadata().is_ok_and(|log| log.len() > LONGEST) {
        _ = std::fs::rename(path, path.with_added_extension("old"));
    }
    let Ok(file) = std::fs::File::options()
        .create(true)
        .append(true)
        .open(path)
    else {
        return;
    };
    // The driver's own events quote statements and values.
    let only_ours = Targets::new().with_target("landfall", tracing::Level::INFO);
    let lines = tracing_subscriber::fmt::layer()
        .with_target(false)
        .log_internal_errors(false)
        .with_writer(std::sync::Mutex::new(file));
    _ = tracing_subscriber::registry()
        .with(lines)
        .with(only_ours)
        .try_init();
}
