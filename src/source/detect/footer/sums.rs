//! Adds up columns, and compares them with the numbers of a row below them.

use crate::convert::{DecimalMark, number};
use crate::error::Result;
use crate::progress::Progress;
use crate::source::container::Source;
use crate::source::detect::look::Look;
use crate::source::detect::row::Row;
use crate::source::layout::Layout;
use crate::source::pass::Pass;
use crate::source::record::Kind;
use crate::source::records::Records;

/// Numbers are added in units of this decimal place.
const PLACES: i32 = 12;
/// A sum that a spreadsheet made may be off by one part in this many.
const FLOAT_PRECISION: i128 = 10_i128.pow(13);

/// One number of a possible total, and the column above it, under one decimal mark.
#[derive(Clone, Copy)]
pub struct Sum {
    pub column: usize,
    mark: DecimalMark,
    stated: i128,
    total: i128,
    largest: i128,
    /// How many values other than zero went into it.
    pub summands: u64,
    rows: u64,
    /// The lowest decimal place that any of them uses.
    finest: i32,
}

/// The sums for the numbers of `row`, over some `rows` above it.
pub fn of_rows(row: &Row, rows: &[Row]) -> Vec<Sum> {
    let mut sums = empty_sums(row);
    for sum in &mut sums {
        for other in rows {
            sum.see(other.cells.get(sum.column).map_or("", String::as_str));
        }
    }
    sums
}

/// The same over all the rows of the file that stand above it.
pub fn of_file(
    row: &Row,
    source: &Source,
    layout: &Layout,
    progress: &Progress,
) -> Result<Vec<Sum>> {
    let mut sums = empty_sums(row);
    let empty = sums.clone();
    let end_line = row.line;
    let mut pass = Pass::new(source, layout, move |records| {
        of_block(records, empty.clone(), end_line)
    })?;
    while let Some(block) = pass.read()? {
        progress.check()?;
        for (sum, part) in sums.iter_mut().zip(block) {
            sum.add(part);
        }
    }
    Ok(sums)
}

impl Sum {
    pub fn adds_up(&self) -> bool {
        let tolerance = self.stated.saturating_abs() / FLOAT_PRECISION + i128::from(self.summands);
        self.summands > 0 && self.total.abs_diff(self.stated) <= tolerance.unsigned_abs()
    }

    /// Whether a long number is as near to the sum as rounding each of the values would leave it.
    pub fn is_off_by_rounding(&self) -> bool {
        let last_place = 10_u128.pow(self.finest.unsigned_abs());
        let tolerance = last_place.saturating_mul(u128::from(self.summands));
        !self.adds_up() && self.digits() > 2 && self.total.abs_diff(self.stated) <= tolerance
    }

    /// Whether the number is that of the rows, or nothing over a column of nothing.
    pub fn is_count_or_nothing(&self) -> bool {
        let is_nothing = self.stated == 0 && self.summands == 0;
        is_nothing || self.stated == i128::from(self.rows) * 10_i128.pow(PLACES.unsigned_abs())
    }

    /// Whether the number is far beyond every value above it.
    pub fn stands_out(&self) -> bool {
        self.summands > 0 && self.stated.saturating_abs() / 2 > self.largest
    }

    /// How many digits a row would have to hit to equal the sum by chance.
    pub fn digits(&self) -> i32 {
        match self.stated.unsigned_abs().checked_ilog10() {
            Some(log) => log.cast_signed() + 1 - self.finest,
            None => 0,
        }
    }

    fn see(&mut self, cell: &str) {
        self.rows += 1;
        let Some(units) = units(cell, self.mark).filter(|units| *units != 0) else {
            return;
        };
        self.total = self.total.saturating_add(units);
        self.largest = self.largest.max(units.saturating_abs());
        self.summands += 1;
        while units % 10_i128.pow(self.finest.unsigned_abs()) != 0 {
            self.finest -= 1;
        }
    }

    fn add(&mut self, part: Self) {
        self.total = self.total.saturating_add(part.total);
        self.largest = self.largest.max(part.largest);
        self.summands += part.summands;
        self.rows += part.rows;
        self.finest = self.finest.min(part.finest);
    }
}

fn empty_sums(row: &Row) -> Vec<Sum> {
    let mut sums = Vec::new();
    for (column, cell) in row.cells.iter().enumerate() {
        for mark in [DecimalMark::Dot, DecimalMark::Comma] {
            if row.looks[column] == Look::Number
                && let Some(stated) = units(cell, mark)
            {
                sums.push(Sum {
                    column,
                    mark,
                    stated,
                    total: 0,
                    largest: 0,
                    summands: 0,
                    rows: 0,
                    finest: i128::MAX.ilog10().cast_signed(),
                });
            }
        }
    }
    sums
}

fn of_block(records: &mut Records, mut sums: Vec<Sum>, end_line: u64) -> Vec<Sum> {
    while let Some(record) = records.read() {
        if record.kind == Kind::Data && record.line < end_line {
            for sum in &mut sums {
                sum.see(record.cell(sum.column).unwrap_or_default());
            }
        }
    }
    sums
}

fn units(cell: &str, mark: DecimalMark) -> Option<i128> {
    let number = number::read(cell.trim(), mark)?;
    let digits = i128::try_from(number.digits).ok()?;
    let shift = number.exponent.checked_add(PLACES)?;
    let factor = 10_i128.checked_pow(shift.unsigned_abs())?;
    let size = if shift < 0 {
        digits / factor
    } else {
        digits.checked_mul(factor)?
    };
    Some(if number.negative { -size } else { size })
}
