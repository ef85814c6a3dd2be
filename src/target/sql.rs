//! Small helpers for writing and reading SQL text.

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

/// Reads quoted text from behind its opening mark. A doubled closing mark stands for itself.
/// Returns the text and what follows it, or `None` if it is never closed.
pub(super) fn split_quoted(text: &str, closing: char) -> Option<(String, &str)> {
    let mut inside = String::new();
    let mut rest = text;
    loop {
        let (piece, after) = rest.split_once(closing)?;
        inside += piece;
        let Some(more) = after.strip_prefix(closing) else {
            return Some((inside, after));
        };
        inside.push(closing);
        rest = more;
    }
}
