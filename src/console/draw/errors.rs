//! The review: what holds the load, its errors by group or by cell, and the fixes.

use super::Spot;
use super::paint::{Canvas, Rows, widest};
use crate::console::App;
use crate::console::app::Screen;
use crate::load::Hold;
use crate::words::count;
use ratatui::prelude::*;

fn detail(row: usize) -> Spot {
    Spot::Detail(row, None)
}

impl App {
    pub(super) fn draw_errors(&mut self, canvas: &mut Canvas, area: Rect) {
        let (theme, on_files) = (self.theme, self.screen == Screen::Files);
        let review = self.errors.review.as_ref();
        let objection = self
            .subject
            .as_ref()
            .filter(|_| on_files && review.is_none())
            .and_then(|subject| subject.plan()?.objection.clone());
        let hold = |hold: &Hold| match hold {
            Hold::Question(question) => Some(format!(
                "{} in {} can be read two ways. Enter asks which.",
                question.examples.join(", "),
                question.column
            )),
            Hold::Rejects(_) => None,
            other => Some(other.to_string()),
        };
        let mut notes: Vec<_> = objection
            .into_iter()
            .chain(self.holds().iter().filter_map(hold))
            .map(|text| (format!("! {text}"), theme.bad))
            .collect();
        notes.extend(
            review
                .iter()
                .flat_map(|review| review.oddities.iter().chain(&review.detail.remarks))
                .take(4)
                .map(|text| (format!("! {text}"), theme.notable)),
        );
        if self.groups().is_empty() {
            let subject = self.subject.as_ref();
            notes.push(match review {
                Some(review) if notes.iter().all(|(_, style)| *style != theme.bad) && review.load.state.is_open() => (
                    format!(
                        "No errors. c commits it, which {}. Preview shows the rows, and v their converted values.",
                        review.summary()
                    ),
                    theme.good,
                ),
                Some(_) => ("No cell has an error.".into(), theme.faint),
                None if subject.is_some_and(|subject| subject.plan().is_none()) => {
                    ("Cells are checked against an entry. d drafts one.".into(), theme.faint)
                }
                None if subject.is_some_and(|subject| subject.checked.is_some()) && self.current_load().is_none() => {
                    ("Every cell fits. s stages the file.".into(), theme.good)
                }
                None => ("Checking…".into(), theme.faint),
            });
            return canvas.message(area, &notes);
        }
        let Some(rest) = canvas.paragraph(area.inner(Margin::new(2, 0)), &notes) else {
            return;
        };
        let context = if self.errors.opened.is_some() && rest.height > 9 {
            4
        } else {
            0
        };
        let fixes = if self.errors.fixes.is_empty() {
            0
        } else {
            (self.errors.fixes.len() as u16 + 1).min(rest.height / 3)
        };
        let table = if self.errors.opened.is_some() {
            Constraint::Fill(1)
        } else {
            Constraint::Max(self.groups().len().min(200) as u16 + 3)
        };
        let [table, context, fixes] = Rect {
            x: area.x,
            width: area.width,
            ..rest
        }
        .layout(&Layout::vertical([
            table,
            Constraint::Length(context),
            Constraint::Length(fixes),
        ]));
        if self.errors.opened.is_some() {
            self.draw_cells(canvas, table, context)
        } else {
            self.draw_groups(canvas, table)
        }
        self.draw_fixes(canvas, fixes);
    }

    fn draw_groups(&mut self, canvas: &mut Canvas, area: Rect) {
        let (theme, groups, width) = (self.theme, self.groups(), usize::from(area.width));
        let column = widest(
            groups.iter().filter_map(|group| group.column.as_ref()),
            8,
            width / 6,
        );
        let headings = [
            ("Column", column),
            (
                "Problem",
                widest(groups.iter().map(|group| &group.reason), 7, width / 2),
            ),
            (
                ">Cells",
                widest(groups.iter().map(|group| count(group.cells)), 5, 13),
            ),
            (
                ">Line",
                widest(groups.iter().map(|group| count(group.first_line)), 4, 13),
            ),
            ("Examples", 0),
        ];
        let length = groups.len() + usize::from(groups.len() > 1 && self.errors.review.is_some());
        let mut cursor = self.errors.groups;
        canvas.table(
            area,
            &headings,
            Rows {
                length,
                cursor: &mut cursor,
                focused: self.in_detail,
                spot: detail,
            },
            |index| match groups.get(index) {
                Some(group) => {
                    let examples: Vec<&str> = group
                        .examples
                        .iter()
                        .take(4)
                        .map(|(value, _)| value.as_str())
                        .collect();
                    let (name, cells) = (
                        group.column.clone().unwrap_or("(record)".into()),
                        Span::styled(count(group.cells), theme.bad),
                    );
                    vec![
                        name.into(),
                        group.reason.clone().into(),
                        cells,
                        Span::styled(count(group.first_line), theme.faint),
                        examples.join(" · ").into(),
                    ]
                }
                None => [
                    "",
                    "all errors, line by line",
                    &count(groups.iter().map(|group| group.cells).sum()),
                ]
                .map(|text| Span::styled(text.to_owned(), theme.faint))
                .into(),
            },
        );
        self.errors.groups = cursor;
    }

    fn draw_cells(&mut self, canvas: &mut Canvas, area: Rect, context: Rect) {
        let (theme, width) = (self.theme, usize::from(area.width));
        let column = widest(
            self.groups()
                .iter()
                .filter_map(|group| group.column.as_ref()),
            8,
            width / 7,
        );
        let Some(opened) = &self.errors.opened else {
            return;
        };
        if opened.length == 0 {
            return canvas.message(
                area,
                &[(
                    "These errors are counted, but come after the million that are listed.".into(),
                    theme.faint,
                )],
            );
        }
        let headings = [
            (">Line", 9),
            ("Column", column),
            ("Value", width / 5),
            ("Expected", 13),
            ("Reason", 0),
        ];
        let mut cursor = opened.cursor;
        canvas.table(
            area,
            &headings,
            Rows {
                length: opened.length,
                cursor: &mut cursor,
                focused: self.in_detail,
                spot: detail,
            },
            |index| {
                let Some(error) = opened.error(index).cloned() else {
                    return vec![Span::styled("…", theme.faint)];
                };
                let (value, expected) = (
                    Span::styled(error.value, theme.bad),
                    Span::styled(error.expected.unwrap_or_default(), theme.faint),
                );
                vec![
                    count(error.line).into(),
                    error.column.unwrap_or("(record)".into()).into(),
                    value,
                    expected,
                    error.reason.into(),
                ]
            },
        );
        let (selected, mut rows) = (opened.error(cursor.index), context.rows());
        let file = self
            .errors
            .review
            .as_ref()
            .zip(selected)
            .and_then(|(review, error)| review.load.sources.get(error.part))
            .map_or(String::new(), |source| source.label());
        let heading = format!(
            "─ {} of {} in {file} ",
            count(cursor.index as u64 + 1),
            count(opened.length as u64)
        );
        rows.next().into_iter().for_each(|row| {
            canvas.line(
                row,
                [Span::styled(
                    format!("{heading:─<width$}")
                        .chars()
                        .take(width)
                        .collect::<String>(),
                    theme.faint,
                )],
            )
        });
        for (record, row) in opened.context.iter().zip(rows) {
            let style = if selected.is_some_and(|error| error.line == record.line) {
                Style::new().bold()
            } else {
                theme.faint
            };
            canvas.line(
                row,
                [Span::styled(
                    format!("{:>11}  {}", count(record.line), record.raw),
                    style,
                )],
            );
        }
        self.errors
            .opened
            .iter_mut()
            .for_each(|opened| opened.cursor = cursor);
    }

    fn draw_fixes(&self, canvas: &mut Canvas, area: Rect) {
        let (theme, errors) = (self.theme, &self.errors);
        let mut rows = area.rows();
        if let Some(row) = (area.height > 1).then(|| rows.next()).flatten() {
            let choosing = if errors.fixes.len() > 1 {
                "←→ choose, "
            } else {
                ""
            };
            canvas.line(
                row,
                [Span::styled(
                    format!("  Fixes: {choosing}f applies to this load, F saves to the entry too"),
                    theme.faint,
                )],
            );
        }
        let first =
            (errors.chosen + 1).saturating_sub(usize::from(area.height).saturating_sub(1).max(1));
        for ((index, (fix, cleared)), row) in errors.fixes.iter().enumerate().skip(first).zip(rows)
        {
            let (mark, style) = if index == errors.chosen {
                ("  ● ", theme.accent.bold())
            } else {
                ("  ○ ", Style::new())
            };
            let effect = cleared.map_or(Span::styled(": counting…", theme.faint), |cleared| {
                Span::styled(format!(": fixes {}", count(cleared as u64)), theme.good)
            });
            canvas.line(
                row,
                [Span::styled(format!("{mark}{}", fix.label), style), effect],
            );
        }
    }
}
