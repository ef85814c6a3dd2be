//! The entry's columns with their profiles, its options with their evidence, and its statements.

use super::Spot;
use super::paint::{Canvas, Rows, sparkline, widest};
use crate::analysis::Profile;
use crate::console::App;
use crate::console::subject::Subject;
use crate::control::{CellSource, Difference, Entry, edit};
use crate::convert::{Conventions, Moment, SqlType};
use crate::load::{self, Plan, Planned};
use crate::words::{count, plural, shorten};
use ratatui::prelude::*;

fn detail(row: usize) -> Spot {
    Spot::Detail(row, None)
}

fn source_of(plan: &Plan, column: &Planned) -> String {
    match &column.cell_source {
        Some(CellSource::Field(field)) if plan.layout.has_header => {
            plan.layout.names[*field].clone()
        }
        Some(CellSource::Field(field) | CellSource::Middle { field, .. }) => {
            format!("field {}", field + 1)
        }
        Some(CellSource::FromEnd(back)) => format!("field {back} from the end"),
        Some(CellSource::Constant(text)) => format!("= {text}"),
        None => "not in the file".into(),
    }
}

fn rules_of(column: &Planned) -> String {
    let rules = &column.converter.rules;
    let nulls = rules.nulls.as_ref().map(|nulls| {
        format!(
            "NULL: {}",
            crate::words::list(
                nulls
                    .iter()
                    .filter(|null| !matches!(null.as_str(), "" | "NULL"))
            )
        )
    });
    let words = [
        rules.required.then(|| "required".into()),
        rules.format.clone(),
        rules.round.then(|| "round".into()),
        rules.trim.then(|| "trim".into()),
        nulls,
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

impl App {
    pub(super) fn draw_mapping(&mut self, canvas: &mut Canvas, area: Rect) {
        let (theme, focused) = (self.theme, self.in_detail);
        let Some(subject) = &self.subject else { return };
        let Some(plan) = subject.plan() else {
            return canvas.message(area, &[("No entry says what this file's columns are. d drafts one from the whole file; e in the list picks an existing one.".into(), theme.faint)]);
        };
        let [table, _, about] = area.layout(&Layout::vertical([
            Constraint::Fill(1),
            Constraint::Length((area.height > 12).into()),
            Constraint::Length(if area.height > 8 { 3 } else { 0 }),
        ]));
        let (differences, columns, width) = (
            subject.differences(),
            plan.own_columns(),
            usize::from(area.width),
        );
        let checked = subject
            .checked
            .as_ref()
            .and_then(|checked| checked.as_ref().ok());
        let name = widest(
            columns
                .iter()
                .map(|column| column.staged.name.as_str())
                .chain(differences.iter().map(Difference::name)),
            6,
            width / 5,
        );
        let from = widest(
            columns
                .iter()
                .map(|column| source_of(plan, column))
                .chain(plan.binding.unused().map(|(_, name)| name.into())),
            4,
            width / 5,
        );
        let types = widest(
            columns
                .iter()
                .map(|column| column.staged.sql_type.to_string()),
            8,
            18,
        );
        let headings = [
            ("Column", name),
            ("Type", types),
            ("From", from),
            (">NULLs", 7),
            (">Failing", 7),
            ("Rules", 0),
        ];
        let mut cursor = subject.mapping;
        canvas.table(
            table,
            &headings,
            Rows {
                length: differences.len() + columns.len(),
                cursor: &mut cursor,
                focused,
                spot: detail,
            },
            |index| {
                if let Some(difference) = differences.get(index) {
                    let cells = match difference {
                        Difference::New { name, .. } => {
                            ["", "+ new", name, "", "", "a adds, - ignores"]
                        }
                        Difference::Missing { column } => {
                            [column, "- missing", "", "", "", "a makes it optional"]
                        }
                        Difference::Renamed { column, name, .. } => {
                            [column, "renamed?", name, "", "", "a takes both names"]
                        }
                    };
                    return cells
                        .map(|cell| Span::styled(cell.to_owned(), theme.notable))
                        .into();
                }
                let (index, column) = (
                    index - differences.len(),
                    &columns[index - differences.len()],
                );
                let groups = checked.map(|checked| {
                    checked
                        .groups
                        .iter()
                        .filter(|group| group.column.as_ref() == Some(&column.staged.name))
                });
                let figure = |number: Option<u64>, style| {
                    Span::styled(
                        number.map_or("…".into(), count),
                        if number > Some(0) { style } else { theme.faint },
                    )
                };
                let (nulls, failing) = (
                    checked.and_then(|checked| checked.nulls.get(index).copied()),
                    groups.map(|groups| groups.map(|group| group.cells).sum()),
                );
                let sql_type = Span::styled(column.staged.sql_type.to_string(), theme.accent);
                vec![
                    column.staged.name.clone().into(),
                    sql_type,
                    source_of(plan, column).into(),
                    figure(nulls, Style::new()),
                    figure(failing, theme.bad),
                    rules_of(column).into(),
                ]
            },
        );
        let about = about.inner(Margin::new(2, 0));
        match selected_profile(subject, plan, cursor.index) {
            Some((profile, sql_type, conventions)) => {
                draw_profile(canvas, about, profile, sql_type, conventions)
            }
            None if subject.profile().is_none() => canvas.line(
                about,
                [Span::styled("Profiling the whole file…", theme.faint)],
            ),
            None => {}
        }
        self.subject
            .iter_mut()
            .for_each(|subject| subject.mapping = cursor);
    }

    pub(super) fn draw_options(&mut self, canvas: &mut Canvas, area: Rect) {
        let (theme, focused) = (self.theme, self.in_detail);
        let Some(subject) = &mut self.subject else {
            return;
        };
        let entry = Entry {
            columns: Vec::new(),
            ..subject.editing.entry.clone().unwrap_or_default()
        };
        let headings = [
            ("Option", 19),
            ("Value", usize::from(area.width) / 5),
            ("", 7),
            ("Why, or what for", 0),
        ];
        canvas.table(
            area,
            &headings,
            Rows {
                length: Entry::OPTIONS.len(),
                cursor: &mut subject.options,
                focused,
                spot: detail,
            },
            |index| {
                let (key, meaning, _) = Entry::OPTIONS[index];
                match (
                    edit::option(&entry, key),
                    subject.findings.iter().find(|finding| finding.part == key),
                ) {
                    (value, Some(finding)) if value.is_empty() => {
                        let style = if finding.certainty == crate::source::detect::Certainty::Guess
                        {
                            theme.notable
                        } else {
                            theme.faint
                        };
                        vec![
                            key.into(),
                            finding.value.clone().into(),
                            Span::styled(finding.certainty.name(), style),
                            finding.why.clone().into(),
                        ]
                    }
                    (value, _) => {
                        let stated =
                            Span::styled(if value.is_empty() { "" } else { "stated" }, theme.faint);
                        vec![
                            key.into(),
                            Span::styled(value, theme.accent),
                            stated,
                            Span::styled(meaning, theme.faint),
                        ]
                    }
                }
            },
        );
    }

    pub(super) fn draw_sql(&mut self, canvas: &mut Canvas, area: Rect) {
        let (theme, focused) = (self.theme, self.in_detail);
        let next = self.current_load().map_or(
            self.survey
                .records
                .loads
                .last()
                .map_or(1, |load| load.id + 1),
            |load| load.id,
        );
        let Some(subject) = &mut self.subject else {
            return;
        };
        let statements = subject
            .plan()
            .filter(|_| !subject.destination.name.name.is_empty())
            .map(|plan| load::statements(plan, &subject.destination, next, Moment::now()));
        let lines: Vec<String> = match statements {
            None => {
                return canvas.message(
                    area,
                    &[("The statements are shown once the file has an entry and the database has answered.".into(), theme.faint)],
                );
            }
            Some(Err(problem)) => return canvas.message(area, &[(problem.to_string(), theme.bad)]),
            Some(Ok(parts)) => {
                let text: String = parts
                    .iter()
                    .map(|(purpose, statements)| {
                        format!("-- {purpose}\n{};\n\n", statements.join(";\n"))
                    })
                    .collect();
                text.trim_end()
                    .lines()
                    .flat_map(|line| super::paint::wrapped(line, usize::from(area.width) - 3))
                    .collect()
            }
        };
        canvas.table(
            area,
            &[("", 0)],
            Rows {
                length: lines.len(),
                cursor: &mut subject.sql,
                focused,
                spot: detail,
            },
            |index| {
                vec![Span::styled(
                    lines[index].clone(),
                    if lines[index].starts_with("--") {
                        theme.accent
                    } else {
                        Style::new()
                    },
                )]
            },
        );
    }
}

fn selected_profile<'a>(
    subject: &'a Subject,
    plan: &Plan,
    row: usize,
) -> Option<(&'a Profile, SqlType, Conventions)> {
    let fields = &subject.profile()?.fields;
    match subject.differences().get(row) {
        Some(Difference::New { field, .. } | Difference::Renamed { field, .. }) => fields
            .get(*field)
            .map(|own| (own, own.sql_type(), own.conventions)),
        Some(Difference::Missing { .. }) => None,
        None => {
            let column = plan.own_columns().get(row - subject.differences().len())?;
            Some((
                fields.get(plan.field_named(&column.staged.name)?)?,
                column.staged.sql_type,
                column.conventions,
            ))
        }
    }
}

fn draw_profile(
    canvas: &mut Canvas,
    area: Rect,
    profile: &Profile,
    sql_type: SqlType,
    conventions: Conventions,
) {
    let (theme, mut rows) = (canvas.theme, area.rows());
    let mut line = |label: &'static str, spans: Vec<Span<'static>>| {
        rows.next().into_iter().for_each(|row| {
            canvas.line(
                row,
                [Span::styled(format!("{label:<11}"), theme.faint)]
                    .into_iter()
                    .chain(spans.clone()),
            )
        });
    };
    let histogram = Span::styled(
        sparkline(&profile.histogram(sql_type, conventions, 20)),
        theme.accent,
    );
    match profile.range(sql_type, conventions) {
        Some((least, most)) => line(
            "Range",
            vec![
                format!("{least} ").into(),
                histogram,
                format!(" {most}").into(),
            ],
        ),
        None => line("Lengths", vec!["short ".into(), histogram, " long".into()]),
    }
    let distinct = profile
        .distinct()
        .map_or("many different values".into(), |number| {
            plural(number as u64, "different value")
        });
    line(
        "Values",
        vec![
            format!(
                "{distinct}, {} empty, the longest {}",
                count(profile.empty),
                plural(profile.longest as u64, "character")
            )
            .into(),
        ],
    );
    let commonest = profile.commonest(6).into_iter().flat_map(|(value, times)| {
        [
            Span::raw(shorten(value, 18).into_owned()),
            Span::styled(format!(" {}  ", count(times)), theme.faint),
        ]
    });
    line("Commonest", commonest.collect());
}
