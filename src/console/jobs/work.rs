//! The jobs that change the database or move a file.

use super::job::Work;
use super::reply::{Done, Reply, Tally};
use super::worker::{Assignment, Worker};
use crate::error::{Error, Result};
use crate::load::{Consent, Goal, Report, Session};
use crate::progress::Progress;

/// Passes each report on as it comes, and counts them for the last word.
pub fn perform(work: Work, assignment: &Assignment, worker: &mut Worker) -> Reply {
    let mut tally = Tally::default();
    if assignment.progress.is_cancelled() {
        return Reply::WorkEnded(tally, Err(Error::Cancelled));
    }
    let mut report = |report: Report| {
        tally.count(report.outcome);
        let sources = report
            .load
            .iter()
            .flat_map(|load| &load.sources)
            .map(|source| Session::source_of(&assignment.config, source))
            .collect();
        assignment.tell(Reply::Report(report, sources));
    };
    let result = worker.with_loader(assignment, |loader| {
        carry_out(work, loader, &assignment.progress, &mut report)
    });
    if let Ok(Done::Undone { .. }) = result {
        tally.undone += 1;
    }
    Reply::WorkEnded(tally, result)
}

fn carry_out(
    work: Work,
    loader: &mut Session,
    progress: &Progress,
    report: &mut dyn FnMut(Report),
) -> Result<Done> {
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
        Work::Reload { load, with } => {
            let load = loader.ledger.load(load)?;
            let entries = loader.entries()?;
            let request = loader.reload_request(&load, &entries, with)?;
            loader.run_request(request, Goal::Stage, report)?;
        }
        Work::Commit { load, consent } => loader.commit(load.id, consent, report)?,
        Work::CommitAll(loads) => {
            for load in loads {
                progress.check()?;
                loader.commit(load.id, Consent::default(), report)?;
            }
        }
        Work::Correct {
            load,
            part,
            correction,
        } => loader.correct(
            &load,
            part,
            correction.line,
            &correction.column,
            &correction.old,
            &correction.new,
        )?,
        Work::Discard(load) => {
            loader.discard(load.id)?;
            return Ok(Done::Discarded(load.id));
        }
        Work::Undo(load) => {
            let (_, rows) = loader.undo(load.id)?;
            return Ok(Done::Undone { rows });
        }
        Work::SetAside { item, open_load } => {
            if let Some(load) = open_load {
                loader.discard(load)?;
            }
            return Ok(Done::SetAside(crate::landing::set_aside(
                &loader.config,
                &item.file,
            )?));
        }
    }
    Ok(Done::Reported)
}
