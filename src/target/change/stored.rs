//! The rows that earlier loads left in a table: how many, who refers to them, and their removal.

use crate::control::Lineage;
use crate::error::Result;
use crate::plan::{ForeignKey, Table, TableName};
use crate::target::dialect::SqlDialect;
use crate::target::sql::{joined, numbers};
use crate::target::traits::{Reference, Target};
use crate::target::transaction::Transaction;

/// A table with rows that refer to a load's rows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Referrers {
    pub table: String,
    pub rows: u64,
}

pub fn count_rows(target: &mut dyn Target, table: &TableName) -> Result<u64> {
    let table = target.dialect().table(table);
    count_from(target, &table)
}

/// Removes the rows of `loads` from a table that has `etl_load_id`. Returns how many there were.
pub fn remove_loads(transaction: &mut Transaction, table: &Table, loads: &[i64]) -> Result<u64> {
    let target = transaction.target();
    let dialect = target.dialect();
    let name = dialect.table(&table.name);
    let load_id = load_id_column(dialect, table);
    let sql = format!("DELETE FROM {name} WHERE {load_id} IN ({})", numbers(loads));
    target.execute(&sql, &[])
}

/// The tables with rows that would lose their parent if the rows of `loads` left `table`.
pub fn referring_rows(
    target: &mut dyn Target,
    table: &Table,
    loads: &[i64],
) -> Result<Vec<Referrers>> {
    if loads.is_empty() {
        return Ok(Vec::new());
    }
    let mut references = target.references_to(&table.name)?;
    references.sort_by_key(|reference| reference.child.key());

    let mut referrers = Vec::new();
    for of_one_child in references.chunk_by(|a, b| a.child == b.child) {
        let sql = referring_rows_query(target.dialect(), table, loads, of_one_child);
        let rows = target.number(&sql, &[])? as u64;
        if rows > 0 {
            let table = of_one_child[0].child.to_string();
            referrers.push(Referrers { table, rows });
        }
    }
    Ok(referrers)
}

/// Counts the rows that refer to rows of `loads` by any of `references`.
/// There must be at least one, and all from the same table.
pub fn referring_rows_query(
    dialect: &dyn SqlDialect,
    table: &Table,
    loads: &[i64],
    references: &[Reference],
) -> String {
    let child = &references[0].child;
    let parent = dialect.table(&table.name);
    let load_id = load_id_column(dialect, table);
    let loads = numbers(loads);

    let refers = joined(references, " OR ", |reference| {
        let same = is_parent(dialect, &reference.key);
        format!("EXISTS (SELECT 1 FROM {parent} p WHERE {same} AND p.{load_id} IN ({loads}))")
    });
    let count = dialect.count();
    let mut sql = format!(
        "SELECT {count} FROM {} c WHERE ({refers})",
        dialect.table(child)
    );
    // Rows of the same loads leave together with their parents.
    if child.key() == table.name.key() {
        sql += &format!(" AND (c.{load_id} IS NULL OR c.{load_id} NOT IN ({loads}))");
    }
    sql
}

/// Counts the rows that `FROM {from}` gives.
pub(super) fn count_from(target: &mut dyn Target, from: &str) -> Result<u64> {
    let sql = format!("SELECT {} FROM {from}", target.dialect().count());
    Ok(target.number(&sql, &[])? as u64)
}

/// The condition that row `p` is the parent of row `c`.
fn is_parent(dialect: &dyn SqlDialect, key: &ForeignKey) -> String {
    joined(key.pairs(), " AND ", |(own, parent)| {
        format!("p.{} = c.{}", dialect.quote(parent), dialect.quote(own))
    })
}

fn load_id_column(dialect: &dyn SqlDialect, table: &Table) -> String {
    let name = Lineage::LoadId.column();
    dialect.quote(table.column(name).map_or(name, |column| &column.name))
}
