//! The shapes that every pane is made of. They know nothing of files, loads or entries.

mod canvas;
mod cursor;
mod table;
pub mod text;
mod theme;

pub use canvas::{Canvas, Spot, indented, split_panes};
pub use cursor::Cursor;
pub use table::{Column, Table};
pub use theme::{Note, Theme, Tone};
