//! Opens a zip and lists its members.

use super::file::open_file;
use crate::error::{Error, Result, refuse};
use std::collections::HashSet;
use std::fs::File;
use std::io::{BufReader, Read, Seek};
use std::path::Path;
use zip::ZipArchive;
use zip::read::Config;
use zip::result::{ZipError, ZipResult};
use zip::unstable::read::ZipIterable;

const MAX_MEMBERS: usize = 10_000;

pub fn has_zip_extension(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// Reads the directory of the zip in `file`. `path` only names it in a refusal.
pub fn open<R: Read + Seek>(path: &Path, file: R) -> Result<ZipArchive<R>> {
    let archive = ZipArchive::new(file).map_err(|error| not_a_zip(path, &error))?;
    if archive.len() > MAX_MEMBERS {
        refuse!("has more than the limit of {MAX_MEMBERS} members");
    }
    Ok(archive)
}

/// The names of the members that can hold data.
///
/// A member is opened by its name, so a zip in which two have the same is refused.
pub fn member_names(path: &Path) -> Result<Vec<String>> {
    let archive = open(path, open_file(path)?)?;
    let mut names = Vec::new();
    for name in archive.file_names() {
        let name = name.map_err(|error| not_a_zip(path, &error))?;
        if can_hold_data(&name) {
            names.push(name.into_owned());
        }
    }

    if archive.has_duplicate_names() {
        let listed =
            names_as_listed(archive.into_inner()).map_err(|error| not_a_zip(path, &error))?;
        refuse_repeats(&listed)?;
    } else {
        // The archive compares bytes, but outside ASCII a name has two spellings: UTF-8 and CP437.
        refuse_repeats(names.iter().filter(|name| !name.is_ascii()))?;
    }
    Ok(names)
}

/// The hidden files among the members, apart from those that macOS adds.
pub fn hidden_member_names(path: &Path) -> Result<Vec<String>> {
    let archive = open(path, open_file(path)?)?;
    let mut names = Vec::new();
    for name in archive.file_names().flatten() {
        let is_from_macos = name.starts_with("__MACOSX/") || name.ends_with(".DS_Store");
        if !can_hold_data(&name) && !name.ends_with('/') && !is_from_macos {
            names.push(name.into_owned());
        }
    }
    Ok(names)
}

/// Reads the directory again, since `ZipArchive` keeps only the last member of each name.
fn names_as_listed(file: File) -> ZipResult<Vec<String>> {
    let mut directory = ZipIterable::try_new(BufReader::new(file), Config::default())?;
    let mut names = Vec::new();
    for member in directory.files()? {
        if let Ok(name) = member?.name()
            && can_hold_data(&name)
        {
            names.push(name.into_owned());
        }
    }
    Ok(names)
}

fn refuse_repeats<'a>(names: impl IntoIterator<Item = &'a String>) -> Result<()> {
    let mut seen = HashSet::new();
    for name in names {
        if !seen.insert(name) {
            refuse!("two members have the same name: {name}");
        }
    }
    Ok(())
}

/// Folders, hidden files and what macOS adds to a zip hold no data.
fn can_hold_data(name: &str) -> bool {
    let file_name = name.rsplit('/').next().unwrap_or(name);
    let is_folder = name.ends_with('/');
    let is_hidden = file_name.starts_with('.') || name.starts_with("__MACOSX/");
    !is_folder && !is_hidden
}

fn not_a_zip(path: &Path, error: &ZipError) -> Error {
    let name = path.file_name().unwrap_or_default().display();
    Error::Refused(format!("{name} is not a readable zip file: {error}"))
}
