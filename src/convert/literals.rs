//! Bits, unique identifiers and bytes, as text.

use super::cause::Cause;
use super::types::Length;

/// The shape of a unique identifier: 8-4-4-4-12 hex digits.
const GUID_TEMPLATE: [u8; GUID_LENGTH] = *b"00000000-0000-0000-0000-000000000000";
const GUID_LENGTH: usize = 36;

const HEX_DIGITS: &[u8; 16] = b"0123456789abcdef";
const BITS_PER_HEX_DIGIT: u32 = 4;
const LAST_HEX_DIGIT: u128 = 0b1111;

/// The words for 0 and for 1, in any case.
const BIT_WORDS: [[&str; 2]; 8] = [
    ["false", "true"],
    ["n", "y"],
    ["no", "yes"],
    ["f", "t"],
    ["off", "on"],
    ["nein", "ja"],
    ["non", "oui"],
    ["falsch", "wahr"],
];

/// 8-4-4-4-12 hex digits, with or without braces.
pub fn read_guid(text: &str) -> Option<u128> {
    let text = match text.strip_prefix('{') {
        Some(rest) => rest.strip_suffix('}')?,
        None => text,
    };
    let bytes: &[u8; GUID_LENGTH] = text.as_bytes().try_into().ok()?;
    let mut id = 0;
    for (at, &byte) in bytes.iter().enumerate() {
        let is_hyphens_place = matches!(at, 8 | 13 | 18 | 23);
        if !is_hyphens_place {
            // The digits so far move up to make room for this one.
            let digit = char::from(byte).to_digit(16)?;
            id = (id << BITS_PER_HEX_DIGIT) | u128::from(digit);
        } else if byte != b'-' {
            return None;
        }
    }
    Some(id)
}

/// In lower case, without braces.
pub(super) fn spell_guid(mut id: u128) -> [u8; GUID_LENGTH] {
    let mut text = GUID_TEMPLATE;
    // From the right, each digit takes the lowest four bits that are left.
    for byte in text.iter_mut().rev() {
        if *byte != b'-' {
            *byte = HEX_DIGITS[(id & LAST_HEX_DIGIT) as usize];
            id >>= BITS_PER_HEX_DIGIT;
        }
    }
    text
}

#[inline(always)]
pub(super) fn read_bit(text: &str) -> Option<bool> {
    if let [digit @ (b'0' | b'1')] = text.as_bytes() {
        return Some(*digit == b'1');
    }
    for [no, yes] in &BIT_WORDS {
        if no.eq_ignore_ascii_case(text) {
            return Some(false);
        }
        if yes.eq_ignore_ascii_case(text) {
            return Some(true);
        }
    }
    None
}

/// The pairs of hex digits in `text`, without any `0x` before them.
pub(super) fn read_hex(text: &str, length: Length) -> Result<&str, Cause> {
    let digits = text
        .strip_prefix("0x")
        .or_else(|| text.strip_prefix("0X"))
        .unwrap_or(text);
    if !digits.len().is_multiple_of(2) || !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err(Cause::NotHex);
    }
    if digits.len() / 2 > length.limit() {
        return Err(Cause::TooLong);
    }
    Ok(digits)
}
