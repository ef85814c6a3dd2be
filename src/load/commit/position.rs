//! Gathers the facts for the order rule: where a load stands, and whose rows it reaches.

use super::pending::PendingCommit;
use crate::control::Entry;
use crate::error::Result;
use crate::landing::Stamp;
use crate::ledger::{Commit, Load, State};
use crate::load::context::Context;
use crate::load::inbox::{source_of, timeline_of, waiting_names};
use crate::load::policy::Timeline;
use crate::load::policy::order::{self, Newcomer, Position, Reach};
use crate::target::Target;
use crate::target::change::Change;
use crate::target::values::{self, Owners};
use crate::words::same_name;
use std::collections::HashSet;
use std::path::Path;

/// Most loads are in order, and then the last commit or two show it.
const FIRST_LOOK: u64 = 4;
/// A load with more values than this is taken to share some with any other.
const MOST_HASHED_VALUES: usize = 1000;

/// Which of an entry's uncommitted files a load has to wait for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum WaitsFor {
    /// While it is only being staged, an earlier staged file can still be committed first.
    HeldFiles,
    AllFiles,
}

/// Where a load stands by its name. `None` if the order does not matter for it.
pub(super) fn position_by_name(
    context: &Context,
    target: &mut dyn Target,
    pending: &PendingCommit,
    waits_for: WaitsFor,
) -> Result<Option<Position>> {
    let PendingCommit {
        load,
        entry,
        detail,
        ..
    } = pending;
    if !order::matters(entry) && detail.value_columns.is_empty() {
        return Ok(None);
    }
    let mut timeline = timeline_of(&context.config, entry);
    let commits = commits_to_compare(context, target, load, &timeline)?;
    let mut waiting = Vec::new();
    if load.origin().is_none() {
        waiting = waiting_files(context, target, load, waits_for)?;
    }

    let mut position = Position::of(&mut timeline, newcomer(load), &commits, &waiting);
    if position.is_undecided() {
        timeline.settle(&other_names(context, target, load, entry)?);
        position = Position::of(&mut timeline, newcomer(load), &commits, &waiting);
    }
    Ok(Some(position))
}

/// The commits whose data came after that of `load`. A reload and mended rejects are as old as the
/// load that they go back to, on both sides of the comparison.
pub(super) fn commits_of_newer_data(
    context: &Context,
    target: &mut dyn Target,
    load: &Load,
) -> Result<Vec<Commit>> {
    let first = first_load_of(context, target, load.clone())?;
    let mut newer = Vec::new();
    for commit in context.ledger.loads(target).commits_after(&first)? {
        if commit.origin().is_some() {
            let load = context.ledger.loads(target).get(commit.load)?;
            if first_load_of(context, target, load)?.commit_number <= first.commit_number {
                continue;
            }
        }
        newer.push(commit);
    }
    Ok(newer)
}

/// Follows reloads and mended rejects back to the load that first brought the data.
pub(super) fn first_load_of(
    context: &Context,
    target: &mut dyn Target,
    mut load: Load,
) -> Result<Load> {
    // A rejects file can name any load, so one of another table, or a later one, is no origin.
    while let Some(id) = load.origin()
        && let Some(origin) = context.ledger.loads(target).find(id)?
        && origin.id < load.id
        && origin.table == load.table
    {
        load = origin;
    }
    Ok(load)
}

fn newcomer(load: &Load) -> Newcomer<'_> {
    Newcomer {
        load: load.id,
        delivery: &load.delivery,
    }
}

/// The names that may show how the entry spells its dates, in the order in which the queue asks them.
fn other_names(
    context: &Context,
    target: &mut dyn Target,
    load: &Load,
    entry: &Entry,
) -> Result<Vec<String>> {
    let mut names = waiting_names(&context.config, entry);
    names.extend(
        context
            .ledger
            .loads(target)
            .deliveries_of_entry(&load.entry)?,
    );
    Ok(names)
}

/// Whose rows the load reaches. The table is asked only if a later load could be among them.
pub(super) fn reach_of(
    context: &Context,
    target: &mut dyn Target,
    pending: &PendingCommit,
    position: &Position,
) -> Result<Reach> {
    let mut columns = &pending.detail.value_columns;
    if columns.is_empty() {
        columns = &pending.entry.replace_by;
    }
    let reach = Reach::of(pending.entry.mode, !columns.is_empty());
    if reach != Reach::NO_APPENDED_ROWS || position.is_last() || !pending.still_fits() {
        return Ok(reach);
    }
    let change = pending.change(target.dialect());
    let loads = match values::owners(&change, target, columns)? {
        Owners::Loads(loads) => loads,
        Owners::Unknown { rows: 0 } => Vec::new(),
        Owners::Unknown { .. } => {
            let commits = position.later.iter().chain(&position.undecided);
            sharing_by_hashes(context, target, pending, commits)?
        }
    };
    Ok(Reach::RowsOf(loads))
}

/// Hashes of the staged values in `columns`, for a table whose rows do not say which load they
/// are from. Values that a collation could take for the same have the same hash.
pub fn value_hashes(
    target: &mut dyn Target,
    change: &Change,
    columns: &[String],
) -> Result<Option<Vec<String>>> {
    if columns.is_empty() {
        return Ok(None);
    }
    let Some(values) = values::distinct(change, target, columns, MOST_HASHED_VALUES)? else {
        return Ok(None);
    };
    let hash = |cells: &Vec<String>| {
        let mut hasher = blake3::Hasher::new();
        for cell in cells {
            hasher.update(cell.trim_end().to_lowercase().as_bytes());
            hasher.update(b"\0");
        }
        hasher.finalize().to_hex()[..16].to_owned()
    };
    Ok(Some(values.iter().map(hash).collect()))
}

/// Those of `commits` that have one of the load's values, or may have.
fn sharing_by_hashes<'a>(
    context: &Context,
    target: &mut dyn Target,
    pending: &PendingCommit,
    commits: impl Iterator<Item = &'a Commit>,
) -> Result<Vec<i64>> {
    let own = pending.detail;
    let own_hashes: Option<HashSet<&String>> = own.value_hashes.as_ref().map(HashSet::from_iter);
    let mut sharing = Vec::new();
    for commit in commits {
        let other = context
            .ledger
            .loads(target)
            .detail(commit.load)?
            .unwrap_or_default();
        let mut columns = own.value_columns.iter().zip(&other.value_columns);
        let is_comparable = own.value_columns.len() == other.value_columns.len()
            && columns.all(|(own, other)| same_name(own, other));
        let is_apart = match (&own_hashes, &other.value_hashes) {
            (Some(own), Some(other)) => {
                is_comparable && !other.iter().any(|hash| own.contains(hash))
            }
            _ => false,
        };
        if !is_apart {
            sharing.push(commit.load);
        }
    }
    Ok(sharing)
}

/// The entry's commits, newest first, as far back as one of them could be later than `load`.
fn commits_to_compare(
    context: &Context,
    target: &mut dyn Target,
    load: &Load,
    timeline: &Timeline,
) -> Result<Vec<Commit>> {
    let mut most = FIRST_LOOK;
    loop {
        let loads = context.ledger.loads(target);
        let mut commits = loads.commits_of_entry(&load.table, &load.entry, most)?;
        let is_the_end = |commit: &Commit| order::ends_the_search(timeline, newcomer(load), commit);
        if let Some(end) = commits.iter().position(is_the_end) {
            commits.truncate(end + 1);
            return Ok(commits);
        }
        if (commits.len() as u64) < most {
            return Ok(commits);
        }
        most *= 16;
    }
}

/// The names of the entry's other files that were tried and are not committed.
fn waiting_files(
    context: &Context,
    target: &mut dyn Target,
    load: &Load,
    waits_for: WaitsFor,
) -> Result<Vec<String>> {
    let includes_staged = waits_for == WaitsFor::AllFiles;
    let mut others = context
        .ledger
        .loads(target)
        .stuck_of_entry(&load.entry, includes_staged)?;
    others.retain(|other| other.id != load.id && other.origin().is_none());
    others.retain(|other| is_still_waiting(context, other));
    Ok(others.into_iter().map(|other| other.delivery).collect())
}

fn is_still_waiting(context: &Context, load: &Load) -> bool {
    // Without its entry's hash, a hold or a failure was about other files, or about none.
    if !load.state.is_open() && load.entry_hash.is_none() {
        return false;
    }
    load.sources.iter().any(|source| {
        let stamp = Stamp::of(&source_of(&context.config, source).path);
        match load.state {
            // No run tries a file from elsewhere again.
            State::Failed => stamp == Some(source.stamp) && Path::new(&source.name).is_relative(),
            _ => stamp.is_some(),
        }
    })
}
