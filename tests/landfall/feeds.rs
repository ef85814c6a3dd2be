//! Each kind of feed, on both targets.

use crate::site::{ID_AND_N, Site, on_both};

on_both!(a_control_table_with_its_own_column_names);
fn a_control_table_with_its_own_column_names(site: &Site) {
    site.sql("CREATE TABLE layouts (feed varchar(9), Version varchar(9), Field int, Data_Item varchar(20), Data_Type varchar(20), LENGTH int)");
    site.sql("INSERT INTO layouts VALUES ('LLD01','2',2,'Opened','date',NULL), ('LLD01','2',1,'Account','Long',NULL), ('LLD01','1',1,'Old','int',NULL)");
    let section = "include = [\"LLD*\"]\n[control_table]\nname = \"layouts\"\nversion = \"2\"\nheader = false\nmode = \"recreate\"\ncolumns = { code = \"feed\" }";
    site.configure(section);
    site.land("other.txt", "x");
    site.load("lld01_20260301.txt", "501|03/04/2026\r\n");
    assert_eq!(
        (
            site.rows("SELECT Account, Opened FROM LLD01"),
            site.landing()
        ),
        (
            vec!["501|2026-03-04".to_owned()],
            vec!["other.txt".to_owned()]
        )
    );
    site.configure(&section.replace("\"2\"", "\"3\""));
    site.says("load", 2, "no version 3, only 1, 2");
}

on_both!(a_file_named_as_a_table);
fn a_file_named_as_a_table(site: &Site) {
    site.configure("[existing_tables]\nmode = \"replace\"");
    site.sql("CREATE TABLE stores (id int NOT NULL, city nvarchar(9), open_ bit DEFAULT 1, etl_timestamp datetime); INSERT INTO stores (id) VALUES (9)");
    site.load("Stores_0309.csv", "city,id\nGraz,1\n");
    assert_eq!(
        site.rows("SELECT id, city, open_ FROM stores WHERE etl_timestamp > '2020-01-01'"),
        ["1|Graz|1"]
    );
    for name in ["stores_old.csv", "landfall_loads.csv", "loads.csv"] {
        site.land(name, "id\n1\n");
    }
    assert_eq!(site.run("load", 1).matches("unmatched").count(), 3);
}

on_both!(control_records_must_agree_and_raw_text_is_kept);
fn control_records_must_agree_and_raw_text_is_kept(site: &Site) {
    site.entry(
            &["id int", "amount decimal(9,2)"],
            "count_record = { at = \"last\", field = 2, total = { field = 3, of = \"amount\" } }\nkeep_raw = true",
        );
    for (trailer, words) in [
        ("T|3|15.00\n", "says 3 rows, and it has 2"),
        ("T|2|15.01\n", "15.01, and the rows add up to 15"),
        ("", "control record"),
    ] {
        site.land(
            "data.txt",
            format!("id|amount\n007|10.25\n2|4.75\n{trailer}"),
        );
        site.says("load", 1, words);
        site.run("commit last --accept-rejects --again", 1);
    }
    site.load("data.txt", "id|amount\n007|10.25\n2|4.75\nT|2|15\n\n");
    assert_eq!(
        site.rows("SELECT id, amount, etl_line FROM data_raw"),
        ["007|10.25|2", "2|4.75|3"]
    );
    site.says("prune --older-than 1h", 0, "0 rows of raw text");
    site.says("prune --older-than 0s", 0, "2 rows of raw text");
    assert_eq!(site.data("id"), ["2", "7"]);
}

on_both!(a_variable_middle_differs_from_row_to_row);
fn a_variable_middle_differs_from_row_to_row(site: &Site) {
    site.entry(
        &[
            "id int",
            "{ name = \"q\", type = \"varchar(9)\", repeat = 2 }",
            "score int",
        ],
        "header = false",
    );
    site.land("data_1.csv", "1,a,b,5\n2,6\n3,a,\n4,a,b,c,7\n");
    site.run("load --accept-rejects", 0);
    assert_eq!(
        (site.errors(), site.data("id, q1, q2, score")),
        (
            vec!["4 -".to_owned()],
            ["1|a|b|5", "2|NULL|NULL|6", "3|a|NULL|NULL"]
                .map(String::from)
                .into()
        )
    );
    site.land("data_2.csv", "5,a,8,\n6,9,\n");
    site.says("load", 1, "trailing_delimiter");
}

on_both!(drift_is_held_allowed_or_added);
fn drift_is_held_allowed_or_added(site: &Site) {
    site.entry(ID_AND_N, "mode = \"merge\"\nkey = [\"id\"]");
    site.load("data_1.csv", "N,ID\n5,1\n");
    site.land("data_2.csv", "city,id,size\nGraz,1,38\n");
    site.says(
        "load",
        1,
        "missing column: n, new column: city, new column: size",
    );
    site.entry(
            ID_AND_N,
            "mode = \"merge\"\nkey = [\"id\"]\nmax_missing_columns = 1\nadd_new_columns = true\nignore = [\"size\"]",
        );
    site.says("load", 0, "added column: city");
    assert_eq!(site.data("id, n, city"), ["1|5|Graz"]);
    assert!(site.read("control.toml").contains("name = \"city\""));
}

on_both!(a_written_format_file_loads_its_file);
fn a_written_format_file_loads_its_file(site: &Site) {
    for flag in ["", "--non-xml"] {
        let site = &site.another();
        site.land("data.csv", "\"Graz, AT\";1\r\n\"Bonn\";2\r\n");
        site.write(
            "data.fmt",
            site.run(&format!("format-file landing/data.csv {flag}"), 0),
        );
        site.write(
                "control.toml",
                "[[entry]]\nmatch = \"data*\"\ntable = \"data\"\nheader = false\nformat_file = \"data.fmt\"",
            );
        site.run("load", 0);
        assert_eq!(site.data("column1, column2"), ["Bonn|2", "Graz, AT|1"]);
    }
}

on_both!(bcp_exports_and_fixed_widths);
fn bcp_exports_and_fixed_widths(site: &Site) {
    site.entry(&["id int", "t nvarchar(9)"], "header = false");
    site.load("data_1.bcp", "1\t\0\r\n2\t\r\n");
    site.entry(
        &[
            "{ name = \"id\", type = \"int\", width = 3 }",
            "{ name = \"t\", type = \"nvarchar(9)\", width = 6 }",
        ],
        "header = false",
    );
    site.load("data_2.txt", "003a, b  \n  4\n");
    assert_eq!(site.data("id, t"), ["1|", "2|NULL", "3|a, b", "4|NULL"]);
}

on_both!(several_files_for_one_replaced_table);
fn several_files_for_one_replaced_table(site: &Site) {
    for (setting, status, rows) in [
        ("hold", 1, &[][..]),
        ("last", 0, &["2|data_10.csv"]),
        ("together", 0, &["1|data_9.csv", "2|data_10.csv"]),
    ] {
        let site = &site.another();
        site.entry(
            ID_AND_N,
            &format!("mode = \"replace\"\nwhen_several = \"{setting}\"\nlineage = [\"file\"]"),
        );
        site.land("data_9.csv", "id,n\n1,5\n");
        site.land("data_10.csv", "id;n\n2;6\n");
        site.run("load", status);
        assert_eq!(site.data("id, etl_file"), rows);
        assert_eq!(site.archived().len(), if status == 0 { 2 } else { 0 });
    }
}

on_both!(the_sites_own_logic);
fn the_sites_own_logic(site: &Site) {
    site.sql("CREATE TABLE runs (step varchar(9), n int)");
    let logic = "replace_by = [\"day\"]\nmax_rejects = 1\ncheck_sql = \"select s.etl_line, 'n', 'too big' from {staging} s where n > 100\"\n\
            before_sql = \"insert into runs values ('before', @load_id)\"\nafter_sql = \"insert into runs select 'after', count(*) from data\"";
    site.entry(
        &[
            "n int",
            "{ name = \"day\", type = \"date\", from_name = \"_([0-9]{8})\" }",
            "{ name = \"shop\", type = \"int\", value = 7 }",
        ],
        logic,
    );
    site.load("data_20260301.csv", "n\n1\n500\n2\n");
    assert_eq!(site.errors(), ["3 n"]);
    site.load("data_20260302.csv", "n\n3\n");
    site.load("data_20260301.csv", "n\n4\n");
    assert_eq!(
        site.data("n, day, shop"),
        ["3|2026-03-02|7", "4|2026-03-01|7"]
    );
    assert_eq!(
        site.rows("SELECT step, n FROM runs"),
        [
            "after|2", "after|2", "after|3", "before|1", "before|2", "before|3"
        ]
    );
    site.entry(
        &[
            "n int",
            "{ name = \"day\", type = \"date\", value = 2026-03-03 }",
        ],
        "after_sql = \"insert into nowhere values (1)\"",
    );
    site.land("data_x.csv", "n\n9\n");
    site.says("load", 1, "changed nothing");
    assert_eq!(site.data("n"), ["3", "4"]);
}
