//! The columns `sources.inside`, `sources.stamp` and `loads.shown_holds`.

use super::json;
use crate::error::Result;
use crate::landing::Stamp;
use crate::ledger::records::ShownHold;
use crate::source::Inside;
use crate::target::Datum;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredInside {
    Member(String),
    Sheet(String),
}

#[derive(Serialize, Deserialize)]
struct StoredStamp {
    size: u64,
    modified: u64,
    changed: u64,
    identity: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredHold {
    kind: String,
    about: String,
}

pub fn write_inside(inside: Option<&Inside>) -> Result<Datum> {
    match inside.cloned() {
        None => Ok(Datum::Null),
        Some(Inside::Member(name)) => json::write(&StoredInside::Member(name)),
        Some(Inside::Sheet(name)) => json::write(&StoredInside::Sheet(name)),
    }
}

pub fn read_inside(text: Option<String>) -> Result<Option<Inside>> {
    let Some(text) = text else {
        return Ok(None);
    };
    Ok(Some(match json::read(&text)? {
        StoredInside::Member(name) => Inside::Member(name),
        StoredInside::Sheet(name) => Inside::Sheet(name),
    }))
}

pub fn write_stamp(stamp: Stamp) -> Result<Datum> {
    json::write(&StoredStamp {
        size: stamp.size,
        modified: stamp.modified,
        changed: stamp.changed,
        identity: stamp.identity,
    })
}

pub fn read_stamp(text: &str) -> Result<Stamp> {
    let stored: StoredStamp = json::read(text)?;
    Ok(Stamp {
        size: stored.size,
        modified: stored.modified,
        changed: stored.changed,
        identity: stored.identity,
    })
}

pub fn write_holds(holds: &[ShownHold]) -> Result<Datum> {
    if holds.is_empty() {
        return Ok(Datum::Null);
    }
    let stored = holds.iter().map(|hold| StoredHold {
        kind: hold.kind.clone(),
        about: hold.about.clone(),
    });
    json::write(&Vec::from_iter(stored))
}

pub fn read_holds(text: Option<String>) -> Result<Vec<ShownHold>> {
    let Some(text) = text else {
        return Ok(Vec::new());
    };
    let stored: Vec<StoredHold> = json::read(&text)?;
    let holds = stored.into_iter().map(|hold| ShownHold {
        kind: hold.kind,
        about: hold.about,
    });
    Ok(holds.collect())
}
