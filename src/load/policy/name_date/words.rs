//! A name as a row of numbers, months and other words.

use super::day::Unit;
use std::ops::Range;

/// The lengths of the groups of a GUID.
const GUID_GROUPS: [usize; 5] = [8, 4, 4, 4, 12];
const SHORTEST_HASH: usize = 16;
/// Two-digit years from this one on are of the 1900s.
const FIRST_OLD_YEAR: u32 = 70;

pub struct Words<'a> {
    name: &'a str,
    pub all: Vec<Word<'a>>,
    places: Vec<Range<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Word<'a> {
    /// One or two digits.
    Small(u32),
    /// Four digits that can be a year.
    Year(u32),
    /// Any other run of digits.
    Digits(&'a str),
    Month(u32),
    /// `Q4`, `4Q`, `H2`, `W52`, `week 9`.
    Period(Unit, u32),
    /// `FY26`, `FY2026-27`.
    FiscalYear(u32),
    Other,
}

impl<'a> Words<'a> {
    pub fn of(name: &'a str) -> Self {
        let runs = Self::runs_of(name);
        let mut words = Self::empty(name);
        let mut next = 0;
        while next < runs.all.len() {
            let (word, length) = runs.phrase_at(next).unwrap_or((runs.all[next], 1));
            words.all.push(word);
            words.places.push(runs.place(next..next + length));
            next += length;
        }
        words
    }

    /// Empty past the last word.
    pub fn text(&self, index: usize) -> &'a str {
        match self.places.get(index) {
            Some(place) => &self.name[place.clone()],
            None => "",
        }
    }

    pub fn place(&self, words: Range<usize>) -> Range<usize> {
        self.places[words.start].start..self.places[words.end - 1].end
    }

    /// What stands between a word and the next, if there is a next.
    pub fn gap_after(&self, index: usize) -> Option<&'a str> {
        let next = self.places.get(index + 1)?;
        Some(&self.name[self.places[index].end..next.start])
    }

    /// Whether three words are joined alike, as those of `09-03-26` are and those of `03-26_20` are not.
    pub fn are_joined_alike(&self, first: usize) -> bool {
        self.gap_after(first) == self.gap_after(first + 1)
    }

    pub fn is_number(&self, index: usize) -> bool {
        self.text(index).starts_with(|c: char| c.is_ascii_digit())
    }

    pub fn numbers_before(&self, index: usize) -> Vec<&'a str> {
        let numbers = (0..index).filter(|before| self.is_number(*before));
        numbers.map(|before| self.text(before)).collect()
    }

    fn empty(name: &'a str) -> Self {
        Self {
            name,
            all: Vec::new(),
            places: Vec::new(),
        }
    }

    /// The runs of digits and of letters. A capital after a small letter starts a new one.
    fn runs_of(name: &'a str) -> Self {
        let continues = |last: &u8, next: &u8| {
            (last.is_ascii_digit() && next.is_ascii_digit())
                || (last.is_ascii_alphabetic() && next.is_ascii_lowercase())
                || (last.is_ascii_uppercase() && next.is_ascii_uppercase())
        };
        let mut words = Self::empty(name);
        let mut start = 0;
        for run in name.as_bytes().chunk_by(continues) {
            let place = start..start + run.len();
            start = place.end;
            if run[0].is_ascii_alphanumeric()
                && let Some(word) = word_of(&name[place.clone()])
            {
                words.all.push(word);
                words.places.push(place);
            }
        }
        words
    }

    /// A label and its number as one word, with the number of runs that it takes.
    fn phrase_at(&self, first: usize) -> Option<(Word<'a>, usize)> {
        match self.all[first..] {
            [Word::Other, Word::Small(number) | Word::Year(number), ..] => {
                self.labelled_number(first, number)
            }
            [Word::Small(number @ 1..=4), Word::Other, ..] if self.text(first).len() == 1 => {
                let label = self.text(first + 1);
                let is_glued = self.gap_after(first) == Some("");
                if is_glued && label.eq_ignore_ascii_case("q") {
                    return Some((Word::Period(Unit::Quarter, number), 2));
                }
                None
            }
            _ => None,
        }
    }

    fn labelled_number(&self, label: usize, number: u32) -> Option<(Word<'a>, usize)> {
        let is_one_digit = self.text(label + 1).len() == 1;
        let unit = match (self.text(label).to_ascii_lowercase().as_str(), number) {
            ("q" | "qtr" | "quarter", 1..=4) => Unit::Quarter,
            ("h", 1..=2) if is_one_digit => Unit::Half,
            ("w" | "wk" | "week" | "cw" | "kw", 1..=53) => Unit::Week,
            ("fy", _) => {
                let year = full_year(number);
                let length = match self.all.get(label + 2) {
                    Some(Word::Small(end) | Word::Year(end)) if full_year(*end) == year + 1 => 3,
                    _ => 2,
                };
                return Some((Word::FiscalYear(year), length));
            }
            _ => return None,
        };
        Some((Word::Period(unit, number), 2))
    }
}

pub fn full_year(year: u32) -> u32 {
    match year {
        ..FIRST_OLD_YEAR => 2000 + year,
        FIRST_OLD_YEAR..100 => 1900 + year,
        _ => year,
    }
}

/// The name with `x`s over its GUIDs and hashes, in which a date would be there by chance.
pub fn without_random_ids(name: &str) -> String {
    let mut runs = Vec::new();
    let mut start = 0;
    for piece in name.split_inclusive(|c: char| !c.is_ascii_hexdigit()) {
        let run = piece.trim_end_matches(|c: char| !c.is_ascii_hexdigit());
        runs.push(start..start + run.len());
        start += piece.len();
    }

    let mut masked = name.to_owned();
    let mut mask = |place: Range<usize>| {
        masked.replace_range(place.clone(), &"x".repeat(place.len()));
    };
    for groups in runs.windows(GUID_GROUPS.len()) {
        if groups.iter().map(Range::len).eq(GUID_GROUPS) {
            mask(groups[0].start..groups[GUID_GROUPS.len() - 1].end);
        }
    }
    for run in runs {
        if is_hash(&name[run.clone()]) {
            mask(run);
        }
    }
    masked
}

/// `31Dec2026235959123` is hexadecimal too, but has its letters in one place.
fn is_hash(hexadecimal: &str) -> bool {
    let letters = hexadecimal.split(|c: char| c.is_ascii_digit());
    hexadecimal.len() >= SHORTEST_HASH && letters.filter(|run| !run.is_empty()).count() > 2
}

/// `None` for the ending of `9th`.
fn word_of(text: &str) -> Option<Word<'_>> {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return Some(match (text.len(), text.parse()) {
            (1 | 2, Ok(number)) => Word::Small(number),
            (4, Ok(year @ 1900..=2099)) => Word::Year(year),
            _ => Word::Digits(text),
        });
    }
    match text.to_ascii_lowercase().as_str() {
        "st" | "nd" | "rd" | "th" => None,
        "sept" => Some(Word::Month(9)),
        word => match word.parse::<chrono::Month>() {
            Ok(month) => Some(Word::Month(month.number_from_month())),
            Err(_) => Some(Word::Other),
        },
    }
}
