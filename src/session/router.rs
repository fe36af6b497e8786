//! Routes messages between an authority and everyone's connections.

use super::wire::{AssetList, Message};
use super::{AuthorityHost, Error};
use crate::document::{AssetHash, Assets, Document, PersonId};
use crate::jobs::Jobs;
use crate::room::{Downlink, Farewell, JoinRequest, Notification, Output, Role, ToReplica};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

/// One connection of one person. A newer one of theirs makes it void.
#[derive(Clone, Copy, Debug)]
pub struct ConnectionId(PersonId, u64, Role);

/// Where one person's messages go. Dropping it ends their connection.
pub trait Sink {
    /// A message in the form in which it is queued.
    type Encoded;

    /// False if they are too far behind. `encoded` keeps the encoding for the next receiver.
    fn send(&self, message: &ToReplica, encoded: &mut Option<Self::Encoded>) -> bool;

    /// It may be lost.
    fn send_datagram(&self, downlink: Downlink);

    /// False if they are too far behind. Other messages may overtake these.
    fn send_assets(&self, assets: AssetList) -> bool;

    /// Sends what has been queued.
    fn flush(&self) {}

    /// Whether it leads to the person who hosts, who shares the authority's memory.
    fn is_host(&self) -> bool {
        false
    }
}

/// The serving side of a room, between connections that have proved a code and the authority.
pub struct Router<S> {
    host: AuthorityHost,
    connections: BTreeMap<PersonId, (u64, S)>,
    names: BTreeMap<PersonId, String>,
    connections_made: u64,
    is_closed: bool,
    log: Box<dyn Fn(String) + Send>,
}

impl<S: Sink> Router<S> {
    /// `log` is told who comes and goes, and of backups and failed saves.
    pub fn new(host: AuthorityHost, log: impl Fn(String) + Send + 'static) -> Self {
        let (connections, names, log) = (BTreeMap::new(), BTreeMap::new(), Box::new(log));
        Self { host, connections, names, connections_made: 0, is_closed: false, log }
    }

    /// The scene, with every finished edit.
    pub fn document(&self) -> &Document {
        self.host.authority.document()
    }

    /// Lets someone in. `sink` is called only if they may come.
    pub fn join(
        &mut self,
        now: Duration,
        request: &JoinRequest,
        role: Role,
        sink: impl FnOnce() -> S,
    ) -> Result<ConnectionId, Farewell> {
        if self.is_closed {
            return Err(Farewell::HostLeft);
        }
        let person = self.host.authority.join(now, request, role)?;
        let id = self.connect(person, role, sink());
        self.deliver(now, Some(person));
        Ok(id)
    }

    /// Connects someone who was in the room before it had a router. They keep their locks.
    pub fn adopt(&mut self, person: PersonId, name: String, sink: S) -> ConnectionId {
        self.log_arrival(person, name);
        self.connect(person, Role::Teacher, sink)
    }

    /// Notes that a connection has ended.
    pub fn leave(&mut self, now: Duration, id: ConnectionId) {
        if self.sink(id).is_some() {
            self.drop_person(now, id.0);
            self.deliver(now, None);
        }
    }

    /// Decides a message, and answers it at once. Everyone else hears of it with the next tick's
    /// motion, in a packet that was going anyway. The decoder has checked the hashes of any assets.
    pub fn receive(&mut self, now: Duration, id: ConnectionId, message: Message) {
        let (Some(sink), from) = (self.sink(id), id.0) else { return };
        match message {
            Message::ToAuthority(message) => self.host.authority.handle(now, from, message),
            Message::Uplink(uplink) => {
                self.host.authority.handle_datagram(now, from, uplink);
                return self.deliver(now, None);
            }
            Message::Assets(assets) if id.2 == Role::Teacher => {
                self.host.share(assets);
                self.give_host_assets();
            }
            Message::Want(hashes) => {
                let known = self.host.authority.assets();
                let wanted: BTreeSet<AssetHash> = hashes.into_iter().collect();
                let found =
                    wanted.into_iter().filter_map(|hash| Some((hash, known.get(&hash)?.clone())));
                if !sink.send_assets(found.collect()) {
                    self.drop_person(now, from);
                }
            }
            _ => {}
        }
        self.deliver(now, Some(from));
    }

    /// Call it every [`TICK`](crate::room::limits::TICK).
    pub fn tick(&mut self, now: Duration) {
        self.connections.values().for_each(|(_, sink)| sink.flush());
        let was_failing = self.host.authority.save_failure().is_some();
        self.host.tick(now).into_iter().for_each(&self.log);
        self.deliver(now, None);
        match self.host.authority.save_failure() {
            Some(cause) if !was_failing => {
                (self.log)(format!("the room is not being saved: {cause}"))
            }
            None if was_failing => (self.log)("the room is being saved again".into()),
            _ => {}
        }
    }

    /// Takes a new version of the scene's file, which the next ticks carry into the room.
    pub fn revise(&mut self, written: Document, assets: Assets) -> Result<(), Error> {
        let taken = self.host.revise(written, assets);
        self.give_host_assets();
        taken
    }

    /// Notes that a teacher has saved the room to a file.
    #[cfg(feature = "app")]
    pub(crate) fn note_saved_by(&mut self, teacher: PersonId, saved: Document) {
        self.host.authority.note_saved_by(teacher, saved);
    }

    /// How the latest reload went, once it is over.
    pub fn poll_reload(&mut self) -> Option<Result<(), Error>> {
        self.host.poll_reload()
    }

    /// Says goodbye to everyone, and gives the room back, with its last save still to be made.
    pub fn close(&mut self, now: Duration) -> AuthorityHost {
        self.is_closed = true;
        self.host.authority.close();
        // The goodbyes may take a second, and a save need not wait for them.
        self.host.save_changes();
        self.deliver(now, None);
        let empty = AuthorityHost::new(Document::default(), Assets::new(), 0, Jobs::inline());
        std::mem::replace(&mut self.host, empty)
    }

    fn connect(&mut self, person: PersonId, role: Role, sink: S) -> ConnectionId {
        self.connections_made += 1;
        let is_host = sink.is_host();
        if let Some((_, older)) = self.connections.insert(person, (self.connections_made, sink)) {
            // A link has given its older connection up, so only another tab hears this. Untold, the
            // two would take the seat from each other for ever.
            _ = older.send(&ToReplica::farewell(Farewell::Replaced), &mut None);
        }
        if is_host {
            self.give_host_assets();
        }
        ConnectionId(person, self.connections_made, role)
    }

    fn sink(&self, ConnectionId(person, number, _): ConnectionId) -> Option<&S> {
        let (current, sink) = self.connections.get(&person)?;
        (*current == number).then_some(sink)
    }

    fn drop_person(&mut self, now: Duration, person: PersonId) {
        self.connections.remove(&person);
        self.host.authority.disconnect(now, person);
    }

    fn give_host_assets(&self) {
        for (_, sink) in self.connections.values().filter(|(_, sink)| sink.is_host()) {
            sink.send_assets(self.host.authority.assets().clone().into_iter().collect());
        }
    }

    fn deliver(&mut self, now: Duration, at_once: Option<PersonId>) {
        while let Some(output) = self.host.authority.poll() {
            let (message, receivers) = match output {
                Output::Datagram(to, downlink) => {
                    if let Some((_, sink)) = self.connections.get(&to) {
                        sink.send_datagram(downlink);
                    }
                    continue;
                }
                Output::One(to, message) => (message, self.connections.range(to..=to)),
                Output::All(message) => (message, self.connections.range(..)),
            };
            let (is_last, mut encoded) = (message.is_farewell(), None);
            let ending =
                receivers.filter(|(_, (_, sink))| !sink.send(&message, &mut encoded) || is_last);
            for person in ending.map(|(person, _)| *person).collect::<Vec<_>>() {
                self.drop_person(now, person);
            }
            match message {
                ToReplica::Notification(Notification::Joined(member)) => {
                    self.log_arrival(member.id, member.name)
                }
                ToReplica::Notification(Notification::Left(person)) => self.log_departure(person),
                _ => {}
            }
        }
        at_once.and_then(|person| self.connections.get(&person)).inspect(|(_, sink)| sink.flush());
    }

    fn log_arrival(&mut self, person: PersonId, name: String) {
        self.names.insert(person, name.clone());
        (self.log)(format!("{name} joined ({} here)", self.names.len()));
    }

    fn log_departure(&mut self, person: PersonId) {
        let name = self.names.remove(&person).unwrap_or_default();
        (self.log)(format!("{name} left ({} here)", self.names.len()));
    }
}
