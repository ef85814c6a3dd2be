//! Random tables, written as many senders would write them, come out as they went in or are held.
//!
//! `LANDFALL_FILE_SEEDS=100000` tries more files, and `200..201` one of them. With `--nocapture`
//! it prints how many were exact, held and wrong.

mod culture;
mod judge;
mod sender;
mod table;

use crate::site::seeds;
use judge::{Judge, Verdict};
use sender::Sender;
use std::collections::BTreeMap;
use std::ops::Range;
use table::Table;

const QUICK_SEEDS: Range<u64> = 0..400;
/// Holding every file would be safe, and of no use.
const LEAST_EXACT_PERCENT: u64 = 85;

#[test]
fn a_file_gives_its_table_or_is_held() {
    let seeds = seeds("LANDFALL_FILE_SEEDS", QUICK_SEEDS);
    let files = seeds.end - seeds.start;
    let mut judge = Judge::new();
    let mut exact = 0;
    let mut taken_for_western = 0;
    let mut held: BTreeMap<u64, String> = BTreeMap::new();
    let mut wrong = Vec::new();
    for seed in seeds {
        let mut random = fastrand::Rng::with_seed(seed);
        let sender = Sender::random(&mut random);
        let table = Table::random(&mut random, sender.words());
        let is_drafted = random.bool();
        match judge.verdict(&table, &sender, is_drafted) {
            Verdict::Exact => exact += 1,
            Verdict::Held(why) => {
                held.insert(seed, why);
            }
            Verdict::TakenForWestern => taken_for_western += 1,
            Verdict::Wrong(how) => {
                let text = sender.text(&table);
                let start: String = text.chars().take(400).collect();
                wrong.push(format!(
                    "seed {seed}, drafted: {is_drafted}: {how}\n{start}"
                ));
            }
        }
    }

    for (seed, why) in &held {
        println!("held {seed}: {why}");
    }
    println!("{exact} exact, {} held, {} wrong", held.len(), wrong.len());
    println!("{taken_for_western} more are wrong because their code page passed for Windows-1252");
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
    let is_a_fair_sample = files >= QUICK_SEEDS.end;
    assert!(!is_a_fair_sample || exact * 100 >= files * LEAST_EXACT_PERCENT);
}
