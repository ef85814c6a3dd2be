//! Decides on a dialect: by what is stated or plain to see, or else by the best trial.

use super::candidates::{USUAL_DELIMITERS, candidates};
use super::gutters::fixed_widths;
use super::quoting::{best_quoting, dialect_for, usual_quoting};
use super::score::ONE_COLUMN;
use super::trial::Trial;
use crate::source::detect::finding::{Certainty, Reason};
use crate::source::detect::hints::Hints;
use crate::source::detect::sample::Sample;
use crate::source::layout::{Delimited, Dialect, FieldEnd};

/// How many times the next delimiter's score the best one needs to leave no rival.
const PROVING_LEAD: f64 = 2.0;

pub struct Choice {
    pub dialect: Dialect,
    pub reason: Reason,
}

/// The delimiter that a spreadsheet's first line, such as `sep=;`, names.
pub fn announced_delimiter(sample: &Sample) -> Option<char> {
    const PREFIX: &str = "sep=";

    let line = str::from_utf8(sample.first_line()).ok()?;
    let (prefix, rest) = line.trim_matches('"').split_at_checked(PREFIX.len())?;
    if !prefix.eq_ignore_ascii_case(PREFIX) {
        return None;
    }
    // Saving the file again fills the line up with empty fields.
    let delimiter = rest.chars().next()?;
    let is_only_delimiters = rest.chars().all(|other| other == delimiter);
    is_only_delimiters.then_some(delimiter)
}

/// `announced` is what `announced_delimiter` found before its line was dropped from the sample.
pub fn choose(sample: &Sample, hints: &Hints, announced: Option<char>) -> Choice {
    if sample.is_sheet() {
        return of_sheet();
    }
    if let Some(ends) = &hints.fields {
        return Choice::fields(ends.clone(), Reason::stated());
    }
    if let Some(delimiter) = &hints.delimiter {
        return Choice::delimited(dialect_for(sample, hints, delimiter), Reason::stated());
    }
    if let Some(delimiter) = announced {
        let dialect = dialect_for(sample, hints, &delimiter.to_string());
        return Choice::delimited(dialect, Reason::proven("the first line names it"));
    }
    if let Some(choice) = by_entry_names(sample, hints) {
        return choice;
    }
    by_trials(sample, hints)
}

impl Choice {
    fn delimited(dialect: Delimited, reason: Reason) -> Self {
        let dialect = Dialect::Delimited(dialect);
        Self { dialect, reason }
    }

    fn fields(ends: Vec<FieldEnd>, reason: Reason) -> Self {
        let dialect = Dialect::Fields(ends);
        Self { dialect, reason }
    }
}

/// A sheet arrives as comma-separated text.
fn of_sheet() -> Choice {
    let csv = Delimited {
        delimiter: ",".into(),
        quote: Some('"'),
        ..Delimited::default()
    };
    Choice::delimited(csv, Reason::proven("the cells of a sheet"))
}

/// The usual case, and the quickest: the first line is the entry's names and a usual delimiter.
fn by_entry_names(sample: &Sample, hints: &Hints) -> Option<Choice> {
    let line = str::from_utf8(sample.filled_lines().next()?).ok()?;
    let splits_into_names = |delimiter: &&str| {
        line.contains(delimiter) && line.split(delimiter).all(|name| hints.has_name(name))
    };
    let delimiter = USUAL_DELIMITERS.into_iter().find(splits_into_names)?;
    // Names are compared without their punctuation, so `a|~|b` would pass for pipes.
    if !line.split(delimiter).all(starts_like_a_name) {
        return None;
    }
    let names = line.split(delimiter).count();
    let reason = Reason::proven(format!(
        "it splits the header into {names} of the entry's column names"
    ));
    let dialect = dialect_for(sample, hints, delimiter);
    Some(Choice::delimited(dialect, reason))
}

fn starts_like_a_name(cell: &str) -> bool {
    let name = cell.trim().trim_matches('"');
    name.starts_with(char::is_alphanumeric)
}

fn by_trials(sample: &Sample, hints: &Hints) -> Choice {
    let trials = ranked_trials(sample, hints);
    let without_delimiter = Delimited {
        escape: None,
        ..usual_quoting(hints, "")
    };
    let one_column = Trial::run(sample, hints, without_delimiter);
    let best = trials.first().filter(|best| best.score > one_column.score);

    if let Some(choice) = by_gutters(sample, hints, best) {
        return choice;
    }
    match best {
        Some(best) => as_delimited(best, &trials),
        None => as_one_column(one_column),
    }
}

/// A trial for each candidate, the best first. Of equal ones, the earlier candidate comes first.
fn ranked_trials(sample: &Sample, hints: &Hints) -> Vec<Trial> {
    let mut trials = Vec::new();
    for delimiter in candidates(sample) {
        trials.push(best_quoting(
            sample,
            hints,
            usual_quoting(hints, &delimiter),
        ));
        if delimiter == " " {
            let runs_of_spaces = Delimited {
                runs: true,
                ..usual_quoting(hints, " ")
            };
            trials.push(best_quoting(sample, hints, runs_of_spaces));
        }
    }
    doubt_unsplit_first_rows(&mut trials);
    trials.sort_by(|a, b| b.score.total_cmp(&a.score));
    trials
}

/// A first row that a usual delimiter splits like all the rest is a header, and not the title of a
/// table with another delimiter.
fn doubt_unsplit_first_rows(trials: &mut [Trial]) {
    const DOUBT: f64 = 0.5;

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

/// Fixed widths are looked for only where no delimiter but the space does well.
fn by_gutters(sample: &Sample, hints: &Hints, best: Option<&Trial>) -> Option<Choice> {
    if hints.expects_one_field() {
        return None;
    }
    let spaces_split_evenly = match best {
        Some(best) if best.delimiter() == " " => best.splits_alike_below_titles(),
        Some(_) => return None,
        None => false,
    };
    let widths = fixed_widths(sample, spaces_split_evenly)?;
    let ends = widths.into_iter().map(FieldEnd::Width).collect();
    let reason = Reason::proven("blank gutters run down every line");
    Some(Choice::fields(ends, reason))
}

fn as_delimited(best: &Trial, ranked: &[Trial]) -> Choice {
    let why = format!(
        "it splits {} of {} sampled rows into {} fields",
        best.even_rows, best.rows, best.width
    );
    let reason = Reason::new(certainty_by_lead(best, ranked), why);
    Choice::delimited(best.dialect.clone(), reason)
}

/// The further the best trial is ahead of every other delimiter, the surer it is.
fn certainty_by_lead(best: &Trial, ranked: &[Trial]) -> Certainty {
    let runner_up = ranked
        .iter()
        .find(|trial| trial.delimiter() != best.delimiter());
    let score_to_beat = runner_up.map_or(ONE_COLUMN, |trial| trial.score.max(ONE_COLUMN));
    let lead = best.score / score_to_beat;
    if lead >= PROVING_LEAD {
        Certainty::Proven
    } else {
        Certainty::Guessed
    }
}

fn as_one_column(trial: Trial) -> Choice {
    if !trial.has_quoted_cells {
        let reason = Reason::proven("no character splits the rows evenly");
        return Choice::delimited(trial.dialect, reason);
    }
    let comma_separated = Delimited {
        delimiter: ",".into(),
        ..trial.dialect
    };
    let reason = Reason::proven("one column, quoted as in a comma-separated file");
    Choice::delimited(comma_separated, reason)
}
