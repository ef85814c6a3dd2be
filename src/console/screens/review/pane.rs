//! Keeps the review of the selected load, and moves through its errors.
//!
//! A file that is not staged has no review. Where a method takes `unstaged`, those are the groups
//! that checking the file found, and they are shown instead.

use super::cells::Cells;
use super::groups;
use crate::config::Config;
use crate::console::dialog::{Decision, Dialog, Field, Prompt};
use crate::console::jobs::{About, Job, Lane, ReviewReply, Work};
use crate::console::keys::{Keys, Move, Obstacle, Place, Priority, bind, unless};
use crate::console::request::Requests;
use crate::console::widgets::{Canvas, Cursor, Note, Spot, Table, Tone};
use crate::ledger::{Load, State};
use crate::load::{Hold, Review};
use crate::plan::{CellError, ErrorGroup};
use ratatui::prelude::*;

const REMARKS_SHOWN: usize = 4;
/// A rule and three records.
const SURROUNDINGS_HEIGHT: u16 = 4;
const LEAST_HEIGHT_FOR_SURROUNDINGS: u16 = 10;

#[derive(Default)]
pub struct ReviewPane {
    /// The load as it was when its review was asked for.
    asked: Option<Load>,
    review: Option<Review>,
    group_cursor: Cursor,
    opened: Option<Cells>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    OpenGroup,
    CopyValue,
    CopyRecord,
    Export,
}

pub const KEYS: Keys<Action> = Keys {
    place: Place::Errors,
    bindings: &[
        bind("Enter", Action::OpenGroup, "Open a group's rows").hint("open", Priority::Medium),
        bind("y", Action::CopyValue, "Copy the value"),
        bind("Y", Action::CopyRecord, "Copy the record"),
        bind("o", Action::Export, "Export the errors as CSV"),
    ],
};

pub fn discard_dialog(load: &Load) -> Dialog {
    let discard = Decision::Start(Work::Discard(load.clone()));
    Dialog::confirm(format!("Discard load {}", load.id), "discard", discard).saying(format!(
        "The staged rows of {} are dropped. The file and the table stay as they are.",
        load.files()
    ))
}

pub fn export(load: Load, path: &str, requests: &mut Requests) {
    let path = path.into();
    requests.run(About::Load(load.id), Job::ExportErrors { load, path });
}

/// Rejects need no note, because the table of errors is about them.
pub fn hold_notes(holds: &[Hold]) -> Vec<Note> {
    let mut notes = Vec::new();
    for hold in holds {
        if let Hold::Question(question) = hold {
            let text = format!("{}. Enter asks which.", question.doubt);
            notes.push(Note::warning(text, Tone::Bad));
        } else if !matches!(hold, Hold::Rejects(_)) {
            notes.push(Note::warning(hold, Tone::Bad));
        }
    }
    notes
}

impl ReviewPane {
    pub fn review(&self) -> Option<&Review> {
        self.review.as_ref()
    }

    /// Whether there is a load to review, even if its review has yet to come.
    pub fn has_load(&self) -> bool {
        self.asked.is_some()
    }

    pub fn groups<'a>(&'a self, unstaged: &'a [ErrorGroup]) -> &'a [ErrorGroup] {
        self.review
            .as_ref()
            .map_or(unstaged, |review| &review.detail.groups)
    }

    /// The opened group, or else the one under the cursor.
    pub fn selected_group<'a>(&'a self, unstaged: &'a [ErrorGroup]) -> Option<&'a ErrorGroup> {
        let index = match &self.opened {
            Some(cells) => cells.group?,
            None => self.group_cursor.index,
        };
        self.groups(unstaged).get(index)
    }

    pub fn selected_error(&self) -> Option<&CellError> {
        self.opened.as_ref()?.selected()
    }

    pub fn has_open_group(&self) -> bool {
        self.opened.is_some()
    }

    pub fn close_group(&mut self) {
        self.opened = None;
    }

    pub fn summary(&self) -> Option<String> {
        let review = self.review.as_ref()?;
        let counts = review.load.counts;
        if review.load.state.is_open() && counts.rejected == 0 {
            return Some(format!("{counts}; a commit {}", review.summary()));
        }
        Some(counts.to_string())
    }

    /// Asks again whenever another load is selected, or the ledger says something else of this one.
    pub fn follow(&mut self, load: Option<&Load>, config: &Config, requests: &mut Requests) {
        let load = load.filter(|load| has_review(load));
        if load != self.asked.as_ref() {
            self.ask(load, requests);
        }
        if let Some(cells) = &mut self.opened
            && let Some(review) = &self.review
        {
            cells.follow(review, config, requests);
        }
    }

    pub fn forget(&mut self, requests: &mut Requests) {
        if let Some(load) = &self.asked {
            requests.forget(About::Load(load.id));
        }
        *self = Self::default();
    }

    pub fn take(&mut self, reply: ReviewReply) {
        match (reply, &mut self.opened) {
            (ReviewReply::Reviewed(review), _) => self.review = Some(review),
            (ReviewReply::Errors { first, errors }, Some(cells)) => cells.show_page(first, errors),
            (ReviewReply::Surroundings(rows), Some(cells)) => cells.show_surroundings(rows),
            (ReviewReply::Errors { .. } | ReviewReply::Surroundings(_), None) => {}
        }
    }

    pub fn obstacle(&self, action: Action) -> Obstacle {
        match action {
            Action::OpenGroup if self.has_open_group() => Some("Esc goes back to the groups."),
            Action::OpenGroup => unless(!self.groups(&[]).is_empty(), "There are no errors."),
            Action::CopyValue | Action::CopyRecord => {
                unless(self.has_open_group(), "Enter opens the group's cells.")
            }
            Action::Export => unless(
                self.asked
                    .as_ref()
                    .is_some_and(|load| load.counts.rejected > 0),
                "Only a staged load has errors to export.",
            ),
        }
    }

    pub fn act(&mut self, action: Action, requests: &mut Requests) {
        match action {
            Action::OpenGroup => self.open_group(requests),
            Action::CopyValue => {
                if let Some(error) = self.selected_error() {
                    requests.copy(&error.value);
                }
            }
            Action::CopyRecord => {
                if let Some(record) = self.opened.as_ref().and_then(Cells::selected_record) {
                    requests.copy(record);
                }
            }
            Action::Export => {
                if let Some(load) = &self.asked {
                    requests.open(export_dialog(load));
                }
            }
        }
    }

    pub fn go(&mut self, step: Move, unstaged: &[ErrorGroup]) {
        match &mut self.opened {
            Some(cells) => cells.cursor.go(step, cells.length),
            None => self.group_cursor.go(step, self.group_rows(unstaged)),
        }
    }

    pub fn click(&mut self, row: usize) {
        match &mut self.opened {
            Some(cells) => cells.cursor.index = row,
            None => self.group_cursor.index = row,
        }
    }

    /// What holds the load, and how it differs from its entry and its entry's recent loads.
    pub fn notes(&self) -> Vec<Note> {
        let Some(review) = &self.review else {
            return Vec::new();
        };
        let mut notes = hold_notes(&review.holds);
        if let Some(remark) = review.detail.skipped_lines.remark() {
            notes.push(Note::warning(&remark, Tone::Notable));
        }
        let remarks = review.oddities.iter().chain(&review.detail.remarks);
        for remark in remarks.take(REMARKS_SHOWN) {
            notes.push(Note::warning(remark, Tone::Notable));
        }
        notes
    }

    /// The notes and the errors, with nothing else in the pane.
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, focused: bool) {
        if self.review.is_none() {
            canvas.message(area, &[Note::faint("Checking…")]);
            return;
        }
        let rest = canvas.notes_above(area, &self.notes());
        self.draw_errors(canvas, rest, &[], 0, focused);
    }

    /// Leaves `reserved` rows free below the errors, and returns them.
    pub fn draw_errors(
        &mut self,
        canvas: &mut Canvas,
        area: Rect,
        unstaged: &[ErrorGroup],
        reserved: u16,
        focused: bool,
    ) -> Rect {
        let reserved = Constraint::Length(reserved);
        if let Some(cells) = &mut self.opened
            && let Some(review) = &self.review
        {
            let has_room = area.height >= LEAST_HEIGHT_FOR_SURROUNDINGS;
            let records = Constraint::Length(if has_room { SURROUNDINGS_HEIGHT } else { 0 });
            let [table, records, free] =
                area.layout(&Layout::vertical([Constraint::Fill(1), records, reserved]));
            cells.draw_table(canvas, table, review, focused);
            cells.draw_surroundings(canvas, records, review);
            return free;
        }
        let groups = self.groups(unstaged);
        // The heading, the row for all errors, and a blank one.
        let wanted = groups.len().min(200) as u16 + 3;
        let [table_area, free] =
            area.layout(&Layout::vertical([Constraint::Max(wanted), reserved]));
        let mut cursor = self.group_cursor;
        let table = Table {
            columns: &groups::columns(groups, area.width.into()),
            length: self.group_rows(unstaged),
            cursor: &mut cursor,
            focused,
            spot: Spot::DetailRow,
        };
        table.draw(canvas, table_area, |index| groups::cells(groups, index));
        self.group_cursor = cursor;
        free
    }

    fn ask(&mut self, load: Option<&Load>, requests: &mut Requests) {
        // A restaging is the same review to the operator.
        let is_restaged = match (load, &self.asked) {
            (Some(new), Some(old)) => have_same_files(new, old),
            (None, _) | (_, None) => false,
        };
        let group_cursor = self.group_cursor;
        self.forget(requests);
        if is_restaged {
            self.group_cursor = group_cursor;
        }
        if let Some(load) = load {
            self.asked = Some(load.clone());
            requests.run(About::Load(load.id), Job::Review(load.id));
        }
    }

    /// A staged load with several groups has a further row for all of its errors.
    fn group_rows(&self, unstaged: &[ErrorGroup]) -> usize {
        let groups = self.groups(unstaged).len();
        if groups > 1 && self.review.is_some() {
            groups + 1
        } else {
            groups
        }
    }

    fn open_group(&mut self, requests: &mut Requests) {
        let groups = self.groups(&[]);
        let index = self.group_cursor.index;
        let cells = match groups.get(index) {
            Some(group) => Cells::new(Some(index), group.listed as usize),
            None => Cells::new(None, groups.iter().map(|group| group.listed as usize).sum()),
        };
        self.opened = Some(cells);
        requests.cancel(Lane::Surroundings);
    }
}

fn has_review(load: &Load) -> bool {
    !matches!(load.state, State::Staging | State::HeldUnstaged)
}

fn have_same_files(one: &Load, other: &Load) -> bool {
    let first = one
        .loaded_sources()
        .map(|source| (&source.name, &source.inside));
    let second = other
        .loaded_sources()
        .map(|source| (&source.name, &source.inside));
    first.eq(second)
}

fn export_dialog(load: &Load) -> Dialog {
    let prompt = Prompt::new(Field::PathForErrors(load.clone()))
        .replacing(&format!("errors-{}.csv", load.id));
    Dialog::ask("Export errors", prompt).saying("A new file, safe to open in a spreadsheet.")
}
