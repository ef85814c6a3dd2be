//! The review: errors by group and by cell, the fixes on offer, and corrections.

use super::App;
use super::app::{Screen, Tab};
use super::cursor::Cursor;
use super::dialog::Prompt;
use super::keys::{Action, Move};
use super::lanes::{Lane, reply};
use crate::analysis::fixes::{self, Fix, Trouble};
use crate::convert::{DateOrder, DecimalMark, Question, Topic};
use crate::error::Error;
use crate::ledger::{CellError, ErrorGroup, Load};
use crate::load::view::{Row, View};
use crate::load::{self, Hold, Review, Session};
use crate::words::{count, same_name};
use std::io::Write;

/// How many errors are fetched at a time.
const PAGE: usize = 400;

#[derive(Default)]
pub(super) struct Errors {
    /// The load as it was when its review was asked for.
    asked: Option<Load>,
    pub review: Option<Review>,
    pub groups: Cursor,
    pub opened: Option<Opened>,
    /// The group that `fixes` are for.
    fixes_for: Option<ErrorGroup>,
    /// Each with how many errors it clears, once that is measured.
    pub fixes: Vec<(Fix, Option<i64>)>,
    pub chosen: usize,
}

/// The cells of one group, or of all.
#[derive(Default)]
pub(super) struct Opened {
    pub group: Option<usize>,
    pub length: usize,
    pub cursor: Cursor,
    page: (usize, Vec<CellError>),
    asked_page: Option<usize>,
    /// The records around the selected error.
    pub context: Vec<Row>,
    asked_context: Option<(usize, u64)>,
    view: Option<(usize, View)>,
}

impl Opened {
    pub fn error(&self, index: usize) -> Option<&CellError> {
        self.page.1.get(index.checked_sub(self.page.0)?)
    }
}

impl Errors {
    pub fn cursor_mut(&mut self) -> &mut Cursor {
        self.opened
            .as_mut()
            .map_or(&mut self.groups, |opened| &mut opened.cursor)
    }

    pub fn chosen_fix(&self) -> Option<&Fix> {
        self.fixes.get(self.chosen).map(|(fix, _)| fix)
    }
}

impl App {
    /// The staged load's groups, or else those that reading the whole file found.
    pub(super) fn groups(&self) -> &[ErrorGroup] {
        let checked = self
            .subject
            .as_ref()
            .and_then(|subject| subject.checked.as_ref()?.as_ref().ok());
        match (&self.errors.review, checked) {
            (Some(review), _) => &review.detail.groups,
            (None, Some(checked))
                if self.screen == Screen::Files && self.current_load().is_none() =>
            {
                &checked.groups
            }
            _ => &[],
        }
    }

    pub(super) fn holds(&self) -> &[Hold] {
        let checked = self
            .subject
            .as_ref()
            .filter(|_| self.screen == Screen::Files)
            .and_then(|subject| subject.checked.as_ref()?.as_ref().ok());
        self.errors
            .review
            .as_ref()
            .map(|review| &review.holds[..])
            .or(checked
                .and(self.subject.as_ref())
                .map(|subject| &subject.holds[..]))
            .unwrap_or(&[])
    }

    pub(super) fn question(&self) -> Option<&Question> {
        self.holds().iter().find_map(|hold| {
            if let Hold::Question(question) = hold {
                Some(question)
            } else {
                None
            }
        })
    }

    pub(super) fn follow_errors(&mut self) {
        let load = self
            .current_load()
            .filter(|load| load.state != crate::ledger::State::Staging);
        if load != self.errors.asked.as_ref() {
            let load = load.cloned();
            // A restaging is the same review to the operator.
            let is_restaged = load
                .as_ref()
                .zip(self.errors.asked.as_ref())
                .is_some_and(|(new, old)| new.files() == old.files());
            let groups = if is_restaged {
                self.errors.groups
            } else {
                Cursor::default()
            };
            self.errors = Errors {
                asked: load.clone(),
                groups,
                ..Errors::default()
            };
            self.lanes.cancel(Lane::Review);
            load.into_iter().for_each(|load| self.ask_review(load.id));
        }
        if self.shows_errors() {
            self.follow_page();
            self.follow_fixes();
        }
    }

    fn ask_review(&mut self, id: i64) {
        self.lanes.run(Lane::Review, move |worker| {
            let review = worker.with_session(|session| session.review(id));
            reply(move |app| match review {
                Ok(review) => app.show_review(review),
                Err(problem) => app.complain(problem),
            })
        });
    }

    /// A load that was staged with fixes of its own is shown, and restaged, with them.
    fn show_review(&mut self, review: Review) {
        if let Some(subject) = self
            .subject
            .as_mut()
            .filter(|_| self.screen == Screen::Files && review.load.state.is_open())
        {
            let editing = &mut subject.editing;
            let is_current = editing
                .saved
                .as_ref()
                .is_some_and(|saved| crate::load::fingerprint(saved) == review.detail.saved_entry);
            if let Some(saved) = editing.saved.clone().filter(|_| {
                is_current
                    && review.detail.is_edited
                    && !editing.is_changed()
                    && editing.redo.is_empty()
            }) {
                editing.set(crate::control::Entry {
                    origin: saved.origin.clone(),
                    format: saved.format.clone(),
                    ..review.detail.entry.clone()
                });
                (editing.widens, editing.is_staged) = (review.detail.widens, true);
                self.plan_again();
            }
        }
        self.errors.review = Some(review);
    }

    fn follow_page(&mut self) {
        let (Some(opened), Some(review)) = (&mut self.errors.opened, &self.errors.review) else {
            return;
        };
        let (id, group, start) = (
            review.load.id,
            opened.group,
            opened.cursor.index.saturating_sub(PAGE / 3) / (PAGE / 4) * (PAGE / 4),
        );
        if opened.asked_page.replace(start) != Some(start) {
            self.lanes.run(Lane::Page, move |worker| {
                let page = worker.with_session(|session| {
                    session
                        .ledger
                        .error_page(id, group, start as u64..(start + PAGE) as u64)
                });
                reply(move |app| {
                    match (
                        page,
                        app.errors
                            .opened
                            .as_mut()
                            .filter(|opened| opened.group == group),
                    ) {
                        (Ok(page), Some(opened))
                            if app
                                .errors
                                .review
                                .as_ref()
                                .is_some_and(|review| review.load.id == id) =>
                        {
                            opened.page = (start, page)
                        }
                        (Err(problem), _) => app.complain(problem),
                        _ => {}
                    }
                })
            });
        }
        let Some((part, line)) = opened
            .error(opened.cursor.index)
            .map(|error| (error.part, error.line))
        else {
            return;
        };
        let Some((source, layout)) = review
            .load
            .sources
            .get(part)
            .zip(review.detail.layouts.get(part))
        else {
            return;
        };
        if opened.asked_context.replace((part, line)) != Some((part, line)) {
            opened.view.take_if(|(own, _)| *own != part);
            let view = opened
                .view
                .get_or_insert_with(|| {
                    (
                        part,
                        View::new(
                            Session::source_of(&self.config, source),
                            layout.clone(),
                            None,
                        ),
                    )
                })
                .1
                .clone();
            self.lanes.run(Lane::Context, move |worker| {
                let mut rows = view
                    .window(line, 2, &worker.progress)
                    .map(|window| window.rows)
                    .unwrap_or_default();
                rows.truncate(rows.partition_point(|row| row.line <= line) + 1);
                reply(move |app| {
                    app.errors
                        .opened
                        .iter_mut()
                        .for_each(|opened| opened.context = rows.clone())
                })
            });
        }
    }

    fn follow_fixes(&mut self) {
        let index = self
            .errors
            .opened
            .as_ref()
            .map_or(Some(self.errors.groups.index), |opened| opened.group);
        let is_settled = |app: &Self| {
            app.screen == Screen::Files
                && !app.is_working()
                && app
                    .subject
                    .as_ref()
                    .is_some_and(|subject| matches!(subject.checked, Some(Ok(_))))
        };
        let group = index
            .and_then(|index| self.groups().get(index))
            .filter(|_| is_settled(self));
        if group == self.errors.fixes_for.as_ref() {
            return;
        }
        (self.errors.fixes_for, self.errors.fixes, self.errors.chosen) =
            (group.cloned(), Vec::new(), 0);
        let (Some(group), Some(subject)) = (&self.errors.fixes_for, &self.subject) else {
            return;
        };
        let Some(Ok(checked)) = &subject.checked else {
            return;
        };
        let ErrorGroup {
            cause,
            cells,
            expected,
            longest,
            places,
            ..
        } = *group;
        let trouble = Trouble {
            column: group.column.as_deref(),
            cause,
            cells,
            expected,
            examples: &group.examples,
            longest,
            places,
        };
        let suggested = fixes::suggest(&subject.entry_to_edit(), &trouble);
        let planners: Vec<_> = suggested
            .iter()
            .map(|fix| {
                (
                    fix.label.clone(),
                    subject.planner(fix.entry.clone(), fix.widens || subject.editing.widens),
                )
            })
            .collect();
        let (before, group) = (checked.groups.clone(), group.clone());
        self.errors.fixes = suggested.into_iter().map(|fix| (fix, None)).collect();
        self.lanes.run(Lane::Fixes, move |worker| {
            for (label, planner) in planners {
                let cleared = planner(&worker.progress)
                    .and_then(|mut plan| load::measure(&mut plan, &before, &worker.progress));
                worker.progress.check().ok()?;
                let (cleared, group) = (cleared.unwrap_or(0), group.clone());
                worker.messenger()(Box::new(move |app| {
                    if app.errors.fixes_for == Some(group) {
                        app.errors
                            .fixes
                            .iter_mut()
                            .filter(|(fix, _)| fix.label == label)
                            .for_each(|(_, effect)| *effect = Some(cleared));
                        app.errors
                            .fixes
                            .retain(|(_, effect)| effect.is_none_or(|cleared| cleared > 0));
                        app.errors.chosen = app
                            .errors
                            .chosen
                            .min(app.errors.fixes.len().saturating_sub(1));
                    }
                }));
            }
            None
        });
    }

    pub(super) fn act_on_errors(&mut self, action: Action) {
        let (groups, errors) = (self.groups().len(), &mut self.errors);
        let has_all_row = groups > 1 && errors.review.is_some();
        let error = errors
            .opened
            .as_ref()
            .and_then(|opened| opened.error(opened.cursor.index))
            .cloned();
        match (action, error) {
            (Action::Move(Move::Left), _) => errors.chosen = errors.chosen.saturating_sub(1),
            (Action::Move(Move::Right), _) => {
                errors.chosen = (errors.chosen + 1).min(errors.fixes.len().saturating_sub(1))
            }
            (Action::Move(step), _) => {
                let length = errors
                    .opened
                    .as_ref()
                    .map_or(groups + usize::from(has_all_row), |opened| opened.length);
                errors.cursor_mut().go(step, length);
            }
            (Action::Open, Some(error)) => {
                self.show_in_preview(error.part, error.line, error.column.as_deref())
            }
            (Action::Open, None) if self.screen == Screen::Files && self.question().is_some() => {
                self.ask_question()
            }
            (Action::Open, None) => self.open_group(),
            (Action::Fix | Action::FixAndSave, _) => self.offer_fix(action == Action::FixAndSave),
            (
                Action::Correct,
                Some(CellError {
                    part,
                    line,
                    column: Some(column),
                    value,
                    ..
                }),
            ) => self.ask_correction(part, line, column, value),
            (Action::Correct, _) => {
                self.complain("A whole record is mended in the rejects file, after the commit.")
            }
            (Action::CopyCell, error) => self.copy(error.map(|error| error.value)),
            (Action::CopyRow, Some(error)) => {
                let record = self
                    .errors
                    .opened
                    .iter()
                    .flat_map(|opened| &opened.context)
                    .find(|row| row.line == error.line)
                    .map(|row| row.raw.clone());
                self.copy(record);
            }
            (Action::Export, _) => self.ask_export(),
            _ => {}
        }
    }

    fn open_group(&mut self) {
        let (index, groups) = (self.errors.groups.index, self.groups());
        let length = groups
            .get(index)
            .map_or(groups.iter().map(|group| group.listed).sum(), |group| {
                group.listed
            }) as usize;
        match groups.get(index).cloned() {
            Some(group) if self.errors.review.is_none() => {
                self.show_in_preview(0, group.first_line, group.column.as_deref())
            }
            group => {
                self.errors.opened = Some(Opened {
                    group: group.map(|_| index),
                    length,
                    ..Opened::default()
                })
            }
        }
    }

    fn show_in_preview(&mut self, part: usize, line: u64, column: Option<&str>) {
        let source = self
            .current_load()
            .and_then(|load| load.sources.get(part))
            .cloned();
        let is_its_file = |item: &load::Item| {
            source
                .as_ref()
                .is_none_or(|source| item.is(&self.config, source))
        };
        if let Some(subject) = self
            .subject
            .as_mut()
            .filter(|subject| self.screen == Screen::Files && is_its_file(&subject.item))
        {
            let column = subject.view().and_then(|view| {
                view.headings()
                    .iter()
                    .position(|name| column.is_some_and(|column| same_name(name, column)))
            });
            subject.grid.go_to(line, column);
            self.tab = Tab::Preview;
        }
    }

    /// A fix that needs the table altered shows the statement first.
    fn offer_fix(&mut self, save: bool) {
        let (Some(fix), Some(subject)) = (self.errors.chosen_fix().cloned(), &self.subject) else {
            return;
        };
        let column = self
            .errors
            .fixes_for
            .as_ref()
            .and_then(|group| group.column.as_deref())
            .unwrap_or("");
        let widened = fix
            .entry
            .clone()
            .column_mut(column)
            .map(|column| column.sql_type)
            .filter(|_| fix.widens);
        match widened.and_then(|to| {
            crate::load::widening(&self.config, &subject.destination, &fix.entry, column, to)
        }) {
            Some(Ok(statement)) => {
                let lines = [
                    format!(
                        "{} has to change too. The commit will run:",
                        subject.destination.name
                    ),
                    String::new(),
                ];
                self.confirm(
                    fix.label.clone(),
                    lines
                        .into_iter()
                        .chain(statement.lines().map(String::from))
                        .collect(),
                    "go ahead",
                    move |app| {
                        app.subject
                            .iter_mut()
                            .for_each(|subject| subject.editing.widens = true);
                        app.apply_fix(fix.entry, save);
                    },
                );
            }
            Some(Err(problem)) => self.complain(problem),
            None => self.apply_fix(fix.entry, save),
        }
    }

    fn apply_fix(&mut self, entry: crate::control::Entry, save: bool) {
        self.edit(entry);
        match (save, self.config.read_only) {
            (_, true) => {}
            (true, _) => self.save_entry(Self::stage_selected),
            (false, _) => self.stage_selected(),
        }
    }

    pub(super) fn ask_question(&mut self) {
        if let Some(question) = self.question().cloned() {
            self.ask_about(question);
        }
    }

    /// Asks once, with examples, and saves the answer.
    pub(super) fn ask_about(&mut self, question: Question) {
        let read = |conventions| {
            let values: Vec<String> = question
                .examples
                .iter()
                .filter_map(|example| question.topic.spell(example, conventions))
                .collect();
            values.join(", ")
        };
        let date = |order| crate::convert::Conventions {
            date_order: Some(order),
            decimal_mark: None,
        };
        let number = |mark| crate::convert::Conventions {
            date_order: None,
            decimal_mark: Some(mark),
        };
        let answers = match question.topic {
            Topic::DateOrder => vec![
                ("Day first", date(DateOrder::Dmy)),
                ("Month first", date(DateOrder::Mdy)),
            ],
            Topic::YearPlace => vec![
                ("Year first", date(DateOrder::Ymd)),
                ("Day first", date(DateOrder::Dmy)),
                ("Month first", date(DateOrder::Mdy)),
            ],
            Topic::DecimalMark => vec![
                ("Decimal dot", number(DecimalMark::Dot)),
                ("Decimal comma", number(DecimalMark::Comma)),
            ],
        };
        let choices: Vec<_> = answers
            .iter()
            .map(|(label, conventions)| ((*label).to_owned(), read(*conventions)))
            .collect();
        let prompt = Prompt::picking(choices, move |app, picked| {
            let mut entry = app
                .subject
                .as_ref()
                .ok_or("The file has gone.")?
                .entry_to_edit();
            let answer = answers
                .iter()
                .find(|(label, _)| *label == picked)
                .map(|(_, conventions)| conventions.or(entry.conventions()))
                .unwrap_or_default();
            (entry.date_order, entry.decimal_mark) = (answer.date_order, answer.decimal_mark);
            app.apply_fix(entry, true);
            Ok(())
        });
        let lines = vec![
            format!(
                "{} can be read two ways: {}",
                question.column,
                question.examples.join(", ")
            ),
            "The answer is saved to the entry.".into(),
        ];
        self.ask("Which is meant?", lines, prompt);
    }

    pub(super) fn ask_correction(&mut self, part: usize, line: u64, column: String, old: String) {
        let Some(load) = self.current_load().cloned() else {
            return;
        };
        let Some(planned) = self.subject.as_ref().and_then(|subject| {
            subject
                .plan()?
                .own_columns()
                .iter()
                .find(|own| same_name(&own.staged.name, &column))
                .cloned()
        }) else {
            return self.complain("Correct one of these columns in Preview.");
        };
        let (title, sql_type) = (
            format!("{column} on line {}", count(line)),
            planned.staged.sql_type,
        );
        // What the prompt cannot show as it is must not be written back changed.
        let start = if crate::words::visible(&old) == old && !old.ends_with('…') {
            old.clone()
        } else {
            String::new()
        };
        let prompt = Prompt::new(&start, move |app, new| {
            planned
                .accepts(new)
                .map_err(|(cause, expected)| cause.reason(Some(expected)))?;
            let (load, column, old, new) =
                (load.clone(), column.clone(), old.clone(), new.to_owned());
            app.start_work(load.files(), move |session, _| {
                session
                    .correct(&load, part, line, &column, &old, &new)
                    .map(|()| None)
            });
            app.stage_selected();
            Ok(())
        });
        self.ask(
            title,
            vec![format!(
                "A value for {sql_type}. The file stays as it is; the ledger keeps the change."
            )],
            prompt.offering([]),
        );
    }

    fn ask_export(&mut self) {
        let Some(load) = self.current_load().cloned() else {
            return;
        };
        let prompt = Prompt::new(&format!("errors-{}.csv", load.id), move |app, path| {
            let (load, path) = (load.clone(), std::path::PathBuf::from(path));
            app.lanes.run(Lane::Errand, move |worker| {
                let failed = |error| Error::file(&path, error);
                let written = worker.with_session(|session| {
                    let mut file =
                        std::io::BufWriter::new(std::fs::File::create_new(&path).map_err(failed)?);
                    // Spreadsheets take a file without it for the local code page.
                    file.write_all("\u{FEFF}".as_bytes()).map_err(failed)?;
                    load::export_errors(session, &load, &mut |bytes| {
                        file.write_all(bytes).map_err(failed)
                    })?;
                    file.flush().map_err(failed)
                });
                reply(move |app| {
                    written
                        .map(|()| app.say(format!("Wrote {}.", path.display())))
                        .unwrap_or_else(|problem| app.complain(problem))
                })
            });
            Ok(())
        });
        self.ask(
            "Export errors",
            vec!["A new file, safe to open in a spreadsheet.".into()],
            prompt.offering([]),
        );
    }
}
