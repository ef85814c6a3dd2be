//! Column profiles, drafted entries and suggested fixes. Knows no databases and no terminal.

pub mod draft;
pub mod fixes;
mod inference;
mod profile;

pub use profile::{Depth, FileProfile, Profile, profile};

#[cfg(test)]
mod tests;
