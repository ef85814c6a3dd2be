//! Compares the ledger, the table and the folders with the model.

use super::delivery::LoadId;
use super::feed::{Feed, OpenLoad};
use crate::site::Site;
use std::collections::BTreeSet;

pub struct Ledger {
    /// Oldest first.
    records: Vec<Record>,
}

struct Record {
    id: LoadId,
    state: String,
    file: String,
    has_rows: bool,
}

impl Ledger {
    pub fn read(site: &Site) -> Self {
        let loads = site.own("loads");
        let sources = site.own("sources");
        let select = format!(
            "SELECT id, state, name, rows_staged FROM {loads} JOIN {sources} ON load_id = id"
        );
        let mut records = Vec::new();
        for row in site.rows(&select) {
            let cells: Vec<&str> = row.split('|').collect();
            let [id, state, file, rows] = cells[..] else {
                panic!("{row}");
            };
            records.push(Record {
                id: id.parse().unwrap(),
                state: state.to_owned(),
                file: file.to_owned(),
                has_rows: rows != "0",
            });
        }
        records.sort_by_key(|record| record.id);
        Self { records }
    }

    /// A committed load that the model does not have yet.
    pub fn new_commit(&self, feed: &Feed) -> Option<LoadId> {
        self.committed().difference(&standing(feed)).next().copied()
    }

    /// Forgets the loads that were closed, and learns of those that no report has named.
    pub fn update_open_loads(&self, feed: &mut Feed) {
        for (name, file) in &mut feed.waiting {
            let mut open = self.open_loads_of(name);
            // A hold before staging may stand beside a staged load.
            if open.iter().any(|record| record.has_rows) {
                open.retain(|record| record.has_rows);
            }
            file.load = match open.as_slice() {
                [] => None,
                [record] if file.load.is_some_and(|known| known.id == record.id) => file.load,
                [record] => Some(OpenLoad {
                    id: record.id,
                    is_current: record.state == "staged",
                }),
                _ => panic!("{name} has several open loads"),
            };
        }
    }

    pub fn compare(&self, feed: &Feed) {
        assert_eq!(
            self.committed(),
            standing(feed),
            "the ledger's committed loads, and the model's"
        );
        for record in &self.records {
            let is_left_over =
                record.is_open() && record.has_rows && !feed.waiting.contains_key(&record.file);
            assert!(
                !is_left_over,
                "load {} is open, and its file has gone",
                record.id
            );
        }
    }

    fn committed(&self) -> BTreeSet<LoadId> {
        let committed = self
            .records
            .iter()
            .filter(|record| record.state == "committed");
        committed.map(|record| record.id).collect()
    }

    fn open_loads_of(&self, file: &str) -> Vec<&Record> {
        let records = self.records.iter();
        records
            .filter(|record| record.file == file && record.is_open())
            .collect()
    }
}

impl Record {
    fn is_open(&self) -> bool {
        self.state == "staged" || self.state == "held"
    }
}

pub fn compare_table(site: &Site, feed: &Feed) {
    let rows = site.data("k, serial, etl_load_id");
    assert_eq!(rows, feed.rows(), "the table's rows, and the model's");
    let serials: BTreeSet<_> = rows.iter().map(|row| row.split('|').nth(1)).collect();
    assert_eq!(serials.len(), rows.len(), "a row is loaded twice");
}

/// Each file waits unchanged or, if it was committed, is in the archive.
pub fn compare_folders(site: &Site, feed: &Feed) {
    let mut landing = site.landing();
    landing.retain(|name| !feed.unarchived.contains(name));
    let waiting: Vec<String> = feed.waiting.keys().cloned().collect();
    assert_eq!(landing, waiting, "the landing folder, and the model's");
    for (name, file) in &feed.waiting {
        assert_eq!(
            site.read(&format!("landing/{name}")),
            file.delivery.content()
        );
    }

    let archive = site.archive();
    for commit in &feed.commits {
        let name = commit.delivery.name();
        let content = commit.delivery.content();
        let is_archived = archive.iter().any(|(_, bytes)| bytes == content.as_bytes());
        let is_left_behind = site.read(&format!("landing/{name}")) == content;
        assert!(
            is_archived || is_left_behind,
            "{name} of load {} is lost",
            commit.id
        );
    }
}

fn standing(feed: &Feed) -> BTreeSet<LoadId> {
    feed.standing().map(|commit| commit.id).collect()
}
