//! Finds what ends the records, where that is not simply a line break.

use super::candidates::{USUAL_DELIMITERS, can_be_in_run, unusual_candidates};
use super::quoting::usual_quoting;
use super::ranking::ranked_trials;
use super::score::ONE_COLUMN;
use super::trial::Trial;
use crate::error::{Result, refuse};
use crate::question::{Guess, Reading};
use crate::source::detect::finding::Reason;
use crate::source::detect::hints::Hints;
use crate::source::detect::sample::Sample;
use crate::source::lines::is_line_end;
use crate::source::split::Terminator;

const LINES_SEARCHED: usize = 40;
/// How many of a line's last bytes may belong to its terminator.
const LONGEST_ENDING: usize = 12;

pub struct Found {
    pub terminator: String,
    pub reason: Reason,
}

/// `None` if any line break ends a record. Refuses a file that lacks the entry's terminator.
pub fn find_terminator(sample: &Sample, hints: &Hints) -> Result<Option<Found>> {
    if sample.is_sheet() || hints.fields.is_some() {
        return Ok(None);
    }
    let stated = match hints.terminator.as_deref() {
        None => return Ok(by_trials(sample, hints)),
        Some("") => return Ok(None),
        Some(stated) => stated,
    };
    let has_several_lines = sample.filled_lines().nth(1).is_some();
    if has_several_lines && Terminator::new(stated).find(sample.text(), 0).is_none() {
        refuse!("its records do not end in the entry's terminator {stated:?}");
    }
    Ok(Some(Found {
        terminator: as_written(sample, stated),
        reason: Reason::stated(),
    }))
}

fn by_trials(sample: &Sample, hints: &Hints) -> Option<Found> {
    let mut marks = Vec::from_iter(common_ending(sample));
    if sample.filled_lines().nth(1).is_none() {
        marks.extend(unusual_candidates(sample, None));
        marks.retain(|mark| mark.is_ascii() && mark != " " && mark != ":");
    }
    marks.iter().find_map(|mark| try_mark(sample, hints, mark))
}

/// A mark is a terminator if a delimiter that is no part of it splits all its records alike.
fn try_mark(sample: &Sample, hints: &Hints, mark: &str) -> Option<Found> {
    let terminator = as_written(sample, mark);
    let best = best_trial(sample, hints, &terminator)?;
    let delimiter = best.delimiter();
    let is_long = |marks: &str| marks.len() > 1;
    if let Some((_, after_empty_fields)) = mark.rsplit_once(delimiter) {
        if is_long(delimiter) && is_long(after_empty_fields) {
            return try_mark(sample, hints, after_empty_fields);
        }
        return None;
    }
    // A mark that only stands once in a line, like the `@` of an address, ends nothing.
    let closes_file = sample.text().trim_ascii_end().ends_with(mark.as_bytes());
    let fewest_rows = if closes_file { 2 } else { 3 };
    if best.rows < fewest_rows || !best.splits_every_row_alike() || best.score <= ONE_COLUMN {
        return None;
    }

    let why = format!("it ends {} records of {} fields", best.rows, best.width);
    let ends_lines = terminator != mark;
    let is_no_text = (is_long(mark) && is_long(delimiter)) || mark.contains(char::is_control);
    let reason = if ends_lines && is_no_text {
        Reason::proven(why)
    } else {
        Reason::open(why, guess(mark))
    };
    Some(Found { terminator, reason })
}

fn best_trial(sample: &Sample, hints: &Hints, terminator: &str) -> Option<Trial> {
    let hints = Hints {
        terminator: Some(terminator.to_owned()),
        ..hints.clone()
    };
    match &hints.delimiter {
        Some(delimiter) => Some(Trial::run(sample, &hints, usual_quoting(&hints, delimiter))),
        None => ranked_trials(sample, &hints).into_iter().next(),
    }
}

fn guess(mark: &str) -> Guess {
    Guess {
        doubt: format!("{mark:?} could end each record or be text"),
        readings: vec![
            Reading::new("It ends a record", "terminator", mark),
            Reading::new("A line is a record", "terminator", ""),
        ],
    }
}

/// Where a mark stands only at the ends of lines, records are placed by their lines.
fn as_written(sample: &Sample, mark: &str) -> String {
    let text = sample.text();
    let mut places = memchr::memmem::find_iter(text, mark);
    let ends_lines = !mark.ends_with(['\r', '\n'])
        && sample.filled_lines().nth(1).is_some()
        && places.all(|at| is_line_end(text, at + mark.len()));
    if ends_lines {
        format!("{mark}\n")
    } else {
        mark.to_owned()
    }
}

/// The marks that close the first line which has any, as far as the lines like it share them.
fn common_ending(sample: &Sample) -> Option<String> {
    let lines = sample.filled_lines().take(LINES_SEARCHED);
    let mut endings = lines.map(closing_marks);
    let mut common = endings.find(|ending| could_be_terminator(ending))?;
    for ending in endings {
        let pairs = common.iter().rev().zip(ending.iter().rev());
        let shared = pairs.take_while(|(ours, theirs)| ours == theirs).count();
        let shorter = &common[common.len() - shared..];
        if could_be_terminator(shorter) {
            common = shorter;
        }
    }
    String::from_utf8(common.to_vec()).ok()
}

fn closing_marks(line: &[u8]) -> &[u8] {
    let is_mark = |byte: &&u8| byte.is_ascii() && can_be_in_run(char::from(**byte));
    let last_bytes = line.iter().rev().take(LONGEST_ENDING);
    &line[line.len() - last_bytes.take_while(is_mark).count()..]
}

/// One printable mark is too often text, and a run of usual delimiters is empty fields.
fn could_be_terminator(marks: &[u8]) -> bool {
    let is_delimiter = |mark: &u8| {
        USUAL_DELIMITERS
            .iter()
            .any(|usual| usual.as_bytes() == [*mark])
    };
    !marks.iter().all(is_delimiter) && (marks.len() > 1 || marks[0].is_ascii_control())
}
