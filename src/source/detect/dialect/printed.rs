//! Recognises tables that were printed for people, whose lines show where the columns are.

use crate::source::detect::sample::Sample;
use crate::source::split::{inside_bars, is_rule};

const LINES_SEARCHED: usize = 300;
/// An underline stands within so many lines of the top.
const TOP_LINES: usize = 12;

/// Whether most lines are rules or stand between bars, and there are some of both.
pub fn is_framed(sample: &Sample) -> bool {
    let lines: Vec<&[u8]> = sample.filled_lines().take(LINES_SEARCHED).collect();
    let (rules, others): (Vec<&[u8]>, Vec<&[u8]>) = lines.iter().partition(|line| is_rule(line));
    let rows = others.iter().filter_map(|line| inside_bars(line)).count();
    rows > 0 && !rules.is_empty() && (rows + rules.len()) * 2 > lines.len()
}

/// The widths that the runs of dashes below a header give, if the rows keep to them.
pub fn underlined_widths(sample: &Sample) -> Option<Vec<usize>> {
    let mut top_lines = sample.filled_lines().take(TOP_LINES);
    let header = top_lines.position(is_underline)?.checked_sub(1)?;
    let table: Vec<Vec<char>> = sample
        .filled_lines()
        .skip(header)
        .take(LINES_SEARCHED)
        .take_while(|line| !is_row_count(line))
        .map(|line| String::from_utf8_lossy(line).chars().collect())
        .collect();

    let underline = table.get(1)?;
    let mut borders = vec![0];
    for at in 1..underline.len() {
        if underline[at - 1] == ' ' && underline[at] != ' ' {
            borders.push(at);
        }
    }
    let crosses = |line: &[char], border: usize| line.get(border - 1).is_some_and(|at| *at != ' ');
    for line in &table {
        if borders[1..].iter().any(|border| crosses(line, *border)) {
            return None;
        }
    }
    borders.push(table.iter().map(Vec::len).max()?);
    Some(borders.windows(2).map(|pair| pair[1] - pair[0]).collect())
}

/// Two or more runs of dashes, with spaces between them.
fn is_underline(line: &[u8]) -> bool {
    let line = line.trim_ascii_end();
    line.starts_with(b"-")
        && line.contains(&b' ')
        && line.windows(2).any(|pair| pair == b"--")
        && line.iter().all(|byte| matches!(byte, b'-' | b' '))
}

fn is_row_count(line: &[u8]) -> bool {
    matches!(line, [b'(', b'0'..=b'9', .., b')'])
}
