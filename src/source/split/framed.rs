//! Splits a line of a list that is framed in bars and dashes, as SAP and query tools print them.

use super::fields::{Fields, Split};
use crate::source::lines::{after_break, line_end};

const BAR: u8 = b'|';

/// Splits the line that starts at `start` into `fields`, without the frame and the padding.
///
/// A rule holds nothing, so it comes out as a blank line.
#[inline(never)]
pub fn split_framed(text: &[u8], start: usize, fields: &mut Fields) -> Split {
    let end = line_end(text, start);
    let line = &text[start..end];
    if is_rule(line) {
        fields.push(start, start);
    } else if let Some(inside) = inside_bars(line) {
        let mut at = start + 1;
        for cell in inside.split(|byte| *byte == BAR) {
            let first = at + cell.len() - cell.trim_ascii_start().len();
            fields.push(first, first + cell.trim_ascii().len());
            at += cell.len() + 1;
        }
    } else {
        fields.push(start, end);
    }
    Split::Whole {
        end: after_break(text, end),
        lines: 1,
    }
}

/// What stands between the bars at both ends of a line.
pub fn inside_bars(line: &[u8]) -> Option<&[u8]> {
    let line = line.trim_ascii_end();
    line.strip_prefix(&[BAR])?.strip_suffix(&[BAR])
}

/// A line such as `|-----|`, `+---+---+` or `| --- | --- |`. A lone dash could be a value.
pub fn is_rule(line: &[u8]) -> bool {
    let is_stroke = |cell: &[u8]| {
        let cell = cell.trim_ascii();
        cell.len() >= 3 && cell.iter().all(|byte| b"-=+:".contains(byte))
    };
    let inside = inside_bars(line).unwrap_or(line);
    inside.split(|byte| *byte == BAR).all(is_stroke)
}
