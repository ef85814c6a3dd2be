//! Draws the preview's columns: which of them fit, how wide each is, and their cells.

use super::lines::Lines;
use crate::console::screens::files::subject::Subject;
use crate::console::widgets::text::{Align, pad, widest};
use crate::console::widgets::{Canvas, Spot, Theme};
use crate::convert::SqlType;
use crate::plan::view::{Cell, Row};
use crate::source::Kind;
use ratatui::prelude::*;
use std::collections::{HashMap, HashSet};

pub const NARROWEST: usize = 3;
const WIDEST_VALUE: usize = 28;
const WIDEST_HEADING: usize = 24;
/// A cell on each side of a column.
const PADDING: usize = 2;

/// How the operator has arranged the columns.
#[derive(Default)]
pub struct Arrangement {
    pub selected: usize,
    /// The first column that scrolls, as last drawn.
    pub left: usize,
    /// How many columns stay where they are.
    pub frozen: usize,
    pub hidden: HashSet<usize>,
    pub widths: HashMap<usize, usize>,
    pub shows_converted: bool,
}

pub struct Grid<'a> {
    pub arrangement: &'a Arrangement,
    pub lines: &'a Lines,
    pub subject: &'a Subject,
    pub headings: &'a [String],
}

struct Visible {
    column: usize,
    width: usize,
}

impl Grid<'_> {
    /// As the operator set it, or else as wide as the rows in the window need.
    pub fn width_of(&self, column: usize) -> usize {
        if let Some(width) = self.arrangement.widths.get(&column) {
            return *width;
        }
        let heading = self.headings.get(column).cloned().unwrap_or_default();
        let sql_type = self.type_of(column).map(String::from).unwrap_or_default();
        let mut width = widest([heading, sql_type], NARROWEST, WIDEST_HEADING);
        for cell in self
            .lines
            .rows()
            .iter()
            .filter_map(|row| row.cells.get(column))
        {
            let text = widest([self.text_of(cell)], 0, WIDEST_VALUE);
            width = width.max(text + mark_of(cell).chars().count());
        }
        width
    }

    /// Draws the names, the types and the rows that the cursor shows. Returns the first column that scrolls.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect, focused: bool) -> usize {
        for (index, line) in self
            .lines
            .cursor
            .shown(self.lines.rows().len())
            .zip(area.rows().skip(2))
        {
            let mut spans = vec![self.lines.gutter(index, focused, canvas.theme)];
            spans.extend(whole_record(&self.lines.rows()[index], canvas.theme));
            canvas.line(line, spans);
            canvas.clickable(line, Spot::DetailRow(index));
        }
        let gutter = self.lines.gutter_width();
        let room = usize::from(area.width).saturating_sub(gutter);
        let mut columns = self.frozen_columns(room);
        let left = self.first_scrolling(room_taken(&columns), room);
        self.add_scrolling_columns(&mut columns, left, room);
        let mut x = area.x + gutter as u16;
        for visible in columns {
            let width = (visible.width + PADDING) as u16;
            self.draw_column(
                canvas,
                Rect { x, width, ..area }.intersection(area),
                &visible,
                focused,
            );
            x += width;
        }
        left
    }

    fn type_of(&self, column: usize) -> Option<SqlType> {
        Some(self.subject.columns().get(column)?.staged.sql_type)
    }

    fn text_of<'a>(&self, cell: &'a Cell) -> &'a str {
        match &cell.value {
            Ok(None) => "∅",
            Ok(Some(value)) if self.arrangement.shows_converted => value,
            Ok(Some(_)) | Err(_) => &cell.text,
        }
    }

    fn is_shown(&self, column: usize) -> bool {
        !self.arrangement.hidden.contains(&column)
    }

    fn width_within(&self, column: usize, room: usize) -> usize {
        self.width_of(column).min(room.saturating_sub(PADDING))
    }

    fn frozen_columns(&self, room: usize) -> Vec<Visible> {
        let frozen = 0..self.arrangement.frozen.min(self.headings.len());
        let shown = frozen.filter(|column| self.is_shown(*column));
        let visible = |column| Visible {
            column,
            width: self.width_within(column, room),
        };
        shown
            .take(room / (NARROWEST + PADDING))
            .map(visible)
            .collect()
    }

    /// Scrolls no further than it takes for the selected column to be whole.
    fn first_scrolling(&self, frozen_room: usize, room: usize) -> usize {
        let Arrangement {
            selected,
            left,
            frozen,
            ..
        } = *self.arrangement;
        let left = left.min(selected).max(frozen);
        let mut needed = frozen_room;
        for column in (left..=selected)
            .rev()
            .filter(|column| self.is_shown(*column))
        {
            needed += self.width_within(column, room) + PADDING;
            if needed > room {
                return (column + 1).min(selected);
            }
        }
        left
    }

    fn add_scrolling_columns(&self, columns: &mut Vec<Visible>, left: usize, room: usize) {
        for column in (left..self.headings.len()).filter(|column| self.is_shown(*column)) {
            let free = room.saturating_sub(room_taken(columns));
            if free < NARROWEST + PADDING {
                return;
            }
            let width = self.width_within(column, free);
            columns.push(Visible { column, width });
        }
    }

    fn draw_column(&self, canvas: &mut Canvas, area: Rect, visible: &Visible, focused: bool) {
        let theme = canvas.theme;
        let column = visible.column;
        let sql_type = self.type_of(column);
        let is_selected = focused && column == self.arrangement.selected;
        let is_number = sql_type.is_some_and(|sql_type| sql_type.is_number());
        let align = if is_number { Align::Right } else { Align::Left };
        let edge = if column + 1 == self.arrangement.frozen {
            '│'
        } else {
            ' '
        };
        let padded = |text: &str, style| {
            [Span::styled(
                format!(" {}{edge}", pad(text, visible.width, align)),
                style,
            )]
        };

        let [name, type_name, body] = area.layout(&Layout::vertical([
            Constraint::Length(1),
            Constraint::Length(1),
            Constraint::Fill(1),
        ]));
        let name_style = if is_selected {
            theme.accent
        } else {
            Style::new()
        };
        canvas.line(name, padded(&self.headings[column], name_style.bold()));
        match sql_type {
            Some(sql_type) => canvas.line(type_name, padded(&sql_type.to_string(), theme.faint)),
            None if self.subject.plan().is_some() => {
                canvas.line(type_name, padded("new", theme.notable))
            }
            None => canvas.line(type_name, padded("", theme.notable)),
        }
        let rows = self.lines.rows();
        for (row, line) in self.lines.cursor.shown(rows.len()).zip(body.rows()) {
            let Some(cell) = rows[row].cells.get(column) else {
                continue;
            };
            let mut style = style_of(cell, theme);
            if is_selected && row == self.lines.cursor.index {
                style = style.not_dim().reversed();
            }
            canvas.line(
                line,
                padded(&format!("{}{}", mark_of(cell), self.text_of(cell)), style),
            );
            canvas.clickable(line, Spot::DetailCell { row, column });
        }
    }
}

fn room_taken(columns: &[Visible]) -> usize {
    columns.iter().map(|visible| visible.width + PADDING).sum()
}

fn mark_of(cell: &Cell) -> &'static str {
    if cell.value.is_err() {
        "✗ "
    } else if cell.is_corrected {
        "✎ "
    } else {
        ""
    }
}

fn style_of(cell: &Cell, theme: Theme) -> Style {
    match cell.value {
        Err(_) => theme.bad,
        Ok(_) if cell.is_corrected => theme.notable,
        Ok(None) => theme.faint,
        Ok(Some(_)) => Style::new(),
    }
}

/// A record that has no cells is shown as written, after the reason.
fn whole_record(row: &Row, theme: Theme) -> Vec<Span<'_>> {
    if let Kind::Skipped(skip) = row.kind {
        let reason = Span::styled(format!(" skipped {}  ", skip.name()), theme.faint.italic());
        vec![reason, Span::styled(&row.raw, theme.faint)]
    } else if let Some(fault) = &row.fault {
        vec![
            Span::styled(format!(" ✗ {fault}  "), theme.bad),
            Span::raw(&row.raw),
        ]
    } else {
        Vec::new()
    }
}
