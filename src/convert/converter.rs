//! One column's rules, applied to one cell.

use super::{
    Cause, Charset, Conventions, DateOrder, DecimalMark, Evidence, Length, Moment, SqlType, Value,
    moment, number,
};
use chrono::format::{Item, StrftimeItems};

/// What an entry says about reading one column.
#[derive(Debug, Clone, Default)]
pub struct Rules {
    pub required: bool,
    /// Replaces the usual spellings of NULL.
    pub nulls: Option<Vec<String>>,
    pub format: Option<String>,
    pub round: bool,
    pub trim: bool,
    pub charset: Charset,
}

#[derive(Debug, Clone)]
pub struct Converter {
    pub sql_type: SqlType,
    pub rules: Rules,
    date_order: DateOrder,
    decimal_mark: DecimalMark,
    pattern: Option<Vec<Item<'static>>>,
    range: (i128, i128, u8),
}

impl Converter {
    pub fn new(sql_type: SqlType, rules: Rules) -> Result<Self, String> {
        let pattern = match &rules.format {
            Some(format) if !sql_type.is_moment() => {
                return Err(format!(
                    "format = {format:?} is for dates and times, not {sql_type}"
                ));
            }
            Some(format) => Some(
                StrftimeItems::new(format)
                    .parse_to_owned()
                    .map_err(|_| format!("{format:?} is not a strftime pattern"))?,
            ),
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
        let range = sql_type.exact_range().unwrap_or_default();
        Self {
            sql_type,
            rules: Rules::default(),
            date_order: DateOrder::Dmy,
            decimal_mark: DecimalMark::Dot,
            pattern: None,
            range,
        }
    }

    /// Reads by `conventions` from now on; open ones are day first and a dot. Says whether that is a change.
    pub fn follow(&mut self, conventions: Conventions) -> bool {
        let before = (self.date_order, self.decimal_mark);
        (self.date_order, self.decimal_mark) = (
            conventions.date_order.unwrap_or_default(),
            conventions.decimal_mark.unwrap_or_default(),
        );
        before != (self.date_order, self.decimal_mark)
    }

    pub fn convert<'a>(&self, cell: &'a str, evidence: &mut Evidence) -> Result<Value<'a>, Cause> {
        let mut value = Value::Null;
        self.convert_into(cell, evidence, &mut value)
            .map(|()| value)
    }

    /// Each arm hands its value over itself. Gathered into one `Result` first, values pass through memory, at twice the cost.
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
        let text = if (is_text && !self.rules.trim)
            || (first.is_ascii_graphic() && last.is_ascii_graphic())
        {
            cell
        } else {
            cell.trim()
        };
        let is_null = match &self.rules.nulls {
            None => {
                text.is_empty()
                    || (!is_text && text.len() == 4 && text.eq_ignore_ascii_case("null"))
            }
            Some(nulls) => nulls.iter().any(|null| null.eq_ignore_ascii_case(text)),
        };
        // bcp writes an empty string as one NUL, to tell it from NULL.
        let is_nul = first == 0 && text.len() == 1;
        if is_null || (is_nul && !is_text) {
            return self.null().map(|_| sink.take(Value::Null));
        }
        match self.sql_type {
            SqlType::Text {
                unicode, length, ..
            } => {
                let text = if is_nul { "" } else { text };
                self.measure(text, unicode, length)?;
                sink.take(Value::Text(text));
            }
            SqlType::TinyInt | SqlType::SmallInt | SqlType::Int | SqlType::BigInt => {
                sink.take(Value::Int(self.units(text, evidence)? as i64))
            }
            SqlType::Decimal { .. } | SqlType::Money | SqlType::SmallMoney => {
                sink.take(Value::Decimal {
                    units: self.units(text, evidence)?,
                    scale: self.range.2,
                })
            }
            SqlType::Real | SqlType::Float => sink.take(Value::Float(self.float(text, evidence)?)),
            SqlType::Bit => sink.take(Value::Int(read_bit(text).ok_or(Cause::NotBit)?.into())),
            SqlType::Guid => sink.take(Value::Guid(read_guid(text).ok_or(Cause::NotGuid)?)),
            SqlType::Binary { length, .. } => sink.take(Value::Hex(read_hex(text, length)?)),
            _ => match moment::iso(text.as_bytes()).filter(|_| self.pattern.is_none()) {
                Some(written) => {
                    sink.take(Value::Moment(written.fit(self.sql_type, self.rules.round)?))
                }
                None => sink.take(Value::Moment(self.spelled_moment(text, evidence)?)),
            },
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
    fn measure(&self, text: &str, unicode: bool, length: Length) -> Result<(), Cause> {
        let fits = match (unicode, self.rules.charset) {
            (true, _) | (_, Charset::Any) if text.len() <= length.limit() => true,
            (true, _) => Charset::utf16_length(text.as_bytes()) <= length.limit(),
            (false, charset) => charset.measure(text)? <= length.limit(),
        };
        if fits { Ok(()) } else { Err(Cause::TooLong) }
    }

    #[inline(always)]
    fn plain_number(&self, text: &str, evidence: &mut Evidence) -> Option<number::Number> {
        let number = number::plain(text.as_bytes(), self.decimal_mark.byte())?;
        if number.exponent != 0 {
            evidence.see_plain_number(text, -number.exponent, self.decimal_mark);
        }
        Some(number)
    }

    #[inline(never)]
    fn decorated_number(
        &self,
        text: &str,
        evidence: &mut Evidence,
    ) -> Result<number::Number, Cause> {
        evidence.see_number(text);
        number::decorated(text, self.decimal_mark).ok_or(Cause::NotNumber)
    }

    #[inline(always)]
    fn units(&self, text: &str, evidence: &mut Evidence) -> Result<i128, Cause> {
        let (least, most, scale) = self.range;
        let units = match self.plain_number(text, evidence) {
            Some(number) => number.units(scale, self.rules.round)?,
            None => self
                .decorated_number(text, evidence)?
                .units(scale, self.rules.round)?,
        };
        if (least..=most).contains(&units) {
            Ok(units)
        } else {
            Err(Cause::Range)
        }
    }

    #[inline(always)]
    fn float(&self, text: &str, evidence: &mut Evidence) -> Result<f64, Cause> {
        let (wide, is_zero) = match self.plain_number(text, evidence) {
            Some(number) => (number.to_f64(), number.digits == 0),
            None => self
                .decorated_number(text, evidence)
                .map(|number| (number.to_f64(), number.digits == 0))?,
        };
        let (value, normal) = if self.sql_type == SqlType::Real {
            (f64::from(wide as f32), (wide as f32).is_normal())
        } else {
            (wide, wide.is_normal())
        };
        if normal || is_zero {
            Ok(value)
        } else {
            Err(Cause::Range)
        }
    }

    #[inline(never)]
    fn spelled_moment(&self, text: &str, evidence: &mut Evidence) -> Result<Moment, Cause> {
        let written = self.pattern.as_ref().map_or_else(
            || moment::spelled(text, self.date_order),
            |pattern| moment::read_by_pattern(text, pattern),
        );
        match written {
            Some(moment::Written {
                by_order: true,
                date: Some(date),
                ..
            }) => evidence.see_read_date(text, date, self.date_order),
            None if self.pattern.is_none() => evidence.see_date(text),
            _ => {}
        }
        written
            .ok_or(Cause::NotDate)?
            .fit(self.sql_type, self.rules.round)
    }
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

#[inline(always)]
fn read_bit(text: &str) -> Option<bool> {
    const WORDS: [[&str; 2]; 8] = [
        ["false", "true"],
        ["n", "y"],
        ["no", "yes"],
        ["f", "t"],
        ["off", "on"],
        ["nein", "ja"],
        ["non", "oui"],
        ["falsch", "wahr"],
    ];
    match text.as_bytes() {
        [digit @ (b'0' | b'1')] => Some(*digit == b'1'),
        _ => WORDS
            .iter()
            .find_map(|pair| pair.iter().position(|word| word.eq_ignore_ascii_case(text)))
            .map(|side| side == 1),
    }
}

/// 8-4-4-4-12 hex digits, with or without braces.
pub fn read_guid(text: &str) -> Option<u128> {
    let text = text
        .strip_prefix('{')
        .and_then(|rest| rest.strip_suffix('}'))
        .unwrap_or(text);
    let bytes: &[u8; 36] = text.as_bytes().try_into().ok()?;
    bytes
        .iter()
        .enumerate()
        .try_fold(0u128, |id, (at, &byte)| match at {
            8 | 13 | 18 | 23 => (byte == b'-').then_some(id),
            _ => Some(id << 4 | u128::from(char::from(byte).to_digit(16)?)),
        })
}

fn read_hex(text: &str, length: Length) -> Result<&str, Cause> {
    let digits = text
        .strip_prefix("0x")
        .or_else(|| text.strip_prefix("0X"))
        .unwrap_or(text);
    if !digits.len().is_multiple_of(2) || !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err(Cause::NotHex);
    }
    if digits.len() / 2 <= length.limit() {
        Ok(digits)
    } else {
        Err(Cause::TooLong)
    }
}
