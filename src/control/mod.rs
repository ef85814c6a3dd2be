//! Control entries: what they say, which file each is for, and how its columns meet a file's.

mod binding;
mod column;
pub mod edit;
mod entries;
mod entry;
pub mod file;
pub mod names;
mod options;
mod parse;
pub mod slips;
mod stored;
pub mod table;

pub use binding::{Binding, Bound, CellSource, Difference};
pub use column::{Column, FromField};
pub use entries::{Entries, Match};
pub use entry::{Allowance, CountRecord, End, Entry, Lineage, Mode, Origin, Several};
pub use file::ControlFile;
pub use slips::Slip;

#[cfg(test)]
mod tests;
