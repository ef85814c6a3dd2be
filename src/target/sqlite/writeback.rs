//! Has the disk take staged pages while more are being made, so that the commit's own sync finds little left.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

const STEP: usize = 12 << 20;

/// Never closed: closing any handle on a file drops all of the process's locks on it, SQLite's too.
static HANDLES: Mutex<BTreeMap<PathBuf, Option<Arc<File>>>> = Mutex::new(BTreeMap::new());

#[derive(Default)]
pub(super) struct Writeback {
    unsynced: usize,
    running: Option<JoinHandle<()>>,
}

impl Writeback {
    /// Only on Linux, which reports a failed write to SQLite's own sync as well as to this one.
    pub fn wrote(&mut self, database: &Path, bytes: usize) {
        self.unsynced += bytes;
        if cfg!(target_os = "linux")
            && self.unsynced > STEP
            && self.running.as_ref().is_none_or(JoinHandle::is_finished)
        {
            let mut handles = HANDLES.lock().unwrap_or_else(PoisonError::into_inner);
            let handle = handles
                .entry(database.to_owned())
                .or_insert_with(|| File::open(database).ok().map(Arc::new))
                .clone();
            *self = Self {
                unsynced: 0,
                running: handle.map(|file| std::thread::spawn(move || _ = file.sync_data())),
            };
        }
    }
}
