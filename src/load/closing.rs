//! Ends a load that is not going to be committed.

use super::context::LEDGER_LOCK;
use crate::error::Result;
use crate::ledger::{self, Event, Load, State};
use crate::target::{Target, Transaction, checks};

/// Drops what `load` staged, and records `event` as the reason.
pub(super) fn close(transaction: &mut Transaction, load: &mut Load, event: Event) -> Result<()> {
    let before = load.state;
    ledger::advance(transaction, load, event)?;
    if before == State::HeldUnstaged {
        return Ok(());
    }
    checks::drop_staging(transaction, load.id)?;
    // Each restaging would otherwise leave up to a million errors behind. Those of a failed
    // commit stay, since they are complete and may help to explain it.
    let is_failed_commit = before.is_open() && load.state == State::Failed;
    if !is_failed_commit {
        ledger::errors::remove(transaction, load.id)?;
    }
    Ok(())
}

/// `close`, in a transaction of its own.
pub(super) fn close_now(target: &mut dyn Target, load: &mut Load, event: Event) -> Result<()> {
    let mut transaction = Transaction::begin(target, LEDGER_LOCK)?;
    close(&mut transaction, load, event)?;
    transaction.commit()
}

/// Ends a load that a newer one takes over from. A hold before staging has only its note to say
/// what it was, so that stays.
pub(super) fn retire(transaction: &mut Transaction, load: &mut Load, why: &str) -> Result<()> {
    let note = match (load.state, &load.note) {
        (State::HeldUnstaged, Some(hold)) => format!("{why}; it was held: {hold}"),
        _ => why.to_owned(),
    };
    close(transaction, load, Event::Discarded(&note))
}
