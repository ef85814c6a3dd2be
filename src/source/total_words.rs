//! The words that label a total, in lower case.

#[rustfmt::skip]
pub const TOTAL_WORDS: [&str; 40] = [
    "total", "totals", "subtotal", "sum", "overall", "summe", "gesamt", "gesamtsumme", "insgesamt",
    "endsumme", "totaal", "eindtotaal", "totale", "totales", "totaux", "somme", "suma", "soma",
    "summa", "totalt", "yhteensä", "razem", "celkem", "összesen", "toplam", "σύνολο", "итого",
    "всего", "合計", "総計", "總計", "合计", "总计", "합계", "المجموع", "jumlah",
    "subtotals", "zwischensumme", "subtotaal", "subtotale",
];
