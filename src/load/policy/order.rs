//! Old data never overwrites new. This is the one rule for loads, commits, reloads and mended rejects.
//!
//! It has two halves: which commits are later than a load, and which of those the load clashes with.

use super::hold::Hold;
use super::timeline::{Delivery, Timeline};
use crate::control::{Entry, Mode};
use crate::ledger::Commit;
use std::cmp::Ordering;

/// Whether it matters in which order the entry's files are committed.
pub fn matters(entry: &Entry) -> bool {
    entry.mode != Mode::Append || !entry.replace_by.is_empty()
}

/// Where a load stands among its entry's commits and its entry's other waiting files.
#[derive(Debug, Default, PartialEq)]
pub struct Position {
    /// The commits with later names, newest first.
    pub later: Vec<Commit>,
    /// The commits that may have later names.
    pub undecided: Vec<Commit>,
    /// The hold that a waiting file puts on it.
    pub behind: Option<Hold>,
}

/// The load whose position is asked for.
#[derive(Debug, Clone, Copy)]
pub struct Newcomer<'a> {
    pub load: i64,
    pub delivery: &'a str,
}

/// The rows that a load removes, updates or adds to.
#[derive(Debug, Clone, PartialEq)]
pub enum Reach {
    /// It replaces or merges.
    AnyRow,
    /// Under `replace_by`: the rows of these loads, which have values that it has too.
    RowsOf(Vec<i64>),
    OwnRows,
}

impl Reach {
    /// Only a later load that replaced or merged is in its way.
    pub const NO_APPENDED_ROWS: Self = Self::RowsOf(Vec::new());

    /// Before its values are looked at.
    pub fn of(mode: Mode, has_replace_by: bool) -> Self {
        match mode {
            Mode::Append if has_replace_by => Self::NO_APPENDED_ROWS,
            Mode::Append => Self::OwnRows,
            Mode::Replace | Mode::Recreate | Mode::Merge => Self::AnyRow,
        }
    }
}

/// Whether no commit before `commit` can be later than `newcomer`, or still have rows.
pub fn ends_the_search(timeline: &Timeline, newcomer: Newcomer, commit: &Commit) -> bool {
    if commit.mode.replaces() {
        return true;
    }
    let mut timeline = timeline.clone();
    let own = timeline.read(newcomer.delivery);
    // A name of no series is compared only with the last commit.
    if !own.has_series() {
        return commit.mends.is_none();
    }
    let other = timeline.read(&commit.delivery);
    let is_no_later = match timeline.compare_with_commit(&own, &other) {
        Some(Ordering::Greater) => true,
        Some(Ordering::Equal) => commit.load < newcomer.load,
        Some(Ordering::Less) | None => false,
    };
    commit.is_in_order && own.is_like(&other) && is_no_later
}

/// What can be told without staging: the hold on a file whose name is before the `committed` one.
pub fn stale_by_name(mut timeline: Timeline, delivery: &str, committed: &str) -> Option<Hold> {
    let own = timeline.read(delivery);
    let other = timeline.read(committed);
    match timeline.compare_with_commit(&own, &other)? {
        Ordering::Less => Some(Hold::Stale { file: other.name }),
        Ordering::Equal | Ordering::Greater => None,
    }
}

impl Position {
    /// `commits` are the entry's, newest first. `waiting` are its files that the operator has yet
    /// to see to.
    pub fn of(
        timeline: &mut Timeline,
        newcomer: Newcomer,
        commits: &[Commit],
        waiting: &[String],
    ) -> Self {
        let own = timeline.read(newcomer.delivery);
        let committed: Vec<Delivery> = commits
            .iter()
            .map(|commit| timeline.read(&commit.delivery))
            .collect();
        let waiting: Vec<Delivery> = waiting.iter().map(|name| timeline.read(name)).collect();

        let mut position = Self::default();
        let newest = commits.iter().position(|commit| commit.mends.is_none());
        for (index, (commit, other)) in commits.iter().zip(&committed).enumerate() {
            // One odd name, such as `orders_final.csv`, must not hold its feed up for ever.
            if Some(index) != newest && !own.is_like(other) {
                continue;
            }
            // Of two files with one name, the later is the one that was read later.
            let was_read_later = commit.load > newcomer.load && commit.origin().is_none();
            match timeline.compare_with_commit(&own, other) {
                Some(Ordering::Less) => position.later.push(commit.clone()),
                Some(Ordering::Equal) if was_read_later => position.later.push(commit.clone()),
                Some(Ordering::Equal | Ordering::Greater) => {}
                None => position.undecided.push(commit.clone()),
            }
        }
        position.behind = waiting.iter().find_map(|other| {
            let file = other.name.clone();
            match timeline.compare(other, &own) {
                Some(Ordering::Less) => Some(Hold::Behind { file }),
                Some(Ordering::Equal | Ordering::Greater) => None,
                None => Some(Hold::UnknownOrder { file }),
            }
        });
        position
    }

    /// Whether it depends on a reading of the dates that is still open.
    pub fn is_undecided(&self) -> bool {
        !self.undecided.is_empty() || matches!(self.behind, Some(Hold::UnknownOrder { .. }))
    }

    /// Whether no commit has, or may have, a later name.
    pub fn is_last(&self) -> bool {
        self.later.is_empty() && self.undecided.is_empty()
    }

    /// Adds commits that are later by when their files came, whatever their names say.
    pub fn add_later(&mut self, commits: Vec<Commit>) {
        self.later.extend(commits);
        self.later
            .sort_by_key(|commit| std::cmp::Reverse(commit.number));
        self.later.dedup_by_key(|commit| commit.load);
    }

    /// The newest of the later commits that the load would overwrite, or that overwrote its rows.
    pub fn overtaken_by(&self, reach: &Reach) -> Option<&Commit> {
        self.later.iter().find(|commit| clash(reach, commit))
    }

    pub fn holds(&self, reach: &Reach) -> Vec<Hold> {
        let mut holds = Vec::from_iter(self.behind.clone());
        if let Some(commit) = self.overtaken_by(reach) {
            let file = commit.delivery.clone();
            holds.push(Hold::Stale { file });
        }
        if let Some(commit) = self.undecided.iter().find(|commit| clash(reach, commit)) {
            let file = commit.delivery.clone();
            holds.push(Hold::UnknownOrder { file });
        }
        holds
    }
}

fn clash(reach: &Reach, later: &Commit) -> bool {
    if later.mode != Mode::Append {
        return true;
    }
    match reach {
        Reach::AnyRow => true,
        Reach::RowsOf(loads) => loads.contains(&later.load),
        Reach::OwnRows => later.is_by_values && later.removed > 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timeline() -> Timeline {
        Timeline::new(None, 2027)
    }

    /// Loads 1, 2 and so on, listed newest first.
    fn commits(mode: Mode, names: &[&str]) -> Vec<Commit> {
        let commits = (1..).zip(names).map(|(load, name)| Commit {
            load,
            number: load,
            delivery: name.to_string(),
            mode,
            ..Commit::default()
        });
        Vec::from_iter(commits).into_iter().rev().collect()
    }

    fn named(delivery: &str) -> Newcomer<'_> {
        Newcomer { load: 99, delivery }
    }

    #[test]
    fn of_two_files_with_one_name_the_one_read_first_is_older() {
        let commit = Commit {
            load: 5,
            ..commits(Mode::Merge, &["a"]).remove(0)
        };
        let reload = Commit {
            supersedes: Some(1),
            ..commit.clone()
        };
        for (load, commit, is_last) in [(6, &commit, true), (4, &commit, false), (4, &reload, true)]
        {
            let newcomer = Newcomer {
                load,
                delivery: "a",
            };
            let position =
                Position::of(&mut timeline(), newcomer, std::slice::from_ref(commit), &[]);
            assert_eq!(position.is_last(), is_last, "{load} {commit:?}");
        }
    }

    fn stale(file: &str) -> Vec<Hold> {
        vec![Hold::Stale { file: file.into() }]
    }

    #[test]
    fn a_merge_is_stale_behind_any_later_commit_of_its_series() {
        let unknown = vec![Hold::UnknownOrder {
            file: "a_01-02-2026".into(),
        }];
        let cases: [(&[&str], &str, Vec<Hold>); 8] = [
            (&["a_1", "a_2"], "a_3", vec![]),
            (&["a_1", "a_2"], "a_2", vec![]),
            (&["a_1", "a_3"], "a_2", stale("a_3")),
            (&["a_3", "a_1"], "a_2", stale("a_3")),
            (&["a_final"], "a_2", stale("a_final")),
            (&["a_final", "a_2"], "a_3", vec![]),
            (&["a_01-02-2026"], "a_31-01-2026", stale("a_01-02-2026")),
            (&["a_01-02-2026"], "a_02-01-2026", unknown),
        ];
        for (committed, name, expected) in cases {
            let position = Position::of(
                &mut timeline(),
                named(name),
                &commits(Mode::Merge, committed),
                &[],
            );
            assert_eq!(
                position.holds(&Reach::AnyRow),
                expected,
                "{name} after {committed:?}"
            );
        }
    }

    #[test]
    fn under_replace_by_only_a_later_load_with_the_same_values_counts() {
        let committed = commits(Mode::Append, &["a_1", "a_3", "a_4"]);
        let position = Position::of(&mut timeline(), named("a_2"), &committed, &[]);
        for (sharing, expected) in [(vec![], vec![]), (vec![1], vec![]), (vec![2], stale("a_3"))] {
            assert_eq!(position.holds(&Reach::RowsOf(sharing)), expected);
        }
    }

    #[test]
    fn a_load_waits_behind_an_earlier_file_only() {
        let behind = |waiting: &str| {
            Position::of(&mut timeline(), named("a_2"), &[], &[waiting.into()]).behind
        };
        assert_eq!(behind("a_1"), Some(Hold::Behind { file: "a_1".into() }));
        assert_eq!(behind("a_3"), None);
    }

    #[test]
    fn a_reload_is_overtaken_by_what_overwrote_its_rows_or_what_it_would_overwrite() {
        let later = |mode, is_by_values, removed| Commit {
            load: 9,
            mode,
            is_by_values,
            removed,
            ..Commit::default()
        };
        let append = later(Mode::Append, false, 0);

        for (reach, since, is_overtaken) in [
            (Reach::OwnRows, append.clone(), false),
            (Reach::OwnRows, later(Mode::Replace, false, 0), true),
            (Reach::OwnRows, later(Mode::Merge, false, 0), true),
            (Reach::OwnRows, later(Mode::Append, true, 4), true),
            (Reach::OwnRows, later(Mode::Append, true, 0), false),
            (Reach::AnyRow, append.clone(), true),
            (Reach::RowsOf(vec![5]), append.clone(), false),
            (Reach::RowsOf(vec![9]), append, true),
        ] {
            let mut position = Position::default();
            position.add_later(vec![since.clone()]);
            let found = position.overtaken_by(&reach);
            assert_eq!(found.is_some(), is_overtaken, "{reach:?} {since:?}");
        }
    }

    #[test]
    fn the_search_goes_back_to_a_replacement_or_an_older_commit_that_was_in_order() {
        for (mode, name, is_in_order, ends) in [
            (Mode::Replace, "a_9", false, true),
            (Mode::Merge, "a_1", true, true),
            (Mode::Merge, "a_1", false, false),
            (Mode::Merge, "a_3", true, false),
            (Mode::Merge, "a", true, false),
        ] {
            let commit = Commit {
                is_in_order,
                ..commits(mode, &[name]).remove(0)
            };
            assert_eq!(
                ends_the_search(&timeline(), named("a_2"), &commit),
                ends,
                "{commit:?}"
            );
        }
    }
}
