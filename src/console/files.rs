//! The list of waiting files: filter, order, marks, and what can be done to one as a file.

use super::App;
use super::app::{Screen, Tab};
use super::cursor::Cursor;
use super::dialog::Prompt;
use super::keys::Action;
use super::lanes::{Lane, reply};
use crate::control::Match;
use crate::landing::{self, Stamp};
use crate::ledger::Load;
use crate::load::{FileState, Item, Look};
use crate::source::Source;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

#[derive(Default)]
pub(super) struct FileList {
    pub rows: Vec<FileRow>,
    pub cursor: Cursor,
    pub filter: String,
    applied_filter: String,
    pub order: Order,
    pub marked: HashSet<Source>,
    /// What the start of each file showed, under which stamp and entry.
    looks: HashMap<Source, (Stamp, Match, Look)>,
    /// The first and the number of the rows whose looks were last asked for.
    asked: Option<(usize, usize)>,
    /// To be selected once it is listed.
    pub awaited: Option<PathBuf>,
}

/// Places in the survey's items and loads.
#[derive(Clone, Copy)]
pub(super) struct FileRow {
    pub item: usize,
    pub load: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(super) enum Order {
    #[default]
    Name,
    State,
    Size,
    Entry,
}

impl App {
    pub(super) fn item_of(&self, row: FileRow) -> &Item {
        &self.survey.listing.items[row.item]
    }

    pub(super) fn load_of(&self, row: FileRow) -> Option<&Load> {
        self.survey.records.loads.get(row.load?)
    }

    pub(super) fn look_of(&self, item: &Item) -> Option<&Look> {
        self.files
            .looks
            .get(&item.source())
            .filter(|(stamp, matched, _)| *stamp == item.file.stamp && *matched == item.matched)
            .map(|(.., look)| look)
    }

    pub(super) fn state_of(&self, row: FileRow) -> (FileState, Option<String>) {
        let item = self.item_of(row);
        item.state(self.load_of(row), self.look_of(item))
    }

    pub(super) fn selected_row(&self) -> Option<FileRow> {
        self.files.rows.get(self.files.cursor.index).copied()
    }

    /// The selected load, or the selected file's.
    pub(super) fn current_load(&self) -> Option<&Load> {
        match self.screen {
            Screen::Loads => self
                .loads
                .rows
                .get(self.loads.cursor.index)
                .map(|index| &self.survey.records.loads[*index]),
            _ => self.load_of(self.selected_row()?),
        }
    }

    /// Filters and sorts the three lists again, and keeps each one's selection.
    pub(super) fn rebuild_lists(&mut self) {
        let (listing, records) = (self.survey.listing.clone(), self.survey.records.clone());
        let mut by_name: HashMap<&str, Vec<&Load>> = HashMap::new();
        records.loads.iter().for_each(|load| {
            load.sources
                .iter()
                .for_each(|source| by_name.entry(&source.name).or_default().push(load))
        });
        let row = |(index, item): (usize, &Item)| {
            let load = by_name
                .get(item.file.name.as_str())
                .and_then(|loads| item.load_among(&self.config, loads.iter().copied()));
            FileRow {
                item: index,
                load: load.and_then(|load| {
                    records
                        .loads
                        .binary_search_by_key(&load.id, |load| load.id)
                        .ok()
                }),
            }
        };
        let mut rows: Vec<FileRow> = listing.items.iter().enumerate().map(row).collect();
        let (filter, entry) = (self.files.filter.to_lowercase(), |row: &FileRow| {
            listing.items[row.item]
                .entry()
                .map_or("", |entry| entry.name())
        });
        // A file does not leave the list from under the operator because their own work changed its state.
        let is_new_filter =
            std::mem::replace(&mut self.files.applied_filter, filter.clone()) != filter;
        let selected = self
            .subject
            .as_ref()
            .filter(|_| !is_new_filter)
            .map(|subject| &subject.item.file.path);
        let words = |row: &FileRow| {
            format!(
                "{} {} {}",
                self.item_of(*row).label(),
                entry(row),
                self.state_of(*row).0.name()
            )
        };
        rows.retain(|row| {
            filter.is_empty()
                || Some(&self.item_of(*row).file.path) == selected
                || has_words(&words(row), &filter)
        });
        match self.files.order {
            Order::Name => {}
            Order::State => rows.sort_by_cached_key(|row| self.state_of(*row).0),
            Order::Size => {
                rows.sort_by_key(|row| std::cmp::Reverse(self.item_of(*row).file.stamp.size))
            }
            Order::Entry => rows.sort_by_key(entry),
        }
        let awaited = self.files.awaited.as_ref().and_then(|path| {
            rows.iter()
                .position(|row| self.item_of(*row).file.path == *path)
        });
        let kept = self.subject.as_ref().and_then(|subject| {
            rows.iter().position(|row| {
                (&self.item_of(*row).file.path, &self.item_of(*row).inside)
                    == (&subject.item.file.path, &subject.item.inside)
            })
        });
        // Keys meant for a file that has gone must not land on the next one's review.
        self.in_detail &= self.screen != Screen::Files || kept.or(awaited).is_some();
        self.files.awaited.take_if(|_| awaited.is_some());
        self.files.cursor.index = awaited
            .or(kept)
            .unwrap_or(self.files.cursor.index)
            .min(rows.len().saturating_sub(1));
        if !self.files.marked.is_empty() || self.files.looks.len() > 2 * listing.items.len() {
            let listed: HashSet<Source> = listing.items.iter().map(Item::source).collect();
            self.files.marked.retain(|source| listed.contains(source));
            self.files.looks.retain(|source, _| listed.contains(source));
        }
        (self.files.rows, self.files.asked) = (rows, None);
        self.rebuild_loads();
        self.rebuild_entries();
    }

    /// Only files on or near the screen are opened.
    pub(super) fn ask_looks(&mut self) {
        let near = (self.files.cursor.index.saturating_sub(60) / 20 * 20, 160);
        if self.files.asked.replace(near) == Some(near) {
            return;
        }
        let items = self
            .files
            .rows
            .iter()
            .skip(near.0)
            .take(near.1)
            .map(|row| self.item_of(*row));
        let items: Vec<Item> = items
            .filter(|item| self.look_of(item).is_none())
            .cloned()
            .collect();
        if items.is_empty() {
            return;
        }
        self.lanes.run(Lane::Looks, move |worker| {
            let tell = worker.messenger();
            for items in items
                .chunks(8)
                .take_while(|_| !worker.progress.is_cancelled())
            {
                let looks: Vec<_> = items
                    .iter()
                    .map(|item| {
                        (
                            item.source(),
                            (item.file.stamp, item.matched.clone(), item.look()),
                        )
                    })
                    .collect();
                tell(Box::new(move |app| app.files.looks.extend(looks)));
            }
            None
        });
    }

    pub(super) fn filter(&self) -> &str {
        [&self.files.filter, &self.loads.filter, &self.entries.filter][self.screen as usize]
    }

    pub(super) fn set_filter(&mut self, filter: &str) {
        filter.clone_into(
            [
                &mut self.files.filter,
                &mut self.loads.filter,
                &mut self.entries.filter,
            ][self.screen as usize],
        );
        self.rebuild_lists();
    }

    pub(super) fn ask_filter(&mut self) {
        let prompt = Prompt::new(self.filter(), |_, _| Ok(())).on_change(Self::set_filter);
        self.ask(
            "Filter",
            vec!["Words of a name, an entry or a state.".into()],
            prompt,
        );
    }

    pub(super) fn act_on_files(&mut self, action: Action) {
        let selected = self.selected_row().map(|row| self.item_of(row).clone());
        match (action, selected) {
            (Action::Move(step), _) => self.files.cursor.go(step, self.files.rows.len()),
            (Action::Open, Some(_)) => {
                let differs = self
                    .subject
                    .as_ref()
                    .is_some_and(|subject| !subject.differences().is_empty());
                let is_held = self
                    .current_load()
                    .is_some_and(|load| load.note.is_some() && load.state.is_open());
                self.in_detail = true;
                self.tab = if is_held {
                    Tab::Errors
                } else if differs {
                    Tab::Mapping
                } else {
                    self.tab
                };
            }
            (Action::Mark, Some(item)) => {
                if !self.files.marked.remove(&item.source()) {
                    self.files.marked.insert(item.source());
                }
                self.files
                    .cursor
                    .go(super::keys::Move::Down, self.files.rows.len());
            }
            (Action::MarkAll, _) if self.files.marked.is_empty() => {
                self.files.marked = self
                    .files
                    .rows
                    .iter()
                    .map(|row| self.item_of(*row).source())
                    .collect()
            }
            (Action::MarkAll, _) => self.files.marked.clear(),
            (Action::Sort, _) => {
                self.files.order = [Order::State, Order::Size, Order::Entry, Order::Name]
                    [self.files.order as usize];
                self.rebuild_lists();
            }
            (Action::GiveEntry, Some(item)) => self.ask_entry(&item),
            (Action::SetAside, Some(item)) => self.ask_set_aside(item),
            (Action::OpenFile, _) => self.ask_file(),
            _ => {}
        }
    }

    fn ask_entry(&mut self, item: &Item) {
        let choices = self.survey.listing.entries.all().iter().map(|entry| {
            (
                entry.name().to_owned(),
                format!("{} into {}", entry.mode.name(), entry.table),
            )
        });
        let prompt = Prompt::picking(choices, |app, name| {
            let entry = app
                .survey
                .listing
                .entries
                .named(name)
                .map_err(|problem| problem.to_string())?;
            app.subject
                .iter_mut()
                .for_each(|subject| subject.editing.give(entry.clone()));
            app.plan_again();
            Ok(())
        });
        self.ask(
            format!("Entry for {}", item.label()),
            vec!["For this file only.".into()],
            prompt,
        );
    }

    fn ask_set_aside(&mut self, item: Item) {
        if self.config.keep_files || item.is_named {
            return self.complain("Only files in the configured landing folder are moved.");
        }
        let open = self
            .current_load()
            .filter(|load| load.state.is_open())
            .map(|load| load.id);
        let mut lines = vec![format!(
            "{} moves to {}, where it is not listed.",
            item.file.name,
            self.config.landing.join("aside").display()
        )];
        lines.extend(open.map(|load| format!("Its staged load {load} is discarded.")));
        self.confirm("Set aside", lines, "set aside", move |app| {
            app.start_work(item.label(), move |session, _| {
                open.map(|load| session.discard(load)).transpose()?;
                Ok(Some(format!(
                    "Set aside as {}",
                    landing::set_aside(&session.config, &item.file)?.display()
                )))
            });
        });
    }

    fn ask_file(&mut self) {
        let prompt = Prompt::new("", |app, typed| {
            let path = PathBuf::from(typed.trim().trim_matches(['"', '\'']));
            app.lanes.run(Lane::Errand, move |worker| {
                let found = landing::named(&worker.config, &path);
                reply(move |app| match found {
                    Ok(file) => {
                        app.files.awaited = Some(file.path.clone());
                        app.survey.opened.push(file.path);
                        app.set_filter("");
                        app.poll_folder();
                    }
                    Err(problem) => app.complain(problem),
                })
            });
            Ok(())
        });
        self.ask(
            "Open a file",
            vec!["Its path. A file from elsewhere is copied to the archive, not moved.".into()],
            prompt,
        );
    }
}

/// `words` is in lower case.
pub(super) fn has_words(text: &str, words: &str) -> bool {
    let text = text.to_lowercase();
    words.split_whitespace().all(|word| text.contains(word))
}
