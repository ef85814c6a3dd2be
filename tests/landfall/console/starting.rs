//! The console without a configuration, without a server, or without leave to write.

use crate::driver::Console;
use crate::site::{ID_AND_N, Site};
use landfall::config::Config;
use std::net::TcpListener;

/// The login has no password, and nothing listens on the port.
pub fn configure_a_server_that_is_down(site: &Site) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let connection = format!("Server=127.0.0.1,{port};User ID=loader");
    site.write(
        "landfall.toml",
        format!("[target]\nsql_server = \"{connection}\""),
    );
}

#[test]
fn read_only_looks_and_changes_nothing() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.land("data.csv", "id,n\n1,x\n");
    let mut console = Console::open(Config {
        read_only: true,
        ..site.config()
    });
    console.lacks("s stage");
    console.press("s").shows("--read-only");
    console.press("Enter Tab Tab f w").shows("--read-only");
    assert_eq!(site.path("").read_dir().unwrap().count(), 3);
}

#[test]
fn the_console_works_while_the_server_is_down() {
    let site = Site::new();
    configure_a_server_that_is_down(&site);
    site.entry(ID_AND_N, "");
    site.land("data.csv", "id,n\n1,oops\n");
    let mut console = Console::open(site.config());
    console.shows("Password for loader");
    console.paste("hunter2").lacks("hunter2");
    console.press("Enter").shows("offline").shows("✗ oops");
    console.press("s").shows("cannot connect");
}

#[test]
fn the_first_run_writes_a_configuration() {
    let site = Site::new();
    std::fs::remove_file(site.path("landfall.toml")).unwrap();
    let mut console = Console::open(Config {
        landing: site.path("none"),
        control: site.path("control.toml"),
        keep_files: true,
        ..Config::default()
    });
    console.shows("Welcome").answer("inbox");
    console.press("Enter Ctrl-U").answer("x").shows("Key=Value");
    console.press("Esc I").answer("inbox");
    console.press("Down Enter").shows("Wrote landfall.toml");
    assert!(site.config().landing.ends_with("inbox"));
    assert!(site.path("inbox").is_dir());
}
