//! Entries from a control table.

use super::samples::existing_table;
use crate::control::table::{self, Row};
use crate::control::{ControlFile, Entries, Entry, Match};
use crate::convert::SqlType;
use crate::error::Error;

const FAULT: &str = "control table, Code Bad, version 1: Field 1 is there twice";

fn row(code: &str, type_word: &str, length: &str) -> Row {
    Row {
        code: code.into(),
        field: 1,
        item: "amount".into(),
        type_word: type_word.into(),
        length: length.into(),
    }
}

fn read(rows: Vec<Row>) -> ControlFile {
    let types = [("flag".into(), SqlType::Bit)].into();
    table::entries(rows, &Entry::default(), None, "1", &types)
}

fn one_good_and_one_bad() -> ControlFile {
    let bad = row("Bad", "int", "");
    read(vec![bad.clone(), row("Good", "int", ""), bad])
}

#[test]
fn a_control_table_keeps_its_own_type_words() {
    let cases = [
        ("Long", "", "decimal(18,0)"),
        ("Varcharmax", "", "varchar(max)"),
        ("varchar", "", "varchar(max)"),
        ("varchar", "30", "varchar(30)"),
        ("nvarchar", "4001", "nvarchar(max)"),
        ("char", "0", "char(1)"),
        ("SmallInt", "2", "bigint"),
        ("decimal", "9,2", "decimal(9,2)"),
        ("Flag", "", "bit"),
    ];
    for (word, length, expected) in cases {
        let found = read(vec![row("A", word, length)]);
        let sql_type = found.entries[0].columns[0].sql_type;
        assert_eq!(sql_type.to_string(), expected, "{word} {length}");
    }
}

#[test]
fn a_bad_code_is_a_slip_of_its_own() {
    let found = one_good_and_one_bad();
    let usable: Vec<&str> = found.entries.iter().map(Entry::name).collect();
    assert_eq!(usable, ["Good"]);
    assert_eq!(found.slips.len(), 1);
    assert_eq!(found.slips[0].name, "Bad");
    assert_eq!(found.slips[0].problem, FAULT);
}

#[test]
fn a_bad_code_does_not_give_way_to_the_table_of_its_name() {
    let mut found = one_good_and_one_bad();
    found.entries.push(existing_table("bad"));
    let entries = Entries::new(ControlFile::default(), found.entries, found.slips).unwrap();

    let matched = entries.for_file("bad_20260309.txt", None);
    assert!(matches!(matched, Match::Slip(_)), "{matched:?}");
    assert_eq!(entries.named("bad"), Err(Error::Setup(FAULT.into())));
}
