//! Finds all the holds on a staged load: gathers the facts for each rule, and asks `policy`.

use super::position::{WaitsFor, position_by_name, reach_of, take_age_of};
use super::prospect::{Prospect, Reading};
use crate::config::Config;
use crate::control::{Entries, Several};
use crate::error::Result;
use crate::ledger::{Load, LoadSource, State};
use crate::load::context::Context;
use crate::load::entries::fingerprint;
use crate::load::inbox::{source_of, unchanged_stamp};
use crate::load::policy::order::Position;
use crate::load::policy::{Hold, content, repeats, size, take_back};
use crate::target::{Target, change, values};

pub(super) struct Findings {
    pub holds: Vec<Hold>,
    /// No commit of its entry has a later name.
    pub is_in_order: bool,
}

/// The holds that the database can tell. `replaced` is how many rows a replacement would remove.
pub(super) fn find_holds(
    context: &Context,
    target: &mut dyn Target,
    prospect: &Prospect,
    replaced: u64,
    waits_for: WaitsFor,
) -> Result<Findings> {
    let Prospect {
        load,
        entry,
        detail,
        ..
    } = prospect;
    let mut holds = content::holds(
        entry,
        load.counts,
        detail.question.as_ref(),
        &detail.mismatches,
    );
    if prospect.still_fits() {
        holds.extend(size_hold(target, prospect, replaced)?);
    } else {
        let table = &prospect.name;
        holds.push(Hold::Outdated(format!(
            "{table} changed after the file was staged; stage it again"
        )));
    }
    holds.extend(parts_hold(context, target, prospect)?);
    if repeats::only_adds(entry) && load.counts.staged > 0 {
        for source in load.loaded() {
            holds.extend(repeat_hold(context, target, prospect, source)?);
        }
    }
    if let Some(origin) = load.mends {
        holds.extend(mend_hold(context, target, prospect, origin)?);
    }

    let by_name = position_by_name(context, target, prospect, waits_for)?;
    let is_in_order = by_name.as_ref().is_some_and(Position::is_last);
    holds.extend(order_holds(
        context,
        target,
        prospect,
        by_name.unwrap_or_default(),
    )?);
    Ok(Findings { holds, is_in_order })
}

/// The hold on a load whose file is no longer what was staged.
pub fn changed_source(config: &Config, load: &Load) -> Option<Hold> {
    let mut sources = load.sources.iter();
    let source = sources.find(|source| unchanged_stamp(config, source).is_none())?;
    let is_there = source_of(config, source).path.exists();
    let what = if is_there { "changed" } else { "vanished" };
    Some(Hold::Outdated(format!(
        "{} {what} after it was staged",
        source.label()
    )))
}

/// The hold on a load whose entry is not among today's `entries` as it was.
pub fn changed_entry(entries: &Entries, load: &Load) -> Option<Hold> {
    // The upgrade from format 1 cannot always tell which entry was saved.
    load.entry_hash.as_ref()?;
    // Its name finds it quickly, unless an edit for this load alone changed the name.
    let named = entries
        .all()
        .iter()
        .filter(|entry| entry.name() == load.entry);
    if named
        .chain(entries.all())
        .any(|entry| load.goes_by(&fingerprint(entry)))
    {
        return None;
    }
    Some(Hold::Outdated(format!(
        "entry {} changed after the file was staged; stage it again",
        load.entry
    )))
}

fn size_hold(target: &mut dyn Target, prospect: &Prospect, replaced: u64) -> Result<Option<Hold>> {
    let entry = prospect.entry;
    let staged = prospect.load.counts.staged;
    if entry.mode.replaces() {
        return Ok(size::of_table(entry, replaced, staged));
    }
    if entry.replace_by.is_empty() {
        return Ok(None);
    }

    let change = prospect.change(target.dialect());
    // Usually no value loses a row, and then one query is enough.
    if values::shrinking(&change, target, &entry.replace_by, 1)?.is_empty() {
        return Ok(None);
    }
    let least = size::least_guarded(entry);
    for value in values::shrinking(&change, target, &entry.replace_by, least)? {
        if let Some(hold) = size::of_value(entry, value.stored, value.staged) {
            return Ok(Some(hold));
        }
    }
    let rows = change::count_rows(target, &prospect.name)?;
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
    prospect: &Prospect,
) -> Result<Option<Hold>> {
    let Prospect { load, entry, .. } = prospect;
    if entry.when_several != Several::Together {
        return Ok(None);
    }
    let last = context
        .ledger
        .loads(target)
        .recent(&load.table, &load.entry, 1)?;
    let last_time = last.first().map_or(0, |last| last.loaded().count());
    Ok(size::of_parts(entry, last_time, load.loaded().count()))
}

fn repeat_hold(
    context: &Context,
    target: &mut dyn Target,
    prospect: &Prospect,
    source: &LoadSource,
) -> Result<Option<Hold>> {
    let load = &prospect.load;
    let same_content = context
        .ledger
        .loads(target)
        .with_content(&load.table, &source.hash)?;
    if let Some(same) = same_content
        .iter()
        .find(|same| !prospect.supersedes(same.id))
    {
        return Ok(Some(Hold::Duplicate {
            load: same.id,
            file: same.files(),
        }));
    }

    // A reload is how a resend is meant to come in, while the rows that it replaces are there.
    let replaces_rows = prospect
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
    namesakes.retain(|namesake| !prospect.supersedes(namesake.load));
    Ok(repeats::resend(source, is_mended, &namesakes))
}

fn mend_hold(
    context: &Context,
    target: &mut dyn Target,
    prospect: &Prospect,
    origin_id: i64,
) -> Result<Option<Hold>> {
    let origin = context.ledger.loads(target).find(origin_id)?;
    let mut others = context.ledger.loads(target).committed_mends_of(origin_id)?;
    others.retain(|other| !prospect.supersedes(other.id));
    let already_mended = others.iter().map(|other| other.counts.staged).sum();
    Ok(repeats::of_mend(
        &prospect.load,
        origin_id,
        origin.as_ref(),
        already_mended,
    ))
}

fn order_holds(
    context: &Context,
    target: &mut dyn Target,
    prospect: &Prospect,
    mut position: Position,
) -> Result<Vec<Hold>> {
    let load = &prospect.load;
    let Some((old, its_mends)) = prospect.superseded.split_first() else {
        if load.mends.is_some() {
            take_age_of(context, target, &mut position, load)?;
        }
        let reach = reach_of(context, target, prospect, &position)?;
        return Ok(position.holds(&reach));
    };

    take_age_of(context, target, &mut position, old)?;
    let reach = reach_of(context, target, prospect, &position)?;
    let refusal = take_back::refusal_to_reload(&take_back::Facts {
        load: old,
        used: &Reading::of(context, target, old)?.entry,
        today: prospect.entry,
        table: prospect.table.as_ref(),
        overtaken_by: position.overtaken_by(&reach),
    });
    if let Some(refusal) = refusal {
        return Ok(vec![Hold::Outdated(refusal.to_string())]);
    }
    let mut holds = position.holds(&reach);
    if !its_mends.is_empty() && load.counts.rejected > 0 {
        holds.push(Hold::RemovesMends { load: old.id });
    }
    Ok(holds)
}
