//! What waits: the files with their entries, the order in which they go, and the state of each.

mod assess;
mod folder;
mod item;
mod known;
mod listing;
mod look;
mod places;
mod queue;
mod request;
mod sequence;
mod sheets;

pub use assess::{Assessment, FileState, assess};
pub use folder::Folder;
pub use item::{Item, Status, Wait};
pub use listing::{list, named, trace_rejects};
pub use look::{Look, look_at_all};
pub use places::{is_source_of, items_of, source_of};

pub(super) use assess::assess_with;
pub(super) use known::KnownLoads;
pub(super) use listing::{entry_for, items_of_file, waiting_names};
pub(super) use places::{archive_path_of, source_for, unchanged_stamp};
pub(super) use queue::{Blockers, Job, Obstacle, queue};
pub(super) use request::Request;
pub(super) use sequence::timeline_of;
