//! Chooses the delimiter, quote and escape that split the sample into the most table-like rows.
//!
//! Each of the `candidates` is put to a `trial` under the kinds of `quoting` that the sample
//! suggests, and gets a `score`. `choice` takes the best, or the widths that `gutters` finds.
//! `rivals` says when the best is only a guess. `terminator` comes before all of them.

mod candidates;
mod choice;
mod gutters;
mod plausibility;
mod printed;
mod quoting;
mod ranking;
mod rivals;
mod score;
mod terminator;
mod tidiness;
mod trial;

pub use choice::{announced_delimiter, choose};
pub use quoting::Doubts;
pub use terminator::find_terminator;
