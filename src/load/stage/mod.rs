//! Staging: takes a request's files, records how they are read, and has their rows written and checked.

mod early;
mod findings;
mod record;
mod steps;
mod stops;
mod take;
mod unseen;
mod write;

pub(super) use early::EarlyWrites;
pub(super) use record::plan_item;
pub(super) use steps::{StageOutcome, Staged, stage};
pub(super) use stops::{StopKind, abandon, record_stop};
pub(super) use take::corrections_for;
