//! What a file's name says: its feed, its date or number, and whether it holds rejects.

use crate::convert::moment;
use std::cmp::Ordering;

const SEPARATORS: [char; 6] = ['_', '-', '.', ' ', '(', ')'];

/// Splits `orders.csv.gz` into `orders` and `.csv.gz`.
pub fn split_extension(name: &str) -> (&str, &str) {
    let without = |name: &str| {
        let dot = name.rfind('.').filter(|dot| {
            *dot > 0
                && name.len() - dot <= 5
                && name[dot + 1..].contains(|c: char| c.is_ascii_alphabetic())
        });
        dot.unwrap_or(name.len())
    };
    name.split_at(without(without_gzip(name)))
}

pub fn without_gzip(name: &str) -> &str {
    let start = name.len().saturating_sub(3);
    if name
        .get(start..)
        .is_some_and(|end| end.eq_ignore_ascii_case(".gz"))
    {
        &name[..start]
    } else {
        name
    }
}

pub fn base(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}

/// Patterns such as `LLD*.txt`, which ignore case.
pub fn masks<T: AsRef<str>>(
    patterns: impl IntoIterator<Item = T>,
) -> crate::error::Result<globset::GlobSet> {
    let globs = patterns.into_iter().map(|pattern| {
        globset::GlobBuilder::new(pattern.as_ref())
            .case_insensitive(true)
            .build()
    });
    globs
        .collect::<Result<Vec<_>, _>>()
        .and_then(globset::GlobSet::new)
        .map_err(|error| crate::error::Error::Setup(error.to_string()))
}

/// `_2` before `_10`, whatever the case.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    natord::compare_ignore_case(a, b).then_with(|| a.cmp(b))
}

/// The start of a name after which only a date or a number follows: each possible one, longest first.
pub(super) fn feeds_of(name: &str) -> impl Iterator<Item = &str> {
    let stem = split_extension(name).0;
    let dated = move |at: &usize| {
        stem[*at..].contains(|c: char| c.is_ascii_digit())
            && stem[*at..].split(SEPARATORS).all(is_stamp)
    };
    [stem.len()]
        .into_iter()
        .chain(
            stem.rmatch_indices(SEPARATORS)
                .map(|(at, _)| at)
                .filter(dated),
        )
        .map(move |at| &stem[..at])
}

/// Whether a word of a name is part of a date or a number: `20260309T1405`, `March`, `09Mar26`.
fn is_stamp(word: &str) -> bool {
    let letters = word.trim_matches(|c: char| {
        c.is_ascii_digit()
            || (word.starts_with(|c: char| c.is_ascii_digit()) && matches!(c, 'T' | 'Z'))
    });
    letters.is_empty() || (letters.is_ascii() && moment::is_month(letters))
}

/// Whether the name tells one delivery from the next, so that the same name again is a resend.
pub fn is_dated(name: &str) -> bool {
    infer(name).1.contains('*')
}

/// A table name for the file, and a pattern that also matches it with another date or number.
pub fn infer(name: &str) -> (String, String) {
    let (stem, extension) = split_extension(name);
    let numbered = stem.split(SEPARATORS).any(|word| {
        !word.is_empty() && is_stamp(word) && word.contains(|c: char| c.is_ascii_digit())
    });
    let has_words = !stem.split(SEPARATORS).all(is_stamp);
    let (mut words, mut pattern) = (Vec::new(), String::new());
    let mut pending = "";
    for piece in stem.split_inclusive(SEPARATORS) {
        let word = piece.trim_end_matches(SEPARATORS);
        let glued = word.trim_end_matches(|c: char| c.is_ascii_digit());
        let kept = match word {
            _ if numbered
                && is_stamp(word)
                && (has_words || word.contains(|c: char| c.is_ascii_digit())) =>
            {
                ""
            }
            _ if word.len() - glued.len() >= 6 => glued,
            _ => word,
        };
        if !kept.is_empty() || !pattern.ends_with('*') || word.is_empty() {
            pattern += &globset::escape(&format!("{pending}{kept}"));
        }
        if kept.len() < word.len() && !pattern.ends_with('*') {
            pattern += if word[kept.len()..].starts_with(|c: char| c.is_ascii_digit()) {
                "[0-9]*"
            } else {
                "*"
            };
        }
        words.extend(
            kept.split(|c: char| !c.is_alphanumeric())
                .filter(|word| !word.is_empty()),
        );
        pending = &piece[word.len()..];
    }
    let table: String = words.join("_").chars().take(100).collect();
    (
        if table.is_empty() {
            "data".into()
        } else {
            table
        },
        pattern + &globset::escape(&format!("{pending}{extension}")),
    )
}

/// The pattern for files named as a table or a Code, for when such an entry is saved.
pub(super) fn pattern_for_name(name: &str) -> String {
    format!(
        "{}{{.*,[-_ ][0-9]*}}",
        globset::escape(name.rsplit('.').next().unwrap_or(name))
    )
}

pub fn rejects_name(name: &str, load: i64) -> String {
    let (stem, extension) = split_extension(without_gzip(base(name)));
    format!("{stem}.load-{load}.rejects{extension}")
}

/// The load that a rejects file came from, and the name of that load's file.
pub fn rejects_of(name: &str) -> Option<(i64, String)> {
    let (stem, rest) = name.rsplit_once(".load-")?;
    let (load, extension) = rest.split_once(".rejects")?;
    Some((
        load.parse().ok()?,
        format!(
            "{stem}{}",
            extension.rfind('.').map_or("", |dot| &extension[dot..])
        ),
    ))
}
