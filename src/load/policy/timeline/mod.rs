//! Which of two files of one entry is the older: by the dates in their names, or else by name.

mod delivery;
mod readings;
mod sorting;
#[cfg(test)]
mod style_tests;
#[cfg(test)]
mod tests;

pub use delivery::Delivery;

use crate::convert::DateOrder;
use delivery::Part;
use readings::Readings;
use std::cmp::Ordering;

/// What is known about how one entry's names spell their dates.
#[derive(Debug, Clone)]
pub struct Timeline {
    readings: Readings,
    stated: Option<DateOrder>,
    this_year: u32,
}

impl Timeline {
    /// `stated` is the `date_order` of the entry or the site.
    pub fn new(stated: Option<DateOrder>, this_year: u32) -> Self {
        Self {
            readings: Readings::default(),
            stated,
            this_year,
        }
    }

    /// Reads a name, and learns from it: `31-01-2026` shows that the day comes first.
    pub fn read(&mut self, name: &str) -> Delivery {
        let delivery = Delivery::read(name, self.this_year);
        self.readings.learn(&delivery.file);
        if let Some(member) = &delivery.member {
            self.readings.learn(member);
        }
        delivery
    }

    /// For when the names at hand leave an order open. The entry's `earlier_names` decide before
    /// `date_order` does, since that is above all about the cells.
    pub fn settle(&mut self, earlier_names: &[String]) {
        for name in earlier_names {
            self.read(name);
        }
        self.readings.call_on(self.stated);
    }

    /// `None` if it depends on a reading that nothing has settled, or on a year that is not given.
    pub fn compare(&self, a: &Delivery, b: &Delivery) -> Option<Ordering> {
        let (Some(a_dated), Some(b_dated)) = (a.dated_part(), b.dated_part()) else {
            return Some(by_name(a, b));
        };
        // The numbers of `s_1.xlsx` and `s_2.xlsx` say more than a sheet's `March` does.
        let lacks_years = !a_dated.has_year() && !b_dated.has_year();
        if lacks_years && !a.file.is_dated() && !b.file.is_dated() && a.file.is_like(&b.file) {
            let by_file = a.file.by_name(&b.file);
            if by_file.is_ne() {
                return Some(by_file);
            }
        }

        let by_date = self.readings.compare(a_dated, b_dated)?;
        if by_date.is_ne() {
            return Some(by_date);
        }
        match (&a.member, &b.member) {
            (Some(a_member), Some(b_member)) => {
                self.compare_members([&a.file, &b.file], [a_member, b_member])
            }
            _ => Some(a.file.by_rest(&b.file)),
        }
    }

    /// As `compare`, but for a feed with a constant name the copy number says nothing: the
    /// `stock.csv` that comes after `stock (1).csv` was committed is the next delivery.
    pub fn compare_with_commit(
        &self,
        waiting: &Delivery,
        committed: &Delivery,
    ) -> Option<Ordering> {
        if waiting.has_constant_name() && committed.has_constant_name() {
            let waiting = waiting.without_copy_numbers();
            return self.compare(&waiting, &committed.without_copy_numbers());
        }
        self.compare(waiting, committed)
    }

    /// The indexes of `deliveries`, oldest first, or two of them whose order is open.
    pub fn sort(&self, deliveries: &[Delivery]) -> Result<Vec<usize>, [usize; 2]> {
        sorting::sort(deliveries, |a, b| self.compare(a, b))
    }

    /// For members or sheets that go by the same date.
    fn compare_members(
        &self,
        [a_file, b_file]: [&Part; 2],
        [a_member, b_member]: [&Part; 2],
    ) -> Option<Ordering> {
        let by_file_date = self.readings.compare(a_file, b_file)?;
        if by_file_date.is_ne() {
            return Some(by_file_date);
        }
        let by_file = a_file.by_rest(b_file);
        let have_years = a_member.has_year() && b_member.has_year();
        if by_file.is_ne() && !have_years {
            return Some(by_file);
        }
        let by_member_date = self.readings.compare(a_member, b_member)?;
        let by_member = a_member.by_rest(b_member);
        Some(by_member_date.then(by_file).then(by_member))
    }
}

fn by_name(a: &Delivery, b: &Delivery) -> Ordering {
    let by_member = match (&a.member, &b.member) {
        (Some(own), Some(others)) => own.by_name(others),
        (own, others) => own.is_some().cmp(&others.is_some()),
    };
    a.file.by_name(&b.file).then(by_member)
}
