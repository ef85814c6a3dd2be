//! The full grammar of times, such as `14:05`, `2 pm`, `140500Z` or `14:05:00.25+01:00`.

use super::calendar::{self, TICK_DIGITS, TICKS_PER_MILLISECOND};
use super::parts::MomentParts;
use super::scanner::Scanner;

/// The plain, narrow no-break and no-break spaces, any of which may stand before `am` or `pm`.
const SPACES: [char; 3] = [' ', '\u{202F}', '\u{A0}'];
pub const UTC_NAMES: [&str; 3] = ["z", "utc", "gmt"];
const MILLISECOND_DIGITS: usize = 3;

/// Whether a time comes next, and not a date: an hour and a colon, or an hour and `am` or `pm`.
pub fn is_at_time(scanner: &Scanner) -> bool {
    let mut ahead = scanner.clone();
    if ahead.short_number().is_none() {
        return false;
    }
    if ahead.eat(':') {
        return true;
    }
    let rest = ahead.rest().trim_start();
    rest.eq_ignore_ascii_case("am") || rest.eq_ignore_ascii_case("pm")
}

/// Reads a time of day and its offset from UTC. The parts have no date.
pub fn read_time(scanner: &mut Scanner) -> Option<MomentParts> {
    let clock = read_clock(scanner)?;
    let fraction = match clock.second {
        Some(_) => read_fraction(scanner)?,
        None => Fraction::default(),
    };

    scanner.skip(&SPACES);
    let hour = match read_half_of_day(scanner) {
        Some(half) => half.hour_of_day(clock.hour)?,
        // A number alone is no time.
        None if clock.minute.is_none() => return None,
        None => clock.hour,
    };
    let minute = clock.minute.unwrap_or(0);
    let second = clock.second.unwrap_or(0);
    let ticks = calendar::time_of_day(hour, minute, second)? + fraction.ticks;

    scanner.skip(&[' ']);
    let mut offset_minutes = None;
    if scanner.eat_any(&UTC_NAMES) {
        offset_minutes = Some(0);
    }
    if scanner.eat('-') {
        offset_minutes = Some(-read_offset(scanner)?);
    } else if scanner.eat('+') {
        offset_minutes = Some(read_offset(scanner)?);
    }

    Some(MomentParts {
        ticks: Some(ticks),
        beyond_ticks: fraction.beyond_ticks,
        offset_minutes,
        ..MomentParts::default()
    })
}

/// The numbers of a time as they are written, before `am` or `pm` is applied.
struct Clock {
    hour: u32,
    minute: Option<u32>,
    second: Option<u32>,
}

/// `14`, `14:05` or `14:05:00`, with or without the colons.
fn read_clock(scanner: &mut Scanner) -> Option<Clock> {
    let hour = scanner.short_number()?;
    let has_colon = scanner.eat(':');
    let minute = if has_colon {
        Some(scanner.two_digits()?)
    } else {
        scanner.two_digits()
    };
    let second = if scanner.eat(':') {
        Some(scanner.two_digits()?)
    } else if has_colon {
        // Digits straight after the minute are seconds only in a time without colons.
        None
    } else {
        scanner.two_digits()
    };
    Some(Clock {
        hour,
        minute,
        second,
    })
}

/// A part of a second.
#[derive(Default)]
struct Fraction {
    ticks: u64,
    beyond_ticks: Option<u8>,
}

/// What follows the seconds, which may be nothing. `None` for a mark without digits.
fn read_fraction(scanner: &mut Scanner) -> Option<Fraction> {
    let mut fraction = Fraction::default();
    if scanner.eat('.') || scanner.eat(',') {
        let digits = scanner.digits(TICK_DIGITS as usize)?;
        let missing_digits = TICK_DIGITS - digits.length as u32;
        fraction.ticks = u64::from(digits.value) * 10u64.pow(missing_digits);
        let beyond = scanner.all_digits().as_bytes();
        if beyond.iter().any(|&digit| digit != b'0') {
            fraction.beyond_ticks = Some(beyond[0] - b'0');
        }
    } else if scanner.eat(':') {
        // SQL Server's own styles put milliseconds after a colon.
        let milliseconds = scanner.digits(MILLISECOND_DIGITS)?.value;
        fraction.ticks = u64::from(milliseconds) * TICKS_PER_MILLISECOND;
    }
    Some(fraction)
}

#[derive(Clone, Copy)]
enum HalfOfDay {
    Morning,
    Afternoon,
}

impl HalfOfDay {
    /// From the 12-hour clock, where each half starts at 12, to the 24-hour clock.
    fn hour_of_day(self, hour: u32) -> Option<u32> {
        if !(1..=12).contains(&hour) {
            return None;
        }
        match self {
            Self::Morning => Some(hour % 12),
            Self::Afternoon => Some(hour % 12 + 12),
        }
    }
}

fn read_half_of_day(scanner: &mut Scanner) -> Option<HalfOfDay> {
    if scanner.eat_any(&["am", "a.m."]) {
        Some(HalfOfDay::Morning)
    } else if scanner.eat_any(&["pm", "p.m."]) {
        Some(HalfOfDay::Afternoon)
    } else {
        None
    }
}

/// The minutes in `05`, `0530` or `05:30`, after an offset's sign.
fn read_offset(scanner: &mut Scanner) -> Option<i16> {
    let hours = scanner.short_number()?;
    let minutes = if scanner.eat(':') {
        scanner.two_digits()?
    } else {
        scanner.two_digits().unwrap_or(0)
    };
    if minutes >= 60 {
        return None;
    }
    Some((hours * 60 + minutes) as i16)
}
