//! What can stop an operation, sorted by who has to act. Bad cells are data, never an `Error`.

use std::{io, path::Path};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// Usage, configuration or a folder: nothing can run until it is mended.
    #[error("{0}")]
    Setup(String),
    /// One file or load needs the operator.
    #[error("{0}")]
    Refused(String),
    /// The database turned a statement down.
    #[error("{0}")]
    Database(String),
    /// The database cannot be reached, is locked or is out of room; trying again may work.
    #[error("{0}")]
    Unavailable(String),
    /// The server answered a login with "not now"; trying again soon should work.
    #[error("{0}")]
    Busy(String),
    /// The login has no password, or the server turned it down.
    #[error("{0}")]
    Login(String),
    /// Nothing is wrong, but not now: a colleague has the file, or it is still arriving.
    #[error("{0}")]
    Later(String),
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    pub fn file(path: &Path, error: io::Error) -> Self {
        Self::Refused(format!("{}: {error}", path.display()))
    }

    pub fn setup(path: &Path, error: io::Error) -> Self {
        Self::Setup(format!("{}: {error}", path.display()))
    }

    pub fn read_only() -> Self {
        Self::Setup("nothing can be changed under --read-only".into())
    }

    /// Names the file that a refusal is about.
    pub fn about(self, file: &str) -> Self {
        if let Self::Refused(problem) = self {
            Self::Refused(format!("{file}: {problem}"))
        } else {
            self
        }
    }

    /// Whether the other files of a run would fail in the same way.
    pub fn stops_the_run(&self) -> bool {
        matches!(
            self,
            Self::Setup(_)
                | Self::Unavailable(_)
                | Self::Busy(_)
                | Self::Login(_)
                | Self::Cancelled
        )
    }
}

/// Returns `Error::Refused` with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::error::Error::Refused(format!($($message)*)))
    };
}
pub(crate) use refuse;
