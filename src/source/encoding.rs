//! Bytes to UTF-8 and back.
//!
//! Bytes that do not fit the encoding are kept and marked, so that their record is rejected and can
//! still be written out as it came.

use super::dos_page::DosPage;
use crate::words::suggestion;
use encoding_rs::{DecoderResult, EncoderResult};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub const UTF_8: Encoding = Encoding::Web(&encoding_rs::UTF_8_INIT);
pub const UTF_16LE: Encoding = Encoding::Web(&encoding_rs::UTF_16LE_INIT);
pub const UTF_16BE: Encoding = Encoding::Web(&encoding_rs::UTF_16BE_INIT);
pub const WINDOWS_1252: Encoding = Encoding::Web(&encoding_rs::WINDOWS_1252_INIT);

/// Never valid in UTF-8. Two hex digits follow it: the byte that did not fit.
const MARK: u8 = 0xFF;
const HEX_DIGITS: usize = 2;

const DECODE_BUFFER: usize = 8192;

/// What an unknown label is compared with, for a suggestion.
const USUAL_LABELS: [&str; 10] = [
    "utf-8",
    "utf-16le",
    "utf-16be",
    "windows-1250",
    "windows-1251",
    "windows-1252",
    "cp437",
    "cp850",
    "shift_jis",
    "gbk",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// One of the web's Encoding Standard.
    Web(&'static encoding_rs::Encoding),
    Dos(DosPage),
}

impl Encoding {
    /// The encoding of a label such as `utf-8`, `latin1`, `1252` or `cp850`.
    pub fn named(label: &str) -> Result<Self, String> {
        let web = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        match web.map(Self::Web).or_else(|| Self::numbered(label)) {
            Some(encoding) if !encoding.has_shift_states() => Ok(encoding),
            Some(_) | None => {
                let nearest = suggestion(label, USUAL_LABELS);
                Err(format!("unknown encoding `{label}`{nearest}"))
            }
        }
    }

    /// The same for `code_page`, which is chosen only once a file has been cut into lines.
    pub fn code_page_named(label: &str) -> Result<Self, String> {
        let encoding = Self::named(label)?;
        if encoding.is_utf16() {
            return Err(format!(
                "`{label}` is no code page; state it as an entry's `encoding`"
            ));
        }
        Ok(encoding)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Web(encoding) => encoding.name(),
            Self::Dos(page) => page.name(),
        }
    }

    /// Its name as a setting spells it.
    pub fn label(self) -> String {
        self.name().to_lowercase()
    }

    /// The encoding that a byte order mark at the start of `bytes` names, and the mark's length.
    pub(super) fn by_mark(bytes: &[u8]) -> Option<(Self, usize)> {
        let (encoding, length) = encoding_rs::Encoding::for_bom(bytes)?;
        Some((Self::Web(encoding), length))
    }

    pub fn is_unicode(self) -> bool {
        self == UTF_8 || self.is_utf16()
    }

    pub(super) fn is_utf16(self) -> bool {
        self == UTF_16LE || self == UTF_16BE
    }

    pub(super) fn is_single_byte(self) -> bool {
        match self {
            Self::Web(encoding) => encoding.is_single_byte(),
            Self::Dos(_) => true,
        }
    }

    /// Whether a width in bytes can differ from one in characters. In UTF-16 it is characters.
    pub(super) fn has_two_units(self) -> bool {
        !self.is_single_byte() && !self.is_utf16()
    }

    /// The first character of decoded `text`: its length there, and the bytes it had in the file.
    pub(super) fn first_character(self, text: &[u8]) -> (usize, usize) {
        if text[0] == MARK && self != UTF_8 {
            return (text.len().min(1 + HEX_DIGITS), 1);
        }
        let length = text[0].leading_ones() as usize;
        match text.get(..length).map(str::from_utf8) {
            Some(Ok(character)) if length > 1 => (length, self.stored_length(character)),
            // ASCII, or a stray byte in UTF-8.
            _ => (1, 1),
        }
    }

    fn stored_length(self, character: &str) -> usize {
        // The encoders search long for these, which have two bytes in every double-byte page.
        let is_ideograph = ("\u{4E00}"..="\u{9FA5}").contains(&character);
        match self {
            Self::Dos(_) => 1,
            Self::Web(_) if self == UTF_8 => character.len(),
            Self::Web(encoding) if encoding.is_single_byte() => 1,
            Self::Web(_) if is_ideograph => 2,
            Self::Web(encoding) => {
                let mut encoder = encoding.new_encoder();
                match encoder.encode_from_utf8_without_replacement(character, &mut [0; 8], true) {
                    (EncoderResult::InputEmpty, _, written) => written,
                    (EncoderResult::OutputFull | EncoderResult::Unmappable(_), ..) => 2,
                }
            }
        }
    }

    fn numbered(label: &str) -> Option<Self> {
        let label = label.to_lowercase();
        let prefixes = ["cp", "ibm", "oem", "dos"];
        let digits = prefixes
            .iter()
            .find_map(|prefix| label.strip_prefix(prefix))
            .map_or(label.as_str(), |rest| rest.trim_start_matches('-'));
        let number = digits.parse().ok()?;
        match DosPage::numbered(number) {
            Some(page) => Some(Self::Dos(page)),
            None => codepage::to_encoding_no_replacement(number).map(Self::Web),
        }
    }

    /// Blocks are decoded one by one, which such an encoding does not allow.
    fn has_shift_states(self) -> bool {
        match self {
            Self::Web(encoding) => !encoding.is_ascii_compatible() && !self.is_utf16(),
            Self::Dos(_) => false,
        }
    }
}

impl Serialize for Encoding {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Encoding {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::named(&String::deserialize(input)?).map_err(serde::de::Error::custom)
    }
}

/// Appends to `out` the bytes that `decode` made `text` from.
pub fn encode(text: &[u8], encoding: Option<Encoding>, out: &mut Vec<u8>) {
    let encoding = encoding.unwrap_or(UTF_8);
    if encoding == UTF_8 {
        out.extend_from_slice(text);
        return;
    }
    let mut pieces = text.split(|byte| *byte == MARK);
    if let Some(before_marks) = pieces.next() {
        encode_unmarked(before_marks, encoding, out);
    }
    for after_mark in pieces {
        if let Some(byte) = marked_byte(after_mark) {
            out.push(byte);
        }
        let rest = after_mark.get(HEX_DIGITS..).unwrap_or_default();
        encode_unmarked(rest, encoding, out);
    }
}

/// Decoded text for a person to read, with each bad byte as `\xE9`.
pub fn shown(text: &[u8]) -> String {
    let mut out = String::new();
    let mut chunks = text.utf8_chunks().peekable();
    while let Some(chunk) = chunks.next() {
        out.push_str(chunk.valid());
        let hex_follows = chunks
            .peek()
            .is_some_and(|next| starts_with_hex_digits(next.valid()));
        for &byte in chunk.invalid() {
            out.push_str("\\x");
            // A mark brings its own digits.
            if byte != MARK || !hex_follows {
                out.push_str(&hex(byte));
            }
        }
    }
    out
}

/// Turns `bytes` into UTF-8, and marks those that do not fit. UTF-8 itself is left as it is.
pub(super) fn decode(bytes: Vec<u8>, encoding: Option<Encoding>) -> Vec<u8> {
    match encoding.unwrap_or(UTF_8) {
        encoding if encoding == UTF_8 => bytes,
        Encoding::Web(encoding) => decode_web(&bytes, encoding),
        Encoding::Dos(page) => decode_dos(&bytes, page),
    }
}

fn decode_web(bytes: &[u8], encoding: &'static encoding_rs::Encoding) -> Vec<u8> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut text = Vec::with_capacity(bytes.len());
    let mut buffer = [0; DECODE_BUFFER];
    let mut at = 0;
    loop {
        let (result, read, written) =
            decoder.decode_to_utf8_without_replacement(&bytes[at..], &mut buffer, true);
        text.extend_from_slice(&buffer[..written]);
        at += read;
        match result {
            DecoderResult::InputEmpty => return text,
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(length, read_past) => {
                let end = at.saturating_sub(read_past.into());
                let start = end.saturating_sub(length.into());
                for &byte in &bytes[start..end] {
                    push_marked(byte, &mut text);
                }
            }
        }
    }
}

fn decode_dos(bytes: &[u8], page: DosPage) -> Vec<u8> {
    let upper_half = page.upper_half();
    let mut text = Vec::with_capacity(bytes.len());
    for &byte in bytes {
        if byte.is_ascii() {
            text.push(byte);
        } else if let Some(character) = upper_half[usize::from(byte & 0x7F)] {
            text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        } else {
            push_marked(byte, &mut text);
        }
    }
    text
}

fn push_marked(byte: u8, text: &mut Vec<u8>) {
    text.push(MARK);
    text.extend_from_slice(hex(byte).as_bytes());
}

fn encode_unmarked(text: &[u8], encoding: Encoding, out: &mut Vec<u8>) {
    let text = String::from_utf8_lossy(text);
    match encoding {
        // encoding_rs reads UTF-16 but does not write it.
        _ if encoding == UTF_16LE => out.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
        _ if encoding == UTF_16BE => out.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
        Encoding::Web(encoding) => out.extend_from_slice(&encoding.encode(&text).0),
        Encoding::Dos(page) => page.encode(&text, out),
    }
}

fn hex(byte: u8) -> String {
    format!("{byte:02X}")
}

/// The byte that the digits after a mark spell.
fn marked_byte(after_mark: &[u8]) -> Option<u8> {
    let digits = after_mark.get(..HEX_DIGITS).unwrap_or(after_mark);
    let digits = str::from_utf8(digits).ok()?;
    u8::from_str_radix(digits, 16).ok()
}

fn starts_with_hex_digits(text: &str) -> bool {
    text.len() >= HEX_DIGITS && marked_byte(text.as_bytes()).is_some()
}
