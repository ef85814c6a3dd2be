//! Decides on a dialect: by what is stated or plain to see, or else by the best trial.

use super::candidates::USUAL_DELIMITERS;
use super::gutters::fixed_widths;
use super::printed::{is_framed, underlined_widths};
use super::quoting::{Doubts, dialect_for, doubts_about, usual_quoting};
use super::ranking::ranked_trials;
use super::rivals::delimiter_guess;
use super::trial::Trial;
use crate::source::detect::finding::Reason;
use crate::source::detect::hints::Hints;
use crate::source::detect::sample::Sample;
use crate::source::layout::{Delimited, Dialect, FieldEnd, Typed};

/// In fewer lines, blanks may stand below each other by chance.
const LINES_THAT_PROVE_GUTTERS: usize = 4;

pub struct Choice {
    pub dialect: Dialect,
    pub reason: Reason,
    pub doubts: Doubts,
}

/// The delimiter that a spreadsheet's first line, such as `sep=;`, names.
pub fn announced_delimiter(sample: &Sample) -> Option<char> {
    const PREFIX: &str = "sep=";

    if sample.is_sheet() {
        return None;
    }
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
    if let Some(choice) = as_printed(sample, hints) {
        return choice;
    }
    if let Some(delimiter) = &hints.delimiter {
        return Choice::known(sample, hints, delimiter, Reason::stated());
    }
    if let Some(delimiter) = announced {
        let reason = Reason::proven("the first line names it");
        return Choice::known(sample, hints, &delimiter.to_string(), reason);
    }
    if let Some(choice) = by_entry_names(sample, hints) {
        return choice;
    }
    by_trials(sample, hints)
}

impl Choice {
    /// For a delimiter that needs no trial.
    fn known(sample: &Sample, hints: &Hints, delimiter: &str, reason: Reason) -> Self {
        let (dialect, doubts) = dialect_for(sample, hints, delimiter);
        Self {
            doubts,
            ..Self::delimited(dialect, reason)
        }
    }

    fn delimited(dialect: Delimited, reason: Reason) -> Self {
        let dialect = Dialect::Delimited(dialect);
        Self {
            dialect,
            reason,
            doubts: Doubts::default(),
        }
    }

    fn fields(ends: Vec<FieldEnd>, reason: Reason) -> Self {
        let dialect = Dialect::Fields(ends);
        Self {
            dialect,
            reason,
            doubts: Doubts::default(),
        }
    }
}

fn of_sheet() -> Choice {
    Choice {
        dialect: Dialect::Typed(Typed::default()),
        reason: Reason::proven("a sheet has cells, which need no splitting"),
        doubts: Doubts::default(),
    }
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
    Some(Choice::known(sample, hints, delimiter, reason))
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
    let Some(best) = best else {
        return as_one_column(one_column);
    };
    let why = format!(
        "it splits {} of {} sampled rows into {} fields",
        best.even_rows, best.rows, best.width
    );
    let reason = match delimiter_guess(best, &trials, &one_column, hints) {
        Some(guess) => Reason::open(why, guess),
        None => Reason::proven(why),
    };
    Choice {
        doubts: doubts_about(sample, hints, best),
        ..Choice::delimited(best.dialect.clone(), reason)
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
    let lines = sample.filled_lines().take(LINES_THAT_PROVE_GUTTERS).count();
    let reason = if lines == LINES_THAT_PROVE_GUTTERS || widths.len() == hints.types.len() {
        Reason::proven("blank gutters run down every line")
    } else {
        Reason::guess(format!(
            "only {lines} lines show the gutters of its fixed widths"
        ))
    };
    let ends = widths.into_iter().map(FieldEnd::Width).collect();
    Some(Choice::fields(ends, reason))
}

/// A frame or an underline shows the columns, whatever marks the cells hold.
fn as_printed(sample: &Sample, hints: &Hints) -> Option<Choice> {
    if hints
        .terminator
        .as_ref()
        .is_some_and(|text| !text.is_empty())
    {
        return None;
    }
    let delimiter = hints.delimiter.as_deref();
    if matches!(delimiter, None | Some("|")) && is_framed(sample) {
        let framed = Delimited {
            delimiter: "|".into(),
            framed: true,
            ..Delimited::default()
        };
        return Some(Choice::delimited(
            framed,
            Reason::proven("bars and dashes frame the rows"),
        ));
    }
    if delimiter.is_some() || hints.expects_one_field() {
        return None;
    }
    let ends = underlined_widths(sample)?.into_iter().map(FieldEnd::Width);
    let reason = Reason::proven("the header's underline gives the widths");
    Some(Choice::fields(ends.collect(), reason))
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
