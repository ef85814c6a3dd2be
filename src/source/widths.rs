//! What fixed widths count. Some writers pad to a number of bytes, others to one of characters.

use super::container::Source;
use super::encoding::{Encoding, UTF_8};
use super::layout::{Dialect, FieldEnd, Layout, WidthUnit};
use super::pass::Pass;
use super::record::Kind;
use super::records::Records;
use crate::error::Result;
use crate::progress::Progress;
use crate::question::{Guess, Reading};

/// What the lengths of a file's records show.
#[derive(Default)]
pub struct Lengths {
    bytes: Spread,
    characters: Spread,
    /// A record is as long as the widths together in bytes, and shorter in characters.
    fits_exactly_in_bytes: bool,
    /// A record's text is too long for the widths in bytes, and not in characters.
    fits_only_in_characters: bool,
    units_differ: bool,
}

#[derive(Clone, Copy, PartialEq, Default)]
enum Spread {
    #[default]
    NoRecords,
    All(usize),
    Uneven,
}

impl Lengths {
    /// Measures a whole file, if the unit is not stated and can matter.
    pub fn of_file(source: &Source, layout: &Layout, progress: &Progress) -> Result<Option<Self>> {
        if !unit_is_open(layout) {
            return Ok(None);
        }
        // Which records are skipped must not depend on the unit in use, or it could flip for ever.
        let layout = &Layout {
            width_unit: WidthUnit::Characters,
            ..layout.clone()
        };
        let own_layout = layout.clone();
        let measure = move |records: &mut Records| Self::of_records(records, &own_layout);
        let mut pass = Pass::new(source, layout, measure)?;
        let mut whole = Self::default();
        while let Some(block) = pass.read()? {
            progress.check()?;
            whole.add(&block);
        }
        Ok(whole.units_differ.then_some(whole))
    }

    /// The unit that the records prove.
    pub fn unit(&self, layout: &Layout) -> Option<WidthUnit> {
        let total = total_width(layout)?;
        match (self.bytes, self.characters) {
            (Spread::All(_), Spread::Uneven) => Some(WidthUnit::Bytes),
            (Spread::Uneven, Spread::All(_)) => Some(WidthUnit::Characters),
            (Spread::All(bytes), _) if bytes == total => Some(WidthUnit::Bytes),
            (_, Spread::All(characters)) if characters == total => Some(WidthUnit::Characters),
            _ if self.fits_only_in_characters && !self.fits_exactly_in_bytes => {
                Some(WidthUnit::Characters)
            }
            _ => None,
        }
    }

    /// For records that prove nothing.
    pub fn guess(in_use: WidthUnit) -> Guess {
        let mut readings = vec![
            Reading::new("Characters", "width_unit", "characters"),
            Reading::new("Bytes", "width_unit", "bytes"),
        ];
        if in_use == WidthUnit::Bytes {
            readings.reverse();
        }
        Guess {
            doubt: "its widths could count characters or bytes".into(),
            readings,
        }
    }

    pub(super) fn of_records(records: &mut Records, layout: &Layout) -> Self {
        let encoding = layout.encoding.unwrap_or(UTF_8);
        let total = total_width(layout).unwrap_or_default();
        let mut lengths = Self::default();
        while let Some(record) = records.read() {
            if record.kind == Kind::Data {
                lengths.see(record.raw, encoding, total);
            }
        }
        lengths
    }

    /// Whether lines that no layout has split yet are equally long in bytes, and only in bytes.
    pub(super) fn are_even_in_bytes<'a>(
        lines: impl Iterator<Item = &'a [u8]>,
        encoding: Encoding,
    ) -> bool {
        let mut lengths = Self::default();
        for line in lines {
            lengths.see(line, encoding, 0);
        }
        matches!(lengths.bytes, Spread::All(_)) && lengths.characters == Spread::Uneven
    }

    fn see(&mut self, record: &[u8], encoding: Encoding, total: usize) {
        let mut line = record;
        while let [rest @ .., b'\r' | b'\n'] = line {
            line = rest;
        }
        let (bytes, characters) = measure(line, encoding);
        self.bytes.add(Spread::All(bytes));
        self.characters.add(Spread::All(characters));
        if bytes != characters {
            let padding = line.len() - line.trim_ascii_end().len();
            self.units_differ = true;
            self.fits_exactly_in_bytes |= bytes == total;
            self.fits_only_in_characters |= bytes - padding > total && characters <= total;
        }
    }

    fn add(&mut self, later: &Self) {
        self.bytes.add(later.bytes);
        self.characters.add(later.characters);
        self.fits_exactly_in_bytes |= later.fits_exactly_in_bytes;
        self.fits_only_in_characters |= later.fits_only_in_characters;
        self.units_differ |= later.units_differ;
    }
}

impl Spread {
    fn add(&mut self, other: Self) {
        if *self == Self::NoRecords {
            *self = other;
        } else if other != Self::NoRecords && other != *self {
            *self = Self::Uneven;
        }
    }
}

/// Whether there are widths without a stated unit, and characters of several bytes.
pub(super) fn unit_is_open(layout: &Layout) -> bool {
    let Dialect::Fields(ends) = &layout.dialect else {
        return false;
    };
    !layout.width_unit_is_stated
        && ends.iter().any(|end| matches!(end, FieldEnd::Width(_)))
        && layout.encoding.is_some_and(Encoding::has_two_units)
}

/// `None` if some field ends in a terminator.
fn total_width(layout: &Layout) -> Option<usize> {
    Some(layout.dialect.widths()?.iter().sum())
}

/// How many bytes decoded text had in the file, and how many characters it has.
fn measure(mut text: &[u8], encoding: Encoding) -> (usize, usize) {
    if text.is_ascii() {
        return (text.len(), text.len());
    }
    let mut bytes = 0;
    let mut characters = 0;
    while !text.is_empty() {
        let (length, stored) = encoding.first_character(text);
        bytes += stored;
        characters += 1;
        text = &text[length..];
    }
    (bytes, characters)
}
