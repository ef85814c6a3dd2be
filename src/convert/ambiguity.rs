//! Values that can be read in two ways, and the question that they raise.

use super::conventions::{DateOrder, DecimalMark};
use super::{moment, number};
use crate::question::{Answer, Question, Reading};
use serde::Deserialize;

#[derive(Debug, Clone, PartialEq)]
pub struct Ambiguity {
    pub topic: Topic,
    pub column: String,
    /// Values of the column that can be read both ways.
    pub examples: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    DateOrder,
    /// A date order too, where a two-digit year might come first.
    YearPlace,
    DecimalMark,
}

impl Ambiguity {
    pub fn question(&self) -> Question {
        let example = self.examples.first().map_or("", String::as_str);
        let (doubt, answers) = match self.topic {
            Topic::DateOrder => (
                "could be day first or month first",
                vec![
                    as_date(example, DateOrder::Dmy),
                    as_date(example, DateOrder::Mdy),
                ],
            ),
            Topic::YearPlace => (
                "could start or end with its year",
                vec![
                    as_date(example, DateOrder::Ymd),
                    as_date(example, DateOrder::Dmy),
                    as_date(example, DateOrder::Mdy),
                ],
            ),
            Topic::DecimalMark => (
                "could have decimals or thousands",
                vec![
                    as_number(example, DecimalMark::Dot),
                    as_number(example, DecimalMark::Comma),
                ],
            ),
        };
        Question {
            doubt: format!("{example} in {} {doubt}", self.column),
            answers,
        }
    }
}

fn as_date(text: &str, order: DateOrder) -> Answer {
    let reading = match order {
        DateOrder::Dmy => Reading::new("Day first", "date_order", "dmy"),
        DateOrder::Mdy => Reading::new("Month first", "date_order", "mdy"),
        DateOrder::Ymd => Reading::new("Year first", "date_order", "ymd"),
    };
    let shows = match moment::read(text, order).and_then(|moment| moment.date) {
        Some(date) => date.format("%-d %b %Y").to_string(),
        None => "not a date".to_owned(),
    };
    Answer { reading, shows }
}

fn as_number(text: &str, mark: DecimalMark) -> Answer {
    let reading = match mark {
        DecimalMark::Dot => Reading::new("Decimal dot", "decimal_mark", "."),
        DecimalMark::Comma => Reading::new("Decimal comma", "decimal_mark", ","),
    };
    let shows = match number::read(text, mark) {
        Some(number) => format!("about {:.0}", number.to_f64()),
        None => "not a number".to_owned(),
    };
    Answer { reading, shows }
}
