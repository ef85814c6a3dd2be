//! Takes one request from its files to a staged load.

use super::early::EarlyWrites;
use super::findings::run_check;
use super::record::record;
use super::take::{Taken, reusable, take_files};
use super::write::{Written, write};
use crate::control::Lineage;
use crate::crash::crash_point;
use crate::error::{Error, Result};
use crate::ledger::{self, Event, Load};
use crate::load::archive::GatheredRejects;
use crate::load::claims::Claims;
use crate::load::commit::value_hashes;
use crate::load::context::{Context, LEDGER_LOCK};
use crate::load::destination::destination;
use crate::load::inbox::Request;
use crate::target::{Target, Transaction, checks};
use std::time::Instant;

/// How staging ended.
pub enum Staging {
    Done(Box<Staged>),
    /// The files only wait to be archived, or stay where they are.
    AlreadyCommitted(i64),
}

/// A load that waits for its commit.
pub struct Staged {
    pub load: Load,
    /// An earlier run staged it.
    pub is_reused: bool,
    pub rejects: Option<GatheredRejects>,
}

/// The files stay claimed. After an error, a load may be left half staged.
pub fn stage(
    context: &Context,
    target: &mut dyn Target,
    claims: &mut Claims,
    early: &mut EarlyWrites,
    request: &Request,
) -> Result<Staging> {
    if let Some(written) = early.collect(context, target, claims, request)? {
        return finish(context, target, request, written);
    }
    let unfinished = match take_files(context, target, claims, request)? {
        Taken::Files(unfinished) => unfinished,
        Taken::AlreadyCommitted(load) => return Ok(Staging::AlreadyCommitted(load)),
    };
    let destination = destination(context, target, request.entry_to_use())?;
    if let Some(load) = reusable(context, target, request, &unfinished, &destination)? {
        let staged = Staged {
            load: load.clone(),
            is_reused: true,
            rejects: None,
        };
        return Ok(Staging::Done(Box::new(staged)));
    }
    // Loads are numbered in the order of their commits.
    early.give_up_all(context, target, "an earlier file was staged again");
    let recorded = record(context, target, request, unfinished, destination)?;
    let written = write(target, &context.progress, recorded)?;
    finish(context, target, request, written)
}

/// Has the database check the written rows, and marks the load as staged.
fn finish(
    context: &Context,
    target: &mut dyn Target,
    request: &Request,
    written: Written,
) -> Result<Staging> {
    let Written {
        mut recorded,
        mut log,
        mut rejects,
    } = written;
    let started = Instant::now();
    crash_point("rows written");
    for (source, item) in recorded.load.sources.iter_mut().zip(request.all_items()) {
        if !source.is_loaded {
            source.hash = item.source().hash()?;
        }
        if !item.is_unchanged() {
            return Err(Error::Later("it changed while it was being read".into()));
        }
    }

    context.progress.step("checking");
    let rejected_in_reading = recorded.load.counts.rejected;
    for check in checks::of(&recorded.change(target.dialect())) {
        run_check(
            target,
            &check,
            &recorded.detail.staging,
            &mut recorded.load,
            &mut log,
        )?;
    }
    if recorded.load.counts.rejected != rejected_in_reading {
        rejects = None;
    }
    recorded.detail.groups = log.groups();
    if recorded
        .detail
        .staging
        .index_of(Lineage::LoadId.column())
        .is_none()
    {
        let change = recorded.change(target.dialect());
        recorded.detail.value_hashes =
            value_hashes(target, &change, &recorded.detail.value_columns)?;
    }

    let mut load = recorded.load;
    load.stage_ms += started.elapsed().as_millis() as u64;
    let mut transaction = Transaction::begin(target, LEDGER_LOCK)?;
    ledger::advance(&mut transaction, &mut load, Event::Staged(&recorded.detail))?;
    if !log.rejected.is_empty() {
        ledger::errors::save_rejected_places(&mut transaction, load.id, &log.rejected)?;
    }
    transaction.commit()?;
    crash_point("staged");

    let rejects = rejects.map(|content| GatheredRejects {
        load: load.id,
        content,
    });
    Ok(Staging::Done(Box::new(Staged {
        load,
        is_reused: false,
        rejects,
    })))
}
