//! Takes the files of a request, and finds out what has been done with them before.

use crate::error::{Error, Result};
use crate::landing::Stamp;
use crate::ledger::{Load, LoadSource, State, updates};
use crate::load::claims::Claims;
use crate::load::code_page;
use crate::load::context::{Context, LEDGER_LOCK};
use crate::load::destination::still_fits;
use crate::load::entries::{entry_of, fingerprint};
use crate::load::inbox::{Item, Request, Wait, is_source_of, unchanged_stamp};
use crate::plan::{Correction, Destination};
use crate::target::{Target, Transaction};

pub(super) enum Taken {
    /// The files are claimed. These are the unfinished loads that were made of them earlier.
    Files(Vec<Load>),
    AlreadyCommitted(i64),
}

/// Claims the files. Fails with `Error::Later` if one is with a colleague or has changed.
pub(super) fn take_files(
    context: &Context,
    target: &mut dyn Target,
    claims: &mut Claims,
    request: &Request,
) -> Result<Taken> {
    let mut unfinished: Vec<Load> = Vec::new();
    for item in request.all_items() {
        let loads = claim(context, target, claims, item)?;
        match Stamp::of(&item.file.path) {
            None => return Err(later("it has gone, most likely loaded by a colleague")),
            Some(stamp) if stamp != item.file.stamp => return Err(later(Wait::Settling)),
            Some(_) => {}
        }
        for mut load in loads {
            if load.state.is_unfinished() {
                if unfinished.iter().all(|known| known.id != load.id) {
                    unfinished.push(load);
                }
            } else if request.supersedes.is_none()
                && (has_committed(context, &load, item)
                    || adopt_resent_member(context, target, &mut load, item)?)
            {
                return Ok(Taken::AlreadyCommitted(load.id));
            }
        }
    }
    Ok(Taken::Files(unfinished))
}

/// Claims one file, and returns the loads of it that may still concern it.
pub(super) fn claim(
    context: &Context,
    target: &mut dyn Target,
    claims: &mut Claims,
    item: &Item,
) -> Result<Vec<Load>> {
    let claimed = claims.take(target, &item.file.name);
    let mut loads = context
        .ledger
        .loads(target)
        .of_waiting_file(item.own_name())?;
    loads.retain(|load| part_of(context, load, item).is_some());

    let is_under_way = |load: &&Load| load.state == State::Staging || load.state.is_open();
    match (claimed, loads.iter().rfind(is_under_way)) {
        (Ok(()), _) => Ok(loads),
        (Err(Error::Later(_)), Some(load)) => Err(later(format!(
            "{} has it, as load {}",
            load.started_by, load.id
        ))),
        (Err(error), _) => Err(error),
    }
}

/// The open load among `unfinished` that is just what staging `request` again would give.
pub(super) fn reusable<'a>(
    context: &Context,
    target: &mut dyn Target,
    request: &Request,
    unfinished: &'a [Load],
    destination: &Destination,
) -> Result<Option<&'a Load>> {
    let [load] = unfinished else {
        return Ok(None);
    };
    if !request.may_reuse || !load.state.is_open() {
        return Ok(None);
    }
    let config = &context.config;
    let is_same = |(source, item): (&LoadSource, &Item)| {
        is_source_of(config, source, item) && unchanged_stamp(config, source).is_some()
    };
    let has_same_files = load.sources.len() == request.all_items().count()
        && load.sources.iter().zip(request.all_items()).all(is_same);
    let detail = match context.ledger.loads(target).detail(load.id)? {
        Some(detail) if has_same_files => detail,
        _ => return Ok(None),
    };

    let has_same_entry = match load.entry_hash {
        Some(_) => load.was_read_by(&fingerprint(&request.entry)),
        // Format 1 kept only the edited entry, and staging again would lose the edits.
        None => detail.is_edited,
    };
    // A clash of keys may have gone away, and another file may have answered the question.
    let has_database_errors = detail
        .groups
        .iter()
        .any(|group| group.cause.is_found_by_database());
    let may_be_answered = detail.question.is_some()
        && (destination.settled != detail.conventions || config.date_order.is_some());
    let fits = entry_of(&detail).is_ok_and(|entry| {
        still_fits(destination.table.as_ref(), &entry, &detail)
            && code_page::still_applies(config, &entry, &detail)
    });
    if !has_same_entry || !fits || has_database_errors || may_be_answered {
        return Ok(None);
    }
    Ok(Some(load))
}

/// The operators' corrections to what this file holds, under whatever load they were made.
pub fn corrections_for(
    context: &Context,
    target: &mut dyn Target,
    item: &Item,
) -> Result<Vec<Correction>> {
    let corrections = context.ledger.corrections(target);
    if !corrections.may_apply_to(item.own_name(), item.file.stamp.size)? {
        return Ok(Vec::new());
    }
    let hash = item.source().hash()?;
    context.ledger.corrections(target).of_content(&hash)
}

/// Whether `load` has committed `item`, which stays where it is or only has to be archived.
fn has_committed(context: &Context, load: &Load, item: &Item) -> bool {
    let Some(part) = part_of(context, load, item) else {
        return false;
    };
    let source = &load.sources[part];
    if source.is_kept && !item.is_named && source.stamp == item.file.stamp {
        return true;
    }
    source.is_pending && unchanged_stamp(&context.config, source).is_some()
}

/// A zip that was half loaded may be taken away and sent again. If `item` is a member of it that
/// `load` has committed as it is, this marks it to be archived with the new zip, and says so.
fn adopt_resent_member(
    context: &Context,
    target: &mut dyn Target,
    load: &mut Load,
    item: &Item,
) -> Result<bool> {
    let Some(part) = part_of(context, load, item) else {
        return Ok(false);
    };
    let source = &load.sources[part];
    let was_taken_away = source.inside.is_some() && source.archive_path.is_none();
    if !was_taken_away || source.is_pending {
        return Ok(false);
    }
    let namesakes = context
        .ledger
        .loads(target)
        .namesakes(&load.table, item.own_name())?;
    let is_newest = namesakes.last().is_some_and(|last| last.load == load.id);
    if !is_newest || unchanged_stamp(&context.config, source).is_none() {
        return Ok(false);
    }
    load.sources[part].is_pending = true;
    let mut transaction = Transaction::begin(target, LEDGER_LOCK)?;
    updates::save_sources(&mut transaction, load)?;
    updates::save_note(&mut transaction, load.id, None)?;
    transaction.commit()?;
    Ok(true)
}

/// Which of the sources of `load` was read from the place where `item` is.
fn part_of(context: &Context, load: &Load, item: &Item) -> Option<usize> {
    let mut sources = load.sources.iter();
    sources.position(|source| is_source_of(&context.config, source, item))
}

fn later(why: impl ToString) -> Error {
    Error::Later(why.to_string())
}
