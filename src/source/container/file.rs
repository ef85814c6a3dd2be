//! Opens a stored file, and counts how much of it has been read.

use crate::error::{Error, Result, refuse};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A file that adds what is read from it to a count, which another thread can watch.
pub struct CountedFile {
    file: File,
    consumed: Arc<AtomicU64>,
}

/// Opens a regular file. A pipe or a device would block.
pub fn open_file(path: &Path) -> Result<File> {
    let metadata = path.metadata().map_err(|error| Error::file(path, error))?;
    if !metadata.is_file() {
        refuse!("{} is not a regular file", path.display());
    }
    File::open(path).map_err(|error| Error::file(path, error))
}

/// The first two bytes of a file, if it has as many. The file is left at its start.
pub fn read_magic(file: &mut File) -> io::Result<Option<[u8; 2]>> {
    let mut magic = Vec::new();
    Read::by_ref(file).take(2).read_to_end(&mut magic)?;
    file.rewind()?;
    Ok(magic.try_into().ok())
}

/// The refusal for a file that fails after it has been opened.
pub fn unreadable(error: io::Error) -> Error {
    Error::Refused(format!("cannot be read: {error}"))
}

impl CountedFile {
    pub fn new(file: File, consumed: Arc<AtomicU64>) -> Self {
        Self { file, consumed }
    }
}

impl Read for CountedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        self.consumed.fetch_add(length as u64, Ordering::Relaxed);
        Ok(length)
    }
}

impl Seek for CountedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
