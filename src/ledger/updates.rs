//! The changes to a load that leave its state as it is.

use super::parameters::{Assignment, Parameters};
use super::records::{Detail, Load};
use super::rows::source_values;
use super::stored;
use crate::error::Result;
use crate::target::{Target, Transaction};

/// Records where the sources of `load` are.
pub fn save_sources(transaction: &mut Transaction, load: &Load) -> Result<()> {
    let target = transaction.target();
    for (part, source) in load.sources.iter().enumerate() {
        let mut parameters = Parameters::default();
        let sql = format!(
            "UPDATE {} SET {} WHERE load_id = {} AND part = {}",
            target.own("sources"),
            parameters.set(source_values(source)?),
            parameters.add(load.id),
            parameters.add(part as u64)
        );
        target.execute(&sql, &parameters.values)?;
    }
    Ok(())
}

pub fn save_note(transaction: &mut Transaction, load: i64, note: Option<&str>) -> Result<()> {
    set_columns(transaction, load, vec![("note", note.into())])
}

pub fn save_detail(transaction: &mut Transaction, load: i64, detail: &Detail) -> Result<()> {
    let detail = stored::write_detail(detail)?;
    set_columns(transaction, load, vec![("detail", detail)])
}

/// Whether it falls to the caller to run the hook that this load is due. Only one caller hears yes.
pub fn take_hook(target: &mut dyn Target, load: i64) -> Result<bool> {
    let loads = target.own("loads");
    let sql = format!("UPDATE {loads} SET is_hook_due = 0 WHERE id = @P1 AND is_hook_due = 1");
    Ok(target.execute(&sql, &[load.into()])? == 1)
}

pub(super) fn set_columns(
    transaction: &mut Transaction,
    load: i64,
    assignments: Vec<Assignment>,
) -> Result<()> {
    let target = transaction.target();
    let mut parameters = Parameters::default();
    let sql = format!(
        "UPDATE {} SET {} WHERE id = {}",
        target.own("loads"),
        parameters.set(assignments),
        parameters.add(load)
    );
    target.execute(&sql, &parameters.values)?;
    Ok(())
}
