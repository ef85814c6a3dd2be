//! Finds fixed widths from the blank gutters that run down the sample.

use crate::source::detect::sample::Sample;
use crate::source::encoding::Encoding;
use std::ops::Range;

/// Gutters are looked for in so many lines, and so many characters of each.
const LINES_SEARCHED: usize = 300;
const CHARACTERS_SEARCHED: usize = 8_000;

type Line = Vec<char>;

/// The widths of two or more fields, if the sample is laid out in columns.
///
/// Where spaces as delimiters would do as well, only lines of equal length count as laid out.
pub fn fixed_widths(sample: &Sample, spaces_split_evenly: bool) -> Option<Vec<usize>> {
    let bytes_of = sample.padded_in_bytes_of();
    let lines: Vec<Line> = sample
        .filled_lines()
        .take(LINES_SEARCHED)
        .map(|line| positions(line, bytes_of))
        .collect();
    if lines.len() < 2 || !is_mostly_padded(&lines) {
        return None;
    }
    let length = lines.iter().map(Vec::len).max()?;
    if spaces_split_evenly && lines.iter().any(|line| line.len() != length) {
        return None;
    }

    let mut borders = vec![0];
    let stripes = stripes(&lines, length);
    for stripe in stripes.iter().skip(1) {
        if stripe.is_a_field(&lines) {
            borders.push(stripe.field_start());
        }
    }
    borders.push(length);

    let widths: Vec<usize> = borders.windows(2).map(|pair| pair[1] - pair[0]).collect();
    if widths.len() < 2 {
        return None;
    }
    Some(widths)
}

/// Neighbouring positions at each of which some line has a character.
struct Stripe {
    positions: Range<usize>,
    /// How many positions before it are blank in every line.
    gutter: usize,
    /// How many lines have a character at its first position, and at its fullest.
    lines_at_start: usize,
    lines_at_fullest: usize,
}

impl Stripe {
    /// One space before a few words is no gutter: the first line and most others must have text.
    fn is_a_field(&self, lines: &[Line]) -> bool {
        if self.gutter > 1 {
            return true;
        }
        let is_mostly_filled = self.lines_at_fullest * 4 > lines.len() * 3;
        let is_in_first_line = self.positions.clone().any(|at| is_filled(&lines[0], at));
        is_mostly_filled && is_in_first_line
    }

    /// Right-aligned values grow leftwards, so all but one space of the gutter is theirs.
    fn field_start(&self) -> usize {
        let is_right_aligned = self.lines_at_start < self.lines_at_fullest;
        if is_right_aligned {
            self.positions.start - self.gutter + 1
        } else {
            self.positions.start
        }
    }
}

/// The stripes between the gutters, from left to right.
fn stripes(lines: &[Line], length: usize) -> Vec<Stripe> {
    let lines_filled: Vec<usize> = (0..length)
        .map(|at| lines.iter().filter(|line| is_filled(line, at)).count())
        .collect();

    let mut stripes = Vec::new();
    let mut start = 0;
    let mut gutter = 0;
    for run in lines_filled.chunk_by(|a, b| (*a == 0) == (*b == 0)) {
        if run[0] == 0 {
            gutter = run.len();
        } else {
            stripes.push(Stripe {
                positions: start..start + run.len(),
                gutter,
                lines_at_start: run[0],
                lines_at_fullest: run.iter().copied().max().unwrap_or(0),
            });
        }
        start += run.len();
    }
    stripes
}

/// The character at each position. With `bytes_of`, it has a position for each of its bytes there.
fn positions(line: &[u8], bytes_of: Option<Encoding>) -> Line {
    let mut positions = Vec::new();
    for character in String::from_utf8_lossy(line)
        .chars()
        .take(CHARACTERS_SEARCHED)
    {
        let mut buffer = [0; 4];
        let text = character.encode_utf8(&mut buffer).as_bytes();
        let width = bytes_of.map_or(1, |encoding| encoding.first_character(text).1);
        positions.extend(std::iter::repeat_n(character, width));
    }
    positions
}

/// Whether most lines have two spaces in a row.
fn is_mostly_padded(lines: &[Line]) -> bool {
    let is_padded = |line: &&Line| line.windows(2).any(|pair| pair == [' ', ' ']);
    lines.iter().filter(is_padded).count() * 2 > lines.len()
}

fn is_filled(line: &[char], at: usize) -> bool {
    line.get(at).is_some_and(|character| *character != ' ')
}
