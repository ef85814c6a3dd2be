//! How both forms of format file spell the length and the terminator of a field.

use crate::source::layout::FieldEnd;
use crate::source::limits::MAX_RECORD;

/// Whether a field is bcp's `Char`, or its `NChar`, which is UTF-16.
#[derive(Clone, Copy, PartialEq)]
pub enum CharWidth {
    Narrow,
    Wide,
}

/// A field as it is read from a format file.
pub struct Field {
    pub end: FieldEnd,
    pub char_width: CharWidth,
}

/// A field's end as it is written to a format file.
pub struct SpelledEnd {
    /// In bytes, and 0 for a field with a terminator.
    pub length: usize,
    pub terminator: String,
}

impl CharWidth {
    fn bytes(self) -> usize {
        match self {
            Self::Narrow => 1,
            Self::Wide => 2,
        }
    }
}

impl Field {
    /// A terminator wins over a length. `name` is only for the message if there is neither.
    pub fn read(
        name: &str,
        char_width: CharWidth,
        terminator: &str,
        length: &str,
    ) -> Result<Self, String> {
        let mut terminator = unescape(terminator);
        if char_width == CharWidth::Wide {
            // UTF-16 terminators are spelled byte by byte.
            terminator.retain(|character| character != '\0');
        }
        let width = length.parse().unwrap_or(0) / char_width.bytes();

        let end = if !terminator.is_empty() {
            FieldEnd::Terminator(terminator)
        } else if (1..=MAX_RECORD).contains(&width) {
            FieldEnd::Width(width)
        } else {
            return Err(format!(
                "field {name} has neither a terminator nor a length"
            ));
        };
        Ok(Self { end, char_width })
    }
}

impl SpelledEnd {
    pub fn of(end: &FieldEnd, char_width: CharWidth) -> Self {
        match end {
            FieldEnd::Width(width) => Self {
                length: width * char_width.bytes(),
                terminator: String::new(),
            },
            FieldEnd::Terminator(terminator) => Self {
                length: 0,
                terminator: escape(terminator, char_width),
            },
        }
    }
}

/// The message for a field that does not hold characters.
pub fn not_text(field: &str, kind: &str) -> String {
    format!("field {field} is {kind}, which is native binary data; export it with bcp -c or -w")
}

fn unescape(spelled: &str) -> String {
    let mut terminator = String::new();
    let mut characters = spelled.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            terminator.push(character);
            continue;
        }
        let escaped = match characters.next() {
            Some('t') => '\t',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('0') => '\0',
            Some(other) => other,
            None => '\\',
        };
        terminator.push(escaped);
    }
    terminator
}

fn escape(terminator: &str, char_width: CharWidth) -> String {
    let mut spelled = String::new();
    for character in terminator.chars() {
        match character {
            '\t' | '\n' | '\r' | '\\' => spelled.extend(character.escape_default()),
            other => spelled.push(other),
        }
        if char_width == CharWidth::Wide {
            spelled.push_str("\\0");
        }
    }
    spelled
}
