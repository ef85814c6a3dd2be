//! Removes a load's rows, and those of its mended rejects.

use super::pending::{AsStaged, ids_of, with_its_mends};
use super::reload::todays_entry;
use crate::control::{Entries, Entry};
use crate::error::{Error, Result, refuse};
use crate::ledger::{self, Event, Load, State};
use crate::load::context::Context;
use crate::load::policy::order::{Position, Reach};
use crate::load::policy::take_back::{self, Facts};
use crate::plan::Table;
use crate::target::{Target, Transaction, change};
use crate::words::{list, plural};

#[derive(Debug, Clone, PartialEq)]
pub struct Undone {
    pub load: Load,
    pub removed: u64,
}

/// An undo that nothing bars.
struct Undo {
    /// The load, and then its mended rejects.
    loads: Vec<Load>,
    table: Table,
    entry: Entry,
}

/// Returns the load, or why it cannot be undone.
pub fn check_undo(
    context: &Context,
    target: &mut dyn Target,
    entries: &Entries,
    id: i64,
) -> Result<Load> {
    let mut undo = prepare(context, target, entries, id)?;
    Ok(undo.loads.swap_remove(0))
}

pub fn undo(
    context: &Context,
    target: &mut dyn Target,
    entries: &Entries,
    id: i64,
) -> Result<Undone> {
    let lock = context.ledger.loads(target).get(id)?.table;
    let mut transaction = Transaction::begin(target, &lock)?;
    let Undo {
        mut loads,
        table,
        entry,
    } = prepare(context, transaction.target(), entries, id)?;
    let ids = ids_of(&loads);

    // `undo_sql` may be what removes the rows that refer to these.
    run_undo_sql(context, &mut transaction, &loads, &entry)?;
    refuse_if_referred_to(transaction.target(), &table, &ids)?;
    let removed = change::remove_loads(&mut transaction, &table, &ids)?;
    for load in &mut loads {
        ledger::advance(&mut transaction, load, Event::Undone { by: &context.who })?;
    }
    transaction.commit()?;
    tracing::info!(load = id, removed, "undone");
    Ok(Undone {
        load: loads.swap_remove(0),
        removed,
    })
}

/// Takes back what the site's SQL did for `loads`, newest first, while their rows are still there.
pub(super) fn run_undo_sql(
    context: &Context,
    transaction: &mut Transaction,
    loads: &[Load],
    today: &Entry,
) -> Result<()> {
    for load in loads
        .iter()
        .rev()
        .filter(|load| load.state == State::Committed)
    {
        let used = AsStaged::of(context, transaction.target(), load)?.entry;
        let sql = take_back::undo_sql(&used, today).unwrap_or("");
        if sql.trim().is_empty() {
            continue;
        }
        match transaction.target().run_site_sql(sql, load.id) {
            Err(Error::Database(problem)) => {
                return Err(Error::Database(format!("undo_sql: {problem}")));
            }
            other => other?,
        }
    }
    Ok(())
}

fn prepare(context: &Context, target: &mut dyn Target, entries: &Entries, id: i64) -> Result<Undo> {
    let loads = with_its_mends(context, target, id)?;
    let load = &loads[0];
    let used = AsStaged::of(context, target, load)?.entry;
    let today = match todays_entry(entries, load)? {
        Some(entry) => Entry::clone(&entry),
        None => used.clone(),
    };
    let name = target.resolve(&used.table)?;
    let table = target.describe(&name)?;

    // What a later load removed by its values has gone already, and is no obstacle.
    let mut position = Position::default();
    let mut since = context.ledger.loads(target).commits_after(load)?;
    since.retain(|commit| loads.iter().all(|own| own.id != commit.load));
    position.add_later(since);
    let overtaken_by = position.overtaken_by(&Reach::NO_APPENDED_ROWS);

    let facts = Facts {
        load,
        used: &used,
        today: &today,
        table: table.as_ref(),
        overtaken_by,
    };
    if let Some(refusal) = take_back::refusal_to_undo(&facts) {
        refuse!("{refusal}");
    }
    // The mended rejects of a merge go with it, and may have overwritten rows where it did not.
    for mend in &loads[1..] {
        let used = AsStaged::of(context, target, mend)?.entry;
        if let Some(refusal) = take_back::refusal_to_undo(&Facts {
            load: mend,
            used: &used,
            ..facts
        }) {
            refuse!("{refusal}");
        }
    }
    Ok(Undo {
        loads,
        table: table.unwrap_or_default(),
        entry: today,
    })
}

fn refuse_if_referred_to(target: &mut dyn Target, table: &Table, loads: &[i64]) -> Result<()> {
    let referrers = change::referring_rows(target, table, loads)?;
    if referrers.is_empty() {
        return Ok(());
    }
    let referrers = referrers
        .iter()
        .map(|child| format!("{} of {}", plural(child.rows, "row"), child.table));
    refuse!(
        "the rows of load {} are still referred to by {}; undo or remove those first",
        loads[0],
        list(referrers)
    )
}
