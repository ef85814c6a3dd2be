//! A field's values on evenly spaced lines, and the histogram that is drawn from them.

use super::axis::{Axis, Ruler};
use crate::words::shorten;

/// A sample that grows past this many values is halved.
const MOST_VALUES: usize = 2048;
/// How many characters of a value are kept.
const KEPT_CHARACTERS: usize = 40;

#[derive(Debug, Clone)]
pub struct Sample {
    values: Vec<Sampled>,
    /// The lines that are a multiple of this are sampled. It doubles as the file goes on.
    stride: u64,
}

#[derive(Debug, Clone)]
struct Sampled {
    line: u64,
    cell: Box<str>,
}

impl Default for Sample {
    fn default() -> Self {
        Self {
            values: Vec::new(),
            stride: 1,
        }
    }
}

impl Sample {
    pub fn see(&mut self, line: u64, cell: &str) {
        if line.is_multiple_of(self.stride) {
            let cell = shorten(cell, KEPT_CHARACTERS).into();
            self.values.push(Sampled { line, cell });
            self.thin();
        }
    }

    pub fn add(&mut self, other: Self) {
        self.values.extend(other.values);
        self.set_stride(self.stride.max(other.stride));
        self.thin();
    }

    /// How many values fall into each of `bins` equal parts of their range: on `axis`, or by
    /// length if there is none.
    pub fn histogram(&self, axis: Option<Axis>, bins: usize) -> Vec<u64> {
        let positions = self.positions(axis);
        let least = positions.iter().copied().fold(f64::MAX, f64::min);
        let greatest = positions.iter().copied().fold(f64::MIN, f64::max);
        let mut counts = vec![0; bins];
        for position in positions {
            // If all values are equal this is NaN, which the cast turns into the first bin.
            let part_of_range = (position - least) / (greatest - least);
            let bin = (part_of_range * bins as f64) as usize;
            counts[bin.min(bins - 1)] += 1;
        }
        counts
    }

    fn positions(&self, axis: Option<Axis>) -> Vec<f64> {
        let cells = self.values.iter().map(|value| &value.cell);
        match axis.map(Ruler::along) {
            Some(ruler) => cells.filter_map(|cell| ruler.position(cell)).collect(),
            None => cells.map(|cell| cell.chars().count() as f64).collect(),
        }
    }

    fn thin(&mut self) {
        while self.values.len() > MOST_VALUES {
            self.set_stride(2 * self.stride);
        }
    }

    fn set_stride(&mut self, stride: u64) {
        self.stride = stride;
        self.values
            .retain(|value| value.line.is_multiple_of(stride));
    }
}
