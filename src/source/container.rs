//! Opens what a file holds: itself, a gzip stream, a member of a zip, or a sheet.

use super::workbook;
use crate::error::{Error, Result, refuse};
use crate::words::{list, size};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A compressed file may expand to this many times its size, or to `ALWAYS_ALLOWED`.
const MAX_EXPANSION: u64 = 200;
const ALWAYS_ALLOWED: u64 = 256 << 20;
pub(super) const MAX_MEMBERS: usize = 10_000;

/// One table's worth of bytes.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Source {
    pub path: PathBuf,
    pub inside: Option<Inside>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Inside {
    Member(String),
    Sheet(String),
}

impl Inside {
    pub fn name(&self) -> &str {
        let (Self::Member(name) | Self::Sheet(name)) = self;
        name
    }
}

/// The content of a source, and how far through the file reading has come.
pub(super) struct Content {
    pub reader: Box<dyn Read + Send>,
    pub consumed: Arc<AtomicU64>,
}

impl Source {
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            inside: None,
        }
    }

    /// Whether the file is a zip or a workbook. Text that some system has named `.xls` is not.
    pub fn is_container(path: &Path) -> bool {
        let is_named = workbook::is_named_as_one(path)
            || path
                .extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
        let mut magic = [0; 2];
        is_named
            && open_file(path).is_ok_and(|mut file| file.read_exact(&mut magic).is_ok())
            && matches!(&magic, b"PK" | [0xD0, 0xCF])
    }

    /// The members of a zip or the visible sheets of a workbook.
    pub fn parts(path: &Path) -> Result<Vec<Inside>> {
        if workbook::is_named_as_one(path) {
            return Ok(workbook::sheets(path)?
                .into_iter()
                .map(Inside::Sheet)
                .collect());
        }
        let archive = open_zip(path, open_file(path)?)?;
        let names = archive
            .file_names()
            .filter_map(|name| name.ok().map(String::from));
        let hidden = |name: &str| {
            name.ends_with('/')
                || name.starts_with("__MACOSX/")
                || name
                    .rsplit('/')
                    .next()
                    .is_some_and(|base| base.starts_with('.'))
        };
        Ok(names
            .filter(|name| !hidden(name))
            .map(Inside::Member)
            .collect())
    }

    pub fn is_sheet(&self) -> bool {
        matches!(self.inside, Some(Inside::Sheet(_)))
    }

    /// The BLAKE3 hash of the content, as a whole pass also finds it.
    pub fn hash(&self) -> Result<String> {
        let mut hasher = blake3::Hasher::new();
        hasher
            .update_reader(self.open(0)?.reader)
            .map_err(|error| self.failed(error))?;
        Ok(hasher.finalize().to_string())
    }

    pub(super) fn failed(&self, error: io::Error) -> Error {
        Error::Refused(format!("cannot be read: {error}"))
    }

    /// Opens the content at `offset`.
    pub(super) fn open(&self, offset: u64) -> Result<Content> {
        let mut file = open_file(&self.path)?;
        let stored = file.metadata().map_err(|error| self.failed(error))?.len();
        let consumed = Arc::new(AtomicU64::new(0));
        let mut magic = Vec::new();
        (&file)
            .take(4)
            .read_to_end(&mut magic)
            .and_then(|_| file.rewind())
            .map_err(|error| self.failed(error))?;
        let mut file = Counted {
            file,
            consumed: consumed.clone(),
        };
        let mut reader = match (&self.inside, &magic[..]) {
            (Some(Inside::Sheet(sheet)), _) => {
                let (path, sheet) = (self.path.clone(), sheet.clone());
                expanded(stored, move |out| {
                    workbook::write_sheet(&path, BufReader::new(file), &sheet, out)
                })
            }
            (Some(Inside::Member(member)), _) => {
                let (mut archive, member) = (open_zip(&self.path, file)?, member.clone());
                expanded(stored, move |out| {
                    io::copy(&mut archive.by_name(&member)?, out).map(drop)
                })
            }
            (None, [0x1F, 0x8B, ..]) => expanded(stored, move |out| {
                io::copy(&mut flate2::read::MultiGzDecoder::new(file), out).map(drop)
            }),
            (None, _) if Self::is_container(&self.path) => match &Self::parts(&self.path)?[..] {
                [] => refuse!("holds nothing to load"),
                parts => refuse!(
                    "holds {}: name one with --part",
                    list(parts.iter().map(Inside::name))
                ),
            },
            (None, _) => {
                file.seek(SeekFrom::Start(offset))
                    .map_err(|error| self.failed(error))?;
                return Ok(Content {
                    reader: Box::new(file),
                    consumed,
                });
            }
        };
        io::copy(&mut reader.by_ref().take(offset), &mut io::sink())
            .map_err(|error| self.failed(error))?;
        Ok(Content { reader, consumed })
    }
}

/// Opens a regular file. A pipe or a device would block.
pub(super) fn open_file(path: &Path) -> Result<File> {
    if !path
        .metadata()
        .map_err(|error| Error::file(path, error))?
        .is_file()
    {
        refuse!("{} is not a regular file", path.display());
    }
    File::open(path).map_err(|error| Error::file(path, error))
}

pub(super) fn open_zip<R: Read + Seek>(path: &Path, file: R) -> Result<zip::ZipArchive<R>> {
    match zip::ZipArchive::new(file) {
        Ok(archive) if archive.len() > MAX_MEMBERS => {
            refuse!("has more than the limit of {MAX_MEMBERS} members")
        }
        Ok(archive) => Ok(archive),
        Err(error) => refuse!(
            "{} is not a readable zip file: {error}",
            path.file_name().unwrap_or_default().display()
        ),
    }
}

struct Counted {
    file: File,
    consumed: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file
            .read(buffer)
            .inspect(|length| _ = self.consumed.fetch_add(*length as u64, Relaxed))
    }
}

impl Seek for Counted {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

/// Runs `expand` beside the reader. It ends when the reader is dropped.
fn expanded(
    stored: u64,
    expand: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'static,
) -> Box<dyn Read + Send> {
    let (sender, chunks) = crossbeam_channel::bounded(8);
    std::thread::spawn(move || {
        let limit = stored.saturating_mul(MAX_EXPANSION).max(ALWAYS_ALLOWED);
        let mut out = io::BufWriter::with_capacity(
            1 << 17,
            Outflow {
                sender: sender.clone(),
                written: 0,
                limit,
            },
        );
        _ = sender.send(
            expand(&mut out)
                .and_then(|()| out.flush())
                .map(|()| Vec::new()),
        );
    });
    Box::new(Inflow {
        chunks,
        chunk: io::Cursor::default(),
        ended: false,
    })
}

type Chunk = io::Result<Vec<u8>>;

struct Outflow {
    sender: crossbeam_channel::Sender<Chunk>,
    written: u64,
    limit: u64,
}

impl Write for Outflow {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.written += bytes.len() as u64;
        if self.written > self.limit {
            return Err(io::Error::other(format!(
                "it expands past the limit of {}; unpack it first if that is real",
                size(self.limit)
            )));
        }
        self.sender
            .send(Ok(bytes.to_vec()))
            .map(|()| bytes.len())
            .map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// An empty chunk is the end. Without one, the expanding thread died and the content is incomplete.
struct Inflow {
    chunks: crossbeam_channel::Receiver<Chunk>,
    chunk: io::Cursor<Vec<u8>>,
    ended: bool,
}

impl Read for Inflow {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.ended && self.chunk.position() == self.chunk.get_ref().len() as u64 {
            let chunk = self
                .chunks
                .recv()
                .map_err(|_| io::Error::other("it is damaged"))??;
            (self.ended, self.chunk) = (chunk.is_empty(), io::Cursor::new(chunk));
        }
        self.chunk.read(buffer)
    }
}
