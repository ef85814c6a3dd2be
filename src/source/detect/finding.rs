//! What detection says of each part of a layout: its value, how that is known, and why.

use crate::question::Guess;
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    /// The entry option that would state it.
    pub part: &'static str,
    pub value: String,
    pub certainty: Certainty,
    pub why: String,
    /// The other readings that nothing rules out.
    #[serde(skip)]
    pub guess: Option<Guess>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    /// The entry says so.
    Stated,
    /// The file, or the entry's names, leave no rival that a careful person would weigh.
    Proven,
    /// By an operator's answer, or by the proof of an earlier file.
    Settled,
    /// It is asked about if another reading changes a value or a row.
    Guessed,
}

/// The grounds for a choice.
pub(super) struct Reason {
    certainty: Certainty,
    why: String,
    guess: Option<Guess>,
}

impl Finding {
    pub(super) fn new(part: &'static str, value: impl Into<String>, reason: Reason) -> Self {
        Self {
            part,
            value: value.into(),
            certainty: reason.certainty,
            why: reason.why,
            guess: reason.guess,
        }
    }
}

impl Certainty {
    pub fn name(self) -> &'static str {
        match self {
            Self::Stated => "stated",
            Self::Proven => "proven",
            Self::Settled => "settled",
            Self::Guessed => "guessed",
        }
    }
}

impl Reason {
    pub fn new(certainty: Certainty, why: impl Into<String>) -> Self {
        Self {
            certainty,
            why: why.into(),
            guess: None,
        }
    }

    pub fn stated() -> Self {
        Self::new(Certainty::Stated, "the entry says so")
    }

    pub fn proven(why: impl Into<String>) -> Self {
        Self::new(Certainty::Proven, why)
    }

    /// The file is held if the readings of `guess` give other rows or values.
    #[allow(dead_code)]
    pub fn open(why: impl Into<String>, guess: Guess) -> Self {
        Self {
            guess: Some(guess),
            ..Self::new(Certainty::Guessed, why)
        }
    }

    pub fn guess(why: impl Into<String>) -> Self {
        Self::new(Certainty::Guessed, why)
    }
}
