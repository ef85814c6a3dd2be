//! The model: what waits, what was committed, and what the table must hold.

use super::delivery::{Delivery, LoadId, Row};
use std::collections::BTreeMap;

/// The entry's `max_rejects`.
pub const MAX_REJECTS: usize = 1;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mode {
    Append,
    ReplaceBy,
    Replace,
    Recreate,
    Merge,
}

pub struct Feed {
    pub mode: Mode,
    /// The files in the landing folder that are not committed, by name.
    pub waiting: BTreeMap<String, Waiting>,
    /// Every load that was ever committed, in the order of the commits.
    pub commits: Vec<Commit>,
    /// Committed files that a crash may have left in the landing folder.
    pub unarchived: Vec<String>,
    table: Vec<StoredRow>,
}

pub struct Waiting {
    pub delivery: Delivery,
    pub load: Option<OpenLoad>,
}

#[derive(Debug, Clone, Copy)]
pub struct OpenLoad {
    pub id: LoadId,
    /// It has staged the rows that the file now holds.
    pub is_current: bool,
}

pub struct Commit {
    pub id: LoadId,
    pub delivery: Delivery,
    pub fate: Fate,
    pub is_reload: bool,
    /// It removed or updated rows other than those of the load that it reloaded.
    pub overwrote: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fate {
    Stands,
    Superseded,
    Undone,
}

struct StoredRow {
    row: Row,
    load: LoadId,
}

impl Mode {
    pub fn entry_options(self) -> String {
        let mode = match self {
            Self::Append => "",
            Self::ReplaceBy => "replace_by = ['k']",
            Self::Replace => "mode = 'replace'",
            Self::Recreate => "mode = 'recreate'",
            Self::Merge => "mode = 'merge'\nkey = ['k']",
        };
        format!("max_rejects = {MAX_REJECTS}\n{mode}")
    }

    pub fn replaces_the_table(self) -> bool {
        matches!(self, Self::Replace | Self::Recreate)
    }
}

impl Feed {
    pub fn new(mode: Mode) -> Self {
        Self {
            mode,
            waiting: BTreeMap::new(),
            commits: Vec::new(),
            unarchived: Vec::new(),
            table: Vec::new(),
        }
    }

    /// A file of the same name is overwritten, which outdates its load.
    pub fn land(&mut self, delivery: Delivery) {
        let name = delivery.name();
        let mut load = self.waiting.remove(&name).and_then(|file| file.load);
        if let Some(load) = &mut load {
            load.is_current = false;
        }
        self.waiting.insert(name, Waiting { delivery, load });
    }

    pub fn commit(&mut self, id: LoadId, delivery: Delivery, reloads: Option<LoadId>) {
        if let Some(old) = reloads {
            self.take_back(old, Fate::Superseded);
        }
        let rows_before = self.table.len();
        match self.mode {
            Mode::Merge => self
                .table
                .retain(|stored| !delivery.has_key(stored.row.key)),
            Mode::Append => {}
            // Mended rejects only ever add to the rows of their load.
            Mode::ReplaceBy | Mode::Replace | Mode::Recreate if delivery.mends.is_some() => {}
            Mode::ReplaceBy => self
                .table
                .retain(|stored| !delivery.has_key(stored.row.key)),
            Mode::Replace | Mode::Recreate => self.table.clear(),
        }
        let overwrote = self.table.len() < rows_before;
        for &row in &delivery.rows {
            self.table.push(StoredRow { row, load: id });
        }
        self.commits.push(Commit {
            id,
            delivery,
            fate: Fate::Stands,
            is_reload: reloads.is_some(),
            overwrote,
        });
    }

    /// Removes the rows of a load and of its mended rejects.
    pub fn take_back(&mut self, id: LoadId, fate: Fate) {
        for commit in &mut self.commits {
            let is_mend = commit.belongs_to(id) && commit.fate == Fate::Stands;
            if commit.id == id || is_mend {
                commit.fate = fate;
                self.table.retain(|stored| stored.load != commit.id);
            }
        }
    }

    pub fn find(&self, id: LoadId) -> &Commit {
        &self.commits[self.position(id)]
    }

    pub fn is_committed_after(&self, id: LoadId, other: LoadId) -> bool {
        self.position(id) > self.position(other)
    }

    pub fn standing(&self) -> impl Iterator<Item = &Commit> {
        let commits = self.commits.iter();
        commits.filter(|commit| commit.fate == Fate::Stands)
    }

    pub fn has_rows_of(&self, load: LoadId) -> bool {
        self.table.iter().any(|stored| stored.load == load)
    }

    /// Whether the table still has a row of `load` with one of the keys of `delivery`.
    pub fn has_rows_in_the_way(&self, load: LoadId, delivery: &Delivery) -> bool {
        let mut rows = self.table.iter();
        rows.any(|stored| stored.load == load && delivery.has_key(stored.row.key))
    }

    /// The table's rows as `key|serial|load`, sorted.
    pub fn rows(&self) -> Vec<String> {
        let mut rows = Vec::new();
        for StoredRow { row, load } in &self.table {
            rows.push(format!("{}|{}|{load}", row.key, row.serial));
        }
        rows.sort();
        rows
    }

    fn position(&self, id: LoadId) -> usize {
        let position = self.commits.iter().position(|commit| commit.id == id);
        position.expect("a load that was committed")
    }
}

impl Commit {
    /// Whether it is that load, or its mended rejects.
    pub fn belongs_to(&self, id: LoadId) -> bool {
        self.id == id || self.delivery.mends == Some(id)
    }
}
