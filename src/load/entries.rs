//! Gathers the entries from the control file and the database, and relates them to stored loads.

use crate::config::{Config, ControlTable, ExistingTables, Section};
use crate::control::{self, ControlFile, Entries, Entry, Match, Origin, names};
use crate::error::{Error, Result};
use crate::ledger::{Detail, EntryOptions};
use crate::plan::TableName;
use crate::target::{Target, control_table};
use crate::words::list;

/// The control file's entries alone, for when there is no database.
pub fn file_entries(config: &Config) -> Result<Entries> {
    Entries::new(
        control::file::read(&config.control)?,
        Vec::new(),
        Vec::new(),
    )
}

/// Fails if any entry has a slip. It is asked last, when the other feeds have had their turn.
pub fn refuse_slips(entries: &Entries) -> Result<()> {
    if entries.slips().is_empty() {
        return Ok(());
    }
    let problems = entries.slips().iter().map(|slip| &slip.problem);
    Err(Error::Setup(list(problems)))
}

pub(super) fn all_entries(config: &Config, target: &mut dyn Target) -> Result<Entries> {
    let own = control::file::read(&config.control)?;
    let found = database_entries(config, target)?;
    Entries::new(own, found.entries, found.slips)
}

/// The control table's entries, and those of existing tables.
pub(super) fn database_entries(config: &Config, target: &mut dyn Target) -> Result<ControlFile> {
    let mut found = ControlFile::default();
    if let Some(section) = &config.control_table {
        found = control_table_entries(section, target)?;
    }
    if let Some(section) = &config.existing_tables {
        found
            .entries
            .extend(existing_table_entries(config, section, target)?);
    }
    Ok(found)
}

/// The versions that the control table has.
pub(super) fn versions(config: &Config, target: &mut dyn Target) -> Result<Vec<String>> {
    let Some(section) = &config.control_table else {
        return Ok(Vec::new());
    };
    let rows = control_table::read(target, &section.own)?;
    let mut versions: Vec<String> = rows.into_iter().map(|(version, _)| version).collect();
    versions.sort_by(|a, b| names::natural_order(a, b));
    versions.dedup();
    Ok(versions)
}

/// The entry as a load used it.
pub(super) fn entry_of(detail: &Detail) -> Result<Entry> {
    Entry::from_options(&detail.entry.0).map_err(|problem| {
        Error::Refused(format!(
            "its entry cannot be read ({problem}); it was staged by a newer Landfall"
        ))
    })
}

/// Changes whenever the entry does.
pub fn fingerprint(entry: &Entry) -> String {
    EntryOptions(entry.options()).fingerprint(entry.format_text().as_deref())
}

/// Changes whenever a file's entry does, or the reason why it has none.
pub(super) fn fingerprint_of_match(matched: &Match) -> String {
    let reason = match matched {
        Match::One(entry) => return fingerprint(entry),
        Match::None => String::new(),
        Match::Several(names) => names.join("\n"),
        Match::Slip(slip) => slip.problem.clone(),
    };
    EntryOptions(reason.into()).fingerprint(None)
}

fn control_table_entries(
    section: &Section<ControlTable>,
    target: &mut dyn Target,
) -> Result<ControlFile> {
    let table = &section.own;
    let mut rows = Vec::new();
    let mut other_versions = std::collections::BTreeSet::new();
    for (version, row) in control_table::read(target, table)? {
        if version == table.version {
            rows.push(row);
        } else {
            other_versions.insert(version);
        }
    }
    if rows.is_empty() {
        return Err(Error::Setup(format!(
            "{} has no version {}, only {}",
            table.name,
            table.version,
            list(other_versions)
        )));
    }
    let schema = table.schema.as_deref();
    Ok(control::table::entries(
        rows,
        &section.options,
        schema,
        &table.version,
        &table.types,
    ))
}

fn existing_table_entries(
    config: &Config,
    section: &Section<ExistingTables>,
    target: &mut dyn Target,
) -> Result<Vec<Entry>> {
    let schema = section.own.schema.as_deref();
    let mut tables = target.tables(schema)?;
    if let Some(patterns) = &section.own.tables {
        let wanted = names::masks(patterns)?;
        tables.retain(|table| wanted.is_match(table));
    }
    if let Some(control_table) = &config.control_table
        && let Some(name) = TableName::parts(&control_table.own.name).pop()
    {
        tables.retain(|table| !table.eq_ignore_ascii_case(&name));
    }
    let entries = tables.into_iter().map(|name| Entry {
        table: table_option(schema, &name),
        name: Some(name),
        origin: Origin::ExistingTable,
        ..section.options.clone()
    });
    Ok(entries.collect())
}

/// A table of the catalogue, as an entry's `table` has to spell it.
fn table_option(schema: Option<&str>, name: &str) -> String {
    let mut table = name.to_owned();
    if name.contains(['.', '[', '"']) {
        table = format!("[{}]", name.replace(']', "]]"));
    }
    match schema {
        Some(schema) => format!("{schema}.{table}"),
        None => table,
    }
}
