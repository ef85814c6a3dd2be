//! Values that can be read in two ways, and the question that they raise.

use super::conventions::{DateOrder, DecimalMark};
use super::moment::{self, USUAL_YEARS_FROM};
use super::number;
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
    /// The examples prove another order than the settled one.
    OtherDateOrder,
    /// The examples prove another mark than the settled one.
    OtherDecimalMark,
    /// A two-digit year lands far ahead, in `year`.
    Century {
        year: i32,
        this_year: i32,
    },
    /// The examples are in different currencies.
    Currencies,
}

impl Ambiguity {
    pub fn question(&self) -> Question {
        let example = self.examples.first().map_or("", String::as_str);
        let column = &self.column;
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
            Topic::OtherDateOrder => (
                "does not fit the date order that was settled",
                vec![
                    as_date(example, DateOrder::Dmy),
                    as_date(example, DateOrder::Mdy),
                ],
            ),
            Topic::DecimalMark => ("could have decimals or thousands", as_numbers(example)),
            Topic::OtherDecimalMark => (
                "does not fit the decimal mark that was settled",
                as_numbers(example),
            ),
            Topic::Century { year, this_year } => (
                "could be in this century or the last",
                in_either_century(column, year, this_year),
            ),
            Topic::Currencies => return self.currency_question(),
        };
        Question {
            doubt: format!("{example} in {column} {doubt}"),
            answers,
        }
    }

    fn currency_question(&self) -> Question {
        let column = &self.column;
        let as_text = Answer {
            reading: Reading::new("Keep them as text", "type", "nvarchar(50)").of_column(column),
            shows: "the column keeps them as written".to_owned(),
        };
        let as_numbers = Answer {
            reading: Reading::new("Drop the currencies", "mixed_currencies", true)
                .of_column(column),
            shows: "only the numbers are loaded".to_owned(),
        };
        let amounts = self.examples.join(" and ");
        Question {
            doubt: format!("{amounts} in {column} are in different currencies"),
            answers: vec![as_text, as_numbers],
        }
    }
}

fn in_either_century(column: &str, year: i32, this_year: i32) -> Vec<Answer> {
    let answer = |meaning: &str, years_from: i32, year: i32| Answer {
        reading: Reading::new(meaning, "years_from", years_from).of_column(column),
        shows: format!("in {year}"),
    };
    vec![
        answer("No year is ahead", this_year - 99, year - 100),
        answer("Years may be far ahead", USUAL_YEARS_FROM.into(), year),
    ]
}

fn as_numbers(text: &str) -> Vec<Answer> {
    vec![
        as_number(text, DecimalMark::Dot),
        as_number(text, DecimalMark::Comma),
    ]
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
