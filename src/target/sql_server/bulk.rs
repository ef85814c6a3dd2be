//! TDS bulk copy, in segments, over several connections when there is enough to send.

use super::connect::{Client, Endpoint, explain};
use crate::convert::SqlType;
use crate::error::Result;
use crate::plan::{Batch, BulkTable, Cell};
use crate::target::sql::joined;
use futures_util::future::{try_join, try_join_all};
use std::cell::RefCell;
use tiberius::time::{Date, DateTime2, DateTimeOffset, Time};
use tiberius::{ColumnData, SqlBulkCopyOption, ToSql, TokenRow};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

/// One request's worth. The driver borrows a request's text until it ends, so this bounds memory.
const SEGMENT: usize = 2 << 20;
/// How much has been sent when each further connection is opened, so that only a long load pays for all of them.
const LANE_STARTS: [usize; 3] = [4 << 20, 32 << 20, 64 << 20];
/// The driver refuses longer values even in a `max` column.
const LONGEST_IN_BULK: usize = 65_534;

/// The connections that help the first with a large load.
#[derive(Default)]
pub(super) struct ExtraConnections {
    clients: [Option<Client>; LANE_STARTS.len()],
    /// For the load so far, over all of its calls.
    pub sent: usize,
}

impl ExtraConnections {
    pub fn end_load(&mut self) {
        self.sent = 0;
    }
}

pub(super) async fn send(
    client: &mut Client,
    lanes: &mut ExtraConnections,
    endpoint: &Endpoint,
    table: &BulkTable,
    batches: &mut dyn Iterator<Item = Batch>,
) -> Result<()> {
    let (batches, taken, all_taken) = (
        RefCell::new(batches.fuse()),
        watch::Sender::new(lanes.sent),
        CancellationToken::new(),
    );
    let next_segment = || {
        let (mut segment, mut weight) = (Vec::new(), 0);
        while weight < SEGMENT
            && let Some(batch) = batches.borrow_mut().next()
        {
            weight += batch.weight() + 8 * batch.rows();
            segment.push(batch);
        }
        if weight < SEGMENT {
            all_taken.cancel();
        }
        taken.send_modify(|taken| *taken += weight);
        (weight > 0).then_some(segment)
    };
    let work = async |client: &mut Client| {
        while let Some(segment) = next_segment() {
            send_segment(client, table, &segment)
                .await
                .map_err(explain)?;
        }
        Ok(())
    };
    // The load neither waits for a lane nor fails for want of one.
    let help = async |(lane, start): (&mut Option<Client>, usize)| {
        if lane.is_none() {
            let open = async {
                taken
                    .subscribe()
                    .wait_for(|taken| *taken >= start)
                    .await
                    .ok()?;
                endpoint.connect().await.ok()
            };
            *lane = all_taken.run_until_cancelled(open).await.flatten();
        }
        if let Some(client) = lane {
            work(client).await
        } else {
            Ok(())
        }
    };
    let helpers = lanes
        .clients
        .iter_mut()
        .zip(LANE_STARTS)
        .filter(|_| table.private)
        .map(&help);
    try_join(work(client), try_join_all(helpers)).await?;
    lanes.sent = *taken.borrow();
    Ok(())
}

async fn send_segment(
    client: &mut Client,
    table: &BulkTable,
    segment: &[Batch],
) -> tiberius::Result<()> {
    let names: Vec<&str> = table
        .columns
        .iter()
        .map(|(name, _)| name.as_str())
        .chain(table.place.as_deref())
        .collect();
    let options = if table.private {
        SqlBulkCopyOption::KeepNulls | SqlBulkCopyOption::TableLock
    } else {
        SqlBulkCopyOption::KeepNulls.into()
    };
    let mut request = client
        .bulk_insert_with_options(&table.name, &names, options, &[])
        .await?;
    let (width, mut too_long) = (table.columns.len(), Vec::new());
    for batch in segment {
        for (index, place) in batch.places.iter().enumerate() {
            let cells = &batch.cells[index * width..(index + 1) * width];
            let mut row = TokenRow::with_capacity(width + 1);
            cells
                .iter()
                .zip(&table.columns)
                .for_each(|(cell, (_, sql_type))| row.push(data(*cell, *sql_type, batch)));
            table
                .place
                .iter()
                .for_each(|_| row.push(ColumnData::I64(Some(*place))));
            if row.iter().any(is_too_long) {
                too_long.push((row, cells));
            } else {
                request.send(row).await?;
            }
        }
    }
    request.finalize().await?;
    for (row, cells) in too_long {
        let filled = row
            .into_iter()
            .zip(&names)
            .enumerate()
            .filter(|(index, _)| cells.get(*index) != Some(&Cell::Null));
        let (values, names): (Vec<Parameter>, Vec<&str>) = filled
            .map(|(_, (value, name))| (Parameter(value), *name))
            .unzip();
        let sql = format!(
            "INSERT INTO {} ({}) VALUES ({})",
            table.name,
            names.join(", "),
            joined(1..=values.len(), ", ", |number| format!("@P{number}"))
        );
        client
            .execute(
                sql,
                &values
                    .iter()
                    .map(|value| value as &dyn ToSql)
                    .collect::<Vec<_>>(),
            )
            .await?;
    }
    Ok(())
}

#[inline]
fn is_too_long(data: &ColumnData) -> bool {
    match data {
        ColumnData::String(Some(text)) => {
            text.len() * 2 > LONGEST_IN_BULK && text.encode_utf16().count() * 2 > LONGEST_IN_BULK
        }
        ColumnData::Binary(Some(bytes)) => bytes.len() > LONGEST_IN_BULK,
        _ => false,
    }
}

/// The driver does not check widths, so each value must have exactly its column's.
#[inline]
fn data(cell: Cell, sql_type: SqlType, batch: &Batch) -> ColumnData<'_> {
    let int = if let Cell::Int(number) = cell {
        Some(number)
    } else {
        None
    };
    let moment = || match cell {
        Cell::Moment {
            day,
            ticks,
            offset_minutes,
        } => Some((
            DateTime2::new(Date::new(day as u32), Time::new(ticks, 7)),
            offset_minutes,
        )),
        _ => None,
    };
    let bytes = if let Cell::Text(start, end) | Cell::Binary(start, end) = cell {
        Some(batch.slice(start, end))
    } else {
        None
    };
    match sql_type {
        SqlType::Bit => ColumnData::Bit(int.map(|bit| bit != 0)),
        SqlType::Int => ColumnData::I32(int.map(|number| number as i32)),
        SqlType::BigInt => ColumnData::I64(int),
        SqlType::Float => ColumnData::F64(if let Cell::Float(number) = cell {
            Some(number)
        } else {
            None
        }),
        SqlType::Date => ColumnData::Date(moment().map(|(at, _)| at.date())),
        SqlType::Time(_) => ColumnData::Time(moment().map(|(at, _)| at.time())),
        SqlType::DateTime2(_) => ColumnData::DateTime2(moment().map(|(at, _)| at)),
        SqlType::DateTimeOffset(_) => {
            ColumnData::DateTimeOffset(moment().map(|(at, offset)| DateTimeOffset::new(at, offset)))
        }
        SqlType::Binary { .. } => ColumnData::Binary(bytes.map(Into::into)),
        _ => ColumnData::String(bytes.map(String::from_utf8_lossy)),
    }
}

struct Parameter<'a>(ColumnData<'a>);

impl ToSql for Parameter<'_> {
    fn to_sql(&self) -> ColumnData<'_> {
        self.0.clone()
    }
}
