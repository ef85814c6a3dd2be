//! Weighs whether a row is the total of those above it.

use super::above::Above;
use super::likeness::continues_codes;
use super::sums::Sum;
use crate::source::detect::look::Look;
use crate::source::detect::row::Row;
use crate::source::total_words::TOTAL_WORDS;

/// A label with more words is a name or a sentence.
const MOST_LABEL_WORDS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Total {
    No,
    Perhaps,
    Proven,
}

/// Whether the row's only text is a label such as `Grand total`, which no row of the `table` has.
pub fn has_total_label(row: &Row, table: &[Row]) -> bool {
    let is_text = |column: &usize| matches!(row.looks[*column], Look::Word | Look::Code);
    let mut texts = (0..row.width()).filter(is_text);
    let (Some(column), None) = (texts.next(), texts.next()) else {
        return false;
    };
    let label = &row.cells[column];
    // After a date or a number, more words make a payee: `2031-03-09,Total Wine,25.00`.
    let most_words = if row.first_filled() == Some(column) {
        MOST_LABEL_WORDS
    } else {
        1
    };
    let recurs = |other: &Row| other.cells.get(column) == Some(label);
    row.looks.contains(&Look::Number)
        && is_total_label(label, most_words)
        && !table.iter().any(recurs)
}

/// `sums` are those of the whole file. `is_labelled` is what [`has_total_label`] says.
pub fn weigh(row: &Row, table: &[Row], sums: &[Sum], above: &Above, is_labelled: bool) -> Total {
    let mut matches: Vec<&Sum> = sums.iter().filter(|sum| sum.adds_up()).collect();
    matches.dedup_by_key(|sum| sum.column);
    let agrees = |column: usize| {
        let mut readings = sums.iter().filter(|sum| sum.column == column);
        readings.any(|sum| sum.adds_up() || sum.is_count_or_nothing())
    };
    let all_agree = !matches.is_empty() && sums.iter().all(|sum| agrees(sum.column));
    if is_labelled {
        return if all_agree {
            Total::Proven
        } else {
            Total::Perhaps
        };
    }

    matches.retain(|sum| sum.summands > 1);
    if matches.is_empty() {
        return Total::No;
    }
    let is_like_a_row = above.gaps(row).next().is_none() && !above.has_misplaced_label(row);
    let is_in_series = continues_codes(row, table) && !above.is_apart_from(row);
    if is_like_a_row && is_in_series && matches.len() == 1 {
        return Total::No;
    }
    let by_sums: usize = matches.iter().map(|sum| signs_in_sum(sum)).sum();
    let signs = by_sums + signs_in_shape(row, above);
    // A row with its own date or number may be a payment that settles the rows above it.
    let has_own_key = row.looks.contains(&Look::Moment) || (row.looks[0].is_typed() && !agrees(0));
    // So may one that is filled like the others and has a name: `Transfer from savings`.
    let has_own_name = is_like_a_row
        && row
            .looks
            .iter()
            .any(|look| matches!(look, Look::Word | Look::Code));
    let is_rounded = sums
        .iter()
        .any(|sum| sum.is_off_by_rounding() && !agrees(sum.column));
    if signs > 1 && all_agree && !has_own_key && !has_own_name {
        Total::Proven
    } else if signs > 1 || (signs == 1 && all_agree) || is_rounded {
        Total::Perhaps
    } else {
        Total::No
    }
}

/// How much it says that the sum is right: nothing for 1, 2, 3, and enough for many long numbers.
fn signs_in_sum(sum: &Sum) -> usize {
    match (sum.summands, sum.digits()) {
        (3.., 4..) | (10.., 3..) => 2,
        (3.., 1..) | (_, 3..) => 1,
        _ => 0,
    }
}

/// In how many ways the row is unlike the others.
fn signs_in_shape(row: &Row, above: &Above) -> usize {
    let starts_with_value = row.looks[0].is_typed();
    let mut gaps = above.gaps(row);
    let lacks_key = gaps.any(|column| column == 0 || above.is_typed(column));
    let has_label = above.has_misplaced_label(row);
    let has_gaps = above.gaps(row).next().is_some();
    let signs = [
        (lacks_key && !starts_with_value) || has_label,
        has_gaps && !starts_with_value,
        above.is_apart_from(row) && (has_label || has_gaps),
    ];
    signs.into_iter().filter(|sign| *sign).count()
}

fn is_total_label(label: &str, most_words: usize) -> bool {
    let label = label.to_lowercase();
    let words: Vec<&str> = label
        .split(|character: char| !character.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect();
    words.len() <= most_words && words.iter().any(|word| TOTAL_WORDS.contains(word))
}
