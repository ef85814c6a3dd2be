//! What a commit would do, and what stands in its way, for the operator to read first.

use super::holds::find_holds;
use super::outdated::outdated_holds;
use super::pending::{AsStaged, PendingCommit};
use super::position::WaitsFor;
use crate::control::{Entry, Mode};
use crate::error::Result;
use crate::ledger::{Detail, Load};
use crate::load::context::Context;
use crate::load::entries::{all_entries, entry_of};
use crate::load::policy::Hold;
use crate::plan::Correction;
use crate::target::Target;
use crate::target::change::Effect;
use crate::words::{count, plural};

/// How many of an entry's loads say what is usual for it.
const RECENT_LOADS: u64 = 10;
/// By how many percentage points a column must be emptier than last time to be worth a word.
const NOTABLY_EMPTIER: u64 = 50;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Review {
    pub load: Load,
    /// As the load used it.
    pub entry: Entry,
    /// Empty for a load that was never staged.
    pub detail: Detail,
    pub holds: Vec<Hold>,
    /// What the commit would do now, or did.
    pub effect: Effect,
    /// The statements by which the commit would add or widen columns.
    pub alterations: Vec<String>,
    /// How the file differs from the entry's recent ones.
    pub oddities: Vec<String>,
    pub corrections: Vec<Correction>,
}

impl Review {
    /// `replaces 1,204 rows with 1,310; 3 rejected`
    pub fn summary(&self) -> String {
        let Effect {
            inserted,
            updated,
            removed,
        } = self.effect;
        let mut summary = if self.load.mode == Mode::Merge {
            format!(
                "updates {} and inserts {}",
                plural(updated, "row"),
                count(inserted)
            )
        } else if removed > 0 {
            format!(
                "replaces {} with {}",
                plural(removed, "row"),
                count(inserted)
            )
        } else {
            format!("adds {}", plural(inserted, "row"))
        };
        if self.load.counts.rejected > 0 {
            summary += &format!("; {} rejected", count(self.load.counts.rejected));
        }
        summary
    }
}

/// It changes nothing, and takes no lock.
pub fn review(context: &Context, target: &mut dyn Target, id: i64) -> Result<Review> {
    let load = context.ledger.loads(target).get(id)?;
    let mut review = Review {
        effect: load.effect,
        load,
        ..Review::default()
    };
    let Some(detail) = context.ledger.loads(target).detail(id)? else {
        return Ok(review);
    };
    for source in review.load.loaded_sources() {
        review.corrections.extend(
            context
                .ledger
                .corrections(target)
                .of_content(&source.hash)?,
        );
    }
    let reading = AsStaged {
        entry: entry_of(&detail)?,
        detail,
    };
    if review.load.state.is_open() {
        look_ahead(context, target, &reading, &mut review)?;
        review.oddities = oddities(context, target, &review.load, &reading.detail)?;
    }
    Ok(Review {
        entry: reading.entry,
        detail: reading.detail,
        ..review
    })
}

/// Fills in what the commit would do, and its holds.
fn look_ahead(
    context: &Context,
    target: &mut dyn Target,
    reading: &AsStaged,
    review: &mut Review,
) -> Result<()> {
    let load = &review.load;
    let pending = PendingCommit::of(context, target, load.clone(), reading)?;
    if pending.still_fits() {
        let change = pending.change(target.dialect());
        review.effect = change.preview_effect(target, load.counts.staged)?;
        review.alterations = change.alterations()?;
    }
    let findings = find_holds(
        context,
        target,
        &pending,
        review.effect.removed,
        WaitsFor::AllFiles,
    )?;
    review.holds = findings.holds;
    let outdated = match all_entries(&context.config, target) {
        Ok(entries) => outdated_holds(context, target, &entries, load)?,
        Err(problem) => vec![Hold::Outdated(problem.to_string())],
    };
    review.holds.extend(outdated);
    Ok(())
}

fn oddities(
    context: &Context,
    target: &mut dyn Target,
    load: &Load,
    detail: &Detail,
) -> Result<Vec<String>> {
    if load.mends.is_some() {
        return Ok(Vec::new());
    }
    let mut recent = context
        .ledger
        .loads(target)
        .recent(&load.table, &load.entry, RECENT_LOADS)?;
    recent.retain(|other| other.counts.read > 0);
    let Some(last) = recent.last() else {
        return Ok(Vec::new());
    };

    let mut oddities = Vec::new();
    let mut sizes: Vec<u64> = recent.iter().map(|other| other.counts.read).collect();
    sizes.sort_unstable();
    let usual = sizes[sizes.len() / 2];
    let rows = load.counts.read;
    if rows * 2 < usual || rows > usual * 3 {
        let usual = count(usual);
        oddities.push(format!(
            "{} where recent files had about {usual}",
            plural(rows, "row")
        ));
    }

    let last_detail = context
        .ledger
        .loads(target)
        .detail(last.id)?
        .unwrap_or_default();
    for column in &detail.staging.columns {
        let name = &column.name;
        if let Some(now) = percent_empty(load, detail, name)
            && let Some(before) = percent_empty(last, &last_detail, name)
            && now >= before + NOTABLY_EMPTIER
        {
            oddities.push(format!(
                "{name} is {now}% empty; it was {before}% last time"
            ));
        }
    }
    Ok(oddities)
}

fn percent_empty(load: &Load, detail: &Detail, column: &str) -> Option<u64> {
    let nulls = detail.nulls.get(detail.staging.index_of(column)?)?;
    Some(nulls * 100 / load.counts.read.max(1))
}
