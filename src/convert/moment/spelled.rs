//! The full grammar of dates, such as `9/3/2031`, `09-Mar-31` or `Sunday, March 9th, 2031`.

use super::calendar::{self, USUAL_YEARS_FROM};
use super::names::{is_weekday, month_number};
use super::parts::MomentParts;
use super::scanner::{Digits, Scanner};
use super::time::{is_at_time, read_time};
use crate::convert::conventions::DateOrder;
use chrono::NaiveDate;

/// What may stand between the parts of a date.
const DATE_MARKS: [char; 5] = ['-', '/', '.', ' ', ','];
/// What may stand between a date and its time.
const MARKS_BEFORE_TIME: [char; 5] = [' ', ',', 'T', 't', '_'];
const ORDINAL_ENDINGS: [&str; 4] = ["st", "nd", "rd", "th"];

const COMPACT_DIGITS: usize = "20310309".len();
const YEAR_DIGITS: usize = 4;
/// The most digits of a day, a month, or a year without its century.
const SHORT_DIGITS: usize = 2;

/// Reads the whole of `text` as a date, a time or both.
pub fn read_spelled(text: &str, order: DateOrder) -> Option<MomentParts> {
    let mut scanner = Scanner::new(text);
    let parts = if is_at_time(&scanner) {
        read_time(&mut scanner)?
    } else {
        read_date_and_time(&mut scanner, order)?
    };
    scanner.rest().is_empty().then_some(parts)
}

fn read_date_and_time(scanner: &mut Scanner, order: DateOrder) -> Option<MomentParts> {
    let parts = read_date(scanner, order)?;
    if scanner.rest().is_empty() || parts.ticks.is_some() {
        return Some(parts);
    }
    scanner.skip(&MARKS_BEFORE_TIME);
    scanner.skip_text("at ");
    Some(parts.with_time(read_time(scanner)?))
}

/// The parts include a time only if it stands within the date, before the year.
fn read_date(scanner: &mut Scanner, order: DateOrder) -> Option<MomentParts> {
    let Some(first) = scanner.digits(COMPACT_DIGITS) else {
        return read_date_from_word(scanner, order);
    };
    if first.length == COMPACT_DIGITS {
        return compact_date(first.value).map(MomentParts::of_date);
    }
    scanner.eat_any(&ORDINAL_ENDINGS);
    let mark = scanner.rest().chars().next()?;
    scanner.skip(&DATE_MARKS);
    let Some(second) = scanner.short_number() else {
        return read_from_named_month(scanner, first);
    };
    if !is_date_of_numbers(first, mark, scanner.rest()) {
        return None;
    }
    let date = read_third_number(scanner, first, second, order)?;
    if mark == '.' {
        // Hungarian and Croatian dates have a dot after every part.
        scanner.eat('.');
    }
    Some(MomentParts {
        depends_on_order: first.length <= SHORT_DIGITS,
        ..date
    })
}

/// `20310309`.
fn compact_date(digits: u32) -> Option<NaiveDate> {
    let year = digits / 10_000;
    let month = digits / 100 % 100;
    let day = digits % 100;
    calendar::date(year, month, day)
}

/// The rest of `9 March 2031` or `2031-Mar-09`, after its `first` number.
fn read_from_named_month(scanner: &mut Scanner, first: Digits) -> Option<MomentParts> {
    let month = month_number(scanner.word())?;
    match first.length {
        YEAR_DIGITS => date_of(first, month, read_last_day(scanner)?),
        ..=SHORT_DIGITS => date_of(read_year(scanner)?, month, first.value),
        _ => None,
    }
}

/// Whether two numbers with `mark` between them and `rest` after them can begin a date.
///
/// The same mark has to come again. Commas make a list or an amount, and so do spaces unless the
/// year has four digits.
fn is_date_of_numbers(first: Digits, mark: char, rest: &str) -> bool {
    if mark == ',' || !rest.starts_with(mark) {
        return false;
    }
    let has_room_for_year = first.length >= YEAR_DIGITS || rest.len() >= " 2031".len();
    mark != ' ' || has_room_for_year
}

/// The rest of `2031-3-9` or `9/3/2031`, after its `first` and `second` numbers.
fn read_third_number(
    scanner: &mut Scanner,
    first: Digits,
    second: u32,
    order: DateOrder,
) -> Option<MomentParts> {
    let order = match first.length {
        YEAR_DIGITS => DateOrder::Ymd,
        ..=SHORT_DIGITS => order,
        _ => return None,
    };
    match order {
        DateOrder::Ymd => date_of(first, second, read_last_day(scanner)?),
        DateOrder::Dmy => date_of(read_year(scanner)?, second, first.value),
        DateOrder::Mdy => date_of(read_year(scanner)?, first.value, second),
    }
}

/// `March 9, 2031` and `Mar 9 14:05:00 2031`, or a weekday and then any date.
fn read_date_from_word(scanner: &mut Scanner, order: DateOrder) -> Option<MomentParts> {
    let mut word = scanner.word();
    scanner.skip(&DATE_MARKS);
    if is_weekday(word) {
        if scanner.rest().starts_with(|c: char| c.is_ascii_digit()) {
            return read_date(scanner, order);
        }
        word = scanner.word();
        scanner.skip(&DATE_MARKS);
    }
    let day = scanner.short_number()?;
    let month = month_number(word)?;
    scanner.eat_any(&ORDINAL_ENDINGS);
    // Without a mark here, `March 2031` would be the 20th of March in the year 31.
    if !scanner.rest().starts_with(DATE_MARKS) {
        return None;
    }
    scanner.skip(&DATE_MARKS);

    let mut time = MomentParts::default();
    if is_at_time(scanner) {
        time = read_time(scanner)?;
    }
    Some(date_of(read_year(scanner)?, month, day)?.with_time(time))
}

/// The day that ends a date whose year came first.
fn read_last_day(scanner: &mut Scanner) -> Option<u32> {
    scanner.skip(&DATE_MARKS);
    scanner.short_number()
}

/// The year that ends a date.
fn read_year(scanner: &mut Scanner) -> Option<Digits> {
    scanner.skip(&DATE_MARKS);
    // Taking one digit too many shows up a number that is too long for a year.
    let digits = scanner.digits(YEAR_DIGITS + 1)?;
    let is_hour = digits.length == SHORT_DIGITS && scanner.rest().starts_with(':');
    if is_hour { None } else { Some(digits) }
}

fn date_of(year: Digits, month: u32, day: u32) -> Option<MomentParts> {
    let full_year = match year.length {
        SHORT_DIGITS => calendar::full_year(year.value, USUAL_YEARS_FROM),
        YEAR_DIGITS => year.value,
        _ => return None,
    };
    Some(MomentParts {
        has_short_year: year.length == SHORT_DIGITS,
        ..MomentParts::of_date(calendar::date(full_year, month, day)?)
    })
}
