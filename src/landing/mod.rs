//! The landing folder and the archive: what is in them, and how a file gets from one to the other.

pub mod archive;
mod folder;
mod stamp;

pub use folder::{Landed, Listing, list, markers, named, set_aside};
pub use stamp::Stamp;
