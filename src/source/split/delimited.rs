//! Splits a record at its delimiters. One bad quote costs one record.

use super::fields::{Fields, Split};
use super::record_end::RecordEnd;
use crate::source::layout::Delimited;
use crate::source::limits::MAX_RECORD;

/// Spreadsheets keep the zeros of a code that is written as `="007"`.
const GUARD: &[u8] = b"=\"";

pub struct DelimitedSplitter<'a, End> {
    record_end: End,
    delimiter: &'a [u8],
    /// The delimiter's first byte. Without a delimiter it is LF, at which a search stops anyway.
    first_byte: u8,
    quote: Option<u8>,
    /// `None` also where the quote is its own escape, since doubled quotes are always understood.
    escape: Option<u8>,
    runs: bool,
    spaced: bool,
}

impl<'a, End: RecordEnd> DelimitedSplitter<'a, End> {
    pub fn new(dialect: &'a Delimited, record_end: End) -> Self {
        let delimiter = dialect.delimiter.as_bytes();
        let quote = dialect.quote.map(|quote| quote as u8);
        let escape = dialect.escape.map(|escape| escape as u8);
        Self {
            record_end,
            delimiter,
            first_byte: delimiter.first().copied().unwrap_or(b'\n'),
            quote,
            escape: if escape == quote { None } else { escape },
            runs: dialect.runs,
            spaced: dialect.spaced,
        }
    }

    /// Splits the record that starts at `at` into `fields`.
    #[inline(always)]
    pub fn split(
        &self,
        text: &[u8],
        mut at: usize,
        is_last_block: bool,
        fields: &mut Fields,
    ) -> Split {
        let mut lines = 1;
        loop {
            if self.runs {
                at = skip_spaces(text, at);
            }
            let opening = self.place_of_opening_quote(text, at);
            let end = if let Some(quote) = self.quote
                && text.get(opening) == Some(&quote)
            {
                match self.quoted_field(text, opening, quote, is_last_block, fields) {
                    Split::Whole { end, lines: breaks } => {
                        lines += breaks;
                        end
                    }
                    incomplete => return incomplete,
                }
            } else if self.escape.is_some() {
                self.escaped_field(text, at, fields)
            } else {
                self.plain_field(text, at, fields)
            };

            if let Some(end) = self.record_end.after(text, end) {
                return Split::Whole { end, lines };
            }
            at = end + self.delimiter.len();
            if self.spaced && text.get(at) == Some(&b' ') {
                at += 1;
            }
        }
    }

    /// Reads a field without quotes or escapes, and returns its end.
    #[inline(always)]
    fn plain_field(&self, text: &[u8], start: usize, fields: &mut Fields) -> usize {
        let end = self.field_end(text, start);
        fields.push(start, end);
        end
    }

    /// Reads a field that has no quotes but may have escapes, and returns its end.
    fn escaped_field(&self, text: &[u8], mut at: usize, fields: &mut Fields) -> usize {
        let scratch_start = fields.scratch.len();
        while !self.ends_field(text, at) {
            if Some(text[at]) == self.escape && self.is_escapable(text.get(at + 1)) {
                at += 1;
            }
            fields.scratch.push(text[at]);
            at += 1;
        }
        fields.push_scratch(scratch_start);
        at
    }

    /// Reads the field whose quote is at `opening`. The result counts the line breaks inside it.
    #[inline]
    fn quoted_field(
        &self,
        text: &[u8],
        opening: usize,
        quote: u8,
        is_last_block: bool,
        fields: &mut Fields,
    ) -> Split {
        let mut content = QuotedContent::after(opening, fields);
        let mut has_stray_quote = false;
        let mut lines = 0;
        let mut at = opening + 1;
        loop {
            at = self.next_special_byte(text, at, quote);
            match text.get(at) {
                None if is_last_block || text.len() - opening > MAX_RECORD => {
                    return Split::Unclosed;
                }
                None => return Split::Unfinished,
                Some(&byte) if byte != quote && Some(byte) != self.escape => {
                    match self.record_end.after(text, at) {
                        Some(_) if has_stray_quote => return Split::Unclosed,
                        Some(after) => {
                            at = after;
                            lines += 1;
                        }
                        None => at += 1,
                    }
                }
                Some(&byte) if self.escapes(byte, text.get(at + 1), quote) => {
                    // In `"say "hi""` the last two quotes are a stray one and the closing one.
                    if has_stray_quote && byte == quote && self.ends_field(text, at + 2) {
                        at += 1;
                    } else {
                        content.leave_out(text, at, fields);
                        at += 2;
                    }
                }
                // An escape character with nothing to escape is text.
                Some(&byte) if byte != quote => at += 1,
                Some(_) => {
                    let end = self.after_padding(text, at + 1);
                    if self.ends_field(text, end) {
                        content.close(text, at, fields);
                        return Split::Whole { end, lines };
                    }
                    // This quote most likely opens a field of a later record.
                    if lines > 0 {
                        return Split::Unclosed;
                    }
                    fields.stray_quote = true;
                    if !has_stray_quote
                        && let Some(end) = self.end_if_quotes_are_text(text, opening, at, quote)
                    {
                        content.discard(fields);
                        fields.push(opening, end);
                        return Split::Whole { end, lines };
                    }
                    has_stray_quote = true;
                    at += 1;
                }
            }
        }
    }

    /// The next quote, escape character or possible end of a record, or the text's length.
    #[inline(always)]
    fn next_special_byte(&self, text: &[u8], from: usize, quote: u8) -> usize {
        let stop = self.record_end.next_stop(text, from, quote);
        if let Some(escape) = self.escape
            && let Some(offset) = memchr::memchr(escape, &text[from..stop])
        {
            return from + offset;
        }
        stop
    }

    /// Whether `byte`, a quote or the escape character, makes plain text of the `next` one.
    #[inline(always)]
    fn escapes(&self, byte: u8, next: Option<&u8>, quote: u8) -> bool {
        if byte == quote {
            next == Some(&quote)
        } else {
            self.is_escapable(next)
        }
    }

    /// Whether `byte` has a meaning that the escape character can take away.
    fn is_escapable(&self, byte: Option<&u8>) -> bool {
        let Some(&byte) = byte else {
            return false;
        };
        Some(byte) == self.quote
            || Some(byte) == self.escape
            || (byte == self.first_byte && byte != b'\n')
    }

    /// The end of a field like `"Big" Joe`, which only starts with a quotation.
    fn end_if_quotes_are_text(
        &self,
        text: &[u8],
        opening: usize,
        closing: usize,
        quote: u8,
    ) -> Option<usize> {
        let end = self.field_end(text, opening);
        let field = &text[opening..end];
        if end <= closing || field.last() == Some(&quote) {
            return None;
        }
        let quotes = memchr::memchr_iter(quote, field).count();
        quotes.is_multiple_of(2).then_some(end)
    }

    /// The next delimiter or end of a record, or the text's length.
    #[inline(always)]
    fn field_end(&self, text: &[u8], mut at: usize) -> usize {
        loop {
            at = self.record_end.next_stop(text, at, self.first_byte);
            if (End::IS_AT_EVERY_STOP && self.delimiter.len() <= 1) || self.ends_field(text, at) {
                return at;
            }
            at += 1;
        }
    }

    #[inline(always)]
    fn ends_field(&self, text: &[u8], at: usize) -> bool {
        let is_delimiter = text.get(at) == Some(&self.first_byte)
            && (self.delimiter.len() == 1
                || (!self.delimiter.is_empty() && text[at..].starts_with(self.delimiter)));
        is_delimiter || self.record_end.after(text, at).is_some()
    }

    /// Padding or a spreadsheet's guard may stand before an opening quote.
    #[inline(always)]
    fn place_of_opening_quote(&self, text: &[u8], at: usize) -> usize {
        match text.get(at) {
            Some(b' ' | b'\t') => self.after_padding(text, at),
            Some(b'=') if self.starts_guard(text, at) => at + 1,
            Some(_) | None => at,
        }
    }

    #[cold]
    fn starts_guard(&self, text: &[u8], at: usize) -> bool {
        if self.first_byte == b'=' || !text[at..].starts_with(GUARD) {
            return false;
        }
        let closing = self.record_end.next_stop(text, at + GUARD.len(), b'"');
        text.get(closing) == Some(&b'"') && self.ends_field(text, closing + 1)
    }

    /// Spaces and tabs around quotes are padding, unless they are delimiters.
    #[inline(always)]
    fn after_padding(&self, text: &[u8], mut at: usize) -> usize {
        while let Some(&byte @ (b' ' | b'\t')) = text.get(at)
            && byte != self.first_byte
        {
            at += 1;
        }
        at
    }
}

/// The text between two quotes. It is copied only if a byte has to be left out of it.
struct QuotedContent {
    start: usize,
    /// Where the text starts that is not yet in the scratch buffer.
    uncopied: usize,
    scratch_start: usize,
}

impl QuotedContent {
    #[inline(always)]
    fn after(opening: usize, fields: &Fields) -> Self {
        Self {
            start: opening + 1,
            uncopied: opening + 1,
            scratch_start: fields.scratch.len(),
        }
    }

    #[inline(always)]
    fn leave_out(&mut self, text: &[u8], at: usize, fields: &mut Fields) {
        fields.scratch.extend_from_slice(&text[self.uncopied..at]);
        self.uncopied = at + 1;
    }

    /// Adds the text before the quote at `closing` as a field.
    #[inline(always)]
    fn close(self, text: &[u8], closing: usize, fields: &mut Fields) {
        if self.uncopied == self.start {
            fields.push(self.uncopied, closing);
        } else {
            let rest = &text[self.uncopied..closing];
            fields.scratch.extend_from_slice(rest);
            if is_guarded(&fields.scratch[self.scratch_start..]) {
                fields.scratch.pop();
                fields.push_scratch(self.scratch_start + GUARD.len());
            } else {
                fields.push_scratch(self.scratch_start);
            }
        }
        fields.mark_last_as_quoted();
    }

    #[inline(always)]
    fn discard(self, fields: &mut Fields) {
        fields.scratch.truncate(self.scratch_start);
    }
}

/// Whether the whole cell is text in a guard, and no longer formula.
#[inline(always)]
fn is_guarded(cell: &[u8]) -> bool {
    match cell.strip_prefix(GUARD) {
        Some([inside @ .., b'"']) => !inside.contains(&b'"'),
        Some(_) | None => false,
    }
}

#[inline(always)]
fn skip_spaces(text: &[u8], at: usize) -> usize {
    let rest = &text[at.min(text.len())..];
    at + rest.iter().take_while(|byte| **byte == b' ').count()
}
