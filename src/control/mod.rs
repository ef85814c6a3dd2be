//! Control entries: what they say, which file each is for, and how its columns meet a file's.
//!
//! A new entry option is a field of [`Entry`], a line in `options.rs` and a row in
//! `docs/configuration.md`. If it has rules they go in `validation.rs`, and if detection should
//! know of it, in `hints.rs`. Reading, editing, saving and storing it need nothing more.

mod allowance;
mod binding;
mod column;
mod count_record;
mod difference;
pub mod edit;
mod editor;
mod entries;
mod entry;
mod fields;
pub mod file;
mod hints;
mod lineage;
mod mode;
pub mod names;
mod options;
mod parse;
mod rewrite;
pub mod slips;
mod stored;
pub mod table;
mod validation;

pub use allowance::Allowance;
pub use binding::{Binding, Bound, CellSource};
pub use column::{Column, FromField};
pub use count_record::{CountRecord, End, Total};
pub use difference::Difference;
pub use entries::{Entries, Match};
pub use entry::{Entry, Origin};
pub use file::ControlFile;
pub use hints::hints;
pub use lineage::Lineage;
pub use mode::{Mode, Several};
pub use slips::Slip;
pub use validation::{Flaw, validate};

#[cfg(test)]
mod tests;
