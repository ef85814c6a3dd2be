//! Files as they really arrive, and files that are out to do harm.

use crate::samples::{STOCK_WORKBOOK, gzip, utf16_be, utf16_le, windows_1252, workbook};
use crate::site::{ID_AND_N, NOTHING, Site, numbered};

/// Loads two payments, by an entry and by a draft.
#[track_caller]
fn check_payments(content: impl AsRef<[u8]>) {
    let with_an_entry = Site::new();
    let columns = [
        "id int",
        "city nvarchar(20)",
        "paid date",
        "amount decimal(9,2)",
    ];
    with_an_entry.entry(&columns, "");
    let without_an_entry = Site::new();

    for site in [with_an_entry, without_an_entry] {
        site.land("data.csv", &content);
        site.run("load --draft", 0);
        assert_eq!(
            site.data("id, city, paid, amount"),
            ["1|Besançon|2026-03-19|1234.5", "2|München|2026-03-04|-7"]
        );
    }
}

#[test]
fn one_table_saved_in_many_ways_gives_one_result() {
    check_payments(
        "id,city,paid,amount\n\
         1,Besançon,2026-03-19,1234.5\n\
         2,München,2026-03-04,-7\n",
    );
    check_payments(windows_1252(
        "ID;CITY;PAID;AMOUNT\r\n\
         1;Besançon;19.03.2026;1.234,50 €\r\n\
         ;;;\r\n\
         2;München;04.03.2026;7-\r\n",
    ));
    check_payments(utf16_be(
        "\u{FEFF}Payments\t\t\t\n\n\
         id\tcity\tpaid\tamount\n\
         1\tBesançon\t3/19/26\t$1,234.50\n\
         2\tMünchen\t3/4/26\t(7.00)\n",
    ));
    check_payments(
        "\"id\"|\"city\"|\"paid\"|\"amount\"|\r\
         \"1\"|\"Besançon\"|\"19-Mar-2026\"|\"1.2345E3\"|\r\
         \"2\"|\"München\"|\"March 4, 2026\"|\"-7\"|\r\x1a",
    );
    check_payments(
        "id, city, paid, amount\n\
         1, Besançon, 2026-03-19, 1234.5\n\
         2, München, 2026-03-04, -7\n",
    );
    check_payments(gzip(
        "id,city,paid,amount\n\
         1,Besançon,20260319,1234.5\n\
         2,München,20260304,-7",
    ));
}

#[test]
fn what_only_the_end_of_the_file_shows_holds_for_all_of_it() {
    let site = Site::new();
    site.entry(&["d date", "n float", "t nvarchar(40)"], "");
    let ambiguous_rows = "04/07/2031;1.234;plain\n".repeat(40_000);
    let telling_row = r#"07/19/2031;2,5;"café crème \"brûlée\" à 5 €""#;
    let text = format!("d;n;t\n{ambiguous_rows}{telling_row}\n");
    site.load("data.csv", windows_1252(&text));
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
    site.load("data_1.csv", "id;v\n1;1,5\n");
    site.load("data_2.csv", "id;v\n2;1.250\n");
    site.load("data_3.csv", "id,v\n3,1.250\n");
    assert_eq!(site.data("id, v"), ["1|1.5", "2|1250", "3|1.25"]);
}

#[test]
fn a_workbook_without_the_entrys_sheet_is_held() {
    let site = Site::new();
    site.entry(ID_AND_N, "header = false\nsheet = 'Totals'");
    site.land("data.xlsx", workbook(r#"<c r="B1"><v>2</v></c>"#));
    site.says("load", 1, "the workbook has only Stock");
}

#[test]
fn a_formula_is_held_without_its_value_and_loaded_with_it() {
    let site = Site::new();
    site.entry(&["id int", "n int", "m int"], "header = false");
    site.land("data.xlsx", workbook(r#"<c r="B1"><f>A1*2</f><v/></c>"#));
    site.says("load", 1, "never calculated");

    let empty_text = r#"<c r="B1" t="str"><f>T(1)</f><v></v></c>"#;
    let number = r#"<c r="C1"><f>A1*2</f><v>2</v></c>"#;
    site.load("data.xlsx", workbook(&format!("{empty_text}{number}")));
    assert_eq!(site.data("id, n, m"), ["1|NULL|2"]);
}

#[test]
fn a_workbook_gives_dates_as_dates_and_rows_as_lines() {
    let site = Site::new();
    let columns = [
        "part varchar(9)",
        "on_hand smallint",
        "counted date",
        "value decimal(9,2)",
    ];
    site.entry(&columns, "decimal_mark = ','");
    site.land("data.xlsx", STOCK_WORKBOOK);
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

#[track_caller]
fn check_refused(content: impl AsRef<[u8]>, words: &str) {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.land("data.csv", content);
    site.says("load", 1, words);
    assert_eq!(site.data("id"), NOTHING);
    assert_eq!(site.staging_tables(), NOTHING);
}

#[test]
fn a_line_past_the_limit_is_refused() {
    let cell = "x".repeat(17 * 1024 * 1024);
    check_refused(
        format!("id,n\n1,{cell}"),
        "line 2 is longer than the limit of 17 MB",
    );
}

#[test]
fn more_columns_than_the_limit_are_refused() {
    check_refused("1,".repeat(2_000), "limit of 1,019 columns");
}

#[test]
fn a_gzip_file_that_expands_past_the_limit_is_refused() {
    let line_of_64_kib = format!("1,{}\n", " ".repeat(65_533));
    let megabyte = gzip(&line_of_64_kib.repeat(16));
    let content = [gzip("id,n\n"), megabyte.repeat(300)].concat();
    check_refused(content, "expands past the limit");
}

#[test]
fn a_gzip_file_without_its_end_is_refused() {
    let mut content = gzip(&numbered(0..50_000));
    content.truncate(content.len() - 100);
    check_refused(content, "cannot be read");
}

#[cfg(unix)]
#[test]
fn links_pipes_and_odd_names_are_never_opened() {
    use std::os::unix::ffi::OsStrExt;
    let site = Site::new();
    let landing = site.path("landing");
    site.entry(ID_AND_N, "");
    site.land("data.csv.part", numbered(1..3));

    site.write("secret.csv", numbered(1..3));
    std::os::unix::fs::symlink(site.path("secret.csv"), landing.join("data_link.csv")).unwrap();

    let mut mkfifo = std::process::Command::new("mkfifo");
    mkfifo.arg(landing.join("data_pipe.csv"));
    assert!(mkfifo.status().unwrap().success());

    // Some file systems refuse such a name themselves.
    let odd_name = std::ffi::OsStr::from_bytes(b"data_\xff\x1b.csv");
    let has_odd_name = std::fs::write(landing.join(odd_name), numbered(1..3)).is_ok();

    let said = site.run("load", 1) + &site.run("scan", 0);
    assert!(said.contains("is a link"), "{said}");
    assert!(said.contains("not a regular file"), "{said}");
    assert_eq!(said.contains("not valid Unicode"), has_odd_name, "{said}");
    assert!(!said.contains('\x1b'), "{said:?}");
    assert_eq!(site.data("id"), NOTHING);
    assert_eq!(site.archived(), NOTHING);
}

#[test]
fn the_rejects_file_is_the_same_whichever_run_commits() {
    let mut content = "\u{FEFF}Report\n\nid;memo\n".to_owned();
    let mut rejects = "\u{FEFF}id;memo\n".to_owned();
    for id in 1..30_000 {
        let bad_record = match id % 9 {
            0 => format!("é{id};\"two\r\nlines\"\r\n"),
            4 => format!("{id};a;b\n"),
            _ => {
                content += &format!("{id};\"one\nmore\"\r\n");
                continue;
            }
        };
        content += &bad_record;
        rejects += &bad_record;
    }

    let check = |commands: &[&str]| {
        let site = Site::new();
        site.entry(&["id int", "memo nvarchar(20)"], "max_rejects = '50%'");
        site.land("data.csv", utf16_le(&content));
        for command in commands {
            site.run(command, 0);
        }
        let archived = site.archived_content("data.load-1.rejects.csv");
        assert!(archived == utf16_le(&rejects), "{commands:?}");
    };
    check(&["load"]);
    check(&["stage", "commit last"]);
}
