//! Files that are not tables are named for what they are, and tables that resemble them are read.

use super::support::TestFile;
use crate::source::detect::{Hints, detect};

fn refusal(content: &[u8], hints: &Hints) -> Option<String> {
    let detected = detect(&TestFile::new(content).source, hints);
    detected.err().map(|error| error.to_string())
}

#[track_caller]
fn check_named(content: impl AsRef<[u8]>, kind: &str) {
    let said = refusal(content.as_ref(), &Hints::default()).unwrap_or_default();
    let start = String::from_utf8_lossy(content.as_ref());
    assert!(said.contains(kind), "{start:?} gave {said:?}");
}

#[test]
fn text_of_another_kind_is_named() {
    let cases = [
        ("<div>\n<table><tr><td>1,5</td></tr></table></div>", "HTML"),
        ("<!-- saved, by hand -->\n<html><body>", "HTML"),
        ("<meta charset=\"utf-8\">\n<p>Gone</p>", "HTML"),
        ("<style>td{a:b;c:d}</style>\n<table>", "HTML"),
        ("<TABLE border=1><TR><TD>a;b</TD></TR></TABLE>", "HTML"),
        ("Stock\n<b>May</b>\n<table>\n<tr><td>1</td></tr>", "HTML"),
        ("<rows>\n  <row id=\"1\"/>\n</rows>", "XML"),
        ("ISA*00*          *00*          *ZZ*A~GS*PO~", "X12"),
        ("ISA|00|          |00|          |ZZ|A\nGS|PO\n", "X12"),
        ("UNA:+.? 'UNB+UNOC:3+A+B'", "EDIFACT"),
        ("MSH|^~\\&|LAB|X\rPID|1||7\r", "HL7"),
        ("{1:F01BANKBEBBAXXX}{2:I940}{4:\n:20:A\n", "SWIFT"),
        (
            ":20:STARTUMS\n:25:1234/5678\n:60F:C310309EUR1,50\n",
            "SWIFT",
        ),
        ("-----BEGIN PGP MESSAGE-----\n\nhQEMA\n", "PGP"),
        (
            "2031-03-09 10:00:00,123 INFO up\n2031-03-09 10:00:01,007 WARN a, b\n",
            "log",
        ),
        (
            "2031-03-09T10:00:00Z [error] disk full\n2031-03-09T10:00:05Z job ended\n",
            "log",
        ),
        (
            "[2031-03-09 10:00:00] started\n[2031-03-09 10:00:01] ended\n",
            "log",
        ),
        (
            "Mar  9 10:00:00 db1 cron[7]: ran\nMar  9 10:05:00 db1 cron[8]: ran\n",
            "log",
        ),
        (
            "10.0.0.1 - - [09/Mar/2031:10:00:00 +0000] \"GET / HTTP/1.1\" 200 5\n",
            "log",
        ),
    ];
    for (text, kind) in cases {
        check_named(text, kind);
    }
}

#[test]
fn bytes_of_another_kind_are_named() {
    let mut tar = b"a.csv".to_vec();
    tar.resize(257, 0);
    tar.extend(b"ustar\x0000");
    check_named(tar, "tar");
    check_named(b"\x85\x01\x0C\x03\x9A\x41\xE2", "PGP");
    check_named(b"\x8C\x0D\x04\x09\x03\x02", "PGP");
    check_named(b"\xF0\xF0\xF1\xC1\xC3\xD4\xC5\x40\x40".repeat(9), "EBCDIC");
    check_named(b"\x89\x84\x6B\x95\x25\xF1\x6B\xF5\x25".repeat(9), "EBCDIC");
}

#[test]
fn utf16_without_a_mark_is_told_its_encoding_in_any_script() {
    for text in [
        "id,n\n1,5\n",
        "名前,都市\n山田太郎,東京都\n",
        "имя;город\nЯ;Тверь\n",
    ] {
        let little = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        let big = Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes));
        check_named(little, "encoding = \"utf-16le\"");
        check_named(big, "encoding = \"utf-16be\"");
    }
}

#[test]
fn a_table_with_tags_or_times_in_it_is_read() {
    let tables = [
        "<b>Name</b>,qty\n<b>Bolt</b>,5\n",
        "<p>One</p>;<p>Two</p>\n<p>Three</p>;<p>Four</p>\n",
        "<br>one,1\n<br>two,2\n",
        "<title>,<author>\nEmma,Austen\n",
        "id,body\n1,\"<table>\n<tr><td>1</td></tr></table>\"\n",
        "<none>\nred\n",
        "2031-03-09 10:00:00,INFO,up\n2031-03-09 10:00:01,WARN,down\n",
        "2031-03-09 10:00:00\tINFO\tup\n2031-03-09 10:00:01\tWARN\tdown\n",
        "03/09/2031 10:00:00 AM,ERROR in pump\n03/09/2031 11:00:00 AM,fine\n",
        "2031-03-09 10:00:00  12.5  7\n2031-03-09 10:00:01  13.5  8\n",
        "[2031-03-09 10:00:00],5\n[2031-03-09 10:00:01],6\n",
        "ISA,100\nUNA,200\n",
    ];
    for table in tables {
        assert_eq!(
            refusal(table.as_bytes(), &Hints::default()),
            None,
            "{table}"
        );
    }
}

#[test]
fn an_entry_that_states_its_delimiter_reads_a_log() {
    let hints = Hints {
        delimiter: Some(String::new()),
        ..Hints::default()
    };
    let log = b"2031-03-09 10:00:00 INFO up\n2031-03-09 10:00:01 WARN down\n";
    assert_eq!(refusal(log, &hints), None);
}
