//! The holds on a staged load whose files or entry are no longer what was staged.

use crate::config::Config;
use crate::control::{Entries, Several};
use crate::error::Result;
use crate::ledger::Load;
use crate::load::context::Context;
use crate::load::entries::fingerprint;
use crate::load::inbox::{
    self, KnownLoads, Status, Wait, is_source_of, source_of, unchanged_stamp,
};
use crate::load::policy::Hold;
use crate::target::Target;

/// For a load that was staged some time ago.
pub fn outdated_holds(
    context: &Context,
    target: &mut dyn Target,
    entries: &Entries,
    load: &Load,
) -> Result<Vec<Hold>> {
    let mut holds = Vec::from_iter(changed_source(&context.config, load));
    holds.extend(changed_entry(entries, load));
    holds.extend(missed_part(context, target, entries, load)?);
    Ok(holds)
}

pub fn changed_source(config: &Config, load: &Load) -> Option<Hold> {
    let mut sources = load.sources.iter();
    let source = sources.find(|source| unchanged_stamp(config, source).is_none())?;
    let is_there = source_of(config, source).path.exists();
    let what = if is_there { "changed" } else { "vanished" };
    let file = source.label();
    Some(Hold::Outdated(format!("{file} {what} after it was staged")))
}

fn changed_entry(entries: &Entries, load: &Load) -> Option<Hold> {
    let name = &load.entry;
    // Its name finds it quickly, unless an edit for this load alone changed the name.
    let named = entries.all().iter().filter(|entry| entry.name() == name);
    let mut candidates = named.chain(entries.all());
    // The upgrade from format 1 cannot always tell which entry was saved.
    if load.entry_hash.is_none() || candidates.any(|entry| load.was_read_by(&fingerprint(entry))) {
        return None;
    }
    Some(Hold::Outdated(format!(
        "entry {name} changed after the file was staged; stage it again"
    )))
}

/// Under `when_several = "together"`, a part that has come since, or is on its way.
fn missed_part(
    context: &Context,
    target: &mut dyn Target,
    entries: &Entries,
    load: &Load,
) -> Result<Option<Hold>> {
    let config = &context.config;
    let mut its_entries = entries
        .all()
        .iter()
        .filter(|entry| entry.name() == load.entry);
    let has_parts = its_entries.any(|entry| entry.when_several == Several::Together);
    if !has_parts || load.origin().is_some() || !config.landing.is_dir() {
        return Ok(None);
    }
    let mut parts = inbox::list(config, entries)?;
    parts.retain(|item| {
        let entry = item.ordered_entry();
        entry.is_some_and(|entry| load.was_read_by(&fingerprint(entry)))
    });
    // The parts of a load from elsewhere are not in the landing folder.
    let (own, mut others): (Vec<_>, Vec<_>) = parts.into_iter().partition(|item| {
        let mut sources = load.sources.iter();
        sources.any(|source| is_source_of(config, source, item))
    });
    let Some(own) = own.first() else {
        return Ok(None);
    };

    let loads = context
        .ledger
        .loads(target)
        .of_waiting_files(config.keep_files)?;
    let known = KnownLoads::new(config, &loads);
    others.retain(|item| !known.is_done(item));
    let part = match (&own.status, others.first()) {
        (Status::Arriving(Wait::Transfer(name)), _) => name.clone(),
        (_, Some(other)) => other.label(),
        (_, None) => return Ok(None),
    };
    Ok(Some(Hold::Outdated(format!(
        "{part} came after the other parts were staged; stage them again"
    ))))
}
