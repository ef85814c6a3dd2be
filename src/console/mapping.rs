//! Edits to the selected file's entry: its columns, its options, its TOML.

use super::App;
use super::app::{Screen, Tab};
use super::dialog::Prompt;
use super::keys::Action;
use super::lanes::{Lane, reply};
use super::subject::Subject;
use crate::control::file::folder_of;
use crate::control::{Column, Difference, Entry, FromField, edit};
use crate::convert::{Length, SqlType};
use crate::load;
use crate::words::{plural, same_name};

const TYPES: [&str; 25] = [
    "int",
    "bigint",
    "smallint",
    "tinyint",
    "bit",
    "decimal(15,2)",
    "decimal(18,4)",
    "money",
    "float",
    "real",
    "date",
    "time(0)",
    "datetime2(0)",
    "datetime2(3)",
    "datetime",
    "smalldatetime",
    "datetimeoffset(0)",
    "nvarchar(50)",
    "nvarchar(200)",
    "nvarchar(max)",
    "varchar(50)",
    "char(2)",
    "uniqueidentifier",
    "varbinary(max)",
    "smallmoney",
];
const FORMATS: [(&str, &str); 6] = [
    ("%d/%m/%Y", "09/03/2026"),
    ("%m/%d/%Y", "03/09/2026"),
    ("%y%m%d", "260309"),
    ("%d%m%Y", "09032026"),
    ("%b-%y", "Mar-26"),
    ("%s", "seconds since 1970"),
];

impl Subject {
    /// The name of the table column that the cursor is on.
    fn column_name(&self, tab: Tab) -> Option<String> {
        let index = if tab == Tab::Preview {
            self.grid.column
        } else {
            self.mapping.index.checked_sub(self.differences().len())?
        };
        self.plan()?
            .own_columns()
            .get(index)
            .map(|column| column.staged.name.clone())
    }

    /// The entry with one column changed, if that leaves it valid.
    fn with_column(&self, name: &str, change: impl FnOnce(&mut Column)) -> Result<Entry, String> {
        let mut entry = self.entry_to_edit();
        entry
            .column_mut(name)
            .map(change)
            .ok_or("The entry has no such column.")?;
        crate::control::validate(&entry)
            .map_err(|flaw| flaw.problem)
            .map(|()| entry)
    }
}

impl App {
    pub(super) fn act_on_mapping(&mut self, action: Action) {
        let Some(subject) = &mut self.subject else {
            return;
        };
        let rows = subject.differences().len()
            + subject.plan().map_or(
                subject.view().map_or(0, |view| view.layout.width()),
                |plan| plan.own_columns().len(),
            );
        match (action, self.tab) {
            (Action::Move(step), Tab::Mapping) => subject.mapping.go(step, rows),
            (Action::Move(step), Tab::Entry) => subject.options.go(step, Entry::OPTIONS.len()),
            (Action::Move(step), _) => subject.sql.go(step, usize::MAX / 2),
            (Action::Open, Tab::Entry) => self.ask_option(),
            (Action::Boundary, _) => self.toggle_boundary(),
            (Action::Accept | Action::Remove, _) if subject.difference().is_some() => {
                self.settle_difference(action == Action::Accept)
            }
            _ => match subject.column_name(self.tab) {
                Some(name) => self.act_on_column(action, name),
                None => self
                    .complain("The entry has no column for this field: a accepts it in Mapping."),
            },
        }
    }

    fn change_column(
        &mut self,
        name: &str,
        change: impl FnOnce(&mut Column),
    ) -> Result<(), String> {
        let entry = self
            .subject
            .as_ref()
            .ok_or("The file has gone.")?
            .with_column(name, change)?;
        self.edit(entry);
        Ok(())
    }

    fn act_on_column(&mut self, action: Action, name: String) {
        let Some(subject) = &self.subject else { return };
        let mut entry = subject.entry_to_edit();
        let Some(column) = entry.column_mut(&name).cloned() else {
            return;
        };
        let title = |what: &str| format!("{what} of {name}");
        let (title, prompt) = match action {
            Action::Type(word) => {
                return self
                    .change_column(&name, |column| {
                        word.parse().into_iter().for_each(|to| column.set_type(to))
                    })
                    .unwrap_or_else(|problem| self.complain(problem));
            }
            Action::Nullable => {
                return self
                    .change_column(&name, |column| column.nullable = !column.nullable)
                    .unwrap_or_else(|problem| self.complain(problem));
            }
            Action::Remove => {
                let field = subject
                    .plan()
                    .and_then(|plan| plan.layout.names.get(plan.field_named(&name)?).cloned());
                if column.width.is_some()
                    || !subject.view().is_some_and(|view| view.layout.has_header)
                {
                    return self.complain("Without a header, the later columns would move up; give them positions with m first.");
                }
                entry.columns.retain(|own| own.name != column.name);
                entry.ignore.extend(field);
                return crate::control::validate(&entry)
                    .map(|()| self.edit(entry.clone()))
                    .unwrap_or_else(|flaw| self.complain(flaw.problem));
            }
            Action::PickType => {
                let (tried, own) = (name.clone(), name.clone());
                let drafted = subject.plan().and_then(|plan| {
                    Some(
                        subject
                            .profile()?
                            .fields
                            .get(plan.field_named(&name)?)?
                            .sql_type()
                            .to_string(),
                    )
                });
                let usual = TYPES
                    .into_iter()
                    .filter(|word| drafted.as_deref() != Some(word))
                    .map(|word| (word.into(), String::new()));
                let choices: Vec<_> = drafted
                    .iter()
                    .map(|drafted| (drafted.clone(), "as a draft would have it".into()))
                    .chain(usual)
                    .collect();
                let prompt = Prompt::new(&column.sql_type.to_string(), move |app, word| {
                    let to: SqlType = word.parse()?;
                    app.change_column(&own, |column| column.set_type(to))
                });
                (
                    title("Type"),
                    prompt.offering(choices).on_change(move |app, word| {
                        word.parse().into_iter().for_each(|to| {
                            app.try_column(&tried, move |column| column.set_type(to))
                        })
                    }),
                )
            }
            Action::Rename => (
                title("Name"),
                Prompt::new(&column.name.clone(), move |app, new| {
                    let mut entry = app
                        .subject
                        .as_ref()
                        .ok_or("The file has gone.")?
                        .entry_to_edit();
                    entry.rename_column(&column.name, new.trim());
                    crate::control::validate(&entry)
                        .map(|()| app.edit(entry.clone()))
                        .map_err(|flaw| flaw.problem)
                })
                .offering([]),
            ),
            Action::Source => {
                let (layout, own) = (
                    subject
                        .view()
                        .map(|view| view.layout.clone())
                        .unwrap_or_default(),
                    name.clone(),
                );
                let choices: Vec<_> = layout
                    .names
                    .iter()
                    .enumerate()
                    .map(|(index, field)| (field.clone(), format!("field {}", index + 1)))
                    .collect();
                (
                    title("Source"),
                    Prompt::picking(choices, move |app, field| {
                        let position = layout
                            .names
                            .iter()
                            .position(|name| name == field)
                            .and_then(|index| std::num::NonZeroUsize::new(index + 1));
                        let from = if layout.has_header {
                            Some(FromField::Name(field.into())).filter(|_| !same_name(field, &own))
                        } else {
                            position.map(FromField::Position)
                        };
                        app.change_column(&own, |column| {
                            (column.from, column.value, column.from_name) = (from, None, None)
                        })
                    }),
                )
            }
            Action::Format => {
                let (tried, own, format) = (name.clone(), name.clone(), |typed: &str| {
                    Some(typed.to_owned()).filter(|typed| !typed.is_empty())
                });
                let prompt =
                    Prompt::new(column.format.as_deref().unwrap_or(""), move |app, typed| {
                        app.change_column(&own, |column| column.format = format(typed))
                    });
                let choices = FORMATS.map(|(pattern, example)| (pattern.into(), example.into()));
                (
                    title("Format"),
                    prompt.offering(choices).on_change(move |app, typed| {
                        app.try_column(&tried, |column| column.format = format(typed))
                    }),
                )
            }
            _ => return,
        };
        self.ask(title, Vec::new(), prompt);
    }

    /// Shows in the open dialog how many cells of the whole file would fail after a change.
    fn try_column(&mut self, name: &str, change: impl FnOnce(&mut Column)) {
        let Some(planner) = self.subject.as_ref().and_then(|subject| {
            Some(subject.planner(
                subject.with_column(name, change).ok()?,
                subject.editing.widens,
            ))
        }) else {
            return self.lanes.cancel(Lane::Trial);
        };
        let name = name.to_owned();
        self.lanes.run(Lane::Trial, move |worker| {
            let checked = planner(&worker.progress)
                .and_then(|mut plan| load::check(&mut plan, &worker.progress))
                .ok()?;
            let failing: u64 = checked
                .groups
                .iter()
                .filter(|group| group.column.as_ref() == Some(&name))
                .map(|group| group.cells)
                .sum();
            let feedback = if failing == 0 {
                Ok("Every cell fits.".into())
            } else {
                Err(format!("{} would fail.", plural(failing, "cell")))
            };
            reply(move |app| {
                app.dialog
                    .iter_mut()
                    .for_each(|dialog| dialog.feedback = Some(feedback.clone()))
            })
        });
    }

    /// Takes a difference into the entry, or leaves its field out, or its column.
    fn settle_difference(&mut self, accept: bool) {
        let Some((subject, difference)) = self
            .subject
            .as_ref()
            .and_then(|subject| Some((subject, subject.difference()?)))
        else {
            return;
        };
        let mut entry = subject.entry_to_edit();
        match (difference, accept) {
            (Difference::New { field, .. }, true) => match subject
                .profile()
                .and_then(|profile| profile.fields.get(*field))
            {
                Some(profile) => difference.accept(&mut entry, profile.sql_type()),
                None => {
                    return self.complain(
                        "The column's type is still being worked out from the whole file.",
                    );
                }
            },
            (_, true) => difference.accept(&mut entry, SqlType::LONG_TEXT),
            (Difference::New { name, .. } | Difference::Renamed { name, .. }, false) => {
                entry.ignore.push(name.clone())
            }
            (Difference::Missing { column }, false) => {
                entry.columns.retain(|own| own.name != *column)
            }
        }
        crate::control::validate(&entry)
            .map(|()| self.edit(entry.clone()))
            .unwrap_or_else(|flaw| self.complain(flaw.problem));
    }

    /// Splits the fixed-width column at the ruler's mark, or joins the two that meet there.
    fn toggle_boundary(&mut self) {
        let Some((subject, view)) = self
            .subject
            .as_ref()
            .and_then(|subject| Some((subject, subject.view()?)))
        else {
            return;
        };
        let (mut entry, mark, text) = (
            subject.entry_to_edit(),
            subject.grid.mark,
            SqlType::nvarchar(Length::Of(200)),
        );
        let longest = subject
            .grid
            .window
            .rows
            .iter()
            .map(|row| row.raw.chars().count())
            .max()
            .unwrap_or(0);
        if entry
            .fields()
            .next()
            .is_none_or(|first| first.width.is_none())
        {
            let widths = view.layout.dialect.widths().unwrap_or(vec![longest.max(1)]);
            entry.columns = widths
                .iter()
                .enumerate()
                .map(|(index, width)| Column {
                    width: Some(*width),
                    ..Column::new(format!("column{}", index + 1), text)
                })
                .collect();
            entry.header = entry.header.or(Some(
                view.layout.has_header && view.layout.dialect.widths().is_some(),
            ));
        }
        let (mut start, mut previous) = (0, None);
        for index in 0..entry.columns.len() {
            let Some(width) = entry.columns[index].width else {
                continue;
            };
            match previous {
                Some(previous) if start == mark => {
                    entry.columns.remove(index);
                    let joined: &mut Column = &mut entry.columns[previous];
                    joined.width = joined.width.map(|own| own + width);
                    break;
                }
                _ if (start + 1..start + width).contains(&mark) => {
                    let new = Column {
                        width: Some(start + width - mark),
                        from: None,
                        ..Column::for_field(&format!("column{}", index + 2), text, &entry.columns)
                    };
                    entry.columns[index].width = Some(mark - start);
                    entry.columns.insert(index + 1, new);
                    break;
                }
                _ => (start, previous) = (start + width, Some(index)),
            }
        }
        crate::control::validate(&entry)
            .map(|()| self.edit(entry.clone()))
            .unwrap_or_else(|flaw| self.complain(flaw.problem));
    }

    fn ask_option(&mut self) {
        let Some(subject) = &self.subject else { return };
        let (entry, (key, meaning, choices)) = (
            subject.entry_to_edit(),
            Entry::OPTIONS[subject.options.index],
        );
        let prompt = Prompt::new(&edit::option(&entry, key), move |app, typed| {
            edit::with_option(&entry, key, typed, folder_of(&app.config.control))
                .map(|entry| app.edit(entry))
        });
        let choices = choices
            .iter()
            .map(|choice| ((*choice).to_owned(), String::new()));
        self.ask(
            key,
            vec![format!("{meaning}. Leave it empty for the default.")],
            prompt.offering(choices),
        );
    }

    pub(super) fn edit_toml(&mut self) {
        if self.screen == Screen::Entries {
            return self.edit_saved_entry();
        }
        let Some(entry) = self.subject.as_ref().map(Subject::entry_to_edit) else {
            return;
        };
        self.show_editor(
            format!("Entry {}", entry.name()),
            &edit::text_of(&entry),
            move |app, text| {
                edit::with_text(&entry, text, folder_of(&app.config.control))
                    .map(|entry| app.edit(entry))
            },
        );
    }
}
