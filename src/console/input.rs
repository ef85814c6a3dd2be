//! Keys, pastes and clicks become actions.

use super::App;
use super::app::Screen;
use super::draw::Spot;
use super::keys::{self, Action, Move};
use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

impl App {
    pub(super) fn input(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => {
                let key = normalised(key);
                if self.dialog.is_some() {
                    return self.dialog_key(key);
                }
                self.notice = None;
                keys::find(self.places(), &name_of(key))
                    .into_iter()
                    .for_each(|binding| self.act(binding.action));
            }
            Event::Paste(text) => self.dialog_paste(&text),
            Event::Mouse(mouse) => self.mouse(mouse),
            _ => {}
        }
    }

    fn mouse(&mut self, mouse: MouseEvent) {
        let spot = self
            .spots
            .iter()
            .rfind(|(area, _)| area.contains((mouse.column, mouse.row).into()))
            .map(|(_, spot)| *spot);
        let step = match mouse.kind {
            MouseEventKind::ScrollUp => Some((Move::Up, KeyCode::Up)),
            MouseEventKind::ScrollDown => Some((Move::Down, KeyCode::Down)),
            MouseEventKind::Down(MouseButton::Left) => None,
            _ => return,
        };
        if self.dialog.is_some() {
            return step
                .into_iter()
                .for_each(|(_, key)| self.dialog_key(key.into()));
        }
        match spot {
            Some(Spot::List(_)) => self.in_detail = false,
            Some(Spot::Detail(..)) => self.in_detail = self.screen != Screen::Entries,
            _ => {}
        }
        match (step, spot) {
            (Some((step, _)), _) => {
                (0..if self.in_detail { 3 } else { 1 }).for_each(|_| self.act(Action::Move(step)))
            }
            (_, Some(Spot::Action(action))) => self.act(action),
            (_, Some(Spot::Tab(tab))) => (self.tab, self.in_detail) = (tab, true),
            (_, Some(Spot::List(index))) => match self.screen {
                Screen::Files => self.files.cursor.index = index,
                Screen::Loads => self.loads.cursor.index = index,
                Screen::Entries => self.entries.cursor.index = index,
            },
            (_, Some(Spot::Detail(row, _))) if self.shows_errors() => {
                self.errors.cursor_mut().index = row
            }
            (_, Some(Spot::Detail(row, column))) => self
                .subject
                .iter_mut()
                .for_each(|subject| subject.click(self.tab, row, column)),
            (_, None) => {}
        }
    }
}

/// Windows adds Shift to symbols, and sends AltGr as Ctrl and Alt together.
fn normalised(mut key: KeyEvent) -> KeyEvent {
    if let KeyCode::Char(_) = key.code {
        key.modifiers.remove(KeyModifiers::SHIFT);
        if key
            .modifiers
            .contains(KeyModifiers::CONTROL | KeyModifiers::ALT)
        {
            key.modifiers = KeyModifiers::NONE;
        }
    }
    key
}

/// As the binding table spells it.
pub(super) fn name_of(key: KeyEvent) -> String {
    match key.code {
        KeyCode::Char(character) if key.modifiers.contains(KeyModifiers::CONTROL) => {
            format!("Ctrl-{}", character.to_ascii_uppercase())
        }
        _ if key.modifiers.contains(KeyModifiers::ALT) => String::new(),
        KeyCode::BackTab => "Shift-Tab".into(),
        KeyCode::Char(' ') => "Space".into(),
        KeyCode::Char(character) => character.into(),
        other => format!("{other:?}"),
    }
}
