//! Finds all the holds on a staged load: gathers the facts for each rule, and asks `policy`.

use super::pending::{AsStaged, PendingCommit};
use super::position::{WaitsFor, commits_of_newer_data, first_load_of, position_by_name, reach_of};
use crate::control::Several;
use crate::error::Result;
use crate::ledger::{Load, LoadSource, State};
use crate::load::code_page;
use crate::load::context::Context;
use crate::load::inbox::timeline_of;
use crate::load::policy::order::{self, Position};
use crate::load::policy::{Hold, content, repeats, size, take_back};
use crate::target::values::{self, Owners};
use crate::target::{Target, change};

pub(super) struct HoldsFound {
    pub holds: Vec<Hold>,
    /// No commit of its entry has a later name.
    pub is_in_order: bool,
}

/// The holds that the database can tell. `replaced` is how many rows a replacement would remove.
pub(super) fn find_holds(
    context: &Context,
    target: &mut dyn Target,
    pending: &PendingCommit,
    replaced: u64,
    waits_for: WaitsFor,
) -> Result<HoldsFound> {
    let PendingCommit {
        load,
        entry,
        detail,
        ..
    } = pending;
    let mut holds = content::holds(
        entry,
        load.counts,
        detail.question.as_ref(),
        &detail.mismatches,
    );
    if pending.still_fits() {
        holds.extend(size_hold(target, pending, replaced)?);
    } else {
        let table = &pending.name;
        holds.push(Hold::Outdated(format!(
            "{table} changed after the file was staged; stage it again"
        )));
    }
    if !code_page::still_applies(&context.config, entry, detail) {
        let problem = "it was staged in a code page that code_page does not state; stage it again";
        holds.push(Hold::Outdated(problem.into()));
    }
    holds.extend(parts_hold(context, target, pending)?);
    // In any other mode, a file that comes again takes the place of its own rows.
    if !order::matters(entry) && load.counts.staged > 0 {
        for source in load.loaded_sources() {
            holds.extend(repeat_hold(context, target, pending, source)?);
        }
    }
    if let Some(origin) = load.mends {
        holds.extend(mend_hold(context, target, pending, origin)?);
    }

    let by_name = position_by_name(context, target, pending, waits_for)?;
    let is_in_order = by_name.as_ref().is_some_and(Position::is_last);
    holds.extend(order_holds(
        context,
        target,
        pending,
        by_name.unwrap_or_default(),
    )?);
    Ok(HoldsFound { holds, is_in_order })
}

fn size_hold(
    target: &mut dyn Target,
    pending: &PendingCommit,
    replaced: u64,
) -> Result<Option<Hold>> {
    let entry = pending.entry;
    let staged = pending.load.counts.staged;
    if entry.mode.replaces() {
        return Ok(size::of_table(entry, replaced, staged));
    }
    if entry.replace_by.is_empty() {
        return Ok(None);
    }

    let change = pending.change(target.dialect());
    let shrinking = values::shrinking(&change, target, &entry.replace_by)?;
    if shrinking.is_empty() {
        return Ok(None);
    }
    let losses = shrinking.iter().map(|rows| size::Loss {
        from: rows.stored,
        to: rows.staged,
        values: rows.values,
    });
    if let Some(hold) = size::of_values(entry, &Vec::from_iter(losses)) {
        return Ok(Some(hold));
    }
    let rows = change::count_rows(target, &pending.name)?;
    let removed = change.preview_effect(target, staged)?.removed;
    Ok(size::of_table(
        entry,
        rows,
        rows.saturating_sub(removed) + staged,
    ))
}

fn parts_hold(
    context: &Context,
    target: &mut dyn Target,
    pending: &PendingCommit,
) -> Result<Option<Hold>> {
    let PendingCommit { load, entry, .. } = pending;
    if entry.when_several != Several::Together {
        return Ok(None);
    }
    let last = context
        .ledger
        .loads(target)
        .recent(&load.table, &load.entry, 1)?;
    let Some(last) = last.first() else {
        return Ok(None);
    };
    let parts_of = |load: &Load| {
        let names = Vec::from_iter(load.loaded_sources().map(LoadSource::delivery));
        size::Parts {
            files: names.len(),
            dates: size::count_dates(timeline_of(&context.config, entry), &names),
        }
    };
    Ok(size::of_parts(parts_of(last), parts_of(load)))
}

fn repeat_hold(
    context: &Context,
    target: &mut dyn Target,
    pending: &PendingCommit,
    source: &LoadSource,
) -> Result<Option<Hold>> {
    let load = &pending.load;
    let same_content = context
        .ledger
        .loads(target)
        .with_content(&load.table, &source.hash)?;
    if let Some(same) = same_content
        .iter()
        .find(|same| !pending.supersedes(same.id))
    {
        return Ok(Some(Hold::Duplicate {
            load: same.id,
            file: same.files(),
        }));
    }

    // A reload is how a resend is meant to come in, while the rows that it replaces are there.
    let replaces_rows = pending
        .superseded
        .first()
        .is_some_and(|old| old.state == State::Committed);
    let is_mended = load.mends.is_some();
    if replaces_rows || !repeats::may_be_resent(source, is_mended) {
        return Ok(None);
    }
    let mut namesakes = context
        .ledger
        .loads(target)
        .namesakes(&load.table, source.own_name())?;
    namesakes.retain(|namesake| !pending.supersedes(namesake.load));
    Ok(repeats::resend(source, is_mended, &namesakes))
}

fn mend_hold(
    context: &Context,
    target: &mut dyn Target,
    pending: &PendingCommit,
    origin_id: i64,
) -> Result<Option<Hold>> {
    let origin = context.ledger.loads(target).find(origin_id)?;
    let mut others = context.ledger.loads(target).committed_mends_of(origin_id)?;
    others.retain(|other| !pending.supersedes(other.id));
    let already_mended = others.iter().map(|other| other.counts.staged).sum();
    Ok(repeats::of_mend(
        &pending.load,
        origin_id,
        origin.as_ref(),
        already_mended,
    ))
}

/// Under `replace_by`, a value whose rows were all rejected has kept its older rows, and mended
/// rejects remove none.
fn older_rows_hold(
    context: &Context,
    target: &mut dyn Target,
    pending: &PendingCommit,
) -> Result<Option<Hold>> {
    let by = &pending.detail.value_columns;
    let Some(origin) = pending.load.mends else {
        return Ok(None);
    };
    if by.is_empty() || !pending.still_fits() {
        return Ok(None);
    }
    let Some(origin) = context.ledger.loads(target).find(origin)? else {
        return Ok(None);
    };
    let first = first_load_of(context, target, origin)?;
    let change = pending.change(target.dialect());
    let has_older_rows = match values::owners(&change, target, by)? {
        Owners::Loads(owners) => {
            let mut has_older_rows = false;
            for owner in owners {
                let Some(owner) = context.ledger.loads(target).find(owner)? else {
                    continue;
                };
                has_older_rows |= first_load_of(context, target, owner)?.id != first.id;
            }
            has_older_rows
        }
        Owners::Unknown { rows: 0 } => false,
        Owners::Unknown { .. } => {
            let detail = context
                .ledger
                .loads(target)
                .detail(first.id)?
                .unwrap_or_default();
            take_back::has_values_of(&detail, pending.detail) == Some(false)
        }
    };
    if !has_older_rows {
        return Ok(None);
    }
    Ok(Some(Hold::BesideOlderRows {
        load: first.id,
        by: by.join(" and "),
    }))
}

fn order_holds(
    context: &Context,
    target: &mut dyn Target,
    pending: &PendingCommit,
    mut position: Position,
) -> Result<Vec<Hold>> {
    let load = &pending.load;
    let Some((old, its_mends)) = pending.superseded.split_first() else {
        if load.mends.is_some() {
            position.add_later(commits_of_newer_data(context, target, load)?);
        }
        let reach = reach_of(context, target, pending, &position)?;
        let mut holds = position.holds(&reach);
        if holds.is_empty() {
            holds.extend(older_rows_hold(context, target, pending)?);
        }
        return Ok(holds);
    };

    position.add_later(commits_of_newer_data(context, target, old)?);
    let reach = reach_of(context, target, pending, &position)?;
    let old_reading = AsStaged::of(context, target, old)?;
    let facts = take_back::Facts {
        load: old,
        used: &old_reading.entry,
        today: pending.entry,
        table: pending.table.as_ref(),
        overtaken_by: position.overtaken_by(&reach),
    };
    let hashes =
        |load: &Load| Vec::from_iter(load.loaded_sources().map(|source| source.hash.clone()));
    let has_all_its_values = take_back::has_values_of(pending.detail, &old_reading.detail)
        .unwrap_or_else(|| hashes(load) == hashes(old));
    let refusal = take_back::refusal_to_reload(&facts)
        .or_else(|| take_back::refusal_to_leave_rows(&facts, has_all_its_values));
    if let Some(refusal) = refusal {
        return Ok(vec![Hold::Outdated(refusal.to_string())]);
    }
    let mut holds = position.holds(&reach);
    if !its_mends.is_empty() && load.counts.rejected > 0 {
        holds.push(Hold::RemovesMends { load: old.id });
    }
    Ok(holds)
}
