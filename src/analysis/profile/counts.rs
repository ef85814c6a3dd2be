//! How often a field has each of its values, as far as that is cheap to know.

use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// How many different values of a field are counted.
const MOST_VALUES: usize = 200;
/// A value of more bytes is not counted.
const LONGEST_VALUE: usize = 200;

#[derive(Debug, Clone, Default)]
pub struct ValueCounts {
    counts: FxHashMap<Box<str>, u64>,
    /// Some values were left out.
    is_partial: bool,
}

impl ValueCounts {
    pub fn see(&mut self, value: &str, times: u64) {
        if let Some(count) = self.counts.get_mut(value) {
            *count += times;
        } else if self.counts.len() < MOST_VALUES && value.len() <= LONGEST_VALUE {
            self.counts.insert(value.into(), times);
        } else {
            self.is_partial = true;
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.is_partial |= other.is_partial;
        for (value, times) in &other.counts {
            self.see(value, *times);
        }
    }

    /// Up to `most` values with their counts, the commonest first.
    pub fn commonest(&self, most: usize) -> Vec<(&str, u64)> {
        let mut counts: Vec<(&str, u64)> = self
            .counts
            .iter()
            .map(|(value, count)| (value.as_ref(), *count))
            .collect();
        counts.sort_by_key(|&(value, count)| (Reverse(count), value));
        counts.truncate(most);
        counts
    }

    /// How many different values there are, if all of them were counted.
    pub fn distinct(&self) -> Option<usize> {
        if self.is_partial {
            None
        } else {
            Some(self.counts.len())
        }
    }
}
