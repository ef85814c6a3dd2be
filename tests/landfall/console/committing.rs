//! What a commit is agreed to, and what is said when it is cancelled.

use crate::driver::Console;
use crate::site::{ID_AND_N, Site, numbered, on_both};

#[test]
fn holds_and_oddities_are_shown_before_the_commit() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.load("data_1.csv", numbered(0..400));
    site.land("data_1.csv", "id,n\n1,\n");
    let mut console = Console::open(site.config());
    console.press("s");
    console.shows("1 row where recent files had about 400");
    console.shows("n is 100% empty");
    console.press("c").shows("Take the place of load 1");
    console.press("Enter c").shows("replaces 400 rows with 1");
    console.press("Enter c x").shows("y commit");
    console.press("n");
    assert_eq!(site.data("COUNT(*)"), ["400"]);
    console.press("x y").shows("Discarded load 3");
    assert_eq!(site.landing(), ["data_1.csv"]);
}

#[test]
fn a_resend_can_add_its_rows_instead() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.load("data_1.csv", numbered(0..2));
    site.land("data_1.csv", numbered(2..4));
    let mut console = Console::open(site.config());
    console.press("s c Down Enter").shows("adds 2 rows");
    console.press("y");
    assert_eq!(site.data("id"), ["0", "1", "2", "3"]);
}

on_both!(a_hold_that_appears_after_the_dialog_opened_is_not_agreed_to);
fn a_hold_that_appears_after_the_dialog_opened_is_not_agreed_to(site: &Site) {
    site.entry(ID_AND_N, "mode = \"replace\"");
    site.load("data_1.csv", numbered(0..400));
    site.land("data_2.csv", numbered(0..1));
    let mut console = Console::open(site.config());
    console
        .press("s c")
        .shows("it would replace 400 rows with 1");

    site.land("data_3.csv", numbered(1000..1400));
    site.run("stage landing/data_3.csv", 1);
    site.run("commit last", 0);

    console.press("y").shows("data_3.csv is already committed");
    assert_eq!(site.data("COUNT(*), MIN(id)"), ["400|1000"]);
    assert_eq!(site.landing(), ["data_2.csv"]);
}

on_both!(a_shrinking_that_was_shown_is_agreed_to);
fn a_shrinking_that_was_shown_is_agreed_to(site: &Site) {
    site.entry(ID_AND_N, "mode = \"replace\"");
    site.load("data_1.csv", numbered(0..400));
    site.land("data_2.csv", numbered(0..1));
    let mut console = Console::open(site.config());
    console
        .press("s c")
        .shows("it would replace 400 rows with 1");
    console.press("y");
    assert_eq!(site.data("COUNT(*)"), ["1"]);
}

#[test]
fn a_load_whose_entry_has_changed_is_left_out_of_commit_all() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.land("data.csv", numbered(0..1));
    let mut console = Console::open(site.config());
    console.press("s");
    site.entry(ID_AND_N, "max_rejects = 5");
    console.refresh().press("C").shows("No load is staged");
    console.press("S C y");
    assert_eq!(site.data("id"), ["0"]);
}

#[test]
fn a_failed_commit_is_listed_and_its_errors_view_says_why() {
    let site = Site::new();
    site.entry(ID_AND_N, "after_sql = \"DELETE FROM nowhere\"");
    site.land("data.csv", numbered(0..1));
    Console::open(site.config()).press("s c y");
    let mut console = Console::open(site.config());
    console.shows("failed: ").press("Enter");
    console
        .shows("! ")
        .shows("no such table: nowhere")
        .lacks("c commit");
}

/// A hook keeps the work waiting after a commit or a hold, so that Ctrl-C comes at a known point.
#[cfg(unix)]
mod cancelling {
    use super::*;
    use crate::site::wait_for;

    /// Three files are staged, and `hook` will wait for the file `go`.
    fn three_staged_loads(site: &Site, hook: &str) -> Console {
        let script = format!(
            "cd '{}' && touch reached && until [ -e go ]; do sleep 0.02; done",
            site.path("").display()
        );
        site.configure(&format!("{hook} = [\"sh\", \"-c\", \"{script}\"]"));
        site.entry(ID_AND_N, "");
        for id in 1..=3 {
            site.land(&format!("data_{id}.csv"), numbered(id..id + 1));
        }
        let mut console = Console::open(site.config());
        console.press("S").shows("3 files staged");
        console
    }

    fn cancel_during_the_hook(site: &Site, console: &mut Console) {
        wait_for("the hook", || site.path("reached").exists());
        console.press_without_waiting("Ctrl-C");
        site.write("go", "");
        console.settle();
    }

    #[test]
    fn commit_all_says_how_many_loads_did_commit() {
        let site = Site::new();
        let mut console = three_staged_loads(&site, "on_commit");
        console.press("C").press_without_waiting("y");
        cancel_during_the_hook(&site, &mut console);
        console
            .shows("Cancelled with 1 load committed")
            .lacks("as it was");
        assert_eq!(site.data("id"), ["1"]);
    }

    #[test]
    fn work_queued_behind_a_commit_does_not_say_that_nothing_changed() {
        let site = Site::new();
        let mut console = three_staged_loads(&site, "on_commit");
        console
            .press("C")
            .press_without_waiting("y")
            .press_without_waiting("s");
        cancel_during_the_hook(&site, &mut console);
        console
            .shows("Cancelled with 1 load committed")
            .lacks("as it was");
    }

    #[test]
    fn commit_all_says_that_the_destination_is_as_it_was_if_no_load_did_commit() {
        let site = Site::new();
        let mut console = three_staged_loads(&site, "on_hold");
        console.press("C");
        // The first load is held, because its file changes before the commit.
        site.land("data_1.csv", numbered(10..20));
        console.press_without_waiting("y");
        cancel_during_the_hook(&site, &mut console);
        console.shows("Cancelled. The destination is as it was.");
        assert!(site.data("id").is_empty());
    }
}
