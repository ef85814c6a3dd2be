//! The landing folder: what is in it, and whether a file is still the one that was read.

pub mod archive;

use crate::config::{Config, Database};
use crate::control::names::{masks, natural_order};
use crate::error::{Error, Result};
use serde::{Deserialize, Serialize};
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

const PARTIAL: [&str; 6] = [
    ".part",
    ".partial",
    ".filepart",
    ".tmp",
    ".crdownload",
    ".swp",
];
const ASIDE: &str = "aside";

#[derive(Debug, Clone, PartialEq)]
pub struct Landed {
    pub path: PathBuf,
    /// Relative to the landing folder; the whole path of a file from elsewhere.
    pub name: String,
    pub stamp: Stamp,
    /// Why it will not be opened.
    pub problem: Option<&'static str>,
}

/// Tells one state of a file from another without reading it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    modified: u64,
    /// When the file or its attributes last changed here, which a sender cannot set.
    changed: u64,
    identity: u64,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        path.metadata().ok().map(|metadata| Self::from(&metadata))
    }

    fn from(metadata: &Metadata) -> Self {
        let nanos = |time: std::io::Result<SystemTime>| {
            time.ok()
                .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
                .map_or(0, |time| time.as_nanos() as u64)
        };
        #[cfg(unix)]
        let (changed, identity) = {
            use std::os::unix::fs::MetadataExt;
            (
                (metadata.ctime() as u64)
                    .wrapping_mul(1_000_000_000)
                    .wrapping_add(metadata.ctime_nsec() as u64),
                metadata.ino(),
            )
        };
        #[cfg(not(unix))]
        let (changed, identity) = (nanos(metadata.created()), 0);
        Self {
            size: metadata.len(),
            modified: nanos(metadata.modified()),
            changed,
            identity,
        }
    }

    /// Whether this is the same file and content after a rename, which moves `changed`.
    fn survives_in(&self, moved: &Self) -> bool {
        Self {
            changed: moved.changed,
            ..*self
        } == *moved
    }

    /// Whether its timestamp says that it was written within `settle`. A clock far ahead says nothing.
    pub fn is_younger_than(&self, settle: Duration) -> bool {
        SystemTime::now()
            .duration_since(UNIX_EPOCH + Duration::from_nanos(self.modified))
            .unwrap_or_else(|ahead| ahead.duration())
            < settle
    }

    /// How long the file has been left alone, whatever its timestamp says.
    pub fn quiet_for(&self) -> Duration {
        SystemTime::now()
            .duration_since(UNIX_EPOCH + Duration::from_nanos(self.changed))
            .unwrap_or_default()
    }
}

/// The files to be loaded, in natural name order.
pub fn list(config: &Config) -> Result<Vec<Landed>> {
    let masks = masks(&config.include)?;
    let unreadable = |error| {
        Error::Setup(format!(
            "the landing folder {} cannot be read: {error}",
            config.landing.display()
        ))
    };
    let own = own_files(config);
    let mut files = Vec::new();
    for entry in std::fs::read_dir(&config.landing).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let (name, mut problem) = match entry.file_name().into_string() {
            Ok(name) => (name, None),
            Err(name) => (
                name.to_string_lossy().into_owned(),
                Some("its name is not valid Unicode; rename it"),
            ),
        };
        let lower = name.to_lowercase();
        let left_alone = name.starts_with('.')
            || name.starts_with("~$")
            || PARTIAL.iter().any(|end| lower.ends_with(end));
        if left_alone || !masks.is_match(&name) || own.contains(&name) {
            continue;
        }
        // A file can vanish between the listing and the look at it.
        let Some(metadata) = entry.metadata().ok().filter(|metadata| !metadata.is_dir()) else {
            continue;
        };
        if !metadata.is_file() {
            problem = Some(if metadata.is_symlink() {
                "is a link, and links are not followed"
            } else {
                "is not a regular file"
            });
        }
        files.push(Landed {
            path: entry.path(),
            name,
            stamp: Stamp::from(&metadata),
            problem,
        });
    }
    files.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(files)
}

/// Landfall's own files, where the landing folder holds them.
fn own_files(config: &Config) -> Vec<String> {
    let database = if let Database::Sqlite(path) = &config.target {
        Some(path)
    } else {
        None
    };
    let own = [
        Some(&config.control),
        Some(&config.log),
        config.file.as_ref(),
        database,
    ]
    .into_iter()
    .flatten();
    let names = own
        .filter(|path| is_in_landing(config, path))
        .filter_map(|path| path.file_name()?.to_str());
    names
        .flat_map(|name| ["", "-journal", "-wal", "-shm", ".old"].map(|end| format!("{name}{end}")))
        .collect()
}

fn is_in_landing(config: &Config, path: &Path) -> bool {
    let folder = crate::control::file::folder_of(path).canonicalize().ok();
    folder.is_some() && folder == config.landing.canonicalize().ok()
}

/// A file that the operator named: by its path, or by its name in the landing folder.
pub fn named(config: &Config, path: &Path) -> Result<Landed> {
    let path = &Some(config.landing.join(path))
        .filter(|landed| !path.exists() && landed.exists())
        .unwrap_or_else(|| path.to_owned());
    let metadata = path.metadata().map_err(|error| Error::setup(path, error))?;
    let problem = (!metadata.is_file()).then_some("is not a regular file");
    let (path, name) = match path
        .file_name()
        .filter(|_| is_in_landing(config, path) && !path.is_symlink())
    {
        Some(name) => (config.landing.join(name), name.to_owned()),
        None => std::path::absolute(path)
            .map(|whole| (whole.clone(), whole.into_os_string()))
            .map_err(|error| Error::setup(path, error))?,
    };
    let problem = problem.or(name
        .to_str()
        .is_none()
        .then_some("its name is not valid Unicode; rename it"));
    Ok(Landed {
        path,
        name: name.to_string_lossy().into_owned(),
        stamp: Stamp::from(&metadata),
        problem,
    })
}

/// The marker files, such as `orders.csv.done` or `orders.done`, by which a sender says that `path` is whole.
pub fn markers(path: &Path, marker: &str) -> [PathBuf; 2] {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    [&*name, crate::control::names::split_extension(&name).0]
        .map(|start| path.with_file_name(format!("{start}{marker}")))
}

/// Moves a file into a subfolder, where it is no longer listed.
pub fn set_aside(config: &Config, file: &Landed) -> Result<PathBuf> {
    let folder = config.landing.join(ASIDE);
    let name = file.path.file_name().unwrap_or_default();
    let numbered = (2..).map(|number| folder.join(format!("{number}-{}", name.display())));
    let free = [folder.join(name)]
        .into_iter()
        .chain(numbered)
        .find(|path| !path.exists())
        .unwrap_or_default();
    std::fs::create_dir_all(&folder)
        .and_then(|()| std::fs::rename(&file.path, &free))
        .map_err(|error| Error::file(&file.path, error))?;
    Ok(free)
}
