//! Bytes to records with their places: open, decode, detect, split. Knows no databases.
//!
//! A [`Source`] is opened by `container`, cut into decoded [`Blocks`], and read as [`Records`] in
//! the way that a [`Layout`] says. A [`Pass`] does this on several cores, and [`detect`] finds the
//! layout.

mod blocks;
mod container;
pub mod detect;
pub mod encoding;
mod ending;
pub mod format_file;
mod layout;
mod limits;
mod lines;
mod pass;
mod record;
mod records;
mod remarks;
mod split;
mod workers;

pub use blocks::{Block, Blocks, Position};
pub use container::{Inside, Source};
pub use layout::{Delimited, Dialect, FieldEnd, Layout, Skip};
pub use limits::{MAX_COLUMNS, MAX_RECORD};
pub use pass::Pass;
pub use record::{Kind, Record};
pub use records::Records;

#[cfg(test)]
mod tests;
