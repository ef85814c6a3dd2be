//! Under any dialect, the records are the bytes, in order and whole.
#![no_main]

use landfall::source::{Block, Delimited, Dialect, FieldEnd, Layout, Records};

const KINDS_OF_DIALECT: u8 = 9;

libfuzzer_sys::fuzz_target!(|input: (u8, bool, bool, bool, &[u8])| {
    let (kind, single_quotes, escapes, spaced, text) = input;
    let quoting = Delimited {
        quote: Some(if single_quotes { '\'' } else { '"' }),
        escape: if escapes { Some('\\') } else { None },
        spaced,
        ..Delimited::default()
    };
    // The same flags vary the terminator and what stands below the table, to keep the input short.
    let record_terminator = if single_quotes { "~\n" } else { "~" };
    let layout = Layout {
        dialect: dialect(kind, quoting, record_terminator),
        notes: escapes,
        trailer: spaced,
        skip_footer: usize::from(single_quotes),
        ..Layout::default()
    };
    check(text, &layout);
});

fn check(text: &[u8], layout: &Layout) {
    let block = Block {
        text: text.to_vec(),
        typed: None,
        line: 1,
        start: None,
        last: true,
        consumed: 0,
    };
    let mut records = Records::new(&block, layout);
    let mut joined = Vec::new();
    let mut previous_line = 0;
    while let Some(record) = records.read() {
        assert!(!record.raw.is_empty());
        assert!(record.line > previous_line);
        assert_eq!(record.cells().count(), record.width());
        joined.extend_from_slice(record.raw);
        previous_line = record.line;
    }
    assert_eq!(joined, text);
}

fn dialect(kind: u8, quoting: Delimited, record_terminator: &str) -> Dialect {
    match kind % KINDS_OF_DIALECT {
        0 => delimited(",", quoting),
        1 => delimited("|~|", quoting),
        2 => delimited(" ", quoting),
        3 => runs_of_spaces(quoting),
        4 => delimited("", quoting),
        5 => delimited("¦", quoting),
        6 => widths_and_terminators("\r\n"),
        7 => widths_and_terminators(record_terminator),
        _ => Dialect::Fields(vec![FieldEnd::Width(2), FieldEnd::Width(5)]),
    }
}

fn delimited(delimiter: &str, quoting: Delimited) -> Dialect {
    Dialect::Delimited(Delimited {
        delimiter: delimiter.into(),
        ..quoting
    })
}

fn runs_of_spaces(quoting: Delimited) -> Dialect {
    Dialect::Delimited(Delimited {
        delimiter: " ".into(),
        runs: true,
        ..quoting
    })
}

fn widths_and_terminators(last_terminator: &str) -> Dialect {
    Dialect::Fields(vec![
        FieldEnd::Width(3),
        FieldEnd::Terminator(";".into()),
        FieldEnd::Width(2),
        FieldEnd::Terminator(last_terminator.into()),
    ])
}
