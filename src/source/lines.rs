//! Finds the lines of a text. LF, CR LF and CR each end one, as they do in an editor.

use wide::u8x16;

/// Ctrl-Z, with which DOS programs end a file.
pub const END_OF_FILE_MARK: u8 = 0x1A;

/// How many bytes `find_any` compares at once.
const LANES: usize = 16;

/// The first of three bytes at or after `at`, or the text's length.
///
/// Fields are too short for `memchr` to pay.
#[inline(always)]
pub fn find_any(text: &[u8], mut at: usize, bytes: [u8; 3]) -> usize {
    while let Some(chunk) = text.get(at..).and_then(<[u8]>::first_chunk::<LANES>) {
        let chunk = u8x16::from_array(*chunk);
        let [first, second, third] = bytes.map(|byte| chunk.simd_eq(u8x16::splat(byte)));
        let hits = (first | second | third).to_bitmask();
        if hits != 0 {
            return at + hits.trailing_zeros() as usize;
        }
        at += LANES;
    }
    (at..text.len())
        .find(|&at| bytes.contains(&text[at]))
        .unwrap_or(text.len())
}

/// The end of the line that `at` is in, before its line break.
#[inline]
pub fn line_end(text: &[u8], at: usize) -> usize {
    find_any(text, at, [b'\n', b'\r', b'\n'])
}

/// The start of the line after the one that `at` is in.
pub fn next_line_start(text: &[u8], at: usize) -> usize {
    after_break(text, line_end(text, at))
}

/// Steps over the line break at `at`, if there is one.
#[inline(always)]
pub fn after_break(text: &[u8], at: usize) -> usize {
    match text.get(at) {
        Some(b'\r') if text.get(at + 1) == Some(&b'\n') => at + 2,
        Some(b'\r' | b'\n') => at + 1,
        _ => at,
    }
}

/// Whether `at` is on a line break or past the text.
#[inline(always)]
pub fn is_line_end(text: &[u8], at: usize) -> bool {
    matches!(text.get(at), None | Some(b'\n' | b'\r'))
}

/// How many line breaks the text holds.
pub fn count_lines(text: &[u8]) -> u64 {
    let line_feeds = memchr::memchr_iter(b'\n', text).count();
    let lone_returns = memchr::memchr_iter(b'\r', text)
        .filter(|&at| text.get(at + 1) != Some(&b'\n'))
        .count();
    (line_feeds + lone_returns) as u64
}

/// The text without the NULs and end-of-file marks that some systems put after the last line.
pub fn without_end_padding(mut text: &[u8]) -> &[u8] {
    while let [rest @ .., 0 | END_OF_FILE_MARK] = text {
        text = rest;
    }
    text
}
