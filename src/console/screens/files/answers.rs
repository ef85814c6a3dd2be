//! Applies the answer of a dialog to the file that it was about, whichever one is selected by then.

use super::columns::{self, Change};
use super::editing::Editing;
use super::selection::Selection;
use super::subject::Subject;
use super::views::lines::Lines;
use super::{correction, question};
use crate::console::context::Context;
use crate::console::dialog::{FileDecision, FileField, Refusal};
use crate::console::request::Requests;
use crate::control::edit;
use crate::control::file::folder_of;
use crate::source::Source;

const NOT_SELECTED: &str = "The file is no longer selected.";

pub struct Answers<'a> {
    pub(super) file: &'a Source,
    pub(super) selection: &'a mut Selection,
    /// Of the selected file.
    pub(super) lines: &'a mut Lines,
}

impl Answers<'_> {
    pub fn take_decision(
        &mut self,
        decision: FileDecision,
        context: &Context,
        requests: &mut Requests,
    ) -> Result<(), Refusal> {
        match decision {
            FileDecision::GiveEntry(entry) => self.editing(context)?.give(entry),
            FileDecision::Settle(answer) => {
                question::settle(self.editing(context)?, &answer, context, requests)
            }
            FileDecision::DraftWith { start, answer } => {
                let start = start.with_setting(&answer)?;
                self.editing(context)?.draft(start, context, requests);
            }
            FileDecision::Widen { entry, keep } => {
                let editing = self.editing(context)?;
                editing.widens = true;
                editing.apply_fix(entry, keep, context, requests);
            }
            FileDecision::FeedColumn { column, from } => {
                columns::change(self.subject()?, &column, Change::Source(from))?;
            }
        }
        Ok(())
    }

    pub fn take_text(
        &mut self,
        field: FileField,
        text: &str,
        context: &Context,
        requests: &mut Requests,
    ) -> Result<(), Refusal> {
        let folder = folder_of(&context.config.control);
        match field {
            FileField::Search => {
                let subject = self.selection.subject_for(self.file).ok_or(NOT_SELECTED)?;
                self.lines.search(text, subject, requests);
            }
            FileField::Line if self.selection.is_on(Some(self.file)) => {
                self.lines.go_to_typed(text)?
            }
            FileField::Line => return Err(NOT_SELECTED.into()),
            FileField::TypeOf(column) => {
                columns::change(self.subject()?, &column, Change::Type(text.parse()?))?
            }
            FileField::FormatOf(column) => {
                columns::change(self.subject()?, &column, Change::Format(text.into()))?
            }
            FileField::NameOf(column) => columns::rename(self.subject()?, &column, text)?,
            FileField::Option(key) => {
                let editing = self.editing(context)?;
                editing.set(edit::with_option(
                    &editing.entry_to_edit(),
                    key,
                    text,
                    folder,
                )?);
            }
            FileField::EntryText => {
                let editing = self.editing(context)?;
                editing.set(edit::with_text(&editing.entry_to_edit(), text, folder)?);
            }
            FileField::Correction(cell) => {
                correction::apply(self.editing(context)?, cell, text, context, requests)?;
            }
        }
        Ok(())
    }

    /// Finds out what a half-typed answer would do to the file.
    pub fn try_text(&mut self, field: &FileField, text: &str, requests: &mut Requests) {
        let Ok(subject) = self.subject() else { return };
        match field {
            FileField::TypeOf(column) => {
                let change = text.parse().ok().map(Change::Type);
                columns::try_change(subject, column, change, requests);
            }
            FileField::FormatOf(column) => {
                columns::try_change(subject, column, Some(Change::Format(text.into())), requests);
            }
            FileField::Search
            | FileField::Line
            | FileField::NameOf(_)
            | FileField::Option(_)
            | FileField::EntryText
            | FileField::Correction(_) => {}
        }
    }

    fn editing(&mut self, context: &Context) -> Result<&mut Editing, Refusal> {
        let editing = self.selection.editing_mut(self.file, &context.survey);
        Ok(editing.ok_or("The file has gone.")?)
    }

    /// A change to a column needs the file's destination and layout, which only the selected one has.
    fn subject(&mut self) -> Result<&mut Subject, Refusal> {
        Ok(self.selection.subject_for(self.file).ok_or(NOT_SELECTED)?)
    }
}
