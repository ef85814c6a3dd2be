//! All entries, and which of them a file belongs to.

use super::{Entry, Origin, names};
use crate::error::{Error, Result};
use crate::words::{list, same_name, suggestion};
use globset::GlobSet;
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Debug, Clone, Default)]
pub struct Entries {
    /// The control file's first, in its order.
    all: Vec<Arc<Entry>>,
    patterns: GlobSet,
    /// The entries that go by name, under their lower-case names: the control table's, then existing tables.
    by_name: [HashMap<String, usize>; 2],
}

#[derive(Debug, Clone, PartialEq)]
pub enum Match {
    None,
    One(Arc<Entry>),
    Several(Vec<String>),
}

impl Entries {
    pub fn new(own: Vec<Entry>, from_database: Vec<Entry>) -> Result<Self> {
        let patterns = names::masks(own.iter().map(|entry| &entry.pattern))?;
        let mut by_name = [HashMap::new(), HashMap::new()];
        for (index, entry) in from_database.iter().enumerate() {
            by_name[usize::from(entry.origin == Origin::ExistingTable)]
                .insert(entry.name().to_lowercase(), own.len() + index);
        }
        Ok(Self {
            all: own.into_iter().chain(from_database).map(Arc::new).collect(),
            patterns,
            by_name,
        })
    }

    pub fn all(&self) -> &[Arc<Entry>] {
        &self.all
    }

    pub fn named(&self, name: &str) -> Result<Arc<Entry>> {
        let mut found = self
            .all
            .iter()
            .filter(|entry| same_name(entry.name(), name));
        match (found.next(), found.next()) {
            (Some(_), Some(second)) if second.origin == Origin::ControlFile => Err(Error::Setup(
                format!("two entries are called {name}; give each its own `name`"),
            )),
            (Some(entry), _) => Ok(entry.clone()),
            (None, _) => Err(Error::Setup(format!(
                "there is no entry `{name}`{}",
                suggestion(name, self.all.iter().map(|entry| entry.name()))
            ))),
        }
    }

    /// The sheets that entries expect in the workbook of this name.
    pub fn sheets_for(&self, name: &str) -> Vec<&str> {
        self.patterns
            .matches(name)
            .into_iter()
            .filter_map(|index| self.all[index].sheet.as_deref())
            .collect()
    }

    /// The entry for a file's name, or for one sheet of the workbook of that name.
    pub fn for_file(&self, name: &str, sheet: Option<&str>) -> Match {
        let mut found = self.patterns.matches(name);
        if found.is_empty() {
            found = self.patterns.matches(names::without_gzip(name));
        }
        if found.is_empty() {
            let named = |by_name: &HashMap<String, usize>| {
                names::feeds_of(name).find_map(|feed| by_name.get(&feed.to_lowercase()).copied())
            };
            found.extend(
                self.by_name
                    .iter()
                    .filter(|by_name| !by_name.is_empty())
                    .find_map(named),
            );
        }
        let mut found: Vec<_> = found.into_iter().map(|index| &self.all[index]).collect();
        if let Some(sheet) = sheet {
            let names_it = |entry: &&Arc<Entry>| {
                entry
                    .sheet
                    .as_deref()
                    .is_some_and(|own| same_name(own, sheet))
            };
            let is_named = found.iter().any(names_it);
            found.retain(|entry| {
                if is_named {
                    names_it(entry)
                } else {
                    entry.sheet.is_none()
                }
            });
        }
        match found[..] {
            [] => Match::None,
            [entry] => Match::One(entry.clone()),
            _ => Match::Several(
                found
                    .iter()
                    .map(|entry| format!("{} ({})", entry.name(), entry.pattern))
                    .collect(),
            ),
        }
    }
}

impl Match {
    pub fn entry(&self) -> Option<&Arc<Entry>> {
        if let Self::One(entry) = self {
            Some(entry)
        } else {
            None
        }
    }

    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self == Self::None { other() } else { self }
    }

    pub fn required(&self) -> Result<&Arc<Entry>> {
        match self {
            Self::One(entry) => Ok(entry),
            Self::None => Err(Error::Refused(
                "no entry matches it; `landfall draft FILE --save` writes one".into(),
            )),
            Self::Several(names) => Err(Error::Refused(format!(
                "several entries match it: {}",
                list(names)
            ))),
        }
    }
}
