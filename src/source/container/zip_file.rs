//! Opens a zip and lists its members.

use super::file::open_file;
use crate::error::{Error, Result, refuse};
use std::io::{Read, Seek};
use std::path::Path;
use zip::ZipArchive;
use zip::result::ZipError;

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
pub fn member_names(path: &Path) -> Result<Vec<String>> {
    let archive = open(path, open_file(path)?)?;
    let mut names = Vec::new();
    for name in archive.file_names().flatten() {
        if can_hold_data(&name) {
            names.push(name.into_owned());
        }
    }
    Ok(names)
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
