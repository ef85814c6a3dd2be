//! The Errors view: the review of the file's load, or what checking the file found, with the ways
//! to mend it.

use super::fixes::Fixes;
use crate::console::context::Context;
use crate::console::dialog::{CellToCorrect, Keep, Refusal};
use crate::console::keys::{Keys, Move, Obstacle, Place, Priority, bind, unless};
use crate::console::request::Requests;
use crate::console::screens::files::subject::Subject;
use crate::console::screens::files::{correction, question};
use crate::console::screens::review::{self, ReviewPane, hold_notes};
use crate::console::widgets::{Canvas, Note, Tone};
use crate::ledger::Load;
use crate::load::{Hold, is_source_of};
use crate::plan::ErrorGroup;
use crate::question::Question;
use crate::words::same_name;
use ratatui::prelude::Rect;

#[derive(Default)]
pub struct Errors {
    pub pane: ReviewPane,
    pub fixes: Fixes,
    /// Why the list calls the file held or failed, if no review says so.
    pub setback: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    Fix(Keep),
    Open,
    Correct,
}

pub const KEYS: Keys<Action> = Keys {
    place: Place::FileErrors,
    bindings: &[
        bind(
            "f",
            Action::Fix(Keep::ForThisLoad),
            "Apply the chosen fix to this load only, and restage",
        )
        .hint("fix", Priority::High),
        bind(
            "F",
            Action::Fix(Keep::InTheEntry),
            "Apply the chosen fix, save it to the entry, and restage",
        )
        .hint("fix and save", Priority::Medium)
        .writes(),
        bind(
            "Enter",
            Action::Open,
            "Answer the question, open a group's rows, or show a row",
        )
        .hint("open", Priority::Medium),
        bind(
            "e",
            Action::Correct,
            "Correct the cell; the file stays as it is",
        )
        .hint("correct", Priority::Medium)
        .writes(),
    ],
};

/// A cell that the preview is to show.
pub struct CellToShow {
    pub line: u64,
    pub column: Option<usize>,
}

impl Errors {
    pub fn count(&self, subject: &Subject) -> u64 {
        self.groups(subject).iter().map(|group| group.cells).sum()
    }

    pub fn go(&mut self, step: Move, subject: &Subject) {
        if matches!(step, Move::Left | Move::Right) {
            self.fixes.go(step);
        } else {
            self.pane.go(step, self.unstaged(subject));
        }
    }

    /// No fixes are offered while work runs, because it is about to change the errors.
    pub fn follow_fixes(&mut self, subject: &Subject, context: &Context, requests: &mut Requests) {
        let group = if context.activity.is_working() {
            None
        } else {
            self.pane.selected_group(self.unstaged(subject))
        };
        self.fixes.follow(group, subject, requests);
    }

    pub fn obstacle(&self, action: Action, subject: &Subject, load: Option<&Load>) -> Obstacle {
        match action {
            Action::Fix(_) => unless(!self.fixes.is_empty(), "No fix is on offer here."),
            Action::Open => unless(
                !self.groups(subject).is_empty() || self.question(subject).is_some(),
                "There are no errors.",
            ),
            Action::Correct => correction::obstacle(load).or(unless(
                self.pane.has_open_group(),
                "Enter opens the group's cells.",
            )),
        }
    }

    pub fn act(
        &mut self,
        action: Action,
        subject: &mut Subject,
        load: Option<&Load>,
        context: &Context,
        requests: &mut Requests,
    ) -> Result<Option<CellToShow>, Refusal> {
        match action {
            Action::Fix(keep) => self.fixes.apply(keep, subject, context, requests)?,
            Action::Open => return Ok(self.open(subject, load, context, requests)),
            Action::Correct => requests.open(correction::dialog(
                subject,
                self.cell_to_correct(subject, load)?,
            )),
        }
        Ok(None)
    }

    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        area: Rect,
        focused: bool,
        subject: &Subject,
        load: Option<&Load>,
    ) {
        let mut notes = self.notes(subject);
        if self.groups(subject).is_empty() {
            notes.push(self.verdict(subject, load));
            canvas.message(area, &notes);
            return;
        }
        let rest = canvas.notes_above(area, &notes);
        let reserved = self.fixes.height(rest.height);
        let below = self
            .pane
            .draw_errors(canvas, rest, self.unstaged(subject), reserved, focused);
        self.fixes.draw(canvas, below);
    }

    /// The groups that checking the file found. Once it has a load, only that load's count.
    fn unstaged<'a>(&self, subject: &'a Subject) -> &'a [ErrorGroup] {
        match subject.checked() {
            Some(whole_file) if !self.pane.has_load() => &whole_file.checked.groups,
            Some(_) | None => &[],
        }
    }

    fn groups<'a>(&'a self, subject: &'a Subject) -> &'a [ErrorGroup] {
        self.pane.groups(self.unstaged(subject))
    }

    fn holds<'a>(&'a self, subject: &'a Subject) -> &'a [Hold] {
        match (self.pane.review(), subject.checked()) {
            (Some(review), _) => &review.holds,
            (None, Some(whole_file)) => &whole_file.holds,
            (None, None) => &[],
        }
    }

    fn question<'a>(&'a self, subject: &'a Subject) -> Option<&'a Question> {
        for hold in self.holds(subject) {
            if let Hold::Question(question) = hold {
                return Some(question);
            }
        }
        None
    }

    fn open(
        &mut self,
        subject: &Subject,
        load: Option<&Load>,
        context: &Context,
        requests: &mut Requests,
    ) -> Option<CellToShow> {
        if self.pane.has_open_group() {
            let error = self.pane.selected_error()?;
            // The preview shows only the selected one of a load's files.
            let source = load?.sources.get(error.part)?;
            if !is_source_of(&context.config, source, subject.editing.item()) {
                return None;
            }
            return Some(cell_at(error.line, error.column.as_deref(), subject));
        }
        if let Some(question) = self.question(subject) {
            requests.open(question::dialog(subject.editing.item(), question));
        } else if self.pane.review().is_some() {
            self.pane.act(review::Action::OpenGroup, requests);
        } else {
            // Only a staged load has its errors listed.
            let group = self.pane.selected_group(self.unstaged(subject))?;
            return Some(cell_at(group.first_line, group.column.as_deref(), subject));
        }
        None
    }

    fn cell_to_correct(
        &self,
        subject: &Subject,
        load: Option<&Load>,
    ) -> Result<CellToCorrect, Refusal> {
        let (Some(load), Some(error)) = (load, self.pane.selected_error()) else {
            return Err("The errors are still being fetched.".into());
        };
        let name = error
            .column
            .as_ref()
            .ok_or("A whole record is mended in the rejects file, after the commit.")?;
        let column = subject
            .columns()
            .iter()
            .find(|column| same_name(&column.staged.name, name));
        Ok(CellToCorrect {
            load: load.clone(),
            part: error.part,
            line: error.line,
            column: column
                .ok_or("Correct one of these columns in Preview.")?
                .clone(),
            old: error.value.clone(),
        })
    }

    fn notes(&self, subject: &Subject) -> Vec<Note> {
        if self.pane.review().is_some() {
            return self.pane.notes();
        }
        let mut notes = Vec::new();
        if let Some(objection) = subject.plan().and_then(|plan| plan.objection.as_ref()) {
            notes.push(Note::warning(objection, Tone::Bad));
        }
        notes.extend(hold_notes(self.holds(subject)));
        // It is about the saved entry, and what the file itself shows is the more exact reason.
        if let Some(setback) = &self.setback
            && notes.is_empty()
            && !subject.editing.is_changed()
        {
            notes.push(Note::warning(setback, Tone::Bad));
        }
        notes
    }

    /// What stands in the place of the errors when there are none to show.
    fn verdict(&self, subject: &Subject, load: Option<&Load>) -> Note {
        match self.pane.review() {
            Some(review) if review.load.state.is_open() && review.holds.is_empty() => {
                Note::good(format!(
                    "No errors. c commits it, which {}. Preview shows the rows, and v their converted values.",
                    review.summary()
                ))
            }
            Some(_) => Note::faint("No cell has an error."),
            None if subject.plan().is_none() => {
                Note::faint("Cells are checked against an entry. d drafts one.")
            }
            None => match &subject.whole_file {
                Some(Ok(_)) if load.is_none() => Note::good("Every cell fits. s stages the file."),
                Some(Err(problem)) => Note::bad(problem),
                Some(Ok(_)) | None => Note::faint("Checking…"),
            },
        }
    }
}

fn cell_at(line: u64, column: Option<&str>, subject: &Subject) -> CellToShow {
    let position = |name| {
        subject
            .columns()
            .iter()
            .position(|column| same_name(&column.staged.name, name))
    };
    CellToShow {
        line,
        column: column.and_then(position),
    }
}
