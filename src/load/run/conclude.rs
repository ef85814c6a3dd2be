//! The last word on each file: where it was archived, its hook, its line in the log, its report.

use super::hooks::Hook;
use super::report::{OnHold, Outcome, Report};
use crate::error::{Error, Result};
use crate::ledger::{Load, State, updates};
use crate::load::archive::Recovery;
use crate::load::context::Context;
use crate::target::Target;

/// Passes on every one of `reports`, whatever goes wrong. Then it sees to the loads of `recovery`
/// that earlier runs committed.
pub(super) fn conclude(
    context: &Context,
    target: &mut dyn Target,
    reports: Vec<Report>,
    mut recovery: Recovery,
    tell: &mut dyn FnMut(Report),
) -> Result<()> {
    let mut hooks = Hooks {
        context,
        target,
        trouble: None,
    };
    for mut report in reports {
        let id = report.load.as_ref().map(|load| load.id);
        if let Some(index) = recovery.loads.iter().position(|load| Some(load.id) == id) {
            let load = recovery.loads.remove(index);
            hooks.after_archiving(&mut report, load, &recovery);
        } else if report.outcome.needs_operator() {
            match report.on_hold {
                OnHold::Runs => hooks.run(Hook::OnHold, &mut report),
                OnHold::OnceFor(load) => hooks.run_if_due(Hook::OnHold, load, &mut report),
                OnHold::DoesNotRun => {}
            }
        }
        report.log();
        tell(report);
    }

    for load in std::mem::take(&mut recovery.loads) {
        let is_unarchived = recovery.problems.contains_key(&load.id);
        let waits_for_its_zip =
            !is_unarchived && load.sources.iter().any(|source| source.is_pending);
        if waits_for_its_zip && !load.is_hook_due {
            continue;
        }
        let mut report = Report::of_commit(&context.config, &load, &load.table);
        if load.state != State::Committed {
            report.add(&format!("since {}", load.state.name()));
        }
        hooks.after_archiving(&mut report, load, &recovery);
        report.log();
        // The commit was an earlier run's. Only a file that is stuck is this one's to report.
        if is_unarchived {
            tell(report);
        }
    }
    hooks.trouble.map_or(Ok(()), Err)
}

struct Hooks<'a> {
    context: &'a Context,
    target: &'a mut dyn Target,
    /// What ends the run, once all reports are out.
    trouble: Option<Error>,
}

impl Hooks<'_> {
    /// Brings the report of a commit up to date. `on_commit` waits until the file is archived.
    fn after_archiving(&mut self, report: &mut Report, load: Load, recovery: &Recovery) {
        let id = load.id;
        let problem = recovery.problems.get(&id);
        let is_due = load.is_hook_due && load.state == State::Committed && problem.is_none();
        if let Some(problem) = problem.cloned().or(load.note.clone()) {
            report.outcome = Outcome::Unarchived;
            report.add(&problem);
        }
        report.load = Some(load);

        if !is_due {
            return;
        }
        if Hook::OnCommit.is_set(&self.context.config) {
            self.run_if_due(Hook::OnCommit, id, report);
        } else if let Err(error) = updates::take_hook(self.target, id) {
            // It has been taken out of the settings since, and nothing is owed any more.
            self.trouble = Some(error);
        }
    }

    /// A hook that is not started stays due, for a later run.
    fn run_if_due(&mut self, hook: Hook, load: i64, report: &mut Report) {
        if !self.may_start(hook) {
            return;
        }
        match updates::take_hook(self.target, load) {
            Ok(true) => self.run(hook, report),
            Ok(false) => {}
            Err(error) => self.trouble = Some(error),
        }
    }

    fn run(&mut self, hook: Hook, report: &mut Report) {
        let Context {
            config, progress, ..
        } = self.context;
        if self.may_start(hook)
            && let Some(problem) = hook.run(config, report, progress)
        {
            report.add(&problem);
            if progress.is_cancelled() {
                self.trouble = Some(Error::Cancelled);
            }
        }
    }

    fn may_start(&mut self, hook: Hook) -> bool {
        if !hook.is_set(&self.context.config) {
            return false;
        }
        if self.context.progress.is_cancelled() {
            self.trouble = Some(Error::Cancelled);
            return false;
        }
        true
    }
}
