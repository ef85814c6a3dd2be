//! Binding tables. Each part of the console has one, and they alone drive the keys, the footer,
//! the help, the command palette and the manual.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

/// The keys of one place, and the actions that they stand for.
pub struct Keys<A: 'static> {
    pub place: Place,
    pub bindings: &'static [Binding<A>],
}

#[derive(Clone, Copy)]
pub struct Binding<A> {
    /// Separated by spaces. The first is the one that the footer shows.
    pub keys: &'static str,
    pub action: A,
    pub help: &'static str,
    /// `None` keeps it out of the footer.
    pub hint: Option<Hint>,
    /// It changes a file or the database, which `--read-only` forbids.
    writes: bool,
}

/// How the footer shows a key.
#[derive(Clone, Copy)]
pub struct Hint {
    pub word: &'static str,
    pub priority: Priority,
}

/// A footer that is too narrow drops the lowest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Low,
    Medium,
    High,
    Always,
}

/// Where a key applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Anywhere,
    Files,
    FileList,
    Preview,
    Lines,
    Raw,
    Types,
    Mapping,
    FileErrors,
    Errors,
    Entry,
    Loads,
    Entries,
}

/// A step through a list or a grid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Move {
    Up,
    Down,
    Left,
    Right,
    PageUp,
    PageDown,
    First,
    Last,
}

/// The bindings that apply now. Of two with the same key, the one that was added first wins.
pub struct Commands<A> {
    all: Vec<Command<A>>,
}

pub struct Command<A> {
    pub place: Place,
    pub binding: Binding<A>,
    /// Why it does nothing now.
    pub obstacle: Obstacle,
}

/// The reason that an action does nothing now, if there is one.
pub type Obstacle = Option<&'static str>;

/// Names a binding for a click on the footer or a choice in the palette.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CommandId {
    pub place: Place,
    pub key: &'static str,
}

pub const fn bind<A>(keys: &'static str, action: A, help: &'static str) -> Binding<A> {
    Binding {
        keys,
        action,
        help,
        hint: None,
        writes: false,
    }
}

/// `reason` is an obstacle unless the action is possible.
pub fn unless(is_possible: bool, reason: &'static str) -> Obstacle {
    if is_possible { None } else { Some(reason) }
}

/// Windows adds Shift to symbols, and sends AltGr as Ctrl and Alt together.
pub fn normalised(mut key: KeyEvent) -> KeyEvent {
    if let KeyCode::Char(_) = key.code {
        key.modifiers.remove(KeyModifiers::SHIFT);
        let alt_gr = KeyModifiers::CONTROL | KeyModifiers::ALT;
        if key.modifiers.contains(alt_gr) {
            key.modifiers = KeyModifiers::NONE;
        }
    }
    key
}

/// The key as the tables spell it. Keys with Alt have no name, so that nothing is bound to them.
pub fn name_of(key: KeyEvent) -> String {
    if key.modifiers.contains(KeyModifiers::ALT) {
        return String::new();
    }
    match key.code {
        KeyCode::Char(character) if key.modifiers.contains(KeyModifiers::CONTROL) => {
            format!("Ctrl-{}", character.to_ascii_uppercase())
        }
        KeyCode::Char(' ') => "Space".into(),
        KeyCode::Char(character) => character.into(),
        KeyCode::BackTab => "Shift-Tab".into(),
        other => format!("{other:?}"),
    }
}

impl<A: Copy> Binding<A> {
    /// Shows the key in the footer.
    pub const fn hint(mut self, word: &'static str, priority: Priority) -> Self {
        self.hint = Some(Hint { word, priority });
        self
    }

    pub const fn writes(mut self) -> Self {
        self.writes = true;
        self
    }

    pub fn first_key(&self) -> &'static str {
        self.keys.split(' ').next().unwrap_or_default()
    }

    pub fn has_key(&self, name: &str) -> bool {
        self.keys.split(' ').any(|key| key == name)
    }

    pub fn with_action<B>(&self, action: B) -> Binding<B> {
        Binding {
            keys: self.keys,
            action,
            help: self.help,
            hint: self.hint,
            writes: self.writes,
        }
    }
}

impl Place {
    pub fn name(self) -> &'static str {
        match self {
            Self::Anywhere => "Anywhere",
            Self::Files => "Files",
            Self::FileList => "File list",
            Self::Preview => "Preview",
            Self::Lines => "Preview and Raw",
            Self::Raw => "Raw",
            Self::Types => "Preview, Mapping",
            Self::Mapping => "Mapping",
            Self::FileErrors => "Errors of a file",
            Self::Errors => "Errors",
            Self::Entry => "Entry",
            Self::Loads => "Loads",
            Self::Entries => "Entries",
        }
    }
}

impl<A: Copy> Command<A> {
    pub fn id(&self) -> CommandId {
        CommandId {
            place: self.place,
            key: self.binding.first_key(),
        }
    }
}

impl<A: Copy + PartialEq> Commands<A> {
    pub fn new() -> Self {
        Self { all: Vec::new() }
    }

    /// Adds a table. `wrap` makes one of its actions into one of this list's.
    pub fn add<B: Copy>(
        &mut self,
        keys: &Keys<B>,
        wrap: impl Fn(B) -> A,
        obstacle: impl Fn(B) -> Obstacle,
    ) {
        for binding in keys.bindings {
            if self.by_key(binding.first_key()).is_none() {
                self.all.push(Command {
                    place: keys.place,
                    binding: binding.with_action(wrap(binding.action)),
                    obstacle: obstacle(binding.action),
                });
            }
        }
    }

    /// The same commands, with the actions of whoever routes them.
    pub fn map<B>(self, wrap: impl Fn(A) -> B) -> Commands<B> {
        let wrapped = self.all.into_iter().map(|command| Command {
            place: command.place,
            binding: command.binding.with_action(wrap(command.binding.action)),
            obstacle: command.obstacle,
        });
        Commands {
            all: wrapped.collect(),
        }
    }

    pub fn all(&self) -> &[Command<A>] {
        &self.all
    }

    pub fn by_key(&self, name: &str) -> Option<&Command<A>> {
        self.all
            .iter()
            .find(|command| command.binding.has_key(name))
    }

    pub fn by_id(&self, id: CommandId) -> Option<&Command<A>> {
        self.all.iter().find(|command| command.id() == id)
    }

    pub fn forbid_writing(&mut self) {
        for command in &mut self.all {
            if command.binding.writes {
                command.obstacle = Some("Nothing can be changed under --read-only.");
            }
        }
    }

    /// Keeps an action out of the footer, though its key works.
    pub fn hide(&mut self, action: A) {
        if let Some(binding) = self.binding_of(action) {
            binding.hint = None;
        }
    }

    /// Keeps an action in a narrow footer, because it is the likely next step.
    pub fn promote(&mut self, action: A) {
        if let Some(binding) = self.binding_of(action)
            && let Some(hint) = &mut binding.hint
        {
            hint.priority = Priority::High;
        }
    }

    fn binding_of(&mut self, action: A) -> Option<&mut Binding<A>> {
        let mut bindings = self.all.iter_mut().map(|command| &mut command.binding);
        bindings.find(|binding| binding.action == action)
    }
}
