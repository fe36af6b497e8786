//! The one thing that a person's program holds of a room.

mod acts;
mod open;

use super::line::{Inbound, Inbox, Outbound};
use super::{Error, Invitation, Progress, Server, Transport, keeper::Keeper};
use crate::document::{Assets, Document, PersonId};
use crate::room::{Event, Lock, Output, Person, Replica, Role, Rules};
use std::time::{Duration, Instant};
use std::{collections::BTreeMap, thread::JoinHandle};
use tokio::sync::{mpsc::Sender, oneshot};

/// How a link stands with its room.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// In a room of one, with no socket.
    Alone,
    /// Others can join.
    Hosting,
    /// In someone else's room.
    Joined(Transport),
    /// Trying to get back in. Edits and grabs wait for that.
    Reconnecting,
    /// Out of the room for good, for this reason. The scene can still be read.
    Ended(String),
}

type Callback = Box<dyn FnMut(&mut Link, PersonId) -> bool + Send>;

/// One person's place in a room, whether they work alone, host, or have joined.
///
/// Call [`Self::pump`] at the start of each frame. Only opening and closing ever wait.
pub struct Link {
    replica: Replica,
    assets: Assets,
    /// The zero of the replica's clock.
    origin: Instant,
    backend: Backend,
    callbacks: BTreeMap<Lock, Callback>,
    /// The lock whose callback is running.
    calling_back: Option<Lock>,
    progress: Option<Progress>,
    /// Why the room that it hosted stopped by itself, until [`Self::close`] has said so.
    failure: Option<Error>,
}

enum Backend {
    Alone(Box<Keeper>),
    Shared(Box<Shared>),
    Ended(String),
}

struct Shared {
    inbox: Inbox,
    connection: Option<(Sender<Outbound>, Transport)>,
    thread: Thread,
}

enum Thread {
    Hosting(Server),
    /// It is told how long it may take to say goodbye.
    Joined(oneshot::Sender<Duration>, JoinHandle<()>),
}

impl Link {
    /// Takes in what has arrived, renews this person's leases, and runs their locks' callbacks.
    pub fn pump(&mut self) {
        self.pump_at(self.elapsed());
    }

    /// The time since the link opened, by this machine's clock.
    pub fn elapsed(&self) -> Duration {
        self.origin.elapsed()
    }

    /// Like [`Self::pump`], given the time since the link opened.
    pub fn pump_at(&mut self, now: Duration) {
        self.replica.advance(now);
        self.flush();
        self.receive();
        self.run_callbacks();
        self.flush();
    }

    /// The scene as it is shown in this frame: own edits and drags at once, others' drags
    /// interpolated, and refused ones easing back.
    pub fn document(&self) -> &Document {
        self.replica.document()
    }

    /// The scene with this person's edits but nothing that is still being dragged: the one to save,
    /// and to work out an undo from.
    pub fn finished(&self) -> &Document {
        self.replica.predicted()
    }

    /// The scene as the authority last described it.
    pub fn confirmed(&self) -> &Document {
        self.replica.confirmed()
    }

    /// Whether the authority has answered all of this person's edits.
    pub fn is_settled(&self) -> bool {
        self.replica.is_settled()
    }

    /// Rises when someone may have changed the scene, but not when its file is reloaded.
    #[cfg(feature = "app")]
    pub(crate) fn edits_by_people(&self) -> u64 {
        self.replica.edits_by_people()
    }

    /// The scene's models and images. One that is added after joining comes later than its object.
    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    /// How far a scene or assets have come, while some are on their way.
    pub fn progress(&self) -> Option<Progress> {
        self.progress
    }

    /// This person.
    pub fn me(&self) -> PersonId {
        self.replica.me().id
    }

    /// This person's name, which the room has made unique. Strokes are filed under it.
    pub fn name(&self) -> &str {
        self.replica.me().name
    }

    /// This person's seat: 0 for the first in the room, and then the lowest that was free.
    pub fn seat(&self) -> usize {
        self.replica.me().seat
    }

    /// What this person may do.
    pub fn role(&self) -> Role {
        self.replica.me().role
    }

    /// This person, and then [`Self::others`].
    pub fn people(&self) -> impl Iterator<Item = Person<'_>> {
        std::iter::once(self.replica.me()).chain(self.others())
    }

    /// Everyone else by seat, with their bodies interpolated for this frame.
    pub fn others(&self) -> impl Iterator<Item = Person<'_>> {
        self.replica.others()
    }

    /// What the teacher has switched on.
    pub fn rules(&self) -> Rules {
        self.replica.rules()
    }

    /// The room's clock at this frame, in seconds since it opened.
    pub fn time(&self) -> f64 {
        self.replica.time()
    }

    /// The quickest of the latest round trips to the authority.
    pub fn round_trip(&self) -> Option<Duration> {
        self.replica.round_trip()
    }

    /// The time from the start of the frame that asked for the latest grant to its arrival.
    #[doc(hidden)]
    pub fn grant_wait(&self) -> Option<Duration> {
        self.replica.grant_wait()
    }

    /// What has happened since this was last asked.
    pub fn events(&mut self) -> Vec<Event> {
        self.replica.events()
    }

    /// How it stands with the room.
    pub fn status(&self) -> Status {
        match &self.backend {
            Backend::Alone(_) => Status::Alone,
            Backend::Ended(reason) => Status::Ended(reason.clone()),
            Backend::Shared(shared) => match (&shared.thread, &shared.connection) {
                (Thread::Hosting(_), _) => Status::Hosting,
                (_, Some((_, by))) if self.replica.is_connected() => Status::Joined(*by),
                _ => Status::Reconnecting,
            },
        }
    }

    /// The room's sockets and codes, while this link hosts.
    pub fn server(&self) -> Option<&Server> {
        match &self.backend {
            Backend::Shared(shared) => match &shared.thread {
                Thread::Hosting(server) => Some(server),
                Thread::Joined(..) => None,
            },
            _ => None,
        }
    }

    /// The address and code to show, while this link hosts.
    pub fn invitation(&self) -> Option<Invitation> {
        self.server().map(Server::invitation)
    }

    /// Lets go of everything, sends what is unsent, and waits for the last save. Dropping a link
    /// does the same, but cannot say that the save, or the room that it hosted, has failed.
    pub fn close(&mut self) -> Result<(), Error> {
        self.receive();
        if matches!(self.backend, Backend::Ended(_)) {
            return self.failure.take().map_or(Ok(()), Err);
        }
        self.replica.leave();
        self.flush();
        self.end("you have left the room".into())
    }

    fn end(&mut self, reason: String) -> Result<(), Error> {
        let connected = self.replica.is_connected();
        self.replica.hang_up();
        match std::mem::replace(&mut self.backend, Backend::Ended(reason)) {
            Backend::Alone(mut keeper) => keeper.finish(),
            Backend::Ended(_) => Ok(()),
            Backend::Shared(shared) => {
                let Shared { inbox, connection, thread } = *shared;
                drop((inbox, connection));
                match thread {
                    Thread::Hosting(mut server) => server.close(),
                    Thread::Joined(stop, thread) => {
                        _ = stop.send(if connected {
                            2 * super::session::LINGER
                        } else {
                            Duration::ZERO
                        });
                        _ = thread.join();
                        Ok(())
                    }
                }
            }
        }
    }

    /// Hands on what the replica has to say.
    fn flush(&mut self) {
        let replica = &mut self.replica;
        match &mut self.backend {
            Backend::Alone(keeper) => {
                let (now, me) = (keeper.now(), replica.me().id);
                while let Some(message) = replica.poll() {
                    keeper.authority.handle(now, me, message);
                }
                replica
                    .poll_datagram()
                    .into_iter()
                    .for_each(|up| keeper.authority.handle_datagram(now, me, up));
            }
            Backend::Shared(shared) if replica.is_connected() => {
                let Some((sender, _)) = &shared.connection else { return };
                let datagram = replica.poll_datagram().map(Outbound::Datagram);
                let messages = std::iter::from_fn(|| replica.poll()).map(Outbound::Message);
                if !messages.chain(datagram).all(|outbound| sender.try_send(outbound).is_ok()) {
                    replica.disconnect();
                    shared.connection = None;
                }
            }
            _ => {}
        }
    }

    fn receive(&mut self) {
        if let Backend::Alone(keeper) = &mut self.backend {
            keeper.tick();
            while let Some(output) = keeper.authority.poll() {
                let now = self.origin.elapsed();
                match output {
                    Output::One(_, message) | Output::All(message) => {
                        self.replica.handle(now, message)
                    }
                    Output::Datagram(_, downlink) => self.replica.handle_datagram(now, downlink),
                }
            }
        }
        // No more than is there now, so that a busy room cannot keep a frame from ending.
        let Backend::Shared(shared) = &mut self.backend else { return };
        for _ in 0..shared.inbox.reliable.len() {
            let Backend::Shared(shared) = &mut self.backend else { return };
            if let Ok(inbound) = shared.inbox.reliable.try_recv()
                && let Err(error) = self.take_in(inbound)
            {
                _ = self.end(error.to_string());
                self.replica.report(Event::Ended(error.to_string()));
            }
        }
        let Backend::Shared(shared) = &mut self.backend else { return };
        for _ in 0..shared.inbox.datagrams.len() {
            if let Ok((arrived, downlink)) = shared.inbox.datagrams.try_recv() {
                self.replica.handle_datagram(arrived - self.origin, downlink);
            }
        }
        if self.server().is_some_and(|server| !server.is_running())
            && let Err(error) = self.end(String::new())
        {
            self.backend = Backend::Ended(error.to_string());
            self.replica.report(Event::Ended(error.to_string()));
            self.failure = Some(error);
        }
    }

    fn take_in(&mut self, inbound: Inbound) -> Result<(), Error> {
        let Backend::Shared(shared) = &mut self.backend else { return Ok(()) };
        match inbound {
            Inbound::Connected(sender, transport) => {
                self.replica.disconnect();
                shared.connection = Some((sender, transport));
            }
            Inbound::Message(arrived, message) if shared.connection.is_some() => {
                let was_connected = self.replica.is_connected();
                self.replica.handle(arrived - self.origin, message);
                self.progress.take_if(|progress| matches!(progress, Progress::Scene { .. }));
                if was_connected && !self.replica.is_connected() {
                    shared.connection = None;
                }
            }
            Inbound::Message(..) | Inbound::Ready => {}
            Inbound::Assets(assets) => {
                // What the shown scene uses stays, since the thread may not know of it yet.
                let used: Vec<_> =
                    self.replica.predicted().assets().filter_map(|a| a.hash()).collect();
                let mut before = std::mem::replace(&mut self.assets, assets);
                self.assets.extend(used.iter().filter_map(|hash| before.remove_entry(hash)));
                self.progress = None;
            }
            Inbound::Progress(progress) => self.progress = Some(progress),
            Inbound::Notice(text) => self.replica.report(Event::Notice(text.into())),
            Inbound::Lost => {
                self.replica.disconnect();
                (shared.connection, self.progress) = (None, None);
            }
            Inbound::Ended(error) => return Err(error),
        }
        Ok(())
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        _ = self.close();
    }
}
