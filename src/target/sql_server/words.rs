//! Finds the bare words of T-SQL text: its keywords and unquoted names.

use crate::target::sql::split_quoted;

/// Stands in the list of words for each `;`.
pub(super) const SEMICOLON: &str = ";";

/// The words in upper case, without comments, strings and quoted names.
pub(super) fn bare_words(sql: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut rest = sql;
    while let Some(first) = rest.chars().next() {
        let after_first = &rest[first.len_utf8()..];
        rest = match first {
            '-' if after_first.starts_with('-') => after_line(rest),
            '/' if after_first.starts_with('*') => after_block_comment(rest),
            '\'' | '"' => after_quoted(after_first, first),
            '[' => after_quoted(after_first, ']'),
            ';' => {
                words.push(SEMICOLON.to_owned());
                after_first
            }
            _ if starts_word(first) => {
                let end = rest.find(|next| !continues_word(next));
                let (word, after_word) = rest.split_at(end.unwrap_or(rest.len()));
                words.push(word.to_uppercase());
                after_word
            }
            _ => after_first,
        };
    }
    words
}

/// A variable's `@` and a temporary table's `#` are part of its name.
fn starts_word(character: char) -> bool {
    character.is_alphabetic() || matches!(character, '_' | '@' | '#')
}

fn continues_word(character: char) -> bool {
    starts_word(character) || character.is_numeric() || character == '$'
}

fn after_line(text: &str) -> &str {
    text.split_once(['\n', '\r']).map_or("", |(_, rest)| rest)
}

/// T-SQL's block comments nest.
fn after_block_comment(text: &str) -> &str {
    let mut depth = 0;
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        if let Some(inside) = rest.strip_prefix("/*") {
            depth += 1;
            rest = inside;
        } else if let Some(after) = rest.strip_prefix("*/") {
            depth -= 1;
            rest = after;
        } else {
            rest = &rest[first.len_utf8()..];
        }
        if depth == 0 {
            break;
        }
    }
    rest
}

fn after_quoted(text: &str, closing: char) -> &str {
    split_quoted(text, closing).map_or("", |(_, rest)| rest)
}
