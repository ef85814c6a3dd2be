//! The statements by which a commit changes the destination.

use super::{Dialect, StagedColumn, Staging, Table, TableName, Target, joined};
use crate::control::{Entry, Lineage, Mode};
use crate::convert::{Length, Moment, SqlType, Value};
use crate::error::{Result, refuse};
use crate::words::{count, list};
use serde::Serialize;

#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub dialect: &'a dyn Dialect,
    pub load: i64,
    pub entry: &'a Entry,
    pub name: &'a TableName,
    pub table: Option<&'a Table>,
    pub staging: &'a Staging,
    /// The loads whose rows this one takes the place of.
    pub supersedes: &'a [i64],
    /// The operator agreed to widen the destination's columns.
    pub widens: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    Run(String),
    /// The site's own statements.
    Site(String),
    Remove(String),
    Update(String),
    Insert(String),
}

/// What a commit does to the destination's rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize)]
pub struct Effect {
    pub inserted: u64,
    pub updated: u64,
    pub removed: u64,
}

impl Step {
    pub fn sql(&self) -> &str {
        let (Self::Run(sql)
        | Self::Site(sql)
        | Self::Remove(sql)
        | Self::Update(sql)
        | Self::Insert(sql)) = self;
        sql
    }
}

impl Change<'_> {
    pub(super) fn destination(&self) -> String {
        self.dialect.table(self.name)
    }

    pub(super) fn source(&self) -> String {
        self.dialect.table(&self.dialect.own(&self.staging.name))
    }

    /// The destination, unless the commit makes it anew.
    pub fn kept_table(&self) -> Option<&Table> {
        self.table.filter(|_| self.entry.mode != Mode::Recreate)
    }

    /// A column of the staging table called `alias`, under the destination's collation.
    pub(super) fn comparable(&self, alias: &str, name: &str) -> String {
        let staged = self.staging.index_of(name).map_or("NULL".into(), |index| {
            self.dialect.staged(alias, self.staging, index)
        });
        match self
            .kept_table()
            .and_then(|table| table.column(name)?.collation.as_ref())
        {
            Some(collation) => format!("{staged} COLLATE {collation}"),
            None => staged,
        }
    }

    /// A column of the destination, spelled as the catalogue has it.
    pub(super) fn column(&self, name: &str) -> String {
        let own = self
            .staging
            .index_of(name)
            .map_or(name, |index| &self.staging.columns[index].name);
        self.dialect.quote(
            self.kept_table()
                .and_then(|table| table.column(name))
                .map_or(own, |column| &column.name),
        )
    }

    pub(super) fn same_key(&self, key: &[String], destination: &str) -> String {
        joined(key, " AND ", |name| {
            format!(
                "{destination}.{} = {}",
                self.column(name),
                self.comparable("s", name)
            )
        })
    }

    /// Which rows of the destination an `append` removes first.
    pub(super) fn doomed(&self, destination: &str) -> Option<String> {
        let table = self
            .kept_table()
            .filter(|_| self.entry.mode == Mode::Append)?;
        let mut conditions = Vec::new();
        if !self.supersedes.is_empty() && table.column(Lineage::LoadId.column()).is_some() {
            let column = format!("{destination}.{}", self.column(Lineage::LoadId.column()));
            conditions.push(format!(
                "({column} IS NOT NULL AND {column} IN ({}))",
                joined(self.supersedes, ", ", i64::to_string)
            ));
        }
        if !self.entry.replace_by.is_empty() {
            let by = || self.entry.replace_by.iter().enumerate();
            let values = joined(by(), ", ", |(index, name)| {
                format!("{} AS v{index}", self.comparable("r", name))
            });
            let same = joined(by(), " AND ", |(index, name)| {
                format!("{destination}.{} = v.v{index}", self.column(name))
            });
            conditions.push(self.dialect.among(
                &joined(by(), ", ", |(_, name)| {
                    format!("{destination}.{}", self.column(name))
                }),
                &format!("SELECT DISTINCT {values} FROM {} r", self.source()),
                &same,
            ));
        }
        (!conditions.is_empty()).then(|| conditions.join(" OR "))
    }

    /// The statements that add or widen columns of the destination.
    pub fn alterations(&self) -> Result<Vec<String>> {
        let Some(table) = self.kept_table() else {
            return Ok(Vec::new());
        };
        let alter = |column: &StagedColumn| match table.column(&column.name) {
            None => Some(Ok(self.dialect.add_column(
                &self.destination(),
                &definition(
                    self.dialect,
                    &StagedColumn {
                        required: false,
                        ..column.clone()
                    },
                ),
            ))),
            Some(old)
                if self.widens && old.sql_type.is_some_and(|old| !old.holds(column.sql_type)) =>
            {
                Some(self.dialect.widen(table, old, column.sql_type))
            }
            Some(_) => None,
        };
        self.staging.columns.iter().filter_map(alter).collect()
    }

    /// Refuses a change that would reach into other tables.
    pub fn check_cascade(&self) -> Result<()> {
        match self.table.filter(|table| {
            !table.cascades_to.is_empty()
                && (self.entry.mode.replaces() || self.doomed("d").is_some())
        }) {
            Some(table) => {
                refuse!(
                    "removing rows of {} would cascade into {}; use mode = \"merge\"",
                    self.name,
                    list(&table.cascades_to)
                )
            }
            None => Ok(()),
        }
    }

    pub fn steps(&self, now: Moment) -> Result<Vec<Step>> {
        self.check_cascade()?;
        let (dialect, entry, destination) = (self.dialect, self.entry, self.destination());
        let mut steps: Vec<Step> = entry.before_sql.iter().cloned().map(Step::Site).collect();
        if let Some(swap) = dialect.swap_in(self) {
            steps.extend(swap.into_iter().map(Step::Run));
            steps.extend(self.key_index());
        } else {
            match self.kept_table() {
                None => {
                    steps.extend(
                        self.table
                            .map(|_| Step::Run(format!("DROP TABLE {destination}"))),
                    );
                    steps.push(Step::Run(format!(
                        "CREATE TABLE {destination} {}",
                        table_body(dialect, self.staging)
                    )));
                    steps.extend(self.key_index());
                }
                Some(table) => {
                    steps.extend(self.alterations()?.into_iter().map(Step::Run));
                    steps.extend(
                        (entry.mode == Mode::Replace).then(|| Step::Run(dialect.empty(table))),
                    );
                    steps.extend(self.doomed(&destination).map(|doomed| {
                        Step::Remove(format!("DELETE FROM {destination} WHERE {doomed}"))
                    }));
                }
            }
            steps.extend(self.move_rows(now));
            steps.push(Step::Run(format!("DROP TABLE {}", self.source())));
        }
        Ok(steps)
    }

    fn move_rows(&self, now: Moment) -> Vec<Step> {
        let (columns, key) = (&self.staging.columns, &self.entry.key);
        let value = |index: usize| match (columns[index].lineage, columns[index].sql_type) {
            (Some(Lineage::Timestamp), sql_type) if sql_type.is_moment() => self.dialect.moment(
                &Value::Moment(now.within(sql_type)).spelled(sql_type),
                sql_type,
            ),
            _ => self.dialect.staged("s", self.staging, index),
        };
        let (destination, source) = (self.destination(), format!("{} s", self.source()));
        let mut select = format!(
            "SELECT {} FROM {source}",
            joined(0..columns.len(), ", ", value)
        );
        let mut steps = Vec::new();
        if let Some(table) = self.kept_table().filter(|_| self.entry.mode == Mode::Merge) {
            let is_fixed = |name: &str| {
                key.iter().any(|own| crate::words::same_name(own, name))
                    || table.column(name).is_some_and(|column| column.identity)
            };
            let changing = (0..columns.len()).filter(|index| !is_fixed(&columns[*index].name));
            let assignments = joined(changing, ", ", |index| {
                format!("{} = {}", self.column(&columns[index].name), value(index))
            });
            if !assignments.is_empty() {
                steps.push(Step::Update(self.dialect.update(
                    &destination,
                    &assignments,
                    &source,
                    &self.same_key(key, "d"),
                )));
            }
            select += &format!(" {}", self.without_match(key));
        }
        steps.push(Step::Insert(self.dialect.insert(
            self,
            &joined(columns, ", ", |column| self.column(&column.name)),
            &select,
        )));
        steps
    }

    /// Follows `FROM staging s` to keep the rows whose key the destination lacks.
    fn without_match(&self, key: &[String]) -> String {
        let first = key.first().map_or(String::new(), |name| self.column(name));
        format!(
            "LEFT JOIN {} d ON {} WHERE d.{first} IS NULL",
            self.destination(),
            self.same_key(key, "d")
        )
    }

    /// A new table that is merged into gets an index on its key, where SQL Server can index it.
    fn key_index(&self) -> Option<Step> {
        let bytes =
            |name: &String| match self.staging.columns[self.staging.index_of(name)?].sql_type {
                SqlType::Text {
                    length: Length::Of(length),
                    ..
                }
                | SqlType::Binary {
                    length: Length::Of(length),
                    ..
                } => Some(2 * usize::from(length)),
                SqlType::Text { .. } | SqlType::Binary { .. } => None,
                _ => Some(17),
            };
        let fits = self
            .entry
            .key
            .iter()
            .map(bytes)
            .sum::<Option<usize>>()
            .is_some_and(|bytes| (1..=1700).contains(&bytes));
        let name = self.dialect.quote(&format!("landfall_key_{}", self.load));
        fits.then(|| {
            Step::Run(format!(
                "CREATE UNIQUE INDEX {name} ON {} ({})",
                self.destination(),
                joined(&self.entry.key, ", ", |name| self.column(name))
            ))
        })
    }

    /// What committing `staged` rows would do now.
    pub fn foresee(&self, target: &mut dyn Target, staged: u64) -> Result<Effect> {
        let (destination, counted) = (self.destination(), self.dialect.count());
        let mut count = |from: String| {
            target
                .number(&format!("SELECT {counted} FROM {from}"), &[])
                .map(|rows| rows as u64)
        };
        let mut effect = Effect {
            inserted: staged,
            ..Effect::default()
        };
        match self.entry.mode {
            _ if self.table.is_none() => {}
            Mode::Replace | Mode::Recreate => effect.removed = count(destination)?,
            Mode::Append => {
                effect.removed = self.doomed("d").map_or(Ok(0), |doomed| {
                    count(format!("{destination} d WHERE {doomed}"))
                })?
            }
            Mode::Merge => {
                effect.inserted = count(format!(
                    "{} s {}",
                    self.source(),
                    self.without_match(&self.entry.key)
                ))?;
                effect.updated = staged.saturating_sub(effect.inserted);
            }
        }
        Ok(effect)
    }

    /// Runs the steps inside the caller's transaction. `replaced` is how many rows a replacement finds.
    pub fn apply(
        &self,
        target: &mut dyn Target,
        now: Moment,
        staged: u64,
        replaced: u64,
    ) -> Result<Effect> {
        let mut effect = Effect {
            inserted: staged,
            updated: 0,
            removed: replaced,
        };
        for step in self.steps(now)? {
            match &step {
                Step::Run(sql) => _ = target.execute(sql, &[])?,
                Step::Site(sql) => target.run_site_sql(sql, self.load)?,
                Step::Remove(sql) => effect.removed = target.execute(sql, &[])?,
                Step::Update(sql) => effect.updated = target.execute(sql, &[])?,
                Step::Insert(sql) => effect.inserted = target.execute(sql, &[])?,
            }
        }
        // A trigger or an index option can drop rows without an error.
        let only_keys = self.entry.mode == Mode::Merge && effect.updated == 0;
        if effect.inserted + effect.updated < staged && !only_keys {
            refuse!(
                "{} took {} of the {} staged rows, so nothing was committed",
                self.name,
                count(effect.inserted + effect.updated),
                count(staged)
            );
        }
        Ok(effect)
    }
}

/// Removes the rows of `loads` from a table that has `etl_load_id`.
pub fn remove_loads(target: &mut dyn Target, table: &Table, loads: &[i64]) -> Result<u64> {
    let (dialect, lineage) = (target.dialect(), Lineage::LoadId.column());
    let column = dialect.quote(table.column(lineage).map_or(lineage, |column| &column.name));
    target.execute(
        &format!(
            "DELETE FROM {} WHERE {column} IN ({})",
            dialect.table(&table.name),
            joined(loads, ", ", i64::to_string)
        ),
        &[],
    )
}

/// The bracketed part of CREATE TABLE for the staged columns.
pub(super) fn table_body(dialect: &dyn Dialect, staging: &Staging) -> String {
    format!(
        "(\n  {}\n)",
        joined(&staging.columns, ",\n  ", |column| definition(
            dialect, column
        ))
    )
}

fn definition(dialect: &dyn Dialect, column: &StagedColumn) -> String {
    format!(
        "{} {} {}NULL",
        dialect.quote(&column.name),
        dialect.type_name(column.sql_type),
        if column.required { "NOT " } else { "" }
    )
}
