//! The full grammar of numbers, such as `($1,234.50)`, `1 234,5-` or `1.2E3`.

use super::currency::Currency;
use super::exact::Number;
use crate::convert::conventions::DecimalMark;

/// The plain, no-break, narrow no-break and thin spaces.
const SPACES: [char; 4] = [' ', '\u{A0}', '\u{202F}', '\u{2009}'];
/// What may separate thousands, besides a space.
const THOUSANDS_MARKS: [char; 4] = ['.', ',', '\'', '’'];

/// The digits in a group: `1,234,567`.
const GROUP: usize = 3;
/// In India, the digits in each group but the last: `12,34,567`.
const INDIAN_GROUP: usize = 2;

/// A number, and the currency that stood beside it.
pub struct Amount {
    pub number: Number,
    pub currency: Option<Currency>,
}

/// A number with signs on either side, brackets, a currency, thousands marks or an exponent.
pub fn read_decorated(text: &str, mark: DecimalMark) -> Option<Amount> {
    let mark = char::from(mark.byte());
    let is_digit_or_mark = |c: char| c.is_ascii_digit() || c == mark;
    let start = text.find(is_digit_or_mark)?;
    let end = text.rfind(is_digit_or_mark)? + 1;
    let (before, body, after) = (&text[..start], &text[start..end], &text[end..]);
    let decorations = Decorations::around(before, after)?;
    // The dot of `kr.50` ends an abbreviation.
    if body.starts_with(mark) && before.ends_with(char::is_alphabetic) {
        return None;
    }

    let (mantissa, exponent) = match body.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<i16>().ok()?),
        None => (body, 0),
    };
    let (whole, fraction) = mantissa.split_once(mark).unwrap_or((mantissa, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    if !is_whole_part(whole) || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }

    let mut number = Number {
        negative: decorations.negations() > 0,
        exponent: i32::from(exponent) - fraction.len() as i32,
        ..Number::default()
    };
    for byte in whole.bytes().chain(fraction.bytes()) {
        if byte.is_ascii_digit() {
            number.push_digit(byte - b'0');
        }
    }
    Some(Amount {
        number,
        currency: decorations.currency,
    })
}

/// Whether a number is written like `3E-2`. The `E` in `3EUR` is no exponent.
pub fn has_exponent(text: &str) -> bool {
    let is_exponent = |three: &[u8]| {
        matches!(
            three,
            [
                b'0'..=b'9' | b'.' | b',',
                b'e' | b'E',
                b'0'..=b'9' | b'+' | b'-'
            ]
        )
    };
    text.as_bytes().windows(3).any(is_exponent)
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Before,
    After,
}

/// How many of each thing stand around a number's digits.
#[derive(Default)]
struct Decorations {
    minuses: u32,
    pluses: u32,
    opening_brackets: u32,
    closing_brackets: u32,
    currency: Option<Currency>,
}

impl Decorations {
    /// `None` if more stands around the digits than spaces, one sign and one currency.
    fn around(before: &str, after: &str) -> Option<Self> {
        let mut found = Self::default();
        found.read(before, Side::Before)?;
        found.read(after, Side::After)?;
        let is_valid = found.negations() + found.pluses <= 1
            && found.opening_brackets == found.closing_brackets;
        is_valid.then_some(found)
    }

    /// A pair of brackets stands for a minus.
    fn negations(&self) -> u32 {
        self.minuses + self.opening_brackets
    }

    /// Counts what `text` holds. `None` if any of it has no place on that side of a number.
    fn read(&mut self, text: &str, side: Side) -> Option<()> {
        let mut rest = text;
        while let Some(next) = rest.chars().next() {
            let mut length = next.len_utf8();
            match next {
                // The hyphen, the minus sign and the en dash.
                '-' | '−' | '–' => self.minuses += 1,
                '+' => self.pluses += 1,
                '(' if side == Side::Before => self.opening_brackets += 1,
                ')' if side == Side::After => self.closing_brackets += 1,
                space if SPACES.contains(&space) => {}
                _ if self.currency.is_some() => return None,
                _ => {
                    let (currency, spelled_length) = Currency::at_start_of(rest)?;
                    self.currency = Some(currency);
                    length = spelled_length;
                }
            }
            rest = &rest[length..];
        }
        Some(())
    }
}

/// Whether `text` is digits alone, or digits in proper groups with one kind of mark between them.
fn is_whole_part(text: &str) -> bool {
    let Some(mark) = text.chars().find(|c| !c.is_ascii_digit()) else {
        return true;
    };
    let can_separate_thousands = THOUSANDS_MARKS.contains(&mark) || SPACES.contains(&mark);
    if !can_separate_thousands || text.starts_with('0') {
        return false;
    }
    if !text.chars().all(|c| c.is_ascii_digit() || c == mark) {
        return false;
    }
    is_in_groups(text, mark, GROUP) || (mark == ',' && is_in_groups(text, mark, INDIAN_GROUP))
}

/// Whether the groups have `size` digits. The first may have fewer, and the last always has three.
fn is_in_groups(text: &str, mark: char, size: usize) -> bool {
    let mut groups = text.split(mark);
    let first = groups.next().unwrap_or("");
    let last = groups.next_back().unwrap_or("");
    (1..=size).contains(&first.len())
        && last.len() == GROUP
        && groups.all(|group| group.len() == size)
}
