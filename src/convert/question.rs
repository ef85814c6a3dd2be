//! What the operator is asked when a file can be read in two ways.

use super::conventions::Conventions;
use super::{moment, number};
use serde::{Deserialize, Serialize};
use std::fmt;

/// Something that only the operator can know.
#[derive(Debug, Clone, PartialEq)]
pub struct Question {
    pub topic: Topic,
    pub column: String,
    /// Values of the column that can be read both ways.
    pub examples: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    DateOrder,
    /// A date order too, where a two-digit year might come first.
    YearPlace,
    DecimalMark,
}

impl Topic {
    /// What `text` is under `conventions`, spelled so that nobody can take it two ways.
    pub fn spell(self, text: &str, conventions: Conventions) -> Option<String> {
        match self {
            Self::DateOrder | Self::YearPlace => {
                let date = moment::read(text, conventions.date_order?)?.date?;
                Some(date.format("%-d %b %Y").to_string())
            }
            Self::DecimalMark => {
                let number = number::read(text, conventions.decimal_mark?)?;
                Some(format!("about {:.0}", number.to_f64()))
            }
        }
    }

    fn doubt(self) -> &'static str {
        match self {
            Self::DateOrder => "could be day first or month first",
            Self::YearPlace => "could start or end with its year",
            Self::DecimalMark => "could have decimals or thousands",
        }
    }

    fn setting(self) -> &'static str {
        match self {
            Self::DateOrder => r#"date_order = "dmy" or "mdy""#,
            Self::YearPlace => r#"date_order = "ymd", "dmy" or "mdy""#,
            Self::DecimalMark => r#"decimal_mark = "." or ",""#,
        }
    }
}

impl fmt::Display for Question {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let example = self.examples.first().map_or("", String::as_str);
        let column = &self.column;
        let doubt = self.topic.doubt();
        let setting = self.topic.setting();
        write!(out, "{example} in {column} {doubt}: set {setting}")
    }
}
