//! Puts files into the archive: unchanged, never over another, and never the wrong one.

use super::Stamp;
use crate::control::names::split_extension;
use crate::crash::crash_point;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Where a file called `name` may go in `folder`, in the order in which they are tried.
pub fn places(folder: &Path, name: &str, load: i64) -> impl Iterator<Item = PathBuf> {
    let (stem, extension) = split_extension(name);
    let numbered = (1..100).map(move |turn| {
        format!(
            "{stem}.load-{load}{}{extension}",
            if turn == 1 {
                String::new()
            } else {
                format!("-{turn}")
            }
        )
    });
    [name.to_owned()]
        .into_iter()
        .chain(numbered)
        .map(|name| folder.join(name))
}

/// Moves `from` to the free place `to`, if it is still the file that `stamp` describes. Says whether it was.
pub fn move_to(from: &Path, stamp: Stamp, to: &Path) -> io::Result<bool> {
    match fs::rename(from, to) {
        Ok(()) => put_back_unless_same(to, stamp, from),
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            Ok(copy_to(from, stamp, to)? && remove(from, stamp, to)?)
        }
        Err(error) => Err(error),
    }
}

/// Removes `path` once its `copy` is safe, if it is still the file that `stamp` describes.
pub fn remove(path: &Path, stamp: Stamp, copy: &Path) -> io::Result<bool> {
    copy.parent().map_or(Ok(()), sync_folder)?;
    crash_point("copied");
    // Taking the file away first means that one which lands at this moment is never the one deleted.
    let taken = leftover(path);
    fs::rename(path, &taken)?;
    crash_point("taken");
    finish_removal(path, stamp).map(|()| true)
}

/// Deletes what `remove` took away, or puts it back if it was another file. A crash may have left either.
pub fn finish_removal(path: &Path, stamp: Stamp) -> io::Result<()> {
    let taken = leftover(path);
    if taken.exists() && put_back_unless_same(&taken, stamp, path)? {
        fs::remove_file(taken)
    } else {
        Ok(())
    }
}

fn leftover(path: &Path) -> PathBuf {
    hidden_beside(path, "leaving")
}

/// A fixed name, so that what a crash leaves is found or overwritten by the next attempt.
fn hidden_beside(path: &Path, purpose: &str) -> PathBuf {
    path.with_file_name(format!(
        ".landfall-{}.{purpose}",
        &blake3::hash(path.file_name().unwrap_or_default().as_encoded_bytes()).to_hex()[..16]
    ))
}

fn put_back_unless_same(moved: &Path, stamp: Stamp, home: &Path) -> io::Result<bool> {
    let same = Stamp::of(moved).is_some_and(|found| stamp.survives_in(&found));
    if !same && !home.exists() {
        fs::rename(moved, home)?;
    }
    Ok(same)
}

pub fn same_content(a: &Path, b: &Path) -> bool {
    let hash = |path: &Path| {
        Some(
            blake3::Hasher::new()
                .update_reader(File::open(path).ok()?)
                .ok()?
                .finalize(),
        )
    };
    Stamp::of(a).map(|stamp| stamp.size) == Stamp::of(b).map(|stamp| stamp.size)
        && hash(a).is_some_and(|own| Some(own) == hash(b))
}

/// Copies, syncs and verifies, if `from` is still the file that `stamp` describes. Says whether it was.
pub fn copy_to(from: &Path, stamp: Stamp, to: &Path) -> io::Result<bool> {
    let written = write_whole(to, |out, temporary| {
        let mut original = File::open(from)?;
        io::copy(&mut original, out)?;
        out.set_modified(original.metadata()?.modified()?)?;
        out.sync_all()?;
        let verified = same_content(from, temporary);
        match Stamp::of(from) == Some(stamp) {
            true if verified => Ok(()),
            true => Err(io::Error::other("the copy differs from the original")),
            false => Err(io::ErrorKind::Interrupted.into()),
        }
    });
    match written {
        Err(error) if error.kind() == io::ErrorKind::Interrupted => Ok(false),
        other => other.map(|()| true),
    }
}

/// Writes a file that appears whole or not at all. `write` also gets the path that it is writing to.
pub fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut File, &Path) -> io::Result<()>,
) -> io::Result<()> {
    let temporary = hidden_beside(path, "arriving");
    let mut file = File::create(&temporary)?;
    let written = write(&mut file, &temporary)
        .and_then(|()| file.flush())
        .and_then(|()| file.sync_all());
    drop(file);
    crash_point("written");
    written
        .and_then(|()| fs::rename(&temporary, path))
        .inspect_err(|_| _ = fs::remove_file(&temporary))
}

/// Makes renames in a folder survive a power cut. Windows does that by itself and cannot open a folder.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) {
        File::open(folder)?.sync_all()
    } else {
        Ok(())
    }
}
