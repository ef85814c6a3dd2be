//! Puts the list, the selection and the lower pane together.

use super::answers::Answers;
use super::detail::{self, Detail};
use super::list::{self, FileList, Focus};
use super::selection::Selection;
use super::views::tabs::Tab;
use super::{actions, commit, question};
use crate::console::context::Context;
use crate::console::jobs::{About, FileReply, ReviewReply, Save, Work};
use crate::console::keys::{Commands, Move};
use crate::console::request::{Request, Requests};
use crate::console::screen_id::ScreenId;
use crate::console::screens::screen::Screen;
use crate::console::survey::Survey;
use crate::console::widgets::{Canvas, Spot, split_panes};
use crate::control::Entry;
use crate::error::Error;
use crate::ledger::{Load, State};
use crate::load::{Outcome, Report};
use crate::source::Source;
use ratatui::prelude::Rect;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Default)]
pub struct Files {
    list: FileList,
    selection: Selection,
    detail: Detail,
    in_detail: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    File(actions::Action),
    List(list::Action),
    Detail(detail::Action),
}

impl Files {
    pub fn commands(&self) -> Commands<Action> {
        let load = self.list.selected_load();
        let mut commands = Commands::new();
        match &self.selection.subject {
            Some(subject) if self.in_detail => {
                commands = self.detail.commands(subject, load).map(Action::Detail)
            }
            Some(_) | None => commands.add(&list::KEYS, Action::List, |action| {
                self.list.obstacle(action)
            }),
        }
        commands.add(&actions::KEYS, Action::File, |action| {
            actions::obstacle(action, &self.list, &self.selection)
        });
        let subject = self.selection.subject.as_ref();
        let is_ready = self
            .list
            .selected()
            .is_some_and(|file| self.list.is_ready(file));
        if load.is_none()
            || is_ready
            || subject.is_some_and(|subject| subject.editing.would_be_lost())
        {
            commands.promote(Action::File(actions::Action::Stage));
        }
        commands
    }

    pub fn act(&mut self, action: Action, context: &Context, requests: &mut Requests) {
        let Self {
            list,
            selection,
            detail,
            ..
        } = self;
        match action {
            Action::File(action) => {
                actions::act(action, list, selection, detail, context, requests)
            }
            Action::List(action) => {
                if list.act(action, context, requests) == Focus::Detail {
                    self.open_selected();
                }
            }
            Action::Detail(action) => {
                if let Some(subject) = &mut selection.subject
                    && let Err(refusal) =
                        detail.act(action, subject, list.selected_load(), context, requests)
                {
                    requests.complain(refusal);
                }
            }
        }
    }

    pub fn has_edits_to_lose(&self) -> bool {
        self.selection.has_edits_to_lose()
    }

    pub fn ask_database_again(&mut self) {
        if let Some(subject) = &mut self.selection.subject {
            subject.ask_database_again();
        }
    }

    pub fn await_reload(&mut self, path: Option<PathBuf>) {
        self.list.await_file(path);
        self.detail.tab = Tab::Errors;
    }

    pub fn commit_all(&mut self, loads: Vec<Load>, requests: &mut Requests) {
        self.list.clear_marks();
        requests.start(Work::CommitAll(loads));
    }

    /// Where the answers of dialogs about this file go.
    pub fn answers_for<'a>(&'a mut self, file: &'a Source) -> Answers<'a> {
        Answers {
            file,
            selection: &mut self.selection,
            lines: &mut self.detail.lines,
        }
    }

    /// A reply about a file that is no longer selected has been dropped before it gets here.
    pub fn take_reply(&mut self, reply: FileReply, context: &Context, requests: &mut Requests) {
        match (reply, &mut self.selection.subject) {
            (FileReply::Looks(looks), _) => self.list.looks.add(looks),
            (FileReply::Exists(path), _) => {
                self.list.await_file(Some(path.clone()));
                requests.push(Request::ListFile(path));
            }
            (_, None) => {}
            (FileReply::Subject(reply), Some(subject)) => subject.take(reply),
            (FileReply::View(reply), Some(_)) => self.detail.take(reply, requests),
            (FileReply::ReviewForCommit(review), Some(subject)) => {
                commit::offer(review, &subject.editing, requests)
            }
            (FileReply::AskBeforeDrafting { start, question }, Some(subject)) => {
                requests.push(Request::Unsay);
                requests.open(question::before_drafting(
                    subject.editing.item(),
                    &start,
                    &question,
                ));
            }
            (FileReply::Drafted(entry), Some(subject)) => {
                requests.say(format!(
                    "Drafted an entry for table {}. s saves it and stages the file.",
                    entry.table
                ));
                subject.editing.set(entry);
                if context.is_in_front(ScreenId::Files) {
                    self.open(Tab::Mapping);
                }
            }
        }
    }

    pub fn take_saved(
        &mut self,
        file: &Source,
        save: Save,
        saved: Result<Entry, Error>,
        context: &Context,
        requests: &mut Requests,
    ) {
        let saved = match saved {
            Ok(saved) => saved,
            Err(problem) => {
                requests.complain(format!("{problem}. u undoes your edits"));
                return;
            }
        };
        let control_file = context.config.control.file_name().unwrap_or_default();
        requests.say(format!(
            "Saved {} to {}.",
            saved.name(),
            control_file.display()
        ));
        if let Some(editing) = self.selection.editing_mut(file, &context.survey) {
            editing.mark_saved(&save.new, saved);
            if save.then_stage {
                editing.stage(context, requests);
            }
        }
    }

    /// Goes to the reason why the selected file is held, and asks the question that holds a file
    /// which was staged by itself. `work` is what the work that reports was about.
    pub fn take_report(
        &mut self,
        work: &About,
        report: Report,
        context: &Context,
        requests: &mut Requests,
    ) {
        if report.outcome != Outcome::Held {
            return;
        }
        let mut file_to_ask_about = None;
        // If the file is queued again, that staging has the last word.
        if let About::File(file) = work
            && context.activity.pieces_about(work) == 1
        {
            file_to_ask_about = Some(file.clone());
        }
        if let Some(subject) = &self.selection.subject
            && (report.sources.contains(&subject.source) || *work == subject.about())
            && self.is_watching_the_work(context)
        {
            file_to_ask_about = Some(subject.source.clone());
            let is_staged = report
                .load
                .as_ref()
                .is_some_and(|load| load.state.is_open());
            if is_staged {
                // The review says the same, and the status line then shows the counts.
                requests.push(Request::Unsay);
            }
            let differs = !is_staged && !subject.differences().is_empty();
            self.open(if differs { Tab::Mapping } else { Tab::Errors });
        }
        if let Some(question) = &report.question
            && let Some(file) = file_to_ask_about
            && let Some(listed) = context.survey.file(&file)
        {
            requests.open(question::dialog(&listed.item, question));
        }
    }

    /// Whether the operator seems to be waiting for the running work, and not busy with something else.
    fn is_watching_the_work(&self, context: &Context) -> bool {
        context.is_in_front(ScreenId::Files)
            && !context.activity.has_more_queued()
            && !self.list.has_marks()
    }

    fn open(&mut self, tab: Tab) {
        self.detail.tab = tab;
        self.in_detail = true;
    }

    /// Goes to the view that needs the operator, if one does.
    fn open_selected(&mut self) {
        let subject = self.selection.subject.as_ref();
        let load = self.list.selected_load();
        if load.is_some_and(|load| load.state == State::Held) {
            self.open(Tab::Errors);
        } else if subject.is_some_and(|subject| !subject.differences().is_empty()) {
            self.open(Tab::Mapping);
        } else if self.list.selected_setback().is_some() {
            self.open(Tab::Errors);
        } else {
            self.open(self.detail.tab);
        }
    }
}

impl Screen for Files {
    fn show_survey(&mut self, survey: Arc<Survey>) {
        self.list.show_survey(survey);
    }

    fn set_filter(&mut self, text: &str) {
        self.list.set_filter(text);
    }

    fn go(&mut self, step: Move) {
        match &self.selection.subject {
            Some(subject) if self.in_detail => self.detail.go(step, subject),
            Some(_) | None => self.list.go(step),
        }
    }

    fn can_go_back(&self) -> bool {
        self.in_detail || self.list.has_marks() || self.list.is_filtered()
    }

    fn go_back(&mut self) {
        if self.in_detail {
            self.in_detail = self.detail.go_back();
        } else {
            self.list.clear_marks();
            self.list.set_filter("");
        }
    }

    fn click(&mut self, spot: Spot) {
        match spot {
            Spot::ListRow(row) => self.list.click(row),
            Spot::Tab(index) => self.detail.tab = Tab::ALL[index],
            Spot::DetailRow(row) => self.detail.click_row(row),
            Spot::DetailCell { row, column } => self.detail.click_cell(row, column),
            Spot::Command(_) => {}
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, context: &Context) {
        let [upper, lower] = split_panes(area, self.list.length(), self.in_detail);
        let subject = self.selection.subject.as_ref();
        let edited = subject.and_then(|subject| subject.editing.entry());
        self.list
            .draw(canvas, upper, !self.in_detail, edited, context);
        self.detail.draw(
            canvas,
            lower,
            self.in_detail,
            subject,
            self.list.selected_load(),
            context,
        );
    }

    fn follow(&mut self, context: &Context, requests: &mut Requests) {
        self.list.follow(requests);
        let file = self.list.selected();
        if !self.selection.is_on(file.map(|file| &file.source)) {
            self.selection.select(file, context, requests);
            self.detail.reset(requests);
            // Keys that were meant for one file's review must not land on the next one's.
            self.in_detail = false;
        }
        if let Some(file) = file
            && let Some(subject) = &mut self.selection.subject
        {
            subject.follow(&file.item, context, requests);
            self.detail.errors.setback = self.list.selected_setback();
            self.detail
                .follow(subject, self.list.selected_load(), context, requests);
        }
    }

    fn leave(&mut self, requests: &mut Requests) {
        self.in_detail = false;
        self.detail.errors.pane.forget(requests);
    }

    fn is_in_detail(&self) -> bool {
        self.in_detail
    }

    fn focus(&mut self, spot: Spot) {
        let wants_detail = spot.is_in_detail().unwrap_or(self.in_detail);
        self.in_detail = wants_detail && self.selection.subject.is_some();
    }

    fn take_review(&mut self, reply: ReviewReply) {
        if let ReviewReply::Reviewed(review) = &reply
            && let Some(subject) = &mut self.selection.subject
        {
            subject.editing.adopt_fixes(review);
        }
        self.detail.errors.pane.take(reply);
    }

    fn summary(&self) -> String {
        let (Some(file), Some(subject)) = (self.list.selected(), &self.selection.subject) else {
            return String::new();
        };
        let summary = self
            .detail
            .errors
            .pane
            .summary()
            .or_else(|| subject.summary());
        summary
            .or_else(|| self.list.state_of(file).detail)
            .unwrap_or_default()
    }
}
