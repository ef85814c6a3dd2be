//! How large a record may be.

/// The longest line or record, in bytes.
pub const MAX_RECORD: usize = 16 << 20;

/// SQL Server's 1,024 columns, less room for the staging and lineage columns.
pub const MAX_COLUMNS: usize = 1_019;
