//! `draft`: an entry inferred from a whole file.

use super::args::OneFile;
use super::invocation::Invocation;
use super::selection;
use crate::analysis::draft::draft;
use crate::control::{self, Entries, Entry, edit};
use crate::error::{Error, Result, refuse};
use crate::load::{self, Item};

pub(super) fn run(call: &mut Invocation, file: &OneFile, save: bool) -> Result<()> {
    if save && call.config.read_only {
        return Err(Error::read_only());
    }
    let entries = load::file_entries(&call.config)?;
    let item = selection::one_item(&call.config, &entries, file)?;
    let entry =
        draft_for(call, &entries, &item, save).map_err(|error| error.about(&item.label()))?;
    call.out.hide_progress();
    if call.out.json {
        call.out.object(&entry)
    } else {
        call.out.lines(&edit::text_of(&entry))
    }
}

fn draft_for(call: &Invocation, entries: &Entries, item: &Item, save: bool) -> Result<Entry> {
    if save && let Some(entry) = item.entry() {
        refuse!(
            "entry {} already matches it; nothing was saved",
            entry.name()
        );
    }
    call.progress
        .start(&item.label(), "drafting", item.file.stamp.size);
    let entry = draft(
        &item.source(),
        &Entry::default(),
        entries.all(),
        &call.progress,
    )?;
    if save {
        return control::file::save(&call.config.control, None, &entry);
    }
    Ok(entry)
}
