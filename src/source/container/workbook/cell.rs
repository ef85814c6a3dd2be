//! The kind of a sheet's cell, and the spelling of its value.

use crate::source::typed::CellKind;
use calamine::{Data, ExcelDateTime};

const SECONDS_IN_A_DAY: f64 = 86_400.0;

#[derive(Debug, Clone, Default)]
pub struct SheetCell {
    pub kind: CellKind,
    pub text: String,
    /// A number with the zeros that the sheet shows, if it has any.
    pub shown: Option<Box<str>>,
}

impl SheetCell {
    /// `text` is what `stored_text` gives for `value`.
    pub(super) fn new(value: &Data, text: String) -> Self {
        let (kind, text) = match value {
            Data::Empty | Data::String(_) => (CellKind::Text, text),
            Data::Int(_) | Data::Float(_) => (CellKind::Number, text),
            Data::Bool(_) => (CellKind::Boolean, text),
            Data::Error(_) => (CellKind::Error, text),
            Data::DateTime(_) => (CellKind::Moment, text),
            Data::DateTimeIso(_) => {
                let moment = text.trim_end_matches("T00:00:00").replace('T', " ");
                (CellKind::Moment, moment)
            }
            Data::DurationIso(_) => (CellKind::Moment, clock_text(&text).unwrap_or(text)),
        };
        Self {
            kind,
            text,
            shown: None,
        }
    }
}

/// The text of a value. Fingerprints are made of it, so it must never change.
pub(super) fn stored_text(value: &Data) -> String {
    match value {
        Data::Float(number) if number.fract() != 0.0 => fraction_text(*number),
        Data::DateTime(moment) if is_long_duration(moment) => duration_text(moment.as_f64()),
        Data::DateTime(moment) => moment_text(moment),
        other => other.to_string(),
    }
}

/// A spreadsheet shows 15 digits; the rest of a computed double is noise.
fn fraction_text(number: f64) -> String {
    let rounded = format!("{number:.14e}").parse().unwrap_or(number);
    rounded.to_string()
}

/// A duration that cannot be written as a time of day.
fn is_long_duration(moment: &ExcelDateTime) -> bool {
    let days = moment.as_f64();
    // No date is negative, so whatever its format, such a value can only be a span of time.
    days < 0.0 || (moment.is_duration() && days >= 1.0)
}

/// Hours, minutes and seconds, such as `36:15:00`.
fn duration_text(days: f64) -> String {
    let total_seconds = (days * SECONDS_IN_A_DAY).round() as i64;
    let sign = if total_seconds < 0 { "-" } else { "" };
    let hours = total_seconds.abs() / 3600;
    let minutes = total_seconds.abs() / 60 % 60;
    let seconds = total_seconds.abs() % 60;
    format!("{sign}{hours}:{minutes:02}:{seconds:02}")
}

/// A time, a date or both, whichever the value has.
fn moment_text(moment: &ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, millisecond) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    let mut time = format!("{hour:02}:{minute:02}:{second:02}");
    if millisecond > 0 {
        time += &format!(".{millisecond:03}");
    }

    let has_no_date = moment.as_f64() < 1.0;
    let is_midnight = hour == 0 && minute == 0 && second == 0 && millisecond == 0;
    if has_no_date {
        time
    } else if is_midnight {
        date
    } else {
        format!("{date} {time}")
    }
}

/// `08:30:00` for `PT08H30M00S`, which is how ods keeps times and durations.
fn clock_text(duration: &str) -> Option<String> {
    let (sign, unsigned) = duration.split_once('P')?;
    let (mut days, mut time) = unsigned.split_once('T').unwrap_or((unsigned, ""));
    let mut total_seconds = 86_400 * take_count(&mut days, 'D')?;
    total_seconds += 3600 * take_count(&mut time, 'H')?;
    total_seconds += 60 * take_count(&mut time, 'M')?;
    let seconds = time.trim_end_matches('S');
    let (whole, fraction) = seconds.split_once('.').unwrap_or((seconds, ""));
    if !whole.is_empty() {
        total_seconds += u64::from(whole.parse::<u32>().ok()?);
    }
    // Months and years have no fixed length.
    if !days.is_empty() {
        return None;
    }

    let hours = total_seconds / 3600;
    let minutes = total_seconds / 60 % 60;
    let seconds = total_seconds % 60;
    let mut text = format!("{sign}{hours:02}:{minutes:02}:{seconds:02}");
    let fraction = fraction.trim_end_matches('0');
    if !fraction.is_empty() {
        text += &format!(".{fraction}");
    }
    Some(text)
}

/// Takes a part such as `30M` off the start of `text`. A part that is not there counts 0.
fn take_count(text: &mut &str, unit: char) -> Option<u64> {
    let Some((count, rest)) = text.split_once(unit) else {
        return Some(0);
    };
    *text = rest;
    count.parse::<u32>().ok().map(u64::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_negative_date_does_not_become_midnight() {
        let moment = ExcelDateTime::new(-1.5, calamine::ExcelDateTimeType::DateTime, false);
        assert!(is_long_duration(&moment));
        assert_eq!(duration_text(moment.as_f64()), "-36:00:00");
    }

    #[test]
    fn durations_of_ods_read_as_on_a_clock() {
        for (duration, expected) in [
            ("PT08H30M00S", Some("08:30:00")),
            ("PT8H", Some("08:00:00")),
            ("PT00H00M01.250S", Some("00:00:01.25")),
            ("P1DT12H15M", Some("36:15:00")),
            ("-PT01H00M00S", Some("-01:00:00")),
            ("P1M", None),
        ] {
            assert_eq!(clock_text(duration).as_deref(), expected, "{duration}");
        }
    }
}
