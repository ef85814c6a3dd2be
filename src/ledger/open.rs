//! Opens the ledger, making or migrating it where that is allowed.

use super::corrections::Corrections;
use super::errors::Errors;
use super::format::Format;
use super::format_1;
use super::queries::Loads;
use super::tables::setup_statements;
use crate::error::{Error, Result};
use crate::target::{Access, Target, Transaction};

/// A ledger whose format has been checked. It hands out the queries for each of its tables.
#[derive(Debug, Clone, Copy)]
pub struct Ledger {
    format: Format,
}

impl Ledger {
    /// With write access the ledger is in today's format afterwards. Without, nothing changes.
    pub fn open(target: &mut dyn Target, access: Access) -> Result<Self> {
        let format = Format::of(target)?;
        if format == Format::Current || access == Access::Read {
            return Ok(Self { format });
        }
        match bring_up_to_date(target) {
            Ok(()) => Ok(Self {
                format: Format::Current,
            }),
            Err(Error::Database(problem)) if format == Format::Missing => {
                Err(Error::Setup(format!(
                    "Landfall's tables cannot be created ({problem}); \
                 `landfall sql --setup` prints what a DBA can run"
                )))
            }
            Err(Error::Database(problem) | Error::Refused(problem)) => Err(Error::Setup(format!(
                "the ledger cannot be upgraded, and is as it was: {problem}"
            ))),
            Err(other) => Err(other),
        }
    }

    /// If not, a colleague may make or migrate it at any time, and it has to be opened again.
    pub fn is_up_to_date(self) -> bool {
        self.format == Format::Current
    }

    /// Whether opening it for writing would migrate it.
    pub fn is_old(self) -> bool {
        self.format == Format::One
    }

    pub fn loads(self, target: &mut dyn Target) -> Loads<'_> {
        Loads::new(target, self.format)
    }

    pub fn errors(self, target: &mut dyn Target) -> Errors<'_> {
        Errors::new(target, self.format)
    }

    pub fn corrections(self, target: &mut dyn Target) -> Corrections<'_> {
        Corrections::new(target, self.format)
    }
}

fn bring_up_to_date(target: &mut dyn Target) -> Result<()> {
    let mut transaction = Transaction::begin(target, "ledger")?;
    // A colleague may have done it while this waited for the lock.
    match Format::of(transaction.target())? {
        Format::Missing => {
            for statement in setup_statements(transaction.target().dialect()) {
                transaction.target().execute(&statement, &[])?;
            }
        }
        Format::One => format_1::migrate(&mut transaction)?,
        Format::Current => {}
    }
    transaction.commit()
}
