//! Which characters a text column can hold, and how it counts them.

use super::cause::Cause;
use encoding_rs::{EncoderResult, Encoding};

/// What a `char` or `varchar` column can hold.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Charset {
    /// Every character, each counted once: SQLite.
    #[default]
    Any,
    CodePage(&'static Encoding),
    /// A code page that Landfall has no table for, so only ASCII is known to be safe.
    Ascii,
}

impl Charset {
    pub fn of_code_page(number: i64) -> Self {
        let Ok(number) = u16::try_from(number) else {
            return Self::Ascii;
        };
        match codepage::to_encoding_no_replacement(number) {
            Some(encoding) => Self::CodePage(encoding),
            None => Self::Ascii,
        }
    }

    /// The length of `text` as the column counts it.
    pub fn measure(self, text: &str) -> Result<usize, Cause> {
        if text.is_ascii() {
            return Ok(text.len());
        }
        match self {
            Self::Any => Ok(text.chars().count()),
            Self::CodePage(encoding) => encoded_length(text, encoding),
            Self::Ascii => Err(Cause::CodePage),
        }
    }

    /// The length of UTF-8 `text` in an `nchar` or `nvarchar` column.
    ///
    /// A character takes one UTF-16 unit, or two if it has four bytes in UTF-8. Its first byte
    /// shows which, so nothing has to be decoded.
    #[inline]
    pub fn utf16_length(text: &[u8]) -> usize {
        text.iter()
            .map(|&byte| usize::from(starts_character(byte)) + usize::from(starts_four_bytes(byte)))
            .sum()
    }
}

/// In UTF-8, every byte of a character but the first starts with the bits `10`.
#[inline(always)]
fn starts_character(byte: u8) -> bool {
    const TOP_TWO_BITS: u8 = 0b1100_0000;
    const CONTINUATION: u8 = 0b1000_0000;
    byte & TOP_TWO_BITS != CONTINUATION
}

/// In UTF-8, only the first byte of a four-byte character starts with the bits `1111`.
#[inline(always)]
fn starts_four_bytes(byte: u8) -> bool {
    const LEAST_FIRST_OF_FOUR: u8 = 0b1111_0000;
    byte >= LEAST_FIRST_OF_FOUR
}

/// How many bytes `text` has in `encoding`. The bytes themselves are thrown away.
fn encoded_length(text: &str, encoding: &'static Encoding) -> Result<usize, Cause> {
    let mut encoder = encoding.new_encoder();
    let mut scratch = [0; 256];
    let mut rest = text;
    let mut length = 0;
    loop {
        let (result, read, written) =
            encoder.encode_from_utf8_without_replacement(rest, &mut scratch, true);
        length += written;
        match result {
            EncoderResult::InputEmpty => return Ok(length),
            EncoderResult::OutputFull => rest = &rest[read..],
            EncoderResult::Unmappable(_) => return Err(Cause::CodePage),
        }
    }
}
