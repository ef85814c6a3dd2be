//! Day and month order and the decimal mark: what a file's values show, and what that settles.

use super::{SqlType, moment, number};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    #[default]
    Dmy,
    Mdy,
    /// For two-digit years that come first. Never inferred.
    Ymd,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub enum DecimalMark {
    #[default]
    #[serde(rename = ".", alias = "dot", alias = "point")]
    Dot,
    #[serde(rename = ",", alias = "comma")]
    Comma,
}

impl DecimalMark {
    #[inline]
    pub fn byte(self) -> u8 {
        if self == Self::Dot { b'.' } else { b',' }
    }
}

/// How one column is read. `None` is open.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Conventions {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date_order: Option<DateOrder>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decimal_mark: Option<DecimalMark>,
}

impl Conventions {
    pub fn or(self, other: Self) -> Self {
        Self {
            date_order: self.date_order.or(other.date_order),
            decimal_mark: self.decimal_mark.or(other.decimal_mark),
        }
    }
}

/// What one column's values show. The first reading is day first, or a decimal dot.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    dates: Votes,
    /// Of dates like `24-03-09`: those that could start with their year, and how many could not.
    short_dates: Votes,
    numbers: Votes,
    /// Some number like `1,234` was seen, as opposed to only ones like `1.234`.
    doubtful_comma: bool,
    unwatched: bool,
}

#[derive(Debug, Clone, Default)]
struct Votes {
    only: [u64; 2],
    /// The first few values that can be read both ways.
    either: Vec<String>,
}

/// Something that only the operator can know.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub topic: Topic,
    pub column: String,
    pub examples: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    DateOrder,
    /// A date order too, where a two-digit year might come first.
    YearPlace,
    DecimalMark,
}

impl Topic {
    /// What `text` is under `conventions`, spelled so that nobody can take it two ways.
    pub fn spell(self, text: &str, conventions: Conventions) -> Option<String> {
        match self {
            Self::DateOrder | Self::YearPlace => Some(
                moment::read(text, conventions.date_order?)?
                    .date?
                    .format("%-d %b %Y")
                    .to_string(),
            ),
            Self::DecimalMark => Some(format!(
                "about {:.0}",
                number::read(text, conventions.decimal_mark?)?.to_f64()
            )),
        }
    }
}

impl std::fmt::Display for Question {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (column, example) = (
            &self.column,
            self.examples.first().map_or("", String::as_str),
        );
        match self.topic {
            Topic::DateOrder => {
                write!(
                    out,
                    "{example} in {column} could be day first or month first: set date_order = \"dmy\" or \"mdy\""
                )
            }
            Topic::YearPlace => write!(
                out,
                "{example} in {column} could start or end with its year: set date_order = \"ymd\", \"dmy\" or \"mdy\""
            ),
            Topic::DecimalMark => {
                write!(
                    out,
                    "{example} in {column} could have decimals or thousands: set decimal_mark = \".\" or \",\""
                )
            }
        }
    }
}

impl Evidence {
    /// For a caller that will not look at it, which spares the second reading of a value.
    pub fn unwatched() -> Self {
        Self {
            unwatched: true,
            ..Self::default()
        }
    }

    /// Notes a value that has a decimal mark and `decimals` digits after it, and nothing else but a minus.
    #[inline(always)]
    pub(super) fn see_plain_number(&mut self, text: &str, decimals: i32, mark: DecimalMark) {
        if decimals != 3 {
            self.numbers.only[mark as usize] += 1;
        } else {
            let whole = &text.trim_start_matches('-').as_bytes();
            if whole.len() > 7 || whole.len() == 4 || whole[0] == b'0' {
                self.numbers.only[mark as usize] += 1;
            } else {
                self.see_doubtful_number(text);
            }
        }
    }

    pub(super) fn see_number(&mut self, text: &str) {
        // `11,` shows no mark when it is read with a comma, so it must show none when it is read with a dot.
        let ends_in_mark =
            |mark| number::plain(text.as_bytes(), mark).is_some_and(|number| number.exponent == 0);
        if !self.unwatched
            && text.contains(['.', ','])
            && !ends_in_mark(b'.')
            && !ends_in_mark(b',')
        {
            self.see_readings(
                text,
                [DecimalMark::Dot, DecimalMark::Comma]
                    .map(|mark| number::read(text, mark).is_some()),
            );
        }
    }

    /// Notes whether a value with a dot or a comma in it is a number under a decimal dot, and under a decimal comma.
    pub fn see_readings(&mut self, text: &str, readable: [bool; 2]) {
        match readable {
            [true, true] => self.see_doubtful_number(text),
            [false, false] => {}
            [dot, _] => self.numbers.only[usize::from(!dot)] += 1,
        }
    }

    fn see_doubtful_number(&mut self, text: &str) {
        self.doubtful_comma |= text.contains(',');
        self.numbers.see_either(text);
    }

    pub(super) fn see_date(&mut self, text: &str) {
        if self.unwatched {
            return;
        }
        match [DateOrder::Dmy, DateOrder::Mdy]
            .map(|order| moment::read(text, order).filter(|written| written.by_order))
        {
            [Some(a), Some(b)] if a != b => self.dates.see_either(text),
            [Some(_), None] => self.dates.only[0] += 1,
            [None, Some(_)] => self.dates.only[1] += 1,
            _ => {}
        }
    }

    /// The same as `see_date`, for a value that has already been read in `order`.
    #[inline]
    pub(super) fn see_read_date(&mut self, text: &str, date: chrono::NaiveDate, order: DateOrder) {
        use chrono::Datelike;
        if matches!(
            text.as_bytes(),
            [_, _, b'-', _, _, b'-', _, _] | [_, _, b'-', _, _, b'-', _, _, b' ' | b'T', ..]
        ) {
            match moment::read(text, DateOrder::Ymd) {
                Some(_) => self.short_dates.see_either(text),
                None => self.short_dates.only[0] += 1,
            }
        }
        if date.day() > 12 {
            self.dates.only[usize::from(order == DateOrder::Mdy)] += 1;
        } else if date.day() != date.month() {
            self.dates.see_either(text);
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.doubtful_comma |= other.doubtful_comma;
        for (mine, theirs) in [
            (&mut self.dates, &other.dates),
            (&mut self.short_dates, &other.short_dates),
            (&mut self.numbers, &other.numbers),
        ] {
            mine.only = [mine.only[0] + theirs.only[0], mine.only[1] + theirs.only[1]];
            theirs.either.iter().for_each(|text| mine.see_either(text));
        }
    }
}

impl Votes {
    #[inline]
    fn see_either(&mut self, text: &str) {
        if self.either.len() < 3 {
            self.either.push(text.to_owned());
        }
    }

    /// Whether the second reading won. Where values could go either way, the winner needs `lead` times the loser's votes.
    fn winner(&self, lead: u64) -> Option<bool> {
        let (most, least) = (
            self.only[0].max(self.only[1]),
            self.only[0].min(self.only[1]),
        );
        (most > 0 && (self.either.is_empty() || most >= least.saturating_mul(lead)))
            .then_some(self.only[1] > self.only[0])
    }
}

/// Settles each column from its own values, then from the others'. `given` conventions stand.
/// `semicolons` says that the file's delimiter makes a decimal comma as likely as a dot.
pub fn settle(
    columns: &[(&str, SqlType, Conventions, &Evidence)],
    semicolons: bool,
) -> (Vec<Conventions>, Option<Question>) {
    let own = |evidence: &Evidence| Conventions {
        // A column with dates of both orders has often been through a spreadsheet; no majority makes the rest safe.
        date_order: evidence.dates.winner(u64::MAX).map(|second| {
            if second {
                DateOrder::Mdy
            } else {
                DateOrder::Dmy
            }
        }),
        decimal_mark: evidence.numbers.winner(20).map(|second| {
            if second {
                DecimalMark::Comma
            } else {
                DecimalMark::Dot
            }
        }),
    };
    let known: Vec<Conventions> = columns
        .iter()
        .map(|(_, _, given, evidence)| given.or(own(evidence)))
        .collect();
    let shared = Conventions {
        date_order: unanimous(known.iter().filter_map(|known| known.date_order)),
        decimal_mark: unanimous(known.iter().filter_map(|known| known.decimal_mark)),
    };
    let mut question = None;
    let mut settled = Vec::new();
    for (&(name, sql_type, given, evidence), mut known) in columns.iter().zip(known) {
        let (dates, numbers) = (&evidence.dates, &evidence.numbers);
        let mut ask = |topic, votes: &Votes| {
            _ = question.get_or_insert(Question {
                topic,
                column: name.into(),
                examples: votes.either.clone(),
            })
        };
        if given.date_order.is_none()
            && !evidence.short_dates.either.is_empty()
            && evidence.short_dates.only[0] == 0
        {
            ask(Topic::YearPlace, &evidence.short_dates);
        }
        if known.date_order.is_none() && !dates.either.is_empty() {
            known.date_order = shared.date_order.filter(|_| dates.only == [0, 0]);
            if known.date_order.is_none() {
                ask(Topic::DateOrder, dates);
            }
        }
        if known.decimal_mark.is_none() && !numbers.either.is_empty() {
            let mixed = numbers.only != [0, 0];
            known.decimal_mark = shared.decimal_mark.filter(|_| !mixed);
            if known.decimal_mark.is_none()
                && (mixed || semicolons || (evidence.doubtful_comma && !sql_type.is_integer()))
            {
                ask(Topic::DecimalMark, numbers);
            }
        }
        settled.push(known);
    }
    (settled, question)
}

fn unanimous<T: PartialEq>(mut votes: impl Iterator<Item = T>) -> Option<T> {
    let first = votes.next()?;
    votes.all(|vote| vote == first).then_some(first)
}
