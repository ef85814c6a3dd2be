//! The ledger: every load, its sources, its errors and the operator's corrections.

mod errors;
mod loads;
mod records;
mod tables;

pub use crate::plan::MAX_ERROR_DETAIL;
pub use errors::ErrorBatch;
pub use loads::Which;
pub use records::*;
pub use tables::{FORMAT_VERSION, setup_statements};

use crate::error::{Error, Result};
use crate::target::{Access, Datum, Row, Target};

/// A connection, and the ledger in its database.
pub struct Ledger {
    pub target: Box<dyn Target>,
    /// Without write access nothing creates the tables, and a ledger that is not there reads as empty.
    exists: bool,
}

impl Ledger {
    pub fn open(target: Box<dyn Target>, access: Access) -> Result<Self> {
        let mut ledger = Self {
            target,
            exists: false,
        };
        ledger.exists = ledger.check_format()?;
        if !ledger.exists && access == Access::Write {
            ledger.target.begin("ledger")?;
            if let Err(error) = ledger.create().and_then(|()| ledger.target.commit()) {
                ledger.target.rollback();
                let Error::Database(problem) = error else {
                    return Err(error);
                };
                return Err(Error::Setup(format!(
                    "Landfall's tables cannot be created ({problem}); `landfall sql --setup` prints what a DBA can run"
                )));
            }
            ledger.exists = true;
        }
        Ok(ledger)
    }

    pub fn exists(&self) -> bool {
        self.exists
    }

    /// Whether there is a ledger. One from a newer Landfall is refused.
    fn check_format(&mut self) -> Result<bool> {
        let name = self.target.dialect().own("format");
        if self.target.describe(&name)?.is_none() {
            return Ok(false);
        }
        match self.target.number(
            &format!("SELECT MAX(version) FROM {}", self.target.own("format")),
            &[],
        )? {
            FORMAT_VERSION => Ok(true),
            other => Err(Error::Setup(format!(
                "the ledger has format version {other} and this Landfall reads {FORMAT_VERSION}: use a newer Landfall"
            ))),
        }
    }

    fn create(&mut self) -> Result<()> {
        // A colleague may have been first.
        if self.check_format()? {
            return Ok(());
        }
        setup_statements(self.target.dialect())
            .iter()
            .try_for_each(|statement| self.target.execute(statement, &[]).map(drop))
    }

    fn rows(&mut self, sql: &str, parameters: &[Datum]) -> Result<Vec<Row>> {
        if self.exists {
            self.target.rows(sql, parameters)
        } else {
            Ok(Vec::new())
        }
    }
}

fn placeholders(count: usize) -> String {
    crate::target::joined(1..=count, ", ", |number| format!("@P{number}"))
}

fn to_json(value: &impl serde::Serialize) -> Datum {
    serde_json::to_string(value).map_or(Datum::Null, Datum::Text)
}

fn from_json<T: serde::de::DeserializeOwned>(row: &Row, index: usize) -> Result<T> {
    let text = row.optional_text(index).unwrap_or("null".into());
    serde_json::from_str(&text)
        .map_err(|error| Error::Refused(format!("the ledger holds something unreadable: {error}")))
}
