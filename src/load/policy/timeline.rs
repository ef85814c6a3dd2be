//! Which of two files of one entry is the older: by the dates in their names, or else by name.

use super::name_date::{Day, NameDate};
use crate::control::names;
use crate::convert::DateOrder;
use std::cmp::Ordering;

/// A file's name, read for what it says about the file's age.
#[derive(Debug, Clone)]
pub struct Delivery {
    pub name: String,
    date: Option<NameDate>,
    /// The name without its date.
    rest: String,
}

/// What is known about how one entry's names spell their dates.
#[derive(Debug, Clone)]
pub struct Timeline {
    /// The readings that no name has ruled out. There is always one.
    readings: Vec<DateOrder>,
    stated: Option<DateOrder>,
    this_year: u32,
}

impl Delivery {
    /// Whether the two belong to one series, as `a_2` and `a_10` do, and `a_2` and `a_final` do not.
    pub fn is_like(&self, other: &Self) -> bool {
        match (&self.date, &other.date) {
            (Some(own), Some(others)) => own.has_year && others.has_year,
            (None, None) => self.without_digits() == other.without_digits(),
            (Some(_), None) | (None, Some(_)) => false,
        }
    }

    pub fn is_dated(&self) -> bool {
        self.date.is_some()
    }

    /// Its day under one reading or another. Names of one spelling are all read alike.
    pub(super) fn any_day(&self) -> Option<Day> {
        self.day(DateOrder::Dmy)
    }

    fn without_digits(&self) -> String {
        names::identity(&self.name).replace(|c: char| c.is_ascii_digit(), "")
    }

    /// A name that cannot be read in this order is read as it can be.
    fn day(&self, order: DateOrder) -> Option<Day> {
        let days = self.date.as_ref()?.days;
        days.under(order).or(days.any())
    }
}

impl Timeline {
    /// `stated` is the `date_order` of the entry or the site.
    pub fn new(stated: Option<DateOrder>, this_year: u32) -> Self {
        Self {
            readings: vec![DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd],
            stated,
            this_year,
        }
    }

    /// Reads a name, and learns from it: `31-01-2026` shows that the day comes first.
    pub fn read(&mut self, name: &str) -> Delivery {
        // The date of a zip's member says more than the zip's own.
        let member_start = name.len() - names::base(name).len();
        let mut rest = name.to_lowercase();
        let mut date = None;
        for start in [member_start, 0] {
            date = NameDate::find(&name[start..], self.this_year);
            if let Some(NameDate { place, days, .. }) = &date {
                rest = [&name[..start + place.start], &name[start + place.end..]].concat();
                self.narrow(|order| days.under(order).is_some());
                break;
            }
        }
        Delivery {
            name: name.to_owned(),
            date,
            rest: rest.to_lowercase(),
        }
    }

    /// For when the names at hand leave an order open. The entry's `earlier_names` decide before
    /// `date_order` does, since that is above all about the cells.
    pub fn settle(&mut self, earlier_names: &[String]) {
        for name in earlier_names {
            self.read(name);
        }
        let stated = self.stated;
        self.narrow(|order| Some(order) == stated);
    }

    /// `None` if it depends on a reading that nothing has settled.
    pub fn compare(&self, a: &Delivery, b: &Delivery) -> Option<Ordering> {
        let mut verdicts = self
            .readings
            .iter()
            .map(|order| compare_under(*order, a, b));
        let first = verdicts.next()?;
        verdicts.all(|verdict| verdict == first).then_some(first)
    }

    /// As `compare`, but for a feed with a constant name the copy number says nothing: the
    /// `stock.csv` that comes after `stock (1).csv` was committed is the next delivery.
    pub fn compare_with_commit(
        &self,
        waiting: &Delivery,
        committed: &Delivery,
    ) -> Option<Ordering> {
        let identity = names::identity(&waiting.name);
        let is_constant = !waiting.is_dated() && !identity.contains(|c: char| c.is_ascii_digit());
        if is_constant && identity == names::identity(&committed.name) {
            return Some(Ordering::Equal);
        }
        self.compare(waiting, committed)
    }

    /// The indexes of `deliveries`, oldest first, or two of them whose order is open.
    pub fn sort(&self, deliveries: &[Delivery]) -> Result<Vec<usize>, [usize; 2]> {
        let mut sorted: Vec<usize> = (0..deliveries.len()).collect();
        sorted.sort_by(|a, b| compare_under(self.readings[0], &deliveries[*a], &deliveries[*b]));
        for pair in sorted.windows(2) {
            if self
                .compare(&deliveries[pair[0]], &deliveries[pair[1]])
                .is_none()
            {
                return Err([pair[0], pair[1]]);
            }
        }
        Ok(sorted)
    }

    /// Evidence that would leave no reading is passed over.
    fn narrow(&mut self, is_possible: impl Fn(DateOrder) -> bool) {
        if self.readings.iter().any(|order| is_possible(*order)) {
            self.readings.retain(|order| is_possible(*order));
        }
    }
}

fn compare_under(order: DateOrder, a: &Delivery, b: &Delivery) -> Ordering {
    match (a.day(order), b.day(order)) {
        (Some(a_day), Some(b_day)) => a_day.cmp(&b_day).then_with(|| by_name(&a.rest, &b.rest)),
        _ => by_name(&a.name.to_lowercase(), &b.name.to_lowercase()),
    }
}

/// Being gzipped makes a file no older and no newer.
fn by_name(a: &str, b: &str) -> Ordering {
    names::natural_order(names::without_gzip(a), names::without_gzip(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compare(a: &str, b: &str, stated: Option<DateOrder>, earlier: &[&str]) -> Option<Ordering> {
        let mut timeline = Timeline::new(stated, 2027);
        let a = timeline.read(a);
        let b = timeline.read(b);
        timeline.settle(&Vec::from_iter(earlier.iter().map(|name| name.to_string())));
        timeline.compare(&a, &b)
    }

    #[test]
    fn names_go_by_their_dates_in_any_usual_spelling_and_else_by_name() {
        for (older, newer) in [
            ("a_31-01-2026.csv", "a_01-02-2026.csv"),
            ("a_01.31.2026.csv", "a_02.01.2026.csv"),
            ("a_12312026.csv", "a_01012027.csv"),
            ("a_311220262359.csv", "a_010120270001.csv"),
            ("a_2026-3-9.csv", "a_2026-03-10.csv"),
            ("a_20261231.csv", "a_2027-01-01.csv"),
            ("a_20260309_0930.csv", "a_20260309_1405.csv"),
            ("a_Mar_2026.csv", "a_Apr_2026.csv"),
            ("aDecember2026.csv", "aJanuary2027.csv"),
            ("a_2026_Sept.csv", "a_2026_OCT.csv"),
            ("a_28Feb2026.csv", "a_01Mar2026.csv"),
            ("a March 31st, 2026.csv", "a April 1st, 2026.csv"),
            ("a_31-Dec-26.csv", "a_01-Jan-27.csv"),
            ("a_31-12-26.csv", "a_01-01-27.csv"),
            ("a_260131.csv", "a_260201.csv"),
            ("a_202612.csv", "a_202701.csv"),
            ("a_12-2026.csv", "a_01-2027.csv"),
            ("a_Q4_2026.csv", "a_Q1_2027.csv"),
            ("a_jan.csv", "a_feb.csv"),
            ("us_20260308.csv", "eu_20260309.csv"),
            ("w_31-01-2026.zip/a.csv", "w_01-02-2026.zip/a.csv"),
            ("w_9.zip/a_20260101.csv", "w_1.zip/a_20260102.csv"),
            ("a_01-02-2026.csv", "a_02-02-2026.csv"),
            ("a_2.csv", "A_10.csv"),
            ("a_100126.csv", "a_100217.csv"),
            ("é_20260309.csv", "é_20260309 (1).csv"),
        ] {
            assert_eq!(
                compare(older, newer, None, &[]),
                Some(Ordering::Less),
                "{older} {newer}"
            );
            assert_eq!(
                compare(newer, older, None, &[]),
                Some(Ordering::Greater),
                "{older} {newer}"
            );
        }
    }

    #[test]
    fn an_order_that_depends_on_the_reading_needs_proof_or_a_setting() {
        use DateOrder::{Dmy, Mdy};
        let cases: [(Option<DateOrder>, &[&str], Option<Ordering>); 5] = [
            (None, &[], None),
            (Some(Dmy), &[], Some(Ordering::Less)),
            (Some(Mdy), &[], Some(Ordering::Greater)),
            (None, &["a_31-12-2025.csv"], Some(Ordering::Less)),
            (Some(Dmy), &["a_12-31-2025.csv"], Some(Ordering::Greater)),
        ];
        for (stated, earlier, expected) in cases {
            let found = compare("a_02-01-2026.csv", "a_01-02-2026.csv", stated, earlier);
            assert_eq!(found, expected, "{stated:?} {earlier:?}");
        }
    }

    #[test]
    fn one_name_among_many_proves_the_reading_for_all() {
        let mut timeline = Timeline::new(None, 2027);
        let deliveries = ["01-02-2026", "02-01-2026"].map(|name| timeline.read(name));
        assert_eq!(timeline.sort(&deliveries), Err([1, 0]));
        timeline.read("13-01-2026");
        assert_eq!(timeline.sort(&deliveries), Ok(vec![1, 0]));
    }
}
