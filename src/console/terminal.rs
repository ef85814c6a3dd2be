//! Takes over the terminal, and gives it back on every way out.

use base64::{Engine, prelude::BASE64_STANDARD};
use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::prelude::{CrosstermBackend, Frame};
use std::io::{self, BufWriter, Stdout, Write};
use std::mem::ManuallyDrop;

/// Holds a whole frame, so that it reaches the terminal in one write.
const BUFFER_BYTES: usize = 64 * 1024;

pub struct Terminal {
    /// Its own drop prints when it fails, which panics once the terminal has been closed.
    inner: ManuallyDrop<ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    has_mouse: bool,
}

impl Terminal {
    pub fn open() -> io::Result<Self> {
        restore_on_panic();
        let backend = CrosstermBackend::new(BufWriter::with_capacity(BUFFER_BYTES, io::stdout()));
        // From here on a failure drops the guard, which restores the terminal.
        let guard = Self {
            inner: ManuallyDrop::new(ratatui::Terminal::new(backend)?),
            has_mouse: false,
        };
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen)?;
        // Older Windows consoles lack it.
        execute!(io::stdout(), EnableBracketedPaste).ok();
        Ok(guard)
    }

    pub fn capture_mouse(&mut self, is_wanted: bool) -> io::Result<()> {
        if is_wanted == self.has_mouse {
            return Ok(());
        }
        self.has_mouse = is_wanted;
        if is_wanted {
            execute!(io::stdout(), EnableMouseCapture)
        } else {
            execute!(io::stdout(), DisableMouseCapture)
        }
    }

    /// Puts text on the clipboard by OSC 52, which also works over SSH.
    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        write!(
            io::stdout(),
            "\x1b]52;c;{}\x07",
            BASE64_STANDARD.encode(text)
        )
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        self.inner.draw(draw)?;
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

/// Only for the main thread: a job that panics is reported in the console, which goes on.
fn restore_on_panic() {
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        tracing::error!("{panic}");
        if std::thread::current().name() == Some("main") {
            restore();
            usual_hook(panic);
        }
    }));
}

/// Tries every step, whatever became of the one before.
fn restore() {
    execute!(io::stdout(), DisableMouseCapture).ok();
    execute!(io::stdout(), DisableBracketedPaste).ok();
    execute!(io::stdout(), LeaveAlternateScreen, cursor::Show).ok();
    terminal::disable_raw_mode().ok();
}
