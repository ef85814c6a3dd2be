//! What a field's header hints about its values.

/// How a header in camel case, like `orderId`, ends when it names an identifier.
const CAMEL_CASE_ENDINGS: [&str; 3] = ["Id", "ID", "No"];
/// These name an identifier only as a whole last word: `order_id`, but not `paid`.
const LAST_WORDS: [&str; 4] = ["id", "no", "nr", "ref"];
/// These name one at the end of any word: `postcode`.
const WORD_ENDINGS: [&str; 3] = ["number", "key", "code"];
const DATE_WORDS: [&str; 4] = ["date", "day", "datum", "time"];

/// Whether values like `20310719` under `header` are dates rather than numbers.
pub fn digits_may_be_dates(header: &str, records: u64) -> bool {
    if names_an_identifier(header) {
        return false;
    }
    // A single number can look like a date by chance.
    records > 1 || names_a_date(header)
}

fn names_an_identifier(header: &str) -> bool {
    let lower = header.to_lowercase();
    let last_word = lower
        .rsplit(|c: char| !c.is_alphanumeric())
        .find(|word| !word.is_empty())
        .unwrap_or("");
    LAST_WORDS.contains(&last_word)
        || WORD_ENDINGS
            .iter()
            .any(|ending| last_word.ends_with(ending))
        || CAMEL_CASE_ENDINGS
            .iter()
            .any(|ending| ends_in_camel_case(header, ending))
}

fn ends_in_camel_case(header: &str, ending: &str) -> bool {
    header
        .strip_suffix(ending)
        .is_some_and(|start| start.ends_with(char::is_lowercase))
}

fn names_a_date(header: &str) -> bool {
    let lower = header.to_lowercase();
    DATE_WORDS.iter().any(|word| lower.contains(word))
}
