//! One sender's habits: dialect, culture, encoding, and what stands around the table.

use super::culture::{CULTURES, Culture};
use super::table::{Kind, Table, Value, pick};
use encoding_rs::{Encoding, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
use fastrand::Rng;

pub struct Sender {
    culture: Culture,
    groups_digits: bool,
    delimiter: char,
    quoting: Quoting,
    escapes_with_backslash: bool,
    line_end: &'static str,
    ends_last_line: bool,
    bytes: Bytes,
    pub has_header: bool,
    title: &'static [&'static str],
    footer: Footer,
}

#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    WhereNeeded,
    Text,
    Everything,
}

#[derive(Clone, Copy)]
enum Bytes {
    Ascii,
    Utf8,
    Utf8WithMark,
    Utf16WithMark,
    CodePage(&'static Encoding, &'static [&'static str]),
}

#[derive(Clone, Copy)]
enum Footer {
    Nothing,
    EmptyRows,
    Total,
    RowCount,
    Note,
}

const PLAIN: &[&str] = &[
    "Leeds", "New York", "Oslo", "Ann Lee", "north", "Bo", "St. Ives",
];
const WESTERN: &[&str] = &[
    "Köln",
    "Málaga",
    "Leeds",
    "£5 fee",
    "25 µg",
    "Besançon",
    "Århus",
];
const CENTRAL: &[&str] = &["Łódź", "Plzeň", "Győr", "Brno", "Gdańsk", "Košice"];
const CYRILLIC: &[&str] = &["Москва", "Київ", "София", "Минск", "Riga"];
const JAPANESE: &[&str] = &["東京", "大阪", "さっぽろ", "カタログ", "Kobe"];
const ANY: &[&str] = &["Köln", "Łódź", "東京", "Київ", "Leeds", "€5 fee"];
const TITLES: [&[&str]; 3] = [
    &["Stock export"],
    &["Weekly report", "run 12", ""],
    &["Account: 4711", ""],
];

impl Sender {
    pub fn random(random: &mut Rng) -> Self {
        let culture = pick(random, &CULTURES);
        let delimiters: &[char] = match culture.decimal_mark {
            ',' => &[';', ';', ';', '\t', '|', ','],
            _ => &[',', ',', ',', '\t', '|', ';'],
        };
        let has_header = random.u8(..10) > 0;
        let mut title: &[&str] = &[];
        if has_header && random.u8(..8) == 0 {
            title = pick(random, &TITLES);
        }
        let mut footer = Footer::Nothing;
        if random.u8(..6) == 0 {
            footer = pick(
                random,
                &[
                    Footer::EmptyRows,
                    Footer::Total,
                    Footer::RowCount,
                    Footer::Note,
                ],
            );
        }
        let quotings = [
            Quoting::WhereNeeded,
            Quoting::WhereNeeded,
            Quoting::Text,
            Quoting::Everything,
        ];
        Self {
            culture,
            groups_digits: random.u8(..5) == 0,
            delimiter: pick(random, delimiters),
            quoting: pick(random, &quotings),
            escapes_with_backslash: random.u8(..20) == 0,
            line_end: pick(random, &["\n", "\r\n"]),
            ends_last_line: random.u8(..5) > 0,
            bytes: Bytes::random(random),
            has_header,
            title,
            footer,
        }
    }

    /// Words that its encoding can spell.
    pub fn words(&self) -> &'static [&'static str] {
        match self.bytes {
            Bytes::Ascii => PLAIN,
            Bytes::Utf8 | Bytes::Utf8WithMark | Bytes::Utf16WithMark => ANY,
            Bytes::CodePage(_, words) => words,
        }
    }

    pub fn spell(&self, value: &Value) -> String {
        self.culture.spell(value, self.groups_digits)
    }

    pub fn text(&self, table: &Table) -> String {
        let mut lines = Vec::from_iter(self.title.iter().map(|line| line.to_string()));
        if self.has_header {
            let names = table
                .columns
                .iter()
                .map(|column| Value::Text(column.name.clone()));
            lines.push(self.line(&Vec::from_iter(names)));
        }
        lines.extend(table.rows.iter().map(|row| self.line(row)));
        lines.extend(self.footer(table));

        let mut text = lines.join(self.line_end);
        if self.ends_last_line {
            text += self.line_end;
        }
        text
    }

    pub fn file(&self, table: &Table) -> Vec<u8> {
        let text = self.text(table);
        match self.bytes {
            Bytes::Ascii | Bytes::Utf8 => text.into_bytes(),
            Bytes::Utf8WithMark => format!("\u{FEFF}{text}").into_bytes(),
            Bytes::Utf16WithMark => {
                let marked = format!("\u{FEFF}{text}");
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Bytes::CodePage(encoding, _) => encoding.encode(&text).0.into_owned(),
        }
    }

    fn footer(&self, table: &Table) -> Vec<String> {
        let rows = table.rows.len();
        match self.footer {
            Footer::Nothing => Vec::new(),
            Footer::EmptyRows => vec![self.line(&vec![Value::Null; table.columns.len()]); 2],
            Footer::Total => Vec::from_iter(total(table).map(|total| self.line(&total))),
            Footer::RowCount => vec![String::new(), format!("({rows} rows affected)")],
            Footer::Note => vec![String::new(), "Figures are provisional.".to_owned()],
        }
    }

    fn line(&self, row: &[Value]) -> String {
        let fields = Vec::from_iter(row.iter().map(|value| self.field(value)));
        fields.join(&self.delimiter.to_string())
    }

    fn field(&self, value: &Value) -> String {
        let text = self.spell(value);
        let has_backslash = self.escapes_with_backslash && text.contains('\\');
        let is_quoted = match self.quoting {
            Quoting::Everything => true,
            Quoting::Text if matches!(value, Value::Text(_)) => true,
            Quoting::Text | Quoting::WhereNeeded => {
                has_backslash || text.contains([self.delimiter, '"', '\n'])
            }
        };
        if !is_quoted {
            text
        } else if self.escapes_with_backslash {
            format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
        } else {
            format!("\"{}\"", text.replace('"', "\"\""))
        }
    }
}

impl Bytes {
    fn random(random: &mut Rng) -> Self {
        match random.u8(..32) {
            0..12 => Self::Ascii,
            12..20 => Self::Utf8,
            20..24 => Self::Utf8WithMark,
            24..26 => Self::Utf16WithMark,
            26..29 => Self::CodePage(WINDOWS_1252, WESTERN),
            29 => Self::CodePage(WINDOWS_1250, CENTRAL),
            30 => Self::CodePage(WINDOWS_1251, CYRILLIC),
            _ => Self::CodePage(SHIFT_JIS, JAPANESE),
        }
    }
}

/// A row with a label and the sums of the amounts, if the table has any.
fn total(table: &Table) -> Option<Vec<Value>> {
    let mut total = vec![Value::Text("Total".to_owned())];
    for (index, column) in table.columns.iter().enumerate().skip(1) {
        let Kind::Decimal(decimals) = column.kind else {
            total.push(Value::Null);
            continue;
        };
        let mut sum = 0;
        for row in &table.rows {
            if let Value::Number { units, .. } = row[index] {
                sum += units;
            }
        }
        total.push(Value::Number {
            units: sum,
            decimals,
        });
    }
    let has_sums = total[1..].iter().any(|value| *value != Value::Null);
    if has_sums { Some(total) } else { None }
}
