//! What only the database can find in staged rows: key clashes, missing parents, the site's own rules.

use super::change::Change;
use super::{BulkTable, Staging, Target, joined};
use crate::control::{Lineage, Mode};
use crate::convert::Cause;
use crate::error::{Error, Result};
use crate::words::same_name;

/// A query for the places of failing rows. A rule then gives a column and a reason, any other the key's values.
#[derive(Debug, Clone, PartialEq)]
pub struct Check {
    pub cause: Cause,
    pub columns: Vec<String>,
    pub sql: String,
    /// A quicker query that counts something whenever `sql` would find a row.
    pub probe: Option<String>,
    /// What has to run before and after it.
    pub around: Option<(String, String)>,
}

#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Failure {
    pub place: i64,
    pub column: Option<String>,
    pub value: String,
    pub reason: Option<String>,
}

impl Change<'_> {
    /// In order: a row that an earlier check removes cannot make a later one a duplicate.
    pub fn checks(&self) -> Vec<Check> {
        let is_staged = |columns: &&Vec<String>| {
            columns
                .iter()
                .all(|name| self.staging.index_of(name).is_some())
        };
        let table = self.kept_table();
        let mut checks: Vec<Check> = self
            .entry
            .check_sql
            .iter()
            .map(|sql| self.site_rule(sql))
            .collect();
        let foreign_keys = table
            .iter()
            .flat_map(|table| &table.foreign_keys)
            .filter(|key| is_staged(&&key.columns));
        checks.extend(foreign_keys.filter_map(|key| self.missing_parents(key)));
        let mut keys: Vec<&Vec<String>> = table
            .iter()
            .flat_map(|table| &table.unique_keys)
            .filter(is_staged)
            .collect();
        let covers_merge_key = |key: &Vec<String>| {
            self.entry.mode == Mode::Merge
                && self
                    .entry
                    .key
                    .iter()
                    .all(|own| key.iter().any(|name| same_name(name, own)))
        };
        keys.retain(|key| !covers_merge_key(key));
        checks.extend(
            keys.iter()
                .filter(|_| !self.entry.mode.replaces())
                .map(|key| self.existing_keys(key)),
        );
        keys.extend(Some(&self.entry.key).filter(|key| !key.is_empty()));
        checks.extend(keys.into_iter().map(|key| self.repeated_keys(key)));
        checks
    }

    fn place(&self, alias: &str) -> String {
        format!("{alias}.{}", self.dialect.place(self.staging))
    }

    fn values(&self, key: &[String]) -> String {
        joined(key.iter().enumerate(), ", ", |(index, name)| {
            format!("{} AS v{index}", self.comparable("s", name))
        })
    }

    fn filled(&self, key: &[String]) -> String {
        joined(key, " AND ", |name| {
            format!("{} IS NOT NULL", self.comparable("s", name))
        })
    }

    fn site_rule(&self, sql: &str) -> Check {
        let shown = self
            .staging
            .columns
            .iter()
            .enumerate()
            .filter(|(_, column)| column.lineage != Some(Lineage::Line));
        let columns = joined(shown, ", ", |(index, column)| {
            format!(
                "{} AS {}",
                self.dialect.staged("s", self.staging, index),
                self.dialect.quote(&column.name)
            )
        });
        let select = format!(
            "SELECT {} AS etl_line, {columns} FROM {} s",
            self.place("s"),
            self.source()
        );
        let (create, view) = self.dialect.create_view(&view_name(self.load), &select);
        Check {
            cause: Cause::Rule,
            columns: Vec::new(),
            sql: sql.replace("{staging}", &view),
            probe: None,
            around: Some((create, format!("DROP VIEW {view}"))),
        }
    }

    fn missing_parents(&self, key: &super::ForeignKey) -> Option<Check> {
        let pairs = || key.columns.iter().zip(&key.parent_columns);
        let first = self.dialect.quote(key.parent_columns.first()?);
        let mut joins = String::new();
        let mut conditions = vec![self.filled(&key.columns)];
        // A table that refers to itself may get a row's parent in the same load, and a replaced one only there.
        let own_parent = key.parent.key() == self.name.key();
        if !(own_parent && self.entry.mode.replaces()) {
            let same = joined(pairs(), " AND ", |(own, parent)| {
                format!(
                    "p.{} = {}",
                    self.dialect.quote(parent),
                    self.comparable("s", own)
                )
            });
            joins += &format!(" LEFT JOIN {} p ON {same}", self.dialect.table(&key.parent));
            conditions.push(format!("p.{first} IS NULL"));
        }
        if own_parent {
            key.parent_columns
                .iter()
                .try_for_each(|name| self.staging.index_of(name).map(drop))?;
            let same = joined(pairs(), " AND ", |(own, parent)| {
                format!(
                    "{} = {}",
                    self.comparable("o", parent),
                    self.comparable("s", own)
                )
            });
            joins += &format!(" LEFT JOIN {} o ON {same}", self.source());
            conditions.push(format!("{} IS NULL", self.place("o")));
        }
        let sql = format!(
            "SELECT {}, {} FROM {} s{joins} WHERE {} ORDER BY 1",
            self.place("s"),
            self.values(&key.columns),
            self.source(),
            conditions.join(" AND ")
        );
        Some(Check {
            cause: Cause::NoParent,
            columns: key.columns.clone(),
            sql,
            probe: None,
            around: None,
        })
    }

    fn existing_keys(&self, key: &[String]) -> Check {
        let same = joined(key, " AND ", |name| {
            let (old, new) = (
                format!("d.{}", self.column(name)),
                self.comparable("s", name),
            );
            let nullable = self
                .staging
                .index_of(name)
                .is_some_and(|index| !self.staging.columns[index].required);
            if nullable && self.dialect.nulls_clash() {
                format!("({old} = {new} OR ({old} IS NULL AND {new} IS NULL))")
            } else {
                format!("{old} = {new}")
            }
        });
        let leaving = if self.entry.mode == Mode::Merge {
            Some(self.same_key(&self.entry.key, "d"))
        } else {
            self.doomed("d")
        };
        let staying = leaving.map_or(String::new(), |leaving| {
            format!(" AND CASE WHEN {leaving} THEN 0 ELSE 1 END = 1")
        });
        let clash = format!(
            "EXISTS (SELECT 1 FROM {} d WHERE {same}{staying})",
            self.destination()
        );
        let sql = format!(
            "SELECT {}, {} FROM {} s WHERE {clash} ORDER BY 1",
            self.place("s"),
            self.values(key),
            self.source()
        );
        Check {
            cause: Cause::ExistingKey,
            columns: key.to_vec(),
            sql,
            probe: None,
            around: None,
        }
    }

    fn repeated_keys(&self, key: &[String]) -> Check {
        let (place, partition) = (
            self.place("s"),
            joined(key, ", ", |name| self.comparable("s", name)),
        );
        let filled = if self.dialect.nulls_clash() {
            String::new()
        } else {
            format!(" WHERE {}", self.filled(key))
        };
        let numbered = format!(
            "SELECT {place} AS place, {}, ROW_NUMBER() OVER (PARTITION BY {partition} ORDER BY {place}) AS turn FROM {} s{filled}",
            self.values(key),
            self.source()
        );
        let sql = format!(
            "SELECT place, {} FROM ({numbered}) n WHERE turn > 1 ORDER BY 1",
            joined(0..key.len(), ", ", |index| format!("v{index}"))
        );
        let (count, source) = (self.dialect.count(), self.source());
        let probe = format!(
            "SELECT {count} FROM (SELECT 1 AS one FROM {source} s{filled} GROUP BY {partition} HAVING {count} > 1) n"
        );
        Check {
            cause: Cause::RepeatedKey,
            columns: key.to_vec(),
            sql,
            probe: Some(probe),
            around: None,
        }
    }
}

impl Check {
    /// All that it may run, in order.
    pub fn statements(self) -> impl Iterator<Item = String> {
        let (before, after) = self.around.unzip();
        [self.probe, before, Some(self.sql), after]
            .into_iter()
            .flatten()
    }

    pub fn run(
        &self,
        target: &mut dyn Target,
        each: &mut dyn FnMut(Failure) -> Result<()>,
    ) -> Result<()> {
        if let Some(probe) = &self.probe
            && target.number(probe, &[])? == 0
        {
            return Ok(());
        }
        self.around
            .iter()
            .try_for_each(|(before, _)| target.execute(before, &[]).map(drop))?;
        let found = target.query(&self.sql, &[], &mut |row| {
            let place = row.optional_int(0).ok_or_else(|| {
                Error::Refused("check_sql must select etl_line, a column name and a reason".into())
            })?;
            each(match self.cause {
                Cause::Rule => Failure {
                    place,
                    column: row.optional_text(1),
                    value: String::new(),
                    reason: row.optional_text(2),
                },
                _ => {
                    let value = joined(1..row.0.len(), ", ", |index| {
                        row.optional_text(index).unwrap_or("NULL".into())
                    });
                    Failure {
                        place,
                        column: Some(self.columns.join(", ")),
                        value,
                        reason: None,
                    }
                }
            })
        });
        let cleaned = self
            .around
            .iter()
            .try_for_each(|(_, after)| target.execute(after, &[]).map(drop));
        match found.and(cleaned) {
            Err(Error::Database(problem)) if self.cause == Cause::Rule => {
                Err(Error::Database(format!("check_sql: {problem}")))
            }
            other => other,
        }
    }
}

fn view_name(load: i64) -> String {
    format!("staged_{load}")
}

/// Takes the rows at `places` out of the staging table. Returns how many were there.
pub fn unstage(
    target: &mut dyn Target,
    staging: &Staging,
    places: &mut dyn Iterator<Item = u64>,
) -> Result<u64> {
    let (dialect, gone) = (
        target.dialect(),
        target.own(&format!("{}_gone", staging.name)),
    );
    target.execute(&format!("CREATE TABLE {gone} (place bigint NOT NULL)"), &[])?;
    let mut batches = std::iter::from_fn(|| {
        let mut batch = super::Batch::default();
        (&mut *places)
            .take(100_000)
            .for_each(|place| batch.end_row(place as i64));
        (batch.rows() > 0).then_some(batch)
    });
    target.bulk(
        &BulkTable {
            name: gone.clone(),
            place: Some("place".into()),
            columns: Vec::new(),
            private: false,
        },
        &mut batches,
    )?;
    let (table, place) = (target.own(&staging.name), dialect.place(staging));
    let removed = target.execute(
        &format!("DELETE FROM {table} WHERE {place} IN (SELECT place FROM {gone})"),
        &[],
    )?;
    target
        .execute(&format!("DROP TABLE {gone}"), &[])
        .map(|_| removed)
}

/// Drops whatever a load has staged.
pub fn drop_staging(target: &mut dyn Target, load: i64) -> Result<()> {
    target.execute(
        &format!("DROP VIEW IF EXISTS {}", target.own(&view_name(load))),
        &[],
    )?;
    for end in ["", "_raw", "_gone"] {
        target.execute(
            &format!(
                "DROP TABLE IF EXISTS {}",
                target.own(&format!("{}{end}", Staging::name_for(load)))
            ),
            &[],
        )?;
    }
    Ok(())
}
