//! What each field of a whole file holds.
//!
//! Blocks of the file are profiled side by side, so every part of a profile can `add` another.

mod axis;
mod counts;
mod field;
mod file;
mod ranges;
mod sample;
mod zeros;

pub use field::Profile;
pub use file::{Depth, FileProfile, profile};
