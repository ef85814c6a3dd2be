//! Commits a staged load, unless something holds it.

use super::holds::find_holds;
use super::pending::{AsStaged, PendingCommit};
use super::position::WaitsFor;
use super::undo::run_undo_sql;
use crate::control::Entry;
use crate::convert::Moment;
use crate::crash::crash_point;
use crate::error::{Error, Result, refuse};
use crate::ledger::{self, Commitment, Detail, Event, Load, State};
use crate::load::closing::close_now;
use crate::load::context::Context;
use crate::load::policy::{Consent, Hold};
use crate::load::retry::Retries;
use crate::load::statements::RawText;
use crate::target::change::{self, Effect};
use crate::target::{Target, Transaction};
use std::time::Instant;

/// How far a load is to be taken.
#[derive(Debug, Clone, PartialEq)]
pub enum Goal {
    Stage,
    Commit(Consent),
}

/// A load that is now staged, held, committed or failed.
pub struct Decision {
    pub load: Load,
    pub detail: Detail,
    pub entry: Entry,
    /// Those that the goal's consent does not lift.
    pub holds: Vec<Hold>,
}

/// What stays the same from one try at a commit to the next.
struct Attempt<'a> {
    context: &'a Context,
    reading: &'a AsStaged,
    goal: &'a Goal,
    outdated: &'a [Hold],
    started: Instant,
}

/// `outdated` are the holds that were found outside the database. The caller has claimed the
/// load's files, and archives them afterwards.
pub fn decide(
    context: &Context,
    target: &mut dyn Target,
    retries: &mut Retries,
    load: &Load,
    goal: &Goal,
    outdated: &[Hold],
) -> Result<Decision> {
    require_open(load)?;
    let step = match goal {
        Goal::Stage => "reviewing",
        Goal::Commit(_) => "committing",
    };
    context.progress.start(&load.files(), step, 0);
    let started = Instant::now();
    let reading = AsStaged::of(context, target, load)?;
    let attempt = Attempt {
        context,
        reading: &reading,
        goal,
        outdated,
        started,
    };

    let mut commit_was_sent = false;
    let decided = retries.run(&context.progress, || {
        let mut transaction = Transaction::begin(target, &load.table)?;
        let current = context.ledger.loads(transaction.target()).get(load.id)?;
        // The reply to the last try was lost. Now that this one has the table's lock, the ledger
        // says how that one ended.
        if commit_was_sent && current.state == State::Committed {
            return Ok((current, Vec::new()));
        }
        require_open(&current)?;
        let decided = attempt.hold_or_commit(&mut transaction, current)?;
        crash_point("before commit");
        commit_was_sent = true;
        transaction.commit()?;
        Ok(decided)
    });

    let (load, holds) = match decided {
        Err(Error::Database(problem)) => (fail(target, load.clone(), &problem)?, Vec::new()),
        decided => decided?,
    };
    Ok(Decision {
        load,
        detail: reading.detail,
        entry: reading.entry,
        holds,
    })
}

pub fn require_open(load: &Load) -> Result<()> {
    let id = load.id;
    match load.state {
        State::Staged | State::Held => Ok(()),
        State::Staging => refuse!("load {id} is still being staged by {}", load.started_by),
        State::HeldUnstaged => {
            refuse!(
                "load {id} was held before staging: {}",
                load.note.as_deref().unwrap_or("")
            )
        }
        State::Failed => refuse!("load {id} has already failed; load its file again"),
        State::Committed | State::Discarded | State::Superseded | State::Undone => {
            refuse!("load {id} is already {}", load.state.name())
        }
    }
}

impl Attempt<'_> {
    /// Returns the load in its new state, and what holds it.
    fn hold_or_commit(
        &self,
        transaction: &mut Transaction,
        load: Load,
    ) -> Result<(Load, Vec<Hold>)> {
        let target = transaction.target();
        let pending = PendingCommit::of(self.context, target, load, self.reading)?;
        let mut replaced = 0;
        if pending.entry.mode.replaces() && pending.table.is_some() {
            replaced = change::count_rows(target, &pending.name)?;
        }
        let (consent, waits_for) = match self.goal {
            Goal::Stage => (&Consent::default(), WaitsFor::HeldFiles),
            Goal::Commit(consent) => (consent, WaitsFor::AllFiles),
        };
        let findings = find_holds(self.context, target, &pending, replaced, waits_for)?;
        let mut holds = [self.outdated, &findings.holds].concat();
        // A hold that consent lifts has been shown before, and still counts as shown.
        let lifted_by_commit = holds.iter().filter(|hold| hold.needs_only_a_commit());
        let shown = lifted_by_commit.map(Hold::identity).collect();
        holds.retain(|hold| !consent.lifts(hold));

        let mut load = pending.load.clone();
        let event = if !holds.is_empty() {
            let note = Vec::from_iter(holds.iter().map(Hold::to_string)).join("; ");
            Event::Held { note, shown }
        } else if *self.goal == Goal::Stage {
            Event::Cleared
        } else {
            Event::Committed(Commitment {
                effect: move_rows(self.context, transaction, &pending, replaced)
                    .map_err(as_failure)?,
                by: &self.context.who,
                milliseconds: self.started.elapsed().as_millis() as u64,
                is_in_order: findings.is_in_order,
                has_hook: !self.context.config.on_commit.is_empty(),
            })
        };
        ledger::advance(transaction, &mut load, event)?;
        Ok((load, holds))
    }
}

/// Changes the destination. `replaced` is how many rows a replacement finds there.
fn move_rows(
    context: &Context,
    transaction: &mut Transaction,
    pending: &PendingCommit,
    replaced: u64,
) -> Result<Effect> {
    let PendingCommit { load, entry, .. } = pending;
    run_undo_sql(context, transaction, &pending.superseded, entry)?;

    let change = pending.change(transaction.target().dialect());
    let effect = change.apply(transaction, Moment::now(), load.counts.staged, replaced)?;
    crash_point("rows moved");
    if entry.keep_raw {
        let raw = RawText::of(&change);
        let table = transaction.target().describe(&raw.name)?;
        raw.change(&change, table.as_ref())
            .apply(transaction, Moment::now(), 0, 0)?;
    }
    if let Some(sql) = &entry.after_sql {
        transaction.target().run_site_sql(sql, load.id)?;
    }

    for old in &pending.superseded {
        ledger::advance(
            transaction,
            &mut old.clone(),
            Event::Superseded { by: load.id },
        )?;
    }
    Ok(effect)
}

/// Whoever objects while the rows are moving, the commit has failed.
fn as_failure(error: Error) -> Error {
    match error {
        Error::Refused(problem) => Error::Database(problem),
        other => other,
    }
}

/// The rows will not go in as they are, so the next run has to stage them afresh.
fn fail(target: &mut dyn Target, mut load: Load, problem: &str) -> Result<Load> {
    let note = format!("the commit failed and changed nothing: {problem}");
    match close_now(target, &mut load, Event::Failed(&note)) {
        Ok(()) => Ok(load),
        Err(_) => Err(Error::Database(note)),
    }
}
