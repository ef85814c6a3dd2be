//! Sorts waiting files into jobs. Most go alone; those that replace one table go by `when_several`.
//!
//! Runs and lists both go by this, so a list says what a run would do.

use super::item::{Item, Status, Wait};
use super::known::KnownLoads;
use super::request::Request;
use super::sequence::{EarlierNames, put_in_order};
use crate::config::Config;
use crate::control::names::{self, natural_order};
use crate::control::{Entry, Match, Several};

use crate::words::list;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

#[derive(Debug, Clone)]
pub enum Job {
    Load(Box<Request>),
    Stop(Box<Stop>),
}

/// A file that is not tried.
#[derive(Debug, Clone)]
pub struct Stop {
    pub item: Item,
    pub obstacle: Obstacle,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Obstacle {
    Arriving(Wait),
    /// It waits for the file of this name.
    Behind(String),
    Unmatched(String),
    /// A hold that lasts until the file or its entry changes.
    HeldByItself(String),
    /// A hold that depends on which other files are waiting.
    HeldByOthers(String),
}

/// What tells entries apart. Two may share a name, but not a pattern as well.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct EntryKey {
    name: String,
    pattern: String,
}

impl EntryKey {
    fn of(entry: &Entry) -> Self {
        Self {
            name: entry.name().to_owned(),
            pattern: entry.pattern.clone(),
        }
    }
}

/// The files that did not go through, which the later files of their entries must not overtake.
#[derive(Debug, Clone, Default)]
pub struct Blockers {
    by_entry: HashMap<String, Obstacle>,
}

impl Blockers {
    pub fn add(&mut self, job: &Job) {
        let Some(entry) = job.ordered_entry() else {
            return;
        };
        let label = list(job.items().iter().map(Item::label));
        let obstacle = match job {
            Job::Stop(stop) if matches!(stop.obstacle, Obstacle::Arriving(_)) => {
                Obstacle::Arriving(Wait::Transfer(label))
            }
            Job::Stop(_) | Job::Load(_) => Obstacle::Behind(label),
        };
        self.by_entry.entry(entry.to_owned()).or_insert(obstacle);
    }

    pub fn obstacle_to(&self, job: &Job) -> Option<Obstacle> {
        self.by_entry.get(job.ordered_entry()?).cloned()
    }
}

impl Job {
    pub fn request(&self) -> Option<&Request> {
        match self {
            Self::Load(request) => Some(request),
            Self::Stop(_) => None,
        }
    }

    /// The items that it reports on.
    pub fn items(&self) -> &[Item] {
        match self {
            Self::Load(request) => &request.items,
            Self::Stop(stop) => std::slice::from_ref(&stop.item),
        }
    }

    /// The name of its entry, if that entry's later jobs must not overtake this one.
    pub fn ordered_entry(&self) -> Option<&str> {
        let entry = self.items().first()?.ordered_entry()?;
        Some(entry.name())
    }

    fn stop(item: Item, obstacle: Obstacle) -> Self {
        Self::Stop(Box::new(Stop { item, obstacle }))
    }
}

impl Obstacle {
    pub fn message(&self) -> String {
        match self {
            Self::Arriving(wait) => wait.to_string(),
            Self::Behind(file) => format!("waits for {file}, which comes first"),
            Self::Unmatched(why) | Self::HeldByItself(why) | Self::HeldByOthers(why) => why.clone(),
        }
    }
}

/// `waiting` is the whole landing folder, where an entry may find more parts of a chosen file.
pub fn queue<E>(
    config: &Config,
    chosen: Vec<Item>,
    waiting: &[Item],
    known: &KnownLoads,
    earlier_names: EarlierNames<E>,
) -> Result<Vec<Job>, E> {
    let mut items = with_their_parts(chosen, waiting);
    // Two wildcards may name one file.
    let mut sources = HashSet::new();
    items.retain(|item| item.status != Status::Spare && sources.insert(item.source()));
    let open_orders = put_in_order(config, &mut items, earlier_names)?;
    let open_order = |item: &Item| {
        let question = open_orders.get(item.ordered_entry()?.name())?;
        if known.is_done(item) {
            return None;
        }
        Some(Obstacle::HeldByOthers(question.clone()))
    };

    let replacing_entry = |item: &Item| {
        let entry = item.ordered_entry()?;
        if !entry.mode.replaces() || known.is_done(item) {
            return None;
        }
        Some(entry.clone())
    };
    let mut replacements: HashMap<EntryKey, Vec<Item>> = HashMap::new();
    for item in &items {
        if let Some(entry) = replacing_entry(item) {
            replacements
                .entry(EntryKey::of(&entry))
                .or_default()
                .push(item.clone());
        }
    }

    let mut jobs = Vec::new();
    for item in items {
        let open_order = open_order(&item);
        let Some(entry) = replacing_entry(&item) else {
            jobs.push(job_of(item, open_order));
            continue;
        };
        // All of them take their turn in the place of the first.
        if let Some(replacements) = replacements.remove(&EntryKey::of(&entry)) {
            jobs.extend(jobs_of_replacements(replacements, entry, open_order));
        }
    }
    Ok(jobs)
}

/// One file is the operator's choice, unless its entry says that its files belong together.
fn with_their_parts(mut chosen: Vec<Item>, waiting: &[Item]) -> Vec<Item> {
    let whole_of = |item: &Item| {
        let entry = item.ordered_entry()?;
        match entry.when_several {
            Several::Together => Some(EntryKey::of(entry)),
            Several::Hold | Several::Last => None,
        }
    };
    let parts: Vec<&Item> = waiting
        .iter()
        .filter(|item| whole_of(item).is_some())
        .collect();
    let chosen_sources: HashSet<_> = chosen.iter().map(Item::source).collect();
    let (chosen_parts, other_parts): (Vec<&Item>, Vec<&Item>) = parts
        .into_iter()
        .partition(|part| chosen_sources.contains(&part.source()));
    let wholes: HashSet<EntryKey> = chosen_parts.into_iter().filter_map(whole_of).collect();
    for part in other_parts {
        if whole_of(part).is_some_and(|whole| wholes.contains(&whole)) {
            chosen.push(part.clone());
        }
    }
    chosen
}

fn job_of(item: Item, open_order: Option<Obstacle>) -> Job {
    match (own_obstacle(&item).or(open_order), item.entry().cloned()) {
        (None, Some(entry)) => Job::Load(Box::new(Request::new(vec![item], entry))),
        (Some(obstacle), _) => Job::stop(item, obstacle),
        (None, None) => {
            let why = item.matched.required().err().map(|why| why.to_string());
            let obstacle = match item.matched {
                Match::None => Obstacle::Unmatched(why.unwrap_or_default()),
                _ => Obstacle::HeldByItself(why.unwrap_or_default()),
            };
            Job::stop(item, obstacle)
        }
    }
}

fn own_obstacle(item: &Item) -> Option<Obstacle> {
    match &item.status {
        Status::Arriving(wait) => Some(Obstacle::Arriving(wait.clone())),
        Status::Unreadable(problem) => Some(Obstacle::HeldByItself(problem.clone())),
        Status::Ready | Status::Spare => None,
    }
}

/// `replacements` are all the waiting files that would replace the table of `entry`, oldest first.
fn jobs_of_replacements(
    mut replacements: Vec<Item>,
    entry: Arc<Entry>,
    open_order: Option<Obstacle>,
) -> Vec<Job> {
    if let Some(shared) = shared_obstacle(&replacements, &entry, open_order) {
        let stop = |item| {
            let obstacle = own_obstacle(&item).unwrap_or_else(|| shared.clone());
            Job::stop(item, obstacle)
        };
        return replacements.into_iter().map(stop).collect();
    }
    let mut obsolete = Vec::new();
    match entry.when_several {
        Several::Last => obsolete = replacements.drain(..replacements.len() - 1).collect(),
        // Whichever part was named, the load is the same.
        Several::Together => replacements.sort_by(|a, b| natural_order(&a.label(), &b.label())),
        Several::Hold => {}
    }
    let request = Request {
        obsolete,
        ..Request::new(replacements, entry)
    };
    vec![Job::Load(Box::new(request))]
}

fn shared_obstacle(
    replacements: &[Item],
    entry: &Entry,
    open_order: Option<Obstacle>,
) -> Option<Obstacle> {
    if entry.when_several == Several::Hold && replacements.len() > 1 {
        return Some(Obstacle::HeldByOthers(format!(
            "{} would replace {} in turn; load one by name, \
             or set when_several = \"last\" or \"together\"",
            list(replacements.iter().map(Item::label)),
            entry.table
        )));
    }
    if let Some(stopped) = replacements
        .iter()
        .find(|item| own_obstacle(item).is_some())
    {
        return Some(match &stopped.status {
            Status::Arriving(_) => Obstacle::Arriving(Wait::Transfer(stopped.label())),
            _ => Obstacle::Behind(stopped.label()),
        });
    }
    match entry.when_several {
        Several::Last => open_order,
        Several::Together => copy_among(replacements),
        Several::Hold => None,
    }
}

/// `a (1).csv` beside `a.csv` is a resend, or another part that a browser has named so.
fn copy_among(parts: &[Item]) -> Option<Obstacle> {
    let mut by_identity: HashMap<_, &Item> = HashMap::new();
    for part in parts {
        let identity = (names::identity(&part.file.name), &part.inside);
        if let Some(other) = by_identity.insert(identity, part) {
            return Some(Obstacle::HeldByOthers(format!(
                "{} and {} look like two copies of one part; remove one, \
                 or rename it if it is a part of its own",
                other.label(),
                part.label()
            )));
        }
    }
    None
}
