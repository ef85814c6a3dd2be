//! What may be reloaded or undone. Neither is done unless it can be done exactly.

use crate::control::{Entry, Lineage, Mode};
use crate::ledger::{Commit, Detail, Load, State};
use crate::plan::Table;
use crate::words::{list, plural};
use std::collections::HashSet;
use std::fmt;

/// A load that is to be taken back, and what has happened since.
pub struct Facts<'a> {
    pub load: &'a Load,
    /// The entry as the load used it.
    pub used: &'a Entry,
    /// The entry as it is today.
    pub today: &'a Entry,
    pub table: Option<&'a Table>,
    /// The later commit that the order rule finds in the way.
    pub overtaken_by: Option<&'a Commit>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Refusal {
    load: i64,
    reason: Reason,
}

#[derive(Debug, Clone, PartialEq)]
enum Reason {
    Superseded { note: String },
    NeverCommitted(State),
    NoRows(State),
    WouldBringBackOlder { later: i64 },
    ChangedSince { later: i64 },
    Merged,
    Overwrote { rows: u64 },
    RowsUnmarked { table: String },
    Cascades { into: String },
    NeedsUndoSql,
}

pub fn refusal_to_reload(facts: &Facts) -> Option<Refusal> {
    let Facts { load, today, .. } = facts;
    // The rows of an undone load have gone already.
    let has_rows = load.state == State::Committed;
    let finds_its_rows =
        facts.table.is_none_or(marks_rows) || today.mode.replaces() || !today.replace_by.is_empty();

    let reason = if load.state == State::Superseded {
        let note = load.note.clone().unwrap_or_default();
        Reason::Superseded { note }
    } else if !has_rows && load.state != State::Undone {
        Reason::NeverCommitted(load.state)
    } else if let Some(later) = facts.overtaken_by {
        Reason::WouldBringBackOlder { later: later.load }
    } else if has_rows && today.mode == Mode::Merge {
        Reason::Merged
    } else if has_rows && !finds_its_rows {
        let table = load.table.clone();
        Reason::RowsUnmarked { table }
    } else if has_rows && lacks_undo_sql(facts) {
        Reason::NeedsUndoSql
    } else {
        return None;
    };
    Some(Refusal {
        load: load.id,
        reason,
    })
}

/// Without `etl_load_id`, a reload under `replace_by` removes the old rows by its own values alone.
pub fn refusal_to_leave_rows(facts: &Facts, has_all_its_values: bool) -> Option<Refusal> {
    let Facts { load, today, .. } = facts;
    let goes_by_values = !today.replace_by.is_empty() && !facts.table.is_none_or(marks_rows);
    if load.state != State::Committed || !goes_by_values || has_all_its_values {
        return None;
    }
    Some(Refusal {
        load: load.id,
        reason: Reason::RowsUnmarked {
            table: load.table.clone(),
        },
    })
}

/// Whether `load` has every `replace_by` value that `other` has, if the ledger kept those of both.
pub fn has_values_of(load: &Detail, other: &Detail) -> Option<bool> {
    let own: HashSet<&String> = load.value_hashes.as_ref()?.iter().collect();
    let mut others = other.value_hashes.as_ref()?.iter();
    Some(others.all(|hash| own.contains(hash)))
}

pub fn refusal_to_undo(facts: &Facts) -> Option<Refusal> {
    let load = facts.load;
    // What the reload of a plain append removed was only the same file's earlier reading.
    let mut overwritten = load.effect.updated;
    if load.mode != Mode::Append || !facts.used.replace_by.is_empty() {
        overwritten += load.effect.removed;
    }
    let cascades_to = facts.table.map_or(&[][..], |table| &table.cascades_to);

    let reason = if load.state != State::Committed {
        Reason::NoRows(load.state)
    } else if !facts.table.is_some_and(marks_rows) {
        let table = load.table.clone();
        Reason::RowsUnmarked { table }
    } else if overwritten > 0 {
        Reason::Overwrote { rows: overwritten }
    } else if let Some(later) = facts.overtaken_by {
        Reason::ChangedSince { later: later.load }
    } else if !cascades_to.is_empty() {
        let into = list(cascades_to);
        Reason::Cascades { into }
    } else if lacks_undo_sql(facts) {
        Reason::NeedsUndoSql
    } else {
        return None;
    };
    Some(Refusal {
        load: load.id,
        reason,
    })
}

/// What takes back the work of a load's `before_sql` and `after_sql`. It is often written only
/// once it is needed, so today's entry comes first.
pub fn undo_sql<'a>(used: &'a Entry, today: &'a Entry) -> Option<&'a str> {
    today.undo_sql.as_deref().or(used.undo_sql.as_deref())
}

fn lacks_undo_sql(facts: &Facts) -> bool {
    let has_site_sql = facts.used.has_site_sql() || facts.today.has_site_sql();
    has_site_sql && undo_sql(facts.used, facts.today).is_none()
}

fn marks_rows(table: &Table) -> bool {
    table.column(Lineage::LoadId.column()).is_some()
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let id = self.load;
        match &self.reason {
            Reason::Superseded { note } => {
                write!(
                    out,
                    "load {id} was already superseded {note}; reload that one"
                )
            }
            Reason::NeverCommitted(state) => {
                write!(
                    out,
                    "load {id} is {}, not committed; load its file instead",
                    state.name()
                )
            }
            Reason::NoRows(state) => {
                write!(
                    out,
                    "load {id} is {}, so it has no rows to remove",
                    state.name()
                )
            }
            Reason::WouldBringBackOlder { later } => write!(
                out,
                "load {later} came after load {id}, and a reload would bring back older data; \
                 reload {later} instead"
            ),
            Reason::ChangedSince { later } => write!(
                out,
                "load {later} has since replaced or updated rows of the table, \
                 so those of load {id} are no longer as it left them"
            ),
            Reason::Merged => write!(
                out,
                "a merge cannot be taken back, so load {id} cannot be swapped; \
                 `landfall load` on its archived file merges it again"
            ),
            Reason::Overwrote { rows } => write!(
                out,
                "load {id} overwrote {}, which an undo cannot bring back; \
                 load the earlier file from the archive instead",
                plural(*rows, "row")
            ),
            Reason::RowsUnmarked { table } => write!(
                out,
                "the rows of load {id} cannot be told from the others: {table} has no \
                 etl_load_id. Add that column for later loads"
            ),
            Reason::Cascades { into } => {
                write!(
                    out,
                    "removing the rows of load {id} would cascade into {into}"
                )
            }
            Reason::NeedsUndoSql => write!(
                out,
                "the entry of load {id} has before_sql or after_sql, whose work would stay; \
                 set undo_sql to the statements that take it back, or to \"\" if none are needed"
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::TableColumn;
    use crate::target::change::Effect;

    /// A committed load to a table with `etl_load_id`, unless a case says otherwise.
    #[derive(Clone, Copy)]
    struct Case {
        used: &'static str,
        today: Option<&'static str>,
        state: State,
        removed: u64,
        column: &'static str,
        is_overtaken: bool,
    }

    const PLAIN: Case = Case {
        used: "",
        today: None,
        state: State::Committed,
        removed: 0,
        column: "etl_load_id",
        is_overtaken: false,
    };
    const SITE_SQL: Case = Case {
        used: "after_sql = 'x'",
        ..PLAIN
    };

    fn reason(rule: fn(&Facts) -> Option<Refusal>, case: Case) -> Option<Reason> {
        let used: Entry = toml::from_str(case.used).unwrap();
        let today: Entry = toml::from_str(case.today.unwrap_or(case.used)).unwrap();
        let load = Load {
            mode: used.mode,
            state: case.state,
            effect: Effect {
                removed: case.removed,
                ..Effect::default()
            },
            ..Load::default()
        };
        let table = Table {
            columns: vec![TableColumn {
                name: case.column.into(),
                ..TableColumn::default()
            }],
            ..Table::default()
        };
        let later = Commit {
            load: 9,
            ..Commit::default()
        };
        let refusal = rule(&Facts {
            load: &load,
            used: &used,
            today: &today,
            table: Some(&table),
            overtaken_by: case.is_overtaken.then_some(&later),
        });
        refusal.map(|refusal| refusal.reason)
    }

    fn unmarked() -> Option<Reason> {
        Some(Reason::RowsUnmarked {
            table: String::new(),
        })
    }

    #[test]
    fn what_may_be_reloaded() {
        let merge = Case {
            used: "mode = 'merge'",
            ..PLAIN
        };
        for (case, expected) in [
            (PLAIN, None),
            (
                Case {
                    state: State::Held,
                    ..PLAIN
                },
                Some(Reason::NeverCommitted(State::Held)),
            ),
            (
                Case {
                    is_overtaken: true,
                    ..PLAIN
                },
                Some(Reason::WouldBringBackOlder { later: 9 }),
            ),
            (merge, Some(Reason::Merged)),
            (
                Case {
                    state: State::Undone,
                    ..merge
                },
                None,
            ),
            (
                Case {
                    column: "n",
                    ..PLAIN
                },
                unmarked(),
            ),
            (
                Case {
                    column: "n",
                    used: "replace_by = ['n']",
                    ..PLAIN
                },
                None,
            ),
            (SITE_SQL, Some(Reason::NeedsUndoSql)),
            (
                Case {
                    today: Some(""),
                    ..SITE_SQL
                },
                Some(Reason::NeedsUndoSql),
            ),
            (
                Case {
                    today: Some("undo_sql = ''"),
                    ..SITE_SQL
                },
                None,
            ),
            (
                Case {
                    state: State::Undone,
                    ..SITE_SQL
                },
                None,
            ),
        ] {
            assert_eq!(reason(refusal_to_reload, case), expected);
        }
    }

    #[test]
    fn what_may_be_undone() {
        let overwrote = Some(Reason::Overwrote { rows: 3 });
        for (case, expected) in [
            (PLAIN, None),
            (
                Case {
                    removed: 3,
                    ..PLAIN
                },
                None,
            ),
            (
                Case {
                    state: State::Undone,
                    ..PLAIN
                },
                Some(Reason::NoRows(State::Undone)),
            ),
            (
                Case {
                    column: "n",
                    ..PLAIN
                },
                unmarked(),
            ),
            (
                Case {
                    used: "mode = 'replace'",
                    ..PLAIN
                },
                None,
            ),
            (
                Case {
                    used: "mode = 'replace'",
                    removed: 3,
                    ..PLAIN
                },
                overwrote.clone(),
            ),
            (
                Case {
                    used: "replace_by = ['n']",
                    removed: 3,
                    ..PLAIN
                },
                overwrote,
            ),
            (
                Case {
                    is_overtaken: true,
                    ..PLAIN
                },
                Some(Reason::ChangedSince { later: 9 }),
            ),
            (SITE_SQL, Some(Reason::NeedsUndoSql)),
            (
                Case {
                    today: Some("undo_sql = 'y'"),
                    ..SITE_SQL
                },
                None,
            ),
        ] {
            assert_eq!(reason(refusal_to_undo, case), expected);
        }
    }
}
