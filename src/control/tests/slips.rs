//! What a slip in the control file stops, and what it does not.

use super::samples::{ORDERS, OnDisk, existing_table, orders};
use crate::control::{ControlFile, Entries, Entry, Match, file};
use crate::error::{Error, Result};
use std::path::Path;

/// Its header is on line 10 of `three_feeds`.
const STOCK: &str = r#"[[entry]]
match = "stock*"
table = "stock"
mode = "replace"
"#;

const STORES: &str = r#"[[entry]]
match = "stores*"
table = "stores"
[[entry.columns]]
name = "id"
type = "int"
"#;

/// A control file in whose middle entry `right` is written as `wrong`.
fn three_feeds(right: &str, wrong: &str) -> OnDisk {
    assert!(STOCK.contains(right));
    OnDisk::new(&[ORDERS, &STOCK.replace(right, wrong), STORES].concat())
}

fn read(control: &OnDisk) -> Result<ControlFile> {
    file::read(&control.path)
}

/// With an existing table that would take the files of the entry that slipped.
fn entries_with_a_slip() -> Entries {
    let control_file = read(&three_feeds("replace", "replce")).unwrap();
    Entries::new(control_file, vec![existing_table("stock")], Vec::new()).unwrap()
}

#[test]
fn a_slip_names_its_line() {
    let cases = [
        (
            "table",
            "tabel",
            "c.toml:4: unknown setting `tabel`; did you mean `table`?",
        ),
        (
            "\"int\" }, #",
            "\"bigit\" }, #",
            "c.toml:8: unknown type `bigit`; did you mean `bigint`?",
        ),
        (
            "columns",
            "replace_by = [\"qyt\"]\ncolumns",
            "c.toml:5: replace_by: there is no column `qyt`",
        ),
    ];
    for (right, wrong, expected) in cases {
        let parsed = file::parse(Path::new("c.toml"), &ORDERS.replace(right, wrong));
        assert_eq!(parsed.unwrap_err().to_string(), expected);
    }
}

#[test]
fn a_slip_in_one_entry_leaves_the_others_usable() {
    let slips = [
        "mod = \"replace\"",
        "mode = \"replce\"",
        "mode = \"merge\"",
        "format_file = \"absent.fmt\"",
        "mode = \"replace",
        "mode = replace",
        "mode",
        "table = \"again\"",
        "ignore = [\"a\" \"b\"]",
    ];
    for wrong in slips {
        let found = read(&three_feeds("mode = \"replace\"", wrong)).unwrap();
        let usable: Vec<&str> = found.entries.iter().map(Entry::name).collect();
        assert_eq!(usable, ["orders", "stores"], "{wrong}");
        let [slip] = &found.slips[..] else {
            panic!("{wrong}: {:?}", found.slips);
        };
        assert_eq!(slip.name, "stock");
        assert_eq!(slip.pattern, "stock*");
        assert!(slip.problem.contains("control.toml:13: "), "{slip:?}");
    }
}

#[test]
fn what_is_left_open_does_not_swallow_the_next_entry() {
    for wrong in ["after_sql = '''", "columns = [", "count_record = {"] {
        let found = read(&three_feeds("mode = \"replace\"", wrong)).unwrap();
        assert_eq!(found.entries.len(), 2, "{wrong}");
        assert_eq!(found.slips.len(), 1, "{wrong}");
    }
}

#[test]
fn a_slip_goes_by_its_name_or_table_or_else_its_pattern() {
    let cases = [
        ("name = \"counts\"\ntable = \"stock\"\noops = 1", "counts"),
        ("name = \"counts\"\ntable = \"stock\"\noops", "counts"),
        (
            "table = \"stock\"\n[[entry.columns]]\nname = \"id\"\noops",
            "stock",
        ),
        ("table = \"stock", "stock*"),
        ("table = \"\"", "stock*"),
    ];
    for (wrong, expected) in cases {
        let found = read(&three_feeds("table = \"stock\"", wrong)).unwrap();
        assert_eq!(found.slips[0].name, expected, "{wrong}");
    }
}

#[test]
fn the_whole_file_fails_when_it_is_unknown_which_files_must_wait() {
    let cases = [
        ("match", "mtach"),
        ("\"stock*\"", "\"stock*"),
        ("\"stock*\"", "\"stock[\""),
        ("\"stock*\"", "\"\""),
        ("\"stock*\"", "5"),
        ("[[entry]]", "[[entry]"),
        ("[[entry]]", "[[entyr]]"),
        ("[[entry]]", "[entry]"),
        ("[[entry]]", ""),
    ];
    for (right, wrong) in cases {
        let found = read(&three_feeds(right, wrong));
        assert!(matches!(found, Err(Error::Setup(_))), "{wrong}: {found:?}");
    }
}

#[test]
fn the_whole_file_fails_for_a_slip_outside_any_entry() {
    for first_line in ["match = \"x*\"", "match = \"x*\" oops", "oops"] {
        let control = OnDisk::new(&format!("{first_line}\n{ORDERS}"));
        let problem = read(&control).unwrap_err().to_string();
        assert!(problem.contains("control.toml:1: "), "{problem}");
    }
}

#[test]
fn a_file_waits_for_the_entry_that_slipped() {
    let entries = entries_with_a_slip();
    let problem = entries.slips()[0].problem.clone();
    for sheet in [None, Some("Sheet1")] {
        let matched = entries.for_file("stock.xlsx", sheet);
        let matched = matched.or_else(|| entries.for_file("orders_1.zip", None));
        assert_eq!(matched.required(), Err(Error::Refused(problem.clone())));
    }
}

#[test]
fn a_file_waits_even_if_another_entry_matches_it_too() {
    let found = read(&three_feeds("\"stock*\"", "\"st*\"\noops = 1")).unwrap();
    let entries = Entries::new(found, Vec::new(), Vec::new()).unwrap();
    let matched = entries.for_file("stores.csv", None);
    assert!(matches!(matched, Match::Slip(_)), "{matched:?}");
}

#[test]
fn the_files_of_other_entries_do_not_wait() {
    let matched = entries_with_a_slip().for_file("orders_1.csv", None);
    assert_eq!(matched.required().unwrap().name(), "orders");
}

#[test]
fn naming_an_entry_that_slipped_gives_its_problem() {
    let entries = entries_with_a_slip();
    let problem = entries.slips()[0].problem.clone();
    assert_eq!(entries.named("STOCK"), Err(Error::Setup(problem)));
}

#[test]
fn an_entry_is_saved_beside_one_that_slipped() {
    let control = three_feeds("replace", "replce");
    let before = control.text();
    let stores = read(&control).unwrap().entries.remove(1);
    let mut new = stores.clone();
    new.table = "shops".into();

    file::save(&control.path, Some(&stores), &new).unwrap();

    assert_eq!(control.text(), before.replace("\"stores\"", "\"shops\""));
}

#[test]
fn a_second_entry_is_not_saved_for_the_files_of_one_that_slipped() {
    let control = three_feeds("replace", "replce");
    let mut draft = orders();
    draft.pattern = "stock*".into();
    let refusal = file::save(&control.path, None, &draft).unwrap_err();
    assert!(refusal.to_string().contains("already has"), "{refusal}");
}

#[test]
fn nothing_is_saved_around_a_syntax_error() {
    let control = three_feeds("\"replace\"", "\"replace");
    let before = control.text();
    let mut new = orders();
    new.keep_raw = true;

    let refusal = file::save(&control.path, Some(&orders()), &new).unwrap_err();

    let refusal = refusal.to_string();
    assert!(refusal.starts_with("nothing can be saved"), "{refusal}");
    assert!(refusal.contains("control.toml:13: "), "{refusal}");
    assert_eq!(control.text(), before);
}
