//! Changes to an entry that may clear a group of errors. Whoever offers one measures it first.

use super::inference::{length_with_room, number_with_room};
use crate::control::{Column, Entry};
use crate::convert::{Cause, DateOrder, DecimalMark, Length, SqlType, moment, number};
use crate::words::{plural, shorten};

/// The most stand-ins for NULL that one fix names.
const MOST_NULL_WORDS: usize = 4;
/// The most bytes of a stand-in for NULL.
const LONGEST_NULL_WORD: usize = 20;
/// A value that looks like real data is a stand-in for NULL only if it comes this often.
const LEAST_REPEATS: u64 = 3;
/// How many characters of a value a label shows.
const SHOWN_CHARACTERS: usize = 14;
/// Only the failing cells were measured, so text must leave this much for the others.
const LEAST_TEXT_LENGTH: usize = 30;
/// The longest `nvarchar` short of `max`.
const LONGEST_NVARCHAR: Length = Length::Of(4000);

#[derive(Debug, Clone, PartialEq)]
pub struct Fix {
    pub label: String,
    /// The entry with the change made.
    pub entry: Entry,
    /// It gives the column a wider type, which an existing table would need too.
    pub widens: bool,
}

/// What is known of the failing cells of one column and cause.
pub struct Trouble<'a> {
    /// `None` if whole records fail.
    pub column: Option<&'a str>,
    pub cause: Cause,
    pub cells: u64,
    /// The type that they did not fit: the entry's, or the table's.
    pub expected: Option<SqlType>,
    /// Values and how often each failed, the commonest first.
    pub examples: &'a [(String, u64)],
    pub longest: usize,
    /// The most digits before and after the decimal mark.
    pub places: (u32, u32),
}

/// The fixes that are worth trying, the likeliest first.
pub fn suggest(entry: &Entry, trouble: &Trouble) -> Vec<Fix> {
    let mut fixes = Fixes {
        entry,
        trouble,
        found: Vec::new(),
    };
    match trouble.cause {
        Cause::NotDate => {
            fixes.offer_date_orders();
            fixes.offer_null_or_text();
        }
        Cause::NotNumber => {
            fixes.offer_decimal_marks();
            fixes.offer_null_or_text();
        }
        Cause::NotBit | Cause::NotGuid | Cause::NotHex => fixes.offer_null_or_text(),
        Cause::ErrorCell => fixes.offer_errors_as_null(),
        Cause::TooLong | Cause::CodePage => fixes.offer_more_room(),
        Cause::Decimals | Cause::Range | Cause::Fraction | Cause::TimeOfDay | Cause::Offset => {
            fixes.offer_wider_type_or_rounding();
        }
        Cause::Required => fixes.offer_for_column("allow NULL", |column| column.nullable = true),
        Cause::Encoding => fixes.offer("read as windows-1252", |entry| {
            entry.encoding = Some("windows-1252".into());
        }),
        Cause::Footer => fixes.offer_footer_settings(),
        Cause::Quote | Cause::Width => fixes.offer_quote_settings(),
        // These call for a change to the data or to the table.
        Cause::Inexact
        | Cause::Altered
        | Cause::RepeatedKey
        | Cause::ExistingKey
        | Cause::NoParent
        | Cause::Rule => {}
    }
    fixes.found
}

/// Gathers the fixes for one trouble.
struct Fixes<'a> {
    entry: &'a Entry,
    trouble: &'a Trouble<'a>,
    found: Vec<Fix>,
}

impl<'a> Fixes<'a> {
    fn offer_date_orders(&mut self) {
        for (order, label) in [
            (DateOrder::Dmy, "read day first"),
            (DateOrder::Mdy, "read month first"),
        ] {
            if self
                .values()
                .any(|value| moment::read(value, order).is_some())
            {
                self.offer(label, |entry| entry.date_order = Some(order));
            }
        }
    }

    fn offer_decimal_marks(&mut self) {
        for (mark, label) in [
            (DecimalMark::Comma, "read a decimal comma"),
            (DecimalMark::Dot, "read a decimal dot"),
        ] {
            if self
                .values()
                .any(|value| number::read(value, mark).is_some())
            {
                self.offer(label, |entry| entry.decimal_mark = Some(mark));
            }
        }
    }

    /// For cells that are not of the column's type at all.
    fn offer_null_or_text(&mut self) {
        let words = likely_null_words(self.trouble.examples);
        if words.len() > 1 {
            self.offer_null_words(&words);
        }
        if let Some(&commonest) = words.first() {
            self.offer_null_words(&[commonest]);
        }
        let longest = self.trouble.longest.max(LEAST_TEXT_LENGTH);
        let text = SqlType::nvarchar(length_with_room(longest));
        self.offer_for_column(&format!("keep as text, {text}"), |column| {
            column.set_type(text)
        });
    }

    fn offer_errors_as_null(&mut self) {
        let errors = likely_null_words(self.trouble.examples);
        if !errors.is_empty() {
            self.offer_null_words(&errors);
        }
    }

    fn offer_null_words(&mut self, words: &[&str]) {
        let quoted: Vec<String> = words
            .iter()
            .map(|word| format!("\"{}\"", shorten(word, SHOWN_CHARACTERS)))
            .collect();
        let label = format!("treat {} as NULL", quoted.join(", "));
        self.offer_for_column(&label, |column| {
            for word in words {
                column.add_null(word);
            }
        });
    }

    /// For text or bytes that the column cannot hold.
    fn offer_more_room(&mut self) {
        // These cells are already the exceptions, so they get less to spare than a draft gives:
        // three quarters and half as much again is an eighth more than the longest.
        let length = length_with_room(self.trouble.longest * 3 / 4 + 1);
        let Some(SqlType::Text {
            unicode,
            length: present,
            ..
        }) = self.trouble.expected
        else {
            self.offer_widening(SqlType::Binary {
                fixed: false,
                length,
            });
            return;
        };
        if self.trouble.cause == Cause::CodePage {
            let length = if present > LONGEST_NVARCHAR {
                Length::Max
            } else {
                present.max(length)
            };
            self.offer_widening(SqlType::nvarchar(length));
            return;
        }
        if self
            .trouble
            .examples
            .iter()
            .any(|(value, _)| value.trim() != value)
        {
            self.offer_for_column("trim spaces", |column| column.trim = true);
        }
        self.offer_widening(SqlType::Text {
            unicode,
            fixed: false,
            length,
        });
    }

    /// For numbers and times that are too large or too precise.
    fn offer_wider_type_or_rounding(&mut self) {
        let Some(expected) = self.trouble.expected else {
            return;
        };
        if let Some(wider) = wider_type(expected, self.trouble) {
            self.offer_widening(wider);
        }
        if let Some(label) = rounding_label(expected, self.trouble.cause) {
            self.offer_for_column(&label, |column| column.round = true);
        }
    }

    fn offer_footer_settings(&mut self) {
        let lines = self.trouble.cells as usize;
        self.offer("skip it as a footer", |entry| {
            entry.skip_footer = Some(lines)
        });
        self.offer("load it as a row", |entry| entry.skip_footer = Some(0));
    }

    fn offer_quote_settings(&mut self) {
        self.offer("treat quotes as text", |entry| {
            entry.quote = Some(String::new())
        });
        self.offer("let a backslash escape", |entry| {
            entry.escape = Some("\\".into())
        });
    }

    /// This is offered even if the entry already has the type, since the table may not.
    fn offer_widening(&mut self, wider: SqlType) {
        let mut entry = self.entry.clone();
        if let Some(column) = entry.column_mut(self.column_name()) {
            column.set_type(wider);
        }
        self.found.push(Fix {
            label: format!("widen to {wider}"),
            entry,
            widens: true,
        });
    }

    fn offer_for_column(&mut self, label: &str, change: impl FnOnce(&mut Column)) {
        let name = self.column_name();
        self.offer(label, |entry| {
            if let Some(column) = entry.column_mut(name) {
                change(column);
            }
        });
    }

    /// Offers `change`, unless the entry is like that already.
    fn offer(&mut self, label: &str, change: impl FnOnce(&mut Entry)) {
        let mut entry = self.entry.clone();
        change(&mut entry);
        if entry != *self.entry {
            self.found.push(Fix {
                label: label.to_owned(),
                entry,
                widens: false,
            });
        }
    }

    fn column_name(&self) -> &'a str {
        self.trouble.column.unwrap_or_default()
    }

    fn values(&self) -> impl Iterator<Item = &str> {
        self.trouble.examples.iter().map(|(value, _)| value.trim())
    }
}

/// The failing values that seem to stand for NULL, such as `n/a` or `0000-00-00`.
fn likely_null_words(examples: &[(String, u64)]) -> Vec<&str> {
    examples
        .iter()
        .filter(|(value, times)| is_likely_null(value, *times))
        .map(|(value, _)| value.trim())
        .take(MOST_NULL_WORDS)
        .collect()
}

fn is_likely_null(value: &str, times: u64) -> bool {
    let looks_like_data = value.contains(|c: char| matches!(c, '1'..='9'));
    value.len() <= LONGEST_NULL_WORD && (!looks_like_data || times >= LEAST_REPEATS)
}

/// A type for the failing numbers or times that also holds what `expected` does.
fn wider_type(expected: SqlType, trouble: &Trouble) -> Option<SqlType> {
    const FINEST: u8 = SqlType::MOST_SECOND_DIGITS;
    if let Some((_, most, scale)) = expected.exact_range() {
        let scale = u32::from(scale);
        let present_whole_digits = (most.ilog10() + 1).saturating_sub(scale);
        let (whole_digits, decimals) = trouble.places;
        let wider = number_with_room(whole_digits.max(present_whole_digits), decimals.max(scale))?;
        return (wider != expected).then_some(wider);
    }
    match expected {
        SqlType::Real => Some(SqlType::Float),
        SqlType::Time(..FINEST) => Some(SqlType::Time(FINEST)),
        SqlType::Float | SqlType::Time(_) => None,
        SqlType::DateTimeOffset(_) => Some(SqlType::DateTimeOffset(FINEST)),
        _ if trouble.cause == Cause::Offset => Some(SqlType::DateTimeOffset(FINEST)),
        _ => Some(SqlType::DateTime2(FINEST)),
    }
}

/// What `round = true` would do about `cause`. `None` if it would not help.
fn rounding_label(expected: SqlType, cause: Cause) -> Option<String> {
    match cause {
        Cause::Decimals => match expected.scale()? {
            0 => Some("round to whole numbers".to_owned()),
            scale => Some(format!("round to {}", plural(scale.into(), "place"))),
        },
        Cause::Fraction => Some(format!("round to {expected}")),
        Cause::TimeOfDay => Some("drop the time of day".to_owned()),
        _ => None,
    }
}
