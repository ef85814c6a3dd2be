//! Runs a query and reads its reply to the end.

use super::connect::{Client, explain};
use crate::convert::{Moment, SqlType, Value};
use crate::error::Result;
use crate::target::{Datum, Row, joined};
use futures_util::TryStreamExt;
use std::sync::Arc;
use tiberius::{ColumnData, QueryItem, ToSql};

/// Without parameters the text goes as a plain batch, where SET and BEGIN outlive it.
pub(super) async fn query(
    client: &mut Client,
    sql: &str,
    parameters: &[Datum],
    each: &mut dyn FnMut(Row) -> Result<()>,
) -> Result<()> {
    let sql = &with_nulls_spelled_out(sql, parameters);
    let parameters: Vec<&dyn ToSql> = parameters
        .iter()
        .map(|parameter| parameter as &dyn ToSql)
        .collect();
    let mut reply = if parameters.is_empty() {
        client.simple_query(sql).await
    } else {
        client.query(sql, &parameters).await
    }
    .map_err(explain)?;
    let mut names: Arc<[String]> = Arc::default();
    while let Some(item) = reply.try_next().await.map_err(explain)? {
        match item {
            QueryItem::Metadata(result) => {
                let columns = result.columns().iter();
                names = columns.map(|column| column.name().to_owned()).collect();
            }
            QueryItem::Row(row) => {
                let values = row.into_iter().map(datum).collect();
                each(Row::new(names.clone(), values))?;
            }
        }
    }
    Ok(())
}

pub(super) async fn all(client: &mut Client, sql: &str, parameters: &[Datum]) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let mut keep = |row| {
        rows.push(row);
        Ok(())
    };
    query(client, sql, parameters, &mut keep).await?;
    Ok(rows)
}

/// The driver sends a NULL parameter without a type, which not every server takes.
fn with_nulls_spelled_out(sql: &str, parameters: &[Datum]) -> String {
    let mut pieces = sql.split("@P");
    let start = pieces.next().unwrap_or("").to_owned();
    pieces.fold(start, |sql, piece| {
        let (number, rest) = piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count());
        match number
            .parse::<usize>()
            .ok()
            .and_then(|number| parameters.get(number.checked_sub(1)?))
        {
            Some(Datum::Null) => sql + "NULL" + rest,
            _ => sql + "@P" + piece,
        }
    })
}

impl ToSql for Datum {
    fn to_sql(&self) -> ColumnData<'_> {
        match self {
            Self::Null => ColumnData::Bit(Some(false)),
            Self::Int(number) => ColumnData::I64(Some(*number)),
            Self::Float(number) => ColumnData::F64(Some(*number)),
            Self::Text(text) if text.contains('\0') => {
                ColumnData::String(Some(text.replace('\0', "␀").into()))
            }
            Self::Text(text) => ColumnData::String(Some(text.into())),
        }
    }
}

fn datum(data: ColumnData) -> Datum {
    const DAY_OF_1900: u32 = 693_595;
    let ticks = |time: tiberius::time::Time| {
        time.increments() * 10u64.pow(7u32.saturating_sub(time.scale().into()))
    };
    let moment = |day: i64, ticks: u64, offset_minutes: i16, sql_type| {
        Datum::Text(
            Value::Moment(Moment::from_utc(day as i32, ticks, offset_minutes)).spelled(sql_type),
        )
    };
    match data {
        ColumnData::Bit(Some(bit)) => Datum::Int(bit.into()),
        ColumnData::U8(Some(number)) => Datum::Int(number.into()),
        ColumnData::I16(Some(number)) => Datum::Int(number.into()),
        ColumnData::I32(Some(number)) => Datum::Int(number.into()),
        ColumnData::I64(Some(number)) => Datum::Int(number),
        ColumnData::F32(Some(number)) => Datum::Float(number.into()),
        ColumnData::F64(Some(number)) => Datum::Float(number),
        ColumnData::Numeric(Some(number)) => Datum::Text(
            Value::Decimal {
                units: number.value(),
                scale: number.scale(),
            }
            .spelled(SqlType::Money),
        ),
        ColumnData::String(Some(text)) => Datum::Text(text.into_owned()),
        ColumnData::Guid(Some(id)) => Datum::Text(id.to_string()),
        ColumnData::Binary(Some(bytes)) => {
            Datum::Text(joined(bytes.iter(), "", |byte| format!("{byte:02X}")))
        }
        ColumnData::Date(Some(date)) => moment(date.days().into(), 0, 0, SqlType::Date),
        ColumnData::Time(Some(time)) => moment(0, ticks(time), 0, SqlType::Time(time.scale())),
        ColumnData::DateTime2(Some(at)) => moment(
            at.date().days().into(),
            ticks(at.time()),
            0,
            SqlType::DateTime2(at.time().scale()),
        ),
        ColumnData::DateTimeOffset(Some(at)) => {
            let utc = at.datetime2();
            moment(
                utc.date().days().into(),
                ticks(utc.time()),
                at.offset(),
                SqlType::DateTimeOffset(utc.time().scale()),
            )
        }
        ColumnData::DateTime(Some(at)) => moment(
            i64::from(DAY_OF_1900) + i64::from(at.days()),
            (u64::from(at.seconds_fragments()) * 10 + 1) / 3 * 10_000,
            0,
            SqlType::DateTime,
        ),
        ColumnData::SmallDateTime(Some(at)) => moment(
            i64::from(DAY_OF_1900) + i64::from(at.days()),
            u64::from(at.seconds_fragments()) * 600_000_000,
            0,
            SqlType::SmallDateTime,
        ),
        _ => Datum::Null,
    }
}
