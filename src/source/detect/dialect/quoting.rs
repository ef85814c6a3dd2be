//! Finds the quote and the escape character that go with a delimiter.

use super::trial::Trial;
use crate::source::detect::hints::Hints;
use crate::source::detect::sample::Sample;
use crate::source::layout::Delimited;

/// A delimiter with the quoting that the entry states, or else with `"` and no escape character.
pub fn usual_quoting(hints: &Hints, delimiter: &str) -> Delimited {
    Delimited {
        delimiter: delimiter.into(),
        quote: hints.quote.unwrap_or(Some('"')),
        escape: hints.escape.flatten(),
        ..Delimited::default()
    }
}

/// The dialect for a delimiter that is already known.
pub fn dialect_for(sample: &Sample, hints: &Hints, delimiter: &str) -> Delimited {
    let usual = usual_quoting(hints, delimiter);
    // Without these characters there is no other quoting to try.
    if memchr::memchr2(b'\'', b'\\', sample.text()).is_none() {
        return usual;
    }
    best_quoting(sample, hints, usual).dialect
}

/// Tries `usual`, and the other quotings that the sample gives reason to try. `usual` wins a tie.
pub fn best_quoting(sample: &Sample, hints: &Hints, usual: Delimited) -> Trial {
    let others = other_quotings(sample, hints, &usual);
    let mut best = Trial::run(sample, hints, usual);
    for dialect in others {
        let trial = Trial::run(sample, hints, dialect);
        if trial.score > best.score {
            best = trial;
        }
    }
    best
}

fn other_quotings(sample: &Sample, hints: &Hints, usual: &Delimited) -> Vec<Delimited> {
    let mut others = Vec::new();
    if let Some(escaped) = with_backslashes(sample, hints, usual) {
        others.push(escaped);
    }
    if let Some(single_quoted) = with_single_quotes(sample, hints, usual) {
        let escaped = with_backslashes(sample, hints, &single_quoted);
        others.push(single_quoted);
        if let Some(escaped) = escaped {
            others.push(escaped);
        }
    }
    others
}

/// Single quotes are worth a try where one stands next to a delimiter.
fn with_single_quotes(sample: &Sample, hints: &Hints, dialect: &Delimited) -> Option<Delimited> {
    if hints.quote.is_some() {
        return None;
    }
    let delimiter = &dialect.delimiter;
    let is_suggested = sample.contains(&format!("{delimiter}'"))
        || sample.contains(&format!("{delimiter} '"))
        || sample.contains(&format!("'{delimiter}"));
    if !is_suggested {
        return None;
    }
    Some(Delimited {
        quote: Some('\''),
        ..dialect.clone()
    })
}

/// Backslashes are worth a try where one stands before a quote or a delimiter.
fn with_backslashes(sample: &Sample, hints: &Hints, dialect: &Delimited) -> Option<Delimited> {
    if hints.escape.is_some() {
        return None;
    }
    let escapes_quote = dialect
        .quote
        .is_some_and(|quote| sample.contains(&format!("\\{quote}")));
    let is_suggested = escapes_quote || sample.contains(&format!("\\{}", dialect.delimiter));
    if !is_suggested {
        return None;
    }
    Some(Delimited {
        escape: Some('\\'),
        ..dialect.clone()
    })
}
