//! The preview's columns, and the raw lines under their ruler.

use super::Spot;
use super::paint::{Canvas, Theme, pad, widest};
use crate::console::App;
use crate::console::subject::Subject;
use crate::load::view::{Cell, Row};
use crate::source::Kind;
use crate::words::count;
use ratatui::prelude::*;

fn type_of(subject: &Subject, column: usize) -> Option<crate::convert::SqlType> {
    subject
        .plan()?
        .own_columns()
        .get(column)
        .map(|column| column.staged.sql_type)
}

fn shown(cell: &Cell, converted: bool) -> &str {
    match &cell.value {
        Ok(None) => "∅",
        Ok(Some(value)) if converted => value,
        _ => &cell.text,
    }
}

pub(in crate::console) fn column_width(
    subject: &Subject,
    column: usize,
    headings: &[String],
) -> usize {
    let grid = &subject.grid;
    let cells = grid
        .window
        .rows
        .iter()
        .filter_map(|row| row.cells.get(column));
    let natural = || {
        let values = cells.map(|cell| {
            widest([shown(cell, grid.shows_converted)], 0, 28)
                + if cell.value.is_err() || cell.is_corrected {
                    2
                } else {
                    0
                }
        });
        let labels = [
            headings.get(column).cloned(),
            type_of(subject, column).map(String::from),
        ];
        values
            .max()
            .unwrap_or(0)
            .max(widest(labels.into_iter().flatten(), 3, 24))
    };
    grid.widths.get(&column).copied().unwrap_or_else(natural)
}

fn gutter(row: &Row, width: usize, selected: bool, theme: Theme) -> Span<'static> {
    let fails = row.fault.is_some() || row.cells.iter().any(|cell| cell.value.is_err());
    Span::styled(
        format!(
            "{}{:>width$} ",
            if selected { '>' } else { ' ' },
            count(row.line)
        ),
        if fails { theme.bad } else { theme.faint },
    )
}

/// A record that is not shown as cells.
fn whole(row: &Row, theme: Theme) -> Option<[Span<'_>; 2]> {
    match (row.kind, &row.fault) {
        (Kind::Skipped(skip), _) => Some([
            Span::styled(format!(" skipped {}  ", skip.name()), theme.faint.italic()),
            Span::styled(&row.raw, theme.faint),
        ]),
        (_, Some(fault)) => Some([
            Span::styled(format!(" ✗ {fault}  "), theme.bad),
            Span::raw(&row.raw),
        ]),
        _ => None,
    }
}

impl App {
    pub(super) fn draw_preview(&mut self, canvas: &mut Canvas, area: Rect) {
        let (theme, focused) = (self.theme, self.in_detail);
        let Some((subject, headings)) = self.subject.as_mut().and_then(|subject| {
            subject
                .view()
                .map(|view| view.headings())
                .map(|headings| (subject, headings))
        }) else {
            return;
        };
        if headings.is_empty() {
            return canvas.message(area, &[("The file has no rows.".into(), theme.faint)]);
        }
        let [names, types, body, about] = area.layout(&Layout::vertical([
            Constraint::Length(1),
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(focused.into()),
        ]));
        subject.grid.column = subject.grid.column.min(headings.len() - 1);
        let digits = subject
            .grid
            .window
            .rows
            .last()
            .map_or(1, |row| count(row.line).len());
        let room = usize::from(area.width).saturating_sub(digits + 2);
        let columns = visible_columns(subject, &headings, room);
        let range = subject
            .grid
            .cursor
            .window(body.height.into(), subject.grid.window.rows.len());
        let (grid, mut x) = (&subject.grid, area.x + digits as u16 + 2);
        for (index, line) in range.clone().zip(body.rows()) {
            let row = &grid.window.rows[index];
            canvas.line(
                line,
                [gutter(
                    row,
                    digits,
                    index == grid.cursor.index && focused,
                    theme,
                )]
                .into_iter()
                .chain(whole(row, theme).into_iter().flatten()),
            );
            canvas.spots.push((line, Spot::Detail(index, None)));
        }
        for (column, width) in columns {
            let (sql_type, is_current) =
                (type_of(subject, column), column == grid.column && focused);
            let right = sql_type.is_some_and(|sql_type| sql_type.is_number());
            let place = |line: Rect| {
                Rect {
                    x,
                    width: width as u16 + 2,
                    ..line
                }
                .intersection(area)
            };
            let cell_of = |text: &str, style| {
                [
                    Span::styled(format!(" {}", pad(text, width, right)), style),
                    Span::styled(
                        if column + 1 == grid.frozen {
                            "│"
                        } else {
                            " "
                        },
                        style,
                    ),
                ]
            };
            canvas.line(
                place(names),
                cell_of(
                    &headings[column],
                    if is_current {
                        theme.accent.bold()
                    } else {
                        Style::new().bold()
                    },
                ),
            );
            let label = sql_type.map_or(
                (
                    if subject.plan().is_some() { "new" } else { "" }.into(),
                    theme.notable,
                ),
                |sql_type| (sql_type.to_string(), theme.faint),
            );
            canvas.line(place(types), cell_of(&label.0, label.1));
            for (index, line) in range.clone().zip(body.rows()) {
                let Some(cell) = grid.window.rows[index].cells.get(column) else {
                    continue;
                };
                let (mark, style) = match &cell.value {
                    Err(_) => ("✗ ", theme.bad),
                    _ if cell.is_corrected => ("✎ ", theme.notable),
                    Ok(None) => ("", theme.faint),
                    Ok(_) => ("", Style::new()),
                };
                let style = if is_current && index == grid.cursor.index {
                    style.not_dim().reversed()
                } else {
                    style
                };
                canvas.line(
                    place(line),
                    cell_of(
                        &format!("{mark}{}", shown(cell, grid.shows_converted)),
                        style,
                    ),
                );
                canvas
                    .spots
                    .push((place(line), Spot::Detail(index, Some(column))));
            }
            x += width as u16 + 2;
        }
        let hidden = if grid.hidden.is_empty() {
            String::new()
        } else {
            format!(", {} hidden", grid.hidden.len())
        };
        let place = format!(
            " {}/{}{hidden}{}  ",
            grid.column + 1,
            headings.len(),
            if grid.shows_converted {
                ", as converted"
            } else {
                ""
            }
        );
        let verdict = grid.cell().map_or(Span::raw(""), |cell| match &cell.value {
            Err((cause, expected)) => Span::styled(
                format!("{}: {}", cause.reason(Some(*expected)), cell.text),
                theme.bad,
            ),
            Ok(Some(value)) if *value == cell.text => Span::raw(value.clone()),
            Ok(value) => Span::raw(format!(
                "\"{}\" → {}",
                cell.text,
                value.as_deref().unwrap_or("NULL")
            )),
        });
        canvas.line(about, [Span::styled(place, theme.faint), verdict]);
    }

    /// Beside the preview it has no ruler, and follows the preview's rows.
    pub(super) fn draw_raw(&mut self, canvas: &mut Canvas, area: Rect, alone: bool) {
        let (theme, focused) = (self.theme, self.in_detail);
        let Some(subject) = &mut self.subject else {
            return;
        };
        let [ruler, marks, body] = area.layout(&Layout::vertical([
            Constraint::Length(1),
            Constraint::Length(1),
            Constraint::Fill(1),
        ]));
        let widths = subject
            .view()
            .and_then(|view| view.layout.dialect.widths())
            .unwrap_or_default();
        let grid = &mut subject.grid;
        let digits = grid
            .window
            .rows
            .last()
            .map_or(1, |row| count(row.line).len());
        let (indent, room) = (
            " ".repeat(digits + 2),
            usize::from(area.width).saturating_sub(digits + 2),
        );
        grid.raw_left = grid
            .raw_left
            .min(grid.mark)
            .max((grid.mark + 1).saturating_sub(room));
        let left = if alone { grid.raw_left } else { 0 };
        let starts: Vec<usize> = widths
            .iter()
            .scan(0, |start, width| {
                Some(std::mem::replace(start, *start + width))
            })
            .chain([widths.iter().sum()])
            .collect();
        if alone {
            let numbers: String = (left / 10..(left + room) / 10 + 1)
                .map(|ten| format!("{:>10}", (ten + 1) * 10))
                .collect();
            canvas.line(
                ruler,
                [Span::styled(
                    format!("{indent}{}", &numbers[left % 10..left % 10 + room]),
                    theme.faint,
                )],
            );
            let tick = |at: usize| match () {
                _ if at == grid.mark && focused => Span::styled("▼", theme.accent),
                _ if !widths.is_empty() && starts.contains(&at) => Span::styled("┌", theme.accent),
                _ => Span::styled(if at % 5 == 4 { "╷" } else { "·" }, theme.faint),
            };
            canvas.line(
                marks,
                [Span::raw(indent)]
                    .into_iter()
                    .chain((left..left + room).map(tick)),
            );
        } else {
            canvas.line(ruler, [Span::styled("As written", Style::new().bold())]);
        }
        let range = if alone {
            grid.cursor
                .window(body.height.into(), grid.window.rows.len())
        } else {
            grid.cursor.top
                ..grid
                    .window
                    .rows
                    .len()
                    .min(grid.cursor.top + grid.cursor.page)
        };
        for (index, line) in range.zip(body.rows()) {
            let (row, selected) = (
                &grid.window.rows[index],
                index == grid.cursor.index && focused,
            );
            let style = if matches!(row.kind, Kind::Skipped(_)) {
                theme.faint
            } else if selected {
                Style::new().bold()
            } else {
                Style::new()
            };
            // Every other fixed-width column is tinted.
            let tinted = |(at, character): (usize, char)| {
                Span::styled(
                    character.to_string(),
                    if !widths.is_empty() && starts.partition_point(|start| *start <= at) % 2 == 0 {
                        style.patch(theme.accent)
                    } else {
                        style
                    },
                )
            };
            let text = row
                .raw
                .chars()
                .enumerate()
                .skip(left)
                .take(usize::from(area.width))
                .map(tinted);
            canvas.line(
                line,
                alone
                    .then(|| gutter(row, digits, selected, theme))
                    .into_iter()
                    .chain(text),
            );
            canvas.spots.push((line, Spot::Detail(index, None)));
        }
    }
}

/// The frozen columns, then as many others as fit, scrolled so that the cursor's is whole.
fn visible_columns(subject: &mut Subject, headings: &[String], room: usize) -> Vec<(usize, usize)> {
    let width = |column: usize| column_width(subject, column, headings).min(room.saturating_sub(2));
    let (grid, shown) = (&subject.grid, |column: &usize| {
        !subject.grid.hidden.contains(column)
    });
    let mut columns: Vec<_> = (0..grid.frozen.min(headings.len()))
        .filter(shown)
        .take(room / 5)
        .map(|column| (column, width(column)))
        .collect();
    let mut used: usize = columns.iter().map(|(_, width)| width + 2).sum();
    let (mut left, mut needed) = (grid.left.min(grid.column).max(grid.frozen), used);
    for column in (left..=grid.column).rev().filter(shown) {
        needed += width(column) + 2;
        if needed > room {
            left = (column + 1).min(grid.column);
            break;
        }
    }
    for column in (left..headings.len()).filter(shown) {
        if used + 5 > room {
            break;
        }
        columns.push((column, width(column).min(room - used - 2)));
        used += width(column) + 2;
    }
    subject.grid.left = left;
    columns
}
