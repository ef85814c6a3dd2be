//! The console's picture of the landing folder and the ledger. It is made in the background and
//! never changed, so that a key or a frame only has to look things up.

use crate::config::Config;
use crate::control::{ControlFile, Entries};
use crate::landing::Stamp;
use crate::ledger::{Load, State};
use crate::load::{self, Assessment, Item, Look};
use crate::source::Source;
use std::collections::HashMap;
use std::sync::Arc;

/// How many commits a trend shows.
const TREND: usize = 12;

/// A listing and the ledger's records, put together.
#[derive(Default)]
pub struct Survey {
    pub listing: Arc<Listing>,
    pub records: Arc<Records>,
    /// In the order of the listing's items, which is the order in which they load.
    pub files: Vec<ListedFile>,
    by_source: HashMap<Source, usize>,
    /// The places in `files` of each entry's waiting files, under its name.
    by_entry: HashMap<String, Vec<usize>>,
    /// Each entry's commits, oldest first, under its name.
    commits: HashMap<String, Vec<Commit>>,
}

/// What the poll of the folder found.
#[derive(Default)]
pub struct Listing {
    pub items: Vec<Item>,
    pub entries: Entries,
    /// What is wrong with the folder or the control file.
    pub problem: Option<String>,
    /// `None` until the folder has first been listed.
    pub entries_from: Option<EntrySources>,
}

/// What a listing's entries were made from. While that is the same, they need not be read again.
#[derive(PartialEq)]
pub struct EntrySources {
    pub control_file: Option<Stamp>,
    pub database: ControlFile,
}

/// What the poll of the database found.
#[derive(Default, PartialEq)]
pub struct Records {
    /// Oldest first: the newest ones, and any that may speak for a waiting file.
    pub loads: Vec<Load>,
    pub entries: ControlFile,
    pub elsewhere: Vec<FileElsewhere>,
    /// An earlier run was interrupted.
    pub has_unfinished_work: bool,
}

/// The file of an open load that is not in the landing folder.
#[derive(PartialEq)]
pub struct FileElsewhere {
    pub item: Item,
    pub entry: String,
}

pub struct ListedFile {
    pub item: Item,
    pub source: Source,
    pub label: String,
    /// Its label and its entry's name in lower case, for the filter.
    pub words: String,
    assessment: Assessment,
}

struct Commit {
    load: i64,
    rows: u64,
}

impl Survey {
    /// Takes time in proportion to the number of files and loads.
    pub fn new(config: &Config, listing: Arc<Listing>, records: Arc<Records>) -> Self {
        let mut survey = Self {
            commits: commits_by_entry(&records.loads),
            ..Self::default()
        };
        let assessments = load::assess(config, &listing.items, &records.loads);
        for (index, (item, assessment)) in listing.items.iter().zip(assessments).enumerate() {
            let file = ListedFile::new(item.clone(), assessment);
            if let Some(entry) = item.entry() {
                let files = survey.by_entry.entry(entry.name().to_owned());
                files.or_default().push(index);
            }
            survey.by_source.insert(file.source.clone(), index);
            survey.files.push(file);
        }
        survey.listing = listing;
        survey.records = records;
        survey
    }

    pub fn file(&self, source: &Source) -> Option<&ListedFile> {
        Some(&self.files[*self.by_source.get(source)?])
    }

    pub fn files_of(&self, entry: &str) -> impl ExactSizeIterator<Item = &ListedFile> {
        let places = self.by_entry.get(entry).map_or(&[][..], Vec::as_slice);
        places.iter().map(|index| &self.files[*index])
    }

    pub fn load(&self, id: i64) -> Option<&Load> {
        let loads = &self.records.loads;
        let index = loads.binary_search_by_key(&id, |load| load.id).ok()?;
        Some(&loads[index])
    }

    /// The load that speaks for a file.
    pub fn load_of(&self, file: &ListedFile) -> Option<&Load> {
        self.records.loads.get(file.assessment.load?)
    }

    pub fn next_load_id(&self) -> i64 {
        self.records.loads.last().map_or(1, |load| load.id + 1)
    }

    /// The sizes of an entry's last commits up to load `until`. One commit makes no trend.
    pub fn trend(&self, entry: &str, until: i64) -> Vec<u64> {
        let commits = self.commits.get(entry).map_or(&[][..], Vec::as_slice);
        let end = commits.partition_point(|commit| commit.load <= until);
        if end < 2 {
            return Vec::new();
        }
        let recent = &commits[end.saturating_sub(TREND)..end];
        recent.iter().map(|commit| commit.rows).collect()
    }
}

impl Listing {
    pub fn is_known(&self) -> bool {
        self.entries_from.is_some()
    }
}

impl ListedFile {
    fn new(item: Item, assessment: Assessment) -> Self {
        let label = item.label();
        let entry = item.entry().map_or("", |entry| entry.name());
        Self {
            source: item.source(),
            words: format!("{label} {entry}").to_lowercase(),
            label,
            item,
            assessment,
        }
    }

    /// Its state, in the light of its start if that has been looked at.
    pub fn assessment(&self, look: Option<&Look>) -> Assessment {
        match look {
            Some(look) => self.assessment.with_look(look),
            None => self.assessment.clone(),
        }
    }

    /// Empty for a file without an entry.
    pub fn entry_name(&self) -> &str {
        self.item.entry().map_or("", |entry| entry.name())
    }
}

fn commits_by_entry(loads: &[Load]) -> HashMap<String, Vec<Commit>> {
    let mut commits: HashMap<String, Vec<Commit>> = HashMap::new();
    for load in loads.iter().filter(|load| load.state == State::Committed) {
        commits.entry(load.entry.clone()).or_default().push(Commit {
            load: load.id,
            rows: load.counts.staged,
        });
    }
    commits
}
