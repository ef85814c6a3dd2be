//! What follows a commit, and what a crash may leave undone. Every step here can be repeated, and
//! the same code runs after both.

mod files;
mod recover;
mod rejects;

pub(super) use recover::{Recovery, finish_loads, retire_past_holds};
pub(super) use rejects::GatheredRejects;
