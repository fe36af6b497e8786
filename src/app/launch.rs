//! From a scene to a person in its room, in one call.

use super::devices::{self, Seat};
use super::{Participant, hosting};
use crate::document::Document;
use crate::files::{self, Opened};
use crate::net::{self, Link};
use crate::{desktop, xr};
use std::io::Write;
use std::path::Path;

/// How to run a scene: the flags of `lissom run`. The default is alone, in a headset if there is
/// one and otherwise in a window.
///
/// ```no_run
/// use lissom::document::{Document, Object, Settings};
///
/// let ball = Object::from(lissom::geometry::Sphere::default());
/// let scene = Document::new(Settings::default(), [ball]).unwrap();
/// lissom::app::Launch::default().run(&scene).unwrap();
/// ```
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct Launch {
    /// Lets others join, and prints the address and the code that they type.
    #[arg(long)]
    pub host: bool,
    /// Where the room listens and is saved.
    #[command(flatten)]
    pub room: hosting::Flags,
    /// Who takes part, and with which devices.
    #[command(flatten)]
    pub seat: Seat,
}

/// Why taking part failed. Each names its remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A model or an image that the scene names could not be read.
    #[error(transparent)]
    Files(#[from] files::Error),
    /// The room could not be opened.
    #[error(transparent)]
    Hosting(#[from] hosting::Error),
    /// A headset was asked for, and there is none.
    #[error(transparent)]
    Headset(#[from] xr::Error),
    /// There is no headset, and no window either.
    #[error(transparent)]
    Window(#[from] desktop::Error),
    /// The last save failed.
    #[error(transparent)]
    Leaving(#[from] net::Error),
}

impl Launch {
    /// Runs a scene that was built in code, as [`Seat::take`] does. The paths of its models and
    /// images start from the current folder.
    pub fn run(&self, scene: &Document) -> Result<(), Error> {
        self.seat.take(self.enter(scene)?)
    }

    /// The first half of [`run`](Self::run), for a caller with more to set up before the seat is
    /// taken.
    pub fn enter(&self, scene: &Document) -> Result<Participant, Error> {
        let opened = files::load_assets(scene, ".")?;
        Ok(arrive(&self.room, self.room.link_opened(opened, self.host, &self.seat.name())?))
    }

    /// Like [`enter`](Self::enter), for what [`open_scene`](super::open_scene) opens.
    pub fn open(&self, scene: Option<&Path>) -> Result<Participant, Error> {
        Ok(arrive(&self.room, self.room.link(scene, self.host, &self.seat.name())?))
    }
}

fn arrive(flags: &hosting::Flags, (link, opened): (Link, Opened)) -> Participant {
    // Whoever reads the invitation may press Ctrl-C at once.
    devices::catch_interrupts();
    if let Some(invitation) = link.invitation() {
        // A room outlives whoever was reading its output.
        _ = writeln!(std::io::stdout(), "{invitation}");
    }
    let mut participant = Participant::new(link);
    participant.host_with(flags.clone());
    participant.adopt(opened);
    participant
}
