//! Reads a sender's file as a load would, and compares the result with the table.

use super::sender::Sender;
use super::table::{Table, Value};
use crate::site::{Site, entry_text};
use chrono::{NaiveDate, NaiveDateTime};
use encoding_rs::WINDOWS_1252;
use landfall::error::{Error, Result};
use landfall::load::{self, Access, Item, Loader};
use landfall::plan::view::{Row, View};
use landfall::plan::{self, Plan};
use landfall::progress::Progress;
use landfall::source::Kind;
use std::sync::Arc;

pub enum Verdict {
    Exact,
    Held(String),
    /// The detector took another code page for Windows-1252. Only `code_page` prevents that.
    TakenForWestern,
    Wrong(String),
}

pub struct Judge {
    site: Site,
    loader: Loader,
}

impl Judge {
    pub fn new() -> Self {
        let site = Site::new();
        let config = Arc::new(site.config());
        let loader = Loader::open(config, None, Access::Write, Progress::default()).unwrap();
        Self { site, loader }
    }

    pub fn verdict(&mut self, table: &Table, sender: &Sender, is_drafted: bool) -> Verdict {
        self.site.write("landing/data.csv", sender.file(table));
        let control = if is_drafted {
            String::new()
        } else {
            entry_for(table, sender)
        };
        self.site.write("control.toml", control);
        match self.plan().and_then(read) {
            Ok((plan, rows)) => match compare(table, sender, &plan, &rows) {
                Verdict::Wrong(_) if is_taken_for_western(table, sender, &plan) => {
                    Verdict::TakenForWestern
                }
                verdict => verdict,
            },
            Err(Error::Refused(why)) => Verdict::Held(why),
            Err(error) => Verdict::Wrong(error.to_string()),
        }
    }

    fn plan(&mut self) -> Result<Plan> {
        let entries = self.loader.entries()?;
        let items = self.items()?;
        if let Some(why) = self
            .loader
            .draft_unmatched(&entries, &items)?
            .into_values()
            .next()
        {
            return Err(Error::Refused(why));
        }
        let items = self.items()?;
        Ok(self.loader.plan(&items[0])?.0)
    }

    fn items(&mut self) -> Result<Vec<Item>> {
        let entries = self.loader.entries()?;
        load::list(self.loader.config(), &entries)
    }
}

/// It has the columns' names and types, and says nothing about how they are written.
fn entry_for(table: &Table, sender: &Sender) -> String {
    let mut columns = Vec::new();
    for column in &table.columns {
        columns.push(format!("{} {}", column.name, column.kind.sql_type()));
    }
    let columns = Vec::from_iter(columns.iter().map(String::as_str));
    let options = if sender.has_header {
        ""
    } else {
        "header = false"
    };
    entry_text("data", &columns, options)
}

/// The rows that a commit would get. A hold is a refusal.
fn read(mut plan: Plan) -> Result<(Arc<Plan>, Vec<Row>)> {
    let progress = Progress::default();
    let checked = plan::check(&mut plan, &progress)?;
    if let Some(hold) = load::content_holds(&plan.entry, &checked).first() {
        let causes = Vec::from_iter(checked.groups.iter().map(|group| &group.reason));
        return Err(Error::Refused(format!("{hold} {causes:?}")));
    }
    let plan = Arc::new(plan);
    let view = View::new(plan.source.clone(), plan.layout.clone(), Some(plan.clone()));
    let mut rows = view.window(0, 1_000_000, &progress)?.rows;
    rows.retain(|row| row.kind == Kind::Data);
    Ok((plan, rows))
}

fn compare(table: &Table, sender: &Sender, plan: &Plan, rows: &[Row]) -> Verdict {
    let columns = plan.own_columns();
    if rows.len() != table.rows.len() || columns.len() != table.columns.len() {
        return Verdict::Wrong(format!(
            "{} rows of {} columns, not {} of {}",
            rows.len(),
            columns.len(),
            table.rows.len(),
            table.columns.len()
        ));
    }
    for (row, values) in rows.iter().zip(&table.rows) {
        for ((cell, value), column) in row.cells.iter().zip(values).zip(columns) {
            let is_right = match &cell.value {
                Ok(None) => *value == Value::Null,
                // A draft may keep any value as the text that it is.
                Ok(Some(read)) if column.staged.sql_type.is_text() => *read == sender.spell(value),
                Ok(Some(read)) => is_value(read, value),
                Err(_) => false,
            };
            if !is_right {
                return Verdict::Wrong(format!("line {}: {cell:?} for {value:?}", row.line));
            }
        }
    }
    Verdict::Exact
}

fn is_taken_for_western(table: &Table, sender: &Sender, plan: &Plan) -> bool {
    let file = sender.file(table);
    let as_western = WINDOWS_1252.decode(&file).0;
    plan.layout.encoding_name() == WINDOWS_1252.name() && as_western != sender.text(table)
}

fn is_value(read: &str, value: &Value) -> bool {
    match value {
        Value::Number { units, decimals } => {
            let number = *units as f64 / 10_f64.powi(*decimals as i32);
            read.parse() == Ok(number)
        }
        Value::Date(date) => read.parse::<NaiveDate>() == Ok(*date),
        Value::Time(time) => read.replace(' ', "T").parse::<NaiveDateTime>() == Ok(*time),
        Value::Null | Value::Text(_) => false,
    }
}
