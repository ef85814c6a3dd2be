//! Bytes to records with their places: open, decode, detect, split. Knows no databases.
//!
//! A [`Source`] is opened by `container`, cut into decoded [`Blocks`], and read as [`Records`] in
//! the way that a [`Layout`] says. A [`Pass`] does this on several cores, and [`detect`] finds the
//! layout. A sheet has nothing to decode or split: its blocks carry rows of `typed` cells.

mod blocks;
mod code_page;
mod container;
pub mod detect;
mod dos_page;
pub mod encoding;
mod ending;
pub mod format_file;
mod late_escapes;
mod layout;
mod limits;
mod lines;
mod pass;
mod reader;
mod record;
mod records;
mod remarks;
mod split;
mod subtotals;
mod total_words;
mod typed;
mod typed_blocks;
mod widths;
mod workers;

pub use blocks::{Block, Blocks, Position};
pub use code_page::{CodePage, Verdict};
pub use container::{Inside, Source};
pub use encoding::Encoding;
pub use late_escapes::with_proven_backslashes;
pub use layout::{Delimited, Dialect, FieldEnd, Layout, Skip, Subtotals, Typed, WidthUnit};
pub use limits::{MAX_COLUMNS, MAX_RECORD};
pub use pass::Pass;
pub use record::{Kind, Record};
pub use records::Records;
pub use remarks::row_count;
pub use subtotals::is_subtotal_or_page_line;
pub use typed::{CellKind, CsvForm, Spelling, TypedCell};
pub use widths::Lengths;

#[cfg(test)]
mod tests;
