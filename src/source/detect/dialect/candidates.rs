//! Lists the texts in a sample that could be its delimiter.

use crate::source::detect::sample::Sample;
use crate::source::split::Terminator;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

pub const USUAL_DELIMITERS: [&str; 4] = [",", ";", "\t", "|"];

/// Besides control characters, these are tried as delimiters where most lines hold them.
const UNUSUAL_DELIMITERS: &str = "^~#:*!@ ¦§¬þ·`";
/// These too may be part of a delimiter of several characters.
const OTHER_PUNCTUATION: &str = ",;|<>$%&=+";
/// How many characters such a delimiter has.
const RUN_LENGTHS: RangeInclusive<usize> = 2..=6;

/// Unusual delimiters are looked for in so many lines, and so many bytes of each.
const LINES_SEARCHED: usize = 40;
const BYTES_SEARCHED: usize = 600;
const MOST_UNUSUAL_CANDIDATES: usize = 8;

/// The candidates in the order in which they win a tie: runs of punctuation, the usual delimiters,
/// and other single characters.
pub fn candidates(sample: &Sample, terminator: Option<&str>) -> Vec<String> {
    let (runs, characters): (Vec<String>, Vec<String>) = unusual_candidates(sample, terminator)
        .into_iter()
        .partition(|candidate| candidate.chars().count() > 1);
    [runs, usual_candidates(sample), characters].concat()
}

/// The usual delimiters that the sample holds, the commonest first.
fn usual_candidates(sample: &Sample) -> Vec<String> {
    let mut found: Vec<String> = USUAL_DELIMITERS
        .into_iter()
        .filter(|delimiter| sample.contains(delimiter))
        .map(String::from)
        .collect();
    found.sort_by_cached_key(|delimiter| {
        let occurrences = memchr::memchr_iter(delimiter.as_bytes()[0], sample.text());
        Reverse(occurrences.count())
    });
    found
}

/// The unusual characters and runs of punctuation that two thirds of the lines hold, longest first.
pub fn unusual_candidates(sample: &Sample, terminator: Option<&str>) -> Vec<String> {
    let lines: Vec<_> = first_records(sample, terminator)
        .into_iter()
        .map(|line| String::from_utf8_lossy(&line[..line.len().min(BYTES_SEARCHED)]))
        .collect();
    let mut lines_with = BTreeMap::<&str, usize>::new();
    for line in &lines {
        for candidate in unusual_in(line) {
            *lines_with.entry(candidate).or_default() += 1;
        }
    }

    let first_line_has_colons = lines
        .first()
        .is_some_and(|line| has_colon_outside_times(line));
    let with_colons = lines.iter().filter(|line| has_colon_outside_times(line));
    if !first_line_has_colons && with_colons.count() * 2 <= lines.len() {
        lines_with.remove(":");
    }

    let mut found = Vec::new();
    for (candidate, count) in lines_with {
        if count * 3 >= lines.len() * 2 {
            found.push(candidate.to_owned());
        }
    }
    found.sort_by_key(|candidate| Reverse(candidate.len()));
    found.truncate(MOST_UNUSUAL_CANDIDATES);
    found
}

/// The first lines, or what stands before each of the first terminators.
fn first_records<'a>(sample: &'a Sample, terminator: Option<&str>) -> Vec<&'a [u8]> {
    let Some(terminator) = terminator.filter(|text| !text.is_empty()) else {
        return sample.filled_lines().take(LINES_SEARCHED).collect();
    };
    let mark = terminator.trim_end_matches(['\r', '\n']).as_bytes();
    let terminator = Terminator::new(terminator);
    let mut records = Vec::new();
    let mut rest = sample.text();
    while !rest.is_empty() && records.len() < LINES_SEARCHED {
        let (record, after) = rest.split_at(terminator.find(rest, 0).unwrap_or(rest.len()));
        let record = record.trim_ascii_end();
        records.push(record.strip_suffix(mark).unwrap_or(record));
        rest = after;
    }
    records
}

fn unusual_in(line: &str) -> BTreeSet<&str> {
    let mut found = BTreeSet::new();
    found.extend(line.matches(is_unusual_delimiter));
    for run in line.split(|character| !can_be_in_run(character)) {
        if RUN_LENGTHS.contains(&run.chars().count())
            && !is_empty_fields(run)
            && !is_sign_of_a_value(run)
        {
            found.insert(run);
        }
    }
    found
}

fn is_unusual_delimiter(character: char) -> bool {
    (character.is_control() && character != '\0') || UNUSUAL_DELIMITERS.contains(character)
}

pub fn can_be_in_run(character: char) -> bool {
    character != ' ' && (is_unusual_delimiter(character) || OTHER_PUNCTUATION.contains(character))
}

/// Empty fields make runs too, such as `,,`. The one doubled delimiter in common use is `||`.
fn is_empty_fields(run: &str) -> bool {
    let repeats = |delimiter| run.trim_start_matches(delimiter).is_empty();
    run != "||" && USUAL_DELIMITERS.into_iter().any(repeats)
}

/// A usual delimiter beside the sign of a value, as in `a,$5`, `a|+44`, `A+,5` and `5%;a`.
fn is_sign_of_a_value(run: &str) -> bool {
    let without_signs = run
        .trim_start_matches('%')
        .trim_end_matches(['$', '+', '#', '@', '=', '<']);
    let is_grade = run.contains('+') && run.contains([',', ';', '\t']);
    is_grade || USUAL_DELIMITERS.contains(&without_signs)
}

/// The colon of a time has a digit before it, and minutes or seconds after it.
fn has_colon_outside_times(line: &str) -> bool {
    line.match_indices(':').any(|(at, _)| {
        let (before, after) = line.as_bytes().split_at(at);
        let is_in_time = matches!(before, [.., b'0'..=b'9'])
            && matches!(after, [_, b'0'..=b'5', b'0'..=b'9', ..]);
        !is_in_time
    })
}
