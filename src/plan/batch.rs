//! Converted rows on their way to the database, without an allocation for each cell.

use crate::convert::moment::ISO_LENGTH;
use crate::convert::number::POWERS;
use crate::convert::{Moment, SqlType, Value};

/// A float holds every whole number below this, and gives back every decimal of as many digits.
const FIFTEEN_DIGITS: u128 = 1_000_000_000_000_000;
/// The most decimals whose power of ten fits an `i64`.
const MOST_FLOAT_DECIMALS: u8 = 18;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cell {
    Null,
    Int(i64),
    Float(f64),
    /// A range of the batch's `bytes`, in UTF-8.
    Text(u32, u32),
    /// A range of the batch's `bytes`.
    Binary(u32, u32),
    Moment {
        day: i32,
        ticks: u64,
        offset_minutes: i16,
    },
}

/// How a column's decimals, dates and times are stored. Other values have one form.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Decimals as an integer count of their last place; dates and times as themselves.
    Native,
    /// In canonical text.
    Spelled,
    /// Decimals as an integer or a float where that is exact, and otherwise spelled.
    Number,
}

#[derive(Debug, Default)]
pub struct Batch {
    /// Row after row.
    pub cells: Vec<Cell>,
    /// What the text and binary cells point into.
    pub bytes: Vec<u8>,
    /// One for each row: where in the load it came from.
    pub places: Vec<i64>,
    /// Room to spell a value in.
    spelling: String,
    /// Where the row that is being pushed starts in `cells` and in `bytes`.
    row_first_cell: usize,
    row_first_byte: usize,
}

impl Batch {
    pub fn with_capacity(cells: usize, bytes: usize) -> Self {
        Self {
            cells: Vec::with_capacity(cells),
            bytes: Vec::with_capacity(bytes),
            ..Self::default()
        }
    }

    pub fn rows(&self) -> usize {
        self.places.len()
    }

    /// Roughly how much memory it takes.
    pub fn weight(&self) -> usize {
        self.cells.len() * size_of::<Cell>() + self.bytes.len()
    }

    /// The bytes of a text or binary cell.
    #[inline]
    pub fn slice(&self, start: u32, end: u32) -> &[u8] {
        &self.bytes[start as usize..end as usize]
    }

    #[inline(always)]
    pub fn end_row(&mut self, place: i64) {
        self.places.push(place);
        self.row_first_cell = self.cells.len();
        self.row_first_byte = self.bytes.len();
    }

    /// Takes back the cells that were pushed since the last row ended.
    pub fn drop_row(&mut self) {
        self.cells.truncate(self.row_first_cell);
        self.bytes.truncate(self.row_first_byte);
    }

    #[inline(always)]
    pub fn push_text(&mut self, text: &[u8]) {
        let start = self.bytes.len() as u32;
        self.bytes.extend_from_slice(text);
        self.cells.push(Cell::Text(start, self.bytes.len() as u32));
    }

    #[inline(always)]
    pub fn push(&mut self, value: Value, sql_type: SqlType, form: Form) {
        // Each arm builds what it stores anew. Passing `value` on would send it through memory.
        match value {
            Value::Null => self.cells.push(Cell::Null),
            Value::Int(number) => self.cells.push(Cell::Int(number)),
            Value::Float(number) => self.cells.push(Cell::Float(number)),
            Value::Text(text) => self.push_text(text.as_bytes()),
            Value::Decimal { units, scale } => self.push_decimal(units, scale, sql_type, form),
            Value::Moment(moment) => match form {
                Form::Native => self.cells.push(Cell::from(moment)),
                Form::Spelled | Form::Number => self.push_iso(moment, sql_type),
            },
            Value::Guid(id) => self.push_spelled(Value::Guid(id), sql_type),
            Value::Hex(digits) => self.push_binary(digits, sql_type),
        }
    }

    #[inline(always)]
    fn push_decimal(&mut self, units: i128, scale: u8, sql_type: SqlType, form: Form) {
        match form {
            Form::Native => self.cells.push(Cell::Int(units as i64)),
            Form::Number => match Cell::exact_number(units, scale) {
                Some(Cell::Float(number)) => self.cells.push(Cell::Float(number)),
                Some(integer) => self.cells.push(integer),
                None => self.push_spelled(Value::Decimal { units, scale }, sql_type),
            },
            Form::Spelled => self.push_spelled(Value::Decimal { units, scale }, sql_type),
        }
    }

    /// Spells the moment in place, at the end of `bytes`.
    #[inline(always)]
    fn push_iso(&mut self, moment: Moment, sql_type: SqlType) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(&[0; ISO_LENGTH]);
        let Some(text) = self.bytes.last_chunk_mut() else {
            return;
        };
        let used = moment.iso(sql_type, text);
        let text_start = start + used.start;
        let text_end = start + used.end;
        self.bytes.truncate(text_end);
        self.cells
            .push(Cell::Text(text_start as u32, text_end as u32));
    }

    fn push_spelled(&mut self, value: Value, sql_type: SqlType) {
        let mut spelling = std::mem::take(&mut self.spelling);
        spelling.clear();
        value.write(sql_type, &mut spelling);
        self.push_text(spelling.as_bytes());
        self.spelling = spelling;
    }

    fn push_binary(&mut self, digits: &str, sql_type: SqlType) {
        let start = self.bytes.len();
        let pairs = digits.as_bytes().chunks_exact(2);
        self.bytes
            .extend(pairs.map(|pair| (hex_digit(pair[0]) << 4) | hex_digit(pair[1])));
        if let SqlType::Binary {
            fixed: true,
            length,
        } = sql_type
        {
            self.bytes.resize(start + length.limit(), 0);
        }
        let end = self.bytes.len();
        self.cells.push(Cell::Binary(start as u32, end as u32));
    }
}

impl Cell {
    /// The decimal as a float or an integer that reads back as the same digits.
    #[inline(always)]
    pub fn exact_number(mut units: i128, mut scale: u8) -> Option<Self> {
        if scale > 0 && !fits_float(units, scale) {
            (units, scale) = without_trailing_zeros(units, scale);
        }
        if scale == 0 {
            return i64::try_from(units).ok().map(Self::Int);
        }
        if !fits_float(units, scale) {
            return None;
        }
        // By way of i64, which becomes a float in one instruction.
        let units = units as i64;
        let power = POWERS[usize::from(scale)] as i64;
        Some(Self::Float(units as f64 / power as f64))
    }
}

impl From<Moment> for Cell {
    /// In UTC, as TDS wants a value that has an offset.
    fn from(moment: Moment) -> Self {
        let (day, ticks) = moment.utc();
        Self::Moment {
            day,
            ticks,
            offset_minutes: moment.offset_minutes,
        }
    }
}

#[inline(always)]
fn fits_float(units: i128, scale: u8) -> bool {
    units.unsigned_abs() < FIFTEEN_DIGITS && scale <= MOST_FLOAT_DECIMALS
}

#[inline(never)]
fn without_trailing_zeros(mut units: i128, mut scale: u8) -> (i128, u8) {
    while scale > 0 && units % 10 == 0 {
        units /= 10;
        scale -= 1;
    }
    (units, scale)
}

/// The converter has checked that `digit` is one.
fn hex_digit(digit: u8) -> u8 {
    char::from(digit).to_digit(16).unwrap_or(0) as u8
}
