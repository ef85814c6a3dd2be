//! How an entry's columns meet a file's fields.

use super::samples::orders;
use crate::control::{Binding, CellSource, Entry};
use crate::convert::SqlType;
use crate::source::Layout;

const DRIFTED: &[&str] = &["Colour", "Qty Total", "ID"];

fn bind(entry: &Entry, header: &[&str]) -> Binding {
    let layout = Layout {
        has_header: true,
        names: header.iter().copied().map(String::from).collect(),
        ..Layout::default()
    };
    Binding::new(entry, &layout, "orders_1.csv").unwrap()
}

#[test]
fn differences_are_named() {
    let differences = bind(&orders(), DRIFTED).differences;
    let shown: Vec<String> = differences.iter().map(ToString::to_string).collect();
    assert_eq!(
        shown,
        ["qty is probably renamed to Qty Total", "new column: Colour"]
    );
}

#[test]
fn accepting_the_differences_makes_the_file_fit() {
    let mut entry = orders();
    for difference in bind(&entry, DRIFTED).differences {
        difference.accept(&mut entry, SqlType::LONG_TEXT);
    }

    let binding = bind(&entry, DRIFTED);
    assert_eq!(binding.differences, []);
    let columns = binding.columns.into_iter();
    let sources: Vec<CellSource> = columns.map(|bound| bound.cell_source).collect();
    assert_eq!(sources, [2, 1, 0].map(CellSource::Field));
}

#[test]
fn names_that_differ_only_in_punctuation_are_not_mixed_up() {
    let binding = bind(&orders(), &["Qty %", "id", "Qty"]);
    assert_eq!(binding.source_of("qty"), Some(&CellSource::Field(2)));
}
