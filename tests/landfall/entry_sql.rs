//! The statements that an entry brings: `check_sql`, `before_sql`, `after_sql` and `undo_sql`.

use crate::site::{ID_AND_N, NOTHING, Site, on_both};

const ADDS_A_TOTAL: &str = "after_sql = '''
    INSERT INTO totals SELECT @load_id, SUM(n) FROM data WHERE etl_load_id = @load_id'''";
const REMOVES_THE_TOTAL: &str = "undo_sql = 'DELETE FROM totals WHERE load_id = @load_id'";

on_both!(the_sites_statements_run_around_each_commit);
fn the_sites_statements_run_around_each_commit(site: &Site) {
    site.sql("CREATE TABLE runs (step varchar(9), n int)");
    let columns = [
        "n int",
        "{ name = 'day', type = 'date', from_name = '_([0-9]{8})' }",
        "{ name = 'shop', type = 'int', value = 7 }",
    ];
    let options = r#"
        replace_by = ["day"]
        max_rejects = 1
        check_sql = "select s.etl_line, 'n', 'too big' from {staging} s where n > 100"
        before_sql = "insert into runs values ('before', @load_id)"
        after_sql = "insert into runs select 'after', count(*) from data"
    "#;
    site.entry(&columns, options);

    site.load("data_20260301.csv", "n\n1\n500\n2\n");
    assert_eq!(site.errors(), ["3 n"]);
    site.load("data_20260302.csv", "n\n3\n");
    site.load("data_20260301.csv", "n\n4\n");

    assert_eq!(
        site.data("n, day, shop"),
        ["3|2026-03-02|7", "4|2026-03-01|7"]
    );
    let load_ids = site.rows("SELECT n FROM runs WHERE step = 'before'");
    assert_eq!(load_ids, ["1", "2", "3"]);
    let row_counts = site.rows("SELECT n FROM runs WHERE step = 'after'");
    assert_eq!(row_counts, ["2", "2", "3"]);
}

on_both!(a_statement_that_fails_takes_the_commit_with_it);
fn a_statement_that_fails_takes_the_commit_with_it(site: &Site) {
    site.sql("CREATE TABLE data (n int, day date); INSERT INTO data (n) VALUES (3)");
    let columns = [
        "n int",
        "{ name = 'day', type = 'date', value = 2026-03-03 }",
    ];
    site.entry(&columns, "after_sql = 'insert into nowhere values (1)'");
    site.land("data.csv", "n\n9\n");
    site.says("load", 1, "changed nothing");
    assert_eq!(site.data("n"), ["3"]);
}

/// The entry's statement would end the transaction, so nothing of the load may stand.
#[track_caller]
fn check_cannot_end_the_transaction(site: &Site, option: &str) {
    let site = site.another();
    site.sql("CREATE TABLE data (id int, n int); INSERT INTO data VALUES (9, 9)");
    site.entry(ID_AND_N, &format!("mode = 'replace'\n{option}"));
    site.land("data.csv", "id,n\n1,5\n");
    site.run("load", 1);
    assert_eq!(site.data("id"), ["9"], "{option}");
    assert_eq!(site.landing(), ["data.csv"], "{option}");
    assert_ne!(site.states(), ["committed"], "{option}");
}

on_both!(the_sites_statements_cannot_end_the_transaction);
fn the_sites_statements_cannot_end_the_transaction(site: &Site) {
    check_cannot_end_the_transaction(site, "after_sql = 'UPDATE data SET n = 0; COMMIT'");
    check_cannot_end_the_transaction(site, "after_sql = '/* all done */ commit transaction;'");
    check_cannot_end_the_transaction(site, "after_sql = 'ROLLBACK'");
    check_cannot_end_the_transaction(site, "before_sql = 'DELETE FROM data; COMMIT'");
}

fn load_with_a_total(site: &Site, undo_option: &str) {
    site.sql("CREATE TABLE totals (load_id int, n int)");
    site.entry(ID_AND_N, &format!("{ADDS_A_TOTAL}\n{undo_option}"));
    site.load("data_1.csv", "id,n\n1,5\n2,6\n");
}

fn totals(site: &Site) -> Vec<String> {
    site.rows("SELECT load_id, n FROM totals")
}

on_both!(reload_and_undo_need_undo_sql_after_the_sites_statements);
fn reload_and_undo_need_undo_sql_after_the_sites_statements(site: &Site) {
    load_with_a_total(site, "");
    site.says("reload 1", 1, "undo_sql");
    site.says("undo 1", 1, "undo_sql");
    assert_eq!(totals(site), ["1|11"]);
    assert_eq!(site.data("id"), ["1", "2"]);
}

on_both!(before_sql_needs_undo_sql_too);
fn before_sql_needs_undo_sql_too(site: &Site) {
    site.sql("CREATE TABLE runs (n int)");
    site.entry(
        ID_AND_N,
        "before_sql = 'INSERT INTO runs VALUES (@load_id)'",
    );
    site.load("data_1.csv", "id,n\n1,5\n");
    site.says("undo 1", 1, "undo_sql");
}

on_both!(undo_sql_runs_for_the_load_that_goes);
fn undo_sql_runs_for_the_load_that_goes(site: &Site) {
    load_with_a_total(site, REMOVES_THE_TOTAL);
    site.run("reload 1", 0);
    assert_eq!(totals(site), ["2|11"]);
    site.run("undo 2", 0);
    assert_eq!(totals(site), NOTHING);
}

on_both!(undo_sql_may_be_added_after_the_load);
fn undo_sql_may_be_added_after_the_load(site: &Site) {
    load_with_a_total(site, "");
    site.entry(ID_AND_N, &format!("{ADDS_A_TOTAL}\n{REMOVES_THE_TOTAL}"));
    site.run("undo 1", 0);
    assert_eq!(totals(site), NOTHING);
}

on_both!(undo_sql_also_runs_for_the_mended_rejects_of_the_load);
fn undo_sql_also_runs_for_the_mended_rejects_of_the_load(site: &Site) {
    site.sql("CREATE TABLE totals (load_id int, n int)");
    let options = format!("max_rejects = 1\n{ADDS_A_TOTAL}\n{REMOVES_THE_TOTAL}");
    site.entry(ID_AND_N, &options);
    site.load("data_1.csv", "id,n\n1,5\n2,x\n");
    site.load("data_1.load-1.rejects.csv", "id,n\n2,6\n");
    assert_eq!(totals(site), ["1|5", "2|6"]);
    site.run("undo 1", 0);
    assert_eq!(totals(site), NOTHING);
}

on_both!(an_empty_undo_sql_says_that_none_is_needed);
fn an_empty_undo_sql_says_that_none_is_needed(site: &Site) {
    load_with_a_total(site, "undo_sql = ''");
    site.run("undo 1", 0);
    assert_eq!(site.data("id"), NOTHING);
    assert_eq!(totals(site), ["1|11"]);
}

on_both!(an_undo_sql_that_fails_undoes_nothing);
fn an_undo_sql_that_fails_undoes_nothing(site: &Site) {
    load_with_a_total(site, "undo_sql = 'DELETE FROM nowhere'");
    site.says("undo 1", 1, "nowhere");
    assert_eq!(site.data("id"), ["1", "2"]);
    assert_eq!(site.states(), ["committed"]);
}
