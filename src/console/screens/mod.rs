//! The screens. Each owns its state, its keys, its update and its drawing, and knows no other.

mod all;
pub mod entries;
pub mod files;
mod filter;
pub mod loads;
pub mod reload;
pub mod review;
mod screen;

pub use all::{Action, Screens};
