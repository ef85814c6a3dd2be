//! From an item to the source that the ledger records, and back to where that file is now.

use super::item::{Item, Status};
use crate::config::Config;
use crate::control::Match;
use crate::error::{Result, refuse};
use crate::landing::{Landed, Stamp};
use crate::ledger::{Load, LoadSource};
use crate::source::Source;
use std::path::Path;

/// Where a load's source is now.
pub fn source_of(config: &Config, source: &LoadSource) -> Source {
    let path = match &source.archive_path {
        Some(path) => config.archive.join(path),
        None => config.landing.join(&source.name),
    };
    Source {
        path,
        inside: source.inside.clone(),
        code_page: config.code_page,
    }
}

/// The files that a load read, where they are now.
pub fn items_of(config: &Config, load: &Load) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for source in load.loaded_sources() {
        let path = source_of(config, source).path;
        let Some(stamp) = unchanged_stamp(config, source) else {
            let problem = if path.exists() {
                "no longer holds what was loaded"
            } else {
                "is gone"
            };
            refuse!(
                "{} {problem}; `landfall reload {} --with FILE` takes another file",
                path.display(),
                load.id
            )
        };
        items.push(Item {
            file: Landed {
                path,
                name: source.name.clone(),
                stamp,
                problem: None,
            },
            inside: source.inside.clone(),
            code_page: config.code_page,
            matched: Match::None,
            mends: load.mends,
            status: Status::Ready,
            is_named: true,
            spare_sheets: Vec::new(),
        });
    }
    Ok(items)
}

/// What the ledger records of `item`.
pub fn source_for(config: &Config, item: &Item) -> LoadSource {
    let file = &item.file;
    let is_at_its_name = file.path == config.landing.join(&file.name);
    let archive_path = if is_at_its_name {
        None
    } else {
        archive_path_of(config, &file.path)
    };
    let stays = config.keep_files || Path::new(&file.name).is_absolute();
    LoadSource {
        name: file.name.clone(),
        inside: item.inside.clone(),
        hash: String::new(),
        stamp: file.stamp,
        is_loaded: true,
        is_kept: stays && archive_path.is_none(),
        archive_path,
        is_pending: false,
    }
}

/// Whether `source` was read from the place where `item` is.
pub fn is_source_of(config: &Config, source: &LoadSource, item: &Item) -> bool {
    if source.name != item.file.name || source.inside != item.inside {
        return false;
    }
    // A file that is kept is in the archive, and still where it was read.
    let is_where_it_was_kept =
        source.is_kept && config.landing.join(&source.name) == item.file.path;
    is_where_it_was_kept || source_of(config, source).path == item.file.path
}

/// The file's stamp now, if it still holds what `source` was read from.
pub fn unchanged_stamp(config: &Config, source: &LoadSource) -> Option<Stamp> {
    let found = source_of(config, source);
    let stamp = Stamp::of(&found.path)?;
    if stamp == source.stamp {
        return Some(stamp);
    }
    let has_same_content = found.hash().is_ok_and(|hash| hash == source.hash);
    let was_left_alone = Stamp::of(&found.path) == Some(stamp);
    (has_same_content && was_left_alone).then_some(stamp)
}

/// A path in the archive as the ledger keeps it, which is the same on every system.
pub fn archive_path_of(config: &Config, path: &Path) -> Option<String> {
    let relative = path.strip_prefix(&config.archive).ok()?;
    Some(relative.to_string_lossy().replace('\\', "/"))
}
