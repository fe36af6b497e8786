//! A room with nobody at it, which follows its scene's files as they are saved.

use super::Storage;
use crate::app::watcher::Watcher;
use crate::files::Opened;
use crate::net::Server;

/// What `lissom serve` runs.
pub struct Served {
    /// The room.
    pub server: Server,
    watcher: Option<Watcher>,
    storage: Storage,
    /// What was last said to be wrong with the files.
    problem: Option<String>,
}

impl Served {
    pub(super) fn new(server: Server, watcher: Option<Watcher>, storage: Storage) -> Self {
        Self { server, watcher, storage, problem: None }
    }

    /// Carries saved files into the room, and returns lines for a log. Call it every 0.1 s, and
    /// once more after closing.
    pub fn poll(&mut self) -> Vec<String> {
        let mut lines: Vec<_> = self.server.notices().collect();
        let Some(watcher) = self.watcher.as_mut().filter(|_| self.server.is_running()) else {
            return lines;
        };
        let (reading, problem) = (watcher.take_reading(), watcher.problem().map(String::from));
        if let Some(Opened { document, assets, source, warnings, files, .. }) = reading {
            // The save takes its comments and the paths of its models from the new reading.
            self.storage.note_reading(source);
            lines.extend(warnings.iter().map(|warning| format!("warning: {warning}")));
            let name = files[0].display();
            lines.push(match self.server.revise(document, assets) {
                Ok(()) => format!("reloaded `{name}`"),
                Err(error) => format!("`{name}` is not reloaded: {error}"),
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
