//! Fault injection for the crash tests. Release builds hold none of it.

/// Ends the process at once if `LANDFALL_CRASH_AT` names this point. `point:path` waits there until `path` exists.
#[inline]
pub fn crash_point(point: &str) {
    if !cfg!(debug_assertions) {
        return;
    }
    let Ok(wanted) = std::env::var("LANDFALL_CRASH_AT") else {
        return;
    };
    match wanted.split_once(':') {
        None if wanted == point => std::process::abort(),
        Some((wanted, path)) if wanted == point => {
            _ = std::fs::write(format!("{path}.reached"), "");
            while !std::path::Path::new(path).exists() {
                std::thread::sleep(std::time::Duration::from_millis(5));
            }
        }
        _ => {}
    }
}
