//! The selected file: its entry as edited, and all that the background has found out by that entry.

use super::App;
use super::app::{Screen, Tab};
use super::cursor::Cursor;
use super::grid::Grid;
use super::keys::Action;
use super::lanes::{Lane, reply};
use crate::analysis::{self, Depth, FileProfile, draft};
use crate::control::{self, Difference, Entry, Origin};
use crate::error::Result;
use crate::ledger::Correction;
use crate::load::view::View;
use crate::load::{self, Checked, Destination, Item, Plan};
use crate::progress::Progress;
use crate::source::Layout;
use crate::source::detect::Finding;
use std::sync::Arc;

pub(super) struct Subject {
    pub item: Item,
    pub editing: Editing,
    pub destination: Destination,
    pub corrections: Vec<Correction>,
    /// `None` until the start of the file has been read.
    pub view: Option<Result<View>>,
    pub findings: Vec<Finding>,
    /// Of the whole file, by the entry as it is now.
    pub checked: Option<Result<Checked>>,
    pub holds: Vec<load::Hold>,
    /// With the layout that it is for, from when it is asked for.
    pub profile: Option<(Layout, Option<Arc<FileProfile>>)>,
    pub grid: Grid,
    pub mapping: Cursor,
    pub options: Cursor,
    pub sql: Cursor,
}

#[derive(Default)]
pub(super) struct Editing {
    /// As saved; `None` for an unmatched file.
    pub saved: Option<Arc<Entry>>,
    pub entry: Option<Entry>,
    pub undo: Vec<Option<Entry>>,
    pub redo: Vec<Option<Entry>>,
    /// The operator agreed to widen the destination's columns.
    pub widens: bool,
    /// The operator chose the entry, whatever the file's name matches.
    is_given: bool,
    /// The edits are part of a staged load, which keeps them.
    pub is_staged: bool,
}

impl Editing {
    fn of(saved: Option<&Arc<Entry>>) -> Self {
        Self {
            saved: saved.cloned(),
            entry: saved.map(|entry| Entry::clone(entry)),
            ..Self::default()
        }
    }

    pub fn give(&mut self, entry: Arc<Entry>) {
        *self = Self {
            is_given: true,
            ..Self::of(Some(&entry))
        };
    }

    pub fn is_changed(&self) -> bool {
        self.entry.as_ref() != self.saved.as_deref()
    }

    pub fn would_be_lost(&self) -> bool {
        self.is_changed() && !self.is_staged
    }

    pub fn set(&mut self, entry: Entry) {
        if self.entry.as_ref() != Some(&entry) {
            self.undo.push(self.entry.replace(entry));
            (self.redo, self.is_staged) = (Vec::new(), false);
        }
    }
}

impl Subject {
    pub fn view(&self) -> Option<&View> {
        self.view.as_ref()?.as_ref().ok()
    }

    pub fn plan(&self) -> Option<&Plan> {
        self.view()?.plan.as_deref()
    }

    pub fn profile(&self) -> Option<&FileProfile> {
        self.profile.as_ref()?.1.as_deref()
    }

    pub fn differences(&self) -> &[Difference] {
        self.plan().map_or(&[], |plan| &plan.binding.differences)
    }

    /// The mapping lists the differences first.
    pub fn difference(&self) -> Option<&Difference> {
        self.differences().get(self.mapping.index)
    }

    /// The entry with its columns, ready to be changed. An unmatched file gets the start of one.
    pub fn entry_to_edit(&self) -> Entry {
        let (table, pattern) = control::names::infer(self.item.own_name());
        let start = || Entry {
            table,
            pattern,
            origin: Origin::Draft,
            ..Entry::default()
        };
        self.editing
            .entry
            .as_ref()
            .map_or_else(start, |entry| self.destination.complete(entry))
    }

    /// What reads the file by `entry`, on a lane.
    pub fn planner(
        &self,
        entry: Entry,
        widens: bool,
    ) -> impl FnOnce(&Progress) -> Result<Plan> + Send + use<> {
        let (item, destination, corrections) = (
            self.item.clone(),
            self.destination.clone(),
            self.corrections.clone(),
        );
        move |progress| {
            let mut plan = Plan::new(&item.input()?, &entry, &destination, widens, progress)?;
            plan.correct(&corrections);
            Ok(plan)
        }
    }

    pub fn click(&mut self, tab: Tab, row: usize, column: Option<usize>) {
        match tab {
            Tab::Preview | Tab::Raw => {
                (self.grid.cursor.index, self.grid.column) =
                    (row, column.unwrap_or(self.grid.column))
            }
            Tab::Mapping => self.mapping.index = row,
            Tab::Entry => self.options.index = row,
            Tab::Sql | Tab::Errors => self.sql.index = row,
        }
    }
}

impl App {
    /// Asks for whatever the selection needs and does not have. It runs after every event.
    pub(super) fn follow_selection(&mut self) {
        self.ask_looks();
        let selected = self.selected_row().map(|row| self.item_of(row));
        if selected != self.subject.as_ref().map(|subject| &subject.item) {
            self.select(selected.cloned());
        }
        self.follow_window();
        self.follow_errors();
        if self.screen == Screen::Files && self.tab == Tab::Mapping {
            self.ask_profile();
        }
    }

    fn select(&mut self, item: Option<Item>) {
        let mut old = self.subject.take();
        if let Some(mut subject) = old.take_if(|old| {
            item.as_ref()
                .is_some_and(|item| item.source() == old.item.source())
        }) {
            // The same file, changed or with a changed entry. Edits stay, and saving them will notice a colleague's.
            let Some(item) = item else { return };
            let editing = &mut subject.editing;
            if !editing.is_given
                && item.entry() != editing.saved.as_ref()
                && (!editing.is_changed()
                    || item.entry().map(|entry| &**entry) == editing.entry.as_ref())
            {
                (editing.saved, editing.entry) = (
                    item.entry().cloned(),
                    item.entry().map(|entry| Entry::clone(entry)),
                );
            }
            subject
                .profile
                .take_if(|_| item.file.stamp != subject.item.file.stamp);
            self.subject = Some(Subject { item, ..subject });
            return self.plan_again();
        }
        self.parked.extend(
            old.filter(|old| old.editing.is_changed() || old.editing.is_given)
                .map(|old| (old.item.label(), old.editing)),
        );
        self.parked.retain(|label, _| {
            self.survey
                .listing
                .items
                .iter()
                .any(|item| item.label() == *label)
        });
        [Lane::View, Lane::Check, Lane::Profile, Lane::Destination]
            .into_iter()
            .for_each(|lane| self.lanes.cancel(lane));
        self.subject = item.map(|item| Subject {
            editing: self
                .parked
                .remove(&item.label())
                .unwrap_or_else(|| Editing::of(item.entry())),
            item,
            destination: load::unknown_destination(&self.config),
            corrections: Vec::new(),
            view: None,
            findings: Vec::new(),
            checked: None,
            holds: Vec::new(),
            profile: None,
            grid: Grid::default(),
            mapping: Cursor::default(),
            options: Cursor::default(),
            sql: Cursor::default(),
        });
        self.plan_again();
    }

    pub(super) fn edit(&mut self, entry: Entry) {
        self.subject
            .iter_mut()
            .for_each(|subject| subject.editing.set(entry.clone()));
        self.plan_again();
    }

    pub(super) fn plan_again(&mut self) {
        self.ask_destination();
        self.ask_view();
    }

    /// The preview does not wait for the database: it is read again if the answer changes anything.
    pub(super) fn ask_destination(&mut self) {
        let Some(subject) = self
            .subject
            .as_ref()
            .filter(|_| matches!(self.survey.connection, Some(Ok(()))))
        else {
            return;
        };
        let (item, Some(entry)) = (subject.item.clone(), subject.editing.entry.clone()) else {
            return;
        };
        self.lanes.run(Lane::Destination, move |worker| {
            let (destination, corrections) = worker
                .with_session(|session| {
                    Ok((session.destination(&entry)?, session.corrections_of(&item)?))
                })
                .ok()?;
            reply(move |app| {
                if let Some(subject) = app.subject.as_mut().filter(|subject| {
                    subject.destination != destination || subject.corrections != corrections
                }) {
                    (subject.destination, subject.corrections) = (destination, corrections);
                    app.ask_view();
                }
            })
        });
    }

    fn ask_view(&mut self) {
        let Some(subject) = &mut self.subject else {
            return;
        };
        subject.checked = None;
        let (item, entry) = (subject.item.clone(), subject.editing.entry.clone());
        let has_columns = |entry: &Entry| {
            !entry.columns.is_empty()
                || (entry.origin != Origin::Draft && subject.destination.table.is_some())
        };
        let planner = entry
            .clone()
            .filter(has_columns)
            .map(|entry| subject.planner(entry, subject.editing.widens));
        self.lanes.cancel(Lane::View);
        self.lanes.run(Lane::Check, move |worker| {
            let found = match planner.map(|planner| planner(&worker.progress)) {
                Some(plan) => {
                    plan.map(|plan| (plan.layout.clone(), plan.findings.clone(), Some(plan)))
                }
                None => item
                    .detect(entry.as_ref())
                    .map(|detected| (detected.layout, detected.findings, None)),
            };
            let (layout, findings, plan) = match found {
                Ok(found) => found,
                Err(problem) => return reply(move |app| app.show_view(Err(problem), Vec::new())),
            };
            let (view, first_findings, progress) = (
                View::new(item.source(), layout, plan.clone().map(Arc::new)),
                findings.clone(),
                worker.progress.clone(),
            );
            let first = view.clone();
            worker.messenger()(Box::new(move |app| {
                progress
                    .check()
                    .map_or((), |()| app.show_view(Ok(first), first_findings))
            }));
            let mut plan = plan?;
            let checked = load::check(&mut plan, &worker.progress);
            let holds = checked.as_ref().map_or(Vec::new(), |checked| {
                load::content_holds(&plan.entry, checked)
            });
            reply(move |app| {
                // The whole file may have settled what its start left open.
                let reads_alike = |old: &Arc<Plan>| {
                    old.layout.dialect == plan.layout.dialect
                        && old
                            .columns
                            .iter()
                            .zip(&plan.columns)
                            .all(|(old, new)| old.conventions == new.conventions)
                };
                if !view.plan.as_ref().is_some_and(reads_alike) {
                    app.show_view(
                        Ok(View::new(
                            view.source,
                            plan.layout.clone(),
                            Some(Arc::new(plan)),
                        )),
                        findings,
                    );
                }
                if let Some(subject) = &mut app.subject {
                    subject.checked = Some(checked);
                    subject.holds = holds;
                }
            })
        });
    }

    fn show_view(&mut self, view: Result<View>, findings: Vec<Finding>) {
        let Some(subject) = &mut self.subject else {
            return;
        };
        (subject.view, subject.findings) = (Some(view), findings);
        subject.grid.read_again();
    }

    fn ask_profile(&mut self) {
        let Some(subject) = &mut self.subject else {
            return;
        };
        let Some(view) = subject
            .view()
            .filter(|view| {
                subject
                    .profile
                    .as_ref()
                    .is_none_or(|(layout, _)| *layout != view.layout)
            })
            .cloned()
        else {
            return;
        };
        subject.profile = Some((view.layout.clone(), None));
        self.lanes.run(Lane::Profile, move |worker| {
            let profile =
                analysis::profile(&view.source, &view.layout, Depth::Values, &worker.progress)
                    .ok()?;
            reply(move |app| {
                app.subject
                    .iter_mut()
                    .filter_map(|subject| subject.profile.as_mut())
                    .for_each(|(_, known)| *known = Some(Arc::new(profile.clone())))
            })
        });
    }

    pub(super) fn act_on_entry(&mut self, action: Action) {
        let Some(subject) = &mut self.subject else {
            return;
        };
        let editing = &mut subject.editing;
        match action {
            Action::Undo => editing.undo.pop().into_iter().for_each(|entry| {
                editing
                    .redo
                    .push(std::mem::replace(&mut editing.entry, entry))
            }),
            Action::Redo => editing.redo.pop().into_iter().for_each(|entry| {
                editing
                    .undo
                    .push(std::mem::replace(&mut editing.entry, entry))
            }),
            Action::Save => return self.save_entry(|_| {}),
            _ => return self.draft(),
        }
        editing.is_staged = false;
        self.plan_again();
    }

    fn draft(&mut self) {
        let Some(subject) = &self.subject else { return };
        let (source, start, listing) = (
            subject.item.source(),
            subject.editing.entry.clone().unwrap_or_default(),
            self.survey.listing.clone(),
        );
        self.say("Drafting from the whole file…");
        self.lanes.run(Lane::Draft, move |worker| {
            let drafted = draft::draft(&source, &start, listing.entries.all(), &worker.progress);
            reply(move |app| match drafted {
                Ok(entry)
                    if app
                        .subject
                        .as_ref()
                        .is_some_and(|subject| subject.item.source() == source) =>
                {
                    app.say(format!(
                        "Drafted an entry for table {}. s saves it and stages the file.",
                        entry.table
                    ));
                    (app.tab, app.in_detail) = (Tab::Mapping, true);
                    app.edit(entry);
                }
                Ok(_) => app.notice = None,
                Err(problem) => app.complain(problem),
            })
        });
    }

    /// Saves the selected file's entry, and goes on with `then` if that worked.
    pub(super) fn save_entry(&mut self, then: fn(&mut App)) {
        let Some(subject) = &self.subject else { return };
        let (source, old, new) = (
            subject.item.source(),
            subject.editing.saved.clone(),
            subject.entry_to_edit(),
        );
        self.lanes.run(Lane::Errand, move |worker| {
            let saved = control::file::save(&worker.config.control, old.as_deref(), &new);
            reply(move |app| {
                app.poll_folder();
                let saved = match saved {
                    Ok(saved) => saved,
                    Err(problem) => return app.complain(format!("{problem}. u undoes your edits")),
                };
                app.say(format!(
                    "Saved {} to {}.",
                    saved.name(),
                    app.config.control.file_name().unwrap_or_default().display()
                ));
                if let Some(subject) = app
                    .subject
                    .as_mut()
                    .filter(|subject| subject.item.source() == source)
                {
                    subject
                        .editing
                        .entry
                        .take_if(|entry| subject.destination.complete(entry) == new);
                    subject.editing.entry.get_or_insert(saved.clone());
                    subject.editing.saved = Some(Arc::new(saved));
                    then(app);
                }
            })
        });
    }
}
