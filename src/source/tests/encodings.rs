//! Text is decoded before it is split, and no byte is lost on the way.

use super::support::{TestFile, delimited};
use crate::source::{Layout, encoding};
use encoding_rs::{SHIFT_JIS, UTF_16LE};

#[test]
fn bytes_that_do_not_fit_are_kept_and_marked() {
    let byte_order_mark = b"\xFF\xFE".as_slice();
    let line_with_lone_surrogate = b"a\0,\0\x00\xD8\n\0".as_slice();
    let file = TestFile::new([byte_order_mark, line_with_lone_surrogate].concat());

    let records = file.records(&delimited(","));
    assert_eq!(records[0].cells, ["a", "\\x00\\xD8"]);

    let mut encoded_again = Vec::new();
    encoding::encode(&records[0].raw, Some(UTF_16LE), &mut encoded_again);
    assert_eq!(encoded_again, line_with_lone_surrogate);
}

#[test]
fn a_second_byte_that_looks_like_a_delimiter_is_not_one() {
    let (bytes, ..) = SHIFT_JIS.encode("1|ポット\n");
    let layout = Layout {
        encoding: Some(SHIFT_JIS),
        ..delimited("|")
    };
    assert_eq!(TestFile::new(bytes).rows(&layout), ["1: 1/ポット"]);
}
