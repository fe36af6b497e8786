//! A room with nobody at it, which follows its scene's files as they are saved.

use super::Saving;
use crate::app::live::Live;
use crate::files::Opened;
use crate::net::Server;
use std::sync::PoisonError;

/// What `lissom serve` runs.
pub struct Served {
    /// The room.
    pub server: Server,
    live: Option<Live>,
    saving: Saving,
    /// What was last said to be wrong with the files.
    problem: Option<String>,
}

impl Served {
    pub(super) fn new(server: Server, live: Option<Live>, saving: Saving) -> Self {
        Self { server, live, saving, problem: None }
    }

    /// Carries saved files into the room, and returns lines for a log. Call it every 0.1 s.
    pub fn news(&mut self) -> Vec<String> {
        let mut lines: Vec<_> = self.server.notices().collect();
        let Some(live) = &mut self.live else { return lines };
        let (reading, problem) = (live.take_reading(), live.problem().map(String::from));
        if let Some(Opened { document, assets, source, warnings, files, .. }) = reading {
            // The save takes its comments and the paths of its models from the new reading.
            if let Some((saved, _)) =
                &mut *self.saving.lock().unwrap_or_else(PoisonError::into_inner)
            {
                *saved = source;
            }
            lines.extend(warnings.iter().map(|warning| format!("warning: {warning}")));
            lines.push(match self.server.revise(document, assets) {
                Ok(()) => format!("reloaded `{}`", files[0].display()),
                Err(error) => error.to_string(),
            });
        }
        if problem != self.problem {
            lines.extend(
                problem.iter().map(|p| format!("{p}\nthe room keeps the scene that it has")),
            );
            self.problem = problem;
        }
        lines
    }
}
