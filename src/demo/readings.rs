//! A day's meter readings, in any number.

use fastrand::Rng;

const HEADER: &str = "meter,read_at,kwh,volts,status\n";
const METERS: u32 = 5_000;
const SECONDS_PER_DAY: u64 = 86_400;
/// How many different measurements the rows choose from.
const MEASUREMENTS: u32 = 30_000;
/// One measurement in this many is an estimate.
const ESTIMATE_EVERY: u32 = 40;

/// The file for `day` of March 2026, with its rows spread evenly over the day.
///
/// Formatting millions of rows would keep the console waiting, so each is put together from three
/// prepared pieces.
pub fn readings(day: u32, rows: u32) -> Vec<u8> {
    let mut random = Rng::with_seed(day.into());
    let meters: Vec<String> = (0..METERS)
        .map(|number| meter_and_date(number, day))
        .collect();
    let times: Vec<String> = (0..SECONDS_PER_DAY).map(time_of_day).collect();
    let measurements: Vec<String> = (0..MEASUREMENTS)
        .map(|number| measurement(number, &mut random))
        .collect();

    let mut out = String::from(HEADER);
    let rows = u64::from(rows);
    for row in 0..rows {
        let second = row * SECONDS_PER_DAY / rows;
        out.push_str(&meters[random.usize(..meters.len())]);
        out.push_str(&times[second as usize]);
        out.push_str(&measurements[random.usize(..measurements.len())]);
    }
    out.into_bytes()
}

/// The start of a row: `M-00107,2026-03-09 `.
fn meter_and_date(number: u32, day: u32) -> String {
    let meter = number * 7 + 100;
    format!("M-{meter:05},2026-03-{day:02} ")
}

/// The middle of a row: `14:05:00,`.
fn time_of_day(since_midnight: u64) -> String {
    let hour = since_midnight / 3600;
    let minute = since_midnight / 60 % 60;
    let second = since_midnight % 60;
    format!("{hour:02}:{minute:02}:{second:02},")
}

/// The end of a row: `61.25,230.4,ok`.
fn measurement(number: u32, random: &mut Rng) -> String {
    // A sum of two draws gives the histogram a peak.
    let hundredths = random.u32(0..6_000) + random.u32(0..6_000);
    let kwh = format!("{}.{:02}", hundredths / 100, hundredths % 100);
    let volts = format!("{}.{}", random.u32(226..235), random.u32(0..10));
    let status = if number.is_multiple_of(ESTIMATE_EVERY) {
        "estimated"
    } else {
        "ok"
    };
    format!("{kwh},{volts},{status}\n")
}
