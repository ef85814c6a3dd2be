//! What every target must do alike.

use crate::site::{ID_AND_N, Site, numbered, on_both};

on_both!(every_type_arrives_exact_at_both_ends_of_its_range);
fn every_type_arrives_exact_at_both_ends_of_its_range(site: &Site) {
    let nines = "9".repeat(38);
    let cases: Vec<(&str, [&str; 2])> = vec![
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
        ("decimal(38,0)", ["-1", &nines]),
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
    let columns: Vec<String> = cases
        .iter()
        .enumerate()
        .map(|(index, (sql_type, _))| format!("c{index} {sql_type}"))
        .collect();
    site.entry(
        &[
            &["id int", "cash money"][..],
            &columns.iter().map(String::as_str).collect::<Vec<_>>(),
        ]
        .concat(),
        "header = false\ndelimiter = \"|\"",
    );
    let row = |end: usize| {
        cases
            .iter()
            .map(|(_, values)| values[end])
            .collect::<Vec<_>>()
            .join("|")
    };
    site.load(
        "data.txt",
        format!(
            "0|-922337203685477.5808|{}\n1|922337203685477.5807|{}\n2||{}\n",
            row(0),
            row(1),
            "|".repeat(cases.len() - 1)
        ),
    );
    let names: Vec<String> = (0..cases.len()).map(|index| format!("c{index}")).collect();
    assert_eq!(
        site.data(&format!("id, {}", names.join(", "))),
        [
            format!("0|{}", row(0)),
            format!("1|{}", row(1)),
            format!("2{}", "|NULL".repeat(cases.len()))
        ]
    );
    let cash = site.data(if site.server.is_some() {
        "CAST(cash AS decimal(19,4))"
    } else {
        "cash"
    });
    assert_eq!(
        cash,
        ["-922337203685477.5808", "922337203685477.5807", "NULL"]
    );
}

on_both!(values_too_long_for_a_bulk_load_arrive_whole);
fn values_too_long_for_a_bulk_load_arrive_whole(site: &Site) {
    site.entry(
        &["id int", "a nvarchar(max)", "b varbinary(max)", "d date"],
        "",
    );
    let (text, bytes) = ("é😀".repeat(30_000), "AB".repeat(70_000));
    site.load(
        "data.csv",
        format!("id,a,b,d\n1,{text},,2026-03-09\n2,short,{bytes},\n3,,,\n"),
    );
    assert!(
        site.data("id, a, b, d")
            == [
                format!("1|{text}|NULL|2026-03-09"),
                format!("2|short|{bytes}|NULL"),
                "3|NULL|NULL|NULL".into()
            ]
    );
}

on_both!(a_file_of_many_blocks_keeps_every_row_and_line);
fn a_file_of_many_blocks_keeps_every_row_and_line(site: &Site) {
    site.entry(ID_AND_N, "lineage = [\"line\"]\nmax_rejects = 1");
    site.load(
        "data.csv",
        numbered(1..200_001).replace("\n150000,", "\nx,"),
    );
    assert_eq!(site.errors(), ["150001 id"]);
    assert_eq!(
        site.data("COUNT(*), SUM(CAST(id AS bigint)), MIN(etl_line - id), MAX(etl_line - id)"),
        ["199999|19999950000|1|1"]
    );
}

on_both!(the_table_changes_only_at_commit_and_rejects_are_kept_as_written);
fn the_table_changes_only_at_commit_and_rejects_are_kept_as_written(site: &Site) {
    site.entry(&["id int", "memo nvarchar(5)"], "");
    let content = "\u{FEFF}id;memo\r\n1;ok\r\nx;\"two\r\nlines\"\r\n\r\n3;a;b\r\n";
    site.land("data.csv", content);
    site.says("check", 1, "2 rejected");
    site.run("stage", 1);
    assert_eq!(
        (site.errors(), site.data("id")),
        (vec!["3 id".into(), "3 memo".into(), "6 -".into()], vec![])
    );
    assert_eq!(
        site.rows(&format!(
            "SELECT line, field, cause FROM {} WHERE column_name = 'memo'",
            site.own("errors")
        )),
        ["3|2|too_long"]
    );
    site.says("commit last", 1, "--accept-rejects");
    site.run("commit last --accept-rejects", 0);
    assert_eq!(
        (site.data("id, memo"), site.landing(), site.staging_tables()),
        (vec!["1|ok".into()], vec![], vec![])
    );
    let rejects = "\u{FEFF}id;memo\r\nx;\"two\r\nlines\"\r\n3;a;b\r\n";
    assert_eq!(
        site.archive(),
        [
            ("data.csv".into(), content.into()),
            ("data.load-1.rejects.csv".into(), rejects.into())
        ]
    );
    site.says("commit 1", 1, "already committed");
}

on_both!(each_mode_does_what_it_says);
fn each_mode_does_what_it_says(site: &Site) {
    let modes = [
        ("", &["1|5", "2|6", "2|60", "3|70"][..]),
        ("mode = \"replace\"", &["2|60", "3|70"]),
        ("mode = \"recreate\"", &["2|60", "3|70"]),
        ("mode = \"merge\"\nkey = [\"id\"]", &["1|5", "2|60", "3|70"]),
    ];
    for (mode, expected) in modes {
        let site = &site.another();
        site.entry(ID_AND_N, mode);
        site.load("data_1.csv", "id,n\n1,5\n2,6\n");
        site.sql("CREATE VIEW seen AS SELECT 1 AS one");
        site.load("data_2.csv", "id,n\n2,60\n3,70\n");
        assert_eq!(site.data("id, n"), expected, "{mode}");
    }
}

on_both!(an_existing_table_keeps_its_identity_defaults_and_indexes);
fn an_existing_table_keeps_its_identity_defaults_and_indexes(site: &Site) {
    let id = if site.server.is_some() {
        "int IDENTITY PRIMARY KEY"
    } else {
        "integer PRIMARY KEY"
    };
    site.sql(&format!("CREATE TABLE data (id {id}, n int DEFAULT 9, origin varchar(9) DEFAULT 'feed', twice AS (n * 2))"));
    site.sql("CREATE UNIQUE INDEX by_n ON data (n)");
    site.entry(&["n int"], "mode = \"replace\"");
    site.load("data_1.csv", "n\n7\n4\n");
    assert_eq!(
        site.data("id, n, origin, twice"),
        ["1|7|feed|14", "2|4|feed|8"]
    );
    site.entry(ID_AND_N, "mode = \"replace\"");
    site.land("data_2.csv", "id,n\n50,1\n60,1\n");
    site.run("load --accept-rejects", 0);
    assert_eq!(
        (site.errors(), site.data("id, n")),
        (vec!["3 n".to_owned()], vec!["50|1".to_owned()])
    );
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

on_both!(keys_and_parents_are_checked_in_the_review);
fn keys_and_parents_are_checked_in_the_review(site: &Site) {
    site.sql("CREATE TABLE parent (id int PRIMARY KEY); INSERT INTO parent VALUES (1)");
    site.sql("CREATE TABLE data (id int PRIMARY KEY, n int REFERENCES parent (id)); INSERT INTO data VALUES (1, 1)");
    site.entry(ID_AND_N, "");
    site.land("data.csv", "id,n\n1,1\n2,9\n2,1\n2,1\n3,\n");
    site.says("check", 0, "only staging can check foreign keys, keys");
    site.run("load", 1);
    assert_eq!(site.errors(), ["2 id", "3 n", "5 id"]);
    site.run("commit last --accept-rejects", 0);
    assert_eq!(site.data("id, n"), ["1|1", "2|1", "3|NULL"]);
    assert_eq!(site.archive()[1].1, b"id,n\n1,1\n2,9\n2,1\n");
}

on_both!(replacing_never_cascades_and_a_failed_commit_changes_nothing);
fn replacing_never_cascades_and_a_failed_commit_changes_nothing(site: &Site) {
    site.sql("CREATE TABLE data (id int PRIMARY KEY, n int CHECK (n > 0)); INSERT INTO data VALUES (9, 9)");
    site.sql("CREATE TABLE plain_child (id int REFERENCES data (id))");
    site.entry(ID_AND_N, "mode = \"replace\"");
    site.land("data.csv", "id,n\n1,5\n2,-6\n");
    site.says("load", 1, "changed nothing");
    assert_eq!(
        (site.data("id"), site.landing(), site.staging_tables()),
        (vec!["9".into()], vec!["data.csv".into()], vec![])
    );
    site.load("data.csv", "id,n\n1,5\n");
    site.sql("CREATE TABLE child (id int REFERENCES data (id) ON DELETE CASCADE); INSERT INTO child VALUES (1)");
    site.land("data.csv", "id,n\n1,6\n");
    site.says("load", 1, "cascade into child; use mode = \"merge\"");
    assert_eq!(site.rows("SELECT id FROM child"), ["1"]);
}

on_both!(names_and_values_full_of_sql_stay_text);
fn names_and_values_full_of_sql_stay_text(site: &Site) {
    site.entry(
        &[
            "{ name = \"x]); drop table data;--\", type = \"nvarchar(50)\" }",
            "{ name = \"it's @P1\", type = \"int\" }",
        ],
        "header = false\nkeep_raw = true",
    );
    site.load("data.csv", "'); drop table data --,1\n");
    assert_eq!(site.data("*"), ["'); drop table data --|1|1"]);
}

on_both!(a_newer_ledger_is_refused_untouched);
fn a_newer_ledger_is_refused_untouched(site: &Site) {
    site.entry(ID_AND_N, "");
    site.load("data_1.csv", numbered(1..2));
    site.sql(&format!("UPDATE {} SET version = 3", site.own("format")));
    site.land("data_2.csv", numbered(2..3));
    site.says("load", 2, "format version 3");
    assert_eq!(
        (
            site.rows(&format!("SELECT id FROM {}", site.own("loads"))),
            site.data("id")
        ),
        (vec!["1".to_owned()], vec!["1".to_owned()])
    );
}
