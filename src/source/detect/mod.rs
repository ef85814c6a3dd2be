//! Finds a file's layout from a bounded sample, and says why it thinks so.
//!
//! `steps` runs the whole: `binary` and `documents` refuse what is no table, `dialect` chooses how
//! to split the `sample` into rows, `header` finds the table among them, `footer` finds where it
//! ends, and `explain` reports the findings.

mod binary;
mod dialect;
mod documents;
mod explain;
mod finding;
mod footer;
mod header;
mod hints;
mod look;
mod margin;
mod row;
mod sample;
mod steps;

pub use finding::{Certainty, Finding};
pub use footer::{Tail, find_footer};
pub use hints::Hints;
pub use steps::{Detected, detect};
