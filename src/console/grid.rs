//! Moving through the preview and the raw view of a file of any size.

use super::App;
use super::app::Tab;
use super::cursor::Cursor;
use super::dialog::Prompt;
use super::keys::{Action, Move};
use super::lanes::{Lane, reply};
use crate::load::view::{Cell, Row, View, Wanted, Window};
use crate::source::Kind;
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub(super) struct Grid {
    pub window: Window,
    /// Among the window's rows.
    pub cursor: Cursor,
    pub column: usize,
    /// The first column that scrolls, as last drawn.
    pub left: usize,
    pub frozen: usize,
    pub hidden: HashSet<usize>,
    pub widths: HashMap<usize, usize>,
    pub shows_converted: bool,
    /// The character that the raw view's ruler marks, and the first one shown.
    pub mark: usize,
    pub raw_left: usize,
    search: String,
    need: Need,
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
enum Need {
    /// The rows around the cursor.
    #[default]
    Around,
    Line(u64),
    Asked,
    Nothing,
}

impl Grid {
    pub fn row(&self) -> Option<&Row> {
        self.window.rows.get(self.cursor.index)
    }

    pub fn cell(&self) -> Option<&Cell> {
        self.row()?.cells.get(self.column)
    }

    pub fn read_again(&mut self) {
        if !matches!(self.need, Need::Line(_)) {
            self.need = Need::Around;
        }
    }

    pub fn go_to(&mut self, line: u64, column: Option<usize>) {
        (self.need, self.column) = (Need::Line(line), column.unwrap_or(self.column));
        self.hidden.remove(&self.column);
    }

    /// `line` is where to go; without one the cursor stays on its row and its place on the screen.
    fn show(&mut self, window: Window, line: Option<u64>) {
        let at = |line: u64| {
            window
                .rows
                .partition_point(|row| row.line <= line)
                .saturating_sub(1)
        };
        let first_data = || {
            window
                .rows
                .iter()
                .position(|row| !matches!(row.kind, Kind::Skipped(_)))
                .unwrap_or(0)
        };
        let above = if line.is_some() {
            self.cursor.page / 2
        } else {
            self.cursor.index - self.cursor.top.min(self.cursor.index)
        };
        let is_first = self.window.rows.is_empty() && line.is_none();
        self.cursor.index = line
            .or(self.row().map(|row| row.line))
            .map_or_else(first_data, at);
        self.cursor.top = if is_first {
            0
        } else {
            self.cursor.index.saturating_sub(above)
        };
        (self.window, self.need) = (window, Need::Nothing);
    }

    fn go(&mut self, step: Move, columns: usize, is_raw: bool) {
        let shown = |column: &usize| !self.hidden.contains(column);
        match step {
            Move::Left if is_raw => self.mark = self.mark.saturating_sub(1),
            Move::Right if is_raw => self.mark += 1,
            Move::Left => self.column = (0..self.column).rfind(shown).unwrap_or(self.column),
            Move::Right => {
                self.column = (self.column + 1..columns)
                    .find(shown)
                    .unwrap_or(self.column)
            }
            Move::First if !self.window.at_start => self.need = Need::Line(1),
            Move::Last if !self.window.at_end => self.need = Need::Line(u64::MAX),
            _ => self.cursor.go(step, self.window.rows.len()),
        }
    }
}

/// How many rows on either side of the cursor are kept.
fn reach(view: &View) -> usize {
    (30_000 / view.layout.width().max(1)).clamp(80, 300)
}

impl App {
    pub(super) fn follow_window(&mut self) {
        let Some(subject) = &mut self.subject else {
            return;
        };
        let Some(Ok(view)) = &subject.view else {
            return;
        };
        let (grid, margin) = (&mut subject.grid, reach(view) / 2);
        let (window, index) = (&grid.window, grid.cursor.index);
        let near_edge = (index < margin && !window.at_start)
            || (index + margin > window.rows.len() && !window.at_end);
        let line = match grid.need {
            Need::Line(line) => Some(line),
            Need::Around => None,
            Need::Nothing if near_edge => None,
            _ => return,
        };
        let (view, centre) = (
            view.clone(),
            line.or(grid.row().map(|row| row.line)).unwrap_or(1),
        );
        grid.need = Need::Asked;
        self.lanes.run(Lane::View, move |worker| {
            let window = view.window(centre, reach(&view), &worker.progress);
            reply(move |app| match (window, &mut app.subject) {
                (Ok(window), Some(subject)) => subject.grid.show(window, line),
                (Err(problem), _) => app.complain(problem),
                _ => {}
            })
        });
    }

    pub(super) fn act_on_grid(&mut self, action: Action) {
        let Some(subject) = &mut self.subject else {
            return;
        };
        let (headings, grid) = (
            subject.view().map(View::headings).unwrap_or_default(),
            &mut subject.grid,
        );
        let column = grid.column;
        match action {
            Action::Move(step) => grid.go(step, headings.len(), self.tab == Tab::Raw),
            Action::Converted => grid.shows_converted = !grid.shows_converted,
            Action::Freeze => grid.frozen = if grid.frozen == 0 { column + 1 } else { 0 },
            Action::Hide if grid.hidden.len() + 1 < headings.len() => {
                grid.hidden.insert(column);
                grid.column = (column..headings.len())
                    .chain((0..column).rev())
                    .find(|other| !grid.hidden.contains(other))
                    .unwrap_or(0);
            }
            Action::ShowAll => grid.hidden.clear(),
            Action::Wider | Action::Narrower => {
                let width = super::draw::column_width(subject, column, &headings);
                subject.grid.widths.insert(
                    column,
                    if action == Action::Wider {
                        width + 4
                    } else {
                        width.saturating_sub(4).max(3)
                    },
                );
            }
            Action::CopyCell => {
                let text = grid.cell().map(|cell| cell.text.clone());
                self.copy(text);
            }
            Action::CopyRow => {
                let text = grid.row().map(|row| row.raw.clone());
                self.copy(text);
            }
            Action::Search => {
                let prompt = Prompt::new("", |app, text| {
                    app.subject
                        .iter_mut()
                        .for_each(|subject| subject.grid.search = text.to_lowercase());
                    app.act_on_grid(Action::SearchAgain);
                    Ok(())
                });
                self.ask("Search", Vec::new(), prompt);
            }
            Action::SearchAgain if !grid.search.is_empty() => {
                let wanted = Wanted::Text(grid.search.clone());
                self.find(wanted);
            }
            Action::NextFailure => {
                match grid.row().and_then(|row| {
                    (column + 1..row.cells.len()).find(|other| row.cells[*other].value.is_err())
                }) {
                    Some(next) => grid.column = next,
                    None => self.find(Wanted::Failure),
                }
            }
            Action::GoTo => {
                let prompt = Prompt::new("", |app, text| {
                    let line = text
                        .replace([',', '_', ' '], "")
                        .parse()
                        .map_err(|_| "That is not a line number.")?;
                    app.subject
                        .iter_mut()
                        .for_each(|subject| subject.grid.go_to(line, None));
                    Ok(())
                });
                self.ask("Go to line", Vec::new(), prompt);
            }
            Action::Correct => {
                let own = subject.plan().map_or(0, |plan| plan.own_columns().len());
                let (grid, item) = (&subject.grid, subject.item.clone());
                let Some((line, text)) = grid
                    .row()
                    .zip(grid.cell())
                    .filter(|_| column < own)
                    .map(|(row, cell)| (row.line, cell.text.clone()))
                else {
                    return;
                };
                let part = self.current_load().and_then(|load| {
                    load.sources
                        .iter()
                        .position(|source| item.is(&self.config, source))
                });
                self.ask_correction(part.unwrap_or(0), line, headings[column].clone(), text);
            }
            Action::Open => self.show_record(&headings),
            _ => {}
        }
    }

    fn find(&mut self, wanted: Wanted) {
        let Some((view, grid)) = self
            .subject
            .as_ref()
            .and_then(|subject| Some((subject.view()?.clone(), &subject.grid)))
        else {
            return;
        };
        let after = grid.row().map_or(0, |row| row.line);
        self.say("Searching…");
        self.lanes.run(Lane::Trial, move |worker| {
            let found = view.find(&wanted, after, &worker.progress);
            reply(move |app| {
                match (
                    found,
                    app.subject
                        .as_mut()
                        .filter(|subject| subject.item.source() == view.source),
                ) {
                    (Ok(Some((line, column))), Some(subject)) => {
                        subject.grid.go_to(line, Some(column));
                        app.notice = None;
                    }
                    (Err(problem), _) => app.complain(problem),
                    _ => app.say(if wanted == Wanted::Failure {
                        "No cell fails."
                    } else {
                        "Not found."
                    }),
                }
            })
        });
    }

    fn show_record(&mut self, headings: &[String]) {
        let Some(row) = self.subject.as_ref().and_then(|subject| subject.grid.row()) else {
            return;
        };
        let field = |(name, cell): (&String, &Cell)| {
            let value = match &cell.value {
                Ok(value) => value.clone().unwrap_or("NULL".into()),
                Err((cause, expected)) => format!("✗ {}", cause.reason(Some(*expected))),
            };
            vec![
                name.clone(),
                format!(
                    "{}{}",
                    cell.text,
                    if cell.is_corrected {
                        " (corrected)"
                    } else {
                        ""
                    }
                ),
                value,
            ]
        };
        let heading = (!row.cells.is_empty()).then(|| {
            ["Column", "As written", "As loaded"]
                .map(String::from)
                .to_vec()
        });
        let rows = heading
            .into_iter()
            .chain(headings.iter().zip(&row.cells).map(field))
            .collect();
        let lines = if row.cells.is_empty() {
            row.fault.iter().chain([&row.raw]).cloned().collect()
        } else {
            Vec::new()
        };
        self.show_page(
            format!("Line {}", crate::words::count(row.line)),
            lines,
            rows,
        );
    }
}
