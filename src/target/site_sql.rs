//! What every engine says when the site's own SQL oversteps.

use crate::error::Error;

pub(super) fn controls_the_transaction() -> Error {
    Error::Refused(
        "before_sql, after_sql and undo_sql run inside Landfall's transaction, \
         and cannot start or end one"
            .into(),
    )
}

pub(super) fn does_more_than_read() -> Error {
    Error::Refused("check_sql can only read: it cannot write, or start or end a transaction".into())
}
