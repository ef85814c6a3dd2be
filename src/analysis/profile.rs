//! What each field of a whole file holds.

use super::kinds::{Kinds, length_with_room};
use crate::convert::{Charset, Conventions, Converter, Evidence, SqlType, Value, settle};
use crate::error::Result;
use crate::progress::Progress;
use crate::source::{Kind, Layout, Pass, Records, Source};
use crate::words::shorten;
use rustc_hash::FxHashMap;

/// How many different values of a field are counted.
const COUNTED: usize = 200;
/// About how many values of a field the histogram is drawn from.
const SAMPLED: usize = 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Enough for a draft.
    Types,
    /// Also ranges, commonest values and histograms.
    Values,
}

#[derive(Debug, Clone, Default)]
pub struct FileProfile {
    pub records: u64,
    /// Records of the wrong width, or with a bad quote. They are not profiled.
    pub malformed: u64,
    pub fields: Vec<Profile>,
    pub encoding: Option<&'static encoding_rs::Encoding>,
    /// The quotes only make sense with a backslash as their escape.
    backslashes: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Profile {
    pub empty: u64,
    /// In UTF-16 units.
    pub longest: usize,
    /// The type that a draft gives it.
    pub drafted: Option<SqlType>,
    pub conventions: Conventions,
    pub(super) kinds: Kinds,
    counts: FxHashMap<Box<str>, u64>,
    /// Some values were left out of `counts`.
    many: bool,
    /// The values of every `stride`th line.
    sample: Vec<(u64, Box<str>)>,
    stride: u64,
    /// The least and greatest value under each way of ordering them.
    ranges: [Option<[(f64, String); 2]>; Order::ALL.len()],
}

/// The orders in which a range is kept until the file has shown which one is right.
#[derive(Clone, Copy)]
enum Order {
    Dot,
    Comma,
    DayFirst,
    MonthFirst,
}

pub fn profile(
    source: &Source,
    layout: &Layout,
    depth: Depth,
    progress: &Progress,
) -> Result<FileProfile> {
    let width = layout.width();
    let mut pass = Pass::new(source, layout, move |records| {
        profile_block(records, width, depth)
    })?;
    let mut whole = FileProfile {
        fields: vec![Profile::default(); width],
        ..FileProfile::default()
    };
    while let Some(block) = pass.read()? {
        progress.check()?;
        (whole.records, whole.malformed) = (
            whole.records + block.records,
            whole.malformed + block.malformed,
        );
        whole.backslashes |= block.backslashes;
        whole
            .fields
            .iter_mut()
            .zip(block.fields)
            .for_each(|(field, more)| field.add(more));
        progress.update(|sample| (sample.bytes, sample.rows) = (pass.consumed, whole.records));
    }
    if let Some(escaped) = layout.with_backslashes().filter(|_| whole.backslashes) {
        return profile(source, &escaped, depth, progress);
    }
    whole.encoding = pass.encoding();
    whole.choose_types(layout);
    Ok(whole)
}

fn profile_block(records: &mut Records, width: usize, depth: Depth) -> FileProfile {
    let mut block = FileProfile {
        fields: vec![Profile::default(); width],
        ..FileProfile::default()
    };
    let readers = Order::ALL.map(Order::reader);
    while let Some(record) = records.read() {
        if let Kind::Skipped(_) = record.kind {
            continue;
        }
        block.records += 1;
        block.backslashes |= record.suggests_backslashes();
        if record.kind != Kind::Data || record.width_from(width) != width {
            block.malformed += 1;
            continue;
        }
        for (index, field) in block.fields.iter_mut().enumerate() {
            let Some(cell) = record.cell(index) else {
                continue;
            };
            if cell.is_empty() {
                field.empty += 1;
                continue;
            }
            if cell.len() > field.longest {
                field.longest = field.longest.max(Charset::utf16_length(cell.as_bytes()));
            }
            field.kinds.see(cell);
            if depth == Depth::Values {
                field.see_value(record.line, cell, &readers);
            }
        }
    }
    block
}

impl FileProfile {
    fn choose_types(&mut self, layout: &Layout) {
        let none = Evidence::default();
        let columns = self.fields.iter().map(|field| {
            (
                "",
                SqlType::Float,
                Conventions::default(),
                if field.kinds.could_be_numbers() {
                    &field.kinds.evidence
                } else {
                    &none
                },
            )
        });
        let (settled, _) = settle(&columns.collect::<Vec<_>>(), layout.has_semicolons());
        for ((field, conventions), name) in self.fields.iter_mut().zip(settled).zip(&layout.names) {
            let lower = name.to_lowercase();
            let last_word = lower
                .rsplit(|c: char| !c.is_alphanumeric())
                .find(|word| !word.is_empty())
                .unwrap_or("");
            let is_camel_id = ["Id", "ID", "No"].iter().any(|end| {
                name.strip_suffix(end)
                    .is_some_and(|start| start.ends_with(char::is_lowercase))
            });
            let numbers_something = is_camel_id
                || ["id", "no", "nr", "ref"].contains(&last_word)
                || ["number", "key", "code"]
                    .iter()
                    .any(|end| last_word.ends_with(end));
            let dated = !numbers_something
                && (self.records > 1
                    || ["date", "day", "datum", "time"]
                        .iter()
                        .any(|word| lower.contains(word)));
            (field.conventions, field.drafted) =
                (conventions, field.kinds.sql_type(conventions, dated));
        }
    }
}

impl Order {
    const ALL: [Self; 4] = [Self::Dot, Self::Comma, Self::DayFirst, Self::MonthFirst];

    fn reader(self) -> Converter {
        use crate::convert::{DateOrder, DecimalMark};
        let mut reader = Converter::plain(if matches!(self, Self::Dot | Self::Comma) {
            SqlType::Float
        } else {
            SqlType::DateTimeOffset(7)
        });
        let (date_order, decimal_mark) = (
            matches!(self, Self::MonthFirst).then_some(DateOrder::Mdy),
            matches!(self, Self::Comma).then_some(DecimalMark::Comma),
        );
        reader.follow(Conventions {
            date_order,
            decimal_mark,
        });
        reader
    }
}

/// Where a value lies on a line.
fn position(reader: &Converter, cell: &str) -> Option<f64> {
    match reader.convert(cell, &mut Evidence::unwatched()).ok()? {
        Value::Float(number) => Some(number),
        Value::Moment(moment) => Some(f64::from(moment.day()) + moment.ticks as f64 / 864e9),
        _ => None,
    }
}

/// Under each of `Order::ALL`. A failed reading is slow, so none is tried whose outcome another has shown.
fn positions(
    [dot, comma, day_first, month_first]: &[Converter; 4],
    cell: &str,
) -> [Option<f64>; 4] {
    let by_day = position(day_first, cell);
    let starts_with_year = cell
        .as_bytes()
        .first_chunk::<4>()
        .is_some_and(|start| start.iter().all(u8::is_ascii_digit));
    let by_month = if starts_with_year {
        by_day
    } else {
        position(month_first, cell)
    };
    if by_day.is_some() && cell.contains(['-', '/']) {
        return [None, None, by_day, by_month];
    }
    let by_dot = position(dot, cell);
    [
        by_dot,
        if cell.contains(['.', ',']) {
            position(comma, cell)
        } else {
            by_dot
        },
        by_day,
        by_month,
    ]
}

impl Profile {
    pub fn sql_type(&self) -> SqlType {
        self.drafted
            .unwrap_or(SqlType::nvarchar(length_with_room(if self.longest == 0 {
                100
            } else {
                self.longest
            })))
    }

    fn see_value(&mut self, line: u64, cell: &str, readers: &[Converter; 4]) {
        match self.counts.get_mut(cell) {
            Some(count) => *count += 1,
            None => self.count(cell, 1),
        }
        if line.is_multiple_of(self.stride.max(1)) {
            self.sample.push((line, shorten(cell, 40).into()));
            self.thin_sample();
        }
        if cell.len() <= 40 && cell.bytes().any(|byte| byte.is_ascii_digit()) {
            for (order, at) in positions(readers, cell).into_iter().enumerate() {
                at.inspect(|at| self.stretch(order, *at, cell));
            }
        }
    }

    fn count(&mut self, value: &str, times: u64) {
        if self.counts.contains_key(value) || (self.counts.len() < COUNTED && value.len() <= 200) {
            *self.counts.entry(value.into()).or_insert(0) += times;
        } else {
            self.many = true;
        }
    }

    fn thin_sample(&mut self) {
        while self.sample.len() > 2 * SAMPLED {
            self.stride = 2 * self.stride.max(1);
            self.sample
                .retain(|(line, _)| line.is_multiple_of(self.stride));
        }
    }

    fn stretch(&mut self, order: usize, at: f64, cell: &str) {
        let [least, most] = self.ranges[order]
            .get_or_insert_with(|| [(at, cell.to_owned()), (at, cell.to_owned())]);
        let end = if at < least.0 {
            least
        } else if at > most.0 {
            most
        } else {
            return;
        };
        end.0 = at;
        cell.clone_into(&mut end.1);
    }

    fn add(&mut self, other: Self) {
        (self.empty, self.longest, self.many) = (
            self.empty + other.empty,
            self.longest.max(other.longest),
            self.many || other.many,
        );
        self.kinds.add(&other.kinds);
        other
            .counts
            .iter()
            .for_each(|(value, times)| self.count(value, *times));
        self.stride = self.stride.max(other.stride).max(1);
        self.sample.extend(other.sample);
        self.sample
            .retain(|(line, _)| line.is_multiple_of(self.stride));
        self.thin_sample();
        for (order, range) in other.ranges.into_iter().enumerate() {
            range
                .into_iter()
                .flatten()
                .for_each(|(at, cell)| self.stretch(order, at, &cell));
        }
    }

    fn order(sql_type: SqlType, conventions: Conventions) -> Option<Order> {
        use crate::convert::{DateOrder, DecimalMark};
        match () {
            _ if sql_type.is_number() => {
                Some(if conventions.decimal_mark == Some(DecimalMark::Comma) {
                    Order::Comma
                } else {
                    Order::Dot
                })
            }
            _ if sql_type.is_moment() => Some(if conventions.date_order == Some(DateOrder::Mdy) {
                Order::MonthFirst
            } else {
                Order::DayFirst
            }),
            _ => None,
        }
    }

    /// The least and the greatest value as written, when read as `sql_type`.
    pub fn range(&self, sql_type: SqlType, conventions: Conventions) -> Option<(&str, &str)> {
        self.ranges[Self::order(sql_type, conventions)? as usize]
            .as_ref()
            .map(|[least, most]| (least.1.trim(), most.1.trim()))
    }

    /// How evenly spaced lines spread over the range: by value for numbers and dates, by length for the rest.
    pub fn histogram(&self, sql_type: SqlType, conventions: Conventions, bins: usize) -> Vec<u64> {
        let reader = Self::order(sql_type, conventions).map(Order::reader);
        let place = |cell: &str| {
            reader
                .as_ref()
                .map_or(Some(cell.chars().count() as f64), |reader| {
                    position(reader, cell)
                })
        };
        let places: Vec<f64> = self
            .sample
            .iter()
            .filter_map(|(_, cell)| place(cell))
            .collect();
        let (least, most) = places
            .iter()
            .fold((f64::MAX, f64::MIN), |(least, most), at| {
                (least.min(*at), most.max(*at))
            });
        let mut counts = vec![0; bins];
        places.iter().for_each(|at| {
            counts[(((at - least) / (most - least) * bins as f64) as usize).min(bins - 1)] += 1
        });
        counts
    }

    /// The values seen most, and how often at least.
    pub fn commonest(&self, most: usize) -> Vec<(&str, u64)> {
        let mut counts: Vec<_> = self
            .counts
            .iter()
            .map(|(value, count)| (&**value, *count))
            .collect();
        counts.sort_by_key(|(value, count)| (std::cmp::Reverse(*count), *value));
        counts.truncate(most);
        counts
    }

    /// How many different values there are, if they are few enough to count.
    pub fn distinct(&self) -> Option<usize> {
        (!self.many).then_some(self.counts.len())
    }
}
