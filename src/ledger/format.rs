//! Which format a database's ledger has, and how each is read without changing it.

use super::tables::{FORMAT_VERSION, LOADS_SINCE_FORMAT_2};
use crate::error::{Error, Result};
use crate::target::{Datum, Row, Target, joined};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    /// There is no ledger. It reads as an empty one.
    Missing,
    One,
    Current,
}

impl Format {
    /// Refuses the ledger of a newer Landfall.
    pub fn of(target: &mut dyn Target) -> Result<Self> {
        let name = target.dialect().own("format");
        if target.describe(&name)?.is_none() {
            return Ok(Self::Missing);
        }
        let sql = format!("SELECT MAX(version) FROM {}", target.own("format"));
        match target.number(&sql, &[])? {
            1 => Ok(Self::One),
            FORMAT_VERSION => Ok(Self::Current),
            other => Err(Error::Setup(format!(
                "the ledger has format version {other} and this Landfall reads up to \
                 {FORMAT_VERSION}: use a newer Landfall"
            ))),
        }
    }

    /// What a query selects loads from. It has today's columns in every format.
    pub fn loads_table(self, target: &dyn Target) -> String {
        let table = target.own("loads");
        if self != Self::One {
            return table;
        }
        let stand_ins = joined(LOADS_SINCE_FORMAT_2, ", ", |(column, _)| match *column {
            "commit_number" => format!("id AS {column}"),
            _ => format!("NULL AS {column}"),
        });
        format!("(SELECT old.*, {stand_ins} FROM {table} old)")
    }

    pub fn rows(self, target: &mut dyn Target, sql: &str, values: &[Datum]) -> Result<Vec<Row>> {
        match self {
            Self::Missing => Ok(Vec::new()),
            Self::One | Self::Current => target.rows(sql, values),
        }
    }
}
