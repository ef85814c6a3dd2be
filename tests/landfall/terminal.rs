//! The real binary in a pseudo-terminal. These wait for text, never for time.

use crate::site::{ID_AND_N, Site, wait_for};
use portable_pty::{CommandBuilder, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::process::Command;
use std::sync::{Arc, Mutex};

const ROWS: u16 = 24;
const COLUMNS: u16 = 80;

struct Terminal {
    child: Box<dyn portable_pty::Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    screen: Arc<Mutex<vt100::Parser>>,
}

impl Terminal {
    fn open(site: &Site) -> Self {
        let size = PtySize {
            rows: ROWS,
            cols: COLUMNS,
            ..PtySize::default()
        };
        let pty = native_pty_system().openpty(size).unwrap();
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_landfall"));
        command.cwd(site.path(""));
        let child = pty.slave.spawn_command(command).unwrap();

        let parser = vt100::Parser::new(ROWS.try_into().unwrap(), COLUMNS.try_into().unwrap(), 0);
        let screen = Arc::new(Mutex::new(parser));
        let output = pty.master.try_clone_reader().unwrap();
        std::thread::spawn({
            let screen = screen.clone();
            move || copy_to_screen(output, &screen)
        });
        let keyboard = pty.master.take_writer().unwrap();
        Self {
            child,
            keyboard,
            screen,
        }
    }

    fn wait_for(&mut self, words: &str) -> &mut Self {
        wait_for(words, || {
            let parser = self.screen.lock().unwrap();
            parser.screen().contents().contains(words)
        });
        self
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    fn check_ends_restored(&mut self) {
        assert!(self.child.wait().unwrap().success());
        wait_for("the terminal to be given back", || {
            let parser = self.screen.lock().unwrap();
            let screen = parser.screen();
            !screen.alternate_screen()
                && !screen.hide_cursor()
                && !screen.bracketed_paste()
                && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
        });
    }
}

fn copy_to_screen(mut output: impl Read, screen: &Mutex<vt100::Parser>) {
    let mut buffer = [0; 4096];
    while let Ok(length @ 1..) = output.read(&mut buffer) {
        screen.lock().unwrap().process(&buffer[..length]);
    }
}

fn check_signal_gives_the_terminal_back(signal: &str) {
    let site = Site::new();
    let mut terminal = Terminal::open(&site);
    terminal.wait_for("Nothing is waiting");
    let kill = format!("kill -{signal} {}", terminal.child.process_id().unwrap());
    let status = Command::new("sh").args(["-c", &kill]).status().unwrap();
    assert!(status.success());
    terminal.check_ends_restored();
}

#[test]
fn a_file_lands_and_goes_from_the_list_to_the_archive() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    let mut terminal = Terminal::open(&site);
    terminal.wait_for("Nothing is waiting");
    site.land("data.csv", "id,n\n1,5\n2,x\n");
    terminal.wait_for("1 would be rejected").press("s");
    terminal
        .wait_for("2 read = 1 staged + 1 rejected")
        .press("c");
    terminal.wait_for("adds 1 row; 1 rejected").press("y");
    terminal.wait_for("data.csv committed").press("q");
    terminal.check_ends_restored();
    assert_eq!(site.data("id, n"), ["1|5"]);
    assert_eq!(site.archived(), ["data.csv", "data.load-1.rejects.csv"]);
}

#[test]
fn a_request_to_terminate_gives_the_terminal_back() {
    check_signal_gives_the_terminal_back("TERM");
}

#[test]
fn a_hangup_gives_the_terminal_back() {
    check_signal_gives_the_terminal_back("HUP");
}
