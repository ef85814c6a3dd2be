//! Splits one record into fields. One bad quote costs one record.

use super::blocks::count_lines;
use super::{Delimited, FieldEnd, MAX_COLUMNS, MAX_RECORD};
use wide::u8x16;

/// Where a field's text is: in the block, or in the scratch buffer once escapes are removed.
#[derive(Debug, Clone, Copy)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
    pub in_scratch: bool,
    pub quoted: bool,
}

#[derive(Default)]
pub(super) struct Fields {
    pub spans: Vec<Span>,
    pub scratch: Vec<u8>,
    /// A quote inside a quoted field was neither doubled nor the last.
    pub stray_quote: bool,
    /// What is known of the rest of the block, so that no record searches all of it again: the end of the current line,
    /// and the fields whose terminator does not come any more.
    end_of_line: usize,
    exhausted: Vec<usize>,
}

pub(super) enum Split {
    /// The record ends before `end` and takes up `lines` lines.
    Whole { end: usize, lines: u64 },
    /// A quote is never closed.
    Unclosed,
    /// The text ends inside the record, and more is to come.
    Unfinished,
}

/// The first of three bytes at or after `at`, or the text's length. Fields are too short for `memchr` to pay.
#[inline(always)]
pub(super) fn find(text: &[u8], mut at: usize, bytes: [u8; 3]) -> usize {
    while let Some(chunk) = text.get(at..).and_then(<[u8]>::first_chunk::<16>) {
        let chunk = u8x16::from_array(*chunk);
        let [a, b, c] = bytes.map(|byte| chunk.simd_eq(u8x16::splat(byte)));
        let hits = (a | b | c).to_bitmask();
        if hits != 0 {
            return at + hits.trailing_zeros() as usize;
        }
        at += 16;
    }
    (at..text.len())
        .find(|&at| bytes.contains(&text[at]))
        .unwrap_or(text.len())
}

/// The end of the line that `at` is in, and the start of the next.
pub(super) fn line_end(text: &[u8], at: usize) -> (usize, usize) {
    let end = find(text, at, *b"\n\r\n");
    (end, after_break(text, end))
}

#[inline(always)]
fn after_break(text: &[u8], at: usize) -> usize {
    match text.get(at) {
        Some(b'\r') if text.get(at + 1) == Some(&b'\n') => at + 2,
        Some(b'\r' | b'\n') => at + 1,
        _ => at,
    }
}

impl Fields {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.spans.clear();
        self.scratch.clear();
        self.stray_quote = false;
    }

    /// Fields far past the column limit are not kept; the record is too wide either way.
    #[inline(always)]
    fn push(&mut self, start: usize, end: usize, in_scratch: bool) {
        if self.spans.len() <= 16 * MAX_COLUMNS {
            self.spans.push(Span {
                start: start as u32,
                end: end as u32,
                in_scratch,
                quoted: false,
            });
        }
    }
}

pub(super) struct DelimitedSplitter<'a> {
    delimiter: &'a [u8],
    first: u8,
    quote: Option<u8>,
    escape: Option<u8>,
    runs: bool,
    spaced: bool,
}

impl<'a> DelimitedSplitter<'a> {
    pub fn new(dialect: &'a Delimited) -> Self {
        let (delimiter, quote) = (
            dialect.delimiter.as_bytes(),
            dialect.quote.map(|quote| quote as u8),
        );
        let escape = dialect
            .escape
            .map(|escape| escape as u8)
            .filter(|escape| Some(*escape) != quote);
        Self {
            delimiter,
            first: delimiter.first().copied().unwrap_or(b'\n'),
            quote,
            escape,
            runs: dialect.runs,
            spaced: dialect.spaced,
        }
    }

    #[inline(always)]
    pub fn split(&self, text: &[u8], mut at: usize, last: bool, fields: &mut Fields) -> Split {
        let mut lines = 1;
        loop {
            if self.runs {
                at = skip_spaces(text, at);
            }
            let lead = text.get(at).copied();
            let opening = if lead == Some(b' ') && self.first != b' ' {
                skip_spaces(text, at)
            } else {
                at
            };
            let end = match self.quote {
                Some(quote) if text.get(opening) == Some(&quote) => {
                    match self.quoted(text, opening, quote, last, fields) {
                        Split::Whole { end, lines: more } => {
                            lines += more;
                            end
                        }
                        other => return other,
                    }
                }
                _ if self.escape.is_some() => self.escaped(text, at, fields),
                _ => {
                    let end = self.field_end(text, at);
                    fields.push(at, end, false);
                    end
                }
            };
            if matches!(text.get(end), None | Some(b'\n' | b'\r')) {
                return Split::Whole {
                    end: after_break(text, end),
                    lines,
                };
            }
            at = end + self.delimiter.len();
            if self.spaced && text.get(at) == Some(&b' ') {
                at += 1;
            }
        }
    }

    #[inline(always)]
    fn field_end(&self, text: &[u8], mut at: usize) -> usize {
        loop {
            at = find(text, at, [self.first, b'\n', b'\r']);
            if self.delimiter.len() <= 1 || self.ends_field(text, at) {
                return at;
            }
            at += 1;
        }
    }

    #[inline(always)]
    fn ends_field(&self, text: &[u8], at: usize) -> bool {
        match text.get(at) {
            None | Some(b'\n' | b'\r') => true,
            Some(&byte) => {
                byte == self.first
                    && (self.delimiter.len() == 1 || text[at..].starts_with(self.delimiter))
            }
        }
    }

    /// Whether `byte` loses its meaning after the escape character. Before anything else that is just text.
    fn is_escapable(&self, byte: Option<&u8>) -> bool {
        byte.is_some_and(|&byte| {
            Some(byte) == self.quote
                || Some(byte) == self.escape
                || (byte == self.first && byte != b'\n')
        })
    }

    fn escaped(&self, text: &[u8], mut at: usize, fields: &mut Fields) -> usize {
        let start = fields.scratch.len();
        while !self.ends_field(text, at) {
            at += usize::from(Some(text[at]) == self.escape && self.is_escapable(text.get(at + 1)));
            fields.scratch.push(text[at]);
            at += 1;
        }
        fields.push(start, fields.scratch.len(), true);
        at
    }

    /// Reads the field whose quote opens at `opening`. `lines` counts the line breaks inside it.
    #[inline]
    fn quoted(
        &self,
        text: &[u8],
        opening: usize,
        quote: u8,
        last: bool,
        fields: &mut Fields,
    ) -> Split {
        let (scratch_start, mut stray) = (fields.scratch.len(), false);
        let (mut at, mut copied, mut lines) = (opening + 1, opening + 1, 0);
        loop {
            let from = at;
            at = find(text, at, [quote, b'\n', b'\r']);
            if let Some(escape) = self.escape {
                at = memchr::memchr(escape, &text[from..at]).map_or(at, |found| from + found);
            }
            match text.get(at) {
                None if last || text.len() - opening > MAX_RECORD => return Split::Unclosed,
                None => return Split::Unfinished,
                Some(b'\n' | b'\r') if stray => return Split::Unclosed,
                Some(b'\n' | b'\r') => (at, lines) = (after_break(text, at), lines + 1),
                Some(&byte)
                    if (byte == quote && text.get(at + 1) == Some(&quote))
                        || (byte != quote && self.is_escapable(text.get(at + 1))) =>
                {
                    // In `"say "hi""` the last two quotes are a stray one and the closing one.
                    if stray && byte == quote && self.ends_field(text, at + 2) {
                        at += 1;
                        continue;
                    }
                    fields.scratch.extend_from_slice(&text[copied..at]);
                    (copied, at) = (at + 1, at + 2);
                }
                Some(&byte) if byte != quote => at += 1,
                Some(_) => {
                    let end = if self.first == b' ' {
                        at + 1
                    } else {
                        skip_spaces(text, at + 1)
                    };
                    if self.ends_field(text, end) {
                        if copied == opening + 1 {
                            fields.push(copied, at, false);
                        } else {
                            fields.scratch.extend_from_slice(&text[copied..at]);
                            fields.push(scratch_start, fields.scratch.len(), true);
                        }
                        fields
                            .spans
                            .last_mut()
                            .into_iter()
                            .for_each(|span| span.quoted = true);
                        return Split::Whole { end, lines };
                    }
                    // This quote most likely opens a field of a later record.
                    if lines > 0 {
                        return Split::Unclosed;
                    }
                    fields.stray_quote = true;
                    if !stray && let Some(end) = self.quotes_are_text(text, opening, at, quote) {
                        fields.scratch.truncate(scratch_start);
                        fields.push(opening, end, false);
                        return Split::Whole { end, lines };
                    }
                    (stray, at) = (true, at + 1);
                }
            }
        }
    }

    /// The end of a field like `"Big" Joe`, which only starts with a quotation.
    fn quotes_are_text(
        &self,
        text: &[u8],
        opening: usize,
        closing: usize,
        quote: u8,
    ) -> Option<usize> {
        let end = self.field_end(text, opening);
        let field = &text[opening..end];
        (end > closing
            && field.last() != Some(&quote)
            && memchr::memchr_iter(quote, field).count().is_multiple_of(2))
        .then_some(end)
    }
}

#[inline(always)]
fn skip_spaces(text: &[u8], at: usize) -> usize {
    at + text[at.min(text.len())..]
        .iter()
        .take_while(|byte| **byte == b' ')
        .count()
}

/// Splits by widths and terminators. What a short line lacks is left out, and what a long one has over is one more field.
pub(super) fn split_fields(
    ends: &[FieldEnd],
    text: &[u8],
    start: usize,
    last: bool,
    fields: &mut Fields,
) -> Split {
    if fields.end_of_line <= start {
        fields.end_of_line = line_end(text, start).0;
    }
    let (mut at, mut end_of_line) = (start, fields.end_of_line);
    // Some writers pad to a number of bytes, others to a number of characters.
    let total: usize = ends
        .iter()
        .map(|end| {
            if let FieldEnd::Width(width) = end {
                *width
            } else {
                0
            }
        })
        .sum();
    let line = &text[start..end_of_line];
    let only_widths = ends.iter().all(|end| matches!(end, FieldEnd::Width(_)));
    let by_bytes = only_widths && (line.len() == total || line.is_ascii());
    for (index, field_end) in ends.iter().enumerate() {
        let is_last = index + 1 == ends.len();
        match field_end {
            FieldEnd::Width(width) => {
                let rest = &text[at..end_of_line];
                let mut starts = (0..rest.len()).filter(|&at| rest[at] & 0xC0 != 0x80);
                let length = if by_bytes {
                    rest.len().min(*width)
                } else {
                    starts.nth(*width).unwrap_or(rest.len())
                };
                let cell = &rest[..length];
                // Editors trim trailing padding, but a line that stops inside right-aligned digits has lost some.
                let cut_short = by_bytes
                    && (1..*width).contains(&length)
                    && matches!(cell[0], b' ' | b'0')
                    && cell[length - 1].is_ascii_digit();
                if cut_short {
                    break;
                }
                let padding = cell.len() - cell.trim_ascii_start().len();
                fields.push(at + padding, at + padding + cell.trim_ascii().len(), false);
                at += length;
            }
            FieldEnd::Terminator(terminator) => {
                let before_break = terminator.trim_end_matches(['\r', '\n']).as_bytes();
                let breaks = before_break.len() < terminator.len();
                // Only a record with a terminator of its own can hold line breaks.
                let multiline = matches!(ends.last(), Some(FieldEnd::Terminator(end)) if !end.trim_end_matches(['\r', '\n']).is_empty());
                let within = &text[at..if multiline && !fields.exhausted.contains(&index) {
                    text.len()
                } else {
                    end_of_line
                }];
                let mut found =
                    memchr::memmem::find_iter(within, before_break).map(|found| at + found);
                let found = match before_break {
                    [] => Some(end_of_line),
                    _ => found.find(|found| {
                        !breaks
                            || matches!(
                                text.get(found + before_break.len()),
                                None | Some(b'\r' | b'\n')
                            )
                    }),
                };
                match found {
                    None if multiline && !last && text.len() - start <= MAX_RECORD => {
                        return Split::Unfinished;
                    }
                    None => {
                        fields.exhausted.extend(
                            (multiline && !fields.exhausted.contains(&index)).then_some(index),
                        );
                        fields.push(at, end_of_line, false);
                        // Without its last terminator the record would pass for whole.
                        if is_last && multiline && end_of_line < text.len() {
                            fields.spans.truncate(index.max(1));
                        }
                        at = end_of_line;
                        break;
                    }
                    Some(found) => {
                        fields.push(at, found, false);
                        at = found + before_break.len();
                    }
                }
                if is_last && !breaks {
                    return Split::Whole {
                        end: after_break(text, at),
                        lines: 1,
                    };
                }
                if at > end_of_line {
                    end_of_line = line_end(text, at).0;
                }
            }
        }
    }
    if fields.spans.len() == ends.len() && !text[at..end_of_line].trim_ascii().is_empty() {
        fields.push(at, end_of_line, false);
    }
    Split::Whole {
        end: after_break(text, end_of_line),
        lines: 1 + count_lines(&text[start..end_of_line]),
    }
}
