//! Recognises records that speak about a table instead of belonging to it.

use super::record::Record;

/// With fewer words, a lone cell may well be a name.
const FEWEST_WORDS_OF_PROSE: usize = 4;

/// What follows the number in a query tool's row count.
const ROW_COUNT_WORDS: [&str; 9] = [
    "row",
    "rows",
    "row affected",
    "rows affected",
    "row(s) affected",
    "Zeile betroffen",
    "Zeilen betroffen",
    "lignes affectées",
    "filas afectadas",
];

/// The number in a line such as `(2 rows affected)`.
pub fn row_count(line: &[u8]) -> Option<u64> {
    let inside = line.trim_ascii().strip_prefix(b"(")?.strip_suffix(b")")?;
    let (count, words) = str::from_utf8(inside).ok()?.split_once(' ')?;
    if !ROW_COUNT_WORDS.contains(&words) {
        return None;
    }
    count.parse().ok()
}

/// The line with which Management Studio ends its output: the words, a time, and nothing else.
pub fn is_completion_time(line: &[u8]) -> bool {
    let Some(time) = line.trim_ascii().strip_prefix(b"Completion time: ") else {
        return false;
    };
    let is_part_of_a_time = |byte: &u8| byte.is_ascii_digit() || b"-+:./TZ ".contains(byte);
    time.contains(&b':') && time.iter().all(is_part_of_a_time)
}

/// A sentence in the first field, and nothing in the others.
pub fn is_prose(record: &Record) -> bool {
    if !record.is_blank_from(1) {
        return false;
    }
    let first_cell = record.shown(0);
    let words = first_cell
        .split_whitespace()
        .filter(|word| word.contains(char::is_alphabetic));
    words.count() >= FEWEST_WORDS_OF_PROSE
}

/// Whether the record is a copy of the header that `names` were made from.
#[inline(always)]
pub fn repeats_header(record: &Record, names: &[String]) -> bool {
    const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

    let Some((first_name, other_names)) = names.split_first() else {
        return false;
    };
    let first_cell = record.bytes(0);
    let starts_like_it = match first_cell.strip_prefix(BYTE_ORDER_MARK) {
        // Behind the mark, a quote was not at the start of its field and so was left in it.
        Some(marked) => is_named(without_quotes(marked), first_name),
        // In a table of one column, a value may equal the name.
        None => !other_names.is_empty() && is_named(first_cell, first_name),
    };
    starts_like_it
        && (1..names.len()).all(|index| is_named(record.bytes(index), &names[index]))
        && record.is_blank_from(names.len())
}

/// Empty and repeated names have been given a number.
#[inline(always)]
fn is_named(cell: &[u8], name: &str) -> bool {
    let cell = cell.trim_ascii();
    let name = name.as_bytes();
    let Some(first_byte) = cell.first() else {
        return name.strip_prefix(b"column").is_some_and(is_number);
    };
    if name.first() != Some(first_byte) {
        return false;
    }
    match name.strip_prefix(cell) {
        Some([]) => true,
        Some([b'_', number @ ..]) => is_number(number),
        _ => false,
    }
}

fn is_number(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_digit)
}

fn without_quotes(cell: &[u8]) -> &[u8] {
    match cell {
        [b'"', inside @ .., b'"'] => inside,
        _ => cell,
    }
}
