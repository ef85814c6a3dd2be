//! Lists the landing folder, and the files from elsewhere that are shown with it.

use crate::config::Config;
use crate::console::survey::{EntrySources, Listing, Records};
use crate::control::{self, Entries, Match};
use crate::error::Result;
use crate::landing::Stamp;
use crate::load::{self, Folder, Item};
use std::path::PathBuf;

/// `None` if the listing is the same as the known one.
pub fn list(
    config: &Config,
    folder: &mut Folder,
    known: &Listing,
    records: &Records,
    opened: &[PathBuf],
) -> Option<Listing> {
    let mut listing = Listing {
        entries: known.entries.clone(),
        entries_from: Some(EntrySources {
            control_file: Stamp::of(&config.control),
            database: records.entries.clone(),
        }),
        ..Listing::default()
    };
    let has_same_entries = listing.entries_from == known.entries_from;
    if !has_same_entries || known.problem.is_some() {
        match read_entries(config, records) {
            Ok(entries) => listing.entries = entries,
            Err(problem) => listing.problem = Some(problem.to_string()),
        }
    }
    match folder.list(config, &listing.entries) {
        Ok(items) => listing.items = items,
        Err(problem) => listing.problem = Some(problem.to_string()),
    }
    trace_mended_rejects(&mut listing, records);
    for item in files_elsewhere(config, &listing.entries, records, opened) {
        let source = item.source();
        if !listing.items.iter().any(|listed| listed.source() == source) {
            listing.items.push(item);
        }
    }
    if has_same_entries && listing.items == known.items && listing.problem == known.problem {
        return None;
    }
    Some(listing)
}

fn read_entries(config: &Config, records: &Records) -> Result<Entries> {
    let from_database = records.entries.clone();
    let control_file = control::file::read(&config.control)?;
    Entries::new(control_file, from_database.entries, from_database.slips)
}

/// A file of mended rejects has the entry of the load that it came from, which its name may not lead to.
fn trace_mended_rejects(listing: &mut Listing, records: &Records) {
    for item in &mut listing.items {
        if let Some(id) = item.mends
            && let Some(load) = records.loads.iter().find(|load| load.id == id)
        {
            load::trace_rejects(item, &listing.entries, load);
        }
    }
}

fn files_elsewhere(
    config: &Config,
    entries: &Entries,
    records: &Records,
    opened: &[PathBuf],
) -> Vec<Item> {
    let mut items = Vec::new();
    for file in &records.elsewhere {
        items.push(Item {
            matched: entry_named(entries, &file.entry),
            ..file.item.clone()
        });
    }
    for path in opened {
        // One that has gone is simply not listed.
        items.extend(load::named(config, entries, path, None).unwrap_or_default());
    }
    items
}

fn entry_named(entries: &Entries, name: &str) -> Match {
    entries.named(name).map_or(Match::None, Match::One)
}
