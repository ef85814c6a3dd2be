//! Decides from a file's evidence how each column is read, and what has to be asked.

use super::ambiguity::{Ambiguity, Topic};
use super::conventions::{Conventions, DateOrder, DecimalMark};
use super::evidence::{DateVotes, Evidence, NumberVotes};
use super::examples::Examples;
use super::types::SqlType;
use chrono::{Datelike, Months, NaiveDate};

/// A two-digit year that lands further ahead than this may well be of the last century.
const FAR_AHEAD: Months = Months::new(10 * 12);

/// What is known of a column's conventions before its file is read.
#[derive(Debug, Clone, Copy, Default)]
pub struct Given {
    /// By the entry. These stand, whatever the file shows.
    pub stated: Conventions,
    /// By the site or an earlier file. Proof against these is asked about.
    pub settled: Conventions,
}

/// A column, and what its values showed.
pub struct Observed<'a> {
    pub name: &'a str,
    pub sql_type: SqlType,
    pub given: Given,
    pub evidence: &'a Evidence,
}

/// What a file's delimiter says about its decimal mark.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Delimiter {
    /// Those who write decimal commas choose another.
    Comma,
    /// It is what they choose most.
    Semicolon,
    Other,
}

/// How one column is read.
#[derive(Debug, Clone, Copy)]
pub struct Verdict {
    pub read_by: Conventions,
    /// As much of that as is stated, or proven by this file. Later files may rely on it.
    pub certain: Conventions,
}

/// Settles each column from its own values, then from the other columns'. Returns the verdict on
/// each, and the first question that stays open.
pub fn settle(
    columns: &[Observed],
    delimiter: Delimiter,
    today: NaiveDate,
) -> (Vec<Verdict>, Option<Ambiguity>) {
    let file = File::of(columns, delimiter, today);
    let verdicts = columns.iter().map(|column| column.verdict(&file)).collect();
    let question = columns.iter().find_map(|column| column.question(&file));
    (verdicts, question)
}

impl Given {
    pub fn conventions(self) -> Conventions {
        self.stated.or(self.settled)
    }
}

impl Delimiter {
    pub fn of(delimiter: Option<&str>) -> Self {
        match delimiter.map(str::trim_end) {
            Some(",") => Self::Comma,
            Some(";") => Self::Semicolon,
            Some(_) | None => Self::Other,
        }
    }
}

/// What the columns show together.
struct File {
    /// What all columns agree on that go by anything.
    shared: Conventions,
    /// What all columns agree on that prove anything.
    proven: Conventions,
    /// The same, of those that prove something that was not known of them.
    newly_proven: Conventions,
    has_years_last: bool,
    delimiter: Delimiter,
    today: NaiveDate,
}

impl File {
    fn of(columns: &[Observed], delimiter: Delimiter, today: NaiveDate) -> Self {
        let agreed = |of: fn(&Observed) -> Conventions| Conventions {
            date_order: unanimous(columns.iter().filter_map(|column| of(column).date_order)),
            decimal_mark: unanimous(columns.iter().filter_map(|column| of(column).decimal_mark)),
        };
        let shows_year_last = |column: &Observed| column.evidence.year_place.show_year_last();
        Self {
            shared: agreed(|column| column.given.conventions().or(proven_by(column.evidence))),
            proven: agreed(|column| proven_by(column.evidence)),
            newly_proven: agreed(|column| {
                proven_by(column.evidence).without(column.given.conventions())
            }),
            has_years_last: columns.iter().any(shows_year_last),
            delimiter,
            today,
        }
    }
}

impl Observed<'_> {
    fn verdict(&self, file: &File) -> Verdict {
        let own = proven_by(self.evidence);
        let read_by = self
            .given
            .conventions()
            .or(own)
            .or(self.borrow(file.shared));

        let mut proven = own.or(self.borrow(file.proven));
        // The majority among dates of both orders is used, but it proves nothing.
        let dates = &self.evidence.dates;
        if dates.are_mixed() || proven.date_order != read_by.date_order {
            proven.date_order = None;
        }
        if !self.evidence.numbers.are_decisive() || proven.decimal_mark != read_by.decimal_mark {
            proven.decimal_mark = None;
        }
        Verdict {
            read_by,
            certain: self.given.stated.or(proven),
        }
    }

    /// As much of `others` as this column needs: it has doubtful values, and no others to go by.
    fn borrow(&self, others: Conventions) -> Conventions {
        let mut borrowed = Conventions::default();
        let Evidence { dates, numbers, .. } = self.evidence;
        if !dates.doubtful.is_empty() && !dates.has_any() {
            borrowed.date_order = others.date_order;
        }
        if !numbers.doubtful.is_empty() && !numbers.has_any() {
            borrowed.decimal_mark = others.decimal_mark;
        }
        borrowed
    }

    fn question(&self, file: &File) -> Option<Ambiguity> {
        self.date_order_question(file)
            .or_else(|| self.century_question(file.today))
            .or_else(|| self.decimal_mark_question(file))
            .or_else(|| self.currency_question())
    }

    fn date_order_question(&self, file: &File) -> Option<Ambiguity> {
        if self.given.stated.date_order.is_some() {
            return None;
        }
        let Evidence {
            dates,
            year_place,
            read_otherwise,
            ..
        } = self.evidence;
        let settled = self.given.settled.date_order;
        if settled == Some(DateOrder::Ymd) {
            return self.ask_about(Topic::OtherDateOrder, read_otherwise);
        }

        let may_start_with_year =
            year_place.show_year_first() || (settled.is_none() && !file.has_years_last);
        if may_start_with_year && !year_place.doubtful.is_empty() {
            return self.ask_about(Topic::YearPlace, &year_place.doubtful);
        }
        if settled.is_none() {
            if self.verdict(file).read_by.date_order.is_some() {
                return None;
            }
            return self.ask_about(Topic::DateOrder, &dates.doubtful);
        }

        if dates.has_any() && proven_date_order(dates) != settled {
            return self.ask_about(Topic::OtherDateOrder, read_otherwise);
        }
        let of_others = self.borrow(file.newly_proven).date_order;
        if of_others.is_some() && of_others != settled {
            return self.ask_about(Topic::DateOrder, &dates.doubtful);
        }
        None
    }

    fn century_question(&self, today: NaiveDate) -> Option<Ambiguity> {
        let (date, text) = self.evidence.latest_short_year.as_ref()?;
        if *date <= today.checked_add_months(FAR_AHEAD)? {
            return None;
        }
        let topic = Topic::Century {
            year: date.year(),
            this_year: today.year(),
        };
        Some(self.ask(topic, vec![text.clone()]))
    }

    fn decimal_mark_question(&self, file: &File) -> Option<Ambiguity> {
        if self.given.stated.decimal_mark.is_some() {
            return None;
        }
        let Evidence {
            numbers,
            read_otherwise,
            ..
        } = self.evidence;
        let settled = self.given.settled.decimal_mark;
        if settled.is_none() {
            let is_known = self.verdict(file).read_by.decimal_mark.is_some();
            if is_known || self.plainly_has_decimal_dot(file.delimiter) {
                return None;
            }
            return self.ask_about(Topic::DecimalMark, &numbers.doubtful);
        }

        if numbers.has_any() && proven_decimal_mark(numbers) != settled {
            return self.ask_about(Topic::OtherDecimalMark, read_otherwise);
        }
        let of_others = self.borrow(file.newly_proven).decimal_mark;
        if of_others.is_some() && of_others != settled {
            return self.ask_about(Topic::DecimalMark, &numbers.doubtful);
        }
        None
    }

    /// Whether the column's type and the way the file is written leave one reading of `1,234` or
    /// `1.234`, where no value proves one.
    fn plainly_has_decimal_dot(&self, delimiter: Delimiter) -> bool {
        let numbers = &self.evidence.numbers;
        if numbers.has_any() || delimiter == Delimiter::Semicolon {
            return false;
        }
        let is_whole = self.sql_type.scale() == Some(0);
        if numbers.has_doubtful_comma {
            return is_whole && !numbers.has_doubtful_dot;
        }
        // `1.000` would pass for a whole number. And who pads `1.250` would pad `8` as well.
        let passes_for_whole = is_whole && numbers.final_zeros >= 3;
        let is_padded_unevenly = numbers.final_zeros > 0 && numbers.has_small_wholes();
        delimiter == Delimiter::Comma && !passes_for_whole && !is_padded_unevenly
    }

    fn currency_question(&self) -> Option<Ambiguity> {
        let amounts = self.evidence.clashing_amounts()?;
        Some(self.ask(Topic::Currencies, amounts.map(String::from).into()))
    }

    /// Without an example, no value depends on the answer.
    fn ask_about(&self, topic: Topic, examples: &Examples) -> Option<Ambiguity> {
        if examples.is_empty() {
            return None;
        }
        Some(self.ask(topic, examples.to_vec()))
    }

    fn ask(&self, topic: Topic, examples: Vec<String>) -> Ambiguity {
        Ambiguity {
            topic,
            column: self.name.to_owned(),
            examples,
        }
    }
}

/// What a column's own values decide.
fn proven_by(evidence: &Evidence) -> Conventions {
    Conventions {
        date_order: proven_date_order(&evidence.dates),
        decimal_mark: proven_decimal_mark(&evidence.numbers),
    }
}

fn proven_date_order(votes: &DateVotes) -> Option<DateOrder> {
    if !votes.has_any() {
        return None;
    }
    // A column with dates of both orders has often been through a spreadsheet, so no majority
    // makes its doubtful dates safe.
    if votes.are_mixed() && !votes.doubtful.is_empty() {
        return None;
    }
    if votes.month_first > votes.day_first {
        Some(DateOrder::Mdy)
    } else {
        Some(DateOrder::Dmy)
    }
}

fn proven_decimal_mark(votes: &NumberVotes) -> Option<DecimalMark> {
    if !votes.has_any() {
        return None;
    }
    if !votes.are_decisive() && !votes.doubtful.is_empty() {
        return None;
    }
    if votes.comma > votes.dot {
        Some(DecimalMark::Comma)
    } else {
        Some(DecimalMark::Dot)
    }
}

fn unanimous<T: PartialEq>(mut votes: impl Iterator<Item = T>) -> Option<T> {
    let first = votes.next()?;
    votes.all(|vote| vote == first).then_some(first)
}
