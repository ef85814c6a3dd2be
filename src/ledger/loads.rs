//! Reads and writes loads and their sources.

use super::tables::{load_columns, source_columns};
use super::{Counts, Detail, Ledger, Load, LoadSource, State, from_json, placeholders, to_json};
use crate::error::{Error, Result};
use crate::target::change::Effect;
use crate::target::{Datum, Row, joined};
use base64::{Engine, prelude::BASE64_STANDARD};
use roaring::RoaringTreemap;

#[derive(Debug, Clone, Copy)]
pub enum Which<'a> {
    Id(i64),
    Newest(u64),
    /// Not one that was started ahead of its turn and given up.
    NewestBy(&'a str),
    /// Those that are being staged or wait for the operator, and those not yet archived.
    Unfinished,
    /// Those with a source of this own name, in any case and gzipped or not.
    Named(&'a str),
    Hashed(&'a str),
    OpenFor {
        table: &'a str,
    },
    /// The newest that are committed.
    CommittedTo {
        table: &'a str,
        most: u64,
        entry: Option<&'a str>,
    },
    Mending(i64),
}

impl Ledger {
    /// Oldest first.
    pub fn loads(&mut self, which: Which) -> Result<Vec<Load>> {
        let (loads, sources, dialect) = (
            self.target.own("loads"),
            self.target.own("sources"),
            self.target.dialect(),
        );
        let newest = |condition: &str, most| {
            format!(
                "SELECT id FROM {loads} WHERE {condition} ORDER BY id DESC {}",
                dialect.first_rows(most)
            )
        };
        let with_source =
            |condition: &str| format!("SELECT load_id AS id FROM {sources} WHERE {condition}");
        let (ids, parameter): (String, Option<Datum>) = match which {
            Which::Id(id) => (
                format!("SELECT id FROM {loads} WHERE id = @P1"),
                Some(id.into()),
            ),
            Which::Newest(most) => (newest("1 = 1", most), None),
            Which::NewestBy(who) => (
                newest(
                    "started_by = @P1 AND (state <> 'discarded' OR detail IS NOT NULL)",
                    1,
                ),
                Some(who.into()),
            ),
            Which::Unfinished => (
                format!(
                    "SELECT id FROM {loads} WHERE state IN ('staging', 'staged', 'held') UNION {}",
                    with_source("is_pending = 1")
                ),
                None,
            ),
            Which::Named(name) => (
                with_source("name_key = @P1"),
                Some(Datum::Text(name_key(name))),
            ),
            Which::Hashed(hash) => (with_source("hash = @P1"), Some(hash.into())),
            Which::OpenFor { table } => (
                format!(
                    "SELECT id FROM {loads} WHERE state IN ('staged', 'held') AND table_name = @P1"
                ),
                Some(table.into()),
            ),
            Which::CommittedTo {
                table,
                most,
                entry: None,
            } => (
                newest("state = 'committed' AND table_name = @P1", most),
                Some(table.into()),
            ),
            Which::CommittedTo {
                table,
                most,
                entry: Some(_),
            } => (
                newest(
                    "state = 'committed' AND table_name = @P1 AND entry = @P2",
                    most,
                ),
                Some(table.into()),
            ),
            Which::Mending(id) => (
                format!("SELECT id FROM {loads} WHERE mends = @P1"),
                Some(id.into()),
            ),
        };
        let columns = load_columns()
            .map(|name| format!("l.{name}"))
            .chain(source_columns().map(|name| format!("s.{name}")));
        let sql = format!(
            "SELECT l.id, {} FROM {loads} l JOIN {sources} s ON s.load_id = l.id WHERE l.id IN (SELECT id FROM ({ids}) chosen) ORDER BY l.id, s.part",
            joined(columns, ", ", |name| name)
        );
        let entry = if let Which::CommittedTo { entry, .. } = which {
            entry
        } else {
            None
        };
        let rows = self.rows(
            &sql,
            &parameter
                .into_iter()
                .chain(entry.map(Datum::from))
                .collect::<Vec<_>>(),
        )?;
        rows.chunk_by(|a, b| a.datum(0) == b.datum(0))
            .map(load_of)
            .collect()
    }

    pub fn load(&mut self, id: i64) -> Result<Load> {
        self.loads(Which::Id(id))?
            .pop()
            .ok_or_else(|| Error::Refused(format!("there is no load {id}")))
    }

    pub fn detail(&mut self, id: i64) -> Result<Detail> {
        let rows = self.rows(
            &format!(
                "SELECT detail FROM {} WHERE id = @P1",
                self.target.own("loads")
            ),
            &[id.into()],
        )?;
        Ok(rows
            .first()
            .map(|row| from_json::<Option<Detail>>(row, 0))
            .transpose()?
            .flatten()
            .unwrap_or_default())
    }

    /// Records a new load and gives it its number. Call it in a transaction.
    pub fn add(&mut self, load: &mut Load) -> Result<()> {
        let values = load_values(load);
        let sql = self.target.dialect().insert_returning_id(
            &self.target.own("loads"),
            &joined(load_columns(), ", ", String::from),
            &placeholders(values.len()),
        );
        load.id = self.target.number(&sql, &values)?;
        for (part, source) in load.sources.iter().enumerate() {
            let (values, columns) = (
                source_values(load.id, part, source),
                joined(source_columns(), ", ", String::from),
            );
            self.target.execute(
                &format!(
                    "INSERT INTO {} ({columns}) VALUES ({})",
                    self.target.own("sources"),
                    placeholders(values.len())
                ),
                &values,
            )?;
        }
        Ok(())
    }

    /// Writes a load's state and counts, and `detail` if given.
    pub fn save(&mut self, load: &Load, detail: Option<&Detail>) -> Result<()> {
        let mut values = load_values(load);
        values.extend(detail.map(to_json));
        let assignments = assignments(load_columns().chain(detail.map(|_| "detail")));
        values.push(load.id.into());
        self.target
            .execute(
                &format!(
                    "UPDATE {} SET {assignments} WHERE id = @P{}",
                    self.target.own("loads"),
                    values.len()
                ),
                &values,
            )
            .map(drop)
    }

    pub fn save_note(&mut self, load: &Load) -> Result<()> {
        let Some(note) = &load.note else {
            return Ok(());
        };
        self.target
            .execute(
                &format!(
                    "UPDATE {} SET note = @P1 WHERE id = @P2",
                    self.target.own("loads")
                ),
                &[note.as_str().into(), load.id.into()],
            )
            .map(drop)
    }

    pub fn save_sources(&mut self, load: &Load) -> Result<()> {
        let sql = format!(
            "UPDATE {} SET {} WHERE load_id = @P1 AND part = @P2",
            self.target.own("sources"),
            assignments(source_columns())
        );
        load.sources
            .iter()
            .enumerate()
            .try_for_each(|(part, source)| {
                self.target
                    .execute(&sql, &source_values(load.id, part, source))
                    .map(drop)
            })
    }

    /// Keeps the places of all rejected records, which the error table may list only in part.
    pub fn save_rejected(&mut self, load: i64, places: &RoaringTreemap) -> Result<()> {
        let mut bytes = Vec::new();
        places
            .serialize_into(&mut bytes)
            .map_err(|error| Error::Refused(error.to_string()))?;
        let sql = format!(
            "UPDATE {} SET rejected_lines = @P2 WHERE load_id = @P1 AND part = 0",
            self.target.own("sources")
        );
        self.target
            .execute(
                &sql,
                &[load.into(), Datum::Text(BASE64_STANDARD.encode(bytes))],
            )
            .map(drop)
    }

    pub fn rejected(&mut self, load: i64) -> Result<RoaringTreemap> {
        let rows = self.rows(
            &format!(
                "SELECT rejected_lines FROM {} WHERE load_id = @P1 AND part = 0",
                self.target.own("sources")
            ),
            &[load.into()],
        )?;
        let Some(text) = rows.first().and_then(|row| row.optional_text(0)) else {
            return Ok(RoaringTreemap::new());
        };
        let places = BASE64_STANDARD
            .decode(text)
            .ok()
            .and_then(|bytes| RoaringTreemap::deserialize_from(&bytes[..]).ok());
        places.ok_or_else(|| {
            Error::Refused(format!(
                "the ledger's list of the rejects of load {load} is unreadable"
            ))
        })
    }
}

/// Names are found by a hash, so that any length can be indexed and no collation matters.
fn name_key(name: &str) -> String {
    blake3::hash(
        crate::control::names::without_gzip(name)
            .to_lowercase()
            .as_bytes(),
    )
    .to_hex()[..24]
        .to_owned()
}

fn assignments<'a>(columns: impl Iterator<Item = &'a str>) -> String {
    joined(columns.enumerate(), ", ", |(index, name)| {
        format!("{name} = @P{}", index + 1)
    })
}

fn load_values(load: &Load) -> Vec<Datum> {
    let (counts, effect) = (load.counts, load.effect);
    let texts = [
        Some(&*load.entry),
        Some(&load.table),
        Some(load.mode.name()),
        Some(load.state.name()),
        load.note.as_deref(),
    ];
    let people = [
        Some(&*load.started_by),
        Some(&load.started_at),
        load.committed_by.as_deref(),
        load.committed_at.as_deref(),
    ];
    let numbers = [
        counts.read,
        counts.staged,
        counts.rejected,
        counts.skipped,
        effect.inserted,
        effect.updated,
        effect.removed,
        load.stage_ms,
        load.commit_ms,
    ];
    texts
        .into_iter()
        .chain(people)
        .map(Datum::from)
        .chain(numbers.map(Datum::from))
        .chain([load.supersedes, load.mends].map(Datum::from))
        .collect()
}

fn source_values(load: i64, part: usize, source: &LoadSource) -> Vec<Datum> {
    vec![
        load.into(),
        (part as u64).into(),
        source.name.as_str().into(),
        source.inside.as_ref().map_or(Datum::Null, to_json),
        Datum::Text(name_key(source.own_name())),
        source.stamp.size.into(),
        source.hash.as_str().into(),
        to_json(&source.stamp),
        i64::from(source.is_loaded).into(),
        i64::from(source.is_kept).into(),
        source.archive_path.as_deref().into(),
        i64::from(source.is_pending).into(),
    ]
}

fn load_of(rows: &[Row]) -> Result<Load> {
    let row = &rows[0];
    let number = |index| row.int(index) as u64;
    let source = |row: &Row| {
        Ok(LoadSource {
            name: row.text(23),
            inside: from_json(row, 24)?,
            hash: row.text(27),
            stamp: from_json(row, 28)?,
            is_loaded: row.int(29) == 1,
            is_kept: row.int(30) == 1,
            archive_path: row.optional_text(31),
            is_pending: row.int(32) == 1,
        })
    };
    let words = Row::new(
        Default::default(),
        vec![to_json(&row.text(3)), to_json(&row.text(4))],
    );
    Ok(Load {
        id: row.int(0),
        entry: row.text(1),
        table: row.text(2),
        mode: from_json(&words, 0)?,
        state: from_json::<State>(&words, 1)?,
        note: row.optional_text(5),
        started_by: row.text(6),
        started_at: row.text(7),
        committed_by: row.optional_text(8),
        committed_at: row.optional_text(9),
        counts: Counts {
            read: number(10),
            staged: number(11),
            rejected: number(12),
            skipped: number(13),
        },
        effect: Effect {
            inserted: number(14),
            updated: number(15),
            removed: number(16),
        },
        stage_ms: number(17),
        commit_ms: number(18),
        supersedes: row.optional_int(19),
        mends: row.optional_int(20),
        sources: rows.iter().map(source).collect::<Result<_>>()?,
    })
}
