//! Workbooks: cells are read as what they are, and whatever is not loaded or not seen is said.

use crate::samples::zip;
use crate::site::Site;

/// One table in each format. `make.py` beside them says what it holds.
const XLSX: &[u8] = include_bytes!("../fixtures/workbooks/table.xlsx");
const XLS: &[u8] = include_bytes!("../fixtures/workbooks/table.xls");
const XLSB: &[u8] = include_bytes!("../fixtures/workbooks/table.xlsb");
const ODS: &[u8] = include_bytes!("../fixtures/workbooks/table.ods");
const FORMATS: [(&str, &[u8]); 4] = [
    ("data.xlsx", XLSX),
    ("data.xls", XLS),
    ("data.xlsb", XLSB),
    ("data.ods", ODS),
];

const COLUMNS: [&str; 7] = [
    "region nvarchar(9)",
    "zip varchar(5)",
    r#"{ name = "day", type = "date", format = "%d/%m/%Y" }"#,
    "start time(0)",
    "amount decimal(9,3)",
    "paid bit",
    "note nvarchar(9)",
];

/// An xlsx workbook of named sheets. A row is a line, with `|` between its cells. What Rust reads as
/// a number is a number cell, unless it starts with `'`. `merged` is for the first sheet.
fn workbook(sheets: &[(&str, &str)], merged: &[&str]) -> Vec<u8> {
    const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut parts = Vec::new();
    let mut names = String::new();
    let mut links = String::new();
    for (index, (name, rows)) in sheets.iter().enumerate() {
        let part = format!("worksheets/sheet{index}.xml");
        names += &format!(r#"<sheet name="{name}" sheetId="{index}" r:id="s{index}"/>"#);
        links +=
            &format!(r#"<Relationship Id="s{index}" Type="{TYPES}/worksheet" Target="{part}"/>"#);
        let merged = if index == 0 { merged } else { &[] };
        parts.push((format!("xl/{part}"), sheet_xml(rows, merged)));
    }
    let root =
        format!(r#"<Relationship Id="b" Type="{TYPES}/officeDocument" Target="xl/workbook.xml"/>"#);
    for (part, links) in [("_rels/.rels", root), ("xl/_rels/workbook.xml.rels", links)] {
        parts.push((
            part.into(),
            format!("<Relationships>{links}</Relationships>"),
        ));
    }
    let book = format!(r#"<workbook xmlns:r="{TYPES}"><sheets>{names}</sheets></workbook>"#);
    parts.push(("xl/workbook.xml".into(), book));
    zip(&parts)
}

fn sheet_xml(rows: &str, merged: &[&str]) -> String {
    let mut xml = String::from("<worksheet><sheetData>");
    for row in rows.lines() {
        xml += "<row>";
        for cell in row.split('|') {
            if cell.is_empty() {
                xml += "<c/>";
            } else if cell.parse::<f64>().is_ok() {
                xml += &format!("<c><v>{cell}</v></c>");
            } else {
                let text = cell.trim_start_matches('\'');
                xml += &format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#);
            }
        }
        xml += "</row>";
    }
    xml += "</sheetData><mergeCells>";
    for area in merged {
        xml += &format!(r#"<mergeCell ref="{area}"/>"#);
    }
    xml + "</mergeCells></worksheet>"
}

/// A site with an entry, in whose landing folder a workbook of one sheet waits.
fn site_with(columns: &[&str], options: &str, rows: &str, merged: &[&str]) -> Site {
    let site = Site::new();
    site.entry(columns, options);
    site.land("data.xlsx", workbook(&[("One", rows)], merged));
    site
}

fn rejects_file(site: &Site) -> (String, String) {
    let mut archive = site.archive().into_iter();
    let (name, content) = archive.find(|(name, _)| name.contains("rejects")).unwrap();
    (name, String::from_utf8(content).unwrap())
}

#[test]
fn every_format_gives_values_and_rejects_its_error_cell() {
    for (name, content) in FORMATS {
        let site = Site::new();
        site.entry(&COLUMNS, r#"decimal_mark = ",""#);
        site.land(name, content);
        site.run("load", 1);
        assert_eq!(site.errors(), ["5 note"], "{name}");
        site.run("commit last --accept-rejects", 0);
        let expected = [
            r#"north|2031-03-09|08:30:00|2.125|1|a, "b""#,
            "north|2031-03-10|18:00:00|0.3|0|1.10",
        ];
        let loaded = site.data("region, day, start, amount, paid, note");
        assert_eq!(loaded, expected, "{name}");
    }
}

#[test]
fn zeros_are_kept_and_hidden_rows_are_said() {
    for (name, content) in FORMATS {
        let site = Site::new();
        let mut columns = COLUMNS;
        columns[6] = r##"{ name = "note", type = "nvarchar(9)", nulls = ["#DIV/0!"] }"##;
        site.entry(&columns, "");
        site.land(name, content);
        site.says("load", 0, "1 hidden row");
        assert_eq!(site.data("zip"), ["00417", "09020", "12345"], "{name}");
    }
}

#[test]
fn a_sheet_has_the_hash_that_release_0_1_gave_it() {
    const OF_EXCEL: &str = "d00a749042aa8aefba1541b2d5c426154e66b57bf7cb4a984e91e6b3fcd48cdb";
    const OF_ODS: &str = "c0ca4b705ba9df401f260de019cae96459571e1af740e2227011c2918a3ee4ef";
    for ((name, content), hash) in FORMATS
        .into_iter()
        .zip([OF_EXCEL, OF_EXCEL, OF_EXCEL, OF_ODS])
    {
        let site = Site::new();
        site.entry(&COLUMNS, "");
        site.land(name, content);
        site.run("load", 1);
        let recorded = site.rows("SELECT hash FROM landfall_sources");
        assert_eq!(recorded, [hash], "{name}");
    }
}

#[test]
fn mended_rejects_load_the_values_that_the_sheet_had() {
    // A load writes the rejects that it has gathered, and a later commit reads the sheet again.
    for commands in [
        &["load --accept-rejects"][..],
        &["load", "commit last --accept-rejects"],
    ] {
        let site = Site::new();
        let mut columns = COLUMNS;
        columns[6] = "note nvarchar(4)";
        site.entry(&columns, r#"decimal_mark = ",""#);
        site.land("data.xlsx", XLSX);
        for command in commands {
            site.run_to_any_end(command);
        }
        let (name, rejects) = rejects_file(&site);
        site.load(
            &name,
            rejects.replace("#DIV/0!", "x").replace(r#"a, ""b"""#, "y"),
        );
        let expected = [
            "00417|2031-03-09|2.125|y",
            "09020|2031-03-10|0.3|1.10",
            "12345|2031-03-11|7|x",
        ];
        assert_eq!(site.data("zip, day, amount, note"), expected);
    }
}

#[test]
fn text_cells_raise_the_question_that_they_would_in_a_text_file() {
    let site = site_with(
        &["id int", "w decimal(9,3)"],
        "",
        "id|w\n1|1,250\n2|2.5",
        &[],
    );
    site.says("load", 1, "decimal_mark");
}

#[test]
fn a_draft_goes_by_the_kinds_of_the_cells() {
    let site = Site::new();
    let rows = "paid|version|weight\n20110304|'1.10|1.125\n19991201|'1.1|2.375";
    site.land("data.xlsx", workbook(&[("One", rows)], &[]));
    site.run("load --draft", 0);
    let expected = ["19991201|1.1|2.375", "20110304|1.10|1.125"];
    assert_eq!(site.data("paid, version, weight"), expected);
}

#[test]
fn a_renamed_column_is_not_taken_by_its_place() {
    let site = site_with(&["id int", "price int"], "", "id|weight\n1|5", &[]);
    site.says("load", 1, "price");
}

#[test]
fn a_merged_title_is_no_row() {
    let rows = "Stock report\n\nregion|n\nnorth|1\n|2\n\nsouth|3";
    let site = site_with(
        &["region nvarchar(9)", "n int"],
        "",
        rows,
        &["A1:B2", "A4:A6"],
    );
    site.run("load", 0);
    assert_eq!(site.data("region, n"), ["north|1", "north|2", "south|3"]);
}

#[test]
fn a_table_without_a_header_may_start_anywhere() {
    let site = site_with(
        &["id int", "n int"],
        "header = false",
        "\n||1|5\n||2|6",
        &[],
    );
    site.run("load", 0);
    assert_eq!(site.data("id, n"), ["1|5", "2|6"]);
}

#[test]
fn an_empty_first_column_of_the_entry_shifts_nothing() {
    let columns = ["a int", "b int", "c int"];
    let site = site_with(&columns, "header = false", "|1|5\n|2|6", &[]);
    site.run("load", 0);
    assert_eq!(site.data("b, c"), ["1|5", "2|6"]);
}

#[test]
fn a_cell_to_the_left_of_a_long_table_rejects_its_row() {
    let mut rows = String::from("|id|n\n");
    for id in 0..20_000 {
        rows += &format!("|{id}|5\n");
    }
    rows += "7|8\n|9|5";
    let site = site_with(&["id int", "n int"], "", &rows, &[]);
    site.run("load", 1);
    assert_eq!(site.errors(), ["20002 -"]);
}

#[test]
fn a_sheet_with_rows_that_is_not_loaded_is_named() {
    let site = Site::new();
    site.entry(&["id int", "n int"], "");
    let sheets = [
        ("March", "id|n\n1|5"),
        ("April", "id|m\n2|6"),
        ("Blank", ""),
    ];
    site.land("data.xlsx", workbook(&sheets, &[]));
    let report = site.run("load", 0);
    assert!(
        report.contains("sheet April has rows and is not loaded"),
        "{report}"
    );
    assert!(!report.contains("Blank"), "{report}");
}

#[test]
fn a_hidden_member_of_a_zip_is_named() {
    let site = Site::new();
    site.entry(&["id int"], "");
    site.land(
        "all.zip",
        zip(&[("data.csv", "id\n1\n"), (".data.csv", "id\n2\n")]),
    );
    site.says("load", 0, "not loaded: .data.csv");
}
