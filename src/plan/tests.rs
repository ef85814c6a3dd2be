use super::view::View;
use super::*;
use crate::control::{self, Entry};
use crate::convert::{Cause, Charset};
use crate::progress::Progress;
use crate::source::Source;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use tempfile::TempDir;

/// A file with a header and one record, and a plan for it.
struct Planning {
    plan: Plan,
    _folder: TempDir,
}

/// What became of the record's cell in the column `code`.
#[derive(Debug, PartialEq)]
struct Outcome {
    value: Result<Option<String>, Cause>,
    is_corrected: bool,
}

const RECORD_LINE: u64 = 2;

impl Planning {
    /// The file has the fields `id`, `code` and `other`. `options` are more for the entry's text
    /// column `code`, and `table_type` is that column's type in the table.
    fn new(record: &[u8], options: &str, table_type: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("codes.csv");
        let content = [b"id|code|other\n", record, b"\n"].concat();
        std::fs::write(&path, &content).unwrap();
        let input = Input {
            source: Source::file(path),
            size: content.len() as u64,
            name: "codes.csv".into(),
            label: "codes.csv".into(),
            is_mended_rejects: false,
        };
        let entry = entry_with(options);
        let destination = destination_with(table_type);
        let plan = Plan::new(&input, &entry, &destination, false, &Progress::default()).unwrap();
        Self {
            plan,
            _folder: folder,
        }
    }

    fn with_text(code: &[u8]) -> Self {
        Self::new(&[b"1|", code, b"|x"].concat(), "", "nvarchar(max)")
    }

    fn correct(&mut self, column: &str, old: &str, new: &str) {
        self.plan.correct(&[Correction {
            line: RECORD_LINE,
            column: column.into(),
            old: old.into(),
            new: new.into(),
            by: "ann".into(),
            at: String::new(),
        }]);
    }

    /// As the preview shows it. A check and a load must agree with that.
    fn outcome(&mut self) -> Outcome {
        let progress = Progress::default();
        let checked = check(&mut self.plan, &progress).unwrap();
        let cell = self.previewed();
        let value = cell.value.map_err(|(cause, _)| cause);
        let checked_cause = checked.groups.first().map(|group| group.cause);
        assert_eq!(checked_cause, value.clone().err());

        let purpose = Purpose::Stage { load: 1, part: 0 };
        let mut scan = Scan::start(&self.plan, purpose, &progress).unwrap();
        while let Some(block) = scan.read().unwrap() {
            if let Some(&Cell::Text(start, end)) = block.rows.cells.first() {
                let staged = String::from_utf8(block.rows.slice(start, end).to_vec()).unwrap();
                assert_eq!(Ok(Some(staged)), value);
            }
        }
        let tally = scan.finish(&mut self.plan).unwrap().unwrap().tally;
        assert_eq!(tally.counts, checked.counts);
        assert_eq!(tally.corrected, u64::from(cell.is_corrected));
        Outcome {
            value,
            is_corrected: cell.is_corrected,
        }
    }

    fn previewed(&self) -> view::Cell {
        let plan = Arc::new(self.plan.clone());
        let view = View::new(plan.source.clone(), plan.layout.clone(), Some(plan));
        let window = view.window(RECORD_LINE, 1, &Progress::default()).unwrap();
        let mut rows = window.rows.into_iter();
        let mut row = rows.find(|row| row.line == RECORD_LINE).unwrap();
        row.cells.remove(0)
    }
}

fn entry_with(options: &str) -> Entry {
    let text = format!(
        r#"
        [[entry]]
        match = "codes.csv"
        table = "codes"
        delimiter = "|"
        header = true
        encoding = "utf-8"
        skip_footer = 0
        decimal_mark = "."
        max_new_columns = 2
        [[entry.columns]]
        name = "code"
        type = "nvarchar(max)"
        {options}
        "#
    );
    let mut entries = control::file::parse(Path::new("control.toml"), &text).unwrap();
    entries.remove(0)
}

fn destination_with(table_type: &str) -> Destination {
    let code = TableColumn {
        name: "code".into(),
        sql_type: Some(table_type.parse().unwrap()),
        nullable: true,
        ..TableColumn::default()
    };
    Destination {
        name: TableName::default(),
        table: Some(Table {
            columns: vec![code],
            ..Table::default()
        }),
        raw_table: None,
        charset: Charset::Any,
        settled: BTreeMap::new(),
        settled_under: None,
        date_order: None,
        form: |_| Form::Spelled,
    }
}

fn corrected_to(text: &str) -> Outcome {
    Outcome {
        value: Ok(Some(text.into())),
        is_corrected: true,
    }
}

fn left_as(text: &str) -> Outcome {
    Outcome {
        value: Ok(Some(text.into())),
        is_corrected: false,
    }
}

#[test]
fn a_correction_replaces_the_text_that_it_names() {
    let mut planning = Planning::with_text(b"old");
    planning.correct("CODE", "old", "new");
    assert_eq!(planning.outcome(), corrected_to("new"));
    assert_eq!(planning.plan.corrected_cells(), 1);
}

#[test]
fn a_correction_does_not_follow_its_column_to_another_field() {
    let mut planning = Planning::new(b"1|old|unseen", "from = \"other\"", "nvarchar(max)");
    planning.correct("code", "old", "new");
    assert_eq!(planning.outcome(), left_as("unseen"));
    assert_eq!(planning.plan.corrected_cells(), 1);
}

#[test]
fn a_correction_to_a_column_that_has_gone_is_still_counted() {
    let mut planning = Planning::with_text(b"old");
    planning.correct("gone", "old", "new");
    assert_eq!(planning.outcome(), left_as("old"));
    assert_eq!(planning.plan.corrected_cells(), 1);
}

#[test]
fn a_later_correction_may_name_the_text_of_the_earlier_one() {
    let mut planning = Planning::with_text(b"old");
    planning.correct("code", "old", "second");
    planning.correct("code", "second", "third");
    assert_eq!(planning.outcome(), corrected_to("third"));
    assert_eq!(planning.plan.corrected_cells(), 1);
}

#[test]
fn a_later_correction_may_name_the_text_of_the_file() {
    let mut planning = Planning::with_text(b"old");
    planning.correct("code", "old", "second");
    planning.correct("code", "old", "third");
    assert_eq!(planning.outcome(), corrected_to("third"));
}

#[test]
fn a_correction_of_one_that_does_not_apply_does_not_apply_either() {
    let mut planning = Planning::with_text(b"unseen");
    planning.correct("code", "old", "second");
    planning.correct("code", "second", "third");
    assert_eq!(planning.outcome(), left_as("unseen"));
}

#[test]
fn a_correction_may_name_a_text_that_was_cut_for_display() {
    for shown_length in [1_000, 4_000] {
        let mut planning = Planning::with_text("é".repeat(5_000).as_bytes());
        let shown = "é".repeat(shown_length - 1) + "…";
        planning.correct("code", &shown, "new");
        assert_eq!(planning.outcome(), corrected_to("new"), "{shown_length}");
    }
}

#[test]
fn an_ellipsis_elsewhere_is_only_text() {
    let mut planning = Planning::with_text(b"abcdef");
    planning.correct("code", "abc…", "new");
    assert_eq!(planning.outcome(), left_as("abcdef"));
}

#[test]
fn a_correction_may_name_a_nul_by_its_sign() {
    let mut planning = Planning::with_text(b"a long text with one \0 in it");
    planning.correct("code", "a long text with one ␀ in it", "new");
    assert_eq!(planning.outcome(), corrected_to("new"));
}

#[test]
fn a_correction_may_name_bad_bytes_as_they_were_shown() {
    let mut planning = Planning::with_text(b"caf\xE9");
    assert_eq!(planning.outcome().value, Err(Cause::Encoding));
    let shown = planning.previewed().text;
    planning.correct("code", &shown, "café");
    assert_eq!(planning.outcome(), corrected_to("café"));
}

/// What the entry's text column makes of `text` when the table's column is of `table_type`.
fn stored(text: &str, options: &str, table_type: &str) -> Result<Option<String>, Cause> {
    let record = format!("1|{text}|x");
    let mut planning = Planning::new(record.as_bytes(), options, table_type);
    planning.outcome().value
}

#[test]
fn text_that_a_typed_column_would_change_is_rejected() {
    let cases = [
        ("02134", "int"),
        ("+5", "int"),
        ("-0", "int"),
        ("1,000", "int"),
        ("5.0", "int"),
        ("1e3", "float"),
        ("1.10", "float"),
        (".5", "decimal(9,2)"),
        ("1.500", "decimal(9,2)"),
        ("yes", "bit"),
        ("NULL", "int"),
        ("null", "date"),
        ("  ", "int"),
    ];
    for (text, table_type) in cases {
        let value = stored(text, "", table_type);
        assert_eq!(value, Err(Cause::Altered), "{text} as {table_type}");
    }
}

#[test]
fn text_that_a_typed_column_keeps_is_loaded() {
    let guid = "0F8FAD5B-D9CB-469F-A165-70867728950E";
    let cases = [
        ("2134", "int", "2134"),
        (" -5 ", "int", "-5"),
        ("1.5", "decimal(9,2)", "1.50"),
        ("10", "decimal(9,2)", "10.00"),
        ("1.1", "float", "1.1"),
        ("1.1", "real", "1.1"),
        ("100", "float", "100.0"),
        ("1", "bit", "1"),
        ("31/01/2026", "date", "2026-01-31"),
        (guid, "uniqueidentifier", &guid.to_lowercase()),
    ];
    for (text, table_type, expected) in cases {
        let value = stored(text, "", table_type);
        assert_eq!(value, Ok(Some(expected.into())), "{text} as {table_type}");
    }
}

#[test]
fn what_is_null_as_text_is_null_in_a_typed_column() {
    let cases = [
        ("", ""),
        ("  ", "trim = true"),
        ("NULL", "nulls = [\"NULL\"]"),
    ];
    for (text, options) in cases {
        assert_eq!(stored(text, options, "int"), Ok(None), "{text} {options}");
    }
}

#[test]
fn text_that_is_no_number_keeps_its_own_cause() {
    assert_eq!(stored("many", "", "int"), Err(Cause::NotNumber));
}

#[test]
fn a_listing_log_numbers_errors_in_the_load_and_in_their_group() {
    let mut log = ErrorLog::listing();
    log.add(0, Some("qty"), Problem::new(2, Cause::NotNumber, "x"));
    log.add(0, Some("day"), Problem::new(2, Cause::NotDate, "y"));
    let third = log.add(1, Some("qty"), Problem::new(7, Cause::NotNumber, "z"));

    let third = third.unwrap();
    assert_eq!(third.number, 2);
    assert_eq!(third.group, 0);
    assert_eq!(third.number_in_group, 1);
    assert_eq!(third.cause, "not_number");
    assert_eq!(third.error.value, "z");
    let rejected: Vec<u64> = log.rejected.iter().collect();
    assert_eq!(rejected, [place(0, 2), place(1, 7)]);
}

#[test]
fn the_default_log_only_counts() {
    let mut log = ErrorLog::default();
    let listed = log.add(0, None, Problem::new(2, Cause::Width, "x"));
    assert!(listed.is_none());
    assert_eq!(log.groups()[0].cells, 1);
    assert_eq!(log.groups()[0].listed, 0);
}
