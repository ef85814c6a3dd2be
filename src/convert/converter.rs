//! One column's rules, applied to one cell.
//!
//! This runs for every cell of every file. The usual spellings are read inline in the caller's
//! loop, and the rare ones are kept out of it by `#[inline(never)]`.

use super::cause::Cause;
use super::charset::Charset;
use super::conventions::{Conventions, DateOrder, DecimalMark};
use super::evidence::Evidence;
use super::literals::{read_bit, read_guid, read_hex};
use super::moment::{self, Moment, USUAL_YEARS_FROM};
use super::number::{self, Number};
use super::types::{ExactRange, Length, SqlType};
use super::value::Value;
use chrono::format::{Item, StrftimeItems};

/// What an entry says about reading one column.
#[derive(Debug, Clone, Default)]
pub struct Rules {
    pub required: bool,
    /// Replaces the usual spellings of NULL.
    pub nulls: Option<Vec<String>>,
    /// A strftime pattern, which replaces the usual spellings of dates and times.
    pub format: Option<String>,
    /// A value that is more precise than the type is rounded instead of rejected.
    pub round: bool,
    /// Text loses the spaces around it. Other types always do.
    pub trim: bool,
    pub charset: Charset,
    /// The first of the hundred years that two digits mean.
    pub years_from: Option<u16>,
    /// Amounts may be in several currencies, although the signs are dropped.
    pub mixed_currencies: bool,
}

/// Takes a converted value.
pub trait Sink<'a> {
    fn take(&mut self, value: Value<'a>);
}

impl<'a> Sink<'a> for Value<'a> {
    #[inline(always)]
    fn take(&mut self, value: Value<'a>) {
        *self = value;
    }
}

/// Turns the cells of one column into values.
#[derive(Debug, Clone)]
pub struct Converter {
    pub sql_type: SqlType,
    pub rules: Rules,
    date_order: DateOrder,
    decimal_mark: DecimalMark,
    /// `rules.format`, parsed once.
    pattern: Option<Vec<Item<'static>>>,
    /// Used only if the type is an exact number.
    range: ExactRange,
}

impl Converter {
    pub fn new(sql_type: SqlType, rules: Rules) -> Result<Self, String> {
        let pattern = match &rules.format {
            Some(format) => Some(parse_pattern(format, sql_type)?),
            None => None,
        };
        Ok(Self {
            pattern,
            rules,
            ..Self::plain(sql_type)
        })
    }

    /// A converter with the default rules.
    pub fn plain(sql_type: SqlType) -> Self {
        Self {
            sql_type,
            rules: Rules::default(),
            date_order: DateOrder::default(),
            decimal_mark: DecimalMark::default(),
            pattern: None,
            range: ExactRange::of(sql_type).unwrap_or_default(),
        }
    }

    /// Reads later cells by `conventions`, or day first and with a dot where they are undecided.
    /// Returns whether that is a change.
    pub fn follow(&mut self, conventions: Conventions) -> bool {
        let date_order = conventions.date_order.unwrap_or_default();
        let decimal_mark = conventions.decimal_mark.unwrap_or_default();
        let changed = date_order != self.date_order || decimal_mark != self.decimal_mark;
        self.date_order = date_order;
        self.decimal_mark = decimal_mark;
        changed
    }

    /// The value of `cell`. What it shows about the column's conventions goes to `evidence`.
    pub fn convert<'a>(&self, cell: &'a str, evidence: &mut Evidence) -> Result<Value<'a>, Cause> {
        let mut value = Value::Null;
        self.convert_into(cell, evidence, &mut value)?;
        Ok(value)
    }

    /// Like `convert`, but hands the value to `sink`.
    ///
    /// Each arm calls the sink itself. If the arms met in one `Result` first, every value would
    /// pass through memory, which doubles the cost.
    #[inline(always)]
    pub fn convert_into<'a>(
        &self,
        cell: &'a str,
        evidence: &mut Evidence,
        sink: &mut impl Sink<'a>,
    ) -> Result<(), Cause> {
        let first = cell.as_bytes().first().copied().unwrap_or(0);
        let last = cell.as_bytes().last().copied().unwrap_or(0);
        let is_text = self.sql_type.is_text();
        // A look at the two ends spares most cells the search for Unicode spaces.
        let has_no_spaces_around = first.is_ascii_graphic() && last.is_ascii_graphic();
        let keeps_spaces = is_text && !self.rules.trim;
        let text = if keeps_spaces || has_no_spaces_around {
            cell
        } else {
            cell.trim()
        };
        // bcp writes an empty string as one NUL, to tell it from NULL.
        let is_empty_string = first == b'\0' && text.len() == 1;
        if self.spells_null(text, is_text) || (is_empty_string && !is_text) {
            self.null()?;
            sink.take(Value::Null);
            return Ok(());
        }
        match self.sql_type {
            SqlType::Text {
                unicode, length, ..
            } => {
                let text = if is_empty_string { "" } else { text };
                self.check_length(text, unicode, length)?;
                sink.take(Value::Text(text));
            }
            SqlType::TinyInt | SqlType::SmallInt | SqlType::Int | SqlType::BigInt => {
                let units = self.read_units(text, evidence)?;
                sink.take(Value::Int(units as i64));
            }
            SqlType::Decimal { .. } | SqlType::Money | SqlType::SmallMoney => {
                let units = self.read_units(text, evidence)?;
                let scale = self.range.scale;
                sink.take(Value::Decimal { units, scale });
            }
            SqlType::Real | SqlType::Float => {
                let number = self.read_float(text, evidence)?;
                sink.take(Value::Float(number));
            }
            SqlType::Bit => {
                let bit = read_bit(text).ok_or(Cause::NotBit)?;
                sink.take(Value::Int(bit.into()));
            }
            SqlType::Guid => {
                let id = read_guid(text).ok_or(Cause::NotGuid)?;
                sink.take(Value::Guid(id));
            }
            SqlType::Binary { length, .. } => {
                let digits = read_hex(text, length)?;
                sink.take(Value::Hex(digits));
            }
            SqlType::Date
            | SqlType::Time(_)
            | SqlType::SmallDateTime
            | SqlType::DateTime
            | SqlType::DateTime2(_)
            | SqlType::DateTimeOffset(_) => self.convert_moment_into(text, evidence, sink)?,
        }
        Ok(())
    }

    /// The value of a cell that is not there.
    #[inline]
    pub fn null(&self) -> Result<Value<'static>, Cause> {
        if self.rules.required {
            Err(Cause::Required)
        } else {
            Ok(Value::Null)
        }
    }

    #[inline(always)]
    fn spells_null(&self, text: &str, is_text: bool) -> bool {
        const WORD: &str = "null";
        if let Some(nulls) = &self.rules.nulls {
            return nulls.iter().any(|null| null.eq_ignore_ascii_case(text));
        }
        // In a text column the word may be somebody's name.
        text.is_empty() || (!is_text && text.len() == WORD.len() && text.eq_ignore_ascii_case(WORD))
    }

    #[inline(always)]
    fn check_length(&self, text: &str, unicode: bool, length: Length) -> Result<(), Cause> {
        let limit = length.limit();
        // Text never has more characters than bytes, so short text needs no counting unless a
        // code page has to be checked.
        let takes_any_character = unicode || matches!(self.rules.charset, Charset::Any);
        if takes_any_character && text.len() <= limit {
            return Ok(());
        }
        let measured = if unicode {
            Charset::utf16_length(text.as_bytes())
        } else {
            self.rules.charset.measure(text)?
        };
        if measured > limit {
            return Err(Cause::TooLong);
        }
        Ok(())
    }

    /// An exact number, in units of the type's last place.
    #[inline(always)]
    fn read_units(&self, text: &str, evidence: &mut Evidence) -> Result<i128, Cause> {
        let ExactRange { least, most, scale } = self.range;
        // Scaling in each arm lets a plain number stay in registers.
        let units = match self.read_plain_number(text, evidence) {
            Some(number) => number.units(scale, self.rules.round)?,
            None => {
                let number = self.read_decorated_number(text, evidence)?;
                number.units(scale, self.rules.round)?
            }
        };
        if !(least..=most).contains(&units) {
            return Err(Cause::Range);
        }
        Ok(units)
    }

    #[inline(always)]
    fn read_float(&self, text: &str, evidence: &mut Evidence) -> Result<f64, Cause> {
        let nearest = match self.read_plain_number(text, evidence) {
            Some(number) => NearestFloat::to(number),
            None => NearestFloat::to(self.read_decorated_number(text, evidence)?),
        };
        nearest.fit(self.sql_type)
    }

    #[inline(always)]
    fn read_plain_number(&self, text: &str, evidence: &mut Evidence) -> Option<Number> {
        let number = number::read_plain(text, self.decimal_mark)?;
        let decimals = -number.exponent;
        if decimals == 0 {
            evidence.see_whole_number(number);
        } else {
            evidence.see_plain_number(text, decimals, self.decimal_mark);
        }
        Some(number)
    }

    #[inline(never)]
    fn read_decorated_number(&self, text: &str, evidence: &mut Evidence) -> Result<Number, Cause> {
        evidence.see_number(text);
        let Some(amount) = number::read_decorated(text, self.decimal_mark) else {
            evidence.see_unread_number(text);
            return Err(Cause::NotNumber);
        };
        if let Some(currency) = amount.currency
            && !self.rules.mixed_currencies
        {
            evidence.see_currency(currency, text);
        }
        Ok(amount.number)
    }

    #[inline(always)]
    fn convert_moment_into<'a>(
        &self,
        text: &str,
        evidence: &mut Evidence,
        sink: &mut impl Sink<'a>,
    ) -> Result<(), Cause> {
        if let Some(parts) = moment::read_iso(text)
            && self.pattern.is_none()
        {
            let moment = parts.fit(self.sql_type, self.rules.round)?;
            sink.take(Value::Moment(moment));
        } else {
            let moment = self.read_other_moment(text, evidence)?;
            sink.take(Value::Moment(moment));
        }
        Ok(())
    }

    /// A date or time by the column's pattern, or in any spelling but the short ISO ones.
    #[inline(never)]
    fn read_other_moment(&self, text: &str, evidence: &mut Evidence) -> Result<Moment, Cause> {
        let years_from = self.rules.years_from.unwrap_or(USUAL_YEARS_FROM);
        let parts = match &self.pattern {
            Some(pattern) => moment::read_by_pattern(text, pattern, years_from),
            None => moment::read_spelled(text, self.date_order)
                .and_then(|parts| parts.with_years_from(years_from)),
        };
        let Some(parts) = parts else {
            if self.pattern.is_none() {
                evidence.see_unread_date(text);
            }
            return Err(Cause::NotDate);
        };
        if parts.depends_on_order {
            evidence.see_read_date(text, &parts, self.date_order);
        }
        if parts.has_short_year
            && self.rules.years_from.is_none()
            && let Some(date) = parts.date
        {
            evidence.see_guessed_century(text, date);
        }
        parts.fit(self.sql_type, self.rules.round)
    }
}

fn parse_pattern(format: &str, sql_type: SqlType) -> Result<Vec<Item<'static>>, String> {
    if !sql_type.is_moment() {
        return Err(format!(
            "format = {format:?} is for dates and times, not {sql_type}"
        ));
    }
    StrftimeItems::new(format)
        .parse_to_owned()
        .map_err(|_| format!("{format:?} is not a strftime pattern"))
}

/// The double that is nearest to a number.
struct NearestFloat {
    value: f64,
    /// The number itself is zero, as opposed to too small for a double.
    is_zero: bool,
}

impl NearestFloat {
    #[inline(always)]
    fn to(number: Number) -> Self {
        Self {
            value: number.to_f64(),
            is_zero: number.digits == 0,
        }
    }

    /// SQL Server takes zero and normal floats, but no infinite or subnormal ones.
    #[inline(always)]
    fn fit(self, sql_type: SqlType) -> Result<f64, Cause> {
        if sql_type == SqlType::Real {
            let single = self.value as f32;
            if single.is_normal() || self.is_zero {
                return Ok(single.into());
            }
        } else if self.value.is_normal() || self.is_zero {
            return Ok(self.value);
        }
        Err(Cause::Range)
    }
}
