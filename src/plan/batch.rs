//! Converted rows on their way to the database, without an allocation for each cell.

use crate::convert::{Moment, SqlType, Value, number::POWERS};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cell {
    Null,
    Int(i64),
    Float(f64),
    /// A range of the batch's `bytes`, in UTF-8.
    Text(u32, u32),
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
    pub bytes: Vec<u8>,
    pub places: Vec<i64>,
    spelling: String,
    /// The lengths of `cells` and `bytes` after the last whole row.
    whole: (usize, usize),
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

    #[inline]
    pub fn slice(&self, start: u32, end: u32) -> &[u8] {
        &self.bytes[start as usize..end as usize]
    }

    #[inline(always)]
    pub fn end_row(&mut self, place: i64) {
        self.places.push(place);
        self.whole = (self.cells.len(), self.bytes.len());
    }

    pub fn drop_row(&mut self) {
        self.cells.truncate(self.whole.0);
        self.bytes.truncate(self.whole.1);
    }

    #[inline(always)]
    pub fn push_text(&mut self, text: &[u8]) {
        let start = self.bytes.len() as u32;
        self.bytes.extend_from_slice(text);
        self.cells.push(Cell::Text(start, self.bytes.len() as u32));
    }

    #[inline(always)]
    pub fn push(&mut self, value: Value, sql_type: SqlType, form: Form) {
        match (value, form) {
            (Value::Null, _) => self.cells.push(Cell::Null),
            (Value::Int(number), _) => self.cells.push(Cell::Int(number)),
            (Value::Float(number), _) => self.cells.push(Cell::Float(number)),
            (Value::Text(text), _) => self.push_text(text.as_bytes()),
            (Value::Decimal { units, .. }, Form::Native) => {
                self.cells.push(Cell::Int(units as i64))
            }
            (Value::Decimal { units, scale }, Form::Number) => {
                match Cell::exact_number(units, scale) {
                    Some(Cell::Float(number)) => self.cells.push(Cell::Float(number)),
                    Some(number) => self.cells.push(number),
                    None => self.push_spelled(Value::Decimal { units, scale }, sql_type),
                }
            }
            (Value::Decimal { units, scale }, Form::Spelled) => {
                self.push_spelled(Value::Decimal { units, scale }, sql_type)
            }
            (Value::Guid(id), _) => self.push_spelled(Value::Guid(id), sql_type),
            (Value::Moment(moment), Form::Native) => self.cells.push(moment.into()),
            (Value::Moment(moment), _) => self.push_iso(moment, sql_type),
            (Value::Hex(digits), _) => self.push_binary(digits, sql_type),
        }
    }

    #[inline(always)]
    fn push_iso(&mut self, moment: Moment, sql_type: SqlType) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(&[0; 34]);
        let Some(text) = self.bytes.last_chunk_mut() else {
            return;
        };
        let used = moment.iso(sql_type, text);
        self.bytes.truncate(start + used.end);
        self.cells.push(Cell::Text(
            (start + used.start) as u32,
            (start + used.end) as u32,
        ));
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
        let digit = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
        self.bytes.extend(
            digits
                .as_bytes()
                .chunks_exact(2)
                .map(|pair| digit(pair[0]) << 4 | digit(pair[1])),
        );
        if let SqlType::Binary {
            fixed: true,
            length,
        } = sql_type
        {
            self.bytes.resize(start + length.limit(), 0);
        }
        self.cells
            .push(Cell::Binary(start as u32, self.bytes.len() as u32));
    }
}

impl Cell {
    /// The decimal as a float or an integer that reads back as the same digits.
    #[inline(always)]
    pub fn exact_number(mut units: i128, mut scale: u8) -> Option<Self> {
        const FIFTEEN_DIGITS: u128 = 1_000_000_000_000_000;
        if scale > 0 && (units.unsigned_abs() >= FIFTEEN_DIGITS || scale > 18) {
            (units, scale) = without_trailing_zeros(units, scale);
        }
        match scale {
            0 => i64::try_from(units).ok().map(Self::Int),
            1..=18 if units.unsigned_abs() < FIFTEEN_DIGITS => Some(Self::Float(
                units as i64 as f64 / POWERS[usize::from(scale)] as i64 as f64,
            )),
            _ => None,
        }
    }
}

#[inline(never)]
fn without_trailing_zeros(mut units: i128, mut scale: u8) -> (i128, u8) {
    while scale > 0 && units % 10 == 0 {
        (units, scale) = (units / 10, scale - 1);
    }
    (units, scale)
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
