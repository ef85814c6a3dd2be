//! Takes jobs through staging, commit and archive, in order, and reports on each.

mod conclude;
mod hooks;
mod report;
mod runner;
mod turn;

pub use report::{Outcome, Report};

pub(super) use runner::Runner;
