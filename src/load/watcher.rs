//! Decides, from one look at the landing folder to the next, which files are worth a try.

use super::commit::Goal;
use super::inbox::{Folder, Item, KnownLoads, Status};
use super::loader::Loader;
use super::policy::Consent;
use super::run::{Outcome, Report};
use crate::control::Match;
use crate::error::Result;
use crate::landing::Stamp;
use crate::source::Source;
use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

/// How often a commit that could not be archived is tried again.
const RECOVERY_INTERVAL: Duration = Duration::from_secs(30);

/// It remembers only the files that are in the folder now.
#[derive(Default)]
pub struct Watcher {
    folder: Folder,
    /// The files that stayed after a try.
    tried: HashMap<Source, Tried>,
    last_recovery: Option<Instant>,
}

struct Tried {
    circumstances: Circumstances,
    is_committed: bool,
}

/// All that the outcome of a try depended on.
#[derive(Clone, PartialEq)]
struct Circumstances {
    stamp: Stamp,
    matched: Match,
    /// How many waiting files would replace its table.
    rivals: usize,
}

impl Watcher {
    /// Loads what has arrived or changed since the last poll.
    pub fn poll(&mut self, loader: &mut Loader, tell: &mut dyn FnMut(Report)) -> Result<()> {
        self.recover_if_due(loader, tell)?;
        let entries = loader.entries()?;
        let mut items = self.folder.list(loader.config(), &entries)?;
        loader.trace_rejects(&mut items, &entries)?;

        let circumstances = circumstances_of(&items);
        self.tried
            .retain(|source, tried| circumstances.get(source) == Some(&tried.circumstances));
        self.note_committed(loader, &items, &circumstances)?;
        let chosen = self.choose(&items);
        if !chosen.iter().any(is_there_to_load) {
            return Ok(());
        }

        loader.run(
            chosen,
            &items,
            Goal::Commit(Consent::default()),
            &mut |report| {
                for source in &report.sources {
                    if report.outcome.needs_operator()
                        && let Some(circumstances) = circumstances.get(source).cloned()
                    {
                        let is_committed = report.outcome == Outcome::Unarchived;
                        self.tried.insert(
                            source.clone(),
                            Tried {
                                circumstances,
                                is_committed,
                            },
                        );
                    }
                }
                tell(report);
            },
        )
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

    /// A file that is kept, or a member of a half-loaded zip, stays after its commit.
    fn note_committed(
        &mut self,
        loader: &mut Loader,
        items: &[Item],
        circumstances: &HashMap<Source, Circumstances>,
    ) -> Result<()> {
        let config = loader.config().clone();
        let may_stay = |item: &&Item| config.keep_files || item.inside.is_some();
        let mut untried: Vec<&Item> = items.iter().filter(may_stay).collect();
        untried.retain(|item| is_there_to_load(item) && !self.tried.contains_key(&item.source()));
        if untried.is_empty() {
            return Ok(());
        }
        let loads = loader.loads_of_waiting_files()?;
        let known = KnownLoads::new(&config, &loads);
        for item in untried.into_iter().filter(|item| known.is_done(item)) {
            let circumstances = circumstances[&item.source()].clone();
            self.tried.insert(
                item.source(),
                Tried {
                    circumstances,
                    is_committed: true,
                },
            );
        }
        Ok(())
    }

    /// The untried files, less those that have to wait behind a held one.
    fn choose(&self, items: &[Item]) -> Vec<Item> {
        let mut stuck_entries = HashSet::new();
        let mut chosen = Vec::new();
        for item in items {
            let entry = item.ordered_entry().map(|entry| entry.name());
            match (self.tried.get(&item.source()), entry) {
                (Some(tried), Some(entry)) if !tried.is_committed => {
                    stuck_entries.insert(entry);
                }
                (Some(_), _) => {}
                (None, Some(entry)) if stuck_entries.contains(entry) => {}
                (None, _) => chosen.push(item.clone()),
            }
        }
        chosen
    }
}

fn circumstances_of(items: &[Item]) -> HashMap<Source, Circumstances> {
    fn replacing_entry(item: &Item) -> Option<&str> {
        let entry = item.ordered_entry()?;
        entry.mode.replaces().then(|| entry.name())
    }

    let mut rivals: HashMap<&str, usize> = HashMap::new();
    for entry in items.iter().filter_map(replacing_entry) {
        *rivals.entry(entry).or_default() += 1;
    }
    let mut circumstances = HashMap::new();
    for item in items {
        let own = Circumstances {
            stamp: item.file.stamp,
            matched: item.matched.clone(),
            rivals: replacing_entry(item).map_or(0, |entry| rivals[entry]),
        };
        circumstances.insert(item.source(), own);
    }
    circumstances
}

fn is_there_to_load(item: &Item) -> bool {
    matches!(item.status, Status::Ready | Status::Unreadable(_))
}
