//! The date in a file's name, in each way that it can be read.

use crate::convert::DateOrder;
use std::ops::{Range, RangeInclusive};

/// How far back a two-digit year is likely to lie.
const LIKELY_AGE: u32 = 6;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct NameDate {
    pub days: Days,
    pub has_year: bool,
    /// Where it stands in the name.
    pub place: Range<usize>,
}

/// A day under each reading, where that reading is possible.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(super) struct Days {
    dmy: Option<Day>,
    mdy: Option<Day>,
    ymd: Option<Day>,
}

/// A part that the name leaves out is 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Day {
    year: u32,
    month: u32,
    day: u32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Word<'a> {
    /// One or two digits.
    Small(u32),
    /// Four digits that can be a year.
    Year(u32),
    /// Any other run of digits.
    Digits(&'a str),
    Month(u32),
    Other,
}

/// Reads a date at the start of some words. Returns it with the number of words that it takes.
type Spelling = fn(&[Word], u32) -> Option<(Days, usize)>;

impl NameDate {
    /// The fuller a spelling, the less likely it is to be something else, so those come first.
    pub fn find(name: &str, this_year: u32) -> Option<Self> {
        let (words, places): (Vec<Word>, Vec<Range<usize>>) = words_of(name).into_iter().unzip();
        let spellings: [Spelling; 4] = [whole_date, short_year_date, month_of_year, month_alone];
        for spelling in spellings {
            for first in 0..words.len() {
                if let Some((days, length)) = spelling(&words[first..], this_year)
                    && let Some(day) = days.any()
                {
                    return Some(Self {
                        days,
                        has_year: day.year > 0,
                        place: places[first].start..places[first + length - 1].end,
                    });
                }
            }
        }
        None
    }
}

impl Days {
    pub fn under(self, order: DateOrder) -> Option<Day> {
        match order {
            DateOrder::Dmy => self.dmy,
            DateOrder::Mdy => self.mdy,
            DateOrder::Ymd => self.ymd,
        }
    }

    pub fn any(self) -> Option<Day> {
        self.mdy.or(self.dmy).or(self.ymd)
    }

    /// For a spelling that means the same under every reading.
    fn certain(year: u32, month: u32, day: u32) -> Self {
        let day = Some(Day { year, month, day });
        Self {
            dmy: day,
            mdy: day,
            ymd: day,
        }
    }

    /// Two numbers in front of a year.
    fn year_last(first: u32, second: u32, year: u32) -> Self {
        Self {
            dmy: Day::valid(year, second, first),
            mdy: Day::valid(year, first, second),
            ymd: None,
        }
    }

    /// Only the readings with a year in `years`.
    fn within(self, years: &RangeInclusive<u32>) -> Self {
        let keep = |day: Option<Day>| day.filter(|day| years.contains(&day.year));
        Self {
            dmy: keep(self.dmy),
            mdy: keep(self.mdy),
            ymd: keep(self.ymd),
        }
    }
}

impl Day {
    fn valid(year: u32, month: u32, day: u32) -> Option<Self> {
        chrono::NaiveDate::from_ymd_opt(year as i32, month, day)?;
        Some(Self { year, month, day })
    }
}

/// `2026-03-09`, `31-01-2026`, `09Mar2026`, `March 9, 2026`, `12312026`.
fn whole_date(words: &[Word], this_year: u32) -> Option<(Days, usize)> {
    use Word::*;
    match *words {
        [
            Year(year),
            Small(month @ 1..=12) | Month(month),
            Small(day),
            ..,
        ]
        | [Small(day), Month(month), Year(year), ..]
        | [Month(month), Small(day), Year(year), ..] => Some((Days::certain(year, month, day), 3)),
        [Small(first), Small(second), Year(year), ..] => {
            Some((Days::year_last(first, second, year), 3))
        }
        // A time may follow: to the minute, the second or the millisecond.
        [Digits(digits), ..] if matches!(digits.len(), 8 | 12 | 14 | 17) => {
            let [first, second, third, fourth] = pairs_of(digits);
            let leading_year = first * 100 + second;
            if matches!(first, 19 | 20) && Day::valid(leading_year, third, fourth).is_some() {
                return Some((Days::certain(leading_year, third, fourth), 1));
            }
            let days = Days::year_last(first, second, third * 100 + fourth);
            Some((days.within(&(1970..=this_year + 1)), 1))
        }
        _ => None,
    }
}

/// `31-01-26`, `9-Mar-26`, `Mar 9 26`, `310126`.
fn short_year_date(words: &[Word], this_year: u32) -> Option<(Days, usize)> {
    use Word::*;
    let likely_years = this_year - LIKELY_AGE..=this_year + 1;
    let days = match *words {
        [Small(first), Small(second), Small(third), ..] => Days {
            ymd: Day::valid(2000 + first, second, third),
            ..Days::year_last(first, second, 2000 + third)
        },
        [Small(first), Month(month), Small(last), ..] => Days {
            dmy: Day::valid(2000 + last, month, first),
            mdy: Day::valid(2000 + last, month, first),
            ymd: Day::valid(2000 + first, month, last),
        },
        [Month(month), Small(day), Small(year), ..] => Days::certain(2000 + year, month, day),
        [Digits(digits), ..] if digits.len() == 6 => {
            return Some((six_digits(digits, &likely_years), 1));
        }
        _ => return None,
    };
    let likely = days.within(&likely_years);
    Some((if likely.any().is_some() { likely } else { days }, 3))
}

/// They may also be a year and a month, or only a number. Both of those sort as year-first dates
/// do, so that reading is always possible.
fn six_digits(digits: &str, likely_years: &RangeInclusive<u32>) -> Days {
    let [first, second, third] = pairs_of(digits);
    let mut days = Days::year_last(first, second, 2000 + third);
    if second == 20 && (1..=12).contains(&first) {
        days.dmy = Days::certain(2000 + third, first, 0).dmy;
    }
    Days {
        ymd: Days::certain(2000 + first, second, third).ymd,
        ..days.within(likely_years)
    }
}

/// `Mar_2026`, `2026-03`. A quarter or a week sorts as a month does.
fn month_of_year(words: &[Word], this_year: u32) -> Option<(Days, usize)> {
    use Word::*;
    match *words {
        [Month(month) | Small(month), Year(year), ..]
        | [Year(year), Month(month) | Small(month), ..] => Some((
            Days::certain(year, month, 0).within(&(1990..=this_year + 1)),
            2,
        )),
        _ => None,
    }
}

/// `March`, `9 Mar`, and `Mar26`, whose number is a day or a year.
fn month_alone(words: &[Word], _this_year: u32) -> Option<(Days, usize)> {
    use Word::*;
    match *words {
        [Small(day), Month(month), ..] => Some((Days::certain(0, month, day), 2)),
        [Month(month), Small(number), ..] => {
            let as_day = Days::certain(0, month, number);
            if number < 20 {
                return Some((as_day, 2));
            }
            let as_year = Days::certain(2000 + number, month, 0);
            Some((
                Days {
                    mdy: as_day.mdy,
                    ..as_year
                },
                2,
            ))
        }
        [Month(month), ..] => Some((Days::certain(0, month, 0), 1)),
        _ => None,
    }
}

/// The numbers that the digits make, two at a time.
fn pairs_of<const PAIRS: usize>(digits: &str) -> [u32; PAIRS] {
    std::array::from_fn(|pair| digits[2 * pair..2 * pair + 2].parse().unwrap_or(0))
}

/// The runs of digits and of letters. A capital after a small letter starts a new one.
fn words_of(name: &str) -> Vec<(Word<'_>, Range<usize>)> {
    let continues = |last: &u8, next: &u8| {
        (last.is_ascii_digit() && next.is_ascii_digit())
            || (last.is_ascii_alphabetic() && next.is_ascii_lowercase())
            || (last.is_ascii_uppercase() && next.is_ascii_uppercase())
    };
    let mut words = Vec::new();
    let mut start = 0;
    for run in name.as_bytes().chunk_by(continues) {
        let place = start..start + run.len();
        start = place.end;
        if run[0].is_ascii_alphanumeric()
            && let Some(word) = word_of(&name[place.clone()])
        {
            words.push((word, place));
        }
    }
    words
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
