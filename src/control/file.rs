//! Reads the control file, and saves an entry into it.

use super::entry::Entry;
use super::parse::{self, Listed};
use super::slips::{self, Slip, TomlFile};
use crate::error::{Error, Result};
use std::path::Path;

pub use super::editor::Editor;
pub use super::slips::folder_of;

/// The entries that can be used, and those that cannot.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct ControlFile {
    pub entries: Vec<Entry>,
    pub slips: Vec<Slip>,
}

/// A slip in an entry is that entry's alone. Any other fails the whole file.
/// A file that is not there has no entries.
pub fn read(path: &Path) -> Result<ControlFile> {
    let text = slips::read(path)?.unwrap_or_default();
    let listed = parse::entries(&TomlFile::new(path, &text))?;
    Ok(listed.into_iter().collect())
}

/// The entries of `text`, which must have no slip at all.
pub fn parse(path: &Path, text: &str) -> Result<Vec<Entry>> {
    let listed = parse::entries(&TomlFile::new(path, text))?;
    let strict = |entry: Listed| entry.map_err(|slip| Error::Setup(slip.problem));
    listed.into_iter().map(strict).collect()
}

/// Saves `new` in place of `old`, or at the end if `old` was not from this file.
/// Returns it as saved.
pub fn save(path: &Path, old: Option<&Entry>, new: &Entry) -> Result<Entry> {
    let mut editor = Editor::open(path)?;
    let saved = editor.put(old, new)?;
    editor.save()?;
    Ok(saved)
}

impl FromIterator<Listed> for ControlFile {
    fn from_iter<I: IntoIterator<Item = Listed>>(listed: I) -> Self {
        let mut file = Self::default();
        for entry in listed {
            match entry {
                Ok(entry) => file.entries.push(entry),
                Err(slip) => file.slips.push(slip),
            }
        }
        file
    }
}
