//! Names the screens, so that one can ask for another without knowing it.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ScreenId {
    Files,
    Loads,
    Entries,
}

impl ScreenId {
    pub fn name(self) -> &'static str {
        match self {
            Self::Files => "Files",
            Self::Loads => "Loads",
            Self::Entries => "Entries",
        }
    }
}
