//! The list of loads, and the review of the selected one below it.

use super::describe;
use crate::console::context::Context;
use crate::console::dialog::{Decision, Dialog};
use crate::console::jobs::{About, Job, ReviewReply, Work};
use crate::console::keys::{Commands, Keys, Move, Obstacle, Place, Priority, bind, unless};
use crate::console::request::Requests;
use crate::console::screen_id::ScreenId;
use crate::console::screens::filter::Filter;
use crate::console::screens::reload;
use crate::console::screens::review::{self, ReviewPane};
use crate::console::screens::screen::Screen;
use crate::console::survey::Survey;
use crate::console::widgets::{Canvas, Cursor, Note, Spot, Table, split_panes};
use crate::ledger::Load;
use crate::words::plural;
use ratatui::prelude::Rect;
use std::sync::Arc;

/// From this width the list has room for years, entries and trends.
const WIDE: u16 = 110;

#[derive(Default)]
pub struct Loads {
    survey: Arc<Survey>,
    /// Places in the survey's loads, newest first.
    rows: Vec<usize>,
    cursor: Cursor,
    filter: Filter,
    review: ReviewPane,
    in_detail: bool,
    /// Only while it is shown does the selection stay on its load. Otherwise it is on the newest.
    is_shown: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    List(ListAction),
    Review(review::Action),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ListAction {
    Filter,
    Discard,
    OpenErrors,
    Reload,
    Undo,
}

pub const KEYS: Keys<ListAction> = Keys {
    place: Place::Loads,
    bindings: &[
        bind("/", ListAction::Filter, "Filter the list").hint("filter", Priority::Low),
        bind("x", ListAction::Discard, "Discard the staged load")
            .hint("discard", Priority::Low)
            .writes(),
        bind("Enter", ListAction::OpenErrors, "Go to the load's errors")
            .hint("errors", Priority::Medium),
        bind(
            "r",
            ListAction::Reload,
            "Stage the archived file again, by today's entry",
        )
        .hint("reload", Priority::Low)
        .writes(),
        bind("u", ListAction::Undo, "Remove the load's rows")
            .hint("undo", Priority::Low)
            .writes(),
    ],
};

pub fn undo_dialog(load: Load) -> Dialog {
    let title = format!("Undo load {}", load.id);
    let effect = format!(
        "Removes the {} that {} put into {}, and any mended rejects of it.",
        plural(load.effect.inserted, "row"),
        load.files(),
        load.table
    );
    Dialog::confirm(title, "undo", Decision::Start(Work::Undo(load))).saying(effect)
}

impl Loads {
    pub fn commands(&self) -> Commands<Action> {
        let mut commands = Commands::new();
        if self.in_detail {
            commands.add(&review::KEYS, Action::Review, |action| {
                self.review.obstacle(action)
            });
        } else {
            commands.add(&KEYS, Action::List, |action| self.obstacle(action));
        }
        commands
    }

    pub fn act(&mut self, action: Action, context: &Context, requests: &mut Requests) {
        match action {
            Action::List(action) => self.act_on_list(action, context, requests),
            Action::Review(action) => self.review.act(action, requests),
        }
    }

    fn selected(&self) -> Option<&Load> {
        let index = self.rows.get(self.cursor.index)?;
        Some(&self.survey.records.loads[*index])
    }

    fn obstacle(&self, action: ListAction) -> Obstacle {
        match (action, self.selected()) {
            (ListAction::Filter, _) | (ListAction::Reload | ListAction::Undo, Some(_)) => None,
            (_, None) => Some("No load is selected."),
            (ListAction::Discard, Some(load)) => {
                unless(load.state.is_open(), "The load is not staged.")
            }
            (ListAction::OpenErrors, Some(load)) => {
                unless(load.counts.rejected > 0, "The load has no errors.")
            }
        }
    }

    fn act_on_list(&mut self, action: ListAction, context: &Context, requests: &mut Requests) {
        match (action, self.selected()) {
            (ListAction::Filter, _) => requests.open(self.filter.dialog(ScreenId::Loads)),
            (_, None) => {}
            (ListAction::OpenErrors, Some(_)) => self.in_detail = true,
            (ListAction::Discard, Some(load)) => requests.open(review::discard_dialog(load)),
            (ListAction::Reload, Some(load)) => reload::start(load.id, None, context, requests),
            (ListAction::Undo, Some(load)) => {
                requests.run(About::Load(load.id), Job::CheckUndo(load.id))
            }
        }
    }

    fn rebuild(&mut self, survey: Arc<Survey>) {
        let selected = self.selected().map(|load| load.id);
        self.survey = survey;
        let loads = &self.survey.records.loads;
        self.rows = (0..loads.len()).rev().collect();
        if self.filter.is_set() {
            self.rows
                .retain(|index| self.filter.matches(&[&describe::words(&loads[*index])]));
        }
        self.cursor.index = 0;
        if self.is_shown {
            let is_selected = |index: &usize| Some(loads[*index].id) == selected;
            self.cursor.index = self.rows.iter().position(is_selected).unwrap_or(0);
        }
    }

    fn draw_list(&mut self, canvas: &mut Canvas, area: Rect) {
        let loads = &self.survey.records.loads;
        let title = plural(self.rows.len() as u64, "load");
        let inner = canvas.pane(area, !self.in_detail, &title, &self.filter.remark());
        if self.rows.is_empty() {
            let text = if loads.is_empty() {
                "No loads yet. On the Files screen (1), s stages a file and c commits it."
            } else {
                "No load matches the filter. Esc clears it."
            };
            canvas.message(inner, &[Note::faint(text)]);
            return;
        }
        let is_wide = inner.width >= WIDE;
        let table = Table {
            columns: &describe::columns(is_wide),
            length: self.rows.len(),
            cursor: &mut self.cursor,
            focused: !self.in_detail,
            spot: Spot::ListRow,
        };
        table.draw(canvas, inner, |index| {
            describe::cells(&loads[self.rows[index]], &self.survey, is_wide)
        });
    }

    fn draw_detail(&mut self, canvas: &mut Canvas, area: Rect, context: &Context) {
        let Some(load) = self.selected() else {
            canvas.pane(area, false, "", "");
            return;
        };
        let remark = format!("{} {}", load.entry, describe::trend(load, &self.survey));
        let mut room = canvas.pane(
            area,
            self.in_detail,
            &format!("Load {}", load.id),
            remark.trim(),
        );
        if !self.in_detail {
            let review = self.review.review();
            let corrections = review.map_or(&[][..], |review| &review.corrections);
            room = canvas.notes_above(room, &describe::facts(load, corrections, &context.config));
        }
        if load.counts.rejected > 0 {
            self.review.draw(canvas, room, self.in_detail);
        }
    }
}

impl Screen for Loads {
    fn show_survey(&mut self, survey: Arc<Survey>) {
        self.rebuild(survey);
    }

    fn set_filter(&mut self, text: &str) {
        self.filter = Filter::new(text);
        self.rebuild(self.survey.clone());
    }

    fn go(&mut self, step: Move) {
        if self.in_detail {
            self.review.go(step, &[]);
        } else {
            self.cursor.go(step, self.rows.len());
        }
    }

    fn can_go_back(&self) -> bool {
        self.in_detail || self.filter.is_set()
    }

    fn go_back(&mut self) {
        if !self.in_detail {
            self.set_filter("");
        } else if self.review.has_open_group() {
            self.review.close_group();
        } else {
            self.in_detail = false;
        }
    }

    fn click(&mut self, spot: Spot) {
        match spot {
            Spot::ListRow(index) => self.cursor.go_to(index, self.rows.len()),
            Spot::DetailRow(row) => self.review.click(row),
            Spot::Command(_) | Spot::Tab(_) | Spot::DetailCell { .. } => {}
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, context: &Context) {
        let [list, detail] = split_panes(area, self.rows.len(), self.in_detail);
        self.draw_list(canvas, list);
        self.draw_detail(canvas, detail, context);
    }

    fn follow(&mut self, context: &Context, requests: &mut Requests) {
        self.is_shown = true;
        let row = self.rows.get(self.cursor.index);
        let load = row.map(|index| &self.survey.records.loads[*index]);
        self.review.follow(load, &context.config, requests);
    }

    fn leave(&mut self, requests: &mut Requests) {
        self.is_shown = false;
        self.in_detail = false;
        self.review.forget(requests);
    }

    fn is_in_detail(&self) -> bool {
        self.in_detail
    }

    fn focus(&mut self, spot: Spot) {
        self.in_detail = spot.is_in_detail().unwrap_or(self.in_detail);
    }

    fn take_review(&mut self, reply: ReviewReply) {
        self.review.take(reply);
    }

    fn summary(&self) -> String {
        self.review.summary().unwrap_or_default()
    }
}
