//! Saves entries into the control file, with its comments and its order kept.

use super::entry::{Entry, Origin};
use super::parse::{self, Listed};
use super::slips::{self, TomlFile, folder_of};
use super::validation::validate;
use super::{names, rewrite};
use crate::error::{Error, Result, refuse};
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use toml_edit::{ArrayOfTables, DocumentMut, Item};

/// The control file, kept from colleagues until its changes are saved together.
pub struct Editor {
    path: PathBuf,
    lock: File,
    /// As it was when it was opened.
    text: String,
    /// Comments in a file without entries would otherwise end up below the first one.
    preamble: String,
    document: DocumentMut,
    /// One for each of the document's `[[entry]]` tables. Those with slips are left as they are.
    entries: Vec<Listed>,
    /// Indexes into `entries`.
    changed: Vec<usize>,
}

impl Editor {
    pub fn open(path: &Path) -> Result<Self> {
        // A link to a shared control file stays a link.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let lock = lock_beside(&path).map_err(|error| Error::file(&path, error))?;
        let text = slips::read(&path)?.unwrap_or_default();
        let file = TomlFile::new(&path, &text);
        let entries = parse::entries(&file)?;
        let mut document = editable(&file)?;
        let mut preamble = String::new();
        if entries.is_empty() {
            preamble = std::mem::take(&mut document).to_string();
        }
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

    /// Puts `new` in place of `old`, or at the end if `old` was not from this file. Returns it as
    /// it will be saved. A refusal leaves the other changes standing.
    pub fn put(&mut self, old: Option<&Entry>, new: &Entry) -> Result<Entry> {
        let mut new = new.clone();
        new.origin = Origin::ControlFile;
        if new.pattern.is_empty() {
            new.pattern = names::pattern_for_name(new.name());
        }
        validate(&new).map_err(|flaw| Error::Refused(flaw.problem))?;
        if self.index_of(&new).is_some() {
            return Ok(new);
        }
        match old {
            Some(old) if old.origin == Origin::ControlFile => self.replace(old, &new)?,
            _ => self.append(&new)?,
        }
        Ok(new)
    }

    pub fn save(self) -> Result<()> {
        if self.changed.is_empty() {
            return Ok(());
        }
        let mut text = format!("{}{}", self.preamble, self.document);
        if self.text.contains("\r\n") {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        if !self.reads_back_from(&text) {
            refuse!(
                "the entry would not read back from {} as edited; nothing was saved",
                self.path.display()
            );
        }
        self.write(&text)
            .map_err(|error| Error::file(&self.path, error))
    }

    fn replace(&mut self, old: &Entry, new: &Entry) -> Result<()> {
        let Some(index) = self.index_of(old) else {
            refuse!(
                "entry {} was changed in {} since you opened it; nothing was saved",
                old.name(),
                self.path.display()
            );
        };
        if let Some(table) = self.tables()?.get_mut(index) {
            rewrite::update(table, old, new);
        }
        self.entries[index] = Ok(new.clone());
        self.changed.push(index);
        Ok(())
    }

    fn append(&mut self, new: &Entry) -> Result<()> {
        let is_for_same_files = |listed: &Listed| match listed {
            Ok(entry) => entry.pattern == new.pattern && entry.sheet == new.sheet,
            Err(slip) => slip.pattern == new.pattern,
        };
        if self.entries.iter().any(is_for_same_files) {
            refuse!(
                "{} already has an entry for {}; nothing was saved",
                self.path.display(),
                new.pattern
            );
        }
        let opens_the_file = self.entries.is_empty() && self.text.trim().is_empty();
        let space_above = if opens_the_file { "" } else { "\n" };
        let mut table = rewrite::table_of(new);
        table.decor_mut().set_prefix(space_above);
        self.tables()?.push(table);
        self.changed.push(self.entries.len());
        self.entries.push(Ok(new.clone()));
        Ok(())
    }

    fn index_of(&self, entry: &Entry) -> Option<usize> {
        let is_it = |listed: &Listed| listed.as_ref() == Ok(entry);
        self.entries.iter().position(is_it)
    }

    fn tables(&mut self) -> Result<&mut ArrayOfTables> {
        let none_yet = Item::ArrayOfTables(ArrayOfTables::new());
        match self.document.entry("entry").or_insert(none_yet) {
            Item::ArrayOfTables(tables) => Ok(tables),
            _ => refuse!(
                "{} must list its entries as [[entry]] tables to be edited",
                self.path.display()
            ),
        }
    }

    /// Whether `text` says of each changed entry exactly what was put.
    fn reads_back_from(&self, text: &str) -> bool {
        let Ok(read) = parse::entries(&TomlFile::new(&self.path, text)) else {
            return false;
        };
        let is_as_put = |index: &usize| read.get(*index) == self.entries.get(*index);
        self.changed.iter().all(is_as_put)
    }

    /// Replaces the file at once, so that nobody ever reads half of it.
    fn write(&self, text: &str) -> io::Result<()> {
        // A temporary file is private. The lock has the permissions that a new file gets here.
        let model = self.path.metadata().or_else(|_| self.lock.metadata())?;
        let mut temporary = tempfile::NamedTempFile::new_in(folder_of(&self.path))?;
        temporary.as_file().set_permissions(model.permissions())?;
        temporary.write_all(text.as_bytes())?;
        temporary.as_file().sync_all()?;
        temporary.persist(&self.path)?;
        Ok(())
    }
}

/// Waits for the lock. It is on a file of its own, because saving replaces the control file.
fn lock_beside(path: &Path) -> io::Result<File> {
    let name = path.file_name().unwrap_or_default().display();
    let lock_path = folder_of(path).join(format!(".{name}.lock"));
    let lock = File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(lock_path)?;
    lock.lock()?;
    Ok(lock)
}

/// Entries can be read around a syntax error, but the file cannot be written around one.
fn editable(file: &TomlFile) -> Result<DocumentMut> {
    match file.text.parse::<DocumentMut>() {
        Ok(document) => Ok(document),
        Err(error) => {
            let offset = error.span().map_or(0, |span| span.start);
            let problem = file.at(offset, error.message().trim());
            refuse!("nothing can be saved until this is mended: {problem}")
        }
    }
}
