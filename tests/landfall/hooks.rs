//! `on_commit` and `on_hold`. The hooks here are shell scripts.

use crate::site::{ID_AND_N, NOTHING, Site, entry_text, finish, on_both, signal, wait_for};
use std::process::{Child, Command, Stdio};

/// Makes both hooks run this script.
fn use_script(site: &Site, script: &str) {
    site.write("hook.sh", script);
    site.configure("on_commit = ['sh', 'hook.sh']\non_hold = ['sh', 'hook.sh']");
    site.entry(ID_AND_N, "");
}

fn note_each_call(site: &Site) {
    use_script(
        site,
        r#"echo "$LANDFALL_OUTCOME $LANDFALL_FILE" >> calls.txt"#,
    );
}

fn calls(site: &Site) -> Vec<String> {
    site.read("calls.txt").lines().map(String::from).collect()
}

#[test]
fn watch_tries_a_held_file_again_only_when_something_changed() {
    let site = Site::new();
    let script = r#"echo "$LANDFALL_OUTCOME $LANDFALL_FILE $LANDFALL_ROWS" >> calls.txt"#;
    use_script(&site, script);
    site.land("data_$(touch x).csv", "id,n\n1,x\n");
    let watching = site.command("watch --every 20ms").spawn().unwrap();
    wait_for("the hold", || calls(&site).len() == 1);

    std::fs::rename(site.path("landing"), site.path("away")).unwrap();
    site.wait_for_log("cannot be read");
    std::fs::rename(site.path("away"), site.path("landing")).unwrap();
    site.land("data_2.csv", "id,n\n2,6\n");
    wait_for("the commit", || calls(&site).len() == 2);

    site.write("next.toml", entry_text("data", ID_AND_N, "max_rejects = 1"));
    std::fs::rename(site.path("next.toml"), site.path("control.toml")).unwrap();
    wait_for("the second commit", || calls(&site).len() == 3);

    signal(&watching, "TERM");
    finish(watching, 0);
    assert_eq!(
        calls(&site),
        [
            "held data_$(touch x).csv 0",
            "committed data_2.csv 1",
            "committed data_$(touch x).csv 0"
        ]
    );
    assert!(!site.path("x").exists(), "a shell has read the file's name");
}

on_both!(on_hold_runs_once_for_a_hold_before_staging);
fn on_hold_runs_once_for_a_hold_before_staging(site: &Site) {
    note_each_call(site);
    site.land("data.csv", "id,n,colour\n1,5,red\n");
    for _ in 0..3 {
        site.run("load", 1);
    }
    assert_eq!(calls(site), ["held data.csv"]);
}

on_both!(on_hold_runs_for_the_files_of_an_entry_with_a_slip);
fn on_hold_runs_for_the_files_of_an_entry_with_a_slip(site: &Site) {
    note_each_call(site);
    let with_a_slip = entry_text("carts", &["id bigitn"], "");
    site.write(
        "control.toml",
        with_a_slip + &entry_text("data", ID_AND_N, ""),
    );
    site.land("carts.csv", "id\n1\n");
    site.land("data.csv", "id,n\n2,6\n");
    site.run("load", 2);

    let mut calls = calls(site);
    calls.sort();
    assert_eq!(calls, ["committed data.csv", "held carts.csv"]);
}

#[track_caller]
fn assert_later_runs_call_on_commit_once(site: &Site) {
    // A server takes a moment to notice that a client has gone.
    wait_for("the hook", || {
        site.run("load", 0);
        site.landing().is_empty()
    });
    site.run("load", 0);
    assert_eq!(calls(site), ["committed data.csv"]);
    assert_eq!(site.data("id"), ["1"]);
}

on_both!(on_commit_runs_once_when_the_file_is_archived_late);
fn on_commit_runs_once_when_the_file_is_archived_late(site: &Site) {
    note_each_call(site);
    site.write("archive", "a file is in the way");
    site.land("data.csv", "id,n\n1,5\n");
    site.run("load", 1);
    site.run("load", 1);
    assert_eq!(calls(site), NOTHING);

    std::fs::remove_file(site.path("archive")).unwrap();
    assert_later_runs_call_on_commit_once(site);
}

on_both!(on_commit_runs_once_after_a_crash);
fn on_commit_runs_once_after_a_crash(site: &Site) {
    for point in ["committed", "moved"] {
        let site = site.another();
        note_each_call(&site);
        site.land("data.csv", "id,n\n1,5\n");
        site.crash("load", point);
        assert_later_runs_call_on_commit_once(&site);
    }
}

on_both!(on_commit_runs_once_after_a_cancel);
fn on_commit_runs_once_after_a_cancel(site: &Site) {
    note_each_call(site);
    site.land("data.csv", "id,n\n1,5\n");
    let mut loading = site.pause("load", "committed");
    signal(&loading, "INT");
    site.wait_for_log("asked to stop");
    site.resume();
    loading.wait().unwrap();
    assert_eq!(calls(site), NOTHING);

    assert_later_runs_call_on_commit_once(site);
}

#[test]
fn on_commit_does_not_run_for_loads_from_before_it_was_set() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.load("data_1.csv", "id,n\n1,5\n");
    note_each_call(&site);
    site.load("data_2.csv", "id,n\n2,6\n");
    assert_eq!(calls(&site), ["committed data_2.csv"]);
}

#[test]
fn a_hook_that_fails_is_reported_and_not_run_again() {
    let site = Site::new();
    use_script(&site, "echo called >> calls.txt; exit 3");
    site.land("data.csv", "id,n\n1,5\n");
    site.says("load", 0, "on_commit ended with");
    site.run("load", 0);
    assert_eq!(calls(&site), ["called"]);
}

#[test]
fn a_signal_ends_a_running_hook() {
    let check = |name: &str, content: &str| {
        let site = Site::new();
        use_script(&site, "echo $$ >> calls.txt; exec sleep 60");
        site.land("data.csv", content);
        let mut loading = site.command("load").spawn().unwrap();
        wait_for("the hook to start", || {
            site.read("calls.txt").ends_with('\n')
        });

        signal(&loading, name);
        wait_for("the load to end", || has_ended(&mut loading));
        assert!(!is_running(&calls(&site)[0]), "the hook outlived SIG{name}");
    };
    check("INT", "id,n\n1,5\n");
    check("TERM", "id,n\n1,x\n");
}

fn has_ended(child: &mut Child) -> bool {
    child.try_wait().unwrap().is_some()
}

fn is_running(process_id: &str) -> bool {
    let mut probe = Command::new("sh");
    probe.args(["-c", &format!("kill -0 {process_id}")]);
    probe.stderr(Stdio::null()).status().unwrap().success()
}

on_both!(on_hold_runs_again_when_a_held_load_gets_another_hold);
fn on_hold_runs_again_when_a_held_load_gets_another_hold(site: &Site) {
    note_each_call(site);
    site.entry(ID_AND_N, "mode = 'merge'\nkey = ['id']");
    site.land("data_1.csv", "id,n\n1,1\n2,x\n");
    site.run("load", 1);
    site.land("data_2.csv", "id,n\n1,2\n");
    site.run("load data_2.csv", 1);
    site.run("commit 2", 0);
    site.run("commit 2", 1);
    site.run("load", 1);
    site.run("load", 1);
    let expected = [
        "held data_1.csv",
        "held data_2.csv",
        "committed data_2.csv",
        "held data_1.csv",
    ];
    assert_eq!(calls(site), expected);
}

#[test]
fn a_hold_that_a_crash_kept_from_its_hook_gets_it_in_the_next_run() {
    let site = Site::new();
    note_each_call(&site);
    site.land("data_1.csv", "id,n\n1,x\n");
    site.crash("load", "committed");
    site.run("load", 1);
    assert_eq!(calls(&site), ["held data_1.csv"]);
}

#[test]
fn watch_takes_up_a_held_whole_when_one_part_is_corrected() {
    let site = Site::new();
    note_each_call(&site);
    site.entry(ID_AND_N, "mode = 'replace'\nwhen_several = 'together'");
    site.land("data_1.csv", "id,n\n1,1\n");
    site.land("data_2.csv", "id,n\n2,x\n");
    let watching = site.command("watch --every 20ms").spawn().unwrap();
    wait_for("the hold", || calls(&site).len() == 1);
    site.land("data_2.csv", "id,n\n2,2\n");
    wait_for("the commit", || site.landing().is_empty());
    signal(&watching, "TERM");
    finish(watching, 0);
    assert_eq!(site.data("n"), ["1", "2"]);
}

#[test]
fn watch_goes_on_once_the_load_that_a_file_waited_for_is_committed() {
    let site = Site::new();
    note_each_call(&site);
    site.entry(ID_AND_N, "mode = 'merge'\nkey = ['id']");
    site.write("data_1.csv", "id,n\n1,1\n");
    site.run("stage ./data_1.csv", 0);
    site.land("data_2.csv", "id,n\n1,2\n");
    let watching = site.command("watch --every 20ms").spawn().unwrap();
    wait_for("the hold", || calls(&site).len() == 1);
    site.run("commit 1", 0);
    wait_for("the later file", || site.landing().is_empty());
    signal(&watching, "TERM");
    finish(watching, 0);
    assert_eq!(site.data("n"), ["2"]);
}
