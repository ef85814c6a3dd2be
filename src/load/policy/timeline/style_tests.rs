//! Spells later and later moments in one style, and checks that their order is never wrong.

use super::Timeline;
use crate::convert::DateOrder::{self, Dmy, Mdy, Ymd};
use chrono::{NaiveDate, NaiveDateTime, TimeDelta};
use fastrand::Rng;

const ROUNDS: usize = 4;
const FILES: usize = 4;
const MINUTE: i64 = 60;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;

const DAYS: [(&str, DateOrder); 22] = [
    ("%Y%m%d", Ymd),
    ("%Y-%m-%d", Ymd),
    ("%Y_%m_%d", Ymd),
    ("%Y.%-m.%-d", Ymd),
    ("%Y-%b-%d", Ymd),
    ("%y%m%d", Ymd),
    ("%y-%m-%d", Ymd),
    ("%d%m%Y", Dmy),
    ("%d-%m-%Y", Dmy),
    ("%d_%m_%Y", Dmy),
    ("%-d.%-m.%Y", Dmy),
    ("%d%m%y", Dmy),
    ("%d-%m-%y", Dmy),
    ("%d_%m_%y", Dmy),
    ("%d%b%Y", Dmy),
    ("%d-%b-%y", Dmy),
    ("%m%d%Y", Mdy),
    ("%m-%d-%Y", Mdy),
    ("%m%d%y", Mdy),
    ("%-m-%-d-%y", Mdy),
    ("%m_%d_%y", Mdy),
    ("%B %-d, %Y", Mdy),
];
const TIMES: [&str; 11] = [
    "",
    "_%H%M",
    "T%H%M%SZ",
    "-%H%M%S",
    " %H-%M-%S",
    "_%H_%M_%S",
    " %-H.%M",
    "_%Hh%M",
    "_%H%M%S%3f",
    " at %-I.%M %p",
    "_%I%M%S%P",
];
const RUNS_OF_DIGITS: [(&str, DateOrder); 8] = [
    ("%Y%m%d%H", Ymd),
    ("%Y%m%d%H%M", Ymd),
    ("%Y%m%d%H%M%S", Ymd),
    ("%Y%m%d%H%M%S%3f", Ymd),
    ("%y%m%d%H%M%S", Ymd),
    ("%d%m%Y%H%M", Dmy),
    ("%m%d%Y%H%M%S", Mdy),
    ("%s", Ymd),
];
const PERIODS: [&str; 11] = [
    "%Y%m", "%Y-%m", "%m-%Y", "%b_%Y", "%Y %B", "Q%q_%y", "%qQ%y", "%YQ%q", "Q%q_FY%y", "%G-W%V",
    "W%V_%g",
];
const WITHOUT_YEAR: [&str; 6] = ["%d%b", "%b_%d", "%B", "%-d %B", "W%V", "%d%b_%H-%M"];
const FRAMES: [&str; 5] = [
    "o_{}.csv",
    "{}.csv.gz",
    "Store 7 sales {} final.txt",
    "s_{}.xlsx/January",
    "e.zip/out/o_{}.csv",
];

/// Files follow each other by up to one of the `steps`, in seconds.
fn check(style: &str, order: DateOrder, steps: &[i64]) {
    let mut random = Rng::with_seed(style.bytes().map(u64::from).sum());
    for _ in 0..ROUNDS {
        for frame in FRAMES {
            let style = frame.replace("{}", style);
            let step = steps[random.usize(..steps.len())];
            let mut names = Vec::new();
            let mut moment = start(&mut random);
            for _ in 0..FILES {
                names.push(moment.format(&style).to_string());
                moment += TimeDelta::seconds(random.i64(1..=step));
            }
            names.dedup();
            check_names(&names, None);
            check_names(&names, Some(order));
        }
    }
}

/// Often near the new year, and often at a time that looks like a year.
fn start(random: &mut Rng) -> NaiveDateTime {
    let new_year = NaiveDate::from_ymd_opt(2026, 1, 1).unwrap();
    let reach = if random.bool() { 5 } else { 300 };
    let day = new_year + TimeDelta::days(random.i64(-reach..reach));
    let hour = if random.bool() { 20 } else { random.u32(..24) };
    day.and_hms_opt(hour, random.u32(..60), 0).unwrap()
}

fn check_names(names: &[String], stated: Option<DateOrder>) {
    for (rank, older) in names.iter().enumerate() {
        for newer in &names[rank + 1..] {
            let mut timeline = Timeline::new(stated, 2027);
            let pair = [timeline.read(older), timeline.read(newer)];
            timeline.settle(&[]);
            let found = timeline.compare(&pair[0], &pair[1]);
            assert!(
                found.is_none_or(|order| order.is_lt()),
                "{older} {newer} under {stated:?}: {found:?}"
            );
        }
    }

    let mut timeline = Timeline::new(stated, 2027);
    let newest_first = Vec::from_iter(names.iter().rev().map(|name| timeline.read(name)));
    timeline.settle(&[]);
    if let Ok(sorted) = timeline.sort(&newest_first) {
        assert!(sorted.iter().rev().is_sorted(), "{names:?}: {sorted:?}");
    }
}

#[test]
fn days_and_times_are_never_put_in_the_wrong_order() {
    for (day, order) in DAYS {
        for time in TIMES {
            check(&format!("{day}{time}"), order, &[HOUR, DAY, 60 * DAY]);
        }
    }
}

#[test]
fn runs_of_digits_are_never_put_in_the_wrong_order() {
    for (style, order) in RUNS_OF_DIGITS {
        check(style, order, &[MINUTE, HOUR, DAY, 60 * DAY]);
    }
}

#[test]
fn periods_are_never_put_in_the_wrong_order() {
    for style in PERIODS {
        check(style, Mdy, &[20 * DAY, 120 * DAY]);
    }
}

#[test]
fn close_dates_without_a_year_are_never_put_in_the_wrong_order() {
    for style in WITHOUT_YEAR {
        check(style, Mdy, &[DAY, 60 * DAY]);
    }
}
