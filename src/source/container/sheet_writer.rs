//! A sheet as comma-separated UTF-8, a record for each row, so that one reader serves every file.

use calamine::{Data, ExcelDateTime};
use std::io::{self, Write};

/// The size of the largest sheet that Excel makes.
const MAX_ROWS: u32 = 1 << 20;
const MAX_COLUMNS: u32 = 1 << 14;

const SECONDS_IN_A_DAY: f64 = 86_400.0;

pub struct SheetWriter<'a> {
    out: csv::Writer<&'a mut dyn Write>,
    /// The row that `cells` belong to, counted from 0.
    row: u32,
    cells: Vec<String>,
    /// The widest row so far. A sheet stores no empty cells, so shorter rows are filled up to it.
    width: usize,
}

impl<'a> SheetWriter<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self {
            out: csv::WriterBuilder::new().flexible(true).from_writer(out),
            row: 0,
            cells: Vec::new(),
            width: 1,
        }
    }

    /// Takes the next cell. Rows must come from the top down.
    pub fn put(&mut self, row: u32, column: u32, value: &Data) -> io::Result<()> {
        if *value == Data::Empty {
            return Ok(());
        }
        if row < self.row || row >= MAX_ROWS || column >= MAX_COLUMNS {
            return Err(io::Error::other(
                "the sheet's cells are out of order or out of range",
            ));
        }
        while self.row < row {
            self.end_row()?;
        }
        let column = column as usize;
        if self.cells.len() <= column {
            self.cells.resize(column + 1, String::new());
        }
        self.cells[column] = cell_text(value);
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.end_row()?;
        self.out.flush()
    }

    fn end_row(&mut self) -> io::Result<()> {
        self.width = self.width.max(self.cells.len());
        self.cells.resize(self.width, String::new());
        self.out.write_record(self.cells.drain(..))?;
        self.row += 1;
        Ok(())
    }
}

fn cell_text(value: &Data) -> String {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_negative_date_does_not_become_midnight() {
        let moment = ExcelDateTime::new(-1.5, calamine::ExcelDateTimeType::DateTime, false);
        assert!(is_long_duration(&moment));
        assert_eq!(duration_text(moment.as_f64()), "-36:00:00");
    }
}
