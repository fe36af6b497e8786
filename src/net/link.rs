//! What this machine adds to a [`Link`]: a clock, randomness, saving and sockets.

use super::channel::{Channel, NetworkThread, channels};
use super::route::Route;
use super::server::{LocalPerson, Sockets, StoppedRoom, title};
use super::{Clock, Code, Door, Error, Link, Progress, Server, Setup, Status, client, random};
use crate::document::{Assets, Document};
use crate::jobs::Jobs;
use crate::session::{AuthorityHost, Incoming};
use std::time::Duration;
use tokio::sync::mpsc;

impl Link {
    /// A room of one, with no socket and no thread. Its answers come with the next [`Self::pump`].
    pub fn alone(document: Document, assets: Assets, name: &str) -> Self {
        let host = AuthorityHost::new(document, assets, random(), Jobs::default());
        Self::alone_in(host, name, random()).with_clock()
    }

    /// Like [`Self::alone`], for a room that is saved.
    pub fn alone_with(setup: Setup, name: &str) -> Result<Self, Error> {
        Ok(Self::alone_in(setup.start()?, name, random()).with_clock())
    }

    /// A room that others can join, with this person as its teacher.
    pub fn host(setup: Setup, door: Door, name: &str) -> Result<Self, Error> {
        let mut link = Self::alone_with(setup, name)?;
        link.start_hosting(door).map(|()| link)
    }

    /// Opens a room of one to others, with everything in it as it is. If its port cannot be had, it
    /// stays a room of one.
    pub fn start_hosting(&mut self, door: Door) -> Result<(), Error> {
        self.host_on(Sockets::bind(door, &self.room_title()?)?)
    }

    /// Joins the room at `HOST`, `HOST:PORT` or a link, and waits for its scene, models and images.
    ///
    /// The class's code makes this person a student, and the teacher's code a teacher.
    pub fn join(
        address: &str,
        code: &Code,
        name: &str,
        mut progress: impl FnMut(Progress),
    ) -> Result<Self, Error> {
        progress(Progress::Connecting);
        Self::join_by(Route::to(address)?, address, code, (name, random()), progress)
    }

    /// Like [`Self::join`], by the WebSocket that a browser would use.
    #[cfg(feature = "app")]
    #[doc(hidden)]
    pub fn join_by_websocket(address: &str, code: &Code, name: &str) -> Result<Self, Error> {
        Self::join_by(Route::by_websocket(address)?, address, code, (name, random()), |_| {})
    }

    /// `key` is the secret by which the room knows this person.
    pub(crate) fn join_by(
        route: Route,
        address: &str,
        code: &Code,
        (name, key): (&str, u128),
        mut progress: impl FnMut(Progress),
    ) -> Result<Self, Error> {
        let (attempts, asked) = mpsc::unbounded_channel();
        let thread = client::spawn(route, asked)?;
        let clock = super::clock_from(Duration::ZERO);
        let channel = Box::new(Channel::new(clock.clone(), attempts, thread, None));
        let mut link = Self::join_through(channel, address, code.clone(), name, key);
        link.clock = Some(clock);
        loop {
            link.pump();
            if link.has_joined() {
                return Ok(link);
            }
            let Some(channel) = link.network_mut::<Channel>() else {
                return link.close().map(|()| link);
            };
            for incoming in channel.wait() {
                if let Incoming::Progress(step) = incoming {
                    progress(*step);
                }
            }
        }
    }

    /// Takes in what has arrived, renews this person's leases, and runs their locks' callbacks.
    pub fn pump(&mut self) {
        let now = self.running_clock()();
        self.pump_at(now);
    }

    /// The time since the link opened, by this machine's clock: what to give [`Self::pump_at`].
    pub fn elapsed(&self) -> Duration {
        self.clock.as_ref().map_or(self.now(), |clock| clock())
    }

    /// The room's sockets and codes, while this link hosts.
    pub fn server(&self) -> Option<&Server> {
        self.network::<Channel>()?.server()
    }

    /// Tells this person's own room that they have saved it to a file. False if the room is
    /// someone else's.
    #[cfg(feature = "app")]
    pub(crate) fn note_saved(&mut self, saved: Document) -> bool {
        self.note_saved_alone(&saved)
            || self.server().map(|server| server.note_saved_by(self.me(), saved)).is_some()
    }

    /// What to give [`Sockets::bind`], if this link can host.
    #[doc(hidden)]
    pub fn room_title(&self) -> Result<String, Error> {
        let host = self.authority_host()?;
        host.check_shareable().map(|()| title(host, Some(self.name())))
    }

    /// The quick half of [`Self::start_hosting`]. Locks and drags go on.
    #[doc(hidden)]
    pub fn host_on(&mut self, sockets: Sockets) -> Result<(), Error> {
        // The server's clock is the present, so leases must not date from an old pump.
        self.pump();
        let (id, name, clock) = (self.me(), self.name().to_owned(), self.running_clock());
        self.hand_over(sockets.door().teacher_code.clone(), |host| {
            let ((attempts, asked), (connection, channels)) =
                (mpsc::unbounded_channel(), channels(&clock));
            let person = LocalPerson { id, name, channels, attempts: asked };
            let server = Server::launch(host, sockets, clock.clone(), Some(person))?;
            let thread = NetworkThread::Server(Box::new(server));
            Ok(Box::new(Channel::new(clock, attempts, thread, Some(connection))))
        })
    }

    /// Begins to close the room to others, if this link hosts. It does not wait, but the link's
    /// edits do, for [`Self::resume_alone`].
    #[doc(hidden)]
    pub fn stop_hosting(&mut self) -> Option<Stopping> {
        self.detach::<Channel>()?.into_server().map(Stopping)
    }

    /// Carries on alone in the room that was hosted. If that has failed, the link ends.
    #[doc(hidden)]
    pub fn resume_alone(&mut self, room: Result<StoppedRoom, Error>) -> Result<(), Error> {
        // The authority's clock has gone on since the last pump, and must not go back.
        if self.status() == Status::Alone {
            self.pump();
        }
        self.take_back(room.map(StoppedRoom::into_host))
    }

    pub(crate) fn with_clock(mut self) -> Self {
        self.running_clock();
        self
    }

    /// A clock that is not behind any time that the link has been given.
    fn running_clock(&mut self) -> Clock {
        let now = self.now();
        // A network thread has its own copy, which cannot be put forward.
        if self.network::<Channel>().is_none() {
            self.clock.take_if(|clock| clock() < now);
        }
        self.clock.get_or_insert_with(|| super::clock_from(now)).clone()
    }
}

/// A hosted room that has yet to say goodbye to its guests.
#[doc(hidden)]
pub struct Stopping(Server);

impl Stopping {
    /// Waits until they have heard it, which may take a second.
    pub fn wait(self) -> Result<StoppedRoom, Error> {
        self.0.stop()
    }
}
