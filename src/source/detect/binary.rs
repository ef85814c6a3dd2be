//! Names files that are not text for what they are.

use crate::error::{Result, refuse};
use crate::source::encoding::Encoding;
use crate::source::lines::without_end_padding;

/// The first bytes of a kind of file, and what to call it.
const SIGNATURES: [(&[u8], &str); 16] = [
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
    (b"\0\0\xFE\xFF", "UTF-32"),
];

/// Where a tar archive names its format.
const TAR_FORMAT_AT: usize = 257;

/// How much of a file is looked at.
const BYTES_JUDGED: usize = 4096;

/// Judges a file by its first bytes, and by the encoding that its entry states.
pub fn refuse_unless_text(start: &[u8], stated: Option<Encoding>) -> Result<()> {
    if let Some(kind) = kind_by_signature(start) {
        refuse!("is {kind}, not text that Landfall reads");
    }

    let mut encoding = stated;
    let mut start = &start[..start.len().min(BYTES_JUDGED)];
    if let Some((marked, mark_length)) = Encoding::by_mark(start) {
        encoding = Some(marked);
        start = &start[mark_length..];
    }
    // The tests below take a byte for a character.
    if encoding.is_some_and(Encoding::is_utf16) {
        return Ok(());
    }

    if let Some(label) = utf16_by_separators(start) {
        refuse!("looks like UTF-16 without a byte order mark: if so, set encoding = \"{label}\"");
    }
    if encoding.is_none() && is_ebcdic(start) {
        refuse!("is EBCDIC, not text that Landfall reads; have it converted when it is sent");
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
    let tar_format = start.get(TAR_FORMAT_AT..).unwrap_or_default();
    if tar_format.starts_with(b"ustar\0") || tar_format.starts_with(b"ustar  \0") {
        return Some("a tar archive");
    }
    if is_pgp(start) {
        return Some("encrypted with PGP");
    }
    let (_, kind) = SIGNATURES
        .iter()
        .find(|(signature, _)| start.starts_with(signature))?;
    Some(kind)
}

/// An encrypted message opens with a session key's packet: its tag, its length and its version.
fn is_pgp(start: &[u8]) -> bool {
    let for_public_key = matches!(
        start,
        [0x84, _, 3, ..]
            | [0x85, _, _, 3, ..]
            | [0xC1, 0..192, 3 | 6, ..]
            | [0xC1, 192..=255, _, 3 | 6, ..]
    );
    let for_passphrase = matches!(start, [0x8C | 0xC3, 0..0x80, 4..=6, ..]);
    for_public_key || for_passphrase
}

/// In UTF-16 of any script, each delimiter and line break has a NUL on the same side.
fn utf16_by_separators(bytes: &[u8]) -> Option<&'static str> {
    let is_separator = |byte: u8| b"\r\n\t,;".contains(&byte);
    let all = bytes.iter().filter(|byte| is_separator(**byte)).count();
    let (units, _) = bytes.as_chunks::<2>();
    let most_are_at = |side: usize| {
        let is_unit = |unit: &&[u8; 2]| is_separator(unit[side]) && unit[1 - side] == 0;
        all > 2 && units.iter().filter(is_unit).count() * 4 > all * 3
    };
    if most_are_at(0) {
        Some("utf-16le")
    } else if most_are_at(1) {
        Some("utf-16be")
    } else {
        None
    }
}

/// Whether the bytes are mostly EBCDIC's letters, digits and marks, and hardly any of ASCII's.
fn is_ebcdic(bytes: &[u8]) -> bool {
    const FEWEST_BYTES: usize = 8;

    let is_ebcdic_text = |byte| {
        let is_blank = matches!(byte, 0x05 | 0x0D | 0x15 | 0x25 | 0x40);
        let is_mark = matches!(byte, 0x4B..=0x50 | 0x5A..=0x61 | 0x6B..=0x6F | 0x7A..=0x7F);
        let is_lower = matches!(byte, 0x81..=0x89 | 0x91..=0x99 | 0xA2..=0xA9);
        let is_upper = matches!(byte, 0xC1..=0xC9 | 0xD1..=0xD9 | 0xE2..=0xE9);
        is_blank || is_mark || is_lower || is_upper || matches!(byte, 0xF0..=0xF9)
    };
    let percent = |is_counted: &dyn Fn(u8) -> bool| {
        bytes.iter().filter(|byte| is_counted(**byte)).count() * 100 / bytes.len()
    };
    let is_utf8 = bytes.utf8_chunks().nth(1).is_none();
    if bytes.len() < FEWEST_BYTES || is_utf8 {
        return false;
    }
    let ascii_separators = percent(&|byte| b" \t,;".contains(&byte));
    let own_separators = percent(&|byte| matches!(byte, 0x40 | 0x5E | 0x6B));
    // A column of words in another script has such bytes too, but between ASCII's line feeds.
    let is_separated_so = own_separators >= 10 || !bytes.contains(&b'\n');
    percent(&is_ebcdic_text) >= 70 && ascii_separators < 2 && is_separated_so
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
