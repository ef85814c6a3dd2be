//! Reports on stdout, as text or JSON, and progress on stderr. Users' text never drives the terminal.

use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::words::{shorten, visible};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::Duration;
use unicode_width::UnicodeWidthStr;

const BAR_STEPS: u64 = 1000;
const BAR_INTERVAL: Duration = Duration::from_millis(100);
const BAR_NAME_WIDTH: usize = 24;
const COLUMN_GAP: usize = 2;

pub(super) struct Output {
    pub json: bool,
    /// Whoever read stdout has gone. Loads go on; listings may stop.
    pub is_closed: bool,
    stdout: BufWriter<io::Stdout>,
    bar: ProgressBar,
}

impl Output {
    pub fn new(json: bool, progress: &Progress) -> Self {
        Self {
            json,
            is_closed: false,
            stdout: BufWriter::new(io::stdout()),
            bar: start_bar(progress.clone()),
        }
    }

    /// One thing, as JSON or as a line of text.
    pub fn report(&mut self, value: &impl Serialize, text: &str) -> Result<()> {
        if self.json {
            self.object(value)
        } else {
            self.line(text)
        }
    }

    pub fn object(&mut self, value: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string(value).map_err(|error| Error::Setup(error.to_string()))?;
        let mut line = String::with_capacity(json.len() + 1);
        for character in json.chars() {
            // JSON leaves the C1 controls bare, and some terminals obey them.
            if character.is_control() {
                line += &format!("\\u{:04x}", character as u32);
            } else {
                line.push(character);
            }
        }
        line.push('\n');
        self.exact(line.as_bytes())
    }

    pub fn line(&mut self, text: &str) -> Result<()> {
        self.exact(format!("{}\n", visible(text.trim_end())).as_bytes())
    }

    pub fn lines(&mut self, text: &str) -> Result<()> {
        text.lines().try_for_each(|line| self.line(line))
    }

    /// Columns as wide as their cells.
    pub fn table(&mut self, headings: &[&str], rows: &[Vec<String>]) -> Result<()> {
        let headings: Vec<String> = headings.iter().map(|heading| heading.to_string()).collect();
        let all_rows = || std::iter::once(&headings).chain(rows);
        let mut widths: Vec<usize> = Vec::new();
        for row in all_rows() {
            widths.resize(widths.len().max(row.len()), 0);
            // Nothing follows a row's last cell, so it may be as long as it likes.
            for (width, cell) in widths.iter_mut().zip(&row[..row.len().saturating_sub(1)]) {
                *width = (*width).max(visible(cell).width());
            }
        }
        for row in all_rows() {
            self.row(row, &widths)?;
        }
        Ok(())
    }

    /// One row of a table whose columns have `widths`.
    pub fn row(&mut self, cells: &[impl AsRef<str>], widths: &[usize]) -> Result<()> {
        let mut line = String::new();
        for (cell, width) in cells.iter().zip(widths) {
            let cell = visible(cell.as_ref());
            line += &cell;
            line += &" ".repeat(width.saturating_sub(cell.width()) + COLUMN_GAP);
        }
        self.line(&line)
    }

    pub fn exact(&mut self, bytes: &[u8]) -> Result<()> {
        let written = self.stdout.write_all(bytes);
        self.check(written)
    }

    pub fn flush(&mut self) -> Result<()> {
        let flushed = self.bar.suspend(|| self.stdout.flush());
        self.check(flushed)
    }

    /// Comes before a listing, which the bar would write over.
    pub fn hide_progress(&self) {
        self.bar.finish_and_clear();
    }

    pub fn finish(&mut self) -> Result<()> {
        self.hide_progress();
        self.flush()
    }

    fn check(&mut self, written: io::Result<()>) -> Result<()> {
        let Err(error) = written else {
            return Ok(());
        };
        self.is_closed = true;
        if error.kind() == io::ErrorKind::BrokenPipe {
            return Ok(());
        }
        Err(Error::Setup(format!("cannot write the output: {error}")))
    }
}

pub(super) fn complain(message: &str) {
    // `eprintln!` would panic if stderr is closed.
    writeln!(io::stderr(), "landfall: {}", visible(message)).ok();
}

fn start_bar(progress: Progress) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix:.bold} {bar:20.cyan/dim} {wide_msg}");
    let bar = match style {
        Ok(style) if io::stderr().is_terminal() => ProgressBar::new(BAR_STEPS).with_style(style),
        _ => return ProgressBar::hidden(),
    };
    let shown = bar.clone();
    std::thread::spawn(move || follow(&progress, &shown));
    bar
}

fn follow(progress: &Progress, bar: &ProgressBar) {
    loop {
        std::thread::sleep(BAR_INTERVAL);
        if bar.is_finished() {
            return;
        }
        let sample = progress.sample();
        if !sample.file.is_empty() {
            bar.set_prefix(visible(&shorten(&sample.file, BAR_NAME_WIDTH)).into_owned());
            bar.set_message(visible(&sample.summary()).into_owned());
            bar.set_position((sample.fraction() * BAR_STEPS as f64) as u64);
        }
    }
}
