//! Tells whether a row of text reads like column names, or just like the rows below it.

use crate::source::detect::row::Row;
use std::collections::HashSet;

/// Words that name columns far more often than they are values.
#[rustfmt::skip]
const NAME_WORDS: &[&str] = &[
    "account", "address", "amount", "author", "brand", "category", "city", "class", "code", "col",
    "color", "colour", "column", "comment", "company", "country", "county", "currency", "customer",
    "date", "department", "dept", "desc", "description", "email", "employee", "field", "file",
    "gender", "group", "id", "item", "key", "kind", "label", "language", 
    "location", "message", "msg", "name", "note", "number", "owner", "part", "path", "phone",
    "price", "product", "qty", "quantity", "ref", "region", "remark", "role", "sku", "source",
    "state", "status", "street", "subject", "supplier", "tag", "team", "term", "text",
    "title", "town", "type", "unit", "url", "user", "value", "vendor", "word", "zip",
    "adresse", "bezeichnung", "ciudad", "kunde", "land", "naam", "nom", "nombre",
    "nome", "ort", "pays", "prénom", "stadt", "ville",
];

/// It takes so many values to show that a column keeps to one length, or to a few values.
const FEWEST_VALUES: usize = 5;

/// How the letters of a cell are written.
#[derive(PartialEq)]
struct Style {
    starts_in_upper_case: bool,
    has_lower_case: bool,
    has_underscore: bool,
}

pub fn reads_like_names(row: &Row, below: &[Row]) -> bool {
    let mut named = 0;
    let mut unlike = 0;
    for (column, cell) in row.cells.iter().enumerate() {
        let cell = cell.trim();
        let others = below.iter().filter(|other| other.cells != row.cells);
        let values: Vec<&str> = others
            .filter_map(|other| other.cells.get(column))
            .map(|value| value.trim())
            .filter(|value| !value.is_empty())
            .collect();
        if has_name_word(cell) && !is_usual(&values, has_name_word) {
            named += 1;
        } else if !cell.is_empty() && is_unlike(cell, &values) {
            unlike += 1;
        }
    }
    is_alphabet(row) || (named * 2 + unlike) * 2 >= row.filled().max(1)
}

/// Whether the cell ends in such a word, as `Last name` and `order_ids` do.
pub fn has_name_word(cell: &str) -> bool {
    let cell = cell.to_lowercase();
    let mut words = cell.rsplit(|character: char| !character.is_alphabetic());
    let last = words.find(|word| !word.is_empty()).unwrap_or_default();
    let singular = last.strip_suffix('s').unwrap_or(last);
    NAME_WORDS.contains(&last) || singular.ends_with("name") || NAME_WORDS.contains(&singular)
}

fn is_usual(values: &[&str], test: impl Fn(&str) -> bool) -> bool {
    values.iter().filter(|value| test(value)).count() * 2 > values.len()
}

/// The values keep to a style, a length or a few words, and the cell does not.
fn is_unlike(cell: &str, values: &[&str]) -> bool {
    let style = Style::of(cell);
    if !values.is_empty() && values.iter().all(|value| Style::of(value) != style) {
        return true;
    }
    if values.len() < FEWEST_VALUES {
        return false;
    }
    let length = |text: &str| text.chars().count();
    let has_one_length = values
        .iter()
        .all(|value| length(value) == length(values[0]));
    let distinct: HashSet<&str> = values.iter().copied().collect();
    let has_few_values = distinct.len() * FEWEST_VALUES <= values.len();
    (has_one_length && length(cell) != length(values[0]))
        || (has_few_values && !distinct.contains(cell))
}

/// `a,b,c`
fn is_alphabet(row: &Row) -> bool {
    let mut pairs = row.cells.iter().zip('a'..='z');
    row.width() > 1 && pairs.all(|(cell, letter)| cell.to_lowercase().chars().eq([letter]))
}

impl Style {
    fn of(cell: &str) -> Self {
        Self {
            starts_in_upper_case: cell.starts_with(char::is_uppercase),
            has_lower_case: cell.contains(char::is_lowercase),
            has_underscore: cell.contains('_'),
        }
    }
}
