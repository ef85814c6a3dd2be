//! Chooses the delimiter, quote and escape that split the sample into the most table-like rows.
//!
//! Each of the `candidates` is put to a `trial` under the kinds of `quoting` that the sample
//! suggests, and gets a `score`. `choice` takes the best, or the widths that `gutters` finds.

mod candidates;
mod choice;
mod gutters;
mod plausibility;
mod quoting;
mod score;
mod tidiness;
mod trial;

pub use choice::{announced_delimiter, choose};
