//! Landfall loads flat files into SQL Server or SQLite, and changes no value silently.
//!
//! `docs/code.md` is the map. Imports point down this list only.

pub mod cli;
pub mod console;
pub mod demo;

pub mod load;

pub mod ledger;

pub mod target;

pub mod analysis;
pub mod plan;

pub mod config;
pub mod control;
pub mod landing;

pub mod source;

pub mod convert;

mod crash;
pub mod error;
mod log;
pub mod progress;
pub mod question;
pub mod words;

/// Property tests give the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config {
        rng_seed: RngSeed::Fixed(2027),
        failure_persistence: None,
        cases: 512,
        ..Config::default()
    }
}
