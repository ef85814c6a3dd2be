//! Compares how a row is written with how the rows above it are.

use crate::source::detect::look::Look;
use crate::source::detect::row::Row;

/// Capitalised like a name, but the mark of a note.
#[rustfmt::skip]
const NOTE_WORDS: [&str; 16] = [
    "confidential", "internal", "only", "draft", "report", "export", "generated", "printed",
    "copyright", "reserved", "page", "end", "data", "records", "rows", "results",
];

#[derive(PartialEq)]
struct Style {
    look: Look,
    is_capitalised: bool,
    has_small_letters: bool,
    is_phrase: bool,
}

impl Style {
    fn at(row: &Row, column: usize) -> Option<Self> {
        let look = *row.looks.get(column)?;
        let cell = row.cells[column].trim();
        (look != Look::Empty).then(|| Self {
            look,
            is_capitalised: cell.starts_with(char::is_uppercase),
            has_small_letters: cell.contains(char::is_lowercase),
            is_phrase: cell.contains(' '),
        })
    }
}

/// Whether the row has a value in `column` that is written as none in the `table` is.
pub fn is_new_at(row: &Row, column: usize, table: &[Row]) -> bool {
    let style = Style::at(row, column);
    style.is_some() && table.iter().all(|other| Style::at(other, column) != style)
}

/// Whether the row starts with the next of a series of codes, as `A4` does below `A3`.
pub fn continues_codes(row: &Row, table: &[Row]) -> bool {
    let stem = |row: &Row| {
        let is_code = row.looks.first() == Some(&Look::Code);
        is_code.then(|| row.cells[0].replace(|sign: char| sign.is_ascii_digit(), ""))
    };
    let own = stem(row);
    own.is_some() && table.iter().all(|other| stem(other) == own)
}

/// Whether the row starts with a name such as `Mary Jane Watson`, in a column that has others.
pub fn is_one_more_name(row: &Row, table: &[Row]) -> bool {
    let is_part_of_a_name = |word: &str| {
        word.starts_with(char::is_uppercase)
            && !word.ends_with(':')
            && !NOTE_WORDS.contains(&word.to_lowercase().as_str())
    };
    row.looks.first() == Some(&Look::Word)
        && row.cells[0].split_whitespace().all(is_part_of_a_name)
        && !is_new_at(row, 0, table)
}
