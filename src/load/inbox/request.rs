//! What one load is asked to read, and by which entry.

use super::item::Item;
use crate::control::Entry;
use crate::words::list;
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Request {
    /// The load's sources, in order. There is at least one.
    pub items: Vec<Item>,
    /// Files that those make obsolete. They are archived with them, unread.
    pub obsolete: Vec<Item>,
    /// As it is saved.
    pub entry: Arc<Entry>,
    /// An unsaved edit of the entry, which only this load uses.
    pub edited: Option<Entry>,
    /// The operator agreed to widen the destination's columns.
    pub widens: bool,
    /// The load that it reloads.
    pub supersedes: Option<i64>,
    /// An open load of the same files and entry may serve instead of a new one.
    pub may_reuse: bool,
}

impl Request {
    pub fn new(items: Vec<Item>, entry: Arc<Entry>) -> Self {
        Self {
            items,
            obsolete: Vec::new(),
            entry,
            edited: None,
            widens: false,
            supersedes: None,
            may_reuse: true,
        }
    }

    pub fn label(&self) -> String {
        list(self.items.iter().map(Item::label))
    }

    pub fn entry_to_use(&self) -> &Entry {
        self.edited.as_ref().unwrap_or(&self.entry)
    }

    /// In the order of the load's sources.
    pub fn all_items(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().chain(&self.obsolete)
    }
}
