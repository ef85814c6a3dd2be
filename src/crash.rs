//! Fault injection for the crash tests. Release builds hold none of it.

use std::path::Path;
use std::time::Duration;

const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// A place at which a test can stop the process, by setting `LANDFALL_CRASH_AT`.
///
/// The value `point` ends the process here at once. The value `point:path` holds it here until
/// `path` exists.
#[inline]
pub fn crash_point(point: &str) {
    if !cfg!(debug_assertions) {
        return;
    }
    let Ok(setting) = std::env::var("LANDFALL_CRASH_AT") else {
        return;
    };
    if setting == point {
        std::process::abort();
    }
    if let Some((wanted, path)) = setting.split_once(':')
        && wanted == point
    {
        wait_for(path);
    }
}

/// Tells the test that the point is reached, by writing `path.reached`, and waits for its answer.
fn wait_for(path: &str) {
    std::fs::write(format!("{path}.reached"), "").ok();
    while !Path::new(path).exists() {
        std::thread::sleep(POLL_INTERVAL);
    }
}
