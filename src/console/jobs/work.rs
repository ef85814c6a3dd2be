//! The jobs that change the database or move a file.

use super::job::Work;
use super::reply::{Done, Reply, Tally};
use super::worker::{Assignment, Worker};
use crate::error::{Error, Result};
use crate::load::{Consent, Goal, Loader, Report};

/// Passes each report on as it comes, and counts them for the last word.
pub fn perform(work: Work, assignment: &Assignment, worker: &mut Worker) -> Reply {
    let mut tally = Tally::default();
    if assignment.progress.is_cancelled() {
        return Reply::WorkEnded(tally, Err(Error::Cancelled));
    }
    let mut report = |report: Report| {
        tally.count(report.outcome);
        assignment.tell(Reply::Report(report));
    };
    let result = worker.with_loader(assignment, |loader| carry_out(work, loader, &mut report));
    if let Ok(Done::Undone { .. }) = result {
        tally.undone += 1;
    }
    Reply::WorkEnded(tally, result)
}

fn carry_out(work: Work, loader: &mut Loader, report: &mut dyn FnMut(Report)) -> Result<Done> {
    match work {
        Work::FinishEarlierRuns => loader.finish_earlier_runs(report)?,
        Work::Stage {
            item,
            listing,
            edited,
            widens,
        } => {
            loader.restage(item, &listing.items, edited, widens, report)?;
        }
        Work::StageAll { items, listing } => {
            loader.run(items, &listing.items, Goal::Stage, report)?
        }
        Work::Reload { load, with } => loader.reload(load, with, Goal::Stage, report)?,
        Work::Commit { load, consent } => loader.commit(load.id, consent, report)?,
        Work::CommitAll(loads) => {
            for load in loads {
                loader.commit(load.id, Consent::default(), report)?;
            }
        }
        Work::Correct { load, cell } => loader.correct(&load, cell)?,
        Work::Discard(load) => {
            loader.discard(load.id)?;
            return Ok(Done::Discarded(load.id));
        }
        Work::Undo(load) => {
            let rows = loader.undo(load.id)?.removed;
            return Ok(Done::Undone { rows });
        }
        Work::SetAside(item) => return Ok(Done::SetAside(loader.set_aside(&item)?)),
    }
    Ok(Done::Reported)
}
