//! From the files on the command line to items.

use super::args::{Files, OneFile};
use super::invocation::Invocation;
use crate::config::Config;
use crate::control::{Entries, Match};
use crate::error::{Error, Result, refuse};
use crate::load::{self, Item, Loader, Status};
use crate::source::Inside;
use crate::source::detect::Detected;
use crate::words::list;

/// The named files, or all that are waiting.
pub(super) fn items(loader: &mut Loader, entries: &Entries, files: &Files) -> Result<Vec<Item>> {
    let config = loader.config();
    let mut items = Vec::new();
    if files.files.is_empty() {
        items = load::list(config, entries)?;
    }
    for path in &files.files {
        items.extend(load::named(config, entries, path, files.part.as_deref())?);
    }
    loader.trace_rejects(&mut items, entries)?;
    if let Some(name) = &files.entry {
        let entry = entries.named(name)?;
        for item in &mut items {
            item.matched = Match::One(entry.clone());
        }
    }
    Ok(items)
}

/// For commands that work on one table's worth.
pub(super) fn one_item(config: &Config, entries: &Entries, file: &OneFile) -> Result<Item> {
    let path = file.file.display();
    let mut items = load::named(config, entries, &file.file, file.part.as_deref())?;
    items.retain(|item| item.status != Status::Spare);
    if items.len() > 1 {
        let parts = list(
            items
                .iter()
                .filter_map(|item| item.inside.as_ref())
                .map(Inside::name),
        );
        return Err(Error::Setup(format!(
            "{path} holds {parts}: name one with --part"
        )));
    }
    let Some(item) = items.pop() else {
        refuse!("{path} holds nothing to load");
    };
    if let Match::Slip(slip) = &item.matched {
        return Err(Error::Setup(slip.problem.clone()));
    }
    Ok(item)
}

/// A file and its structure, without a database.
pub(super) fn detected(call: &Invocation, file: &OneFile) -> Result<(Item, Detected)> {
    let item = one_item(&call.config, &load::file_entries(&call.config)?, file)?;
    let detected = item.detect(item.entry().map(|entry| &**entry));
    let detected = detected.map_err(|error| error.about(&item.label()))?;
    call.progress
        .start(&item.label(), "reading", item.file.stamp.size);
    Ok((item, detected))
}
