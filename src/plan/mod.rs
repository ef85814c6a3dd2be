//! From a file and an entry to converted batches and errors. Knows no databases.

mod batch;
pub(crate) mod block;
mod check;
mod destination;
pub(crate) mod error_log;
mod reading;
pub(crate) mod scan;
mod table;
pub mod view;

pub use batch::{Batch, Cell, Form};
pub use check::{Checked, check, measure};
pub use destination::Destination;
pub use reading::{Failed, Plan, Planned};
pub use table::{BulkTable, ForeignKey, StagedColumn, Staging, Table, TableColumn, TableName};
