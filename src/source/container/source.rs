//! A source is one table's worth of bytes: a file, or a part of one.

use super::expansion::Expansion;
use super::file::{CountedFile, open_file, read_magic, unreadable};
use super::workbook::{self, Sheet};
use super::zip_file;
use crate::error::{Result, refuse};
use crate::source::encoding::Encoding;
use crate::words::list;
use flate2::read::MultiGzDecoder;
use serde::Serialize;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

const GZIP_MAGIC: [u8; 2] = [0x1F, 0x8B];
const ZIP_MAGIC: [u8; 2] = *b"PK";
/// The start of an Office document in the format from before 2007.
const OFFICE_MAGIC: [u8; 2] = [0xD0, 0xCF];

/// One table's worth of bytes.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Source {
    pub path: PathBuf,
    pub inside: Option<Inside>,
    /// The site's `code_page`, for an entry that states none.
    pub code_page: Option<Encoding>,
}

/// A part of a zip or a workbook, by name.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Inside {
    Member(String),
    Sheet(String),
}

/// An open source.
pub struct Content {
    pub reader: Box<dyn Read + Send>,
    consumed: Arc<AtomicU64>,
}

impl Source {
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            inside: None,
            code_page: None,
        }
    }

    /// Whether the file is a zip or a workbook. Text that some system has named `.xls` is not.
    pub fn is_container(path: &Path) -> bool {
        if !workbook::has_workbook_extension(path) && !zip_file::has_zip_extension(path) {
            return false;
        }
        let Ok(mut file) = open_file(path) else {
            return false;
        };
        matches!(read_magic(&mut file), Ok(Some(ZIP_MAGIC | OFFICE_MAGIC)))
    }

    /// The members of a zip or the visible sheets of a workbook.
    pub fn parts(path: &Path) -> Result<Vec<Inside>> {
        if workbook::has_workbook_extension(path) {
            let sheets = workbook::sheet_names(path)?;
            Ok(sheets.into_iter().map(Inside::Sheet).collect())
        } else {
            let members = zip_file::member_names(path)?;
            Ok(members.into_iter().map(Inside::Member).collect())
        }
    }

    pub fn is_sheet(&self) -> bool {
        matches!(self.inside, Some(Inside::Sheet(_)))
    }

    /// How many rows with values a sheet hides, as far as its format tells.
    pub fn hidden_rows(&self) -> Result<u64> {
        match &self.inside {
            Some(Inside::Sheet(name)) => {
                workbook::hidden_rows(&self.path, name).map_err(unreadable)
            }
            Some(Inside::Member(_)) | None => Ok(0),
        }
    }

    /// The members of its zip that are no parts, because their names start with a dot.
    pub fn hidden_members(&self) -> Result<Vec<String>> {
        match &self.inside {
            Some(Inside::Member(_)) => zip_file::hidden_member_names(&self.path),
            Some(Inside::Sheet(_)) | None => Ok(Vec::new()),
        }
    }

    /// The BLAKE3 hash of the content, as a whole pass also finds it.
    pub fn hash(&self) -> Result<String> {
        if self.is_sheet() {
            return self.open_sheet()?.fingerprint().map_err(unreadable);
        }
        let content = self.open(0)?;
        let mut hasher = blake3::Hasher::new();
        hasher.update_reader(content.reader).map_err(unreadable)?;
        Ok(hasher.finalize().to_string())
    }

    pub(in crate::source) fn open_sheet(&self) -> Result<Sheet> {
        match &self.inside {
            Some(Inside::Sheet(name)) => Sheet::open(&self.path, name),
            Some(Inside::Member(_)) | None => refuse!("is not a sheet"),
        }
    }

    /// Opens the content at `offset`.
    pub(in crate::source) fn open(&self, offset: u64) -> Result<Content> {
        let mut file = open_file(&self.path)?;
        let stored_size = file.metadata().map_err(unreadable)?.len();
        let is_gzip = read_magic(&mut file).map_err(unreadable)? == Some(GZIP_MAGIC);
        let consumed = Arc::new(AtomicU64::new(0));
        let mut file = CountedFile::new(file, Arc::clone(&consumed));

        let mut expansion = match &self.inside {
            Some(Inside::Sheet(_)) => refuse!("a sheet has cells, and no text"),
            Some(Inside::Member(member)) => expand_member(&self.path, file, stored_size, member)?,
            None if is_gzip => expand_gzip(file, stored_size),
            None => {
                refuse_container(&self.path)?;
                file.seek(SeekFrom::Start(offset)).map_err(unreadable)?;
                let reader = Box::new(file);
                return Ok(Content { reader, consumed });
            }
        };
        // Compressed content cannot seek, so what lies before the offset is read and dropped.
        let mut before_offset = expansion.by_ref().take(offset);
        io::copy(&mut before_offset, &mut io::sink()).map_err(unreadable)?;
        let reader = Box::new(expansion);
        Ok(Content { reader, consumed })
    }
}

impl Inside {
    pub fn name(&self) -> &str {
        match self {
            Self::Member(name) | Self::Sheet(name) => name,
        }
    }
}

impl Content {
    /// How many bytes of the stored file have been read.
    pub fn consumed(&self) -> u64 {
        self.consumed.load(Ordering::Relaxed)
    }
}

fn expand_member(
    path: &Path,
    file: CountedFile,
    stored_size: u64,
    member: &str,
) -> Result<Expansion> {
    let mut archive = zip_file::open(path, file)?;
    let member = member.to_owned();
    Ok(Expansion::start(stored_size, move |out| {
        io::copy(&mut archive.by_name(&member)?, out)?;
        Ok(())
    }))
}

fn expand_gzip(file: CountedFile, stored_size: u64) -> Expansion {
    Expansion::start(stored_size, move |out| {
        io::copy(&mut MultiGzDecoder::new(file), out)?;
        Ok(())
    })
}

/// A zip or a workbook can only be read part by part.
fn refuse_container(path: &Path) -> Result<()> {
    if !Source::is_container(path) {
        return Ok(());
    }
    let parts = Source::parts(path)?;
    if parts.is_empty() {
        refuse!("holds nothing to load");
    }
    let names = list(parts.iter().map(Inside::name));
    refuse!("holds {names}: name one with --part")
}
