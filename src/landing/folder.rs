//! Lists the landing folder, and finds the files that an operator names.

use super::stamp::Stamp;
use crate::config::{Config, Database};
use crate::control::file::folder_of;
use crate::control::names::{masks, natural_order, split_extension};
use crate::error::{Error, Result};
use std::ffi::OsStr;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

/// The endings under which programs write a file that they have yet to finish.
const TRANSFER_ENDINGS: [&str; 5] = [".part", ".partial", ".filepart", ".tmp", ".crdownload"];
/// What SQLite and the log leave beside their files.
const COMPANION_ENDINGS: [&str; 5] = ["", "-journal", "-wal", "-shm", ".old"];
const ASIDE_FOLDER: &str = "aside";

#[derive(Debug, Clone, PartialEq)]
pub struct Landed {
    pub path: PathBuf,
    /// Relative to the landing folder; the whole path of a file from elsewhere.
    pub name: String,
    pub stamp: Stamp,
    /// Why it will not be opened.
    pub problem: Option<&'static str>,
}

#[derive(Debug, Default)]
pub struct Listing {
    /// In natural name order.
    pub files: Vec<Landed>,
    /// The names of the files that are on their way, less what marks them as unfinished.
    pub transfers: Vec<String>,
}

pub fn list(config: &Config) -> Result<Listing> {
    let unreadable = |error| {
        let folder = config.landing.display();
        Error::Setup(format!(
            "the landing folder {folder} cannot be read: {error}"
        ))
    };
    let included = masks(&config.include)?;
    let own_files = own_files(config);
    let mut listing = Listing::default();
    for entry in fs::read_dir(&config.landing).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let exact_name = entry.file_name();
        let name = exact_name.to_string_lossy().into_owned();
        if let Some(finished_name) = transfer_of(&name) {
            listing.transfers.push(finished_name.to_owned());
            continue;
        }
        if is_hidden(&name) || !included.is_match(&name) || own_files.contains(&name) {
            continue;
        }
        // A file can vanish between the listing and the look at it.
        let Ok(metadata) = entry.metadata() else {
            continue;
        };
        if !metadata.is_dir() {
            listing
                .files
                .push(landed(entry.path(), &exact_name, &metadata));
        }
    }
    listing
        .files
        .sort_by(|a, b| natural_order(&a.name, &b.name));
    listing.transfers.sort();
    Ok(listing)
}

/// A file that the operator named: by its path, or by its name in the landing folder.
pub fn named(config: &Config, path: &Path) -> Result<Landed> {
    let in_landing = config.landing.join(path);
    let path = if !path.exists() && in_landing.exists() {
        &in_landing
    } else {
        path
    };
    let metadata = path.metadata().map_err(|error| Error::setup(path, error))?;
    if let Some(name) = path.file_name()
        && is_in_landing(config, path)
        && !path.is_symlink()
    {
        return Ok(landed(config.landing.join(name), name, &metadata));
    }
    let whole = std::path::absolute(path).map_err(|error| Error::setup(path, error))?;
    Ok(landed(whole.clone(), whole.as_os_str(), &metadata))
}

/// The files, such as `orders.csv.done` and `orders.done`, that say that `path` is whole.
pub fn markers(path: &Path, marker: &str) -> [PathBuf; 2] {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (stem, _) = split_extension(&name);
    [&*name, stem].map(|start| path.with_file_name(format!("{start}{marker}")))
}

/// Moves a file into a subfolder, where it is not listed. Returns its new path.
pub fn set_aside(config: &Config, file: &Landed) -> Result<PathBuf> {
    let failed = |error| Error::file(&file.path, error);
    let folder = config.landing.join(ASIDE_FOLDER);
    let name = file.path.file_name().unwrap_or_default();
    let mut place = folder.join(name);
    let mut number = 1;
    while place.exists() {
        number += 1;
        place = folder.join(format!("{number}-{}", name.display()));
    }
    fs::create_dir_all(&folder).map_err(failed)?;
    fs::rename(&file.path, &place).map_err(failed)?;
    Ok(place)
}

fn landed(path: PathBuf, name: &OsStr, metadata: &Metadata) -> Landed {
    let problem = if metadata.is_symlink() {
        Some("is a link, and links are not followed")
    } else if !metadata.is_file() {
        Some("is not a regular file")
    } else if name.to_str().is_none() {
        Some("its name is not valid Unicode; rename it")
    } else {
        None
    };
    Landed {
        path,
        name: name.to_string_lossy().into_owned(),
        stamp: Stamp::from(metadata),
        problem,
    }
}

/// `orders.csv` for `orders.csv.part`, and for rsync's `.orders.csv.Ab12Cd`.
fn transfer_of(name: &str) -> Option<&str> {
    let (start, ending) = name.split_at(name.rfind('.')?);
    if TRANSFER_ENDINGS
        .iter()
        .any(|known| known.eq_ignore_ascii_case(ending))
    {
        return Some(start.trim_start_matches('.'));
    }
    if ending.len() == ".Ab12Cd".len() {
        return start.strip_prefix('.');
    }
    None
}

/// Hidden files, and those by which Office and vim lock a file that someone has open.
fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name.starts_with("~$") || name.to_lowercase().ends_with(".swp")
}

/// The names of Landfall's own files, where the landing folder holds them.
fn own_files(config: &Config) -> Vec<String> {
    let mut paths = vec![&config.control, &config.log];
    if let Some(settings) = &config.file {
        paths.push(settings);
    }
    if let Database::Sqlite(database) = &config.target {
        paths.push(database);
    }
    let mut names = Vec::new();
    for path in paths {
        if let Some(name) = path.file_name()
            && is_in_landing(config, path)
        {
            names.extend(COMPANION_ENDINGS.map(|ending| format!("{}{ending}", name.display())));
        }
    }
    names
}

fn is_in_landing(config: &Config, path: &Path) -> bool {
    match (
        folder_of(path).canonicalize(),
        config.landing.canonicalize(),
    ) {
        (Ok(folder), Ok(landing)) => folder == landing,
        _ => false,
    }
}
