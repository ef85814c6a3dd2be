//! Recognises records that speak about a table instead of belonging to it.

use super::record::Record;

const TOTAL_LABELS: [&str; 8] = [
    "total",
    "totals",
    "grand total",
    "sum",
    "summe",
    "gesamt",
    "totaal",
    "totale",
];

/// With fewer words, a lone cell may well be a name.
const FEWEST_WORDS_OF_PROSE: usize = 4;

/// One of the lines that query tools print below their results.
#[inline(always)]
pub fn is_query_footer(record: &Record) -> bool {
    // Every record is asked, and its first byte rules out nearly all.
    matches!(record.raw[0], b'(' | b'C') && is_query_footer_line(record.raw)
}

/// A label such as `Total`, and after it nothing but numbers.
pub fn is_total(record: &Record) -> bool {
    let mut filled = (0..record.width())
        .map(|index| record.bytes(index).trim_ascii())
        .filter(|cell| !cell.is_empty());
    let Some(label) = filled.next() else {
        return false;
    };
    is_total_label(label) && filled.all(|cell| !cell.iter().any(u8::is_ascii_alphabetic))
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

fn is_query_footer_line(raw: &[u8]) -> bool {
    let Ok(line) = str::from_utf8(raw.trim_ascii()) else {
        return false;
    };
    is_row_count(line) || line.starts_with("Completion time: ")
}

/// A line such as `(2 rows affected)`.
fn is_row_count(line: &str) -> bool {
    if let Some(rest) = line.strip_prefix('(')
        && let Some(inside) = rest.strip_suffix(')')
        && let Some((count, words)) = inside.split_once(' ')
    {
        return count.parse::<u64>().is_ok() && words.starts_with("row");
    }
    false
}

fn is_total_label(cell: &[u8]) -> bool {
    let word = cell.strip_suffix(b":").unwrap_or(cell);
    TOTAL_LABELS
        .iter()
        .any(|label| label.as_bytes().eq_ignore_ascii_case(word))
}
