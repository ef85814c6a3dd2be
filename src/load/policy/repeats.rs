//! Rows must not come in twice: as a resend, or as mended rejects that were never rejected.

use super::hold::Hold;
use crate::control::names;
use crate::ledger::{Load, LoadSource, Namesake, State};
use crate::source::Inside;

/// Whether an earlier source of its name could make `source` a resend.
pub fn may_be_resent(source: &LoadSource, is_mended: bool) -> bool {
    is_mended || source.inside.is_some() || names::is_dated(source.own_name())
}

/// `namesakes` are the committed sources of its name, oldest first.
pub fn resend(source: &LoadSource, is_mended: bool, namesakes: &[Namesake]) -> Option<Hold> {
    let container = names::base(&source.name);
    let is_in_same_container = |other: &Namesake| {
        other.inside == source.inside
            && names::identity(names::base(&other.name)) == names::identity(container)
    };
    let mut newest_first = namesakes.iter().rev();

    let earlier = if is_mended || names::is_dated(source.own_name()) {
        match source.inside {
            Some(Inside::Sheet(_)) => newest_first.find(|other| other.inside == source.inside),
            Some(Inside::Member(_)) | None => newest_first.next(),
        }
    } else if names::is_dated(container) {
        newest_first.find(|other| is_in_same_container(other))
    } else if source.inside.is_some() {
        // The name is the same every day. But after a zip that was only half loaded, and so never
        // archived, the next one of that name is most likely its correction.
        let last = newest_first.find(|other| is_in_same_container(other));
        last.filter(|last| !last.is_archived)
    } else {
        None
    };
    earlier.map(|earlier| Hold::Resend { load: earlier.load })
}

/// The hold on `mend`, the mended rejects of load `id`. `origin` is that load, if there is one,
/// and `already_mended` the rows that other files of its rejects have brought.
pub fn of_mend(mend: &Load, id: i64, origin: Option<&Load>, already_mended: u64) -> Option<Hold> {
    let origin = match origin {
        Some(origin) if origin.table == mend.table && origin.id < mend.id => origin,
        _ => {
            return Some(Hold::Orphaned {
                load: id,
                state: None,
            });
        }
    };
    if origin.state != State::Committed {
        let state = Some(origin.state);
        return Some(Hold::Orphaned { load: id, state });
    }
    let rejected = origin.counts.rejected;
    let mended = already_mended + mend.counts.read;
    if mended > rejected {
        return Some(Hold::TooManyMended {
            load: id,
            rejected,
            mended,
        });
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::Counts;

    /// `week.zip/a.csv` is a member, and `book.xlsx/A` a sheet.
    fn source(label: &str) -> LoadSource {
        let (name, inside) = match label.split_once('/') {
            Some((name, member)) if name.ends_with(".zip") => {
                (name, Some(Inside::Member(member.into())))
            }
            Some((name, sheet)) => (name, Some(Inside::Sheet(sheet.into()))),
            None => (label, None),
        };
        LoadSource {
            name: name.into(),
            inside,
            ..LoadSource::default()
        }
    }

    #[test]
    fn a_name_that_says_which_delivery_it_is_comes_once() {
        // The earlier source, whether it was archived, the new one, and whether that is a resend.
        for (earlier, is_archived, new, is_resend) in [
            ("a_0309.csv", true, "a_0309.csv", true),
            ("a.csv", true, "a.csv", false),
            ("a.csv", true, "a (1).csv", true),
            ("w_1.zip/a_0309.csv", true, "w_2.zip/a_0309.csv", true),
            ("w_1.zip/a.csv", true, "w_1.zip/a.csv", true),
            ("w_1.zip/a.csv", true, "w_1 (1).zip/a.csv", true),
            ("w_1.zip/a.csv", true, "w_2.zip/a.csv", false),
            ("w.zip/a.csv", true, "w.zip/a.csv", false),
            ("w.zip/a.csv", false, "w.zip/a.csv", true),
            ("b_1.xlsx/North", true, "b_1.xlsx/North", true),
            ("b_1.xlsx/North", true, "b_1.xlsx/South", false),
        ] {
            let LoadSource { name, inside, .. } = source(earlier);
            let namesake = Namesake {
                load: 7,
                name,
                inside,
                is_archived,
            };
            let hold = resend(&source(new), false, &[namesake]);
            assert_eq!(hold.is_some(), is_resend, "{new} after {earlier}");
        }
    }

    #[test]
    fn mended_rejects_need_a_standing_load_that_rejected_as_many() {
        let load = |id, table: &str, state, read, rejected| Load {
            id,
            table: table.into(),
            state,
            counts: Counts {
                read,
                rejected,
                ..Counts::default()
            },
            ..Load::default()
        };
        let orphaned = |state| Some(Hold::Orphaned { load: 1, state });
        let too_many = |rejected, mended| {
            Some(Hold::TooManyMended {
                load: 1,
                rejected,
                mended,
            })
        };
        let mend = load(2, "t", State::Staged, 2, 0);
        for (origin, already_mended, expected) in [
            (Some(load(1, "t", State::Committed, 9, 2)), 0, None),
            (
                Some(load(1, "t", State::Committed, 9, 1)),
                0,
                too_many(1, 2),
            ),
            (
                Some(load(1, "t", State::Committed, 9, 2)),
                1,
                too_many(2, 3),
            ),
            (
                Some(load(1, "t", State::Undone, 9, 2)),
                0,
                orphaned(Some(State::Undone)),
            ),
            (
                Some(load(1, "other", State::Committed, 9, 2)),
                0,
                orphaned(None),
            ),
            (None, 0, orphaned(None)),
        ] {
            assert_eq!(of_mend(&mend, 1, origin.as_ref(), already_mended), expected);
        }
    }
}
