//! What stands between a staged load and its commit, and what the commit would do.

use super::Session;
use crate::control::{Allowance, Entry, Mode, names};
use crate::convert::Question;
use crate::error::Result;
use crate::ledger::{Correction, Counts, Detail, Load, LoadSource, State, Which};
use crate::plan::{Table, TableName};
use crate::target::change::Effect;
use crate::words::{count, plural};

/// A table smaller than this may shrink by any share, unless the entry says otherwise.
const SMALL_TABLE: u64 = 100;

#[derive(Debug, Clone, PartialEq)]
pub enum Hold {
    Rejects(u64),
    Question(Question),
    Mismatch(String),
    Empty,
    Shrinks {
        from: u64,
        to: u64,
    },
    Duplicate {
        load: i64,
        file: String,
    },
    Resend {
        load: i64,
    },
    /// An earlier file of the entry is still open.
    Behind {
        file: String,
    },
    /// A later file of the entry has been committed.
    Stale {
        file: String,
    },
    /// Mended rejects and a reload of their load get in each other's way.
    Mends(String),
    /// Only staging it again can help.
    Outdated(String),
}

/// What the operator has agreed to.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Consent {
    /// They asked for this very load to be committed.
    pub reviewed: bool,
    pub rejects: bool,
    pub again: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Review {
    pub load: Load,
    pub detail: Detail,
    pub holds: Vec<Hold>,
    /// What the commit would do now, or did.
    pub effect: Effect,
    pub alterations: Vec<String>,
    /// How the file differs from the entry's recent ones.
    pub oddities: Vec<String>,
    pub corrections: Vec<Correction>,
}

/// A load's destination as it is now.
pub(super) struct Standing {
    pub name: TableName,
    pub table: Option<Table>,
    pub supersedes: Vec<i64>,
}

/// What would hold a file, as far as the file alone can tell.
pub fn content_holds(entry: &Entry, checked: &crate::plan::Checked) -> Vec<Hold> {
    Hold::of_content(
        entry,
        checked.counts,
        checked.question.as_ref(),
        checked.mismatch.as_slice(),
    )
}

impl Hold {
    pub(crate) fn of_content(
        entry: &Entry,
        counts: Counts,
        question: Option<&Question>,
        mismatches: &[String],
    ) -> Vec<Self> {
        let mut holds: Vec<Self> = question
            .cloned()
            .map(Self::Question)
            .into_iter()
            .chain(mismatches.iter().cloned().map(Self::Mismatch))
            .collect();
        holds.extend(
            (!entry
                .max_rejects
                .unwrap_or(Allowance::Rows(0))
                .allows(counts.rejected, counts.read))
            .then_some(Self::Rejects(counts.rejected)),
        );
        holds.extend(
            (entry.mode.replaces() && counts.staged == 0 && !entry.allow_empty)
                .then_some(Self::Empty),
        );
        holds
    }

    pub fn is_lifted_by(&self, consent: Consent) -> bool {
        match self {
            Self::Rejects(_) => consent.rejects,
            Self::Shrinks { .. } | Self::Behind { .. } | Self::Stale { .. } | Self::Mends(_) => {
                consent.reviewed
            }
            Self::Duplicate { .. } | Self::Resend { .. } => consent.again,
            Self::Question(_) | Self::Mismatch(_) | Self::Empty | Self::Outdated(_) => false,
        }
    }

    /// What lifts it, on the command line.
    pub fn advice(&self, load: i64) -> Option<String> {
        Some(match self {
            Self::Rejects(_) => {
                format!(
                    "`landfall errors {load}` lists them; `landfall commit {load} --accept-rejects` loads the rest"
                )
            }
            Self::Shrinks { .. } => {
                format!("`landfall commit {load}` goes ahead; max_shrink allows it for good")
            }
            Self::Behind { .. } | Self::Stale { .. } | Self::Mends(_) => {
                format!("`landfall commit {load}` goes ahead")
            }
            Self::Duplicate { .. } => "--again loads it all the same".into(),
            Self::Resend { load: earlier } => {
                format!(
                    "`landfall reload {earlier} --with FILE` takes that load's place; --again adds to it"
                )
            }
            _ => return None,
        })
    }
}

impl std::fmt::Display for Hold {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Rejects(rows) => write!(out, "{} rejected", count(*rows)),
            Self::Question(question) => question.fmt(out),
            Self::Mismatch(problem) | Self::Mends(problem) | Self::Outdated(problem) => out.write_str(problem),
            Self::Empty => {
                out.write_str("it has no rows to load and would leave the table empty; allow_empty = true allows that")
            }
            Self::Shrinks { from, to } => write!(out, "it would replace {} with {}", plural(*from, "row"), count(*to)),
            Self::Duplicate { load, file } => write!(out, "the same content was committed as {file} (load {load})"),
            Self::Resend { load } => write!(out, "a resend: this name was committed with other content as load {load}"),
            Self::Behind { file } => write!(out, "{file} comes first and is still open"),
            Self::Stale { file } => write!(out, "the later file {file} is already committed"),
        }
    }
}

impl Review {
    /// `replaces 1,204 rows with 1,310; 3 rejected`
    pub fn summary(&self) -> String {
        let (effect, rejected) = (self.effect, self.load.counts.rejected);
        let change = match self.load.mode {
            Mode::Merge => format!(
                "updates {} and inserts {}",
                plural(effect.updated, "row"),
                count(effect.inserted)
            ),
            _ if effect.removed > 0 => format!(
                "replaces {} with {}",
                plural(effect.removed, "row"),
                count(effect.inserted)
            ),
            _ => format!("adds {}", plural(effect.inserted, "row")),
        };
        if rejected > 0 {
            format!("{change}; {} rejected", count(rejected))
        } else {
            change
        }
    }
}

impl Session {
    pub fn review(&mut self, id: i64) -> Result<Review> {
        let (load, detail) = (self.ledger.load(id)?, self.ledger.detail(id)?);
        let (mut holds, mut effect, mut alterations) = (Vec::new(), load.effect, Vec::new());
        if load.state.is_open() {
            let standing = self.standing(&load, &detail)?;
            let change = self.change(
                &load,
                &detail,
                &standing.name,
                standing.table.as_ref(),
                &standing.supersedes,
            );
            if super::destination::still_fits(standing.table.as_ref(), &detail) {
                (effect, alterations) = (
                    change.preview_effect(&mut *self.ledger.target, load.counts.staged)?,
                    change.alterations()?,
                );
            }
            holds = self.holds(&load, &detail, &standing, effect.removed)?;
            holds.extend(self.changed_source(&load));
        }
        let oddities = self.oddities(&load, &detail)?;
        let corrections = load
            .loaded()
            .map(|source| self.ledger.corrections(&source.hash))
            .collect::<Result<Vec<_>>>()?
            .concat();
        Ok(Review {
            load,
            detail,
            holds,
            effect,
            alterations,
            oddities,
            corrections,
        })
    }

    pub(super) fn standing(&mut self, load: &Load, detail: &Detail) -> Result<Standing> {
        let name = self.ledger.target.resolve(&detail.entry.table)?;
        Ok(Standing {
            table: self.ledger.target.describe(&name)?,
            name,
            supersedes: self.superseded_by(load)?,
        })
    }

    pub(super) fn changed_source(&self, load: &Load) -> Option<Hold> {
        let source = load
            .sources
            .iter()
            .find(|source| self.unchanged(source).is_none())?;
        let what = if Self::source_of(&self.config, source).path.exists() {
            "changed"
        } else {
            "vanished"
        };
        Some(Hold::Outdated(format!(
            "{} {what} after it was staged",
            source.label()
        )))
    }

    /// All holds but that of a changed file. `replaced` is how many rows a replacement would remove.
    pub(super) fn holds(
        &mut self,
        load: &Load,
        detail: &Detail,
        standing: &Standing,
        replaced: u64,
    ) -> Result<Vec<Hold>> {
        let (entry, staged) = (&detail.entry, load.counts.staged);
        let mut holds = Hold::of_content(
            entry,
            load.counts,
            detail.question.as_ref(),
            &detail.mismatches,
        );
        if !super::destination::still_fits(standing.table.as_ref(), detail) {
            holds.push(Hold::Outdated(format!(
                "{} changed after the file was staged; stage it again",
                standing.name
            )));
        }
        let within =
            |allowance: Allowance| allowance.allows(replaced.saturating_sub(staged), replaced);
        if entry.mode.replaces()
            && staged > 0
            && !entry.max_shrink.map_or(
                replaced < SMALL_TABLE || within(Allowance::Percent(50.0)),
                within,
            )
        {
            holds.push(Hold::Shrinks {
                from: replaced,
                to: staged,
            });
        }
        let mut takes_a_place = false;
        if let Some(old) = load.supersedes {
            let old = self.ledger.load(old)?;
            takes_a_place = old.state == State::Committed;
            if standing.supersedes.len() > 1 && load.counts.rejected > 0 {
                holds.push(Hold::Mends(format!(
                    "it has rejects, and would remove the mended rejects of load {}",
                    old.id
                )));
            }
            holds.extend(
                self.obstacle_to_reload(&old, entry, standing.table.as_ref())?
                    .map(Hold::Outdated),
            );
        }
        if entry.mode == Mode::Append && entry.replace_by.is_empty() && staged > 0 {
            for source in load.loaded() {
                holds.extend(self.repetition(load, source, &standing.supersedes, takes_a_place)?);
            }
        }
        if load.supersedes.is_none() && (entry.mode != Mode::Append || load.mends.is_some()) {
            holds.extend(self.disorder(load)?);
        }
        Ok(holds)
    }

    fn repetition(
        &mut self,
        load: &Load,
        source: &LoadSource,
        supersedes: &[i64],
        takes_a_place: bool,
    ) -> Result<Option<Hold>> {
        let counts = |other: &Load| {
            other.state == State::Committed
                && other.table == load.table
                && other.counts.staged > 0
                && !supersedes.contains(&other.id)
        };
        if let Some(same) = self
            .ledger
            .loads(Which::Hashed(&source.hash))?
            .into_iter()
            .find(counts)
        {
            return Ok(Some(Hold::Duplicate {
                load: same.id,
                file: same.files(),
            }));
        }
        let container = names::base(&source.name);
        let is_dated = names::is_dated(source.own_name()) || load.mends.is_some();
        if takes_a_place || !(is_dated || names::is_dated(container)) {
            return Ok(None);
        }
        let is_same_delivery = |other: &LoadSource| match source.inside {
            Some(crate::source::Inside::Sheet(_)) => other.inside == source.inside,
            _ => {
                is_dated
                    || (other.inside == source.inside
                        && names::base(&other.name).eq_ignore_ascii_case(container))
            }
        };
        let named = self.ledger.loads(Which::Named(source.own_name()))?;
        let earlier = named
            .into_iter()
            .rfind(|other| counts(other) && other.loaded().any(is_same_delivery));
        Ok(earlier.map(|earlier| Hold::Resend { load: earlier.id }))
    }

    /// Old data must not overwrite new.
    fn disorder(&mut self, load: &Load) -> Result<Option<Hold>> {
        let committed = self.ledger.loads(Which::CommittedTo {
            table: &load.table,
            most: 20,
            entry: Some(&load.entry),
        })?;
        let last = committed.iter().rfind(|other| other.mends.is_none());
        if let Some(id) = load.mends {
            let mended = self.ledger.loads(Which::Id(id))?.pop();
            if let Some(state) = mended
                .as_ref()
                .map(|mended| mended.state)
                .filter(|state| *state != State::Committed)
            {
                return Ok(Some(Hold::Mends(format!(
                    "these are rejects of load {id}, which is {}",
                    state.name()
                ))));
            }
            let is_its_resend = |other: &Load| {
                mended.as_ref().is_some_and(|mended| {
                    mended.files() == other.files() && other.effect.removed > 0
                })
            };
            let overtakes = |other: &&Load| {
                other.id > id
                    && other.mends.is_none()
                    && (other.mode != Mode::Append || is_its_resend(other))
            };
            return Ok(committed.iter().rfind(overtakes).map(|later| Hold::Stale {
                file: later.files(),
            }));
        }
        let name = |load: &Load| {
            load.loaded().last().map_or(String::new(), |source| {
                crate::ledger::label(names::base(&source.name), source.inside.as_ref())
            })
        };
        let comes_before = |a: &Load, b: &Load| {
            names::natural_order(&name(a).to_lowercase(), &name(b).to_lowercase()).is_lt()
        };
        let open = self.ledger.loads(Which::OpenFor { table: &load.table })?;
        let is_waiting = |other: &&Load| {
            other.entry == load.entry
                && other
                    .sources
                    .iter()
                    .any(|source| Self::source_of(&self.config, source).path.exists())
        };
        let behind = open
            .iter()
            .filter(is_waiting)
            .find(|other| comes_before(other, load))
            .map(|other| Hold::Behind {
                file: other.files(),
            });
        Ok(behind.or(last
            .filter(|last| comes_before(load, last))
            .map(|last| Hold::Stale { file: last.files() })))
    }

    fn oddities(&mut self, load: &Load, detail: &Detail) -> Result<Vec<String>> {
        let mut recent = self.ledger.loads(Which::CommittedTo {
            table: &load.table,
            most: 10,
            entry: Some(&load.entry),
        })?;
        recent.retain(|other| other.id < load.id && other.mends.is_none() && other.counts.read > 0);
        let Some(last) = recent
            .last()
            .filter(|_| load.mends.is_none() && load.state.is_open())
        else {
            return Ok(Vec::new());
        };
        let mut sizes: Vec<u64> = recent.iter().map(|other| other.counts.read).collect();
        sizes.sort_unstable();
        let (usual, rows) = (sizes[sizes.len() / 2], load.counts.read);
        let mut oddities = Vec::new();
        if rows * 2 < usual || rows > usual * 3 {
            oddities.push(format!(
                "{} where recent files had about {}",
                plural(rows, "row"),
                count(usual)
            ));
        }
        let before = self.ledger.detail(last.id)?;
        for (column, nulls) in detail.staging.columns.iter().zip(&detail.nulls) {
            let was = before
                .staging
                .index_of(&column.name)
                .and_then(|index| before.nulls.get(index))
                .map(|nulls| nulls * 100 / last.counts.read);
            let is = nulls * 100 / rows.max(1);
            oddities.extend(
                was.filter(|was| is >= was + 50)
                    .map(|was| format!("{} is {is}% empty; it was {was}% last time", column.name)),
            );
        }
        Ok(oddities)
    }
}
