//! The lower pane of the Files screen: its tabs, and the way from a key or a reply to the right view.

use super::subject::Subject;
use super::views::errors::{self, Errors};
use super::views::lines::{self, Lines};
use super::views::mapping::{self, Mapping};
use super::views::options::{self, Options};
use super::views::preview::{self, Preview};
use super::views::raw::{self, Raw};
use super::views::sql::Sql;
use super::views::tabs::{self, Tab};
use super::views::types;
use crate::console::context::Context;
use crate::console::dialog::Refusal;
use crate::console::jobs::{Found, ViewReply};
use crate::console::keys::{Commands, Move};
use crate::console::request::{Request, Requests};
use crate::console::screens::review;
use crate::console::widgets::{Canvas, Note};
use crate::ledger::Load;
use ratatui::prelude::*;

/// From this width the raw lines stand beside the preview.
const WIDE: u16 = 150;

#[derive(Default)]
pub struct Detail {
    pub tab: Tab,
    /// The rows that both the preview and the raw view show.
    pub lines: Lines,
    preview: Preview,
    raw: Raw,
    mapping: Mapping,
    pub errors: Errors,
    options: Options,
    sql: Sql,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    Lines(lines::Action),
    Preview(preview::Action),
    Raw(raw::Action),
    Types(types::Action),
    Mapping(mapping::Action),
    Errors(errors::Action),
    Review(review::Action),
    Options(options::Action),
}

impl Detail {
    /// Starts every view afresh for another file. The tab stays.
    pub fn reset(&mut self, requests: &mut Requests) {
        self.errors.pane.forget(requests);
        *self = Self {
            tab: self.tab,
            ..Self::default()
        };
    }

    pub fn commands(&self, subject: &Subject, load: Option<&Load>) -> Commands<Action> {
        let mut commands = Commands::new();
        match self.tab {
            Tab::Preview => {
                commands.add(&types::KEYS, Action::Types, |_| subject.needs_entry());
                commands.add(&preview::KEYS, Action::Preview, |action| {
                    preview::obstacle(action, load)
                });
                commands.add(&lines::KEYS, Action::Lines, |_| None);
            }
            Tab::Raw => {
                commands.add(&raw::KEYS, Action::Raw, |_| None);
                commands.add(&lines::KEYS, Action::Lines, |_| None);
            }
            Tab::Mapping => {
                commands.add(&mapping::KEYS, Action::Mapping, |action| {
                    self.mapping.obstacle(action, subject)
                });
                commands.add(&types::KEYS, Action::Types, |_| subject.needs_entry());
            }
            Tab::Errors => {
                commands.add(&errors::KEYS, Action::Errors, |action| {
                    self.errors.obstacle(action, subject, load)
                });
                commands.add(&review::KEYS, Action::Review, |action| {
                    self.errors.pane.obstacle(action)
                });
            }
            Tab::Entry => commands.add(&options::KEYS, Action::Options, |_| None),
            Tab::Sql => {}
        }
        commands
    }

    pub fn act(
        &mut self,
        action: Action,
        subject: &mut Subject,
        load: Option<&Load>,
        context: &Context,
        requests: &mut Requests,
    ) -> Result<(), Refusal> {
        match action {
            Action::Lines(action) => self.lines.act(action, subject, requests),
            Action::Preview(action) => {
                self.preview
                    .act(action, &self.lines, subject, load, context, requests)
            }
            Action::Raw(action) => self.raw.act(action, &self.lines, subject)?,
            Action::Types(action) => {
                types::act(action, self.selected_column(subject), subject, requests)?
            }
            Action::Mapping(action) => self.mapping.act(action, subject, requests)?,
            Action::Errors(action) => {
                if let Some(cell) = self.errors.act(action, subject, load, context, requests)? {
                    self.tab = Tab::Preview;
                    self.go_to(cell.line, cell.column);
                }
            }
            Action::Review(action) => self.errors.pane.act(action, requests),
            Action::Options(action) => self.options.act(action, subject, requests),
        }
        Ok(())
    }

    pub fn go(&mut self, step: Move, subject: &Subject) {
        let is_sideways = matches!(step, Move::Left | Move::Right);
        match self.tab {
            Tab::Preview if is_sideways => self.preview.go(step, subject),
            Tab::Raw if is_sideways => self.raw.go(step),
            Tab::Preview | Tab::Raw => self.lines.go(step),
            Tab::Mapping => self.mapping.go(step, subject),
            Tab::Errors => self.errors.go(step, subject),
            Tab::Entry => self.options.go(step),
            Tab::Sql => self.sql.go(step),
        }
    }

    /// Closes what is open inside the view. Returns whether there was anything.
    pub fn go_back(&mut self) -> bool {
        let has_open_group = self.tab == Tab::Errors && self.errors.pane.has_open_group();
        if has_open_group {
            self.errors.pane.close_group();
        }
        has_open_group
    }

    pub fn click_row(&mut self, row: usize) {
        match self.tab {
            Tab::Preview | Tab::Raw => self.lines.cursor.index = row,
            Tab::Mapping => self.mapping.cursor.index = row,
            Tab::Errors => self.errors.pane.click(row),
            Tab::Entry => self.options.cursor.index = row,
            Tab::Sql => self.sql.cursor.index = row,
        }
    }

    pub fn click_cell(&mut self, row: usize, column: usize) {
        self.click_row(row);
        self.preview.show_column(column);
    }

    pub fn follow(
        &mut self,
        subject: &mut Subject,
        load: Option<&Load>,
        context: &Context,
        requests: &mut Requests,
    ) {
        self.lines.follow(subject, requests);
        self.errors.pane.follow(load, &context.config, requests);
        if self.tab == Tab::Errors {
            self.errors.follow_fixes(subject, context, requests);
        }
        if self.tab == Tab::Mapping {
            subject.follow_profile(requests);
        }
    }

    pub fn take(&mut self, reply: ViewReply, requests: &mut Requests) {
        match reply {
            ViewReply::Window(window) => self.lines.show(window),
            ViewReply::Searched(Found::At { line, column }) => {
                self.go_to(line, Some(column));
                requests.push(Request::Unsay);
            }
            ViewReply::Searched(Found::NoMatch) => requests.say("Not found."),
            ViewReply::Searched(Found::NoFailure) => requests.say("No cell fails."),
            ViewReply::FixMeasured { fix, cleared } => self.errors.fixes.measured(fix, cleared),
        }
    }

    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        area: Rect,
        focused: bool,
        subject: Option<&Subject>,
        load: Option<&Load>,
        context: &Context,
    ) {
        let inner = canvas.pane(area, focused, "", "");
        let errors = subject.map_or(0, |subject| self.errors.count(subject));
        tabs::draw(canvas, area, self.tab, subject, errors);
        let Some(subject) = subject else { return };
        match (self.tab, &subject.opened) {
            // The options are the way to make an unreadable file readable.
            (Tab::Entry, _) => self.options.draw(canvas, inner, focused, subject),
            (_, None) => canvas.message(inner, &[Note::faint("Reading…")]),
            (_, Some(Err(problem))) => {
                let notes = [
                    Note::bad(format!("{} {problem}", subject.editing.item().label())),
                    Note::faint("Entry has the options that change how a file is read."),
                ];
                canvas.message(inner, &notes);
            }
            (Tab::Preview, _) => self.draw_preview(canvas, inner, focused, subject),
            (Tab::Raw, _) => self
                .raw
                .draw(canvas, inner, focused, &mut self.lines, subject),
            (Tab::Mapping, _) => self.mapping.draw(canvas, inner, focused, subject),
            (Tab::Errors, _) => self.errors.draw(canvas, inner, focused, subject, load),
            (Tab::Sql, _) => self
                .sql
                .draw(canvas, inner, focused, subject, load, context),
        }
    }

    fn go_to(&mut self, line: u64, column: Option<usize>) {
        self.lines.go_to(line);
        if let Some(column) = column {
            self.preview.show_column(column);
        }
    }

    /// The name of the table's column that the cursor is on, in the preview or the mapping.
    fn selected_column(&self, subject: &Subject) -> Option<String> {
        let column = if self.tab == Tab::Preview {
            subject.columns().get(self.preview.column())
        } else {
            self.mapping.selected_column(subject)
        };
        Some(column?.staged.name.clone())
    }

    fn draw_preview(&mut self, canvas: &mut Canvas, area: Rect, focused: bool, subject: &Subject) {
        if area.width < WIDE {
            self.preview
                .draw(canvas, area, focused, &mut self.lines, subject);
            return;
        }
        let [left, rule, right] = area.layout(&Layout::horizontal([
            Constraint::Fill(2),
            Constraint::Length(2),
            Constraint::Fill(1),
        ]));
        for row in rule.rows() {
            canvas.line(row, [Span::styled("│", canvas.theme.faint)]);
        }
        self.preview
            .draw(canvas, left, focused, &mut self.lines, subject);
        raw::draw_beside_preview(canvas, right, focused, &self.lines, subject);
    }
}
