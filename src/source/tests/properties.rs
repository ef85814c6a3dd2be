//! What holds for any bytes.

use super::support::{ONE_BLOCK, TestFile, delimited, owned_records};
use crate::source::detect::{Hints, detect};
use crate::source::encoding::{Encoding, UTF_8};
use crate::source::lines::count_lines;
use crate::source::{Layout, Records, encoding};
use proptest::prelude::*;
use std::ops::Range;

const SMALL_BLOCK_SIZES: Range<usize> = 64..2_000;

/// Mostly bytes that mean something to a splitter.
fn awkward_bytes() -> impl Strategy<Value = Vec<u8>> {
    let meaningful = prop::sample::select(&b"a1,,;\"\"'\\ \n\n\r\xE9"[..]);
    let byte = prop_oneof![4 => meaningful, 1 => any::<u8>()];
    prop::collection::vec(byte, 0..200)
}

/// Rows of two cells that need quoting. The first cell is never blank.
fn awkward_table() -> impl Strategy<Value = Vec<[String; 2]>> {
    let row = ["[a-c][a,\"\n\r é]{0,8}", "[a,\"\n é]{0,8}"];
    prop::collection::vec(row, 1..20)
}

/// `bytes` as a line, so often that the file is longer than the tail that a last block takes.
fn file_of_several_blocks(bytes: &[u8]) -> TestFile {
    const LENGTH: usize = 20_000;

    let line = [bytes, b"\n"].concat();
    TestFile::new(line.repeat(LENGTH / line.len()))
}

fn utf8_csv() -> Layout {
    Layout {
        encoding: Some(UTF_8),
        ..delimited(",")
    }
}

/// A record's line and its text.
#[derive(PartialEq)]
struct Placed {
    line: u64,
    raw: Vec<u8>,
}

/// Skips to each of `lines` that is in the block, and then past its end.
fn records_on(lines: &[u64], records: &mut Records) -> Vec<Placed> {
    let first = lines.partition_point(|line| *line < records.line());
    let mut found = Vec::new();
    for &line in lines[first..].iter().chain([&u64::MAX]) {
        records.skip_to(line);
        let Some(record) = records.read() else {
            break;
        };
        found.push(Placed {
            line: record.line,
            raw: record.raw.to_vec(),
        });
    }
    found
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, ..crate::seeded() })]

    #[test]
    fn what_the_csv_crate_writes_is_read_back(table in awkward_table()) {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in &table {
            writer.write_record(row).unwrap();
        }
        let file = TestFile::new(writer.into_inner().unwrap());

        let records = file.records(&delimited(","));
        let read_back: Vec<_> = records.into_iter().map(|record| record.cells).collect();
        prop_assert_eq!(read_back, table);
    }

    #[test]
    fn where_blocks_are_cut_changes_nothing(
        bytes in awkward_bytes(),
        block_size in SMALL_BLOCK_SIZES,
    ) {
        let file = file_of_several_blocks(&bytes);
        let in_small_blocks = file.pass(&utf8_csv(), block_size, owned_records);
        let in_one_block = file.pass(&utf8_csv(), ONE_BLOCK, owned_records);
        prop_assert!(in_small_blocks == in_one_block);
    }

    #[test]
    fn skipping_to_a_line_finds_the_record_that_reading_finds(
        bytes in awkward_bytes(),
        block_size in SMALL_BLOCK_SIZES,
        step in 1_usize..9,
    ) {
        let file = file_of_several_blocks(&bytes);
        let mut by_reading = Vec::new();
        for record in file.records(&utf8_csv()).into_iter().step_by(step) {
            by_reading.push(Placed { line: record.line, raw: record.raw });
        }

        let lines: Vec<u64> = by_reading.iter().map(|record| record.line).collect();
        let pick = move |records: &mut Records| records_on(&lines, records);
        let by_skipping = file.pass(&utf8_csv(), block_size, pick);
        prop_assert!(by_skipping == by_reading);
    }

    #[test]
    fn every_line_of_any_bytes_belongs_to_one_record(bytes in awkward_bytes()) {
        let file = TestFile::new(&bytes);
        let Ok(detected) = detect(&file.source, &Hints::default()) else {
            return Ok(());
        };
        let layout = detected.layout;

        let mut next_line = 1;
        let mut encoded_again = Vec::new();
        for record in file.records(&layout) {
            prop_assert_eq!(record.line, next_line);
            next_line += count_lines(&record.raw);
            encoding::encode(&record.raw, layout.encoding, &mut encoded_again);
        }
        prop_assert_eq!(count_lines(&encoded_again), count_lines(&bytes));

        // Other encodings may spell a character in two ways.
        if bytes.is_ascii() || layout.encoding.is_some_and(Encoding::is_single_byte) {
            let padding = bytes.iter().rev().take_while(|byte| matches!(byte, 0 | 0x1A));
            let unpadded = &bytes[..bytes.len() - padding.count()];
            prop_assert_eq!(encoded_again, unpadded);
        }
    }
}
