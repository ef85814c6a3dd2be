//! The zeros that a sheet shows around a number: `00417`, `012-34-5678`, `1.50`.
//!
//! A digit is never lost: a format that rounds or scales adds nothing to such a number.

/// The longest number format that Excel takes.
const LONGEST_FORMAT: usize = 255;

/// A number format that may add zeros.
pub struct ZeroFormat {
    /// The first whose condition a number meets is for it.
    sections: Vec<Section>,
}

#[derive(Default)]
struct Section {
    /// Such as `<=99999`.
    condition: Option<String>,
    /// What stands before the decimal mark.
    whole: Vec<Piece>,
    /// The fewest decimals.
    decimals: usize,
    /// Digits are grouped or have decimals, so the marks around them are only a currency or a unit.
    is_amount: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    /// A digit, or else a zero.
    Zero,
    /// A digit, or else nothing.
    Digit,
    Mark(char),
}

impl ZeroFormat {
    /// `None` if the format adds no zeros, or shows something other than the number's digits.
    pub fn parse(code: &str) -> Option<Self> {
        if code.len() > LONGEST_FORMAT || !code.contains('0') {
            return None;
        }
        let mut sections = Vec::new();
        // Sections after one without a condition are for negative numbers, zero and text.
        for code in code.split(';') {
            let section = Section::parse(code)?;
            let takes_the_rest = section.condition.is_none();
            sections.push(section);
            if takes_the_rest {
                break;
            }
        }
        Some(Self { sections })
    }

    /// `number` is digits with an optional sign and dot.
    pub fn show(&self, number: &str) -> Option<String> {
        let section = self.sections.iter().find(|section| section.takes(number))?;
        let unsigned = number.trim_start_matches('-');
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let is_code = !section.is_amount && unsigned == number && fraction.is_empty();
        if is_code && section.zeros() > 1 {
            return Some(section.as_code(whole));
        }

        let sign = &number[..number.len() - unsigned.len()];
        let mut shown = format!("{sign}{whole:0>0$}", section.zeros());
        if section.decimals > 0 || !fraction.is_empty() {
            shown += &format!(".{fraction:0<0$}", section.decimals);
        }
        Some(shown)
    }
}

impl Section {
    fn parse(code: &str) -> Option<Self> {
        let mut section = Self::default();
        let mut is_after_dot = false;
        let mut rest = code.chars();
        while let Some(character) = rest.next() {
            match character {
                '0' if is_after_dot => section.decimals += 1,
                '#' | '?' if is_after_dot => {}
                '0' => section.whole.push(Piece::Zero),
                '#' | '?' => section.whole.push(Piece::Digit),
                '.' => is_after_dot = true,
                ',' => section.is_amount = true,
                '\\' => section.whole.push(Piece::Mark(rest.next()?)),
                '"' => {
                    let quoted = rest.by_ref().take_while(|next| *next != '"');
                    section.whole.extend(quoted.map(Piece::Mark));
                }
                '[' => {
                    let inside: String = rest.by_ref().take_while(|next| *next != ']').collect();
                    if inside.starts_with(['<', '>', '=']) {
                        section.condition = Some(inside);
                    }
                }
                // These only leave room, as wide as the next character.
                '_' | '*' => drop(rest.next()),
                '%' | 'E' | 'e' | '@' => return None,
                mark => section.whole.push(Piece::Mark(mark)),
            }
        }
        section.is_amount |= is_after_dot;
        Some(section)
    }

    fn takes(&self, number: &str) -> bool {
        let Some(condition) = &self.condition else {
            return true;
        };
        let bound = condition.trim_start_matches(['<', '>', '=']);
        let (Ok(number), Ok(bound)) = (number.parse::<f64>(), bound.trim().parse::<f64>()) else {
            return false;
        };
        (number < bound && condition.contains('<'))
            || (number > bound && condition.contains('>'))
            || (number == bound && condition.contains('='))
    }

    fn zeros(&self) -> usize {
        let zeros = self.whole.iter().filter(|piece| **piece == Piece::Zero);
        zeros.count()
    }

    /// Fills the places from the right. The first takes all the digits that are left.
    fn as_code(&self, digits: &str) -> String {
        let is_place = |piece: &Piece| !matches!(piece, Piece::Mark(_));
        let first_place = self.whole.iter().position(is_place);
        let mut digits = digits.chars().rev();
        let mut reversed = Vec::new();
        for (index, piece) in self.whole.iter().enumerate().rev() {
            match piece {
                Piece::Zero => reversed.push(digits.next().unwrap_or('0')),
                Piece::Digit => reversed.extend(digits.next()),
                Piece::Mark(mark) => reversed.push(*mark),
            }
            if Some(index) == first_place {
                reversed.extend(digits.by_ref());
            }
        }
        reversed.into_iter().rev().collect()
    }
}

/// The same for a sheet that keeps the text that it has `displayed` for `number`.
pub fn zeros_in(displayed: &str, number: &str) -> Option<String> {
    let digits: String = displayed.chars().filter(char::is_ascii_digit).collect();
    let has_leading_zero = digits.len() > 1 && digits.starts_with('0');
    let has_hyphen = displayed.trim_start_matches('-').contains('-');
    let has_its_digits = digits.trim_start_matches('0') == number.trim_start_matches('0');
    let is_zero_amount = number == "0" && displayed.contains(['.', ',']);
    if has_its_digits && (has_leading_zero || has_hyphen) && !is_zero_amount {
        return Some(displayed.to_owned());
    }
    let with_dot = displayed.replace(',', ".");
    let is_same = with_dot.parse::<f64>().ok()? == number.parse::<f64>().ok()?;
    (is_same && !with_dot.contains(['E', 'e'])).then_some(with_dot)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_adds_zeros_and_loses_no_digit() {
        for (format, number, expected) in [
            ("00000", "417", "00417"),
            ("00000", "1234567", "1234567"),
            ("00000", "-417", "-00417"),
            ("00000", "4.5", "00004.5"),
            ("000-00-0000", "12345678", "012-34-5678"),
            (r"000\.000\-00", "123456", "001.234-56"),
            (r#""No. "0000"#, "7", "No. 0007"),
            (r"[<=99999]00000;00000\-0000", "417", "00417"),
            (r"[<=99999]00000;00000\-0000", "4171234", "00417-1234"),
            ("0.00", "1.1", "1.10"),
            ("0.00", "1.125", "1.125"),
            (r##""$"#,##0.00;[Red]\-#,##0.00"##, "-1234.5", "-1234.50"),
            (r#"0" kg""#, "5", "5"),
            ("0.00%", "0.5", "0.5"),
            ("0.00E+00", "1200", "1200"),
            ("General", "5", "5"),
        ] {
            let shown = ZeroFormat::parse(format).and_then(|format| format.show(number));
            assert_eq!(shown.as_deref().unwrap_or(number), expected, "{format}");
        }
    }

    #[test]
    fn displayed_text_gives_only_its_zeros() {
        for (displayed, number, expected) in [
            ("00417", "417", Some("00417")),
            ("123-45-6789", "123456789", Some("123-45-6789")),
            ("1,50", "1.5", Some("1.50")),
            ("1,000", "1000", None),
            ("1.13", "1.125", None),
            ("50%", "0.5", None),
        ] {
            assert_eq!(zeros_in(displayed, number).as_deref(), expected);
        }
    }
}
