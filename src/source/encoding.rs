//! Bytes to UTF-8 and back.
//!
//! Bytes that do not fit the encoding are kept and marked, so that their record is rejected and can
//! still be written out as it came.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// Never valid in UTF-8. Two hex digits follow it: the byte that did not fit.
const MARK: u8 = 0xFF;
const HEX_DIGITS: usize = 2;

/// How many bytes the detector is shown.
const GUESS_BUDGET: usize = 4096;
/// How much ASCII the detector is shown before a line's first other byte.
const GUESS_CONTEXT: usize = 32;

const DECODE_BUFFER: usize = 8192;

/// The encoding of a label such as `utf-8`, `latin1`, `1252` or `cp932`.
pub fn named(label: &str) -> Option<&'static Encoding> {
    let encoding =
        Encoding::for_label_no_replacement(label.as_bytes()).or_else(|| code_page(label))?;
    // Blocks are decoded one by one, which an encoding with shift states does not allow.
    if encoding.is_ascii_compatible() || is_utf16(encoding) {
        Some(encoding)
    } else {
        None
    }
}

/// Appends to `out` the bytes that `decode` made `text` from.
pub fn encode(text: &[u8], encoding: Option<&'static Encoding>, out: &mut Vec<u8>) {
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

pub(super) fn is_utf16(encoding: &'static Encoding) -> bool {
    encoding == UTF_16LE || encoding == UTF_16BE
}

/// Asks the detector about the first lines that are not ASCII. `None` when there are none.
pub(super) fn guess(bytes: &[u8]) -> Option<&'static Encoding> {
    if bytes.is_ascii() {
        return None;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let mut budget = GUESS_BUDGET;
    for line in bytes.split_inclusive(|byte| *byte == b'\n') {
        if line.is_ascii() {
            continue;
        }
        let start = Encoding::ascii_valid_up_to(line).saturating_sub(GUESS_CONTEXT);
        let end = line.len().min(start + budget);
        detector.feed(&line[start..end], false);
        budget -= end - start;
        if budget == 0 {
            break;
        }
    }
    Some(detector.guess(None, Utf8Detection::Allow))
}

/// Turns `bytes` into UTF-8, and marks those that do not fit. UTF-8 itself is left as it is.
pub(super) fn decode(bytes: Vec<u8>, encoding: Option<&'static Encoding>) -> Vec<u8> {
    let encoding = encoding.unwrap_or(UTF_8);
    if encoding == UTF_8 {
        return bytes;
    }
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
                    text.push(MARK);
                    text.extend_from_slice(hex(byte).as_bytes());
                }
            }
        }
    }
}

fn code_page(label: &str) -> Option<&'static Encoding> {
    let number = label.to_lowercase().trim_start_matches("cp").parse().ok()?;
    codepage::to_encoding_no_replacement(number)
}

fn encode_unmarked(text: &[u8], encoding: &'static Encoding, out: &mut Vec<u8>) {
    let text = String::from_utf8_lossy(text);
    // encoding_rs reads UTF-16 but does not write it.
    if encoding == UTF_16LE {
        out.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        out.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        let (bytes, ..) = encoding.encode(&text);
        out.extend_from_slice(&bytes);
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
