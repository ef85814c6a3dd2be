//! Rows whose cells know what they are, as those of a workbook do. Nothing in them is split or
//! decoded.

mod copy;
mod row;

pub use copy::{CsvForm, Spelling};
pub use row::{CellKind, TypedCell, TypedRow};
