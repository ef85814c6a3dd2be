//! The rules of the code map.

use crate::parse::{Crate, Kind, Mention};
use crate::resolve::{Prefer, Thing, resolve};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// Imports point down this list. The single files of `src` come after it.
const LAYERS: [&str; 13] = [
    "cli", "console", "demo", "load", "ledger", "target", "plan", "analysis", "landing", "config",
    "control", "source", "convert",
];

/// All that the command line and the console know of the ledger.
const RECORDS_FOR_DISPLAY: [&str; 4] = ["Load", "LoadSource", "State", "Detail"];

/// What the ledger stores must not change when one of these does.
const LIVE_SETTINGS: [&str; 3] = ["Entry", "Column", "Config"];

const INPUT_AND_OUTPUT: [&str; 5] = ["fs", "io", "net", "process", "env"];

/// For each file, the files whose items it uses.
type Graph<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

/// A sentence for each broken rule.
pub fn violations(code: &Crate) -> BTreeSet<String> {
    let mut found = unmapped_folders(code);
    for mention in &code.mentions {
        let file = &code.modules[&mention.module].file;
        for thing in things_named(code, mention) {
            if let Some(problem) = problem_with(mention, &thing) {
                found.insert(format!("{file} {problem}"));
            }
        }
    }
    found.extend(circles(code));
    found.extend(scattered_impls(code));
    found
}

/// What a face needs to ask for a password and open the loader, which re-exports these.
const FOR_LOGGING_IN: [&str; 5] = [
    "Access",
    "PASSWORD_VARIABLE",
    "check_for_saving",
    "label",
    "login_without_password",
];

/// What else the command line and the console take from `target`, even through the loader's re-exports.
pub fn borrowed_targets(code: &Crate) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for mention in code.mentions.iter().filter(|mention| !mention.is_in_tests) {
        if mention.module.first().is_some_and(|layer| is_face(layer))
            && let Some(Thing::Item { module, name }) = destination(code, mention)
            && module.first().is_some_and(|layer| layer == "target")
            && !FOR_LOGGING_IN.contains(&name.as_str())
        {
            let file = &code.modules[&mention.module].file;
            found.insert(format!("{file} must not know target::{name}"));
        }
    }
    found
}

fn unmapped_folders(code: &Crate) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for module in code.modules.values() {
        if let Some((folder, _)) = module.file.split_once('/')
            && !LAYERS.contains(&folder)
        {
            found.insert(format!("{folder} is not on the map"));
        }
    }
    found
}

/// What the path leads to, after each module on its way.
fn things_named(code: &Crate, mention: &Mention) -> Vec<Thing> {
    let mut things = Vec::new();
    for length in 1..mention.path.len() {
        let start = &mention.path[..length];
        things.push(resolve(code, &mention.module, start, Prefer::Module));
    }
    things.extend(destination(code, mention));
    things
}

fn destination(code: &Crate, mention: &Mention) -> Option<Thing> {
    let prefer = match mention.kind {
        Kind::Glob => Prefer::Module,
        Kind::Import | Kind::InCode | Kind::InherentImpl => Prefer::Item,
    };
    match resolve(code, &mention.module, &mention.path, prefer) {
        // A variable may have the name of a module.
        Thing::Module(_) if mention.kind == Kind::InCode => None,
        thing => Some(thing),
    }
}

fn problem_with(mention: &Mention, thing: &Thing) -> Option<String> {
    let own_layer = mention.module.first()?.as_str();
    let is_policy = mention
        .module
        .starts_with(&["load".into(), "policy".into()]);
    let (module, name) = match thing {
        Thing::Module(module) => (module, None),
        Thing::Item { module, name } => (module, Some(name.as_str())),
        Thing::Foreign(path) => {
            let [root, part, ..] = path.as_slice() else {
                return None;
            };
            let does_io = root == "std" && INPUT_AND_OUTPUT.contains(&part.as_str());
            return (is_policy && does_io).then(|| format!("does I/O with std::{part}"));
        }
    };
    let layer = module.first()?.as_str();
    if depth_of(layer) < depth_of(own_layer) {
        return Some(format!("uses {layer}, which is above it"));
    }
    if mention.is_in_tests {
        return None;
    }

    let is_a_face = is_face(own_layer);
    // `borrowed_targets` has the items, which a face can only name by way of a re-export.
    let names_the_module = name.is_none();
    if layer == "target" && (is_policy || (is_a_face && names_the_module)) {
        return Some("must not know target".to_owned());
    }
    let name = name?;
    let is_a_record = module.get(1).is_some_and(|file| file == "records");
    let is_forbidden = match layer {
        "ledger" if is_a_face => !RECORDS_FOR_DISPLAY.contains(&name),
        "ledger" if is_policy => !is_a_record,
        "control" | "config" if own_layer == "ledger" => LIVE_SETTINGS.contains(&name),
        _ => false,
    };
    is_forbidden.then(|| format!("must not know {layer}::{name}"))
}

fn is_face(layer: &str) -> bool {
    matches!(layer, "cli" | "console")
}

fn depth_of(layer: &str) -> usize {
    let position = LAYERS.iter().position(|known| *known == layer);
    position.unwrap_or(LAYERS.len())
}

fn circles(code: &Crate) -> BTreeSet<String> {
    let graph = graph_of(code);
    let mut found = BTreeSet::new();
    for file in graph.keys() {
        let Some(mut circle) = shortest_circle(&graph, file) else {
            continue;
        };
        // Starting at its least file, a circle reads the same wherever it was found.
        let least = (0..circle.len()).min_by_key(|index| circle[*index]);
        circle.rotate_left(least.unwrap());
        found.insert(format!("a circle: {}", circle.join(" -> ")));
    }
    found
}

fn graph_of(code: &Crate) -> Graph<'_> {
    let mut graph = Graph::new();
    for mention in code.mentions.iter().filter(|mention| !mention.is_in_tests) {
        let module = match destination(code, mention) {
            Some(Thing::Item { module, .. }) => module,
            Some(Thing::Module(module)) if mention.kind == Kind::Glob => module,
            _ => continue,
        };
        let user = code.modules[&mention.module].file.as_str();
        if let Some(used) = code.modules.get(&module)
            && used.file != user
        {
            graph.entry(user).or_default().insert(&used.file);
        }
    }
    graph
}

fn shortest_circle<'a>(graph: &Graph<'a>, start: &'a str) -> Option<Vec<&'a str>> {
    let mut seen = BTreeSet::new();
    let mut trails = VecDeque::from([vec![start]]);
    while let Some(trail) = trails.pop_front() {
        let Some(neighbours) = graph.get(trail[trail.len() - 1]) else {
            continue;
        };
        for &next in neighbours {
            if next == start {
                return Some(trail);
            }
            if seen.insert(next) {
                trails.push_back([trail.as_slice(), &[next]].concat());
            }
        }
    }
    None
}

/// A type's inherent methods belong in the file that defines it.
fn scattered_impls(code: &Crate) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for mention in &code.mentions {
        if mention.kind != Kind::InherentImpl || mention.is_in_tests {
            continue;
        }
        let file = &code.modules[&mention.module].file;
        if let Some(Thing::Item { module, name }) = destination(code, mention) {
            let home = &code.modules[&module].file;
            if home != file {
                found.insert(format!(
                    "{file} has methods of {name}, which {home} defines"
                ));
            }
        }
    }
    found
}
