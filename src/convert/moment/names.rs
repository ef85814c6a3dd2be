//! The names of months and weekdays.

use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// Each month in English, then in German, French, Spanish, Dutch, Italian and Portuguese.
const MONTHS: [&str; 12] = [
    "january januar janvier janv enero ene januari gennaio gen janeiro jänner",
    "february februar février févr fév febrero februari febbraio fevereiro fev",
    "march märz mär mrz mars marzo maart mrt março",
    "april avril avr abril abr aprile",
    "may mai mayo mei maggio mag maio",
    "june juni juin junio giugno giu junho",
    "july juli juillet juil julio luglio lug julho",
    "august août agosto ago augustus",
    "september sept septembre septiembre settembre set setembro",
    "october oktober okt octobre octubre ottobre ott outubro out",
    "november novembre noviembre novembro",
    "december dezember dez décembre déc diciembre dic dicembre dezembro",
];
const WEEKDAYS: [&str; 7] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];

/// An English name may be cut to this many letters.
const SHORT_LENGTH: usize = 3;
/// No month's name has more bytes than this.
const LONGEST_NAME: usize = 16;

static MONTH_NUMBERS: LazyLock<FxHashMap<&str, u32>> = LazyLock::new(|| {
    let mut numbers = FxHashMap::default();
    for (names, number) in MONTHS.into_iter().zip(1..) {
        for name in names.split(' ') {
            numbers.insert(name, number);
        }
        numbers.insert(&english(names)[..SHORT_LENGTH], number);
    }
    numbers
});

/// Whether `word` is an English month, whole or in three letters.
pub fn is_month(word: &str) -> bool {
    MONTHS
        .iter()
        .any(|names| is_whole_or_short(word, english(names)))
}

/// Whether `word` is an English weekday, whole or in three letters.
pub(super) fn is_weekday(word: &str) -> bool {
    WEEKDAYS.iter().any(|name| is_whole_or_short(word, name))
}

/// The month, from 1, that `word` names in any of the languages.
pub(super) fn month_number(word: &str) -> Option<u32> {
    // Lowering the ASCII letters in a buffer finds nearly every name without an allocation.
    let mut buffer = [0; LONGEST_NAME];
    let lower = buffer.get_mut(..word.len())?;
    lower.copy_from_slice(word.as_bytes());
    lower.make_ascii_lowercase();
    if let Some(&number) = MONTH_NUMBERS.get(str::from_utf8(lower).ok()?) {
        return Some(number);
    }
    if word.is_ascii() {
        return None;
    }
    MONTH_NUMBERS.get(word.to_lowercase().as_str()).copied()
}

fn english(names: &str) -> &str {
    names.split(' ').next().unwrap_or(names)
}

fn is_whole_or_short(word: &str, name: &str) -> bool {
    name.eq_ignore_ascii_case(word) || name[..SHORT_LENGTH].eq_ignore_ascii_case(word)
}
