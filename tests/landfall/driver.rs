//! Drives the console by keys, on a screen in memory.

use crossterm::event::{Event as Input, KeyCode, KeyEvent, KeyModifiers};
use landfall::config::Config;
use landfall::console::{App, Event};
use ratatui::{Terminal, backend::TestBackend};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

pub struct Console {
    pub app: App,
    events: UnboundedReceiver<Event>,
    pub terminal: Terminal<TestBackend>,
}

impl Console {
    pub fn open(config: Config) -> Self {
        Self::sized(config, 80, 24, false)
    }

    pub fn sized(config: Config, width: u16, height: u16, monochrome: bool) -> Self {
        let (sender, events) = unbounded_channel();
        let mut console = Self {
            app: App::new(config, None, sender, monochrome),
            events,
            terminal: Terminal::new(TestBackend::new(width, height)).unwrap(),
        };
        console.settle();
        console
    }

    /// Lets every background job end.
    fn settle(&mut self) {
        loop {
            self.terminal.draw(|frame| self.app.draw(frame)).unwrap();
            if self.app.is_idle() {
                return;
            }
            self.app.handle(self.events.blocking_recv().unwrap());
        }
    }

    pub fn send(&mut self, input: Input) -> &mut Self {
        self.app.handle(Event::Input(input));
        self.settle();
        self
    }

    /// Keys by their names, with spaces between them.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.split(' ') {
            let named = [
                KeyCode::Enter,
                KeyCode::Esc,
                KeyCode::Tab,
                KeyCode::Up,
                KeyCode::Down,
                KeyCode::Left,
                KeyCode::Right,
                KeyCode::Home,
                KeyCode::End,
                KeyCode::PageUp,
                KeyCode::PageDown,
            ];
            self.send(Input::Key(
                match (
                    named.into_iter().find(|code| format!("{code:?}") == key),
                    key.strip_prefix("Ctrl-"),
                ) {
                    (Some(code), _) => code.into(),
                    _ if key == "Shift-Tab" => KeyCode::BackTab.into(),
                    (_, Some(letter)) => KeyEvent::new(
                        KeyCode::Char(letter.to_lowercase().parse().unwrap()),
                        KeyModifiers::CONTROL,
                    ),
                    _ => KeyCode::Char(if key == "Space" {
                        ' '
                    } else {
                        key.parse().unwrap()
                    })
                    .into(),
                },
            ));
        }
        self
    }

    /// Pastes an answer and enters it.
    pub fn answer(&mut self, text: &str) -> &mut Self {
        self.send(Input::Paste(text.into())).press("Enter")
    }

    pub fn refresh(&mut self) -> &mut Self {
        self.app.refresh();
        self.settle();
        self
    }

    pub fn screen(&self) -> String {
        let buffer = self.terminal.backend().buffer();
        buffer
            .content
            .chunks(buffer.area.width.into())
            .map(|row| {
                row.iter()
                    .map(|cell| cell.symbol())
                    .collect::<String>()
                    .trim_end()
                    .to_owned()
                    + "\n"
            })
            .collect()
    }

    #[track_caller]
    pub fn shows(&mut self, words: &str) -> &mut Self {
        assert!(
            self.screen().contains(words),
            "no {words:?} on\n{}",
            self.screen()
        );
        self
    }

    #[track_caller]
    pub fn lacks(&mut self, words: &str) -> &mut Self {
        assert!(
            !self.screen().contains(words),
            "{words:?} on\n{}",
            self.screen()
        );
        self
    }
}
