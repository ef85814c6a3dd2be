//! Text is loaded as it was meant, or the file is held: code pages, fixed widths, empty files.

use crate::site::Site;
use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

const COLUMNS: [&str; 2] = ["id int", "t nvarchar(60)"];
const FIXED: [&str; 2] = [
    r#"{ name = "t", type = "nvarchar(9)", width = 6 }"#,
    r#"{ name = "code", type = "varchar(4)", width = 4 }"#,
];
const RUSSIAN: &str = "id,t\n1,Съешь ещё этих мягких булок\n";

fn in_page(page: &'static Encoding, text: &str) -> Vec<u8> {
    page.encode(text).0.into_owned()
}

/// More than a block of rows with this text.
fn many_rows(text: &str) -> String {
    format!("0,{text} and some more words\n").repeat(12_000)
}

fn site_with(columns: &[&str], options: &str) -> Site {
    let site = Site::new();
    site.entry(columns, options);
    site
}

fn texts(site: &Site) -> Vec<String> {
    site.rows("SELECT t FROM data WHERE id > 0 ORDER BY id")
}

#[test]
fn western_text_loads_unasked() {
    let site = site_with(&COLUMNS, "");
    site.load(
        "data.csv",
        in_page(WINDOWS_1252, "id,t\n1,Größe für Jörg\n"),
    );
    assert_eq!(texts(&site), ["Größe für Jörg"]);
}

#[test]
fn another_code_page_is_asked_about_until_the_site_states_it() {
    let site = site_with(&COLUMNS, "");
    site.land("data.csv", in_page(WINDOWS_1251, RUSSIAN));
    site.says("load", 1, "code_page = \"windows-1251\"");

    site.configure("code_page = '1251'");
    site.says("preview landing/data.csv", 0, "Съешь");
    site.run("load", 0);
    assert_eq!(texts(&site), ["Съешь ещё этих мягких булок"]);
}

#[test]
fn an_entrys_code_page_goes_before_the_sites() {
    let site = site_with(&COLUMNS, "code_page = '850'");
    site.configure("code_page = '1251'");
    site.load("data.csv", b"id,t\n1,J\x94rg\n");
    assert_eq!(texts(&site), ["Jörg"]);
}

#[test]
fn a_code_page_that_shows_only_late_is_asked_about() {
    let czech = "1,Příliš žluťoučký kůň úpěl ďábelské ódy\n".repeat(5);
    for start in ["plain", "café"] {
        let site = site_with(&COLUMNS, "");
        let text = format!("id,t\n{}{czech}", many_rows(start));
        site.land("data.csv", in_page(WINDOWS_1250, &text));
        site.says("load", 1, "code_page = ");
    }
}

#[test]
fn a_stray_byte_far_before_the_utf8_rejects_only_its_record() {
    let site = site_with(&COLUMNS, "max_rejects = 1");
    let rest = format!("{}2,café\n3,thé\n", many_rows("plain"));
    site.load("data.csv", [b"id,t\n1,caf\xE9\n", rest.as_bytes()].concat());
    assert_eq!(texts(&site), ["café", "thé"]);
}

#[test]
fn a_file_that_is_partly_utf8_is_asked_about() {
    let site = site_with(&COLUMNS, "max_rejects = '100%'\ncode_page = '1252'");
    let start = format!("id,t\n1,café\n{}", many_rows("plain"));
    site.land(
        "data.csv",
        [start.as_bytes(), b"2,th\xE9\n3,th\xE9\n"].concat(),
    );
    site.says("load", 1, "some of it is UTF-8");
}

#[test]
fn a_load_staged_in_another_code_page_is_not_committed() {
    let site = site_with(&COLUMNS, "");
    site.land(
        "data.csv",
        in_page(WINDOWS_1252, "id,t\n1,Größe für Jörg\n"),
    );
    site.run("stage", 0);
    site.configure("code_page = '850'");
    site.says("commit last", 1, "stage it again");
}

#[test]
fn rejects_and_reloads_keep_a_dos_page() {
    let site = site_with(&COLUMNS, "max_rejects = 1");
    site.configure("code_page = '850'");
    site.load("data.csv", b"id,t\n1,J\x94rg\nx,Gr\x94\xE1e\n");
    let archive = site.archive();
    assert!(
        archive
            .iter()
            .any(|(_, bytes)| bytes == b"id,t\nx,Gr\x94\xE1e\n")
    );

    site.run("reload 1", 0);
    assert_eq!(texts(&site), ["Jörg"]);
}

#[test]
fn names_are_not_drafted_from_a_guessed_code_page() {
    let site = Site::new();
    site.land("data.csv", in_page(WINDOWS_1251, "номер,количество\n1,5\n"));
    site.says("load --draft", 1, "code_page");

    site.configure("code_page = '1251'");
    site.run("load --draft", 0);
    assert_eq!(site.data("количество"), ["5"]);
}

#[test]
fn the_lengths_of_records_prove_what_widths_count() {
    let cases = [
        (SHIFT_JIS, "あｱ   AB12\nabcdefCD34\n", "あｱ"),
        (SHIFT_JIS, "あい    AB12\nabcdefCD34\n", "あい"),
        (UTF_8, "éé  AB12\nabcdefCD34\n", "éé"),
        (UTF_8, "éé    AB12\nabcdefCD34\n", "éé"),
    ];
    for (page, text, first) in cases {
        let site = site_with(&FIXED, "header = false\ncode_page = 'shift_jis'");
        site.load("data.csv", in_page(page, text));
        assert_eq!(site.rows("SELECT t FROM data WHERE code = 'AB12'"), [first]);
    }
}

#[test]
fn widths_that_nothing_proves_are_asked_about() {
    let site = site_with(&FIXED, "header = false");
    site.land("data.csv", "éé  AB1\nabcdefCD\n");
    site.says("load", 1, "width_unit");

    site.entry(&FIXED, "header = false\nwidth_unit = 'bytes'");
    site.run("load", 0);
    assert_eq!(site.rows("SELECT t FROM data WHERE code = 'AB1'"), ["éé"]);
}

#[test]
fn a_file_without_even_its_header_is_held() {
    for content in ["", "\u{FEFF}", " \r\n\r\n"] {
        let site = site_with(&COLUMNS, "");
        site.land("data.csv", content);
        site.says("load", 1, "allow_empty");
    }
}

#[test]
fn an_empty_file_loads_where_that_is_allowed_or_no_header_is_expected() {
    for options in ["allow_empty = true", "header = false"] {
        let site = site_with(&COLUMNS, options);
        site.load("data.csv", "");
    }
}

#[test]
fn a_name_in_a_disputed_page_is_neither_renamed_nor_added() {
    for options in ["", "add_new_columns = true\nmax_missing_columns = 1"] {
        let site = site_with(&["id int", "Amount int"], options);
        site.land("data.csv", in_page(WINDOWS_1252, "id,Amount £\n1,5\n"));
        site.says("load", 1, "code_page");
        site.configure("code_page = '1252'");
        site.run("load", 0);
        assert_eq!(site.data("Amount"), ["5"], "{options}");
    }
}
