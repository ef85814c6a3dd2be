//! Turns files into items: opens zips and workbooks, finds each part's entry, and sees what it waits for.

use super::item::{Item, Status, Wait};
use super::sequence::put_in_order;
use super::sheets::{choose_sheets, missing_sheets};
use crate::config::Config;
use crate::control::{ControlFile, Entries, Entry, Match, Several, names};
use crate::error::{Error, Result, refuse};
use crate::landing::{self, Landed, Listing};
use crate::ledger::Load;
use crate::source::{Inside, Source};
use crate::words::{self, same_name};
use std::collections::HashSet;
use std::path::Path;

/// The members or sheets of a file, or a single `None` for a plain file.
pub(super) type Parts = Vec<Option<Inside>>;

/// Everything in the landing folder, in load order.
pub fn list(config: &Config, entries: &Entries) -> Result<Vec<Item>> {
    items_of_listing(config, entries, landing::list(config)?, &mut parts_of)
}

/// The names of the waiting files that `entry` matches. There are none without a landing folder.
pub fn waiting_names(config: &Config, entry: &Entry) -> Vec<String> {
    let control_file = ControlFile {
        entries: vec![entry.clone()],
        slips: Vec::new(),
    };
    let entries = Entries::new(control_file, Vec::new(), Vec::new());
    let mut items = entries
        .and_then(|entries| list(config, &entries))
        .unwrap_or_default();
    items.retain(|item| item.entry().is_some());
    items.iter().map(Item::delivery).collect()
}

/// A file that the operator named, from anywhere. `part` picks one member or sheet.
pub fn named(
    config: &Config,
    entries: &Entries,
    path: &Path,
    part: Option<&str>,
) -> Result<Vec<Item>> {
    let file = landing::named(config, path)?;
    let mut items = items_of_file(config, entries, &file);
    for item in &mut items {
        item.is_named = true;
    }
    let Some(part) = part else {
        return Ok(items);
    };

    let part_name = |item: &Item| item.inside.as_ref().map(|inside| inside.name().to_owned());
    let all_parts = words::list(items.iter().filter_map(part_name));
    items.retain(|item| part_name(item).is_some_and(|name| same_name(&name, part)));
    let Some(item) = items.first_mut() else {
        let problem = format!("{} has no part {part}; it has {all_parts}", file.name);
        return Err(Error::Setup(problem));
    };
    item.status = Status::Ready;
    item.matched = entry_for(entries, &file.name, item.inside.as_ref());
    Ok(items)
}

/// Gives mended rejects the entry of their `load`, where their name leads to none.
pub fn trace_rejects(item: &mut Item, entries: &Entries, load: &Load) {
    if item.entry().is_none()
        && let Ok(entry) = entries.named(&load.entry)
    {
        item.matched = Match::One(entry);
    }
}

/// A member of a zip is matched by its own name first, and a copy by its original's name last.
pub fn entry_for(entries: &Entries, name: &str, inside: Option<&Inside>) -> Match {
    let by_name = |name: &str, sheet: Option<&str>| {
        let original = names::rejects_of(names::base(name)).map(|(_, original)| original);
        let name = original.as_deref().unwrap_or(names::base(name));
        let found = entries.for_file(name, sheet);
        if found == Match::None && names::copy_number(name).is_some() {
            return entries.for_file(&names::without_copy_number(name), sheet);
        }
        found
    };
    match inside {
        None => by_name(name, None),
        Some(Inside::Sheet(sheet)) => by_name(name, Some(sheet)),
        Some(Inside::Member(member)) => by_name(member, None).or_else(|| by_name(name, None)),
    }
}

pub fn items_of_file(config: &Config, entries: &Entries, file: &Landed) -> Vec<Item> {
    items_of_parts(config, entries, file, parts_of(file))
}

/// `find_parts` is `parts_of`, or a cache of it.
pub(super) fn items_of_listing(
    config: &Config,
    entries: &Entries,
    listing: Listing,
    find_parts: &mut dyn FnMut(&Landed) -> Result<Parts>,
) -> Result<Vec<Item>> {
    let markers = entries
        .all()
        .iter()
        .filter_map(|entry| entry.marker.as_ref());
    let marker_endings: HashSet<String> = markers.map(|marker| marker.to_lowercase()).collect();
    let is_marker = |name: &str| {
        let mut endings = marker_endings.iter();
        endings.any(|ending| name.to_lowercase().ends_with(ending))
    };

    let mut items = Vec::with_capacity(listing.files.len());
    for file in listing.files.iter().filter(|file| !is_marker(&file.name)) {
        let is_young = file.stamp.is_younger_than(config.settle);
        // Half a zip cannot be opened.
        let parts = if is_young {
            Ok(vec![None])
        } else {
            find_parts(file)
        };
        for mut item in items_of_parts(config, entries, file, parts) {
            if let Some(wait) = wait_of(&item, is_young, entries, &listing.transfers) {
                item.status = Status::Arriving(wait);
            }
            items.push(item);
        }
    }
    // A run orders them again, with the ledger at hand.
    put_in_order::<Error>(config, &mut items, &mut |_| Ok(Vec::new()))?;
    Ok(items)
}

pub(super) fn parts_of(file: &Landed) -> Result<Parts> {
    if let Some(problem) = file.problem {
        refuse!("{problem}");
    }
    if !Source::is_container(&file.path) {
        return Ok(vec![None]);
    }
    let mut parts = Source::parts(&file.path)?;
    match parts.first() {
        None => refuse!("holds nothing to load"),
        Some(Inside::Member(_)) => parts.sort_by(|a, b| names::natural_order(a.name(), b.name())),
        Some(Inside::Sheet(_)) => {}
    }
    Ok(parts.into_iter().map(Some).collect())
}

fn items_of_parts(
    config: &Config,
    entries: &Entries,
    file: &Landed,
    parts: Result<Parts>,
) -> Vec<Item> {
    let (mends, name) = match names::rejects_of(&file.name) {
        Some((load, original)) => (Some(load), original),
        None => (None, file.name.clone()),
    };
    let item = |inside: Option<Inside>, status| Item {
        file: file.clone(),
        matched: entry_for(entries, &name, inside.as_ref()),
        mends: mends.or(mended_by_member(inside.as_ref())),
        inside,
        code_page: config.code_page,
        status,
        is_named: false,
        spare_sheets: Vec::new(),
    };
    let parts = match parts {
        Ok(parts) => parts,
        Err(problem) => return vec![item(None, Status::Unreadable(problem.to_string()))],
    };

    let is_workbook = matches!(parts.first(), Some(Some(Inside::Sheet(_))));
    let mut items: Vec<Item> = parts
        .into_iter()
        .map(|part| item(part, Status::Ready))
        .collect();
    if is_workbook {
        choose_sheets(&mut items);
        let expected = entries.sheets_for(&names::without_copy_number(names::base(&name)));
        for (sheet, problem) in missing_sheets(&items, &expected) {
            items.push(item(Some(sheet), Status::Unreadable(problem)));
        }
    }
    items
}

/// Mended rejects may come back in a zip of any name.
fn mended_by_member(inside: Option<&Inside>) -> Option<i64> {
    match inside? {
        Inside::Member(member) => names::rejects_of(names::base(member)).map(|(load, _)| load),
        Inside::Sheet(_) => None,
    }
}

fn wait_of(item: &Item, is_young: bool, entries: &Entries, transfers: &[String]) -> Option<Wait> {
    if let Some(entry) = item.entry() {
        if let Some(marker) = &entry.marker {
            let [usual, short] = landing::markers(&item.file.path, marker);
            if !usual.exists() && !short.exists() {
                let name = usual.file_name().unwrap_or_default();
                return Some(Wait::Marker(name.display().to_string()));
            }
        }
        if entry.when_several == Several::Together
            && item.mends.is_none()
            && let Some(name) = transfers
                .iter()
                .find(|name| is_part_of(name, item, entry, entries))
        {
            return Some(Wait::Transfer(name.clone()));
        }
    }
    is_young.then_some(Wait::Settling)
}

/// `part3.tmp` may become `part3.csv` as well as `part3`, so `sibling`'s extension is tried too.
fn is_part_of(transfer: &str, sibling: &Item, entry: &Entry, entries: &Entries) -> bool {
    let (_, extension) = names::split_extension(&sibling.file.name);
    let names = [transfer.to_owned(), format!("{transfer}{extension}")];
    names.iter().any(|name| {
        let matched = entries.for_file(name, entry.sheet.as_deref());
        matched.entry().is_some_and(|found| **found == *entry)
    })
}
