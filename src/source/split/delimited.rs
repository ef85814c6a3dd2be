//! Splits a record at its delimiters. One bad quote costs one record.

use super::fields::{Fields, Split};
use crate::source::layout::Delimited;
use crate::source::limits::MAX_RECORD;
use crate::source::lines::{after_break, find_any, is_line_end};

pub struct DelimitedSplitter<'a> {
    delimiter: &'a [u8],
    /// The delimiter's first byte. Without a delimiter it is LF, which ends a field anyway.
    first_byte: u8,
    quote: Option<u8>,
    /// `None` also where the quote is its own escape, since doubled quotes are always understood.
    escape: Option<u8>,
    runs: bool,
    spaced: bool,
}

impl<'a> DelimitedSplitter<'a> {
    pub fn new(dialect: &'a Delimited) -> Self {
        let delimiter = dialect.delimiter.as_bytes();
        let quote = dialect.quote.map(|quote| quote as u8);
        let escape = dialect.escape.map(|escape| escape as u8);
        Self {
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
            let opening = self.after_leading_spaces(text, at);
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

            if is_line_end(text, end) {
                let end = after_break(text, end);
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
                Some(b'\n' | b'\r') if has_stray_quote => return Split::Unclosed,
                Some(b'\n' | b'\r') => {
                    at = after_break(text, at);
                    lines += 1;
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
                    let end = self.after_trailing_spaces(text, at + 1);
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

    /// The next quote, escape character or line break, or the text's length.
    #[inline(always)]
    fn next_special_byte(&self, text: &[u8], from: usize, quote: u8) -> usize {
        let stop = find_any(text, from, [quote, b'\n', b'\r']);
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

    /// The next delimiter or line break, or the text's length.
    #[inline(always)]
    fn field_end(&self, text: &[u8], mut at: usize) -> usize {
        loop {
            at = find_any(text, at, [self.first_byte, b'\n', b'\r']);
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
                byte == self.first_byte
                    && (self.delimiter.len() == 1 || text[at..].starts_with(self.delimiter))
            }
        }
    }

    /// Spaces may stand before an opening quote, unless they are delimiters.
    #[inline(always)]
    fn after_leading_spaces(&self, text: &[u8], at: usize) -> usize {
        if text.get(at) == Some(&b' ') && self.first_byte != b' ' {
            skip_spaces(text, at)
        } else {
            at
        }
    }

    /// Spaces may stand after a closing quote, unless they are delimiters.
    #[inline(always)]
    fn after_trailing_spaces(&self, text: &[u8], at: usize) -> usize {
        if self.first_byte == b' ' {
            at
        } else {
            skip_spaces(text, at)
        }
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
            fields.push_scratch(self.scratch_start);
        }
        fields.mark_last_as_quoted();
    }

    #[inline(always)]
    fn discard(self, fields: &mut Fields) {
        fields.scratch.truncate(self.scratch_start);
    }
}

#[inline(always)]
fn skip_spaces(text: &[u8], at: usize) -> usize {
    let rest = &text[at.min(text.len())..];
    at + rest.iter().take_while(|byte| **byte == b' ').count()
}
