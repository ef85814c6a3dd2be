//! The console's flows, key by key.

use crate::driver::Console;
use crate::site::{ID_AND_N, Site, numbered, on_both};
use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use landfall::config::Config;

fn demo(site: &Site) -> Config {
    landfall::demo::write(&site.path("demo")).unwrap()
}

#[test]
fn five_thousand_bad_cells_become_a_clean_commit_in_six_keys() {
    let site = Site::new();
    let mut console = Console::open(demo(&site));
    insta::assert_snapshot!("files", console.press("j j j j j j").screen());
    insta::assert_snapshot!("groups", console.press("s").screen());
    insta::assert_snapshot!("cells", console.press("Enter End").screen());
    insta::assert_snapshot!("commit", console.press("Esc f f f c").screen());
    console
        .press("y")
        .shows("committed: 12,480 rows into orders")
        .shows("17 files");
    assert!(!site.read("demo/control.toml").contains("n/a"));
}

#[test]
fn drift_is_accepted_key_by_key_and_saved_with_the_comments() {
    let site = Site::new();
    let mut console = Console::open(demo(&site));
    insta::assert_snapshot!("mapping", console.press("j Enter").screen());
    console
        .press("a a")
        .lacks("renamed?")
        .press("u")
        .shows("+ new")
        .press("U w")
        .shows("Saved customers")
        .press("s c")
        .shows("inserts 6")
        .press("y");
    let control = site.read("demo/control.toml");
    assert!(
        control.contains("from = [\"post_code\", \"Postal Code\"]")
            && control.contains("# Merged by key.")
            && control.contains("\"Segment\""),
        "{control}"
    );
}

on_both!(an_unmatched_file_is_drafted_mapped_and_loaded);
fn an_unmatched_file_is_drafted_mapped_and_loaded(site: &Site) {
    site.land("data_1.csv", "No.,Seen,Size\n1,Mar-26,4.5\n2,Apr-26,\n");
    let mut console = Console::open(site.config());
    console
        .shows("d drafts an")
        .press("s")
        .shows("no entry yet")
        .press("d r")
        .answer("id")
        .press("n j @")
        .shows("Errors 2");
    console
        .press("f")
        .send(Event::Paste("%b-%y".into()))
        .shows("Every cell fits.")
        .press("Enter j t")
        .send(Event::Paste("int".into()))
        .shows("1 cell would fail");
    console.press("Esc % s c y").shows("Nothing is waiting");
    assert_eq!(
        site.data("id, Seen, Size"),
        ["1|2026-03-01|4.5", "2|2026-04-01|NULL"]
    );
    assert!(
        site.read("control.toml")
            .contains("{ name = \"id\", type = \"int\", nullable = false, from = \"No\" }")
    );
}

on_both!(a_correction_outlives_restaging_and_reloading_and_leaves_the_file_alone);
fn a_correction_outlives_restaging_and_reloading_and_leaves_the_file_alone(site: &Site) {
    site.entry(ID_AND_N, "");
    site.land("data.csv", "id,n\n1,4O\n2,6\n");
    let mut console = Console::open(site.config());
    console
        .press("s Enter y")
        .shows("Copied 4O")
        .press("e")
        .answer("forty")
        .shows("not a whole number")
        .press("Esc e")
        .answer("40")
        .press("s c")
        .shows("1 correction")
        .press("y 2");
    console
        .shows("\"4O\" corrected to \"40\"")
        .press("r")
        .shows("replaces 2 rows with 2")
        .press("c y");
    assert_eq!(
        (site.data("n, etl_load_id"), site.archive()),
        (
            vec!["40|4".to_owned(), "6|4".to_owned()],
            vec![("data.csv".into(), "id,n\n1,4O\n2,6\n".into())]
        )
    );
    console
        .press("2 u")
        .shows("Removes the 2 rows")
        .press("y")
        .shows("undone");
    assert_eq!(site.data("n"), [""; 0]);
}

on_both!(a_fix_that_alters_the_table_shows_the_statement_first);
fn a_fix_that_alters_the_table_shows_the_statement_first(site: &Site) {
    site.sql(
        "CREATE TABLE data (id int, tag nvarchar(3) NOT NULL); INSERT INTO data VALUES (1, 'abc')",
    );
    site.entry(&["id int", "tag nvarchar(3)"], "");
    site.land("data.csv", "id,tag\n2,abcdef\n");
    let mut console = Console::open(site.config());
    console
        .press("s")
        .shows("widen to nvarchar(20): fixes 1")
        .press("F")
        .shows("has to change too")
        .shows("nvarchar(20)")
        .press("y c y");
    site.load("data_2.csv", "id,tag\n3,abcdefghij\n");
    assert_eq!(site.data("tag"), ["abc", "abcdef", "abcdefghij"]);
}

on_both!(a_colleague_commits_what_was_staged_with_a_fix_for_one_load);
fn a_colleague_commits_what_was_staged_with_a_fix_for_one_load(site: &Site) {
    site.entry(ID_AND_N, "");
    site.land("data.csv", "id,n\n1,n/a\n");
    Console::open(site.config())
        .press("s f")
        .shows("this load only");
    Console::open(site.config())
        .shows("this load only")
        .lacks("✗")
        .press("c y");
    assert_eq!(site.data("id, n"), ["1|NULL"]);
}

#[test]
fn an_ambiguity_is_asked_once_and_the_answer_is_saved() {
    let site = Site::new();
    site.entry(&["d date"], "");
    site.land("data.csv", "d\n04/07/2031\n");
    Console::open(site.config())
        .press("s")
        .shows("4 Jul 2031")
        .shows("7 Apr 2031")
        .press("Down Enter c y");
    assert!(
        site.data("d") == ["2031-04-07"]
            && site.read("control.toml").contains("date_order = \"mdy\"")
    );
}

#[test]
fn holds_and_oddities_are_shown_before_the_commit() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.load("data_1.csv", numbered(0..400));
    site.land("data_1.csv", "id,n\n1,\n");
    let mut console = Console::open(site.config());
    console
        .press("s")
        .shows("1 row where recent files had about 400")
        .shows("n is 100% empty")
        .press("c")
        .shows("Take the place of load 1")
        .press("Enter c")
        .shows("replaces 400 rows with 1");
    console.press("Enter c x").shows("y commit").press("n");
    assert_eq!(site.data("COUNT(*)"), ["400"]);
    console.press("x y").shows("Discarded load 3");
    assert_eq!(site.landing(), ["data_1.csv"]);
}

#[test]
fn the_preview_goes_anywhere_in_a_large_file() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.land(
        "data.csv",
        numbered(0..120_000).replace("\n90000,1\n", "\n90000,oops\n"),
    );
    let mut console = Console::open(site.config());
    console
        .press("Enter End")
        .shows(">120,001  119999")
        .press("Home ]")
        .shows("not a whole number: oops")
        .press("Enter")
        .shows("Line 90,002")
        .press("Esc L")
        .answer("50,000");
    console
        .shows(">50,000  49998")
        .press(&["PageUp"; 40].join(" "))
        .shows(">49,520")
        .press("/")
        .answer("117777")
        .shows(">117,779")
        .press("Y");
    assert_eq!(console.app.copied(), Some("117777,2"));
}

#[test]
fn a_thousand_columns_can_be_frozen_hidden_and_resized() {
    let site = Site::new();
    let line = |cell: fn(u32) -> String| (0..1000).map(cell).collect::<Vec<_>>().join(",") + "\n";
    site.land(
        "wide.csv",
        line(|column| format!("名前{column}")) + &line(|column| format!("{}", column * 7)),
    );
    let mut console = Console::open(site.config());
    console
        .press("Enter z /")
        .answer("6993")
        .shows("1000/1000")
        .shows(" 0    │")
        .press("-")
        .lacks("6993")
        .shows("1 hidden")
        .press("+ l")
        .shows("6993")
        .press("< d s c y")
        .shows("1 row into wide");
}

#[test]
fn files_are_filtered_marked_given_entries_set_aside_and_opened_from_elsewhere() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    [
        ("data_1.csv", 1),
        ("data_2.csv", 2),
        ("data_3.csv", 3),
        ("misnamed.csv", 4),
        ("stray.csv", 5),
    ]
    .into_iter()
    .for_each(|(name, id)| site.land(name, numbered(id..id + 1)));
    site.write("data_late.csv", numbered(6..7));
    let mut console = Console::open(site.config());
    console
        .press("/")
        .answer("unmatched")
        .shows("2 files")
        .press("e Enter s c y a y Esc")
        .shows("3 files");
    console
        .press("g Space Space s")
        .shows("2 files staged")
        .press("S C")
        .shows("Commit 3 loads")
        .press("y o")
        .answer(site.path("data_late.csv").to_str().unwrap())
        .press("s c y");
    assert_eq!(
        (
            site.data("id").concat().as_str(),
            site.path("landing/aside/stray.csv").exists()
        ),
        ("12346", true)
    );
    console
        .press("2 /")
        .answer("misnamed")
        .shows("1 load")
        .press("3")
        .shows("control file");
}

#[test]
fn structure_is_overridden_with_the_preview_following() {
    let site = Site::new();
    site.land("data.txt", "a,b;c\n1,2;3\n");
    site.land("fixed.txt", "001Bolt\n002Nut\n");
    let mut console = Console::open(site.config());
    console
        .press("Enter Shift-Tab Shift-Tab")
        .shows("it splits 2 of 2")
        .press("Enter")
        .answer(";")
        .shows("stated")
        .press("Tab Tab")
        .shows("a,b  c");
    console
        .press("E")
        .shows("delimiter = \";\"")
        .send(Event::Paste("\nheadr = true".into()))
        .press("Ctrl-S")
        .shows("did you mean `header`")
        .press("Esc");
    console.press("Esc j Enter Tab Tab Tab l l l | s c y");
    assert_eq!(
        site.rows("SELECT column1, column2 FROM fixed"),
        ["001|Bolt", "002|Nut"]
    );
}

#[test]
fn saving_never_overwrites_a_colleagues_edit() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.land("data.csv", numbered(0..1));
    let mut console = Console::open(site.config());
    console.press("Enter %");
    site.entry(ID_AND_N, "keep_raw = true");
    console
        .refresh()
        .press("w")
        .shows("nothing was saved")
        .press("q")
        .shows("neither saved nor staged");
    assert!(site.read("control.toml").contains("keep_raw") && !console.app.has_quit());
}

#[test]
fn errors_are_exported_and_versions_switched() {
    let site = Site::new();
    let mut console = Console::open(demo(&site));
    console
        .press("/")
        .answer("returns")
        .press("s o")
        .answer(site.path("errors.csv").to_str().unwrap())
        .shows("Wrote");
    assert_eq!(site.read("errors.csv").lines().count(), 4);
    console
        .press("3 End")
        .shows("control table 2.9")
        .press("v Down Enter")
        .shows("control table 2.8");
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
    console
        .lacks("s stage")
        .press("s")
        .shows("--read-only")
        .press("Enter Tab Tab f w")
        .shows("--read-only");
    assert_eq!(site.path("").read_dir().unwrap().count(), 3);
}

#[test]
fn the_console_works_while_the_server_is_down() {
    let site = Site::new();
    let port = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port();
    site.write(
        "landfall.toml",
        format!("[target]\nsql_server = \"Server=127.0.0.1,{port};User ID=loader\""),
    );
    site.entry(ID_AND_N, "");
    site.land("data.csv", "id,n\n1,oops\n");
    Console::open(site.config())
        .shows("Password for loader")
        .send(Event::Paste("hunter2".into()))
        .lacks("hunter2")
        .press("Enter")
        .shows("offline")
        .shows("✗ oops")
        .press("s")
        .shows("cannot connect");
}

#[test]
fn the_first_run_writes_a_configuration() {
    let site = Site::new();
    std::fs::remove_file(site.path("landfall.toml")).unwrap();
    let nothing = Config {
        landing: site.path("none"),
        control: site.path("control.toml"),
        keep_files: true,
        ..Config::default()
    };
    Console::open(nothing)
        .shows("Welcome")
        .answer("inbox")
        .press("Enter Ctrl-U")
        .answer("x")
        .shows("Key=Value")
        .press("Esc I")
        .answer("inbox")
        .press("Down Enter")
        .shows("Wrote landfall.toml");
    assert!(site.config().landing.ends_with("inbox") && site.path("inbox").is_dir());
}

#[test]
fn mouse_palette_help_and_windows_keys() {
    let site = Site::new();
    let mut console = Console::open(demo(&site));
    let click = |column, row| {
        Event::Mouse(MouseEvent {
            kind: MouseEventKind::Down(MouseButton::Left),
            column,
            row,
            modifiers: KeyModifiers::NONE,
        })
    };
    console
        .send(click(5, 7))
        .shows("> LLD01")
        .send(click(43, 11))
        .shows("CREATE TABLE")
        .press(":")
        .answer("history")
        .shows("No loads yet");
    let key = |character, modifiers, kind| {
        Event::Key(KeyEvent::new_with_kind(
            KeyCode::Char(character),
            modifiers,
            kind,
        ))
    };
    console
        .send(key('?', KeyModifiers::SHIFT, KeyEventKind::Press))
        .send(key('?', KeyModifiers::SHIFT, KeyEventKind::Release))
        .shows("Remove the load's rows");
    console
        .press("Esc /")
        .send(key(
            '@',
            KeyModifiers::CONTROL | KeyModifiers::ALT,
            KeyEventKind::Press,
        ))
        .shows("filter: @");
}

#[test]
fn no_key_at_any_size_breaks_the_screen_or_colours_it_under_no_color() {
    let site = Site::new();
    site.entry(&["id int", "n nvarchar(2)"], "");
    site.land(
        "data_水.csv",
        "id,n,\x1b[2J\n1,水水水,x\nx,\"\t\n\",\n\"open\n",
    );
    site.land("empty.csv", "");
    let keys: Vec<&str> = landfall::console::keys::BINDINGS
        .iter()
        .map(|binding| binding.key())
        .filter(|key| !matches!(*key, "q" | "Ctrl-C" | "o" | "a"))
        .chain(["Esc"; 25])
        .chain(["Tab"; 9])
        .collect();
    let mut random = fastrand::Rng::with_seed(2027);
    for (width, height) in [(20, 5), (40, 12), (80, 24), (200, 50)] {
        let mut console = Console::sized(site.config(), width, height, true);
        for _ in 0..400 {
            console
                .press(keys[random.usize(..keys.len())])
                .lacks("\x1b")
                .lacks("failed inside");
            assert!(
                console
                    .terminal
                    .backend()
                    .buffer()
                    .content
                    .iter()
                    .all(|cell| cell.fg == ratatui::style::Color::Reset)
            );
        }
    }
}
