//! Decides, from one look at the landing folder to the next, which files are worth a try.
//!
//! Files that keep an order among themselves are tried together, as a line. A line that got stuck
//! is left alone until something changes that its outcome depended on.

use super::commit::Goal;
use super::inbox::{Folder, Item, KnownLoads, Status};
use super::loader::Loader;
use super::policy::Consent;
use super::run::{Outcome, Report};
use crate::error::Result;
use crate::landing::Stamp;
use crate::ledger::Load;
use crate::source::Source;
use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

/// How often a commit that could not be archived is tried again.
const RECOVERY_INTERVAL: Duration = Duration::from_secs(30);

/// It remembers only the files that are in the folder now.
#[derive(Default)]
pub struct Watcher {
    folder: Folder,
    /// The files that stay after their commit: they are kept, or in a half-loaded zip.
    done: HashMap<Source, Stamp>,
    stuck: HashMap<Line, Circumstances>,
    /// What was last said of each file, and of which version of it.
    told: HashMap<Source, (Stamp, String)>,
    last_recovery: Option<Instant>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Line {
    /// All the files of the entry with this name.
    Ordered(String),
    Single(Source),
}

/// All that the outcome of a try depends on.
#[derive(Default, PartialEq)]
struct Circumstances {
    /// Without those that are still arriving.
    files: Vec<Item>,
    /// The entry's unfinished loads of other files, for which these may have to wait.
    other_loads: Vec<i64>,
}

impl Watcher {
    /// Loads what has arrived or changed since the last poll.
    pub fn poll(&mut self, loader: &mut Loader, tell: &mut dyn FnMut(Report)) -> Result<()> {
        self.recover_if_due(loader, tell)?;
        let entries = loader.entries()?;
        let mut items = self.folder.list(loader.config(), &entries)?;
        loader.trace_rejects(&mut items, &entries)?;

        let stamps: HashMap<Source, Stamp> = items
            .iter()
            .map(|item| (item.source(), item.file.stamp))
            .collect();
        self.done
            .retain(|source, stamp| stamps.get(source) == Some(stamp));
        self.told
            .retain(|source, (stamp, _)| stamps.get(source) == Some(stamp));
        items.retain(|item| !self.done.contains_key(&item.source()));

        let mut lines = self.lines_to_try(loader, &mut items)?;
        if lines.is_empty() {
            return Ok(());
        }
        items.retain(|item| lines.contains_key(&Line::of(item)));
        let line_of: HashMap<Source, Line> = items
            .iter()
            .map(|item| (item.source(), Line::of(item)))
            .collect();

        let mut stuck_lines = HashSet::new();
        let mut committed = HashSet::new();
        let goal = Goal::Commit(Consent::default());
        loader.run(items, &[], goal, &mut |report| {
            if report.outcome.is_committed() {
                committed.extend(report.sources.iter().cloned());
            } else if report.outcome.needs_operator() {
                stuck_lines.extend(
                    report
                        .sources
                        .iter()
                        .filter_map(|source| line_of.get(source)),
                );
            }
            if self.is_news(&report, &stamps) {
                tell(report);
            }
        })?;

        for line in stuck_lines {
            if let Some(mut circumstances) = lines.remove(line) {
                circumstances
                    .files
                    .retain(|item| !committed.contains(&item.source()));
                self.stuck.insert(line.clone(), circumstances);
            }
        }
        Ok(())
    }

    /// What cannot be archived is reported only the first time.
    fn recover_if_due(&mut self, loader: &mut Loader, tell: &mut dyn FnMut(Report)) -> Result<()> {
        match self.last_recovery {
            None => loader.finish_earlier_runs(tell)?,
            Some(last) if last.elapsed() > RECOVERY_INTERVAL => {
                loader.finish_earlier_runs(&mut |_| {})?
            }
            Some(_) => return Ok(()),
        }
        self.last_recovery = Some(Instant::now());
        Ok(())
    }

    /// The lines that are new or have changed. Files that turn out to be done leave `items`.
    fn lines_to_try(
        &mut self,
        loader: &mut Loader,
        items: &mut Vec<Item>,
    ) -> Result<HashMap<Line, Circumstances>> {
        let mut loads = Vec::new();
        if items.iter().any(is_there_to_load) {
            loads = loader.loads_of_waiting_files()?;
        }
        let known = KnownLoads::new(loader.config(), &loads);
        for item in items.extract_if(.., |item| known.is_done(item)) {
            self.done.insert(item.source(), item.file.stamp);
        }

        let mut lines: HashMap<Line, Circumstances> = HashMap::new();
        for item in items.iter().filter(|item| is_there_to_load(item)) {
            lines
                .entry(Line::of(item))
                .or_default()
                .files
                .push(item.clone());
        }
        let waiting_names: HashSet<&String> = items.iter().map(|item| &item.file.name).collect();
        let is_of_other_files = |load: &&Load| {
            let mut sources = load.sources.iter();
            load.state.is_unfinished()
                && !sources.any(|source| waiting_names.contains(&source.name))
        };
        for load in loads.iter().filter(is_of_other_files) {
            if let Some(circumstances) = lines.get_mut(&Line::Ordered(load.entry.clone())) {
                circumstances.other_loads.push(load.id);
            }
        }

        self.stuck
            .retain(|line, then| lines.get(line) == Some(then));
        lines.retain(|line, _| !self.stuck.contains_key(line));
        Ok(lines)
    }

    /// A held file is tried again with its line, and most often has nothing new to say.
    fn is_news(&mut self, report: &Report, stamps: &HashMap<Source, Stamp>) -> bool {
        let mut is_news = !matches!(report.outcome, Outcome::Held | Outcome::Failed);
        for source in &report.sources {
            let Some(stamp) = stamps.get(source) else {
                return true;
            };
            let now = (*stamp, report.message.clone());
            is_news |= self.told.insert(source.clone(), now.clone()) != Some(now);
        }
        is_news
    }
}

impl Line {
    fn of(item: &Item) -> Self {
        match item.ordered_entry() {
            Some(entry) => Self::Ordered(entry.name().to_owned()),
            None => Self::Single(item.source()),
        }
    }
}

fn is_there_to_load(item: &Item) -> bool {
    matches!(item.status, Status::Ready | Status::Unreadable(_))
}
