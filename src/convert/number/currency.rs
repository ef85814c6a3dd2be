//! The signs and codes that may stand beside an amount, and which of them mean the same money.

/// The crown of whichever country the other amounts name.
const SOME_CROWN: &str = "kr";
const CROWNS: [&str; 4] = ["SEK", "NOK", "DKK", "ISK"];

/// Each currency's spellings, its own name first. None is the start of another. A bare `$` or `¥`
/// beside `CA$` or `CN¥` is how an American program tells two currencies apart.
#[rustfmt::skip]
const SPELLINGS: &[&[&str]] = &[
    &["USD", "$", "US$"], &["EUR", "€"], &["GBP", "£"], &["JPY", "¥", "￥", "JP¥", "円"],
    &["CHF"], &[SOME_CROWN], &["SEK"], &["NOK"], &["DKK"], &["ISK"],
    &["AUD", "A$", "AU$"], &["CAD", "C$", "CA$"], &["NZD", "NZ$"], &["HKD", "HK$"],
    &["SGD", "S$", "SG$"], &["TWD", "NT$"], &["MXN", "MX$"], &["BRL", "R$"],
    &["CNY", "CN¥", "RMB", "元"], &["INR", "₹"], &["KRW", "₩"], &["RUB", "₽"], &["TRY", "₺"],
    &["PLN", "zł"], &["CZK", "Kč"], &["HUF"], &["RON"], &["BGN"], &["UAH", "₴"], &["KZT", "₸"],
    &["GEL", "₾"], &["AZN", "₼"], &["ILS", "₪"], &["NGN", "₦"], &["GHS", "₵", "GH₵"], &["ZAR"],
    &["KES"], &["EGP"], &["AED"], &["SAR"], &["PHP", "₱"], &["THB", "฿"], &["VND", "₫"],
    &["IDR", "Rp"], &["MYR"], &["PKR", "₨"], &["BDT", "৳"], &["MNT", "₮"], &["LAK", "₭"],
    &["CRC", "₡"], &["PYG", "₲"], &["ARS"], &["CLP"], &["COP"],
];

/// One currency, however it is spelled.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Currency(&'static str);

impl Currency {
    /// The currency that `text` starts with, and the length of its spelling there.
    pub(super) fn at_start_of(text: &str) -> Option<(Self, usize)> {
        // Most texts start like no currency, and one byte tells that quickly.
        let first = text.bytes().next();
        let starts_it =
            |spelling: &&&str| spelling.bytes().next() == first && text.starts_with(**spelling);
        for spellings in SPELLINGS {
            if let Some(found) = spellings.iter().find(starts_it) {
                return Some((Self(spellings[0]), found.len()));
            }
        }
        None
    }

    /// Whether both can be spellings of the same money.
    pub fn may_be(self, other: Self) -> bool {
        match (self.0, other.0) {
            (SOME_CROWN, named) | (named, SOME_CROWN) if CROWNS.contains(&named) => true,
            (one, other) => one == other,
        }
    }
}
