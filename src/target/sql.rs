//! Small helpers for writing SQL text.

/// Spells each item, and puts `between` between them.
pub(crate) fn joined<T>(
    items: impl IntoIterator<Item = T>,
    between: &str,
    spell: impl FnMut(T) -> String,
) -> String {
    let spelled: Vec<String> = items.into_iter().map(spell).collect();
    spelled.join(between)
}

/// Text in single quotes.
pub(super) fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

/// A name in the standard's double quotes.
pub(super) fn double_quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// A list for `IN (…)`.
pub(super) fn numbers(numbers: &[i64]) -> String {
    joined(numbers, ", ", i64::to_string)
}
