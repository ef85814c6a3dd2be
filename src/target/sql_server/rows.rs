//! Runs a query and reads its reply to the end.

use super::connect::{Client, explain};
use super::decode::decode;
use crate::error::Result;
use crate::target::row::{Datum, Row};
use futures_util::TryStreamExt;
use std::sync::Arc;
use tiberius::{ColumnData, QueryItem, QueryStream, ToSql};

pub(super) async fn query(
    client: &mut Client,
    sql: &str,
    parameters: &[Datum],
    each: &mut dyn FnMut(Row) -> Result<()>,
) -> Result<()> {
    let mut reply = send(client, sql, parameters).await.map_err(explain)?;
    let mut names: Arc<[String]> = Arc::default();
    while let Some(item) = reply.try_next().await.map_err(explain)? {
        match item {
            QueryItem::Metadata(result) => {
                let columns = result.columns().iter();
                names = columns.map(|column| column.name().to_owned()).collect();
            }
            QueryItem::Row(row) => {
                let values = row.into_iter().map(decode).collect();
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

/// Without parameters the text goes as a plain batch, so that its SET and BEGIN outlive it.
async fn send<'a>(
    client: &'a mut Client,
    sql: &str,
    parameters: &[Datum],
) -> tiberius::Result<QueryStream<'a>> {
    if parameters.is_empty() {
        return client.simple_query(sql.to_owned()).await;
    }
    let sql = with_nulls_spelled_out(sql, parameters);
    client.query(sql, &as_parameters(parameters)).await
}

/// The form in which the driver takes parameters.
pub(super) fn as_parameters<T: ToSql>(values: &[T]) -> Vec<&dyn ToSql> {
    values.iter().map(|value| value as &dyn ToSql).collect()
}

/// The driver sends a NULL parameter without a type, which not every server takes.
fn with_nulls_spelled_out(sql: &str, parameters: &[Datum]) -> String {
    let mut pieces = sql.split("@P");
    let mut spelled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let length = piece.bytes().take_while(u8::is_ascii_digit).count();
        let (digits, rest) = piece.split_at(length);
        if Datum::numbered(parameters, digits) == Some(&Datum::Null) {
            spelled += "NULL";
        } else {
            spelled += "@P";
            spelled += digits;
        }
        spelled += rest;
    }
    spelled
}

impl ToSql for Datum {
    fn to_sql(&self) -> ColumnData<'_> {
        match self {
            // The statement says NULL itself, so this only keeps the later parameters' numbers.
            Self::Null => ColumnData::Bit(Some(false)),
            Self::Int(number) => ColumnData::I64(Some(*number)),
            Self::Float(number) => ColumnData::F64(Some(*number)),
            // Babelfish cannot store a NUL.
            Self::Text(text) if text.contains('\0') => {
                ColumnData::String(Some(text.replace('\0', "␀").into()))
            }
            Self::Text(text) => ColumnData::String(Some(text.into())),
        }
    }
}
