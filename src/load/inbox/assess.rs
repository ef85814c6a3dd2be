//! What a list says of each waiting file: what its last load did, or else what a run would do.

use super::item::{Item, Status, Wait};
use super::known::KnownLoads;
use super::look::Look;
use super::queue::{Blockers, Job, Obstacle, queue};
use super::sequence::{EarlierNames, timeline_of};
use crate::config::Config;
use crate::control::{Entry, Match, Mode};

use crate::ledger::{Load, State};
use crate::load::entries::fingerprint_of_match;
use crate::load::policy::{Hold, order};
use crate::source::Source;
use crate::words::plural;
use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;

/// In the order in which they need the operator.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileState {
    Failed,
    Held,
    Unmatched,
    Staged,
    Staging,
    Ready,
    Arriving,
    Committed,
    Spare,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Assessment {
    pub state: FileState,
    pub detail: Option<String>,
    /// The index of the file's load, among the loads that `assess` was given.
    pub load: Option<usize>,
}

/// One assessment for each item. `loads` are in order, and include all that may be about these files.
pub fn assess(config: &Config, items: &[Item], loads: &[Load]) -> Vec<Assessment> {
    let mut earlier_names = |entry: &Entry| {
        let is_its = |load: &&Load| load.state == State::Committed && load.entry == entry.name();
        let newest_first = loads.iter().rev().filter(is_its);
        Ok(newest_first.map(|load| load.delivery.clone()).collect())
    };
    let Ok(assessments) = assess_with::<Infallible>(config, items, loads, &mut earlier_names);
    assessments
}

pub fn assess_with<E>(
    config: &Config,
    items: &[Item],
    loads: &[Load],
    earlier_names: EarlierNames<E>,
) -> Result<Vec<Assessment>, E> {
    let known = KnownLoads::new(config, loads);
    let mut fingerprints = Fingerprints::default();
    let mut assessments = Vec::with_capacity(items.len());
    for item in items {
        let by_load = by_its_load(item, &known, &mut fingerprints);
        assessments.push(by_load.unwrap_or_else(|| Assessment::untried(item)));
    }

    let jobs = queue(config, items.to_vec(), &[], &known, earlier_names)?;
    let stale = stale_jobs(config, &jobs, earlier_names)?;
    follow_jobs(&jobs, &stale, items, &mut assessments);
    Ok(assessments)
}

impl FileState {
    pub fn name(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::Held => "held",
            Self::Unmatched => "unmatched",
            Self::Staged => "staged",
            Self::Staging => "staging",
            Self::Ready => "ready",
            Self::Arriving => "arriving",
            Self::Committed => "committed",
            Self::Spare => "not loaded",
        }
    }
}

impl Assessment {
    /// A file that nothing else stops is held if its start shows a problem.
    pub fn with_look(&self, look: &Look) -> Self {
        match (self.state, &look.problem) {
            (FileState::Ready | FileState::Unmatched, Some(problem)) => Self {
                load: self.load,
                ..Self::new(FileState::Held, Some(problem.clone()))
            },
            _ => self.clone(),
        }
    }

    /// `held: 3 rejected`
    pub fn text(&self) -> String {
        match &self.detail {
            Some(detail) => format!("{}: {detail}", self.state.name()),
            None => self.state.name().to_owned(),
        }
    }

    fn new(state: FileState, detail: Option<String>) -> Self {
        Self {
            state,
            detail,
            load: None,
        }
    }

    /// Before the queue has had its say.
    fn untried(item: &Item) -> Self {
        match item.status {
            Status::Spare => Self::new(FileState::Spare, None),
            _ => Self::new(FileState::Ready, None),
        }
    }

    fn stopped_by(obstacle: &Obstacle) -> Self {
        let message = Some(obstacle.message());
        match obstacle {
            Obstacle::Arriving(Wait::Settling) => Self::new(FileState::Arriving, None),
            Obstacle::Arriving(_) => Self::new(FileState::Arriving, message),
            Obstacle::Unmatched(_) => Self::new(FileState::Unmatched, None),
            Obstacle::Behind(_) | Obstacle::HeldByItself(_) | Obstacle::HeldByOthers(_) => {
                Self::new(FileState::Held, message)
            }
        }
    }
}

/// By the newest load that still has something to say about the file.
fn by_its_load(
    item: &Item,
    known: &KnownLoads,
    fingerprints: &mut Fingerprints,
) -> Option<Assessment> {
    let mut was_tried_since = false;
    for (index, load) in known.of(item) {
        let mut was_read_by_its_entry = || load.was_read_by(&fingerprints.of(&item.matched));
        // The operator may have picked another entry than the one that matches.
        let has_its_entry = item.entry().is_some_and(|entry| entry.name() == load.entry);
        let can_be_outdated = has_its_entry && load.entry_hash.is_some();

        let (state, detail) = match load.state {
            State::Staged | State::Held if can_be_outdated && !was_read_by_its_entry() => (
                FileState::Ready,
                Some("its entry has changed since it was staged".into()),
            ),
            State::Staging => (FileState::Staging, Some(format!("by {}", load.started_by))),
            State::Staged => (FileState::Staged, Some(plural(load.counts.staged, "row"))),
            State::Held => (FileState::Held, load.note.clone()),
            State::HeldUnstaged if was_read_by_its_entry() => (FileState::Held, load.note.clone()),
            State::Failed if !was_tried_since && was_read_by_its_entry() => {
                (FileState::Failed, load.note.clone())
            }
            State::Committed if known.has_committed(load, item) => {
                (FileState::Committed, Some(format!("load {}", load.id)))
            }
            State::Superseded | State::Undone if known.has_committed(load, item) => {
                let detail = format!("load {}, since {}", load.id, load.state.name());
                (FileState::Committed, Some(detail))
            }
            // A later try has been made, so an earlier failure says nothing any more.
            State::Failed | State::Discarded | State::Superseded | State::Undone => {
                was_tried_since = true;
                continue;
            }
            State::HeldUnstaged | State::Committed => continue,
        };
        return Some(Assessment {
            state,
            detail,
            load: Some(index),
        });
    }
    None
}

/// By the job's index: the hold on a replacement or a merge that is older than its entry's last
/// commit. Under `replace_by` that depends on its rows, which no list reads.
fn stale_jobs<E>(
    config: &Config,
    jobs: &[Job],
    earlier_names: EarlierNames<E>,
) -> Result<HashMap<usize, Hold>, E> {
    let mut last_commits: HashMap<&str, Option<String>> = HashMap::new();
    let mut stale = HashMap::new();
    for (index, job) in jobs.iter().enumerate() {
        let (Some(request), Some(name)) = (job.request(), job.ordered_entry()) else {
            continue;
        };
        if request.entry.mode == Mode::Append {
            continue;
        }
        if !last_commits.contains_key(name) {
            last_commits.insert(name, earlier_names(&request.entry)?.into_iter().next());
        }
        if let (Some(last), Some(item)) = (&last_commits[name], request.items.last()) {
            let timeline = timeline_of(config, &request.entry);
            if let Some(hold) = order::stale_by_name(timeline, &item.delivery(), last) {
                stale.insert(index, hold);
            }
        }
    }
    Ok(stale)
}

/// Changes the files that look ready to what their jobs would make of them.
fn follow_jobs(
    jobs: &[Job],
    stale: &HashMap<usize, Hold>,
    items: &[Item],
    assessments: &mut [Assessment],
) {
    let indexes: HashMap<Source, usize> = items.iter().map(Item::source).zip(0..).collect();
    let mut blockers = Blockers::default();
    for (index, job) in jobs.iter().enumerate() {
        let obstacle = match job {
            Job::Stop(stop) => Some(stop.obstacle.clone()),
            Job::Load(_) => {
                let stale = stale
                    .get(&index)
                    .map(|hold| Obstacle::HeldByItself(hold.to_string()));
                blockers.obstacle_to(job).or(stale)
            }
        };
        for item in job.items() {
            let assessment = &mut assessments[indexes[&item.source()]];
            if let (FileState::Ready, Some(obstacle)) = (assessment.state, &obstacle) {
                *assessment = Assessment {
                    load: assessment.load,
                    ..Assessment::stopped_by(obstacle)
                };
            }
            if matches!(
                assessment.state,
                FileState::Held | FileState::Failed | FileState::Arriving
            ) {
                blockers.add(job);
            }
        }

        let Some(request) = job.request() else {
            continue;
        };
        for item in &request.obsolete {
            let assessment = &mut assessments[indexes[&item.source()]];
            if assessment.state == FileState::Ready {
                assessment.state = FileState::Spare;
                assessment.detail = Some(format!("{} makes it obsolete", request.label()));
            }
        }
    }
}

/// Thousands of files may share one entry, so its fingerprint is worked out once.
#[derive(Default)]
struct Fingerprints {
    by_address: HashMap<*const Entry, String>,
}

impl Fingerprints {
    fn of(&mut self, matched: &Match) -> String {
        let Some(entry) = matched.entry() else {
            return fingerprint_of_match(matched);
        };
        let cached = self.by_address.entry(Arc::as_ptr(entry));
        cached
            .or_insert_with(|| fingerprint_of_match(matched))
            .clone()
    }
}
