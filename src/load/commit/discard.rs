//! Drops a load that the operator does not want.

use super::decide::require_open;
use crate::error::Result;
use crate::ledger::{Load, State};
use crate::load::claims::Claims;
use crate::load::closing::retire;
use crate::load::context::Context;
use crate::target::{Target, Transaction};

pub fn discard(context: &Context, target: &mut dyn Target, id: i64) -> Result<Load> {
    let load = context.ledger.loads(target).get(id)?;
    let mut claims = Claims::default();
    let claimed = claims.take_sources(target, &load);
    let discarded = claimed.and_then(|()| discard_claimed(context, target, &load));
    claims.release_all(target);
    discarded
}

fn discard_claimed(context: &Context, target: &mut dyn Target, listed: &Load) -> Result<Load> {
    let mut transaction = Transaction::begin(target, &listed.table)?;
    let mut load = context.ledger.loads(transaction.target()).get(listed.id)?;
    if load.state != State::HeldUnstaged {
        require_open(&load)?;
    }
    retire(&mut transaction, &mut load, &format!("by {}", context.who))?;
    transaction.commit()?;
    Ok(load)
}
