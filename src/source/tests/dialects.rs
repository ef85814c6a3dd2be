//! Delimiters, quotes and terminators are proven by the file, or are left open.

use super::support::{ONE_BLOCK, TestFile, owned_records, with_field_ends};
use crate::source::detect::{Certainty, Detected, Hints, detect};
use crate::source::format_file::FormatFile;
use crate::source::{FieldEnd, MAX_RECORD};

const DIALECT_PARTS: [&str; 4] = ["delimiter", "terminator", "quote", "escape"];

fn open_parts(detected: &Detected) -> Vec<&'static str> {
    let findings = detected.findings.iter();
    let guessed = findings.filter(|finding| finding.certainty == Certainty::Guessed);
    let parts = guessed.map(|finding| finding.part);
    parts.filter(|part| DIALECT_PARTS.contains(part)).collect()
}

#[track_caller]
fn check_with(hints: &Hints, text: &str, expected_rows: &[&str]) {
    let file = TestFile::new(text);
    let detected = detect(&file.source, hints).unwrap();
    assert_eq!(file.rows(&detected.layout), expected_rows, "{text:?}");
    assert_eq!(open_parts(&detected), [""; 0], "{text:?}");
}

#[track_caller]
fn check_proven(text: &str, expected_rows: &[&str]) {
    check_with(&Hints::default(), text, expected_rows);
}

#[track_caller]
fn check_open(text: &str, expected_part: &str) {
    let file = TestFile::new(text);
    let detected = detect(&file.source, &Hints::default()).unwrap();
    assert_eq!(open_parts(&detected), [expected_part], "{text:?}");
}

fn ending_in(terminator: &str) -> Hints {
    Hints {
        delimiter: Some(",".into()),
        terminator: Some(terminator.into()),
        header: Some(false),
        ..Hints::default()
    }
}

fn described(text: &str) -> Option<Vec<FieldEnd>> {
    let file = TestFile::new(text);
    let layout = detect(&file.source, &Hints::default()).unwrap().layout;
    let format = FormatFile::describe(&file.source, &layout, Vec::new()).ok()?;
    Some(format.ends)
}

fn terminators(marks: &[&str]) -> Vec<FieldEnd> {
    let marks = marks.iter().copied().map(String::from);
    marks.map(FieldEnd::Terminator).collect()
}

#[test]
fn a_stated_terminator_makes_other_line_breaks_text() {
    check_with(
        &ending_in("\r\n"),
        "1,a\nb\r\n2,c\r\n",
        &["1: 1/a\nb", "3: 2/c"],
    );
    check_with(
        &ending_in("~"),
        "1,a\nb~\n\n2,c~\n",
        &["1: 1/a\nb", "4: 2/c"],
    );
}

#[test]
fn records_that_share_a_line_are_counted() {
    check_with(
        &ending_in("~"),
        "1,\"a~b\"~2,c~3,d\n",
        &["1: 1/a~b", "2: 2/c", "3: 3/d"],
    );
}

#[test]
fn an_unclosed_quote_costs_one_terminated_record() {
    check_with(
        &ending_in("~"),
        "1,a~2,\"b~3,c~",
        &["1: 1/a", "2: !", "3: 3/c"],
    );
}

#[test]
fn a_file_without_the_stated_terminator_is_refused() {
    let file = TestFile::new("1,a\n2,b\n");
    let refusal = detect(&file.source, &ending_in("\r\n")).unwrap_err();
    assert!(refusal.to_string().contains("terminator"), "{refusal}");
}

#[test]
fn where_blocks_are_cut_changes_no_terminated_record() {
    for (terminator, record) in [
        ("\r\n", "1,a\nb\n,\"c\r\nd\"\r\n"),
        ("&|", "1,a\nb,\"c&|\nd\"&|\r\n"),
        ("~~", "1,a~b,\"c~~d\"~~"),
    ] {
        let file = TestFile::new(record.repeat(2_000));
        let layout = detect(&file.source, &ending_in(terminator)).unwrap().layout;
        let whole = file.pass(&layout, ONE_BLOCK, owned_records);
        assert_eq!(whole.len(), 2_000, "{terminator:?}");
        for block_size in [64, 101, 997] {
            let in_blocks = file.pass(&layout, block_size, owned_records);
            assert!(in_blocks == whole, "{terminator:?} {block_size}");
        }
    }
}

#[test]
fn a_terminated_file_may_be_one_line_of_any_length() {
    let record = format!("1,{}~", "a".repeat(4_000));
    let count = MAX_RECORD / record.len() + 100;
    let file = TestFile::new(record.repeat(count));
    let layout = detect(&file.source, &ending_in("~")).unwrap().layout;
    assert_eq!(file.records(&layout).len(), count);
}

#[test]
fn several_marks_at_the_end_of_every_record_are_its_terminator() {
    check_proven(
        "1+|a\n\nx\ny\nb+|&|\r\n2+|c+|5&|\r\n3+|d+|6&|\r\n",
        &["1: 1/a\n\nx\ny\nb/", "6: 2/c/5", "7: 3/d/6"],
    );
}

#[test]
fn a_terminator_that_could_be_text_is_open() {
    check_open("id,n~1,5~2,6~", "terminator");
    check_open("1,Go!!\n2,Stop!!\n", "terminator");
}

#[test]
fn the_sign_of_a_value_is_no_part_of_the_delimiter() {
    check_proven("A+,B+,5\nO+,A+,6\n", &["1: A+/B+/5", "2: O+/A+/6"]);
    check_proven("a,+5\nb,+6\n", &["1: a/+5", "2: b/+6"]);
    check_proven("1;5%;\n2;6%;\n", &["1: 1/5%/", "2: 2/6%/"]);
}

#[test]
fn ordinary_files_leave_nothing_open() {
    check_proven("1,5;2,5\n3,25;4,75\n", &["1: 1,5/2,5", "2: 3,25/4,75"]);
    check_proven(
        "Lee, Ann\t1,5\nWu, Bo\t2,5\n",
        &["1: Lee, Ann/1,5", "2: Wu, Bo/2,5"],
    );
    check_proven("09:15:00\n10:20:30\n", &["1: 09:15:00", "2: 10:20:30"]);
    check_proven("1,a@b.c,2\n", &["1: 1/a@b.c/2"]);
    check_proven("id||t||\n1||a||\n", &["2: 1/a/"]);
    check_proven("a,b\n1,5\n2,25\n", &["2: 1/5", "3: 2/25"]);
}

#[test]
fn a_delimiter_with_a_rival_is_open() {
    check_open("1,5\n2,25\n3,75\n", "delimiter");
    check_open("name\nSmith, John\nDoe, Jane\n", "delimiter");
    check_open("12 High St\n7 Low Rd\n9 Mill Lane\n", "delimiter");
    check_open("a;b|c\nd;e|f\n", "delimiter");
    check_open("1   Ann Lee\n22  Bob    \n", "delimiter");
}

#[test]
fn apostrophes_are_quotes_only_on_proof() {
    check_proven("id,t\n1,a\n2,'b'\n", &["2: 1/a", "3: 2/'b'"]);
    check_proven("id,t\n1,'a'\n2,'b'\n", &["2: 1/a", "3: 2/b"]);
    check_open("id,t\n1,a\n2,'b,c'\n3,d\n", "quote");
    check_open("id,t\n'1',\"a\"\n'2',\"b\"\n", "quote");
}

#[test]
fn two_quotes_that_would_swallow_rows_are_open() {
    check_open("id,t\n1,a\n2,\"\n3,\"\n4,b\n", "quote");
}

#[test]
fn backslashes_are_escapes_only_on_proof() {
    check_proven("id,t\n1,\"a \\\"b\\\" c\"\n", &["2: 1/a \"b\" c"]);
    check_open("id,t\n1,\"a 5\\\" disk\"\n2,x\n", "escape");
    check_open("id,t\n1,\"a \\\"b\\\" c\"\n2,\\\\srv\\share\n", "escape");
}

#[test]
fn tabs_around_quotes_are_padding() {
    check_proven("id,t,n\n1,\t\"a,b\"\t,5\n", &["2: 1/a,b/5"]);
}

#[test]
fn a_guard_is_taken_off_and_a_formula_is_kept() {
    check_proven(
        "id,zip\n1,=\"007\"\n2,\"=\"\"008\"\"\"\n3,=\"a\"&\"b\"\n",
        &["2: 1/007", "3: 2/008", "4: 3/=\"a\"&\"b\""],
    );
}

#[test]
fn an_underline_gives_the_widths() {
    check_proven(
        "id name    n\n-- ------- --\n1  Lee, A  5\n2  Wu, B C 0\n",
        &["3: 1/Lee, A/5", "4: 2/Wu, B C/0"],
    );
}

#[test]
fn a_frame_is_no_part_of_the_table() {
    check_proven(
        "+----+-----+\n| id | t   |\n+----+-----+\n|  1 | a   |\n|  2 | -   |\n+----+-----+\n",
        &["4: 1/a", "5: 2/-"],
    );
}

#[test]
fn a_middle_field_of_a_format_file_may_hold_line_breaks_but_no_record() {
    let layout = with_field_ends(terminators(&[";", ";", "\n"]));
    let file = TestFile::new("1;a\nb;5\n2;short\n3;c;6\n");
    assert_eq!(
        file.rows(&layout),
        ["1: 1/a\nb/5", "3: 2/short", "4: 3/c/6"]
    );
}

#[test]
fn a_format_file_is_refused_for_what_it_cannot_describe() {
    assert_eq!(described("id,t\n1,a\r\n2,b\n3\n4,\"c\"\n"), None);
    assert_eq!(described("id,t\n1,\"a\"\n2,\"b\"\"c\"\n"), None);
}

#[test]
fn a_format_file_has_the_marks_that_end_a_record() {
    assert_eq!(
        described("id|t|\n1|a|\n2|b|\n"),
        Some(terminators(&["|", "|\n"]))
    );
    assert_eq!(
        described("1+|a+|5&|\n2+|b+|6&|\n"),
        Some(terminators(&["+|", "+|", "&|\n"]))
    );
}
