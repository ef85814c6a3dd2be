//! Changes to an entry that may clear a group of errors. Whoever offers one measures it first.

use super::kinds::{length_with_room, number_with_room};
use crate::control::{Column, Entry};
use crate::convert::{Cause, DateOrder, DecimalMark, Length, SqlType, moment, number};
use crate::words::shorten;

#[derive(Debug, Clone, PartialEq)]
pub struct Fix {
    pub label: String,
    pub entry: Entry,
    /// It gives the column a wider type, which an existing table would need too.
    pub widens: bool,
}

/// What is known of the failing cells of one column and cause.
pub struct Trouble<'a> {
    pub column: Option<&'a str>,
    pub cause: Cause,
    pub cells: u64,
    /// The type that they did not fit: the entry's, or the table's.
    pub expected: Option<SqlType>,
    /// Commonest first.
    pub examples: &'a [(String, u64)],
    pub longest: usize,
    pub places: (u32, u32),
}

/// The likeliest first.
pub fn suggest(entry: &Entry, trouble: &Trouble) -> Vec<Fix> {
    let mut fixes = Fixes {
        entry,
        trouble,
        found: Vec::new(),
    };
    match trouble.cause {
        Cause::NotNumber | Cause::NotDate | Cause::NotBit | Cause::NotGuid | Cause::NotHex => {
            fixes.for_unreadable()
        }
        Cause::TooLong | Cause::CodePage => fixes.for_text(),
        Cause::Decimals | Cause::Range | Cause::Fraction | Cause::TimeOfDay | Cause::Offset => {
            fixes.for_size()
        }
        Cause::Required => {
            fixes.column("allow NULL".into(), false, |column| column.nullable = true)
        }
        Cause::Encoding => fixes.entry("read as windows-1252", |entry| {
            entry.encoding = Some("windows-1252".into())
        }),
        Cause::Footer => {
            fixes.entry("skip it as a footer", |entry| {
                entry.skip_footer = Some(trouble.cells as usize)
            });
            fixes.entry("load it as a row", |entry| entry.skip_footer = Some(0));
        }
        Cause::Quote | Cause::Width => {
            fixes.entry("treat quotes as text", |entry| {
                entry.quote = Some(String::new())
            });
            fixes.entry("let a backslash escape", |entry| {
                entry.escape = Some("\\".into())
            });
        }
        _ => {}
    }
    fixes.found
}

struct Fixes<'a> {
    entry: &'a Entry,
    trouble: &'a Trouble<'a>,
    found: Vec<Fix>,
}

impl Fixes<'_> {
    fn offer(&mut self, label: String, widens: bool, change: impl FnOnce(&mut Entry)) {
        let mut entry = self.entry.clone();
        change(&mut entry);
        if widens || entry != *self.entry {
            self.found.push(Fix {
                label,
                entry,
                widens,
            });
        }
    }

    fn entry(&mut self, label: &str, change: impl FnOnce(&mut Entry)) {
        self.offer(label.into(), false, change);
    }

    fn column(&mut self, label: String, widens: bool, change: impl FnOnce(&mut Column)) {
        let name = self.trouble.column.unwrap_or_default();
        self.offer(label, widens, |entry| {
            _ = entry.column_mut(name).map(change)
        });
    }

    fn widen(&mut self, to: Option<SqlType>) {
        to.inspect(|&to| self.column(format!("widen to {to}"), true, |column| column.set_type(to)));
    }

    fn for_unreadable(&mut self) {
        let values = || self.trouble.examples.iter().map(|(value, _)| value.trim());
        for (order, label) in [
            (DateOrder::Dmy, "read day first"),
            (DateOrder::Mdy, "read month first"),
        ] {
            if self.trouble.cause == Cause::NotDate
                && values().any(|value| moment::read(value, order).is_some())
            {
                self.entry(label, |entry| entry.date_order = Some(order));
            }
        }
        for (mark, label) in [
            (DecimalMark::Comma, "read a decimal comma"),
            (DecimalMark::Dot, "read a decimal dot"),
        ] {
            if self.trouble.cause == Cause::NotNumber
                && values().any(|value| number::read(value, mark).is_some())
            {
                self.entry(label, |entry| entry.decimal_mark = Some(mark));
            }
        }
        // A value that looks like real data is only a stand-in for NULL if it comes again and again.
        let is_filler = |(value, times): &&(String, u64)| {
            value.len() <= 20 && (*times > 2 || !value.contains(|c: char| matches!(c, '1'..='9')))
        };
        let fillers: Vec<&str> = self
            .trouble
            .examples
            .iter()
            .filter(is_filler)
            .map(|(value, _)| value.trim())
            .take(4)
            .collect();
        for words in [&fillers[..], &fillers[..fillers.len().min(1)]]
            .into_iter()
            .take(fillers.len())
        {
            let quoted: Vec<String> = words
                .iter()
                .map(|word| format!("\"{}\"", shorten(word, 14)))
                .collect();
            self.column(
                format!("treat {} as NULL", quoted.join(", ")),
                false,
                |column| words.iter().for_each(|word| column.add_null(word)),
            );
        }
        let text = SqlType::nvarchar(length_with_room(self.trouble.longest.max(30)));
        self.column(format!("keep as text, {text}"), false, |column| {
            column.set_type(text)
        });
    }

    fn for_text(&mut self) {
        let length = length_with_room(self.trouble.longest * 3 / 4 + 1);
        match self.trouble.expected {
            Some(SqlType::Text { length: old, .. }) if self.trouble.cause == Cause::CodePage => {
                self.widen(Some(SqlType::nvarchar(if old > Length::Of(4000) {
                    Length::Max
                } else {
                    old.max(length)
                })));
            }
            Some(SqlType::Text { unicode, .. }) => {
                if self
                    .trouble
                    .examples
                    .iter()
                    .any(|(value, _)| value.trim() != value)
                {
                    self.column("trim spaces".into(), false, |column| column.trim = true);
                }
                self.widen(Some(SqlType::Text {
                    unicode,
                    fixed: false,
                    length,
                }));
            }
            _ => self.widen(Some(SqlType::Binary {
                fixed: false,
                length,
            })),
        }
    }

    fn for_size(&mut self) {
        let Some(expected) = self.trouble.expected else {
            return;
        };
        let (whole_digits, decimals) = self.trouble.places;
        let wider = match (expected, expected.exact_range()) {
            (_, Some((_, most, scale))) => {
                let whole_digits =
                    whole_digits.max((most.ilog10() + 1).saturating_sub(scale.into()));
                number_with_room(whole_digits, decimals.max(scale.into()))
                    .filter(|wider| *wider != expected)
            }
            (SqlType::Real, _) => Some(SqlType::Float),
            (SqlType::Time(..7), _) => Some(SqlType::Time(7)),
            (SqlType::Float | SqlType::Time(_), _) => None,
            _ if self.trouble.cause == Cause::Offset
                || matches!(expected, SqlType::DateTimeOffset(_)) =>
            {
                Some(SqlType::DateTimeOffset(7))
            }
            _ => Some(SqlType::DateTime2(7)),
        };
        self.widen(wider);
        let label = match (self.trouble.cause, expected.exact_range()) {
            (Cause::Decimals, Some((_, _, 0))) => "round to whole numbers".into(),
            (Cause::Decimals, Some((_, _, scale))) => {
                format!("round to {}", crate::words::plural(scale.into(), "place"))
            }
            (Cause::Fraction, _) => format!("round to {expected}"),
            (Cause::TimeOfDay, _) => "drop the time of day".into(),
            _ => return,
        };
        self.column(label, false, |column| column.round = true);
    }
}
