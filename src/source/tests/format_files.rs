//! bcp format files are read, written and followed.

use super::support::{TestFile, with_field_ends};
use crate::source::format_file::{FormatFile, parse};

/// A skipped opening quote, a quoted city, and a note that ends in `~` and a line break.
const CITY_AND_NOTE: &str = r#"13.0
3
1 SQLCHAR 0 0 "\"" 0 first ""
2 SQLCHAR 0 9 "\"," 2 city ""
3 SQLCHAR 0 9 "~\r\n" 1 note Latin1_General_CI_AS
"#;

fn parsed(text: &str) -> FormatFile {
    parse(text.as_bytes()).unwrap()
}

#[test]
fn columns_come_in_the_order_of_the_table() {
    let columns = parsed(CITY_AND_NOTE).columns;
    let names: Vec<&str> = columns.iter().map(|column| column.name.as_str()).collect();
    let fields: Vec<usize> = columns.iter().map(|column| column.field).collect();
    assert_eq!(names, ["note", "city"]);
    assert_eq!(fields, [2, 1]);
}

#[test]
fn the_xml_form_is_read_back_as_it_was_written() {
    let format = parsed(CITY_AND_NOTE);
    assert_eq!(parsed(&format.to_xml()), format);
}

#[test]
fn the_plain_form_is_read_back_as_it_was_written() {
    let format = parsed(CITY_AND_NOTE);
    assert_eq!(parsed(&format.to_plain()), format);
}

#[test]
fn a_record_with_a_terminator_of_its_own_may_hold_line_breaks() {
    let layout = with_field_ends(parsed(CITY_AND_NOTE).ends);
    let file = TestFile::new("\"Graz\",two\r\nlines~\r\n\"Bonn\",\0~\r\n");
    assert_eq!(file.rows(&layout), ["1: /Graz/two\r\nlines", "3: /Bonn/\0"]);
}

#[test]
fn a_field_of_native_data_is_refused() {
    let problem = parse(b"13.0\n1\n1 SQLINT 0 4 \"\" 1 id \"\"").unwrap_err();
    assert!(problem.contains("field id is SQLINT"), "{problem}");
}
