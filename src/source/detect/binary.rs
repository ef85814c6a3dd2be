//! Names files that are not text for what they are.

use crate::error::{Result, refuse};
use crate::source::encoding::is_utf16;
use crate::source::lines::without_end_padding;
use encoding_rs::Encoding;

/// The first bytes of a kind of file, and what to call it.
const SIGNATURES: [(&[u8], &str); 15] = [
    (b"%PDF-", "a PDF document"),
    (b"PK\x03\x04", "a zip file or a workbook under another name"),
    (b"\xD0\xCF\x11\xE0", "an Office document"),
    (b"\x1F\x8B", "a gzip file inside another container"),
    (b"PAR1\x15", "a Parquet file"),
    (b"SQLite format 3", "a SQLite database"),
    (b"\x89PNG", "a PNG image"),
    (b"\xFF\xD8\xFF", "a JPEG image"),
    (b"7z\xBC\xAF", "a 7-Zip archive"),
    (b"Rar!\x1A", "a RAR archive"),
    (b"BZh91AY", "a bzip2 file"),
    (b"\xFD7zXZ", "an xz file"),
    (b"\x28\xB5\x2F\xFD", "a Zstandard file"),
    (b"\x7FELF", "a program"),
    (b"\xFF\xFE\0\0", "UTF-32"),
];

/// How a kind of markup opens, in lower case and without spaces, and what to call it.
const MARKUP: [(&str, &str); 5] = [
    ("<?xml", "XML"),
    ("<!doctypehtml", "HTML"),
    ("<html", "HTML"),
    ("{\"", "JSON"),
    ("[{\"", "JSON"),
];
/// No opening in `MARKUP` is longer.
const LONGEST_OPENING: usize = 16;

/// How much of a file is looked at.
const BYTES_JUDGED: usize = 4096;

/// Judges a file by its first bytes, and by the encoding that its entry states.
pub fn refuse_unless_text(start: &[u8], stated: Option<&'static Encoding>) -> Result<()> {
    if let Some(kind) = kind_by_signature(start) {
        refuse!("is {kind}, not text that Landfall reads");
    }

    let mut encoding = stated;
    let mut start = &start[..start.len().min(BYTES_JUDGED)];
    if let Some((marked, mark_length)) = Encoding::for_bom(start) {
        encoding = Some(marked);
        start = &start[mark_length..];
    }
    // The tests below take a byte for a character.
    if encoding.is_some_and(is_utf16) {
        return Ok(());
    }

    if let Some(kind) = kind_of_markup(start) {
        refuse!("is {kind}, not a flat file");
    }
    let start = without_end_padding(start);
    if has_many_control_bytes(start) {
        refuse!("is binary, not text");
    }
    if has_nuls_between_letters(start) {
        refuse!(
            "is binary, or UTF-16 without a byte order mark: \
             if so, set encoding = \"utf-16le\" or \"utf-16be\""
        );
    }
    Ok(())
}

fn kind_by_signature(start: &[u8]) -> Option<&'static str> {
    let (_, kind) = SIGNATURES
        .iter()
        .find(|(signature, _)| start.starts_with(signature))?;
    Some(kind)
}

fn kind_of_markup(start: &[u8]) -> Option<&'static str> {
    let opening: Vec<u8> = start
        .iter()
        .filter(|byte| !byte.is_ascii_whitespace())
        .take(LONGEST_OPENING)
        .map(u8::to_ascii_lowercase)
        .collect();
    let (_, kind) = MARKUP
        .iter()
        .find(|(markup, _)| opening.starts_with(markup.as_bytes()))?;
    Some(kind)
}

/// Text may use a few control characters as delimiters, but not many kinds, and not often.
fn has_many_control_bytes(bytes: &[u8]) -> bool {
    const MOST_KINDS: u32 = 4;
    const AT_MOST_ONE_IN: usize = 50;

    let mut kinds_seen = 0_u32;
    let mut count = 0;
    for &byte in bytes {
        if byte < b' ' && !byte.is_ascii_whitespace() {
            kinds_seen |= 1 << byte;
            count += 1;
        }
    }
    kinds_seen.count_ones() > MOST_KINDS && count * AT_MOST_ONE_IN > bytes.len()
}

/// In UTF-16, a NUL stands beside each ASCII letter and digit.
fn has_nuls_between_letters(bytes: &[u8]) -> bool {
    const AT_MOST_ONE_IN: usize = 6;

    let count = bytes
        .windows(2)
        .filter(|pair| pair[0].is_ascii_alphanumeric() && pair[1] == 0)
        .count();
    count * AT_MOST_ONE_IN > bytes.len()
}
