//! JSON text to a stored record, and back.

use crate::error::{Error, Result};
use crate::target::Datum;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(super) fn read<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text)
        .map_err(|error| Error::Refused(format!("the ledger holds something unreadable: {error}")))
}

pub(super) fn write(record: &impl Serialize) -> Result<Datum> {
    match serde_json::to_string(record) {
        Ok(text) => Ok(Datum::Text(text)),
        Err(error) => Err(Error::Refused(format!(
            "the load cannot be recorded: {error}"
        ))),
    }
}
