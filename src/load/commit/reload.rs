//! Asks for a committed load's files to be staged again, so that their commit takes its place.

use super::pending::AsStaged;
use super::position::commits_of_newer_data;
use crate::control::{Entries, Entry, Match};
use crate::error::{Error, Result, refuse};
use crate::ledger::Load;
use crate::load::context::Context;
use crate::load::inbox::{Item, Request, entry_for, items_of};
use crate::load::policy::order::{Position, Reach};
use crate::load::policy::take_back::{self, Facts};
use crate::plan::Table;
use crate::target::Target;
use std::sync::Arc;

/// The request reads the archived files of `load`, or `with` in their place, by today's entry.
/// What is sure to stop the commit is refused here, before any time is spent on staging.
pub fn reload_request(
    context: &Context,
    target: &mut dyn Target,
    entries: &Entries,
    load: &Load,
    with: Option<Item>,
) -> Result<Request> {
    let mut items = match with {
        Some(item) => vec![item],
        None => items_of(&context.config, load)?,
    };
    // Whatever the new file is called, it is what the old one was.
    for item in &mut items {
        item.mends = load.mends;
    }
    let Some(entry) = todays_entry(entries, load)? else {
        refuse!("there is no entry {} any more", load.entry);
    };
    let name = target.resolve(&entry.table)?;
    if name.key() != load.table {
        refuse!(
            "load {} went to {}, and its entry now names {name}; undo it and load the file again",
            load.id,
            load.table
        );
    }
    let table = target.describe(&name)?;
    refuse_if_barred(context, target, load, &entry, table.as_ref())?;
    Ok(Request {
        supersedes: Some(load.id),
        may_reuse: false,
        ..Request::new(items, entry)
    })
}

/// The entry of the load's name, or else the one that its file matches.
pub(super) fn todays_entry(entries: &Entries, load: &Load) -> Result<Option<Arc<Entry>>> {
    if let Ok(entry) = entries.named(&load.entry) {
        return Ok(Some(entry));
    }
    let Some(source) = load.loaded_sources().next() else {
        return Ok(None);
    };
    match entry_for(entries, &source.name, source.inside.as_ref()) {
        Match::One(entry) => Ok(Some(entry)),
        Match::Slip(slip) => Err(Error::Setup(slip.problem.clone())),
        Match::None | Match::Several(_) => Ok(None),
    }
}

fn refuse_if_barred(
    context: &Context,
    target: &mut dyn Target,
    load: &Load,
    entry: &Entry,
    table: Option<&Table>,
) -> Result<()> {
    let today = match load.mends {
        Some(_) => entry.for_mended_rejects(),
        None => entry.clone(),
    };
    // Which values the file has under `replace_by` is known only after staging.
    let reach = Reach::of(today.mode, !entry.replace_by.is_empty());
    let mut position = Position::default();
    position.add_later(commits_of_newer_data(context, target, load)?);
    let facts = Facts {
        load,
        used: &AsStaged::of(context, target, load)?.entry,
        today: &today,
        table,
        overtaken_by: position.overtaken_by(&reach),
    };
    match take_back::refusal_to_reload(&facts) {
        Some(refusal) => refuse!("{refusal}"),
        None => Ok(()),
    }
}
