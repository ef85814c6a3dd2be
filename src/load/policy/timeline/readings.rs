//! What one entry's names have shown about how to read them, and the order of two dates in that light.

use super::delivery::{Part, Role};
use crate::convert::DateOrder;
use crate::load::policy::name_date::{Day, Days, NameDate, Spelling};
use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

const ALL_ORDERS: [DateOrder; 3] = [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd];
/// With this many months before one number, as in `Jan_26` to `Apr_26`, the number is their year.
const MONTHS_THAT_SHOW_A_YEAR: usize = 4;

#[derive(Debug, Clone, Default)]
pub(super) struct Readings {
    /// For each spelling that was some name's only one, the orders that no name has ruled out.
    proved: HashMap<(Role, Spelling), Vec<DateOrder>>,
    /// The months that have been seen before each number that may be a year.
    months_of_year: HashMap<Option<u32>, HashSet<u32>>,
    /// The `date_order`, once it has been called on.
    stated: Option<DateOrder>,
}

/// One way to read one part of a name.
#[derive(Clone, Copy)]
struct Reading<'a> {
    part: &'a Part,
    date: &'a NameDate,
}

impl Readings {
    pub fn learn(&mut self, part: &Part) {
        if let [date] = part.dates.as_slice() {
            let orders = self.proved.entry((part.role, date.spelling));
            let orders = orders.or_insert_with(|| ALL_ORDERS.to_vec());
            let shown = match date.spelling {
                Spelling::SixDigits => date.days,
                _ => date.likely_days,
            };
            narrow(orders, |order| shown.under(order).is_some());
        }
        for date in &part.dates {
            if let (Spelling::MonthAndShortYear, Some(month)) = (date.spelling, date.days.any()) {
                let months = self.months_of_year.entry(month.year).or_default();
                months.insert(month.number);
            }
        }
    }

    pub fn call_on(&mut self, stated: Option<DateOrder>) {
        self.stated = stated;
    }

    /// `None` unless every reading that is still possible gives the same order. A part without a
    /// date makes no difference.
    pub fn compare(&self, a: &Part, b: &Part) -> Option<Ordering> {
        if !a.is_dated() || !b.is_dated() {
            return Some(Ordering::Equal);
        }
        let mut verdicts = Vec::new();
        for [own, others] in self.pairs(a, b) {
            verdicts.push(self.compare_readings(own, others));
        }
        // A spelling in which the two are the same contradicts no other.
        narrow(&mut verdicts, |verdict| verdict != Some(Ordering::Equal));
        unanimous(verdicts)
    }

    /// The two in each spelling that they share, or else each in its best.
    fn pairs<'a>(&self, a: &'a Part, b: &'a Part) -> Vec<[Reading<'a>; 2]> {
        let pair = |own, others| {
            let first = Reading { part: a, date: own };
            let second = Reading {
                part: b,
                date: others,
            };
            [first, second]
        };
        let mut pairs = Vec::new();
        for own in &a.dates {
            if let Some(others) = b.dates.iter().find(|date| date.spelling == own.spelling) {
                pairs.push(pair(own, others));
            }
        }
        if pairs.is_empty() {
            pairs.push(pair(&a.dates[0], &b.dates[0]));
        }
        narrow(&mut pairs, |[first, _]| {
            self.proved.contains_key(&first.key())
        });
        if self.months_take_years() {
            narrow(&mut pairs, |[first, _]| {
                first.date.spelling == Spelling::MonthAndShortYear
            });
        }
        pairs
    }

    /// Whether `Mar_26` is a month. Those who put the day first would not write a day so.
    fn months_take_years(&self) -> bool {
        let mut years = self.months_of_year.values();
        self.stated == Some(DateOrder::Dmy)
            || years.any(|months| months.len() >= MONTHS_THAT_SHOW_A_YEAR)
    }

    fn compare_readings(&self, a: Reading, b: Reading) -> Option<Ordering> {
        if a.date.is_plain_number() || b.date.is_plain_number() {
            return Some(a.part.by_name(b.part));
        }
        let is_doubtful = a.date.is_doubtful() || b.date.is_doubtful();
        let by_day = if is_doubtful {
            self.compare_days([a, b], [a.date.days, b.date.days])?
        } else {
            self.compare_days([a, b], [a.date.likely_days, b.date.likely_days])?
        };

        // What may be no date, or may be outranked by a counter, cannot overrule the names.
        let has_counter = !a.date.has_year() && a.date.numbers_before != b.date.numbers_before;
        if has_counter || (is_doubtful && self.stated.is_none()) {
            let is_contradicted = by_day.is_ne() && by_day != a.part.by_name(b.part);
            if is_contradicted {
                return None;
            }
        }
        if by_day.is_ne() {
            return Some(by_day);
        }

        if let (Some(own), Some(others)) = (a.date.time, b.date.time)
            && own != others
        {
            return Some(own.cmp(&others));
        }
        match (a.date.end, b.date.end) {
            (Some(own), Some(others)) => self.compare_days([a, b], [own, others]),
            _ => Some(Ordering::Equal),
        }
    }

    fn compare_days(&self, [a, b]: [Reading; 2], [own, others]: [Days; 2]) -> Option<Ordering> {
        let verdict = |own_order, others_order| {
            Day::compare(own.under(own_order)?, others.under(others_order)?)
        };
        let shared = self.orders(a, &[own, others]);
        if a.key() == b.key() && !shared.is_empty() {
            return unanimous(shared.iter().map(|order| verdict(*order, *order)));
        }
        let mut verdicts = Vec::new();
        for own_order in self.orders(a, &[own]) {
            for others_order in self.orders(b, &[others]) {
                verdicts.push(verdict(own_order, others_order));
            }
        }
        unanimous(verdicts)
    }

    /// The orders that remain for reading all of `dates`, which are spelled as `reading` is.
    fn orders(&self, reading: Reading, dates: &[Days]) -> Vec<DateOrder> {
        let mut orders = ALL_ORDERS.to_vec();
        orders.retain(|order| dates.iter().all(|days| days.under(*order).is_some()));
        if let Some(proved) = self.proved.get(&reading.key()) {
            narrow(&mut orders, |order| proved.contains(&order));
        }
        narrow(&mut orders, |order| Some(order) == self.stated);
        orders
    }
}

impl Reading<'_> {
    fn key(self) -> (Role, Spelling) {
        (self.part.role, self.date.spelling)
    }
}

/// Evidence that would leave no choice is passed over.
fn narrow<T: Copy>(choices: &mut Vec<T>, is_possible: impl Fn(T) -> bool) {
    if choices.iter().any(|choice| is_possible(*choice)) {
        choices.retain(|choice| is_possible(*choice));
    }
}

fn unanimous(verdicts: impl IntoIterator<Item = Option<Ordering>>) -> Option<Ordering> {
    let mut verdicts = verdicts.into_iter();
    let first = verdicts.next()??;
    verdicts
        .all(|verdict| verdict == Some(first))
        .then_some(first)
}
