//! A day's orders, with or without bad cells to mend.

use fastrand::Rng;
use std::io::{self, Write};

const HEADER: &str = "Order ID,Order Date,Customer,Product,Qty,Unit Price,Paid,Remark\n";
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

/// Multiplying by a prime that does not divide the number of rows shuffles them: every row gets a
/// rank of its own.
const SHUFFLE: u32 = 7_919;

#[derive(Clone, Copy, PartialEq)]
pub enum Quality {
    Clean,
    /// 5,000 cells are bad, in three ways.
    Flawed,
}

/// The file for `day` of March 2026.
pub fn orders(day: u32, rows: u32, quality: Quality) -> io::Result<Vec<u8>> {
    let mut random = Rng::with_seed(day.into());
    let mut out = Vec::from(HEADER);
    for row in 0..rows {
        let mut order = Order::random(&mut random);
        if quality == Quality::Flawed {
            order.spoil(row, rows);
        }
        let id = day * 100_000 + row + 1;
        let Order {
            quantity,
            price,
            remark,
            customer,
            product,
            paid,
        } = order;
        writeln!(
            out,
            "{id},2026-03-{day:02},{customer},{product},{quantity},{price},{paid},{remark}"
        )?;
    }
    Ok(out)
}

struct Order {
    quantity: String,
    price: String,
    remark: &'static str,
    customer: u32,
    product: &'static str,
    paid: &'static str,
}

impl Order {
    fn random(random: &mut Rng) -> Self {
        Self {
            quantity: random.u32(1..60).to_string(),
            price: format!("{}.{:02}", random.u32(0..40), random.u32(5..100)),
            remark: pick(random, &REMARKS),
            customer: random.u32(1001..1013),
            product: pick(random, &PRODUCTS),
            paid: pick(random, &["yes", "no"]),
        }
    }

    /// Gives the rows of the lowest ranks a word for a quantity, a third decimal in the price, or
    /// a remark that is too long.
    fn spoil(&mut self, row: u32, rows: u32) {
        let rank = (row + 1) * SHUFFLE % rows;
        match rank {
            ..4_812 => self.quantity = "n/a".to_owned(),
            4_812..4_950 => self.price.push('5'),
            4_950..5_000 => self.remark = LONG_REMARKS[row as usize % LONG_REMARKS.len()],
            5_000.. => {}
        }
    }
}

fn pick(random: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[random.usize(..choices.len())]
}
