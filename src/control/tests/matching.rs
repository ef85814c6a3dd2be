//! Which entry a file's name leads to.

use super::samples::{existing_table, orders};
use crate::control::{ControlFile, Entries, Origin, names};

fn entries() -> Entries {
    let control_file = ControlFile {
        entries: vec![orders()],
        slips: Vec::new(),
    };
    let tables = ["stores", "stores_2", "orders"].map(existing_table);
    Entries::new(control_file, tables.into(), Vec::new()).unwrap()
}

#[test]
fn a_name_matches_alone_or_with_a_date_and_the_longest_wins() {
    let cases = [
        ("Stores.csv", Some("stores")),
        ("stores_2026-03-09.csv.gz", Some("stores")),
        ("stores_2_0309.txt", Some("stores_2")),
        ("stores 09Mar26.csv", Some("stores")),
        ("stores_old.csv", None),
        ("stores1.csv", None),
    ];
    let entries = entries();
    for (file, expected) in cases {
        let matched = entries.for_file(file, None);
        let name = matched.entry().map(|entry| entry.name());
        assert_eq!(name, expected, "{file}");
    }
}

#[test]
fn the_control_file_goes_before_an_existing_table() {
    let matched = entries().for_file("ORDERS_1.csv", None);
    assert_eq!(matched.entry().unwrap().origin, Origin::ControlFile);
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
    for (file, expected_table, expected_pattern) in cases {
        let (table, pattern) = names::infer(file);
        assert_eq!(table, expected_table);
        assert_eq!(pattern, expected_pattern);

        let next_delivery = file.replace("09", "10").replace("March", "April");
        let masks = names::masks([pattern]).unwrap();
        assert!(masks.is_match(next_delivery), "{file}");
    }
}
