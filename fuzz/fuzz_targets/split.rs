//! Under any dialect, the records are the bytes, in order and whole.
#![no_main]

use landfall::source::{Block, Delimited, Dialect, FieldEnd, Layout, Records};

libfuzzer_sys::fuzz_target!(|input: (u8, bool, bool, bool, &[u8])| {
    let (kind, single, escapes, spaced, text) = input;
    let ends = |last: &str| {
        vec![
            FieldEnd::Width(3),
            FieldEnd::Terminator(";".into()),
            FieldEnd::Width(2),
            FieldEnd::Terminator(last.into()),
        ]
    };
    let dialect = match kind % 9 {
        6 => Dialect::Fields(ends("\r\n")),
        7 => Dialect::Fields(ends(if single { "~\n" } else { "~" })),
        8 => Dialect::Fields(vec![FieldEnd::Width(2), FieldEnd::Width(5)]),
        kind => Dialect::Delimited(Delimited {
            delimiter: [",", "|~|", " ", " ", "", "¦"][usize::from(kind)].into(),
            quote: Some(if single { '\'' } else { '"' }),
            escape: escapes.then_some('\\'),
            runs: kind == 3,
            spaced,
        }),
    };
    let layout = Layout {
        dialect,
        notes: escapes,
        trailer: spaced,
        skip_footer: single.into(),
        ..Layout::default()
    };
    let block = Block {
        text: text.to_vec(),
        line: 1,
        start: None,
        last: true,
        consumed: 0,
    };
    let (mut records, mut again, mut line) = (Records::new(&block, &layout), Vec::new(), 0);
    while let Some(record) = records.read() {
        assert!(
            !record.raw.is_empty()
                && record.line > line
                && record.cells().count() == record.width()
        );
        again.extend_from_slice(record.raw);
        line = record.line;
    }
    assert_eq!(again, text);
});
