//! What a workbook or a zip holds that its sender or the operator may overlook.

use crate::error::Result;
use crate::load::inbox::Item;
use crate::words::{list, plural};

/// What the report of a load says about it.
pub(super) fn remarks(item: &Item) -> Result<Vec<String>> {
    let mut remarks = Vec::new();
    let source = item.source();
    let hidden_rows = source.hidden_rows()?;
    if hidden_rows > 0 {
        let rows = plural(hidden_rows, "hidden row");
        remarks.push(format!("{rows} read like the others"));
    }
    for sheet in &item.spare_sheets {
        remarks.push(format!("sheet {sheet} has rows and is not loaded"));
    }
    let hidden_members = source.hidden_members()?;
    if !hidden_members.is_empty() {
        let names = list(&hidden_members);
        remarks.push(format!("hidden in the zip and not loaded: {names}"));
    }
    Ok(remarks)
}
