//! Fits text into cells of the terminal. Control characters become visible marks on the way.

use crate::words::{shorten, visible};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// A longer text is cut before it is wrapped.
const LONGEST_PARAGRAPH: usize = 2_000;
/// Allows for combining marks, which take no cell of their own.
const CHARACTERS_PER_CELL: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

/// At most `width` cells of `text`, with an ellipsis where it is cut.
pub fn fit(text: &str, width: usize) -> String {
    let enough = text.char_indices().nth(CHARACTERS_PER_CELL * (width + 1));
    let end = enough.map_or(text.len(), |(offset, _)| offset);
    let text = visible(&text[..end]);
    if text.width() <= width {
        return text.into_owned();
    }
    let mut fitted = String::new();
    let mut used = 0;
    for character in text.chars() {
        used += character.width().unwrap_or(0);
        if used >= width {
            break;
        }
        fitted.push(character);
    }
    if width > 0 {
        fitted.push('…');
    }
    fitted
}

/// Exactly `width` cells.
pub fn pad(text: &str, width: usize, align: Align) -> String {
    let text = fit(text, width);
    let padding = " ".repeat(width.saturating_sub(text.width()));
    match align {
        Align::Left => text + &padding,
        Align::Right => padding + &text,
    }
}

/// Breaks between words, and inside a word only if it is wider than a line.
pub fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    let mut end_line = |line: &mut String| {
        lines.push(line.trim_end().to_owned());
        line.clear();
    };
    for word in visible(&shorten(text, LONGEST_PARAGRAPH)).split_inclusive(' ') {
        let overflows = line.width() + word.trim_end().width() > width;
        if overflows && !line.is_empty() && word.width() <= width {
            end_line(&mut line);
        }
        for character in word.chars() {
            let overflows = line.width() + character.width().unwrap_or(0) > width.max(1);
            if overflows && character != ' ' {
                end_line(&mut line);
            }
            line.push(character);
        }
    }
    end_line(&mut line);
    lines
}

/// A bar for each value, as high as its share of the greatest.
pub fn sparkline(values: &[u64]) -> String {
    const BARS: [char; 8] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇'];
    let greatest = values.iter().copied().max().unwrap_or(0).max(1);
    let highest = BARS.len() as u64 - 1;
    let bar = |value: &u64| BARS[(value * highest).div_ceil(greatest) as usize];
    values.iter().map(bar).collect()
}

/// The width of the widest text, within limits. Where the limits disagree, `least` wins.
pub fn widest<T: AsRef<str>>(
    texts: impl IntoIterator<Item = T>,
    least: usize,
    most: usize,
) -> usize {
    let widths = texts.into_iter().map(|text| text.as_ref().width());
    widths.max().unwrap_or(0).min(most).max(least)
}
