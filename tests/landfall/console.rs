//! The console's flows, key by key. Those whose screens are kept as snapshots are here.

mod committing;
mod input;
mod late_replies;
mod lists;
mod mapping;
mod preview;
mod reviewing;
mod starting;

use crate::driver::Console;
use crate::site::Site;

#[test]
fn five_thousand_bad_cells_become_a_clean_commit_in_six_keys() {
    let site = Site::new();
    let mut console = Console::demo(&site);
    insta::assert_snapshot!("files", console.press("j j j j j j").screen());
    insta::assert_snapshot!("groups", console.press("s").screen());
    insta::assert_snapshot!("cells", console.press("Enter End").screen());
    insta::assert_snapshot!("commit", console.press("Esc f f f c").screen());
    console.press("y");
    console.shows("committed: 12,480 rows into orders");
    console.shows("17 files");
    assert!(!site.read("demo/control.toml").contains("n/a"));
}

#[test]
fn drift_is_accepted_key_by_key_and_saved_with_the_comments() {
    let site = Site::new();
    let mut console = Console::demo(&site);
    insta::assert_snapshot!("mapping", console.press("j Enter").screen());
    console.press("a a").lacks("renamed?");
    console.press("u").shows("+ new");
    console.press("U w").shows("Saved customers");
    console.press("s c").shows("inserts 6");
    console.press("y");
    let control = site.read("demo/control.toml");
    assert!(
        control.contains(r#"from = ["post_code", "Postal Code"]"#),
        "{control}"
    );
    assert!(control.contains("# Merged by key."), "{control}");
    assert!(control.contains(r#""Segment""#), "{control}");
}
