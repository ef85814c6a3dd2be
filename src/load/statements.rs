//! The statements that a load would run, for the operator or a DBA to read.

use super::entries::{file_entries, refuse_slips};
use crate::config::Config;
use crate::control::Entry;
use crate::convert::{Cause, Moment};
use crate::error::Result;
use crate::ledger;
use crate::plan::{Destination, Plan, Staging, Table, TableName};
use crate::target::change::Change;
use crate::target::checks::{self, Check};
use crate::target::{self, SqlDialect};
use std::collections::BTreeSet;

#[derive(Debug, Clone, PartialEq)]
pub struct StatementGroup {
    pub purpose: &'static str,
    pub statements: Vec<String>,
}

/// `load` is the number that the load has, or would get.
pub fn statements(
    config: &Config,
    plan: &Plan,
    destination: &Destination,
    load: i64,
    now: Moment,
) -> Result<Vec<StatementGroup>> {
    let dialect = target::dialect(&config.target);
    let staging = staging_for(dialect, plan, destination, load);
    let change = change_for(dialect, plan, destination, &staging, load);

    let mut stage = dialect.staging_statements(&staging);
    let check = checks::of(&change).into_iter().flat_map(Check::statements);
    let mut commit = steps_of(&change, now)?;
    if plan.entry.keep_raw {
        let raw = RawText::of(&change);
        stage.extend(dialect.staging_statements(&raw.staging));
        let raw_change = raw.change(&change, destination.raw_table.as_ref());
        commit.extend(steps_of(&raw_change, now)?);
    }
    commit.extend(plan.entry.after_sql.clone());

    let group = |purpose, statements| StatementGroup {
        purpose,
        statements,
    };
    let mut groups = vec![
        group("Staging: converted rows are written in bulk", stage),
        group(
            "Checks: the rows that these find are rejected",
            check.collect(),
        ),
        group(
            "Commit: one transaction, which also marks the load in the ledger",
            commit,
        ),
    ];
    groups.retain(|group| !group.statements.is_empty());
    Ok(groups)
}

/// What a DBA runs once: Landfall's own tables, and the least grants.
pub fn setup_statements(config: &Config) -> Result<Vec<String>> {
    let entries = file_entries(config)?;
    refuse_slips(&entries)?;
    let tables: BTreeSet<String> = entries
        .all()
        .iter()
        .map(|entry| entry.table.clone())
        .collect();
    let mut statements = ledger::setup_statements(target::dialect(&config.target));
    statements.extend(target::grants(&config.target, &Vec::from_iter(tables))?);
    Ok(statements)
}

/// The kinds of check that only the database can make, on staged rows.
pub fn checks_that_need_staging(
    config: &Config,
    plan: &Plan,
    destination: &Destination,
) -> Vec<&'static str> {
    let dialect = target::dialect(&config.target);
    let staging = staging_for(dialect, plan, destination, 0);
    let mut kinds = Vec::new();
    for check in checks::of(&change_for(dialect, plan, destination, &staging, 0)) {
        kinds.push(match check.cause {
            Cause::Rule => "check_sql",
            Cause::NoParent => "foreign keys",
            _ => "keys",
        });
    }
    kinds.dedup();
    kinds
}

pub(super) fn staging_for(
    dialect: &dyn SqlDialect,
    plan: &Plan,
    destination: &Destination,
    load: i64,
) -> Staging {
    let mut staging = Staging {
        name: Staging::name_for(load),
        columns: plan.staged_columns(),
        is_checked: true,
    };
    let checks = checks::of(&change_for(dialect, plan, destination, &staging, load));
    staging.is_checked = !checks.is_empty();
    staging
}

pub(super) fn change_for<'a>(
    dialect: &'a dyn SqlDialect,
    plan: &'a Plan,
    destination: &'a Destination,
    staging: &'a Staging,
    load: i64,
) -> Change<'a> {
    Change {
        dialect,
        load,
        entry: &plan.entry,
        name: &destination.name,
        table: destination.table.as_ref(),
        staging,
        supersedes: &[],
        widens: plan.widens,
    }
}

/// The second table of an entry with `keep_raw`. It is only ever added to, whatever the mode.
pub(super) struct RawText {
    pub name: TableName,
    staging: Staging,
    plain_append: Entry,
}

impl RawText {
    pub fn of(change: &Change) -> Self {
        Self {
            name: change.name.raw(),
            staging: change.staging.raw(),
            plain_append: Entry::default(),
        }
    }

    pub fn change<'a>(&'a self, main: &Change<'a>, table: Option<&'a Table>) -> Change<'a> {
        Change {
            entry: &self.plain_append,
            name: &self.name,
            table,
            staging: &self.staging,
            supersedes: &[],
            widens: false,
            ..*main
        }
    }
}

fn steps_of(change: &Change, now: Moment) -> Result<Vec<String>> {
    let steps = change.steps(now)?;
    Ok(steps.iter().map(|step| step.sql().to_owned()).collect())
}
