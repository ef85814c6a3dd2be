use super::*;
use crate::convert::SqlType;
use crate::source::Layout;
use std::path::Path;

const CONTROL: &str = "# Feeds\n[[entry]]\nmatch = \"orders_*\" # daily\ntable = \"orders\"\ncolumns = [\n  # the key\n  { name = \"id\", type = \"int\" },\n  { name = \"qty\", type = \"int\" }, # may be n/a\n]\n";

fn entry(text: &str) -> Entry {
    file::parse(Path::new("control.toml"), text)
        .unwrap()
        .remove(0)
}

#[test]
fn saving_keeps_comments_and_refuses_to_overwrite_a_newer_edit() {
    let folder = tempfile::tempdir().unwrap();
    let (path, old) = (folder.path().join("control.toml"), entry(CONTROL));
    std::fs::write(&path, CONTROL).unwrap();
    let mut new = edit::with_option(&old, "max_rejects", "2%", folder.path()).unwrap();
    new.columns[1].set_type(SqlType::BigInt);
    new.columns.push(Column::new("note", SqlType::LONG_TEXT));
    file::save(&path, Some(&old), &new).unwrap();
    let expected = CONTROL.replace(
        "\"int\" }, # may be n/a\n]",
        "\"bigint\" }, # may be n/a\n  { name = \"note\", type = \"nvarchar(max)\" },\n]\nmax_rejects = \"2%\"",
    );
    assert_eq!(std::fs::read_to_string(&path).unwrap(), expected);
    let rival = Entry {
        keep_raw: true,
        ..old.clone()
    };
    assert!(
        file::save(&path, Some(&old), &rival)
            .unwrap_err()
            .to_string()
            .contains("changed in")
    );
    assert_eq!(std::fs::read_to_string(&path).unwrap(), expected);
}

#[test]
fn every_option_is_listed_and_can_be_typed() {
    let keys = serde_json::to_value(Entry::default()).unwrap();
    assert_eq!(keys.as_object().unwrap().len(), Entry::OPTIONS.len() + 1);
    for (key, _, choices) in Entry::OPTIONS {
        let start = Entry {
            mode: if key == "when_several" {
                Mode::Replace
            } else {
                Mode::Append
            },
            ..entry(CONTROL)
        };
        for choice in choices.iter().filter(|choice| **choice != "merge") {
            let edited = edit::with_option(&start, key, choice, Path::new("."))
                .unwrap_or_else(|problem| panic!("{key} = {choice}: {problem}"));
            assert_eq!(
                edit::with_option(&start, key, &edit::option(&edited, key), Path::new(".")),
                Ok(edited),
                "{key} = {choice}"
            );
        }
    }
}

#[test]
fn a_slip_names_its_line() {
    let problem = |from: &str, to: &str| {
        file::parse(Path::new("c.toml"), &CONTROL.replace(from, to))
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        problem("table", "tabel"),
        "c.toml:4: unknown setting `tabel`; did you mean `table`?"
    );
    assert_eq!(
        problem("\"int\" }, #", "\"bigit\" }, #"),
        "c.toml:8: unknown type `bigit`; did you mean `bigint`?"
    );
    assert_eq!(
        problem("columns", "replace_by = [\"qyt\"]\ncolumns"),
        "c.toml:5: replace_by: there is no column `qyt`"
    );
}

#[test]
fn a_name_matches_alone_or_with_a_date_and_the_longest_wins() {
    let table = |name: &str| Entry {
        table: name.into(),
        origin: Origin::ExistingTable,
        ..Entry::default()
    };
    let entries = Entries::new(
        ControlFile {
            entries: vec![entry(CONTROL)],
            slips: Vec::new(),
        },
        ["stores", "stores_2", "orders"].map(table).into(),
        Vec::new(),
    )
    .unwrap();
    let cases = [
        ("Stores.csv", "stores"),
        ("stores_2026-03-09.csv.gz", "stores"),
        ("stores_2_0309.txt", "stores_2"),
        ("stores 09Mar26.csv", "stores"),
        ("stores_old.csv", ""),
        ("stores1.csv", ""),
    ];
    for (name, expected) in cases {
        assert_eq!(
            entries
                .for_file(name, None)
                .entry()
                .map_or("", |entry| entry.name()),
            expected,
            "{name}"
        );
    }
    assert_eq!(
        entries
            .for_file("ORDERS_1.csv", None)
            .entry()
            .unwrap()
            .origin,
        Origin::ControlFile
    );
}

#[test]
fn a_drafted_pattern_matches_the_next_delivery() {
    let cases = [
        ("orders_20260309.csv", "orders", "orders_[0-9]*.csv"),
        (
            "2026-03-09 Stock [EU].txt",
            "Stock_EU",
            "[0-9]* Stock [[]EU[]].txt",
        ),
        ("sales-March-2026.csv.gz", "sales", "sales-*.csv.gz"),
        ("LLD01.txt", "LLD01", "LLD01.txt"),
        ("dump20260309.csv", "dump", "dump[0-9]*.csv"),
    ];
    for (name, table, pattern) in cases {
        assert_eq!(names::infer(name), (table.into(), pattern.into()));
        assert!(
            names::masks([pattern])
                .unwrap()
                .is_match(name.replace("09", "10").replace("March", "April")),
            "{name}"
        );
    }
}

#[test]
fn differences_are_named_and_accepted() {
    let mut entry = entry(CONTROL);
    let layout = Layout {
        has_header: true,
        names: ["Colour", "Qty Total", "ID"].map(String::from).into(),
        ..Layout::default()
    };
    let differences = Binding::new(&entry, &layout, "f").unwrap().differences;
    assert_eq!(
        differences
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>(),
        ["qty is probably renamed to Qty Total", "new column: Colour"]
    );
    differences
        .iter()
        .for_each(|difference| difference.accept(&mut entry, SqlType::LONG_TEXT));
    let binding = Binding::new(&entry, &layout, "f").unwrap();
    assert_eq!(
        (
            binding
                .columns
                .into_iter()
                .map(|bound| bound.cell_source)
                .collect(),
            binding.differences
        ),
        ([2, 1, 0].map(CellSource::Field).to_vec(), Vec::new())
    );
}

#[test]
fn names_that_differ_only_in_punctuation_are_not_mixed_up() {
    let layout = Layout {
        has_header: true,
        names: ["Qty %", "id", "Qty"].map(String::from).into(),
        ..Layout::default()
    };
    assert_eq!(
        Binding::new(&entry(CONTROL), &layout, "f").unwrap().columns[1].cell_source,
        CellSource::Field(2)
    );
}

#[test]
fn a_control_table_keeps_its_own_type_words() {
    let words = [
        ("Long", ""),
        ("Varcharmax", ""),
        ("varchar", ""),
        ("varchar", "30"),
        ("SmallInt", "2"),
        ("decimal", "9,2"),
        ("Flag", ""),
    ];
    let row = |(field, (word, length)): (usize, &(&str, &str))| table::Row {
        code: "A".into(),
        field: field as i64,
        item: format!("c{field}"),
        type_word: (*word).into(),
        length: (*length).into(),
    };
    let entries = table::entries(
        words.iter().enumerate().map(row).collect(),
        &Entry::default(),
        None,
        "1",
        &[("flag".into(), SqlType::Bit)].into(),
    )
    .entries;
    let types: Vec<String> = entries[0]
        .columns
        .iter()
        .map(|column| column.sql_type.to_string())
        .collect();
    assert_eq!(
        types,
        [
            "decimal(18,0)",
            "varchar(max)",
            "varchar(max)",
            "varchar(30)",
            "bigint",
            "decimal(9,2)",
            "bit"
        ]
    );
}
