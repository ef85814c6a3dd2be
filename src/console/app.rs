//! The console's state, and which part of it each action is for.

use super::dialog::Dialog;
use super::draw::{Spot, Theme};
use super::keys::{Action, Place};
use super::lanes::{Event, Lane, Lanes, Settings};
use super::subject::{Editing, Subject};
use super::{
    entries::EntryList, errors::Errors, files::FileList, loads::LoadList, survey::Survey,
    work::Work,
};
use crate::config::Config;
use crate::control::Origin;
use secrecy::SecretString;
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use tokio::sync::mpsc::UnboundedSender;

pub struct App {
    pub(super) config: Arc<Config>,
    pub(super) theme: Theme,
    pub(super) lanes: Lanes,
    pub(super) survey: Survey,
    pub(super) screen: Screen,
    pub(super) tab: Tab,
    /// The keys go to the lower pane.
    pub(super) in_detail: bool,
    pub(super) files: FileList,
    pub(super) loads: LoadList,
    pub(super) entries: EntryList,
    pub(super) subject: Option<Subject>,
    /// Unsaved edits to the entries of files other than the selected one.
    pub(super) parked: HashMap<String, Editing>,
    pub(super) errors: Errors,
    /// The first is running.
    pub(super) work: VecDeque<Work>,
    pub(super) dialog: Option<Dialog>,
    pub(super) notice: Option<Notice>,
    /// What a click would hit, as last drawn.
    pub(super) spots: Vec<(ratatui::layout::Rect, Spot)>,
    pub(super) wants_mouse: bool,
    pub(super) clipboard: Option<String>,
    pub(super) is_leaving: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Screen {
    Files,
    Loads,
    Entries,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Tab {
    Preview,
    Mapping,
    Errors,
    Raw,
    Entry,
    Sql,
}

pub(super) struct Notice {
    pub text: String,
    pub is_problem: bool,
}

impl Tab {
    pub const ALL: [Self; 6] = [
        Self::Preview,
        Self::Mapping,
        Self::Errors,
        Self::Raw,
        Self::Entry,
        Self::Sql,
    ];

    pub fn name(self) -> &'static str {
        ["Preview", "Mapping", "Errors", "Raw", "Entry", "SQL"][self as usize]
    }
}

impl App {
    pub fn new(
        config: Config,
        password: Option<SecretString>,
        events: UnboundedSender<Event>,
        monochrome: bool,
    ) -> Self {
        let config = Arc::new(config);
        let mut app = Self {
            lanes: Lanes::new(
                Settings {
                    config: config.clone(),
                    password,
                },
                events,
            ),
            config,
            theme: Theme::new(monochrome),
            survey: Survey::default(),
            screen: Screen::Files,
            tab: Tab::Preview,
            in_detail: false,
            files: FileList::default(),
            loads: LoadList::default(),
            entries: EntryList::default(),
            subject: None,
            parked: HashMap::new(),
            errors: Errors::default(),
            work: VecDeque::new(),
            dialog: None,
            notice: None,
            spots: Vec::new(),
            wants_mouse: true,
            clipboard: None,
            is_leaving: false,
        };
        if app.why_not(Action::SetUp).is_none() && !app.config.landing.exists() {
            app.set_up();
        }
        app.refresh();
        app
    }

    /// Returns whether the screen may have changed.
    pub fn handle(&mut self, event: Event) -> bool {
        self.lanes.running -= usize::from(matches!(event, Event::Done(_)));
        match event {
            Event::Input(input) => self.input(input),
            Event::News(change) | Event::Done(Some(change)) => change(self),
            Event::Done(None) => return false,
            Event::Stop => self.leave(),
        }
        self.follow_selection();
        true
    }

    /// Running work is cancelled first, so that it can clean up.
    pub fn has_quit(&self) -> bool {
        self.is_leaving && self.work.is_empty()
    }

    pub fn is_working(&self) -> bool {
        !self.work.is_empty()
    }

    /// No job of any kind is under way.
    pub fn is_idle(&self) -> bool {
        self.lanes.running == 0
    }

    /// What the console would put on the clipboard.
    pub fn copied(&self) -> Option<&str> {
        self.clipboard.as_deref()
    }

    pub fn shut_down(mut self) {
        self.leave();
    }

    pub(super) fn leave(&mut self) {
        self.is_leaving = true;
        self.work.iter().for_each(|work| work.progress.cancel());
    }

    pub(super) fn after_panic(&mut self, lane: Lane) {
        if lane == Lane::Work {
            self.work.pop_front();
        }
        self.complain(format!(
            "Something failed inside Landfall; {} has the details.",
            self.config.log.display()
        ));
    }

    pub(super) fn say(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice {
            text: text.into(),
            is_problem: false,
        });
    }

    pub(super) fn complain(&mut self, text: impl ToString) {
        self.notice = Some(Notice {
            text: text.to_string(),
            is_problem: true,
        });
    }

    pub(super) fn copy(&mut self, text: Option<String>) {
        text.inspect(|text| self.say(format!("Copied {}", crate::words::shorten(text, 60))))
            .into_iter()
            .for_each(|text| self.clipboard = Some(text));
    }

    pub(super) fn use_config(&mut self, config: Config) {
        self.config = Arc::new(config);
        self.lanes
            .change_settings(|settings| settings.config = self.config.clone());
        self.refresh();
    }

    pub(super) fn places(&self) -> &'static [Place] {
        use Place::*;
        match (self.screen, self.in_detail, self.tab) {
            (Screen::Entries, ..) => &[Entries, Anywhere],
            (Screen::Loads, false, _) => &[Loads, Anywhere],
            (Screen::Loads, true, _) => &[Errors, Anywhere],
            (Screen::Files, false, _) => &[FileList, Files, Anywhere],
            (_, _, Tab::Preview) => &[Preview, Lines, Files, Anywhere],
            (_, _, Tab::Mapping) => &[Mapping, Files, Anywhere],
            (_, _, Tab::Errors) => &[Errors, Files, Anywhere],
            (_, _, Tab::Raw) => &[Raw, Lines, Files, Anywhere],
            (_, _, Tab::Entry) => &[Entry, Files, Anywhere],
            (_, _, Tab::Sql) => &[Files, Anywhere],
        }
    }

    /// Why an action does nothing now. The footer shows only those without a reason.
    pub(super) fn why_not(&self, action: Action) -> Option<&'static str> {
        use Action::*;
        let (subject, on_files) = (self.subject.as_ref(), self.screen == self::Screen::Files);
        let entry = subject
            .and_then(|subject| subject.editing.entry.as_ref())
            .filter(|entry| entry.origin != Origin::Draft || !entry.columns.is_empty());
        let (load, has_marks) = (
            self.current_load(),
            on_files && !self.files.marked.is_empty(),
        );
        let is_open = load.is_some_and(|load| load.state.is_open());
        let writes = matches!(
            action,
            Stage
                | StageAll
                | Commit
                | CommitAll
                | Discard
                | Save
                | SetAside
                | Correct
                | FixAndSave
                | Reload
                | UndoLoad
                | SetUp
        );
        let unless = |holds: bool, reason| (!holds).then_some(reason);
        match action {
            _ if self.config.read_only && (writes || (action == EditToml && !on_files)) => {
                Some("Nothing can be changed under --read-only.")
            }
            Back => unless(self.in_detail || has_marks || !self.filter().is_empty(), ""),
            SetUp => unless(
                self.config.file.is_none(),
                "There is a landfall.toml already.",
            ),
            Connect => unless(
                matches!(self.config.target, crate::config::Database::SqlServer(_)),
                "SQLite needs no password.",
            ),
            Version => unless(
                self.config.control_table.is_some(),
                "landfall.toml has no [control_table].",
            ),
            Open | Mark | GiveEntry | SetAside | Draft | Stage | Commit | NextTab | PreviousTab
            | EditToml
                if on_files && subject.is_none() =>
            {
                Some("No file is selected.")
            }
            Stage | Commit if has_marks => None,
            Draft => unless(
                entry.is_none(),
                "The file has an entry; Mapping changes it.",
            ),
            Stage | PickType | Type(_) | Rename | Nullable | Source | Format | Remove | Save
                if entry.is_none() =>
            {
                Some("The file has no entry yet: d drafts one.")
            }
            Commit | Discard => unless(is_open, "Nothing is staged: s stages the file."),
            Correct => unless(
                on_files && is_open,
                "A cell is corrected in a staged load: s stages the file.",
            )
            .or(unless(
                self.tab != Tab::Errors || self.errors.opened.is_some(),
                "Enter opens the group's cells.",
            )),
            Save => unless(
                subject.is_some_and(|subject| subject.editing.is_changed()),
                "The entry has no changes to save.",
            ),
            Undo => unless(
                subject.is_some_and(|subject| !subject.editing.undo.is_empty()),
                "There is no edit to undo.",
            ),
            Redo => unless(
                subject.is_some_and(|subject| !subject.editing.redo.is_empty()),
                "There is no edit to redo.",
            ),
            Accept => unless(
                subject.is_some_and(|subject| subject.difference().is_some()),
                "This column does not differ from the entry.",
            ),
            Fix | FixAndSave => unless(
                on_files && self.errors.chosen_fix().is_some(),
                "No fix is on offer here.",
            ),
            Export => unless(
                load.is_some_and(|load| load.counts.rejected > 0),
                "Only a staged load has errors to export.",
            ),
            Open if self.screen == self::Screen::Loads => unless(
                load.is_some_and(|load| load.counts.rejected > 0),
                "The load has no errors.",
            ),
            Open if self.in_detail && self.tab == Tab::Errors => unless(
                !self.groups().is_empty() || self.question().is_some(),
                "There are no errors.",
            ),
            Reload | UndoLoad => unless(load.is_some(), "No load is selected."),
            _ => None,
        }
    }

    pub(super) fn act(&mut self, action: Action) {
        use Action::*;
        match self.why_not(action) {
            Some("") => return,
            Some(reason) => return self.complain(reason),
            None => {}
        }
        match action {
            Screen(screen) => (self.screen, self.in_detail) = (screen, false),
            NextTab | PreviousTab => {
                self.tab = Tab::ALL[(self.tab as usize
                    + if action == NextTab {
                        1
                    } else {
                        Tab::ALL.len() - 1
                    })
                    % Tab::ALL.len()]
            }
            Back if self.shows_errors() && self.in_detail && self.errors.opened.is_some() => {
                self.errors.opened = None
            }
            Back if self.in_detail => self.in_detail = false,
            Back => {
                self.files.marked.clear();
                self.set_filter("");
            }
            Help => self.show_help(),
            Palette => self.show_palette(),
            Mouse => {
                self.wants_mouse = !self.wants_mouse;
                self.say(if self.wants_mouse {
                    "The mouse scrolls and clicks."
                } else {
                    "The mouse selects text; M takes it back."
                });
            }
            Connect => self.ask_password(),
            SetUp => self.set_up(),
            Cancel if self.is_working() => self.work.iter().for_each(|work| work.progress.cancel()),
            Cancel | Quit => self.quit(),
            Filter => self.ask_filter(),
            Draft | Save | Undo | Redo => self.act_on_entry(action),
            Stage | StageAll | Commit | CommitAll | Discard => self.act_on_load(action),
            EditToml => self.edit_toml(),
            _ => match (self.screen, self.in_detail, self.tab) {
                (self::Screen::Entries, ..) => self.act_on_entries(action),
                (self::Screen::Loads, false, _) => self.act_on_loads(action),
                (self::Screen::Loads, true, _) | (_, true, Tab::Errors) => {
                    self.act_on_errors(action)
                }
                (_, false, _) => self.act_on_files(action),
                (_, _, Tab::Preview | Tab::Raw)
                    if !matches!(action, PickType | Type(_) | Boundary) =>
                {
                    self.act_on_grid(action)
                }
                _ => self.act_on_mapping(action),
            },
        }
    }

    pub(super) fn shows_errors(&self) -> bool {
        self.screen == Screen::Loads || (self.screen == Screen::Files && self.tab == Tab::Errors)
    }

    fn quit(&mut self) {
        let unsaved = self
            .subject
            .iter()
            .map(|subject| &subject.editing)
            .chain(self.parked.values())
            .any(Editing::would_be_lost);
        let warning = match (self.is_working(), unsaved) {
            (true, _) => "Work is running. Quitting cancels it; nothing half done is kept.",
            (_, true) => "An entry has edits that are neither saved nor staged.",
            _ => return self.leave(),
        };
        self.confirm("Quit", vec![warning.into()], "quit", Self::leave);
    }
}
