//! Moves through the rows of a file of any size. Only a window around the cursor is held, and both
//! the preview and the raw view show it.

use crate::console::dialog::{Dialog, FileField, Prompt, Refusal};
use crate::console::jobs::Job;
use crate::console::keys::{Keys, Move, Place, Priority, bind};
use crate::console::request::Requests;
use crate::console::screens::files::subject::Subject;
use crate::console::widgets::{Cursor, Theme};
use crate::plan::view::{Row, View, Wanted, Window};
use crate::source::Kind;
use crate::words::count;
use ratatui::prelude::Span;

/// About how many cells are held on each side of the cursor.
const CELLS_IN_REACH: usize = 30_000;
const LEAST_REACH: usize = 80;
const MOST_REACH: usize = 300;

#[derive(Default)]
pub struct Lines {
    window: Window,
    /// Among the window's rows.
    pub cursor: Cursor,
    /// The line that the cursor goes to once its window has come.
    destination: Option<u64>,
    fetch: Fetch,
    /// The revision of the view that the window was last asked of.
    view_revision: u64,
    /// In lower case.
    last_search: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    Search,
    SearchAgain,
    GoToLine,
    CopyRecord,
}

pub const KEYS: Keys<Action> = Keys {
    place: Place::Lines,
    bindings: &[
        bind("/", Action::Search, "Search the whole file").hint("search", Priority::Low),
        bind("n", Action::SearchAgain, "Go to the next match"),
        bind("L", Action::GoToLine, "Go to a line"),
        bind("Y", Action::CopyRecord, "Copy the record"),
    ],
};

#[derive(PartialEq, Default)]
enum Fetch {
    #[default]
    Needed,
    Asked,
    Done,
}

impl Lines {
    pub fn rows(&self) -> &[Row] {
        &self.window.rows
    }

    pub fn selected(&self) -> Option<&Row> {
        self.rows().get(self.cursor.index)
    }

    pub fn act(&mut self, action: Action, subject: &Subject, requests: &mut Requests) {
        match action {
            Action::Search => requests.open(Dialog::ask(
                "Search",
                Prompt::new(subject.field(FileField::Search)),
            )),
            Action::SearchAgain => self.search_again(subject, requests),
            Action::GoToLine => requests.open(Dialog::ask(
                "Go to line",
                Prompt::new(subject.field(FileField::Line)),
            )),
            Action::CopyRecord => {
                if let Some(row) = self.selected() {
                    requests.copy(&row.raw);
                }
            }
        }
    }

    pub fn go(&mut self, step: Move) {
        if step == Move::First && !self.window.at_start {
            self.go_to(1);
        } else if step == Move::Last && !self.window.at_end {
            self.go_to(u64::MAX);
        } else {
            self.cursor.go(step, self.window.rows.len());
        }
    }

    pub fn go_to(&mut self, line: u64) {
        self.destination = Some(line);
        self.fetch = Fetch::Needed;
    }

    pub fn go_to_typed(&mut self, typed: &str) -> Result<(), Refusal> {
        let digits = typed.replace([',', '_', ' '], "");
        self.go_to(digits.parse().map_err(|_| "That is not a line number.")?);
        Ok(())
    }

    pub fn search(&mut self, text: &str, subject: &Subject, requests: &mut Requests) {
        self.last_search = text.to_lowercase();
        self.search_again(subject, requests);
    }

    /// Looks from the next row on, through the whole file.
    pub fn find(&self, wanted: Wanted, subject: &Subject, requests: &mut Requests) {
        if let Some(view) = subject.view().cloned() {
            let after = self.selected().map_or(0, |row| row.line);
            requests.say("Searching…");
            requests.run(
                subject.about(),
                Job::Search {
                    view,
                    wanted,
                    after,
                },
            );
        }
    }

    /// Asks for a new window if the view has changed or the cursor is about to leave this one.
    pub fn follow(&mut self, subject: &Subject, requests: &mut Requests) {
        let Some(view) = subject.view() else { return };
        let reach = reach(view);
        let is_needed = match self.fetch {
            Fetch::Needed => true,
            Fetch::Asked => false,
            Fetch::Done => self.is_near_edge(reach / 2),
        };
        if !is_needed && self.view_revision == subject.view_revision {
            return;
        }
        self.fetch = Fetch::Asked;
        self.view_revision = subject.view_revision;
        let selected = self.selected().map_or(1, |row| row.line);
        let job = Job::ReadWindow {
            view: view.clone(),
            centre: self.destination.unwrap_or(selected),
            reach,
        };
        requests.run(subject.about(), job);
    }

    /// Unless it was sent to a line, the cursor stays on its row and at its place on the screen.
    pub fn show(&mut self, window: Window) {
        let cursor = self.cursor;
        let (index, rows_above) = if let Some(line) = self.destination.take() {
            (row_at(&window, line), cursor.page / 2)
        } else if let Some(row) = self.selected() {
            (
                row_at(&window, row.line),
                cursor.index.saturating_sub(cursor.top),
            )
        } else {
            let index = first_data_row(&window);
            (index, index)
        };
        self.cursor.index = index;
        self.cursor.top = index.saturating_sub(rows_above);
        self.window = window;
        self.fetch = Fetch::Done;
    }

    /// The room for the marker, the longest line number and a space.
    pub fn gutter_width(&self) -> usize {
        self.rows().last().map_or(1, |row| count(row.line).len()) + 2
    }

    pub fn gutter(&self, index: usize, focused: bool, theme: Theme) -> Span<'static> {
        let row = &self.rows()[index];
        let marker = if focused && index == self.cursor.index {
            '>'
        } else {
            ' '
        };
        let digits = self.gutter_width() - 2;
        let fails = row.fault.is_some() || row.cells.iter().any(|cell| cell.value.is_err());
        let style = if fails { theme.bad } else { theme.faint };
        Span::styled(format!("{marker}{:>digits$} ", count(row.line)), style)
    }

    fn search_again(&self, subject: &Subject, requests: &mut Requests) {
        if !self.last_search.is_empty() {
            self.find(Wanted::Text(self.last_search.clone()), subject, requests);
        }
    }

    fn is_near_edge(&self, margin: usize) -> bool {
        let Window {
            rows,
            at_start,
            at_end,
        } = &self.window;
        let is_near_start = self.cursor.index < margin && !at_start;
        let is_near_end = self.cursor.index + margin > rows.len() && !at_end;
        is_near_start || is_near_end
    }
}

/// How many rows on each side of the cursor are held.
fn reach(view: &View) -> usize {
    (CELLS_IN_REACH / view.layout.width().max(1)).clamp(LEAST_REACH, MOST_REACH)
}

/// The record that `line` is part of.
fn row_at(window: &Window, line: u64) -> usize {
    window
        .rows
        .partition_point(|row| row.line <= line)
        .saturating_sub(1)
}

fn first_data_row(window: &Window) -> usize {
    let is_data = |row: &Row| !matches!(row.kind, Kind::Skipped(_));
    window.rows.iter().position(is_data).unwrap_or(0)
}
