//! The file that `--report` names.

use std::path::PathBuf;
use std::time::{Duration, Instant};

const PERIOD: Duration = Duration::from_millis(40);

pub(super) struct ReportFile {
    path: PathBuf,
    written: Option<Instant>,
    failing: bool,
}

impl ReportFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, written: None, failing: false }
    }

    /// Writes a new report, if one is due.
    pub fn update(&mut self, report: impl FnOnce() -> String) {
        if self.written.is_some_and(|written| written.elapsed() < PERIOD) {
            return;
        }
        self.written = Some(Instant::now());
        // Renamed into place so that a reader never sees half, but not synced, which would stall frames.
        let unfinished = self.path.with_added_extension("part");
        let result = std::fs::write(&unfinished, report())
            .and_then(|()| std::fs::rename(&unfinished, &self.path));
        if let (false, Err(error)) = (std::mem::replace(&mut self.failing, result.is_err()), result)
        {
            log::warn!("cannot write `{}`: {error}", self.path.display());
        }
    }
}
