//! The history of loads, with reload and undo.

use super::App;
use super::app::{Screen, Tab};
use super::cursor::Cursor;
use super::files::has_words;
use super::keys::Action;
use super::lanes::{Lane, reply};
use crate::load::{Goal, Item, Session};
use crate::words::plural;

#[derive(Default)]
pub(super) struct LoadList {
    /// Places in the survey's loads, newest first.
    pub rows: Vec<usize>,
    /// The loads' numbers, to keep the selection when the survey changes.
    ids: Vec<i64>,
    pub cursor: Cursor,
    pub filter: String,
}

impl App {
    pub(super) fn rebuild_loads(&mut self) {
        let (loads, list, is_shown) = (
            &self.survey.records.loads,
            &mut self.loads,
            self.screen == Screen::Loads,
        );
        let selected = list
            .ids
            .get(list.cursor.index)
            .copied()
            .filter(|_| is_shown);
        let words = list.filter.to_lowercase();
        let is_wanted = |index: &usize| {
            let load = &loads[*index];
            words.is_empty()
                || has_words(
                    &format!(
                        "{} {} {} {} {} {} {}",
                        load.id,
                        load.when(),
                        load.files(),
                        load.entry,
                        load.table,
                        load.state.name(),
                        load.started_by
                    ),
                    &words,
                )
        };
        list.rows = (0..loads.len()).rev().filter(is_wanted).collect();
        list.ids = list.rows.iter().map(|index| loads[*index].id).collect();
        list.cursor.index = list
            .ids
            .iter()
            .position(|id| Some(*id) == selected)
            .unwrap_or(0);
    }

    pub(super) fn act_on_loads(&mut self, action: Action) {
        let Some(id) = self.current_load().map(|load| load.id) else {
            return;
        };
        match action {
            Action::Move(step) => self.loads.cursor.go(step, self.loads.rows.len()),
            Action::Open => self.in_detail = true,
            Action::Reload => self.start_reload(id, None),
            Action::UndoLoad => {
                self.lanes.run(Lane::Errand, move |worker| {
                    let undoable = worker.with_session(|session| session.undoable(id));
                    reply(move |app| match undoable {
                        Ok((load, _)) => {
                            let rows = plural(load.effect.inserted, "row");
                            let lines = vec![format!(
                                "Removes the {rows} that {} put into {}, and any mended rejects of it.",
                                load.files(),
                                load.table
                            )];
                            app.confirm(format!("Undo load {id}"), lines, "undo", move |app| {
                                app.start_work(load.files(), move |session, _| {
                                    session
                                        .undo(id)
                                        .map(|(_, rows)| Some(format!("Removed {}. r reloads them.", plural(rows, "row"))))
                                });
                            });
                        }
                        Err(problem) => app.complain(problem),
                    })
                });
            }
            _ => {}
        }
    }

    /// A reload is staged, and then reviewed and committed among the files like any other load.
    pub(super) fn start_reload(&mut self, id: i64, with: Option<Item>) {
        let source = self
            .survey
            .records
            .loads
            .iter()
            .find(|load| load.id == id)
            .and_then(|load| load.loaded().next());
        let path = with
            .as_ref()
            .map(|item| item.file.path.clone())
            .or(source.map(|source| Session::source_of(&self.config, source).path));
        (self.files.awaited, self.files.filter) = (path, String::new());
        (self.screen, self.tab) = (Screen::Files, Tab::Errors);
        self.start_work(format!("load {id}"), move |session, report| {
            let (load, entries) = (session.ledger.load(id)?, session.entries()?);
            let request = session.reload_request(&load, &entries, with)?;
            session
                .run_request(request, Goal::Stage, report)
                .map(|()| None)
        });
    }
}
