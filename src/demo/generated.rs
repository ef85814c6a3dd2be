//! The demo's files that are too large, or too binary, to keep. They are the same on every run.

use std::io::{self, Write};

const PRODUCTS: [&str; 8] = [
    "Hex bolt M8",
    "Wing nut M6",
    "Cable tie 200",
    "\"Washer, steel\"",
    "Hinge 75 mm",
    "Wood screw 4x40",
    "Rivet 5 mm",
    "Wall plug 8",
];
const REMARKS: [&str; 5] = ["", "", "Call first", "", "Gift wrap"];
const LONG_REMARKS: [&str; 2] = [
    "Leave at the side gate if nobody answers the bell",
    "Deliver to the loading bay behind building four",
];

pub(super) fn files() -> io::Result<Vec<(&'static str, Vec<u8>)>> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&readings(8, 2_000)?)?;
    let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    for (name, day) in [("readings_20260306.csv", 6), ("readings_20260307.csv", 7)] {
        zip.start_file(name, zip::write::SimpleFileOptions::default())?;
        zip.write_all(&readings(day, 500)?)?;
    }
    Ok(vec![
        ("orders_20260308.csv", orders(8, 11_900, false)?),
        ("orders_20260309.csv", orders(9, 12_480, true)?),
        ("readings_20260308.csv.gz", gzip.finish()?),
        (
            "readings_20260309.csv",
            readings(
                9,
                if cfg!(debug_assertions) {
                    20_000
                } else {
                    3_000_000
                },
            )?,
        ),
        ("late_readings.zip", zip.finish()?.into_inner()),
    ])
}

/// With `flawed`, 5,000 cells are bad, in three ways.
fn orders(day: u32, rows: u32, flawed: bool) -> io::Result<Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(day.into());
    let mut out = b"Order ID,Order Date,Customer,Product,Qty,Unit Price,Paid,Remark\n".to_vec();
    for row in 0..rows {
        let (mut qty, mut price) = (
            random.u32(1..60).to_string(),
            format!("{}.{:02}", random.u32(0..40), random.u32(5..100)),
        );
        let mut remark = REMARKS[random.usize(..REMARKS.len())];
        // 7,919 is prime to the row count, so each rank comes once.
        match (row + 1) * 7_919 % rows {
            _ if !flawed => {}
            ..4_812 => qty = "n/a".into(),
            4_812..4_950 => price.push('5'),
            4_950..5_000 => remark = LONG_REMARKS[row as usize % 2],
            _ => {}
        }
        let (customer, product, paid) = (
            random.u32(1001..1013),
            PRODUCTS[random.usize(..PRODUCTS.len())],
            ["yes", "no"][random.usize(..2)],
        );
        writeln!(
            out,
            "{},2026-03-{day:02},{customer},{product},{qty},{price},{paid},{remark}",
            day * 100_000 + row + 1
        )?;
    }
    Ok(out)
}

fn readings(day: u32, rows: u32) -> io::Result<Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(day.into());
    let mut out = b"meter,read_at,kwh,volts,status\n".to_vec();
    // Formatting each row would keep the console waiting, so rows are put together from prepared parts.
    let parts =
        |count: u32, part: &mut dyn FnMut(u32) -> String| (0..count).map(part).collect::<Vec<_>>();
    let meters = parts(5_000, &mut |number| {
        format!("M-{:05},2026-03-{day:02} ", number * 7 + 100)
    });
    let times = parts(86_400, &mut |second| {
        format!(
            "{:02}:{:02}:{:02},",
            second / 3600,
            second / 60 % 60,
            second % 60
        )
    });
    let rests = parts(30_000, &mut |number| {
        let (kwh, status) = (
            random.u32(0..6_000) + random.u32(0..6_000),
            if number % 40 == 0 { "estimated" } else { "ok" },
        );
        format!(
            "{}.{:02},{}.{},{status}\n",
            kwh / 100,
            kwh % 100,
            random.u32(226..235),
            random.u32(0..10)
        )
    });
    for row in 0..u64::from(rows) {
        for part in [
            &meters[random.usize(..meters.len())],
            &times[(row * 86_400 / u64::from(rows)) as usize],
            &rests[random.usize(..rests.len())],
        ] {
            out.extend_from_slice(part.as_bytes());
        }
    }
    Ok(out)
}
