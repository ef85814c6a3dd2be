//! The life of a file: it waits, is staged, reviewed, committed and archived.
//!
//! Both faces go through [`Loader`]. This module knows no terminal, no SQL and no engine.

mod archive;
mod claims;
mod closing;
mod code_page;
mod commit;
mod context;
mod destination;
pub mod doctor;
mod drafts;
mod entries;
mod export;
mod inbox;
mod loader;
mod policy;
mod prune;
mod retry;
mod run;
mod stage;
mod statements;
mod watcher;

pub use crate::target::{
    Access, PASSWORD_VARIABLE, check_for_saving, label as database_label, login_without_password,
};
pub use commit::{Goal, Review, Undone};
pub use destination::{unknown_destination, widening};
pub use drafts::{Drafted, draft, start_of_draft};
pub use entries::{file_entries, fingerprint, refuse_slips};
pub use inbox::{
    Assessment, FileState, Folder, Item, Look, Status, Wait, assess, is_source_of, items_of, list,
    look_at_all, named, source_of, trace_rejects,
};
pub use loader::{CellCorrection, Loader};
pub use policy::content::content_holds;
pub use policy::{Consent, Hold};
pub use prune::Pruned;
pub use run::{Outcome, Report};
pub use statements::{StatementGroup, checks_that_need_staging, setup_statements, statements};
pub use watcher::Watcher;
