//! Finds the loads that were made of a waiting file.

use super::item::Item;
use super::places::is_source_of;
use crate::config::Config;
use crate::ledger::{Load, LoadSource};
use crate::source::Inside;
use std::collections::HashMap;

pub struct KnownLoads<'a> {
    config: &'a Config,
    loads: &'a [Load],
    /// The indexes of the loads that have a source of each name and member, oldest first.
    by_name: HashMap<(&'a str, Option<&'a Inside>), Vec<usize>>,
}

impl<'a> KnownLoads<'a> {
    pub fn new(config: &'a Config, loads: &'a [Load]) -> Self {
        let mut by_name: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, load) in loads.iter().enumerate() {
            for source in &load.sources {
                let name = (source.name.as_str(), source.inside.as_ref());
                by_name.entry(name).or_default().push(index);
            }
        }
        Self {
            config,
            loads,
            by_name,
        }
    }

    /// The loads of `item` as it is now, newest first, each with its index.
    pub fn of<'s>(&'s self, item: &'s Item) -> impl Iterator<Item = (usize, &'s Load)> {
        let indexes = self
            .by_name
            .get(&(item.file.name.as_str(), item.inside.as_ref()));
        let newest_first = indexes.map_or(&[][..], Vec::as_slice).iter().rev();
        newest_first
            .map(|index| (*index, &self.loads[*index]))
            .filter(move |(_, load)| self.source_in(load, item).is_some())
    }

    /// Whether `load` has committed `item`, and only left it in the folder. A reload or an undo
    /// since is the operator's word, which loading the file again would reverse.
    pub fn has_committed(&self, load: &Load, item: &Item) -> bool {
        let source = self.source_in(load, item);
        load.state.was_committed()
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
