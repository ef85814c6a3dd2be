//! Checks folders, connection, permissions and entries.

use super::Session;
use crate::config::Config;
use crate::control::{Lineage, Origin};
use crate::error::Result;
use crate::words::{list, plural};
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    pub ok: bool,
    pub message: String,
}

/// `session` is the attempt to connect.
pub fn examine(config: &Config, session: Result<Session>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut note = |found: std::result::Result<String, String>| {
        findings.push(Finding {
            ok: found.is_ok(),
            message: found.unwrap_or_else(|problem| problem),
        })
    };
    note(Ok(config.file.as_ref().map_or(
        "no landfall.toml, so the defaults hold and files are copied, not moved".into(),
        |file| format!("settings from {}", file.display()),
    )));
    let files = crate::landing::list(config).map_err(|problem| problem.to_string());
    note(files.map(|files| {
        format!(
            "{} holds {}",
            config.landing.display(),
            plural(files.len() as u64, "file")
        )
    }));
    for folder in [
        Some(&config.archive),
        (!config.keep_files).then_some(&config.landing),
    ]
    .into_iter()
    .flatten()
    {
        let nearest = folder
            .ancestors()
            .find(|folder| folder.exists())
            .unwrap_or(std::path::Path::new("."));
        note(
            tempfile::tempfile_in(nearest)
                .map(|_| format!("can write in {}", folder.display()))
                .map_err(|error| format!("cannot write in {}: {error}", folder.display())),
        );
    }
    let examined =
        session.and_then(|mut session| {
            note(Ok(format!(
                "connected to {}",
                crate::target::label(&config.target)
            )));
            let entries = session.entries()?;
            note(Ok(format!(
                "{} valid",
                match entries.all().len() {
                    1 => "1 entry is".into(),
                    count => format!("{count} entries are"),
                }
            )));
            let mut tables = Vec::new();
            for entry in entries
                .all()
                .iter()
                .filter(|entry| entry.origin != Origin::ExistingTable)
            {
                let destination = session
                    .destination(entry)
                    .inspect_err(|problem| note(Err(format!("entry {}: {problem}", entry.name()))));
                let Ok(destination) = destination else {
                    continue;
                };
                if let Some(table) = destination.table.as_ref().filter(|_| {
                    entry.mode != crate::control::Mode::Recreate && !entry.add_new_columns
                }) {
                    let names = entry
                        .columns
                        .iter()
                        .filter(|column| !column.optional)
                        .flat_map(|column| column.names());
                    let lacking = list(names.filter(|name| {
                        table.column(name).is_none()
                            && Lineage::ALL.iter().all(|lineage| lineage.column() != name)
                    }));
                    (!lacking.is_empty()).then(|| {
                        note(Err(format!(
                            "entry {}: {} has no column {lacking}",
                            entry.name(),
                            table.name
                        )))
                    });
                }
                tables.extend((!tables.contains(&destination.name)).then_some(destination.name));
            }
            session.ledger.target.diagnose(&tables)
        });
    match examined {
        Ok(found) => found.into_iter().for_each(|found| {
            note(if found.ok {
                Ok(found.message)
            } else {
                Err(found.message)
            })
        }),
        Err(problem) => note(Err(problem.to_string())),
    }
    findings
}
