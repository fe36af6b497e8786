//! Drives a [`Participant`] from a headset, a window, or both, as they come and go.

mod discovery;
mod frame_loop;

use super::{Error, Participant, interrupt};
use crate::desktop::Window;
use discovery::{Discovery, Search};
use frame_loop::FrameLoop;
use std::path::PathBuf;

/// Who takes part, and with which devices: the flags that `run` and `join` share.
///
/// Start from the default and set its fields. Its `clap` traits are deprecated, since they tie a
/// program to Lissom's version of `clap`: see [`Launch::parse`](super::Launch::parse).
#[derive(Clone, Debug, Default, clap::Args)]
#[command(long_about = None)]
#[non_exhaustive]
pub struct Seat {
    /// Fails unless a headset is ready. By default a window stands in for one that is not.
    #[arg(long, conflicts_with = "desktop")]
    pub headset: bool,
    /// Uses only a window, even if there is a headset.
    #[arg(long)]
    pub desktop: bool,
    /// Opens a second window for a projector, with the scene and none of the controls.
    #[arg(long)]
    pub projector: bool,
    /// What others see above your head. The default is your login name.
    #[arg(long)]
    pub name: Option<String>,
    /// Runs the GLSL shaders that a room sends. A bad one can hang your GPU.
    #[arg(long)]
    pub trust_shaders: bool,
    /// Keeps what you see in this JSON file, for scripts to read.
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
}

impl Seat {
    /// The name that was given, or else the login name.
    pub fn name(&self) -> String {
        let login = |variable| std::env::var(variable).ok().filter(|name| !name.is_empty());
        let name = self.name.clone().or_else(|| login("USER")).or_else(|| login("USERNAME"));
        name.unwrap_or_else(|| "Guest".into())
    }

    /// Takes part until the window is closed or Ctrl-C is pressed, and then leaves the room.
    ///
    /// Call it on the main thread, and only once. After the start, no failure of a headset or its
    /// runtime ends it.
    #[doc(hidden)]
    pub fn take(&self, mut participant: Participant) -> Result<(), Error> {
        interrupt::catch();
        if self.trust_shaders {
            participant.trust_shaders();
        }
        if let Some(path) = &self.report {
            crate::files::check_unlocked(&crate::files::follow_links(path))?;
            participant.report_to(path.clone());
        }
        let (discovery, window) = match self.find_devices() {
            Ok(found) => found,
            Err(error) => {
                participant.leave()?;
                return Err(error);
            }
        };
        let mut frames = FrameLoop::new(participant, discovery, window.as_ref().map(Window::desk));
        frames.reports = self.report.is_some();
        let Some(window) = window else { return frames.run() };
        std::thread::scope(|scope| {
            let frames = scope.spawn(|| frames.run());
            window.run("Lissom", self.projector);
            frames.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn find_devices(&self) -> Result<(Discovery, Option<Window>), Error> {
        if self.desktop {
            return Ok((Discovery::default(), Some(Window::new()?)));
        }
        let mut search = Search::default();
        match search.attempt() {
            Ok(headset) => {
                let window = if self.projector { Some(Window::new()?) } else { Window::new().ok() };
                if window.is_none() {
                    log::info!("no display is available, so the headset has no mirror");
                }
                Ok((Discovery::found(headset), window))
            }
            Err(reason) if self.headset => Err(reason.into()),
            Err(reason) => {
                let window = Window::new()?;
                log::info!("using the window: {reason}");
                Ok((Discovery::resume(search, &reason), Some(window)))
            }
        }
    }
}
