//! Exactly once: the real binary is killed, starved and locked out.

use crate::relay::through_a_relay;
use crate::site::{ID_AND_N, NOTHING, Site, finish, numbered, on_both, on_server, wait_for};
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

/// The crash points that a load with a reject passes, in order.
pub const POINTS: [&str; 9] = [
    "recorded",
    "rows written",
    "staged",
    "rows moved",
    "before commit",
    "committed",
    "written",
    "rejects written",
    "moved",
];

const ROWS_IN_A_FILE: u32 = 300;

#[derive(Clone, Copy)]
enum Mode {
    Append,
    Replace,
}

/// Sends one file after another, each with new ids and one reject.
struct Feed<'a> {
    site: &'a Site,
    mode: Mode,
    files_sent: u32,
}

impl<'a> Feed<'a> {
    fn new(site: &'a Site, mode: Mode) -> Self {
        let options = match mode {
            Mode::Append => "max_rejects = 1",
            Mode::Replace => "max_rejects = 1\nmode = 'replace'",
        };
        site.entry(ID_AND_N, options);
        Self {
            site,
            mode,
            files_sent: 0,
        }
    }

    /// Lands the next file, lets `interrupt` spoil one run, and checks that the next run finishes it.
    #[track_caller]
    fn survives(&mut self, interrupt: impl FnOnce()) {
        let site = self.site;
        let name = format!("data_{}.csv", self.files_sent);
        let first_id = self.files_sent * ROWS_IN_A_FILE;
        let content = numbered(first_id..first_id + ROWS_IN_A_FILE) + "x,1\n";
        let before = self.totals();
        self.files_sent += 1;
        let after = self.expected_totals();

        site.land(&name, &content);
        interrupt();
        let totals = self.totals();
        assert!(totals == before || totals == after, "{name}: {totals:?}");
        if !site.landing().contains(&name) {
            assert_eq!(site.archived_content(&name), content.as_bytes());
        }

        // A server takes a moment to notice that a client has gone.
        wait_for("the next run to finish it", || {
            let is_still_claimed = site.run("load", 0).contains("has it");
            !is_still_claimed && site.landing().is_empty()
        });
        assert_eq!(self.totals(), after, "{name}");
        assert_eq!(site.staging_tables(), NOTHING, "{name}");
        let files_and_their_rejects = 2 * self.files_sent as usize;
        assert_eq!(site.archived().len(), files_and_their_rejects, "{name}");
        assert_eq!(site.archived_content(&name), content.as_bytes());
    }

    fn totals(&self) -> Vec<String> {
        self.site.data("COUNT(*), COUNT(DISTINCT id), MAX(id)")
    }

    fn expected_totals(&self) -> Vec<String> {
        let rows_sent = self.files_sent * ROWS_IN_A_FILE;
        let rows = match self.mode {
            Mode::Append => rows_sent,
            Mode::Replace => ROWS_IN_A_FILE,
        };
        vec![format!("{rows}|{rows}|{}", rows_sent - 1)]
    }
}

/// A point that every run passes would end the tests below before anything has happened.
#[test]
fn a_run_without_files_passes_no_crash_point() {
    let site = Site::new();
    for point in POINTS {
        let mut load = site.command("load");
        let ended = load.env("LANDFALL_CRASH_AT", point).output().unwrap();
        assert!(ended.status.success(), "{point:?} was passed");
    }
}

on_both!(a_crash_at_every_step);
fn a_crash_at_every_step(site: &Site) {
    for mode in [Mode::Append, Mode::Replace] {
        let site = site.another();
        let mut feed = Feed::new(&site, mode);
        for point in POINTS {
            feed.survives(|| site.crash("load", point));
        }
    }
}

on_both!(two_hundred_kills_at_seeded_random_instants);
fn two_hundred_kills_at_seeded_random_instants(site: &Site) {
    for mode in [Mode::Append, Mode::Replace] {
        let site = site.another();
        let mut feed = Feed::new(&site, mode);

        // The first run also makes the tables, so the second is the one to time.
        feed.survives(|| {
            site.run("load", 0);
        });
        let mut whole_run = Duration::ZERO;
        feed.survives(|| {
            let started = Instant::now();
            site.run("load", 0);
            whole_run = started.elapsed();
        });

        let mut random = fastrand::Rng::with_seed(2027);
        for _ in 0..100 {
            feed.survives(|| {
                let mut loading = site.command("load").spawn().unwrap();
                std::thread::sleep(whole_run.mul_f64(random.f64()));
                loading.kill().unwrap();
                loading.wait().unwrap();
            });
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_archive_on_another_file_system() {
    use std::os::unix::fs::MetadataExt;
    let site = Site::new();
    let archive = tempfile::tempdir_in("/dev/shm").unwrap();
    assert_ne!(
        archive.path().metadata().unwrap().dev(),
        site.path("landing").metadata().unwrap().dev(),
        "this test needs /dev/shm and the temporary folder on different file systems"
    );
    site.configure(&format!("archive = {:?}", archive.path()));

    let mut feed = Feed::new(&site, Mode::Append);
    for point in ["written", "copied", "taken", "moved"] {
        feed.survives(|| site.crash("load", point));
    }
}

on_both!(an_unwritable_archive_never_doubles_the_rows);
fn an_unwritable_archive_never_doubles_the_rows(site: &Site) {
    Feed::new(site, Mode::Append).survives(|| {
        site.write("archive", "a file is in the way");
        site.says("load", 1, "cannot be archived yet");
        site.says("load", 1, "cannot be archived yet");
        std::fs::remove_file(site.path("archive")).unwrap();
    });
}

#[cfg(unix)]
#[test]
fn a_full_disk_changes_nothing() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.load("data_1.csv", numbered(0..10));
    site.land("data_2.csv", numbered(10..300_000));

    // A limit on the size of files stands in for the full disk.
    let limited_load = "trap '' XFSZ; ulimit -f 3000; exec \"$0\" load";
    let ended = std::process::Command::new("sh")
        .args(["-c", limited_load, env!("CARGO_BIN_EXE_landfall")])
        .current_dir(site.path(""))
        .output()
        .unwrap();
    assert_eq!(ended.status.code(), Some(2));
    assert_eq!(site.data("COUNT(*)"), ["10"]);
    assert_eq!(site.landing(), ["data_2.csv"]);

    site.run("load", 0);
    assert_eq!(site.data("COUNT(*)"), ["300000"]);
    assert_eq!(site.staging_tables(), NOTHING);
}

#[cfg(unix)]
on_both!(a_signal_stops_a_load_cleanly);
#[cfg(unix)]
fn a_signal_stops_a_load_cleanly(site: &Site) {
    for signal in ["INT", "TERM", "HUP"] {
        let site = site.another();
        site.entry(ID_AND_N, "");
        site.land("data.csv", numbered(0..100_000));

        let loading = site.pause("load", "recorded");
        crate::site::signal(&loading, signal);
        site.wait_for_log("asked to stop");
        site.resume();

        let said = finish(loading, 1);
        assert!(said.contains("cancelled"), "{signal}: {said}");
        assert_eq!(site.data("id"), NOTHING);
        assert_eq!(site.staging_tables(), NOTHING);
        assert_eq!(site.landing(), ["data.csv"]);
    }
}

on_both!(a_locked_database_is_waited_for);
fn a_locked_database_is_waited_for(site: &Site) {
    site.entry(ID_AND_N, "");
    site.load("data_1.csv", numbered(0..1));

    // A colleague's commit stands still while it has the table's lock.
    site.land("data_2.csv", numbered(1..2));
    let colleague = site.pause("load data_2.csv", "before commit");

    site.land("data_3.csv", numbered(2..3));
    let mut loading = site.command("load data_3.csv").spawn().unwrap();
    site.wait_for_log("waiting for");
    assert!(loading.try_wait().unwrap().is_none(), "it gave up");

    site.resume();
    finish(colleague, 0);
    finish(loading, 0);
    assert_eq!(site.data("id"), ["0", "1", "2"]);
}

// It takes the 38 seconds of the pauses between the tries.
on_server!(a_connection_that_stays_lost_is_tried_six_times_in_all);
fn a_connection_that_stays_lost_is_tried_six_times_in_all(site: &Site) {
    site.entry(ID_AND_N, "");
    site.land("data.csv", numbered(0..10));
    let bytes_until_the_cut = through_a_relay(site, 1);
    let mut loading = site.pause("load --config relayed.toml", "rows moved");
    bytes_until_the_cut.store(0, SeqCst);
    site.resume();

    let retries = || site.read("landfall.log").matches("trying again").count();
    while loading.try_wait().unwrap().is_none() {
        if retries() > 5 {
            loading.kill().unwrap();
        }
        std::thread::sleep(Duration::from_millis(200));
    }
    assert_eq!(retries(), 5);
    finish(loading, 2);
    assert_eq!(site.landing(), ["data.csv"]);
}
