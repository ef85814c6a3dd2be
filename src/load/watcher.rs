//! Decides, from one look at the landing folder to the next, which files are worth a try.

use super::{Goal, Item, Outcome, Report, Session, Status};
use crate::control::{Match, Mode};
use crate::error::Result;
use crate::landing::{self, Landed, Stamp};
use crate::source::Inside;
use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

/// How often a commit that could not be archived is tried again.
const RECOVERY: Duration = Duration::from_secs(30);

/// It remembers only the files that are in the folder now.
#[derive(Default)]
pub struct Watcher {
    folder: Folder,
    /// The files that stayed after a try: all that the try depended on, and whether they need the operator.
    tried: HashMap<String, ((Stamp, Match, usize), bool)>,
    recovered: Option<Instant>,
}

/// The landing folder over time.
#[derive(Default)]
pub struct Folder {
    files: HashMap<String, Seen>,
    has_looked: bool,
}

struct Seen {
    stamp: Stamp,
    /// When it was last seen to change.
    changed: Option<Instant>,
    parts: Option<Result<Vec<Option<Inside>>>>,
}

impl Folder {
    /// As `Item::list`, but a file that has been seen to grow is arriving whatever its timestamp says.
    pub fn list(
        &mut self,
        config: &crate::config::Config,
        entries: &crate::control::Entries,
    ) -> Result<Vec<Item>> {
        let files = landing::list(config)?;
        let mut before = std::mem::take(&mut self.files);
        for file in &files {
            let changed = self.has_looked.then(Instant::now);
            let seen = before
                .remove(&file.name)
                .filter(|seen| seen.stamp == file.stamp)
                .unwrap_or(Seen {
                    stamp: file.stamp,
                    changed,
                    parts: None,
                });
            self.files.insert(file.name.clone(), seen);
        }
        self.has_looked = true;
        let mut parts = |file: &Landed| {
            self.files.get_mut(&file.name).map_or_else(
                || Item::parts(file),
                |seen| seen.parts.get_or_insert_with(|| Item::parts(file)).clone(),
            )
        };
        let mut items = Item::of_files(config, entries, files, &mut parts);
        let is_changing = |item: &&mut Item| {
            self.files
                .get(&item.file.name)
                .and_then(|seen| seen.changed)
                .is_some_and(|at| at.elapsed() < config.settle)
        };
        items
            .iter_mut()
            .filter(is_changing)
            .for_each(|item| item.status = Status::Arriving("still arriving".into()));
        Ok(items)
    }
}

impl Watcher {
    pub fn poll(
        &mut self,
        session: &mut Session,
        goal: Goal,
        report: &mut dyn FnMut(Report),
    ) -> Result<()> {
        if self.recovered.is_none_or(|at| at.elapsed() > RECOVERY) {
            let is_first = self.recovered.is_none();
            session.finish_earlier_runs(&mut |found| {
                if is_first {
                    report(found)
                }
            })?;
            self.recovered = Some(Instant::now());
        }
        let entries = session.entries()?;
        let mut items = self.folder.list(&session.config, &entries)?;
        items
            .iter_mut()
            .try_for_each(|item| session.trace_rejects(&entries, item))?;
        let ordered = |item: &Item| {
            item.entry()
                .filter(|entry| entry.mode != Mode::Append && item.mends.is_none())
                .cloned()
        };
        let mut siblings = HashMap::new();
        items
            .iter()
            .filter_map(ordered)
            .filter(|entry| entry.mode.replaces())
            .for_each(|entry| *siblings.entry(entry.name().to_owned()).or_insert(0) += 1);
        let circumstances = |item: &Item| {
            (
                item.file.stamp,
                item.matched.clone(),
                item.entry()
                    .and_then(|entry| siblings.get(entry.name()))
                    .copied()
                    .unwrap_or(0),
            )
        };

        let (mut known, mut stuck, mut chosen) =
            (std::mem::take(&mut self.tried), HashSet::new(), Vec::new());
        for item in &items {
            let entry = ordered(item).map(|entry| entry.name().to_owned());
            let mut tried = known
                .remove(&item.label())
                .filter(|(tried, _)| *tried == circumstances(item));
            if tried.is_none()
                && (session.config.keep_files || item.inside.is_some())
                && session.is_loaded(item)?
            {
                tried = Some((circumstances(item), false));
            }
            if let Some(tried) = tried {
                stuck.extend(entry.filter(|_| tried.1));
                self.tried.insert(item.label(), tried);
            } else if !entry.is_some_and(|entry| stuck.contains(&entry)) {
                chosen.push(item.clone());
            }
        }
        if chosen
            .iter()
            .all(|item| matches!(item.status, Status::Arriving(_) | Status::Spare))
        {
            return Ok(());
        }
        let by_label: HashMap<String, &Item> =
            items.iter().map(|item| (item.label(), item)).collect();
        session.run(chosen, &items, goal, &mut |found| {
            let sources = found
                .load
                .iter()
                .flat_map(|load| &load.sources)
                .map(|source| source.label());
            for label in sources.chain([found.file.clone()]).filter(|_| {
                found.outcome != Outcome::Skipped && found.outcome != Outcome::Committed
            }) {
                self.tried.extend(by_label.get(&label).map(|item| {
                    (
                        label.clone(),
                        (circumstances(item), found.outcome != Outcome::Unarchived),
                    )
                }));
            }
            report(found);
        })
    }
}
