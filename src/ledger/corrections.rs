//! The cells that operators have corrected. A correction belongs to a content, not to a load.

use super::format::Format;
use super::parameters::Parameters;
use super::rows::name_key;
use crate::error::Result;
use crate::plan::Correction;
use crate::target::{Datum, Row, Target};

/// The queries on the table of corrections.
pub struct Corrections<'a> {
    target: &'a mut dyn Target,
    format: Format,
}

impl<'a> Corrections<'a> {
    pub(super) fn new(target: &'a mut dyn Target, format: Format) -> Self {
        Self { target, format }
    }

    /// Oldest first, so that a later one for the same cell wins.
    pub fn of_content(self, hash: &str) -> Result<Vec<Correction>> {
        let sql = format!(
            "SELECT line, column_name, old_value, new_value, corrected_by, corrected_at \
             FROM {} WHERE hash = @P1 ORDER BY id",
            self.target.own("corrections")
        );
        let rows = self.format.rows(self.target, &sql, &[hash.into()])?;
        Ok(rows.iter().map(correction_from).collect())
    }

    /// Whether any are for a source of this size, or for a member or sheet of this name. Most
    /// files are spared being hashed an extra time by this.
    pub fn may_apply_to(self, own_name: &str, size: u64) -> Result<bool> {
        let sql = format!(
            "SELECT c.id FROM {} c WHERE EXISTS (SELECT 1 FROM {} s WHERE s.hash = c.hash \
             AND (s.size = @P1 OR (s.inside IS NOT NULL AND s.name_key = @P2))) ORDER BY c.id {}",
            self.target.own("corrections"),
            self.target.own("sources"),
            self.target.dialect().first_rows(1)
        );
        let values = [size.into(), Datum::Text(name_key(own_name))];
        let rows = self.format.rows(self.target, &sql, &values)?;
        Ok(!rows.is_empty())
    }
}

pub fn add(target: &mut dyn Target, hash: &str, correction: &Correction) -> Result<()> {
    let mut parameters = Parameters::default();
    let (columns, values) = parameters.insert(vec![
        ("hash", hash.into()),
        ("line", correction.line.into()),
        ("column_name", correction.column.as_str().into()),
        ("old_value", correction.old.as_str().into()),
        ("new_value", correction.new.as_str().into()),
        ("corrected_by", correction.by.as_str().into()),
        ("corrected_at", correction.at.as_str().into()),
    ]);
    let table = target.own("corrections");
    let sql = format!("INSERT INTO {table} ({columns}) VALUES ({values})");
    target.execute(&sql, &parameters.values)?;
    Ok(())
}

fn correction_from(row: &Row) -> Correction {
    Correction {
        line: row.int("line") as u64,
        column: row.text("column_name"),
        old: row.text("old_value"),
        new: row.text("new_value"),
        by: row.text("corrected_by"),
        at: row.text("corrected_at"),
    }
}
