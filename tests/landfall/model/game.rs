//! Plays steps on the real binary and on the model.

use super::compare::{Ledger, compare_folders, compare_table};
use super::delivery::LoadId;
use super::feed::{Fate, Feed, Mode, OpenLoad};
use super::rules::{Choice, Objections, Verdict, reload_verdict, undo_verdict};
use super::steps::Step;
use crate::site::{Site, text_of};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

/// The crash points at which the commit has not happened.
const BEFORE_THE_COMMIT: [&str; 5] = [
    "recorded",
    "rows written",
    "staged",
    "rows moved",
    "before commit",
];

pub struct Game {
    site: Site,
    feed: Feed,
    /// The objections under which each open load was last reported.
    shown: BTreeMap<LoadId, Objections>,
    /// The seed, the steps and what the binary said. A failure prints it.
    transcript: Vec<String>,
}

/// What a command did.
struct Answer {
    /// Nothing, if it crashed.
    status: Option<i32>,
    reports: Vec<Value>,
}

impl Game {
    pub fn new(site: Site, mode: Mode, seed: u64) -> Self {
        site.entry(&["k int", "serial int"], &mode.entry_options());
        // Makes the ledger, which is read after every step.
        site.run("load", 0);
        Self {
            site,
            feed: Feed::new(mode),
            shown: BTreeMap::new(),
            transcript: vec![format!(
                "{mode:?} with LANDFALL_MODEL_SEEDS={seed}..{}",
                seed + 1
            )],
        }
    }

    pub fn feed(&self) -> &Feed {
        &self.feed
    }

    pub fn play(&mut self, step: Step) {
        match step {
            Step::Land(delivery) => {
                let content = delivery.content();
                self.transcript
                    .push(format!("{} lands: {content:?}", delivery.name()));
                self.site.land(&delivery.name(), content);
                self.feed.land(delivery);
            }
            Step::LoadAll => self.load_all(),
            Step::Load { file } => self.load(&file),
            Step::Stage { file } => self.stage(&file),
            Step::Commit {
                file,
                accepts_rejects,
            } => self.commit(&file, accepts_rejects),
            Step::Discard { file } => self.discard(self.open_load(&file).id),
            Step::TakeAway { file } => {
                self.transcript.push(format!("{file} is taken away"));
                self.site.take_away(&file);
                self.feed.waiting.remove(&file);
            }
            Step::Reload { load, with } => self.reload(load, with),
            Step::Undo { load } => self.undo(load),
            Step::Kill { file, point } => self.kill(&file, point),
        }
        let ledger = Ledger::read(&self.site);
        ledger.update_open_loads(&mut self.feed);
        ledger.compare(&self.feed);
        compare_table(&self.site, &self.feed);
        compare_folders(&self.site, &self.feed);
    }

    fn load_all(&mut self) {
        let mut unreported: BTreeSet<String> = self.feed.waiting.keys().cloned().collect();
        let answer = self.run("load", None);
        self.feed.unarchived.clear();
        for report in &answer.reports {
            let file = text_of(&report["file"]);
            if unreported.remove(&file) {
                let objections = self.objections_to(&file, Choice::InTurn);
                judge(objections.verdict(), is_committed(report), &objections);
                self.follow_report(&file, report);
            }
        }
        assert!(unreported.is_empty(), "nothing was said of {unreported:?}");
        let is_all_done = self.feed.waiting.is_empty();
        assert_eq!(answer.status == Some(0), is_all_done, "the exit status");
    }

    fn load(&mut self, file: &str) {
        let objections = self.objections_to(file, Choice::Named);
        let answer = self.run(&format!("load {file}"), None);
        self.feed.unarchived.clear();
        let report = answer.report_on(file);
        judge(objections.verdict(), is_committed(report), &objections);
        self.follow_report(file, report);
    }

    fn stage(&mut self, file: &str) {
        let objections = self.objections_to(file, Choice::Named);
        let answer = self.run(&format!("stage {file}"), None);
        self.feed.unarchived.clear();
        let report = answer.report_on(file);
        assert!(!is_committed(report), "staging has committed");
        judge(
            objections.verdict_on_staging(),
            report["outcome"] == "staged",
            &objections,
        );
        self.follow_report(file, report);
    }

    fn commit(&mut self, file: &str, accepts_rejects: bool) {
        let load = self.open_load(file);
        let objections = self.objections_to(file, Choice::Named);
        let shown = self.shown.get(&load.id).cloned().unwrap_or_default();
        let verdict = if load.is_current {
            objections.verdict_after(&shown, accepts_rejects)
        } else {
            Verdict::MustNot
        };
        let flag = if accepts_rejects {
            "--accept-rejects"
        } else {
            ""
        };
        let answer = self.run(&format!("commit {} {flag}", load.id), None);
        judge(verdict, answer.status == Some(0), &[&objections, &shown]);
        if load.is_current {
            self.follow_report(file, answer.report_on(file));
        }
    }

    fn discard(&mut self, load: LoadId) {
        let answer = self.run(&format!("discard {load}"), None);
        assert_eq!(answer.status, Some(0), "a discard was refused");
    }

    fn reload(&mut self, load: LoadId, with: Option<String>) {
        let old = self.feed.find(load);
        let mut line = format!("reload {load} --accept-rejects");
        let mut delivery = old.delivery.clone();
        if let Some(file) = &with {
            line += &format!(" --with landing/{file}");
            delivery = self.feed.waiting[file].delivery.clone();
        }
        let verdict = reload_verdict(&self.feed, old, &delivery);
        let answer = self.run(&line, None);
        judge(verdict, answer.status == Some(0), &"a reload");

        let Some(report) = answer.reports.last() else {
            return;
        };
        let Some(id) = report["load"].as_u64() else {
            return;
        };
        if answer.status == Some(0) {
            if let Some(file) = &with {
                self.feed.waiting.remove(file);
            }
            self.feed.commit(id, delivery, Some(load));
        } else if report["state"] == "held" {
            self.discard(id);
        }
    }

    fn undo(&mut self, load: LoadId) {
        let verdict = undo_verdict(&self.feed, self.feed.find(load));
        let answer = self.run(&format!("undo {load}"), None);
        judge(verdict, answer.status == Some(0), &"an undo");
        if answer.status == Some(0) {
            self.feed.take_back(load, Fate::Undone);
        }
    }

    fn kill(&mut self, file: &str, point: &str) {
        let has_crashed = self
            .run(&format!("load {file}"), Some(point))
            .status
            .is_none();
        if has_crashed && self.site.server.is_some() {
            // A server takes a moment to notice that a client has gone.
            std::thread::sleep(Duration::from_millis(500));
        }
        let ledger = Ledger::read(&self.site);
        let Some(id) = ledger.new_commit(&self.feed) else {
            assert!(has_crashed, "refused for no reason");
            return;
        };
        let is_too_early = has_crashed && BEFORE_THE_COMMIT.contains(&point);
        assert!(!is_too_early, "it committed before its commit");
        self.commit_in_model(file, id);
        if has_crashed {
            self.feed.unarchived.push(file.to_owned());
        }
    }

    fn run(&mut self, line: &str, crash_point: Option<&str>) -> Answer {
        let mut command = self.site.command(&format!("{line} --json"));
        self.transcript.push(format!("$ {line}"));
        if let Some(point) = crash_point {
            command.env("LANDFALL_CRASH_AT", point);
            self.transcript
                .push(format!("    to be killed at {point:?}"));
        }
        let ended = command.output().unwrap();

        let mut reports = Vec::new();
        for line in String::from_utf8_lossy(&ended.stdout).lines() {
            let report: Value = serde_json::from_str(line).unwrap();
            let facts = ["outcome", "file", "load", "message"].map(|key| report[key].to_string());
            self.transcript.push(format!("    {}", facts.join(" ")));
            reports.push(report);
        }
        for line in String::from_utf8_lossy(&ended.stderr).lines() {
            self.transcript.push(format!("    {line}"));
        }
        let status = match ended.status.code() {
            Some(status @ (0 | 1)) => Some(status),
            other if crash_point.is_some() && other != Some(2) => None,
            other => panic!("it ended with {other:?}"),
        };
        Answer { status, reports }
    }

    fn objections_to(&self, file: &str, choice: Choice) -> Objections {
        Objections::to(&self.feed, &self.feed.waiting[file].delivery, choice)
    }

    fn open_load(&self, file: &str) -> OpenLoad {
        self.feed.waiting[file].load.expect("a file with a load")
    }

    fn commit_in_model(&mut self, file: &str, id: LoadId) {
        let file = self.feed.waiting.remove(file).unwrap();
        self.feed.commit(id, file.delivery, None);
    }

    fn follow_report(&mut self, file: &str, report: &Value) {
        let Some(id) = report["load"].as_u64() else {
            return;
        };
        if is_committed(report) {
            return self.commit_in_model(file, id);
        }
        let is_current = report["staged"] != 0;
        let mut objections = self.objections_to(file, Choice::Named);
        if is_current {
            let before = self.shown.remove(&id).unwrap_or_default();
            objections = as_shown(objections, &before, &text_of(&report["message"]));
        }
        self.shown.insert(id, objections);
        self.feed.waiting.get_mut(file).unwrap().load = Some(OpenLoad { id, is_current });
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.transcript.join("\n"));
        }
    }
}

impl Answer {
    #[track_caller]
    fn report_on(&self, file: &str) -> &Value {
        let report = self.reports.iter().rfind(|report| report["file"] == file);
        report.unwrap_or_else(|| panic!("nothing was said of {file}"))
    }
}

#[track_caller]
fn judge(verdict: Verdict, went_ahead: bool, grounds: &dyn std::fmt::Debug) {
    match verdict {
        Verdict::MustGoAhead => assert!(went_ahead, "refused for no reason: {grounds:?}"),
        Verdict::MustNot => assert!(!went_ahead, "it should not have gone ahead: {grounds:?}"),
        Verdict::Either => {}
    }
}

fn is_committed(report: &Value) -> bool {
    report["outcome"] == "committed"
}

/// What the operator knows of `objections` after reading `message`, having known `before`.
#[track_caller]
fn as_shown(mut objections: Objections, before: &Objections, message: &str) -> Objections {
    let mut newer = objections.newer.iter();
    let names_newer = newer.any(|newer| message.contains(&format!("data_{}.", newer.number)));
    let is_news = !objections.newer.is_subset(&before.newer) && objections.doubts.is_empty();
    assert!(
        names_newer || !is_news,
        "the hold names no newer load: {objections:?}"
    );

    let names_earlier = objections.earlier.keys().any(|file| message.contains(file));
    if !names_earlier && objections.earlier != before.earlier {
        objections.earlier.clear();
    }
    objections
}
