//! Sees through the loads that the ledger has as in progress.

use super::files::Archiver;
use super::rejects::GatheredRejects;
use crate::crash::crash_point;
use crate::error::{Error, Result};
use crate::landing::{Stamp, archive};
use crate::ledger::{Event, Load, State, updates};
use crate::load::claims::Claims;
use crate::load::closing::{close_now, retire};
use crate::load::context::{Context, LEDGER_LOCK};
use crate::load::inbox::source_of;
use crate::target::{Target, Transaction};
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub struct Recovery {
    /// The committed loads that it saw to, as they are now.
    pub loads: Vec<Load>,
    /// By load: why its file is still in the landing folder.
    pub problems: HashMap<i64, String>,
}

/// Drops what was left half staged and archives what was committed, for the loads that `is_wanted`
/// and that no colleague is working on. Their files stay claimed.
pub fn finish_loads(
    context: &Context,
    target: &mut dyn Target,
    claims: &mut Claims,
    rejects: Option<GatheredRejects>,
    is_wanted: impl Fn(&Claims, &Load) -> bool,
) -> Result<Recovery> {
    let mut loads = claim_loads(context, target, claims, is_wanted)?;
    let note = if context.progress.is_cancelled() {
        "cancelled"
    } else {
        "interrupted"
    };
    for mut load in loads.extract_if(.., |load| load.state == State::Staging) {
        close_now(target, &mut load, Event::Interrupted(note))?;
    }

    if loads.is_empty() {
        return Ok(Recovery::default());
    }

    let before = loads.clone();
    let mut archiver = Archiver::new(context, target, rejects);
    let problems = archiver.archive_all(&mut loads);
    crash_point("moved");
    // The ledger must not say that a file has moved while a power cut could still put it back.
    for folder in archiver.changed_folders() {
        archive::sync_folder(&folder).map_err(|error| Error::file(&folder, error))?;
    }
    save_changes(target, &before, &loads)?;
    Ok(Recovery { loads, problems })
}

/// Ends the holds before staging whose file has changed or gone.
pub fn retire_past_holds(context: &Context, target: &mut dyn Target) -> Result<()> {
    let config = &context.config;
    let is_past = |load: &Load| {
        let mut sources = load.sources.iter();
        sources.any(|source| Stamp::of(&source_of(config, source).path) != Some(source.stamp))
    };
    // While a share is away, all of its files look gone.
    if !config.landing.is_dir()
        || !context
            .ledger
            .loads(target)
            .held_unstaged()?
            .iter()
            .any(is_past)
    {
        return Ok(());
    }
    let mut transaction = Transaction::begin(target, LEDGER_LOCK)?;
    for mut load in context.ledger.loads(transaction.target()).held_unstaged()? {
        if is_past(&load) {
            retire(&mut transaction, &mut load, "its file changed or went")?;
        }
    }
    transaction.commit()
}

fn claim_loads(
    context: &Context,
    target: &mut dyn Target,
    claims: &mut Claims,
    is_wanted: impl Fn(&Claims, &Load) -> bool,
) -> Result<Vec<Load>> {
    let mut claimed = HashSet::new();
    for load in context.ledger.loads(target).in_progress()? {
        if !is_wanted(claims, &load) {
            continue;
        }
        match claims.take_sources(target, &load) {
            Ok(()) => claimed.insert(load.id),
            Err(Error::Later(_)) => continue,
            Err(error) => return Err(error),
        };
    }
    if claimed.is_empty() {
        return Ok(Vec::new());
    }
    // An owner may have finished between the listing and the claim.
    let mut loads = context.ledger.loads(target).in_progress()?;
    loads.retain(|load| claimed.contains(&load.id));
    Ok(loads)
}

fn save_changes(target: &mut dyn Target, before: &[Load], after: &[Load]) -> Result<()> {
    if before == after {
        return Ok(());
    }
    let mut transaction = Transaction::begin(target, LEDGER_LOCK)?;
    for (before, after) in before.iter().zip(after) {
        if before.sources != after.sources {
            updates::save_sources(&mut transaction, after)?;
        }
        if before.note != after.note {
            updates::save_note(&mut transaction, after.id, after.note.as_deref())?;
        }
    }
    transaction.commit()
}
