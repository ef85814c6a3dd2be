//! Counts a load's errors exactly, by column and cause, and lists the first million.

use super::place::place;
use super::problem::Problem;
use crate::convert::{Cause, SqlType};
use crate::words::shorten;
use roaring::RoaringTreemap;
use serde::Serialize;
use std::cmp::Reverse;

/// How many errors of one load are listed cell by cell.
pub const MAX_ERROR_DETAIL: u64 = 1_000_000;

/// How many different values a group counts.
const EXAMPLES_COUNTED: usize = 24;
/// How many of those it reports, and how many characters of each.
const EXAMPLES_REPORTED: usize = 8;
const EXAMPLE_LENGTH: usize = 200;
/// Each reason that `check_sql` gives has a group of its own, until there are this many groups.
const MOST_RULE_GROUPS: usize = 200;

/// The default one only counts.
#[derive(Default)]
pub struct ErrorLog {
    /// The places of the rejected rows, if this log lists.
    pub rejected: RoaringTreemap,
    is_listing: bool,
    groups: Vec<OpenGroup>,
    listed: u64,
}

/// All errors of one cause in one column. `cells` is exact however many there are.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ErrorGroup {
    pub column: Option<String>,
    pub cause: Cause,
    pub expected: Option<SqlType>,
    pub reason: String,
    pub cells: u64,
    /// How many of them the error table lists.
    pub listed: u64,
    pub first_line: u64,
    /// Some of the values, commonest first, with how often each was seen at least.
    pub examples: Vec<(String, u64)>,
    /// The greatest length among the values, as the column measures it.
    pub longest: usize,
    /// The most digits before and after the decimal mark.
    pub places: (u32, u32),
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct CellError {
    /// Which of the load's sources, counted from 0.
    pub part: usize,
    pub line: u64,
    /// Counted from 1.
    pub field: Option<usize>,
    pub column: Option<String>,
    pub value: String,
    pub expected: Option<String>,
    pub reason: String,
}

/// An error for the error table. Its numbers count from 0.
#[derive(Debug, Clone, Copy)]
pub struct ListedError<'a> {
    pub error: &'a CellError,
    /// The word that is stored for its cause.
    pub cause: &'a str,
    pub number: u64,
    pub group: usize,
    pub number_in_group: u64,
}

/// A group that errors are still being added to.
struct OpenGroup {
    summary: ErrorGroup,
    cause_code: String,
    /// The next error is written over this one, which spares an allocation for each of its texts.
    latest: CellError,
}

impl ErrorLog {
    /// A log that also hands back each error for listing, up to [`MAX_ERROR_DETAIL`].
    pub fn listing() -> Self {
        Self {
            is_listing: true,
            ..Self::default()
        }
    }

    /// Counts a problem in source `part` of the load. Returns it as an error if it is to be listed.
    pub fn add(
        &mut self,
        part: usize,
        column: Option<&str>,
        problem: Problem,
    ) -> Option<ListedError<'_>> {
        let index = self.group_for(column, &problem);
        let group = &mut self.groups[index];
        group.count(&problem);
        if !self.is_listing {
            return None;
        }
        self.rejected.insert(place(part, problem.line));
        if self.listed >= MAX_ERROR_DETAIL {
            return None;
        }

        let number = self.listed;
        let number_in_group = group.summary.listed;
        self.listed += 1;
        group.list(part, problem);
        Some(ListedError {
            error: &group.latest,
            cause: &group.cause_code,
            number,
            group: index,
            number_in_group,
        })
    }

    /// In the order of their first errors.
    pub fn groups(&self) -> Vec<ErrorGroup> {
        self.groups.iter().map(OpenGroup::report).collect()
    }

    /// The index of the problem's group, which is opened if this is its first.
    fn group_for(&mut self, column: Option<&str>, problem: &Problem) -> usize {
        let rule = if problem.cause == Cause::Rule && self.groups.len() < MOST_RULE_GROUPS {
            problem.reason.as_deref()
        } else {
            None
        };
        let found = self.groups.iter().position(|group| {
            let group = &group.summary;
            group.cause == problem.cause
                && group.expected == problem.expected
                && group.column.as_deref() == column
                && rule.is_none_or(|rule| rule == group.reason)
        });
        if let Some(index) = found {
            return index;
        }
        self.groups.push(OpenGroup::new(column, problem, rule));
        self.groups.len() - 1
    }
}

impl OpenGroup {
    fn new(column: Option<&str>, first: &Problem, rule: Option<&str>) -> Self {
        let reason = match rule {
            Some(rule) => rule.to_owned(),
            None => first.cause.reason(first.expected),
        };
        let summary = ErrorGroup {
            column: column.map(String::from),
            cause: first.cause,
            expected: first.expected,
            reason,
            cells: 0,
            listed: 0,
            first_line: first.line,
            examples: Vec::new(),
            longest: 0,
            places: (0, 0),
        };
        let latest = CellError {
            part: 0,
            line: 0,
            field: None,
            column: column.map(String::from),
            value: String::new(),
            expected: first.expected.map(String::from),
            reason: String::new(),
        };
        Self {
            summary,
            cause_code: first.cause.code().to_owned(),
            latest,
        }
    }

    fn count(&mut self, problem: &Problem) {
        let summary = &mut self.summary;
        summary.cells += 1;
        summary.longest = summary.longest.max(problem.length);
        let (whole_digits, decimals) = &mut summary.places;
        *whole_digits = problem.places.0.max(*whole_digits);
        *decimals = problem.places.1.max(*decimals);
        count_example(&mut summary.examples, &problem.value);
    }

    fn list(&mut self, part: usize, problem: Problem) {
        self.summary.listed += 1;
        let reason = problem.reason.as_ref().unwrap_or(&self.summary.reason);
        self.latest.reason.clone_from(reason);
        self.latest.part = part;
        self.latest.line = problem.line;
        self.latest.field = problem.field.map(|field| field + 1);
        self.latest.value = problem.value;
    }

    fn report(&self) -> ErrorGroup {
        let mut group = self.summary.clone();
        group.examples.sort_by_key(|(_, times)| Reverse(*times));
        group.examples.truncate(EXAMPLES_REPORTED);
        for (value, _) in &mut group.examples {
            *value = shorten(value, EXAMPLE_LENGTH).into_owned();
        }
        group
    }
}

/// When the list is full, its last place goes to each newcomer in turn, so that a common value
/// that starts late still gets in.
fn count_example(examples: &mut Vec<(String, u64)>, value: &str) {
    let Some(found) = examples.iter().position(|(known, _)| known == value) else {
        examples.truncate(EXAMPLES_COUNTED - 1);
        examples.push((value.to_owned(), 1));
        return;
    };
    let (_, times) = &mut examples[found];
    *times += 1;
    let times = *times;
    let rarer = examples[..found]
        .iter()
        .position(|(_, other_times)| *other_times < times);
    if let Some(rarer) = rarer {
        examples.swap(rarer, found);
    }
}
