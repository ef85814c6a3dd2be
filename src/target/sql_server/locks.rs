//! Application locks, by which colleagues keep out of each other's way.

use super::link::Link;
use crate::error::{Error, Result};
use crate::target::row::Datum;

pub(super) const UNLOCK: &str = "EXEC sp_releaseapplock @Resource = @P1, @LockOwner = 'Session'";

/// How many digits of a hash name a lock.
const NAME_LENGTH: usize = 32;

/// What a lock lasts as long as.
#[derive(Clone, Copy)]
pub(super) enum Owner {
    /// Taken at once or not at all.
    Session,
    /// Waited for without a limit.
    Transaction,
}

/// Waits for the other transactions on `subject` to end.
pub(super) fn lock_transaction(link: &mut Link, subject: &str) -> Result<()> {
    let code = lock(link, &format!("transaction {subject}"), Owner::Transaction)?;
    if code < 0 {
        let problem = format!("no lock on {subject} (code {code})");
        return Err(Error::Unavailable(problem));
    }
    Ok(())
}

pub(super) fn claim(link: &mut Link, name: &str) -> Result<()> {
    // Babelfish 4.3 crashes at the sixth refused lock of a connection.
    if link.facts.is_babelfish && link.claims.was_refused && link.claims.held.is_empty() {
        link.disconnect();
    }
    link.reconnect()?;
    if link.claims.held.contains(name) {
        return Ok(());
    }
    if lock(link, name, Owner::Session)? < 0 {
        link.claims.was_refused = true;
        return Err(Error::Later("a colleague has it".into()));
    }
    link.claims.held.insert(name.to_owned());
    Ok(())
}

pub(super) fn release(link: &mut Link, name: &str) {
    if link.claims.held.remove(name) {
        link.clean_up(UNLOCK, &[resource(link, name)]);
    }
}

/// A failed lock is a negative return code, not an error.
pub(super) fn lock_statement(owner: Owner) -> String {
    let terms = match owner {
        Owner::Session => "@LockOwner = 'Session', @LockTimeout = 0",
        Owner::Transaction => "@LockOwner = 'Transaction', @LockTimeout = -1",
    };
    format!(
        "DECLARE @code int; \
         EXEC @code = sp_getapplock @Resource = @P1, @LockMode = 'Exclusive', {terms}; \
         SELECT @code"
    )
}

fn lock(link: &mut Link, name: &str, owner: Owner) -> Result<i64> {
    link.number(&lock_statement(owner), &[resource(link, name)])
}

/// It includes the database, because Babelfish shares locks between databases.
fn resource(link: &Link, name: &str) -> Datum {
    let hash = blake3::hash(format!("{} {name}", link.facts.database).as_bytes());
    Datum::Text(format!("landfall {}", &hash.to_hex()[..NAME_LENGTH]))
}
