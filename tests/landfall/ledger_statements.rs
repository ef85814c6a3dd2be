//! Snapshots of the T-SQL that the ledger sends, taken by a target that only writes it down.

use landfall::convert::Charset;
use landfall::error::Result;
use landfall::ledger::{self, Commitment, Event, Ledger, Load, corrections, errors, updates};
use landfall::plan::{Batch, BulkTable, Correction, Staging, Table, TableName};
use landfall::progress::Progress;
use landfall::target::sql_server::TSql;
use landfall::target::{
    Access, Bulk, Catalogue, Connection, Datum, Finding, Locks, Reference, Row, SqlDialect,
    Transaction, Transactions, change, checks,
};

#[test]
fn the_statements_that_make_and_change_a_ledger() -> Result<()> {
    let mut notebook = Notebook::with_format(None);
    Ledger::open(&mut notebook, Access::Write)?;

    let mut load = Load {
        sources: vec![Default::default()],
        ..Load::default()
    };
    let mut transaction = Transaction::begin(&mut notebook, "")?;
    ledger::add(&mut transaction, &mut load)?;
    ledger::advance(
        &mut transaction,
        &mut load,
        Event::Staged(&Default::default()),
    )?;
    let commitment = Commitment {
        by: "",
        effect: Default::default(),
        milliseconds: 0,
        is_in_order: true,
        has_hook: true,
    };
    ledger::advance(&mut transaction, &mut load, Event::Committed(commitment))?;
    updates::save_note(&mut transaction, 1, None)?;
    updates::save_detail(&mut transaction, 1, &Default::default())?;
    errors::save_rejected_places(&mut transaction, 1, &Default::default())?;
    errors::remove(&mut transaction, 1)?;
    checks::drop_staging(&mut transaction, 1)?;
    let orders = Table {
        name: TableName {
            schema: None,
            name: "orders".into(),
        },
        ..Table::default()
    };
    change::remove_loads(&mut transaction, &orders, &[1, 2])?;
    transaction.commit()?;

    updates::take_hook(&mut notebook, 1)?;
    corrections::add(&mut notebook, "", &correction())?;
    let staging = Staging {
        name: "stage_1".into(),
        is_checked: true,
        columns: Vec::new(),
    };
    checks::unstage(&mut notebook, &staging, &mut std::iter::empty())?;
    insta::assert_snapshot!(notebook.written);
    Ok(())
}

#[test]
fn the_ledgers_queries() -> Result<()> {
    let mut notebook = Notebook::with_format(Some(ledger::FORMAT_VERSION));
    let ledger = Ledger::open(&mut notebook, Access::Read)?;
    let committed = Load {
        commit_number: Some(1),
        ..Load::default()
    };
    let target = &mut notebook;

    ledger.loads(target).find(1)?;
    ledger.loads(target).detail(1)?;
    ledger.loads(target).newest(9)?;
    ledger.loads(target).newest_by("")?;
    ledger.loads(target).in_progress()?;
    ledger.loads(target).held_unstaged()?;
    ledger.loads(target).of_waiting_files(true)?;
    ledger.loads(target).stuck_of_entry("", true)?;
    ledger.loads(target).of_waiting_file("")?;
    ledger.loads(target).has_archived("", "")?;
    ledger.loads(target).with_content("", "")?;
    ledger.loads(target).namesakes("", "")?;
    ledger.loads(target).committed_mends_of(1)?;
    ledger.loads(target).recent("", "", 9)?;
    ledger.loads(target).last_detail("", "")?;
    ledger.loads(target).commits_of_entry("", "", 9)?;
    ledger.loads(target).commits_after(&committed)?;
    ledger.loads(target).deliveries_of_entry("")?;
    ledger.errors(target).each(1, |_| Ok(()))?;
    ledger.errors(target).page(1, Some(2), 0..9)?;
    ledger.errors(target).rejected_places(1)?;
    ledger.corrections(target).of_content("")?;
    ledger.corrections(target).may_apply_to("", 0)?;
    insta::assert_snapshot!(notebook.written);
    Ok(())
}

#[test]
fn the_statements_that_read_and_migrate_format_1() -> Result<()> {
    let mut notebook = Notebook::with_format(Some(1));
    Ledger::open(&mut notebook, Access::Write)?;
    insta::assert_snapshot!(notebook.written);
    Ok(())
}

fn correction() -> Correction {
    Correction {
        line: 1,
        column: String::new(),
        old: String::new(),
        new: String::new(),
        by: String::new(),
        at: String::new(),
    }
}

/// Every query finds no rows, and every statement changes one.
struct Notebook {
    /// The version of the ledger that it pretends to have.
    format: Option<i64>,
    written: String,
}

impl Notebook {
    fn with_format(format: Option<i64>) -> Self {
        Self {
            format,
            written: String::new(),
        }
    }
}

impl Connection for Notebook {
    fn dialect(&self) -> &'static dyn SqlDialect {
        &TSql
    }

    fn report_to(&mut self, progress: Progress) -> Progress {
        progress
    }

    fn query(
        &mut self,
        sql: &str,
        parameters: &[Datum],
        _: &mut dyn FnMut(Row) -> Result<()>,
    ) -> Result<()> {
        self.execute(sql, parameters)?;
        Ok(())
    }

    fn execute(&mut self, sql: &str, _: &[Datum]) -> Result<u64> {
        self.written += &format!("{sql}\nGO\n");
        Ok(1)
    }

    fn number(&mut self, sql: &str, parameters: &[Datum]) -> Result<i64> {
        self.execute(sql, parameters)?;
        Ok(self.format.unwrap_or(0))
    }

    fn run_site_sql(&mut self, _: &str, _: i64) -> Result<()> {
        unreachable!("the ledger runs no SQL of the site's")
    }

    fn query_site_sql(&mut self, _: &str, _: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
        unreachable!("the ledger runs no SQL of the site's")
    }
}

impl Transactions for Notebook {
    fn begin(&mut self, _: &str) -> Result<()> {
        Ok(())
    }

    fn commit(&mut self) -> Result<()> {
        Ok(())
    }

    fn rollback(&mut self) {}

    fn begin_group(&mut self) -> Result<bool> {
        Ok(false)
    }

    fn end_group(&mut self) -> Result<()> {
        Ok(())
    }
}

impl Locks for Notebook {
    fn claim(&mut self, _: &str) -> Result<()> {
        Ok(())
    }

    fn release(&mut self, _: &str) {}
}

impl Catalogue for Notebook {
    fn resolve(&mut self, _: &str) -> Result<TableName> {
        Ok(TableName::default())
    }

    fn describe(&mut self, _: &TableName) -> Result<Option<Table>> {
        Ok(self.format.map(|_| Table::default()))
    }

    fn references_to(&mut self, _: &TableName) -> Result<Vec<Reference>> {
        Ok(Vec::new())
    }

    fn tables(&mut self, _: Option<&str>) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    fn reach(&mut self, name: &str) -> Result<String> {
        Ok(name.into())
    }

    fn charset(&self) -> Charset {
        Charset::Any
    }

    fn diagnose(&mut self, _: &[TableName]) -> Result<Vec<Finding>> {
        Ok(Vec::new())
    }
}

impl Bulk for Notebook {
    fn bulk(&mut self, _: &BulkTable, _: &mut dyn Iterator<Item = Batch>) -> Result<()> {
        Ok(())
    }

    fn verify(&mut self, _: &BulkTable, _: Option<u64>) -> Result<()> {
        Ok(())
    }
}
