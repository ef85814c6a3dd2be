//! A load that takes the place of much more than it brings is more often broken than meant.

use super::hold::Hold;
use crate::control::{Allowance, Entry, Several};

/// Fewer rows than this may shrink by any share, unless the entry says otherwise.
const FEW_ROWS: u64 = 100;
const USUAL_ALLOWANCE: Allowance = Allowance::Percent(50.0);

/// How many rows there must be for the entry to mind their shrinking.
pub fn least_guarded(entry: &Entry) -> u64 {
    match entry.max_shrink {
        Some(_) => 1,
        None => FEW_ROWS,
    }
}

/// The hold on a load that leaves a table of `from` rows with `to`.
pub fn of_table(entry: &Entry, from: u64, to: u64) -> Option<Hold> {
    // A load without rows has a hold of its own.
    if to > 0 && loses_too_many(entry, from, to) {
        return Some(Hold::Shrinks { from, to });
    }
    None
}

/// The hold on a load that leaves one value of `replace_by`, which has `from` rows, with `to`.
pub fn of_value(entry: &Entry, from: u64, to: u64) -> Option<Hold> {
    if !loses_too_many(entry, from, to) {
        return None;
    }
    let by = entry.replace_by.join(" and ");
    Some(Hold::ShrinksValue { by, from, to })
}

/// The hold on a load of `now` files, where the entry's last load had `last_time`.
pub fn of_parts(entry: &Entry, last_time: usize, now: usize) -> Option<Hold> {
    if entry.when_several == Several::Together && now < last_time {
        return Some(Hold::FewerParts { last_time, now });
    }
    None
}

fn loses_too_many(entry: &Entry, from: u64, to: u64) -> bool {
    let allowance = entry.max_shrink.unwrap_or(USUAL_ALLOWANCE);
    from >= least_guarded(entry) && !allowance.allows(from.saturating_sub(to), from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_and_a_value_shrink_by_one_rule() {
        for (options, from, to, is_held) in [
            ("", 500, 250, false),
            ("", 500, 249, true),
            ("", 100, 1, true),
            ("", 99, 1, false),
            ("", 100, 900, false),
            ("max_shrink = '100%'", 500, 1, false),
            ("max_shrink = '10%'", 20, 17, true),
            ("max_shrink = 3", 20, 17, false),
        ] {
            let entry: Entry = toml::from_str(options).unwrap();
            assert_eq!(
                of_table(&entry, from, to).is_some(),
                is_held,
                "{options} {from} {to}"
            );
            assert_eq!(
                of_value(&entry, from, to).is_some(),
                is_held,
                "{options} {from} {to}"
            );
        }
    }

    #[test]
    fn only_files_that_belong_together_must_keep_their_number() {
        for (when_several, now, is_held) in [
            ("together", 2, true),
            ("together", 3, false),
            ("together", 4, false),
            ("last", 1, false),
        ] {
            let entry: Entry = toml::from_str(&format!("when_several = '{when_several}'")).unwrap();
            assert_eq!(
                of_parts(&entry, 3, now).is_some(),
                is_held,
                "{when_several} {now}"
            );
        }
    }
}
