//! Puts files into the archive: unchanged, never over another, and never the wrong one.

use super::stamp::Stamp;
use crate::control::names::{fitting_name, split_extension};
use crate::crash::crash_point;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

/// How many names are tried for one file.
const MOST_PLACES: u32 = 100;

/// What became of a file that was to be archived.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Moved {
    Yes,
    /// Its name has another file by now, which was left where it is.
    Replaced,
}

/// Where a file called `name` may go in `folder`, in the order in which they are tried.
pub fn places(folder: &Path, name: &str, load: i64) -> impl Iterator<Item = PathBuf> {
    let (stem, extension) = split_extension(name);
    (0..MOST_PLACES).map(move |turn| {
        folder.join(match turn {
            0 => name.to_owned(),
            1 => fitting_name(stem, &format!(".load-{load}{extension}")),
            _ => fitting_name(stem, &format!(".load-{load}-{turn}{extension}")),
        })
    })
}

/// Moves `from` to the free place `to`, if it is still the file that `stamp` describes.
pub fn move_to(from: &Path, stamp: Stamp, to: &Path) -> io::Result<Moved> {
    match fs::rename(from, to) {
        Ok(()) => put_back_unless_same(to, stamp, from),
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            let copied = copy_to(from, stamp, to)?;
            if copied == Moved::Yes {
                remove(from, stamp, to)?;
            }
            Ok(copied)
        }
        Err(error) => Err(error),
    }
}

/// Copies, syncs and verifies, if `from` is still the file that `stamp` describes.
pub fn copy_to(from: &Path, stamp: Stamp, to: &Path) -> io::Result<Moved> {
    let mut original = File::open(from)?;
    let mut copy = NewFile::create(to, from)?;
    io::copy(&mut original, &mut copy.file)?;
    copy.file.set_modified(original.metadata()?.modified()?)?;
    copy.file.sync_all()?;
    let is_same = same_content(from, &copy.temporary);
    if Stamp::of(from) != Some(stamp) {
        return Ok(Moved::Replaced);
    }
    if !is_same {
        return Err(io::Error::other("the copy differs from the original"));
    }
    copy.finish()?;
    Ok(Moved::Yes)
}

/// Removes `path` once its `copy` is safe, if it is still the file that `stamp` describes.
pub fn remove(path: &Path, stamp: Stamp, copy: &Path) -> io::Result<()> {
    if let Some(folder) = copy.parent() {
        sync_folder(folder)?;
    }
    crash_point("copied");
    // Taking the file away first means that one which lands at this moment is not deleted.
    fs::rename(path, hidden_beside(path, "leaving"))?;
    crash_point("taken");
    finish_removal(path, stamp)
}

/// Deletes what `remove` took away, or puts it back if it was another file.
pub fn finish_removal(path: &Path, stamp: Stamp) -> io::Result<()> {
    let taken = hidden_beside(path, "leaving");
    if taken.exists() && put_back_unless_same(&taken, stamp, path)? == Moved::Yes {
        fs::remove_file(taken)?;
    }
    Ok(())
}

pub fn same_content(a: &Path, b: &Path) -> bool {
    let size = |path| Stamp::of(path).map(|stamp| stamp.size);
    if size(a) != size(b) {
        return false;
    }
    match (hash_of(a), hash_of(b)) {
        (Ok(a), Ok(b)) => a == b,
        _ => false,
    }
}

/// Makes renames in a folder survive a power cut. Windows cannot open a folder for this.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) {
        File::open(folder)?.sync_all()?;
    }
    Ok(())
}

/// A file that appears whole or not at all.
pub struct NewFile {
    pub file: File,
    temporary: PathBuf,
    path: PathBuf,
}

impl NewFile {
    /// Nobody can read it who cannot read `model`, whose content it is going to hold.
    pub fn create(path: &Path, model: &Path) -> io::Result<Self> {
        let temporary = hidden_beside(path, "arriving");
        // What a crash left here may have other permissions.
        fs::remove_file(&temporary).ok();
        Ok(Self {
            file: create_as_private_as(&temporary, &model.metadata()?)?,
            temporary,
            path: path.to_owned(),
        })
    }

    pub fn finish(self) -> io::Result<()> {
        self.file.sync_all()?;
        crash_point("written");
        fs::rename(&self.temporary, &self.path)
    }
}

impl Drop for NewFile {
    /// After `finish` there is nothing left to remove.
    fn drop(&mut self) {
        fs::remove_file(&self.temporary).ok();
    }
}

#[cfg(unix)]
fn create_as_private_as(path: &Path, model: &Metadata) -> io::Result<File> {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
    const OWNER: u32 = 0o600;
    const GROUP: u32 = 0o060;
    const OTHERS: u32 = 0o004;

    let file = File::options()
        .write(true)
        .create_new(true)
        .mode(OWNER)
        .open(path)?;
    let has_its_group = fchown(&file, None, Some(model.gid())).is_ok();
    // Another group may have other members, so it gets only what everybody has.
    let shared = match (has_its_group, model.mode() & OTHERS) {
        (true, _) => model.mode() & (GROUP | OTHERS),
        (false, 0) => 0,
        (false, _) => 0o044,
    };
    // A share that knows no modes refuses, and keeps its own rules.
    file.set_permissions(fs::Permissions::from_mode(OWNER | shared))
        .ok();
    Ok(file)
}

/// The file gets the access rules of its folder.
#[cfg(not(unix))]
fn create_as_private_as(path: &Path, _model: &Metadata) -> io::Result<File> {
    File::create_new(path)
}

/// The name is fixed, so that the next attempt finds what a crash has left.
fn hidden_beside(path: &Path, purpose: &str) -> PathBuf {
    let name = path.file_name().unwrap_or_default();
    let hash = blake3::hash(name.as_encoded_bytes()).to_hex();
    path.with_file_name(format!(".landfall-{}.{purpose}", &hash[..16]))
}

fn put_back_unless_same(moved: &Path, stamp: Stamp, home: &Path) -> io::Result<Moved> {
    if Stamp::of(moved).is_some_and(|found| stamp.survives_in(&found)) {
        return Ok(Moved::Yes);
    }
    if !home.exists() {
        fs::rename(moved, home)?;
    }
    Ok(Moved::Replaced)
}

fn hash_of(path: &Path) -> io::Result<blake3::Hash> {
    let mut hasher = blake3::Hasher::new();
    hasher.update_reader(File::open(path)?)?;
    Ok(hasher.finalize())
}
