//! Each kind of feed, on both targets.

use crate::site::{ID_AND_N, NOTHING, Site, entry_text, on_both};

/// Reads entries from a control table that has versions 1 and 2 of one layout.
fn use_a_control_table(site: &Site, version: u32) {
    site.sql(
        "CREATE TABLE layouts (
            feed varchar(9), Version varchar(9), Field int,
            Data_Item varchar(20), Data_Type varchar(20), LENGTH int
        )",
    );
    site.sql(
        "INSERT INTO layouts VALUES
            ('LLD01', '2', 2, 'Opened', 'date', NULL),
            ('LLD01', '2', 1, 'Account', 'Long', NULL),
            ('LLD01', '1', 1, 'Old', 'int', NULL)",
    );
    site.configure(&format!(
        "include = ['LLD*']
        [control_table]
        name = 'layouts'
        version = '{version}'
        header = false
        mode = 'recreate'
        columns = {{ code = 'feed' }}"
    ));
}

on_both!(a_control_table_may_have_its_own_column_names);
fn a_control_table_may_have_its_own_column_names(site: &Site) {
    use_a_control_table(site, 2);
    site.land("other.txt", "x");
    site.load("lld01_20260301.txt", "501|03/04/2026\r\n");
    let rows = site.rows("SELECT Account, Opened FROM LLD01");
    assert_eq!(rows, ["501|2026-03-04"]);
    assert_eq!(site.landing(), ["other.txt"]);
}

on_both!(a_version_that_the_control_table_lacks_is_named);
fn a_version_that_the_control_table_lacks_is_named(site: &Site) {
    use_a_control_table(site, 3);
    site.says("load", 2, "no version 3, only 1, 2");
}

on_both!(a_file_named_as_a_table_loads_into_it_and_no_other_does);
fn a_file_named_as_a_table_loads_into_it_and_no_other_does(site: &Site) {
    site.configure("[existing_tables]\nmode = 'replace'");
    site.sql(
        "CREATE TABLE stores (
            id int NOT NULL, city nvarchar(9), open_ bit DEFAULT 1, etl_timestamp datetime
        )",
    );
    site.sql("INSERT INTO stores (id) VALUES (9)");

    site.load("Stores_0309.csv", "city,id\nGraz,1\n");
    let stamped = "SELECT id, city, open_ FROM stores WHERE etl_timestamp > '2020-01-01'";
    assert_eq!(site.rows(stamped), ["1|Graz|1"]);

    for name in ["stores_old.csv", "landfall_loads.csv", "loads.csv"] {
        site.land(name, "id\n1\n");
    }
    assert_eq!(site.run("load", 1).matches("unmatched").count(), 3);
}

fn expect_a_trailer_and_keep_raw_text(site: &Site) {
    site.entry(
        &["id int", "amount decimal(9,2)"],
        "count_record = { at = 'last', field = 2, total = { field = 3, of = 'amount' } }
        keep_raw = true",
    );
}

const TWO_AMOUNTS: &str = "id|amount\n007|10.25\n2|4.75\n";

on_both!(a_control_record_must_agree);
fn a_control_record_must_agree(site: &Site) {
    expect_a_trailer_and_keep_raw_text(site);
    let check_held = |trailer: &str, words: &str| {
        site.land("data.txt", format!("{TWO_AMOUNTS}{trailer}"));
        site.says("load", 1, words);
        site.run("commit last --accept-rejects --again", 1);
    };
    check_held("T|3|15.00\n", "says 3 rows, and it has 2");
    check_held("T|2|15.01\n", "15.01, and the rows add up to 15");
    check_held("", "control record");

    site.load("data.txt", format!("{TWO_AMOUNTS}T|2|15\n\n"));
    assert_eq!(site.data("id"), ["2", "7"]);
    assert_eq!(site.rows("SELECT COUNT(*) FROM data_raw"), ["2"]);
}

on_both!(raw_text_is_kept_until_it_is_pruned);
fn raw_text_is_kept_until_it_is_pruned(site: &Site) {
    expect_a_trailer_and_keep_raw_text(site);
    site.load("data.txt", format!("{TWO_AMOUNTS}T|2|15\n\n"));
    let raw = site.rows("SELECT id, amount, etl_line FROM data_raw");
    assert_eq!(raw, ["007|10.25|2", "2|4.75|3"]);

    site.says("prune --older-than 1h", 0, "0 rows of raw text");
    site.says("prune --older-than 0s", 0, "2 rows of raw text");
    assert_eq!(site.data("id"), ["2", "7"]);
}

on_both!(a_variable_middle_differs_from_row_to_row);
fn a_variable_middle_differs_from_row_to_row(site: &Site) {
    let middle = "{ name = 'q', type = 'varchar(9)', repeat = 2 }";
    site.entry(&["id int", middle, "score int"], "header = false");
    site.land("data_1.csv", "1,a,b,5\n2,6\n3,a,\n4,a,b,c,7\n");
    site.run("load --accept-rejects", 0);
    assert_eq!(site.errors(), ["4 -"]);
    assert_eq!(
        site.data("id, q1, q2, score"),
        ["1|a|b|5", "2|NULL|NULL|6", "3|a|NULL|NULL"]
    );

    site.land("data_2.csv", "5,a,8,\n6,9,\n");
    site.says("load", 1, "trailing_delimiter");
}

on_both!(drift_is_held_allowed_or_added);
fn drift_is_held_allowed_or_added(site: &Site) {
    site.entry(ID_AND_N, "mode = 'merge'\nkey = ['id']");
    site.load("data_1.csv", "N,ID\n5,1\n");
    site.land("data_2.csv", "city,id,size\nGraz,1,38\n");
    let drift = "missing column: n, new column: city, new column: size";
    site.says("load", 1, drift);

    site.entry(
        ID_AND_N,
        "mode = 'merge'
        key = ['id']
        max_missing_columns = 1
        add_new_columns = true
        ignore = ['size']",
    );
    site.says("load", 0, "added column: city");
    assert_eq!(site.data("id, n, city"), ["1|5|Graz"]);
    assert!(site.read("control.toml").contains("name = \"city\""));
}

on_both!(a_written_format_file_loads_its_file);
fn a_written_format_file_loads_its_file(site: &Site) {
    for flag in ["", "--non-xml"] {
        let site = site.another();
        site.land("data.csv", "\"Graz, AT\";1\r\n\"Bonn\";2\r\n");
        let format_file = site.run(&format!("format-file landing/data.csv {flag}"), 0);
        site.write("data.fmt", format_file);
        site.write(
            "control.toml",
            "[[entry]]
            match = 'data*'
            table = 'data'
            header = false
            format_file = 'data.fmt'",
        );
        site.run("load", 0);
        assert_eq!(site.data("column1, column2"), ["Bonn|2", "Graz, AT|1"]);
    }
}

on_both!(a_bcp_export_keeps_empty_text_and_null_apart);
fn a_bcp_export_keeps_empty_text_and_null_apart(site: &Site) {
    site.entry(&["id int", "t nvarchar(9)"], "header = false");
    site.load("data.bcp", "1\t\0\r\n2\t\r\n");
    assert_eq!(site.data("id, t"), ["1|", "2|NULL"]);
}

on_both!(fixed_widths_lose_their_padding);
fn fixed_widths_lose_their_padding(site: &Site) {
    let columns = [
        "{ name = 'id', type = 'int', width = 3 }",
        "{ name = 't', type = 'nvarchar(9)', width = 6 }",
    ];
    site.entry(&columns, "header = false");
    site.load("data.txt", "003a, b  \n  4\n");
    assert_eq!(site.data("id, t"), ["3|a, b", "4|NULL"]);
}

fn land_two_replacements(site: &Site, when_several: &str) {
    let options = format!("mode = 'replace'\nwhen_several = '{when_several}'\nlineage = ['file']");
    site.entry(ID_AND_N, &options);
    site.land("data_9.csv", "id,n\n1,5\n");
    site.land("data_10.csv", "id;n\n2;6\n");
}

on_both!(several_replacements_are_held);
fn several_replacements_are_held(site: &Site) {
    land_two_replacements(site, "hold");
    site.run("load", 1);
    assert_eq!(site.data("id"), NOTHING);
    assert_eq!(site.archived(), NOTHING);
}

on_both!(of_several_replacements_the_last_can_be_taken);
fn of_several_replacements_the_last_can_be_taken(site: &Site) {
    land_two_replacements(site, "last");
    site.run("load", 0);
    assert_eq!(site.data("id, etl_file"), ["2|data_10.csv"]);
    assert_eq!(site.archived(), ["data_10.csv", "data_9.csv"]);
}

on_both!(several_replacements_can_be_taken_together);
fn several_replacements_can_be_taken_together(site: &Site) {
    land_two_replacements(site, "together");
    site.run("load", 0);
    assert_eq!(site.data("id, etl_file"), ["1|data_9.csv", "2|data_10.csv"]);
    assert_eq!(site.archived(), ["data_10.csv", "data_9.csv"]);
}

on_both!(fewer_parts_than_the_last_load_had_are_held);
fn fewer_parts_than_the_last_load_had_are_held(site: &Site) {
    land_two_replacements(site, "together");
    site.run("load", 0);
    site.land("data_11.csv", "id,n\n3,7\n4,8\n");
    site.run("load", 1);
    assert_eq!(site.data("id"), ["1", "2"]);

    site.load("data_12.csv", "id,n\n5,9\n");
    assert_eq!(site.data("id"), ["3", "4", "5"]);
}

on_both!(parts_wait_while_one_of_them_is_in_transfer);
fn parts_wait_while_one_of_them_is_in_transfer(site: &Site) {
    land_two_replacements(site, "together");
    site.land("data_11.csv.part", "id,n\n3,");
    site.run("load", 0);
    assert_eq!(site.data("id"), NOTHING);

    site.take_away("data_11.csv.part");
    site.load("data_11.csv", "id,n\n3,7\n");
    assert_eq!(site.data("id"), ["1", "2", "3"]);
}

on_both!(a_slip_in_one_entry_leaves_the_other_feeds_loading);
fn a_slip_in_one_entry_leaves_the_other_feeds_loading(site: &Site) {
    let check = |columns: &[&str], options: &str, words: &str| {
        let site = site.another();
        let with_a_slip = entry_text("carts", columns, options);
        let sound = entry_text("data", ID_AND_N, "");
        site.write("control.toml", with_a_slip + &sound);
        site.land("carts.csv", "id\n1\n");
        site.land("data.csv", "id,n\n2,6\n");

        site.says("load", 2, words);
        assert_eq!(site.data("id"), ["2"], "{words}");
        assert_eq!(site.landing(), ["carts.csv"], "{words}");
    };
    check(&["id bigitn"], "", "bigitn");
    check(&["id int"], "max_rejcts = 1", "max_rejcts");
    check(&["id int"], "mode = 'merge'", "key");
}
