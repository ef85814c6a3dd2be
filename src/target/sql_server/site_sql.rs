//! Runs the site's own SQL so that it cannot commit a load.
//!
//! What is committed cannot be taken back, so the text is read before it is sent. A procedure or
//! dynamic SQL shows nothing there, so it runs under spare levels of the transaction:
//! a COMMIT ends only the innermost, and the missing level gives it away.

use super::link::Link;
use super::words::{SEMICOLON, bare_words};
use crate::error::{Error, Result};
use crate::target::row::Row;
use crate::target::site_sql::{controls_the_transaction, does_more_than_read};
use crate::target::sql::literal;

/// How many stray COMMITs do no harm.
const SPARE_LEVELS: usize = 16;

/// Reserved words, so none of them can be a bare name.
const WRITING_WORDS: [&str; 11] = [
    "INSERT", "UPDATE", "DELETE", "TRUNCATE", "INTO", "CREATE", "ALTER", "DROP", "GRANT", "REVOKE",
    "DENY",
];

/// Runs `before_sql`, `after_sql` or `undo_sql`.
pub(super) fn run(link: &mut Link, sql: &str, load: i64) -> Result<()> {
    if controls_transaction(&bare_words(sql)) {
        return Err(controls_the_transaction());
    }
    let outcome = link.send(&statements_batch(sql, load), &[]);
    settle_levels(link, outcome, controls_the_transaction)
}

/// Runs `check_sql`. Whatever a procedure writes for it is rolled back.
pub(super) fn query(
    link: &mut Link,
    sql: &str,
    each: &mut dyn FnMut(Row) -> Result<()>,
) -> Result<()> {
    let words = bare_words(sql);
    if controls_transaction(&words) || writes(&words) {
        return Err(does_more_than_read());
    }
    if link.in_transaction {
        let outcome = link.query(&nested_query_batch(sql), &[], each);
        return settle_levels(link, outcome, does_more_than_read);
    }
    let outcome = link.query(&query_batch(sql), &[], each);
    if outcome.is_err() {
        link.rollback();
    }
    outcome
}

/// What is sent around the site's SQL.
pub(super) fn sample_statements() -> [String; 4] {
    [
        statements_batch("DELETE FROM totals WHERE kind = 'day'", 7),
        end_spare_levels(SPARE_LEVELS + 1),
        query_batch("SELECT 1"),
        nested_query_batch("SELECT 1"),
    ]
}

/// Ends the spare levels if they are all still there, and refuses if they are not.
fn settle_levels(link: &mut Link, outcome: Result<()>, refusal: fn() -> Error) -> Result<()> {
    if !link.is_connected() {
        return outcome;
    }
    let expected = SPARE_LEVELS + usize::from(link.in_transaction);
    let levels = link.number(&end_spare_levels(expected), &[])? as usize;
    if levels == expected {
        return outcome;
    }
    // Nobody else would end the levels that are left.
    if !link.in_transaction {
        link.rollback();
    }
    // An ordinary error ends every level too.
    if levels == 0 {
        outcome?;
    }
    Err(refusal())
}

/// `sp_executesql` gives the text a scope of its own, which its SET options and a RETURN do not leave.
fn statements_batch(sql: &str, load: i64) -> String {
    let begin = begin_spare_levels();
    let sql = literal(sql);
    format!("{begin}\nEXEC sp_executesql N{sql}, N'@load_id bigint', @load_id = {load}")
}

fn query_batch(sql: &str) -> String {
    let begin = begin_spare_levels();
    let sql = literal(sql);
    format!("{begin}\nEXEC sp_executesql N{sql};\nROLLBACK TRANSACTION")
}

/// Inside a transaction it rolls back to a savepoint, which leaves the spare levels open.
fn nested_query_batch(sql: &str) -> String {
    format!(
        "SAVE TRANSACTION unchecked;\n{} unchecked",
        query_batch(sql)
    )
}

/// Selects the number of levels, and ends the spare ones if that is as `expected`.
fn end_spare_levels(expected: usize) -> String {
    let commit = ["COMMIT;"; SPARE_LEVELS].join(" ");
    format!("SELECT @@TRANCOUNT;\nIF @@TRANCOUNT = {expected} BEGIN {commit} END")
}

fn begin_spare_levels() -> String {
    ["BEGIN TRAN;"; SPARE_LEVELS].join(" ")
}

fn controls_transaction(words: &[String]) -> bool {
    let mut previous = SEMICOLON;
    for word in words {
        match (previous, word.as_str()) {
            (_, "COMMIT" | "ROLLBACK")
            // BEGIN and END alone belong to blocks and to CASE.
            | ("BEGIN" | "END" | "SAVE" | "DISTRIBUTED", "TRAN" | "TRANSACTION")
            // These two are not reserved, so elsewhere they are names.
            | (SEMICOLON, "SAVEPOINT" | "RELEASE") => return true,
            _ => previous = word,
        }
    }
    false
}

fn writes(words: &[String]) -> bool {
    words
        .iter()
        .any(|word| WRITING_WORDS.contains(&word.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(texts: &[&str], is_refused: bool) {
        for sql in texts {
            assert_eq!(controls_transaction(&bare_words(sql)), is_refused, "{sql}");
        }
    }

    #[test]
    fn a_transaction_statement_is_found_wherever_it_stands() {
        let texts = [
            "commit",
            "insert into runs values (1);\n-- done\nCOMMIT;",
            "/* a /* nested */ comment */ rollback",
            "select 'it''s' commit",
            "select [a]]b] from t commit work",
            "select 1commit",
            "if 1 = 1 begin begin /* now */ tran end",
            "begin distributed transaction",
            "save transaction here",
            "end transaction",
            "select 1; savepoint here",
            "release here",
        ];
        check(&texts, true);
    }

    #[test]
    fn blocks_comments_strings_and_names_are_no_transaction_statements() {
        let texts = [
            "if 1 = 1 begin select case when 1 = 1 then 2 end end;",
            "begin try select 1 end try begin catch throw end catch",
            "-- commit\nselect 1 /* /* */ rollback */",
            "select 'commit', N'it''s a rollback', [commit], \"commit\", [a]]commit]",
            "select @commit, committed, commit_date, release from #rollback",
            "set transaction isolation level serializable",
        ];
        check(&texts, false);
    }
}
