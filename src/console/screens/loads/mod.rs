//! The Loads screen: the history of loads, with their errors, reload and undo.

mod describe;
mod screen;

pub use screen::{Action, KEYS, Loads, undo_dialog};
