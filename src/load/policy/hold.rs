//! What can stand between a staged load and its commit, and what lifts it.

use crate::ledger::{ShownHold, State};
use crate::question::Question;
use crate::words::{count, plural};
use std::fmt;

#[derive(Debug, Clone, PartialEq)]
pub enum Hold {
    Rejects(u64),
    Question(Question),
    /// The file and its control record disagree.
    Mismatch(String),
    Empty,
    Shrinks {
        from: u64,
        to: u64,
    },
    /// Under `replace_by`, the value that loses most, and how many `others` lose too much as well.
    ShrinksValue {
        by: String,
        from: u64,
        to: u64,
        others: u64,
    },
    FewerParts {
        last_time: usize,
        now: usize,
    },
    MixedParts {
        dates: usize,
    },
    Duplicate {
        load: i64,
        file: String,
    },
    Resend {
        load: i64,
    },
    /// An earlier file of the entry is not committed yet.
    Behind {
        file: String,
    },
    /// A later file has been committed.
    Stale {
        file: String,
    },
    /// Whether that file is earlier or later depends on how the dates in the names are read.
    UnknownOrder {
        file: String,
    },
    /// Mended rejects whose load is not committed to this table. Without a state, it is not there.
    Orphaned {
        load: i64,
        state: Option<State>,
    },
    TooManyMended {
        load: i64,
        rejected: u64,
        mended: u64,
    },
    /// Mended rejects of that load have a `replace_by` value whose rows are from an earlier one.
    BesideOlderRows {
        load: i64,
        by: String,
    },
    /// A reload with rejects of its own would remove the mended rejects of that load.
    RemovesMends {
        load: i64,
    },
    /// Something has changed since it was staged, so that it cannot be committed any more.
    Outdated(String),
}

/// What the operator has agreed to. The default lifts no hold.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Consent {
    /// Whatever rows are rejected.
    pub rejects: bool,
    /// A duplicate or a resend.
    pub again: bool,
    /// These very holds, which the operator has seen.
    pub shown: Vec<ShownHold>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Remedy {
    AcceptRejects,
    Again,
    /// Asking for the commit after having been shown the hold.
    Commit,
    /// No consent helps: the file or the entry has to change.
    StageAgain,
}

impl Consent {
    /// To the holds that a dialog shows, and to no other.
    pub fn to(holds: &[Hold]) -> Self {
        Self {
            shown: holds.iter().map(Hold::identity).collect(),
            ..Self::default()
        }
    }

    pub fn lifts(&self, hold: &Hold) -> bool {
        let was_shown = self.shown.contains(&hold.identity());
        match hold.remedy() {
            Remedy::AcceptRejects => self.rejects || was_shown,
            Remedy::Again => self.again || was_shown,
            Remedy::Commit => was_shown,
            Remedy::StageAgain => false,
        }
    }
}

impl Hold {
    /// Whether some consent lifts it.
    pub fn can_be_accepted(&self) -> bool {
        self.remedy() != Remedy::StageAgain
    }

    /// Whether `landfall commit` lifts it without an option, once it has been reported.
    pub fn needs_only_a_commit(&self) -> bool {
        self.remedy() == Remedy::Commit
    }

    /// What the operator can type next.
    pub fn advice(&self, load: i64) -> Option<String> {
        let commit = format!("`landfall commit {load}` goes ahead");
        match (self, self.remedy()) {
            (Self::Shrinks { .. } | Self::ShrinksValue { .. }, _) => {
                Some(format!("{commit}; max_shrink allows it for good"))
            }
            (Self::Resend { load: earlier }, _) => Some(format!(
                "`landfall reload {earlier} --with FILE` takes that load's place; --again adds to it"
            )),
            (Self::BesideOlderRows { load: origin, .. }, _) => Some(format!(
                "`landfall reload {origin} --with FILE`, with the whole file mended, replaces them; \
                 {commit}"
            )),
            (_, Remedy::AcceptRejects) => Some(format!(
                "`landfall errors {load}` lists them; \
                 `landfall commit {load} --accept-rejects` loads the rest"
            )),
            (_, Remedy::Again) => Some("--again loads it all the same".into()),
            (_, Remedy::Commit) => Some(commit),
            (_, Remedy::StageAgain) => None,
        }
    }

    /// Whether its text may hold a cell's value, which the log must not.
    pub fn quotes_cells(&self) -> bool {
        match self {
            Self::Question(_) | Self::Mismatch(_) => true,
            Self::Rejects(_)
            | Self::Empty
            | Self::Shrinks { .. }
            | Self::ShrinksValue { .. }
            | Self::FewerParts { .. }
            | Self::MixedParts { .. }
            | Self::Duplicate { .. }
            | Self::Resend { .. }
            | Self::Behind { .. }
            | Self::Stale { .. }
            | Self::UnknownOrder { .. }
            | Self::Orphaned { .. }
            | Self::TooManyMended { .. }
            | Self::BesideOlderRows { .. }
            | Self::RemovesMends { .. }
            | Self::Outdated(_) => false,
        }
    }

    /// The ledger stores this, so a kind keeps its word and its facts from release to release.
    pub fn identity(&self) -> ShownHold {
        let (kind, about) = match self {
            Self::Rejects(rows) => ("rejects", rows.to_string()),
            Self::Question(_) => ("question", String::new()),
            Self::Mismatch(_) => ("mismatch", String::new()),
            Self::Empty => ("empty", String::new()),
            Self::Shrinks { from, to } => ("shrinks", format!("{from} {to}")),
            Self::ShrinksValue {
                from, to, others, ..
            } => ("shrinks_value", format!("{from} {to} {others}")),
            Self::FewerParts { last_time, now } => ("fewer_parts", format!("{last_time} {now}")),
            Self::MixedParts { dates } => ("mixed_parts", dates.to_string()),
            Self::Duplicate { load, .. } => ("duplicate", load.to_string()),
            Self::Resend { load } => ("resend", load.to_string()),
            Self::Behind { file } => ("behind", file.clone()),
            Self::Stale { file } => ("stale", file.clone()),
            Self::UnknownOrder { file } => ("unknown_order", file.clone()),
            Self::Orphaned { load, .. } => ("orphaned", load.to_string()),
            Self::TooManyMended { load, mended, .. } => ("too_many", format!("{load} {mended}")),
            Self::BesideOlderRows { load, .. } => ("beside_older", load.to_string()),
            Self::RemovesMends { load } => ("removes_mends", load.to_string()),
            Self::Outdated(_) => ("outdated", String::new()),
        };
        ShownHold {
            kind: kind.into(),
            about,
        }
    }

    fn remedy(&self) -> Remedy {
        match self {
            Self::Rejects(_) => Remedy::AcceptRejects,
            Self::Duplicate { .. } | Self::Resend { .. } => Remedy::Again,
            Self::Shrinks { .. }
            | Self::ShrinksValue { .. }
            | Self::FewerParts { .. }
            | Self::Behind { .. }
            | Self::Stale { .. }
            | Self::UnknownOrder { .. }
            | Self::Orphaned { .. }
            | Self::TooManyMended { .. }
            | Self::MixedParts { .. }
            | Self::BesideOlderRows { .. }
            | Self::RemovesMends { .. } => Remedy::Commit,
            Self::Question(_) | Self::Mismatch(_) | Self::Empty | Self::Outdated(_) => {
                Remedy::StageAgain
            }
        }
    }
}

impl fmt::Display for Hold {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Rejects(rows) => write!(out, "{} rejected", count(*rows)),
            Self::Question(question) => question.fmt(out),
            Self::Mismatch(problem) | Self::Outdated(problem) => out.write_str(problem),
            Self::Empty => out.write_str(
                "it has no rows to load and would leave the table empty; \
                 allow_empty = true allows that",
            ),
            Self::Shrinks { from, to } => {
                write!(
                    out,
                    "it would replace {} with {}",
                    plural(*from, "row"),
                    count(*to)
                )
            }
            Self::ShrinksValue {
                by,
                from,
                to,
                others,
            } => {
                let from = plural(*from, "row");
                write!(
                    out,
                    "it would replace the {from} of one {by} with {}",
                    count(*to)
                )?;
                if *others > 0 {
                    write!(out, ", and shrink {} more", count(*others))?;
                }
                Ok(())
            }
            Self::MixedParts { dates } => write!(
                out,
                "its parts are of {dates} dates, where those of the last load were of one"
            ),
            Self::BesideOlderRows { load, by } => write!(
                out,
                "the table has rows of the same {by} from before load {load}, \
                 and mended rejects would stand beside them"
            ),
            Self::FewerParts { last_time, now } => {
                let parts = plural(*now as u64, "part");
                write!(out, "it has {parts} where the last load had {last_time}")
            }
            Self::Duplicate { load, file } => {
                write!(
                    out,
                    "the same content was committed as {file} (load {load})"
                )
            }
            Self::Resend { load } => {
                write!(
                    out,
                    "a resend: this name was committed with other content as load {load}"
                )
            }
            Self::Behind { file } => write!(out, "{file} comes first and is still open"),
            Self::Stale { file } => write!(out, "the later file {file} is already committed"),
            Self::UnknownOrder { file } => write!(
                out,
                "whether it comes before or after {file} depends on how the dates in the names \
                 are read; set date_order"
            ),
            Self::Orphaned {
                load,
                state: Some(state),
            } => {
                write!(
                    out,
                    "these are rejects of load {load}, which is {}",
                    state.name()
                )
            }
            Self::Orphaned { load, state: None } => {
                write!(
                    out,
                    "these are rejects of load {load}, and this table has no such load"
                )
            }
            Self::TooManyMended {
                load,
                rejected,
                mended,
            } => write!(
                out,
                "load {load} rejected {}, and with this file {} would be mended",
                plural(*rejected, "row"),
                count(*mended)
            ),
            Self::RemovesMends { load } => {
                write!(
                    out,
                    "it has rejects, and would remove the mended rejects of load {load}"
                )
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stale(file: &str) -> Hold {
        Hold::Stale { file: file.into() }
    }

    #[test]
    fn consent_covers_the_holds_that_were_shown_and_no_other() {
        let shrinks = Hold::Shrinks { from: 500, to: 10 };
        let consent = Consent::to(&[shrinks.clone(), stale("b.csv"), Hold::Empty]);
        for (hold, is_lifted) in [
            (shrinks, true),
            (stale("b.csv"), true),
            (stale("c.csv"), false),
            (Hold::Shrinks { from: 900, to: 10 }, false),
            (Hold::Rejects(1), false),
            (Hold::Empty, false),
        ] {
            assert_eq!(consent.lifts(&hold), is_lifted, "{hold}");
        }
    }

    #[test]
    fn an_option_lifts_only_its_own_kind() {
        let consent = Consent {
            rejects: true,
            ..Consent::default()
        };
        assert!(consent.lifts(&Hold::Rejects(7)));
        assert!(!consent.lifts(&Hold::Resend { load: 1 }));
        assert!(!consent.lifts(&stale("b.csv")));
    }
}
