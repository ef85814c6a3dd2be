//! The real binary in a pseudo-terminal. These wait for text, never for time.

use crate::site::{ID_AND_N, Site, wait_for};
use portable_pty::{CommandBuilder, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::sync::{Arc, Mutex};

struct Terminal {
    child: Box<dyn portable_pty::Child + Send + Sync>,
    keys: Box<dyn Write + Send>,
    screen: Arc<Mutex<vt100::Parser>>,
}

impl Terminal {
    fn open(site: &Site) -> Self {
        let pair = native_pty_system()
            .openpty(PtySize {
                rows: 24,
                cols: 80,
                ..PtySize::default()
            })
            .unwrap();
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_landfall"));
        command.cwd(site.path(""));
        let (child, screen) = (
            pair.slave.spawn_command(command).unwrap(),
            Arc::new(Mutex::new(vt100::Parser::new(
                24.try_into().unwrap(),
                80.try_into().unwrap(),
                0,
            ))),
        );
        let (mut output, shared) = (pair.master.try_clone_reader().unwrap(), screen.clone());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut buffer) {
                shared.lock().unwrap().process(&buffer[..length]);
            }
        });
        Self {
            child,
            keys: pair.master.take_writer().unwrap(),
            screen,
        }
    }

    fn after(&mut self, words: &str, keys: &str) -> &mut Self {
        wait_for(words, || {
            self.screen
                .lock()
                .unwrap()
                .screen()
                .contents()
                .contains(words)
        });
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn ends_restored(&mut self) {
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

#[test]
fn a_file_lands_and_goes_from_the_list_to_the_archive() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    let mut terminal = Terminal::open(&site);
    terminal.after("Nothing is waiting", "");
    site.land("data.csv", "id,n\n1,5\n2,x\n");
    terminal
        .after("1 would be rejected", "s")
        .after("2 read = 1 staged + 1 rejected", "c")
        .after("adds 1 row; 1 rejected", "y")
        .after("data.csv committed", "q")
        .ends_restored();
    assert_eq!(
        (site.data("id, n"), site.archived()),
        (
            vec!["1|5".to_owned()],
            vec!["data.csv".to_owned(), "data.load-1.rejects.csv".to_owned()]
        )
    );
}

#[test]
fn a_signal_gives_the_terminal_back() {
    for name in ["TERM", "HUP"] {
        let site = Site::new();
        let mut terminal = Terminal::open(&site);
        let id = terminal
            .after("Nothing is waiting", "")
            .child
            .process_id()
            .unwrap();
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &format!("kill -{name} {id}")])
                .status()
                .unwrap()
                .success()
        );
        terminal.ends_restored();
    }
}
