use super::detect::{Hints, detect};
use super::*;
use proptest::prelude::*;

fn source(bytes: &[u8]) -> (tempfile::TempDir, Source) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data.csv");
    std::fs::write(&path, bytes).unwrap();
    (folder, Source::file(path))
}

fn delimited(delimiter: &str) -> Layout {
    Layout {
        dialect: Dialect::Delimited(Delimited {
            delimiter: delimiter.into(),
            quote: Some('"'),
            ..Delimited::default()
        }),
        ..Layout::default()
    }
}

type Read = (u64, Kind, Vec<String>, Vec<u8>);

fn read(source: &Source, layout: &Layout, block_size: usize) -> Vec<Read> {
    let work = |records: &mut Records| {
        std::iter::from_fn(|| {
            records.read().map(|record| {
                (
                    record.line,
                    record.kind,
                    record.cells().map(String::from).collect(),
                    record.raw.to_vec(),
                )
            })
        })
        .collect::<Vec<Read>>()
    };
    let mut pass = Pass::new(source, layout, work)
        .unwrap()
        .with_block_size(block_size);
    std::iter::from_fn(|| pass.read().unwrap())
        .flatten()
        .collect()
}

/// Each record that is not skipped as `line: cell/cell`, or `line: !` if it is spoilt.
fn rows(source: &Source, layout: &Layout) -> Vec<String> {
    let spell = |(line, kind, cells, _): Read| match kind {
        Kind::Data => Some(format!("{line}: {}", cells.join("/"))),
        Kind::Skipped(_) => None,
        _ => Some(format!("{line}: !")),
    };
    read(source, layout, 1 << 18)
        .into_iter()
        .filter_map(spell)
        .collect()
}

#[track_caller]
fn check_split(text: &str, expected: &[&str]) {
    assert_eq!(
        rows(&source(text.as_bytes()).1, &delimited(",")),
        expected,
        "{text:?}"
    );
}

/// `names` is the header that is found, or empty for none.
#[track_caller]
fn check_detected(bytes: impl AsRef<[u8]>, names: &str, expected: &[&str]) {
    let (_folder, source) = source(bytes.as_ref());
    let layout = detect(&source, &Hints::default()).unwrap().layout;
    assert_eq!(
        (
            if layout.has_header {
                layout.names.join("/")
            } else {
                String::new()
            },
            rows(&source, &layout)
        ),
        (
            names.into(),
            expected.iter().map(|row| row.to_string()).collect()
        )
    );
}

#[test]
fn quotes_and_line_ends() {
    check_split(
        "a,\"b,\"\"c\"\"\r\nd\"\r\n\r\ne,\rf,g",
        &["1: a/b,\"c\"\r\nd", "4: e/", "5: f/g"],
    );
    check_split("1, \"a,b\" ,2\n", &["1: 1/a,b/2"]);
    check_split(
        "5\" nail,\"Big\" Joe,\"say \"hi\" now\",\"say \"hi\"\"\n",
        &["1: 5\" nail/\"Big\" Joe/say \"hi\" now/say \"hi\""],
    );
}

#[test]
fn one_bad_quote_costs_one_record() {
    check_split("1,\"open\n2,fine\n", &["1: !", "2: 2/fine"]);
    check_split(
        "1,\"open\n2,\"quoted\"\n3,x\n",
        &["1: !", "2: 2/quoted", "3: 3/x"],
    );
}

#[test]
fn delimiters_are_found() {
    check_detected(
        "id|~|t\n1|~|a|b\n2|~|c~d\n",
        "id/t",
        &["2: 1/a|b", "3: 2/c~d"],
    );
    check_detected("id\x01t\n1\x01a,b\n", "id/t", &["2: 1/a,b"]);
    check_detected("a;1,5\nb;2,25\n", "", &["1: a/1,5", "2: b/2,25"]);
    check_detected("sep=^\na^b\n1^2\n", "a/b", &["3: 1/2"]);
    check_detected("id,t\n1,'a,b'\n2,'c'\n", "id/t", &["2: 1/a,b", "3: 2/c"]);
    check_detected("id,t\n1,\"a \\\"b\\\", c\"\n", "id/t", &["2: 1/a \"b\", c"]);
    check_detected(
        "id,path\n1,\"C:\\temp\\\"\n2,x\n",
        "id/path",
        &["2: 1/C:\\temp\\", "3: 2/x"],
    );
    check_detected("amount\n1,5\n2,25\n", "amount", &["2: 1,5", "3: 2,25"]);
    check_detected(
        "A1 Hex bolt      24\nB2 Nut            7\nC3 Wall plug 8 1180\n",
        "",
        &["1: A1/Hex bolt/24", "2: B2/Nut/7", "3: C3/Wall plug 8/1180"],
    );
}

#[test]
fn a_first_line_too_broken_to_have_cells_is_still_accounted_for() {
    let (_folder, source) = source(b"';\n:,';,;a\naa\",\n'\na");
    let layout = detect(&source, &Hints::default()).unwrap().layout;
    assert_eq!(read(&source, &layout, 1 << 18)[0].0, 1);
}

#[test]
fn the_table_is_found_among_titles_and_footers() {
    check_detected(
        "Stock \"export\n\nid,n\n--,-\n1,5\n,\n2,6\n\n(2 rows affected)\n\x1a",
        "id/n",
        &["5: 1/5", "7: 2/6"],
    );
    check_detected(
        "north,,south,\nx,y,x,y\n1,2,3,4\n5,6,7,8\n",
        "north x/north y/south x/south y",
        &["3: 1/2/3/4", "4: 5/6/7/8"],
    );
    check_detected(
        "id,mass,cost\n-,(kg),$\n1,2,3\n4,5,6\n",
        "id/mass/cost",
        &["3: 1/2/3", "4: 4/5/6"],
    );
    check_detected(
        "name,address1\nAnn,1 High St\nBob,22 Low Rd\n",
        "name/address1",
        &["2: Ann/1 High St", "3: Bob/22 Low Rd"],
    );
    check_detected(
        "land,2010,2015,2018\nFR,5.5,1.5,2.5\n",
        "land/2010/2015/2018",
        &["2: FR/5.5/1.5/2.5"],
    );
    check_detected(
        "ID  NAME       AMT\n1   Ann Lee    5.5\n22  Bob       16.0\n333 Cy Young  7.25\n",
        "ID/NAME/AMT",
        &["2: 1/Ann Lee/5.5", "3: 22/Bob/16.0", "4: 333/Cy Young/7.25"],
    );
    check_detected(
        "ID  CITY\n1   New York\n2   Rom\n3   New York\n",
        "ID/CITY",
        &["2: 1/New York", "3: 2/Rom", "4: 3/New York"],
    );
    check_detected(
        "city,2029,2030\nGraz,7,3\nBonn,1,9\n",
        "city/2029/2030",
        &["2: Graz/7/3", "3: Bonn/1/9"],
    );
    check_detected(
        "id,n\n1,5\nid,n\n2,6\n\nFigures are provisional until audited\n",
        "id/n",
        &["2: 1/5", "4: 2/6"],
    );
    check_detected(
        "id,note,note,\n1,a,b,c\n",
        "id/note/note_2/column4",
        &["2: 1/a/b/c"],
    );
}

#[test]
fn a_line_that_could_be_data_is_never_skipped() {
    check_detected(
        "id,n\nx,y\n1,2\n3,4\n",
        "id/n",
        &["2: x/y", "3: 1/2", "4: 3/4"],
    );
    check_detected(
        "a,b\n1,2\n3,4,5\n6,7,8\n9,10,11\n",
        "a/b",
        &["2: 1/2", "3: 3/4/5", "4: 6/7/8", "5: 9/10/11"],
    );
    check_detected(
        "region,sales\nEast,(D)\nWest,6\nNorth,7\n",
        "region/sales",
        &["2: East/(D)", "3: West/6", "4: North/7"],
    );
    check_detected(
        "Ann,NA\nBob,5\nCy,6\n",
        "",
        &["1: Ann/NA", "2: Bob/5", "3: Cy/6"],
    );
    check_detected(
        "name,,\nx,foo,bar\ny,baz,qux\n",
        "name/column2/column3",
        &["2: x/foo/bar", "3: y/baz/qux"],
    );
    check_detected(
        "The Acme Trading Company Ltd,,\nBo,Rome,6\nCy,Oslo,7\n",
        "",
        &[
            "1: The Acme Trading Company Ltd//",
            "2: Bo/Rome/6",
            "3: Cy/Oslo/7",
        ],
    );
    for text in ["Ann,Paris\nname,city\nCy,Oslo\n", "1\n2\nname\n4\n5\n"] {
        let hints = Hints {
            names: ["name", "city"]
                .into_iter()
                .filter(|name| text.contains(name))
                .map(String::from)
                .collect(),
            ..Hints::default()
        };
        assert!(
            detect(&source(text.as_bytes()).1, &hints)
                .unwrap_err()
                .to_string()
                .contains("line 1 could be data"),
            "{text}"
        );
    }
    check_detected(
        "part,n\nbolt,5\nnut,6\nTotal,11\n",
        "part/n",
        &["2: bolt/5", "3: nut/6", "4: !"],
    );
    check_detected(
        "id,n\n1,5\n2,6\n,\nFigures are provisional until audited,\n",
        "id/n",
        &["2: 1/5", "3: 2/6", "5: !"],
    );
}

#[test]
fn bytes_that_do_not_fit_are_kept_and_marked() {
    let utf16: Vec<u8> = [0xFEFF, 0x61, 0x2C, 0xD800, 0x0A]
        .into_iter()
        .flat_map(u16::to_le_bytes)
        .collect();
    let records = read(&source(&utf16).1, &delimited(","), 1 << 18);
    assert_eq!(records[0].2, ["a", "\\x00\\xD8"]);
    let mut again = Vec::new();
    encoding::encode(&records[0].3, Some(encoding_rs::UTF_16LE), &mut again);
    assert_eq!(again, utf16[2..]);
}

#[test]
fn a_second_byte_that_looks_like_a_delimiter_is_not_one() {
    let (bytes, ..) = encoding_rs::SHIFT_JIS.encode("1|ポット\n");
    assert_eq!(
        rows(
            &source(&bytes).1,
            &Layout {
                encoding: Some(encoding_rs::SHIFT_JIS),
                ..delimited("|")
            }
        ),
        ["1: 1/ポット"]
    );
}

#[test]
fn other_files_are_named_for_what_they_are() {
    let utf16: Vec<u8> = "id,name\n1,Bolt\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for (bytes, word) in [
        (&b"%PDF-1.7"[..], "PDF"),
        (b"<?xml version", "XML"),
        (b"[{\"a\": 1}]", "JSON"),
        (&utf16, "utf-16le"),
    ] {
        assert!(
            detect(&source(bytes).1, &Hints::default())
                .unwrap_err()
                .to_string()
                .contains(word),
            "{word}"
        );
    }
}

#[test]
fn fixed_widths_count_characters_and_notice_a_cut_number() {
    let layout = Layout {
        dialect: Dialect::Fields([4, 5].map(FieldEnd::Width).into()),
        ..Layout::default()
    };
    assert_eq!(
        rows(
            &source("Süd 00120\nNordx\nOst 001\nWest00120!\n".as_bytes()).1,
            &layout
        ),
        ["1: Süd/00120", "2: Nord/x", "3: Ost", "4: West/00120/!"]
    );
}

#[test]
fn format_files_are_read_and_written() {
    let plain = "13.0\n3\n1 SQLCHAR 0 0 \"\\\"\" 0 first \"\"\n2 SQLCHAR 0 9 \"\\\",\" 2 city \"\"\n3 SQLCHAR 0 9 \"~\\r\\n\" 1 note Latin1_General_CI_AS\n";
    let format = format_file::parse(plain.as_bytes()).unwrap();
    assert_eq!(
        format
            .columns
            .iter()
            .map(|column| (column.name.as_str(), column.field))
            .collect::<Vec<_>>(),
        [("note", 2), ("city", 1)]
    );
    assert_eq!(
        [format.to_xml(), format.to_plain()]
            .map(|text| format_file::parse(text.as_bytes()).unwrap()),
        [format.clone(), format.clone()]
    );
    let layout = Layout {
        dialect: Dialect::Fields(format.ends),
        ..Layout::default()
    };
    assert_eq!(
        rows(
            &source(b"\"Graz\",two\r\nlines~\r\n\"Bonn\",\0~\r\n").1,
            &layout
        ),
        ["1: /Graz/two\r\nlines", "3: /Bonn/\0"]
    );
    assert!(
        format_file::parse(b"13.0\n1\n1 SQLINT 0 4 \"\" 1 id \"\"")
            .unwrap_err()
            .contains("field id is SQLINT")
    );
}

fn awkward_bytes() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(
        prop_oneof![4 => prop::sample::select(&b"a1,,;\"\"'\\ \n\n\r\xE9"[..]), 1 => any::<u8>()],
        0..200,
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, ..crate::seeded() })]

    #[test]
    fn what_the_csv_crate_writes_is_read_back(table in prop::collection::vec(("[a-c][a,\"\n\r é]{0,8}", "[a,\"\n é]{0,8}"), 1..20)) {
        let mut writer = csv::Writer::from_writer(Vec::new());
        table.iter().for_each(|(a, b)| writer.write_record([a, b]).unwrap());
        let found: Vec<_> = read(&source(&writer.into_inner().unwrap()).1, &delimited(","), 1 << 18).into_iter().map(|(_, _, cells, _)| (cells[0].clone(), cells[1].clone())).collect();
        prop_assert_eq!(found, table);
    }

    #[test]
    fn where_blocks_are_cut_changes_nothing(bytes in awkward_bytes(), block_size in 64usize..2_000) {
        let (_folder, source) = source(&[&bytes[..], b"\n"].concat().repeat(20_000 / (bytes.len() + 1)));
        let layout = Layout { encoding: Some(encoding_rs::UTF_8), ..delimited(",") };
        prop_assert!(read(&source, &layout, block_size) == read(&source, &layout, 1 << 20));
    }

    #[test]
    fn skipping_to_a_line_finds_the_record_that_reading_finds(bytes in awkward_bytes(), block_size in 64usize..2_000, step in 1usize..9) {
        let (_folder, source) = source(&[&bytes[..], b"\n"].concat().repeat(20_000 / (bytes.len() + 1)));
        let layout = Layout { encoding: Some(encoding_rs::UTF_8), ..delimited(",") };
        let wanted: Vec<_> = read(&source, &layout, 1 << 20).into_iter().step_by(step).map(|(line, .., raw)| (line, raw)).collect();
        let lines: Vec<u64> = wanted.iter().map(|(line, _)| *line).collect();
        let pick = move |records: &mut Records| {
            let first = lines.partition_point(|line| *line < records.line());
            let found = lines[first..].iter().chain([&u64::MAX]).map_while(|line| {
                records.skip_to(*line);
                records.read().map(|record| (record.line, record.raw.to_vec()))
            });
            found.collect::<Vec<_>>()
        };
        let mut pass = Pass::new(&source, &layout, pick).unwrap().with_block_size(block_size);
        prop_assert!(std::iter::from_fn(|| pass.read().unwrap()).flatten().eq(wanted));
    }

    #[test]
    fn every_line_of_any_bytes_belongs_to_one_record(bytes in awkward_bytes()) {
        let (_folder, source) = source(&bytes);
        let Ok(detected) = detect(&source, &Hints::default()) else { return Ok(()) };
        let (mut line, mut again) = (1, Vec::new());
        for (start, _, _, raw) in read(&source, &detected.layout, 1 << 18) {
            prop_assert_eq!(start, line);
            line += blocks::count_lines(&raw);
            encoding::encode(&raw, detected.layout.encoding, &mut again);
        }
        prop_assert_eq!(blocks::count_lines(&again), blocks::count_lines(&bytes));
        let padding = bytes.iter().rev().take_while(|byte| matches!(byte, 0 | 0x1A)).count();
        prop_assert!(again == bytes[..bytes.len() - padding] || !detected.layout.encoding.is_some_and(|encoding| encoding.is_single_byte()) && !bytes.is_ascii());
    }
}
