//! Builds the ledger's statements, so that no caller counts parameters.

use crate::target::{Datum, joined};

/// A column's name and the value that it gets.
pub(super) type Assignment = (&'static str, Datum);

/// The values of one statement, in the order of their numbers.
#[derive(Default)]
pub(super) struct Parameters {
    pub values: Vec<Datum>,
}

impl Parameters {
    /// Returns what stands for the value in the statement.
    pub fn add(&mut self, value: impl Into<Datum>) -> String {
        self.values.push(value.into());
        format!("@P{}", self.values.len())
    }

    /// What follows SET.
    pub fn set(&mut self, assignments: Vec<Assignment>) -> String {
        joined(assignments, ", ", |(column, value)| {
            format!("{column} = {}", self.add(value))
        })
    }

    /// The two lists of an INSERT: the columns, and what follows VALUES.
    pub fn insert(&mut self, assignments: Vec<Assignment>) -> (String, String) {
        let columns = joined(&assignments, ", ", |(column, _)| (*column).to_owned());
        let values = joined(assignments, ", ", |(_, value)| self.add(value));
        (columns, values)
    }
}
