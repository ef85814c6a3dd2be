//! The `etl_` columns, which say where a row came from.

use crate::convert::{Length, SqlType};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lineage {
    LoadId,
    Timestamp,
    File,
    Line,
}

impl Lineage {
    /// In the order that a new table gets them.
    pub const ALL: [Self; 4] = [Self::LoadId, Self::Timestamp, Self::File, Self::Line];

    pub fn column(self) -> &'static str {
        match self {
            Self::LoadId => "etl_load_id",
            Self::Timestamp => "etl_timestamp",
            Self::File => "etl_file",
            Self::Line => "etl_line",
        }
    }

    /// Its type in a table that Landfall creates.
    pub fn sql_type(self) -> SqlType {
        // Room for a zip's name and that of its member.
        const LONGEST_LABEL: Length = Length::Of(520);
        match self {
            Self::LoadId => SqlType::Int,
            Self::Timestamp => SqlType::DateTime2(0),
            Self::File => SqlType::nvarchar(LONGEST_LABEL),
            Self::Line => SqlType::BigInt,
        }
    }
}
