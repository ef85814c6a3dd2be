//! Which field of a file feeds each column of an entry, and how the two differ.

use super::{Column, Entry, FromField};
use crate::convert::SqlType;
use crate::error::{Result, refuse};
use crate::source::Layout;
use crate::words::{list, name_key, same_name};
use std::collections::HashMap;
use std::ops::RangeInclusive;

#[derive(Debug, Clone, PartialEq)]
pub struct Binding {
    pub columns: Vec<Bound>,
    /// How many fields a record may have.
    pub widths: RangeInclusive<usize>,
    pub differences: Vec<Difference>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Bound {
    /// The table column's name; that of `column` unless it repeats.
    pub name: String,
    /// Its place among the entry's columns.
    pub column: usize,
    pub cell_source: CellSource,
}

#[derive(Debug, Clone, PartialEq)]
pub enum CellSource {
    Field(usize),
    /// Counted back from the record's end: 1 is the last.
    FromEnd(usize),
    /// That field, if `after` more fields follow it.
    Middle {
        field: usize,
        after: usize,
    },
    Constant(String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Difference {
    New {
        field: usize,
        name: String,
    },
    Missing {
        column: String,
    },
    /// A missing column and a new one that is probably the same.
    Renamed {
        column: String,
        field: usize,
        name: String,
    },
}

impl CellSource {
    /// Which field of a record of `width` fields this is.
    #[inline(always)]
    pub fn field(&self, width: usize) -> Option<usize> {
        match *self {
            Self::Field(field) => Some(field),
            Self::FromEnd(back) => width.checked_sub(back),
            Self::Middle { field, after } => (field + after < width).then_some(field),
            Self::Constant(_) => None,
        }
    }
}

impl Binding {
    pub fn new(entry: &Entry, layout: &Layout, file_name: &str) -> Result<Self> {
        let mut binding = Self {
            columns: Vec::new(),
            widths: layout.width()..=layout.width(),
            differences: Vec::new(),
        };
        let fields = if entry.repeats() {
            Vec::new()
        } else {
            fields_of(entry, layout)
        };
        let count = entry.fields().count();
        let repeat_at = entry.fields().position(|column| column.repeat.is_some());
        let trailing = usize::from(repeat_at.is_some() && has_trailing_delimiter(entry, layout)?);
        let mut place = 0;
        for (index, column) in entry.columns.iter().enumerate() {
            let mut bind = |name: String, cell_source| {
                binding.columns.push(Bound {
                    name,
                    column: index,
                    cell_source,
                })
            };
            if !column.is_field() {
                bind(
                    column.name.clone(),
                    CellSource::Constant(constant(column, file_name)?),
                );
                continue;
            }
            match (repeat_at, column.repeat) {
                (_, Some(repeat)) => {
                    let after = count - 1 - place + trailing;
                    column
                        .names()
                        .into_iter()
                        .enumerate()
                        .for_each(|(step, name)| {
                            bind(
                                name,
                                CellSource::Middle {
                                    field: place + step,
                                    after,
                                },
                            )
                        });
                    binding.widths = count - 1 + trailing..=count - 1 + trailing + repeat;
                }
                (Some(middle), _) => bind(
                    column.name.clone(),
                    if place < middle {
                        CellSource::Field(place)
                    } else {
                        CellSource::FromEnd(count - place + trailing)
                    },
                ),
                (None, _) => match fields[place] {
                    Some(field) => bind(column.name.clone(), CellSource::Field(field)),
                    None if column.optional => {}
                    None => binding.differences.push(Difference::Missing {
                        column: column.name.clone(),
                    }),
                },
            }
            place += 1;
        }
        // Whoever picks fields by position or by format file leaves the others out on purpose.
        let picks = entry.format.is_some()
            || entry
                .fields()
                .any(|column| matches!(column.from, Some(FromField::Position(_))));
        if repeat_at.is_none() && !picks {
            binding.find_new(entry, layout, &fields);
        }
        Ok(binding)
    }

    fn find_new(&mut self, entry: &Entry, layout: &Layout, fields: &[Option<usize>]) {
        for (field, name) in layout.names.iter().enumerate() {
            if fields.contains(&Some(field))
                || entry
                    .ignore
                    .iter()
                    .any(|ignored| name_key(ignored) == name_key(name))
            {
                continue;
            }
            let is_former = |difference: &&mut Difference| {
                let Difference::Missing { column } = difference else {
                    return false;
                };
                let (old, new) = (name_key(column), name_key(name));
                let same_place = entry.fields().position(|own| own.name == *column) == Some(field)
                    && fields.len() == layout.width();
                same_place
                    || strsim::jaro_winkler(&old, &new) > 0.85
                    || (old.len().min(new.len()) > 2 && (old.contains(&new) || new.contains(&old)))
            };
            match self.differences.iter_mut().find(is_former) {
                Some(missing) => {
                    *missing = Difference::Renamed {
                        column: missing.name().to_owned(),
                        field,
                        name: name.clone(),
                    }
                }
                None => self.differences.push(Difference::New {
                    field,
                    name: name.clone(),
                }),
            }
        }
    }

    pub fn missing(&self) -> impl Iterator<Item = &str> {
        self.differences
            .iter()
            .filter(|difference| !matches!(difference, Difference::New { .. }))
            .map(Difference::name)
    }

    /// The fields that no column takes, and their names.
    pub fn unused(&self) -> impl Iterator<Item = (usize, &str)> {
        self.differences
            .iter()
            .filter_map(|difference| match difference {
                Difference::New { field, name } | Difference::Renamed { field, name, .. } => {
                    Some((*field, name.as_str()))
                }
                Difference::Missing { .. } => None,
            })
    }

    /// Refuses differences beyond the entry's allowances.
    pub fn check(&self, entry: &Entry, layout: &Layout) -> Result<()> {
        let too_new = self.unused().count() > entry.max_new_columns && !entry.add_new_columns;
        let takes_nothing = entry.fields().next().is_some()
            && self
                .columns
                .iter()
                .all(|bound| matches!(bound.cell_source, CellSource::Constant(_)));
        if takes_nothing && layout.has_header {
            refuse!(
                "its first row ({}) has none of the entry's column names; if that row is data, set header = false",
                list(&layout.names)
            );
        }
        if self.missing().count() > entry.max_missing_columns || too_new || takes_nothing {
            refuse!(
                "{}",
                list(self.differences.iter().map(Difference::to_string))
            );
        }
        match entry.key.iter().chain(&entry.replace_by).find(|name| {
            !self
                .columns
                .iter()
                .any(|bound| same_name(&bound.name, name))
        }) {
            Some(name) => refuse!("missing column: {name}, which rows are matched by"),
            None => Ok(()),
        }
    }
}

impl Difference {
    pub fn name(&self) -> &str {
        let (Self::New { name, .. }
        | Self::Missing { column: name }
        | Self::Renamed { column: name, .. }) = self;
        name
    }

    /// Changes `entry` so that files like this one fit it. A new column gets `sql_type`.
    pub fn accept(&self, entry: &mut Entry, sql_type: SqlType) {
        match (self, entry.column_mut(self.name())) {
            (Self::New { name, .. }, _) => {
                let column = Column::for_field(name, sql_type, &entry.columns);
                entry.columns.push(Column {
                    optional: true,
                    ..column
                });
            }
            (Self::Missing { .. }, Some(column)) => column.optional = true,
            (Self::Renamed { name, .. }, Some(column)) => {
                column.from = Some(FromField::Names(
                    [column.header_names(), std::slice::from_ref(name)].concat(),
                ))
            }
            (_, None) => {}
        }
    }
}

impl std::fmt::Display for Difference {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::New { name, .. } => write!(out, "new column: {name}"),
            Self::Missing { column } => write!(out, "missing column: {column}"),
            Self::Renamed { column, name, .. } => {
                write!(out, "{column} is probably renamed to {name}")
            }
        }
    }
}

impl Column {
    /// A column for a header name, under a plain name that none of `others` has.
    pub fn for_field(header: &str, sql_type: SqlType, others: &[Column]) -> Self {
        let words: Vec<&str> = header
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty())
            .collect();
        let plain: String = words.join("_").chars().take(60).collect();
        let plain = if plain.is_empty() {
            format!("column{}", others.len() + 1)
        } else {
            plain
        };
        let plain = if plain.to_lowercase().starts_with("etl_") {
            format!("source_{plain}")
        } else {
            plain
        };
        let mut choices = [plain.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{plain}_{number}")));
        let name = choices
            .find(|name| !others.iter().any(|other| same_name(&other.name, name)))
            .unwrap_or(plain);
        let from =
            (name_key(&name) != name_key(header)).then(|| FromField::Name(header.to_owned()));
        Self {
            from,
            ..Self::new(name, sql_type)
        }
    }
}

/// The field of each of the entry's columns that has one, in the entry's order.
fn fields_of(entry: &Entry, layout: &Layout) -> Vec<Option<usize>> {
    let by_name = layout.has_header && layout.dialect.delimited().is_some();
    let mut keyed: HashMap<String, Vec<usize>> = HashMap::new();
    layout
        .names
        .iter()
        .enumerate()
        .filter(|_| by_name)
        .for_each(|(field, name)| keyed.entry(name_key(name)).or_default().push(field));
    // `Amount` and `Amount %` have one key: each goes to the column of exactly its name, or else to one that has none yet.
    let claimed = |field: usize| {
        entry
            .fields()
            .flat_map(Column::header_names)
            .any(|name| same_name(name, &layout.names[field]))
    };
    let named = |name: &String| match keyed.get(&name_key(name))?[..] {
        [field] if same_name(&layout.names[field], name) || !claimed(field) => Some(field),
        ref alike => {
            let mut free = alike.iter().copied().filter(|field| !claimed(*field));
            let exact = alike
                .iter()
                .copied()
                .find(|field| same_name(&layout.names[*field], name));
            exact.or_else(|| free.next().filter(|_| free.next().is_none()))
        }
    };
    // Without a header, a file that is short by exactly the optional columns lacks just those.
    let without_optional =
        entry.fields().filter(|column| !column.optional).count() == layout.width();
    let mut order = 0..;
    let field = |(place, column): (usize, &Column)| match (&column.from, &entry.format) {
        (Some(FromField::Position(position)), _) => order.next().and(Some(position.get() - 1)),
        (_, Some(format)) => {
            let described = format.columns.iter().find(|own| {
                column
                    .header_names()
                    .iter()
                    .any(|name| same_name(name, &own.name))
            });
            described.or(format.columns.get(place)).map(|own| own.field)
        }
        _ if by_name => column.header_names().iter().find_map(named),
        _ if column.optional && without_optional => None,
        _ => order.next(),
    };
    entry
        .fields()
        .enumerate()
        .map(field)
        .map(|field| field.filter(|field| *field < layout.width()))
        .collect()
}

/// Columns counted from the end would all be off by one after a delimiter at the end of each row.
fn has_trailing_delimiter(entry: &Entry, layout: &Layout) -> Result<bool> {
    if entry.trailing_delimiter.is_none() && layout.trailing_delimiter && !layout.has_header {
        refuse!(
            "every row ends in a delimiter, or in an empty last column: set trailing_delimiter = true or false"
        );
    }
    Ok(entry
        .trailing_delimiter
        .unwrap_or(layout.trailing_delimiter))
}

fn constant(column: &Column, file_name: &str) -> Result<String> {
    let Some(pattern) = &column.from_name else {
        return Ok(column.constant().unwrap_or_default());
    };
    match regex::Regex::new(pattern)
        .ok()
        .and_then(|pattern| Some(pattern.captures(file_name)?.get(1)?.as_str().to_owned()))
    {
        Some(found) => Ok(found),
        None => refuse!(
            "its name does not match {pattern}, which {} is taken from",
            column.name
        ),
    }
}
