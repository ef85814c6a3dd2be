//! All entries, and which of them a file belongs to.

use super::entry::{Entry, Origin};
use super::file::ControlFile;
use super::names;
use super::slips::Slip;
use crate::error::{Error, Result, refuse};
use crate::words::{list, same_name, suggestion};
use globset::GlobSet;
use std::collections::HashMap;
use std::sync::Arc;

/// A file goes to the control file's entry whose pattern it matches. Failing that it goes by its
/// name to a Code of the control table, and failing that to an existing table.
#[derive(Debug, Clone, Default)]
pub struct Entries {
    /// The control file's first, in its order.
    all: Vec<Arc<Entry>>,
    slips: Vec<Arc<Slip>>,
    /// What the control file lists, in the order of `patterns`.
    in_control_file: Vec<Candidate>,
    patterns: GlobSet,
    codes: ByName,
    existing_tables: ByName,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Match {
    None,
    One(Arc<Entry>),
    /// Each entry's name and pattern.
    Several(Vec<String>),
    /// The file's entry has a slip, so the file waits until that is mended.
    Slip(Arc<Slip>),
}

/// An entry with a slip still claims its files, so that they do not go anywhere else.
#[derive(Debug, Clone)]
enum Candidate {
    Entry(Arc<Entry>),
    Slip(Arc<Slip>),
}

/// Candidates under their lower-case names.
#[derive(Debug, Clone, Default)]
struct ByName(HashMap<String, Candidate>);

impl Entries {
    pub fn new(
        control_file: ControlFile,
        from_database: Vec<Entry>,
        database_slips: Vec<Slip>,
    ) -> Result<Self> {
        let mut entries = Self::default();
        for entry in control_file.entries.into_iter().map(Arc::new) {
            entries.all.push(entry.clone());
            entries.in_control_file.push(Candidate::Entry(entry));
        }
        for slip in control_file.slips.into_iter().map(Arc::new) {
            entries.slips.push(slip.clone());
            entries.in_control_file.push(Candidate::Slip(slip));
        }
        entries.patterns = names::masks(entries.in_control_file.iter().map(Candidate::pattern))?;

        for entry in from_database.into_iter().map(Arc::new) {
            entries.all.push(entry.clone());
            if entry.origin == Origin::ExistingTable {
                entries.existing_tables.insert(Candidate::Entry(entry));
            } else {
                entries.codes.insert(Candidate::Entry(entry));
            }
        }
        for slip in database_slips.into_iter().map(Arc::new) {
            entries.slips.push(slip.clone());
            entries.codes.insert(Candidate::Slip(slip));
        }
        Ok(entries)
    }

    /// The entries that can be used.
    pub fn all(&self) -> &[Arc<Entry>] {
        &self.all
    }

    /// The entries that cannot.
    pub fn slips(&self) -> &[Arc<Slip>] {
        &self.slips
    }

    pub fn named(&self, name: &str) -> Result<Arc<Entry>> {
        let mut found: Vec<&Candidate> = self
            .in_control_file
            .iter()
            .filter(|candidate| same_name(candidate.name(), name))
            .collect();
        if found.is_empty()
            && let Some(candidate) = self.codes.get(name).or(self.existing_tables.get(name))
        {
            found.push(candidate);
        }
        let problem = match usable(found) {
            Err(slip) => slip.problem.clone(),
            Ok(entries) => match entries[..] {
                [entry] => return Ok(entry.clone()),
                [] => {
                    let nearest = suggestion(name, self.all.iter().map(|entry| entry.name()));
                    format!("there is no entry `{name}`{nearest}")
                }
                _ => format!("two entries are called {name}; give each its own `name`"),
            },
        };
        Err(Error::Setup(problem))
    }

    /// The sheets that entries expect in the workbook of this name.
    pub fn sheets_for(&self, name: &str) -> Vec<&str> {
        let mut sheets = Vec::new();
        for candidate in self.by_pattern(name) {
            if let Candidate::Entry(entry) = candidate
                && let Some(sheet) = &entry.sheet
            {
                sheets.push(sheet.as_str());
            }
        }
        sheets
    }

    /// The entry for a file's name, or for one sheet of the workbook of that name.
    pub fn for_file(&self, name: &str, sheet: Option<&str>) -> Match {
        let mut found = match usable(self.candidates_for(name)) {
            Ok(entries) => entries,
            Err(slip) => return Match::Slip(slip.clone()),
        };
        if let Some(sheet) = sheet {
            keep_those_for_sheet(&mut found, sheet);
        }
        match found[..] {
            [] => Match::None,
            [entry] => Match::One(entry.clone()),
            _ => {
                let describe = |entry: &Arc<Entry>| format!("{} ({})", entry.name(), entry.pattern);
                Match::Several(found.into_iter().map(describe).collect())
            }
        }
    }

    fn candidates_for(&self, file_name: &str) -> Vec<&Candidate> {
        for name in [file_name, names::without_gzip(file_name)] {
            let found = self.by_pattern(name);
            if !found.is_empty() {
                return found;
            }
        }
        for by_name in [&self.codes, &self.existing_tables] {
            if let Some(candidate) = by_name.for_file(file_name) {
                return vec![candidate];
            }
        }
        Vec::new()
    }

    fn by_pattern(&self, file_name: &str) -> Vec<&Candidate> {
        let matches = self.patterns.matches(file_name).into_iter();
        matches.map(|index| &self.in_control_file[index]).collect()
    }
}

impl Match {
    pub fn entry(&self) -> Option<&Arc<Entry>> {
        match self {
            Self::One(entry) => Some(entry),
            Self::None | Self::Several(_) | Self::Slip(_) => None,
        }
    }

    /// Tries `other` only if nothing at all claims the file.
    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        match self {
            Self::None => other(),
            Self::One(_) | Self::Several(_) | Self::Slip(_) => self,
        }
    }

    /// The entry, or why the file cannot be loaded.
    pub fn required(&self) -> Result<&Arc<Entry>> {
        match self {
            Self::One(entry) => Ok(entry),
            Self::None => refuse!("no entry matches it; `landfall draft FILE --save` writes one"),
            Self::Several(names) => refuse!("several entries match it: {}", list(names)),
            Self::Slip(slip) => refuse!("{}", slip.problem),
        }
    }
}

impl Candidate {
    fn name(&self) -> &str {
        match self {
            Self::Entry(entry) => entry.name(),
            Self::Slip(slip) => &slip.name,
        }
    }

    fn pattern(&self) -> &str {
        match self {
            Self::Entry(entry) => &entry.pattern,
            Self::Slip(slip) => &slip.pattern,
        }
    }
}

impl ByName {
    fn insert(&mut self, candidate: Candidate) {
        self.0.insert(candidate.name().to_lowercase(), candidate);
    }

    fn get(&self, name: &str) -> Option<&Candidate> {
        self.0.get(&name.to_lowercase())
    }

    /// The longest name wins.
    fn for_file(&self, file_name: &str) -> Option<&Candidate> {
        if self.0.is_empty() {
            return None;
        }
        names::feeds_of(file_name).find_map(|feed| self.get(feed))
    }
}

/// The candidates' entries, or the first slip among them: the one that slipped may be the one meant.
fn usable(candidates: Vec<&Candidate>) -> std::result::Result<Vec<&Arc<Entry>>, &Arc<Slip>> {
    let mut entries = Vec::new();
    for candidate in candidates {
        match candidate {
            Candidate::Entry(entry) => entries.push(entry),
            Candidate::Slip(slip) => return Err(slip),
        }
    }
    Ok(entries)
}

/// An entry that names the sheet goes before those that name none.
fn keep_those_for_sheet(entries: &mut Vec<&Arc<Entry>>, sheet: &str) {
    let names_it = |entry: &&Arc<Entry>| {
        let own = entry.sheet.as_deref();
        own.is_some_and(|own| same_name(own, sheet))
    };
    if entries.iter().any(names_it) {
        entries.retain(names_it);
    } else {
        entries.retain(|entry| entry.sheet.is_none());
    }
}
