//! A file that a sender delivers.

/// The number of a load.
pub type LoadId = u64;

#[derive(Debug, Clone, PartialEq)]
pub struct Delivery {
    /// The number in its name. A greater one means newer data.
    pub number: u32,
    /// The load whose rejects it holds, mended.
    pub mends: Option<LoadId>,
    pub rows: Vec<Row>,
    /// The keys of its rows that will be rejected.
    pub bad_keys: Vec<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Row {
    /// What a merge or `replace_by` goes by. No file has a key twice.
    pub key: u32,
    /// Tells this row from every other that is ever sent.
    pub serial: u32,
}

impl Delivery {
    pub fn name(&self) -> String {
        match self.mends {
            Some(load) => format!("data_{}.load-{load}.rejects.csv", self.number),
            None => format!("data_{}.csv", self.number),
        }
    }

    pub fn content(&self) -> String {
        let mut text = "k,serial\n".to_owned();
        for row in &self.rows {
            text += &format!("{},{}\n", row.key, row.serial);
        }
        for key in &self.bad_keys {
            text += &format!("{key},bad\n");
        }
        text
    }

    pub fn has_key(&self, key: u32) -> bool {
        self.rows.iter().any(|row| row.key == key)
    }

    pub fn shares_a_key_with(&self, other: &Self) -> bool {
        self.rows.iter().any(|row| other.has_key(row.key))
    }
}
