//! Numbers, names and users' text as messages show them.

use std::borrow::Cow;

/// How many names `list` shows.
const MOST_LISTED: usize = 5;
/// A word has to be more like a slip than this, from 0 to 1, to be suggested for it.
const LEAST_LIKENESS: f64 = 0.7;
/// Unicode has a picture of each control character from `\0` to `\x1F`, in order from this one.
const FIRST_CONTROL_PICTURE: char = '␀';
/// A spreadsheet runs a cell that starts with one of these.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// `1234567` as `1,234,567`.
pub fn count(number: u64) -> String {
    let digits = number.to_string();
    let mut grouped = String::new();
    for (index, digit) in digits.chars().enumerate() {
        let digits_left = digits.len() - index;
        if index > 0 && digits_left.is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// `1 row`, `2 rows`.
pub fn plural(number: u64, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", count(number))
}

/// `12 B`, `1.2 kB`, `31 MB`.
pub fn size(bytes: u64) -> String {
    let (unit, name) = match bytes {
        0..1_000 => return format!("{bytes} B"),
        1_000..1_000_000 => (1e3, "kB"),
        1_000_000..1_000_000_000 => (1e6, "MB"),
        _ => (1e9, "GB"),
    };
    let amount = bytes as f64 / unit;
    let decimals = if amount < 10.0 { 1 } else { 0 };
    format!("{amount:.decimals$} {name}")
}

/// Replaces whatever could drive a terminal, or reorder the text around it, by a visible mark.
pub fn visible(text: &str) -> Cow<'_, str> {
    if text.contains(is_hidden) {
        Cow::Owned(text.chars().map(visible_mark).collect())
    } else {
        Cow::Borrowed(text)
    }
}

/// At most `most` characters, the last of them an ellipsis when some were left out.
pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    // Text never has more characters than bytes, so short text needs no counting.
    if text.len() <= most || text.chars().nth(most).is_none() {
        return Cow::Borrowed(text);
    }
    let mut short: String = text.chars().take(most.saturating_sub(1)).collect();
    short.push('…');
    Cow::Owned(short)
}

/// The first few names, then how many more there are.
pub fn list<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let names: Vec<T> = names.into_iter().collect();
    let shown: Vec<&str> = names.iter().take(MOST_LISTED).map(AsRef::as_ref).collect();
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

/// The signs that tell `Amount $` from `Amount %`, in a fixed order.
pub fn name_signs(name: &str) -> String {
    const SIGNS: &str = "$€£¥¢₹₽₩%‰#+±<>≤≥°";
    SIGNS.chars().filter(|sign| name.contains(*sign)).collect()
}

/// Whether a `header` is the one that an entry asks for. A name without signs takes any.
pub fn answers_to(header: &str, wanted: &str) -> bool {
    let signs = name_signs(wanted);
    name_key(header) == name_key(wanted) && (signs.is_empty() || signs == name_signs(header))
}

/// Whether two names differ in nothing but case.
pub fn same_name(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || (!a.is_ascii() && a.to_lowercase() == b.to_lowercase())
}

/// The valid word that `slip` was most likely meant to be.
pub fn nearest<'a>(slip: &str, words: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let slip = slip.to_lowercase();
    let (word, likeness) = words
        .into_iter()
        .map(|word| (word, strsim::jaro_winkler(&slip, &word.to_lowercase())))
        .max_by(|(_, a), (_, b)| a.total_cmp(b))?;
    (likeness > LEAST_LIKENESS).then_some(word)
}

/// `; did you mean …?`, or nothing when no word is near.
pub fn suggestion<'a>(slip: &str, words: impl IntoIterator<Item = &'a str>) -> String {
    match nearest(slip, words) {
        Some(word) => format!("; did you mean `{word}`?"),
        None => String::new(),
    }
}

/// Text that a spreadsheet will not run as a formula.
pub fn spreadsheet_safe(text: &str) -> String {
    let text = visible(text);
    if text.trim_start().starts_with(FORMULA_STARTS) {
        format!("'{text}")
    } else {
        text.into_owned()
    }
}

fn is_hidden(c: char) -> bool {
    let changes_direction = matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    c.is_control() || changes_direction
}

fn visible_mark(c: char) -> char {
    match c {
        '\n' => '↵',
        '\t' => '→',
        '\0'..='\x1F' => {
            let picture = u32::from(FIRST_CONTROL_PICTURE) + u32::from(c);
            char::from_u32(picture).unwrap_or(char::REPLACEMENT_CHARACTER)
        }
        hidden if is_hidden(hidden) => char::REPLACEMENT_CHARACTER,
        ordinary => ordinary,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_drive_a_terminal() {
        let text = "a\x1b]0;x\x07\n\u{9b}\u{202E}";
        assert_eq!(visible(text), "a␛]0;x␇↵\u{FFFD}\u{FFFD}");
    }

    #[test]
    fn text_cannot_run_in_a_spreadsheet() {
        assert_eq!(spreadsheet_safe(" =1+1"), "' =1+1");
        assert_eq!(spreadsheet_safe("plain"), "plain");
    }

    #[test]
    fn counts_are_grouped_in_thousands() {
        assert_eq!(count(999), "999");
        assert_eq!(count(1_204), "1,204");
        assert_eq!(count(1_000_000), "1,000,000");
    }

    #[test]
    fn sizes_have_a_decimal_only_below_ten() {
        assert_eq!(size(12), "12 B");
        assert_eq!(size(1_234), "1.2 kB");
        assert_eq!(size(31_000_000), "31 MB");
    }

    #[test]
    fn shortening_counts_characters_and_not_bytes() {
        assert_eq!(shorten("ééé", 3), "ééé");
        assert_eq!(shorten("éééé", 3), "éé…");
    }
}
