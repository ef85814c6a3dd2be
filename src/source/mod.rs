//! Bytes to records with their places: open, decode, detect, split. Knows no databases.

mod blocks;
mod container;
pub mod detect;
pub mod encoding;
pub mod format_file;
mod layout;
mod pass;
mod records;
mod split;
mod workbook;

pub use blocks::{Block, Blocks, Position};
pub use container::{Inside, Source};
pub use layout::{Delimited, Dialect, FieldEnd, Layout, Skip};
pub use pass::Pass;
pub use records::{Kind, Record, Records};

/// The longest line or record, in bytes.
pub const MAX_RECORD: usize = 16 << 20;
/// SQL Server's 1,024 columns, less room for the staging and lineage columns.
pub const MAX_COLUMNS: usize = 1_019;

#[cfg(test)]
mod tests;
