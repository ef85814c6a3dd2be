//! The Mapping: how the file differs from its entry, and then each column with its source and its rules.

use super::{mapping_rows, profile};
use crate::console::dialog::{Choice, Decision, Dialog, FileDecision, FileField, Prompt, Refusal};
use crate::console::keys::{Keys, Move, Obstacle, Place, Priority, bind, unless};
use crate::console::request::Requests;
use crate::console::screens::files::columns::{self, Change, FIELD_WITHOUT_COLUMN};
use crate::console::screens::files::subject::Subject;
use crate::console::widgets::{Canvas, Cursor, Note, Spot, Table, indented};
use crate::control::{Column, Difference, FromField};
use crate::convert::SqlType;
use crate::plan::Planned;
use crate::words::same_name;
use ratatui::prelude::*;
use std::num::NonZeroUsize;

#[derive(Default)]
pub struct Mapping {
    pub cursor: Cursor,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    Accept,
    Rename,
    ToggleNullable,
    ChooseSource,
    SetFormat,
    LeaveOut,
}

pub const KEYS: Keys<Action> = Keys {
    place: Place::Mapping,
    bindings: &[
        bind(
            "a",
            Action::Accept,
            "Accept the new, missing or renamed column",
        )
        .hint("accept", Priority::High),
        bind("r", Action::Rename, "Rename the column").hint("rename", Priority::Low),
        bind("n", Action::ToggleNullable, "Allow or forbid NULL").hint("null", Priority::Low),
        bind(
            "m",
            Action::ChooseSource,
            "Choose the field that feeds the column",
        )
        .hint("source", Priority::Low),
        bind("f", Action::SetFormat, "Set a date or time format").hint("format", Priority::Low),
        bind(
            "-",
            Action::LeaveOut,
            "Leave the column or the new field out",
        ),
    ],
};

impl Mapping {
    pub fn selected_column<'a>(&self, subject: &'a Subject) -> Option<&'a Planned> {
        let index = self.cursor.index.checked_sub(subject.differences().len())?;
        subject.columns().get(index)
    }

    pub fn go(&mut self, step: Move, subject: &Subject) {
        self.cursor.go(step, length(subject));
    }

    pub fn obstacle(&self, action: Action, subject: &Subject) -> Obstacle {
        if action == Action::Accept {
            let differs = self.selected_difference(subject).is_some();
            unless(differs, "This column does not differ from the entry.")
        } else {
            subject.needs_entry()
        }
    }

    pub fn act(
        &self,
        action: Action,
        subject: &mut Subject,
        requests: &mut Requests,
    ) -> Result<(), Refusal> {
        let name = self.selected_name(subject);
        match action {
            Action::Accept => accept(&self.current_difference(subject)?, subject)?,
            Action::LeaveOut if self.selected_difference(subject).is_some() => {
                leave_out(self.current_difference(subject)?, subject)?;
            }
            Action::LeaveOut => columns::remove(subject, &name?)?,
            Action::ToggleNullable => columns::change(subject, &name?, Change::ToggleNullable)?,
            Action::Rename => requests.open(name_dialog(subject, &name?)?),
            Action::ChooseSource => requests.open(source_dialog(subject, &name?)),
            Action::SetFormat => requests.open(format_dialog(subject, &name?)?),
        }
        Ok(())
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, focused: bool, subject: &Subject) {
        let Some(plan) = subject.plan() else {
            let text = "No entry says what this file's columns are. d drafts one from the whole file; e in the list picks an existing one.";
            canvas.message(area, &[Note::faint(text)]);
            return;
        };
        let gap = if area.height > 12 { 1 } else { 0 };
        let profile_height = if area.height > 8 { profile::HEIGHT } else { 0 };
        let [table_area, _, below] = area.layout(&Layout::vertical([
            Constraint::Fill(1),
            Constraint::Length(gap),
            Constraint::Length(profile_height),
        ]));
        let table = Table {
            columns: &mapping_rows::columns(plan, area.width.into()),
            length: length(subject),
            cursor: &mut self.cursor,
            focused,
            spot: Spot::DetailRow,
        };
        let checked = subject.checked().map(|whole_file| &whole_file.checked);
        table.draw(canvas, table_area, |index| {
            mapping_rows::cells(plan, checked, index)
        });
        self.draw_profile(canvas, indented(below), subject);
    }

    fn selected_difference<'a>(&self, subject: &'a Subject) -> Option<&'a Difference> {
        subject.differences().get(self.cursor.index)
    }

    /// Until the file has been read by the last edit, a difference on the screen may be settled already.
    fn current_difference(&self, subject: &Subject) -> Result<Difference, Refusal> {
        match self.selected_difference(subject) {
            Some(difference) if subject.has_current_view() => Ok(difference.clone()),
            Some(_) | None => Err("The file is still being read by the last edit.".into()),
        }
    }

    fn selected_name(&self, subject: &Subject) -> Result<String, Refusal> {
        let column = self.selected_column(subject).ok_or(FIELD_WITHOUT_COLUMN)?;
        Ok(column.staged.name.clone())
    }

    fn draw_profile(&self, canvas: &mut Canvas, area: Rect, subject: &Subject) {
        if subject.profile.is_none() {
            canvas.line(
                area,
                [Span::styled(
                    "Profiling the whole file…",
                    canvas.theme.faint,
                )],
            );
        } else if let Some(column) = self.selected_column(subject) {
            if let Some(values) = subject.profile_of_column(&column.staged.name) {
                profile::draw(
                    canvas,
                    area,
                    values,
                    column.staged.sql_type,
                    column.conventions,
                );
            }
        } else if let Some(Difference::New { field, .. } | Difference::Renamed { field, .. }) =
            self.selected_difference(subject)
            && let Some(values) = subject.profile_of_field(*field)
        {
            profile::draw(canvas, area, values, values.sql_type(), values.conventions);
        }
    }
}

fn length(subject: &Subject) -> usize {
    subject.differences().len() + subject.columns().len()
}

fn accept(difference: &Difference, subject: &mut Subject) -> Result<(), Refusal> {
    let sql_type = match difference {
        Difference::New { field, .. } => {
            let profile = subject.profile_of_field(*field);
            profile
                .ok_or("The column's type is still being worked out from the whole file.")?
                .sql_type()
        }
        // Their columns have a type already.
        Difference::Missing { .. } | Difference::Renamed { .. } => SqlType::LONG_TEXT,
    };
    let mut entry = subject.entry_with_columns();
    difference.accept(&mut entry, sql_type);
    subject.edit_columns(entry)
}

fn leave_out(difference: Difference, subject: &mut Subject) -> Result<(), Refusal> {
    let mut entry = subject.entry_with_columns();
    match difference {
        Difference::New { name, .. } | Difference::Renamed { name, .. } => entry.ignore.push(name),
        Difference::Missing { column } => entry.columns.retain(|other| other.name != column),
    }
    subject.edit_columns(entry)
}

fn entry_column(subject: &Subject, name: &str) -> Result<Column, Refusal> {
    Ok(columns::find(subject, name).ok_or(FIELD_WITHOUT_COLUMN)?)
}

fn name_dialog(subject: &Subject, name: &str) -> Result<Dialog, Refusal> {
    // A column that repeats has one name in the entry and several in the table.
    let in_entry = entry_column(subject, name)?.name;
    let prompt =
        Prompt::new(subject.field(FileField::NameOf(in_entry.clone()))).replacing(&in_entry);
    Ok(Dialog::ask(format!("Name of {name}"), prompt))
}

fn source_dialog(subject: &Subject, name: &str) -> Dialog {
    let mut choices = Vec::new();
    if let Some(view) = subject.view() {
        for (index, field) in view.layout.names.iter().enumerate() {
            let position = NonZeroUsize::MIN.saturating_add(index);
            let from = if !view.layout.has_header {
                Some(FromField::Position(position))
            } else if same_name(field, name) {
                None
            } else {
                Some(FromField::Name(field.clone()))
            };
            let feed = FileDecision::FeedColumn {
                column: name.to_owned(),
                from,
            };
            let choice = Choice::new(field, format!("field {position}"));
            choices.push(choice.decides(Decision::File(subject.source.clone(), feed)));
        }
    }
    Dialog::pick(format!("Source of {name}"), choices)
}

fn format_dialog(subject: &Subject, name: &str) -> Result<Dialog, Refusal> {
    let usual = [
        Choice::new("%d/%m/%Y", "09/03/2026"),
        Choice::new("%m/%d/%Y", "03/09/2026"),
        Choice::new("%y%m%d", "260309"),
        Choice::new("%d%m%Y", "09032026"),
        Choice::new("%b-%y", "Mar-26"),
        Choice::new("%s", "seconds since 1970"),
    ];
    let current = entry_column(subject, name)?.format.unwrap_or_default();
    let prompt = Prompt::new(subject.field(FileField::FormatOf(name.to_owned())))
        .replacing(&current)
        .offering(usual);
    Ok(Dialog::ask(format!("Format of {name}"), prompt))
}
