//! Draws a dialog over the dimmed panes.

use super::prompt::Prompt;
use super::state::{Alternative, Body, Dialog};
use crate::console::widgets::text::{Align, pad, widest, wrapped};
use crate::console::widgets::{Canvas, Column, Cursor, Note, Spot, Table};
use ratatui::prelude::*;
use ratatui::widgets::Clear;

const MOST_CHOICES: usize = 8;
const MOST_PAGE_ROWS: usize = 500;
const EDITOR_ROWS: u16 = 40;
/// The border and the row of keys.
const FRAME_ROWS: u16 = 3;
/// The border and a margin on each side.
const FRAME_COLUMNS: usize = 4;

pub fn draw(dialog: &mut Dialog, canvas: &mut Canvas, screen: Rect) {
    let is_large = matches!(dialog.body, Body::Page { .. } | Body::Editor { .. });
    let width = if is_large {
        (screen.width - 2).min(110)
    } else {
        (screen.width - 6).min(76)
    };
    let gap = u16::from(!dialog.lines.is_empty());
    let lines_height = height_of(&dialog.lines, width) + gap;
    let feedback_height = height_of(dialog.feedback.as_slice(), width);
    let wanted = lines_height + body_height(&dialog.body) + feedback_height + FRAME_ROWS;
    let height = wanted.min(screen.height - 1);
    let spare = screen.height - height;
    let area = Rect {
        x: (screen.width - width) / 2,
        y: if is_large { spare / 2 } else { spare / 3 },
        width,
        height,
    };

    canvas.buffer.set_style(screen, canvas.theme.faint);
    Clear.render(area, canvas.buffer);
    let inner = canvas.pane(area, true, &dialog.title, "");
    let [lines, body, feedback, keys] = inner.inner(Margin::new(1, 0)).layout(&Layout::vertical([
        Constraint::Max(lines_height),
        Constraint::Fill(1),
        Constraint::Length(feedback_height),
        Constraint::Length(1),
    ]));
    canvas.paragraph(lines, &dialog.lines);
    canvas.paragraph(feedback, dialog.feedback.as_slice());
    draw_keys(&dialog.body, canvas, keys);
    match &mut dialog.body {
        Body::Confirm { .. } => {}
        Body::Prompt(prompt) => draw_prompt(prompt, canvas, body),
        Body::Alternatives(alternatives) => draw_alternatives(alternatives, canvas, body),
        Body::Page { rows, cursor } => draw_page(rows, cursor, canvas, body),
        Body::Editor { text, .. } => {
            text.set_line_number_style(canvas.theme.faint);
            text.render(body, canvas.buffer);
        }
    }
}

fn height_of(notes: &[Note], dialog_width: u16) -> u16 {
    let room = usize::from(dialog_width) - FRAME_COLUMNS;
    let heights = notes.iter().map(|note| wrapped(&note.text, room).len());
    heights.sum::<usize>() as u16
}

fn body_height(body: &Body) -> u16 {
    match body {
        Body::Confirm { .. } => 0,
        Body::Prompt(prompt) => 1 + prompt.matching().len().min(MOST_CHOICES) as u16,
        Body::Alternatives(alternatives) => 2 * alternatives.len() as u16 + 1,
        Body::Page { rows, .. } => rows.len().min(MOST_PAGE_ROWS) as u16,
        Body::Editor { .. } => EDITOR_ROWS,
    }
}

fn draw_keys(body: &Body, canvas: &mut Canvas, area: Rect) {
    let mut keys = match body {
        Body::Confirm { verb, .. } => vec![("y", *verb)],
        Body::Prompt(prompt) if prompt.matching().is_empty() => vec![("Enter", "done")],
        Body::Prompt(_) => vec![("↑↓", "choose"), ("Tab", "complete"), ("Enter", "done")],
        Body::Alternatives(alternatives) if alternatives.len() == 2 => vec![("1 2", "answer")],
        Body::Alternatives(_) => vec![("1 2 …", "answer")],
        Body::Page { .. } => vec![("↑↓", "scroll")],
        Body::Editor { .. } => vec![("Ctrl-S", "apply")],
    };
    keys.push(("Esc", "back"));
    let mut spans = Vec::new();
    for (key, does) in keys {
        spans.push(Span::styled(key, canvas.theme.accent.bold()));
        spans.push(Span::raw(format!(" {does}   ")));
    }
    canvas.line(area, spans);
}

fn draw_prompt(prompt: &Prompt, canvas: &mut Canvas, area: Rect) {
    const LEAST_FOR_MEANING: usize = 12;
    let theme = canvas.theme;
    let [first, list] = area.layout(&Layout::vertical([
        Constraint::Length(1),
        Constraint::Fill(1),
    ]));
    let [mark, input] = first.layout(&Layout::horizontal([
        Constraint::Length(2),
        Constraint::Fill(1),
    ]));
    canvas.line(mark, [Span::styled("› ", theme.accent)]);
    prompt.input.render(input, canvas.buffer);

    let choices = prompt.matching();
    let names = choices.iter().map(|choice| &choice.name);
    let name_width = widest(names, 1, usize::from(area.width) - LEAST_FOR_MEANING);
    let mut cursor = Cursor {
        index: prompt.chosen.unwrap_or(0),
        ..Cursor::default()
    };
    for (index, row) in cursor
        .scroll(list.height.into(), choices.len())
        .zip(list.rows())
    {
        let is_chosen = prompt.chosen == Some(index);
        let marker = if is_chosen { '>' } else { ' ' };
        let name = pad(&choices[index].name, name_width, Align::Left);
        let meaning = Span::styled(&choices[index].meaning, theme.faint);
        canvas.line(row, [Span::raw(format!("{marker} {name}  ")), meaning]);
        if is_chosen {
            canvas.select(row, true);
        }
    }
}

fn draw_alternatives(alternatives: &[Alternative], canvas: &mut Canvas, area: Rect) {
    let key_style = canvas.theme.accent.bold();
    let mut lines = Vec::new();
    for (alternative, number) in alternatives.iter().zip(1..) {
        let key = Span::styled(format!("{number}  "), key_style);
        lines.push([key, Span::raw(&alternative.name).bold()]);
        lines.push([Span::raw("   "), Span::raw(&alternative.shows)]);
    }
    for (spans, row) in lines.into_iter().zip(area.rows()) {
        canvas.line(row, spans);
    }
}

fn draw_page(rows: &[[Note; 3]], cursor: &mut Cursor, canvas: &mut Canvas, area: Rect) {
    let width = usize::from(area.width) + FRAME_COLUMNS;
    let first = widest(rows.iter().map(|row| &row[0].text), 1, width / 4);
    let second = widest(rows.iter().map(|row| &row[1].text), 1, width * 3 / 8);
    let table = Table {
        columns: &[
            Column::left("", first),
            Column::left("", second),
            Column::rest(""),
        ],
        length: rows.len(),
        cursor,
        focused: false,
        spot: Spot::ListRow,
    };
    table.draw(canvas, area, |index| rows[index].to_vec());
}
