//! What became of a file in one run.

use crate::config::Config;
use crate::ledger::{Load, State};
use crate::load::commit::Decision;
use crate::load::inbox::{Item, source_of};
use crate::load::policy::Hold;
use crate::plan::{ErrorGroup, SkippedLines};
use crate::question::Question;
use crate::source::Source;
use crate::words::{count, list, plural, visible};
use serde::{Serialize, Serializer};

/// What the log says in place of a message that may quote a cell.
const UNLOGGED: &str = "the reason is in `landfall history` and in the run's output";

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Report {
    pub file: String,
    pub outcome: Outcome,
    pub message: String,
    /// If it came as far as staging.
    #[serde(flatten)]
    pub load: Option<Load>,
    #[serde(skip_serializing_if = "SkippedLines::is_empty")]
    pub skipped_lines: SkippedLines,
    /// Where its files were when it was made.
    #[serde(skip)]
    pub sources: Vec<Source>,
    /// What the operator can type next.
    #[serde(skip)]
    pub advice: Vec<String>,
    #[serde(skip)]
    pub groups: Vec<ErrorGroup>,
    #[serde(skip)]
    pub question: Option<Question>,
    #[serde(skip)]
    pub(super) on_hold: OnHold,
    /// The message, less anything that may quote a cell.
    #[serde(skip)]
    logged: String,
}

/// Whether `on_hold` runs for a report that needs the operator.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum OnHold {
    Runs,
    /// Unless it has run for this load's present hold.
    OnceFor(i64),
    /// The command was wrong, not the file.
    DoesNotRun,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Committed,
    /// Committed, but not in the archive.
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
        match self {
            Self::Committed => "committed",
            Self::Unarchived => "unarchived",
            Self::Staged => "staged",
            Self::Held => "held",
            Self::Unmatched => "unmatched",
            Self::Failed => "failed",
            Self::Skipped => "skipped",
        }
    }

    pub fn is_committed(self) -> bool {
        matches!(self, Self::Committed | Self::Unarchived)
    }

    pub fn needs_operator(self) -> bool {
        matches!(
            self,
            Self::Unarchived | Self::Held | Self::Unmatched | Self::Failed
        )
    }

    pub(super) fn went_through(self) -> bool {
        matches!(self, Self::Committed | Self::Staged)
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl Report {
    /// For files that have no staged load.
    pub(in crate::load) fn of_items(items: &[Item], outcome: Outcome, message: String) -> Self {
        let file = list(items.iter().map(Item::label));
        Self {
            sources: items.iter().map(Item::source).collect(),
            ..Self::new(file, outcome, message)
        }
    }

    pub(super) fn of_load(config: &Config, load: &Load, outcome: Outcome, message: String) -> Self {
        Self {
            sources: load
                .sources
                .iter()
                .map(|source| source_of(config, source))
                .collect(),
            load: Some(load.clone()),
            ..Self::new(load.files(), outcome, message)
        }
    }

    pub(super) fn of_decision(config: &Config, decision: &Decision) -> Self {
        let Decision {
            load,
            detail,
            entry,
            holds,
        } = decision;
        let mut report = match load.state {
            State::Committed => Self::of_commit(config, load, &entry.table),
            State::Held => Self::of_holds(config, load, holds),
            State::Failed => {
                let problem = load.note.clone().unwrap_or_default();
                return Self {
                    load: None,
                    ..Self::of_load(config, load, Outcome::Failed, problem)
                };
            }
            State::Staged => Self::of_load(config, load, Outcome::Staged, load.counts.to_string()),
            State::Staging
            | State::HeldUnstaged
            | State::Discarded
            | State::Superseded
            | State::Undone => Self::of_load(
                config,
                load,
                Outcome::Skipped,
                format!("it is {}", load.state.name()),
            ),
        };
        if let Some(remark) = detail.skipped_lines.remark() {
            report.message += &format!("; {remark}");
        }
        report.skipped_lines = detail.skipped_lines.clone();
        // A first row of data can pass for a header, so the names of new columns are not logged.
        for remark in &detail.remarks {
            report.message += &format!("; {remark}");
        }
        for column in &detail.added {
            report.message += &format!("; added column: {column}");
        }
        for source in load.sources.iter().filter(|source| !source.is_loaded) {
            report.add(&format!("{} is obsolete and not loaded", source.label()));
        }
        report.groups = detail.groups.clone();
        report.question = detail.question.clone();
        report
    }

    pub(super) fn of_commit(config: &Config, load: &Load, table: &str) -> Self {
        let mut message = format!("{} into {table}", plural(load.effect.inserted, "row"));
        for (rows, what) in [
            (load.effect.updated, "updated"),
            (load.effect.removed, "removed"),
            (load.counts.rejected, "rejected"),
        ] {
            if rows > 0 {
                message += &format!(", {} {what}", count(rows));
            }
        }
        Self::of_load(config, load, Outcome::Committed, message)
    }

    /// Adds a `remark` that quotes no cell.
    pub(super) fn add(&mut self, remark: &str) {
        self.message += &format!("; {remark}");
        self.logged += &format!("; {remark}");
    }

    pub(super) fn log(&self) {
        let load = self.load.as_ref().map(|load| load.id);
        let outcome = self.outcome.name();
        tracing::info!(file = ?self.file, load, "{outcome}: {}", visible(&self.logged));
    }

    fn of_holds(config: &Config, load: &Load, holds: &[Hold]) -> Self {
        let message = load.note.clone().unwrap_or_default();
        let mut report = Self::of_load(config, load, Outcome::Held, message);
        report.on_hold = OnHold::OnceFor(load.id);
        if !holds.iter().any(Hold::quotes_cells) {
            report.logged = report.message.clone();
        }
        report.advice = holds
            .iter()
            .filter_map(|hold| hold.advice(load.id))
            .collect();
        report.advice.dedup();
        report
    }

    fn new(file: String, outcome: Outcome, message: String) -> Self {
        let logged = match outcome {
            Outcome::Held | Outcome::Failed => UNLOGGED.to_owned(),
            _ => message.clone(),
        };
        Self {
            file,
            outcome,
            message,
            load: None,
            sources: Vec::new(),
            advice: Vec::new(),
            skipped_lines: SkippedLines::default(),
            groups: Vec::new(),
            question: None,
            on_hold: OnHold::Runs,
            logged,
        }
    }
}
