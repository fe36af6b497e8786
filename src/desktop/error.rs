//! Why there is no window.

use crate::gpu;

/// Why a window cannot be opened, or has stopped. Each is one line, with its remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no desktop to open it on.
    #[error(
        "no display is available ({0}); run this on a desktop, or use `lissom render` for a \
         picture or `lissom serve` to host"
    )]
    NoDisplay(String),
    /// The desktop refused it.
    #[error("the window could not be opened ({0}); check that other programs can open one")]
    Refused(String),
    /// The window's GPU failed.
    #[error(transparent)]
    Gpu(#[from] gpu::Error),
}

impl Error {
    /// The library's own account names its source files, so the environment is asked instead.
    pub(super) fn no_display() -> Self {
        let set = |name| Some((name, std::env::var(name).ok().filter(|value| !value.is_empty())?));
        Self::NoDisplay(match set("WAYLAND_DISPLAY").or_else(|| set("DISPLAY")) {
            Some((name, value)) => format!("nothing answers at {name}={value}"),
            None => "neither DISPLAY nor WAYLAND_DISPLAY is set".into(),
        })
    }
}
