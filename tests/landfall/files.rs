//! Files as they really arrive, and files that are out to do harm.

use crate::site::{ID_AND_N, Site, numbered};
use std::io::Write;

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn gzip(content: &[u8]) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    gzip.write_all(content)
        .and_then(|()| gzip.finish())
        .unwrap()
}

#[test]
fn one_table_saved_in_many_ways_gives_one_result() {
    let utf16 = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect::<Vec<u8>>()
    };
    let ways: [Vec<u8>; 6] = [
        "id,city,paid,amount\n1,Besançon,2026-03-19,1234.5\n2,München,2026-03-04,-7\n".into(),
        encoding_rs::WINDOWS_1252.encode("ID;CITY;PAID;AMOUNT\r\n1;Besançon;19.03.2026;1.234,50 €\r\n;;;\r\n2;München;04.03.2026;7-\r\n").0.into(),
        utf16("\u{FEFF}Payments\t\t\t\n\nid\tcity\tpaid\tamount\n1\tBesançon\t3/19/26\t$1,234.50\n2\tMünchen\t3/4/26\t(7.00)\n"),
        "\"id\"|\"city\"|\"paid\"|\"amount\"|\r\"1\"|\"Besançon\"|\"19-Mar-2026\"|\"1.2345E3\"|\r\"2\"|\"München\"|\"March 4, 2026\"|\"-7\"|\r\x1a".into(),
        "id, city, paid, amount\n1, Besançon, 2026-03-19, 1234.5\n2, München, 2026-03-04, -7\n".into(),
        gzip("id,city,paid,amount\n1,Besançon,20260319,1234.5\n2,München,20260304,-7".as_bytes()),
    ];
    for (way, drafts) in ways.iter().flat_map(|way| [(way, false), (way, true)]) {
        let site = Site::new();
        (!drafts).then(|| {
            site.entry(
                &[
                    "id int",
                    "city nvarchar(20)",
                    "paid date",
                    "amount decimal(9,2)",
                ],
                "",
            )
        });
        site.land("data.csv", way);
        site.run("load --draft", 0);
        assert_eq!(
            site.data("id, city, paid, amount"),
            ["1|Besançon|2026-03-19|1234.5", "2|München|2026-03-04|-7"],
            "{}",
            String::from_utf8_lossy(way)
        );
    }
}

#[test]
fn what_only_the_end_of_the_file_shows_holds_for_all_of_it() {
    let site = Site::new();
    site.entry(&["d date", "n float", "t nvarchar(40)"], "");
    let text = format!(
        "d;n;t\n{}07/19/2031;2,5;\"café crème \\\"brûlée\\\" à 5 €\"\n",
        "04/07/2031;1.234;plain\n".repeat(40_000)
    );
    site.load("data.csv", encoding_rs::WINDOWS_1252.encode(&text).0);
    assert_eq!(
        site.data("DISTINCT d, n, t"),
        [
            "2031-04-07|1234|plain",
            "2031-07-19|2.5|café crème \"brûlée\" à 5 €"
        ]
    );
}

#[test]
fn ambiguity_holds_a_file_until_a_commit_has_settled_it() {
    let site = Site::new();
    site.entry(&["id int", "d date"], "");
    site.land("data_1.csv", "id,d\n1,04/07/2031\n");
    site.says("load", 1, "date_order");
    site.run("commit last --accept-rejects --again", 1);
    site.land("data_2.csv", "id,d\n2,03/29/2031\n");
    site.run("load", 1);
    site.run("load", 0);
    assert_eq!(site.data("d"), ["2031-03-29", "2031-04-07"]);
}

#[test]
fn a_decimal_mark_holds_while_the_delimiter_does() {
    let site = Site::new();
    site.entry(&["id int", "v float"], "");
    [
        ("data_1.csv", "id;v\n1;1,5\n"),
        ("data_2.csv", "id;v\n2;1.250\n"),
        ("data_3.csv", "id,v\n3,1.250\n"),
    ]
    .into_iter()
    .for_each(|(name, text)| site.load(name, text));
    assert_eq!(site.data("id, v"), ["1|1.5", "2|1250", "3|1.25"]);
}

/// The demo's workbook with other cells in its sheet.
fn workbook(cells: &str) -> Vec<u8> {
    let mut book = zip::ZipArchive::new(std::io::Cursor::new(include_bytes!(
        "../../assets/demo/stock.xlsx"
    )))
    .unwrap();
    let sheet = format!(
        "<worksheet><sheetData><row r=\"1\"><c r=\"A1\"><v>1</v></c>{cells}</row></sheetData></worksheet>"
    );
    let parts = (0..book.len()).map(|index| {
        let mut part = book.by_index(index).unwrap();
        (
            part.name().unwrap().to_string(),
            std::io::read_to_string(&mut part).unwrap(),
        )
    });
    let parts: Vec<_> = parts.collect();
    zip(&parts
        .iter()
        .map(|(name, text)| {
            (
                name.as_str(),
                if name.ends_with("sheet1.xml") {
                    sheet.as_bytes()
                } else {
                    text.as_bytes()
                },
            )
        })
        .collect::<Vec<_>>())
}

#[test]
fn a_workbook_is_held_for_a_missing_sheet_or_a_formula_without_its_value() {
    let site = Site::new();
    site.entry(ID_AND_N, "header = false\nsheet = \"Totals\"");
    site.land("data.xlsx", workbook("<c r=\"B1\"><f>A1*2</f><v/></c>"));
    site.says("load", 1, "the workbook has only Stock");
    site.entry(&["id int", "n int", "m int"], "header = false");
    site.says("load", 1, "never calculated");
    site.load(
        "data.xlsx",
        workbook("<c r=\"B1\" t=\"str\"><f>T(1)</f><v></v></c><c r=\"C1\"><f>A1*2</f><v>2</v></c>"),
    );
    assert_eq!(site.data("id, n, m"), ["1|NULL|2"]);
}

#[test]
fn a_zip_is_archived_when_all_its_members_are_loaded() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.land(
        "week.zip",
        zip(&[
            ("../../data_1.csv", b"id,n\n1,5\n"),
            ("in/data_2.csv", b"id,n\n2,x\n3,7\n"),
            ("__MACOSX/._data_1.csv", b"\0"),
        ]),
    );
    site.run("load", 1);
    site.run("load", 1);
    assert_eq!(
        (site.data("id"), site.landing()),
        (vec!["1".to_owned()], vec!["week.zip".to_owned()])
    );
    site.run("commit last --accept-rejects", 0);
    assert_eq!(
        (site.data("id").len(), site.archived()),
        (
            2,
            vec![
                "data_2.load-2.rejects.csv".to_owned(),
                "week.zip".to_owned()
            ]
        )
    );
    site.run("reload 1", 0);
    assert_eq!(site.data("id, etl_load_id"), ["1|3", "3|2"]);
}

#[test]
fn a_workbook_gives_dates_as_dates_and_rows_as_lines() {
    let site = Site::new();
    site.entry(
        &[
            "part varchar(9)",
            "on_hand smallint",
            "counted date",
            "value decimal(9,2)",
        ],
        "decimal_mark = \",\"",
    );
    site.land("data.xlsx", include_bytes!("../../assets/demo/stock.xlsx"));
    site.run("load --accept-rejects", 0);
    assert_eq!(site.errors(), ["4 on_hand"]);
    assert_eq!(
        site.data("part, counted, value"),
        [
            "P-0010|2026-03-06|2024",
            "P-0020|2026-03-06|580",
            "P-0110|2026-03-09|748.8"
        ]
    );
}

#[test]
fn past_a_limit_comes_a_clear_refusal() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    let megabyte = gzip(format!("1,{}\n", " ".repeat(65_533)).repeat(16).as_bytes());
    let truncated = gzip(numbered(0..50_000).as_bytes());
    let files = [
        (
            format!("id,n\n1,{}", "x".repeat(17 << 20)).into_bytes(),
            "line 2 is longer than the limit of 17 MB",
        ),
        ("1,".repeat(2_000).into_bytes(), "limit of 1,019 columns"),
        (
            [gzip(b"id,n\n"), megabyte.repeat(300)].concat(),
            "expands past the limit",
        ),
        (
            truncated[..truncated.len() - 100].to_vec(),
            "cannot be read",
        ),
    ];
    for (content, words) in files {
        site.land("data.csv", content);
        site.says("load", 1, words);
        assert_eq!((site.data("id"), site.staging_tables()), (vec![], vec![]));
    }
}

#[cfg(unix)]
#[test]
fn links_pipes_and_odd_names_are_never_opened() {
    use std::os::unix::ffi::OsStrExt;
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.write("secret.csv", numbered(1..3));
    std::os::unix::fs::symlink(site.path("secret.csv"), site.path("landing/data_link.csv"))
        .unwrap();
    assert!(
        std::process::Command::new("mkfifo")
            .arg(site.path("landing/data_pipe.csv"))
            .status()
            .unwrap()
            .success()
    );
    // Some file systems refuse such a name themselves.
    let odd = std::fs::write(
        site.path("landing")
            .join(std::ffi::OsStr::from_bytes(b"data_\xff\x1b.csv")),
        numbered(1..3),
    )
    .is_ok();
    site.land("data.csv.part", numbered(1..3));
    let said = site.run("load", 1) + &site.run("scan", 0);
    assert!(
        said.contains("is a link")
            && said.contains("not a regular file")
            && said.contains("not valid Unicode") == odd
            && !said.contains('\x1b'),
        "{said}"
    );
    assert_eq!((site.data("id"), site.archived()), (vec![], vec![]));
}

#[test]
fn the_rejects_file_is_the_same_whichever_run_commits() {
    let record = |id: u32| match id % 9 {
        0 => (format!("é{id};\"two\r\nlines\"\r\n"), false),
        4 => (format!("{id};a;b\n"), false),
        _ => (format!("{id};\"one\nmore\"\r\n"), true),
    };
    let utf16 = |text: String| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>()
    };
    let all: String = (1..30_000).map(|id| record(id).0).collect();
    let bad: String = (1..30_000)
        .map(record)
        .filter(|(_, is_good)| !is_good)
        .map(|(text, _)| text)
        .collect();
    let (content, rejects) = (
        utf16(format!("\u{FEFF}Report\n\nid;memo\n{all}")),
        utf16(format!("\u{FEFF}id;memo\n{bad}")),
    );
    for commands in [&["load"][..], &["stage", "commit last"]] {
        let site = Site::new();
        site.entry(&["id int", "memo nvarchar(20)"], "max_rejects = \"50%\"");
        site.land("data.csv", &content);
        commands.iter().for_each(|command| _ = site.run(command, 0));
        assert!(
            site.archive()[1] == ("data.load-1.rejects.csv".into(), rejects.clone()),
            "{commands:?}"
        );
    }
}
