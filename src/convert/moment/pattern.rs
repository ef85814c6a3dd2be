//! Dates and times in the one spelling that an entry states.

use super::calendar::{self, TICKS_PER_SECOND};
use super::parts::MomentParts;
use super::time::UTC_NAMES;
use chrono::format::{Fixed, Item, Parsed};
use chrono::{NaiveTime, Timelike};

const NANOSECONDS_PER_TICK: u32 = 100;
const NANOSECONDS_PER_SECOND: u32 = 1_000_000_000;

/// Reads by a strftime pattern. A pattern without a day means the first of the month.
pub fn read_by_pattern(
    text: &str,
    pattern: &[Item<'static>],
    years_from: u16,
) -> Option<MomentParts> {
    let mut parsed = parse(text, pattern)?;
    let has_short_year = parsed.year().is_none() && parsed.year_mod_100().is_some();
    complete_year(&mut parsed, text, years_from)?;
    if parsed.timestamp().is_some() {
        let instant = parsed.to_naive_datetime_with_offset(0).ok()?;
        return Some(MomentParts::of_date(instant.date()).with_time(parts_of(instant.time())));
    }
    if parsed.month().is_some() && parsed.day().is_none() {
        parsed.set_day(1).ok()?;
    }

    let mut parts = MomentParts::default();
    if parsed.hour_mod_12().is_some() {
        parts = parts_of(complete_time(&mut parsed)?);
    }
    if parsed.year().is_some() {
        parts.date = Some(parsed.to_naive_date().ok()?);
    }
    parts.offset_minutes = parsed.offset().map(|seconds| (seconds / 60) as i16);
    parts.has_short_year = has_short_year;
    Some(parts)
}

/// chrono passes over whatever stands for `%Z`, so a zone's name is read here. Only UTC's are
/// known: `CST` alone is three zones. Any name will do beside an offset in digits.
fn parse(text: &str, pattern: &[Item<'static>]) -> Option<Parsed> {
    let mut parsed = Parsed::new();
    let mut rest = text;
    let mut zone = None;
    let stretches = pattern.split(|item| *item == Item::Fixed(Fixed::TimezoneName));
    for (index, stretch) in stretches.enumerate() {
        if index > 0 {
            let end = rest.find(|c: char| !c.is_alphabetic() && !matches!(c, '/' | '_'));
            let (name, after) = rest.split_at(end.unwrap_or(rest.len()));
            zone = Some(name);
            rest = after;
        }
        rest = chrono::format::parse_and_remainder(&mut parsed, rest, stretch.iter()).ok()?;
    }
    if let Some(zone) = zone
        && parsed.offset().is_none()
    {
        if !UTC_NAMES.iter().any(|name| name.eq_ignore_ascii_case(zone)) {
            return None;
        }
        parsed.set_offset(0).ok()?;
    }
    rest.is_empty().then_some(parsed)
}

/// Gives a two-digit year its century. `None` if a year that should have four digits has fewer.
fn complete_year(parsed: &mut Parsed, text: &str, years_from: u16) -> Option<()> {
    if let Some(year) = parsed.year() {
        // `%Y` takes any number, so `04/07/31` would fall in the year 31.
        let has_four_digits = year >= 1000 || text.contains(&format!("{year:04}"));
        if !has_four_digits {
            return None;
        }
    } else if let Some(two_digits) = parsed.year_mod_100() {
        let year = calendar::full_year(two_digits as u32, years_from);
        parsed.set_year(year.into()).ok()?;
    }
    Some(())
}

/// An hour without minutes is the full hour. `None` for a leap second, which no type holds.
fn complete_time(parsed: &mut Parsed) -> Option<NaiveTime> {
    if parsed.minute().is_none() {
        parsed.set_minute(0).ok()?;
    }
    let time = parsed.to_naive_time().ok()?;
    let is_leap_second = time.nanosecond() >= NANOSECONDS_PER_SECOND;
    if is_leap_second { None } else { Some(time) }
}

fn parts_of(time: NaiveTime) -> MomentParts {
    let seconds = u64::from(time.num_seconds_from_midnight());
    let fraction = u64::from(time.nanosecond() / NANOSECONDS_PER_TICK);
    let spare_nanoseconds = time.nanosecond() % NANOSECONDS_PER_TICK;
    let eighth_digit = (spare_nanoseconds / 10) as u8;
    MomentParts {
        ticks: Some(seconds * TICKS_PER_SECOND + fraction),
        beyond_ticks: (spare_nanoseconds > 0).then_some(eighth_digit),
        ..MomentParts::default()
    }
}
