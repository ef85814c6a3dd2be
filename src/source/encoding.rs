//! Bytes to UTF-8 and back. Bytes that do not fit are kept, marked, so that their record is rejected.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::fmt::Write;

/// Never valid in UTF-8. Two hex digits follow: the byte that did not fit.
const MARK: u8 = 0xFF;

/// The encoding of a label such as `utf-8`, `latin1`, `1252` or `cp932`.
pub fn named(label: &str) -> Option<&'static Encoding> {
    let code_page = || {
        label
            .to_lowercase()
            .trim_start_matches("cp")
            .parse()
            .ok()
            .and_then(codepage::to_encoding_no_replacement)
    };
    let found = Encoding::for_label_no_replacement(label.as_bytes()).or_else(code_page);
    // Blocks are decoded one by one, which an encoding with shift states does not allow.
    found.filter(|encoding| encoding.is_ascii_compatible() || is_wide(Some(encoding)))
}

pub(super) fn is_wide(encoding: Option<&'static Encoding>) -> bool {
    encoding.is_some_and(|encoding| encoding == UTF_16LE || encoding == UTF_16BE)
}

/// Asks the detector about the first lines that are not ASCII. `None` when there are none.
pub(super) fn guess(bytes: &[u8]) -> Option<&'static Encoding> {
    if bytes.is_ascii() {
        return None;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let mut budget = 4096usize;
    for line in bytes
        .split_inclusive(|byte| *byte == b'\n')
        .filter(|line| !line.is_ascii())
    {
        let line = &line[Encoding::ascii_valid_up_to(line).saturating_sub(32)..];
        detector.feed(&line[..line.len().min(budget)], false);
        budget = budget.saturating_sub(line.len());
        if budget == 0 {
            break;
        }
    }
    Some(detector.guess(None, Utf8Detection::Allow))
}

pub(super) fn decode(bytes: Vec<u8>, encoding: Option<&'static Encoding>) -> Vec<u8> {
    let Some(encoding) = encoding.filter(|encoding| *encoding != UTF_8) else {
        return bytes;
    };
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (mut text, mut chunk, mut at) = (Vec::with_capacity(bytes.len()), [0; 8192], 0);
    loop {
        let (result, read, written) =
            decoder.decode_to_utf8_without_replacement(&bytes[at..], &mut chunk, true);
        text.extend_from_slice(&chunk[..written]);
        at += read;
        match result {
            DecoderResult::InputEmpty => return text,
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(length, after) => {
                let end = at.saturating_sub(after.into());
                for byte in &bytes[end.saturating_sub(length.into())..end] {
                    text.push(MARK);
                    text.extend_from_slice(format!("{byte:02X}").as_bytes());
                }
            }
        }
    }
}

/// The bytes that `decode` made `text` from.
pub fn encode(text: &[u8], encoding: Option<&'static Encoding>, out: &mut Vec<u8>) {
    let Some(encoding) = encoding.filter(|encoding| *encoding != UTF_8) else {
        return out.extend_from_slice(text);
    };
    for (index, piece) in text.split(|byte| *byte == MARK).enumerate() {
        let (hex, piece) = piece.split_at(if index == 0 { 0 } else { piece.len().min(2) });
        out.extend(
            str::from_utf8(hex)
                .ok()
                .and_then(|hex| u8::from_str_radix(hex, 16).ok()),
        );
        let piece = String::from_utf8_lossy(piece);
        match encoding {
            _ if encoding == UTF_16LE => {
                out.extend(piece.encode_utf16().flat_map(u16::to_le_bytes))
            }
            _ if encoding == UTF_16BE => {
                out.extend(piece.encode_utf16().flat_map(u16::to_be_bytes))
            }
            _ => out.extend_from_slice(&encoding.encode(&piece).0),
        }
    }
}

/// Decoded text for a person to read, with each bad byte as `\xE9`.
pub fn shown(text: &[u8]) -> String {
    let mut out = String::new();
    let mut chunks = text.utf8_chunks().peekable();
    while let Some(chunk) = chunks.next() {
        out.push_str(chunk.valid());
        let marked = chunks
            .peek()
            .and_then(|next| next.valid().get(..2))
            .is_some_and(|hex| u8::from_str_radix(hex, 16).is_ok());
        for &byte in chunk.invalid() {
            _ = if byte == MARK && marked {
                write!(out, "\\x")
            } else {
                write!(out, "\\x{byte:02X}")
            };
        }
    }
    out
}
