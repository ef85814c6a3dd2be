//! The statements that a load would run, for the operator or a DBA to read.

use super::{Destination, Plan};
use crate::convert::{Cause, Moment};
use crate::error::Result;
use crate::plan::Staging;
use crate::target::change::Change;
use crate::target::checks::{self, Check};

impl Plan {
    pub(super) fn staging(&self, destination: &Destination, load: i64) -> Staging {
        let staging = Staging {
            name: Staging::name_for(load),
            columns: self.staged_columns(),
            is_checked: true,
        };
        Staging {
            is_checked: !checks::of(&change(self, destination, &staging, load)).is_empty(),
            ..staging
        }
    }

    /// The kinds of check that only staging can make.
    pub fn unchecked(&self, destination: &Destination) -> Vec<&'static str> {
        let staging = self.staging(destination, 0);
        let kind = |cause| match cause {
            Cause::Rule => "check_sql",
            Cause::NoParent => "foreign keys",
            _ => "keys",
        };
        let mut kinds: Vec<_> = checks::of(&change(self, destination, &staging, 0))
            .iter()
            .map(|check| kind(check.cause))
            .collect();
        kinds.dedup();
        kinds
    }
}

fn change<'a>(
    plan: &'a Plan,
    destination: &'a Destination,
    staging: &'a Staging,
    load: i64,
) -> Change<'a> {
    let Destination { name, table, .. } = destination;
    Change {
        dialect: super::destination::dialect_of(destination),
        load,
        entry: &plan.entry,
        name,
        table: table.as_ref(),
        staging,
        supersedes: &[],
        widens: plan.widens,
    }
}

/// Each part has a line on its purpose. `load` is the load's number, if it has one yet.
pub fn statements(
    plan: &Plan,
    destination: &Destination,
    load: i64,
    now: Moment,
) -> Result<Vec<(&'static str, Vec<String>)>> {
    let (dialect, entry) = (super::destination::dialect_of(destination), &plan.entry);
    let staging = plan.staging(destination, load);
    let change = change(plan, destination, &staging, load);
    let mut staged = dialect.staging_statements(&staging);
    let checks = checks::of(&change).into_iter().flat_map(Check::statements);
    let mut commit: Vec<String> = change
        .steps(now)?
        .iter()
        .map(|step| step.sql().to_owned())
        .collect();
    if entry.keep_raw {
        let (name, staging, entry) = (destination.name.raw(), staging.raw(), Default::default());
        staged.extend(dialect.staging_statements(&staging));
        let raw = Change {
            entry: &entry,
            name: &name,
            table: destination.raw_table.as_ref(),
            staging: &staging,
            widens: false,
            ..change
        };
        commit.extend(raw.steps(now)?.iter().map(|step| step.sql().to_owned()));
    }
    commit.extend(entry.after_sql.clone());
    let parts = [
        ("Staging: converted rows are written in bulk", staged),
        (
            "Checks: the rows that these find are rejected",
            checks.collect(),
        ),
        (
            "Commit: one transaction, which also marks the load in the ledger",
            commit,
        ),
    ];
    Ok(parts
        .into_iter()
        .filter(|(_, statements)| !statements.is_empty())
        .collect())
}
