//! From a file and an entry to converted batches and errors. Knows no databases.
//!
//! A [`Plan`] joins an [`Input`], an entry and a [`Destination`]. A [`Scan`] converts the whole
//! file by it, for a load or a [`check()`], and a [`view::View`] converts any stretch of it for the
//! preview. Both read each record through `record.rs`, so what the operator saw is what loads.

mod batch;
mod block;
mod bytes;
mod check;
mod column;
mod control_record;
mod corrections;
mod counts;
mod destination;
mod error_log;
mod excerpt;
mod fit;
mod guesses;
mod input;
mod place;
mod planner;
mod problem;
mod query_count;
mod reading;
mod record;
mod row;
mod scan;
mod skipped;
mod strays;
mod table;
mod tally;
mod typed;
pub mod view;

pub use batch::{Batch, Cell, Form};
pub use block::{Converted, Purpose};
pub use check::{Checked, check, measure};
pub use column::{Failed, Planned};
pub use corrections::Correction;
pub use counts::Counts;
pub use destination::Destination;
pub use error_log::{CellError, ErrorGroup, ErrorLog, ListedError, MAX_ERROR_DETAIL};
pub use guesses::first_question;
pub use input::Input;
pub use place::{part_and_line, place};
pub use problem::Problem;
pub use reading::Plan;
pub use scan::{Scan, Scanned};
pub use skipped::SkippedLines;
pub use table::{BulkTable, ForeignKey, StagedColumn, Staging, Table, TableColumn, TableName};
pub use tally::Tally;

#[cfg(test)]
mod tests;
