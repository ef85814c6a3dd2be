//! Checks folders, connection, permissions and entries.

use super::destination::kept_table;
use super::loader::Loader;
use crate::config::Config;
use crate::control::{Entry, Lineage, Origin};
use crate::error::Result;
use crate::plan::Table;
use crate::words::{list, plural};
use crate::{landing, target};
use std::path::Path;

pub use crate::target::Finding;

/// `loader` is the attempt to connect.
pub fn examine(config: &Config, loader: Result<Loader>) -> Vec<Finding> {
    let mut findings = vec![
        settings(config),
        landing_folder(config),
        writable(&config.archive),
    ];
    if !config.keep_files {
        findings.push(writable(&config.landing));
    }
    let examined = loader.and_then(|mut loader| examine_database(&mut loader, &mut findings));
    if let Err(error) = examined {
        findings.push(problem(error.to_string()));
    }
    findings
}

fn settings(config: &Config) -> Finding {
    match &config.file {
        Some(file) => fine(format!("settings from {}", file.display())),
        None => {
            fine("no landfall.toml, so the defaults hold and files are copied, not moved".into())
        }
    }
}

fn landing_folder(config: &Config) -> Finding {
    match landing::list(config) {
        Ok(listing) => {
            let files = plural(listing.files.len() as u64, "file");
            fine(format!("{} holds {files}", config.landing.display()))
        }
        Err(error) => problem(error.to_string()),
    }
}

/// A folder that is not there yet can be made if its nearest parent can be written.
fn writable(folder: &Path) -> Finding {
    let nearest = folder.ancestors().find(|folder| folder.exists());
    match tempfile::tempfile_in(nearest.unwrap_or(Path::new("."))) {
        Ok(_) => fine(format!("can write in {}", folder.display())),
        Err(error) => problem(format!("cannot write in {}: {error}", folder.display())),
    }
}

fn examine_database(loader: &mut Loader, findings: &mut Vec<Finding>) -> Result<()> {
    let database = target::label(&loader.config().target);
    findings.push(fine(format!("connected to {database}")));

    let entries = loader.entries()?;
    findings.push(fine(match entries.all().len() {
        1 => "1 entry is valid".into(),
        count => format!("{count} entries are valid"),
    }));
    for slip in entries.slips() {
        findings.push(problem(slip.problem.clone()));
    }

    let mut tables = Vec::new();
    for entry in entries.all() {
        if entry.origin == Origin::ExistingTable {
            continue;
        }
        match loader.destination(entry) {
            Ok(destination) => {
                if let Some(finding) = missing_columns(entry, destination.table.as_ref()) {
                    findings.push(finding);
                }
                if !tables.contains(&destination.name) {
                    tables.push(destination.name);
                }
            }
            Err(error) => findings.push(problem(format!("entry {}: {error}", entry.name()))),
        }
    }
    findings.extend(loader.diagnose(&tables)?);
    Ok(())
}

/// The columns that every load of `entry` would miss in its table.
fn missing_columns(entry: &Entry, table: Option<&Table>) -> Option<Finding> {
    let table = kept_table(table, entry)?;
    let is_lineage = |name: &str| Lineage::ALL.iter().any(|lineage| lineage.column() == name);
    let required = entry.columns.iter().filter(|column| !column.optional);
    let mut missing: Vec<String> = required.flat_map(|column| column.names()).collect();
    missing.retain(|name| table.column(name).is_none() && !is_lineage(name));
    if missing.is_empty() || entry.add_new_columns {
        return None;
    }
    let missing = list(missing);
    Some(problem(format!(
        "entry {}: {} has no column {missing}",
        entry.name(),
        table.name
    )))
}

fn fine(message: String) -> Finding {
    Finding { ok: true, message }
}

fn problem(message: String) -> Finding {
    Finding { ok: false, message }
}
