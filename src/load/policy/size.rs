//! A load that takes the place of much more than it brings is more often broken than meant.

use super::hold::Hold;
use super::timeline::Timeline;
use crate::control::{Allowance, Entry};

use std::collections::BTreeSet;

/// Fewer rows than this may shrink by any share, unless the entry says otherwise.
const FEW_ROWS: u64 = 100;
const USUAL_ALLOWANCE: Allowance = Allowance::Percent(50.0);

/// So many `values` of `replace_by` each go from this many rows to that many.
#[derive(Debug, Clone, Copy)]
pub struct Loss {
    pub from: u64,
    pub to: u64,
    pub values: u64,
}

/// The files of one load.
#[derive(Debug, Clone, Copy)]
pub struct Parts {
    pub files: usize,
    /// How many different dates their names have.
    pub dates: usize,
}

/// How many rows there must be for the entry to mind their shrinking.
fn least_guarded(entry: &Entry) -> u64 {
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

/// The hold on a load under which values of `replace_by` lose rows, greatest loss first.
pub fn of_values(entry: &Entry, losses: &[Loss]) -> Option<Hold> {
    let is_too_much = |loss: &&Loss| loses_too_many(entry, loss.from, loss.to);
    let too_much = Vec::from_iter(losses.iter().filter(is_too_much));
    let worst = too_much.first()?;
    let values: u64 = too_much.iter().map(|loss| loss.values).sum();
    Some(Hold::ShrinksValue {
        by: entry.replace_by.join(" and "),
        from: worst.from,
        to: worst.to,
        others: values - 1,
    })
}

/// The hold on a load of files that belong together, by those of the entry's last load.
pub fn of_parts(last_time: Parts, now: Parts) -> Option<Hold> {
    if now.files < last_time.files {
        return Some(Hold::FewerParts {
            last_time: last_time.files,
            now: now.files,
        });
    }
    // What is left of one night's parts must not pass for more of the next night's.
    if last_time.dates == 1 && now.dates > 1 {
        return Some(Hold::MixedParts { dates: now.dates });
    }
    None
}

/// How many different dates `names` have.
pub fn count_dates(mut timeline: Timeline, names: &[String]) -> usize {
    let deliveries = names.iter().map(|name| timeline.read(name));
    let days: BTreeSet<_> = deliveries
        .filter_map(|delivery| delivery.any_day())
        .collect();
    days.len()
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
                of_values(&entry, &[value(from, to, 1)]).is_some(),
                is_held,
                "{options} {from} {to}"
            );
        }
    }

    fn value(from: u64, to: u64, values: u64) -> Loss {
        Loss { from, to, values }
    }

    #[test]
    fn the_hold_counts_every_value_that_shrinks_too_much_and_no_other() {
        let entry: Entry = toml::from_str("replace_by = ['shop']").unwrap();
        let shrinking = [
            value(10_000, 9_800, 100),
            value(150, 5, 1),
            value(100, 9, 2),
        ];
        let expected = Hold::ShrinksValue {
            by: "shop".into(),
            from: 150,
            to: 5,
            others: 2,
        };
        assert_eq!(of_values(&entry, &shrinking), Some(expected));
    }

    #[test]
    fn files_that_belong_together_keep_their_number_and_their_one_date() {
        let parts = |files, dates| Parts { files, dates };
        for (last_time, now, is_held) in [
            (parts(3, 0), parts(2, 0), true),
            (parts(3, 0), parts(3, 0), false),
            (parts(3, 1), parts(4, 1), false),
            (parts(2, 1), parts(3, 2), true),
            (parts(2, 2), parts(3, 3), false),
        ] {
            assert_eq!(
                of_parts(last_time, now).is_some(),
                is_held,
                "{last_time:?} {now:?}"
            );
        }
    }
}
