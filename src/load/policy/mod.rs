//! The rules: from facts to holds. Each stands here once, and nothing here does any I/O.

pub mod content;
mod hold;
mod name_date;
pub mod order;
pub mod repeats;
pub mod size;
pub mod take_back;
mod timeline;

pub use hold::{Consent, Hold};
pub use timeline::{Delivery, Timeline};
