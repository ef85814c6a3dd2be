//! Decides from a file's evidence how each column is read, and what has to be asked.

use super::ambiguity::{Ambiguity, Topic};
use super::conventions::{Conventions, DateOrder, DecimalMark};
use super::evidence::{DateVotes, Evidence, Examples, NumberVotes};
use super::types::SqlType;

/// A decimal mark decides the doubtful numbers if it has this many times the other mark's votes.
const DECISIVE_LEAD: u64 = 20;

/// Settles each column from its own values, then from the other columns'. Returns the conventions
/// of each, and the first question that stays open.
///
/// A column is its name, its type, the conventions that were given for it (which stand) and its
/// evidence. `semicolons` says that the file's delimiter makes a decimal comma as likely as a dot.
pub fn settle(
    columns: &[(&str, SqlType, Conventions, &Evidence)],
    semicolons: bool,
) -> (Vec<Conventions>, Option<Ambiguity>) {
    let mut columns: Vec<Column> = columns
        .iter()
        .map(|&(name, sql_type, given, evidence)| Column {
            name,
            sql_type,
            given,
            evidence,
            settled: given.or(proven_by(evidence)),
        })
        .collect();
    let shared = Conventions {
        date_order: unanimous(
            columns
                .iter()
                .filter_map(|column| column.settled.date_order),
        ),
        decimal_mark: unanimous(
            columns
                .iter()
                .filter_map(|column| column.settled.decimal_mark),
        ),
    };
    for column in &mut columns {
        column.adopt(shared);
    }
    let settled = columns.iter().map(|column| column.settled).collect();
    let question = columns
        .iter()
        .find_map(|column| column.question(semicolons));
    (settled, question)
}

struct Column<'a> {
    name: &'a str,
    sql_type: SqlType,
    given: Conventions,
    evidence: &'a Evidence,
    settled: Conventions,
}

impl Column<'_> {
    /// Follows the other columns where this one has doubtful values and no others to go by.
    fn adopt(&mut self, shared: Conventions) {
        if self.doubts_date_order() && !self.has_date_votes() {
            self.settled.date_order = shared.date_order;
        }
        if self.doubts_decimal_mark() && !self.has_number_votes() {
            self.settled.decimal_mark = shared.decimal_mark;
        }
    }

    fn question(&self, semicolons: bool) -> Option<Ambiguity> {
        if self.doubts_year_place() {
            return Some(self.ask(Topic::YearPlace, &self.evidence.short_dates.doubtful));
        }
        if self.doubts_date_order() {
            return Some(self.ask(Topic::DateOrder, &self.evidence.dates.doubtful));
        }
        if self.doubts_decimal_mark() && (semicolons || self.hints_at_decimal_comma()) {
            return Some(self.ask(Topic::DecimalMark, &self.evidence.numbers.doubtful));
        }
        None
    }

    fn ask(&self, topic: Topic, examples: &Examples) -> Ambiguity {
        Ambiguity {
            topic,
            column: self.name.to_owned(),
            examples: examples.to_vec(),
        }
    }

    fn doubts_year_place(&self) -> bool {
        let votes = &self.evidence.short_dates;
        self.given.date_order.is_none() && !votes.doubtful.is_empty() && votes.year_last == 0
    }

    fn doubts_date_order(&self) -> bool {
        self.settled.date_order.is_none() && !self.evidence.dates.doubtful.is_empty()
    }

    fn doubts_decimal_mark(&self) -> bool {
        self.settled.decimal_mark.is_none() && !self.evidence.numbers.doubtful.is_empty()
    }

    /// Without such a hint, `1.234` has decimals, and `1,234` in an integer column has thousands.
    fn hints_at_decimal_comma(&self) -> bool {
        self.has_number_votes()
            || (self.evidence.numbers.has_doubtful_comma && !self.sql_type.is_integer())
    }

    fn has_date_votes(&self) -> bool {
        let votes = &self.evidence.dates;
        votes.day_first > 0 || votes.month_first > 0
    }

    fn has_number_votes(&self) -> bool {
        let votes = &self.evidence.numbers;
        votes.dot > 0 || votes.comma > 0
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
    if votes.day_first == 0 && votes.month_first == 0 {
        return None;
    }
    // A column with dates of both orders has often been through a spreadsheet, so no majority
    // makes its doubtful dates safe.
    let is_mixed = votes.day_first > 0 && votes.month_first > 0;
    if is_mixed && !votes.doubtful.is_empty() {
        return None;
    }
    if votes.month_first > votes.day_first {
        Some(DateOrder::Mdy)
    } else {
        Some(DateOrder::Dmy)
    }
}

fn proven_decimal_mark(votes: &NumberVotes) -> Option<DecimalMark> {
    let most = votes.dot.max(votes.comma);
    let least = votes.dot.min(votes.comma);
    if most == 0 {
        return None;
    }
    let is_close = most < least.saturating_mul(DECISIVE_LEAD);
    if is_close && !votes.doubtful.is_empty() {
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
