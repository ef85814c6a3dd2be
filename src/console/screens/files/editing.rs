//! A file and its entry as the operator has edited it, and the ways to save and stage those edits.

use crate::console::context::Context;
use crate::console::dialog::Keep;
use crate::console::jobs::{About, Job, Save, Work};
use crate::console::request::Requests;
use crate::control::{self, Entry, Match, Origin};
use crate::load::{self, Item, Review};
use std::sync::Arc;

pub struct Editing {
    item: Item,
    /// `None` for an unmatched file.
    saved: Option<Arc<Entry>>,
    entry: Option<Entry>,
    undo: Vec<Option<Entry>>,
    redo: Vec<Option<Entry>>,
    /// Goes up with each edit.
    revision: u64,
    /// The operator agreed to widen the destination's columns.
    pub widens: bool,
    /// The operator chose the entry, whatever the file's name matches.
    is_given: bool,
    /// The edits are part of a staged load, which keeps them.
    is_staged: bool,
}

impl Editing {
    pub fn new(item: Item) -> Self {
        let saved = item.entry().cloned();
        Self {
            item,
            entry: saved.as_deref().cloned(),
            saved,
            undo: Vec::new(),
            redo: Vec::new(),
            revision: 0,
            widens: false,
            is_given: false,
            is_staged: false,
        }
    }

    pub fn item(&self) -> &Item {
        &self.item
    }

    pub fn about(&self) -> About {
        About::File(self.item.source())
    }

    pub fn entry(&self) -> Option<&Entry> {
        self.entry.as_ref()
    }

    /// A draft that only says how to read the file is not yet an entry to load it by.
    pub fn has_entry(&self) -> bool {
        let is_usable = |entry: &Entry| entry.origin != Origin::Draft || !entry.columns.is_empty();
        self.entry().is_some_and(is_usable)
    }

    /// A copy to change. An unmatched file gets the start of an entry.
    pub fn entry_to_edit(&self) -> Entry {
        if let Some(entry) = &self.entry {
            return entry.clone();
        }
        let (table, pattern) = control::names::infer(self.item.own_name());
        Entry {
            table,
            pattern,
            origin: Origin::Draft,
            ..Entry::default()
        }
    }

    /// The file with the saved entry that it goes by, which may be one that it was given.
    pub fn item_to_stage(&self) -> Item {
        let mut item = self.item.clone();
        if let Some(saved) = &self.saved {
            item.matched = Match::One(saved.clone());
        }
        item
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_changed(&self) -> bool {
        self.entry.as_ref() != self.saved.as_deref()
    }

    pub fn is_staged(&self) -> bool {
        self.is_staged
    }

    pub fn would_be_lost(&self) -> bool {
        self.is_changed() && !self.is_staged
    }

    /// Whether it holds anything that the listing does not.
    pub fn is_worth_keeping(&self) -> bool {
        self.is_changed() || self.is_given
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// Follows a change of the file or of its saved entry, and says whether there was one.
    /// Edits stay, and saving them will notice a colleague's.
    pub fn follow(&mut self, item: &Item) -> bool {
        if *item == self.item {
            return false;
        }
        self.item = item.clone();
        let listed = item.entry().cloned();
        let has_own_edits = self.is_changed() && listed.as_deref() != self.entry.as_ref();
        if !self.is_given && !has_own_edits {
            self.entry = listed.as_deref().cloned();
            self.saved = listed;
        }
        true
    }

    pub fn give(&mut self, entry: Arc<Entry>) {
        *self = Self {
            entry: Some(Entry::clone(&entry)),
            saved: Some(entry),
            revision: self.revision + 1,
            is_given: true,
            ..Self::new(self.item.clone())
        };
    }

    pub fn set(&mut self, entry: Entry) {
        if self.entry.as_ref() != Some(&entry) {
            let before = self.replace(Some(entry));
            self.undo.push(before);
            self.redo.clear();
        }
    }

    pub fn undo(&mut self) {
        if let Some(earlier) = self.undo.pop() {
            let undone = self.replace(earlier);
            self.redo.push(undone);
        }
    }

    pub fn redo(&mut self) {
        if let Some(later) = self.redo.pop() {
            let before = self.replace(later);
            self.undo.push(before);
        }
    }

    /// A load that was staged with fixes of its own is shown, and restaged, with them.
    pub fn adopt_fixes(&mut self, review: &Review) {
        let Some(saved) = &self.saved else { return };
        let detail = &review.detail;
        let has_fixes = review.load.state.is_open() && detail.is_edited;
        let is_untouched = !self.is_changed() && !self.can_redo();
        if has_fixes && is_untouched && review.load.entry_hash == Some(load::fingerprint(saved)) {
            self.set(Entry {
                origin: saved.origin.clone(),
                format: saved.format.clone(),
                ..review.entry.clone()
            });
            self.widens = detail.widens;
            self.is_staged = true;
        }
    }

    /// Under `--read-only` a fix only changes the preview.
    pub fn apply_fix(
        &mut self,
        entry: Entry,
        keep: Keep,
        context: &Context,
        requests: &mut Requests,
    ) {
        self.set(entry);
        if context.config.read_only {
            return;
        }
        match keep {
            Keep::ForThisLoad => self.stage(context, requests),
            Keep::InTheEntry => self.ask_to_save(true, requests),
        }
    }

    /// Has an entry drafted that keeps what `start` says.
    pub fn draft(&self, start: Entry, context: &Context, requests: &mut Requests) {
        let job = Job::Draft {
            item: self.item.clone(),
            start,
            listing: context.survey.listing.clone(),
        };
        requests.say("Drafting from the whole file…");
        requests.run(self.about(), job);
    }

    /// Stages the file as the console shows it, edits included. A draft is saved first.
    pub fn stage(&mut self, context: &Context, requests: &mut Requests) {
        if self.saved.is_none() {
            self.ask_to_save(true, requests);
            return;
        }
        self.is_staged = true;
        let edited = if self.is_changed() {
            self.entry.clone()
        } else {
            None
        };
        requests.start(Work::Stage {
            item: self.item_to_stage(),
            listing: context.survey.listing.clone(),
            edited,
            widens: self.widens,
        });
    }

    pub fn save(&self, requests: &mut Requests) {
        self.ask_to_save(false, requests);
    }

    /// Edits that were made while `submitted` was being saved stay as edits.
    pub fn mark_saved(&mut self, submitted: &Entry, saved: Entry) {
        if self.entry.as_ref().is_none_or(|entry| entry == submitted) {
            self.entry = Some(saved.clone());
        }
        self.saved = Some(Arc::new(saved));
    }

    fn ask_to_save(&self, then_stage: bool, requests: &mut Requests) {
        let save = Save {
            old: self.saved.clone(),
            new: self.entry_to_edit(),
            then_stage,
        };
        requests.run(self.about(), Job::SaveEntry(save));
    }

    fn replace(&mut self, entry: Option<Entry>) -> Option<Entry> {
        self.revision += 1;
        self.is_staged = false;
        std::mem::replace(&mut self.entry, entry)
    }
}
