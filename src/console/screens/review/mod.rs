//! The review of a load: what holds it, and its errors by group and by cell. Both the Files screen
//! and the Loads screen have one.

mod cells;
mod groups;
mod pane;

pub use pane::{Action, KEYS, ReviewPane, discard_dialog, export, hold_notes};
