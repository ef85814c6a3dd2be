//! What is waiting: each file, zip member or sheet, with its entry and its state.

use super::Session;
use crate::config::Config;
use crate::control::{Entries, Entry, Match, names};
use crate::error::{Error, Result, refuse};
use crate::landing::{self, Landed, Stamp};
use crate::ledger::{self, Load, LoadSource, State, Which};
use crate::source::detect::Detected;
use crate::source::{Inside, Source};
use crate::words::list;
use std::collections::HashSet;
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq)]
pub struct Item {
    pub file: Landed,
    pub inside: Option<Inside>,
    pub matched: Match,
    /// The load whose rejects these are.
    pub mends: Option<i64>,
    pub status: Status,
    /// The operator named it, so it does not have to settle.
    pub is_named: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Status {
    Ready,
    /// What it waits for.
    Arriving(String),
    Unreadable(String),
    /// A sheet without an entry, in a workbook that is loaded for another.
    Spare,
}

impl Item {
    /// Everything in the landing folder, in load order.
    pub fn list(config: &Config, entries: &Entries) -> Result<Vec<Self>> {
        Ok(Self::of_files(
            config,
            entries,
            landing::list(config)?,
            &mut Self::parts,
        ))
    }

    /// The members or sheets of a file; one `None` for a plain file.
    pub fn parts(file: &Landed) -> Result<Vec<Option<Inside>>> {
        if let Some(problem) = file.problem {
            refuse!("{problem}");
        }
        match Source::is_container(&file.path)
            .then(|| Source::parts(&file.path))
            .transpose()?
        {
            None => Ok(vec![None]),
            Some(parts) if parts.is_empty() => refuse!("holds nothing to load"),
            Some(mut parts) => {
                if !matches!(parts[0], Inside::Sheet(_)) {
                    parts.sort_by(|a, b| names::natural_order(a.name(), b.name()));
                }
                Ok(parts.into_iter().map(Some).collect())
            }
        }
    }

    /// `parts` is `Item::parts`, or a cache of it.
    pub fn of_files(
        config: &Config,
        entries: &Entries,
        files: Vec<Landed>,
        parts: &mut dyn FnMut(&Landed) -> Result<Vec<Option<Inside>>>,
    ) -> Vec<Self> {
        let markers: HashSet<String> = entries
            .all()
            .iter()
            .filter_map(|entry| entry.marker.as_ref())
            .map(|marker| marker.to_lowercase())
            .collect();
        let mut items = Vec::with_capacity(files.len());
        for file in files.into_iter().filter(|file| {
            !markers
                .iter()
                .any(|marker| file.name.to_lowercase().ends_with(marker))
        }) {
            let (first, is_young) = (items.len(), file.stamp.is_younger_than(config.settle));
            let found = if is_young {
                Ok(vec![None])
            } else {
                parts(&file)
            };
            items.extend(Self::of_file(entries, &file, found));
            for item in &mut items[first..] {
                let marker = item
                    .entry()
                    .and_then(|entry| entry.marker.as_ref())
                    .map(|marker| landing::markers(&file.path, marker));
                match marker.filter(|markers| !markers.iter().any(|marker| marker.exists())) {
                    Some([marker, _]) => {
                        item.status = Status::Arriving(format!(
                            "waits for {}",
                            marker.file_name().unwrap_or_default().display()
                        ))
                    }
                    None if is_young => item.status = Status::Arriving("still arriving".into()),
                    None => {}
                }
            }
        }
        items
    }

    /// A file that the operator named, from anywhere. `part` picks one member or sheet.
    pub fn named(
        config: &Config,
        entries: &Entries,
        path: &std::path::Path,
        part: Option<&str>,
    ) -> Result<Vec<Self>> {
        let file = landing::named(config, path)?;
        let mut items = Self::of_file(entries, &file, Self::parts(&file));
        items.iter_mut().for_each(|item| item.is_named = true);
        if let Some(part) = part {
            let parts = list(
                items
                    .iter()
                    .filter_map(|item| item.inside.as_ref())
                    .map(Inside::name),
            );
            items.retain(|item| {
                item.inside
                    .as_ref()
                    .is_some_and(|inside| crate::words::same_name(inside.name(), part))
            });
            let item = items.first_mut().ok_or_else(|| {
                Error::Setup(format!("{} has no part {part}; it has {parts}", file.name))
            })?;
            (item.status, item.matched) = (
                Status::Ready,
                Self::entry_for(entries, &file.name, item.inside.as_ref()),
            );
        }
        Ok(items)
    }

    pub(super) fn of_file(
        entries: &Entries,
        file: &Landed,
        parts: Result<Vec<Option<Inside>>>,
    ) -> Vec<Self> {
        let mends = names::rejects_of(&file.name);
        let name = mends.as_ref().map_or(&file.name, |(_, original)| original);
        let item = |inside: Option<Inside>, status| {
            let matched = Self::entry_for(entries, name, inside.as_ref());
            Self {
                file: file.clone(),
                inside,
                matched,
                mends: mends.as_ref().map(|(load, _)| *load),
                status,
                is_named: false,
            }
        };
        let mut items: Vec<Self> = match parts {
            Ok(parts) => parts
                .into_iter()
                .map(|inside| item(inside, Status::Ready))
                .collect(),
            Err(problem) => vec![item(None, Status::Unreadable(problem.to_string()))],
        };
        if items.len() > 1 && items[0].source().is_sheet() {
            choose_sheets(&mut items);
        }
        if items[0].source().is_sheet() {
            let there: Vec<String> = items
                .iter()
                .filter_map(|item| Some(item.inside.as_ref()?.name().to_owned()))
                .collect();
            let lacking = entries
                .sheets_for(names::base(name))
                .into_iter()
                .filter(|sheet| !there.iter().any(|own| crate::words::same_name(own, sheet)));
            let problem = format!(
                "an entry names this sheet, and the workbook has only {}",
                list(&there)
            );
            items.extend(lacking.map(|sheet| {
                item(
                    Some(Inside::Sheet(sheet.into())),
                    Status::Unreadable(problem.clone()),
                )
            }));
        }
        items
    }

    pub(super) fn entry_for(entries: &Entries, name: &str, inside: Option<&Inside>) -> Match {
        let name = names::base(name);
        match inside {
            None => entries.for_file(name, None),
            Some(Inside::Sheet(sheet)) => entries.for_file(name, Some(sheet)),
            Some(Inside::Member(member)) => entries
                .for_file(names::base(member), None)
                .or_else(|| entries.for_file(name, None)),
        }
    }

    pub fn matched_by(&self, entries: &Entries) -> Match {
        Self::entry_for(entries, &self.file.name, self.inside.as_ref())
    }

    pub fn entry(&self) -> Option<&Arc<Entry>> {
        self.matched.entry()
    }

    pub fn source(&self) -> Source {
        Source {
            path: self.file.path.clone(),
            inside: self.inside.clone(),
        }
    }

    pub fn label(&self) -> String {
        ledger::label(&self.file.name, self.inside.as_ref())
    }

    /// The name that says which delivery this is.
    pub fn own_name(&self) -> &str {
        ledger::own_name(&self.file.name, self.inside.as_ref())
    }

    /// The name that `from_name` reads.
    pub fn original_name(&self) -> String {
        names::rejects_of(self.own_name())
            .map_or(self.own_name().to_owned(), |(_, original)| original)
    }

    pub fn input(&self) -> Result<crate::plan::Input> {
        if let Status::Unreadable(problem) = &self.status {
            refuse!("{problem}");
        }
        Ok(crate::plan::Input {
            source: self.source(),
            size: self.file.stamp.size,
            name: self.original_name(),
            label: ledger::label(names::base(&self.file.name), self.inside.as_ref()),
            is_mended_rejects: self.mends.is_some(),
        })
    }

    /// Its structure, in the light of `entry`.
    pub fn detect(&self, entry: Option<&Entry>) -> Result<Detected> {
        self.input()?.detect(entry)
    }

    /// Whether `source` was read from this file, as it was then.
    pub fn is(&self, config: &Config, source: &LoadSource) -> bool {
        source.name == self.file.name
            && source.inside == self.inside
            && (source.is_kept || Session::source_of(config, source).path == self.file.path)
    }

    /// The newest of `loads` that still speaks for this file: being staged, open, or committed and not yet gone.
    pub fn load_among<'a>(
        &self,
        config: &Config,
        loads: impl DoubleEndedIterator<Item = &'a Load>,
    ) -> Option<&'a Load> {
        loads.rev().find(|load| {
            let stays = |source: &LoadSource| {
                load.state == State::Staging
                    || load.state.is_open()
                    || (load.state == State::Committed && (source.is_pending || source.is_kept))
            };
            load.sources.iter().any(|source| {
                self.is(config, source) && source.stamp == self.file.stamp && stays(source)
            })
        })
    }
}

/// An entry that names no sheet is for the only sheet with rows, or the only one with its columns.
fn choose_sheets(sheets: &mut [Item]) {
    let is_open = |item: &Item| item.entry().is_none_or(|entry| entry.sheet.is_none());
    let has_named = !sheets.iter().all(is_open);
    let mut fitting = Vec::new();
    for (index, item) in sheets
        .iter_mut()
        .enumerate()
        .filter(|(_, item)| is_open(item))
    {
        let entry = item.entry().cloned();
        let layout = item
            .detect(entry.as_deref())
            .map(|detected| detected.layout);
        let binding = entry
            .as_ref()
            .zip(layout.as_ref().ok())
            .and_then(|(entry, layout)| {
                crate::control::Binding::new(entry, layout, &item.file.name).ok()
            });
        if layout.is_ok_and(|layout| layout.width() == 0) || (has_named && entry.is_none()) {
            item.status = Status::Spare;
        } else if entry.is_some() {
            fitting.push((
                index,
                binding.is_some_and(|binding| binding.differences.is_empty()),
            ));
        }
    }
    let exact: Vec<usize> = fitting
        .iter()
        .filter(|(_, fits)| *fits)
        .map(|(index, _)| *index)
        .collect();
    let names = list(
        fitting
            .iter()
            .filter_map(|(index, _)| sheets[*index].inside.as_ref())
            .map(Inside::name),
    );
    for (index, _) in fitting.iter().filter(|_| fitting.len() > 1) {
        match exact[..] {
            [only] if only == *index => {}
            [_] => sheets[*index].status = Status::Spare,
            _ => {
                sheets[*index].status = Status::Unreadable(format!(
                    "the entry could mean any of the sheets {names}: set `sheet`"
                ))
            }
        }
    }
    if sheets.iter().all(|item| item.status == Status::Spare) {
        sheets[0].status = Status::Ready;
    }
}

impl Session {
    /// The file's stamp now, if it still holds what `source` was read from.
    pub(super) fn unchanged(&self, source: &LoadSource) -> Option<Stamp> {
        let found = Self::source_of(&self.config, source);
        let stamp = Stamp::of(&found.path)?;
        let same = stamp == source.stamp
            || (found.hash().is_ok_and(|hash| hash == source.hash)
                && Stamp::of(&found.path) == Some(stamp));
        same.then_some(stamp)
    }

    /// Gives a mended rejects file the entry of the load that it came from, which its name alone may not lead to.
    pub fn trace_rejects(&mut self, entries: &Entries, item: &mut Item) -> Result<()> {
        let Some(id) = item.mends.filter(|_| item.entry().is_none()) else {
            return Ok(());
        };
        if let Some(load) = self.ledger.loads(Which::Id(id))?.pop() {
            item.matched = entries.named(&load.entry).map_or(Match::None, Match::One);
        }
        Ok(())
    }
}
