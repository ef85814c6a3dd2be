//! The site's own SQL cannot end Landfall's transaction, and `check_sql` cannot write.

use crate::site::{ID_AND_N, NOTHING, Site, numbered, on_both, on_server};
use landfall::error::{Error, Result};
use landfall::target::Transaction;

const NO_TRANSACTIONS: &str = "before_sql, after_sql and undo_sql run inside Landfall's transaction, and cannot start or end one";
const ONLY_READS: &str = "check_sql can only read";

fn create_runs(site: &Site) {
    site.sql("CREATE TABLE runs (id int)");
}

fn runs(site: &Site) -> Vec<String> {
    site.rows("SELECT id FROM runs")
}

/// Writes row 1 as a load would, runs `sql` for load 7, and commits if that went well.
fn commit_with(site: &Site, sql: &str) -> Result<()> {
    let mut target = site.connect();
    let mut transaction = Transaction::begin(&mut *target, "runs")?;
    let target = transaction.target();
    target.execute("INSERT INTO runs VALUES (1)", &[])?;
    target.run_site_sql(sql, 7)?;
    transaction.commit()
}

#[track_caller]
fn check_refused(site: &Site, texts: &[&str]) {
    for sql in texts {
        let refusal = Error::Refused(NO_TRANSACTIONS.into());
        assert_eq!(commit_with(site, sql), Err(refusal), "{sql}");
        assert_eq!(runs(site), NOTHING, "{sql}");
    }
}

fn query(site: &Site, check_sql: &str) -> Result<()> {
    site.connect().query_site_sql(check_sql, &mut |_| Ok(()))
}

on_both!(a_transaction_statement_is_refused_wherever_it_stands);
fn a_transaction_statement_is_refused_wherever_it_stands(site: &Site) {
    create_runs(site);
    let texts = [
        "commit",
        "insert into runs values (@load_id);\n-- done\nCOMMIT;",
        "/* first */ end transaction; insert into runs values (2)",
        "rollback; insert into runs values (2)",
        "begin transaction",
        "select 1; savepoint mine",
        "release landfall",
    ];
    check_refused(site, &texts);
}

on_both!(the_words_are_harmless_in_comments_strings_and_case);
fn the_words_are_harmless_in_comments_strings_and_case(site: &Site) {
    create_runs(site);
    let sql = "-- commit\n\
        insert into runs select case when 'it''s a rollback' <> '' then @load_id end /* commit */";
    assert_eq!(commit_with(site, sql), Ok(()));
    assert_eq!(runs(site), ["1", "7"]);
}

on_both!(a_commit_in_after_sql_commits_nothing_of_the_load);
fn a_commit_in_after_sql_commits_nothing_of_the_load(site: &Site) {
    site.entry(ID_AND_N, "after_sql = 'select 1; /* done */ commit'");
    site.land("data.csv", numbered(0..2));
    site.says("load", 1, NO_TRANSACTIONS);
    assert_eq!(site.data("id"), NOTHING);
}

on_both!(an_ordinary_error_is_reported_in_the_databases_words);
fn an_ordinary_error_is_reported_in_the_databases_words(site: &Site) {
    create_runs(site);
    let outcome = commit_with(site, "insert into nowhere values (1)");
    let Err(Error::Database(problem)) = outcome else {
        panic!("{outcome:?}");
    };
    assert!(problem.contains("nowhere"), "{problem}");
    assert_eq!(runs(site), NOTHING);
}

on_server!(a_commit_in_a_procedure_or_in_dynamic_sql_commits_nothing);
fn a_commit_in_a_procedure_or_in_dynamic_sql_commits_nothing(site: &Site) {
    create_runs(site);
    site.sql("CREATE PROCEDURE finish AS BEGIN INSERT INTO runs VALUES (2); COMMIT END");
    let texts = ["exec finish", "exec('commit')", "exec('commit; commit')"];
    check_refused(site, &texts);
}

on_server!(a_rollback_in_a_procedure_fails_the_commit);
fn a_rollback_in_a_procedure_fails_the_commit(site: &Site) {
    create_runs(site);
    site.sql("CREATE PROCEDURE give_up AS BEGIN ROLLBACK END");
    assert!(commit_with(site, "exec give_up").is_err());
    assert_eq!(runs(site), NOTHING);
}

on_server!(blocks_and_a_procedures_own_transaction_are_welcome);
fn blocks_and_a_procedures_own_transaction_are_welcome(site: &Site) {
    create_runs(site);
    site.sql(
        "CREATE PROCEDURE note @id int AS \
         BEGIN BEGIN TRANSACTION; INSERT INTO runs VALUES (@id); COMMIT END",
    );
    let sql = "if 1 = 1 begin exec note @load_id end";
    assert_eq!(commit_with(site, sql), Ok(()));
    assert_eq!(runs(site), ["1", "7"]);
}

on_both!(check_sql_can_neither_write_nor_end_a_transaction);
fn check_sql_can_neither_write_nor_end_a_transaction(site: &Site) {
    create_runs(site);
    site.sql("INSERT INTO runs VALUES (1)");
    for sql in [
        "delete from runs",
        "drop table runs",
        "/* */ commit",
        "select 1; commit",
    ] {
        let problem = query(site, sql).unwrap_err().to_string();
        assert!(problem.contains(ONLY_READS), "{sql}: {problem}");
    }
    assert_eq!(runs(site), ["1"]);
}

on_server!(what_a_procedure_writes_for_check_sql_is_taken_back);
fn what_a_procedure_writes_for_check_sql_is_taken_back(site: &Site) {
    create_runs(site);
    site.sql("CREATE PROCEDURE judge AS BEGIN INSERT INTO runs VALUES (2); SELECT 1 END");
    assert_eq!(query(site, "exec judge"), Ok(()));
    assert_eq!(runs(site), NOTHING);
}

on_both!(a_failed_check_sql_leaves_no_transaction_open);
fn a_failed_check_sql_leaves_no_transaction_open(site: &Site) {
    create_runs(site);
    let mut target = site.connect();
    let outcome = target.query_site_sql("select id from nowhere", &mut |_| Ok(()));
    assert!(outcome.is_err());
    target.execute("INSERT INTO runs VALUES (1)", &[]).unwrap();
    drop(target);
    assert_eq!(runs(site), ["1"]);
}

on_server!(check_sql_in_a_transaction_takes_back_only_its_own_writes);
fn check_sql_in_a_transaction_takes_back_only_its_own_writes(site: &Site) {
    create_runs(site);
    site.sql("CREATE PROCEDURE judge AS BEGIN INSERT INTO runs VALUES (2); SELECT 1 END");
    let mut target = site.connect();
    let mut transaction = Transaction::begin(&mut *target, "runs").unwrap();
    let inside = transaction.target();
    inside.execute("INSERT INTO runs VALUES (1)", &[]).unwrap();
    inside
        .query_site_sql("exec judge", &mut |_| Ok(()))
        .unwrap();
    transaction.commit().unwrap();
    drop(target);
    assert_eq!(runs(site), ["1"]);
}
