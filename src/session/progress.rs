//! How far joining has come.

/// A step of joining, to show the person who waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// Reaching the host and proving the code.
    Connecting,
    /// Fetching the objects.
    Scene {
        /// Objects so far.
        done: usize,
        /// Objects in all.
        total: usize,
    },
    /// Fetching the models and images.
    Assets {
        /// Bytes so far.
        done: u64,
        /// Bytes in all.
        total: u64,
    },
}

impl std::fmt::Display for Progress {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Progress::Connecting => f.write_str("connecting"),
            Progress::Scene { done, total } => write!(f, "fetching objects: {done} of {total}"),
            Progress::Assets { done, total } => {
                let [done, total] = [done, total].map(|bytes| bytes as f64 / 1e6);
                write!(f, "fetching models and images: {done:.1} of {total:.1} MB")
            }
        }
    }
}
