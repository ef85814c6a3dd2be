//! The landing folder from one look to the next.

use super::item::{Item, Status, Wait};
use super::listing::{Parts, items_of_listing, parts_of};
use crate::config::Config;
use crate::control::Entries;
use crate::error::Result;
use crate::landing::{self, Landed, Stamp};
use std::collections::HashMap;
use std::time::Instant;

/// It remembers only the files that are in the folder now.
#[derive(Default)]
pub struct Folder {
    /// By name. `None` before the first look.
    files: Option<HashMap<String, Seen>>,
}

struct Seen {
    stamp: Stamp,
    /// When it was last seen to change.
    changed: Option<Instant>,
    parts: Option<Result<Parts>>,
}

impl Folder {
    /// As `list`, but a file that has been seen to grow is arriving whatever its timestamp says.
    pub fn list(&mut self, config: &Config, entries: &Entries) -> Result<Vec<Item>> {
        let listing = landing::list(config)?;
        let files = self.take_note_of(&listing.files);
        let mut cached_parts = |file: &Landed| match files.get_mut(&file.name) {
            Some(seen) => seen.parts.get_or_insert_with(|| parts_of(file)).clone(),
            None => parts_of(file),
        };
        let mut items = items_of_listing(config, entries, listing, &mut cached_parts)?;
        for item in &mut items {
            let changed = files.get(&item.file.name).and_then(|seen| seen.changed);
            if changed.is_some_and(|at| at.elapsed() < config.settle) {
                item.status = Status::Arriving(Wait::Settling);
            }
        }
        Ok(items)
    }

    fn take_note_of(&mut self, files: &[Landed]) -> &mut HashMap<String, Seen> {
        // What is there at the first look has not been seen to change.
        let changed = self.files.is_some().then(Instant::now);
        let mut before = self.files.take().unwrap_or_default();
        let mut now = HashMap::with_capacity(files.len());
        for file in files {
            let seen = match before.remove(&file.name) {
                Some(seen) if seen.stamp == file.stamp => seen,
                _ => Seen {
                    stamp: file.stamp,
                    changed,
                    parts: None,
                },
            };
            now.insert(file.name.clone(), seen);
        }
        self.files.insert(now)
    }
}
