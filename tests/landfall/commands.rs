//! What the commands print, and their exit statuses.

use crate::site::{ID_AND_N, Site, numbered, text_of};
use serde_json::Value;

/// A file with a title, semicolons and one bad cell is waiting.
fn site_with_an_export() -> Site {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.land("data.csv", "Export\nid;n\n1;\"a;b\"\n");
    site
}

#[test]
fn inspect_gives_the_structure() {
    let site = site_with_an_export();
    let inspected = &site.json("inspect landing/data.csv", 0)[0];
    assert_eq!(inspected["delimiter"], ";");
    assert_eq!(inspected["quote"], "\"");
    assert_eq!(inspected["header"], true);
    assert_eq!(inspected["columns"][1]["name"], "n");
}

#[test]
fn looking_creates_nothing() {
    let site = site_with_an_export();
    site.run("inspect landing/data.csv", 0);
    assert_eq!(site.run("preview data.csv --all --csv", 0), "id,n\n1,a;b\n");
    assert_eq!(site.scan(), ["data.csv ready"]);
    site.says("check", 1, "n, 1 cell: not a whole number, from line 3");
    site.says("sql data.csv", 0, "RENAME TO \"data\"");
    site.says(
        "draft data.csv",
        0,
        r#"{ name = "n", type = "nvarchar(20)" }"#,
    );
    site.says("history", 0, "No loads yet");
    site.says("doctor", 0, "1 entry is valid");
    site.says("load --read-only", 2, "--read-only");

    let things = site.path("").read_dir().unwrap().count();
    assert_eq!(things, 3, "landing, landfall.toml and control.toml");
}

#[test]
fn one_bad_file_changes_the_status_and_not_the_run() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.land("data_10.csv", "id,n\n3,7\n");
    site.land("data_2.csv", "id,n\nx,6\n");
    site.land("other.csv", "a\n1\n");

    let reports = site.json("load", 1);
    let summaries: Vec<String> = reports.iter().map(file_outcome_and_load).collect();
    assert_eq!(
        summaries,
        [
            "data_2.csv held 1",
            "data_10.csv committed 2",
            "other.csv unmatched null"
        ]
    );

    site.run("load", 1);
    site.run("discard 1", 0);
    assert_eq!(site.states(), ["discarded", "committed"]);
    assert_eq!(site.landing(), ["data_2.csv", "other.csv"]);
}

fn file_outcome_and_load(report: &Value) -> String {
    let file = text_of(&report["file"]);
    let outcome = text_of(&report["outcome"]);
    format!("{file} {outcome} {}", report["load"])
}

#[test]
fn a_mistyped_command_or_file_exits_2() {
    let site = Site::new();
    site.says("lod", 2, "did you mean `load`");
    site.says("load nowhere.csv", 2, "nowhere.csv");
}

#[test]
fn a_slip_in_the_control_file_exits_2_and_names_its_line() {
    let site = Site::new();
    site.entry(&["id intger"], "");
    let words = "control.toml:5: unknown type `intger`; did you mean `int`?";
    site.says("load", 2, words);
}

#[test]
fn a_missing_landing_folder_exits_2() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.configure("landing = 'nowhere'");
    site.says("load", 2, "nowhere");
    site.says("doctor", 2, "PROBLEM");
}

#[test]
fn a_cell_drives_no_terminal_and_no_spreadsheet() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.land("data.csv", "id,n\n1,\x1b]0;x\x07\u{9b}\n2,=1+1\n");

    let mut said = site.run("load", 1);
    said += &site.run("errors last", 0);
    said += &site.run("errors last --json", 0);
    said += &site.run("preview data.csv", 0);
    said += &site.run("inspect data.csv", 0);
    said += &site.read("landfall.log");
    assert!(!said.contains(['\x1b', '\x07', '\u{9b}']), "{said:?}");
    site.says("errors last --csv", 0, "\"'=1+1\"");
}

#[test]
fn init_overwrites_no_configuration() {
    Site::new().says("init", 2, "already there");
}

#[test]
fn init_writes_a_configuration_that_works_and_holds_no_password() {
    let site = Site::new();
    std::fs::remove_file(site.path("landfall.toml")).unwrap();
    let with_a_password = "init --sql-server Server=a;UID=b;Password=c";
    site.says(with_a_password, 2, "leave the password out");

    site.run("init", 0);
    site.land("data_1.csv", numbered(0..3));
    site.land("data_2.csv", numbered(3..5));
    site.says("load --draft", 0, "2 committed with 5 rows");
    assert_eq!(site.read("control.toml").matches("[[entry]]").count(), 1);
}

#[test]
fn one_run_drafts_each_new_feed_once_and_keeps_their_tables_apart() {
    let site = Site::new();
    site.write("control.toml", "# Ours\n");
    for feed in ["bolts", "clamps", "hinges", "nuts", "plugs"] {
        site.land(&format!("{feed}_1.csv"), numbered(1..2));
        site.land(&format!("{feed}_2.csv"), numbered(2..3));
    }
    site.land("empty.csv", "");
    site.land("nuts.tsv", "name\tsize\nhex\t4\n");
    let summary = "11 committed with 11 rows; 1 for the operator";
    site.says("load --draft", 1, summary);

    let control = site.read("control.toml");
    assert!(control.starts_with("# Ours\n"), "{control}");
    assert_eq!(control.matches("\n\n[[entry]]").count(), 6, "{control}");
    assert_eq!(site.rows("SELECT id FROM nuts_2"), ["1", "2"]);
    assert_eq!(site.rows("SELECT name FROM nuts"), ["hex"]);
}

#[test]
fn drafts_that_cannot_be_saved_hold_only_their_own_files() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    std::fs::create_dir(site.path(".control.toml.lock")).unwrap();
    site.land("data.csv", numbered(0..2));
    site.land("new.csv", numbered(0..2));

    site.says("load --draft", 1, "held       new.csv");
    assert_eq!(site.data("id"), ["0", "1"]);
    assert_eq!(site.landing(), ["new.csv"]);
}

#[test]
fn the_demo_loads_as_it_is_meant_to() {
    let site = Site::new();
    site.run("demo demo --no-console", 0);
    site.says("demo demo --no-console", 2, "not empty");

    let reports = site.json("load --draft --config demo/landfall.toml", 1);
    let mut held_feeds = Vec::new();
    for report in &reports {
        if report["outcome"] != "committed" {
            let file = report["file"].as_str().unwrap();
            held_feeds.push(file.split('_').next().unwrap());
        }
    }
    assert_eq!(reports.len(), 18);
    assert_eq!(
        held_feeds,
        ["customers", "orders", "prices", "returns", "visits"]
    );
}

#[test]
fn completions_and_the_manual_page_are_printed() {
    let site = Site::new();
    site.says("completions bash", 0, "--accept-rejects");
    site.says("man", 0, ".TH landfall 1");
}
