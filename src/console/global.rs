//! The keys that work on every screen.

use super::keys::{Keys, Move, Obstacle, Place, Priority, bind, unless};
use super::screen_id::ScreenId;
use crate::config::{Config, Database};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    Cancel,
    Back,
    Move(Move),
    Show(ScreenId),
    ToggleMouse,
    Connect,
    SetUp,
    Palette,
    Help,
    Quit,
}

pub const KEYS: Keys<Action> = Keys {
    place: Place::Anywhere,
    bindings: &[
        bind(
            "Ctrl-C",
            Action::Cancel,
            "Cancel the running work; with none, quit",
        )
        .hint("cancel", Priority::Always),
        bind("Esc", Action::Back, "Go back, or clear filter and marks")
            .hint("back", Priority::Medium),
        bind("Up k", Action::Move(Move::Up), "Up"),
        bind("Down j", Action::Move(Move::Down), "Down"),
        bind(
            "Left h",
            Action::Move(Move::Left),
            "Left, or the previous fix",
        ),
        bind(
            "Right l",
            Action::Move(Move::Right),
            "Right, or the next fix",
        ),
        bind("PageUp", Action::Move(Move::PageUp), "A page up"),
        bind("PageDown", Action::Move(Move::PageDown), "A page down"),
        bind("Home g", Action::Move(Move::First), "To the start"),
        bind("End G", Action::Move(Move::Last), "To the end"),
        bind("1", Action::Show(ScreenId::Files), "Show the files"),
        bind(
            "2",
            Action::Show(ScreenId::Loads),
            "Show the history of loads",
        ),
        bind("3", Action::Show(ScreenId::Entries), "Show the entries"),
        bind(
            "M",
            Action::ToggleMouse,
            "Give the mouse to the terminal, to select text, or take it back",
        ),
        bind("P", Action::Connect, "Enter the password and connect again"),
        bind(
            "I",
            Action::SetUp,
            "Write a landfall.toml, where there is none",
        )
        .hint("set up", Priority::Low)
        .writes(),
        bind(":", Action::Palette, "Find a command by name"),
        bind("?", Action::Help, "Show every key").hint("help", Priority::Always),
        bind("q", Action::Quit, "Quit").hint("quit", Priority::Always),
    ],
};

pub fn obstacle(action: Action, config: &Config) -> Obstacle {
    match action {
        Action::SetUp => unless(config.file.is_none(), "There is a landfall.toml already."),
        Action::Connect => unless(
            matches!(config.target, Database::SqlServer(_)),
            "SQLite needs no password.",
        ),
        Action::Cancel
        | Action::Back
        | Action::Move(_)
        | Action::Show(_)
        | Action::ToggleMouse
        | Action::Palette
        | Action::Help
        | Action::Quit => None,
    }
}

/// The step that a key stands for, for what scrolls outside the screens.
pub fn move_of(key: &str) -> Option<Move> {
    let binding = KEYS.bindings.iter().find(|binding| binding.has_key(key))?;
    if let Action::Move(step) = binding.action {
        Some(step)
    } else {
        None
    }
}
