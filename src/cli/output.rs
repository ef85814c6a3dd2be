//! Reports on stdout, as text or JSON, and progress on stderr. Users' text never drives the terminal.

use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::words::{shorten, visible};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::Duration;
use unicode_width::UnicodeWidthStr;

pub struct Output {
    pub json: bool,
    stdout: BufWriter<io::Stdout>,
    bar: ProgressBar,
    /// Whoever read stdout has gone. Loads go on; listings may stop.
    pub is_closed: bool,
}

pub fn complain(message: &str) {
    _ = writeln!(io::stderr(), "landfall: {}", visible(message));
}

impl Output {
    pub fn new(json: bool, progress: &Progress) -> Self {
        let bar = if io::stderr().is_terminal() {
            ProgressBar::new(1000)
        } else {
            ProgressBar::hidden()
        };
        if let Some(style) =
            ProgressStyle::with_template("{prefix:.bold} {bar:20.cyan/dim} {wide_msg}")
                .ok()
                .filter(|_| !bar.is_hidden())
        {
            bar.set_style(style);
            let (bar, progress) = (bar.clone(), progress.clone());
            std::thread::spawn(move || {
                while !bar.is_finished() {
                    std::thread::sleep(Duration::from_millis(100));
                    let sample = progress.sample();
                    if !sample.file.is_empty() && !bar.is_finished() {
                        bar.set_prefix(visible(&shorten(&sample.file, 24)).into_owned());
                        bar.set_message(visible(&sample.summary()).into_owned());
                        bar.set_position((sample.fraction() * 1000.0) as u64);
                    }
                }
            });
        }
        Self {
            json,
            stdout: BufWriter::new(io::stdout()),
            bar,
            is_closed: false,
        }
    }

    /// One thing, as JSON or as a line of text.
    pub fn report(
        &mut self,
        value: &impl serde::Serialize,
        text: impl FnOnce() -> String,
    ) -> Result<()> {
        if self.json {
            self.object(value)
        } else {
            self.line(&text())
        }
    }

    pub fn object(&mut self, value: &impl serde::Serialize) -> Result<()> {
        let text = serde_json::to_string(value).map_err(|error| Error::Setup(error.to_string()))?;
        // JSON leaves the C1 controls bare, and some terminals obey them.
        let escape = |c: char| {
            if c.is_control() {
                format!("\\u{:04x}", c as u32)
            } else {
                c.into()
            }
        };
        let text = if text.contains(char::is_control) {
            text.chars().map(escape).collect()
        } else {
            text
        };
        self.exact(format!("{text}\n").as_bytes())
    }

    pub fn line(&mut self, text: &str) -> Result<()> {
        self.exact(format!("{}\n", visible(text.trim_end())).as_bytes())
    }

    pub fn lines(&mut self, text: &str) -> Result<()> {
        text.lines().try_for_each(|line| self.line(line))
    }

    /// Columns as wide as their cells.
    pub fn table(&mut self, headings: &[&str], rows: Vec<Vec<String>>) -> Result<()> {
        let headings = headings
            .iter()
            .map(|heading| (*heading).to_owned())
            .collect();
        let rows: Vec<Vec<String>> = [headings]
            .into_iter()
            .chain(rows)
            .map(|row: Vec<String>| row.iter().map(|cell| visible(cell).into_owned()).collect())
            .collect();
        let width = |column: usize| {
            rows.iter()
                .filter(|row| column + 1 < row.len())
                .map(|row| row[column].width())
                .max()
                .unwrap_or(0)
        };
        let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0))
            .map(width)
            .collect();
        rows.iter().try_for_each(|row| {
            self.line(
                &row.iter()
                    .zip(&widths)
                    .map(|(cell, width)| padded(cell, width + 2))
                    .collect::<String>(),
            )
        })
    }

    pub fn exact(&mut self, bytes: &[u8]) -> Result<()> {
        let written = self.stdout.write_all(bytes);
        self.note(written)
    }

    pub fn flush(&mut self) -> Result<()> {
        let flushed = self.bar.suspend(|| self.stdout.flush());
        self.note(flushed)
    }

    /// Before a listing, which the bar would write over.
    pub fn hide_progress(&self) {
        self.bar.finish_and_clear();
    }

    pub fn finish(&mut self) -> Result<()> {
        self.hide_progress();
        self.flush()
    }

    fn note(&mut self, written: io::Result<()>) -> Result<()> {
        self.is_closed |= written.is_err();
        written.or_else(|error| {
            if error.kind() == io::ErrorKind::BrokenPipe {
                Ok(())
            } else {
                Err(Error::Setup(format!("cannot write the output: {error}")))
            }
        })
    }
}

pub fn padded(text: &str, width: usize) -> String {
    format!(
        "{text}{}",
        " ".repeat(width.saturating_sub(text.width()).max(2))
    )
}
