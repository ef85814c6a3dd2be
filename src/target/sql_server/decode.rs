//! Turns the driver's values into Landfall's. Decimals, dates and times become their text.

use crate::convert::{Moment, SqlType, Value};
use crate::target::row::Datum;
use tiberius::ColumnData;
use tiberius::numeric::Numeric;
use tiberius::time::{DateTime, DateTime2, DateTimeOffset, SmallDateTime, Time};

/// A tick is 100 ns, so a second has seven digits of them.
const TICK_DIGITS: u32 = 7;
const TICKS_PER_MILLISECOND: u64 = 10_000;
const TICKS_PER_MINUTE: u64 = 60_000 * TICKS_PER_MILLISECOND;
/// The older types count days from 1900, and the newer ones from the year 1.
const FIRST_DAY_OF_1900: i32 = 693_595;

pub(super) fn decode(data: ColumnData) -> Datum {
    match data {
        ColumnData::Bit(Some(bit)) => Datum::Int(bit.into()),
        ColumnData::U8(Some(number)) => Datum::Int(number.into()),
        ColumnData::I16(Some(number)) => Datum::Int(number.into()),
        ColumnData::I32(Some(number)) => Datum::Int(number.into()),
        ColumnData::I64(Some(number)) => Datum::Int(number),
        ColumnData::F32(Some(number)) => Datum::Float(number.into()),
        ColumnData::F64(Some(number)) => Datum::Float(number),
        ColumnData::Numeric(Some(number)) => decimal(number),
        ColumnData::String(Some(text)) => Datum::Text(text.into_owned()),
        ColumnData::Guid(Some(id)) => Datum::Text(id.to_string()),
        ColumnData::Binary(Some(bytes)) => Datum::from_bytes(&bytes),
        ColumnData::Date(Some(date)) => local(date.days() as i32, 0, SqlType::Date),
        ColumnData::Time(Some(time)) => local(0, ticks(time), SqlType::Time(time.scale())),
        ColumnData::DateTime2(Some(at)) => datetime2(at),
        ColumnData::DateTimeOffset(Some(at)) => datetimeoffset(at),
        ColumnData::DateTime(Some(at)) => datetime(at),
        ColumnData::SmallDateTime(Some(at)) => smalldatetime(at),
        _ => Datum::Null,
    }
}

fn decimal(number: Numeric) -> Datum {
    let value = Value::Decimal {
        units: number.value(),
        scale: number.scale(),
    };
    // A decimal is spelled by its own scale, whatever the type.
    Datum::Text(value.spelled(SqlType::Money))
}

fn datetime2(at: DateTime2) -> Datum {
    let sql_type = SqlType::DateTime2(at.time().scale());
    local(at.date().days() as i32, ticks(at.time()), sql_type)
}

fn datetimeoffset(at: DateTimeOffset) -> Datum {
    let utc = at.datetime2();
    let moment = Moment::from_utc(utc.date().days() as i32, ticks(utc.time()), at.offset());
    spelled(moment, SqlType::DateTimeOffset(utc.time().scale()))
}

fn datetime(at: DateTime) -> Datum {
    // It counts three-hundredths of a second, which the server shows to the nearest millisecond.
    let milliseconds = (u64::from(at.seconds_fragments()) * 10 + 1) / 3;
    let day = FIRST_DAY_OF_1900 + at.days();
    local(day, milliseconds * TICKS_PER_MILLISECOND, SqlType::DateTime)
}

fn smalldatetime(at: SmallDateTime) -> Datum {
    // Despite their name, its fragments are minutes.
    let ticks = u64::from(at.seconds_fragments()) * TICKS_PER_MINUTE;
    let day = FIRST_DAY_OF_1900 + i32::from(at.days());
    local(day, ticks, SqlType::SmallDateTime)
}

fn ticks(time: Time) -> u64 {
    let missing_digits = TICK_DIGITS.saturating_sub(time.scale().into());
    time.increments() * 10u64.pow(missing_digits)
}

/// A moment without an offset.
fn local(day: i32, ticks: u64, sql_type: SqlType) -> Datum {
    spelled(Moment::from_utc(day, ticks, 0), sql_type)
}

fn spelled(moment: Moment, sql_type: SqlType) -> Datum {
    Datum::Text(Value::Moment(moment).spelled(sql_type))
}
