//! `draft`: an entry inferred from a whole file.

use super::args::OneFile;
use super::invocation::Invocation;
use super::selection;
use crate::control::{self, Entries, Entry, edit};
use crate::error::{Error, Result, refuse};
use crate::load::{self, Drafted, Item};
use serde::Serialize;

#[derive(Serialize)]
struct AsJson<'a> {
    #[serde(flatten)]
    entry: &'a Entry,
    #[serde(skip_serializing_if = "Option::is_none")]
    question: Option<String>,
}

pub(super) fn run(call: &mut Invocation, file: &OneFile, save: bool) -> Result<()> {
    if save && call.config.read_only {
        return Err(Error::read_only());
    }
    let entries = load::file_entries(&call.config)?;
    let item = selection::one_item(&call.config, &entries, file)?;
    let drafted =
        draft_for(call, &entries, &item, save).map_err(|error| error.about(&item.label()))?;
    call.out.hide_progress();
    let advice = drafted.advice();
    if call.out.json {
        return call.out.object(&AsJson {
            entry: &drafted.entry,
            question: advice,
        });
    }
    if let Some(advice) = advice {
        call.out
            .line(&format!("# This draft rests on a guess: {advice}"))?;
    }
    call.out.lines(&edit::text_of(&drafted.entry))
}

fn draft_for(call: &Invocation, entries: &Entries, item: &Item, save: bool) -> Result<Drafted> {
    if save && let Some(entry) = item.entry() {
        refuse!(
            "entry {} already matches it; nothing was saved",
            entry.name()
        );
    }
    call.progress
        .start(&item.label(), "drafting", item.file.stamp.size);
    let start = load::start_of_draft(item).cloned().unwrap_or_default();
    let drafted = load::draft(item, &start, entries.all(), &call.progress)?;
    if !save {
        return Ok(drafted);
    }
    let entry = control::file::save(&call.config.control, None, &drafted.into_certain()?)?;
    Ok(Drafted {
        entry,
        question: None,
    })
}
