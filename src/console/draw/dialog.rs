//! The dialog over the panes.

use super::Spot;
use super::paint::{Canvas, Rows, widest, wrapped};
use crate::console::App;
use crate::console::cursor::Cursor;
use crate::console::dialog::Kind;
use ratatui::prelude::*;
use ratatui::widgets::Clear;

impl App {
    pub(super) fn draw_dialog(&mut self, canvas: &mut Canvas, screen: Rect) {
        let (theme, Some(dialog)) = (self.theme, &mut self.dialog) else {
            return;
        };
        let is_large = matches!(dialog.kind, Kind::Page { .. } | Kind::Editor { .. });
        let width = screen
            .width
            .saturating_sub(if is_large { 2 } else { 6 })
            .min(if is_large { 110 } else { 76 });
        let style_of = |line: &String| {
            if line.starts_with("! ") {
                theme.notable
            } else {
                Style::new()
            }
        };
        let lines: Vec<_> = dialog
            .lines
            .iter()
            .map(|line| (line.clone(), style_of(line)))
            .collect();
        let feedback: Vec<_> = dialog
            .feedback
            .iter()
            .map(|text| {
                text.clone()
                    .map_or_else(|problem| (problem, theme.bad), |fine| (fine, theme.good))
            })
            .collect();
        let height_of = |texts: &[(String, Style)]| {
            texts
                .iter()
                .map(|(text, _)| wrapped(text, usize::from(width) - 4).len() as u16)
                .sum::<u16>()
        };
        let (body, keys) = match &dialog.kind {
            Kind::Confirm { verb, .. } => (0, format!("y {verb}   Esc back")),
            Kind::Prompt(prompt) if prompt.matching().is_empty() => {
                (1, "Enter done   Esc back".into())
            }
            Kind::Prompt(prompt) => (
                1 + prompt.matching().len().min(8) as u16,
                "↑↓ choose   Tab complete   Enter done   Esc back".into(),
            ),
            Kind::Page { rows, .. } => (rows.len().min(500) as u16, "↑↓ scroll   Esc back".into()),
            Kind::Editor { .. } => (40, "Ctrl-S apply   Esc back".into()),
        };
        let (top, bottom) = (
            height_of(&lines) + u16::from(!lines.is_empty()),
            height_of(&feedback),
        );
        let height = (top + body + bottom + 3).min(screen.height - 1);
        let area = Rect {
            x: (screen.width - width) / 2,
            y: (screen.height - height) / if is_large { 2 } else { 3 },
            width,
            height,
        };
        canvas.buffer.set_style(screen, theme.faint);
        Clear.render(area, canvas.buffer);
        let inner = canvas
            .pane(area, true, &dialog.title, "")
            .inner(Margin::new(1, 0));
        let [top, body, bottom, footer] = inner.layout(&Layout::vertical([
            Constraint::Max(top),
            Constraint::Fill(1),
            Constraint::Length(bottom),
            Constraint::Length(1),
        ]));
        canvas.paragraph(top, &lines);
        canvas.paragraph(bottom, &feedback);
        let key = |hint: &str| {
            hint.split_once(' ').map(|(key, does)| {
                [
                    Span::styled(key.to_owned(), theme.accent.bold()),
                    Span::raw(format!(" {does}   ")),
                ]
            })
        };
        canvas.line(footer, keys.split("   ").filter_map(key).flatten());
        match &mut dialog.kind {
            Kind::Confirm { .. } => {}
            Kind::Prompt(prompt) => {
                let [input, list] = body.layout(&Layout::vertical([
                    Constraint::Length(1),
                    Constraint::Fill(1),
                ]));
                canvas.line(input, [Span::styled("› ", theme.accent)]);
                prompt.input.render(
                    Rect {
                        x: input.x + 2,
                        width: input.width - 2,
                        ..input
                    },
                    canvas.buffer,
                );
                let (choices, mut cursor) = (
                    prompt.matching(),
                    Cursor {
                        index: prompt.chosen.unwrap_or(0),
                        ..Cursor::default()
                    },
                );
                let first = widest(
                    choices.iter().map(|(choice, _)| choice),
                    1,
                    usize::from(width) - 16,
                );
                for (index, row) in cursor
                    .window(list.height.into(), choices.len())
                    .zip(list.rows())
                {
                    let ((choice, meaning), is_chosen) =
                        (choices[index], prompt.chosen == Some(index));
                    let choice = format!(
                        "{} {}  ",
                        if is_chosen { '>' } else { ' ' },
                        super::paint::pad(choice, first, false)
                    );
                    canvas.line(row, [Span::raw(choice), Span::styled(meaning, theme.faint)]);
                    is_chosen.then(|| canvas.select(row, true));
                }
            }
            Kind::Page { rows, cursor } => {
                let column = |index: usize| {
                    widest(
                        rows.iter().filter_map(|row| row.get(index)),
                        1,
                        usize::from(width) * (2 + index) / 8,
                    )
                };
                let headings = [("", column(0)), ("", column(1)), ("", 0)];
                canvas.table(
                    body,
                    &headings,
                    Rows {
                        length: rows.len(),
                        cursor,
                        focused: false,
                        spot: Spot::List,
                    },
                    |index| {
                        let style = |column: usize, cell: &str| {
                            if cell.starts_with('✗') {
                                theme.bad
                            } else {
                                [theme.accent, Style::new().bold(), Style::new()][column.min(2)]
                            }
                        };
                        rows[index]
                            .iter()
                            .enumerate()
                            .map(|(column, cell)| Span::styled(cell.clone(), style(column, cell)))
                            .collect()
                    },
                );
            }
            Kind::Editor { text, .. } => text.render(body, canvas.buffer),
        }
    }
}
