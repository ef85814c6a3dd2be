//! What a field's header hints about its values.

/// How a header in camel case, like `orderId`, ends when it names an identifier.
const CAMEL_CASE_ENDINGS: [&str; 3] = ["Id", "ID", "No"];
/// These name an identifier only as a whole last word: `order_id`, but not `paid`.
const LAST_WORDS: [&str; 11] = [
    "id", "no", "nr", "num", "ref", "sku", "lot", "part", "serial", "account", "version",
];
/// These name one at the end of any word: `postcode`.
const WORD_ENDINGS: [&str; 5] = ["number", "key", "code", "phone", "reference"];
const DATE_WORDS: [&str; 4] = ["date", "day", "datum", "time"];
const AMOUNT_WORDS: [&str; 6] = ["price", "amount", "cost", "total", "balance", "weight"];

/// What a header says that its values are.
#[derive(Debug, Clone, Copy)]
pub struct Heading {
    pub names_an_identifier: bool,
    pub names_an_amount: bool,
    /// Values like `20310719` are dates rather than numbers.
    pub digits_may_be_dates: bool,
}

impl Heading {
    pub fn of(header: &str, records: u64) -> Self {
        let names_an_identifier = names_an_identifier(header);
        // A single number can look like a date by chance.
        let is_no_chance = records > 1 || has_any(header, &DATE_WORDS);
        Self {
            names_an_identifier,
            names_an_amount: !names_an_identifier && has_any(header, &AMOUNT_WORDS),
            digits_may_be_dates: !names_an_identifier && is_no_chance,
        }
    }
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

fn has_any(header: &str, words: &[&str]) -> bool {
    let lower = header.to_lowercase();
    words.iter().any(|word| lower.contains(word))
}
