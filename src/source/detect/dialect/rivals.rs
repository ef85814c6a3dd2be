//! Finds the reading that a careful person would weigh against the best delimiter.

use super::candidates::USUAL_DELIMITERS;
use super::trial::Trial;
use crate::question::{Guess, Reading};
use crate::source::detect::hints::Hints;
use crate::source::detect::look::Look;
use crate::source::detect::row::Row;
use crate::source::layout::Dialect;

/// How many times another delimiter's score the best one needs to leave it behind.
const PROVING_LEAD: f64 = 1.5;

/// `None` if the file or the entry leaves `best` without a rival.
pub fn delimiter_guess(
    best: &Trial,
    ranked: &[Trial],
    one_column: &Trial,
    hints: &Hints,
) -> Option<Guess> {
    let mut rivals: Vec<&Trial> = ranked
        .iter()
        .filter(|other| is_close(best, other))
        .collect();
    if could_be_one_column(best, one_column) {
        rivals.push(one_column);
    }
    let is_open = |rival: &&Trial| fit_to_entry(rival, hints) >= fit_to_entry(best, hints);
    let rival = rivals.into_iter().find(is_open)?;

    let doubt = match rival.delimiter() {
        "" => format!("{:?} could separate fields or be text", best.delimiter()),
        other => format!("{:?} and {other:?} both split every row", best.delimiter()),
    };
    let readings = vec![reading(best), reading(rival)];
    Some(Guess { doubt, readings })
}

fn reading(trial: &Trial) -> Reading {
    let name = Dialect::Delimited(trial.dialect.clone()).name();
    Reading::new(format!("Read with {name}"), "delimiter", trial.delimiter())
}

/// How many of the entry's names the trial finds, and then whether it has the entry's width.
fn fit_to_entry(trial: &Trial, hints: &Hints) -> (usize, bool) {
    let names = trial.table.iter().map(|row| hints.count_names(&row.cells));
    (names.max().unwrap_or(0), trial.width == hints.types.len())
}

/// Whether a usual delimiter splits the rows just as regularly, and about as tidily.
fn is_close(best: &Trial, other: &Trial) -> bool {
    let (ours, theirs) = (best.delimiter(), other.delimiter());
    if ours == theirs || !USUAL_DELIMITERS.contains(&theirs) {
        return false;
    }
    // Quotes show where fields end.
    if best.has_quoted_cells && !other.has_quoted_cells {
        return false;
    }
    // Marks that stand beside the same delimiter in several places belong to it.
    let is_part = ours.contains(theirs);
    if is_part && (best.width > 2 || other.width != best.width) {
        return false;
    }
    if !is_part && theirs == "," && cells(&best.table).all(commas_are_its_own) {
        return false;
    }
    other.splits_every_row_alike() && other.score * PROVING_LEAD > best.score
}

/// As in `1,5` and `Smith, John`.
fn commas_are_its_own((text, look): (&String, &Look)) -> bool {
    look.is_typed() || text.split(',').skip(1).all(|rest| rest.starts_with(' '))
}

/// Commas and spaces also stand inside numbers, names and addresses.
fn could_be_one_column(best: &Trial, one_column: &Trial) -> bool {
    if best.has_quoted_cells || best.rows < 2 {
        return false;
    }
    let has_one_heading = best.leaves_first_row_whole && best.table[1].width() > 1;
    let values = &best.table[usize::from(has_one_heading)..];
    match best.delimiter() {
        "," => {
            let are_values = cells(&one_column.table).all(|(_, look)| look.is_typed());
            let is_prose = values.iter().all(is_phrase);
            are_values || (is_prose && (has_one_heading || best.width == 2))
        }
        " " => {
            let has_words = |row: &Row| row.looks.contains(&Look::Word);
            values[0].has_typed_cells() && values.iter().all(has_words)
        }
        _ => false,
    }
}

/// Nothing but text, with a space after each comma.
fn is_phrase(row: &Row) -> bool {
    !row.has_typed_cells() && row.cells.iter().skip(1).all(|cell| cell.starts_with(' '))
}

fn cells(rows: &[Row]) -> impl Iterator<Item = (&String, &Look)> {
    rows.iter().flat_map(|row| row.cells.iter().zip(&row.looks))
}
