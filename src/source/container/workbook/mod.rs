//! Reads the sheets of a workbook as rows of typed cells.

mod binary;
mod book;
mod cell;
mod fingerprint;
mod merges;
mod ods;
mod parts;
mod rows;
mod sheet;
mod xls;
mod xlsb;
mod xlsx;
mod zeros;

pub use book::{has_workbook_extension, sheet_names};
pub use cell::SheetCell;
pub use rows::RowSink;
pub use sheet::{Sheet, hidden_rows};
