//! Moving through long and wide files.

use crate::driver::Console;
use crate::site::{ID_AND_N, Site, numbered};

#[test]
fn the_preview_goes_anywhere_in_a_large_file() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.land(
        "data.csv",
        numbered(0..120_000).replace("\n90000,1\n", "\n90000,oops\n"),
    );
    let mut console = Console::open(site.config());
    console.press("Enter End").shows(">120,001  119999");
    console.press("Home ]").shows("not a whole number: oops");
    console.press("Enter").shows("Line 90,002");
    console
        .press("Esc L")
        .answer("50,000")
        .shows(">50,000  49998");
    console.press(&["PageUp"; 40].join(" ")).shows(">49,520");
    console.press("/").answer("117777").shows(">117,779");
    console.press("Y");
    assert_eq!(console.app.take_copied().as_deref(), Some("117777,2"));
}

#[test]
fn a_thousand_columns_can_be_frozen_hidden_and_resized() {
    let site = Site::new();
    let names: Vec<String> = (0..1000).map(|column| format!("名前{column}")).collect();
    let values: Vec<String> = (0..1000).map(|column| (column * 7).to_string()).collect();
    site.land(
        "wide.csv",
        format!("{}\n{}\n", names.join(","), values.join(",")),
    );
    let mut console = Console::open(site.config());
    console.press("Enter z /").answer("6993");
    console.shows("1000/1000").shows(" 0    │");
    console.press("-").lacks("6993").shows("1 hidden");
    console.press("+ l").shows("6993");
    console.press("< d s c y").shows("1 row into wide");
}
