//! One job's turn: from its files to a report, short of archiving.

use super::report::{OnHold, Outcome, Report};
use crate::control::{self, Entry};
use crate::error::{Error, Result};
use crate::ledger::{Event, Load, State};
use crate::load::archive::GatheredRejects;
use crate::load::claims::Claims;
use crate::load::closing::close_now;
use crate::load::commit::{Decision, Goal, changed_source, decide};
use crate::load::context::Context;
use crate::load::inbox::{Item, Job, Obstacle, Request, Wait};
use crate::load::policy::Hold;
use crate::load::retry::Retries;
use crate::load::stage::{
    EarlyWrites, StageOutcome, Staged, StopKind, abandon, record_stop, stage,
};
use crate::target::Target;
use std::time::Duration;

/// A file that nobody named is committed only once it has been left alone this long.
const QUIET: Duration = Duration::from_millis(300);

/// What a run carries from one turn to the next.
pub(super) struct RunState<'a> {
    pub context: &'a Context,
    pub target: &'a mut dyn Target,
    pub claims: Claims,
    pub early: EarlyWrites,
    pub retries: Retries,
    /// The rejects that were gathered while the last load was staged.
    pub rejects: Option<GatheredRejects>,
}

pub(super) struct Turn {
    pub report: Report,
    /// Its entry's later files may follow it.
    pub clears_the_way: bool,
}

impl RunState<'_> {
    /// An error is one that stops the run. Any other becomes the report.
    pub fn run_job(&mut self, job: &Job, goal: &Goal) -> Result<Turn> {
        let request = match job {
            Job::Load(request) => request,
            Job::Stop(stop) => {
                let message = stop.obstacle.message();
                return Ok(Turn::of(match stop.obstacle {
                    Obstacle::HeldByItself(_) | Obstacle::HeldByOthers(_) => {
                        self.stop(job, StopKind::Held, message)?
                    }
                    Obstacle::Unmatched(_) => {
                        Report::of_items(job.items(), Outcome::Unmatched, message)
                    }
                    Obstacle::Arriving(_) | Obstacle::Behind(_) => skipped(job.items(), message),
                }));
            }
        };
        match self.stage_and_decide(request, goal) {
            Ok(turn) => Ok(turn),
            Err(Error::Refused(why)) => Ok(Turn::of(self.stop(job, StopKind::Held, why)?)),
            Err(Error::Database(why)) => Ok(Turn::of(self.stop(job, StopKind::Failed, why)?)),
            Err(Error::Later(why)) => {
                self.abandon(request, &why);
                Ok(Turn::of(skipped(job.items(), why)))
            }
            Err(error) => {
                self.abandon(request, &error.to_string());
                Err(error)
            }
        }
    }

    /// Reviews a staged load, and commits it if that is the goal.
    pub fn decide(&mut self, load: &Load, goal: &Goal, outdated: &[Hold]) -> Result<Report> {
        let config = &self.context.config;
        let decision = decide(
            self.context,
            self.target,
            &mut self.retries,
            load,
            goal,
            outdated,
        )?;
        let mut report = Report::of_decision(config, &decision);
        if decision.load.state == State::Committed
            && let Err(problem) = self.save_added_columns(&decision)
        {
            report.add(&format!("the entry was not updated: {problem}"));
        }
        Ok(report)
    }

    /// Records that `job` was held or failed, and reports it.
    pub fn stop(&mut self, job: &Job, kind: StopKind, why: String) -> Result<Report> {
        let recorded = self.context.despite_cancel(self.target, |target| {
            record_stop(self.context, target, &mut self.claims, job, kind, &why)
        });
        let outcome = match kind {
            StopKind::Held => Outcome::Held,
            StopKind::Failed => Outcome::Failed,
        };
        let mut report = Report::of_items(job.items(), outcome, why);
        match recorded {
            Ok(Some(load)) => report.on_hold = OnHold::OnceFor(load),
            Ok(None) => {}
            Err(error) if error.stops_the_run() => return Err(error),
            // A colleague has the file, or the same fault is in the way. The report still stands.
            Err(_) => {}
        }
        Ok(report)
    }

    fn stage_and_decide(&mut self, request: &Request, goal: &Goal) -> Result<Turn> {
        let staging = stage(
            self.context,
            self.target,
            &mut self.claims,
            &mut self.early,
            request,
        );
        let Staged { mut load, rejects } = match staging {
            Ok(StageOutcome::Done(staged)) => *staged,
            Ok(StageOutcome::AlreadyCommitted(load)) => {
                let report = skipped(&request.items, format!("already committed as load {load}"));
                return Ok(Turn {
                    report,
                    clears_the_way: true,
                });
            }
            // A refusal may only mean that half of the file is still to come.
            Err(Error::Refused(_)) if self.is_still_arriving(request)? => return Err(arriving()),
            Err(error) => return Err(error),
        };
        if self.is_still_arriving(request)? {
            close_now(
                self.target,
                &mut load,
                Event::Discarded("it was still arriving"),
            )?;
            return Err(arriving());
        }

        self.rejects = rejects;
        let outdated = changed_source(&self.context.config, &load);
        Ok(Turn::of(self.decide(&load, goal, outdated.as_slice())?))
    }

    /// Waits out what is left of `QUIET`, and sees whether a file has changed meanwhile.
    fn is_still_arriving(&self, request: &Request) -> Result<bool> {
        let unnamed: Vec<&Item> = request.all_items().filter(|item| !item.is_named).collect();
        let Some(quiet_for) = unnamed.iter().map(|item| item.file.stamp.quiet_for()).min() else {
            return Ok(false);
        };
        let wanted = QUIET.min(self.context.config.settle);
        self.context
            .progress
            .pause(wanted.saturating_sub(quiet_for))?;
        Ok(!unnamed.iter().all(|item| item.is_unchanged()))
    }

    /// What cannot be dropped now is dropped by the next run.
    fn abandon(&mut self, request: &Request, why: &str) {
        let dropped = self.context.despite_cancel(self.target, |target| {
            abandon(self.context, target, &mut self.claims, request, why)
        });
        dropped.ok();
    }

    /// Writes the columns that `add_new_columns` gave the table into the control file too.
    fn save_added_columns(&self, decision: &Decision) -> Result<()> {
        let Decision {
            detail,
            entry: used,
            ..
        } = decision;
        if detail.added.is_empty() {
            return Ok(());
        }
        let path = &self.context.config.control;
        let saved = control::file::read(path)?.entries;
        let is_its = |entry: &&Entry| entry.name() == used.name() && entry.pattern == used.pattern;
        let old = match saved.iter().find(is_its) {
            Some(old) if !old.columns.is_empty() => old,
            // An entry without columns takes them from its table.
            _ => return Ok(()),
        };
        let mut new = old.clone();
        for column in &used.columns {
            let is_known = old.columns.iter().any(|known| known.name == column.name);
            if detail.added.contains(&column.name) && !is_known {
                new.columns.push(column.clone());
            }
        }
        control::file::save(path, Some(old), &new)?;
        Ok(())
    }
}

impl Turn {
    pub fn of(report: Report) -> Self {
        Self {
            clears_the_way: report.outcome.went_through(),
            report,
        }
    }
}

pub(super) fn skipped(items: &[Item], why: String) -> Report {
    Report::of_items(items, Outcome::Skipped, why)
}

fn arriving() -> Error {
    Error::Later(Wait::Settling.to_string())
}
