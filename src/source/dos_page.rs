//! The code pages of DOS that the web's Encoding Standard leaves out.

use oem_cp::code_table::{DECODING_TABLE_CP_MAP, ENCODING_TABLE_CP_MAP};
use oem_cp::code_table_type::TableType;

const PAGES: [(u16, &str); 16] = [
    (437, "cp437"),
    (720, "cp720"),
    (737, "cp737"),
    (775, "cp775"),
    (850, "cp850"),
    (852, "cp852"),
    (855, "cp855"),
    (857, "cp857"),
    (858, "cp858"),
    (860, "cp860"),
    (861, "cp861"),
    (862, "cp862"),
    (863, "cp863"),
    (864, "cp864"),
    (865, "cp865"),
    (869, "cp869"),
];

/// A page of single bytes, whose lower half is ASCII.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct DosPage {
    number: u16,
    name: &'static str,
}

impl DosPage {
    pub(super) fn numbered(wanted: u16) -> Option<Self> {
        let (number, name) = PAGES.into_iter().find(|(number, _)| *number == wanted)?;
        Some(Self { number, name })
    }

    pub(super) fn name(self) -> &'static str {
        self.name
    }

    /// The character of each byte from 128 on, where it has one.
    pub(super) fn upper_half(self) -> [Option<char>; 128] {
        match &DECODING_TABLE_CP_MAP[&self.number] {
            TableType::Complete(characters) => characters.map(Some),
            TableType::Incomplete(characters) => **characters,
        }
    }

    /// Appends the bytes of `text`, which this page has decoded.
    pub(super) fn encode(self, text: &str, out: &mut Vec<u8>) {
        let bytes = ENCODING_TABLE_CP_MAP[&self.number];
        for character in text.chars() {
            if character.is_ascii() {
                out.push(character as u8);
            } else {
                out.extend(bytes.get(&character));
            }
        }
    }
}
