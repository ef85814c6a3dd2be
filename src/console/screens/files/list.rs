//! The list of waiting files: filter, order, marks, and what can be done to one as a file.

use super::list_row;
use super::looks::Looks;
use crate::console::context::Context;
use crate::console::dialog::{Choice, Decision, Dialog, Field, FileDecision, Prompt};
use crate::console::jobs::{About, Job, Work};
use crate::console::keys::{Keys, Move, Obstacle, Place, Priority, bind, unless};
use crate::console::request::Requests;
use crate::console::screen_id::ScreenId;
use crate::console::screens::filter::Filter;
use crate::console::survey::{ListedFile, Survey};
use crate::console::widgets::{Canvas, Cursor, Note, Spot, Table, Tone};
use crate::control::Entry;
use crate::ledger::{Load, State};
use crate::load::{Assessment, FileState};
use crate::source::Source;
use crate::words::{plural, size};
use ratatui::prelude::Rect;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

/// How many rows on each side of the cursor decide the widths of the columns.
const MEASURED: usize = 100;

#[derive(Default)]
pub struct FileList {
    survey: Arc<Survey>,
    /// Places in the survey's files.
    rows: Vec<usize>,
    cursor: Cursor,
    filter: Filter,
    order: Order,
    marked: HashSet<Source>,
    pub looks: Looks,
    /// To be selected once it is listed.
    awaited: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    Open,
    Mark,
    MarkAll,
    Filter,
    Sort,
    GiveEntry,
    SetAside,
    OpenFromElsewhere,
}

pub const KEYS: Keys<Action> = Keys {
    place: Place::FileList,
    bindings: &[
        bind(
            "Enter",
            Action::Open,
            "Go to the file's preview, mapping or errors",
        )
        .hint("open", Priority::Medium),
        bind("Space", Action::Mark, "Mark or unmark the file"),
        bind("*", Action::MarkAll, "Mark all listed files, or none"),
        bind("/", Action::Filter, "Filter the list").hint("filter", Priority::Low),
        bind("r", Action::Sort, "Sort by name, state, size or entry"),
        bind("e", Action::GiveEntry, "Give the file another entry"),
        bind("a", Action::SetAside, "Set the file aside").writes(),
        bind("o", Action::OpenFromElsewhere, "Open a file from elsewhere"),
    ],
};

/// Where the keys go after an action.
#[derive(PartialEq)]
pub enum Focus {
    List,
    Detail,
}

#[derive(Debug, Clone, Copy, Default)]
enum Order {
    #[default]
    Name,
    State,
    Size,
    Entry,
}

/// A path that was dragged into the terminal comes in quotes.
pub fn open_file(typed: &str, requests: &mut Requests) {
    let path = typed.trim().trim_matches(['"', '\'']);
    requests.run(About::Console, Job::FindFile(path.into()));
}

impl FileList {
    pub fn length(&self) -> usize {
        self.rows.len()
    }

    /// In the order in which they are shown.
    fn files(&self) -> impl Iterator<Item = &ListedFile> {
        self.rows.iter().map(|row| &self.survey.files[*row])
    }

    /// Whatever the list is sorted by.
    pub fn files_in_load_order(&self) -> impl Iterator<Item = &ListedFile> {
        let mut rows = self.rows.clone();
        rows.sort_unstable();
        rows.into_iter().map(|row| &self.survey.files[row])
    }

    pub fn selected(&self) -> Option<&ListedFile> {
        Some(&self.survey.files[*self.rows.get(self.cursor.index)?])
    }

    /// The selected file's load, unless that is only the record of a try that came to nothing.
    pub fn selected_load(&self) -> Option<&Load> {
        let load = self.survey.load_of(self.selected()?)?;
        if matches!(load.state, State::HeldUnstaged | State::Failed) {
            return None;
        }
        Some(load)
    }

    /// Why the selected file is held or has failed, if it has no load whose review would say so.
    pub fn selected_setback(&self) -> Option<String> {
        let assessment = self.state_of(self.selected()?);
        let is_stopped = matches!(assessment.state, FileState::Held | FileState::Failed);
        if is_stopped && self.selected_load().is_none() {
            assessment.detail
        } else {
            None
        }
    }

    pub fn state_of(&self, file: &ListedFile) -> Assessment {
        file.assessment(self.looks.of(file))
    }

    pub fn is_ready(&self, file: &ListedFile) -> bool {
        self.state_of(file).state == FileState::Ready
    }

    pub fn has_marks(&self) -> bool {
        !self.marked.is_empty()
    }

    pub fn is_marked(&self, file: &ListedFile) -> bool {
        self.marked.contains(&file.source)
    }

    pub fn clear_marks(&mut self) {
        self.marked.clear();
    }

    pub fn is_filtered(&self) -> bool {
        self.filter.is_set()
    }

    pub fn show_survey(&mut self, survey: Arc<Survey>) {
        let selected = self.selected_source();
        self.marked.retain(|source| survey.file(source).is_some());
        self.survey = survey;
        // A file does not leave the list from under the operator because their own work changed its state.
        self.filter_rows(selected.as_ref());
        self.arrange(selected.as_ref());
    }

    pub fn set_filter(&mut self, text: &str) {
        let filter = Filter::new(text);
        if filter != self.filter {
            let selected = self.selected_source();
            self.filter = filter;
            self.filter_rows(None);
            self.arrange(selected.as_ref());
        }
    }

    /// Selects a file now, or as soon as it is listed.
    pub fn await_file(&mut self, path: Option<PathBuf>) {
        self.awaited = path;
        self.filter = Filter::default();
        self.show_survey(self.survey.clone());
    }

    pub fn follow(&mut self, requests: &mut Requests) {
        self.looks
            .follow(self.cursor.index, &self.rows, &self.survey, requests);
    }

    pub fn go(&mut self, step: Move) {
        self.cursor.go(step, self.rows.len());
    }

    pub fn click(&mut self, row: usize) {
        self.cursor.go_to(row, self.rows.len());
    }

    pub fn obstacle(&self, action: Action) -> Obstacle {
        match action {
            Action::Open | Action::Mark | Action::GiveEntry | Action::SetAside => {
                unless(self.selected().is_some(), "No file is selected.")
            }
            Action::MarkAll | Action::Filter | Action::Sort | Action::OpenFromElsewhere => None,
        }
    }

    pub fn act(&mut self, action: Action, context: &Context, requests: &mut Requests) -> Focus {
        match action {
            Action::Open => return Focus::Detail,
            Action::Mark => self.toggle_mark(),
            Action::MarkAll if self.has_marks() => self.clear_marks(),
            Action::MarkAll => self.marked = self.files().map(|file| file.source.clone()).collect(),
            Action::Filter => requests.open(self.filter.dialog(ScreenId::Files)),
            Action::Sort => {
                self.order = self.order.next();
                self.show_survey(self.survey.clone());
            }
            Action::GiveEntry => self.ask_for_entry(requests),
            Action::SetAside => self.ask_to_set_aside(context, requests),
            Action::OpenFromElsewhere => requests.open(
                Dialog::ask("Open a file", Prompt::new(Field::PathToOpen))
                    .saying("Its path. A file from elsewhere is copied to the archive, not moved."),
            ),
        }
        Focus::List
    }

    /// `edited` is the selected file's entry as it is shown below.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        area: Rect,
        focused: bool,
        edited: Option<&Entry>,
        context: &Context,
    ) {
        let title = plural(self.rows.len() as u64, "file");
        let inner = canvas.pane(area, focused, &title, &self.remarks().join(", "));
        if self.rows.is_empty() {
            canvas.message(inner, &[Note::faint(self.why_empty(context))]);
            return;
        }
        let width = usize::from(inner.width);
        let near_rows = &self.rows[self.cursor.index.saturating_sub(MEASURED)..];
        let near_rows = near_rows.iter().take(2 * MEASURED);
        let near: Vec<_> = near_rows.map(|row| &self.survey.files[*row]).collect();
        let mut cursor = self.cursor;
        let table = Table {
            columns: &list_row::columns(&near, width),
            length: self.rows.len(),
            cursor: &mut cursor,
            focused,
            spot: Spot::ListRow,
        };
        table.draw(canvas, inner, |index| {
            let file = &self.survey.files[self.rows[index]];
            let entry = if index == self.cursor.index && edited.is_some() {
                edited
            } else {
                file.item.entry().map(Arc::as_ref)
            };
            self.cells(file, entry, width, context)
        });
        self.cursor = cursor;
    }

    fn selected_source(&self) -> Option<Source> {
        Some(self.selected()?.source.clone())
    }

    fn filter_rows(&mut self, kept: Option<&Source>) {
        let is_wanted = |row: &usize| {
            let file = &self.survey.files[*row];
            !self.filter.is_set()
                || Some(&file.source) == kept
                || self
                    .filter
                    .matches(&[&file.words, self.state_of(file).state.name()])
        };
        self.rows = (0..self.survey.files.len()).filter(is_wanted).collect();
    }

    /// Sorts the rows, and puts the cursor on the awaited file or else back on the selected one.
    fn arrange(&mut self, selected: Option<&Source>) {
        let mut rows = std::mem::take(&mut self.rows);
        let files = &self.survey.files;
        match self.order {
            Order::Name => {}
            Order::State => rows.sort_by_cached_key(|row| self.state_of(&files[*row]).state),
            Order::Size => rows.sort_by_key(|row| Reverse(files[*row].item.file.stamp.size)),
            Order::Entry => rows.sort_by_key(|row| files[*row].entry_name()),
        }
        self.rows = rows;
        let awaited = self
            .files()
            .position(|file| Some(&file.source.path) == self.awaited.as_ref());
        if awaited.is_some() {
            self.awaited = None;
        }
        let kept = self.files().position(|file| Some(&file.source) == selected);
        let index = awaited.or(kept).unwrap_or(self.cursor.index);
        self.cursor.go_to(index, self.rows.len());
        self.looks.start_over(&self.survey);
    }

    fn toggle_mark(&mut self) {
        if let Some(source) = self.selected_source()
            && !self.marked.remove(&source)
        {
            self.marked.insert(source);
        }
        self.go(Move::Down);
    }

    fn ask_for_entry(&self, requests: &mut Requests) {
        let Some(file) = self.selected() else { return };
        let mut choices = Vec::new();
        for entry in self.survey.listing.entries.all() {
            let meaning = format!("{} into {}", entry.mode.name(), entry.table);
            let give = FileDecision::GiveEntry(entry.clone());
            choices.push(
                Choice::new(entry.name(), meaning)
                    .decides(Decision::File(file.source.clone(), give)),
            );
        }
        requests.open(
            Dialog::pick(format!("Entry for {}", file.label), choices)
                .saying("For this file only."),
        );
    }

    fn ask_to_set_aside(&self, context: &Context, requests: &mut Requests) {
        let Some(file) = self.selected() else { return };
        if context.config.keep_files || file.item.is_named {
            requests.complain("Only files in the configured landing folder are moved.");
            return;
        }
        let work = Work::SetAside(file.item.clone());
        let mut dialog =
            Dialog::confirm("Set aside", "set aside", Decision::Start(work)).saying(format!(
                "{} moves to {}, where it is not listed.",
                file.item.file.name,
                context.config.landing.join("aside").display()
            ));
        if let Some(load) = self.selected_load().filter(|load| load.state.is_open()) {
            dialog = dialog.saying(format!("Its staged load {} is discarded.", load.id));
        }
        requests.open(dialog);
    }

    fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if self.filter.is_set() {
            remarks.push(self.filter.remark());
        }
        if let Some(order) = self.order.remark() {
            remarks.push(order.into());
        }
        if self.has_marks() {
            remarks.push(format!("{} marked", self.marked.len()));
        }
        remarks
    }

    fn why_empty(&self, context: &Context) -> String {
        if !self.survey.listing.is_known() {
            "Looking…".into()
        } else if self.survey.files.is_empty() {
            format!(
                "Nothing is waiting. Files appear here as they land in {}; o opens one from elsewhere.",
                context.config.landing.display()
            )
        } else {
            "No file matches the filter. Esc clears it.".into()
        }
    }

    fn cells(
        &self,
        file: &ListedFile,
        entry: Option<&Entry>,
        width: usize,
        context: &Context,
    ) -> Vec<Note> {
        let name = if self.is_marked(file) {
            Note::new(format!("* {}", file.label), Tone::Notable)
        } else {
            Note::plain(&file.label)
        };
        let work = context.activity.running();
        let state = match work.and_then(|work| work.progress.sample_of(&file.label)) {
            Some(sample) => list_row::progress(&sample),
            None => list_row::state(&self.state_of(file)),
        };
        vec![
            name,
            Note::plain(size(file.item.file.stamp.size)),
            list_row::structure(self.looks.of(file), width),
            entry.map_or(Note::faint("none"), |entry| Note::plain(entry.label())),
            state,
        ]
    }
}

impl Order {
    fn next(self) -> Self {
        match self {
            Self::Name => Self::State,
            Self::State => Self::Size,
            Self::Size => Self::Entry,
            Self::Entry => Self::Name,
        }
    }

    fn remark(self) -> Option<&'static str> {
        match self {
            Self::Name => None,
            Self::State => Some("by state"),
            Self::Size => Some("by size"),
            Self::Entry => Some("by entry"),
        }
    }
}
