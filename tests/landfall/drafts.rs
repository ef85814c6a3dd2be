//! A draft loads its own file, keeps what it was told, and hides no guess.

use crate::driver::Console;
use crate::site::Site;
use landfall::control::Entry;
use landfall::plan::{self, Input, Plan};
use landfall::progress::Progress;
use landfall::source::Source;
use landfall::{analysis, load};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

/// Patterns of cells. A column mixes two of them.
const CELLS: [&str; 20] = [
    "-?[1-9][0-9]{0,8}",
    "[0-9]{1,24}",
    r"-?[0-9]{1,4}\.[0-9]{1,12}",
    "[1-9][0-9]{0,3},[0-9]{1,3}",
    r"[1-9]([.,][0-9]{3}){1,3}",
    r"[1-9](\.[0-9]{1,3})?[eE][-+]?[0-9]{1,3}",
    r"[$£€][1-9]\.[0-9]{2}",
    r"\+?[1-9][0-9]{0,9}[-+]?",
    "[0-2][1-9]/[01][1-2]/20[0-9]{2}",
    "[01][1-2]/[0-2][1-9]/20[0-9]{2}",
    r"[0-9]{2}-0[1-9]-[0-2][1-9]",
    "20[0-9]{2}0[1-9][0-2][1-8]",
    r"2031-07-19( 08:05(:00(\.[0-9]{1,9})?)?(Z|\+[01][0-9]:00)?)?",
    "[0-2][0-9]:[0-5][0-9]",
    "yes|no|NO|true|false",
    "NA|n/a|NULL|",
    "[a-zé ]{1,30}",
    "[A-Z]{2}[0-9] {0,30}",
    " {0,3}[1-9] {0,3}",
    "",
];

fn column(rows: usize) -> impl Strategy<Value = Vec<String>> {
    let pattern = || prop::sample::select(&CELLS[..]);
    (pattern(), pattern()).prop_flat_map(move |(usual, rare)| {
        prop::collection::vec(prop_oneof![5 => usual, 1 => rare], rows)
    })
}

fn file() -> impl Strategy<Value = String> {
    let columns = (1..8usize).prop_flat_map(|rows| prop::collection::vec(column(rows), 1..5));
    let delimiter = prop::sample::select(&[",", ";", "\t", "|"][..]);
    (columns, delimiter).prop_map(|(columns, delimiter)| text_of(&columns, delimiter))
}

fn text_of(columns: &[Vec<String>], delimiter: &str) -> String {
    let quoted = |cell: &String| {
        if cell.contains([',', ';']) {
            format!("\"{cell}\"")
        } else {
            cell.clone()
        }
    };
    let mut lines = vec![["name", "code", "value", "day"][..columns.len()].join(delimiter)];
    for row in 0..columns[0].len() {
        let cells: Vec<String> = columns.iter().map(|column| quoted(&column[row])).collect();
        lines.push(cells.join(delimiter));
    }
    lines.join("\n") + "\n"
}

/// Whatever is asked gets its first answer. No cell may then fail its column's type.
fn check_own_file(site: &Site, text: &str) {
    site.write("data.csv", text);
    let input = Input {
        source: Source::file(site.path("data.csv")),
        size: text.len() as u64,
        name: "data.csv".into(),
        label: "data.csv".into(),
        is_mended_rejects: false,
    };
    let progress = Progress::default();
    let destination = load::unknown_destination(&site.config());
    let mut start = Entry::default();
    loop {
        let entry = analysis::draft::draft(&input.source, &start, &[], &progress).unwrap();
        let mut plan = Plan::new(&input, &entry, &destination, false, &progress).unwrap();
        assert_eq!(plan.objection, None, "{text}");
        let checked = plan::check(&mut plan, &progress).unwrap();
        let Some(question) = checked.question else {
            let failing = checked.groups.iter().find(|group| group.column.is_some());
            assert_eq!(failing, None, "{text}");
            return;
        };
        let answered = start
            .with_setting(&question.answers[0].reading.setting)
            .unwrap();
        assert_ne!(answered, start, "asked twice: {question}\n{text}");
        start = answered;
    }
}

#[test]
fn a_draft_always_loads_its_own_file() {
    let site = Site::new();
    let outcome = TestRunner::deterministic().run(&file(), |text| {
        check_own_file(&site, &text);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn an_entry_without_columns_or_a_table_is_completed() {
    let site = Site::new();
    let start =
        "[[entry]]\nmatch = 'data*'\ntable = 'data'\ndate_order = 'ymd'\ndecimal_mark = ','\n";
    site.write("control.toml", start);
    site.land("data_1.csv", "d;n\n98/12/25;1.250\n");
    site.land("data_2.csv", "d;n\n99/01/02;3\n");
    site.run("load --draft", 0);
    assert_eq!(site.data("d, n"), ["1998-12-25|1250", "1999-01-02|3"]);
    assert!(site.read("control.toml").starts_with(start));
}

const TWO_DELIMITERS: &str = "name;city,country\nAnn;Paris,FR\nBob;Rome,IT\n";

#[test]
fn no_draft_is_saved_until_its_question_is_answered() {
    let site = Site::new();
    site.write("control.toml", "");
    site.land("data.csv", TWO_DELIMITERS);
    site.says("draft data.csv", 0, "set delimiter");
    site.says("draft data.csv --save", 1, "set delimiter");
    site.says("load --draft", 1, "set delimiter");
    assert_eq!(site.read("control.toml"), "");

    let answer = "[[entry]]\nmatch = 'data.csv'\ntable = 'data'\ndelimiter = ','\n";
    site.write("control.toml", answer);
    site.run("load --draft", 0);
    assert_eq!(site.data("country"), ["FR", "IT"]);
}

#[test]
fn the_console_asks_before_it_drafts_and_keeps_the_answer() {
    let site = Site::new();
    site.land("data.csv", TWO_DELIMITERS);
    let mut console = Console::open(site.config());
    console.press("d").shows("both split every row");
    console.press("2 s c y");
    assert_eq!(site.data("country"), ["FR", "IT"]);
    assert!(site.read("control.toml").contains("delimiter = \",\""));
}
