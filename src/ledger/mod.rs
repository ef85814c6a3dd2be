//! The ledger: every load, its sources, its errors and the operator's corrections.
//!
//! Reading starts at [`Ledger`]. A load is entered by [`add`] and changes state only by
//! [`advance`]. `tables` and `stored` say all that is stored.

pub mod corrections;
pub mod errors;
mod format;
mod format_1;
mod open;
mod parameters;
mod queries;
mod records;
mod rows;
mod stored;
mod tables;
mod transitions;
pub mod updates;

pub use open::Ledger;
pub use queries::Loads;
pub use records::{
    Commit, Detail, EntryOptions, Load, LoadSource, Namesake, ShownHold, State, label, now,
    own_name, time_of,
};
pub use tables::{FORMAT_VERSION, setup_statements};
pub use transitions::{Commitment, Event, add, advance};
