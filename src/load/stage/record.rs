//! Plans a load and enters it in the ledger, before any row is written.

use super::take::corrections_for;
use super::unseen;
use crate::control::Entry;
use crate::crash::crash_point;
use crate::error::{Result, refuse};
use crate::ledger::{self, Detail, EntryOptions, Load, LoadSource};
use crate::load::closing::retire;
use crate::load::context::{Context, LEDGER_LOCK};
use crate::load::destination::shape;
use crate::load::entries::fingerprint;
use crate::load::inbox::{Item, Request, source_for, unchanged_stamp};
use crate::load::statements::{change_for, staging_for};
use crate::plan::{Destination, Plan, Staging};
use crate::target::change::Change;
use crate::target::{SqlDialect, Target, Transaction};
use std::time::Instant;

/// A load that is in the ledger, with a plan for each source that it reads.
pub(super) struct PlannedLoad {
    pub load: Load,
    pub detail: Detail,
    pub plans: Vec<Plan>,
    /// As it was when the plans were made.
    pub destination: Destination,
    /// The loads whose rows its commit would remove, because it reloads them.
    superseded: Vec<i64>,
}

impl PlannedLoad {
    pub fn change<'a>(&'a self, dialect: &'a dyn SqlDialect) -> Change<'a> {
        let staging = &self.detail.staging;
        Change {
            supersedes: &self.superseded,
            ..change_for(
                dialect,
                &self.plans[0],
                &self.destination,
                staging,
                self.load.id,
            )
        }
    }
}

/// The new load takes the place of the files' `unfinished` ones.
pub(super) fn record(
    context: &Context,
    target: &mut dyn Target,
    request: &Request,
    mut unfinished: Vec<Load>,
    destination: Destination,
) -> Result<PlannedLoad> {
    let started = Instant::now();
    let reload = same_reload(context, request, &unfinished)?;
    let request = reload.as_ref().unwrap_or(request);
    let size = request.items[0].file.stamp.size;
    context.progress.start(&request.label(), "reading", size);
    let plans = plan_all(context, target, request, &destination)?;

    let mut load = Load {
        table: destination.name.key(),
        mode: plans[0].entry.mode,
        supersedes: request.supersedes,
        ..load_for(context, request)
    };
    if let Some(origin) = load.origin()
        && let Some(origin) = context.ledger.loads(target).find(origin)?
        && origin.table == load.table
    {
        load.delivery = origin.delivery;
    }
    let mut superseded = Vec::new();
    if let Some(old) = load.supersedes {
        superseded.push(old);
        let mends = context.ledger.loads(target).committed_mends_of(old)?;
        superseded.extend(mends.iter().map(|mend| mend.id));
    }

    let mut detail = detail_for(target.dialect(), request, &plans[0], &destination);
    for item in &request.items {
        detail.remarks.extend(unseen::remarks(item)?);
    }
    let mut planned = PlannedLoad {
        load,
        detail,
        plans,
        destination,
        superseded,
    };
    planned.change(target.dialect()).check_cascade()?;

    let mut transaction = Transaction::begin(target, LEDGER_LOCK)?;
    for old in &mut unfinished {
        retire(&mut transaction, old, "staged again")?;
    }
    ledger::add(&mut transaction, &mut planned.load)?;
    transaction.commit()?;
    crash_point("recorded");

    let id = planned.load.id;
    planned.detail.staging.name = Staging::name_for(id);
    for plan in &mut planned.plans {
        plan.set_load(id);
    }
    planned.load.stage_ms = started.elapsed().as_millis() as u64;
    Ok(planned)
}

/// A reload that is staged again stays a reload. Returns `request` as that, if it is one.
fn same_reload(
    context: &Context,
    request: &Request,
    unfinished: &[Load],
) -> Result<Option<Request>> {
    let Some(open) = unfinished.iter().find(|load| load.supersedes.is_some()) else {
        return Ok(None);
    };
    if request.supersedes.is_some() {
        return Ok(None);
    }
    // Tomorrow's file may have come under the same name, and must not remove that load's rows.
    let mut sources = open.sources.iter();
    if sources.any(|source| unchanged_stamp(&context.config, source).is_none()) {
        let old = open.supersedes.unwrap_or_default();
        refuse!(
            "it has changed since load {id} staged it to reload load {old}; \
             `landfall reload {old} --with FILE` does that with it as it is now, \
             and after `landfall discard {id}` it loads as a new file",
            id = open.id
        );
    }
    let mut reload = request.clone();
    reload.supersedes = open.supersedes;
    for item in &mut reload.items {
        item.mends = open.mends;
    }
    Ok(Some(reload))
}

/// The plan for a file that is fit to be staged, with the operators' corrections.
pub fn plan_item(
    context: &Context,
    target: &mut dyn Target,
    item: &Item,
    entry: &Entry,
    destination: &Destination,
    widens: bool,
) -> Result<Plan> {
    let mut plan = item.plan(entry, destination, widens, &context.progress)?;
    plan.refuse_if_objected()?;
    plan.correct(&corrections_for(context, target, item)?);
    Ok(plan)
}

/// What can be said of the load of `request` without reading a file or asking the database.
pub(super) fn load_for(context: &Context, request: &Request) -> Load {
    let entry = request.entry_to_use();
    let mut load = Load {
        entry: entry.name().to_owned(),
        table: entry.table.to_lowercase(),
        mode: entry.mode,
        is_by_values: !entry.replace_by.is_empty() && request.items[0].mends.is_none(),
        entry_hash: Some(fingerprint(&request.entry)),
        edited_hash: request.edited.as_ref().map(fingerprint),
        ..load_of_items(context, &request.items)
    };
    for item in &request.obsolete {
        let source = source_for(&context.config, item);
        load.sources.push(LoadSource {
            is_loaded: false,
            ..source
        });
    }
    load
}

/// A load that has only its files.
pub(super) fn load_of_items(context: &Context, items: &[Item]) -> Load {
    Load {
        started_by: context.who.clone(),
        started_at: ledger::now(),
        mends: items.first().and_then(|item| item.mends),
        delivery: items.last().map(Item::delivery).unwrap_or_default(),
        sources: items
            .iter()
            .map(|item| source_for(&context.config, item))
            .collect(),
        ..Load::default()
    }
}

fn plan_all(
    context: &Context,
    target: &mut dyn Target,
    request: &Request,
    destination: &Destination,
) -> Result<Vec<Plan>> {
    let entry = request.entry_to_use();
    let mut plans: Vec<Plan> = Vec::new();
    for item in &request.items {
        let plan = plan_item(context, target, item, entry, destination, request.widens)?;
        if let Some(first) = plans.first()
            && first.staged_columns() != plan.staged_columns()
        {
            refuse!(
                "{} has other columns than {}, so they cannot be loaded together",
                item.label(),
                request.items[0].label()
            );
        }
        plans.push(plan);
    }
    Ok(plans)
}

/// What is known of the reading before the rows are.
fn detail_for(
    dialect: &dyn SqlDialect,
    request: &Request,
    plan: &Plan,
    destination: &Destination,
) -> Detail {
    let staging = staging_for(dialect, plan, destination, 0);
    let mut value_columns = request.entry_to_use().replace_by.clone();
    // Only mended rejects can lack one of them.
    if value_columns
        .iter()
        .any(|name| staging.index_of(name).is_none())
    {
        value_columns.clear();
    }
    Detail {
        entry: EntryOptions(plan.entry.options()),
        is_edited: request.edited.is_some(),
        staging,
        table_shape: shape(destination.table.as_ref(), &plan.entry),
        widens: request.widens,
        conventions: destination.for_layout(&plan.layout).settled,
        remarks: plan
            .binding
            .differences
            .iter()
            .map(ToString::to_string)
            .collect(),
        added: plan
            .added
            .iter()
            .map(|column| column.name.clone())
            .collect(),
        value_columns,
        ..Detail::default()
    }
}
