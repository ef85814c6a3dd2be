//! The commands that change a table: `load`, `stage`, `commit`, `discard`, `reload` and `undo`.

use super::args::{Files, OneFile, OneLoad};
use super::invocation::Invocation;
use super::reports::{Totals, tell};
use super::selection;
use crate::config::Config;
use crate::error::{Result, refuse};
use crate::landing;
use crate::load::{self, Access, Consent, Goal, Loader, Report, Status, Undone};
use crate::words::plural;
use serde_json::json;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct LoadOptions {
    /// Files without an entry get one.
    pub drafts: bool,
    pub requires_files: bool,
}

pub(super) fn load(
    call: &mut Invocation,
    files: &Files,
    goal: Goal,
    options: LoadOptions,
) -> Result<()> {
    check_setup(&call.config, files.files.is_empty())?;
    let mut loader = call.connect(Access::Write)?;
    let mut totals = Totals::default();
    let mut tell_and_add = |report: Report| {
        tell(call, &report);
        totals.add(&report);
    };
    let ran = run(&mut loader, files, goal, options, &mut tell_and_add);

    call.out.hide_progress();
    totals.print(&mut call.out)?;
    ran?;
    if options.requires_files && totals.no_file_was_ready() {
        refuse!("no file was ready in {}", call.config.landing.display());
    }
    Ok(())
}

/// Finds an unreadable control file or a missing folder before anything is created.
pub(super) fn check_setup(config: &Config, needs_landing: bool) -> Result<()> {
    load::file_entries(config)?;
    if needs_landing && !config.landing.is_dir() {
        landing::list(config)?;
    }
    Ok(())
}

/// Asking for a load by its number is consent to the holds that it was last reported with.
pub(super) fn commit(call: &mut Invocation, which: &OneLoad, flags: Consent) -> Result<()> {
    let mut loader = call.connect(Access::Write)?;
    let load = loader.find(&which.load)?;
    let consent = Consent {
        shown: load.shown_holds,
        ..flags
    };
    loader.commit(load.id, consent, &mut |report| tell(call, &report))
}

pub(super) fn discard(call: &mut Invocation, which: &OneLoad) -> Result<()> {
    let mut loader = call.connect(Access::Write)?;
    let id = loader.find(&which.load)?.id;
    let load = loader.discard(id)?;
    call.out.report(
        &load,
        &format!("discarded load {id}; {} stays where it is", load.files()),
    )
}

pub(super) fn reload(
    call: &mut Invocation,
    which: &OneLoad,
    with: Option<&OneFile>,
    consent: Consent,
) -> Result<()> {
    let mut loader = call.connect(Access::Write)?;
    // The load's file may have yet to reach the archive.
    loader.finish_earlier_runs(&mut |_| {})?;
    let id = loader.find(&which.load)?.id;
    let with = match with {
        Some(file) => Some(selection::one_item(&call.config, &loader.entries()?, file)?),
        None => None,
    };
    loader.reload(id, with, Goal::Commit(consent), &mut |report| {
        tell(call, &report)
    })
}

pub(super) fn undo(call: &mut Invocation, which: &OneLoad) -> Result<()> {
    let mut loader = call.connect(Access::Write)?;
    let id = loader.find(&which.load)?.id;
    let Undone { load, removed } = loader.undo(id)?;
    let value = json!({ "load": id, "state": load.state, "table": load.table, "removed": removed });
    let text = format!(
        "undid load {id}: removed {} from {}; `landfall reload {id}` loads its file again",
        plural(removed, "row"),
        load.table
    );
    call.out.report(&value, &text)
}

fn run(
    loader: &mut Loader,
    files: &Files,
    goal: Goal,
    options: LoadOptions,
    tell: &mut dyn FnMut(Report),
) -> Result<()> {
    loader.finish_earlier_runs(tell)?;
    let mut entries = loader.entries()?;
    let mut items = selection::items(loader, &entries, files)?;

    if options.drafts {
        let mut undrafted = loader.draft_unmatched(&entries, &items)?;
        entries = loader.entries()?;
        items = selection::items(loader, &entries, files)?;
        for item in &mut items {
            if let Some(reason) = undrafted.remove(&item.source()) {
                item.status = Status::Unreadable(reason);
            }
        }
    }

    // A named file may have more parts in the landing folder, if there is one.
    let mut waiting = Vec::new();
    if !files.files.is_empty() {
        waiting = load::list(loader.config(), &entries).unwrap_or_default();
    }
    loader.run(items, &waiting, goal, tell)?;
    load::refuse_slips(&entries)
}
