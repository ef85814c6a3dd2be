//! Finds the quote and the escape character that go with a delimiter.
//!
//! Doubled `"` is the standard. Anything else is proven by several places in the file, or is asked.

use super::trial::Trial;
use crate::question::{Guess, Reading};
use crate::source::detect::hints::Hints;
use crate::source::detect::row::Row;
use crate::source::detect::sample::Sample;
use crate::source::layout::Delimited;

const APOSTROPHE: char = '\'';
const BACKSLASH: char = '\\';

/// What the sample leaves open about the quoting in use.
#[derive(Clone, Default)]
pub struct Doubts {
    pub quote: Option<Guess>,
    pub escape: Option<Guess>,
}

/// A delimiter with the quoting that the entry states, or else with `"` and no escape character.
pub fn usual_quoting(hints: &Hints, delimiter: &str) -> Delimited {
    Delimited {
        delimiter: delimiter.into(),
        quote: hints.quote.unwrap_or(Some('"')),
        escape: hints.escape.flatten(),
        terminator: hints.terminator.clone().filter(|text| !text.is_empty()),
        ..Delimited::default()
    }
}

/// The dialect for a delimiter that is already known.
pub fn dialect_for(sample: &Sample, hints: &Hints, delimiter: &str) -> (Delimited, Doubts) {
    let usual = usual_quoting(hints, delimiter);
    if !suggests_apostrophes(sample, hints, &usual) && !suggests_backslashes(sample, hints, &usual)
    {
        let doubts = Doubts {
            quote: joined_lines_guess(sample, hints, &usual),
            escape: doubled_backslashes_guess(sample, hints, &usual),
        };
        return (usual, doubts);
    }
    let best = best_quoting(sample, hints, usual);
    let doubts = doubts_about(sample, hints, &best);
    (best.dialect, doubts)
}

/// Tries `usual`, and the other quotings that the sample gives reason to try. `usual` wins a tie.
pub fn best_quoting(sample: &Sample, hints: &Hints, usual: Delimited) -> Trial {
    if !suggests_apostrophes(sample, hints, &usual) {
        return best_escape(sample, hints, usual);
    }
    let with_apostrophes = Delimited {
        quote: Some(APOSTROPHE),
        ..usual.clone()
    };
    let mut double = best_escape(sample, hints, usual);
    let mut single = best_escape(sample, hints, with_apostrophes);
    match weigh_apostrophes(&single, &double) {
        Apostrophes::Text => double,
        Apostrophes::Quotes => single,
        Apostrophes::Open if single.score > double.score => {
            single.open_quote = Some('"');
            single
        }
        Apostrophes::Open => {
            double.open_quote = Some(APOSTROPHE);
            double
        }
    }
}

/// What is open about the quoting that `best_quoting` chose.
pub fn doubts_about(sample: &Sample, hints: &Hints, best: &Trial) -> Doubts {
    let dialect = &best.dialect;
    let quote = match best.open_quote {
        Some(rival) => Some(Guess {
            doubt: "apostrophes could enclose fields or be text".into(),
            readings: vec![quote_reading(dialect.quote), quote_reading(Some(rival))],
        }),
        None => joined_lines_guess(sample, hints, dialect),
    };
    let mut escape = doubled_backslashes_guess(sample, hints, dialect);
    if hints.escape.is_none() && dialect.escape.is_some() && !proves_backslashes(sample, dialect) {
        escape = Some(dialect.escape_guess());
    }
    Doubts { quote, escape }
}

enum Apostrophes {
    Text,
    Quotes,
    Open,
}

fn weigh_apostrophes(single: &Trial, double: &Trial) -> Apostrophes {
    let enclosed = quoted_cells(&single.table);
    let mends_rows = single.flawed_rows() < double.flawed_rows();
    if enclosed == 0 || (single.score <= double.score && !encloses_a_column(single)) {
        return Apostrophes::Text;
    }
    if mends_rows || (encloses_a_column(single) && !double.has_quoted_cells) {
        let is_proven = enclosed > 1 && single.flawed_rows() <= double.flawed_rows();
        return if is_proven {
            Apostrophes::Quotes
        } else {
            Apostrophes::Open
        };
    }
    if encloses_a_column(single) || (enclosed > 1 && !double.has_quoted_cells) {
        Apostrophes::Open
    } else {
        Apostrophes::Text
    }
}

/// Whether all that some column holds below the first row stands in quotes.
fn encloses_a_column(trial: &Trial) -> bool {
    let rows = match &trial.table[..] {
        [_, below @ ..] if !below.is_empty() => below,
        all => all,
    };
    (0..trial.width).any(|column| {
        let mut filled = rows
            .iter()
            .filter(|row| row.is_filled_at(column))
            .peekable();
        filled.peek().is_some() && filled.all(|row| row.quoted[column])
    })
}

/// Quotes that join lines which are whole rows without them could be ditto or inch marks.
fn joined_lines_guess(sample: &Sample, hints: &Hints, dialect: &Delimited) -> Option<Guess> {
    let quotes = memchr::memchr_iter(dialect.quote? as u8, sample.text());
    if hints.quote.is_some() || (quotes.take(3).count() != 2 && !has_ditto_marks(sample, dialect)) {
        return None;
    }
    let unquoted = Delimited {
        quote: None,
        ..dialect.clone()
    };
    let with = Trial::run(sample, hints, dialect.clone());
    let without = Trial::run(sample, hints, unquoted);
    let joins_lines = with.table.iter().any(|row| row.last_line > row.line);
    if !joins_lines || dialect.terminator.is_some() || !without.splits_every_row_alike() {
        return None;
    }
    Some(Guess {
        doubt: "quotes could enclose several lines or be text".into(),
        readings: vec![quote_reading(dialect.quote), quote_reading(None)],
    })
}

/// Whether a quote is all that some fields hold.
fn has_ditto_marks(sample: &Sample, dialect: &Delimited) -> bool {
    let (Some(quote), [delimiter]) = (dialect.quote, dialect.delimiter.as_bytes()) else {
        return false;
    };
    let text = sample.text();
    let ends_a_field =
        |byte: Option<&u8>| byte.is_none_or(|byte| [*delimiter, b'\r', b'\n'].contains(byte));
    let stands_alone =
        |at: &usize| ends_a_field(text[..*at].last()) && ends_a_field(text.get(at + 1));
    let mut lone_quotes = memchr::memchr_iter(quote as u8, text).filter(stands_alone);
    lone_quotes.nth(1).is_some()
}

/// A writer that escapes doubles every backslash, also in a file with no quote to escape.
fn doubled_backslashes_guess(sample: &Sample, hints: &Hints, dialect: &Delimited) -> Option<Guess> {
    let text = sample.text();
    let first = memchr::memchr(b'\\', text)?;
    if hints.escape.is_some() || dialect.escape.is_some() {
        return None;
    }
    let mut runs = text[first..].split(|byte| *byte != b'\\');
    if runs.any(|run| run.len() % 2 == 1) {
        return None;
    }
    Some(dialect.escape_guess())
}

fn quote_reading(quote: Option<char>) -> Reading {
    match quote {
        Some(quote) => Reading::new(
            format!("{quote} encloses fields"),
            "quote",
            quote.to_string(),
        ),
        None => Reading::new("Quotes are text", "quote", ""),
    }
}

fn quoted_cells(rows: &[Row]) -> usize {
    rows.iter().map(|row| row.quoted_cells).sum()
}

/// Backslashes are taken as escapes only if the rows are better for it.
fn best_escape(sample: &Sample, hints: &Hints, dialect: Delimited) -> Trial {
    if !suggests_backslashes(sample, hints, &dialect) {
        return Trial::run(sample, hints, dialect);
    }
    let with_backslashes = Delimited {
        escape: Some(BACKSLASH),
        ..dialect.clone()
    };
    let plain = Trial::run(sample, hints, dialect);
    let escaped = Trial::run(sample, hints, with_backslashes);
    if escaped.score > plain.score {
        escaped
    } else {
        plain
    }
}

/// A writer that escapes does so several times, and leaves no backslash single, as paths have them.
fn proves_backslashes(sample: &Sample, dialect: &Delimited) -> bool {
    let mut escaped_marks = 0;
    let mut bytes = sample.text().iter().map(|byte| char::from(*byte));
    while bytes.any(|byte| byte == BACKSLASH) {
        match bytes.next() {
            // `\N` is how such writers spell NULL.
            Some(BACKSLASH | 'N') => {}
            Some(next) if Some(next) == dialect.quote || dialect.delimiter.starts_with(next) => {
                escaped_marks += 1;
            }
            Some('"' | APOSTROPHE) => {}
            Some(_) | None => return false,
        }
    }
    escaped_marks > 1
}

/// Apostrophes are worth a try where one stands next to a delimiter.
fn suggests_apostrophes(sample: &Sample, hints: &Hints, dialect: &Delimited) -> bool {
    let delimiter = &dialect.delimiter;
    hints.quote.is_none()
        && (sample.contains(&format!("{delimiter}'"))
            || sample.contains(&format!("{delimiter} '"))
            || sample.contains(&format!("'{delimiter}")))
}

/// Backslashes are worth a try where one stands before a quote or a delimiter.
fn suggests_backslashes(sample: &Sample, hints: &Hints, dialect: &Delimited) -> bool {
    let escapes_quote = |quote| sample.contains(&format!("\\{quote}"));
    hints.escape.is_none()
        && (dialect.quote.is_some_and(escapes_quote)
            || sample.contains(&format!("\\{}", dialect.delimiter)))
}
