//! Colours, and texts that say what they mean instead of how they look.

use ratatui::style::{Color, Style};

/// Named colours on the terminal's own background, so that they suit light and dark alike.
#[derive(Debug, Clone, Copy)]
pub struct Theme {
    pub accent: Style,
    pub good: Style,
    pub bad: Style,
    pub notable: Style,
    pub faint: Style,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Strong,
    Accent,
    Good,
    Bad,
    Notable,
    Faint,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Note {
    pub text: String,
    pub tone: Tone,
}

impl Theme {
    pub fn coloured() -> Self {
        Self {
            accent: Style::new().fg(Color::Cyan),
            good: Style::new().fg(Color::Green),
            bad: Style::new().fg(Color::Red),
            notable: Style::new().fg(Color::Magenta),
            faint: Style::new().dim(),
        }
    }

    pub fn monochrome() -> Self {
        Self {
            accent: Style::new(),
            good: Style::new(),
            bad: Style::new().bold(),
            notable: Style::new(),
            faint: Style::new().dim(),
        }
    }

    pub fn style(&self, tone: Tone) -> Style {
        match tone {
            Tone::Plain => Style::new(),
            Tone::Strong => Style::new().bold(),
            Tone::Accent => self.accent,
            Tone::Good => self.good,
            Tone::Bad => self.bad,
            Tone::Notable => self.notable,
            Tone::Faint => self.faint,
        }
    }
}

impl Note {
    pub fn new(text: impl ToString, tone: Tone) -> Self {
        Self {
            text: text.to_string(),
            tone,
        }
    }

    pub fn plain(text: impl ToString) -> Self {
        Self::new(text, Tone::Plain)
    }

    pub fn faint(text: impl ToString) -> Self {
        Self::new(text, Tone::Faint)
    }

    pub fn good(text: impl ToString) -> Self {
        Self::new(text, Tone::Good)
    }

    pub fn bad(text: impl ToString) -> Self {
        Self::new(text, Tone::Bad)
    }

    /// Has a mark as well as its colour, for terminals without colours.
    pub fn warning(text: impl std::fmt::Display, tone: Tone) -> Self {
        Self::new(format!("! {text}"), tone)
    }
}
