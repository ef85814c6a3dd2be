//! Finds where the table starts and what its columns are called. A row that could be data stays data.

use super::sample::{Look, Row, commonest};
use super::{Certainty, Hints, Reason, stated};
use crate::convert::{Converter, Evidence};
use crate::error::{Result, refuse};
use crate::source::{Dialect, Layout, Skip};
use crate::words::name_key;
use std::ops::Range;

/// What the lower rows of the sample have in common.
struct Body {
    /// Each column's usual look, where it has one.
    looks: Vec<Option<Look>>,
    /// How many columns hold anything.
    used: usize,
}

/// Fills in the head, names and footer rule of `layout`.
pub(super) fn find(rows: &[Row], hints: &Hints, layout: &mut Layout) -> Result<Reason> {
    let body = Body::of(rows);
    let (header, mut reason) = match (hints.header, by_names(rows, hints)) {
        (Some(false), _) => (body.titles(rows, hints)..0, stated()),
        (_, Some((header, found))) => {
            let (above, names) = (&rows[..header.start], &rows[header.start]);
            let touches = above
                .last()
                .is_some_and(|row| row.last_line + 1 == names.line);
            let is_like_a_row = |row: &&Row| match (body.is_typed(), names.cells.len()) {
                (true, width) => {
                    body.could_be_data(row) && body.is_full(row) && (row.filled() > 1 || width == 1)
                }
                (false, 1) => touches,
                (false, width) => {
                    touches && row.cells.len() == width && row.filled() > 1 && body.is_full(row)
                }
            };
            if let Some(row) = above
                .iter()
                .filter(|_| hints.skip_lines.is_none())
                .find(is_like_a_row)
            {
                let line = rows[header.start].line;
                refuse!(
                    "line {} could be data, but the header is on line {line}: set skip_lines = {} if it is not",
                    row.line,
                    line - 1
                );
            }
            (
                header,
                (
                    Certainty::Sure,
                    format!("it holds {found} of the entry's column names"),
                ),
            )
        }
        _ => by_looks(rows, &body, hints),
    };
    if hints.header.is_some() {
        reason = stated();
    }
    let mut data = header.end.max(header.start);
    if let Some(last_title) = header.start.checked_sub(1) {
        layout.head.push((rows[last_title].last_line, Skip::Title));
    }
    layout.has_header = !header.is_empty();
    if layout.has_header {
        let repeats = |row: &&Row| row.cells == rows[header.start].cells;
        data += rows[data..].iter().take_while(repeats).count();
        layout.head.extend([
            (rows[header.start].line - 1, Skip::Blank),
            (rows[data - 1].last_line, Skip::Header),
        ]);
        if rows.get(data).is_some_and(|row| body.is_units(row)) {
            layout.head.push((rows[data].last_line, Skip::Header));
            data += 1;
        }
        if rows.get(data).is_some_and(is_underline) {
            layout.head.push((rows[data].last_line, Skip::Title));
            data += 1;
        }
        layout.names = joined_names(&rows[header.clone()]);
    }
    layout.trailing_delimiter = rows.len() > header.start
        && rows[header.start..]
            .iter()
            .all(|row| row.reach() < row.cells.len());
    let data = &rows[data.min(rows.len())..];
    let width = width(layout, data, hints);
    layout.names.resize(width, String::new());
    name_the_nameless(&mut layout.names);
    // Where the first column holds prose itself, a last line of prose could be data.
    let prose_is_usual = data.iter().any(|row| row.is_prose)
        && data
            .iter()
            .rev()
            .skip_while(|row| row.is_prose)
            .any(|row| row.filled() == 1);
    layout.notes = hints.skip_footer.is_none()
        && width > 1
        && !prose_is_usual
        && body.looks.iter().flatten().any(|look| look.is_typed());
    Ok(reason)
}

impl Body {
    fn of(rows: &[Row]) -> Self {
        let width = commonest(rows[rows.len() / 3..].iter().map(|row| row.cells.len()))
            .map_or(0, |(width, _)| width);
        let table: Vec<&Row> = rows
            .iter()
            .filter(|row| row.cells.len() == width && (row.filled() > 1 || width < 3))
            .collect();
        let lower = &table[(table.len() / 3).max(usize::from(table.len() > 1))..];
        let look = |column: usize| {
            let looks: Vec<Look> = lower
                .iter()
                .map(|row| row.looks[column])
                .filter(|look| *look != Look::Empty)
                .collect();
            let share = |look: Look| {
                looks.iter().filter(|other| **other == look).count() as f64 / looks.len() as f64
            };
            let typed = [Look::Number, Look::Moment, Look::Flag]
                .into_iter()
                .find(|look| share(*look) >= 0.5);
            typed.or((!looks.is_empty()).then(|| {
                if share(Look::Word) < 0.05 {
                    Look::Code
                } else {
                    Look::Word
                }
            }))
        };
        let looks: Vec<_> = (0..width).map(look).collect();
        Self {
            used: looks.iter().flatten().count(),
            looks,
        }
    }

    /// How many cells of `row` fit their typed columns, and how many do not.
    fn agreement(&self, row: &Row) -> (usize, usize) {
        let (mut fit, mut misfit) = (0, 0);
        for (look, usual) in row.looks.iter().zip(&self.looks) {
            match (*look, *usual) {
                (Look::Empty, _) | (_, None | Some(Look::Word | Look::Code)) => {}
                (look, Some(usual)) if look == usual => fit += 1,
                _ => misfit += 1,
            }
        }
        (fit, misfit)
    }

    fn is_typed(&self) -> bool {
        self.looks.iter().flatten().any(|look| look.is_typed())
    }

    fn is_full(&self, row: &Row) -> bool {
        row.filled() * 2 > self.used || (row.filled() > 1 && row.filled() * 2 == self.used)
    }

    /// Signs such as `$` and `(kg)` over columns of numbers, and nothing else but dashes and short words.
    fn is_units(&self, row: &Row) -> bool {
        let cells = || row.cells.iter().map(|cell| cell.trim());
        let is_bracketed = |cell: &str| cell.starts_with(['(', '[']) && cell.ends_with([')', ']']);
        let is_sign = |cell: &str| {
            is_bracketed(cell) || cell.starts_with(['$', '€', '£', '¥', '%', '°', 'µ'])
        };
        let (fit, misfit) = self.agreement(row);
        fit == 0
            && misfit > 0
            && !row.looks.iter().any(|look| look.is_typed())
            && cells().any(is_sign)
            && cells().zip(&self.looks).all(|(cell, look)| {
                look.is_some_and(Look::is_typed) || is_bracketed(cell) || matches!(cell, "" | "-")
            })
            && cells().all(|cell| is_bracketed(cell) || cell.chars().count() <= 5)
    }

    fn could_be_data(&self, row: &Row) -> bool {
        let (fit, misfit) = self.agreement(row);
        fit > 0 && fit >= misfit && row.cells.len() * 2 > self.looks.len()
    }

    /// How many rows at the top of a headerless file are titles: lone text where the table has none.
    fn titles(&self, rows: &[Row], hints: &Hints) -> usize {
        let is_title = |row: &&Row| {
            let out_of_place = self
                .looks
                .first()
                .copied()
                .flatten()
                .is_some_and(Look::is_typed)
                && row.cells.concat().trim().contains(' ');
            self.used > 1
                && row.filled() == 1
                && !row.looks.iter().any(|look| look.is_typed())
                && (out_of_place || (row.is_prose && row.cells.len() < self.looks.len()))
                && !row.bad_quote
        };
        let titles = rows.iter().take_while(is_title).count();
        if hints.skip_lines.is_some()
            || titles == rows.len()
            || (hints.types.len() > 1 && self.used < hints.types.len() / 2)
        {
            0
        } else {
            titles
        }
    }
}

/// The rows that hold most of the entry's names, and how many they hold.
fn by_names(rows: &[Row], hints: &Hints) -> Option<(Range<usize>, usize)> {
    let found = |header: &Range<usize>| {
        let mut names = joined_names(&rows[header.clone()]);
        names.retain(|name| !name.is_empty());
        let filled = names.len();
        name_the_nameless(&mut names);
        let found = names
            .iter()
            .filter(|name| hints.names.contains(&name_key(name)))
            .count();
        if found * 2 >= filled.min(hints.types.len().max(1)).max(2)
            || (found > 0 && hints.names.len() == 1)
        {
            found
        } else {
            0
        }
    };
    let mut best: Option<(Range<usize>, usize)> = None;
    let depth = if hints.names.is_empty() {
        0
    } else if hints.skip_lines.is_some() {
        1
    } else {
        100
    };
    for start in 0..rows.len().min(depth) {
        for header in (start + 1..=rows.len().min(start + 3)).map(|end| start..end) {
            let found = found(&header);
            if found > best.as_ref().map_or(0, |(_, most)| *most) {
                best = Some((header, found));
            }
            if found >= hints.names.len() {
                return best;
            }
        }
        if best
            .as_ref()
            .is_some_and(|(header, _)| header.start + 4 < start)
        {
            break;
        }
    }
    best
}

fn by_looks(rows: &[Row], body: &Body, hints: &Hints) -> (Range<usize>, Reason) {
    let none = |start: usize, certainty, why: &str| (start..0, (certainty, why.to_owned()));
    if rows.is_empty() {
        return none(0, Certainty::Sure, "the file has no rows");
    }
    let first_data = rows
        .iter()
        .position(|row| body.could_be_data(row) && !is_series(row, rows))
        .unwrap_or(rows.len());
    let above = &rows[..if hints.skip_lines.is_some() {
        first_data.min(1)
    } else {
        first_data
    }];
    let is_names = |row: &Row| {
        body.is_full(row) && !is_underline(row) && row.cells.len() * 3 > body.looks.len() * 2
    };
    let candidates: Vec<usize> = (0..above.len())
        .filter(|&index| is_names(&above[index]))
        .collect();
    // A block of settings above the table ends in the header; otherwise the first full row is it, and the rest is data.
    let after_gap =
        |index: &&usize| **index > 0 && rows[**index].line > rows[**index - 1].last_line + 1;
    let last = candidates.last().filter(|last| {
        body.is_typed() && first_data < rows.len() && body.agreement(&rows[**last]).1 > 0
    });
    let fuller = |index: &&usize| {
        candidates
            .iter()
            .all(|other| other == *index || rows[*other].filled() < rows[**index].filled())
    };
    let is_as_wide =
        |index: usize| (rows[index].reach()..=rows[index].cells.len()).contains(&body.looks.len());
    let alone_in_width = |index: &&usize| {
        candidates.iter().all(|other| {
            is_as_wide(*other) == (other == *index) && rows[*other].cells.len() >= body.looks.len()
        })
    };
    let chosen = last
        .filter(|last| {
            after_gap(last) || alone_in_width(last) || fuller(last) || candidates.len() > 4
        })
        .or(candidates.first());
    let Some(&start) = chosen else {
        let titles = body.titles(rows, hints);
        // Rows narrower than the later ones are still a table, with a header of its own.
        let narrow = rows
            .get(titles)
            .is_some_and(|row| row.filled() > 1 && body.agreement(row).0 == 0);
        return match hints.header == Some(true) || narrow {
            true => (
                titles..titles + 1,
                (
                    Certainty::Guess,
                    "the first row is text, though not as wide as the rest".into(),
                ),
            ),
            false => none(
                titles,
                Certainty::Sure,
                "the first row has the same kinds of values as the rest",
            ),
        };
    };
    let row = &rows[start];
    if hints.header.is_none() && fits_entry(row, hints) {
        return none(
            body.titles(rows, hints),
            Certainty::Sure,
            "the first row fits the entry's types",
        );
    }
    if body.agreement(row).1 > 0 || is_series(row, rows) {
        return (
            extend(start, rows, body),
            (
                Certainty::Sure,
                "it has names where the rows below have numbers or dates".into(),
            ),
        );
    }
    let coded = |column: &usize| body.looks.get(*column) == Some(&Some(Look::Code));
    // `address1` has a digit too, but is not built like `1 High St`.
    let build = |cell: &String| {
        (
            cell.trim().starts_with(char::is_alphabetic),
            cell.trim().contains(' '),
            cell.contains('@'),
        )
    };
    let is_built_alike = |column: &usize| {
        rows[start + 1..]
            .iter()
            .any(|other| other.cells.get(*column).map(build) == Some(build(&row.cells[*column])))
    };
    let fit = (0..row.cells.len())
        .filter(coded)
        .filter(|column| row.looks[*column] != Look::Word)
        .filter(is_built_alike)
        .count();
    let misfit = (0..row.cells.len()).filter(coded).count() - fit;
    // Only the first column, a row number, goes without a name.
    let has_gap = row
        .looks
        .iter()
        .zip(&body.looks)
        .skip(1)
        .any(|(look, usual)| *look == Look::Empty && usual.is_some_and(Look::is_typed));
    let recurs = |column: usize| {
        !row.cells[column].is_empty()
            && rows[start + 1..].iter().any(|other| {
                other.cells.get(column) == Some(&row.cells[column]) && other.cells != row.cells
            })
    };
    let like_data = has_gap
        || (fit > misfit && rows.len() > start + 1)
        || row.looks.iter().any(|look| look.is_typed())
        || (0..row.cells.len()).any(recurs);
    match misfit {
        1.. if misfit >= fit && !has_gap => (
            start..start + 1,
            (
                Certainty::Likely,
                "it has words where the rows below have codes".into(),
            ),
        ),
        _ if like_data && hints.header.is_none() => none(
            body.titles(rows, hints),
            Certainty::Likely,
            "the first row's values are like those below it",
        ),
        // Taking the first line for a title would cost a row if that were wrong.
        _ if start == 1
            && rows[0].last_line + 1 == row.line
            && rows[0]
                .cells
                .first()
                .is_some_and(|cell| !cell.is_empty() && !cell.trim().contains(' ')) =>
        {
            (
                0..1,
                (
                    Certainty::Guess,
                    "every column is text, and the first row names only one of them".into(),
                ),
            )
        }
        _ => (
            start..start + 1,
            (
                Certainty::Guess,
                "every column is text, and no value of the first row comes again".into(),
            ),
        ),
    }
}

/// Takes in a row of group names above the header, and rows of units below it.
fn extend(start: usize, rows: &[Row], body: &Body) -> Range<usize> {
    let adjacent = |upper: usize| rows[upper].last_line + 1 == rows[upper + 1].line;
    let typed = body
        .looks
        .iter()
        .flatten()
        .filter(|look| look.is_typed())
        .count();
    let is_names = |row: &Row| typed > 1 && body.agreement(row) == (0, typed) && !is_underline(row);
    let is_units = |row: &Row| {
        let gaps_above = rows[start].filled() < row.filled();
        is_names(row)
            && row.cells != rows[start].cells
            && !body.is_units(row)
            && (gaps_above || (typed > 2 && rows.len() > start + 4))
    };
    let end = start
        + 1
        + usize::from(
            start + 2 < rows.len()
                && adjacent(start)
                && is_units(&rows[start + 1])
                && !is_names(&rows[start + 2]),
        );
    let is_groups = |row: &Row| {
        row.filled() > 1
            && row.cells.len() == rows[start].cells.len()
            && !row.looks.iter().any(|look| look.is_typed())
    };
    let names = &rows[start].cells;
    let repeats = names
        .iter()
        .enumerate()
        .any(|(index, name)| !name.is_empty() && names[..index].contains(name));
    start - usize::from(start > 0 && repeats && adjacent(start - 1) && is_groups(&rows[start - 1]))
        ..end
}

/// Headings that are numbers, such as years: in order, after a label, above rows that are not.
fn is_series(row: &Row, rows: &[Row]) -> bool {
    let rises = |row: &Row| {
        let numbers: Vec<f64> = row
            .cells
            .iter()
            .filter_map(|cell| cell.trim().parse().ok())
            .collect();
        let years = numbers
            .iter()
            .all(|year| (1900.0..2100.0).contains(year) && year.fract() == 0.0);
        let step = |pair: &[f64]| pair[1] - pair[0];
        let even = numbers.windows(2).all(|pair| {
            step(pair) * step(&numbers) > 0.0
                && (years || (step(pair) - step(&numbers)).abs() < 1e-6)
        });
        numbers.len() >= if years { 2 } else { 5 }
            && even
            && row.looks.first().is_some_and(|look| !look.is_typed())
    };
    rises(row) && rows.len() > 1 && rows.iter().filter(|other| rises(other)).count() == 1
}

fn fits_entry(row: &Row, hints: &Hints) -> bool {
    let typed = || {
        row.cells
            .iter()
            .zip(&hints.types)
            .filter(|(cell, sql_type)| !sql_type.is_text() && !cell.trim().is_empty())
    };
    let converts = |(cell, sql_type): (&String, &_)| {
        Converter::plain(*sql_type)
            .convert(cell, &mut Evidence::default())
            .is_ok()
    };
    typed().next().is_some() && typed().all(converts)
}

fn is_underline(row: &Row) -> bool {
    row.cells.concat().contains("--")
        && row
            .cells
            .iter()
            .all(|cell| cell.chars().all(|c| matches!(c, '-' | '+' | ' ')))
        || row.cells.concat().contains("==")
            && row
                .cells
                .iter()
                .all(|cell| cell.chars().all(|c| matches!(c, '=' | ' ')))
}

/// One name for each column. A name in an upper row also covers the empty cells to its right.
fn joined_names(rows: &[Row]) -> Vec<String> {
    let mut names = vec![String::new(); rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)];
    for (index, row) in rows.iter().enumerate() {
        let mut group = "";
        for (column, (name, cell)) in names.iter_mut().zip(&row.cells).enumerate() {
            let covers = rows.get(index + 1).is_some_and(|below| {
                below
                    .cells
                    .get(column)
                    .is_some_and(|cell| !cell.trim().is_empty())
            });
            group = if cell.trim().is_empty() && covers {
                group
            } else {
                cell.trim()
            };
            *name = format!("{name} {group}").trim().to_owned();
        }
    }
    names
}

fn width(layout: &Layout, data: &[Row], hints: &Hints) -> usize {
    if let Dialect::Fields(ends) = &layout.dialect {
        return ends.len();
    }
    let usual = commonest(data.iter().map(|row| row.cells.len())).map_or(0, |(width, _)| width);
    let reach = |limit: usize| {
        data.iter()
            .map(Row::reach)
            .filter(|reach| *reach <= limit)
            .max()
            .unwrap_or(0)
    };
    if layout.has_header {
        let named = layout
            .names
            .iter()
            .rposition(|name| !name.is_empty())
            .map_or(0, |last| last + 1);
        // A header that is short of every row has lost its last names; with any row as short, the wider ones are wrong.
        let all_wider = data.len() > 2
            && data
                .iter()
                .all(|row| row.cells.len() == usual && row.reach() > layout.names.len());
        return named.max(reach(if all_wider && hints.types.is_empty() {
            usual
        } else {
            layout.names.len()
        }));
    }
    let expected = hints.types.len();
    let fits = |row: &Row| (row.reach()..=row.cells.len()).contains(&expected);
    if expected > 0 && (data.is_empty() || data.iter().any(fits)) {
        expected
    } else {
        reach(usual)
    }
}

/// Gives empty and repeated names new ones that stay distinct however names are compared.
fn name_the_nameless(names: &mut [String]) {
    let mut taken = std::collections::HashSet::new();
    for (index, name) in names.iter_mut().enumerate() {
        let base = if name.is_empty() {
            format!("column{}", index + 1)
        } else {
            name.clone()
        };
        let mut choices = [base.clone(), format!("{base}_2")]
            .into_iter()
            .chain((index + 1..).map(|number| format!("{base}_{number}")));
        *name = choices
            .find(|choice| taken.insert(choice.to_lowercase()))
            .unwrap_or(base);
    }
}
