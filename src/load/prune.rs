//! Removes what old loads have left of their cells' text, in the ledger and in raw tables.

use super::context::{Context, LEDGER_LOCK};
use super::entries::entry_of;
use crate::error::{Error, Result};
use crate::ledger::{self, Detail, Load, State, updates};
use crate::target::{Target, Transaction, change};
use chrono::{TimeDelta, Utc};
use std::collections::BTreeMap;
use std::time::Duration;

/// How many loads one DELETE names.
const LOADS_AT_ONCE: usize = 1000;
const PRUNED_NOTE: &str = "pruned";

#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize)]
pub struct Pruned {
    pub errors: u64,
    pub raw_rows: u64,
}

/// Prunes the finished loads that are older than `age`. Their counts stay.
pub(super) fn prune(context: &Context, target: &mut dyn Target, age: Duration) -> Result<Pruned> {
    let age = TimeDelta::from_std(age).map_err(|error| Error::Setup(error.to_string()))?;
    let is_old = |load: &Load| {
        let time = ledger::time_of(load.time());
        time.is_some_and(|time| Utc::now() - time.to_utc() >= age)
    };
    let mut loads = context.ledger.loads(target).all()?;
    loads.retain(|load| !load.state.is_unfinished() && is_old(load));

    let mut pruned = Pruned::default();
    let mut raw_loads: BTreeMap<String, Vec<i64>> = BTreeMap::new();
    for load in &loads {
        let detail = context.ledger.loads(target).detail(load.id)?;
        pruned.errors += forget_values(target, load, detail.as_ref())?;
        if let Some(detail) = &detail
            && let Ok(entry) = entry_of(detail)
            && entry.keep_raw
        {
            raw_loads.entry(entry.table).or_default().push(load.id);
        }
    }
    for (table, loads) in raw_loads {
        pruned.raw_rows += remove_raw_text(target, &table, &loads)?;
    }
    Ok(pruned)
}

/// Returns how many listed errors it removed.
fn forget_values(target: &mut dyn Target, load: &Load, detail: Option<&Detail>) -> Result<u64> {
    let changed_detail = detail
        .map(without_values)
        .filter(|clean| Some(clean) != detail);
    // The reason for a failure, or for a hold before staging, may quote the file.
    let is_quoting = load.state == State::Failed || detail.is_none();
    let forgets_note = is_quoting && load.note.as_deref() != Some(PRUNED_NOTE);
    if changed_detail.is_none() && !forgets_note && load.counts.rejected == 0 {
        return Ok(0);
    }

    let mut transaction = Transaction::begin(target, LEDGER_LOCK)?;
    let errors = ledger::errors::remove(&mut transaction, load.id)?;
    if let Some(detail) = &changed_detail {
        updates::save_detail(&mut transaction, load.id, detail)?;
    }
    if forgets_note {
        updates::save_note(&mut transaction, load.id, Some(PRUNED_NOTE))?;
    }
    transaction.commit()?;
    Ok(errors)
}

fn without_values(detail: &Detail) -> Detail {
    let mut detail = detail.clone();
    for group in &mut detail.groups {
        group.examples.clear();
        // A reason from `check_sql` may hold anything.
        group.reason = group.cause.reason(group.expected);
    }
    detail.question = None;
    detail.mismatches.clear();
    detail.skipped_lines.first_text.clear();
    detail
}

/// Returns how many rows it removed.
fn remove_raw_text(target: &mut dyn Target, table: &str, loads: &[i64]) -> Result<u64> {
    let name = target.resolve(table)?;
    let Some(raw_table) = target.describe(&name.raw())? else {
        return Ok(0);
    };
    let mut removed = 0;
    for loads in loads.chunks(LOADS_AT_ONCE) {
        let mut transaction = Transaction::begin(target, &name.key())?;
        removed += change::remove_loads(&mut transaction, &raw_table, loads)?;
        transaction.commit()?;
    }
    Ok(removed)
}
