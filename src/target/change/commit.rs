//! The statements by which a commit changes the destination.

use super::step::{Effect, Step};
use super::stored::{count_from, count_rows};
use crate::control::{Entry, Lineage, Mode};
use crate::convert::{Length, Moment, SqlType, Value};
use crate::error::{Result, refuse};
use crate::plan::{StagedColumn, Staging, Table, TableColumn, TableName};
use crate::target::dialect::{SqlDialect, Transfer};
use crate::target::spelling::Spelling;
use crate::target::sql::{joined, numbers};
use crate::target::traits::Target;
use crate::target::transaction::Transaction;
use crate::words::{count, list, same_name};

/// The most bytes that SQL Server allows in the key of an index.
const LONGEST_INDEX_KEY: usize = 1700;
/// The bytes of `decimal(38)`, the widest type that has no length.
const WIDEST_FIXED_TYPE: usize = 17;

/// A load's staged rows, and the table that they are to go into.
#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub dialect: &'a dyn SqlDialect,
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

impl<'a> Change<'a> {
    /// The destination, unless the commit makes it anew.
    pub fn kept_table(&self) -> Option<&'a Table> {
        if self.entry.mode == Mode::Recreate {
            return None;
        }
        self.table
    }

    /// What committing `staged` rows would do to the table as it stands.
    pub fn preview_effect(&self, target: &mut dyn Target, staged: u64) -> Result<Effect> {
        let mut effect = Effect {
            inserted: staged,
            ..Effect::default()
        };
        if self.table.is_none() {
            return Ok(effect);
        }
        let sql = self.spelling();
        match self.entry.mode {
            Mode::Replace | Mode::Recreate => effect.removed = count_rows(target, self.name)?,
            Mode::Append => {
                if let Some(condition) = self.rows_to_remove("d") {
                    let rows = format!("{} d WHERE {condition}", sql.destination());
                    effect.removed = count_from(target, &rows)?;
                }
            }
            Mode::Merge => {
                effect.inserted = count_from(target, &sql.rows_with_new_keys(&self.entry.key))?;
                effect.updated = staged.saturating_sub(effect.inserted);
            }
        }
        Ok(effect)
    }

    /// Moves the `staged` rows in. `replaced` is how many rows a replacement finds in the table.
    pub fn apply(
        &self,
        transaction: &mut Transaction,
        now: Moment,
        staged: u64,
        replaced: u64,
    ) -> Result<Effect> {
        let target = transaction.target();
        let mut effect = Effect {
            inserted: staged,
            updated: 0,
            removed: replaced,
        };
        let mut already_there = 0;
        for step in self.steps(now)? {
            match &step {
                Step::Run(sql) => {
                    target.execute(sql, &[])?;
                }
                Step::Site(sql) => target.run_site_sql(sql, self.load)?,
                Step::Remove(sql) => effect.removed = target.execute(sql, &[])?,
                Step::Update(sql) => effect.updated = target.execute(sql, &[])?,
                Step::CountNew(sql) => {
                    let new = target.number(sql, &[])? as u64;
                    already_there = staged.saturating_sub(new);
                }
                Step::Insert(sql) => effect.inserted = target.execute(sql, &[])?,
            }
        }
        // A trigger or an index option can drop rows without an error.
        let taken = effect.inserted + effect.updated + already_there;
        if taken < staged {
            refuse!(
                "{} took {} of the {} staged rows, so nothing was committed",
                self.name,
                count(taken),
                count(staged)
            );
        }
        Ok(effect)
    }

    /// Every statement of the commit, in order.
    pub fn steps(&self, now: Moment) -> Result<Vec<Step>> {
        self.check_cascade()?;
        let mut steps = Vec::new();
        if let Some(sql) = &self.entry.before_sql {
            steps.push(Step::Site(sql.clone()));
        }
        if let Some(swap) = self.dialect.swap_in(&self.transfer()) {
            steps.extend(swap.into_iter().map(Step::Run));
            steps.extend(self.index_key());
            return Ok(steps);
        }
        match self.kept_table() {
            Some(table) => steps.extend(self.make_room_in(table)?),
            None => steps.extend(self.create_table()),
        }
        steps.extend(self.move_rows(now));
        let staging = self.spelling().staging_table();
        steps.push(Step::Run(format!("DROP TABLE {staging}")));
        Ok(steps)
    }

    /// The statements that add or widen columns of the destination.
    pub fn alterations(&self) -> Result<Vec<String>> {
        let mut statements = Vec::new();
        let Some(table) = self.kept_table() else {
            return Ok(statements);
        };
        for staged in &self.staging.columns {
            match table.column(&staged.name) {
                None => statements.push(self.add_column(staged)),
                Some(column) if self.widens && is_too_narrow(column, staged) => {
                    statements.push(self.dialect.widen(table, column, staged.sql_type)?);
                }
                Some(_) => {}
            }
        }
        Ok(statements)
    }

    /// Refuses a change that would reach into other tables.
    pub fn check_cascade(&self) -> Result<()> {
        let Some(table) = self.table else {
            return Ok(());
        };
        let removes_rows = self.entry.mode.replaces() || self.rows_to_remove("d").is_some();
        if removes_rows && !table.cascades_to.is_empty() {
            refuse!(
                "removing rows of {} would cascade into {}; use mode = \"merge\"",
                self.name,
                list(&table.cascades_to)
            );
        }
        Ok(())
    }

    pub(in crate::target) fn spelling(&self) -> Spelling<'a> {
        Spelling {
            dialect: self.dialect,
            staging: self.staging,
            destination: self.name,
            kept_table: self.kept_table(),
        }
    }

    /// The condition for the rows that an append removes first. `alias` names the destination.
    pub(in crate::target) fn rows_to_remove(&self, alias: &str) -> Option<String> {
        if self.entry.mode != Mode::Append {
            return None;
        }
        let table = self.kept_table()?;
        let sql = self.spelling();
        let load_id = Lineage::LoadId.column();

        let mut conditions = Vec::new();
        if !self.supersedes.is_empty() && table.column(load_id).is_some() {
            let column = format!("{alias}.{}", sql.column(load_id));
            let loads = numbers(self.supersedes);
            conditions.push(format!("({column} IS NOT NULL AND {column} IN ({loads}))"));
        }
        if !self.entry.replace_by.is_empty() {
            conditions.push(sql.has_staged_values(alias, &self.entry.replace_by));
        }
        if conditions.is_empty() {
            return None;
        }
        Some(conditions.join(" OR "))
    }

    fn transfer(&self) -> Transfer<'a> {
        Transfer {
            staging: self.staging,
            destination: self.name,
            kept_table: self.kept_table(),
            destination_exists: self.table.is_some(),
            mode: self.entry.mode,
            has_before_sql: self.entry.before_sql.is_some(),
        }
    }

    fn create_table(&self) -> Vec<Step> {
        let destination = self.spelling().destination();
        let body = self.dialect.table_body(self.staging);
        let mut steps = Vec::new();
        if self.table.is_some() {
            steps.push(Step::Run(format!("DROP TABLE {destination}")));
        }
        steps.push(Step::Run(format!("CREATE TABLE {destination} {body}")));
        steps.extend(self.index_key());
        steps
    }

    /// A new table gets a unique index on the entry's key, if SQL Server could index that.
    fn index_key(&self) -> Option<Step> {
        let key = &self.entry.key;
        let mut bytes = 0;
        for name in key {
            bytes += most_bytes(self.staging.column(name)?.sql_type)?;
        }
        if key.is_empty() || bytes > LONGEST_INDEX_KEY {
            return None;
        }
        let sql = self.spelling();
        let index = self.dialect.quote(&format!("landfall_key_{}", self.load));
        let destination = sql.destination();
        let columns = joined(key, ", ", |name| sql.column(name));
        Some(Step::Run(format!(
            "CREATE UNIQUE INDEX {index} ON {destination} ({columns})"
        )))
    }

    /// Alters the table's columns, and removes the rows that the staged ones take the place of.
    fn make_room_in(&self, table: &Table) -> Result<Vec<Step>> {
        let mut steps: Vec<Step> = self.alterations()?.into_iter().map(Step::Run).collect();
        if self.entry.mode == Mode::Replace {
            steps.push(Step::Run(self.dialect.empty(table)));
        }
        let destination = self.spelling().destination();
        if let Some(condition) = self.rows_to_remove(&destination) {
            let delete = format!("DELETE FROM {destination} WHERE {condition}");
            steps.push(Step::Remove(delete));
        }
        Ok(steps)
    }

    /// An added column takes NULL, because the rows that are already there have no value for it.
    fn add_column(&self, staged: &StagedColumn) -> String {
        let definition = self.dialect.column_definition(&StagedColumn {
            required: false,
            ..staged.clone()
        });
        let destination = self.spelling().destination();
        self.dialect.add_column(&destination, &definition)
    }

    fn move_rows(&self, now: Moment) -> Vec<Step> {
        let sql = self.spelling();
        match self.kept_table() {
            Some(table) if self.entry.mode == Mode::Merge => vec![
                self.update_existing(table, now),
                self.insert_from(&sql.rows_with_new_keys(&self.entry.key), now),
            ],
            _ => vec![self.insert_from(&format!("{} s", sql.staging_table()), now)],
        }
    }

    /// The first half of a merge. Either step tells how many staged rows the table already has.
    fn update_existing(&self, table: &Table, now: Moment) -> Step {
        let sql = self.spelling();
        let key = &self.entry.key;
        let mut assignments = Vec::new();
        for (index, column) in self.staging.columns.iter().enumerate() {
            let is_key = key.iter().any(|name| same_name(name, &column.name));
            let is_identity = table.column(&column.name).is_some_and(|own| own.identity);
            if !is_key && !is_identity {
                let value = self.value(index, now);
                assignments.push(format!("{} = {value}", sql.column(&column.name)));
            }
        }
        if assignments.is_empty() {
            let new_rows = sql.rows_with_new_keys(key);
            return Step::CountNew(format!("SELECT {} FROM {new_rows}", self.dialect.count()));
        }
        Step::Update(self.dialect.update(
            &sql.destination(),
            &assignments.join(", "),
            &format!("{} s", sql.staging_table()),
            &sql.same_key(key),
        ))
    }

    fn insert_from(&self, rows: &str, now: Moment) -> Step {
        let sql = self.spelling();
        let staged = &self.staging.columns;
        let columns = joined(staged, ", ", |column| sql.column(&column.name));
        let values = joined(0..staged.len(), ", ", |index| self.value(index, now));
        let select = format!("SELECT {values} FROM {rows}");
        Step::Insert(self.dialect.insert(&self.transfer(), &columns, &select))
    }

    /// What a staged column stores. `etl_timestamp` gets the time of the commit.
    fn value(&self, index: usize, now: Moment) -> String {
        let column = &self.staging.columns[index];
        let sql_type = column.sql_type;
        if column.lineage == Some(Lineage::Timestamp) && sql_type.is_moment() {
            let iso = Value::Moment(now.within(sql_type)).spelled(sql_type);
            return self.dialect.moment(&iso, sql_type);
        }
        self.dialect.staged("s", self.staging, index)
    }
}

fn is_too_narrow(column: &TableColumn, staged: &StagedColumn) -> bool {
    column
        .sql_type
        .is_some_and(|own| !own.holds(staged.sql_type))
}

/// The most bytes that a value can take in an index. `None` for a type without a limit.
fn most_bytes(sql_type: SqlType) -> Option<usize> {
    match sql_type {
        SqlType::Text { length, .. } | SqlType::Binary { length, .. } => match length {
            Length::Of(length) => Some(2 * usize::from(length)),
            Length::Max => None,
        },
        _ => Some(WIDEST_FIXED_TYPE),
    }
}
