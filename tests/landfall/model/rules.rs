//! What the manual promises: when a step must go ahead, and when it must not.

use super::delivery::{Delivery, LoadId};
use super::feed::{Commit, Fate, Feed, MAX_REJECTS, Mode};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Verdict {
    MustGoAhead,
    MustNot,
    /// The manual allows both. The table is still predicted exactly, whichever happens.
    Either,
}

/// What speaks against committing a file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Objections {
    /// `--accept-rejects` lifts this one.
    pub has_too_many_rejects: bool,
    /// Its name or content is already loaded. Only `--again` lifts this, which the model never says.
    pub is_repeat: bool,
    /// Mended rejects whose load has gone, or had fewer rejects.
    pub is_unfounded_mend: bool,
    /// The loads with newer data that it would overwrite, or mix with.
    pub newer: BTreeSet<Newer>,
    /// The earlier files that have to go first, each with its load if it has one.
    pub earlier: BTreeMap<String, Option<LoadId>>,
    /// Files and loads for which a careful loader may hold it, and need not.
    pub doubts: BTreeSet<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Newer {
    pub number: u32,
    pub load: LoadId,
}

/// How a file comes to be taken.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Choice {
    Named,
    /// With all others, so that every earlier file has had its turn.
    InTurn,
}

impl Objections {
    pub fn to(feed: &Feed, delivery: &Delivery, choice: Choice) -> Self {
        let mut objections = Self {
            has_too_many_rejects: delivery.bad_keys.len() > MAX_REJECTS,
            ..Self::default()
        };
        match delivery.mends {
            Some(mended) => objections.check_mend(feed, delivery, feed.find(mended)),
            None if feed.mode == Mode::Append => {
                objections.is_repeat = feed.standing().any(|other| repeats(delivery, other));
            }
            None => objections.check_newer_loads(feed, delivery),
        }
        if feed.mode != Mode::Append {
            objections.check_waiting_files(feed, delivery, choice);
        }
        objections
    }

    /// For `load`, which has nobody's consent.
    pub fn verdict(&self) -> Verdict {
        if self.has_too_many_rejects || self.is_repeat || self.needs_consent() {
            Verdict::MustNot
        } else if self.doubts.is_empty() {
            Verdict::MustGoAhead
        } else {
            Verdict::Either
        }
    }

    /// For `stage`, after which the earlier files can still be committed first.
    pub fn verdict_on_staging(&self) -> Verdict {
        let mut lenient = self.clone();
        lenient.earlier.clear();
        lenient.doubts.extend(self.earlier.keys().cloned());
        lenient.verdict()
    }

    /// For `commit`, when the load was last reported under the objections `shown`.
    pub fn verdict_after(&self, shown: &Self, accepts_rejects: bool) -> Verdict {
        let is_unliftable = self.is_repeat || (self.has_too_many_rejects && !accepts_rejects);
        let has_news = (self.is_unfounded_mend && !shown.is_unfounded_mend)
            || (!self.earlier.is_empty() && shown.earlier.is_empty() && shown.doubts.is_empty())
            || (self.newest() > shown.newest() && shown.doubts.is_empty());
        let is_clear = !self.needs_consent() && self.doubts.is_empty();
        if is_unliftable || has_news {
            Verdict::MustNot
        } else if is_clear || self == shown {
            Verdict::MustGoAhead
        } else {
            Verdict::Either
        }
    }

    fn needs_consent(&self) -> bool {
        self.is_unfounded_mend || !self.newer.is_empty() || !self.earlier.is_empty()
    }

    fn newest(&self) -> Option<u32> {
        self.newer.last().map(|newer| newer.number)
    }

    fn add_newer(&mut self, commit: &Commit) {
        self.newer.insert(Newer {
            number: commit.delivery.number,
            load: commit.id,
        });
    }

    fn check_newer_loads(&mut self, feed: &Feed, delivery: &Delivery) {
        for other in feed.standing() {
            let is_newer = other.delivery.number > delivery.number;
            if !is_newer || !collides(feed.mode, delivery, &other.delivery) {
                continue;
            }
            let is_orphan = other
                .delivery
                .mends
                .is_some_and(|mended| feed.find(mended).fate != Fate::Stands);
            // An operator has forced an older file in, so nothing of the newer one is at stake.
            let is_wiped = feed.mode.replaces_the_table() && !feed.has_rows_of(other.id);
            if is_orphan || is_wiped || !is_in_the_way(feed, other, delivery) {
                self.doubt_load(other);
            } else {
                self.add_newer(other);
            }
        }
    }

    fn check_mend(&mut self, feed: &Feed, mend: &Delivery, mended: &Commit) {
        self.is_unfounded_mend =
            mended.fate != Fate::Stands || mend.rows.len() > mended.delivery.bad_keys.len();
        if feed.mode == Mode::Append {
            return;
        }
        for other in feed.standing() {
            match standing_of(feed, other, mended) {
                Standing::Overtook if self.is_unfounded_mend => self.doubt_load(other),
                Standing::Overtook if is_in_the_way(feed, other, mend) => {
                    self.add_newer(other);
                }
                Standing::Overtook | Standing::OutOfOrder => {
                    let touches_either = collides(feed.mode, mend, &other.delivery)
                        || collides(feed.mode, &mended.delivery, &other.delivery);
                    if touches_either {
                        self.doubt_load(other);
                    }
                }
                Standing::Behind => {}
            }
        }
    }

    fn check_waiting_files(&mut self, feed: &Feed, delivery: &Delivery, choice: Choice) {
        for (name, other) in &feed.waiting {
            if *name == delivery.name() {
                continue;
            }
            let is_earlier = other.delivery.number < delivery.number;
            let involves_a_mend = delivery.mends.is_some() || other.delivery.mends.is_some();
            let is_open = other.load.is_some_and(|load| load.is_current);
            let is_one_of_several = feed.mode.replaces_the_table() && !involves_a_mend;
            if is_earlier && !involves_a_mend && (is_open || choice == Choice::InTurn) {
                self.earlier
                    .insert(name.clone(), other.load.map(|load| load.id));
            } else if other.delivery.number <= delivery.number || is_one_of_several {
                self.doubts.insert(format!("{name} {:?}", other.load));
            }
        }
    }

    fn doubt_load(&mut self, commit: &Commit) {
        self.doubts.insert(format!("load {}", commit.id));
    }
}

/// For `reload --accept-rejects`, which would put `delivery` in the place of `old`.
pub fn reload_verdict(feed: &Feed, old: &Commit, delivery: &Delivery) -> Verdict {
    let stands = old.fate == Fate::Stands;
    if old.fate == Fate::Superseded || (feed.mode == Mode::Merge && stands) {
        return Verdict::MustNot;
    }
    let mut verdict = Verdict::MustGoAhead;
    for other in feed.standing() {
        if other.belongs_to(old.id) {
            let would_remove_a_mend = other.id != old.id && !delivery.bad_keys.is_empty();
            if would_remove_a_mend {
                return Verdict::MustNot;
            }
            continue;
        }
        if feed.mode == Mode::Append {
            if repeats(delivery, other) {
                return Verdict::MustNot;
            }
            continue;
        }
        let is_near = collides(feed.mode, delivery, &other.delivery)
            || collides(feed.mode, &old.delivery, &other.delivery);
        match standing_of(feed, other, old) {
            Standing::Overtook if is_in_the_way(feed, other, delivery) => return Verdict::MustNot,
            Standing::Overtook | Standing::OutOfOrder if is_near => verdict = Verdict::Either,
            Standing::Overtook | Standing::OutOfOrder | Standing::Behind => {}
        }
    }
    let mut waiting = feed.waiting.values();
    let may_wait = waiting.any(|file| file.delivery.number < delivery.number);
    if feed.mode != Mode::Append && may_wait {
        return Verdict::Either;
    }
    verdict
}

pub fn undo_verdict(feed: &Feed, load: &Commit) -> Verdict {
    let mut own = feed.standing().filter(|other| other.belongs_to(load.id));
    if load.fate != Fate::Stands || own.any(|commit| commit.overwrote) {
        return Verdict::MustNot;
    }
    if feed.mode == Mode::Append {
        return Verdict::MustGoAhead;
    }
    let is_followed = feed.standing().any(|other| {
        !other.belongs_to(load.id)
            && feed.is_committed_after(other.id, load.id)
            && collides(feed.mode, &load.delivery, &other.delivery)
    });
    if is_followed || load.is_reload {
        Verdict::Either
    } else {
        Verdict::MustGoAhead
    }
}

/// Where one load stands to another.
enum Standing {
    /// It has newer data, and was committed afterwards.
    Overtook,
    /// Names and commits disagree on which came first, because an operator forced one of them.
    OutOfOrder,
    Behind,
}

fn standing_of(feed: &Feed, other: &Commit, load: &Commit) -> Standing {
    if other.belongs_to(load.id) {
        return Standing::Behind;
    }
    let came_afterwards = feed.is_committed_after(other.id, load.id);
    let is_newer = other.delivery.number > load.delivery.number;
    let is_older = other.delivery.number < load.delivery.number;
    if came_afterwards && !is_older && other.delivery.mends.is_none() {
        Standing::Overtook
    } else if came_afterwards || is_newer {
        Standing::OutOfOrder
    } else {
        Standing::Behind
    }
}

/// Whether the order of the two matters, in a mode that keeps order.
fn collides(mode: Mode, one: &Delivery, other: &Delivery) -> bool {
    mode != Mode::ReplaceBy || one.shares_a_key_with(other)
}

/// Under `replace_by`, a load whose values have all been overwritten has nothing left to lose.
fn is_in_the_way(feed: &Feed, load: &Commit, delivery: &Delivery) -> bool {
    feed.mode != Mode::ReplaceBy || feed.has_rows_in_the_way(load.id, delivery)
}

fn repeats(delivery: &Delivery, other: &Commit) -> bool {
    other.delivery.name() == delivery.name() || other.delivery.content() == delivery.content()
}
