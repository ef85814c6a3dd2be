//! The holds that follow from a file alone.

use super::hold::Hold;
use crate::control::{Allowance, Entry};
use crate::plan::{Checked, Counts};
use crate::question::Question;

pub fn holds(
    entry: &Entry,
    counts: Counts,
    question: Option<&Question>,
    mismatches: &[String],
) -> Vec<Hold> {
    let mut holds = Vec::new();
    if let Some(question) = question {
        holds.push(Hold::Question(question.clone()));
    }
    holds.extend(mismatches.iter().cloned().map(Hold::Mismatch));
    let allowance = entry.max_rejects.unwrap_or(Allowance::Rows(0));
    if !allowance.allows(counts.rejected, counts.read) {
        holds.push(Hold::Rejects(counts.rejected));
    }
    if entry.mode.replaces() && counts.staged == 0 && !entry.allow_empty {
        holds.push(Hold::Empty);
    }
    holds
}

/// What would hold a file, as far as a check of its cells can tell.
pub fn content_holds(entry: &Entry, checked: &Checked) -> Vec<Hold> {
    let mismatches = checked.mismatch.as_slice();
    holds(entry, checked.counts, checked.question.as_ref(), mismatches)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rejects_and_empty_replacements_are_held_unless_the_entry_allows_them() {
        let cases = [
            ("", 100, 0, vec![]),
            ("", 99, 1, vec![Hold::Rejects(1)]),
            ("max_rejects = '2%'", 98, 2, vec![]),
            ("max_rejects = '2%'", 97, 3, vec![Hold::Rejects(3)]),
            ("", 0, 0, vec![]),
            ("mode = 'replace'", 0, 0, vec![Hold::Empty]),
            ("mode = 'replace'\nmax_rejects = 5", 0, 5, vec![Hold::Empty]),
            ("mode = 'replace'\nallow_empty = true", 0, 0, vec![]),
        ];
        for (options, staged, rejected, expected) in cases {
            let entry: Entry = toml::from_str(options).unwrap();
            let counts = Counts {
                read: staged + rejected,
                staged,
                rejected,
                skipped: 0,
            };
            assert_eq!(holds(&entry, counts, None, &[]), expected, "{options}");
        }
    }
}
