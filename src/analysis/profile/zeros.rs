//! Finds the fields in which one number is written in two ways, such as `250.1` and `250.10`.
//! Those are codes, and a number type would make them one.

use crate::convert::DecimalMark;
use crate::convert::number::{self, Number};
use crate::error::Result;
use crate::progress::Progress;
use crate::source::{Kind, Layout, Pass, Records, Source};
use rustc_hash::FxHashMap;

/// No list of codes is this long, so no more numbers of a field are remembered.
const MOST_NUMBERS: usize = 200_000;

/// A field that is worth the look.
#[derive(Clone, Copy)]
pub struct Suspect {
    pub field: usize,
    pub mark: DecimalMark,
}

/// The numbers of one field, each with how many decimals it was first written with.
#[derive(Clone, Default)]
struct Spellings {
    exponents: FxHashMap<(u128, i32), i32>,
    differ: bool,
}

/// The fields of those `suspects` that have such a number.
pub fn fields_with_codes(
    source: &Source,
    layout: &Layout,
    suspects: &[Suspect],
    progress: &Progress,
) -> Result<Vec<usize>> {
    if suspects.is_empty() {
        return Ok(Vec::new());
    }
    let wanted = suspects.to_vec();
    let mut pass = Pass::new(source, layout, move |records| {
        numbers_of_block(records, &wanted)
    })?;
    let mut all_spellings = vec![Spellings::default(); suspects.len()];
    while let Some(block) = pass.read()? {
        progress.check()?;
        for (index, number) in block {
            all_spellings[index].see(number);
        }
        if all_spellings.iter().all(Spellings::is_decided) {
            break;
        }
    }
    let mut fields = Vec::new();
    for (suspect, spellings) in suspects.iter().zip(all_spellings) {
        if spellings.differ {
            fields.push(suspect.field);
        }
    }
    Ok(fields)
}

/// Each with the index of its suspect.
fn numbers_of_block(records: &mut Records, suspects: &[Suspect]) -> Vec<(usize, Number)> {
    let mut numbers = Vec::new();
    while let Some(record) = records.read() {
        if record.kind != Kind::Data {
            continue;
        }
        for (index, suspect) in suspects.iter().enumerate() {
            if let Some(cell) = record.cell(suspect.field)
                && let Some(number) = number::read(cell.trim(), suspect.mark)
            {
                numbers.push((index, number));
            }
        }
    }
    numbers
}

impl Spellings {
    fn is_decided(&self) -> bool {
        self.differ || self.exponents.len() >= MOST_NUMBERS
    }

    fn see(&mut self, number: Number) {
        // Many a program writes `0` among amounts like `0.00`.
        if number.digits == 0 || self.is_decided() {
            return;
        }
        let mut digits = number.digits;
        let mut exponent = number.exponent;
        while digits.is_multiple_of(10) {
            digits /= 10;
            exponent += 1;
        }
        let first = self
            .exponents
            .entry((digits, exponent))
            .or_insert(number.exponent);
        self.differ = *first != number.exponent;
    }
}
