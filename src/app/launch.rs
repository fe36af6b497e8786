//! From a scene to a person in its room.

use super::devices::Seat;
use super::hosting::{self, Start};
use super::{Error, Participant, Result, interrupt};
use crate::files::Opened;
use crate::net::Link;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// How to run a scene: the flags of `lissom run`. The default is alone, in a headset if there is
/// one and otherwise in a window.
///
/// Start from the default and set its fields, or use [`Launch::parse`]. Its `clap` traits are
/// deprecated, since they tie a program to Lissom's version of `clap`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(long_about = None)]
#[non_exhaustive]
pub struct Launch {
    /// Lets others join, and shows the link and the QR code that they follow.
    #[arg(long)]
    pub host: bool,
    /// Where the room listens and is saved.
    #[command(flatten)]
    pub room: hosting::Flags,
    /// Who takes part, and with which devices.
    #[command(flatten)]
    pub seat: Seat,
}

impl Launch {
    /// Reads the flags of `lissom run`, given without the program's name. The error for a bad one,
    /// or for `--help`, has the text to show.
    ///
    /// ```
    /// # use lissom::app::Launch;
    /// let launch = Launch::parse(["--host", "--listen", "7458", "--name", "Ada"])?;
    /// assert!(launch.host && launch.seat.name() == "Ada");
    /// assert_eq!(launch.room.listen, "0.0.0.0:7458".parse().ok());
    /// assert!(Launch::parse(["--fresh"]).unwrap_err().to_string().contains("--save"));
    /// # lissom::Result::Ok(())
    /// ```
    pub fn parse(flags: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Self> {
        use clap::{Args, FromArgMatches};
        let command = Self::augment_args(clap::Command::new("lissom").no_binary_name(true));
        let matches = command.try_get_matches_from(flags.into_iter().map(Into::<OsString>::into));
        let launch = matches.and_then(|matches| Self::from_arg_matches(&matches));
        launch.map_err(|error| Error::Arguments(error.to_string()))
    }

    /// Opens a room with this scene and this person in it, ready for [`Seat::take`].
    #[doc(hidden)]
    pub fn enter(&self, scene: Opened) -> Result<Participant> {
        self.arrive(self.room.link_opened(scene, self.host, &self.seat.name())?)
    }

    /// Like [`enter`](Self::enter), for what [`open_scene`](super::open_scene) opens.
    #[doc(hidden)]
    pub fn open(&self, scene: Option<&Path>) -> Result<Participant> {
        self.arrive(self.room.link(scene, self.host, &self.seat.name())?)
    }

    /// Likewise, for what [`open_scenes`](super::open_scenes) opens.
    #[doc(hidden)]
    pub fn open_all(&self, scenes: &[PathBuf]) -> Result<Participant> {
        self.arrive(self.room.link_all(scenes, self.host, &self.seat.name())?)
    }

    fn arrive(&self, (link, start): (Link, Start)) -> Result<Participant> {
        if let Some(report) = &self.seat.report {
            start.opened.check_not_read(report).and(start.written().check_not_read(report))?;
        }
        // Whoever reads the invitation may press Ctrl-C at once.
        interrupt::catch();
        let mut participant = Participant::new(link);
        participant.start_from(self.room.clone(), start);
        participant.link().server().into_iter().for_each(hosting::announce);
        Ok(participant)
    }
}
