//! Exactly once: the real binary is killed, starved and locked out.

use crate::site::{ID_AND_N, Site, finish, numbered, on_both};
use std::time::Instant;

const POINTS: [&str; 9] = [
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

#[cfg(unix)]
pub fn signal(child: &std::process::Child, name: &str) {
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -{name} {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
}

/// Lands file number `round`, of 300 rows and a reject, and lets `interrupt` spoil one run of it.
#[track_caller]
fn survives(site: &Site, round: u32, replaces: bool, interrupt: impl FnOnce()) {
    let (name, content) = (
        format!("data_{round}.csv"),
        numbered(round * 300..round * 300 + 300) + "x,1\n",
    );
    let state = |round: u32| {
        vec![format!(
            "{0}|{0}|{1}",
            if replaces { 300 } else { round * 300 + 300 },
            round * 300 + 299
        )]
    };
    let now = || site.data("COUNT(*), COUNT(DISTINCT id), MAX(id)");
    let before = now();
    site.land(&name, &content);
    interrupt();
    assert!(
        now() == before || now() == state(round),
        "round {round}: {:?}",
        now()
    );
    let is_archived = || {
        site.archive()
            .contains(&(name.clone(), content.clone().into()))
    };
    assert!(
        site.landing().contains(&name) || is_archived(),
        "round {round}"
    );
    // A server takes a moment to notice that a client has gone.
    crate::site::wait_for("the next run to finish it", || {
        !site.run("load", 0).contains("has it") && site.landing().is_empty()
    });
    assert_eq!(
        (now(), site.staging_tables(), site.archived().len()),
        (state(round), vec![], 2 * round as usize + 2),
        "round {round}"
    );
    assert!(is_archived());
}

fn crash(site: &Site, point: &str) {
    let ended = site
        .command("load")
        .env("LANDFALL_CRASH_AT", point)
        .output()
        .unwrap();
    assert!(
        !matches!(ended.status.code(), Some(0..=2)),
        "{point} was never reached"
    );
}

on_both!(a_crash_at_every_step);
fn a_crash_at_every_step(site: &Site) {
    for mode in ["append", "replace"] {
        let site = &site.another();
        site.entry(ID_AND_N, &format!("max_rejects = 1\nmode = \"{mode}\""));
        (0..).zip(POINTS).for_each(|(round, point)| {
            survives(site, round, mode == "replace", || crash(site, point))
        });
    }
}

on_both!(two_hundred_kills_at_seeded_random_instants);
fn two_hundred_kills_at_seeded_random_instants(site: &Site) {
    for mode in ["append", "replace"] {
        let site = &site.another();
        site.entry(ID_AND_N, &format!("max_rejects = 1\nmode = \"{mode}\""));
        let mut whole_run = std::time::Duration::ZERO;
        for round in 0..2 {
            survives(site, round, mode == "replace", || {
                let started = Instant::now();
                site.run("load", 0);
                whole_run = started.elapsed();
            });
        }
        let mut random = fastrand::Rng::with_seed(2027);
        for round in 2..102 {
            survives(site, round, mode == "replace", || {
                let mut loading = site.command("load").spawn().unwrap();
                std::thread::sleep(whole_run.mul_f64(random.f64()));
                loading.kill().and_then(|()| loading.wait()).unwrap();
            });
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_archive_on_another_file_system() {
    use std::os::unix::fs::MetadataExt;
    let (site, archive) = (Site::new(), tempfile::tempdir_in("/dev/shm").unwrap());
    assert_ne!(
        archive.path().metadata().unwrap().dev(),
        site.path("landing").metadata().unwrap().dev(),
        "this test needs /dev/shm and the temporary folder on different file systems"
    );
    site.configure(&format!("archive = {:?}", archive.path()));
    site.entry(ID_AND_N, "max_rejects = 1");
    (0..)
        .zip(["written", "copied", "taken", "moved"])
        .for_each(|(round, point)| survives(&site, round, false, || crash(&site, point)));
}

on_both!(an_unwritable_archive_never_doubles_the_rows);
fn an_unwritable_archive_never_doubles_the_rows(site: &Site) {
    site.entry(ID_AND_N, "max_rejects = 1");
    survives(site, 0, false, || {
        site.write("archive", "a file is in the way");
        (0..2).for_each(|_| site.says("load", 1, "cannot be archived yet"));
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
    let limited = format!(
        "trap '' XFSZ; ulimit -f 3000; exec {} load",
        env!("CARGO_BIN_EXE_landfall")
    );
    let ended = std::process::Command::new("sh")
        .args(["-c", &limited])
        .current_dir(site.path(""))
        .output()
        .unwrap();
    assert_eq!(
        (
            ended.status.code(),
            site.data("COUNT(*)"),
            site.landing().len()
        ),
        (Some(2), vec!["10".to_owned()], 1)
    );
    site.run("load", 0);
    assert_eq!(
        (site.data("COUNT(*)"), site.staging_tables()),
        (vec!["300000".to_owned()], vec![])
    );
}

#[cfg(unix)]
on_both!(a_signal_stops_a_load_cleanly);
#[cfg(unix)]
fn a_signal_stops_a_load_cleanly(site: &Site) {
    for name in ["INT", "TERM", "HUP"] {
        let site = &site.another();
        site.entry(ID_AND_N, "");
        site.land("data.csv", numbered(0..100_000));
        let loading = site.pause("load", "recorded");
        signal(&loading, name);
        crate::site::wait_for("the signal", || {
            site.read("landfall.log").contains("asked to stop")
        });
        site.resume();
        assert!(finish(loading, 1).contains("cancelled"));
        assert_eq!(
            (site.data("id"), site.staging_tables(), site.landing().len()),
            (vec![], vec![], 1)
        );
    }
}

on_both!(a_locked_database_is_waited_for);
fn a_locked_database_is_waited_for(site: &Site) {
    site.entry(ID_AND_N, "");
    site.load("data_1.csv", numbered(0..1));
    site.land("data_2.csv", numbered(1..2));
    let mut colleague = site.connect();
    colleague
        .begin(if site.server.is_some() {
            "dbo.data"
        } else {
            ""
        })
        .unwrap();
    let mut loading = site.command("load").spawn().unwrap();
    crate::site::wait_for("the wait to be logged", || {
        site.read("landfall.log").contains("waiting for")
    });
    assert!(loading.try_wait().unwrap().is_none());
    colleague.commit().unwrap();
    finish(loading, 0);
    assert_eq!(site.data("id"), ["0", "1"]);
}
