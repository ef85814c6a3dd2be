//! Puts every candidate delimiter to a trial, and ranks them.

use super::candidates::{USUAL_DELIMITERS, candidates};
use super::quoting::{best_quoting, usual_quoting};
use super::trial::Trial;
use crate::source::detect::hints::Hints;
use crate::source::detect::sample::Sample;
use crate::source::layout::Delimited;

/// What is left of a score that is doubted.
const DOUBT: f64 = 0.5;

/// A trial for each candidate, the best first. Of equal ones, the earlier candidate comes first.
pub fn ranked_trials(sample: &Sample, hints: &Hints) -> Vec<Trial> {
    let mut trials = Vec::new();
    for delimiter in candidates(sample, hints.terminator.as_deref()) {
        let usual = usual_quoting(hints, &delimiter);
        if delimiter == " " {
            let runs_of_spaces = Delimited {
                runs: true,
                ..usual.clone()
            };
            trials.push(best_quoting(sample, hints, usual));
            trials.push(best_quoting(sample, hints, runs_of_spaces));
        } else {
            trials.push(best_quoting(sample, hints, usual));
        }
    }
    doubt_unsplit_first_rows(&mut trials);
    doubt_single_pipes(&mut trials);
    trials.sort_by(|a, b| b.score.total_cmp(&a.score));
    trials
}

/// A first row that a usual delimiter splits like all the rest is a header, and not the title of a
/// table with another delimiter.
fn doubt_unsplit_first_rows(trials: &mut [Trial]) {
    let usual_splits_all = trials.iter().any(|trial| {
        trial.splits_every_row_alike() && USUAL_DELIMITERS.contains(&trial.delimiter())
    });
    if !usual_splits_all {
        return;
    }
    for trial in trials {
        if trial.leaves_first_row_whole {
            trial.score *= DOUBT;
        }
    }
}

/// Single pipes would give a header such as `a||b` a column without a name or a value.
fn doubt_single_pipes(trials: &mut [Trial]) {
    let is_header_of_doubled_pipes = |trial: &Trial| {
        trial.delimiter() == "||"
            && trial.splits_every_row_alike()
            && !trial.table[0].has_typed_cells()
            && !trial
                .table
                .iter()
                .flat_map(|row| &row.cells)
                .any(|cell| cell.contains('|'))
    };
    if !trials.iter().any(is_header_of_doubled_pipes) {
        return;
    }
    for trial in trials {
        if trial.delimiter() == "|" {
            trial.score *= DOUBT;
        }
    }
}
