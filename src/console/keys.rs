//! The one table behind keys, footer, help, the command palette and the manual.

/// Where a key applies. The first place that has it wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    FileList,
    Preview,
    Mapping,
    Errors,
    Raw,
    Entry,
    Lines,
    Files,
    Loads,
    Entries,
    Anywhere,
}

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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Move(Move),
    Open,
    Back,
    Screen(super::app::Screen),
    NextTab,
    PreviousTab,
    Help,
    Palette,
    Mouse,
    Connect,
    SetUp,
    Cancel,
    Quit,
    Filter,
    Sort,
    Mark,
    MarkAll,
    GiveEntry,
    SetAside,
    OpenFile,
    Draft,
    Stage,
    StageAll,
    Commit,
    CommitAll,
    Discard,
    Save,
    EditToml,
    Undo,
    Redo,
    Search,
    SearchAgain,
    GoTo,
    NextFailure,
    Converted,
    Freeze,
    Hide,
    ShowAll,
    Wider,
    Narrower,
    CopyCell,
    CopyRow,
    Correct,
    Boundary,
    PickType,
    Type(&'static str),
    Rename,
    Nullable,
    Source,
    Format,
    Accept,
    Remove,
    Fix,
    FixAndSave,
    Export,
    Reload,
    UndoLoad,
    Version,
}

pub struct Binding {
    pub places: &'static [Place],
    /// Separated by spaces. The first is the one that the footer shows.
    pub keys: &'static str,
    pub action: Action,
    /// For the footer; empty if it is not shown there.
    pub short: &'static str,
    pub help: &'static str,
}

const fn bind(
    places: &'static [Place],
    keys: &'static str,
    action: Action,
    short: &'static str,
    help: &'static str,
) -> Binding {
    Binding {
        places,
        keys,
        action,
        short,
        help,
    }
}

#[rustfmt::skip]
pub const BINDINGS: &[Binding] = { use {Action as A, Place::*, super::app::Screen as S}; &[
    bind(&[Errors], "f", A::Fix, "fix", "Apply the chosen fix to this load only, and restage"),
    bind(&[Errors], "F", A::FixAndSave, "fix and save", "Apply the chosen fix, save it to the entry, and restage"),
    bind(&[Errors], "Enter", A::Open, "open", "Open a group's rows, or a row's record"),
    bind(&[Errors], "e", A::Correct, "correct", "Correct the cell; the file stays as it is"),
    bind(&[Errors], "y", A::CopyCell, "", "Copy the value"),
    bind(&[Errors], "Y", A::CopyRow, "", "Copy the record"),
    bind(&[Errors], "o", A::Export, "", "Export the errors as CSV"),

    bind(&[Mapping], "a", A::Accept, "accept", "Accept the new, missing or renamed column"),
    bind(&[Mapping], "r", A::Rename, "rename", "Rename the column"),
    bind(&[Mapping], "n", A::Nullable, "null", "Allow or forbid NULL"),
    bind(&[Mapping], "m", A::Source, "source", "Choose the field that feeds the column"),
    bind(&[Mapping], "f", A::Format, "format", "Set a date or time format"),
    bind(&[Mapping], "-", A::Remove, "", "Leave the column or the new field out"),
    bind(&[Mapping, Preview], "t", A::PickType, "type", "Pick the column's type"),
    bind(&[Mapping, Preview], "#", A::Type("int"), "", "Make it a whole number"),
    bind(&[Mapping, Preview], "$", A::Type("decimal(15,2)"), "", "Make it a decimal"),
    bind(&[Mapping, Preview], "%", A::Type("float"), "", "Make it a float"),
    bind(&[Mapping, Preview], "@", A::Type("date"), "", "Make it a date"),
    bind(&[Mapping, Preview], "~", A::Type("nvarchar(200)"), "", "Make it text"),

    bind(&[Preview], "Enter", A::Open, "record", "Show the record, a field to a line"),
    bind(&[Preview], "]", A::NextFailure, "next bad", "Go to the next failing cell"),
    bind(&[Preview], "v", A::Converted, "values", "Show cells as written, or as converted"),
    bind(&[Preview], "e", A::Correct, "", "Correct the cell; the file stays as it is"),
    bind(&[Preview], "z", A::Freeze, "", "Freeze the columns up to this one, or thaw them"),
    bind(&[Preview], "-", A::Hide, "", "Hide the column"),
    bind(&[Preview], "+", A::ShowAll, "", "Show all columns"),
    bind(&[Preview], ">", A::Wider, "", "Widen the column"),
    bind(&[Preview], "<", A::Narrower, "", "Narrow the column"),
    bind(&[Preview], "y", A::CopyCell, "", "Copy the cell"),
    bind(&[Raw], "|", A::Boundary, "boundary", "Set or clear a fixed-width boundary at the ruler's mark"),
    bind(&[Lines], "/", A::Search, "search", "Search the whole file"),
    bind(&[Lines], "n", A::SearchAgain, "", "Go to the next match"),
    bind(&[Lines], "L", A::GoTo, "", "Go to a line"),
    bind(&[Lines], "Y", A::CopyRow, "", "Copy the record"),

    bind(&[Entry], "Enter", A::Open, "change", "Change the option; the preview follows"),

    bind(&[FileList], "Enter", A::Open, "open", "Go to the file's preview, mapping or errors"),
    bind(&[FileList], "Space", A::Mark, "", "Mark or unmark the file"),
    bind(&[FileList], "*", A::MarkAll, "", "Mark all listed files, or none"),
    bind(&[FileList, Loads, Entries], "/", A::Filter, "filter", "Filter the list"),
    bind(&[FileList], "r", A::Sort, "", "Sort by name, state, size or entry"),
    bind(&[FileList], "e", A::GiveEntry, "", "Give the file another entry"),
    bind(&[FileList], "a", A::SetAside, "", "Set the file aside"),
    bind(&[FileList], "o", A::OpenFile, "", "Open a file from elsewhere"),

    bind(&[Files], "d", A::Draft, "draft", "Draft an entry from the whole file"),
    bind(&[Files], "s", A::Stage, "stage", "Stage the file, or all marked files"),
    bind(&[Files], "c", A::Commit, "commit", "Commit the staged load, or all marked ones"),
    bind(&[Files], "w", A::Save, "save", "Save the entry to the control file"),
    bind(&[Files, Loads], "x", A::Discard, "discard", "Discard the staged load"),
    bind(&[Files], "S", A::StageAll, "", "Stage all files that are ready"),
    bind(&[Files], "C", A::CommitAll, "", "Commit all staged loads that nothing holds"),
    bind(&[Files, Entries], "E", A::EditToml, "", "Edit the entry as TOML"),
    bind(&[Files], "u", A::Undo, "undo", "Undo the last edit of the entry"),
    bind(&[Files], "U", A::Redo, "", "Redo it"),
    bind(&[Files], "Tab", A::NextTab, "view", "Next view of the file"),
    bind(&[Files], "Shift-Tab", A::PreviousTab, "", "Previous view of the file"),

    bind(&[Loads], "Enter", A::Open, "errors", "Go to the load's errors"),
    bind(&[Loads], "r", A::Reload, "reload", "Stage the archived file again, by today's entry"),
    bind(&[Loads], "u", A::UndoLoad, "undo", "Remove the load's rows"),
    bind(&[Entries], "Enter", A::EditToml, "edit", "Edit the entry as TOML"),
    bind(&[Entries], "v", A::Version, "version", "Switch the control table's version"),

    bind(&[Anywhere], "Ctrl-C", A::Cancel, "cancel", "Cancel the running work; with none, quit"),
    bind(&[Anywhere], "Esc", A::Back, "back", "Go back, or clear filter and marks"),
    bind(&[Anywhere], "Up k", A::Move(Move::Up), "", "Up"),
    bind(&[Anywhere], "Down j", A::Move(Move::Down), "", "Down"),
    bind(&[Anywhere], "Left h", A::Move(Move::Left), "", "Left, or the previous fix"),
    bind(&[Anywhere], "Right l", A::Move(Move::Right), "", "Right, or the next fix"),
    bind(&[Anywhere], "PageUp", A::Move(Move::PageUp), "", "A page up"),
    bind(&[Anywhere], "PageDown", A::Move(Move::PageDown), "", "A page down"),
    bind(&[Anywhere], "Home g", A::Move(Move::First), "", "To the start"),
    bind(&[Anywhere], "End G", A::Move(Move::Last), "", "To the end"),
    bind(&[Anywhere], "1", A::Screen(S::Files), "", "Show the files"),
    bind(&[Anywhere], "2", A::Screen(S::Loads), "", "Show the history of loads"),
    bind(&[Anywhere], "3", A::Screen(S::Entries), "", "Show the entries"),
    bind(&[Anywhere], "M", A::Mouse, "", "Give the mouse to the terminal, to select text, or take it back"),
    bind(&[Anywhere], "P", A::Connect, "", "Enter the password and connect again"),
    bind(&[Anywhere], "I", A::SetUp, "set up", "Write a landfall.toml, where there is none"),
    bind(&[Anywhere], ":", A::Palette, "", "Find a command by name"),
    bind(&[Anywhere], "?", A::Help, "help", "Show every key"),
    bind(&[Anywhere], "q", A::Quit, "quit", "Quit"),
]};

impl Place {
    pub const ALL: [Self; 11] = [
        Self::Anywhere,
        Self::Files,
        Self::FileList,
        Self::Preview,
        Self::Lines,
        Self::Raw,
        Self::Mapping,
        Self::Errors,
        Self::Entry,
        Self::Loads,
        Self::Entries,
    ];

    pub fn name(self) -> &'static str {
        [
            "File list",
            "Preview",
            "Mapping",
            "Errors",
            "Raw",
            "Entry",
            "Preview and Raw",
            "Files",
            "Loads",
            "Entries",
            "Anywhere",
        ][self as usize]
    }

    pub fn bindings(self) -> impl Iterator<Item = &'static Binding> {
        BINDINGS
            .iter()
            .filter(move |binding| binding.places.contains(&self))
    }
}

impl Binding {
    pub fn key(&self) -> &'static str {
        self.keys.split(' ').next().unwrap_or("")
    }
}

pub fn find(places: &[Place], key: &str) -> Option<&'static Binding> {
    places
        .iter()
        .flat_map(|place| place.bindings())
        .find(|binding| binding.keys.split(' ').any(|own| own == key))
}

/// The bindings that apply, less those whose key an earlier place has taken.
pub fn active(places: &[Place]) -> impl Iterator<Item = &'static Binding> {
    BINDINGS.iter().filter(|binding| {
        find(places, binding.key())
            .is_some_and(|found| (found.action, found.help) == (binding.action, binding.help))
    })
}

/// The key table of the manual.
pub fn markdown() -> String {
    let row = |place: Place, binding: &Binding| {
        let keys: Vec<String> = binding
            .keys
            .split(' ')
            .map(|key| format!("`{}`", key.replace('|', "\\|")))
            .collect();
        format!(
            "| {} | {} | {} |\n",
            place.name(),
            keys.join(" "),
            binding.help
        )
    };
    let rows: String = Place::ALL
        .into_iter()
        .flat_map(|place| place.bindings().map(move |binding| row(place, binding)))
        .collect();
    format!("| Where | Key | Does |\n|---|---|---|\n{rows}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings_in_one_place() {
        for place in Place::ALL {
            let mut keys: Vec<&str> = place
                .bindings()
                .flat_map(|binding| binding.keys.split(' '))
                .collect();
            let count = keys.len();
            keys.sort_unstable();
            keys.dedup();
            assert_eq!(keys.len(), count, "{place:?}");
        }
    }
}
