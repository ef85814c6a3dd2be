//! A random table: the truth that a file is written from.

use chrono::{Days, NaiveDate, NaiveDateTime};
use fastrand::Rng;

pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Value>>,
}

pub struct Column {
    pub name: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Counter,
    Whole,
    /// With this many decimals.
    Decimal(u32),
    Date,
    Time,
    /// Digits whose leading zeros matter.
    Code,
    Word,
    /// Text with the marks that delimit and quote.
    Note,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Null,
    Number { units: i64, decimals: u32 },
    Date(NaiveDate),
    Time(NaiveDateTime),
    Text(String),
}

const KINDS: [Kind; 10] = [
    Kind::Whole,
    Kind::Whole,
    Kind::Decimal(2),
    Kind::Decimal(3),
    Kind::Date,
    Kind::Time,
    Kind::Code,
    Kind::Word,
    Kind::Word,
    Kind::Note,
];
const NOTES: [&str; 12] = [
    "call back",
    "paid, with thanks",
    "left; no reply",
    "a 5\" disk",
    "said \"no\"",
    "it's late",
    "'urgent'",
    "either|or",
    "first line\nsecond line",
    "C:\\in\\box",
    "at 10:30",
    "total loss",
];

pub fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

impl Table {
    /// `words` are those that the sender's encoding can spell.
    pub fn random(random: &mut Rng, words: &[&str]) -> Self {
        let mut columns: Vec<Column> = Vec::new();
        for index in 0..random.usize(2..8) {
            let is_counter = index == 0 && random.bool();
            let kind = if is_counter {
                Kind::Counter
            } else {
                pick(random, &KINDS)
            };
            let mut name = pick(random, kind.names()).to_owned();
            if columns.iter().any(|column| column.name == name) {
                name += &format!("_{index}");
            }
            columns.push(Column { name, kind });
        }

        let most_rows = pick(random, &[3, 8, 30, 30, 100, 100, 100, 1_500]);
        let largest = pick(random, &[90, 5_000, 3_000_000]);
        let null_percent = pick(random, &[0, 0, 5, 25]);
        let mut rows = Vec::new();
        for number in 1..=random.i64(1..=most_rows) {
            let mut row = Vec::new();
            for (index, column) in columns.iter().enumerate() {
                // A row of nothing but NULLs is a blank line, so the first cell has a value.
                if index > 0 && random.u8(..100) < null_percent {
                    row.push(Value::Null);
                } else {
                    row.push(column.kind.value(random, number, largest, words));
                }
            }
            rows.push(row);
        }
        Self { columns, rows }
    }
}

impl Kind {
    pub fn sql_type(self) -> &'static str {
        match self {
            Self::Counter | Self::Whole => "int",
            Self::Decimal(_) => "decimal(12,3)",
            Self::Date => "date",
            Self::Time => "datetime2(0)",
            Self::Code => "varchar(8)",
            Self::Word | Self::Note => "nvarchar(40)",
        }
    }

    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Counter => &["id", "nr", "line_no"],
            Self::Whole => &["qty", "visits", "stock"],
            Self::Decimal(_) => &["amount", "weight", "price"],
            Self::Date => &["day", "shipped", "due"],
            Self::Time => &["seen", "updated_at"],
            Self::Code => &["zip", "branch"],
            Self::Word => &["city", "name", "region"],
            Self::Note => &["note", "remark"],
        }
    }

    fn value(self, random: &mut Rng, number: i64, largest: i64, words: &[&str]) -> Value {
        let first_day = NaiveDate::from_ymd_opt(2012, 1, 1).unwrap();
        let day = first_day + Days::new(random.u64(..5_000));
        match self {
            Self::Counter => Value::Number {
                units: number,
                decimals: 0,
            },
            Self::Whole => Value::Number {
                units: random.i64(0..largest),
                decimals: 0,
            },
            Self::Decimal(decimals) => {
                let limit = largest * 10_i64.pow(decimals);
                Value::Number {
                    units: random.i64(-limit / 8..limit),
                    decimals,
                }
            }
            Self::Date => Value::Date(day),
            Self::Time => {
                let time = day.and_hms_opt(random.u32(..24), random.u32(..60), random.u32(..60));
                Value::Time(time.unwrap())
            }
            Self::Code => Value::Text(format!("0{:04}", random.u32(..10_000))),
            Self::Word => Value::Text(pick(random, words).to_owned()),
            Self::Note => Value::Text(pick(random, &NOTES).to_owned()),
        }
    }
}
