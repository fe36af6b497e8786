//! A room that several links join in memory and in virtual time, for tests.

use super::wire::{AssetList, Decoder, Message};
use super::{AuthorityHost, Code, ConnectionId, Disconnect, Error, Incoming, Link, Network};
use super::{Router, Sink, Status, Transport};
use crate::document::{Assets, Document};
use crate::jobs::Jobs;
use crate::room::{Downlink, JoinRequest, Role, ToReplica, limits::TICK};
use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::{io, time::Duration};

/// The real authority and router, behind a [`Network`] that carries the real bytes as TCP would.
///
/// For each frame, call [`Self::advance`], and pump each link at [`Self::now`].
pub struct MemoryRoom(Arc<Mutex<Simulation>>);

struct Simulation {
    router: Router<Downstream>,
    now: Duration,
    next_tick: Duration,
    latency: Duration,
    is_reachable: bool,
    /// By the number of the attempt that made them.
    sockets: BTreeMap<u64, Socket>,
    attempts: u64,
    /// Numbers the links and the runs of the authority.
    seeds: u128,
    bytes_sent: usize,
}

/// What is on its way in each direction, with the time of its arrival.
#[derive(Default)]
struct Socket {
    /// `None` is the end of the stream.
    up: VecDeque<(Duration, Option<Vec<u8>>)>,
    down: VecDeque<(Duration, Packet)>,
    /// Until the room's end has closed.
    served: Option<Served>,
    is_abandoned: bool,
}

enum Packet {
    Frame(Vec<u8>),
    Status(Incoming),
}

struct Served {
    role: Role,
    decoder: Decoder,
    id: Option<ConnectionId>,
    sent: Option<mpsc::Receiver<Message>>,
}

impl MemoryRoom {
    /// A room with no latency, at time zero.
    pub fn new(document: Document, assets: Assets) -> Self {
        Self(Arc::new(Mutex::new(Simulation {
            router: router(document, assets, 0),
            now: Duration::ZERO,
            next_tick: TICK,
            latency: Duration::ZERO,
            is_reachable: true,
            sockets: BTreeMap::new(),
            attempts: 0,
            seeds: 0,
            bytes_sent: 0,
        })))
    }

    /// The code that earns a role.
    pub fn code(role: Role) -> Code {
        let text = if role == Role::Teacher { "teacher" } else { "class" };
        text.parse().expect("it is long enough")
    }

    /// A link that has the whole scene or has ended. Time passes for as long as that takes.
    pub fn join(&self, name: &str, role: Role) -> Link {
        let mut link = self.begin_join(name, Self::code(role));
        let mut step = Duration::ZERO;
        while !link.has_joined() && !matches!(link.status(), Status::Ended(_)) {
            self.advance(std::mem::replace(&mut step, Duration::from_millis(1)));
            link.pump_at(self.now());
        }
        link
    }

    /// Like [`Self::join`], for a teacher whose link says that it hosts.
    pub fn host(&self, name: &str) -> Link {
        let mut link = self.join(name, Role::Teacher);
        link.count_as_host();
        link
    }

    /// A link that starts to connect when it is first pumped.
    pub fn begin_join(&self, name: &str, code: Code) -> Link {
        let (room, decoder) = (Self(self.0.clone()), Decoder::new(Role::Teacher));
        let network = Box::new(MemoryNetwork { room, next: None, socket: None, decoder });
        Link::join_through(network, "memory", code, name, self.lock().next_seed())
    }

    /// The time at which to pump every link.
    pub fn now(&self) -> Duration {
        self.lock().now
    }

    /// Lets time pass, in which the authority reads its messages and ticks.
    pub fn advance(&self, by: Duration) {
        let mut room = self.lock();
        let end = room.now + by;
        while room.next_tick <= end {
            let now = room.next_tick;
            room.serve(now);
            room.router.tick(now);
            room.transmit();
            room.next_tick += TICK;
        }
        room.serve(end);
    }

    /// The authority's scene.
    pub fn document(&self) -> Document {
        self.lock().router.document().clone()
    }

    /// Sets the delay in each direction.
    pub fn set_latency(&self, latency: Duration) {
        self.lock().latency = latency;
    }

    /// Says whether new attempts get an answer.
    pub fn set_reachable(&self, is_reachable: bool) {
        self.lock().is_reachable = is_reachable;
    }

    /// Breaks every connection, and loses what is on its way.
    pub fn cut(&self) {
        let Simulation { router, sockets, now, .. } = &mut *self.lock();
        for socket in sockets.values_mut() {
            socket.served.take().and_then(|it| it.id).inspect(|id| router.leave(*now, *id));
            socket.up.clear();
            socket.down = [(*now, reset())].into();
        }
    }

    /// Closes the room with a goodbye, and opens another in its place.
    pub fn restart(&self, document: Document, assets: Assets) {
        let mut room = self.lock();
        let (now, seed) = (room.now, room.next_seed());
        room.router.close(now);
        room.transmit();
        room.router = router(document, assets, seed);
    }

    /// How many attempts to connect there have been.
    pub fn attempts(&self) -> u64 {
        self.lock().attempts
    }

    /// The bytes that the authority has sent.
    pub fn bytes_sent(&self) -> usize {
        self.lock().bytes_sent
    }

    fn lock(&self) -> MutexGuard<'_, Simulation> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn router(document: Document, assets: Assets, seed: u128) -> Router<Downstream> {
    Router::new(AuthorityHost::new(document, assets, seed, Jobs::inline()), drop)
}

fn reset() -> Packet {
    let cause = Disconnect::Broken(io::ErrorKind::ConnectionReset.into());
    Packet::Status(Incoming::Disconnected(cause))
}

impl Simulation {
    fn next_seed(&mut self) -> u128 {
        self.seeds += 1;
        self.seeds
    }

    /// Reads what has reached the room by `now`.
    fn serve(&mut self, now: Duration) {
        self.now = now;
        for socket in self.sockets.values_mut() {
            while let Some((_, frame)) = socket.up.pop_front_if(|(due, _)| *due <= now) {
                let Some(served) = &mut socket.served else { continue };
                match frame.and_then(|frame| served.decoder.push(&frame).ok()) {
                    Some(Some(message)) => served.handle(now, message, &mut self.router),
                    Some(None) => {}
                    None => served.id.into_iter().for_each(|id| self.router.leave(now, id)),
                }
            }
        }
        self.transmit();
        self.sockets.retain(|_, socket| !socket.is_abandoned || !socket.up.is_empty());
    }

    /// Puts what the router has sent on its way.
    fn transmit(&mut self) {
        let due = self.now + self.latency;
        for socket in self.sockets.values_mut() {
            let Some(sent) = socket.served.as_ref().and_then(|it| it.sent.as_ref()) else {
                continue;
            };
            let end = loop {
                match sent.try_recv() {
                    Ok(message) => message.frames().for_each(|frame| {
                        self.bytes_sent += frame.len();
                        socket.down.push_back((due, Packet::Frame(frame)));
                    }),
                    Err(end) => break end,
                }
            };
            if end == mpsc::TryRecvError::Disconnected {
                socket.served = None;
                socket.down.push_back((due, reset()));
            }
        }
    }
}

impl Served {
    fn handle(&mut self, now: Duration, message: Message, router: &mut Router<Downstream>) {
        match (self.id, message) {
            (Some(id), message) => router.receive(now, id, message),
            (None, Message::Join(request)) => {
                let (sender, sent) = mpsc::channel();
                self.sent = Some(sent);
                match router.join(now, &request, self.role, || Downstream(sender.clone())) {
                    Ok(id) => self.id = Some(id),
                    Err(reason) => _ = sender.send(Message::ToReplica(ToReplica::farewell(reason))),
                }
            }
            (None, _) => {}
        }
    }
}

struct Downstream(mpsc::Sender<Message>);

impl Sink for Downstream {
    type Encoded = ();

    fn send(&self, message: &ToReplica, _: &mut Option<()>) -> bool {
        self.0.send(Message::ToReplica(message.clone())).is_ok()
    }

    fn send_datagram(&self, downlink: Downlink) {
        _ = self.0.send(Message::Downlink(downlink));
    }

    fn send_assets(&self, assets: AssetList) -> bool {
        self.0.send(Message::Assets(assets)).is_ok()
    }
}

/// One link's end.
struct MemoryNetwork {
    room: MemoryRoom,
    /// An attempt that is not yet due.
    next: Option<(Duration, Code, JoinRequest)>,
    socket: Option<u64>,
    decoder: Decoder,
}

impl MemoryNetwork {
    fn dial(&mut self, code: &Code, request: JoinRequest) {
        let (mut room, mut socket) = (self.room.lock(), Socket::default());
        let role =
            [Role::Student, Role::Teacher].into_iter().find(|r| MemoryRoom::code(*r) == *code);
        let status = match role {
            _ if !room.is_reachable => Incoming::Disconnected(Disconnect::Unreachable),
            None => Incoming::Disconnected(Disconnect::Refused(Error::WrongCode)),
            Some(role) => {
                let decoder = Decoder::new(role);
                socket.served = Some(Served { role, decoder, id: None, sent: None });
                Incoming::Connected(role, Transport::Tcp)
            }
        };
        socket.down.push_back((room.now + room.latency, Packet::Status(status)));
        room.attempts += 1;
        let number = room.attempts;
        room.sockets.insert(number, socket);
        drop(room);
        (self.socket, self.decoder) = (Some(number), Decoder::new(Role::Teacher));
        self.send(Message::Join(request));
    }

    fn with_socket(&self, act: impl FnOnce(&mut Socket, Duration)) {
        let mut room = self.room.lock();
        let due = room.now + room.latency;
        if let Some(socket) = self.socket.and_then(|number| room.sockets.get_mut(&number)) {
            act(socket, due);
        }
    }
}

impl Network for MemoryNetwork {
    fn connect(&mut self, at: Duration, code: &Code, request: &JoinRequest) {
        self.next = Some((at, code.clone(), request.clone()));
    }

    fn send(&mut self, message: Message) -> bool {
        self.with_socket(|socket, due| {
            socket.up.extend(message.frames().map(|it| (due, Some(it))))
        });
        true
    }

    fn receive(&mut self, into: &mut Vec<(Duration, Incoming)>) {
        let (now, mut packets) = (self.room.now(), Vec::new());
        if let Some((_, code, request)) = self.next.take_if(|(at, ..)| *at <= now) {
            self.dial(&code, request);
        }
        self.with_socket(|socket, _| {
            packets.extend(std::iter::from_fn(|| socket.down.pop_front_if(|(due, _)| *due <= now)));
        });
        let mut read = |packet| match packet {
            Packet::Status(status) => Some(status),
            Packet::Frame(frame) => match self.decoder.push(&frame) {
                Ok(Some(message)) => Some(Incoming::Message(message)),
                Ok(None) => self.decoder.progress().map(Incoming::Progress),
                Err(error) => Some(Incoming::Disconnected(Disconnect::Broken(error.into()))),
            },
        };
        into.extend(
            packets.into_iter().filter_map(|(arrived, packet)| Some((arrived, read(packet)?))),
        );
    }

    fn pause(&mut self, duration: Duration) -> bool {
        self.room.advance(duration);
        true
    }

    fn disconnect(&mut self) {
        self.with_socket(|socket, due| {
            socket.up.push_back((due, None));
            socket.is_abandoned = true;
        });
        (self.next, self.socket) = (None, None);
    }

    fn close(&mut self) -> Result<(), Error> {
        self.disconnect();
        Ok(())
    }
}
