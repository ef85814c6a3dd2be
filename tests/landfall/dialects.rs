//! Terminators are followed to the rejects file, and a guessed dialect holds its file.

use crate::site::Site;

const COLUMNS: [&str; 2] = ["id int", "t nvarchar(20)"];

#[test]
fn a_rejected_record_keeps_its_line_and_its_terminator() {
    let site = Site::new();
    site.entry(&COLUMNS, "terminator = '&|'");
    let good_records = "1,a\nb&|\n".repeat(40_000);
    site.land(
        "data.csv",
        format!("id,t&|\n{good_records}x,c\nd&|\n2,e&|\n"),
    );
    site.run("load", 1);
    assert_eq!(site.errors(), ["80002 id"]);

    site.run("commit last --accept-rejects", 0);
    let archive = site.archive();
    let (_, rejects) = archive
        .iter()
        .find(|(name, _)| name.contains("rejects"))
        .unwrap();
    assert_eq!(rejects, b"id,t&|\nx,c\nd&|\n");
}

#[test]
fn a_terminator_cannot_be_the_delimiter() {
    let site = Site::new();
    site.entry(&COLUMNS, "delimiter = ';'\nterminator = ';'");
    site.says("load", 2, "a terminator cannot be the delimiter");
}

#[test]
fn a_late_backslash_is_asked_about_until_the_entry_says() {
    let site = Site::new();
    site.entry(&COLUMNS, "");
    let plain_rows = "1,a\n".repeat(30_000);
    site.land("data.csv", format!("id,t\n{plain_rows}2,\"5\\\" disk\"\n"));
    site.says("load", 1, "set escape =");

    site.entry(&COLUMNS, r"escape = '\'");
    site.run("load", 0);
    assert_eq!(site.rows("select t from data where id = 2"), ["5\" disk"]);
}

#[test]
fn no_entry_is_drafted_unseen_from_a_guessed_delimiter() {
    let site = Site::new();
    site.land("data.csv", "name\nSmith, John\nDoe, Jane\n");
    site.says("load --draft", 1, "set delimiter =");
    site.says("load --draft", 1, "set delimiter =");
}

#[test]
fn the_columns_of_a_report_go_by_their_names() {
    let site = Site::new();
    site.entry(&["n int", "id int"], "");
    site.load("data.rpt", "id   n\n---- ----\n1    5\n2    0\n");
    assert_eq!(site.data("id, n"), ["1|5", "2|0"]);
}
