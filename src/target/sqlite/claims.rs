//! Locks on files in a folder beside the database. The system drops them when their process ends.

use crate::error::{Error, Result};
use std::collections::HashMap;
use std::fs::{self, File, Metadata, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

/// How many digits of a hash name a lock's file.
const NAME_LENGTH: usize = 16;

pub(super) struct Claims {
    folder: PathBuf,
    held: HashMap<PathBuf, File>,
}

impl Claims {
    pub fn beside(database: &Path) -> Self {
        let name = database.file_name().unwrap_or_default().display();
        Self {
            folder: database.with_file_name(format!(".{name}.locks")),
            held: HashMap::new(),
        }
    }

    pub fn take(&mut self, name: &str) -> Result<()> {
        let path = self.path(name);
        if self.held.contains_key(&path) {
            return Ok(());
        }
        match self.lock(&path) {
            Ok(file) => {
                self.held.insert(path, file);
                Ok(())
            }
            Err(TryLockError::WouldBlock) => Err(Error::Later("a colleague has it".into())),
            Err(TryLockError::Error(error)) => Err(Error::setup(&self.folder, error)),
        }
    }

    pub fn release(&mut self, name: &str) {
        let path = self.path(name);
        let Some(lock) = self.held.remove(&path) else {
            return;
        };
        // The file goes while it is still locked, or it could be a colleague's by then.
        if let Err(error) = fs::remove_file(&path) {
            tracing::debug!("{} is left behind: {error}", path.display());
        }
        drop(lock);
    }

    fn path(&self, name: &str) -> PathBuf {
        let hash = blake3::hash(name.as_bytes()).to_hex();
        self.folder.join(&hash[..NAME_LENGTH])
    }

    fn lock(&self, path: &Path) -> std::result::Result<File, TryLockError> {
        loop {
            let file = self.open(path).map_err(TryLockError::Error)?;
            file.try_lock()?;
            // The last holder may have deleted it since it was opened, and then the lock keeps nobody out.
            if is_at(&file, path) {
                return Ok(file);
            }
        }
    }

    fn open(&self, path: &Path) -> io::Result<File> {
        let mut options = File::options();
        options.create(true).append(true).read(true);
        if let Ok(file) = options.open(path) {
            return Ok(file);
        }
        fs::create_dir_all(&self.folder)?;
        options.open(path)
    }
}

fn is_at(file: &File, path: &Path) -> bool {
    file.metadata().ok().map(identity) == path.metadata().ok().map(identity)
}

#[cfg(unix)]
fn identity(metadata: Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::ino(&metadata)
}

#[cfg(not(unix))]
fn identity(metadata: Metadata) -> Option<std::time::SystemTime> {
    metadata.created().ok()
}
