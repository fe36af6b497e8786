//! Khronos's loader: the library that finds the active runtime.

use super::Error;
use openxr::Entry;
use std::sync::OnceLock;

/// Loads it, if that has not been done. It then stays, and looks for a runtime at each call.
///
/// A loader that is built with MinGW leaks a slot of thread-local storage each time that it is
/// loaded. A search for a headset would use them all up, and abort, in about half an hour.
pub(super) fn entry() -> Result<&'static Entry, Error> {
    static LOADED: OnceLock<Entry> = OnceLock::new();
    if let Some(entry) = LOADED.get() {
        return Ok(entry);
    }
    #[cfg(windows)]
    switch_log_off();
    // Windows looks beside the program first, which is where its archive has the loader.
    // SAFETY: the library of this name is the Khronos loader, which conforms to OpenXR.
    let entry = unsafe { Entry::load(&()) }.map_err(|error| {
        log::debug!("the OpenXR loader did not load: {error}");
        Error::NoLoader
    })?;
    Ok(LOADED.get_or_init(|| entry))
}

/// It prints five errors at each attempt that finds no runtime, which `stderr_capture` cannot stop
/// on Windows.
#[cfg(windows)]
fn switch_log_off() {
    const SETTING: &str = "XR_LOADER_DEBUG";
    if !log::log_enabled!(log::Level::Debug) && std::env::var_os(SETTING).is_none() {
        // SAFETY: on Windows the environment has a lock, so any thread may change it.
        unsafe { std::env::set_var(SETTING, "none") };
    }
}
