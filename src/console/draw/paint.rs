//! Colours, and the few shapes that every pane is made of. All text passes through `visible` here.

use super::Spot;
use crate::console::cursor::Cursor;
use crate::words::visible;
use ratatui::prelude::*;
use ratatui::widgets::{Block, BorderType};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Named colours on the terminal's own background, so that they suit light and dark alike.
#[derive(Debug, Clone, Copy)]
pub(in crate::console) struct Theme {
    pub accent: Style,
    pub good: Style,
    pub bad: Style,
    pub notable: Style,
    pub faint: Style,
}

impl Theme {
    pub fn new(monochrome: bool) -> Self {
        let colour = |colour, instead: Style| {
            if monochrome {
                instead
            } else {
                Style::new().fg(colour)
            }
        };
        let plain = Style::new();
        Self {
            accent: colour(Color::Cyan, plain),
            good: colour(Color::Green, plain),
            bad: colour(Color::Red, plain.bold()),
            notable: colour(Color::Magenta, plain),
            faint: plain.dim(),
        }
    }
}

pub(super) struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub theme: Theme,
    pub spots: Vec<(Rect, Spot)>,
}

/// A column of a table: its heading, and its width. A width of 0 takes what is left; a `>` first aligns right.
pub(super) type Heading<'a> = (&'a str, usize);

pub(super) struct Rows<'a> {
    pub length: usize,
    pub cursor: &'a mut Cursor,
    pub focused: bool,
    pub spot: fn(usize) -> Spot,
}

impl Canvas<'_> {
    pub fn line<'a>(&mut self, area: Rect, spans: impl IntoIterator<Item = Span<'a>>) {
        let area = area.intersection(self.buffer.area);
        let mut x = area.x;
        for span in spans.into_iter().take_while(|_| !area.is_empty()) {
            let room = usize::from(area.right().saturating_sub(x));
            x = self
                .buffer
                .set_stringn(x, area.y, fit(&span.content, room), room, span.style)
                .0;
        }
    }

    /// A border with a title on the left and a note on the right. Returns the room inside.
    pub fn pane(&mut self, area: Rect, focused: bool, title: &str, note: &str) -> Rect {
        let block = Block::bordered()
            .border_type(BorderType::Rounded)
            .border_style(if focused {
                self.theme.accent
            } else {
                self.theme.faint
            });
        let padded = |text: &str| {
            if text.is_empty() {
                String::new()
            } else {
                format!(" {} ", fit(text, usize::from(area.width).saturating_sub(4)))
            }
        };
        let inner = block.inner(area);
        let plain = Style::reset();
        block
            .title(Span::styled(padded(title), plain.bold()))
            .title(Line::styled(padded(note), plain).right_aligned())
            .render(area, self.buffer);
        inner
    }

    /// Wraps the texts into `area`. Returns the room that is left, if any.
    pub fn paragraph(&mut self, area: Rect, texts: &[(String, Style)]) -> Option<Rect> {
        let lines: Vec<_> = texts
            .iter()
            .flat_map(|(text, style)| {
                wrapped(text, area.width.into())
                    .into_iter()
                    .map(|line| Span::styled(line, *style))
            })
            .collect();
        let used = lines.len().min(area.height.into()) as u16;
        area.rows()
            .zip(lines)
            .for_each(|(row, line)| self.line(row, [line]));
        (used < area.height).then_some(Rect {
            y: area.y + used,
            height: area.height - used,
            ..area
        })
    }

    /// What an empty pane says.
    pub fn message(&mut self, area: Rect, texts: &[(String, Style)]) {
        self.paragraph(
            area.inner(Margin::new(2, u16::from(area.height > 4))),
            texts,
        );
    }

    /// Only the rows on the screen are asked for.
    pub fn table<'a>(
        &mut self,
        area: Rect,
        headings: &[Heading],
        rows: Rows,
        mut row: impl FnMut(usize) -> Vec<Span<'a>>,
    ) {
        let fixed: usize = headings.iter().map(|(_, width)| width + 2).sum();
        let rest = usize::from(area.width).saturating_sub(fixed)
            / headings
                .iter()
                .filter(|(_, width)| *width == 0)
                .count()
                .max(1);
        let cells = |marker: &'static str, cells: Vec<Span<'a>>| {
            let padded = cells
                .into_iter()
                .zip(headings)
                .map(|(cell, (heading, width))| {
                    Span::styled(
                        format!(
                            "{}  ",
                            pad(
                                &cell.content,
                                if *width == 0 { rest } else { *width },
                                heading.starts_with('>')
                            )
                        ),
                        cell.style,
                    )
                });
            let mut spans: Vec<_> = [Span::raw(marker)].into_iter().chain(padded).collect();
            spans
                .last_mut()
                .into_iter()
                .for_each(|last| last.content = last.content.trim_end().to_owned().into());
            spans
        };
        let (mut lines, has_headings) = (
            area.rows(),
            headings.iter().any(|(name, _)| !name.is_empty()),
        );
        if let Some(line) = has_headings.then(|| lines.next()).flatten() {
            let faint = self.theme.faint;
            self.line(
                line,
                cells(
                    "  ",
                    headings
                        .iter()
                        .map(|(name, _)| {
                            Span::styled(name.trim_start_matches('>').to_owned(), faint)
                        })
                        .collect(),
                ),
            );
        }
        for (index, line) in rows
            .cursor
            .window(
                area.height.saturating_sub(has_headings.into()).into(),
                rows.length,
            )
            .zip(lines)
        {
            let selected = index == rows.cursor.index;
            self.line(line, cells(if selected { "> " } else { "  " }, row(index)));
            if selected {
                self.select(line, rows.focused);
            }
            self.spots.push((line, (rows.spot)(index)));
        }
    }

    /// One even bar where the keys are; elsewhere only bold.
    pub fn select(&mut self, area: Rect, focused: bool) {
        let style = if focused {
            Style::new().fg(Color::Reset).not_dim().reversed()
        } else {
            Style::new().bold()
        };
        self.buffer.set_style(area, style);
    }
}

/// At most `width` cells of `text`, made visible, with an ellipsis where it is cut.
pub(super) fn fit(text: &str, width: usize) -> String {
    let end = text
        .char_indices()
        .nth(4 * width + 4)
        .map_or(text.len(), |(at, _)| at);
    let text = visible(&text[..end]);
    if text.width() <= width {
        return text.into_owned();
    }
    let mut used = 0;
    let fits = |character: &char| {
        used += character.width().unwrap_or(0);
        used < width
    };
    text.chars()
        .take_while(fits)
        .chain((width > 0).then_some('…'))
        .collect()
}

pub(super) fn pad(text: &str, width: usize, right: bool) -> String {
    let text = fit(text, width);
    let padding = " ".repeat(width.saturating_sub(text.width()));
    if right {
        padding + &text
    } else {
        text + &padding
    }
}

pub(super) fn wrapped(text: &str, width: usize) -> Vec<String> {
    let (mut lines, mut line) = (Vec::new(), String::new());
    for word in visible(&crate::words::shorten(text, 2_000)).split_inclusive(' ') {
        if line.width() + word.trim_end().width() > width
            && !line.is_empty()
            && word.width() <= width
        {
            lines.push(std::mem::take(&mut line));
        }
        for character in word.chars() {
            if line.width() + character.width().unwrap_or(0) > width.max(1) && character != ' ' {
                lines.push(std::mem::take(&mut line));
            }
            line.push(character);
        }
    }
    lines
        .into_iter()
        .chain([line])
        .map(|line| line.trim_end().to_owned())
        .collect()
}

pub(super) fn sparkline(values: &[u64]) -> String {
    let most = values.iter().max().copied().unwrap_or(0).max(1);
    values
        .iter()
        .map(|value| [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇'][(value * 7).div_ceil(most) as usize])
        .collect()
}

/// The widest of some texts, within limits.
pub(super) fn widest<T: AsRef<str>>(
    texts: impl IntoIterator<Item = T>,
    least: usize,
    most: usize,
) -> usize {
    texts
        .into_iter()
        .map(|text| text.as_ref().width())
        .max()
        .unwrap_or(0)
        .min(most)
        .max(least)
}
