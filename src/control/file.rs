//! Reads the control file, and saves entries into it with comments and order kept.

use super::parse::{self, Listed};
use super::slips::{Slip, TomlFile};
use super::{Entry, Origin, edit, slips};
use crate::error::{Error, Result, refuse};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use toml_edit::{ArrayOfTables, DocumentMut, Item};

pub use super::slips::folder_of;

/// The entries that can be used, and those that cannot.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct ControlFile {
    pub entries: Vec<Entry>,
    pub slips: Vec<Slip>,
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

/// A control file that is not there has no entries.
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

/// Saves `new` in place of `old`, or at the end if `old` was not from this file. Returns it as saved.
pub fn save(path: &Path, old: Option<&Entry>, new: &Entry) -> Result<Entry> {
    let mut editor = Editor::open(path)?;
    let saved = editor.put(old, new)?;
    editor.save().map(|()| saved)
}

/// The control file, kept from colleagues until its changes are saved together.
pub struct Editor {
    path: PathBuf,
    lock: File,
    text: String,
    /// Comments in a file without entries would otherwise end up below the first one.
    preamble: String,
    document: DocumentMut,
    /// As the document has them now.
    entries: Vec<Listed>,
    changed: Vec<usize>,
}

impl Editor {
    pub fn open(path: &Path) -> Result<Self> {
        // A link to a shared control file stays a link.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let lock_path = folder_of(&path).join(format!(
            ".{}.lock",
            path.file_name().unwrap_or_default().display()
        ));
        let lock = File::options()
            .create(true)
            .append(true)
            .read(true)
            .open(lock_path);
        let lock = lock
            .and_then(|lock| lock.lock().map(|()| lock))
            .map_err(|error| Error::file(&path, error))?;
        let text = slips::read(&path)?.unwrap_or_default();
        let file = TomlFile::new(&path, &text);
        let entries = parse::entries(&file)?;
        let mut document: DocumentMut = match text.parse() {
            Ok(document) => document,
            Err(error) => {
                let error: toml_edit::TomlError = error;
                let offset = error.span().map_or(0, |span| span.start);
                let problem = file.at(offset, error.message().trim());
                refuse!("nothing can be saved until this is mended: {problem}")
            }
        };
        let preamble = if entries.is_empty() {
            std::mem::take(&mut document).to_string()
        } else {
            String::new()
        };
        Ok(Self {
            path,
            lock,
            text,
            preamble,
            document,
            entries,
            changed: Vec::new(),
        })
    }

    /// As `save`. A refusal leaves the other changes standing.
    pub fn put(&mut self, old: Option<&Entry>, new: &Entry) -> Result<Entry> {
        let mut new = Entry {
            origin: Origin::ControlFile,
            ..new.clone()
        };
        if new.pattern.is_empty() {
            new.pattern = super::names::pattern_for_name(new.name());
        }
        new.validate()
            .map_err(|(_, problem)| Error::Refused(problem))?;
        let (path, entries) = (self.path.display(), &mut self.entries);
        if entries.iter().flatten().any(|entry| *entry == new) {
            return Ok(new);
        }
        let tables = self
            .document
            .entry("entry")
            .or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
        let Some(tables) = tables.as_array_of_tables_mut() else {
            refuse!("{path} must list its entries as [[entry]] tables to be edited");
        };
        match old.filter(|old| old.origin == Origin::ControlFile) {
            Some(old) => {
                let found = entries
                    .iter()
                    .position(|entry| entry.as_ref() == Ok(old))
                    .and_then(|index| Some((index, tables.get_mut(index)?)));
                let Some((index, table)) = found else {
                    refuse!(
                        "entry {} was changed in {path} since you opened it; nothing was saved",
                        old.name()
                    )
                };
                edit::update(table, old, &new);
                entries[index] = Ok(new.clone());
                self.changed.push(index);
            }
            None if entries.iter().any(|entry| match entry {
                Ok(entry) => entry.pattern == new.pattern && entry.sheet == new.sheet,
                Err(slip) => slip.pattern == new.pattern,
            }) =>
            {
                refuse!(
                    "{path} already has an entry for {}; nothing was saved",
                    new.pattern
                )
            }
            None => {
                let mut table = edit::table_of(&new);
                table.decor_mut().set_prefix(
                    if entries.is_empty() && self.text.trim().is_empty() {
                        ""
                    } else {
                        "\n"
                    },
                );
                tables.push(table);
                self.changed.push(entries.len());
                entries.push(Ok(new.clone()));
            }
        }
        Ok(new)
    }

    pub fn save(self) -> Result<()> {
        if self.changed.is_empty() {
            return Ok(());
        }
        let (path, mut text) = (&self.path, self.preamble + &self.document.to_string());
        if self.text.contains("\r\n") {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        if !parse::entries(&TomlFile::new(path, &text)).is_ok_and(|read| {
            self.changed
                .iter()
                .all(|index| read.get(*index) == self.entries.get(*index))
        }) {
            refuse!(
                "the entry would not read back from {} as edited; nothing was saved",
                path.display()
            );
        }
        let failed = |error| Error::file(path, error);
        let permissions = path
            .metadata()
            .or_else(|_| self.lock.metadata())
            .map_err(failed)?
            .permissions();
        let mut temporary = tempfile::NamedTempFile::new_in(folder_of(path)).map_err(failed)?;
        temporary
            .as_file()
            .set_permissions(permissions)
            .map_err(failed)?;
        temporary
            .write_all(text.as_bytes())
            .and_then(|()| temporary.as_file().sync_all())
            .map_err(failed)?;
        temporary
            .persist(path)
            .map(drop)
            .map_err(|error| failed(error.error))
    }
}
