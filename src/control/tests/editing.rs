//! Typing options, and saving entries.

use super::samples::{ORDERS, OnDisk, orders};
use crate::control::{Column, Entry, Mode, edit, file};
use crate::convert::SqlType;
use std::path::Path;

fn with_option(entry: &Entry, key: &str, typed: &str) -> Entry {
    match edit::with_option(entry, key, typed, Path::new(".")) {
        Ok(edited) => edited,
        Err(problem) => panic!("{key} = {typed}: {problem}"),
    }
}

#[test]
fn saving_keeps_comments_where_they_were() {
    let control = OnDisk::new(ORDERS);
    let mut new = with_option(&orders(), "max_rejects", "2%");
    new.columns[1].set_type(SqlType::BigInt);
    new.columns.push(Column::new("note", SqlType::LONG_TEXT));

    file::save(&control.path, Some(&orders()), &new).unwrap();

    let expected = r#"# Feeds
[[entry]]
match = "orders_*" # daily
table = "orders"
columns = [
  # the key
  { name = "id", type = "int" },
  { name = "qty", type = "bigint" }, # may be n/a
  { name = "note", type = "nvarchar(max)" },
]
max_rejects = "2%"
"#;
    assert_eq!(control.text(), expected);
}

#[test]
fn saving_does_not_overwrite_a_newer_edit() {
    let control = OnDisk::new(ORDERS);
    let first = with_option(&orders(), "max_rejects", "2%");
    file::save(&control.path, Some(&orders()), &first).unwrap();
    let after_first = control.text();

    let rival = with_option(&orders(), "keep_raw", "true");
    let refusal = file::save(&control.path, Some(&orders()), &rival).unwrap_err();

    assert!(refusal.to_string().contains("changed in"), "{refusal}");
    assert_eq!(control.text(), after_first);
}

#[test]
fn every_option_is_listed() {
    let fields = serde_json::to_value(Entry::default()).unwrap();
    let mut keys: Vec<&str> = fields
        .as_object()
        .unwrap()
        .keys()
        .map(|key| &**key)
        .collect();
    keys.sort_unstable();

    let mut listed = Entry::OPTIONS.map(|(key, ..)| key).to_vec();
    listed.push("columns");
    listed.sort_unstable();
    assert_eq!(listed, keys);
}

#[test]
fn every_offered_value_can_be_typed_and_is_shown_as_it_can_be_typed_again() {
    for (key, _, choices) in Entry::OPTIONS {
        let mut start = orders();
        if key == "when_several" {
            start.mode = Mode::Replace;
        }
        // A merge is set by typing its key.
        for choice in choices.iter().filter(|choice| **choice != "merge") {
            let edited = with_option(&start, key, choice);
            let shown = edit::option(&edited, key);
            assert_eq!(with_option(&start, key, &shown), edited, "{key} = {choice}");
        }
    }
}

#[test]
fn an_empty_undo_sql_is_not_the_same_as_none() {
    let control = OnDisk::new(ORDERS);
    let new = with_option(&orders(), "undo_sql", "\"\"");
    file::save(&control.path, Some(&orders()), &new).unwrap();

    let saved = &file::read(&control.path).unwrap().entries[0];
    assert_eq!(saved.undo_sql.as_deref(), Some(""));
    assert_eq!(saved.options()["undo_sql"], "");
    assert_eq!(orders().undo_sql, None);
}

#[test]
fn only_statements_of_the_commit_are_site_sql() {
    let cases = [
        ("before_sql", "exec prepare", true),
        ("after_sql", "exec refresh", true),
        ("after_sql", "\" \"", false),
        ("check_sql", "select 1", false),
        ("undo_sql", "exec take_back", false),
    ];
    for (key, typed, expected) in cases {
        let entry = with_option(&orders(), key, typed);
        assert_eq!(entry.has_site_sql(), expected, "{key} = {typed}");
    }
}
