//! The list of all entries, and the control table's versions.

use super::App;
use super::cursor::Cursor;
use super::dialog::Prompt;
use super::files::has_words;
use super::keys::Action;
use super::lanes::{Lane, reply};
use crate::config::Config;
use crate::control::{self, Entry, edit};
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct EntryList {
    pub rows: Vec<Arc<Entry>>,
    pub cursor: Cursor,
    pub filter: String,
    /// By entry name: the places of its waiting files among the survey's items.
    pub files: HashMap<String, Vec<usize>>,
}

impl App {
    pub(super) fn rebuild_entries(&mut self) {
        let (listing, words) = (&self.survey.listing, self.entries.filter.to_lowercase());
        let is_wanted = |entry: &&Arc<Entry>| {
            has_words(
                &format!(
                    "{} {} {} {}",
                    entry.name(),
                    entry.pattern,
                    entry.table,
                    entry.origin.name()
                ),
                &words,
            )
        };
        self.entries.rows = listing
            .entries
            .all()
            .iter()
            .filter(is_wanted)
            .cloned()
            .collect();
        self.entries.files = self
            .entries
            .rows
            .iter()
            .map(|entry| (entry.name().to_owned(), Vec::new()))
            .collect();
        for (index, item) in listing.items.iter().enumerate() {
            item.entry()
                .and_then(|entry| self.entries.files.get_mut(entry.name()))
                .into_iter()
                .for_each(|files| files.push(index));
        }
    }

    pub(super) fn act_on_entries(&mut self, action: Action) {
        match action {
            Action::Move(step) => self.entries.cursor.go(step, self.entries.rows.len()),
            Action::Version => {
                self.lanes.run(Lane::Errand, |worker| {
                    let versions = worker.with_session(|session| session.versions());
                    reply(move |app| {
                        versions
                            .map(|versions| app.ask_version(versions))
                            .unwrap_or_else(|problem| app.complain(problem))
                    })
                });
            }
            _ => {}
        }
    }

    fn ask_version(&mut self, versions: Vec<String>) {
        let current = self
            .config
            .control_table
            .as_ref()
            .map(|section| section.own.version.clone());
        let choices = versions.into_iter().rev().map(|version| {
            (
                version.clone(),
                if Some(version) == current {
                    "in use"
                } else {
                    ""
                }
                .into(),
            )
        });
        let prompt = Prompt::picking(choices, |app, version| {
            let mut config = Config::clone(&app.config);
            config
                .control_table
                .iter_mut()
                .for_each(|section| version.clone_into(&mut section.own.version));
            app.use_config(config);
            Ok(())
        });
        self.ask(
            "Control table version",
            vec!["Until the console closes. Unattended runs go by landfall.toml.".into()],
            prompt,
        );
    }

    /// An entry from the database is saved as a new one of the control file, which then comes first.
    pub(super) fn edit_saved_entry(&mut self) {
        let Some(old) = self.entries.rows.get(self.entries.cursor.index).cloned() else {
            return;
        };
        self.show_editor(
            format!("Entry {}", old.name()),
            &edit::text_of(&old),
            move |app, text| {
                let (new, old) = (
                    edit::with_text(&old, text, control::file::folder_of(&app.config.control))?,
                    old.clone(),
                );
                app.lanes.run(Lane::Errand, move |worker| {
                    let saved = control::file::save(&worker.config.control, Some(&old), &new);
                    reply(move |app| {
                        saved
                            .map(|saved| app.say(format!("Saved {}.", saved.name())))
                            .unwrap_or_else(|problem| app.complain(problem));
                        app.poll_folder();
                    })
                });
                Ok(())
            },
        );
    }
}
