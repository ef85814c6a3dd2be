//! What every target must do alike.

use crate::site::{ID_AND_N, NOTHING, Site, numbered, on_both};

/// Each type, with a value from either end of its range.
const EXTREMES: &[(&str, [&str; 2])] = &[
    ("bit", ["0", "1"]),
    ("tinyint", ["0", "255"]),
    ("smallint", ["-32768", "32767"]),
    ("int", ["-2147483648", "2147483647"]),
    ("bigint", ["-9223372036854775808", "9223372036854775807"]),
    ("decimal(9,2)", ["-9999999.99", "0.01"]),
    (
        "decimal(18,18)",
        ["-0.999999999999999999", "0.100000000000000001"],
    ),
    (
        "decimal(38,0)",
        ["-1", "99999999999999999999999999999999999999"],
    ),
    (
        "decimal(38,9)",
        ["-12345678901234567890.123456789", "1234567.000000001"],
    ),
    ("smallmoney", ["-214748.3648", "214748.3647"]),
    ("real", ["-0.5", "16777216"]),
    ("float", ["-0.1", "123456789.12345679"]),
    ("date", ["0001-01-01", "9999-12-31"]),
    ("time(0)", ["00:00:00", "23:59:59"]),
    ("time(3)", ["00:00:00.001", "23:59:59.999"]),
    (
        "smalldatetime",
        ["1900-01-01 00:00:00", "2079-06-06 23:59:00"],
    ),
    (
        "datetime",
        ["1753-01-01 00:00:00.003", "9999-12-31 23:59:59.997"],
    ),
    (
        "datetime2(6)",
        ["0001-01-01 00:00:00.000001", "9999-12-31 23:59:59.999999"],
    ),
    (
        "datetimeoffset(2)",
        [
            "2026-03-09 00:30:00.01+14:00",
            "2026-03-09 23:30:00.99-05:30",
        ],
    ),
    ("char(2)", ["ab", "é€"]),
    ("nvarchar(4000)", [" a ", "水😀"]),
    (
        "uniqueidentifier",
        [
            "00000000-0000-0000-0000-000000000001",
            "0a1b2c3d-0000-4000-8000-00000000beef",
        ],
    ),
    ("varbinary(max)", ["00", "BEEF00"]),
];

on_both!(every_type_arrives_exact_at_both_ends_of_its_range);
fn every_type_arrives_exact_at_both_ends_of_its_range(site: &Site) {
    let mut columns = vec!["id int".to_owned()];
    let mut names = "id".to_owned();
    let mut least_row = "0".to_owned();
    let mut greatest_row = "1".to_owned();
    for (index, (sql_type, [least, greatest])) in EXTREMES.iter().enumerate() {
        columns.push(format!("c{index} {sql_type}"));
        names += &format!(", c{index}");
        least_row += &format!("|{least}");
        greatest_row += &format!("|{greatest}");
    }
    let empty_row = format!("2{}", "|".repeat(EXTREMES.len()));
    let null_row = format!("2{}", "|NULL".repeat(EXTREMES.len()));

    let columns: Vec<&str> = columns.iter().map(String::as_str).collect();
    site.entry(&columns, "header = false\ndelimiter = '|'");
    site.load(
        "data.txt",
        format!("{least_row}\n{greatest_row}\n{empty_row}\n"),
    );
    assert_eq!(site.data(&names), [least_row, greatest_row, null_row]);
}

on_both!(money_arrives_exact_at_both_ends_of_its_range);
fn money_arrives_exact_at_both_ends_of_its_range(site: &Site) {
    site.entry(&["id int", "cash money"], "header = false\ndelimiter = '|'");
    site.load(
        "data.txt",
        "0|-922337203685477.5808\n1|922337203685477.5807\n2|\n",
    );
    // The server's driver would hand money back as a float.
    let cash = match site.server {
        Some(_) => "CAST(cash AS decimal(19,4))",
        None => "cash",
    };
    assert_eq!(
        site.data(cash),
        ["-922337203685477.5808", "922337203685477.5807", "NULL"]
    );
}

on_both!(values_too_long_for_a_bulk_load_arrive_whole);
fn values_too_long_for_a_bulk_load_arrive_whole(site: &Site) {
    site.entry(
        &["id int", "a nvarchar(max)", "b varbinary(max)", "d date"],
        "",
    );
    let text = "é😀".repeat(30_000);
    let bytes = "AB".repeat(70_000);
    site.load(
        "data.csv",
        format!("id,a,b,d\n1,{text},,2026-03-09\n2,short,{bytes},\n3,,,\n"),
    );
    let expected = [
        format!("1|{text}|NULL|2026-03-09"),
        format!("2|short|{bytes}|NULL"),
        "3|NULL|NULL|NULL".to_owned(),
    ];
    assert!(site.data("id, a, b, d") == expected, "a long value changed");
}

on_both!(a_file_of_many_blocks_keeps_every_row_and_line);
fn a_file_of_many_blocks_keeps_every_row_and_line(site: &Site) {
    site.entry(ID_AND_N, "lineage = ['line']\nmax_rejects = 1");
    let content = numbered(1..200_001).replace("\n150000,", "\nx,");
    site.load("data.csv", content);

    assert_eq!(site.errors(), ["150001 id"]);
    assert_eq!(site.data("COUNT(*)"), ["199999"]);
    assert_eq!(site.data("SUM(CAST(id AS bigint))"), ["19999950000"]);
    assert_eq!(site.data("DISTINCT etl_line - id"), ["1"]);
}

on_both!(the_table_changes_only_at_commit_and_rejects_are_kept_as_written);
fn the_table_changes_only_at_commit_and_rejects_are_kept_as_written(site: &Site) {
    site.entry(&["id int", "memo nvarchar(5)"], "skip_footer = 0");
    let content = "\u{FEFF}id;memo\r\n1;ok\r\nx;\"two\r\nlines\"\r\n\r\n3;a;b\r\n";
    site.land("data.csv", content);
    site.says("check", 1, "2 rejected");

    site.run("stage", 1);
    assert_eq!(site.errors(), ["3 id", "3 memo", "6 -"]);
    assert_eq!(site.data("id"), NOTHING);
    let errors = site.own("errors");
    let of_memo = format!("SELECT line, field, cause FROM {errors} WHERE column_name = 'memo'");
    assert_eq!(site.rows(&of_memo), ["3|2|too_long"]);

    site.says("commit last", 1, "--accept-rejects");
    site.run("commit last --accept-rejects", 0);
    assert_eq!(site.data("id, memo"), ["1|ok"]);
    assert_eq!(site.landing(), NOTHING);
    assert_eq!(site.staging_tables(), NOTHING);

    let rejects = "\u{FEFF}id;memo\r\nx;\"two\r\nlines\"\r\n3;a;b\r\n";
    assert_eq!(site.archived(), ["data.csv", "data.load-1.rejects.csv"]);
    assert_eq!(site.archived_content("data.csv"), content.as_bytes());
    assert_eq!(
        site.archived_content("data.load-1.rejects.csv"),
        rejects.as_bytes()
    );
    site.says("commit 1", 1, "already committed");
}

on_both!(each_mode_does_what_it_says);
fn each_mode_does_what_it_says(site: &Site) {
    let check = |options: &str, expected: &[&str]| {
        let site = site.another();
        site.entry(ID_AND_N, options);
        site.load("data_1.csv", "id,n\n1,5\n2,6\n");
        site.sql("CREATE VIEW seen AS SELECT 1 AS one");
        site.load("data_2.csv", "id,n\n2,60\n3,70\n");
        assert_eq!(site.data("id, n"), expected, "{options}");
    };
    check("", &["1|5", "2|6", "2|60", "3|70"]);
    check("mode = 'replace'", &["2|60", "3|70"]);
    check("mode = 'recreate'", &["2|60", "3|70"]);
    check("mode = 'merge'\nkey = ['id']", &["1|5", "2|60", "3|70"]);
}

on_both!(an_existing_table_keeps_its_identity_defaults_and_indexes);
fn an_existing_table_keeps_its_identity_defaults_and_indexes(site: &Site) {
    let identity = match site.server {
        Some(_) => "int IDENTITY PRIMARY KEY",
        None => "integer PRIMARY KEY",
    };
    site.sql(&format!(
        "CREATE TABLE data (
            id {identity}, n int DEFAULT 9, origin varchar(9) DEFAULT 'feed', twice AS (n * 2)
        )"
    ));
    site.sql("CREATE UNIQUE INDEX by_n ON data (n)");

    site.entry(&["n int"], "mode = 'replace'");
    site.load("data_1.csv", "n\n7\n4\n");
    assert_eq!(
        site.data("id, n, origin, twice"),
        ["1|7|feed|14", "2|4|feed|8"]
    );

    site.entry(ID_AND_N, "mode = 'replace'");
    site.land("data_2.csv", "id,n\n50,1\n60,1\n");
    site.run("load --accept-rejects", 0);
    assert_eq!(site.errors(), ["3 n"]);
    assert_eq!(site.data("id, n"), ["50|1"]);
}

on_both!(a_narrower_table_is_checked_cell_by_cell);
fn a_narrower_table_is_checked_cell_by_cell(site: &Site) {
    site.sql("CREATE TABLE data (a smallint NOT NULL, b decimal(4,1), c nvarchar(3), d date)");
    site.entry(
        &["a bigint", "b decimal(9,3)", "c int", "d nvarchar(20)"],
        "",
    );
    site.land(
        "data.csv",
        "a,b,c,d\n1,1.5,007,9 Mar 2026\n40000,1.25,1234,soon\n,1,1,\n",
    );
    site.run("load --accept-rejects", 0);
    assert_eq!(site.errors(), ["3 a", "3 b", "3 c", "3 d", "4 a"]);
    assert_eq!(site.data("a, b, c, d"), ["1|1.5|7|2026-03-09"]);
}

on_both!(text_in_the_entry_is_not_changed_to_fit_a_number_in_the_table);
fn text_in_the_entry_is_not_changed_to_fit_a_number_in_the_table(site: &Site) {
    site.sql("CREATE TABLE data (id int, branch int)");
    site.entry(&["id int", "branch varchar(6)"], "");
    site.land("data.csv", "id,branch\n1,0042\n2,42\n");
    site.says("load", 1, "branch");
    assert_eq!(site.errors(), ["2 branch"]);
    assert_eq!(site.data("id"), NOTHING);
}

on_both!(keys_and_parents_are_checked_in_the_review);
fn keys_and_parents_are_checked_in_the_review(site: &Site) {
    site.sql("CREATE TABLE parent (id int PRIMARY KEY)");
    site.sql("CREATE TABLE data (id int PRIMARY KEY, n int REFERENCES parent (id))");
    site.sql("INSERT INTO parent VALUES (1); INSERT INTO data VALUES (1, 1)");
    site.entry(ID_AND_N, "");
    site.land("data.csv", "id,n\n1,1\n2,9\n2,1\n2,1\n3,\n");
    site.says("check", 0, "only staging can check foreign keys, keys");

    site.run("load", 1);
    assert_eq!(site.errors(), ["2 id", "3 n", "5 id"]);

    site.run("commit last --accept-rejects", 0);
    assert_eq!(site.data("id, n"), ["1|1", "2|1", "3|NULL"]);
    let rejects = site.archived_content("data.load-1.rejects.csv");
    assert_eq!(rejects, b"id,n\n1,1\n2,9\n2,1\n");
}

on_both!(a_failed_commit_changes_nothing);
fn a_failed_commit_changes_nothing(site: &Site) {
    site.sql("CREATE TABLE data (id int PRIMARY KEY, n int CHECK (n > 0))");
    site.sql("CREATE TABLE child (id int REFERENCES data (id))");
    site.sql("INSERT INTO data VALUES (9, 9)");
    site.entry(ID_AND_N, "mode = 'replace'");

    site.land("data.csv", "id,n\n1,5\n2,-6\n");
    site.says("load", 1, "changed nothing");
    assert_eq!(site.data("id"), ["9"]);
    assert_eq!(site.landing(), ["data.csv"]);
    assert_eq!(site.staging_tables(), NOTHING);

    site.load("data.csv", "id,n\n1,5\n");
    assert_eq!(site.data("id"), ["1"]);
}

on_both!(replacing_never_cascades);
fn replacing_never_cascades(site: &Site) {
    site.sql("CREATE TABLE data (id int PRIMARY KEY, n int)");
    site.sql("CREATE TABLE child (id int REFERENCES data (id) ON DELETE CASCADE)");
    site.sql("INSERT INTO data VALUES (1, 5); INSERT INTO child VALUES (1)");
    site.entry(ID_AND_N, "mode = 'replace'");
    site.land("data.csv", "id,n\n1,6\n");
    site.says("load", 1, "cascade into child; use mode = \"merge\"");
    assert_eq!(site.rows("SELECT id FROM child"), ["1"]);
}

#[test]
fn a_trigger_that_drops_a_row_fails_the_commit() {
    for options in ["", "mode = 'replace'", "mode = 'merge'\nkey = ['id']"] {
        let site = Site::new();
        site.sql("CREATE TABLE data (id int PRIMARY KEY, n int)");
        site.sql(
            "CREATE TRIGGER no_zeros BEFORE INSERT ON data WHEN new.n = 0
            BEGIN SELECT RAISE(IGNORE); END",
        );
        site.entry(ID_AND_N, options);
        site.land("data.csv", "id,n\n1,3\n2,0\n3,4\n");
        site.says("load", 1, "2 of the 3");
        assert_eq!(site.data("id"), NOTHING, "{options}");
    }
}

on_both!(names_and_values_full_of_sql_stay_text);
fn names_and_values_full_of_sql_stay_text(site: &Site) {
    let columns = [
        r#"{ name = "x]); drop table data;--", type = "nvarchar(50)" }"#,
        r#"{ name = "it's @P1", type = "int" }"#,
    ];
    site.entry(&columns, "header = false\ndelimiter = ','\nkeep_raw = true");
    site.load("data.csv", "'); drop table data --,1\n");
    assert_eq!(site.data("*"), ["'); drop table data --|1|1"]);
}

#[test]
fn ditto_marks_swallow_no_rows() {
    let site = Site::new();
    let columns = ["city nvarchar(20)", "n int"];
    let file = "city,n\nOslo,1\n\",2\n\",3\nRome,4\n\",5\n\",6\n";
    site.entry(&columns, "");
    site.land("data.csv", file);
    site.says("load", 1, "set quote");
    site.entry(&columns, "quote = ''");
    site.run("load", 0);
    assert_eq!(site.data("n"), ["1", "2", "3", "4", "5", "6"]);
}

#[test]
fn backslashes_that_are_all_doubled_may_be_escaped() {
    let site = Site::new();
    site.entry(&["id int", "path nvarchar(20)"], "");
    site.load("data_1.csv", [r"id,path", r"1,\\srv\share"].join("\n"));
    site.land("data_2.csv", [r"id,path", r#"2,"C:\\in""#].join("\n"));
    site.says("load", 1, "set escape");
    assert_eq!(site.data("path"), [r"\\srv\share"]);
}
