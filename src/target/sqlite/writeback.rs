//! Has the disk take staged pages while more are being made, so that the commit's own sync finds little left.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

const BYTES_BETWEEN_SYNCS: usize = 12 << 20;

/// These are never closed: closing any handle on a file drops all of the process's locks on it, SQLite's too.
static FILES: Mutex<BTreeMap<PathBuf, Option<Arc<File>>>> = Mutex::new(BTreeMap::new());

#[derive(Default)]
pub(super) struct Writeback {
    unsynced_bytes: usize,
    /// Its outcome is never read, because SQLite's own sync reports the same failure.
    last_sync: Option<JoinHandle<std::io::Result<()>>>,
}

impl Writeback {
    pub fn wrote(&mut self, database: &Path, bytes: usize) {
        // Other systems may report a failed write to one sync only, and that has to be SQLite's.
        if !cfg!(target_os = "linux") {
            return;
        }
        self.unsynced_bytes += bytes;
        let is_idle = self.last_sync.as_ref().is_none_or(JoinHandle::is_finished);
        if self.unsynced_bytes <= BYTES_BETWEEN_SYNCS || !is_idle {
            return;
        }
        self.unsynced_bytes = 0;
        if let Some(file) = open_for_good(database) {
            self.last_sync = Some(thread::spawn(move || file.sync_data()));
        }
    }
}

fn open_for_good(path: &Path) -> Option<Arc<File>> {
    let mut files = FILES.lock().unwrap_or_else(PoisonError::into_inner);
    let file = files
        .entry(path.to_owned())
        .or_insert_with(|| File::open(path).ok().map(Arc::new));
    file.clone()
}
