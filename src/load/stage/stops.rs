//! Records a file that did not come as far as a staged load, so that the lists can say why.

use super::record::{load_for, load_of_items};
use super::take::claim;
use crate::control::{Match, names};
use crate::error::Result;
use crate::ledger::{self, Event, Load, State};
use crate::load::claims::Claims;
use crate::load::closing::{close_now, retire};
use crate::load::context::{Context, LEDGER_LOCK};
use crate::load::entries::fingerprint_of_match;
use crate::load::inbox::{Item, Job, Obstacle, Request};
use crate::target::{Target, Transaction};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StopKind {
    Held,
    Failed,
}

/// Records that `job` was held or failed for the reason `note`, and drops what it half staged.
/// Returns the load that stands for the hold, which may be an earlier one with the same reason.
pub fn record_stop(
    context: &Context,
    target: &mut dyn Target,
    claims: &mut Claims,
    job: &Job,
    kind: StopKind,
    note: &str,
) -> Result<Option<i64>> {
    let mut earlier = claim(context, target, claims, &job.items()[0])?;
    let stop = stop_for(context, job);
    let event = match kind {
        StopKind::Held if stop.is_some() => Event::HeldBeforeStaging(note),
        StopKind::Held | StopKind::Failed => Event::Failed(note),
    };
    if let Some(half_staged) = earlier.iter_mut().find(|load| load.state == State::Staging) {
        close_now(target, half_staged, event)?;
        return Ok(id_if_held(half_staged));
    }
    let Some(mut stop) = stop else {
        return Ok(None);
    };

    earlier.retain(|load| load.state == State::HeldUnstaged);
    if kind == StopKind::Held
        && let Some(same) = earlier.iter().find(|old| is_same_hold(old, &stop, note))
    {
        return Ok(Some(same.id));
    }
    let mut transaction = Transaction::begin(target, LEDGER_LOCK)?;
    for old in &mut earlier {
        retire(&mut transaction, old, "tried again")?;
    }
    ledger::add(&mut transaction, &mut stop)?;
    ledger::advance(&mut transaction, &mut stop, event)?;
    transaction.commit()?;
    Ok(id_if_held(&stop))
}

fn id_if_held(load: &Load) -> Option<i64> {
    if load.state == State::HeldUnstaged {
        Some(load.id)
    } else {
        None
    }
}

/// Drops what was half staged for `request`, when the reason says nothing about its files.
pub fn abandon(
    context: &Context,
    target: &mut dyn Target,
    claims: &mut Claims,
    request: &Request,
    note: &str,
) -> Result<()> {
    for mut load in claim(context, target, claims, &request.items[0])? {
        if load.state == State::Staging {
            close_now(target, &mut load, Event::Interrupted(note))?;
        }
    }
    Ok(())
}

/// The load that stands for `job` in the lists. They are about the landing folder and the saved
/// entries, so there is none for a reload, an unsaved edit or a file from elsewhere.
fn stop_for(context: &Context, job: &Job) -> Option<Load> {
    let is_in_landing =
        |item: &Item| item.file.path == context.config.landing.join(names::base(&item.file.name));
    if !job.items().iter().all(is_in_landing) {
        return None;
    }
    let stop = match job {
        Job::Load(request) if request.edited.is_some() || request.supersedes.is_some() => {
            return None;
        }
        Job::Load(request) => return Some(load_for(context, request)),
        Job::Stop(stop) => stop,
    };

    let item = &stop.item;
    let mut load = match item.entry() {
        Some(entry) => load_for(context, &Request::new(vec![item.clone()], entry.clone())),
        None => load_of_items(context, job.items()),
    };
    if let Match::Slip(slip) = &item.matched {
        load.entry = slip.name.clone();
    }
    // A shared hold can end without a change to this file or its entry, so no list may rely on it.
    load.entry_hash = match stop.obstacle {
        Obstacle::HeldByOthers(_) => None,
        _ => Some(fingerprint_of_match(&item.matched)),
    };
    Some(load)
}

fn is_same_hold(old: &Load, new: &Load, note: &str) -> bool {
    old.note.as_deref() == Some(note)
        && old.entry_hash == new.entry_hash
        && old.sources == new.sources
}
