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
pub enum StageOutcome {
    Done(Box<Staged>),
    /// The files only wait to be archived, or stay where they are.
    AlreadyCommitted(i64),
}

/// A load that waits for its commit.
pub struct Staged {
    pub load: Load,

    pub rejects: Option<GatheredRejects>,
}

/// The files stay claimed. After an error, a load may be left half staged.
pub fn stage(
    context: &Context,
    target: &mut dyn Target,
    claims: &mut Claims,
    early: &mut EarlyWrites,
    request: &Request,
) -> Result<StageOutcome> {
    if let Some(written) = early.collect(context, target, claims, request)? {
        return finish(context, target, request, written);
    }
    let unfinished = match take_files(context, target, claims, request)? {
        Taken::Files(unfinished) => unfinished,
        Taken::AlreadyCommitted(load) => return Ok(StageOutcome::AlreadyCommitted(load)),
    };
    let destination = destination(context, target, request.entry_to_use())?;
    if let Some(load) = reusable(context, target, request, &unfinished, &destination)? {
        let staged = Staged {
            load: load.clone(),

            rejects: None,
        };
        return Ok(StageOutcome::Done(Box::new(staged)));
    }
    // Later files may have their load numbers already, and this one's has to come first.
    early.give_up_all(context, target, "an earlier file was staged again");
    let planned = record(context, target, request, unfinished, destination)?;
    let written = write(target, &context.progress, planned)?;
    finish(context, target, request, written)
}

/// Has the database check the written rows, and marks the load as staged.
fn finish(
    context: &Context,
    target: &mut dyn Target,
    request: &Request,
    written: Written,
) -> Result<StageOutcome> {
    let Written {
        mut planned,
        mut log,
        mut rejects,
    } = written;
    let started = Instant::now();
    crash_point("rows written");
    for (source, item) in planned.load.sources.iter_mut().zip(request.all_items()) {
        if !source.is_loaded {
            source.hash = item.source().hash()?;
        }
        if !item.is_unchanged() {
            return Err(Error::Later("it changed while it was being read".into()));
        }
    }

    context.progress.step("checking");
    let rejected_in_reading = planned.load.counts.rejected;
    for check in checks::of(&planned.change(target.dialect())) {
        run_check(
            target,
            &check,
            &planned.detail.staging,
            &mut planned.load,
            &mut log,
        )?;
    }
    if planned.load.counts.rejected != rejected_in_reading {
        rejects = None;
    }
    planned.detail.groups = log.groups();
    if planned
        .detail
        .staging
        .index_of(Lineage::LoadId.column())
        .is_none()
    {
        let change = planned.change(target.dialect());
        planned.detail.value_hashes = value_hashes(target, &change, &planned.detail.value_columns)?;
    }

    let mut load = planned.load;
    load.stage_ms += started.elapsed().as_millis() as u64;
    let mut transaction = Transaction::begin(target, LEDGER_LOCK)?;
    ledger::advance(&mut transaction, &mut load, Event::Staged(&planned.detail))?;
    if !log.rejected.is_empty() {
        ledger::errors::save_rejected_places(&mut transaction, load.id, &log.rejected)?;
    }
    transaction.commit()?;
    crash_point("staged");

    let rejects = rejects.map(|content| GatheredRejects {
        load: load.id,
        content,
    });
    Ok(StageOutcome::Done(Box::new(Staged { load, rejects })))
}
