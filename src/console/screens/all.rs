//! The screens together, and the keys that apply on the one in front.

use super::screen::Screen;
use super::{entries, files, loads};
use crate::console::context::Context;
use crate::console::global;
use crate::console::keys::Commands;
use crate::console::screen_id::ScreenId;
use crate::console::survey::Survey;
use std::sync::Arc;

#[derive(Default)]
pub struct Screens {
    pub files: files::Files,
    pub loads: loads::Loads,
    pub entries: entries::Entries,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    Global(global::Action),
    Files(files::Action),
    Loads(loads::Action),
    Entries(entries::Action),
}

impl Screens {
    pub fn get(&self, id: ScreenId) -> &dyn Screen {
        match id {
            ScreenId::Files => &self.files,
            ScreenId::Loads => &self.loads,
            ScreenId::Entries => &self.entries,
        }
    }

    pub fn get_mut(&mut self, id: ScreenId) -> &mut dyn Screen {
        match id {
            ScreenId::Files => &mut self.files,
            ScreenId::Loads => &mut self.loads,
            ScreenId::Entries => &mut self.entries,
        }
    }

    pub fn show_survey(&mut self, survey: &Arc<Survey>) {
        self.files.show_survey(survey.clone());
        self.loads.show_survey(survey.clone());
        self.entries.show_survey(survey.clone());
    }

    pub fn commands(&self, context: &Context) -> Commands<Action> {
        let mut commands = match context.screen {
            ScreenId::Files => self.files.commands().map(Action::Files),
            ScreenId::Loads => self.loads.commands().map(Action::Loads),
            ScreenId::Entries => self.entries.commands(context).map(Action::Entries),
        };
        commands.add(&global::KEYS, Action::Global, |action| {
            global::obstacle(action, &context.config)
        });
        if !context.activity.is_working() {
            commands.hide(Action::Global(global::Action::Cancel));
        }
        if !self.get(context.screen).can_go_back() {
            commands.hide(Action::Global(global::Action::Back));
        }
        if context.config.read_only {
            commands.forbid_writing();
        }
        commands
    }
}
