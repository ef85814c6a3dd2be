//! Whether text fits a character column.

use super::Cause;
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
        u16::try_from(number)
            .ok()
            .and_then(codepage::to_encoding_no_replacement)
            .map_or(Self::Ascii, Self::CodePage)
    }

    /// The length of `text` as the column counts it.
    pub fn measure(self, text: &str) -> Result<usize, Cause> {
        match self {
            _ if text.is_ascii() => Ok(text.len()),
            Self::Any => Ok(text.chars().count()),
            Self::Ascii => Err(Cause::CodePage),
            Self::CodePage(encoding) => {
                let (mut encoder, mut rest, mut length) = (encoding.new_encoder(), text, 0);
                loop {
                    let (result, read, written) =
                        encoder.encode_from_utf8_without_replacement(rest, &mut [0; 256], true);
                    (rest, length) = (&rest[read..], length + written);
                    match result {
                        EncoderResult::InputEmpty => return Ok(length),
                        EncoderResult::OutputFull => {}
                        EncoderResult::Unmappable(_) => return Err(Cause::CodePage),
                    }
                }
            }
        }
    }

    /// The length of `text` in an `nchar` or `nvarchar` column.
    #[inline]
    pub fn utf16_length(text: &[u8]) -> usize {
        text.iter()
            .map(|&byte| usize::from(byte & 0xC0 != 0x80) + usize::from(byte >= 0xF0))
            .sum()
    }
}
