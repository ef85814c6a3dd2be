//! A table with a cursor. Only the rows on the screen are asked for, so its length costs nothing.

use super::canvas::{Canvas, Spot};
use super::cursor::Cursor;
use super::text::{Align, pad};
use super::theme::{Note, Theme};
use ratatui::prelude::*;

/// The cells between two columns.
const GAP: usize = 2;

pub struct Table<'a> {
    pub columns: &'a [Column],
    pub length: usize,
    pub cursor: &'a mut Cursor,
    pub focused: bool,
    /// What a click on a row means.
    pub spot: fn(usize) -> Spot,
}

pub struct Column {
    heading: &'static str,
    /// `None` takes the room that the others leave.
    width: Option<usize>,
    align: Align,
}

impl Column {
    pub fn left(heading: &'static str, width: usize) -> Self {
        Self {
            heading,
            width: Some(width),
            align: Align::Left,
        }
    }

    pub fn right(heading: &'static str, width: usize) -> Self {
        Self {
            align: Align::Right,
            ..Self::left(heading, width)
        }
    }

    pub fn rest(heading: &'static str) -> Self {
        Self {
            heading,
            width: None,
            align: Align::Left,
        }
    }
}

impl Table<'_> {
    pub fn draw(self, canvas: &mut Canvas, area: Rect, cells_of: impl Fn(usize) -> Vec<Note>) {
        let theme = canvas.theme;
        let mut lines = area.rows();
        let mut height = usize::from(area.height);
        let has_headings = self.columns.iter().any(|column| !column.heading.is_empty());
        if has_headings && let Some(line) = lines.next() {
            let headings = self
                .columns
                .iter()
                .map(|column| Note::faint(column.heading));
            canvas.line(line, self.spans("  ", headings.collect(), area, theme));
            height -= 1;
        }
        for (index, line) in self.cursor.scroll(height, self.length).zip(lines) {
            let is_selected = index == self.cursor.index;
            let marker = if is_selected { "> " } else { "  " };
            canvas.line(line, self.spans(marker, cells_of(index), area, theme));
            if is_selected {
                canvas.select(line, self.focused);
            }
            canvas.clickable(line, (self.spot)(index));
        }
    }

    fn spans(
        &self,
        marker: &'static str,
        cells: Vec<Note>,
        area: Rect,
        theme: Theme,
    ) -> Vec<Span<'static>> {
        let widths = self
            .columns
            .iter()
            .map(|column| column.width.unwrap_or(0) + GAP);
        let rest = usize::from(area.width).saturating_sub(widths.sum());
        let mut spans = vec![Span::raw(marker)];
        for (cell, column) in cells.iter().zip(self.columns) {
            let text = pad(&cell.text, column.width.unwrap_or(rest), column.align);
            spans.push(Span::styled(
                text + &" ".repeat(GAP),
                theme.style(cell.tone),
            ));
        }
        // Padding that ran over the edge would be cut with an ellipsis.
        if let Some(last) = spans.last_mut() {
            last.content = last.content.trim_end().to_owned().into();
        }
        spans
    }
}
