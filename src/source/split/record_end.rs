//! What ends a delimited record: any line break, or a terminator of the file's own.

use crate::source::lines::{after_break, find_any, is_line_end};

/// The splitter is compiled for each kind, so that ordinary files pay nothing for the other.
pub trait RecordEnd {
    /// Whether a record ends wherever `next_stop` says that it could.
    const IS_AT_EVERY_STOP: bool;

    /// The next place that holds `byte` or could end a record, or the text's length.
    fn next_stop(&self, text: &[u8], from: usize, byte: u8) -> usize;

    /// Where the next record starts, if one ends at `at`. The end of the text ends a record too.
    fn after(&self, text: &[u8], at: usize) -> Option<usize>;
}

pub struct LineBreak;

/// Such as `|$|`, `&|` before a line break, or CR LF where a lone LF is text.
#[derive(Clone, Copy)]
pub struct Terminator<'a> {
    mark: &'a [u8],
    /// Empty if the mark ends a record wherever it stands.
    line_break: &'a [u8],
}

impl RecordEnd for LineBreak {
    const IS_AT_EVERY_STOP: bool = true;

    #[inline(always)]
    fn next_stop(&self, text: &[u8], from: usize, byte: u8) -> usize {
        find_any(text, from, [byte, b'\n', b'\r'])
    }

    #[inline(always)]
    fn after(&self, text: &[u8], at: usize) -> Option<usize> {
        is_line_end(text, at).then(|| after_break(text, at))
    }
}

impl<'a> Terminator<'a> {
    pub fn new(written: &'a str) -> Self {
        let mark = ["\r\n", "\n", "\r"]
            .into_iter()
            .find_map(|line_break| written.strip_suffix(line_break))
            .unwrap_or(written);
        let (mark, line_break) = written.as_bytes().split_at(mark.len());
        Self { mark, line_break }
    }

    /// The end of the first terminator at or after `from`.
    pub fn find(&self, text: &[u8], from: usize) -> Option<usize> {
        (from..text.len()).find_map(|at| self.after_terminator(text, at))
    }

    /// Between records that end in a mark, an empty line belongs to neither.
    pub(super) fn is_empty_line(&self, text: &[u8], start: usize) -> bool {
        !self.mark.is_empty() && is_line_end(text, start)
    }

    /// The end of the terminator that stands at `at`, with any line break directly after it.
    fn after_terminator(&self, text: &[u8], at: usize) -> Option<usize> {
        let rest = text.get(at..)?;
        let end = at + self.mark.len();
        let is_there = match (self.mark, self.line_break) {
            // As in bcp, `\n` also stands for CR LF.
            (b"", b"\n") => rest.starts_with(b"\n") || rest.starts_with(b"\r\n"),
            (b"", line_break) => rest.starts_with(line_break),
            (mark, b"") => rest.starts_with(mark),
            (mark, _) => rest.starts_with(mark) && is_line_end(text, end),
        };
        is_there.then(|| after_break(text, end))
    }
}

impl RecordEnd for Terminator<'_> {
    const IS_AT_EVERY_STOP: bool = false;

    fn next_stop(&self, text: &[u8], from: usize, byte: u8) -> usize {
        let stops = [byte, b'\n', b'\r', *self.mark.first().unwrap_or(&byte)];
        let stop = (from..text.len()).find(|&at| stops.contains(&text[at]));
        stop.unwrap_or(text.len())
    }

    fn after(&self, text: &[u8], at: usize) -> Option<usize> {
        if let Some(end) = self.after_terminator(text, at) {
            return Some(end);
        }
        // The line break that closes a file is no part of its last field.
        let end = after_break(text, at);
        (end >= text.len()).then_some(end)
    }
}
