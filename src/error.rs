//! What can stop an operation, sorted by who has to act. Bad cells are data, never an `Error`.

use std::io;
use std::path::Path;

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
    /// The operator asked for the work to stop.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// A failure to read or move one file, which holds up only that file.
    pub fn file(path: &Path, error: io::Error) -> Self {
        Self::Refused(format!("{}: {error}", path.display()))
    }

    /// A failure with a file or folder that the whole run needs.
    pub fn setup(path: &Path, error: io::Error) -> Self {
        Self::Setup(format!("{}: {error}", path.display()))
    }

    /// The answer to any attempt at a change under `--read-only`.
    pub fn read_only() -> Self {
        Self::Setup("nothing can be changed under --read-only".into())
    }

    /// Names the file that a refusal is about.
    pub fn about(self, file: &str) -> Self {
        match self {
            Self::Refused(problem) => Self::Refused(format!("{file}: {problem}")),
            other => other,
        }
    }

    /// Whether the other files of a run would fail in the same way.
    pub fn stops_the_run(&self) -> bool {
        match self {
            Self::Setup(_)
            | Self::Unavailable(_)
            | Self::Busy(_)
            | Self::Login(_)
            | Self::Cancelled => true,
            Self::Refused(_) | Self::Database(_) | Self::Later(_) => false,
        }
    }
}

/// Returns `Error::Refused` with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::error::Error::Refused(format!($($message)*)))
    };
}
pub(crate) use refuse;
