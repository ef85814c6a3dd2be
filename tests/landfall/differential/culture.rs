//! How a country writes numbers and dates.

use super::table::Value;

#[derive(Clone, Copy)]
pub struct Culture {
    pub decimal_mark: char,
    pub thousands_mark: char,
    pub date_format: &'static str,
}

pub const CULTURES: [Culture; 9] = [
    Culture::new('.', ',', "%Y-%m-%d"),
    Culture::new('.', ',', "%Y-%m-%d"),
    Culture::new('.', ',', "%m/%d/%Y"),
    Culture::new('.', ',', "%d/%m/%Y"),
    Culture::new('.', ',', "%d-%b-%Y"),
    Culture::new('.', '\'', "%d.%m.%Y"),
    Culture::new(',', '.', "%d.%m.%Y"),
    Culture::new(',', ' ', "%d/%m/%Y"),
    Culture::new(',', ' ', "%Y-%m-%d"),
];

impl Culture {
    const fn new(decimal_mark: char, thousands_mark: char, date_format: &'static str) -> Self {
        Self {
            decimal_mark,
            thousands_mark,
            date_format,
        }
    }

    pub fn spell(&self, value: &Value, groups_digits: bool) -> String {
        match value {
            Value::Null => String::new(),
            Value::Number { units, decimals } => self.number(*units, *decimals, groups_digits),
            Value::Date(date) => date.format(self.date_format).to_string(),
            Value::Time(time) => format!("{} {}", time.format(self.date_format), time.time()),
            Value::Text(text) => text.clone(),
        }
    }

    fn number(&self, units: i64, decimals: u32, groups_digits: bool) -> String {
        let scale = 10_i64.pow(decimals);
        let digits = (units.abs() / scale).to_string();
        let mut text = String::from(if units < 0 { "-" } else { "" });
        for (index, digit) in digits.chars().enumerate() {
            if groups_digits && index > 0 && (digits.len() - index).is_multiple_of(3) {
                text.push(self.thousands_mark);
            }
            text.push(digit);
        }
        if decimals > 0 {
            let width = decimals as usize;
            text += &format!("{}{:0width$}", self.decimal_mark, units.abs() % scale);
        }
        text
    }
}
