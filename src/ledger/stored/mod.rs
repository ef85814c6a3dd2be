//! The JSON in the ledger's columns.
//!
//! These types are the stored format, and stand apart from the types that the program works with
//! so that those can change freely. A field may be added if older JSON reads well without it.
//! Any other change needs a new format version.

mod detail;
mod json;
mod layout;
mod question;
mod small;

pub(super) use detail::{read_detail, write_detail};
pub(super) use small::{
    read_holds, read_inside, read_stamp, write_holds, write_inside, write_stamp,
};
