//! Tells one state of a file from another without reading it.

use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// Times are nanoseconds since 1970.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Stamp {
    pub size: u64,
    pub modified: u64,
    /// When the file or its attributes last changed here. A sender cannot set this one.
    pub changed: u64,
    /// The file's number, where the system has such.
    pub identity: u64,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self::from(&metadata))
    }

    /// Whether its timestamp says that it was written within `settle`. One far ahead says nothing.
    pub fn is_younger_than(&self, settle: Duration) -> bool {
        let distance = match SystemTime::now().duration_since(time_of(self.modified)) {
            Ok(age) => age,
            Err(ahead) => ahead.duration(),
        };
        distance < settle
    }

    /// How long the file has been left alone, whatever its timestamp says.
    pub fn quiet_for(&self) -> Duration {
        time_of(self.changed).elapsed().unwrap_or_default()
    }

    /// Whether `moved` is this file with this content. A rename alters only `changed`.
    pub(super) fn survives_in(&self, moved: &Self) -> bool {
        self.size == moved.size
            && self.modified == moved.modified
            && self.identity == moved.identity
    }
}

impl From<&Metadata> for Stamp {
    #[cfg(unix)]
    fn from(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        let whole_seconds = (metadata.ctime() as u64).wrapping_mul(1_000_000_000);
        Self {
            size: metadata.len(),
            modified: nanoseconds(metadata.modified().ok()),
            changed: whole_seconds.wrapping_add(metadata.ctime_nsec() as u64),
            identity: metadata.ino(),
        }
    }

    #[cfg(not(unix))]
    fn from(metadata: &Metadata) -> Self {
        Self {
            size: metadata.len(),
            modified: nanoseconds(metadata.modified().ok()),
            changed: nanoseconds(metadata.created().ok()),
            identity: 0,
        }
    }
}

fn nanoseconds(time: Option<SystemTime>) -> u64 {
    let since_1970 = time.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    since_1970.unwrap_or_default().as_nanos() as u64
}

fn time_of(nanoseconds: u64) -> SystemTime {
    UNIX_EPOCH + Duration::from_nanos(nanoseconds)
}
