//! What is made of the binding tables besides keys and footer: help, palette and the manual's table.

use super::dialog::{Choice, Decision, Dialog};
use super::global;
use super::keys::{Binding, Commands, Keys, Place};
use super::screens::{entries, files, loads, review};
use super::widgets::{Note, Tone};

/// A binding table without its actions.
struct Section {
    place: Place,
    bindings: Vec<Binding<()>>,
}

/// The key table of the manual, in Markdown.
pub fn key_table() -> String {
    let mut table = String::from("| Where | Key | Does |\n|---|---|---|\n");
    for section in sections() {
        for binding in section.bindings {
            let keys: Vec<String> = binding
                .keys
                .split(' ')
                .map(|key| format!("`{}`", key.replace('|', "\\|")))
                .collect();
            let place = section.place.name();
            table += &format!("| {place} | {} | {} |\n", keys.join(" "), binding.help);
        }
    }
    table
}

/// The first key of every binding.
pub fn every_key() -> Vec<&'static str> {
    let bindings = sections().into_iter().flat_map(|section| section.bindings);
    bindings.map(|binding| binding.first_key()).collect()
}

/// Every key, with those that apply now first.
pub(super) fn page<A: Copy + PartialEq>(commands: &Commands<A>) -> Dialog {
    let mut sections = sections();
    sections.sort_by_key(|section| {
        let mut places = commands.all().iter().map(|command| command.place);
        let position = places.position(|place| place == section.place);
        position.unwrap_or(usize::MAX)
    });
    let mut rows = Vec::new();
    for section in sections {
        for (index, binding) in section.bindings.iter().enumerate() {
            let place = if index == 0 { section.place.name() } else { "" };
            rows.push([
                Note::new(place, Tone::Accent),
                Note::new(binding.keys, Tone::Strong),
                Note::plain(binding.help),
            ]);
        }
    }
    Dialog::page("Keys", rows)
}

/// The commands that apply now, to be found by name.
pub(super) fn palette<A: Copy + PartialEq>(commands: &Commands<A>, own_action: A) -> Dialog {
    let mut choices = Vec::new();
    for command in commands.all() {
        let key = command.binding.first_key();
        if command.binding.action != own_action && global::move_of(key).is_none() {
            let choice = Choice::new(command.binding.help, key);
            choices.push(choice.decides(Decision::Run(command.id())));
        }
    }
    Dialog::pick("Command", choices)
}

/// Every table, in the manual's order.
fn sections() -> Vec<Section> {
    vec![
        section(&global::KEYS),
        section(&files::actions::KEYS),
        section(&files::list::KEYS),
        section(&files::views::preview::KEYS),
        section(&files::views::lines::KEYS),
        section(&files::views::raw::KEYS),
        section(&files::views::types::KEYS),
        section(&files::views::mapping::KEYS),
        section(&files::views::errors::KEYS),
        section(&review::KEYS),
        section(&files::views::options::KEYS),
        section(&loads::KEYS),
        section(&entries::KEYS),
    ]
}

fn section<A: Copy>(keys: &Keys<A>) -> Section {
    let bindings = keys.bindings.iter().map(|binding| binding.with_action(()));
    Section {
        place: keys.place,
        bindings: bindings.collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn no_key_has_two_meanings_in_one_place() {
        for section in sections() {
            let mut seen = HashSet::new();
            for binding in section.bindings {
                for key in binding.keys.split(' ') {
                    assert!(seen.insert(key), "{key} twice in {:?}", section.place);
                }
            }
        }
    }
}
