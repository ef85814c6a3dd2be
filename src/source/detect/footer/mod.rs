//! Finds the totals and notes below a table, where the entry does not say how many there are.
//!
//! The `tail` of the file is compared with the rows `above` it. `notes` are told by their shape and
//! a `total` by its `sums`. The `verdict` is a footer that is proven, or one to ask about.

mod above;
mod likeness;
mod notes;
mod sums;
mod tail;
mod total;
mod verdict;

pub use tail::Tail;
pub use verdict::find_footer;
