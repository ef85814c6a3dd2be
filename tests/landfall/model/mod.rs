//! Seeded random sequences of everything that senders, operators and crashes do to one feed.
//!
//! After each step the table, the ledger and the folders are compared with a model that shares no
//! code with the loader. `LANDFALL_MODEL_SEEDS=500` runs more sequences, and `200..201` one of them.

mod compare;
mod delivery;
mod feed;
mod game;
mod rules;
mod steps;

use crate::site::{Site, on_both, seeds};
use feed::Mode;
use std::ops::Range;

const QUICK_SEEDS: Range<u64> = 0..3;
const STEPS_IN_A_SEQUENCE: usize = 40;

on_both!(appending);
fn appending(site: &Site) {
    play_all_seeds(site, Mode::Append);
}

on_both!(replacing_by_value);
fn replacing_by_value(site: &Site) {
    play_all_seeds(site, Mode::ReplaceBy);
}

on_both!(replacing);
fn replacing(site: &Site) {
    play_all_seeds(site, Mode::Replace);
}

on_both!(recreating);
fn recreating(site: &Site) {
    play_all_seeds(site, Mode::Recreate);
}

on_both!(merging);
fn merging(site: &Site) {
    play_all_seeds(site, Mode::Merge);
}

fn play_all_seeds(site: &Site, mode: Mode) {
    for seed in seeds("LANDFALL_MODEL_SEEDS", QUICK_SEEDS) {
        let mut game = game::Game::new(site.another(), mode, seed);
        let mut chooser = steps::Chooser::new(mode, seed);
        for _ in 0..STEPS_IN_A_SEQUENCE {
            let step = chooser.next_step(game.feed());
            game.play(step);
        }
    }
}
