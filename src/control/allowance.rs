//! A limit on rows, as `max_rejects` and `max_shrink` take it.

use serde::{Deserialize, Serialize};

/// A number of rows, or a share of them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "toml::Value")]
pub enum Allowance {
    Rows(u64),
    Percent(f64),
}

impl Allowance {
    /// Whether `rows` out of `total` are within it.
    pub fn allows(self, rows: u64, total: u64) -> bool {
        match self {
            Self::Rows(most) => rows <= most,
            Self::Percent(most) => rows as f64 * 100.0 <= most * total as f64,
        }
    }
}

impl TryFrom<toml::Value> for Allowance {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let allowance = match value {
            toml::Value::Integer(rows) => u64::try_from(rows).ok().map(Self::Rows),
            toml::Value::String(text) => read_percent(&text).map(Self::Percent),
            _ => None,
        };
        allowance.ok_or("expected a number of rows, or a share such as \"2%\"")
    }
}

impl From<Allowance> for toml::Value {
    fn from(allowance: Allowance) -> Self {
        match allowance {
            Allowance::Rows(rows) => Self::Integer(rows as i64),
            Allowance::Percent(share) => Self::String(format!("{share}%")),
        }
    }
}

fn read_percent(text: &str) -> Option<f64> {
    let number = text.strip_suffix('%')?.trim();
    let share = number.parse().ok()?;
    (0.0..=100.0).contains(&share).then_some(share)
}
