//! What a file's name says: its feed, its date or number, and whether it is a copy or rejects.

use crate::convert::moment;
use crate::error::{Error, Result};
use globset::{GlobBuilder, GlobSet};
use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::Range;

const SEPARATORS: [char; 6] = ['_', '-', '.', ' ', '(', ')'];
/// The most bytes that common file systems allow in a name.
const LONGEST_NAME: usize = 255;
/// With its dot.
const LONGEST_EXTENSION: usize = 5;
/// From this many digits on, the end of a word is a date or a number and not part of the word.
const GLUED_DIGITS: usize = 6;
const LONGEST_TABLE_NAME: usize = 100;

/// Splits `orders.csv.gz` into `orders` and `.csv.gz`.
pub fn split_extension(name: &str) -> (&str, &str) {
    let plain = without_gzip(name);
    if let Some(dot) = plain.rfind('.')
        && dot > 0
        && plain.len() - dot <= LONGEST_EXTENSION
        && plain[dot..].contains(|c: char| c.is_ascii_alphabetic())
    {
        return name.split_at(dot);
    }
    name.split_at(plain.len())
}

pub fn without_gzip(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((plain, ending)) if ending.eq_ignore_ascii_case("gz") => plain,
        _ => name,
    }
}

/// The name without its folders.
pub fn base(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}

/// The 2 of `orders (2).csv`, which a browser or Explorer adds to a second file of one name.
pub fn copy_number(name: &str) -> Option<u16> {
    find_copy_mark(name).map(|(number, _)| number)
}

pub fn without_copy_number(name: &str) -> Cow<'_, str> {
    match find_copy_mark(name) {
        Some((_, mark)) => Cow::Owned(format!("{}{}", &name[..mark.start], &name[mark.end..])),
        None => Cow::Borrowed(name),
    }
}

/// The same for all names of one delivery: in any case, gzipped or not, and for its copies.
pub fn identity(name: &str) -> String {
    without_gzip(&without_copy_number(name)).to_lowercase()
}

/// Patterns such as `LLD*.txt`, which ignore case.
pub fn masks<T: AsRef<str>>(patterns: impl IntoIterator<Item = T>) -> Result<GlobSet> {
    let wrong = |error: globset::Error| Error::Setup(error.to_string());
    let mut globs = Vec::new();
    for pattern in patterns {
        let glob = GlobBuilder::new(pattern.as_ref())
            .case_insensitive(true)
            .build();
        globs.push(glob.map_err(wrong)?);
    }
    GlobSet::new(globs).map_err(wrong)
}

/// `_2` before `_10` whatever the case, and a file before its copies. Stems come before
/// extensions, so that `a.csv` is before `a-2.csv`.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    for (own, others) in a.split('/').zip(b.split('/')) {
        let order = order_in_one_folder(own, others);
        if order.is_ne() {
            return order;
        }
    }
    let depth = |path: &str| path.matches('/').count();
    depth(a).cmp(&depth(b)).then_with(|| a.cmp(b))
}

/// Whether the name tells one delivery from the next, so that the same name again is a resend.
pub fn is_dated(name: &str) -> bool {
    let (_, pattern) = infer(name);
    pattern.contains('*')
}

pub fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// A table name for the file, and a pattern that also matches it with another date or number.
pub fn infer(name: &str) -> (String, String) {
    let (stem, extension) = split_extension(name);
    let is_numbered = stem
        .split(SEPARATORS)
        .any(|word| is_stamp(word) && has_digit(word));
    let has_words = !stem.split(SEPARATORS).all(is_stamp);

    let mut table_words = Vec::new();
    let mut pattern = String::new();
    let mut separator = "";
    for piece in stem.split_inclusive(SEPARATORS) {
        let word = piece.trim_end_matches(SEPARATORS);
        let varies = is_numbered && is_stamp(word) && (has_words || has_digit(word));
        let fixed = if varies {
            ""
        } else {
            without_glued_number(word)
        };
        let varying = &word[fixed.len()..];

        // One `*` stands for a whole run of varying words, with the separators between them.
        let continues_run = fixed.is_empty() && !word.is_empty() && pattern.ends_with('*');
        if !continues_run {
            pattern += &globset::escape(&format!("{separator}{fixed}"));
        }
        if !varying.is_empty() && !pattern.ends_with('*') {
            let starts_with_digit = varying.starts_with(|c: char| c.is_ascii_digit());
            pattern += if starts_with_digit { "[0-9]*" } else { "*" };
        }
        let plain_words = fixed.split(|c: char| !c.is_alphanumeric());
        table_words.extend(plain_words.filter(|word| !word.is_empty()));
        separator = &piece[word.len()..];
    }
    pattern += &globset::escape(&format!("{separator}{extension}"));

    let mut table: String = table_words
        .join("_")
        .chars()
        .take(LONGEST_TABLE_NAME)
        .collect();
    if table.is_empty() {
        table = "data".into();
    }
    (table, pattern)
}

/// `stem` and `ending` as one name that a file system takes. A stem that is too long loses its
/// middle, so that the feed at its start and the date at its end can still be matched.
pub fn fitting_name(stem: &str, ending: &str) -> String {
    if stem.len() + ending.len() <= LONGEST_NAME {
        return format!("{stem}{ending}");
    }
    // The hash keeps apart two names that differ only in what is left out.
    let gap = format!("~{}~", &blake3::hash(stem.as_bytes()).to_hex()[..8]);
    let half = LONGEST_NAME.saturating_sub(ending.len() + gap.len()) / 2;
    let start = &stem[..stem.floor_char_boundary(half)];
    let end = &stem[stem.ceil_char_boundary(stem.len() - half)..];
    format!("{start}{gap}{end}{ending}")
}

pub fn rejects_name(name: &str, load: i64) -> String {
    let (stem, extension) = split_extension(without_gzip(base(name)));
    fitting_name(stem, &format!(".load-{load}.rejects{extension}"))
}

/// The load that a rejects file came from, and the name of that load's file.
pub fn rejects_of(name: &str) -> Option<(i64, String)> {
    let (stem, rest) = name.rsplit_once(".load-")?;
    let (load, ending) = rest.split_once(".rejects")?;
    let extension = ending.rfind('.').map_or("", |dot| &ending[dot..]);
    Some((load.parse().ok()?, format!("{stem}{extension}")))
}

/// Each start of a name after which only a date or a number follows, longest first.
pub(super) fn feeds_of(name: &str) -> impl Iterator<Item = &str> {
    let (stem, _) = split_extension(name);
    let shorter = stem.rmatch_indices(SEPARATORS).filter_map(move |(at, _)| {
        let (feed, rest) = stem.split_at(at);
        let is_date_or_number = has_digit(rest) && rest.split(SEPARATORS).all(is_stamp);
        is_date_or_number.then_some(feed)
    });
    std::iter::once(stem).chain(shorter)
}

/// The pattern for files named as a table or a Code, for when such an entry is saved.
pub(super) fn pattern_for_name(name: &str) -> String {
    let without_schema = name.rsplit('.').next().unwrap_or(name);
    format!("{}{{.*,[-_ ][0-9]*}}", globset::escape(without_schema))
}

fn order_in_one_folder(a: &str, b: &str) -> Ordering {
    let a_original = without_copy_number(a);
    let b_original = without_copy_number(b);
    let (a_stem, a_extension) = split_extension(&a_original);
    let (b_stem, b_extension) = split_extension(&b_original);
    natord::compare_ignore_case(a_stem, b_stem)
        .then_with(|| natord::compare_ignore_case(a_extension, b_extension))
        .then_with(|| copy_number(a).cmp(&copy_number(b)))
}

/// The number of a copy, and where ` (2)` stands in the name. `(2026)` is a year.
fn find_copy_mark(name: &str) -> Option<(u16, Range<usize>)> {
    let close = name.rfind(')')?;
    let open = name[..close].rfind('(')?;
    let digits = &name[open + 1..close];
    let after = &name[close + 1..];
    let ends_the_stem = after.is_empty() || after.starts_with('.');
    let start = name[..open].trim_end_matches(' ').len();
    if !ends_the_stem || start == 0 || digits.len() > 3 || digits.starts_with(['0', '+']) {
        return None;
    }
    Some((digits.parse().ok()?, start..close + 1))
}

/// Whether a word of a name is part of a date or a number: `20260309T1405`, `March`, `09Mar26`.
fn is_stamp(word: &str) -> bool {
    let may_be_iso = word.starts_with(|c: char| c.is_ascii_digit());
    let is_numeric = |c: char| c.is_ascii_digit() || (may_be_iso && matches!(c, 'T' | 'Z'));
    let letters = word.trim_matches(is_numeric);
    letters.is_empty() || (letters.is_ascii() && moment::is_month(letters))
}

/// `orders` for `orders20260309`.
fn without_glued_number(word: &str) -> &str {
    let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
    if word.len() - letters.len() >= GLUED_DIGITS {
        letters
    } else {
        word
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_known_by_its_original_name() {
        for (name, original) in [
            ("orders (1).csv", "orders.csv"),
            ("orders(12).csv.gz", "orders.csv.gz"),
            ("orders.csv (1).gz", "orders.csv.gz"),
            ("orders (2026).csv", "orders (2026).csv"),
            ("orders (01).csv", "orders (01).csv"),
            ("orders (1) north.csv", "orders (1) north.csv"),
            ("(1).csv", "(1).csv"),
        ] {
            assert_eq!(without_copy_number(name), original);
        }
    }

    #[test]
    fn copies_follow_their_original() {
        let mut names = ["a_2.csv", "a_1 (10).csv", "a_1 (2).csv", "a_1.csv"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["a_1.csv", "a_1 (2).csv", "a_1 (10).csv", "a_2.csv"]);
    }

    #[test]
    fn a_name_comes_before_those_that_add_to_its_stem() {
        let mut names = ["a-2.csv", "a 2.csv", "a (1).csv", "a.csv"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["a.csv", "a (1).csv", "a-2.csv", "a 2.csv"]);
    }

    #[test]
    fn the_rejects_of_a_long_name_keep_its_feed_its_date_and_their_load() {
        let name = rejects_name(&format!("orders_{}_20260309.csv", "é".repeat(113)), 42);
        assert!(name.len() <= LONGEST_NAME);
        let (load, original) = rejects_of(&name).unwrap();
        assert_eq!(load, 42);
        assert!(original.starts_with("orders_"));
        assert!(original.ends_with("_20260309.csv"));
    }
}
