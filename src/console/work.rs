//! What changes the database: stage, commit, discard. One piece runs at a time, and the rest queue.

use super::App;
use super::app::{Screen, Tab};
use super::dialog::Prompt;
use super::files::FileRow;
use super::keys::Action;
use super::lanes::{Lane, reply};
use crate::control::{Match, Origin};
use crate::error::{Error, Result};
use crate::ledger::{Load, State};
use crate::load::{Consent, FileState, Goal, Hold, Item, Outcome, Report, Review, Session};
use crate::progress::Progress;
use crate::words::{list, plural};
use std::sync::Arc;

pub(super) struct Work {
    pub label: String,
    pub progress: Progress,
}

impl App {
    /// `work` may return something to say.
    pub(super) fn start_work(
        &mut self,
        label: String,
        work: impl FnOnce(&mut Session, &mut dyn FnMut(Report)) -> Result<Option<String>>
        + Send
        + 'static,
    ) {
        let progress = self.lanes.run(Lane::Work, move |worker| {
            let (tell, mut outcomes) = (worker.messenger(), Vec::new());
            let mut report = |report: Report| {
                outcomes.push(report.outcome);
                tell(Box::new(move |app| app.show_report(report)));
            };
            let done = worker
                .progress
                .check()
                .and_then(|()| worker.with_session(|session| work(session, &mut report)));
            reply(move |app| {
                app.work.pop_front();
                let with = |wanted: &[Outcome]| {
                    outcomes
                        .iter()
                        .filter(|outcome| wanted.contains(outcome))
                        .count()
                };
                match done {
                    Ok(Some(message)) => app.say(message),
                    Ok(None) if outcomes.len() > 1 => {
                        let (fine, others) = (
                            with(&[Outcome::Staged, Outcome::Committed]),
                            outcomes
                                .iter()
                                .filter(|outcome| outcome.needs_operator())
                                .count(),
                        );
                        let done = if with(&[Outcome::Committed]) > 0 {
                            "committed"
                        } else {
                            "staged; C commits them"
                        };
                        app.say(format!(
                            "{} {done}. {others} held.",
                            plural(fine as u64, "file")
                        ));
                    }
                    Ok(None) => {}
                    Err(Error::Cancelled) => app.say("Cancelled. The destination is as it was."),
                    Err(problem) => app.complain(problem),
                }
                app.refresh();
                app.ask_destination();
            })
        });
        self.work.push_back(Work { label, progress });
    }

    fn show_report(&mut self, report: Report) {
        self.survey.is_behind = true;
        let text = format!(
            "{} {}: {}",
            report.file,
            report.outcome.name(),
            report.message
        );
        let is_selected = self
            .subject
            .as_ref()
            .is_some_and(|subject| report.file.contains(&subject.item.label()))
            && self.screen == Screen::Files;
        match report.outcome {
            Outcome::Staged => self.say(format!("{text}. c commits it.")),
            Outcome::Committed => self.say(text),
            _ => self.complain(text),
        }
        if report.outcome == Outcome::Held
            && is_selected
            && self.dialog.is_none()
            && self.work.len() == 1
            && self.files.marked.is_empty()
        {
            let differs = self
                .subject
                .as_ref()
                .is_some_and(|subject| !subject.differences().is_empty())
                && report.load.is_none();
            (self.tab, self.in_detail) = (if differs { Tab::Mapping } else { Tab::Errors }, true);
            self.notice.take_if(|_| report.load.is_some());
            report
                .question
                .into_iter()
                .for_each(|question| self.ask_about(question));
        }
    }

    /// Only opens the database for writing if there is something to finish.
    pub(super) fn finish_earlier_runs(&mut self) {
        let is_unfinished = |load: &Load| {
            load.state == State::Staging || load.sources.iter().any(|source| source.is_pending)
        };
        if !self.config.read_only && self.survey.records.loads.iter().any(is_unfinished) {
            self.start_work("earlier loads".into(), |session, report| {
                session.finish_earlier_runs(report).map(|()| None)
            });
        }
    }

    pub(super) fn act_on_load(&mut self, action: Action) {
        let is_marked = |row: &FileRow| self.files.marked.contains(&self.item_of(*row).source());
        let (has_marks, rows) = (
            !self.files.marked.is_empty(),
            self.files.rows.iter().copied(),
        );
        match action {
            Action::Stage if !has_marks => self.stage_selected(),
            Action::Stage => self.stage_rows(rows.filter(is_marked).collect()),
            Action::StageAll => self.stage_rows(
                rows.filter(|row| self.state_of(*row).0 == FileState::Ready)
                    .collect(),
            ),
            Action::Commit if !has_marks => self.review_for_commit(),
            Action::Commit => self.commit_rows(rows.filter(is_marked).collect()),
            Action::CommitAll => self.commit_rows(rows.collect()),
            _ => {
                let Some(load) = self.current_load().cloned() else {
                    return;
                };
                let lines = vec![format!(
                    "The staged rows of {} are dropped. The file and the table stay as they are.",
                    load.files()
                )];
                self.confirm(
                    format!("Discard load {}", load.id),
                    lines,
                    "discard",
                    move |app| {
                        app.start_work(load.files(), move |session, _| {
                            session
                                .discard(load.id)
                                .map(|load| Some(format!("Discarded load {}.", load.id)))
                        });
                    },
                );
            }
        }
    }

    /// Stages the selected file as the console shows it, edits included. A draft is saved first.
    pub(super) fn stage_selected(&mut self) {
        let Some(subject) = &mut self.subject else {
            return;
        };
        let editing = &mut subject.editing;
        let Some(saved) = editing
            .saved
            .clone()
            .filter(|saved| saved.origin != Origin::Draft)
        else {
            return self.save_entry(Self::stage_selected);
        };
        editing.is_staged = true;
        let (edited, widens, listing) = (
            editing.entry.clone().filter(|_| editing.is_changed()),
            editing.widens,
            self.survey.listing.clone(),
        );
        let item = Item {
            matched: Match::One(saved),
            ..subject.item.clone()
        };
        self.start_work(item.label(), move |session, report| {
            session
                .restage(item, &listing.items, edited, widens, report)
                .map(|()| None)
        });
    }

    fn stage_rows(&mut self, rows: Vec<FileRow>) {
        if rows.is_empty() {
            return self.complain("No file is ready to be staged.");
        }
        // Whatever the list is sorted by, files load in name order.
        let mut rows = rows;
        rows.sort_by_key(|row| row.item);
        let editing = |item: &Item| {
            self.subject
                .as_ref()
                .filter(|subject| subject.item == *item)
                .map(|subject| &subject.editing)
                .or(self.parked.get(&item.label()))
        };
        if let Some(row) = rows
            .iter()
            .find(|row| editing(self.item_of(**row)).is_some_and(|editing| editing.would_be_lost()))
        {
            return self.complain(format!(
                "{} has unsaved edits: save them with w, or stage it alone.",
                self.item_of(*row).label()
            ));
        }
        let given = |item: &Item| {
            editing(item)
                .and_then(|editing| editing.saved.clone())
                .map_or(item.matched.clone(), |saved: Arc<_>| Match::One(saved))
        };
        let items: Vec<Item> = rows
            .iter()
            .map(|row| self.item_of(*row))
            .map(|item| Item {
                matched: given(item),
                ..item.clone()
            })
            .collect();
        let listing = self.survey.listing.clone();
        self.files.marked.clear();
        self.start_work(
            plural(items.len() as u64, "file"),
            move |session, report| {
                session
                    .run(items, &listing.items, Goal::Stage, report)
                    .map(|()| None)
            },
        );
    }

    fn commit_rows(&mut self, rows: Vec<FileRow>) {
        let mut loads: Vec<Load> = rows
            .iter()
            .filter_map(|row| self.load_of(*row))
            .filter(|load| load.state == State::Staged)
            .cloned()
            .collect();
        loads.sort_by(|a, b| crate::control::names::natural_order(&a.files(), &b.files()));
        loads.dedup_by_key(|load| load.id);
        if loads.is_empty() {
            return self.complain(
                "No load is staged without a hold. A held one is committed by itself, with c.",
            );
        }
        let line = |load: &Load| {
            format!(
                "{}: {} {} with {}",
                load.files(),
                load.mode.name(),
                load.table,
                plural(load.counts.staged, "row")
            )
        };
        let mut lines: Vec<String> = loads.iter().take(12).map(line).collect();
        lines.extend((loads.len() > 12).then(|| format!("and {} more", loads.len() - 12)));
        let title = plural(loads.len() as u64, "load");
        self.confirm(format!("Commit {title}"), lines, "commit", move |app| {
            app.files.marked.clear();
            app.start_work(title, move |session, report| {
                loads
                    .iter()
                    .try_for_each(|load| session.commit(load.id, Consent::default(), report))
                    .map(|()| None)
            });
        });
    }

    /// The confirmation is made from a fresh look at the destination.
    fn review_for_commit(&mut self) {
        let Some(id) = self.current_load().map(|load| load.id) else {
            return;
        };
        if self.is_working()
            && self.work.iter().any(|work| {
                self.subject
                    .as_ref()
                    .is_some_and(|subject| work.label == subject.item.label())
            })
        {
            return self.complain("The file is being worked on.");
        }
        if self
            .subject
            .as_ref()
            .is_some_and(|subject| subject.editing.would_be_lost())
        {
            return self.complain(
                "The entry was edited after staging: s stages the file as it is shown now.",
            );
        }
        self.lanes.run(Lane::Errand, move |worker| {
            let review = worker.with_session(|session| session.review(id));
            reply(move |app| {
                review
                    .map(|review| app.confirm_commit(review))
                    .unwrap_or_else(|problem| app.complain(problem))
            })
        });
    }

    fn confirm_commit(&mut self, review: Review) {
        let all = Consent {
            reviewed: true,
            rejects: true,
            again: true,
        };
        match review.holds.iter().find(|hold| !hold.is_lifted_by(all)) {
            Some(Hold::Question(question)) => return self.ask_about(question.clone()),
            Some(hold) => return self.complain(format!("It cannot be committed: {hold}")),
            None => {}
        }
        let Some(&Hold::Resend { load: earlier }) = review
            .holds
            .iter()
            .find(|hold| matches!(hold, Hold::Resend { .. }))
        else {
            return self.confirm_as_it_is(review);
        };
        let choices = [
            (
                format!("Take the place of load {earlier}"),
                "a corrected resend",
            ),
            (
                "Add its rows as well".into(),
                "another delivery of the same name",
            ),
        ];
        let lines = vec![format!(
            "{} was committed before, with other content, as load {earlier}.",
            review.load.files()
        )];
        let prompt = Prompt::picking(
            choices.map(|(choice, meaning)| (choice, meaning.into())),
            move |app, choice| {
                if choice.starts_with("Add") {
                    app.confirm_as_it_is(review.clone())
                } else {
                    app.start_reload(
                        earlier,
                        app.subject.as_ref().map(|subject| subject.item.clone()),
                    )
                }
                Ok(())
            },
        );
        self.ask("A resend", lines, prompt);
    }

    fn confirm_as_it_is(&mut self, review: Review) {
        let (load, holds) = (review.load.clone(), &review.holds);
        let mut lines = vec![format!(
            "Table {}: {}.",
            review.detail.entry.table,
            review.summary()
        )];
        lines.extend(
            (load.counts.rejected > 0)
                .then(|| "What is rejected goes beside the file in the archive.".to_owned()),
        );
        lines.extend(load.supersedes.map(|old| {
            format!("It takes the place of load {old}, and of any mended rejects of that load.")
        }));
        lines.extend((!review.corrections.is_empty()).then(|| {
            format!(
                "With {}.",
                plural(review.corrections.len() as u64, "correction")
            )
        }));
        let warnings = holds
            .iter()
            .filter(|hold| !matches!(hold, Hold::Rejects(_)))
            .map(Hold::to_string)
            .chain(review.oddities.iter().cloned());
        lines.extend(warnings.map(|warning| format!("! {warning}")));
        lines.extend(
            review
                .alterations
                .iter()
                .flat_map(|sql| sql.lines())
                .map(|sql| format!("! {sql}")),
        );
        // Only what was shown is agreed to; a hold that appears later still stops the commit.
        let shown = |consent: Consent| holds.iter().any(|hold| hold.is_lifted_by(consent));
        let none = Consent::default();
        let consent = Consent {
            reviewed: shown(Consent {
                reviewed: true,
                ..none
            }),
            rejects: true,
            again: shown(Consent {
                again: true,
                ..none
            }),
        };
        self.confirm(
            format!(
                "Commit {}",
                list(load.loaded().map(|source| source.label()))
            ),
            lines,
            "commit",
            move |app| {
                app.start_work(load.files(), move |session, report| {
                    session.commit(load.id, consent, report).map(|()| None)
                });
            },
        );
    }
}
