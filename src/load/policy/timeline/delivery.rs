//! A file's name, read for what it says about the file's age.

use crate::control::names;
use crate::load::policy::name_date::{Day, NameDate, Precision, lone_year, without_random_ids};
use std::cmp::Ordering;

#[derive(Debug, Clone)]
pub struct Delivery {
    pub name: String,
    pub(super) file: Part,
    /// The member of a zip, or the sheet of a workbook.
    pub(super) member: Option<Part>,
}

/// The name of the file, or of what is inside it.
#[derive(Debug, Clone)]
pub(super) struct Part {
    pub role: Role,
    /// Each way to read its date, the best first.
    pub dates: Vec<NameDate>,
    /// In small letters, without `.gz` and without a copy number.
    text: String,
    copy: Option<u16>,
}

/// A zip and its members need not spell their dates alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    File,
    Member,
}

impl Delivery {
    /// Whether the two belong to one series, as `a_2` and `a_10` do, and `a_2` and `a_final` do not.
    pub fn is_like(&self, other: &Self) -> bool {
        if !self.has_series() || !other.has_series() {
            return false;
        }
        if self.is_dated() || other.is_dated() {
            return self.is_dated() && other.is_dated();
        }
        let member_shape = |delivery: &Self| delivery.member.as_ref().map(Part::without_digits);
        self.file.is_like(&other.file) && member_shape(self) == member_shape(other)
    }

    /// Whether it can be like any name. A date without a year comes round again, and a GUID or a
    /// hash counts nothing.
    pub fn has_series(&self) -> bool {
        if let Some(part) = self.dated_part() {
            return part.has_year();
        }
        let masked = without_random_ids(&self.name);
        masked == self.name || names::has_digit(&names::identity(&masked))
    }

    pub fn is_dated(&self) -> bool {
        self.dated_part().is_some()
    }

    /// Its day under one reading or another. Names of one spelling are all read alike.
    pub fn any_day(&self) -> Option<Day> {
        let date = self.dated_part()?.dates.first()?;
        if date.is_plain_number() {
            return None;
        }
        date.days.any()
    }

    pub(super) fn read(name: &str, this_year: u32) -> Self {
        let (file, member) = match name.split_once('/') {
            Some((file, member)) => (file, Some(member)),
            None => (name, None),
        };
        let file_part = Part::read(Role::File, file, this_year, None);
        let mut year = None;
        if !file_part.is_dated() {
            year = lone_year(file, this_year);
        }
        Self {
            name: name.to_owned(),
            file: file_part,
            member: member.map(|member| Part::read(Role::Member, member, this_year, year)),
        }
    }

    /// The part whose date it goes by: the member, if that says at least as much as the file.
    pub(super) fn dated_part(&self) -> Option<&Part> {
        let part = match &self.member {
            Some(member) if member.precision() >= self.file.precision() => member,
            Some(_) | None => &self.file,
        };
        part.is_dated().then_some(part)
    }

    /// Whether the next delivery may have the very same name. The 1 of `Sheet1` numbers nothing.
    pub(super) fn has_constant_name(&self) -> bool {
        let (stem, _) = names::split_extension(&self.file.text);
        if self.file.is_dated() || names::has_digit(stem) {
            return false;
        }
        match &self.member {
            Some(member) if self.is_sheet() => !member.has_year(),
            Some(member) => !member.is_dated() && !names::is_dated(names::base(&member.text)),
            None => true,
        }
    }

    pub(super) fn without_copy_numbers(&self) -> Self {
        let mut original = self.clone();
        original.file.copy = None;
        if let Some(member) = &mut original.member {
            member.copy = None;
        }
        original
    }

    pub(super) fn shares_workbook_with(&self, other: &Self) -> bool {
        self.is_sheet() && self.file.by_name(&other.file).is_eq()
    }

    fn is_sheet(&self) -> bool {
        self.member.is_some() && !self.file.text.ends_with(".zip")
    }
}

impl Part {
    pub fn is_dated(&self) -> bool {
        !self.dates.is_empty()
    }

    pub fn has_year(&self) -> bool {
        self.dates.first().is_some_and(NameDate::has_year)
    }

    /// Whether the two differ in nothing but their numbers.
    pub fn is_like(&self, other: &Self) -> bool {
        self.without_digits() == other.without_digits()
    }

    pub fn by_name(&self, other: &Self) -> Ordering {
        names::natural_order(&self.text, &other.text).then(self.copy.cmp(&other.copy))
    }

    /// For when their dates are the same.
    pub fn by_rest(&self, other: &Self) -> Ordering {
        match (self.dates.first(), other.dates.first()) {
            (Some(own), Some(others)) if own.spelling == others.spelling => {
                names::natural_order(&own.rest, &others.rest).then(self.copy.cmp(&other.copy))
            }
            _ => self.by_name(other),
        }
    }

    fn read(role: Role, name: &str, this_year: u32, outer_year: Option<u32>) -> Self {
        let original = names::without_copy_number(name);
        let plain = names::without_gzip(&original);
        // A member's own date says more than its folder's.
        let mut dates = NameDate::find(names::base(plain), this_year, outer_year);
        if !dates.first().is_some_and(NameDate::has_year) && names::base(plain) != plain {
            dates = NameDate::find(plain, this_year, outer_year);
        }
        Self {
            role,
            dates,
            text: plain.to_lowercase(),
            copy: names::copy_number(name),
        }
    }

    fn precision(&self) -> Option<Precision> {
        self.dates.first().map(NameDate::precision)
    }

    fn without_digits(&self) -> String {
        self.text.replace(|c: char| c.is_ascii_digit(), "")
    }
}
