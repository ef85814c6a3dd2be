//! Chooses the delimiter, quote and escape that split the sample into the most table-like rows.

use super::sample::{Look, Row, Sample, commonest};
use super::{Certainty, Hints, Reason, stated};
use crate::source::{Delimited, Dialect, FieldEnd, Layout};
use crate::words::name_key;

const USUAL: [&str; 4] = [",", ";", "\t", "|"];
/// What a file of one column scores. A delimiter has to do better.
const ONE_COLUMN: f64 = 0.2;

struct Trial {
    dialect: Delimited,
    score: f64,
    width: usize,
    /// How many of the rows have that width, and how many rows were tried.
    even: (usize, usize),
    /// How many rows at the top it does not split into that width.
    lead: usize,
    first_is_whole: bool,
    quoted: bool,
}

pub(super) fn choose(sample: &Sample, hints: &Hints) -> (Dialect, Reason) {
    if let Some(delimiter) = &hints.delimiter {
        return (
            Dialect::Delimited(settled_quoting(sample, hints, delimiter)),
            stated(),
        );
    }
    if let Some(found) = by_first_line(sample, hints) {
        return found;
    }
    let mut trials = Vec::new();
    for delimiter in candidates(sample) {
        trials.push(best_quoting(sample, hints, &delimiter, false));
        trials.extend((delimiter == " ").then(|| best_quoting(sample, hints, " ", true)));
    }
    let one_column = Delimited {
        quote: hints.quote.unwrap_or(Some('"')),
        ..Delimited::default()
    };
    let alone = attempt(sample, hints, one_column);
    // A first row that one delimiter splits like all the rest is a header, not the other delimiter's title.
    if trials.iter().any(|trial| {
        trial.width > 1
            && trial.even.0 == trial.even.1
            && USUAL.contains(&&*trial.dialect.delimiter)
    }) {
        trials
            .iter_mut()
            .filter(|trial| trial.first_is_whole)
            .for_each(|trial| trial.score *= 0.5);
    }
    trials.sort_by(|a, b| b.score.total_cmp(&a.score));
    let best = trials.first().filter(|best| best.score > alone.score);
    if hints.types.len() != 1
        && best.is_none_or(|best| best.dialect.delimiter == " ")
        && let Some(widths) = fixed_widths(
            sample,
            best.is_some_and(|best| {
                best.even.0 + best.lead == best.even.1 && 2 * best.lead <= best.even.0
            }),
        )
    {
        let reason = (
            Certainty::Likely,
            "blank gutters run down every line".into(),
        );
        return (
            Dialect::Fields(widths.into_iter().map(FieldEnd::Width).collect()),
            reason,
        );
    }
    let Some(best) = best else {
        if alone.quoted {
            let comma = Delimited {
                delimiter: ",".into(),
                ..alone.dialect
            };
            return (
                Dialect::Delimited(comma),
                (
                    Certainty::Likely,
                    "one column, quoted as in a comma-separated file".into(),
                ),
            );
        }
        return (
            Dialect::Delimited(alone.dialect),
            (
                Certainty::Likely,
                "no character splits the rows evenly".into(),
            ),
        );
    };
    let runner_up = trials
        .iter()
        .find(|trial| trial.dialect.delimiter != best.dialect.delimiter)
        .map_or(ONE_COLUMN, |trial| trial.score);
    let certainty = match best.score / runner_up.max(ONE_COLUMN) {
        2.0.. => Certainty::Sure,
        1.2.. => Certainty::Likely,
        _ => Certainty::Guess,
    };
    let reason = format!(
        "it splits {} of {} sampled rows into {} fields",
        best.even.0, best.even.1, best.width
    );
    (
        Dialect::Delimited(best.dialect.clone()),
        (certainty, reason),
    )
}

/// The usual case, and the quickest: the first line is the entry's names with a usual delimiter between them.
fn by_first_line(sample: &Sample, hints: &Hints) -> Option<(Dialect, Reason)> {
    let line = str::from_utf8(sample.lines().next()?).ok()?;
    let delimiter = USUAL.into_iter().find(|usual| {
        line.contains(usual)
            && line
                .split(usual)
                .all(|name| hints.names.contains(&name_key(name)))
    })?;
    // The names' keys drop punctuation, so `a|~|b` would pass for pipes.
    line.split(delimiter)
        .all(|name| {
            name.trim()
                .trim_matches('"')
                .starts_with(char::is_alphanumeric)
        })
        .then_some(())?;
    let reason = format!(
        "it splits the header into {} of the entry's column names",
        line.split(delimiter).count()
    );
    Some((
        Dialect::Delimited(settled_quoting(sample, hints, delimiter)),
        (Certainty::Sure, reason),
    ))
}

fn settled_quoting(sample: &Sample, hints: &Hints, delimiter: &str) -> Delimited {
    match memchr::memchr2(b'\'', b'\\', sample.text()) {
        Some(_) => best_quoting(sample, hints, delimiter, false).dialect,
        None => Delimited {
            delimiter: delimiter.into(),
            quote: hints.quote.unwrap_or(Some('"')),
            escape: hints.escape.flatten(),
            ..Delimited::default()
        },
    }
}

/// Every character, and every run of punctuation, that enough lines hold. The commonest usual one comes first.
fn candidates(sample: &Sample) -> Vec<String> {
    let lines: Vec<_> = sample
        .lines()
        .take(40)
        .map(|line| String::from_utf8_lossy(&line[..line.len().min(600)]))
        .collect();
    let unusual = |c: char| (c.is_control() && c != '\0') || "^~#:*!@ ¦§¬þ·`".contains(c);
    let in_runs = |c: char| c != ' ' && (unusual(c) || ",;|<>$%&=".contains(c));
    let mut counts = std::collections::BTreeMap::<&str, (usize, usize)>::new();
    for (number, line) in lines.iter().enumerate() {
        let runs = line
            .split(|c| !in_runs(c))
            .filter(|run| (2..=6).contains(&run.chars().count()));
        // Empty fields make runs too, such as `,,`; `||` is the one doubled delimiter in common use.
        let runs = runs.filter(|run| {
            *run == "||"
                || !USUAL
                    .iter()
                    .any(|usual| run.trim_matches(|c| usual.contains(c)).is_empty())
        });
        for found in line.matches(unusual).chain(runs) {
            let (lines, last) = counts.entry(found).or_insert((0, usize::MAX));
            (*lines, *last) = (*lines + usize::from(*last != number), number);
        }
    }
    let occurrences = |usual: &str| memchr::memchr_iter(usual.as_bytes()[0], sample.text()).count();
    let mut usual: Vec<_> = USUAL
        .into_iter()
        .map(|usual| (occurrences(usual), usual))
        .filter(|(count, _)| *count > 0)
        .collect();
    usual.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    let mut others: Vec<_> = counts
        .into_iter()
        .filter(|(_, (count, _))| count * 3 >= lines.len() * 2)
        .map(|(found, _)| found)
        .collect();
    others.sort_by_key(|found| std::cmp::Reverse(found.len()));
    let (runs, single): (Vec<_>, Vec<_>) = others
        .into_iter()
        .take(8)
        .partition(|found| found.chars().count() > 1);
    runs.into_iter()
        .chain(usual.into_iter().map(|(_, usual)| usual))
        .chain(single)
        .map(String::from)
        .collect()
}

/// Tries the quotes and escapes that the sample gives reason to try. Doubled `"` wins a tie.
fn best_quoting(sample: &Sample, hints: &Hints, delimiter: &str, runs: bool) -> Trial {
    let has = |text: &str| memchr::memmem::find(sample.text(), text.as_bytes()).is_some();
    let dialect = |quote, escape| Delimited {
        delimiter: delimiter.into(),
        quote,
        escape,
        runs,
        spaced: false,
    };
    let usual = hints.quote.unwrap_or(Some('"'));
    let mut best = attempt(sample, hints, dialect(usual, hints.escape.flatten()));
    let single = hints.quote.is_none()
        && (has(&format!("{delimiter}'"))
            || has(&format!("{delimiter} '"))
            || has(&format!("'{delimiter}")));
    for quote in [Some(usual), single.then_some(Some('\''))]
        .into_iter()
        .flatten()
    {
        let backslash = hints.escape.is_none()
            && (quote.is_some_and(|quote| has(&format!("\\{quote}")))
                || has(&format!("\\{delimiter}")));
        for escape in [
            (quote != usual).then_some(hints.escape.flatten()),
            backslash.then_some(Some('\\')),
        ]
        .into_iter()
        .flatten()
        {
            let trial = attempt(sample, hints, dialect(quote, escape));
            if trial.score > best.score {
                best = trial;
            }
        }
    }
    best
}

fn attempt(sample: &Sample, hints: &Hints, dialect: Delimited) -> Trial {
    let layout = Layout {
        dialect: Dialect::Delimited(dialect.clone()),
        ..Layout::default()
    };
    let rows = sample.rows(&layout, 80, 3_000);
    let width_of = |row: &Row| {
        if dialect.runs {
            row.reach()
        } else {
            row.cells.len()
        }
    };
    // Rows count by their length, so that a table outweighs the short titles above it.
    let weight =
        |row: &Row| (row.cells.iter().map(|cell| cell.len() + 1).sum::<usize>() as f64).sqrt();
    let total: f64 = rows.iter().map(weight).sum::<f64>().max(1.0);
    let (width, even) =
        commonest(rows.iter().map(width_of).filter(|width| *width > 1)).unwrap_or((1, rows.len()));
    let evenness: f64 = rows
        .iter()
        .map(|row| weight(row) * share_of(width_of(row), width))
        .sum::<f64>()
        / total;
    let tidiness: f64 = rows
        .iter()
        .map(|row| weight(row) * tidiness(row, &dialect))
        .sum::<f64>()
        / total;
    let names_in = |row: &Row| {
        row.cells
            .iter()
            .filter(|cell| hints.names.contains(&name_key(cell)))
            .count()
    };
    let named = if hints.names.is_empty() {
        0
    } else {
        rows.iter().take(12).map(names_in).max().unwrap_or(0)
    };
    let mut score = match dialect.delimiter.as_str() {
        "" if hints.types.len() == 1 => 0.9,
        "" => ONE_COLUMN + 0.3 * is_one_typed_column(&rows),
        _ if width == 1 => 0.0,
        // It only ever ends the line.
        _ if rows.iter().all(|row| row.reach() < 2) => ONE_COLUMN * 1.1,
        delimiter => {
            plausibility(delimiter, &rows, evenness)
                * evenness
                * tidiness
                * (1.0 - 0.3 / width as f64)
        }
    };
    // A header made of the entry's names, or the entry's number of fields, outweighs the looks of the cells.
    if named > 1 || (named == 1 && hints.names.len() == 1) {
        score += named as f64 / width.max(hints.names.len()) as f64;
    } else if width > 1 && width == hints.types.len() {
        score += 0.5 * evenness;
    }
    let lead = rows.iter().take_while(|row| width_of(row) != width).count();
    let (first_is_whole, quoted) = (
        rows.first().is_some_and(|row| row.cells.len() == 1),
        rows.iter().any(|row| row.quoted > 0),
    );
    Trial {
        dialect,
        score,
        width,
        even: (even, rows.len()),
        lead,
        first_is_whole,
        quoted,
    }
}

/// How much a row of `width` fields speaks for a table of `usual` ones.
fn share_of(width: usize, usual: usize) -> f64 {
    match width {
        _ if width == usual => 1.0,
        1 => 0.0,
        _ => 0.6 * width.min(usual) as f64 / width.max(usual) as f64 + 0.1,
    }
}

/// 1 when the file is a heading over numbers or dates, whose commas and spaces are their own.
fn is_one_typed_column(rows: &[Row]) -> f64 {
    let heading = rows
        .first()
        .is_some_and(|row| !row.cells.concat().contains([',', ';', '\t', '|']));
    if heading
        && rows.len() > 1
        && rows[1..]
            .iter()
            .all(|row| row.looks.iter().all(|look| look.is_typed()))
    {
        2.0
    } else {
        0.0
    }
}

/// How little the cells look like pieces of something else.
fn tidiness(row: &Row, dialect: &Delimited) -> f64 {
    let of_cell = |(cell, look): (&String, &Look)| {
        let cell = cell.trim();
        let enclosed = |quote| cell.len() > 1 && cell.starts_with(quote) && cell.ends_with(quote);
        let unbalanced = |open, close| cell.matches(open).count() != cell.matches(close).count();
        match look {
            Look::Empty | Look::Number | Look::Moment | Look::Flag => 1.0,
            _ if enclosed('\'') => 0.6,
            _ if cell.ends_with('\'') && cell.matches('\'').count() % 2 == 1 => 0.4,
            _ if row.quoted == 0 && (cell.starts_with('"') || cell.ends_with('"')) => 0.3,
            _ if dialect.quote == Some('\'') && enclosed('"') => 0.3,
            _ if row.quoted == 0 && cell.contains(['\t', ';', '|']) => 0.35,
            _ if row.quoted == 0
                && cell
                    .as_bytes()
                    .windows(2)
                    .any(|pair| pair[0] == b',' && pair[1] != b' ') =>
            {
                0.45
            }
            _ if cell.contains(['\t', '\n'])
                || cell.contains("\",\"")
                || cell.contains("\";\"") =>
            {
                0.6
            }
            _ if unbalanced('[', ']')
                || unbalanced('{', '}')
                || unbalanced('(', ')')
                || cell.ends_with(['\\', ',']) =>
            {
                0.5
            }
            _ if !cell.contains(char::is_alphanumeric) => 0.6,
            _ => 0.9,
        }
    };
    let mean =
        row.cells.iter().zip(&row.looks).map(of_cell).sum::<f64>() / row.cells.len().max(1) as f64;
    if row.bad_quote { mean * 0.3 } else { mean }
}

/// How likely a character is to be a delimiter before the cells are looked at.
fn plausibility(delimiter: &str, rows: &[Row], evenness: f64) -> f64 {
    let has_numbers = || {
        rows.iter().any(|row| row.looks.contains(&Look::Number))
            && rows.iter().any(|row| row.cells.len() > 2)
    };
    match delimiter {
        "," => 1.0,
        // One row cannot show evenness, so habit decides.
        ";" | "\t" | "|" if rows.len() == 1 => 0.85,
        ";" | "\t" | "|" => 1.05,
        // These are everywhere in ordinary text, so they need even rows with numbers or quotes in them.
        " " | ":"
            if evenness > 0.8
                && rows.len() > 1
                && (has_numbers() || rows.iter().any(|row| row.quoted > 0)) =>
        {
            0.55
        }
        " " if rows
            .iter()
            .filter(|row| row.quoted > 0 && !row.bad_quote)
            .count()
            * 2
            > rows.len() =>
        {
            0.9
        }
        " " | ":" | "@" | "!" | "*" => 0.2,
        _ if delimiter.chars().count() > 1 => 1.1 * evenness.powi(3),
        _ if delimiter.starts_with(char::is_control) => 1.05,
        _ if rows.len() > 1 => 0.75 * evenness.powi(2),
        _ => 0.2,
    }
}

/// Widths from the gutters that run down the sample. Where spaces also split evenly, only equal lines count.
fn fixed_widths(sample: &Sample, spaces_split_evenly: bool) -> Option<Vec<usize>> {
    let lines: Vec<Vec<char>> = sample
        .lines()
        .take(300)
        .map(|line| String::from_utf8_lossy(line).chars().take(8_000).collect())
        .collect();
    let length = lines.iter().map(Vec::len).max()?;
    let padded = lines
        .iter()
        .filter(|line| line.windows(2).any(|pair| pair == [' ', ' ']))
        .count()
        * 2
        > lines.len();
    if lines.len() < 2
        || !padded
        || (spaces_split_evenly && lines.iter().any(|line| line.len() != length))
    {
        return None;
    }
    let filled = |at: usize| {
        lines
            .iter()
            .filter(|line| line.get(at).is_some_and(|c| *c != ' '))
            .count()
    };
    let filled: Vec<usize> = (0..length).map(filled).collect();
    let first = filled.iter().position(|count| *count > 0)?;
    let mut starts = vec![0];
    for at in (first + 1..length).filter(|&at| filled[at] > 0 && filled[at - 1] == 0) {
        let gutter = (0..at)
            .rev()
            .take_while(|&before| filled[before] == 0)
            .count();
        let run = filled[at..].iter().take_while(|count| **count > 0).count();
        let most = filled[at..at + run].iter().max().copied().unwrap_or(0);
        // Right-aligned values grow leftwards, so the gutter is theirs. One space before a few words is no gutter.
        if gutter > 1
            || (most * 4 > lines.len() * 3
                && (at..at + run).any(|at| lines[0].get(at).is_some_and(|c| *c != ' ')))
        {
            starts.push(if filled[at] < most {
                at - gutter + 1
            } else {
                at
            });
        }
    }
    starts.push(length);
    (starts.len() > 2).then(|| starts.windows(2).map(|pair| pair[1] - pair[0]).collect())
}
