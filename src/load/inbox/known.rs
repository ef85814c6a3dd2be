//! Finds the loads that were made of a waiting file.

use super::item::Item;
use super::places::is_source_of;
use crate::config::Config;
use crate::ledger::{Load, LoadSource, State};
use std::collections::HashMap;

pub struct KnownLoads<'a> {
    config: &'a Config,
    loads: &'a [Load],
    /// The indexes of the loads that have a source of each name, oldest first.
    by_name: HashMap<&'a str, Vec<usize>>,
}

impl<'a> KnownLoads<'a> {
    pub fn new(config: &'a Config, loads: &'a [Load]) -> Self {
        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, load) in loads.iter().enumerate() {
            for source in &load.sources {
                by_name.entry(&source.name).or_default().push(index);
            }
        }
        Self {
            config,
            loads,
            by_name,
        }
    }

    /// The loads of `item` as it is now, newest first, each with its index.
    pub fn of(&self, item: &Item) -> impl Iterator<Item = (usize, &'a Load)> {
        let indexes = self.by_name.get(item.file.name.as_str());
        let newest_first = indexes.map_or(&[][..], Vec::as_slice).iter().rev();
        newest_first
            .map(|index| (*index, &self.loads[*index]))
            .filter(move |(_, load)| self.source_in(load, item).is_some())
    }

    /// Whether `load` has committed `item`, and only left it in the folder.
    pub fn has_committed(&self, load: &Load, item: &Item) -> bool {
        let source = self.source_in(load, item);
        load.state == State::Committed
            && source.is_some_and(|source| source.is_pending || source.is_kept)
    }

    /// Whether a run has nothing more to do for `item`. Naming a file asks for it again.
    pub fn is_done(&self, item: &Item) -> bool {
        !item.is_named
            && self
                .of(item)
                .any(|(_, load)| self.has_committed(load, item))
    }

    fn source_in<'l>(&self, load: &'l Load, item: &Item) -> Option<&'l LoadSource> {
        load.sources.iter().find(|source| {
            source.stamp == item.file.stamp && is_source_of(self.config, source, item)
        })
    }
}
