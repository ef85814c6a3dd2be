//! How little the cells of a row look like pieces of something that was split in the wrong way.

use crate::source::detect::look::Look;
use crate::source::detect::row::Row;
use crate::source::layout::Delimited;

/// The score of a cell that is empty, or a number, a date or a flag.
const VALUE: f64 = 1.0;
/// The score of text that shows none of the `FLAWS`.
const PLAIN_TEXT: f64 = 0.9;
/// What a stray quote leaves of a row's score.
const STRAY_QUOTE: f64 = 0.3;

/// Signs of a wrong split. The first that a text cell shows gives it its score.
const FLAWS: [Flaw; 9] = [
    Flaw::new(0.6, is_in_single_quotes),
    Flaw::new(0.4, ends_in_lone_single_quote),
    Flaw::new(0.3, has_leftover_double_quote),
    Flaw::new(0.3, is_in_ignored_double_quotes),
    Flaw::new(0.35, holds_usual_delimiter),
    Flaw::new(0.45, holds_comma_without_space),
    Flaw::new(0.6, holds_several_fields),
    Flaw::new(0.5, is_cut_off),
    Flaw::new(0.6, is_only_punctuation),
];

/// The mean score of the row's cells, from 0 to 1.
pub fn tidiness(row: &Row, dialect: &Delimited) -> f64 {
    let cells = row.cells.iter().zip(&row.looks);
    let total: f64 = cells
        .map(|(text, look)| cell_score(text, *look, row, dialect))
        .sum();
    let mean = total / row.width().max(1) as f64;
    if row.has_stray_quote {
        mean * STRAY_QUOTE
    } else {
        mean
    }
}

struct Flaw {
    score: f64,
    shows_in: fn(&Cell) -> bool,
}

/// A text cell, and how it was split off.
struct Cell<'a> {
    text: &'a str,
    /// The quote of the dialect that is being tried.
    quote: Option<char>,
    /// Some field of its row stood in that quote.
    row_is_quoted: bool,
}

impl Flaw {
    const fn new(score: f64, shows_in: fn(&Cell) -> bool) -> Self {
        Self { score, shows_in }
    }
}

fn cell_score(text: &str, look: Look, row: &Row, dialect: &Delimited) -> f64 {
    if look == Look::Empty || look.is_typed() {
        return VALUE;
    }
    let cell = Cell {
        text: text.trim(),
        quote: dialect.quote,
        row_is_quoted: row.has_quoted_cells(),
    };
    let flaw = FLAWS.iter().find(|flaw| (flaw.shows_in)(&cell));
    flaw.map_or(PLAIN_TEXT, |flaw| flaw.score)
}

fn is_in_single_quotes(cell: &Cell) -> bool {
    is_enclosed(cell.text, '\'')
}

fn ends_in_lone_single_quote(cell: &Cell) -> bool {
    cell.text.ends_with('\'') && !cell.text.matches('\'').count().is_multiple_of(2)
}

fn has_leftover_double_quote(cell: &Cell) -> bool {
    !cell.row_is_quoted && (cell.text.starts_with('"') || cell.text.ends_with('"'))
}

fn is_in_ignored_double_quotes(cell: &Cell) -> bool {
    cell.quote == Some('\'') && is_enclosed(cell.text, '"')
}

fn holds_usual_delimiter(cell: &Cell) -> bool {
    !cell.row_is_quoted && cell.text.contains(['\t', ';', '|'])
}

/// In a sentence, a space follows each comma.
fn holds_comma_without_space(cell: &Cell) -> bool {
    let mut pairs = cell.text.as_bytes().windows(2);
    !cell.row_is_quoted && pairs.any(|pair| pair[0] == b',' && pair[1] != b' ')
}

/// Even in quotes, these are more often the borders of fields or records than text.
fn holds_several_fields(cell: &Cell) -> bool {
    cell.text.contains(['\t', '\n']) || cell.text.contains("\",\"") || cell.text.contains("\";\"")
}

fn is_cut_off(cell: &Cell) -> bool {
    let count = |bracket: char| cell.text.matches(bracket).count();
    count('[') != count(']')
        || count('{') != count('}')
        || count('(') != count(')')
        || cell.text.ends_with(['\\', ','])
}

fn is_only_punctuation(cell: &Cell) -> bool {
    !cell.text.contains(char::is_alphanumeric)
}

fn is_enclosed(text: &str, quote: char) -> bool {
    text.len() > 1 && text.starts_with(quote) && text.ends_with(quote)
}
