//! One table's worth of a waiting file: the file itself, a member of a zip, or a sheet.

use crate::control::{Entry, Match, names};
use crate::convert::Conventions;
use crate::error::{Result, refuse};
use crate::landing::{Landed, Stamp};
use crate::ledger;
use crate::load::policy::order;
use crate::plan::{Destination, Input, Plan};
use crate::progress::Progress;
use crate::source::detect::Detected;
use crate::source::{Encoding, Inside, Source};
use std::fmt;
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq)]
pub struct Item {
    pub file: Landed,
    pub inside: Option<Inside>,
    /// The site's `code_page`.
    pub code_page: Option<Encoding>,
    pub matched: Match,
    /// The load whose rejects these are.
    pub mends: Option<i64>,
    pub status: Status,
    /// The operator named it, so it does not have to settle.
    pub is_named: bool,
    /// The other sheets of its workbook that have rows, and that no load takes.
    pub spare_sheets: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Status {
    Ready,
    Arriving(Wait),
    Unreadable(String),
    /// A sheet without an entry, in a workbook that is loaded for another.
    Spare,
}

/// What an arriving file waits for.
#[derive(Debug, Clone, PartialEq)]
pub enum Wait {
    /// To be left alone for long enough.
    Settling,
    /// The sender's marker file of this name.
    Marker(String),
    /// Another part of its load, which has this name and is on its way.
    Transfer(String),
}

impl Item {
    pub fn entry(&self) -> Option<&Arc<Entry>> {
        self.matched.entry()
    }

    /// The date order and the decimal mark, as far as its entry states them.
    pub fn stated_conventions(&self) -> Conventions {
        self.entry()
            .map(|entry| entry.conventions())
            .unwrap_or_default()
    }

    /// Its entry, if this file has to keep its place among that entry's others.
    pub fn ordered_entry(&self) -> Option<&Arc<Entry>> {
        let entry = self.entry()?;
        if !order::matters(entry) || self.mends.is_some() {
            return None;
        }
        Some(entry)
    }

    /// Where its bytes are, which is also what tells it from every other item.
    pub fn source(&self) -> Source {
        Source {
            path: self.file.path.clone(),
            inside: self.inside.clone(),
            code_page: self.code_page,
        }
    }

    pub fn label(&self) -> String {
        ledger::label(&self.file.name, self.inside.as_ref())
    }

    /// The label without the folder of a file from elsewhere.
    pub fn delivery(&self) -> String {
        ledger::label(names::base(&self.file.name), self.inside.as_ref())
    }

    /// The name that says which delivery this is.
    pub fn own_name(&self) -> &str {
        ledger::own_name(&self.file.name, self.inside.as_ref())
    }

    /// Its own name as its sender meant it: not that of a copy, or of a rejects file.
    pub fn original_name(&self) -> String {
        let name = names::without_copy_number(self.own_name());
        match names::rejects_of(&name) {
            Some((_, original)) => original,
            None => name.into_owned(),
        }
    }

    /// Whether the file is as it was when it was listed.
    pub fn is_unchanged(&self) -> bool {
        Stamp::of(&self.file.path) == Some(self.file.stamp)
    }

    /// Its structure, in the light of `entry`.
    pub fn detect(&self, entry: Option<&Entry>) -> Result<Detected> {
        self.input()?.detect(entry)
    }

    /// As `detect`, but quicker, since it looks for no footer.
    pub fn detect_columns(&self, entry: Option<&Entry>) -> Result<Detected> {
        self.input()?.detect_columns(entry)
    }

    /// `widens` says that the destination's columns will be widened to the entry's.
    pub fn plan(
        &self,
        entry: &Entry,
        destination: &Destination,
        widens: bool,
        progress: &Progress,
    ) -> Result<Plan> {
        Plan::new(&self.input()?, entry, destination, widens, progress)
    }

    pub(in crate::load) fn input(&self) -> Result<Input> {
        if let Status::Unreadable(problem) = &self.status {
            refuse!("{problem}");
        }
        Ok(Input {
            source: self.source(),
            size: self.file.stamp.size,
            name: self.original_name(),
            label: self.delivery(),
            is_mended_rejects: self.mends.is_some(),
        })
    }
}

impl fmt::Display for Wait {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Settling => out.write_str("still arriving"),
            Self::Marker(name) => write!(out, "waits for {name}"),
            Self::Transfer(name) => write!(out, "waits for {name}, which is still arriving"),
        }
    }
}
