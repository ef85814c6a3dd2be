//! Reads the control file, and saves one entry into it with comments and order kept.

use super::{Entry, Origin, edit, slips};
use crate::error::{Error, Result, refuse};
use serde::Deserialize;
use std::io::Write;
use std::path::Path;
use toml_edit::{ArrayOfTables, DocumentMut, Item};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ControlFile {
    #[serde(default)]
    entry: Vec<toml::Spanned<Entry>>,
}

pub fn read(path: &Path) -> Result<Vec<Entry>> {
    parse(path, &slips::read(path)?.unwrap_or_default())
}

pub fn parse(path: &Path, text: &str) -> Result<Vec<Entry>> {
    let file: ControlFile = toml::from_str(text).map_err(|error| slips::in_file(path, text, &error, &[]))?;
    let starts: Vec<usize> = file.entry.iter().map(|entry| entry.span().start).chain([text.len()]).collect();
    let complete = |(index, entry): (usize, toml::Spanned<Entry>)| {
        let (start, mut entry) = (starts[index], entry.into_inner());
        let own_text = text.get(start..starts[index + 1]).unwrap_or("");
        let checked = entry
            .read_format_file(folder_of(path))
            .map_err(|problem| ("format_file".to_owned(), problem))
            .and_then(|()| entry.validate());
        checked
            .map(|()| entry)
            .map_err(|(word, problem)| slips::at(path, text, start + own_text.find(&word).unwrap_or(0), &problem))
    };
    file.entry.into_iter().enumerate().map(complete).collect()
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Saves `new` in place of `old`, or at the end if `old` was not from this file. Returns it as saved.
pub fn save(path: &Path, old: Option<&Entry>, new: &Entry) -> Result<Entry> {
    let mut new = Entry { origin: Origin::ControlFile, ..new.clone() };
    if new.pattern.is_empty() {
        new.pattern = super::names::pattern_for_name(new.name());
    }
    new.validate().map_err(|(_, problem)| Error::Refused(problem))?;
    let failed = |error| Error::file(path, error);
    // A link to a shared control file stays a link.
    let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let lock_path = folder_of(path).join(format!(".{}.lock", path.file_name().unwrap_or_default().display()));
    let lock = std::fs::File::options().create(true).append(true).read(true).open(lock_path).map_err(failed)?;
    lock.lock().map_err(failed)?;

    let text = slips::read(path)?.unwrap_or_default();
    let saved = parse(path, &text)?;
    if saved.contains(&new) {
        return Ok(new);
    }
    let mut document: DocumentMut = text.parse().map_err(|error| Error::Setup(format!("{}: {error}", path.display())))?;
    // Comments in a file without entries would otherwise end up below the first one.
    let preamble = if saved.is_empty() { std::mem::take(&mut document).to_string() } else { String::new() };
    let Some(tables) = document.entry("entry").or_insert(Item::ArrayOfTables(ArrayOfTables::new())).as_array_of_tables_mut()
    else {
        refuse!("{} must list its entries as [[entry]] tables to be edited", path.display());
    };
    match old.filter(|old| old.origin == Origin::ControlFile) {
        Some(old) => match saved.iter().position(|entry| entry == old).and_then(|index| tables.get_mut(index)) {
            Some(table) => edit::update(table, old, &new),
            None => refuse!("entry {} was changed in {} since you opened it; nothing was saved", old.name(), path.display()),
        },
        None if saved.iter().any(|entry| entry.pattern == new.pattern && entry.sheet == new.sheet) => {
            refuse!("{} already has an entry for {}; nothing was saved", path.display(), new.pattern)
        }
        None => {
            let mut table = edit::table_of(&new);
            table.decor_mut().set_prefix(if text.trim().is_empty() { "" } else { "\n" });
            tables.push(table);
        }
    }
    let mut changed = preamble + &document.to_string();
    if text.contains("\r\n") {
        changed = changed.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    if !parse(path, &changed).is_ok_and(|entries| entries.contains(&new)) {
        refuse!("the entry would not read back from {} as edited; nothing was saved", path.display());
    }
    let permissions = path.metadata().or_else(|_| lock.metadata()).map_err(failed)?.permissions();
    let mut temporary = tempfile::NamedTempFile::new_in(folder_of(path)).map_err(failed)?;
    temporary.as_file().set_permissions(permissions).map_err(failed)?;
    temporary.write_all(changed.as_bytes()).and_then(|()| temporary.as_file().sync_all()).map_err(failed)?;
    temporary.persist(path).map_err(|error| failed(error.error))?;
    Ok(new)
}
