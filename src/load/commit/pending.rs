//! A load, and its destination as that is now.

use crate::control::Entry;
use crate::error::{Result, refuse};
use crate::ledger::{Detail, Load};
use crate::load::context::Context;
use crate::load::destination::still_fits;
use crate::load::entries::entry_of;
use crate::plan::{Table, TableName};
use crate::target::change::Change;
use crate::target::{SqlDialect, Target};

/// How a load was read.
#[derive(Clone)]
pub(super) struct AsStaged {
    pub detail: Detail,
    /// As the load used it.
    pub entry: Entry,
}

pub(super) struct PendingCommit<'a> {
    pub load: Load,
    pub detail: &'a Detail,
    pub entry: &'a Entry,
    pub name: TableName,
    pub table: Option<Table>,
    /// The load that it reloads, and then that load's mended rejects.
    pub superseded: Vec<Load>,
    superseded_ids: Vec<i64>,
}

impl AsStaged {
    pub fn of(context: &Context, target: &mut dyn Target, load: &Load) -> Result<Self> {
        let Some(detail) = context.ledger.loads(target).detail(load.id)? else {
            refuse!(
                "load {} is {}, and was never staged",
                load.id,
                load.state.name()
            );
        };
        Ok(Self {
            entry: entry_of(&detail)?,
            detail,
        })
    }
}

impl<'a> PendingCommit<'a> {
    pub fn of(
        context: &Context,
        target: &mut dyn Target,
        load: Load,
        reading: &'a AsStaged,
    ) -> Result<Self> {
        let name = target.resolve(&reading.entry.table)?;
        let mut superseded = Vec::new();
        if let Some(old) = load.supersedes {
            superseded = with_its_mends(context, target, old)?;
        }
        Ok(Self {
            load,
            detail: &reading.detail,
            entry: &reading.entry,
            table: target.describe(&name)?,
            name,
            superseded_ids: ids_of(&superseded),
            superseded,
        })
    }

    pub fn change<'c>(&'c self, dialect: &'c dyn SqlDialect) -> Change<'c> {
        Change {
            dialect,
            load: self.load.id,
            entry: self.entry,
            name: &self.name,
            table: self.table.as_ref(),
            staging: &self.detail.staging,
            supersedes: &self.superseded_ids,
            widens: self.detail.widens,
        }
    }

    pub fn supersedes(&self, load: i64) -> bool {
        self.superseded_ids.contains(&load)
    }

    /// Whether the table is what the cells were checked against.
    pub fn still_fits(&self) -> bool {
        still_fits(self.table.as_ref(), self.entry, self.detail)
    }
}

/// Load `id`, and then the committed loads of its mended rejects.
pub(super) fn with_its_mends(
    context: &Context,
    target: &mut dyn Target,
    id: i64,
) -> Result<Vec<Load>> {
    let mut loads = vec![context.ledger.loads(target).get(id)?];
    loads.extend(context.ledger.loads(target).committed_mends_of(id)?);
    Ok(loads)
}

pub(super) fn ids_of(loads: &[Load]) -> Vec<i64> {
    loads.iter().map(|load| load.id).collect()
}
