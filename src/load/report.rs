//! What became of a file in one run.

use super::commit::Decision;
use crate::error::{Error, Result};
use crate::ledger::{Load, State};
use crate::words::{count, plural};
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Report {
    pub file: String,
    pub outcome: Outcome,
    pub message: String,
    /// What the operator can type next.
    #[serde(skip)]
    pub advice: Vec<String>,
    #[serde(skip)]
    pub groups: Vec<crate::ledger::ErrorGroup>,
    #[serde(skip)]
    pub question: Option<crate::convert::Question>,
    #[serde(flatten)]
    pub load: Option<Load>,
    /// The same was reported by an earlier run.
    #[serde(skip)]
    pub is_old_news: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Committed,
    /// Committed, but still in the landing folder.
    Unarchived,
    Staged,
    Held,
    Unmatched,
    Failed,
    /// Arriving, or with a colleague: a later run takes it.
    Skipped,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        [
            "committed",
            "unarchived",
            "staged",
            "held",
            "unmatched",
            "failed",
            "skipped",
        ][self as usize]
    }

    pub(super) fn went_through(self) -> bool {
        matches!(self, Self::Committed | Self::Staged)
    }

    pub fn needs_operator(self) -> bool {
        matches!(
            self,
            Self::Unarchived | Self::Held | Self::Unmatched | Self::Failed
        )
    }
}

impl Report {
    pub fn new(file: String, outcome: Outcome, message: String) -> Self {
        Self {
            file,
            outcome,
            message,
            advice: Vec::new(),
            groups: Vec::new(),
            question: None,
            load: None,
            is_old_news: false,
        }
    }

    pub(super) fn of_error(file: String, error: Error) -> Result<Self> {
        let outcome = match error {
            Error::Later(_) => Outcome::Skipped,
            Error::Refused(_) => Outcome::Held,
            Error::Database(_) => Outcome::Failed,
            _ => return Err(error),
        };
        Ok(Self::new(file, outcome, error.to_string()))
    }

    pub(super) fn of_decision(
        Decision {
            load,
            holds,
            detail,
        }: &Decision,
    ) -> Self {
        let effect = load.effect;
        let (outcome, mut notes) = match load.state {
            State::Committed => {
                let figures = [
                    (effect.updated, "updated"),
                    (effect.removed, "removed"),
                    (load.counts.rejected, "rejected"),
                ];
                let figures = figures
                    .into_iter()
                    .filter(|(rows, _)| *rows > 0)
                    .map(|(rows, what)| format!(", {} {what}", count(rows)));
                (
                    Outcome::Committed,
                    vec![format!(
                        "{} into {}{}",
                        plural(effect.inserted, "row"),
                        detail.entry.table,
                        figures.collect::<String>()
                    )],
                )
            }
            State::Held => (
                Outcome::Held,
                holds.iter().map(ToString::to_string).collect(),
            ),
            _ => (Outcome::Staged, vec![load.counts.to_string()]),
        };
        notes.extend(
            detail.remarks.iter().cloned().chain(
                detail
                    .added
                    .iter()
                    .map(|column| format!("added column: {}", column.name)),
            ),
        );
        notes.extend(
            load.sources
                .iter()
                .filter(|source| !source.is_loaded)
                .map(|source| format!("{} is obsolete and not loaded", source.label())),
        );
        let advice = holds
            .iter()
            .filter_map(|hold| hold.advice(load.id))
            .collect();
        Self {
            advice,
            groups: detail.groups.clone(),
            question: detail.question.clone(),
            load: Some(load.clone()),
            ..Self::new(load.files(), outcome, notes.join("; "))
        }
    }
}
