//! What kind of value a cell seems to hold, before any column has a type.

use crate::convert::{DateOrder, DecimalMark, moment, number, read_guid};

const WORDS_FOR_NOTHING: [&str; 11] = [
    "", "null", "na", "n/a", "nan", "#n/a", "-", ".", "?", "\\n", "\0",
];
const FLAGS: [&str; 2] = ["true", "false"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Look {
    /// Nothing, or a word that stands for nothing.
    Empty,
    Number,
    /// A date or a time. A GUID counts as one, since it is as unlike a name.
    Moment,
    Flag,
    /// Text with a digit or an `@` in it, such as an order number.
    Code,
    Word,
}

impl Look {
    pub fn of(cell: &str) -> Self {
        let cell = cell.trim();
        if cell.bytes().any(|byte| byte.is_ascii_digit()) {
            Self::with_digits(cell)
        } else {
            Self::without_digits(cell)
        }
    }

    /// Whether it is a value of some type other than text.
    pub fn is_typed(self) -> bool {
        matches!(self, Self::Number | Self::Moment | Self::Flag)
    }

    fn with_digits(cell: &str) -> Self {
        if is_number(cell) {
            Self::Number
        } else if is_moment(cell) || read_guid(cell).is_some() {
            Self::Moment
        } else {
            Self::Code
        }
    }

    fn without_digits(cell: &str) -> Self {
        if is_one_of(cell, &WORDS_FOR_NOTHING) {
            Self::Empty
        } else if is_one_of(cell, &FLAGS) {
            Self::Flag
        } else if cell.contains('@') {
            Self::Code
        } else {
            Self::Word
        }
    }
}

fn is_number(cell: &str) -> bool {
    let cell = cell.trim_end_matches('%');
    number::read(cell, DecimalMark::Dot).is_some()
        || number::read(cell, DecimalMark::Comma).is_some()
}

fn is_moment(cell: &str) -> bool {
    moment::read(cell, DateOrder::Dmy).is_some() || moment::read(cell, DateOrder::Mdy).is_some()
}

fn is_one_of(cell: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(cell))
}
