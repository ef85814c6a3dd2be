//! Text is decoded before it is split, and no byte is lost on the way.

use super::support::{TestFile, delimited};
use crate::source::encoding::{Encoding, UTF_16LE};
use crate::source::{Layout, encoding};
use encoding_rs::SHIFT_JIS;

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
        encoding: Some(Encoding::Web(SHIFT_JIS)),
        ..delimited("|")
    };
    assert_eq!(TestFile::new(bytes).rows(&layout), ["1: 1/ポット"]);
}

#[test]
fn every_byte_of_a_dos_page_comes_back_as_it_was() {
    let bytes = Vec::from_iter(0..=u8::MAX);
    let pages = [
        437, 720, 737, 775, 850, 852, 855, 857, 858, 860, 861, 862, 863, 864, 865, 866, 869,
    ];
    for number in pages {
        let page = Encoding::named(&number.to_string()).unwrap();
        assert_eq!(Encoding::named(page.name()), Ok(page));

        let text = encoding::decode(bytes.clone(), Some(page));
        let mut encoded_again = Vec::new();
        encoding::encode(&text, Some(page), &mut encoded_again);
        assert_eq!(encoded_again, bytes, "{number}");
    }
}
