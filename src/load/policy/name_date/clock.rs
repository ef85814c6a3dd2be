//! The time of day in a name. Fractions of a second are left to natural order.

use super::words::{Word, Words};
use chrono::{NaiveTime, Timelike};

/// The time that `text` starts with: `T0930`, `_09-30-00`, ` at 9.30 PM`, `093000123`.
pub fn time_at_start(text: &str) -> Option<NaiveTime> {
    let words = Words::of(text);
    let is_lead_in = matches!(words.text(0).to_ascii_lowercase().as_str(), "t" | "at");
    let clock = Clock::read(&words, usize::from(is_lead_in))?;
    clock.twelve_hour_time(&words).or(clock.time())
}

/// `9.30 PM` is a time wherever it stands.
pub fn twelve_hour_time_in(text: &str) -> Option<NaiveTime> {
    let words = Words::of(text);
    (0..words.all.len()).find_map(|first| Clock::read(&words, first)?.twelve_hour_time(&words))
}

/// Numbers that may be a time.
struct Clock {
    /// The hour, and perhaps the minute and the second.
    numbers: Vec<u32>,
    /// The index of the word after them.
    next: usize,
}

impl Clock {
    fn read(words: &Words, first: usize) -> Option<Self> {
        let mut next = first + 1;
        let Word::Small(hour) = *words.all.get(first)? else {
            let numbers = split_digits(words.text(first))?;
            return Some(Self { numbers, next });
        };
        let mut numbers = vec![hour];
        for unit in ["h", "m"] {
            let index = next + usize::from(words.text(next).eq_ignore_ascii_case(unit));
            match words.all.get(index) {
                Some(Word::Small(number)) if words.text(index).len() == 2 => numbers.push(*number),
                _ => break,
            }
            next = index + 1;
        }
        Some(Self { numbers, next })
    }

    /// One number alone is more likely a part or a version.
    fn time(&self) -> Option<NaiveTime> {
        if self.numbers.len() == 1 {
            return None;
        }
        self.as_written()
    }

    fn twelve_hour_time(&self, words: &Words) -> Option<NaiveTime> {
        let mut mark = words.text(self.next).to_ascii_lowercase();
        if mark.len() == 1 {
            mark += &words.text(self.next + 1).to_ascii_lowercase();
        }
        let time = self.as_written()?;
        match (mark.as_str(), time.hour()) {
            ("am", hour @ ..=12) => time.with_hour(hour % 12),
            ("pm", hour @ ..=12) => time.with_hour(hour % 12 + 12),
            _ => None,
        }
    }

    fn as_written(&self) -> Option<NaiveTime> {
        let number = |index: usize| self.numbers.get(index).copied().unwrap_or(0);
        NaiveTime::from_hms_opt(number(0), number(1), number(2))
    }
}

/// `930`, `0930`, `93000`, `093000`, and the last with milliseconds or microseconds.
fn split_digits(digits: &str) -> Option<Vec<u32>> {
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let whole_seconds = match digits.len() {
        3..=6 => digits,
        9 | 12 => &digits[..6],
        _ => return None,
    };
    let number: u32 = whole_seconds.parse().ok()?;
    if whole_seconds.len() <= 4 {
        return Some(vec![number / 100, number % 100]);
    }
    Some(vec![number / 10_000, number / 100 % 100, number % 100])
}
