//! Hosting: an authority on the network thread, with a UDP and a TCP socket on one port.

mod acceptor;
mod room;
mod sockets;

use super::{Clock, Code, DEFAULT_PORT, Error, Invitation, Setup};
use super::{discovery::Announcement, exchange::LINGER};
use crate::document::{Assets, Document};
use crate::room::limits::TICK;
use crate::session::{AuthorityHost, PageUrl, Router};
use acceptor::Acceptor;
use room::Room;
use std::net::{Ipv4Addr, SocketAddr};
use std::{io, rc::Rc, sync::mpsc, thread::JoinHandle, time::Duration};
use tokio::{task, time};

pub(super) use room::LocalPerson;
pub use sockets::Sockets;

/// Where a room listens, and the codes that open it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Door {
    /// For both UDP and TCP. Port 0 picks a free one.
    pub listen: SocketAddr,
    /// For the class.
    pub code: Code,
    /// For whoever may give orders.
    pub teacher_code: Code,
    /// How browsers are served, if they are.
    #[cfg(feature = "app")]
    pub(crate) site: Option<super::Site>,
}

impl Door {
    /// With random codes.
    pub fn at(listen: SocketAddr) -> Self {
        Self {
            listen,
            code: Code::random(),
            teacher_code: Code::random_long(),
            #[cfg(feature = "app")]
            site: None,
        }
    }
}

/// Every network that this machine is on, at [`DEFAULT_PORT`].
impl Default for Door {
    fn default() -> Self {
        Self::at((Ipv4Addr::UNSPECIFIED, DEFAULT_PORT).into())
    }
}

/// A room that is open to the network. It closes when dropped.
///
/// ```
/// use lissom::net::{Door, Link, Server, Setup};
///
/// let server = Server::start(Setup::default(), Door::at("127.0.0.1:0".parse()?))?;
/// let to = server.invitation();
/// let ada = Link::join(&to.address, &to.code, "Ada", |progress| println!("{progress}"))?;
/// assert_eq!(ada.seat(), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Server {
    door: Door,
    addresses: Vec<SocketAddr>,
    page: Option<PageUrl>,
    notices: mpsc::Receiver<String>,
    running: Option<Running>,
}

/// What the server's thread is asked to do.
enum Command {
    /// With where to say how it went.
    Revise(Document, Assets, mpsc::Sender<Result<(), Error>>),
    /// With the teacher who has saved this scene to a file.
    #[cfg(feature = "app")]
    NoteSaved(crate::document::PersonId, Document),
    /// Stop, and give the room back instead of making its last save.
    HandBack,
}

struct Running {
    /// Dropping it stops the room.
    commands: tokio::sync::mpsc::Sender<Command>,
    thread: JoinHandle<Result<Option<StoppedRoom>, Error>>,
    announcement: Option<Announcement>,
}

/// A room that no longer has sockets. Dropping it makes its last save.
#[doc(hidden)]
pub struct StoppedRoom(Option<Box<AuthorityHost>>);

impl StoppedRoom {
    pub(super) fn into_host(mut self) -> AuthorityHost {
        *self.0.take().expect("it is taken only here")
    }
}

impl Drop for StoppedRoom {
    fn drop(&mut self) {
        if let Some(Err(error)) = self.0.as_mut().map(|host| host.finish()) {
            log::warn!("{error}");
        }
    }
}

impl Server {
    /// Opens a room, and announces it on the local network unless it listens on loopback.
    pub fn start(setup: Setup, door: Door) -> Result<Self, Error> {
        let host = setup.start()?;
        host.check_shareable()?;
        let sockets = Sockets::bind(door, &title(&host, None))?;
        Self::launch(host, sockets, super::clock_from(Duration::ZERO), None)
    }

    pub(super) fn launch(
        host: AuthorityHost,
        sockets: Sockets,
        clock: Clock,
        person: Option<LocalPerson>,
    ) -> Result<Self, Error> {
        let Sockets { door, addresses, announcement, quic, tcp, tls, runtime } = sockets;
        let (commands, commanded) = tokio::sync::mpsc::channel(1);
        let (log, notices) = mpsc::sync_channel(256);
        let (codes, address) = ([door.code.clone(), door.teacher_code.clone()], door.listen);
        #[cfg(not(feature = "app"))]
        let page = None;
        #[cfg(feature = "app")]
        let (page, http) = {
            let page =
                door.site.as_ref().map(|site| site.page(*addresses.first().unwrap_or(&address)));
            let untitled = untitled(person.as_ref().map(|person| &*person.name));
            let http = door.site.clone().map(|site| super::http::HttpServer::start(site, untitled));
            (page, http.transpose().map_err(Error::System)?)
        };
        let work = async move || {
            let router = Router::new(host, move |line| _ = log.try_send(line));
            let room = Rc::new(Room::new(router, clock));
            let acceptor = Acceptor::new(room.clone(), codes, tls);
            #[cfg(feature = "app")]
            let acceptor = acceptor.with_http(http);
            let acceptor = Rc::new(acceptor);
            let person = person.map(|person| task::spawn_local(person.serve(room.clone())));
            let hands_back = tokio::select! {
                hands_back = run_commands(&room, commanded) => Ok(hands_back),
                () = run_ticks(&room) => Ok(false),
                () = acceptor.clone().accept_quic(&quic) => Err(Error::Stopped(address)),
                () = acceptor.clone().accept_tcp(tcp) => Err(Error::Stopped(address)),
            };
            if let Some(person) = person {
                _ = time::timeout(LINGER, person).await;
            }
            let mut host = room.with(|router, now| router.close(now));
            let outcome = match hands_back {
                Ok(true) => Ok(Some(StoppedRoom(Some(Box::new(host))))),
                other => host.finish().and(other).map(|_| None),
            };
            _ = time::timeout(LINGER / 2, acceptor.emptied()).await;
            quic.close(0u8.into(), &[]);
            _ = time::timeout(LINGER / 8, quic.wait_idle()).await;
            outcome
        };
        let thread = super::spawn(runtime, work).map_err(Error::System)?;
        let running = Some(Running { commands, thread, announcement });
        Ok(Self { door, addresses, page, notices, running })
    }

    /// As it was given, but with the port that it got.
    pub fn door(&self) -> &Door {
        &self.door
    }

    /// What to show the class.
    pub fn invitation(&self) -> Invitation {
        let address = self.addresses.first().unwrap_or(&self.door.listen).to_string();
        Invitation { address, code: self.door.code.clone() }
    }

    /// The link that a browser follows, with the class's code, if browsers are served.
    #[doc(hidden)]
    pub fn web_link(&self) -> Option<String> {
        self.page.as_ref().map(|page| page.link(&self.door.code))
    }

    /// Its address on each of this machine's networks, the likeliest first.
    pub fn addresses(&self) -> &[SocketAddr] {
        &self.addresses
    }

    /// Lines for a log, since this was last asked: who came and went, backups, and saves that failed.
    pub fn notices(&self) -> impl Iterator<Item = String> {
        self.notices.try_iter()
    }

    /// Changes the room as its scene has changed since it was opened or last revised.
    ///
    /// What people have dragged and drawn stays, unless `scene` changes it too, and nobody loses a
    /// lock unless its object goes. A reset then comes back to `scene`.
    ///
    /// The room goes on while a large change is made, and this returns when it has been. It is
    /// refused once a teacher has switched the room to a scene of their own.
    pub fn revise(&self, scene: Document, assets: Assets) -> Result<(), Error> {
        let (answer, answered) = mpsc::channel();
        self.command(Command::Revise(scene, assets, answer));
        answered.recv().unwrap_or_else(|_| Err(Error::Unshareable("the room has closed".into())))
    }

    /// Says that a teacher has saved the room to a file, which is the scene's own from now on.
    #[cfg(feature = "app")]
    pub(super) fn note_saved_by(&self, teacher: crate::document::PersonId, saved: Document) {
        self.command(Command::NoteSaved(teacher, saved));
    }

    /// Whether it still serves. If it has stopped by itself, [`Self::close`] says why.
    pub fn is_running(&self) -> bool {
        self.running.as_ref().is_some_and(|running| !running.thread.is_finished())
    }

    /// Says goodbye to everyone and waits for the last save.
    pub fn close(&mut self) -> Result<(), Error> {
        self.join_thread().map(drop)
    }

    /// Says goodbye to everyone, and gives the room back.
    pub(super) fn stop(mut self) -> Result<StoppedRoom, Error> {
        self.command(Command::HandBack);
        self.join_thread()?.ok_or(Error::Stopped(self.door.listen))
    }

    fn command(&self, command: Command) {
        drop(self.running.as_ref().map(move |it| it.commands.blocking_send(command)));
    }

    fn join_thread(&mut self) -> Result<Option<StoppedRoom>, Error> {
        let Some(Running { commands, thread, announcement }) = self.running.take() else {
            return Ok(None);
        };
        drop((commands, announcement));
        thread.join().map_err(|_| Error::System(io::Error::other("the room's thread failed")))?
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.close();
    }
}

/// What a room is listed as. `person` is the name of whoever hosts it.
pub(super) fn title(host: &AuthorityHost, person: Option<&str>) -> String {
    host.authority.document().settings().title.clone().unwrap_or_else(|| untitled(person))
}

fn untitled(person: Option<&str>) -> String {
    person.map_or("Lissom room".into(), |name| format!("{name}'s room"))
}

/// Returns when the room is to stop, with whether it is to be given back.
async fn run_commands(room: &Room, mut commands: tokio::sync::mpsc::Receiver<Command>) -> bool {
    while let Some(command) = commands.recv().await {
        match command {
            Command::Revise(written, assets, answer) => {
                _ = answer.send(reload(room, written, assets).await)
            }
            #[cfg(feature = "app")]
            Command::NoteSaved(by, saved) => room.with(|router, _| router.note_saved_by(by, saved)),
            Command::HandBack => return true,
        }
    }
    false
}

async fn reload(room: &Room, written: Document, assets: Assets) -> Result<(), Error> {
    room.with(|router, _| router.revise(written, assets))?;
    loop {
        time::sleep(TICK / 4).await;
        if let Some(outcome) = room.with(|router, _| router.poll_reload()) {
            return outcome;
        }
    }
}

async fn run_ticks(room: &Room) {
    let mut ticks = time::interval(TICK);
    ticks.set_missed_tick_behavior(time::MissedTickBehavior::Skip);
    loop {
        ticks.tick().await;
        room.with(|router, now| router.tick(now));
    }
}
