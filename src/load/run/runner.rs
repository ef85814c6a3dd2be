//! Runs jobs in order and in groups, tries again after outages, and archives what was committed.

use super::conclude::conclude;
use super::report::{OnHold, Outcome, Report};
use super::turn::{RunState, Turn, skipped};
use crate::control::Entries;
use crate::crash::crash_point;
use crate::error::{Error, Result};
use crate::ledger::Load;
use crate::load::archive::{Recovery, finish_loads, retire_past_holds};
use crate::load::claims::Claims;
use crate::load::commit::{Goal, outdated_holds};
use crate::load::context::Context;
use crate::load::inbox::{Blockers, Job};
use crate::load::policy::Consent;
use crate::load::retry::Retries;
use crate::load::stage::{EarlyWrites, StopKind};
use crate::target::Target;

use std::time::{Duration, Instant};

/// Small files share one sync to disk, up to this many and for this long.
const GROUP_FILES: usize = 200;
const GROUP_TIME: Duration = Duration::from_millis(500);

/// One run. Whatever way it ends, it leaves no claim and no early write behind.
pub struct Runner<'a> {
    run_state: RunState<'a>,
    tell: &'a mut dyn FnMut(Report),
    blockers: Blockers,
}

/// How a group of jobs ended.
enum Group {
    /// There is a report for each job that is done. The error, if any, stopped the next one.
    Saved(Vec<Report>, Option<Error>),
    /// The database did not keep the group. The reports say what its jobs would have come to.
    Lost(Vec<Report>, Error),
}

/// Whose unfinished loads are seen to.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    ThisRun,
    AllRuns,
}

impl<'a> Runner<'a> {
    pub fn new(
        context: &'a Context,
        target: &'a mut dyn Target,
        tell: &'a mut dyn FnMut(Report),
    ) -> Self {
        let run_state = RunState {
            context,
            target,
            claims: Claims::default(),
            early: EarlyWrites::default(),
            retries: Retries::default(),
            rejects: None,
        };
        Self {
            run_state,
            tell,
            blockers: Blockers::default(),
        }
    }

    pub fn run(mut self, mut jobs: &[Job], goal: &Goal) -> Result<()> {
        // How many of the next jobs go one to a group.
        let mut alone: usize = 0;
        while !jobs.is_empty() {
            self.run_state.context.progress.check()?;
            let most = if alone > 0 { 1 } else { GROUP_FILES };
            let blockers_before = self.blockers.clone();
            let (reports, error) = match self.run_group(jobs, most, goal) {
                Group::Saved(reports, error) => (reports, error),
                Group::Lost(reports, error) => {
                    self.blockers = blockers_before;
                    match error {
                        // One of them is to blame, and only going one by one shows which.
                        Error::Database(_) if reports.len() > 1 => {
                            alone = reports.len();
                            continue;
                        }
                        Error::Database(problem) => {
                            (vec![self.blame(&jobs[0], reports, &problem)?], None)
                        }
                        other => (Vec::new(), Some(other)),
                    }
                }
            };
            jobs = &jobs[reports.len()..];
            alone = alone.saturating_sub(reports.len());

            if !reports.is_empty() {
                self.archive_and_report(reports, Scope::ThisRun)?;
                self.run_state.retries = Retries::default();
            }
            if let Some(error) = error {
                self.run_state
                    .retries
                    .wait(error, &self.run_state.context.progress)?;
            }
        }
        Ok(())
    }

    /// Commits a load that was staged earlier.
    pub fn commit(mut self, load: &Load, consent: Consent, entries: &Entries) -> Result<()> {
        let claimed = self
            .run_state
            .claims
            .take_sources(self.run_state.target, load);
        let decided = claimed.and_then(|()| {
            let outdated =
                outdated_holds(self.run_state.context, self.run_state.target, entries, load)?;
            self.run_state
                .decide(load, &Goal::Commit(consent), &outdated)
        });
        let report_as = |outcome, why| {
            let mut report = Report::of_load(&self.run_state.context.config, load, outcome, why);
            report.load = None;
            report
        };
        let report = match decided {
            Ok(report) => report,
            Err(Error::Later(why)) => report_as(Outcome::Skipped, why),
            Err(Error::Refused(why)) => {
                let mut report = report_as(Outcome::Held, why);
                report.on_hold = OnHold::DoesNotRun;
                report
            }
            Err(Error::Database(why)) => report_as(Outcome::Failed, why),
            Err(error) => return Err(error),
        };
        self.archive_and_report(vec![report], Scope::ThisRun)
    }

    /// Does what crashed or interrupted runs left undone.
    pub fn finish_earlier_runs(mut self) -> Result<()> {
        retire_past_holds(self.run_state.context, self.run_state.target)?;
        self.archive_and_report(Vec::new(), Scope::AllRuns)
    }

    /// Runs the first of `jobs`, and up to `most` in all if they may share its sync to disk.
    fn run_group(&mut self, jobs: &[Job], most: usize, goal: &Goal) -> Group {
        let shares_syncs = match self.run_state.target.begin_group() {
            Ok(shares_syncs) => shares_syncs,
            Err(error) => return Group::Saved(Vec::new(), Some(error)),
        };
        let started = Instant::now();
        let mut reports = Vec::new();
        let mut stopped_by = None;
        for next in 0..jobs.len().min(most) {
            match self.run_job(&jobs[next..], goal) {
                Ok(report) => reports.push(report),
                Err(error) => stopped_by = Some(error),
            }
            if stopped_by.is_some() || !shares_syncs || started.elapsed() > GROUP_TIME {
                break;
            }
        }

        let saved = self
            .run_state
            .context
            .despite_cancel(self.run_state.target, |target| target.end_group());
        crash_point("committed");
        match saved {
            Ok(()) => Group::Saved(reports, stopped_by),
            Err(error) => Group::Lost(reports, stopped_by.unwrap_or(error)),
        }
    }

    /// Runs the first of `jobs`. The others are looked at for writing early.
    fn run_job(&mut self, jobs: &[Job], goal: &Goal) -> Result<Report> {
        let job = &jobs[0];
        let Some(request) = job.request() else {
            let turn = self.run_state.run_job(job, goal)?;
            return Ok(self.note_if_stuck(job, turn));
        };

        let RunState {
            context,
            target,
            claims,
            early,
            ..
        } = &mut self.run_state;
        let upcoming = jobs
            .iter()
            .take_while(|job| may_start_early(job, &self.blockers));
        early.start(context, *target, claims, upcoming.filter_map(Job::request));

        let turn = match self.blockers.obstacle_to(job) {
            Some(obstacle) => Ok(Turn::of(skipped(job.items(), obstacle.message()))),
            None => self.run_state.run_job(job, goal),
        };
        let went_through = turn
            .as_ref()
            .is_ok_and(|turn| turn.report.outcome.went_through());
        let RunState {
            context,
            target,
            early,
            ..
        } = &mut self.run_state;
        early.end_turn(context, *target, request, went_through);
        Ok(self.note_if_stuck(job, turn?))
    }

    fn note_if_stuck(&mut self, job: &Job, turn: Turn) -> Report {
        if !turn.clears_the_way {
            self.blockers.add(job);
        }
        turn.report
    }

    /// Records the failure of a job that lost its group although it was alone in it.
    fn blame(&mut self, job: &Job, reports: Vec<Report>, problem: &str) -> Result<Report> {
        let own_failure = reports
            .into_iter()
            .find(|report| report.outcome == Outcome::Failed);
        let why = match own_failure {
            Some(report) => report.message,
            None => format!("the commit failed and changed nothing: {problem}"),
        };
        let report = self.run_state.stop(job, StopKind::Failed, why)?;
        Ok(self.note_if_stuck(job, Turn::of(report)))
    }

    /// Archives what was committed, lets go of the files, runs the hooks and passes the reports on.
    fn archive_and_report(&mut self, reports: Vec<Report>, scope: Scope) -> Result<()> {
        let RunState {
            context,
            target,
            claims,
            early,
            retries,
            rejects,
        } = &mut self.run_state;
        context.progress.step("archiving");
        let is_wanted = |claims: &Claims, load: &Load| {
            !early.has_load(load.id) && (scope == Scope::AllRuns || claims.has_a_source_of(load))
        };
        let recovered = retries.run(&context.progress, || {
            context.despite_cancel(*target, |target| {
                finish_loads(context, target, claims, rejects.take(), is_wanted)
            })
        });
        // A hook may well run Landfall on the same file.
        claims.release_except(*target, |name| early.has_file(name));

        match recovered {
            Ok(recovery) => conclude(context, *target, reports, recovery, self.tell),
            Err(error) => {
                conclude(context, *target, reports, Recovery::default(), self.tell)?;
                Err(error)
            }
        }
    }
}

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        let RunState {
            context,
            target,
            claims,
            early,
            ..
        } = &mut self.run_state;
        early.give_up_all(context, *target, "the run ended before its turn");
        claims.release_all(*target);
    }
}

/// Nothing is written early past a file that makes its entry's later ones wait.
fn may_start_early(job: &Job, blockers: &Blockers) -> bool {
    match job {
        Job::Load(_) => blockers.obstacle_to(job).is_none(),
        Job::Stop(_) => job.ordered_entry().is_none(),
    }
}
