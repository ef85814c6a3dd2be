//! The life of a file: survey, plan, stage, review, commit, archive. Knows no terminal and no SQL.

mod ahead;
mod archive;
mod commit;
mod destination;
pub mod doctor;
mod drafts;
mod export;
mod findings;
mod hooks;
mod item;
mod jobs;
mod rejects;
mod reload;
mod report;
mod review;
mod run;
mod session;
mod stage;
mod state;
mod statements;
mod watcher;
mod write;

pub use crate::plan::{Checked, Destination, Failed, Plan, Planned, check, measure, view};
pub use destination::{unknown_destination, widening};
pub use drafts::draft_unmatched;
pub use export::export_errors;
pub use item::{Item, Status};
pub use report::{Outcome, Report};
pub use review::{Consent, Hold, Review, content_holds};
pub use run::Goal;
pub use session::Session;
pub use stage::{Request, fingerprint};
pub use state::{FileState, Look};
pub use statements::statements;
pub use watcher::{Folder, Watcher};

pub use crate::target::sql_server::{PASSWORD_VARIABLE, check_for_saving};
pub use crate::target::{Access, label as database_label};

pub fn login_without_password(database: &crate::config::Database) -> Option<String> {
    let crate::config::Database::SqlServer(connection) = database else {
        return None;
    };
    let address = crate::target::sql_server::Address::parse(connection).ok()?;
    address.lacks_password_for().map(String::from)
}
