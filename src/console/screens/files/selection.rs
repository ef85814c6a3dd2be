//! The selected file, and the edits of those that were selected before.

use super::editing::Editing;
use super::subject::Subject;
use crate::console::context::Context;
use crate::console::request::Requests;
use crate::console::survey::{ListedFile, Survey};
use crate::source::Source;
use std::collections::HashMap;

#[derive(Default)]
pub struct Selection {
    pub subject: Option<Subject>,
    parked: HashMap<Source, Editing>,
}

impl Selection {
    pub fn is_on(&self, file: Option<&Source>) -> bool {
        self.subject.as_ref().map(|subject| &subject.source) == file
    }

    /// Drops whatever is still being found out about the file that was selected.
    pub fn select(
        &mut self,
        file: Option<&ListedFile>,
        context: &Context,
        requests: &mut Requests,
    ) {
        if let Some(old) = self.subject.take() {
            requests.forget(old.about());
            self.parked.insert(old.source, old.editing);
        }
        self.parked.retain(|source, editing| {
            editing.is_worth_keeping() && context.survey.file(source).is_some()
        });
        if let Some(file) = file {
            let parked = self.parked.remove(&file.source);
            let editing = parked.unwrap_or_else(|| Editing::new(file.item.clone()));
            self.subject = Some(Subject::new(editing, &context.config));
        }
    }

    /// The subject, but only if it is this file.
    pub fn subject_for(&mut self, file: &Source) -> Option<&mut Subject> {
        self.subject
            .as_mut()
            .filter(|subject| subject.source == *file)
    }

    /// `None` if the file is neither selected nor edited.
    pub fn editing(&self, file: &Source) -> Option<&Editing> {
        match &self.subject {
            Some(subject) if subject.source == *file => Some(&subject.editing),
            Some(_) | None => self.parked.get(file),
        }
    }

    /// The entry of any file, selected or not. `None` if the file has gone.
    pub fn editing_mut(&mut self, file: &Source, survey: &Survey) -> Option<&mut Editing> {
        if let Some(subject) = &mut self.subject
            && subject.source == *file
        {
            return Some(&mut subject.editing);
        }
        let item = &survey.file(file)?.item;
        let editing = self
            .parked
            .entry(file.clone())
            .or_insert_with(|| Editing::new(item.clone()));
        editing.follow(item);
        Some(editing)
    }

    pub fn has_edits_to_lose(&self) -> bool {
        let selected = self.subject.as_ref().map(|subject| &subject.editing);
        selected.is_some_and(Editing::would_be_lost)
            || self.parked.values().any(Editing::would_be_lost)
    }
}
