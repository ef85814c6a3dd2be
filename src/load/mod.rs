//! The life of a file: survey, plan, stage, review, commit, archive. Knows no terminal and no SQL.

mod archive;
mod block;
mod check;
mod commit;
pub mod doctor;
mod error_log;
mod export;
mod findings;
mod hooks;
mod item;
mod jobs;
mod plan;
mod reload;
mod report;
mod review;
mod run;
mod scan;
mod session;
mod stage;
mod state;
mod statements;
pub mod view;
mod watcher;

pub use check::{Checked, check, measure};
pub use export::export_errors;
pub use item::{Item, Status};
pub use plan::{Destination, Failed, Plan, Planned};
pub use report::{Outcome, Report};
pub use review::{Consent, Hold, Review};
pub use run::Goal;
pub use session::Session;
pub use stage::Request;
pub use state::{FileState, Look};
pub use statements::statements;
pub use watcher::{Folder, Watcher};
