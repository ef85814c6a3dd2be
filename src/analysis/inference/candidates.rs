//! Which types all of a column's values could have.

use super::bits::BitWords;
use super::header::Heading;
use super::moments::MomentsByOrder;
use super::numbers::{self, NumberNeeds};
use crate::convert::number::{self, Number};
use crate::convert::{Conventions, DateOrder, DecimalMark, Evidence, SqlType, read_guid};
use crate::source::CellKind;

/// Spellings of NULL that a draft takes as such in a column that is not text.
const NULL_WORDS: [&str; 4] = ["NA", "n/a", "#N/A", "\\N"];
/// This one is also North America, and in other cases sodium or a name.
const DOUBTFUL_NULL_WORD: &str = NULL_WORDS[0];

/// Each kind of type is a candidate (`Some`, or true) until a value rules it out.
#[derive(Debug, Clone)]
pub struct Candidates {
    /// How many cells were not NULL.
    values: u64,
    numbers_with_dot: Option<NumberNeeds>,
    numbers_with_comma: Option<NumberNeeds>,
    /// Some number has a sign, a currency or the like.
    has_decorations: bool,
    are_addresses: bool,
    moments: MomentsByOrder,
    bits: Option<BitWords>,
    guids: bool,
    /// What the numbers show about the decimal mark and the currency.
    evidence: Evidence,
    /// For each of `NULL_WORDS`, whether the column has it.
    null_words_seen: [bool; NULL_WORDS.len()],
}

impl Default for Candidates {
    fn default() -> Self {
        Self {
            values: 0,
            numbers_with_dot: Some(NumberNeeds::default()),
            numbers_with_comma: Some(NumberNeeds::default()),
            has_decorations: false,
            are_addresses: true,
            moments: MomentsByOrder::default(),
            bits: Some(BitWords::default()),
            guids: true,
            evidence: Evidence::default(),
            null_words_seen: Default::default(),
        }
    }
}

impl Candidates {
    /// Rules out the types that `cell` cannot have.
    #[inline]
    pub fn see(&mut self, cell: &str) {
        if self.is_only_text_left() {
            return;
        }
        let text = cell.trim();
        // No spelling of NULL starts with a digit, and most values that get this far do.
        if !text.starts_with(|c: char| c.is_ascii_digit()) {
            if let Some(index) = NULL_WORDS.iter().position(|word| spells(text, word)) {
                self.null_words_seen[index] = true;
                return;
            }
            if is_always_null(text) {
                return;
            }
        }
        self.values += 1;
        if let Some(so_far) = self.bits {
            self.bits = BitWords::of(text).map(|words| so_far.join(words));
        }
        self.guids = self.guids && read_guid(text).is_some();
        if self.could_be_numbers() {
            self.see_number(text);
        }
        self.moments.see(text);
    }

    /// The same for a cell whose source says what it is, and shows it as `shown`.
    pub fn see_typed(&mut self, kind: CellKind, text: &str, shown: &str) {
        match kind {
            CellKind::Number => self.see_number_cell(text, shown),
            CellKind::Moment | CellKind::Boolean => self.see(text),
            // Only this error means that there is no value. The others reject their rows.
            CellKind::Error if text == "#N/A" => self.see(text),
            CellKind::Error => {}
            CellKind::Text => {
                let values_before = self.values;
                self.see(text);
                if self.values > values_before && !numbers::stays_as_number(text) {
                    self.rule_out_numbers();
                }
            }
        }
    }

    /// Takes in what a later part of the same column has shown.
    pub fn add(&mut self, other: &Self) {
        self.values += other.values;
        self.numbers_with_dot = join_numbers(self.numbers_with_dot, other.numbers_with_dot);
        self.numbers_with_comma = join_numbers(self.numbers_with_comma, other.numbers_with_comma);
        self.has_decorations |= other.has_decorations;
        self.are_addresses &= other.are_addresses;
        self.moments.add(&other.moments);
        self.bits = match (self.bits, other.bits) {
            (Some(ours), Some(theirs)) => Some(ours.join(theirs)),
            _ => None,
        };
        self.guids &= other.guids;
        self.evidence.add(&other.evidence);
        for (seen, seen_later) in self.null_words_seen.iter_mut().zip(other.null_words_seen) {
            *seen |= seen_later;
        }
    }

    /// What the column shows about the file's decimal mark, if it is a column of numbers.
    pub fn number_evidence(&self) -> Option<&Evidence> {
        let has_numbers = self.values > 0 && self.could_be_numbers() && !self.are_addresses;
        has_numbers.then_some(&self.evidence)
    }

    /// The words that the column has for NULL, and that an entry would have to name.
    pub fn null_words(&self) -> impl Iterator<Item = &'static str> {
        NULL_WORDS
            .into_iter()
            .zip(self.null_words_seen)
            .filter_map(|(word, seen)| seen.then_some(word))
    }

    /// The order that alone fits every date.
    pub fn date_order(&self) -> Option<DateOrder> {
        self.moments.only_order()
    }

    /// The type, unless only text will do.
    pub fn sql_type(&self, conventions: Conventions, heading: Heading) -> Option<SqlType> {
        let may_be_a_code = |word| word == DOUBTFUL_NULL_WORD && heading.names_an_identifier;
        if self.values == 0 || self.null_words().any(may_be_a_code) {
            return None;
        }
        if let Some(words) = self.bits {
            let has_null_words = self.null_words().next().is_some();
            return words.are_bits(has_null_words).then_some(SqlType::Bit);
        }
        if self.guids {
            return Some(SqlType::Guid);
        }
        let numbers = self.numbers_with(conventions.decimal_mark);
        if let Some(moments) = self.moments.needs(conventions.date_order)
            && (heading.digits_may_be_dates || numbers.is_none())
        {
            return moments.sql_type(heading);
        }
        if self.are_addresses || self.evidence.clashing_amounts().is_some() {
            return None;
        }
        numbers?.sql_type()
    }

    /// Whether the numbers might be codes that differ only in the zeros that they end in. It takes
    /// another pass to tell.
    pub fn may_differ_in_zeros(&self, mark: Option<DecimalMark>, heading: Heading) -> bool {
        let are_amounts = self.has_decorations || heading.names_an_amount;
        !are_amounts
            && self
                .numbers_with(mark)
                .is_some_and(NumberNeeds::are_padded_unevenly)
    }

    #[inline]
    fn is_only_text_left(&self) -> bool {
        !self.could_be_numbers()
            && !self.moments.are_possible()
            && self.bits.is_none()
            && !self.guids
    }

    #[inline]
    fn could_be_numbers(&self) -> bool {
        self.numbers_with_dot.is_some() || self.numbers_with_comma.is_some()
    }

    fn rule_out_numbers(&mut self) {
        self.numbers_with_dot = None;
        self.numbers_with_comma = None;
    }

    /// Its value is the same under either decimal mark.
    fn see_number_cell(&mut self, text: &str, shown: &str) {
        self.values += 1;
        self.bits = None;
        self.are_addresses = false;
        self.guids = false;
        self.moments.rule_out();
        if numbers::is_code(shown) || !shown.starts_with(text) {
            self.rule_out_numbers();
            return;
        }
        let number = number::read(text, DecimalMark::Dot);
        self.numbers_with_dot = with_number(self.numbers_with_dot, number, false);
        self.numbers_with_comma = with_number(self.numbers_with_comma, number, false);
    }

    fn see_number(&mut self, text: &str) {
        if numbers::is_code(text) {
            self.rule_out_numbers();
            return;
        }
        let with_dot = number::read(text, DecimalMark::Dot);
        let mut with_comma = with_dot;
        if text.contains(['.', ',']) {
            with_comma = number::read(text, DecimalMark::Comma);
            self.evidence
                .see_readings(text, with_dot.is_some(), with_comma.is_some());
        } else if let Some(number) = with_dot {
            self.evidence.see_whole_number(number);
        }
        self.are_addresses = self.are_addresses && numbers::is_address(text);
        let mut has_exponent = false;
        if !numbers::is_bare(text) {
            self.has_decorations = true;
            has_exponent = number::has_exponent(text);
            self.see_currency(text);
        }
        self.numbers_with_dot = with_number(self.numbers_with_dot, with_dot, has_exponent);
        self.numbers_with_comma = with_number(self.numbers_with_comma, with_comma, has_exponent);
    }

    fn see_currency(&mut self, text: &str) {
        if numbers::is_bare(text.trim_start_matches('-')) {
            return;
        }
        let amount = number::read_decorated(text, DecimalMark::Dot)
            .or_else(|| number::read_decorated(text, DecimalMark::Comma));
        if let Some(currency) = amount.and_then(|amount| amount.currency) {
            self.evidence.see_currency(currency, text);
        }
    }

    fn numbers_with(&self, mark: Option<DecimalMark>) -> Option<NumberNeeds> {
        match mark {
            Some(DecimalMark::Dot) => self.numbers_with_dot,
            Some(DecimalMark::Comma) => self.numbers_with_comma,
            // The operator has yet to say which, so the type must hold every reading that works.
            None => join_numbers(self.numbers_with_dot, self.numbers_with_comma)
                .or(self.numbers_with_dot)
                .or(self.numbers_with_comma),
        }
    }
}

fn spells(text: &str, null_word: &str) -> bool {
    if null_word == DOUBTFUL_NULL_WORD {
        text == null_word
    } else {
        text.eq_ignore_ascii_case(null_word)
    }
}

/// Whether every type but text reads this as NULL without being told to.
#[inline]
fn is_always_null(text: &str) -> bool {
    text.is_empty() || text == "\0" || text.eq_ignore_ascii_case("null")
}

#[inline]
fn with_number(
    so_far: Option<NumberNeeds>,
    number: Option<Number>,
    has_exponent: bool,
) -> Option<NumberNeeds> {
    Some(so_far?.join(NumberNeeds::of(number?, has_exponent)?))
}

fn join_numbers(first: Option<NumberNeeds>, second: Option<NumberNeeds>) -> Option<NumberNeeds> {
    Some(first?.join(second?))
}
