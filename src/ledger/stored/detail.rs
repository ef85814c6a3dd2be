//! The column `loads.detail`. Types, causes and the like are stored as the words that users see.

use super::json;
use super::layout::StoredLayout;
use super::question::StoredQuestion;
use crate::control::Lineage;
use crate::convert::{Cause, Conventions, DateOrder, DecimalMark, SqlType};
use crate::error::Result;
use crate::ledger::records::{Detail, EntryOptions};
use crate::plan::{ErrorGroup, SkippedLines, StagedColumn, Staging};
use crate::target::Datum;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub fn write_detail(detail: &Detail) -> Result<Datum> {
    json::write(&StoredDetail::from(detail.clone()))
}

pub fn read_detail(text: &str) -> Result<Detail> {
    let stored: StoredDetail = json::read(text)?;
    Ok(stored.into())
}

#[derive(Serialize, Deserialize)]
struct StoredDetail {
    entry: serde_json::Value,
    is_edited: bool,
    layouts: Vec<StoredLayout>,
    staging: StoredStaging,
    table_shape: String,
    widens: bool,
    conventions: BTreeMap<String, StoredConventions>,
    nulls: Vec<u64>,
    groups: Vec<StoredGroup>,
    question: Option<StoredQuestion>,
    mismatches: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    skipped_lines: Option<StoredSkippedLines>,
    remarks: Vec<String>,
    added: Vec<AddedColumn>,
    #[serde(default)]
    value_columns: Vec<String>,
    value_hashes: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
struct StoredStaging {
    name: String,
    columns: Vec<StoredColumn>,
}

#[derive(Serialize, Deserialize)]
struct StoredColumn {
    name: String,
    #[serde(rename = "type")]
    sql_type: SqlType,
    required: bool,
    lineage: Option<Lineage>,
}

#[derive(Serialize, Deserialize)]
struct StoredConventions {
    #[serde(skip_serializing_if = "Option::is_none")]
    date_order: Option<DateOrder>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decimal_mark: Option<DecimalMark>,
}

#[derive(Serialize, Deserialize)]
struct StoredGroup {
    column: Option<String>,
    cause: Cause,
    expected: Option<SqlType>,
    reason: String,
    cells: u64,
    listed: u64,
    first_line: u64,
    examples: Vec<(String, u64)>,
    longest: usize,
    places: (u32, u32),
}

#[derive(Serialize, Deserialize)]
struct StoredSkippedLines {
    count: u64,
    first_line: u64,
    first_text: String,
}

#[derive(Serialize, Deserialize)]
struct AddedColumn {
    name: String,
}

impl From<Detail> for StoredDetail {
    fn from(detail: Detail) -> Self {
        let skipped_lines = Some(detail.skipped_lines).filter(|lines| !lines.is_empty());
        let added = detail.added.into_iter().map(|name| AddedColumn { name });
        Self {
            entry: detail.entry.0,
            is_edited: detail.is_edited,
            layouts: convert_all(detail.layouts),
            staging: StoredStaging {
                name: detail.staging.name,
                columns: convert_all(detail.staging.columns),
            },
            table_shape: detail.table_shape,
            widens: detail.widens,
            conventions: convert_values(detail.conventions),
            nulls: detail.nulls,
            groups: convert_all(detail.groups),
            question: detail.question.map(Into::into),
            mismatches: detail.mismatches,
            skipped_lines: skipped_lines.map(Into::into),
            remarks: detail.remarks,
            added: added.collect(),
            value_columns: detail.value_columns,
            value_hashes: detail.value_hashes,
        }
    }
}

impl From<StoredDetail> for Detail {
    fn from(stored: StoredDetail) -> Self {
        Self {
            entry: EntryOptions(stored.entry),
            is_edited: stored.is_edited,
            layouts: convert_all(stored.layouts),
            staging: Staging {
                name: stored.staging.name,
                columns: convert_all(stored.staging.columns),
                is_checked: false,
            },
            table_shape: stored.table_shape,
            widens: stored.widens,
            conventions: convert_values(stored.conventions),
            nulls: stored.nulls,
            groups: convert_all(stored.groups),
            question: stored.question.map(Into::into),
            mismatches: stored.mismatches,
            skipped_lines: stored.skipped_lines.map(Into::into).unwrap_or_default(),
            remarks: stored.remarks,
            added: stored.added.into_iter().map(|added| added.name).collect(),
            value_columns: stored.value_columns,
            value_hashes: stored.value_hashes,
        }
    }
}

/// Converts both ways between a live struct and a stored one that have the same fields.
/// A field that only one of them gains does not compile until it is dealt with.
macro_rules! convert_fields {
    ($live:ident, $stored:ident, [$($field:ident),*]) => {
        impl From<$live> for $stored {
            fn from($live { $($field),* }: $live) -> Self {
                Self { $($field),* }
            }
        }

        impl From<$stored> for $live {
            fn from($stored { $($field),* }: $stored) -> Self {
                Self { $($field),* }
            }
        }
    };
}

convert_fields!(
    StagedColumn,
    StoredColumn,
    [name, sql_type, required, lineage]
);
convert_fields!(
    SkippedLines,
    StoredSkippedLines,
    [count, first_line, first_text]
);
convert_fields!(Conventions, StoredConventions, [date_order, decimal_mark]);

convert_fields!(
    ErrorGroup,
    StoredGroup,
    [
        column, cause, expected, reason, cells, listed, first_line, examples, longest, places
    ]
);

fn convert_all<A, B: From<A>>(all: Vec<A>) -> Vec<B> {
    all.into_iter().map(B::from).collect()
}

fn convert_values<A, B: From<A>>(map: BTreeMap<String, A>) -> BTreeMap<String, B> {
    let converted = map.into_iter().map(|(key, value)| (key, value.into()));
    converted.collect()
}
