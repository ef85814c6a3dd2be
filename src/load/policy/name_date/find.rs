//! Chooses which words of a name are its date.

use super::clock;
use super::day::{Day, Days, Precision};
use super::spellings::{Found, Reader, Spelling};
use super::words::{Word, Words, without_random_ids};
use crate::control::names;
use chrono::NaiveTime;

/// One way to read the date in a name.
#[derive(Debug, Clone)]
pub struct NameDate {
    pub spelling: Spelling,
    pub days: Days,
    /// Those of `days` whose year is likely. With none, it may be no date at all.
    pub likely_days: Days,
    /// Midnight for a name that ends with its date.
    pub time: Option<NaiveTime>,
    /// The second date of `01-01-2026_to_31-01-2026`.
    pub end: Option<Days>,
    /// The numbers in front of it, which may count the deliveries.
    pub numbers_before: String,
    /// The name in small letters, with a mark in place of the date.
    pub rest: String,
}

impl NameDate {
    /// Each way to read the name's date, the best first. `outer_year` is its container's.
    pub fn find(name: &str, this_year: u32, outer_year: Option<u32>) -> Vec<Self> {
        let masked = without_random_ids(name);
        let reader = Reader {
            words: Words::of(&masked),
            this_year,
        };
        let year = lone_year(name, this_year).or(outer_year);
        let found = choose(&reader, year);
        let dates = found.iter().map(|found| Self::new(name, &reader, found));
        dates.collect()
    }

    pub fn is_doubtful(&self) -> bool {
        self.likely_days.any().is_none()
    }

    /// Six digits that are no date. They still show that the feed's other names are numbers.
    pub fn is_plain_number(&self) -> bool {
        self.spelling == Spelling::SixDigits && self.is_doubtful()
    }

    pub fn has_year(&self) -> bool {
        self.precision() != Precision::NoYear
    }

    pub fn precision(&self) -> Precision {
        let day = self.likely_days.any();
        day.map_or(Precision::Number, Day::precision)
    }

    fn new(name: &str, reader: &Reader, found: &Found) -> Self {
        let place = reader.words.place(found.words.clone());
        let before = &name[..place.start];
        let after = &name[place.end - found.time_digits..];
        let rest = format!("{before}#{after}").to_lowercase();

        let mut end = None;
        if found.spelling == Spelling::Whole {
            end = (found.words.end..reader.words.all.len()).find_map(|at| reader.whole_date(at));
        }
        let mut time = clock::twelve_hour_time_in(before);
        if end.is_none() || found.time_digits > 0 {
            time = time.or(clock::time_at_start(&without_random_ids(after)));
        }
        time = time.or(clock::twelve_hour_time_in(after));
        let (stem, _) = names::split_extension(&rest);
        if time.is_none() && stem.ends_with('#') {
            time = Some(NaiveTime::MIN);
        }

        Self {
            spelling: found.spelling,
            days: found.days,
            likely_days: found.likely_days,
            time,
            end: end.map(|end| end.days),
            numbers_before: reader.words.numbers_before(found.words.start).join(" "),
            rest,
        }
    }
}

/// The year of `2026_sales_March` or `sales_2026`: the name's first number, if that is a recent year.
pub fn lone_year(name: &str, this_year: u32) -> Option<u32> {
    let masked = without_random_ids(name);
    let reader = Reader {
        words: Words::of(&masked),
        this_year,
    };
    let words = &reader.words;
    let first_number = (0..words.all.len()).find(|index| words.is_number(*index))?;
    match words.all[first_number] {
        Word::Year(year) if reader.possible_years().contains(&year) => Some(year),
        _ => None,
    }
}

/// The fuller a spelling, the less likely it is to be something else, so those come first.
fn choose(reader: &Reader, year: Option<u32>) -> Vec<Found> {
    let all = |read: &dyn Fn(usize) -> Option<Found>| -> Vec<Found> {
        (0..reader.words.all.len()).filter_map(read).collect()
    };
    let whole_dates = all(&|first| reader.whole_date(first));
    if let Some(whole) = best_whole_date(reader, &whole_dates) {
        return with_time_for_year(reader, whole.clone());
    }

    let short_dates = all(&|first| reader.short_year_date(first));
    if let Some(short) = short_dates.iter().find(|found| found.is_likely()) {
        return with_rivals(reader, short.clone());
    }

    let six_digits = all(&|first| reader.six_digits(first));
    let mut with_year = all(&|first| reader.period_of_year(first));
    with_year.extend(short_dates);
    with_year.extend(all(&|first| reader.number_of_year(first)));
    // Six digits after a month and its year are a time.
    let start = with_year
        .first()
        .map_or(usize::MAX, |first| first.words.start);
    let is_the_date = |found: &&Found| found.is_likely() && found.words.start < start;
    if let Some(found) = six_digits.iter().find(is_the_date).or(with_year.first()) {
        return vec![found.clone()];
    }

    let without_year = all(&|first| reader.without_year(first, year));
    if let Some(found) = without_year.first() {
        let mut choices = vec![found.clone()];
        if year.is_none() {
            choices.extend(reader.month_and_short_year(found.words.start));
        }
        return choices;
    }
    Vec::from_iter(six_digits.first().cloned())
}

/// The first, but in `2001_09-03-2026` the one whose numbers belong together.
fn best_whole_date<'a>(reader: &Reader, dates: &'a [Found]) -> Option<&'a Found> {
    let first = dates.first()?;
    let words = &reader.words;
    let is_all_numbers = first.words.clone().all(|index| words.is_number(index));
    if let Some(second) = dates.get(1)
        && first.words.contains(&second.words.start)
        && is_all_numbers
        && !words.are_joined_alike(first.words.start)
        && words.are_joined_alike(second.words.start)
    {
        return Some(second);
    }
    Some(first)
}

/// What looks like the year of `whole` may be a time: `09-03-26_2030`, `31Dec_2000`, `260320221030`.
fn with_time_for_year(reader: &Reader, whole: Found) -> Vec<Found> {
    let words = &reader.words;
    let first = whole.words.start;
    let last = whole.words.end - 1;
    if !matches!(words.all[last], Word::Year(_)) {
        let is_year_last = whole.days.ymd.is_none();
        let short = reader.six_digits(first);
        let mut choices = vec![whole];
        if is_year_last {
            choices.extend(short.filter(Found::is_likely));
        }
        return choices;
    }

    let has_recent_year = whole.days.within(&reader.possible_years()).any().is_some();
    if first > 0
        && let Some(short) = reader.short_year_date(first - 1)
        && short.is_likely()
    {
        if !has_recent_year && words.are_joined_alike(first - 1) {
            return vec![short];
        }
        return better_joined(reader, whole, short);
    }

    let stands_apart = !words.are_joined_alike(first) && words.gap_after(first + 1) != Some(", ");
    let mut choices = vec![whole];
    if stands_apart && !has_recent_year {
        choices.extend(reader.without_year(first, None));
    }
    choices
}

/// A short date may be the time of the six digits before it, as in `250821 21-02-25`, or start
/// one number later, as in `1_03_24_26`.
fn with_rivals(reader: &Reader, short: Found) -> Vec<Found> {
    let first = short.words.start;
    if first > 0
        && matches!(reader.words.all[first], Word::Small(..24))
        && let Some(six_digits) = reader.six_digits(first - 1)
        && six_digits.is_likely()
    {
        return vec![six_digits, short];
    }
    match reader.short_year_date(first + 1) {
        Some(next) if next.is_likely() => better_joined(reader, short, next),
        Some(_) | None => vec![short],
    }
}

/// Of two dates that overlap, the one whose words are joined alike, or else both.
fn better_joined(reader: &Reader, one: Found, other: Found) -> Vec<Found> {
    let is_tidy = |found: &Found| reader.words.are_joined_alike(found.words.start);
    match (is_tidy(&one), is_tidy(&other)) {
        (true, false) => vec![one],
        (false, true) => vec![other],
        (true, true) | (false, false) => vec![one, other],
    }
}
