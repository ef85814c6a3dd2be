//! Takes over the terminal, and gives it back on every way out.

use super::App;
use base64::{Engine, prelude::BASE64_STANDARD};
use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::prelude::{CrosstermBackend, Terminal};
use std::io::{self, BufWriter, Stdout, Write};
use std::mem::ManuallyDrop;

pub(super) struct Screen {
    /// Its own drop prints when it fails, which panics once the terminal has been closed.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    has_mouse: bool,
}

impl Screen {
    pub fn open() -> io::Result<Self> {
        let usual = std::panic::take_hook();
        // A lane that panics reports it in the console, and the console goes on.
        std::panic::set_hook(Box::new(move |panic| {
            tracing::error!("{panic}");
            if std::thread::current().name() == Some("main") {
                restore();
                usual(panic);
            }
        }));
        let terminal = ManuallyDrop::new(Terminal::new(CrosstermBackend::new(
            BufWriter::with_capacity(1 << 16, io::stdout()),
        ))?);
        let screen = Self {
            terminal,
            has_mouse: false,
        };
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen)?;
        // Older Windows consoles lack it.
        _ = execute!(io::stdout(), EnableBracketedPaste);
        Ok(screen)
    }

    pub fn show(&mut self, app: &mut App) -> io::Result<()> {
        if app.wants_mouse != self.has_mouse {
            self.has_mouse = app.wants_mouse;
            if self.has_mouse {
                execute!(io::stdout(), EnableMouseCapture)
            } else {
                execute!(io::stdout(), DisableMouseCapture)
            }?;
        }
        if let Some(text) = app.clipboard.take() {
            write!(
                io::stdout(),
                "\x1b]52;c;{}\x07",
                BASE64_STANDARD.encode(text)
            )?;
        }
        self.terminal.draw(|frame| app.draw(frame)).map(drop)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    _ = execute!(io::stdout(), DisableMouseCapture);
    _ = execute!(io::stdout(), DisableBracketedPaste);
    _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
    _ = terminal::disable_raw_mode();
}
