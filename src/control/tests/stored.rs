//! The form in which the ledger keeps an entry.

use super::samples::{first_entry, orders};
use crate::control::Entry;
use crate::source::format_file;
use serde_json::json;
use std::sync::Arc;

const ELABORATE: &str = r#"
[[entry]]
match = "stock_*"
table = "stock"
mode = "merge"
key = ["id"]
max_rejects = "2.5%"
max_shrink = 10
header = false
quote = ""
lineage = []
count_record = { at = "last", field = 2 }
columns = [
  { name = "id", type = "int", nullable = false, from = 2 },
  { name = "note", type = "varchar(20)", from = ["a", "b"], nulls = [] },
  { name = "since", type = "date", value = 2026-03-09 },
  { name = "share", type = "float", value = 1.0 },
]
"#;

#[test]
fn options_with_their_defaults_are_left_out() {
    let mut entry = orders();
    entry.columns[0].nullable = false;
    let expected = json!({
        "match": "orders_*",
        "table": "orders",
        "columns": [
            { "name": "id", "type": "int", "nullable": false },
            { "name": "qty", "type": "int" },
        ],
    });
    assert_eq!(entry.options(), expected);
}

#[test]
fn what_an_option_leaves_unset_is_left_out_too() {
    let options = first_entry(ELABORATE).options();
    assert_eq!(options["count_record"], json!({ "at": "last", "field": 2 }));
}

#[test]
fn an_entry_comes_back_from_its_options() {
    let entry = first_entry(ELABORATE);
    let stored = serde_json::from_str(&entry.options().to_string()).unwrap();
    assert_eq!(Entry::from_options(&stored), Ok(entry));
}

#[test]
fn an_entry_that_was_stored_with_every_default_is_read() {
    let entry = first_entry(ELABORATE);
    let mut in_full = serde_json::to_value(&entry).unwrap();
    // Release 0.1.0 stored this form, and had no such option.
    in_full.as_object_mut().unwrap().remove("undo_sql");
    assert_eq!(Entry::from_options(&in_full), Ok(entry));
}

#[test]
fn an_unknown_option_is_not_passed_over() {
    let problem = Entry::from_options(&json!({ "colour": "red" })).unwrap_err();
    assert!(problem.contains("colour"), "{problem}");
}

#[test]
fn a_format_file_has_a_spelling_of_its_own() {
    let text = r#"13.0
2
1 SQLCHAR 0 4 "" 1 id ""
2 SQLCHAR 0 20 "|" 2 note ""
"#;
    let mut entry = orders();
    assert_eq!(entry.format_text(), None);

    entry.format = Some(Arc::new(format_file::parse(text.as_bytes()).unwrap()));
    let expected = r#"field of width 4
field ending in "|"
column "id" nvarchar(max) null from field 1
column "note" nvarchar(max) null from field 2"#;
    assert_eq!(entry.format_text().unwrap(), expected);
}
