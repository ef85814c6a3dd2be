//! Numbers, names and users' text as messages show them.

use std::borrow::Cow;

/// `1234567` as `1,234,567`.
pub fn count(number: u64) -> String {
    let digits = number.to_string();
    let mut grouped = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// `1 row`, `2 rows`.
pub fn plural(number: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        count(number),
        if number == 1 { "" } else { "s" }
    )
}

pub fn size(bytes: u64) -> String {
    let (unit, name) = match bytes {
        0..1_000 => return format!("{bytes} B"),
        1_000..1_000_000 => (1e3, "kB"),
        1_000_000..1_000_000_000 => (1e6, "MB"),
        _ => (1e9, "GB"),
    };
    let amount = bytes as f64 / unit;
    format!("{amount:.*} {name}", usize::from(amount < 10.0))
}

/// Replaces whatever could drive a terminal, or reorder the text around it, by a visible mark.
pub fn visible(text: &str) -> Cow<'_, str> {
    let hidden =
        |c: char| c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    if !text.contains(hidden) {
        return Cow::Borrowed(text);
    }
    let mark = |c: char| match c {
        '\n' => '↵',
        '\t' => '→',
        '\0'..='\x1F' => char::from_u32(0x2400 + c as u32).unwrap_or('?'),
        c if hidden(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    Cow::Owned(text.chars().map(mark).collect())
}

/// At most `most` characters, the last of them an ellipsis when some were left out.
pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    match (text.len() > most)
        .then(|| text.char_indices().nth(most))
        .flatten()
    {
        None => Cow::Borrowed(text),
        Some(_) => Cow::Owned(
            text.chars()
                .take(most.saturating_sub(1))
                .chain(['…'])
                .collect(),
        ),
    }
}

/// Up to five names, then how many more there are.
pub fn list<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let names: Vec<T> = names.into_iter().collect();
    let shown: Vec<&str> = names.iter().take(5).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A name without its case, spaces and punctuation. One made only of punctuation stays as it is.
pub fn name_key(name: &str) -> String {
    let key: String = name
        .chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect();
    if key.is_empty() {
        name.trim().to_owned()
    } else {
        key
    }
}

pub fn same_name(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || (!a.is_ascii() && a.to_lowercase() == b.to_lowercase())
}

/// The valid word that `slip` was most likely meant to be.
pub fn nearest<'a>(slip: &str, words: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let slip = slip.to_lowercase();
    let scored = words
        .into_iter()
        .map(|word| (strsim::jaro_winkler(&slip, &word.to_lowercase()), word));
    scored
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .filter(|(score, _)| *score > 0.7)
        .map(|(_, word)| word)
}

/// `; did you mean …?`, or nothing when no word is near.
pub fn suggestion<'a>(slip: &str, words: impl IntoIterator<Item = &'a str>) -> String {
    nearest(slip, words)
        .map(|word| format!("; did you mean `{word}`?"))
        .unwrap_or_default()
}

/// Text that a spreadsheet will not run as a formula.
pub fn spreadsheet_safe(text: &str) -> String {
    let text = visible(text);
    let formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{text}", if formula { "'" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_drive_a_terminal_or_a_spreadsheet() {
        assert_eq!(
            visible("a\x1b]0;x\x07\n\u{9b}\u{202E}"),
            "a␛]0;x␇↵\u{FFFD}\u{FFFD}"
        );
        assert_eq!(spreadsheet_safe(" =1+1"), "' =1+1");
        assert_eq!(spreadsheet_safe("plain"), "plain");
    }

    #[test]
    fn figures_are_readable() {
        assert_eq!(
            [count(999), count(1_204), count(1_000_000)],
            ["999", "1,204", "1,000,000"]
        );
        assert_eq!(
            [size(12), size(1_234), size(31_000_000)],
            ["12 B", "1.2 kB", "31 MB"]
        );
    }
}
