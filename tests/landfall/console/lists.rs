//! The lists of files, loads and entries.

use crate::driver::Console;
use crate::site::{ID_AND_N, Site, entry_text, numbered};

/// Each file has one row, whose id is the file's place in `names`, counted from 1.
fn open_with(site: &Site, names: &[&str]) -> Console {
    site.entry(ID_AND_N, "");
    for (id, name) in (1..).zip(names) {
        site.land(name, numbered(id..id + 1));
    }
    Console::open(site.config())
}

#[test]
fn unmatched_files_are_found_by_the_filter_and_given_an_entry_or_set_aside() {
    let site = Site::new();
    let mut console = open_with(&site, &["data_1.csv", "misnamed.csv", "stray.csv"]);
    console.press("/").answer("unmatched").shows("2 files");
    console.press("e Enter s c y");
    assert_eq!(site.data("id"), ["2"]);
    console.press("a y Esc").shows("1 file").shows("data_1.csv");
    assert!(site.path("landing/aside/stray.csv").exists());
}

#[test]
fn marked_files_and_all_files_are_staged_and_committed_together() {
    let site = Site::new();
    let mut console = open_with(&site, &["data_1.csv", "data_2.csv", "data_3.csv"]);
    console.press("Space Space s").shows("2 files staged");
    console.press("S C").shows("Commit 3 loads");
    console.press("y").shows("3 files committed");
    assert_eq!(site.data("id"), ["1", "2", "3"]);
}

#[test]
fn a_file_is_opened_from_elsewhere() {
    let site = Site::new();
    let mut console = open_with(&site, &["data_1.csv"]);
    site.write("data_late.csv", numbered(6..7));
    let path = site.path("data_late.csv");
    console
        .press("o")
        .answer(path.to_str().unwrap())
        .press("s c y");
    assert_eq!(site.data("id"), ["6"]);
}

#[test]
fn loads_are_filtered() {
    let site = Site::new();
    let mut console = open_with(&site, &["data_north.csv", "data_south.csv"]);
    console.press("S C y 2").shows("2 loads");
    console.press("/").answer("north").shows("1 load");
}

#[test]
fn entries_say_where_they_are_from_and_the_control_tables_version_is_switched() {
    let site = Site::new();
    let mut console = Console::demo(&site);
    console.press("3").shows("control file");
    console.press("End").shows("control table 2.9");
    console.press("v Down Enter").shows("control table 2.8");
}

#[test]
fn an_entry_with_a_slip_is_shown_and_the_others_load() {
    let site = Site::new();
    let with_slip = entry_text("stock", ID_AND_N, "headr = true");
    site.write(
        "control.toml",
        entry_text("data", ID_AND_N, "") + &with_slip,
    );
    site.land("data.csv", numbered(0..1));
    let mut console = Console::open(site.config());
    console.shows("every cell fits").shows("headr");
    console.press("s c y 3").shows("has a slip").shows("headr");
    assert_eq!(site.data("id"), ["0"]);
}
