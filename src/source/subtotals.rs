//! Recognises the subtotals and page lines that a report prints between its rows.

use super::record::Record;
use super::total_words::TOTAL_WORDS;

/// A label with more words is a sentence.
const MOST_LABEL_WORDS: usize = 5;
const PAGE_WORDS: [&str; 7] = [
    "page", "seite", "pagina", "página", "side", "sida", "strona",
];
const OF_WORDS: [&str; 8] = ["of", "von", "de", "sur", "di", "van", "av", "z"];

/// Whether any word for a total ends in two letters, at their `ending_index`.
static ENDS_A_TOTAL: [bool; 1024] = {
    let mut endings = [false; 1024];
    let mut index = 0;
    while index < TOTAL_WORDS.len() {
        if let [.., before, last] = TOTAL_WORDS[index].as_bytes() {
            endings[ending_index(*before, *last)] = true;
        }
        index += 1;
    }
    endings
};

/// Whether the record reads like `North total,,30.75` or `Page 1 of 2,,`.
#[inline(always)]
pub fn is_subtotal_or_page_line(record: &Record) -> bool {
    let mut cells = (0..record.width()).map(|field| (field, record.bytes(field).trim_ascii()));
    let Some((field, label)) = cells.find(|(_, cell)| !cell.is_empty()) else {
        return false;
    };
    // Nearly every row is ruled out by the ends of this one cell.
    match *label {
        [first, .., b'0'..=b'9'] => {
            first.is_ascii_alphabetic()
                && record.is_blank_from(field + 1)
                && is_page_line(&record.shown(field))
        }
        [.., before, last] => {
            let may_be_total =
                !last.is_ascii_alphabetic() || ENDS_A_TOTAL[ending_index(before, last)];
            may_be_total && is_subtotal(record, field)
        }
        _ => false,
    }
}

/// The same for either case of a letter.
const fn ending_index(before: u8, last: u8) -> usize {
    (before as usize % 32) * 32 + last as usize % 32
}

#[inline(never)]
fn is_subtotal(record: &Record, label_field: usize) -> bool {
    if !record.cell(label_field).is_some_and(is_total_label) {
        return false;
    }
    let mut has_gap = label_field > 0;
    let mut has_number = false;
    let mut has_text = false;
    for cell in record.cells().skip(label_field + 1) {
        if cell.trim().is_empty() {
            // A gap behind the numbers is a row's empty note, or a trailing delimiter.
            has_gap |= !has_number;
        } else if is_amount(&cell) {
            has_number = true;
        } else {
            has_text = true;
        }
    }
    has_number && (has_gap || !has_text)
}

fn is_total_label(label: &str) -> bool {
    let mut words = label
        .rsplit(|character: char| !character.is_alphabetic())
        .filter(|word| !word.is_empty());
    let Some(last_word) = words.next() else {
        return false;
    };
    let lowered = || last_word.chars().flat_map(char::to_lowercase);
    let initial = lowered().next();
    let is_it = |word: &&str| word.chars().next() == initial && word.chars().eq(lowered());
    TOTAL_WORDS.iter().any(is_it) && words.count() < MOST_LABEL_WORDS
}

/// Digits and their marks, between any signs or currency symbols. A date is none.
fn is_amount(cell: &str) -> bool {
    let is_currency_code =
        |word: &&str| word.len() == 3 && word.bytes().all(|byte| byte.is_ascii_uppercase());
    let number: String = cell
        .split_whitespace()
        .filter(|word| !is_currency_code(word))
        .collect();
    let digits = number.trim_matches(|character: char| !character.is_alphanumeric());
    let is_part = |character: char| character.is_ascii_digit() || ".,'’".contains(character);
    !digits.is_empty() && digits.chars().all(is_part)
}

/// `Page 3`, `Page 3 of 7` or `Page 3/7`.
#[inline(never)]
fn is_page_line(text: &str) -> bool {
    let is_among =
        |known: &[&str], word: &str| known.iter().any(|one| one.eq_ignore_ascii_case(word));
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let mut words = text.split([' ', '/', ':']).filter(|word| !word.is_empty());
    words.next().is_some_and(|word| is_among(&PAGE_WORDS, word))
        && words.next().is_some_and(is_number)
        && words.all(|word| is_number(word) || is_among(&OF_WORDS, word))
}
