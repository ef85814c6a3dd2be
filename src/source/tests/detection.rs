//! The delimiter and the table are found, and a line that could be data is never skipped.

use super::support::TestFile;
use crate::source::Layout;
use crate::source::detect::{Hints, detect};

const NO_HEADER: &str = "";

fn detected_layout(file: &TestFile) -> Layout {
    detect(&file.source, &Hints::default()).unwrap().layout
}

/// `expected_header` is the names with `/` between them.
#[track_caller]
fn check(text: &str, expected_header: &str, expected_rows: &[&str]) {
    let file = TestFile::new(text);
    let layout = detected_layout(&file);
    let header = if layout.has_header {
        layout.names.join("/")
    } else {
        NO_HEADER.to_owned()
    };
    assert_eq!(header, expected_header, "{text:?}");
    assert_eq!(file.rows(&layout), expected_rows, "{text:?}");
}

/// `names` are the columns that the file's entry looks for.
#[track_caller]
fn check_refused(content: impl AsRef<[u8]>, names: &[&str], expected_words: &str) {
    let hints = Hints {
        names: names.iter().copied().map(String::from).collect(),
        ..Hints::default()
    };
    let file = TestFile::new(content);
    let refusal = detect(&file.source, &hints).unwrap_err().to_string();
    assert!(refusal.contains(expected_words), "{refusal}");
}

#[test]
fn a_delimiter_may_be_several_characters() {
    check(
        "id|~|t\n1|~|a|b\n2|~|c~d\n",
        "id/t",
        &["2: 1/a|b", "3: 2/c~d"],
    );
}

#[test]
fn a_delimiter_may_be_a_control_character() {
    check("id\x01t\n1\x01a,b\n", "id/t", &["2: 1/a,b"]);
}

#[test]
fn semicolons_win_over_decimal_commas() {
    check("a;1,5\nb;2,25\n", NO_HEADER, &["1: a/1,5", "2: b/2,25"]);
}

#[test]
fn the_first_line_may_name_the_delimiter() {
    check("sep=^\na^b\n1^2\n", "a/b", &["3: 1/2"]);
}

#[test]
fn single_quotes_are_found() {
    check("id,t\n1,'a,b'\n2,'c'\n", "id/t", &["2: 1/a,b", "3: 2/c"]);
}

#[test]
fn backslash_escapes_are_found() {
    check("id,t\n1,\"a \\\"b\\\", c\"\n", "id/t", &["2: 1/a \"b\", c"]);
}

#[test]
fn the_backslash_that_ends_a_path_is_no_escape() {
    check(
        "id,path\n1,\"C:\\temp\\\"\n2,x\n",
        "id/path",
        &["2: 1/C:\\temp\\", "3: 2/x"],
    );
}

#[test]
fn one_column_keeps_its_decimal_commas() {
    check("amount\n1,5\n2,25\n", "amount", &["2: 1,5", "3: 2,25"]);
}

#[test]
fn fixed_widths_are_found_without_a_header() {
    check(
        "A1 Hex bolt      24\nB2 Nut            7\nC3 Wall plug 8 1180\n",
        NO_HEADER,
        &["1: A1/Hex bolt/24", "2: B2/Nut/7", "3: C3/Wall plug 8/1180"],
    );
}

#[test]
fn fixed_widths_are_found_with_a_header() {
    check(
        "ID  NAME       AMT\n1   Ann Lee    5.5\n22  Bob       16.0\n333 Cy Young  7.25\n",
        "ID/NAME/AMT",
        &["2: 1/Ann Lee/5.5", "3: 22/Bob/16.0", "4: 333/Cy Young/7.25"],
    );
}

#[test]
fn a_space_inside_values_is_no_gutter() {
    check(
        "ID  CITY\n1   New York\n2   Rom\n3   New York\n",
        "ID/CITY",
        &["2: 1/New York", "3: 2/Rom", "4: 3/New York"],
    );
}

#[test]
fn the_table_is_found_among_titles_and_footers() {
    check(
        "Stock \"export\n\nid,n\n--,-\n1,5\n,\n2,6\n\n(2 rows affected)\n\x1a",
        "id/n",
        &["5: 1/5", "7: 2/6"],
    );
}

#[test]
fn group_names_are_joined_to_the_names_below_them() {
    check(
        "north,,south,\nx,y,x,y\n1,2,3,4\n5,6,7,8\n",
        "north x/north y/south x/south y",
        &["3: 1/2/3/4", "4: 5/6/7/8"],
    );
}

#[test]
fn a_row_of_units_is_skipped() {
    check(
        "id,mass,cost\n-,(kg),$\n1,2,3\n4,5,6\n",
        "id/mass/cost",
        &["3: 1/2/3", "4: 4/5/6"],
    );
}

#[test]
fn a_name_may_have_a_digit() {
    check(
        "name,address1\nAnn,1 High St\nBob,22 Low Rd\n",
        "name/address1",
        &["2: Ann/1 High St", "3: Bob/22 Low Rd"],
    );
}

#[test]
fn years_in_uneven_steps_are_names() {
    check(
        "land,2010,2015,2018\nFR,5.5,1.5,2.5\n",
        "land/2010/2015/2018",
        &["2: FR/5.5/1.5/2.5"],
    );
}

#[test]
fn two_years_are_enough_to_be_names() {
    check(
        "city,2029,2030\nGraz,7,3\nBonn,1,9\n",
        "city/2029/2030",
        &["2: Graz/7/3", "3: Bonn/1/9"],
    );
}

#[test]
fn a_repeated_header_and_a_closing_note_are_skipped() {
    check(
        "id,n\n1,5\nid,n\n2,6\n\nFigures are provisional until audited\n",
        "id/n",
        &["2: 1/5", "4: 2/6"],
    );
}

#[test]
fn repeated_and_empty_names_are_made_distinct() {
    check(
        "id,note,note,\n1,a,b,c\n",
        "id/note/note_2/column4",
        &["2: 1/a/b/c"],
    );
}

#[test]
fn a_row_of_text_below_the_header_stays_data() {
    check(
        "id,n\nx,y\n1,2\n3,4\n",
        "id/n",
        &["2: x/y", "3: 1/2", "4: 3/4"],
    );
}

#[test]
fn narrow_rows_above_wider_ones_are_no_titles() {
    check(
        "a,b\n1,2\n3,4,5\n6,7,8\n9,10,11\n",
        "a/b",
        &["2: 1/2", "3: 3/4/5", "4: 6/7/8", "5: 9/10/11"],
    );
}

#[test]
fn a_bracketed_value_is_no_unit() {
    check(
        "region,sales\nEast,(D)\nWest,6\nNorth,7\n",
        "region/sales",
        &["2: East/(D)", "3: West/6", "4: North/7"],
    );
}

#[test]
fn a_first_row_with_a_missing_number_is_no_header() {
    check(
        "Ann,NA\nBob,5\nCy,6\n",
        NO_HEADER,
        &["1: Ann/NA", "2: Bob/5", "3: Cy/6"],
    );
}

#[test]
fn a_header_of_one_name_is_no_title() {
    check(
        "name,,\nx,foo,bar\ny,baz,qux\n",
        "name/column2/column3",
        &["2: x/foo/bar", "3: y/baz/qux"],
    );
}

#[test]
fn a_first_row_with_only_a_long_name_stays_data() {
    check(
        "The Acme Trading Company Ltd,,\nBo,Rome,6\nCy,Oslo,7\n",
        NO_HEADER,
        &[
            "1: The Acme Trading Company Ltd//",
            "2: Bo/Rome/6",
            "3: Cy/Oslo/7",
        ],
    );
}

#[test]
fn a_first_line_too_broken_to_have_cells_is_still_accounted_for() {
    let file = TestFile::new("';\n:,';,;a\naa\",\n'\na");
    let records = file.records(&detected_layout(&file));
    assert_eq!(records[0].line, 1);
}

#[test]
fn a_row_of_text_above_the_entrys_header_is_refused() {
    let text = "Ann,Paris\nname,city\nCy,Oslo\n";
    check_refused(text, &["name", "city"], "line 1 could be data");
}

#[test]
fn numbers_above_the_entrys_header_are_refused() {
    check_refused("1\n2\nname\n4\n5\n", &["name"], "line 1 could be data");
}

#[test]
fn other_files_are_named_for_what_they_are() {
    check_refused("%PDF-1.7", &[], "PDF");
    check_refused("<?xml version", &[], "XML");
    check_refused("[{\"a\": 1}]", &[], "JSON");
}

#[test]
fn utf16_without_a_byte_order_mark_has_to_be_stated() {
    let units = "id,name\n1,Bolt\n".encode_utf16();
    let bytes: Vec<u8> = units.flat_map(u16::to_le_bytes).collect();
    check_refused(bytes, &[], "utf-16le");
}
