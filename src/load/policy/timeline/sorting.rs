//! Sorts by a comparison that may be open, or go in a circle as the months of a year do.
//! The standard library's sort may panic on such a one.

use super::delivery::Delivery;
use std::cmp::Ordering;

/// So many files are checked against all that follow, and the others only against the next.
/// That is enough to find a circle, without work that grows with the square of a backlog.
const FULLY_CHECKED: usize = 30;

/// The indexes of `deliveries`, oldest first, or two of them whose order is open.
pub(super) fn sort(
    deliveries: &[Delivery],
    compare: impl Fn(&Delivery, &Delivery) -> Option<Ordering>,
) -> Result<Vec<usize>, [usize; 2]> {
    let may_precede =
        |a: usize, b: usize| compare(&deliveries[a], &deliveries[b]).is_some_and(Ordering::is_le);
    let given: Vec<usize> = (0..deliveries.len()).collect();
    let runs: Vec<&[usize]> = given.chunk_by(|a, b| may_precede(*a, *b)).collect();
    let sorted = merge_all(&runs, &may_precede);

    // Sheets that go from month to month show where their workbook's year starts.
    let are_sheets_in_order = |a: usize, b: usize| {
        let run = runs[runs.partition_point(|run| run[0] <= a) - 1];
        a < b && run.contains(&b) && deliveries[a].shares_workbook_with(&deliveries[b])
    };
    for (rank, &earlier) in sorted.iter().enumerate() {
        let reach = if rank < FULLY_CHECKED { usize::MAX } else { 1 };
        for &later in sorted[rank + 1..].iter().take(reach) {
            if !may_precede(earlier, later) && !are_sheets_in_order(earlier, later) {
                return Err([earlier, later]);
            }
        }
    }
    Ok(sorted)
}

fn merge_all(runs: &[&[usize]], may_precede: &impl Fn(usize, usize) -> bool) -> Vec<usize> {
    if runs.len() < 2 {
        return runs.concat();
    }
    let (left, right) = runs.split_at(runs.len() / 2);
    let mut right = merge_all(right, may_precede).into_iter().peekable();
    let mut merged = Vec::new();
    for index in merge_all(left, may_precede) {
        while let Some(earlier) = right.next_if(|other| !may_precede(index, *other)) {
            merged.push(earlier);
        }
        merged.push(index);
    }
    merged.extend(right);
    merged
}
