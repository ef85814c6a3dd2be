//! Dates and times as people and programs spell them.

use super::value::{TICKS_PER_DAY, TICKS_PER_SECOND};
use super::{Cause, DateOrder, Moment, SqlType};
use chrono::format::{Item, Parsed};
use chrono::{Datelike, NaiveDate, Timelike};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// What a cell says, before a column type is applied.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Written {
    pub date: Option<NaiveDate>,
    pub ticks: Option<u64>,
    /// Digits other than zero stand after the seventh of a second; the first of them.
    pub beyond_ticks: Option<u8>,
    pub offset_minutes: Option<i16>,
    /// Day and month are both numbers before the year, so their order is a convention.
    pub by_order: bool,
}

const MONTHS: [&str; 12] = [
    "january januar janvier janv enero ene januari gennaio gen janeiro jänner",
    "february februar février févr fév febrero februari febbraio fevereiro fev",
    "march märz mär mrz mars marzo maart mrt março",
    "april avril avr abril abr aprile",
    "may mai mayo mei maggio mag maio",
    "june juni juin junio giugno giu junho",
    "july juli juillet juil julio luglio lug julho",
    "august août agosto ago augustus",
    "september sept septembre septiembre settembre set setembro",
    "october oktober okt octobre octubre ottobre ott outubro out",
    "november novembre noviembre novembro",
    "december dezember dez décembre déc diciembre dic dicembre dezembro",
];
const WEEKDAYS: [&str; 7] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];

#[inline(always)]
pub fn read(text: &str, order: DateOrder) -> Option<Written> {
    iso(text.as_bytes()).or_else(|| spelled(text, order))
}

/// `2026-03-09` and `2026-03-09 14:05:00`, by position: most dates.
#[inline(always)]
pub(super) fn iso(text: &[u8]) -> Option<Written> {
    let two = |at: usize| {
        let (tens, ones) = (text[at].wrapping_sub(b'0'), text[at + 1].wrapping_sub(b'0'));
        (tens < 10 && ones < 10).then(|| u32::from(tens * 10 + ones))
    };
    if !matches!(text.len(), 10 | 19) || text[4] != b'-' || text[7] != b'-' {
        return None;
    }
    let mut written = Written {
        date: Some(date(two(0)? * 100 + two(2)?, two(5)?, two(8)?)?),
        ..Written::default()
    };
    if text.len() == 19 {
        let shaped = matches!(text[10], b' ' | b'T') && text[13] == b':' && text[16] == b':';
        written.ticks = Some(clock(two(11)?, two(14)?, two(17)?).filter(|_| shaped)?);
    }
    Some(written)
}

pub(super) fn spelled(text: &str, order: DateOrder) -> Option<Written> {
    let mut written = Written::default();
    let mut rest = Scanner(text);
    if Scanner(text).starts_with_time() {
        rest.time(&mut written)?;
    } else {
        rest.date(order, &mut written)?;
        if !rest.0.is_empty() && written.ticks.is_none() {
            rest.skip(&[' ', ',', 'T', 't', '_']);
            rest.0 = rest.0.strip_prefix("at ").unwrap_or(rest.0);
            rest.time(&mut written)?;
        }
    }
    rest.0.is_empty().then_some(written)
}

/// Reads by a strftime pattern. A pattern without a day means the first of the month.
pub fn read_by_pattern(text: &str, pattern: &[Item<'static>]) -> Option<Written> {
    let mut parsed = Parsed::new();
    chrono::format::parse(&mut parsed, text, pattern.iter()).ok()?;
    match (parsed.year(), parsed.year_mod_100()) {
        (None, Some(short)) => parsed.set_year(full_year(short as u32, 2)?.into()).ok()?,
        // `%Y` takes any number, so `04/07/31` would fall in the year 31.
        (Some(year @ ..1000), _) if !text.contains(&format!("{year:04}")) => return None,
        _ => {}
    }
    if parsed.timestamp().is_some() {
        let instant = parsed.to_naive_datetime_with_offset(0).ok()?;
        return Some(with_time(Some(instant.date()), Some(instant.time()), None));
    }
    if parsed.month().is_some() && parsed.day().is_none() {
        parsed.set_day(1).ok()?;
    }
    let date = if parsed.year().is_some() {
        Some(parsed.to_naive_date().ok()?)
    } else {
        None
    };
    let time = if parsed.hour_mod_12().is_some() {
        _ = parsed.set_minute(parsed.minute().unwrap_or(0).into());
        Some(
            parsed
                .to_naive_time()
                .ok()
                .filter(|time| time.nanosecond() < 1_000_000_000)?,
        )
    } else {
        None
    };
    Some(with_time(date, time, parsed.offset()))
}

fn with_time(
    date: Option<NaiveDate>,
    time: Option<chrono::NaiveTime>,
    offset_seconds: Option<i32>,
) -> Written {
    let ticks = time.map(|time| {
        u64::from(time.num_seconds_from_midnight()) * TICKS_PER_SECOND
            + u64::from(time.nanosecond() / 100)
    });
    let beyond_ticks = time
        .map(|time| time.nanosecond() % 100)
        .filter(|rest| *rest > 0)
        .map(|rest| (rest / 10) as u8);
    Written {
        date,
        ticks,
        beyond_ticks,
        offset_minutes: offset_seconds.map(|seconds| (seconds / 60) as i16),
        by_order: false,
    }
}

impl Written {
    /// The value in a column of `sql_type`. Only `datetime` takes its nearest value unasked.
    #[inline(always)]
    pub fn fit(&self, sql_type: SqlType, round: bool) -> Result<Moment, Cause> {
        let is_time = matches!(sql_type, SqlType::Time(_));
        if is_time == self.date.is_some() || (is_time && self.ticks.is_none()) {
            return Err(Cause::NotDate);
        }
        let offset_minutes = self.offset_minutes.unwrap_or(0);
        if offset_minutes != 0 && !matches!(sql_type, SqlType::DateTimeOffset(_)) {
            return Err(Cause::Offset);
        }
        let mut moment = Moment {
            date: self.date.unwrap_or_default(),
            ticks: self.ticks.unwrap_or(0),
            offset_minutes,
        };
        let whole_second =
            moment.ticks.is_multiple_of(TICKS_PER_SECOND) && self.beyond_ticks.is_none();
        if !whole_second
            || (moment.ticks != 0 && matches!(sql_type, SqlType::Date | SqlType::SmallDateTime))
        {
            moment.ticks = Self::rounded_ticks(moment.ticks, self.beyond_ticks, sql_type, round)?;
            if moment.ticks == TICKS_PER_DAY {
                (moment.date, moment.ticks) = (
                    moment
                        .date
                        .succ_opt()
                        .filter(|_| !is_time)
                        .ok_or(Cause::Range)?,
                    0,
                );
            }
        }
        let year = moment.date.year();
        let within = match sql_type {
            SqlType::DateTime => year >= 1753,
            SqlType::SmallDateTime => {
                year >= 1900 && (year, moment.date.month(), moment.date.day()) <= (2079, 6, 6)
            }
            SqlType::DateTimeOffset(_) => {
                offset_minutes.abs() <= 14 * 60 && (0..=3_652_058).contains(&moment.utc().0)
            }
            _ => true,
        };
        if within && (1..=9999).contains(&year) {
            Ok(moment)
        } else {
            Err(Cause::Range)
        }
    }

    fn rounded_ticks(
        ticks: u64,
        beyond_ticks: Option<u8>,
        sql_type: SqlType,
        round: bool,
    ) -> Result<u64, Cause> {
        let step = match sql_type {
            SqlType::Date => return if round { Ok(0) } else { Err(Cause::TimeOfDay) },
            SqlType::DateTime => {
                let three_hundredths = (ticks * 3 + 50_000) / 100_000;
                return Ok((three_hundredths * 10 + 1) / 3 * 10_000);
            }
            SqlType::SmallDateTime => 60 * TICKS_PER_SECOND,
            _ => 10u64.pow(7 - u32::from(sql_type.second_digits().unwrap_or(7))),
        };
        match beyond_ticks {
            None if ticks.is_multiple_of(step) => Ok(ticks),
            _ if !round => Err(Cause::Fraction),
            Some(digit) if step == 1 => Ok(ticks + u64::from(digit >= 5)),
            _ => Ok((ticks + step / 2) / step * step),
        }
    }
}

#[inline(always)]
fn date(year: u32, month: u32, day: u32) -> Option<NaiveDate> {
    NaiveDate::from_ymd_opt(year as i32, month, day)
}

#[inline(always)]
fn clock(hour: u32, minute: u32, second: u32) -> Option<u64> {
    (hour < 24 && minute < 60 && second < 60)
        .then(|| u64::from(hour * 3600 + minute * 60 + second) * TICKS_PER_SECOND)
}

/// Two-digit years turn at 2049, as SQL Server's do.
fn full_year(year: u32, digits: usize) -> Option<u32> {
    match digits {
        2 => Some(year + if year < 50 { 2000 } else { 1900 }),
        4 => Some(year),
        _ => None,
    }
}

/// Whether `word` is an English month, whole or in three letters.
pub fn is_month(word: &str) -> bool {
    MONTHS.iter().any(|names| {
        names[..3].eq_ignore_ascii_case(word)
            || names
                .split(' ')
                .next()
                .is_some_and(|name| name.eq_ignore_ascii_case(word))
    })
}

fn month_named(word: &str) -> Option<u32> {
    static NAMED: LazyLock<FxHashMap<&str, u32>> = LazyLock::new(|| {
        MONTHS
            .iter()
            .zip(1..)
            .flat_map(|(names, month)| {
                names
                    .split(' ')
                    .chain([&names[..3]])
                    .map(move |name| (name, month))
            })
            .collect()
    });
    let mut lower = [0; 16];
    let lower = lower.get_mut(..word.len())?;
    lower.copy_from_slice(word.as_bytes());
    lower.make_ascii_lowercase();
    let found = NAMED.get(str::from_utf8(lower).ok()?);
    found
        .or_else(|| {
            (!word.is_ascii())
                .then(|| NAMED.get(word.to_lowercase().as_str()))
                .flatten()
        })
        .copied()
}

/// The text not yet read.
struct Scanner<'a>(&'a str);

impl<'a> Scanner<'a> {
    const DATE_MARKS: [char; 5] = ['-', '/', '.', ' ', ','];

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.0.split_at(length);
        self.0 = rest;
        taken
    }

    /// Up to `most` digits: their value, and how many they were.
    fn number(&mut self, most: usize) -> Option<(u32, usize)> {
        let length = self
            .0
            .bytes()
            .take(most)
            .take_while(u8::is_ascii_digit)
            .count();
        (length > 0).then(|| {
            (
                self.take(length)
                    .bytes()
                    .fold(0, |value, digit| value * 10 + u32::from(digit - b'0')),
                length,
            )
        })
    }

    fn two_digits(&mut self) -> Option<u32> {
        self.number(2)
            .filter(|(_, length)| *length == 2)
            .map(|(value, _)| value)
    }

    fn word(&mut self) -> &'a str {
        self.take(
            self.0
                .find(|c: char| !c.is_alphabetic())
                .unwrap_or(self.0.len()),
        )
    }

    fn skip(&mut self, marks: &[char]) {
        self.0 = self.0.trim_start_matches(marks);
    }

    fn eat(&mut self, mark: char) -> bool {
        self.0
            .strip_prefix(mark)
            .map(|rest| self.0 = rest)
            .is_some()
    }

    fn eat_word(&mut self, words: &[&str]) -> Option<usize> {
        let found = words.iter().position(|word| {
            self.0
                .get(..word.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(word))
        })?;
        self.take(words[found].len());
        Some(found)
    }

    fn starts_with_time(mut self) -> bool {
        self.number(2).is_some()
            && (self.eat(':')
                || ["am", "pm"]
                    .iter()
                    .any(|half| self.0.trim_start().eq_ignore_ascii_case(half)))
    }

    fn year(&mut self) -> Option<u32> {
        self.skip(&Self::DATE_MARKS);
        let (year, digits) = self.number(5)?;
        full_year(year, digits).filter(|_| digits == 4 || !self.0.starts_with(':'))
    }

    fn date(&mut self, order: DateOrder, written: &mut Written) -> Option<()> {
        let Some((first, digits)) = self.number(8) else {
            return self.date_from_word(order, written);
        };
        if digits == 8 {
            written.date = Some(date(first / 10_000, first / 100 % 100, first % 100)?);
            return Some(());
        }
        self.eat_word(&["st", "nd", "rd", "th"]);
        let mark = self.0.chars().next()?;
        self.skip(&Self::DATE_MARKS);
        let (month_or_day, named) = match self.number(2) {
            Some((number, _)) => (number, false),
            None => (month_named(self.word())?, true),
        };
        if !named
            && (mark == ','
                || !self.0.starts_with(mark)
                || (mark == ' ' && digits < 4 && self.0.len() < 5))
        {
            return None;
        }
        written.by_order = !named && digits <= 2;
        written.date = Some(
            if digits == 4 || (order == DateOrder::Ymd && written.by_order) {
                self.skip(&Self::DATE_MARKS);
                date(full_year(first, digits)?, month_or_day, self.number(2)?.0)?
            } else if digits > 2 {
                return None;
            } else if named || order == DateOrder::Dmy {
                date(self.year()?, month_or_day, first)?
            } else {
                date(self.year()?, first, month_or_day)?
            },
        );
        Some(())
    }

    /// `March 9, 2031`, with or without a weekday before it, and `Sun Mar 9 14:05:00 2031`.
    fn date_from_word(&mut self, order: DateOrder, written: &mut Written) -> Option<()> {
        let mut word = self.word();
        self.skip(&Self::DATE_MARKS);
        if WEEKDAYS
            .iter()
            .any(|day| day.eq_ignore_ascii_case(word) || day[..3].eq_ignore_ascii_case(word))
        {
            if self.0.starts_with(|c: char| c.is_ascii_digit()) {
                return self.date(order, written);
            }
            word = self.word();
            self.skip(&Self::DATE_MARKS);
        }
        let (day, _) = self.number(2)?;
        let month = month_named(word)?;
        self.eat_word(&["st", "nd", "rd", "th"]);
        if !self.0.starts_with(Self::DATE_MARKS) {
            return None;
        }
        self.skip(&Self::DATE_MARKS);
        if Scanner(self.0).starts_with_time() {
            self.time(written)?;
        }
        written.date = Some(date(self.year()?, month, day)?);
        Some(())
    }

    fn time(&mut self, written: &mut Written) -> Option<()> {
        let (mut hour, _) = self.number(2)?;
        let colon = self.eat(':');
        let minute = if colon {
            Some(self.two_digits()?)
        } else {
            self.two_digits()
        };
        let second = if self.eat(':') {
            Some(self.two_digits()?)
        } else {
            self.two_digits().filter(|_| !colon)
        };
        let mut fraction = 0;
        if second.is_some() && (self.eat('.') || self.eat(',')) {
            let (ticks, digits) = self.number(7)?;
            fraction = u64::from(ticks) * 10u64.pow(7 - digits as u32);
            let beyond = self.take(self.0.bytes().take_while(u8::is_ascii_digit).count());
            written.beyond_ticks = beyond
                .bytes()
                .any(|digit| digit != b'0')
                .then(|| beyond.as_bytes()[0] - b'0');
        } else if second.is_some() && self.eat(':') {
            // SQL Server's own styles put milliseconds after a colon.
            fraction = u64::from(self.number(3)?.0) * 10_000;
        }
        self.skip(&[' ', '\u{202F}', '\u{A0}']);
        match self.eat_word(&["am", "pm", "a.m.", "p.m."]) {
            Some(half) if (1..=12).contains(&hour) => hour = hour % 12 + 12 * (half as u32 % 2),
            None if minute.is_some() => {}
            _ => return None,
        }
        written.ticks = Some(clock(hour, minute.unwrap_or(0), second.unwrap_or(0))? + fraction);
        self.skip(&[' ']);
        written.offset_minutes = self.eat_word(&["z", "utc", "gmt"]).map(|_| 0);
        let west = self.eat('-');
        if west || self.eat('+') {
            let hours = self.number(2)?.0;
            let minutes = if self.eat(':') {
                self.two_digits()?
            } else {
                self.two_digits().unwrap_or(0)
            };
            written.offset_minutes = Some(
                (minutes < 60).then_some((hours * 60 + minutes) as i16)?
                    * if west { -1 } else { 1 },
            );
        }
        Some(())
    }
}
