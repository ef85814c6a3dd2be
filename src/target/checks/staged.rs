//! Takes rows out of staging: those that failed a check, or all of a load's.

use crate::error::Result;
use crate::plan::{Batch, BulkTable, Staging};
use crate::target::traits::Target;
use crate::target::transaction::Transaction;

const PLACES_PER_BATCH: usize = 100_000;

/// Takes the rows at `places` out of the staging table. Returns how many were there.
pub fn unstage(
    target: &mut dyn Target,
    staging: &Staging,
    places: &mut dyn Iterator<Item = u64>,
) -> Result<u64> {
    let gone = target.own(&places_table(&staging.name));
    target.execute(&format!("CREATE TABLE {gone} (place bigint NOT NULL)"), &[])?;
    let bulk_table = BulkTable {
        name: gone.clone(),
        place: Some("place".into()),
        columns: Vec::new(),
        private: false,
    };
    target.bulk(&bulk_table, &mut std::iter::from_fn(|| next_batch(places)))?;

    let table = target.own(&staging.name);
    let place = target.dialect().place(staging);
    let delete = format!("DELETE FROM {table} WHERE {place} IN (SELECT place FROM {gone})");
    let removed = target.execute(&delete, &[])?;
    target.execute(&format!("DROP TABLE {gone}"), &[])?;
    Ok(removed)
}

/// Drops whatever a load has staged.
pub fn drop_staging(transaction: &mut Transaction, load: i64) -> Result<()> {
    let target = transaction.target();
    let view = target.own(&view_name(load));
    target.execute(&format!("DROP VIEW IF EXISTS {view}"), &[])?;

    let rows = Staging::name_for(load);
    let raw = Staging::raw_name(&rows);
    let places = places_table(&rows);
    for name in [rows, raw, places] {
        let table = target.own(&name);
        target.execute(&format!("DROP TABLE IF EXISTS {table}"), &[])?;
    }
    Ok(())
}

/// The view that `{staging}` stands for in `check_sql`.
pub(super) fn view_name(load: i64) -> String {
    format!("staged_{load}")
}

/// The table that lists the places to remove from `staging`.
fn places_table(staging: &str) -> String {
    format!("{staging}_gone")
}

fn next_batch(places: &mut dyn Iterator<Item = u64>) -> Option<Batch> {
    let mut batch = Batch::default();
    for place in places.take(PLACES_PER_BATCH) {
        batch.end_row(place as i64);
    }
    (batch.rows() > 0).then_some(batch)
}
