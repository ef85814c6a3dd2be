//! All that changes a destination: commit, reload and undo. Each gathers its facts, asks `policy`,
//! and changes the table and the ledger in one transaction.

mod decide;
mod discard;
mod holds;
mod outdated;
mod pending;
mod position;
mod reload;
mod review;
mod undo;

pub use decide::Goal;
pub use review::Review;
pub use undo::Undone;

pub(super) use decide::{Decision, decide};
pub(super) use discard::discard;
pub(super) use outdated::{changed_source, outdated_holds};
pub(super) use position::value_hashes;
pub(super) use reload::reload_request;
pub(super) use review::review;
pub(super) use undo::{check_undo, undo};
