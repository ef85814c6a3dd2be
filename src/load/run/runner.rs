//! Runs jobs in order and in groups, tries again after outages, and archives what was committed.

use super::conclude::conclude;
use super::report::{Outcome, Report};
use super::turn::{Turn, Turns, skipped};
use crate::crash::crash_point;
use crate::error::{Error, Result};
use crate::ledger::Load;
use crate::load::archive::{Recovery, finish_loads, retire_past_holds};
use crate::load::claims::Claims;
use crate::load::commit::Goal;
use crate::load::context::Context;
use crate::load::inbox::{Job, Obstacle};
use crate::load::policy::{Consent, Hold};
use crate::load::retry::Retries;
use crate::load::stage::{EarlyWrites, StopKind};
use crate::target::Target;
use std::collections::HashMap;
use std::time::{Duration, Instant};

/// Small files share one sync to disk, up to this many and for this long.
const GROUP_FILES: usize = 200;
const GROUP_TIME: Duration = Duration::from_millis(500);

/// One run. Whatever way it ends, it leaves no claim and no early write behind.
pub struct Runner<'a> {
    turns: Turns<'a>,
    tell: &'a mut dyn FnMut(Report),
    /// By entry: the file that its later ones must not overtake.
    stuck: HashMap<String, String>,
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
enum Whose {
    ThisRuns,
    Anyones,
}

impl<'a> Runner<'a> {
    pub fn new(
        context: &'a Context,
        target: &'a mut dyn Target,
        tell: &'a mut dyn FnMut(Report),
    ) -> Self {
        let turns = Turns {
            context,
            target,
            claims: Claims::default(),
            early: EarlyWrites::default(),
            retries: Retries::default(),
            rejects: None,
        };
        Self {
            turns,
            tell,
            stuck: HashMap::new(),
        }
    }

    pub fn run(mut self, mut jobs: &[Job], goal: &Goal) -> Result<()> {
        // How many of the next jobs go one to a group.
        let mut alone: usize = 0;
        while !jobs.is_empty() {
            self.turns.context.progress.check()?;
            let most = if alone > 0 { 1 } else { GROUP_FILES };
            let stuck_before = self.stuck.clone();
            let (reports, error) = match self.run_group(jobs, most, goal) {
                Group::Saved(reports, error) => (reports, error),
                Group::Lost(reports, error) => {
                    self.stuck = stuck_before;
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
                self.archive_and_report(reports, Whose::ThisRuns)?;
                self.turns.retries = Retries::default();
            }
            if let Some(error) = error {
                self.turns
                    .retries
                    .wait(error, &self.turns.context.progress)?;
            }
        }
        Ok(())
    }

    /// Commits a load that was staged earlier.
    pub fn commit(
        mut self,
        load: &Load,
        consent: Consent,
        changed_entry: Option<Hold>,
    ) -> Result<()> {
        let claimed = self.turns.claims.take_sources(self.turns.target, load);
        let decided = claimed.and_then(|()| {
            self.turns
                .decide(load, &Goal::Commit(consent), changed_entry)
        });
        let report_as = |outcome, why| {
            let mut report = Report::of_load(&self.turns.context.config, load, outcome, why);
            report.load = None;
            report
        };
        let report = match decided {
            Ok(report) => report,
            Err(Error::Later(why)) => report_as(Outcome::Skipped, why),
            Err(Error::Refused(why)) => report_as(Outcome::Held, why),
            Err(Error::Database(why)) => report_as(Outcome::Failed, why),
            Err(error) => return Err(error),
        };
        self.archive_and_report(vec![report], Whose::ThisRuns)
    }

    /// Does what crashed or interrupted runs left undone.
    pub fn finish_earlier_runs(mut self) -> Result<()> {
        retire_past_holds(self.turns.context, self.turns.target)?;
        self.archive_and_report(Vec::new(), Whose::Anyones)
    }

    /// Runs the first of `jobs`, and up to `most` in all if they may share its sync to disk.
    fn run_group(&mut self, jobs: &[Job], most: usize, goal: &Goal) -> Group {
        let shares_syncs = match self.turns.target.begin_group() {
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
            .turns
            .context
            .despite_cancel(self.turns.target, |target| target.end_group());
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
            let turn = self.turns.take(job, goal)?;
            return Ok(self.note_if_stuck(job, turn));
        };

        let Turns {
            context,
            target,
            claims,
            early,
            ..
        } = &mut self.turns;
        let upcoming = jobs
            .iter()
            .take_while(|job| may_start_early(job, &self.stuck));
        early.start(context, *target, claims, upcoming.filter_map(Job::request));

        let turn = match job.ordered_entry().and_then(|entry| self.stuck.get(entry)) {
            Some(first) => Ok(Turn::of(skipped(
                job.items(),
                Obstacle::Behind(first.clone()).message(),
            ))),
            None => self.turns.take(job, goal),
        };
        let went_through = turn
            .as_ref()
            .is_ok_and(|turn| turn.report.outcome.went_through());
        let Turns {
            context,
            target,
            early,
            ..
        } = &mut self.turns;
        early.end_turn(context, *target, request, went_through);
        Ok(self.note_if_stuck(job, turn?))
    }

    fn note_if_stuck(&mut self, job: &Job, turn: Turn) -> Report {
        if let Some(entry) = job.ordered_entry()
            && !turn.clears_the_way
        {
            let file = || turn.report.file.clone();
            self.stuck.entry(entry.to_owned()).or_insert_with(file);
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
        let report = self.turns.stop(job, StopKind::Failed, why)?;
        Ok(self.note_if_stuck(job, Turn::of(report)))
    }

    /// Archives what was committed, lets go of the files, runs the hooks and passes the reports on.
    fn archive_and_report(&mut self, reports: Vec<Report>, whose: Whose) -> Result<()> {
        let Turns {
            context,
            target,
            claims,
            early,
            retries,
            rejects,
        } = &mut self.turns;
        context.progress.step("archiving");
        let is_wanted = |claims: &Claims, load: &Load| {
            !early.has_load(load.id) && (whose == Whose::Anyones || claims.has_a_source_of(load))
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
        let Turns {
            context,
            target,
            claims,
            early,
            ..
        } = &mut self.turns;
        early.give_up_all(context, *target, "the run ended before its turn");
        claims.release_all(*target);
    }
}

/// Nothing is written early past a file that makes its entry's later ones wait.
fn may_start_early(job: &Job, stuck: &HashMap<String, String>) -> bool {
    match (job, job.ordered_entry()) {
        (_, None) => true,
        (Job::Load(_), Some(entry)) => !stuck.contains_key(entry),
        (Job::Stop(_), Some(_)) => false,
    }
}
