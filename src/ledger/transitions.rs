//! A load's life: how it is entered, and the one function that takes it from state to state.

use super::parameters::Parameters;
use super::records::{Detail, Load, ShownHold, State, now};
use super::rows::{load_values, source_values};
use super::stored;
use super::updates::save_sources;
use crate::error::{Result, refuse};
use crate::target::Transaction;
use crate::target::change::Effect;

/// What can happen to a load. A text is the note that says why.
#[derive(Debug)]
pub enum Event<'a> {
    /// All of its rows are staged, and its sources have their hashes.
    Staged(&'a Detail),
    /// It was refused before that.
    HeldBeforeStaging(&'a str),
    /// A review found nothing in the way of its commit.
    Cleared,
    /// A review found holds. `shown` are those that a plain `commit` may lift.
    Held {
        note: String,
        shown: Vec<ShownHold>,
    },
    Committed(Commitment<'a>),
    /// The database turned it down.
    Failed(&'a str),
    /// Its run ended for a reason that says nothing about its files.
    Interrupted(&'a str),
    Discarded(&'a str),
    Superseded {
        by: i64,
    },
    Undone {
        by: &'a str,
    },
}

/// What a commit did.
#[derive(Debug)]
pub struct Commitment<'a> {
    pub by: &'a str,
    pub effect: Effect,
    pub milliseconds: u64,
    pub is_in_order: bool,
    pub has_hook: bool,
}

/// Enters a new load as being staged, and gives it its number.
pub fn add(transaction: &mut Transaction, load: &mut Load) -> Result<()> {
    let target = transaction.target();
    load.state = State::Staging;
    let mut parameters = Parameters::default();
    let (columns, values) = parameters.insert(load_values(load)?);
    let loads = target.own("loads");
    let sql = target
        .dialect()
        .insert_returning_id(&loads, &columns, &values);
    load.id = target.number(&sql, &parameters.values)?;

    for (part, source) in load.sources.iter().enumerate() {
        let mut assignments = vec![("load_id", load.id.into()), ("part", (part as u64).into())];
        assignments.extend(source_values(source)?);
        let mut parameters = Parameters::default();
        let (columns, values) = parameters.insert(assignments);
        let sources = target.own("sources");
        let sql = format!("INSERT INTO {sources} ({columns}) VALUES ({values})");
        target.execute(&sql, &parameters.values)?;
    }
    Ok(())
}

/// Moves `load` to the state that `event` leads to. It is refused if the event cannot happen in
/// the load's state, or if a colleague has changed that state since `load` was read.
pub fn advance(transaction: &mut Transaction, load: &mut Load, event: Event) -> Result<()> {
    let before = load.state;
    let Some(after) = next_state(before, &event) else {
        refuse!("load {} is {}", load.id, before.name());
    };
    let is_held = matches!(after, State::Held | State::HeldUnstaged);
    let is_as_before = after == before && event.note() == load.note;
    // `on_hold` runs once for each new reason. A commit says below whether `on_commit` is due.
    load.is_hook_due = is_held && (load.is_hook_due || !is_as_before);
    load.state = after;
    load.note = event.note();
    load.shown_holds.clear();

    let mut detail = None;
    let mut sources_changed = false;
    match event {
        Event::Staged(staged) => {
            detail = Some(stored::write_detail(staged)?);
            sources_changed = true;
        }
        Event::Held { shown, .. } => load.shown_holds = shown,
        Event::Committed(commitment) => {
            load.commit_number = Some(next_commit_number(transaction, &load.table)?);
            commitment.record_in(load);
            sources_changed = true;
        }
        Event::Interrupted(_) => load.entry_hash = None,
        Event::HeldBeforeStaging(_)
        | Event::Cleared
        | Event::Failed(_)
        | Event::Discarded(_)
        | Event::Superseded { .. }
        | Event::Undone { .. } => {}
    }

    let mut assignments = load_values(load)?;
    if let Some(detail) = detail {
        assignments.push(("detail", detail));
    }
    let mut parameters = Parameters::default();
    let sql = format!(
        "UPDATE {} SET {} WHERE id = {} AND state = {}",
        transaction.target().own("loads"),
        parameters.set(assignments),
        parameters.add(load.id),
        parameters.add(before.name())
    );
    if transaction.target().execute(&sql, &parameters.values)? == 0 {
        refuse!("load {} is no longer {}", load.id, before.name());
    }
    if sources_changed {
        save_sources(transaction, load)?;
    }
    Ok(())
}

/// The state that `event` leads to, if it can happen in `state`.
fn next_state(state: State, event: &Event) -> Option<State> {
    use State::*;
    let (from, to): (&[State], State) = match event {
        Event::Staged(_) => (&[Staging], Staged),
        Event::HeldBeforeStaging(_) => (&[Staging], HeldUnstaged),
        Event::Cleared => (&[Staged, Held], Staged),
        Event::Held { .. } => (&[Staged, Held], Held),
        Event::Committed(_) => (&[Staged, Held], Committed),
        Event::Failed(_) => (&[Staging, Staged, Held], Failed),
        Event::Interrupted(_) => (&[Staging], Failed),
        Event::Discarded(_) => (&[Staging, Staged, Held, HeldUnstaged], Discarded),
        Event::Superseded { .. } => (&[Committed, Undone], Superseded),
        Event::Undone { .. } => (&[Committed], Undone),
    };
    from.contains(&state).then_some(to)
}

impl Event<'_> {
    fn note(&self) -> Option<String> {
        match self {
            Self::Staged(_) | Self::Cleared | Self::Committed(_) => None,
            Self::Held { note, .. } => Some(note.clone()),
            Self::HeldBeforeStaging(note)
            | Self::Failed(note)
            | Self::Interrupted(note)
            | Self::Discarded(note) => Some((*note).to_owned()),
            Self::Superseded { by } => Some(format!("by load {by}")),
            Self::Undone { by } => Some(format!("by {by} at {}", now())),
        }
    }
}

impl Commitment<'_> {
    fn record_in(self, load: &mut Load) {
        load.committed_by = Some(self.by.to_owned());
        load.committed_at = Some(now());
        load.effect = self.effect;
        load.commit_ms = self.milliseconds;
        load.is_in_order = self.is_in_order;
        load.is_hook_due = self.has_hook;
        for source in &mut load.sources {
            source.is_pending = true;
        }
    }
}

/// A commit's transaction holds the lock on its table, so no colleague gets the same number.
fn next_commit_number(transaction: &mut Transaction, table: &str) -> Result<i64> {
    let target = transaction.target();
    let loads = target.own("loads");
    let sql = format!("SELECT MAX(commit_number) FROM {loads} WHERE table_name = @P1");
    Ok(target.number(&sql, &[table.into()])? + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn commit() -> Event<'static> {
        Event::Committed(Commitment {
            by: "",
            effect: Effect::default(),
            milliseconds: 0,
            is_in_order: true,
            has_hook: false,
        })
    }

    #[test]
    fn only_staged_rows_can_be_committed() {
        use State::*;
        for state in [Staged, Held] {
            assert_eq!(next_state(state, &commit()), Some(Committed));
        }
        for state in [
            Staging,
            HeldUnstaged,
            Committed,
            Discarded,
            Failed,
            Superseded,
            Undone,
        ] {
            assert_eq!(next_state(state, &commit()), None, "{state:?}");
        }
    }

    #[test]
    fn a_committed_load_cannot_be_closed_as_if_it_had_no_rows() {
        for event in [
            Event::Discarded(""),
            Event::Failed(""),
            Event::Interrupted(""),
        ] {
            assert_eq!(next_state(State::Committed, &event), None, "{event:?}");
        }
    }
}
