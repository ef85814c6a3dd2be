//! The selected file, and all that the background has found out by its entry as edited.

use super::editing::Editing;
use crate::analysis::{FileProfile, Profile};
use crate::config::Config;
use crate::console::context::{Connection, Context};
use crate::console::dialog::{Field, FileField, Refusal};
use crate::console::jobs::{About, Job, Lane, Reading, SubjectReply, WholeFile};
use crate::console::keys::{Obstacle, unless};
use crate::console::request::Requests;
use crate::control::{self, Difference, Entry, Origin};
use crate::convert::Conventions;
use crate::error::Error;
use crate::landing::Stamp;
use crate::load::{self, Item};
use crate::plan::view::View;
use crate::plan::{Correction, Destination, Plan, Planned};
use crate::source::detect::Finding;
use crate::source::{Layout, Source};
use crate::words::{count, plural};

pub struct Subject {
    pub source: Source,
    pub editing: Editing,
    pub destination: Destination,
    corrections: Vec<Correction>,
    /// `None` until the start of the file has been read.
    pub opened: Option<Result<View, Error>>,
    /// Goes up with each new view.
    pub view_revision: u64,
    pub findings: Vec<Finding>,
    /// `None` until every cell has been converted by the entry as it is now.
    pub whole_file: Option<Result<WholeFile, Error>>,
    pub profile: Option<FileProfile>,
    /// What the profile is for, from when it is asked for.
    profiled: Option<Profiled>,
    /// The revision of the edits that the file was last read by.
    read_revision: u64,
    reading: ReadingState,
    needs_destination: bool,
}

#[derive(PartialEq)]
struct Profiled {
    layout: Layout,
    stamp: Stamp,
    stated: Conventions,
}

#[derive(PartialEq)]
enum ReadingState {
    Needed,
    Asked,
    Done,
}

impl Subject {
    pub fn new(editing: Editing, config: &Config) -> Self {
        Self {
            source: editing.item().source(),
            read_revision: editing.revision(),
            editing,
            destination: load::unknown_destination(config),
            corrections: Vec::new(),
            opened: None,
            view_revision: 0,
            findings: Vec::new(),
            whole_file: None,
            profile: None,
            profiled: None,
            reading: ReadingState::Needed,
            needs_destination: true,
        }
    }

    pub fn about(&self) -> About {
        About::File(self.source.clone())
    }

    /// What a text typed for this file is.
    pub fn field(&self, field: FileField) -> Field {
        Field::File(self.source.clone(), field)
    }

    /// The obstacle to anything that goes by the file's entry.
    pub fn needs_entry(&self) -> Obstacle {
        unless(
            self.editing.has_entry(),
            "The file has no entry yet: d drafts one.",
        )
    }

    pub fn view(&self) -> Option<&View> {
        self.opened.as_ref()?.as_ref().ok()
    }

    /// False while the view on the screen is from before the last edit.
    pub fn has_current_view(&self) -> bool {
        self.reading == ReadingState::Done
    }

    pub fn plan(&self) -> Option<&Plan> {
        self.view()?.plan.as_deref()
    }

    pub fn columns(&self) -> &[Planned] {
        self.plan().map_or(&[], Plan::own_columns)
    }

    pub fn differences(&self) -> &[Difference] {
        self.plan().map_or(&[], |plan| &plan.binding.differences)
    }

    pub fn checked(&self) -> Option<&WholeFile> {
        self.whole_file.as_ref()?.as_ref().ok()
    }

    pub fn profile_of_field(&self, field: usize) -> Option<&Profile> {
        self.profile.as_ref()?.fields.get(field)
    }

    pub fn profile_of_column(&self, name: &str) -> Option<&Profile> {
        self.profile_of_field(self.plan()?.field_named(name)?)
    }

    /// What checking the file has to say so far.
    pub fn summary(&self) -> Option<String> {
        let counts = match &self.whole_file {
            Some(Ok(whole_file)) => whole_file.checked.counts,
            Some(Err(problem)) => return Some(problem.to_string()),
            None if self.plan().is_some() => return Some("Checking every cell…".into()),
            None => return None,
        };
        let rows = plural(counts.read, "row");
        if counts.rejected == 0 {
            return Some(format!("{rows} read, and every cell fits"));
        }
        Some(format!(
            "{rows} read; {} would be rejected",
            count(counts.rejected)
        ))
    }

    /// A copy of the entry whose columns can be changed. One that lists none gets those of its table.
    pub fn entry_with_columns(&self) -> Entry {
        let mut entry = self.editing.entry_to_edit();
        if entry.columns.is_empty() && entry.origin != Origin::Draft {
            let by_table = Entry {
                origin: Origin::ExistingTable,
                ..entry.clone()
            };
            entry.columns = self.destination.complete(&by_table).columns;
        }
        entry
    }

    /// An entry that takes its columns from its table goes on doing so, unless the edit changed one.
    pub fn without_needless_columns(&self, mut edited: Entry) -> Entry {
        let lists_none = self
            .editing
            .entry()
            .is_some_and(|entry| entry.columns.is_empty());
        if lists_none && edited.columns == self.entry_with_columns().columns {
            edited.columns.clear();
        }
        edited
    }

    /// Takes a changed copy of `entry_with_columns`, if it is valid.
    pub fn edit_columns(&mut self, edited: Entry) -> Result<(), Refusal> {
        control::validate(&edited).map_err(|flaw| flaw.problem)?;
        self.editing.set(self.without_needless_columns(edited));
        Ok(())
    }

    /// All that a job needs to read the file by `entry`.
    pub fn reading(&self, entry: Entry) -> Reading {
        Reading {
            item: self.editing.item().clone(),
            entry,
            destination: self.destination.clone(),
            corrections: self.corrections.clone(),
            widens: self.editing.widens,
        }
    }

    pub fn ask_database_again(&mut self) {
        self.needs_destination = true;
    }

    /// Has the file read again if it, its entry or its destination has changed. `item` is how it is listed.
    pub fn follow(&mut self, item: &Item, context: &Context, requests: &mut Requests) {
        let has_changed = self.editing.follow(item);
        let is_edited = self.read_revision != self.editing.revision();
        if is_edited {
            // It would take the place of the edit.
            requests.cancel(Lane::Draft);
        }
        if has_changed || is_edited {
            self.read_revision = self.editing.revision();
            self.reading = ReadingState::Needed;
            self.needs_destination = true;
        }
        if self.needs_destination && context.connection == Connection::Up {
            self.ask_destination(requests);
        }
        if self.reading == ReadingState::Needed {
            self.read(requests);
        }
    }

    pub fn follow_profile(&mut self, requests: &mut Requests) {
        let Some(view) = self.view() else { return };
        let stamp = self.editing.item().file.stamp;
        let stated = self
            .editing
            .entry()
            .map(Entry::conventions)
            .unwrap_or_default();
        if let Some(profiled) = &self.profiled
            && profiled.layout == view.layout
            && profiled.stamp == stamp
            && profiled.stated == stated
        {
            return;
        }
        requests.run(self.about(), Job::Profile(view.clone(), stated));
        let layout = view.layout.clone();
        self.profiled = Some(Profiled {
            layout,
            stamp,
            stated,
        });
        self.profile = None;
    }

    pub fn take(&mut self, reply: SubjectReply) {
        match reply {
            SubjectReply::Destination(destination, corrections) => {
                if destination != self.destination || corrections != self.corrections {
                    self.destination = destination;
                    self.corrections = corrections;
                    self.reading = ReadingState::Needed;
                }
            }
            SubjectReply::Opened(view, findings) => {
                self.opened = Some(view);
                self.view_revision += 1;
                self.findings = findings;
                self.reading = ReadingState::Done;
            }
            SubjectReply::Settled(view) => {
                self.opened = Some(Ok(view));
                self.view_revision += 1;
            }
            SubjectReply::Checked(whole_file) => self.whole_file = Some(whole_file),
            SubjectReply::Profiled(profile) => self.profile = Some(profile),
        }
    }

    /// The preview does not wait for this: it is read again if the answer changes anything.
    fn ask_destination(&mut self, requests: &mut Requests) {
        self.needs_destination = false;
        if let Some(entry) = self.editing.entry().cloned() {
            let item = self.editing.item().clone();
            requests.run(self.about(), Job::AskDestination { item, entry });
        }
    }

    fn read(&mut self, requests: &mut Requests) {
        self.reading = ReadingState::Asked;
        self.whole_file = None;
        let job = match self.editing.entry().cloned() {
            Some(entry) if self.gives_columns(&entry) => Job::Check(self.reading(entry)),
            entry => Job::Detect {
                item: self.editing.item().clone(),
                entry,
            },
        };
        requests.run(self.about(), job);
    }

    fn gives_columns(&self, entry: &Entry) -> bool {
        let has_table = entry.origin != Origin::Draft && self.destination.table.is_some();
        !entry.columns.is_empty() || has_table
    }
}
