//! The Preview: the file's rows as columns, with the cells that fail marked.

use super::grid::{Arrangement, Grid, NARROWEST};
use super::lines::Lines;
use crate::console::context::Context;
use crate::console::dialog::{CellToCorrect, Dialog};
use crate::console::keys::{Keys, Move, Obstacle, Place, Priority, bind};
use crate::console::request::Requests;
use crate::console::screens::files::correction;
use crate::console::screens::files::subject::Subject;
use crate::console::widgets::{Canvas, Note, Theme, Tone};
use crate::ledger::Load;
use crate::load::is_source_of;
use crate::plan::view::{Cell, Row, View, Wanted};
use crate::words::count;
use ratatui::prelude::*;

/// How much wider or narrower one key makes a column.
const WIDTH_STEP: usize = 4;
/// The names and the types.
const HEADING_ROWS: u16 = 2;

#[derive(Default)]
pub struct Preview {
    arrangement: Arrangement,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    ShowRecord,
    NextFailure,
    ToggleConverted,
    Correct,
    Freeze,
    Hide,
    ShowAll,
    Widen,
    Narrow,
    CopyCell,
}

pub const KEYS: Keys<Action> = Keys {
    place: Place::Preview,
    bindings: &[
        bind(
            "Enter",
            Action::ShowRecord,
            "Show the record, a field to a line",
        )
        .hint("record", Priority::Medium),
        bind("]", Action::NextFailure, "Go to the next failing cell")
            .hint("next bad", Priority::Low),
        bind(
            "v",
            Action::ToggleConverted,
            "Show cells as written, or as converted",
        )
        .hint("values", Priority::Low),
        bind(
            "e",
            Action::Correct,
            "Correct the cell; the file stays as it is",
        )
        .writes(),
        bind(
            "z",
            Action::Freeze,
            "Freeze the columns up to this one, or thaw them",
        ),
        bind("-", Action::Hide, "Hide the column"),
        bind("+", Action::ShowAll, "Show all columns"),
        bind(">", Action::Widen, "Widen the column"),
        bind("<", Action::Narrow, "Narrow the column"),
        bind("y", Action::CopyCell, "Copy the cell"),
    ],
};

pub fn obstacle(action: Action, load: Option<&Load>) -> Obstacle {
    if action == Action::Correct {
        correction::obstacle(load)
    } else {
        None
    }
}

impl Preview {
    pub fn column(&self) -> usize {
        self.arrangement.selected
    }

    pub fn show_column(&mut self, column: usize) {
        self.arrangement.selected = column;
        self.arrangement.hidden.remove(&column);
    }

    pub fn go(&mut self, step: Move, subject: &Subject) {
        let next = if step == Move::Left {
            self.shown_before()
        } else {
            self.shown_after(headings_of(subject).len())
        };
        self.arrangement.selected = next.unwrap_or(self.column());
    }

    pub fn act(
        &mut self,
        action: Action,
        lines: &Lines,
        subject: &Subject,
        load: Option<&Load>,
        context: &Context,
        requests: &mut Requests,
    ) {
        let column = self.column();
        let arrangement = &mut self.arrangement;
        match action {
            Action::ToggleConverted => arrangement.shows_converted = !arrangement.shows_converted,
            Action::Freeze if arrangement.frozen == 0 => arrangement.frozen = column + 1,
            Action::Freeze => arrangement.frozen = 0,
            Action::ShowAll => arrangement.hidden.clear(),
            Action::Hide => self.hide(subject),
            Action::Widen => self.set_width(self.width(lines, subject) + WIDTH_STEP),
            Action::Narrow => self.set_width(self.width(lines, subject).saturating_sub(WIDTH_STEP)),
            Action::NextFailure => match lines.selected().and_then(|row| next_failure(row, column))
            {
                Some(failing) => self.show_column(failing),
                None => lines.find(Wanted::Failure, subject, requests),
            },
            Action::CopyCell => {
                if let Some(cell) = self.cell(lines) {
                    requests.copy(&cell.text);
                }
            }
            Action::ShowRecord => {
                if let Some(row) = lines.selected() {
                    requests.open(record_dialog(row, &headings_of(subject)));
                }
            }
            Action::Correct => {
                if let Some(cell) = self.cell_to_correct(lines, subject, load, context) {
                    requests.open(correction::dialog(subject, cell));
                }
            }
        }
    }

    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        area: Rect,
        focused: bool,
        lines: &mut Lines,
        subject: &Subject,
    ) {
        let headings = headings_of(subject);
        if headings.is_empty() {
            canvas.message(area, &[Note::faint("The file has no rows.")]);
            return;
        }
        let [grid_area, about] = area.layout(&Layout::vertical([
            Constraint::Fill(1),
            Constraint::Length(focused.into()),
        ]));
        self.arrangement.selected = self.column().min(headings.len() - 1);
        let length = lines.rows().len();
        lines
            .cursor
            .scroll(grid_area.height.saturating_sub(HEADING_ROWS).into(), length);
        let grid = Grid {
            arrangement: &self.arrangement,
            lines,
            subject,
            headings: &headings,
        };
        self.arrangement.left = grid.draw(canvas, grid_area, focused);

        let mut spans = vec![Span::styled(
            self.describe_place(headings.len()),
            canvas.theme.faint,
        )];
        if let Some(cell) = self.cell(lines) {
            spans.push(describe_cell(cell, canvas.theme));
        }
        canvas.line(about, spans);
    }

    fn cell<'a>(&self, lines: &'a Lines) -> Option<&'a Cell> {
        lines.selected()?.cells.get(self.column())
    }

    fn shown_before(&self) -> Option<usize> {
        (0..self.column()).rfind(|column| !self.arrangement.hidden.contains(column))
    }

    fn shown_after(&self, columns: usize) -> Option<usize> {
        (self.column() + 1..columns).find(|column| !self.arrangement.hidden.contains(column))
    }

    /// The last column that is shown stays.
    fn hide(&mut self, subject: &Subject) {
        let neighbour = self
            .shown_after(headings_of(subject).len())
            .or(self.shown_before());
        if let Some(neighbour) = neighbour {
            self.arrangement.hidden.insert(self.column());
            self.arrangement.selected = neighbour;
        }
    }

    fn width(&self, lines: &Lines, subject: &Subject) -> usize {
        let grid = Grid {
            arrangement: &self.arrangement,
            lines,
            subject,
            headings: &headings_of(subject),
        };
        grid.width_of(self.column())
    }

    fn set_width(&mut self, width: usize) {
        self.arrangement
            .widths
            .insert(self.column(), width.max(NARROWEST));
    }

    /// `None` on a field that no column takes.
    fn cell_to_correct(
        &self,
        lines: &Lines,
        subject: &Subject,
        load: Option<&Load>,
        context: &Context,
    ) -> Option<CellToCorrect> {
        let load = load?;
        let item = subject.editing.item();
        Some(CellToCorrect {
            part: load
                .sources
                .iter()
                .position(|source| is_source_of(&context.config, source, item))?,
            load: load.clone(),
            line: lines.selected()?.line,
            column: subject.columns().get(self.column())?.clone(),
            old: self.cell(lines)?.text.clone(),
        })
    }

    fn describe_place(&self, columns: usize) -> String {
        let mut text = format!(" {}/{columns}", self.column() + 1);
        if !self.arrangement.hidden.is_empty() {
            text += &format!(", {} hidden", self.arrangement.hidden.len());
        }
        if self.arrangement.shows_converted {
            text += ", as converted";
        }
        text + "  "
    }
}

fn headings_of(subject: &Subject) -> Vec<String> {
    subject.view().map(View::headings).unwrap_or_default()
}

fn next_failure(row: &Row, after: usize) -> Option<usize> {
    (after + 1..row.cells.len()).find(|column| row.cells[*column].value.is_err())
}

fn describe_cell(cell: &Cell, theme: Theme) -> Span<'_> {
    let text = &cell.text;
    match &cell.value {
        Err((cause, expected)) => Span::styled(
            format!("{}: {text}", cause.reason(Some(*expected))),
            theme.bad,
        ),
        Ok(Some(value)) if value == text => Span::raw(value),
        Ok(Some(value)) => Span::raw(format!("\"{text}\" → {value}")),
        Ok(None) => Span::raw(format!("\"{text}\" → NULL")),
    }
}

fn record_dialog(row: &Row, headings: &[String]) -> Dialog {
    let title = format!("Line {}", count(row.line));
    if row.cells.is_empty() {
        let fault = row.fault.as_ref().map(Note::plain);
        return Dialog::page(title, Vec::new())
            .noting(fault)
            .saying(&row.raw);
    }
    let mut rows = vec![[
        Note::new("Column", Tone::Accent),
        Note::new("As written", Tone::Strong),
        Note::plain("As loaded"),
    ]];
    for (name, cell) in headings.iter().zip(&row.cells) {
        let remark = if cell.is_corrected {
            " (corrected)"
        } else {
            ""
        };
        let loaded = match &cell.value {
            Ok(value) => Note::plain(value.as_deref().unwrap_or("NULL")),
            Err((cause, expected)) => Note::bad(format!("✗ {}", cause.reason(Some(*expected)))),
        };
        rows.push([
            Note::new(name, Tone::Accent),
            Note::new(format!("{}{remark}", cell.text), Tone::Strong),
            loaded,
        ]);
    }
    Dialog::page(title, rows)
}
