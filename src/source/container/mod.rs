//! Opens what a file holds: itself, a gzip stream, a member of a zip, or a sheet.

mod expansion;
mod file;
mod source;
mod workbook;
mod zip_file;

pub use file::unreadable;
pub use source::{Content, Inside, Source};
pub use workbook::{RowSink, SheetCell};
