//! Opens a scene as a room: alone or hosted, from its file or from where a save left off.

mod kept;
mod served;

use super::{live::Live, open_scene};
use crate::files::{self, Opened};
use crate::net::{self, Code, Door, Link, Server, Setup};
use kept::Kept;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, io};

#[doc(hidden)]
pub use served::Served;

/// How a room's save is written, once the room has opened. The open file marks the save as this
/// room's, for as long as the room can write to it.
type Saving = Arc<Mutex<Option<(files::Source, Option<fs::File>)>>>;

/// Where a room listens and is saved: the flags that `run` and `serve` share.
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct Flags {
    /// Where to listen, by UDP and TCP [default: 0.0.0.0:7457]. Port 0 picks a free one.
    #[arg(long, value_name = "ADDR", value_parser = listen_address)]
    pub listen: Option<SocketAddr>,
    /// What the class types to join: 4 to 64 characters [default: a random one].
    #[arg(long, allow_hyphen_values = true)]
    pub code: Option<Code>,
    /// What a teacher types to join with the teacher's powers [default: a random one].
    #[arg(long, value_name = "CODE", allow_hyphen_values = true)]
    pub teacher_code: Option<Code>,
    /// Keeps every edit in this scene file. If it exists, the room resumes from it.
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Backs the saved file up, and starts over from the scene.
    #[arg(long, requires = "save")]
    pub fresh: bool,
}

/// Why a room could not be opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The scene could not be read, or the first save failed.
    #[error(transparent)]
    Files(#[from] files::Error),
    /// The saved file is there, but is not a scene that opens.
    #[error("{0}\nmend the saved file, or add --fresh to back it up and start over")]
    Resume(files::Error),
    /// Its port or its codes would not do.
    #[error(transparent)]
    Net(#[from] net::Error),
    /// A backup, or the file with the port and codes, could not be written or read.
    #[error("cannot {verb} `{}`: {cause}; {remedy}", path.display())]
    Beside {
        /// What was being done.
        verb: &'static str,
        /// To which file.
        path: PathBuf,
        /// What went wrong.
        cause: String,
        /// What to do about it.
        remedy: &'static str,
    },
}

impl Flags {
    /// Opens a room with this person in it, and returns the scene that it started from.
    ///
    /// It opens a socket only if `host` is true or there is an address to listen on.
    #[doc(hidden)]
    pub fn link(
        &self,
        scene: Option<&Path>,
        host: bool,
        name: &str,
    ) -> Result<(Link, Start), Error> {
        self.link_to(self.open(scene)?, host, name)
    }

    /// Like [`Self::link`], for a scene that is already open or was built in code.
    #[doc(hidden)]
    pub fn link_opened(
        &self,
        scene: Opened,
        host: bool,
        name: &str,
    ) -> Result<(Link, Start), Error> {
        let start = match self.resume()? {
            Some(resumed) => Start { opened: resumed, original: Some(scene) },
            None => Start { opened: scene, original: None },
        };
        self.link_to(start, host, name)
    }

    /// Opens a room with nobody in it, which follows the scene's files but never its own save.
    #[doc(hidden)]
    pub fn serve(&self, scene: Option<&Path>) -> Result<Served, Error> {
        let start = self.open(scene)?;
        let written = start.original.as_ref().unwrap_or(&start.opened);
        let place = |file: &PathBuf| file.canonicalize().ok();
        let save = self.save.as_ref().and_then(place);
        let is_save = save.is_some() && written.files.first().and_then(place) == save;
        let live = (!is_save).then(|| Live::watch(written)).flatten();
        let (server, saving) = self.start(&start, |setup| {
            let server = self.listen(|door| Server::start(setup(), door))?;
            Ok((Some(server.door().clone()), server))
        })?;
        Ok(Served::new(server, live, saving))
    }

    /// Opens a room of one to others. With no address to listen on, any free port will do if the
    /// usual one is taken, since the window shows which.
    #[doc(hidden)]
    pub fn start_hosting(&self, link: &mut Link) -> Result<(), Error> {
        self.listen(|mut door| match link.start_hosting(door.clone()) {
            Err(net::Error::PortInUse(_)) if self.listen.is_none() => {
                door.listen.set_port(0);
                link.start_hosting(door)
            }
            result => result,
        })?;
        if let (Some(save), Some(server)) = (&self.save, link.server()) {
            Kept::from(server.door().clone()).write(save)?;
        }
        Ok(())
    }

    fn link_to(&self, start: Start, host: bool, name: &str) -> Result<(Link, Start), Error> {
        let (link, _) = self.start(&start, |setup| {
            let mut link = Link::alone_with(setup(), name)?;
            if host || self.listen.is_some() {
                self.listen(|door| link.start_hosting(door))?;
            } else if self.code.is_some() || self.teacher_code.is_some() {
                log::warn!("nobody can join with that code; add --host to share the room");
            }
            Ok((link.server().map(|server| server.door().clone()), link))
        })?;
        Ok((link, start))
    }

    fn resumes_from(&self) -> Option<&Path> {
        self.save.as_deref().filter(|save| !self.fresh && save.exists())
    }

    fn resume(&self) -> Result<Option<Opened>, Error> {
        if let Some(save) = &self.save {
            files::Source::check_path(save)?;
            Kept::check_unused(save)?;
        }
        let Some(save) = self.resumes_from() else { return Ok(None) };
        let resumed = files::open(save).map_err(Error::Resume)?;
        resumed.warnings.iter().for_each(|warning| log::warn!("{warning}"));
        log::info!("resuming from `{}`; --fresh starts over", save.display());
        Ok(Some(resumed))
    }

    fn open(&self, scene: Option<&Path>) -> Result<Start, Error> {
        let Some(opened) = self.resume()? else {
            return Ok(Start { opened: open_scene(scene)?, original: None });
        };
        let original = scene.and_then(|scene| {
            let unusable =
                |error: &_| log::warn!("a reset will go back to the saved file: {error}");
            open_scene(Some(scene)).inspect_err(unusable).ok()
        });
        Ok(Start { opened, original })
    }

    /// Tries the port that the room had before, so that its class finds it again.
    fn listen<T>(&self, mut open: impl FnMut(Door) -> Result<T, net::Error>) -> Result<T, Error> {
        let kept = self.resumes_from().map(Kept::read).transpose()?.flatten();
        let kept = kept.map(Door::from);
        let former = kept.as_ref().map(|door| door.listen.port());
        let mut door = kept.unwrap_or_default();
        door.listen = self.listen.unwrap_or(door.listen);
        door.code = self.code.clone().unwrap_or(door.code);
        door.teacher_code = self.teacher_code.clone().unwrap_or(door.teacher_code);
        if let Some(port) = former.filter(|_| door.listen.port() == 0) {
            let mut again = door.clone();
            again.listen.set_port(port);
            match open(again) {
                Err(net::Error::PortInUse(_)) => {
                    log::warn!("port {port} is taken, so the room has moved")
                }
                result => return Ok(result?),
            }
        }
        Ok(open(door)?)
    }

    /// Nothing is written until the port is ours, so starting a room twice harms no file.
    fn start<T>(
        &self,
        start: &Start,
        open: impl FnOnce(&dyn Fn() -> Setup) -> Result<(Option<Door>, T), Error>,
    ) -> Result<(T, Saving), Error> {
        let Start { opened, original } = start;
        let saving = Saving::default();
        let setup = || {
            let mut setup = Setup::new(opened.document.clone(), opened.assets.clone());
            if let Some(original) = original {
                setup.assets.extend(original.assets.clone());
                setup.original = Some(original.document.clone());
            }
            if let Some(path) = self.save.clone() {
                let source = saving.clone();
                setup.save = Some(Box::new(move |document, assets| {
                    let mut source = source.lock().unwrap_or_else(PoisonError::into_inner);
                    let (source, _) = source.as_mut().ok_or("the room did not open")?;
                    source.save(document, assets, &path).map_err(|error| error.to_string())
                }));
            }
            setup
        };
        // The room's own saves wait behind this lock. It is declared after the room, so that a
        // failure frees it before the room's last save is waited for.
        let (door, room);
        let mut ready = saving.lock().unwrap_or_else(PoisonError::into_inner);
        (door, room) = open(&setup)?;
        let Some(save) = &self.save else { return Ok((room, saving.clone())) };
        let mut source = opened.source.clone();
        if self.resumes_from().is_none() {
            back_up(save)?;
            source.save(&opened.document, &opened.assets, save)?;
        }
        let claim = door.map(|door| Kept::from(door).write(save)).transpose()?;
        *ready = Some((source, claim));
        Ok((room, saving.clone()))
    }
}

/// A room's scene, and the one that a reset goes back to if that is another.
#[doc(hidden)]
pub struct Start {
    pub(super) opened: Opened,
    original: Option<Opened>,
}

impl Start {
    /// The scene that its author edits: the original, unless that is the saved file itself.
    pub(super) fn watched(&self) -> &Opened {
        let file = |opened: &Opened| opened.files.first()?.canonicalize().ok();
        let is_apart = |original: &&Opened| file(original) != file(&self.opened);
        self.original.as_ref().filter(is_apart).unwrap_or(&self.opened)
    }
}

/// Copies `lesson.toml` to `lesson.backup-1.toml`, or the next number that is free.
fn back_up(save: &Path) -> Result<(), Error> {
    if !save.is_file() {
        return Ok(());
    }
    let ending = save.extension().map_or("toml".into(), |ending| ending.to_string_lossy());
    let mut names = (1..).map(|number| save.with_extension(format!("backup-{number}.{ending}")));
    let backup = names.find(|name| fs::symlink_metadata(name).is_err()).unwrap_or_default();
    files::write_whole(&backup, |copy| io::copy(&mut fs::File::open(save)?, copy).map(drop))?;
    log::info!("the last save is kept as `{}`", backup.display());
    Ok(())
}

/// `IP:PORT`, an IP alone, a name such as `localhost`, or a port alone for every network.
fn listen_address(typed: &str) -> Result<SocketAddr, net::Error> {
    match typed.trim().trim_start_matches(':').parse() {
        Ok(port) if !typed.contains("::") => Ok((Ipv4Addr::UNSPECIFIED, port).into()),
        _ => net::resolve(typed).map(|found| found[0]),
    }
}
