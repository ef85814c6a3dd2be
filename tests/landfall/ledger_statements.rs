//! A snapshot of the T-SQL that the ledger sends, taken by a target that only writes it down.

use landfall::convert::Charset;
use landfall::error::Result;
use landfall::ledger::{Correction, Ledger, Load, Which};
use landfall::plan::{Batch, BulkTable, Staging, Table, TableName};
use landfall::progress::Progress;
use landfall::target::sql_server::TSql;
use landfall::target::{
    Access, Bulk, Catalogue, Connection, Datum, Finding, Locks, Reference, Row, SqlDialect,
    Transaction, Transactions, change, checks,
};
use std::sync::mpsc::{Sender, channel};

struct Notebook(Sender<String>);

#[rustfmt::skip]
impl Connection for Notebook {
    fn dialect(&self) -> &'static dyn SqlDialect { &TSql }
    fn query(&mut self, sql: &str, parameters: &[Datum], _: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> { self.execute(sql, parameters).map(drop) }
    fn execute(&mut self, sql: &str, _: &[Datum]) -> Result<u64> { Ok(self.0.send(format!("{sql}\nGO\n")).map_or(1, |()| 0)) }
    fn report_to(&mut self, progress: Progress) -> Progress { progress }
    fn query_site_sql(&mut self, _: &str, _: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> { Ok(()) }
    fn run_site_sql(&mut self, _: &str, _: i64) -> Result<()> { Ok(()) }
}
#[rustfmt::skip]
impl Transactions for Notebook {
    fn begin(&mut self, _: &str) -> Result<()> { Ok(()) }
    fn commit(&mut self) -> Result<()> { Ok(()) }
    fn rollback(&mut self) {}
    fn begin_group(&mut self) -> Result<bool> { Ok(false) }
    fn end_group(&mut self) -> Result<()> { Ok(()) }
}
#[rustfmt::skip]
impl Locks for Notebook {
    fn claim(&mut self, _: &str) -> Result<()> { Ok(()) }
    fn release(&mut self, _: &str) {}
}
#[rustfmt::skip]
impl Catalogue for Notebook {
    fn resolve(&mut self, _: &str) -> Result<TableName> { Ok(TableName::default()) }
    fn describe(&mut self, _: &TableName) -> Result<Option<Table>> { Ok(None) }
    fn tables(&mut self, _: Option<&str>) -> Result<Vec<String>> { Ok(Vec::new()) }
    fn reach(&mut self, name: &str) -> Result<String> { Ok(name.into()) }
    fn diagnose(&mut self, _: &[TableName]) -> Result<Vec<Finding>> { Ok(Vec::new()) }
    fn references_to(&mut self, _: &TableName) -> Result<Vec<Reference>> { Ok(Vec::new()) }
    fn charset(&self) -> Charset { Charset::Any }
}
#[rustfmt::skip]
impl Bulk for Notebook {
    fn bulk(&mut self, _: &BulkTable, _: &mut dyn Iterator<Item = Batch>) -> Result<()> { Ok(()) }
    fn verify(&mut self, _: &BulkTable, _: Option<u64>) -> Result<()> { Ok(()) }
}

#[test]
fn the_ledgers_statements() -> Result<()> {
    let (notebook, written) = channel();
    let mut ledger = Ledger::open(Box::new(Notebook(notebook)), Access::Write)?;
    let mut load = Load {
        sources: vec![Default::default()],
        note: Some(String::new()),
        ..Load::default()
    };
    ledger.add(&mut load)?;
    ledger.save(&load, Some(&Default::default()))?;
    ledger.save_note(&load)?;
    ledger.save_sources(&load)?;
    ledger.save_rejected(1, &Default::default())?;
    let committed = |entry| Which::CommittedTo {
        table: "",
        most: u64::MAX,
        entry,
    };
    let others = [
        Which::Id(1),
        Which::Newest(1),
        Which::NewestBy(""),
        Which::Unfinished,
        Which::Named(""),
        Which::Hashed(""),
        Which::Mending(1),
    ];
    for which in others.into_iter().chain([
        Which::OpenFor { table: "" },
        committed(None),
        committed(Some("")),
    ]) {
        ledger.loads(which)?;
    }
    _ = (
        ledger.detail(1)?,
        ledger.rejected(1)?,
        ledger.error_page(1, Some(2), 0..9)?,
        ledger.remove_errors(1)?,
        ledger.corrections("")?,
    );
    ledger.each_error(1, |_| Ok(()))?;
    let [column, old, new, by, at] = Default::default();
    ledger.add_correction(
        "",
        &Correction {
            line: 1,
            column,
            old,
            new,
            by,
            at,
        },
    )?;
    checks::unstage(
        &mut *ledger.target,
        &Staging {
            name: "stage_1".into(),
            is_checked: true,
            columns: Vec::new(),
        },
        &mut std::iter::empty(),
    )?;
    let mut transaction = Transaction::begin(&mut *ledger.target, "")?;
    checks::drop_staging(&mut transaction, 1)?;
    change::remove_loads(
        &mut transaction,
        &Table {
            name: TableName {
                schema: None,
                name: "orders".into(),
            },
            ..Table::default()
        },
        &[1, 2],
    )?;
    insta::assert_snapshot!(written.try_iter().collect::<String>());
    Ok(())
}
