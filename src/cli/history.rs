//! `history` lists past loads, and `prune` removes their cells' text.

use super::invocation::Invocation;
use crate::error::Result;
use crate::ledger::Load;
use crate::load::Access;
use crate::words::{count, plural};
use std::time::Duration;

const HEADINGS: [&str; 8] = [
    "Load", "When", "File", "Table", "State", "Rows", "Rejected", "Note",
];

pub(super) fn list(call: &mut Invocation, last: u32) -> Result<()> {
    let loads = call.connect(Access::Read)?.history(last.max(1).into())?;
    if call.out.json {
        return loads.iter().try_for_each(|load| call.out.object(load));
    }
    if loads.is_empty() {
        return call.out.line("No loads yet.");
    }
    call.out
        .table(&HEADINGS, &Vec::from_iter(loads.iter().map(row_of)))
}

pub(super) fn prune(call: &mut Invocation, age: Duration) -> Result<()> {
    let pruned = call.connect(Access::Write)?.prune(age)?;
    let errors = plural(pruned.errors, "listed error");
    let raw_rows = plural(pruned.raw_rows, "row");
    call.out.report(
        &pruned,
        &format!("removed {errors} and {raw_rows} of raw text"),
    )
}

fn row_of(load: &Load) -> Vec<String> {
    vec![
        load.id.to_string(),
        load.when().to_owned(),
        load.files(),
        load.table.clone(),
        load.state.name().to_owned(),
        count(load.counts.staged),
        count(load.counts.rejected),
        load.note.clone().unwrap_or_default(),
    ]
}
