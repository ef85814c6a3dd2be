//! What opens over the panes: a question, a line to type, a choice, a page to read, an entry to edit.

mod answer;
mod draw;
mod prompt;
mod state;

pub use answer::{
    Answer, CellToCorrect, Decision, Field, FileDecision, FileField, Keep, Refusal, SetUpField,
};
pub use draw::draw;
pub use prompt::{Choice, Prompt};
pub use state::{Alternative, Dialog, Response};
