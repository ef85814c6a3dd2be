//! Loads and sources as rows of their tables, and back.

use super::parameters::Assignment;
use super::records::{Commit, Load, LoadSource, Namesake, State, short_hash};
use super::stored;
use super::tables::{LOADS, LOADS_SINCE_FORMAT_2, SOURCES};
use crate::control::{Mode, names};
use crate::error::{Result, refuse};
use crate::plan::Counts;
use crate::target::change::Effect;
use crate::target::{Datum, Row};

pub(super) const COMMIT_COLUMNS: &str =
    "id, commit_number, delivery, mode, is_by_values, is_in_order, supersedes, mends, rows_removed";

/// What `load_from` reads, from the loads `l` joined with their sources `s`.
pub(super) fn load_columns() -> String {
    let mut columns = vec!["l.id".to_owned()];
    for (column, _) in LOADS.iter().chain(LOADS_SINCE_FORMAT_2) {
        if *column != "detail" {
            columns.push(format!("l.{column}"));
        }
    }
    for (column, _) in SOURCES {
        if *column != "rejected_lines" {
            columns.push(format!("s.{column}"));
        }
    }
    columns.join(", ")
}

pub(super) fn load_values(load: &Load) -> Result<Vec<Assignment>> {
    Ok(vec![
        ("entry", load.entry.as_str().into()),
        ("table_name", load.table.as_str().into()),
        ("mode", mode_word(load.mode).into()),
        ("state", load.state.name().into()),
        ("note", load.note.as_deref().into()),
        ("started_by", load.started_by.as_str().into()),
        ("started_at", load.started_at.as_str().into()),
        ("committed_by", load.committed_by.as_deref().into()),
        ("committed_at", load.committed_at.as_deref().into()),
        ("rows_read", load.counts.read.into()),
        ("rows_staged", load.counts.staged.into()),
        ("rows_rejected", load.counts.rejected.into()),
        ("records_skipped", load.counts.skipped.into()),
        ("rows_inserted", load.effect.inserted.into()),
        ("rows_updated", load.effect.updated.into()),
        ("rows_removed", load.effect.removed.into()),
        ("stage_ms", load.stage_ms.into()),
        ("commit_ms", load.commit_ms.into()),
        ("supersedes", load.supersedes.into()),
        ("mends", load.mends.into()),
        ("delivery", load.delivery.as_str().into()),
        ("is_by_values", flag(load.is_by_values)),
        ("is_unstaged", flag(load.state == State::HeldUnstaged)),
        ("entry_hash", load.entry_hash.as_deref().into()),
        ("edited_hash", load.edited_hash.as_deref().into()),
        ("shown_holds", stored::write_holds(&load.shown_holds)?),
        ("commit_number", load.commit_number.into()),
        ("is_in_order", flag(load.is_in_order)),
        ("is_hook_due", flag(load.is_hook_due)),
    ])
}

/// All but the key, `load_id` and `part`.
pub(super) fn source_values(source: &LoadSource) -> Result<Vec<Assignment>> {
    Ok(vec![
        ("name", source.name.as_str().into()),
        ("inside", stored::write_inside(source.inside.as_ref())?),
        ("name_key", Datum::Text(name_key(source.own_name()))),
        ("size", source.stamp.size.into()),
        ("hash", source.hash.as_str().into()),
        ("stamp", stored::write_stamp(source.stamp)?),
        ("is_loaded", flag(source.is_loaded)),
        ("is_kept", flag(source.is_kept)),
        ("archive_path", source.archive_path.as_deref().into()),
        ("is_pending", flag(source.is_pending)),
    ])
}

/// `rows` are those of one load, one for each source.
pub(super) fn load_from(rows: &[Row]) -> Result<Load> {
    let row = &rows[0];
    let count = |column: &str| row.int(column) as u64;
    Ok(Load {
        id: row.int("id"),
        entry: row.text("entry"),
        table: row.text("table_name"),
        mode: mode_from(row)?,
        state: state_from(row)?,
        note: row.optional_text("note"),
        started_by: row.text("started_by"),
        started_at: row.text("started_at"),
        committed_by: row.optional_text("committed_by"),
        committed_at: row.optional_text("committed_at"),
        counts: Counts {
            read: count("rows_read"),
            staged: count("rows_staged"),
            rejected: count("rows_rejected"),
            skipped: count("records_skipped"),
        },
        effect: Effect {
            inserted: count("rows_inserted"),
            updated: count("rows_updated"),
            removed: count("rows_removed"),
        },
        stage_ms: count("stage_ms"),
        commit_ms: count("commit_ms"),
        supersedes: row.optional_int("supersedes"),
        mends: row.optional_int("mends"),
        sources: rows.iter().map(source_from).collect::<Result<_>>()?,
        delivery: row.text("delivery"),
        is_by_values: is_set(row, "is_by_values"),
        entry_hash: row.optional_text("entry_hash"),
        edited_hash: row.optional_text("edited_hash"),
        shown_holds: stored::read_holds(row.optional_text("shown_holds"))?,
        commit_number: row.optional_int("commit_number"),
        is_in_order: is_set(row, "is_in_order"),
        is_hook_due: is_set(row, "is_hook_due"),
    })
}

pub(super) fn commit_from(row: &Row) -> Result<Commit> {
    Ok(Commit {
        load: row.int("id"),
        number: row.int("commit_number"),
        delivery: row.text("delivery"),
        mode: mode_from(row)?,
        is_by_values: is_set(row, "is_by_values"),
        is_in_order: is_set(row, "is_in_order"),
        supersedes: row.optional_int("supersedes"),
        mends: row.optional_int("mends"),
        removed: row.int("rows_removed") as u64,
    })
}

pub(super) fn namesake_from(row: &Row) -> Result<Namesake> {
    Ok(Namesake {
        load: row.int("load_id"),
        name: row.text("name"),
        inside: stored::read_inside(row.optional_text("inside"))?,
        is_archived: row.optional_text("archive_path").is_some(),
    })
}

/// Names are found by a hash, so that any length can be indexed and no collation matters.
pub(super) fn name_key(name: &str) -> String {
    short_hash(&names::identity(name))
}

fn source_from(row: &Row) -> Result<LoadSource> {
    Ok(LoadSource {
        name: row.text("name"),
        inside: stored::read_inside(row.optional_text("inside"))?,
        hash: row.text("hash"),
        stamp: stored::read_stamp(&row.text("stamp"))?,
        is_loaded: is_set(row, "is_loaded"),
        is_kept: is_set(row, "is_kept"),
        archive_path: row.optional_text("archive_path"),
        is_pending: is_set(row, "is_pending"),
    })
}

fn flag(is_set: bool) -> Datum {
    Datum::Int(is_set.into())
}

fn is_set(row: &Row, column: &str) -> bool {
    row.int(column) == 1
}

fn mode_word(mode: Mode) -> &'static str {
    match mode {
        Mode::Append => "append",
        Mode::Replace => "replace",
        Mode::Merge => "merge",
        Mode::Recreate => "recreate",
    }
}

fn mode_from(row: &Row) -> Result<Mode> {
    Ok(match row.text("mode").as_str() {
        "append" => Mode::Append,
        "replace" => Mode::Replace,
        "merge" => Mode::Merge,
        "recreate" => Mode::Recreate,
        other => refuse!("the ledger holds the unknown mode `{other}`"),
    })
}

fn state_from(row: &Row) -> Result<State> {
    Ok(match row.text("state").as_str() {
        "staging" => State::Staging,
        "staged" => State::Staged,
        "held" if is_set(row, "is_unstaged") => State::HeldUnstaged,
        "held" => State::Held,
        "committed" => State::Committed,
        "discarded" => State::Discarded,
        "failed" => State::Failed,
        "superseded" => State::Superseded,
        "undone" => State::Undone,
        other => refuse!("the ledger holds the unknown state `{other}`"),
    })
}
