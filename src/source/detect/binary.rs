//! Names files that are not text for what they are.

use crate::error::{Result, refuse};
use crate::source::encoding::is_wide;
use encoding_rs::Encoding;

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
const MARKUP: [(&str, &str); 5] = [
    ("<?xml", "XML"),
    ("<!doctype html", "HTML"),
    ("<html", "HTML"),
    ("{\"", "JSON"),
    ("[{\"", "JSON"),
];

pub(super) fn refuse_unless_text(start: &[u8], stated: Option<&'static Encoding>) -> Result<()> {
    if let Some((_, what)) = SIGNATURES
        .iter()
        .find(|(signature, _)| start.starts_with(signature))
    {
        refuse!("is {what}, not text that Landfall reads");
    }
    let marked = Encoding::for_bom(start);
    if is_wide(marked.map(|(encoding, _)| encoding).or(stated)) {
        return Ok(());
    }
    let start = &start[marked.map_or(0, |(_, length)| length)..start.len().min(4096)];
    let opening: Vec<u8> = start
        .iter()
        .filter(|byte| !byte.is_ascii_whitespace())
        .take(16)
        .map(u8::to_ascii_lowercase)
        .collect();
    if let Some((_, what)) = MARKUP
        .iter()
        .find(|(markup, _)| opening.starts_with(markup.replace(' ', "").as_bytes()))
    {
        refuse!("is {what}, not a flat file");
    }
    let start = &start[..start
        .iter()
        .rposition(|byte| !matches!(byte, 0 | 0x1A))
        .map_or(0, |last| last + 1)];
    let is_control = |byte: &&u8| **byte < 0x20 && !byte.is_ascii_whitespace();
    let kinds = start
        .iter()
        .filter(is_control)
        .fold(0u32, |kinds, byte| kinds | 1 << byte)
        .count_ones();
    if kinds > 4 && start.iter().filter(is_control).count() * 50 > start.len() {
        refuse!("is binary, not text");
    }
    if start
        .windows(2)
        .filter(|pair| pair[0].is_ascii_alphanumeric() && pair[1] == 0)
        .count()
        * 6
        > start.len()
    {
        refuse!(
            "is binary, or UTF-16 without a byte order mark: if so, set encoding = \"utf-16le\" or \"utf-16be\""
        );
    }
    Ok(())
}
