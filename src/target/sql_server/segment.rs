//! Sends some batches as one request of TDS bulk copy.

use super::connect::Client;
use super::rows::as_parameters;
use super::types::STAGED_SCALE;
use crate::convert::SqlType;
use crate::plan::{Batch, BulkTable, Cell};
use crate::target::sql::joined;
use tiberius::time::{Date, DateTime2, DateTimeOffset, Time};
use tiberius::{ColumnData, Result, SqlBulkCopyOption, ToSql, TokenRow};

/// The driver refuses values of more bytes, even in a `max` column.
const LONGEST_IN_BULK: usize = 65_534;

pub(super) async fn send(client: &mut Client, table: &BulkTable, batches: &[Batch]) -> Result<()> {
    let mut names: Vec<&str> = table
        .columns
        .iter()
        .map(|(name, _)| name.as_str())
        .collect();
    if let Some(place) = &table.place {
        names.push(place);
    }
    let options = if table.private {
        SqlBulkCopyOption::KeepNulls | SqlBulkCopyOption::TableLock
    } else {
        SqlBulkCopyOption::KeepNulls.into()
    };
    let mut request = client
        .bulk_insert_with_options(&table.name, &names, options, &[])
        .await?;

    let width = table.columns.len();
    let mut long_rows = Vec::new();
    for batch in batches {
        for (index, place) in batch.places.iter().enumerate() {
            let cells = &batch.cells[index * width..(index + 1) * width];
            let values = encode_row(table, batch, cells, *place);
            if values.iter().any(is_too_long) {
                long_rows.push(LongRow { values, cells });
            } else {
                request.send(values).await?;
            }
        }
    }
    request.finalize().await?;

    for row in long_rows {
        insert(client, &table.name, &names, row).await?;
    }
    Ok(())
}

/// A row that has to go by INSERT.
struct LongRow<'a> {
    values: TokenRow<'a>,
    cells: &'a [Cell],
}

struct Parameter<'a>(ColumnData<'a>);

impl ToSql for Parameter<'_> {
    fn to_sql(&self) -> ColumnData<'_> {
        self.0.clone()
    }
}

/// NULL columns are left out, because not every server takes the driver's NULL parameters.
async fn insert(client: &mut Client, table: &str, names: &[&str], row: LongRow<'_>) -> Result<()> {
    let mut columns = Vec::new();
    let mut values = Vec::new();
    for (index, value) in row.values.into_iter().enumerate() {
        if row.cells.get(index) != Some(&Cell::Null) {
            columns.push(names[index]);
            values.push(Parameter(value));
        }
    }
    let columns = columns.join(", ");
    let placeholders = joined(1..=values.len(), ", ", |number| format!("@P{number}"));
    let sql = format!("INSERT INTO {table} ({columns}) VALUES ({placeholders})");
    client.execute(sql, &as_parameters(&values)).await?;
    Ok(())
}

#[inline]
fn is_too_long(data: &ColumnData) -> bool {
    match data {
        // Text travels as UTF-16, which has no more units than UTF-8 has bytes.
        ColumnData::String(Some(text)) => {
            text.len() * 2 > LONGEST_IN_BULK && text.encode_utf16().count() * 2 > LONGEST_IN_BULK
        }
        ColumnData::Binary(Some(bytes)) => bytes.len() > LONGEST_IN_BULK,
        _ => false,
    }
}

#[inline]
fn encode_row<'a>(table: &BulkTable, batch: &'a Batch, cells: &[Cell], place: i64) -> TokenRow<'a> {
    let mut row = TokenRow::with_capacity(cells.len() + 1);
    for (cell, (_, sql_type)) in cells.iter().zip(&table.columns) {
        row.push(encode(*cell, *sql_type, batch));
    }
    if table.place.is_some() {
        row.push(ColumnData::I64(Some(place)));
    }
    row
}

/// The driver does not check widths, so each value must have exactly its column's type.
#[inline]
fn encode(cell: Cell, sql_type: SqlType, batch: &Batch) -> ColumnData<'_> {
    match sql_type {
        SqlType::Bit => ColumnData::Bit(int(cell).map(|bit| bit != 0)),
        SqlType::Int => ColumnData::I32(int(cell).map(|number| number as i32)),
        SqlType::BigInt => ColumnData::I64(int(cell)),
        SqlType::Float => ColumnData::F64(float(cell)),
        SqlType::Date => ColumnData::Date(moment(cell).map(|at| at.datetime2().date())),
        SqlType::Time(_) => ColumnData::Time(moment(cell).map(|at| at.datetime2().time())),
        SqlType::DateTime2(_) => ColumnData::DateTime2(moment(cell).map(|at| at.datetime2())),
        SqlType::DateTimeOffset(_) => ColumnData::DateTimeOffset(moment(cell)),
        SqlType::Binary { .. } => ColumnData::Binary(bytes(cell, batch).map(Into::into)),
        _ => ColumnData::String(bytes(cell, batch).map(String::from_utf8_lossy)),
    }
}

#[inline]
fn int(cell: Cell) -> Option<i64> {
    match cell {
        Cell::Int(number) => Some(number),
        _ => None,
    }
}

#[inline]
fn float(cell: Cell) -> Option<f64> {
    match cell {
        Cell::Float(number) => Some(number),
        _ => None,
    }
}

#[inline]
fn moment(cell: Cell) -> Option<DateTimeOffset> {
    let Cell::Moment {
        day,
        ticks,
        offset_minutes,
    } = cell
    else {
        return None;
    };
    let utc = DateTime2::new(Date::new(day as u32), Time::new(ticks, STAGED_SCALE));
    Some(DateTimeOffset::new(utc, offset_minutes))
}

#[inline]
fn bytes(cell: Cell, batch: &Batch) -> Option<&[u8]> {
    match cell {
        Cell::Text(start, end) | Cell::Binary(start, end) => Some(batch.slice(start, end)),
        _ => None,
    }
}
