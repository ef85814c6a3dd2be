//! The Raw view: the lines as written, under a ruler on which fixed-width boundaries are set.

use super::boundaries;
use super::lines::Lines;
use crate::console::dialog::Refusal;
use crate::console::keys::{Keys, Move, Place, Priority, bind};
use crate::console::screens::files::subject::Subject;
use crate::console::widgets::{Canvas, Spot, Theme};
use crate::plan::view::Row;
use crate::source::Kind;
use ratatui::prelude::*;

/// The ruler has a number at each of these characters, and a tick at each half.
const RULER_STEP: usize = 10;

#[derive(Default)]
pub struct Raw {
    /// The character that the ruler marks.
    mark: usize,
    /// The first character that is shown.
    left: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    ToggleBoundary,
}

pub const KEYS: Keys<Action> = Keys {
    place: Place::Raw,
    bindings: &[bind(
        "|",
        Action::ToggleBoundary,
        "Set or clear a fixed-width boundary at the ruler's mark",
    )
    .hint("boundary", Priority::Low)],
};

/// Without ruler and line numbers, and with the rows that the preview shows.
pub fn draw_beside_preview(
    canvas: &mut Canvas,
    area: Rect,
    focused: bool,
    lines: &Lines,
    subject: &Subject,
) {
    let [title, _, body] = split(area);
    canvas.line(title, [Span::styled("As written", Style::new().bold())]);
    let edges = edges_of(subject);
    for (index, line) in lines.cursor.shown(lines.rows().len()).zip(body.rows()) {
        let is_selected = focused && index == lines.cursor.index;
        let text = tinted(&lines.rows()[index], is_selected, &edges, canvas.theme);
        canvas.line(line, text.take(area.width.into()));
        canvas.clickable(line, Spot::DetailRow(index));
    }
}

impl Raw {
    pub fn go(&mut self, step: Move) {
        if step == Move::Left {
            self.mark = self.mark.saturating_sub(1);
        } else {
            self.mark += 1;
        }
    }

    pub fn act(&self, action: Action, lines: &Lines, subject: &mut Subject) -> Result<(), Refusal> {
        match action {
            Action::ToggleBoundary => {
                let Some(view) = subject.view() else {
                    return Ok(());
                };
                let lengths = lines.rows().iter().map(|row| row.raw.chars().count());
                let mut entry = subject.entry_with_columns();
                boundaries::make_fixed_width(&mut entry, &view.layout, lengths.max().unwrap_or(0));
                boundaries::toggle(&mut entry.columns, self.mark);
                subject.edit_columns(entry)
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
        let theme = canvas.theme;
        let [numbers, ticks, body] = split(area);
        let indent = Span::raw(" ".repeat(lines.gutter_width()));
        let room = usize::from(area.width).saturating_sub(lines.gutter_width());
        self.left = self
            .left
            .min(self.mark)
            .max((self.mark + 1).saturating_sub(room));
        let edges = edges_of(subject);

        canvas.line(
            numbers,
            [
                indent.clone(),
                Span::styled(self.numbers(room), theme.faint),
            ],
        );
        let mut spans = vec![indent];
        for place in self.left..self.left + room {
            spans.push(self.tick(place, &edges, focused, theme));
        }
        canvas.line(ticks, spans);

        let length = lines.rows().len();
        for (index, line) in lines
            .cursor
            .scroll(body.height.into(), length)
            .zip(body.rows())
        {
            let is_selected = focused && index == lines.cursor.index;
            let text = tinted(&lines.rows()[index], is_selected, &edges, theme);
            let mut spans = vec![lines.gutter(index, focused, theme)];
            spans.extend(text.skip(self.left).take(room));
            canvas.line(line, spans);
            canvas.clickable(line, Spot::DetailRow(index));
        }
    }

    /// Each number ends at the character that it counts.
    fn numbers(&self, room: usize) -> String {
        let steps = self.left / RULER_STEP..=(self.left + room) / RULER_STEP;
        let numbers: String = steps
            .map(|step| format!("{:>RULER_STEP$}", (step + 1) * RULER_STEP))
            .collect();
        let start = self.left % RULER_STEP;
        numbers[start..start + room].to_owned()
    }

    fn tick(&self, place: usize, edges: &[usize], focused: bool, theme: Theme) -> Span<'static> {
        if focused && place == self.mark {
            Span::styled("▼", theme.accent)
        } else if edges.contains(&place) {
            Span::styled("┌", theme.accent)
        } else if (place + 1).is_multiple_of(RULER_STEP / 2) {
            Span::styled("╷", theme.faint)
        } else {
            Span::styled("·", theme.faint)
        }
    }
}

/// Two rows above the lines, so that they are level with the preview's.
fn split(area: Rect) -> [Rect; 3] {
    area.layout(&Layout::vertical([
        Constraint::Length(1),
        Constraint::Length(1),
        Constraint::Fill(1),
    ]))
}

/// Where each fixed-width column starts, and where the last one ends. A delimited file has none.
fn edges_of(subject: &Subject) -> Vec<usize> {
    let Some(widths) = subject.view().and_then(|view| view.layout.dialect.widths()) else {
        return Vec::new();
    };
    let mut edges = vec![0];
    let mut end = 0;
    for width in widths {
        end += width;
        edges.push(end);
    }
    edges
}

/// A span for each character, with every other fixed-width column tinted.
fn tinted(
    row: &Row,
    is_selected: bool,
    edges: &[usize],
    theme: Theme,
) -> impl Iterator<Item = Span<'static>> {
    let style = if matches!(row.kind, Kind::Skipped(_)) {
        theme.faint
    } else if is_selected {
        Style::new().bold()
    } else {
        Style::new()
    };
    row.raw.chars().enumerate().map(move |(place, character)| {
        let column = edges.partition_point(|edge| *edge <= place);
        if column > 0 && column % 2 == 0 {
            Span::styled(character.to_string(), style.patch(theme.accent))
        } else {
            Span::styled(character.to_string(), style)
        }
    })
}
