//! Takes files through their whole life, one after another, and reports on each.

use super::archive::Whose;
use super::commit::Decision;
use super::jobs::Job;
use super::{Consent, Item, Outcome, Report, Request, Session, Status, hooks};
use crate::control::{Entry, Mode};
use crate::error::{Error, Result};
use crate::landing::Stamp;
use crate::ledger::{State, Which};
use std::collections::HashMap;
use std::time::{Duration, Instant};

/// A file that nobody named is only committed after it has been left alone this long, whatever its timestamp says.
const QUIET: Duration = Duration::from_millis(300);
/// Small files share one sync to disk, up to this many and for this long.
const GROUP: (usize, Duration) = (200, Duration::from_millis(500));

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Goal {
    Stage,
    Commit(Consent),
}

impl Session {
    /// Loads `chosen`, listed after `finish_earlier_runs`. `waiting` is the whole landing folder, where an entry may want several files at once.
    pub fn run(
        &mut self,
        chosen: Vec<Item>,
        waiting: &[Item],
        goal: Goal,
        report: &mut dyn FnMut(Report),
    ) -> Result<()> {
        let jobs = self.jobs(chosen, waiting)?;
        self.run_jobs(jobs, goal, report)
    }

    /// Stages `item` afresh, with the files that belong to it, by `edited` where that is not its saved entry.
    pub fn restage(
        &mut self,
        item: Item,
        waiting: &[Item],
        edited: Option<Entry>,
        widens: bool,
        report: &mut dyn FnMut(Report),
    ) -> Result<()> {
        let mut jobs = self.jobs(vec![item], waiting)?;
        for job in &mut jobs {
            if let Job::Load(request) = job {
                (request.edited, request.widens, request.afresh) = (edited.clone(), widens, true);
            }
        }
        self.run_jobs(jobs, Goal::Stage, report)
    }

    /// Stages one request, such as a reload, and commits it if that is the goal.
    pub fn run_request(
        &mut self,
        request: Request,
        goal: Goal,
        report: &mut dyn FnMut(Report),
    ) -> Result<()> {
        self.run_jobs(vec![Job::Load(Box::new(request))], goal, report)
    }

    pub fn commit(
        &mut self,
        id: i64,
        consent: Consent,
        report: &mut dyn FnMut(Report),
    ) -> Result<()> {
        let load = self.ledger.load(id)?;
        let decided = self
            .claim_sources(&load)
            .and_then(|()| self.decide(&load, Some(consent)))
            .map(|decision| self.announce(&decision));
        let reports = decided
            .or_else(|error| Report::of_error(load.files(), error))
            .map(|report| vec![report]);
        self.wind_up(reports, report)
    }

    /// Does what crashed or interrupted runs left undone.
    pub fn finish_earlier_runs(&mut self, report: &mut dyn FnMut(Report)) -> Result<()> {
        let recovered = self.recover(Whose::Anyones, "interrupted");
        self.release();
        for (id, problem) in recovered? {
            let load = self.ledger.load(id)?;
            report(Report {
                load: Some(load.clone()),
                is_old_news: true,
                ..Report::new(load.files(), Outcome::Unarchived, problem.to_string())
            });
        }
        Ok(())
    }

    fn announce(&self, decision: &Decision) -> Report {
        let mut report = Report::of_decision(decision);
        if let Some(problem) = (report.outcome == Outcome::Committed)
            .then(|| self.save_added_columns(&decision.detail).err())
            .flatten()
        {
            report.message += &format!("; the entry was not updated: {problem}");
        }
        report
    }

    fn run_jobs(
        &mut self,
        jobs: Vec<Job>,
        goal: Goal,
        report: &mut dyn FnMut(Report),
    ) -> Result<()> {
        let ran = self.run_in_groups(&jobs, goal, report);
        self.stop_ahead();
        ran
    }

    fn run_in_groups(
        &mut self,
        jobs: &[Job],
        goal: Goal,
        report: &mut dyn FnMut(Report),
    ) -> Result<()> {
        // By entry: the file that its later ones must not overtake.
        let mut stuck = HashMap::new();
        let (mut next, mut alone_until) = (0, 0);
        while next < jobs.len() {
            let before = stuck.clone();
            let most = if next < alone_until { 1 } else { GROUP.0 };
            let (mut reports, mut tried) = (Vec::new(), 0);
            let mut ended = self.patiently(|session| {
                (reports, tried, stuck) = (Vec::new(), 0, before.clone());
                session.run_group(
                    &jobs[next..],
                    most,
                    goal,
                    &mut stuck,
                    &mut reports,
                    &mut tried,
                )
            });
            // The group's transaction failed as a whole, so nothing of it stands: find the file to blame.
            if let Err(Error::Database(problem)) = &ended {
                if tried > 1 {
                    (alone_until, stuck) = (next + tried, before);
                    continue;
                }
                let failed = |request: &Request| {
                    Report::new(
                        request.label(),
                        Outcome::Failed,
                        format!("the commit failed and changed nothing: {problem}"),
                    )
                };
                if let Job::Load(request) = &jobs[next] {
                    stuck.insert(request.entry.name().to_owned(), request.label());
                    reports = vec![reports.pop().unwrap_or_else(|| failed(request))];
                }
                ended = Ok(());
            }
            next += tried.max(1);
            self.wind_up(Ok(reports), report)?;
            ended?;
        }
        Ok(())
    }

    /// Runs the first of `jobs`, and as many more as may share its sync to disk. `reports` gets only what is durable.
    fn run_group(
        &mut self,
        jobs: &[Job],
        most: usize,
        goal: Goal,
        stuck: &mut HashMap<String, String>,
        reports: &mut Vec<Report>,
        tried: &mut usize,
    ) -> Result<()> {
        self.progress.check()?;
        let (shares_syncs, started) = (self.ledger.target.begin_group()?, Instant::now());
        let mut ended = Ok(());
        for (index, job) in jobs.iter().enumerate().take(most) {
            *tried += 1;
            match job {
                Job::Report(report) => reports.push(Report::clone(report)),
                Job::Load(request) => {
                    let upcoming = jobs[index..].iter().filter_map(Job::request);
                    self.look_ahead(
                        upcoming.take_while(|request| !stuck.contains_key(request.entry.name())),
                    );
                    let report = self.run_one(request, goal, stuck);
                    self.pass(
                        request,
                        report
                            .as_ref()
                            .is_ok_and(|report| report.outcome.went_through()),
                    );
                    ended = report.map(|report| reports.push(report));
                }
            }
            if ended.is_err() || !shares_syncs || started.elapsed() > GROUP.1 {
                break;
            }
        }
        let written = self.despite_cancel(|session| session.ledger.target.end_group());
        crate::crash::crash_point("committed");
        if written.is_err() {
            reports.retain(|report| report.outcome == Outcome::Failed);
        }
        ended.and(written)
    }

    fn run_one(
        &mut self,
        request: &Request,
        goal: Goal,
        stuck: &mut HashMap<String, String>,
    ) -> Result<Report> {
        let (entry, label) = (&request.entry, request.label());
        let keeps_order = entry.mode != Mode::Append && request.items[0].mends.is_none();
        if let Some(first) = stuck.get(entry.name()).filter(|_| keeps_order) {
            return Ok(Report::new(
                label,
                Outcome::Skipped,
                format!("waits for {first}, which comes first"),
            ));
        }
        let report = self.take_through(request, goal).or_else(|error| {
            let note = error.to_string();
            _ = self.despite_cancel(|session| session.abandon(request, &note));
            Report::of_error(label.clone(), error)
        })?;
        if keeps_order && !report.outcome.went_through() && !self.is_loaded(&request.items[0])? {
            stuck.insert(entry.name().to_owned(), label);
        }
        Ok(report)
    }

    fn take_through(&mut self, request: &Request, goal: Goal) -> Result<Report> {
        let unnamed = || {
            request
                .items
                .iter()
                .chain(&request.obsolete)
                .filter(|item| !item.is_named)
        };
        if let Some(Status::Arriving(why)) = unnamed()
            .map(|item| &item.status)
            .find(|status| matches!(status, Status::Arriving(_)))
        {
            return Err(Error::Later(why.clone()));
        }
        let staged = self.stage(request);
        // Even a refusal may only mean that half of the file is still to come.
        if !matches!(&staged, Err(error) if !matches!(error, Error::Refused(_))) {
            let quiet = unnamed()
                .map(|item| item.file.stamp.quiet_for())
                .min()
                .unwrap_or(QUIET);
            self.progress
                .pause(QUIET.min(self.config.settle).saturating_sub(quiet))?;
            if unnamed().any(|item| Stamp::of(&item.file.path) != Some(item.file.stamp)) {
                if let Ok(staged) = &staged {
                    self.transaction("loads", |session| {
                        session.close(&staged.load, State::Discarded, "it was still arriving")
                    })?;
                }
                return Err(Error::Later("still arriving".into()));
            }
        }
        let staged = staged?;
        let decision = self.decide(
            &staged.load,
            if let Goal::Commit(consent) = goal {
                Some(consent)
            } else {
                None
            },
        )?;
        Ok(Report {
            is_old_news: !staged.is_new && decision.load.state == staged.load.state,
            ..self.announce(&decision)
        })
    }

    /// Drops what this session half staged for `request`.
    fn abandon(&mut self, request: &Request, note: &str) -> Result<()> {
        let item = &request.items[0];
        self.claim(&item.file.name)?;
        let mut loads = self.ledger.loads(Which::Named(item.own_name()))?;
        loads.retain(|load| {
            load.state == State::Staging
                && load
                    .sources
                    .iter()
                    .any(|source| item.is(&self.config, source))
        });
        loads.iter().try_for_each(|load| {
            self.transaction("loads", |session| session.close(load, State::Failed, note))
        })
    }

    /// Archives what was committed, lets go of the files, runs the hooks and passes the reports on.
    fn wind_up(
        &mut self,
        reports: Result<Vec<Report>>,
        report: &mut dyn FnMut(Report),
    ) -> Result<()> {
        self.progress.step("archiving");
        let note = if self.progress.is_cancelled() {
            "cancelled"
        } else {
            "interrupted"
        };
        let mut reports = reports;
        let archived = self.despite_cancel(|session| {
            let problems = session.recover(Whose::Own, note)?;
            for own in reports
                .iter_mut()
                .flatten()
                .filter(|own| own.outcome == Outcome::Committed)
            {
                let Some(load) = &mut own.load else { continue };
                *load = session.ledger.load(load.id)?;
                if let Some(problem) = problems
                    .iter()
                    .find(|(id, _)| *id == load.id)
                    .map(|(_, problem)| problem.to_string())
                    .or(load.note.clone())
                {
                    (own.outcome, own.message) =
                        (Outcome::Unarchived, format!("{}; {problem}", own.message));
                }
            }
            Ok(())
        });
        self.release();
        for mut own in reports? {
            own.message.extend(
                Some(&own)
                    .filter(|own| !own.is_old_news)
                    .and_then(|own| hooks::run(&self.config, own))
                    .map(|problem| format!("; {problem}")),
            );
            tracing::info!(file = ?own.file, load = own.load.as_ref().map(|load| load.id), "{}: {}", own.outcome.name(), crate::words::visible(&own.message));
            report(own);
        }
        archived
    }
}
