//! Locks on files in a folder beside the database. The system drops them when their process ends.

use crate::error::{Error, Result};
use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

pub(super) struct Claims {
    folder: PathBuf,
    held: HashMap<PathBuf, File>,
}

impl Claims {
    pub fn beside(database: &Path) -> Self {
        Self {
            folder: database.with_file_name(format!(
                ".{}.locks",
                database.file_name().unwrap_or_default().display()
            )),
            held: HashMap::new(),
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder
            .join(&blake3::hash(name.as_bytes()).to_hex()[..16])
    }

    pub fn take(&mut self, name: &str) -> Result<()> {
        let path = self.path(name);
        let failed = |error| Error::setup(&self.folder, error);
        while !self.held.contains_key(&path) {
            let open = || {
                File::options()
                    .create(true)
                    .append(true)
                    .read(true)
                    .open(&path)
            };
            let file = open()
                .or_else(|_| fs::create_dir_all(&self.folder).and_then(|()| open()))
                .map_err(failed)?;
            match file.try_lock() {
                Ok(()) if is_deleted(&file, &path) => {}
                Ok(()) => _ = self.held.insert(path.clone(), file),
                Err(TryLockError::WouldBlock) => {
                    return Err(Error::Later("a colleague has it".into()));
                }
                Err(TryLockError::Error(error)) => return Err(failed(error)),
            }
        }
        Ok(())
    }

    pub fn release(&mut self, name: &str) {
        let path = self.path(name);
        if let Some(_still_locked) = self.held.remove(&path) {
            _ = fs::remove_file(path);
        }
    }
}

/// The last holder deletes the file, maybe after we opened it; a lock on that one keeps nobody out.
fn is_deleted(file: &File, path: &Path) -> bool {
    let identity = |metadata: std::io::Result<fs::Metadata>| {
        #[cfg(unix)]
        return metadata
            .ok()
            .map(|metadata| std::os::unix::fs::MetadataExt::ino(&metadata));
        #[cfg(not(unix))]
        return metadata.ok().map(|metadata| metadata.created().ok());
    };
    identity(file.metadata()) != identity(path.metadata())
}
