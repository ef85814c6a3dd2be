//! Counts a load's errors exactly, by column and cause, and lists the first million.

use super::block::Problem;
use crate::ledger::{CellError, ErrorBatch, ErrorGroup, MAX_ERROR_DETAIL, place};
use roaring::RoaringTreemap;

/// How many different values a group counts, and how many reasons a column's rules may have before they share a group.
const EXAMPLES: usize = 24;
const RULES: usize = 200;

#[derive(Default)]
pub(crate) struct ErrorLog {
    /// The load that errors are listed for; without one they are only counted.
    load: Option<i64>,
    /// Each with its cause's word, and its latest error, whose texts the next one reuses.
    groups: Vec<(ErrorGroup, String, CellError)>,
    listed: u64,
    pub unwritten: ErrorBatch,
    pub rejected: RoaringTreemap,
}

impl ErrorLog {
    pub fn listing(load: i64) -> Self {
        Self {
            load: Some(load),
            ..Self::default()
        }
    }

    pub fn add(&mut self, part: usize, column: Option<&str>, problem: Problem) {
        let rule = problem
            .reason
            .as_ref()
            .filter(|_| problem.cause == crate::convert::Cause::Rule && self.groups.len() < RULES);
        let is_its = |group: &ErrorGroup| {
            (group.cause, group.expected) == (problem.cause, problem.expected)
                && group.column.as_deref() == column
                && rule.is_none_or(|rule| *rule == group.reason)
        };
        let number = self
            .groups
            .iter()
            .position(|(group, ..)| is_its(group))
            .unwrap_or(self.groups.len());
        if number == self.groups.len() {
            let Problem {
                cause,
                expected,
                line: first_line,
                ..
            } = problem;
            let (column, reason) = (
                column.map(String::from),
                rule.cloned().unwrap_or_else(|| cause.reason(expected)),
            );
            let group = ErrorGroup {
                column,
                cause,
                expected,
                reason,
                cells: 0,
                listed: 0,
                first_line,
                examples: Vec::new(),
                longest: 0,
                places: (0, 0),
            };
            let (column, expected) = (group.column.clone(), expected.map(String::from));
            let error = CellError {
                part,
                line: 0,
                field: None,
                column,
                value: String::new(),
                expected,
                reason: String::new(),
            };
            self.groups.push((group, cause.code(), error));
        }
        let (group, code, error) = &mut self.groups[number];
        group.cells += 1;
        group.longest = group.longest.max(problem.length);
        group.places = (
            group.places.0.max(problem.places.0),
            group.places.1.max(problem.places.1),
        );
        count_example(&mut group.examples, &problem.value);
        let Some(load) = self.load else { return };
        self.rejected.insert(place(part, problem.line));
        if self.listed < MAX_ERROR_DETAIL {
            (error.part, error.line, error.field, error.value) = (
                part,
                problem.line,
                problem.field.map(|field| field + 1),
                problem.value,
            );
            error
                .reason
                .clone_from(problem.reason.as_ref().unwrap_or(&group.reason));
            self.unwritten
                .push(load, error, code, self.listed, number, group.listed);
            (self.listed, group.listed) = (self.listed + 1, group.listed + 1);
        }
    }

    pub fn groups(&self) -> Vec<ErrorGroup> {
        let sorted = |(group, ..): &(ErrorGroup, String, CellError)| {
            let mut group = group.clone();
            group
                .examples
                .sort_by_key(|(_, times)| std::cmp::Reverse(*times));
            group.examples.truncate(8);
            group
                .examples
                .iter_mut()
                .for_each(|(value, _)| *value = crate::words::shorten(value, 200).into_owned());
            group
        };
        self.groups.iter().map(sorted).collect()
    }
}

/// When the list is full, its last place goes to each newcomer in turn, so that a common value that starts late gets in.
fn count_example(examples: &mut Vec<(String, u64)>, value: &str) {
    match examples.iter().position(|(own, _)| own == value) {
        Some(found) => {
            examples[found].1 += 1;
            if let Some(rarer) = examples[..found]
                .iter()
                .position(|(_, times)| *times < examples[found].1)
            {
                examples.swap(rarer, found);
            }
        }
        None => {
            examples.truncate(EXAMPLES - 1);
            examples.push((value.to_owned(), 1));
        }
    }
}
