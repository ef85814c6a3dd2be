//! The steps of a sequence, and how the next one is drawn.

use super::delivery::{Delivery, LoadId, Row};
use super::feed::{Commit, Feed, MAX_REJECTS, Mode};
use super::rules::{Choice, Objections, Verdict};
use crate::crashes::POINTS;
use fastrand::Rng;
use std::collections::BTreeSet;

/// Few enough for files to overlap often.
const KEYS: u32 = 6;

#[derive(Debug)]
pub enum Step {
    /// A new file, a late one, a resend, a duplicate or mended rejects.
    Land(Delivery),
    LoadAll,
    Load {
        file: String,
    },
    Stage {
        file: String,
    },
    Commit {
        file: String,
        accepts_rejects: bool,
    },
    Discard {
        file: String,
    },
    /// The operator gives up on a file that has no open load.
    TakeAway {
        file: String,
    },
    Reload {
        load: LoadId,
        with: Option<String>,
    },
    Undo {
        load: LoadId,
    },
    /// `load` dies while it takes a file that nothing holds.
    Kill {
        file: String,
        point: &'static str,
    },
}

pub struct Chooser {
    random: Rng,
    last_serial: u32,
    used_numbers: BTreeSet<u32>,
    mended_loads: BTreeSet<LoadId>,
}

impl Chooser {
    pub fn new(mode: Mode, seed: u64) -> Self {
        Self {
            random: Rng::with_seed(seed * 100 + mode as u64),
            last_serial: 0,
            used_numbers: BTreeSet::new(),
            mended_loads: BTreeSet::new(),
        }
    }

    pub fn next_step(&mut self, feed: &Feed) -> Step {
        loop {
            if let Some(step) = self.draw(feed) {
                return step;
            }
        }
    }

    /// Nothing, if the kind of step that was drawn is not possible now.
    fn draw(&mut self, feed: &Feed) -> Option<Step> {
        // A crowded folder would hold nearly everything.
        let has_room = feed.waiting.len() < 3;
        match self.random.u32(0..100) {
            0..14 if has_room => Some(Step::Land(self.next_file())),
            14..20 if has_room => self.late_file().map(Step::Land),
            20..24 if has_room => self.resend(feed).map(Step::Land),
            24..26 if has_room => self.duplicate(feed).map(Step::Land),
            26..34 if has_room => self.mend(feed).map(Step::Land),
            34..40 => Some(Step::LoadAll),
            40..52 => self.waiting_file(feed).map(|file| Step::Load { file }),
            52..60 => self.waiting_file(feed).map(|file| Step::Stage { file }),
            60..75 => Some(Step::Commit {
                file: self.open_file(feed)?,
                accepts_rejects: self.random.u32(0..4) > 0,
            }),
            75..83 => self.give_up(feed),
            83..89 => self.reload(feed),
            89..93 => self
                .recent_commit(feed)
                .map(|commit| Step::Undo { load: commit.id }),
            93..100 => self.kill(feed),
            _ => None,
        }
    }

    /// Leaves a gap, for a file that comes late.
    fn next_file(&mut self) -> Delivery {
        let number = self.next_number();
        self.delivery(number)
    }

    fn next_number(&mut self) -> u32 {
        let number = self.used_numbers.last().unwrap_or(&0) + 3;
        self.used_numbers.insert(number);
        number
    }

    fn late_file(&mut self) -> Option<Delivery> {
        let newest = *self.used_numbers.last()?;
        let number = newest.checked_sub(self.random.u32(1..6))?;
        if !self.used_numbers.insert(number) {
            return None;
        }
        Some(self.delivery(number))
    }

    fn resend(&mut self, feed: &Feed) -> Option<Delivery> {
        let recent: Vec<u32> = self.used_numbers.iter().rev().take(3).copied().collect();
        let number = self.random.choice(recent)?;
        let delivery = self.delivery(number);
        // The sender would destroy a file that is committed and not yet archived.
        if feed.unarchived.contains(&delivery.name()) {
            return None;
        }
        Some(delivery)
    }

    fn duplicate(&mut self, feed: &Feed) -> Option<Delivery> {
        let original = &self.recent_commit(feed)?.delivery;
        if original.mends.is_some() {
            return None;
        }
        Some(Delivery {
            number: self.next_number(),
            ..original.clone()
        })
    }

    fn mend(&mut self, feed: &Feed) -> Option<Delivery> {
        let commit = self.recent_commit(feed)?;
        let mut keys = commit.delivery.bad_keys.clone();
        if keys.is_empty() || !self.mended_loads.insert(commit.id) {
            return None;
        }
        let has_a_row_too_many = self.random.u32(0..6) == 0;
        if has_a_row_too_many {
            keys.push(KEYS);
        }
        Some(Delivery {
            number: commit.delivery.number,
            mends: Some(commit.id),
            rows: self.rows(&keys),
            bad_keys: Vec::new(),
        })
    }

    fn give_up(&mut self, feed: &Feed) -> Option<Step> {
        let file = self.waiting_file(feed)?;
        let waiting = &feed.waiting[&file];
        if waiting.load.is_some() {
            return Some(Step::Discard { file });
        }
        let objections = Objections::to(feed, &waiting.delivery, Choice::Named);
        let is_hopeless = objections.verdict() == Verdict::MustNot;
        is_hopeless.then_some(Step::TakeAway { file })
    }

    fn reload(&mut self, feed: &Feed) -> Option<Step> {
        let commit = self.recent_commit(feed)?;
        if commit.delivery.mends.is_some() {
            return None;
        }
        let name = commit.delivery.name();
        let is_resent = feed.waiting.contains_key(&name);
        Some(Step::Reload {
            load: commit.id,
            with: is_resent.then_some(name),
        })
    }

    fn kill(&mut self, feed: &Feed) -> Option<Step> {
        let file = self.waiting_file(feed)?;
        let objections = Objections::to(feed, &feed.waiting[&file].delivery, Choice::Named);
        if objections.verdict() != Verdict::MustGoAhead {
            return None;
        }
        let point = self.random.choice(POINTS)?;
        Some(Step::Kill { file, point })
    }

    fn waiting_file(&mut self, feed: &Feed) -> Option<String> {
        self.random.choice(feed.waiting.keys()).cloned()
    }

    fn open_file(&mut self, feed: &Feed) -> Option<String> {
        let file = self.waiting_file(feed)?;
        feed.waiting[&file].load.is_some().then_some(file)
    }

    fn recent_commit<'a>(&mut self, feed: &'a Feed) -> Option<&'a Commit> {
        self.random.choice(feed.commits.iter().rev().take(3))
    }

    fn delivery(&mut self, number: u32) -> Delivery {
        let mut keys: Vec<u32> = (0..KEYS).collect();
        self.random.shuffle(&mut keys);
        let (good_keys, other_keys) = keys.split_at(self.random.usize(1..=3));
        let rejects = match self.random.u32(0..10) {
            0..5 => 0,
            5..8 => MAX_REJECTS,
            _ => MAX_REJECTS + 1,
        };
        Delivery {
            number,
            mends: None,
            rows: self.rows(good_keys),
            bad_keys: other_keys[..rejects].to_vec(),
        }
    }

    fn rows(&mut self, keys: &[u32]) -> Vec<Row> {
        let mut rows = Vec::new();
        for &key in keys {
            self.last_serial += 1;
            rows.push(Row {
                key,
                serial: self.last_serial,
            });
        }
        rows
    }
}
