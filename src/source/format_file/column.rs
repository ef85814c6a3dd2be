//! A column of the table that a format file describes.

use crate::convert::SqlType;

#[derive(Debug, Clone, PartialEq)]
pub struct FormatColumn {
    pub name: String,
    /// The field that it takes its value from, counted from 0.
    pub field: usize,
    pub sql_type: SqlType,
    pub nullable: bool,
}
