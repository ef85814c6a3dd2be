//! Drives the console by keys, on a screen in memory.
//!
//! After each input the driver lets every job end, so that a test never waits for time. A test of
//! late replies has a lane's replies held back, and delivers them when and in the order it likes.

use crate::site::Site;
use crossbeam_channel::Receiver;
use crossterm::event::{Event as Input, KeyCode, KeyEvent, KeyModifiers};
use landfall::config::Config;
use landfall::console::{App, Envelope, Event, Lane};
use ratatui::buffer::Buffer;
use ratatui::{Terminal, backend::TestBackend};
use std::cmp::Reverse;
use std::time::Duration;

/// A job that is silent for this long is taken to hang.
const PATIENCE: Duration = Duration::from_secs(300);

pub struct Console {
    pub app: App,
    events: Receiver<Event>,
    terminal: Terminal<TestBackend>,
    held_lanes: Vec<Lane>,
    /// Oldest first.
    held: Vec<Envelope>,
}

impl Console {
    pub fn open(config: Config) -> Self {
        Self::holding(config, &[])
    }

    /// Writes the demo into the site's folder `demo`, and opens it.
    pub fn demo(site: &Site) -> Self {
        Self::open(landfall::demo::write(&site.path("demo")).unwrap())
    }

    /// Holds back the replies of these lanes from the start.
    pub fn holding(config: Config, lanes: &[Lane]) -> Self {
        Self::start(config, TestBackend::new(80, 24), false, lanes)
    }

    pub fn monochrome(config: Config, width: u16, height: u16) -> Self {
        Self::start(config, TestBackend::new(width, height), true, &[])
    }

    pub fn send(&mut self, input: Input) -> &mut Self {
        self.app.handle(Event::Input(input));
        self.settle()
    }

    /// Keys by their names, with spaces between them.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for name in keys.split(' ') {
            self.send(Input::Key(key_named(name)));
        }
        self
    }

    /// For a key that starts a job which will not end by itself.
    #[cfg(unix)]
    pub fn press_without_waiting(&mut self, name: &str) -> &mut Self {
        self.app.handle(Event::Input(Input::Key(key_named(name))));
        self
    }

    pub fn paste(&mut self, text: &str) -> &mut Self {
        self.send(Input::Paste(text.into()))
    }

    /// Pastes an answer and enters it.
    pub fn answer(&mut self, text: &str) -> &mut Self {
        self.paste(text).press("Enter")
    }

    pub fn refresh(&mut self) -> &mut Self {
        self.app.refresh();
        self.settle()
    }

    /// The lane's jobs go on running, but the console does not hear of them until they are delivered.
    pub fn hold(&mut self, lane: Lane) -> &mut Self {
        self.held_lanes.push(lane);
        self
    }

    /// Delivers all that was held, in the order in which it came, and holds nothing more.
    pub fn deliver(&mut self) -> &mut Self {
        assert!(!self.held.is_empty(), "no reply was held");
        self.held_lanes.clear();
        for envelope in std::mem::take(&mut self.held) {
            self.app.handle(Event::Reply(envelope));
        }
        self.settle()
    }

    /// The same, but each job's replies come after those of every later job.
    pub fn deliver_newest_first(&mut self) -> &mut Self {
        self.held
            .sort_by_key(|envelope| Reverse(envelope.ticket.revision));
        self.deliver()
    }

    /// Lets every job end, and draws after each reply.
    pub fn settle(&mut self) -> &mut Self {
        loop {
            self.terminal.draw(|frame| self.app.draw(frame)).unwrap();
            let ended_unheard = self.held.iter().filter(|envelope| envelope.is_last).count();
            if self.app.unfinished_jobs() == ended_unheard {
                return self;
            }
            match self.events.recv_timeout(PATIENCE).expect("a job hangs") {
                Event::Reply(envelope) if self.held_lanes.contains(&envelope.ticket.lane) => {
                    self.held.push(envelope);
                }
                event => {
                    self.app.handle(event);
                }
            }
        }
    }

    pub fn buffer(&self) -> &Buffer {
        self.terminal.backend().buffer()
    }

    pub fn screen(&self) -> String {
        let buffer = self.buffer();
        let mut screen = String::new();
        for row in buffer.content.chunks(buffer.area.width.into()) {
            let line: String = row.iter().map(|cell| cell.symbol()).collect();
            screen += line.trim_end();
            screen.push('\n');
        }
        screen
    }

    #[track_caller]
    pub fn shows(&mut self, words: &str) -> &mut Self {
        let screen = self.screen();
        assert!(screen.contains(words), "no {words:?} on\n{screen}");
        self
    }

    #[track_caller]
    pub fn lacks(&mut self, words: &str) -> &mut Self {
        let screen = self.screen();
        assert!(!screen.contains(words), "{words:?} on\n{screen}");
        self
    }

    fn start(config: Config, backend: TestBackend, monochrome: bool, held_lanes: &[Lane]) -> Self {
        let (sender, events) = crossbeam_channel::unbounded();
        let mut console = Self {
            app: App::new(config, None, sender, monochrome),
            events,
            terminal: Terminal::new(backend).unwrap(),
            held_lanes: held_lanes.to_vec(),
            held: Vec::new(),
        };
        console.settle();
        console
    }
}

fn key_named(name: &str) -> KeyEvent {
    if let Some(letter) = name.strip_prefix("Ctrl-") {
        let letter = letter.to_lowercase().parse().unwrap();
        return KeyEvent::new(KeyCode::Char(letter), KeyModifiers::CONTROL);
    }
    let code = match name {
        "Enter" => KeyCode::Enter,
        "Esc" => KeyCode::Esc,
        "Tab" => KeyCode::Tab,
        "Shift-Tab" => KeyCode::BackTab,
        "Space" => KeyCode::Char(' '),
        "Up" => KeyCode::Up,
        "Down" => KeyCode::Down,
        "Left" => KeyCode::Left,
        "Right" => KeyCode::Right,
        "Home" => KeyCode::Home,
        "End" => KeyCode::End,
        "PageUp" => KeyCode::PageUp,
        "PageDown" => KeyCode::PageDown,
        character => KeyCode::Char(character.parse().unwrap()),
    };
    code.into()
}
