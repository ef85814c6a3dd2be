//! A row's place in its load: one number for its source and its line.

/// More lines than any one source has.
const LINES_PER_PART: u64 = 1_000_000_000_000;

/// `part` is which of the load's sources the line is in, counted from 0.
pub fn place(part: usize, line: u64) -> u64 {
    part as u64 * LINES_PER_PART + line
}

/// The reverse of [`place`].
pub fn part_and_line(place: u64) -> (usize, u64) {
    let part = (place / LINES_PER_PART) as usize;
    let line = place % LINES_PER_PART;
    (part, line)
}
