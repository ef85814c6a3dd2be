//! Splits a record by the width or the terminator of each field.

use super::fields::{Fields, Split};
use crate::source::encoding::Encoding;
use crate::source::layout::FieldEnd;
use crate::source::limits::MAX_RECORD;
use crate::source::lines::{after_break, count_lines, is_line_end, line_end};

/// Splits the record that starts at `start` into `fields`.
///
/// What a short line lacks is left out, and what a long one has over is one more field. Widths
/// count the bytes that the text has in `bytes_of`, or without that its characters.
pub fn split_by_field_ends(
    ends: &[FieldEnd],
    bytes_of: Option<Encoding>,
    text: &[u8],
    start: usize,
    is_last_block: bool,
    fields: &mut Fields,
) -> Split {
    if fields.lookahead.end_of_line <= start {
        fields.lookahead.end_of_line = line_end(text, start);
    }
    let mut cursor = Cursor {
        ends,
        bytes_of,
        text,
        is_last_block,
        start,
        at: start,
        end_of_line: fields.lookahead.end_of_line,
    };
    let is_plain = is_plain_fixed_width(ends, cursor.rest_of_line());

    for (index, end) in ends.iter().enumerate() {
        let step = match end {
            FieldEnd::Width(width) => cursor.fixed_field(*width, is_plain, fields),
            FieldEnd::Terminator(terminator) => cursor.terminated_field(index, terminator, fields),
        };
        match step {
            Step::NextField => {}
            Step::LineIsShort => break,
            Step::Done(split) => return split,
        }
    }

    if fields.spans.len() == ends.len() && !cursor.rest_of_line().trim_ascii().is_empty() {
        fields.push(cursor.at, cursor.end_of_line);
    }
    Split::Whole {
        end: after_break(text, cursor.end_of_line),
        lines: 1 + count_lines(&text[start..cursor.end_of_line]),
    }
}

/// How far the splitting of one record has come.
struct Cursor<'a> {
    ends: &'a [FieldEnd],
    bytes_of: Option<Encoding>,
    text: &'a [u8],
    is_last_block: bool,
    /// Where the record starts.
    start: usize,
    /// Where the next field starts.
    at: usize,
    /// The end of the line that `at` is in.
    end_of_line: usize,
}

/// What comes after a field.
enum Step {
    NextField,
    /// The record ends with this line, and lacks the other fields.
    LineIsShort,
    Done(Split),
}

/// Where a field ends whose terminator is not on its first line.
enum Later {
    At(usize),
    InNextBlock,
    Nowhere,
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    fn rest_of_line(&self) -> &'a [u8] {
        &self.text[self.at..self.end_of_line]
    }

    /// Reads a field of a fixed width, without its padding.
    #[inline(always)]
    fn fixed_field(&mut self, width: usize, is_plain: bool, fields: &mut Fields) -> Step {
        let rest = self.rest_of_line();
        let length = if is_plain {
            rest.len().min(width)
        } else if let Some(encoding) = self.bytes_of {
            length_of_stored_bytes(rest, width, encoding)
        } else {
            length_of_characters(rest, width)
        };
        let cell = &rest[..length];
        if is_plain && is_cut_number(cell, width, self.end_of_line == self.text.len()) {
            return Step::LineIsShort;
        }
        let padding = cell.len() - cell.trim_ascii_start().len();
        let start = self.at + padding;
        fields.push(start, start + cell.trim_ascii().len());
        self.at += length;
        Step::NextField
    }

    /// Reads field number `index`, which runs up to `terminator`.
    #[inline(always)]
    fn terminated_field(&mut self, index: usize, terminator: &str, fields: &mut Fields) -> Step {
        let mark = without_line_break(terminator);
        let ends_line = mark.len() < terminator.len();
        let spans_lines = records_can_span_lines(self.ends);
        let limit = if spans_lines && !fields.lookahead.exhausted.contains(&index) {
            self.text.len()
        } else {
            self.end_of_line
        };
        let end = match self.find_mark(mark, ends_line, limit) {
            Some(end) => end,
            None => match self.mark_on_later_line(index, mark) {
                Later::At(end) => end,
                Later::InNextBlock => return Step::Done(Split::Unfinished),
                Later::Nowhere => return self.unterminated_field(index, spans_lines, fields),
            },
        };

        fields.push(self.at, end);
        self.at = end + mark.len();
        if self.is_last_field(index) && !ends_line {
            return Step::Done(Split::Whole {
                end: after_break(self.text, self.at),
                lines: 1,
            });
        }
        if self.at > self.end_of_line {
            self.end_of_line = line_end(self.text, self.at);
        }
        Step::NextField
    }

    /// Where `mark` next stands before `limit`. With `ends_line`, it counts only at a line's end.
    #[inline(always)]
    fn find_mark(&self, mark: &[u8], ends_line: bool, limit: usize) -> Option<usize> {
        if mark.is_empty() {
            return Some(self.end_of_line);
        }
        memchr::memmem::find_iter(&self.text[self.at..limit], mark)
            .map(|offset| self.at + offset)
            .find(|found| !ends_line || is_line_end(self.text, found + mark.len()))
    }

    /// A middle field may hold line breaks, but never takes in a line that could start a record.
    #[cold]
    fn mark_on_later_line(&self, index: usize, mark: &[u8]) -> Later {
        let FieldEnd::Terminator(first) = &self.ends[0] else {
            return Later::Nowhere;
        };
        if index == 0 || self.is_last_field(index) || records_can_span_lines(self.ends) {
            return Later::Nowhere;
        }
        let first = first.as_bytes();
        let is_like_first = |end: &&FieldEnd| **end == self.ends[0];
        let still_to_come = self.ends[index..].iter().filter(is_like_first).count();

        let mut start = after_break(self.text, self.end_of_line);
        while start < self.text.len() {
            let line = &self.text[start..line_end(self.text, start)];
            let like_first = memchr::memmem::find_iter(line, first).count();
            match memchr::memmem::find(line, mark) {
                Some(offset) if like_first == still_to_come => return Later::At(start + offset),
                None if like_first == 0 => start = after_break(self.text, start + line.len()),
                Some(_) | None => return Later::Nowhere,
            }
        }
        if self.is_last_block || self.text.len() - self.start > MAX_RECORD {
            Later::Nowhere
        } else {
            Later::InNextBlock
        }
    }

    /// Reads a field whose terminator is missing: it takes the rest of the line.
    #[inline(always)]
    fn unterminated_field(&mut self, index: usize, spans_lines: bool, fields: &mut Fields) -> Step {
        if spans_lines {
            if !self.is_last_block && self.text.len() - self.start <= MAX_RECORD {
                return Step::Done(Split::Unfinished);
            }
            if !fields.lookahead.exhausted.contains(&index) {
                fields.lookahead.exhausted.push(index);
            }
        }
        fields.push(self.at, self.end_of_line);
        // With all its fields, a record that lacks its last terminator would pass for whole.
        if self.is_last_field(index) && spans_lines && self.end_of_line < self.text.len() {
            fields.spans.truncate(index.max(1));
        }
        self.at = self.end_of_line;
        Step::LineIsShort
    }

    #[inline(always)]
    fn is_last_field(&self, index: usize) -> bool {
        index + 1 == self.ends.len()
    }
}

/// In ASCII, bytes and characters are the same.
#[inline(always)]
fn is_plain_fixed_width(ends: &[FieldEnd], line: &[u8]) -> bool {
    ends.iter().all(|end| end.width().is_some()) && line.is_ascii()
}

/// How much of `text` had `bytes` bytes in the file. A character on the border is cut in two, so
/// that its record is rejected.
fn length_of_stored_bytes(text: &[u8], mut bytes: usize, encoding: Encoding) -> usize {
    let mut at = 0;
    while bytes > 0 && at < text.len() {
        let (length, stored) = encoding.first_character(&text[at..]);
        if stored > bytes {
            return at + 1;
        }
        at += length;
        bytes -= stored;
    }
    at
}

/// How many bytes the first `characters` characters of UTF-8 take.
#[inline(always)]
fn length_of_characters(text: &[u8], characters: usize) -> usize {
    let mut starts = (0..text.len()).filter(|&at| !is_continuation_byte(text[at]));
    starts.nth(characters).unwrap_or(text.len())
}

#[inline(always)]
fn is_continuation_byte(byte: u8) -> bool {
    byte & 0b1100_0000 == 0b1000_0000
}

/// Editors trim trailing padding, but a line that stops inside right-aligned digits has lost some.
///
/// The zero of `0` or `0.5` is no padding, unless the file breaks off after it.
#[inline(always)]
fn is_cut_number(cell: &[u8], width: usize, ends_file: bool) -> bool {
    if cell.len() >= width || !cell.last().is_some_and(u8::is_ascii_digit) {
        return false;
    }
    match cell {
        [b' ', ..] | [b'0', b'0'..=b'9', ..] => true,
        [b'0'] => ends_file,
        _ => false,
    }
}

/// A record that ends in more than a line break can hold line breaks in any field.
#[inline(always)]
fn records_can_span_lines(ends: &[FieldEnd]) -> bool {
    match ends.last() {
        Some(FieldEnd::Terminator(terminator)) => !without_line_break(terminator).is_empty(),
        Some(FieldEnd::Width(_)) | None => false,
    }
}

#[inline(always)]
fn without_line_break(terminator: &str) -> &[u8] {
    terminator.trim_end_matches(['\r', '\n']).as_bytes()
}
