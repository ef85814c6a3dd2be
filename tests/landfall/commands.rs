//! What the commands print, and their exit statuses.

use crate::site::{ID_AND_N, Site, numbered};
use serde_json::{Value, json};

fn objects(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn looking_creates_nothing() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.land("data.csv", "Export\nid;n\n1;\"a;b\"\n");
    let inspected = &objects(&site.run("inspect landing/data.csv --json", 0))[0];
    assert_eq!(
        [
            &inspected["delimiter"],
            &inspected["quote"],
            &inspected["header"],
            &inspected["columns"][1]["name"]
        ],
        [&json!(";"), &json!("\""), &json!(true), &json!("n")]
    );
    assert_eq!(site.run("preview data.csv --all --csv", 0), "id,n\n1,a;b\n");
    assert_eq!(objects(&site.run("scan --json", 0))[0]["state"], "ready");
    site.says("check", 1, "n, 1 cell: not a whole number, from line 3");
    site.says("sql data.csv", 0, "RENAME TO \"data\"");
    site.says(
        "draft data.csv",
        0,
        "{ name = \"n\", type = \"nvarchar(20)\" }",
    );
    site.says("history", 0, "No loads yet");
    site.says("doctor", 0, "1 entry is valid");
    site.says("load --read-only", 2, "--read-only");
    assert_eq!(site.path("").read_dir().unwrap().count(), 3);
}

#[test]
fn one_bad_file_changes_the_status_and_not_the_run() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    [
        ("data_10.csv", "id,n\n3,7\n"),
        ("data_2.csv", "id,n\nx,6\n"),
        ("other.csv", "a\n1\n"),
    ]
    .into_iter()
    .for_each(|(name, content)| site.land(name, content));
    let reports: Vec<_> = objects(&site.run("load --json", 1))
        .iter()
        .map(|report| {
            format!(
                "{} {} {}",
                report["file"], report["outcome"], report["load"]
            )
        })
        .collect();
    assert_eq!(
        reports,
        [
            "\"data_2.csv\" \"held\" 1",
            "\"data_10.csv\" \"committed\" 2",
            "\"other.csv\" \"unmatched\" null"
        ]
    );
    site.run("load", 1);
    site.run("discard 1", 0);
    assert_eq!(
        objects(&site.run("history --json", 0))
            .iter()
            .map(|load| load["state"].clone())
            .collect::<Vec<_>>(),
        ["discarded", "committed"]
    );
    assert_eq!(site.landing(), ["data_2.csv", "other.csv"]);
}

#[test]
fn what_cannot_run_exits_2() {
    let site = Site::new();
    site.says("lod", 2, "did you mean `load`");
    site.says("load nowhere.csv", 2, "nowhere.csv");
    site.entry(&["id intger"], "");
    site.says(
        "load",
        2,
        "control.toml:5: unknown type `intger`; did you mean `int`?",
    );
    site.entry(ID_AND_N, "");
    site.configure("landing = \"nowhere\"");
    site.says("load", 2, "nowhere");
    site.says("doctor", 2, "PROBLEM");
}

#[test]
fn a_cell_drives_no_terminal_and_no_spreadsheet() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.land("data.csv", "id,n\n1,\x1b]0;x\x07\u{9b}\n2,=1+1\n");
    let said = [
        ("load", 1),
        ("errors last", 0),
        ("errors last --json", 0),
        ("preview data.csv", 0),
        ("inspect data.csv", 0),
    ]
    .map(|(line, status)| site.run(line, status));
    assert!(!(said.concat() + &site.read("landfall.log")).contains(['\x1b', '\x07', '\u{9b}']));
    site.says("errors last --csv", 0, "\"'=1+1\"");
}

#[test]
fn init_writes_a_configuration_that_works_and_holds_no_password() {
    let site = Site::new();
    site.says("init", 2, "already there");
    std::fs::remove_file(site.path("landfall.toml")).unwrap();
    site.says(
        "init --sql-server Server=a;UID=b;Password=c",
        2,
        "leave the password out",
    );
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
        (1..3).for_each(|day| site.land(&format!("{feed}_{day}.csv"), numbered(day..day + 1)));
    }
    site.land("empty.csv", "");
    site.land("nuts.tsv", "name\tsize\nhex\t4\n");
    site.says(
        "load --draft",
        1,
        "11 committed with 11 rows; 1 for the operator",
    );
    let control = site.read("control.toml");
    assert!(
        control.starts_with("# Ours\n") && control.matches("\n\n[[entry]]").count() == 6,
        "{control}"
    );
    assert_eq!(
        (
            site.rows("SELECT id FROM nuts_2").len(),
            site.rows("SELECT name FROM nuts")
        ),
        (2, vec!["hex".to_owned()])
    );
}

#[test]
fn drafts_that_cannot_be_saved_hold_only_their_own_files() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    std::fs::create_dir(site.path(".control.toml.lock")).unwrap();
    ["data.csv", "new.csv"]
        .iter()
        .for_each(|name| site.land(name, numbered(0..2)));
    site.says("load --draft", 1, "held       new.csv");
    assert_eq!(
        (site.data("id").len(), site.landing()),
        (2, vec!["new.csv".to_owned()])
    );
}

#[test]
fn the_demo_loads_as_it_is_meant_to() {
    let site = Site::new();
    site.run("demo demo --no-console", 0);
    site.says("demo demo --no-console", 2, "not empty");
    let reports = objects(&site.run("load --draft --json --config demo/landfall.toml", 1));
    let held: Vec<_> = reports
        .iter()
        .filter(|report| report["outcome"] != "committed")
        .map(|report| report["file"].as_str().unwrap().split('_').next().unwrap())
        .collect();
    assert_eq!(
        (reports.len(), held),
        (
            18,
            vec!["customers", "orders", "prices", "returns", "visits"]
        )
    );
}

#[test]
fn completions_and_the_manual_page_are_printed() {
    let site = Site::new();
    site.says("completions bash", 0, "--accept-rejects");
    site.says("man", 0, ".TH landfall 1");
}
