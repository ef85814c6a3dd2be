//! From a file and an entry to converted batches and errors. Knows no databases.

mod batch;
mod block;
mod check;
mod corrections;
mod counts;
mod destination;
mod error_log;
mod excerpt;
mod fit;
mod input;
mod place;
mod reading;
mod scan;
mod table;
pub mod view;

pub use batch::{Batch, Cell, Form};
pub use block::{Converted, Problem, Purpose, Tally};
pub use check::{Checked, check, measure};
pub use corrections::Correction;
pub use counts::Counts;
pub use destination::Destination;
pub use error_log::{CellError, ErrorGroup, ErrorLog, ListedError, MAX_ERROR_DETAIL};
pub use input::Input;
pub use place::{part_and_line, place};
pub use reading::{Failed, Plan, Planned};
pub use scan::{Scan, Scanned};
pub use table::{BulkTable, ForeignKey, StagedColumn, Staging, Table, TableColumn, TableName};
