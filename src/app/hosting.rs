//! Opens a scene as a room: alone or hosted, from its file or from where a save left off.

mod announcement;
mod backups;
mod door_file;
mod private_file;
mod recovery;
pub(super) mod register_file;
mod save_file;
mod served;
mod start;
mod storage;

use super::{open_scenes, watcher::Watcher};
use crate::files::{self, Opened};
use crate::net::{self, Certificate, Code, Door, Link, Server, Site, Sockets};
use crate::session::PageUrl;
use door_file::DoorFile;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};

#[doc(hidden)]
pub use {announcement::announce, served::Served, start::Start};
pub(super) use {
    backups::{is_backup, keep_foreign as back_up},
    recovery::{Recovery, state_folder},
    storage::Storage,
};

/// Where a room listens and is saved: the flags that `run` and `serve` share.
///
/// Start from the default and set its fields. Its `clap` traits are deprecated, since they tie a
/// program to Lissom's version of `clap`: see [`Launch::parse`](super::Launch::parse).
#[derive(Clone, Debug, Default, clap::Args)]
#[command(long_about = None)]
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
    /// Serves no web page, so that only the Lissom program can join.
    #[arg(long, conflicts_with_all = ["cert", "key", "public_url", "trusted_proxy"])]
    pub no_browser: bool,
    /// The certificate for HTTPS, and then its chain, as PEM [default: a self-signed one].
    #[arg(long, value_name = "FILE", requires = "key")]
    pub cert: Option<PathBuf>,
    /// The certificate's private key, as PEM.
    #[arg(long, value_name = "FILE", requires = "cert")]
    pub key: Option<PathBuf>,
    /// Where browsers reach the room, for its link and QR code, such as `https://example.edu/lissom/`.
    #[arg(long, value_name = "URL", value_parser = public_url)]
    pub public_url: Option<String>,
    /// The address that a reverse proxy connects from. Its X-Forwarded-For header is then believed.
    #[arg(long, value_name = "IP")]
    pub trusted_proxy: Option<IpAddr>,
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
    /// A backup, a certificate, or the file with the port and codes, could not be written or read.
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
        self.link_all(&Vec::from_iter(scene.map(Into::into)), host, name)
    }

    /// Like [`Self::link`], for what [`open_scenes`] opens.
    pub(super) fn link_all(
        &self,
        scenes: &[PathBuf],
        host: bool,
        name: &str,
    ) -> Result<(Link, Start), Error> {
        self.link_to(self.start(scenes)?, host, name)
    }

    fn start(&self, scenes: &[PathBuf]) -> Result<Start, Error> {
        // Of several, none may be the save, so none is passed over for being it.
        let is_save = |scene: &&PathBuf| self.save.iter().any(|it| files::is_same_file(it, scene));
        let name = scenes.iter().find(|scene| scenes.len() == 1 || !is_save(scene));
        Start::new(self, name.map(PathBuf::as_path), || open_scenes(scenes))
    }

    /// Like [`Self::link`], for a scene that is already open or was built in code.
    #[doc(hidden)]
    pub fn link_opened(
        &self,
        scene: Opened,
        host: bool,
        name: &str,
    ) -> Result<(Link, Start), Error> {
        let program = || std::env::current_exe().unwrap_or_default();
        let called = scene.files.first().cloned().unwrap_or_else(program);
        self.link_to(Start::new(self, Some(&called), || Ok(scene))?, host, name)
    }

    /// Opens a room with nobody in it, which follows the scene's files.
    #[doc(hidden)]
    pub fn serve(&self, scene: Option<&Path>) -> Result<Served, Error> {
        self.serve_all(&Vec::from_iter(scene.map(Into::into)))
    }

    /// Like [`Self::serve`], for what [`open_scenes`] opens.
    #[doc(hidden)]
    pub fn serve_all(&self, scenes: &[PathBuf]) -> Result<Served, Error> {
        let mut start = self.start(scenes)?;
        let watcher = Watcher::watch(start.written(), Some(start.storage.clone()));
        let server = self.listen(|door| Server::start(start.setup(), door))?;
        self.begin_saving(&mut start, Some(&server))?;
        Ok(Served::new(server, watcher, start.storage))
    }

    /// Opens a room of one to others, and waits until it is open.
    #[doc(hidden)]
    pub fn start_hosting(&self, link: &mut Link) -> Result<(), Error> {
        link.host_on(self.bind(&link.room_title()?)?)?;
        self.keep_door_of(link.server())
    }

    /// Opens the sockets of a room that has this title. With no address to listen on, any free port
    /// will do if the usual one is taken, since the window shows which.
    pub(super) fn bind(&self, title: &str) -> Result<Sockets, Error> {
        self.listen(|mut door| match Sockets::bind(door.clone(), title) {
            Err(net::Error::PortInUse(_)) if self.listen.is_none() => {
                door.listen.set_port(0);
                Sockets::bind(door, title)
            }
            result => result,
        })
    }

    fn link_to(&self, mut start: Start, host: bool, name: &str) -> Result<(Link, Start), Error> {
        let mut link = Link::alone_with(start.setup(), name)?;
        if host || self.listen.is_some() {
            self.listen(|door| link.start_hosting(door))?;
        } else if self.code.is_some() || self.teacher_code.is_some() {
            log::warn!("nobody can join with that code; add --host to share the room");
        }
        self.begin_saving(&mut start, link.server())?;
        Ok((link, start))
    }

    /// Nothing is written until the port is ours, so a start that fails harms no file.
    fn begin_saving(&self, start: &mut Start, server: Option<&Server>) -> Result<(), Error> {
        start.storage.open(Some(&start.opened).filter(|_| !start.has_resumed))?;
        start.offer = start.recovery.take_offer();
        self.keep_door_of(server)
    }

    /// Writes the port and codes beside the save, if there is one.
    pub(super) fn keep_door(&self, door: &Door) -> Result<(), Error> {
        self.save.as_ref().map_or(Ok(()), |save| DoorFile::from(door.clone()).write(save))
    }

    fn keep_door_of(&self, server: Option<&Server>) -> Result<(), Error> {
        server.map_or(Ok(()), |server| self.keep_door(server.door()))
    }

    fn site(&self) -> Result<Option<Site>, Error> {
        if self.no_browser {
            return Ok(None);
        }
        let certificate = self.cert.as_deref().map(|cert| {
            let read = Certificate::read(cert, self.key.as_deref().unwrap_or(cert));
            read.map_err(|(path, cause, remedy)| Error::Beside { verb: "use", path, cause, remedy })
        });
        let public_url = self.public_url.as_ref().map(|typed| {
            let bad = |why: &str| net::Error::Address { typed: typed.clone(), problem: why.into() };
            typed.parse().map_err(bad)
        });
        Ok(Some(Site {
            certificate: certificate.transpose()?,
            public_url: public_url.transpose()?,
            trusted_proxy: self.trusted_proxy,
        }))
    }

    fn resumes_from(&self) -> Option<&Path> {
        self.save.as_deref().filter(|save| !self.fresh && save.exists())
    }

    /// Tries the port that the room had before, so that its class finds it again.
    fn listen<T>(&self, mut open: impl FnMut(Door) -> Result<T, net::Error>) -> Result<T, Error> {
        let kept = self.resumes_from().map(DoorFile::read).transpose()?.flatten();
        let kept = kept.map(Door::from);
        let former = kept.as_ref().map(|door| door.listen.port());
        let mut door = kept.unwrap_or_default();
        door.listen = self.listen.unwrap_or(door.listen);
        door.code = self.code.clone().unwrap_or(door.code);
        door.teacher_code = self.teacher_code.clone().unwrap_or(door.teacher_code);
        door.site = self.site()?;
        // Each browser takes one, and macOS starts with 256.
        _ = rlimit::increase_nofile_limit(4096);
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
}

/// `IP:PORT`, an IP alone, a name such as `localhost`, or a port alone for every network.
fn listen_address(typed: &str) -> Result<SocketAddr, net::Error> {
    match typed.trim().trim_start_matches(':').parse() {
        Ok(port) if !typed.contains("::") => Ok((Ipv4Addr::UNSPECIFIED, port).into()),
        _ => net::resolve(typed).map(|found| found[0]),
    }
}

fn public_url(typed: &str) -> Result<String, &'static str> {
    typed.parse::<PageUrl>().map(|page| page.to_string())
}
