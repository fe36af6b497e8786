//! A room on a seeded network in virtual time, which connects and times out as `net` does.

mod path;

pub use path::Conditions;

use crate::scene::{reopened, scene};
use fastrand::Rng;
use lissom::avatar::Presence;
use lissom::document::{Assets, Document, PersonId};
use lissom::net::wire::Message;
use lissom::room::{Authority, Event, Farewell, Output, Replica, Role, limits::TICK};
use lissom::room::{Notification, Register, ToReplica};
use path::Path;
use std::ops::{Index, IndexMut};
use std::time::Duration;

/// After this much silence a guest connects again,
const GUEST_PATIENCE: Duration = Duration::from_secs(4);
/// and after this much the authority gives a guest up.
const HOST_PATIENCE: Duration = Duration::from_secs(10);

pub struct Room {
    pub now: Duration,
    pub authority: Authority,
    pub guests: Vec<Guest>,
    pub conditions: Conditions,
    pub rng: Rng,
    /// The time from one step to the next.
    pub frame: Duration,
    opened: Duration,
    next_tick: Duration,
    connections: Vec<Connection>,
}

pub struct Guest {
    pub replica: Replica,
    /// Published in each frame.
    pub body: Option<Presence>,
    /// Nothing gets through, in either direction.
    pub cut_off: bool,
    /// Their frames have stopped, though their connection stands.
    pub hung: bool,
    /// Seconds on their clock for each true one.
    pub clock_rate: f64,
    pub events: Vec<Event>,
    pub sent_away: Option<Farewell>,
    pub clock_start: Duration,
    role: Role,
}

struct Connection {
    guest: usize,
    up: Path,
    down: Path,
    open_at_guest: bool,
    open_at_host: bool,
    person: Option<PersonId>,
}

impl Room {
    pub fn empty(seed: u64, scene: Document, conditions: Conditions) -> Self {
        Self {
            now: Duration::ZERO,
            authority: Authority::new(scene, Assets::new(), 0),
            guests: Vec::new(),
            conditions,
            rng: Rng::with_seed(seed),
            frame: TICK,
            opened: Duration::ZERO,
            next_tick: Duration::ZERO,
            connections: Vec::new(),
        }
    }

    /// The usual scene on a clean network, with students who have all arrived.
    pub fn of(students: usize) -> Self {
        let mut room = Self::empty(1, scene(), Conditions::CLEAN);
        (0..students).for_each(|_| _ = room.invite(Role::Student));
        room.wait_until(|room| room.replicas().all(|r| r.others().count() + 1 == students));
        room.wait_until(|room| room.replicas().all(Replica::is_connected));
        room
    }

    /// Adds someone who starts to connect in the next step.
    pub fn invite(&mut self, role: Role) -> usize {
        self.guests.push(Guest {
            replica: Replica::new(self.rng.u128(..), &format!("guest {}", self.guests.len())),
            body: None,
            cut_off: false,
            hung: false,
            clock_rate: 1.0,
            events: Vec::new(),
            sent_away: None,
            role,
            clock_start: Duration::from_millis(self.rng.u64(..1_000_000)),
        });
        self.guests.len() - 1
    }

    /// Adds someone, and stops in their first frame.
    pub fn admit(&mut self, role: Role) -> usize {
        let guest = self.invite(role);
        self.wait_until(|room| room[guest].is_connected());
        guest
    }

    pub fn replicas(&self) -> impl Iterator<Item = &Replica> {
        self.guests.iter().map(|guest| &guest.replica)
    }

    pub fn id(&self, guest: usize) -> PersonId {
        self[guest].me().id
    }

    /// The authority's clock, in seconds.
    pub fn time(&self) -> f64 {
        (self.now - self.opened).as_secs_f64()
    }

    pub fn events(&mut self, guest: usize) -> Vec<Event> {
        std::mem::take(&mut self.guests[guest].events)
    }

    /// Ends a guest's connection without the authority hearing of it.
    pub fn drop_out(&mut self, guest: usize) {
        self.connections.iter_mut().for_each(|c| c.open_at_guest &= c.guest != guest);
        self[guest].disconnect();
    }

    /// Kills the authority and starts another from a save.
    pub fn restart(&mut self, saved: &Document, register: Register) {
        self.authority = Authority::new(reopened(saved), Assets::new(), self.rng.u64(..));
        self.authority.resume_class(register, 0);
        self.opened = self.now;
        self.connections.iter_mut().for_each(|connection| connection.open_at_host = false);
    }

    pub fn run(&mut self, seconds: f64) {
        let end = self.now + Duration::from_secs_f64(seconds);
        while self.now < end {
            self.step();
        }
    }

    /// Returns the seconds that it took.
    #[track_caller]
    pub fn wait_until(&mut self, done: impl Fn(&Self) -> bool) -> f64 {
        let start = self.now;
        while !done(self) {
            assert!(self.now < start + Duration::from_secs(90), "it never came about");
            self.step();
        }
        (self.now - start).as_secs_f64()
    }

    /// Waits until everyone who may be here is, and shows exactly what the authority has.
    #[track_caller]
    pub fn converge(&mut self) {
        self.wait_until(|room| {
            let staying = || room.guests.iter().filter(|guest| guest.sent_away.is_none());
            staying().all(|guest| guest.replica.is_settled())
                && staying().all(|guest| room.agrees(&guest.replica, staying().count()))
        });
    }

    fn agrees(&self, replica: &Replica, people: usize) -> bool {
        let grants = || self.authority.grants().map(|grant| (&grant.lock, grant.holder));
        let served =
            |c: &Connection| c.open_at_guest && c.open_at_host && c.person == Some(replica.me().id);
        replica.is_connected()
            && self.connections.iter().any(served)
            && replica.others().count() + 1 == people
            && replica.rules() == self[0].rules()
            && replica.class().class == self[0].class().class
            && replica.holders().count() == grants().count()
            && replica.holders().all(|held| grants().any(|grant| grant == held))
            && replica.confirmed() == self.authority.document()
            && replica.document() == self.authority.document()
    }

    /// One frame for everyone.
    pub fn step(&mut self) {
        (0..self.guests.len()).for_each(|guest| self.send_from(guest));
        self.now += self.frame;
        self.serve();
        (0..self.guests.len()).for_each(|guest| self.begin_frame(guest));
        self.connections.retain(|connection| connection.open_at_guest || connection.open_at_host);
    }

    fn send_from(&mut self, index: usize) {
        let Self { now, conditions, rng, guests, connections, .. } = self;
        let guest = &mut guests[index];
        if guest.hung || guest.sent_away.is_some() {
            return;
        }
        let Some(own) = connections.iter_mut().find(|c| c.guest == index && c.open_at_guest) else {
            let (mut up, down) = (Path::new(*now, guest.role), Path::new(*now, Role::Teacher));
            up.send(*now, *conditions, rng, Message::Join(guest.replica.join_request().clone()));
            let (open_at_guest, open_at_host) = (true, true);
            let new =
                Connection { guest: index, up, down, open_at_guest, open_at_host, person: None };
            return connections.push(new);
        };
        guest.body.into_iter().for_each(|body| guest.replica.publish(body));
        let datagram = guest.replica.poll_datagram().map(Message::Uplink);
        let messages = std::iter::from_fn(|| guest.replica.poll()).map(Message::ToAuthority);
        messages.chain(datagram).for_each(|message| own.up.send(*now, *conditions, rng, message));
    }

    fn serve(&mut self) {
        let mut arrivals = Vec::new();
        for (index, connection) in self.connections.iter_mut().enumerate() {
            if self.guests[connection.guest].cut_off {
                connection.up.block(self.now);
            } else {
                let arrived = connection.up.receive(self.now).into_iter();
                arrivals.extend(arrived.map(|(at, message)| (at, index, message)));
            }
        }
        arrivals.sort_by_key(|(at, ..)| *at);
        for (at, index, message) in arrivals {
            self.decide(at, index, message);
            self.send_outputs(at);
        }
        let time = self.now - self.opened;
        for connection in &mut self.connections {
            // A connection is kept alive by the network thread, even if the frames have stopped.
            let guest = &self.guests[connection.guest];
            if connection.open_at_guest && guest.hung && !guest.cut_off {
                connection.up.heard = self.now;
            }
            if connection.open_at_host && self.now > connection.up.heard + HOST_PATIENCE {
                connection.open_at_host = false;
                connection.person.into_iter().for_each(|p| self.authority.disconnect(time, p));
            }
        }
        if self.now >= self.next_tick {
            self.next_tick += TICK;
            self.authority.tick(time);
        }
        self.send_outputs(self.now);
    }

    fn decide(&mut self, at: Duration, index: usize, message: Message) {
        let Connection { guest, open_at_host: true, person, .. } = self.connections[index] else {
            return;
        };
        let time = at - self.opened;
        match (message, person) {
            (Message::Join(request), _) => {
                match self.authority.join(time, &request, self.guests[guest].role) {
                    Ok(person) => {
                        let older =
                            self.connections.iter_mut().filter(|c| c.person == Some(person));
                        older.for_each(|connection| connection.open_at_host = false);
                        self.connections[index].person = Some(person);
                    }
                    Err(reason) => self.guests[guest].sent_away = Some(reason),
                }
            }
            (Message::ToAuthority(message), Some(from)) => {
                self.authority.handle(time, from, message)
            }
            (Message::Uplink(up), Some(from)) => self.authority.handle_datagram(time, from, up),
            (message, _) => panic!("{message:?} came unasked"),
        }
    }

    fn send_outputs(&mut self, at: Duration) {
        while let Some(output) = self.authority.poll() {
            let (to, message) = match output {
                Output::One(to, message) => (Some(to), Message::ToReplica(message)),
                Output::All(message) => (None, Message::ToReplica(message)),
                Output::Datagram(to, downlink) => (Some(to), Message::Downlink(downlink)),
                _ => unreachable!(),
            };
            let last = matches!(
                message,
                Message::ToReplica(ToReplica::Notification(Notification::Farewell(_)))
            );
            for connection in self.connections.iter_mut().filter(|c| c.open_at_host) {
                if connection.person.is_some_and(|person| to.is_none_or(|to| to == person)) {
                    connection.down.send(at, self.conditions, &mut self.rng, message.clone());
                    connection.open_at_host = !last;
                }
            }
        }
    }

    fn begin_frame(&mut self, index: usize) {
        let (now, guest) = (self.now, &mut self.guests[index]);
        if guest.hung {
            return;
        }
        guest.replica.advance(guest.clock(now));
        if let Some(own) = self.connections.iter_mut().find(|c| c.guest == index && c.open_at_guest)
        {
            if guest.cut_off {
                own.down.block(now);
            } else {
                own.down
                    .receive(now)
                    .into_iter()
                    .for_each(|(at, notification)| guest.take_in(at, notification));
            }
            if guest.sent_away.is_some() || now > own.down.heard + GUEST_PATIENCE {
                own.open_at_guest = false;
                guest.replica.disconnect();
            }
        }
        guest.events.extend(guest.replica.events());
    }
}

impl Guest {
    fn clock(&self, now: Duration) -> Duration {
        self.clock_start + now.mul_f64(self.clock_rate)
    }

    fn take_in(&mut self, at: Duration, message: Message) {
        match message {
            Message::ToReplica(ToReplica::Notification(Notification::Farewell(why))) => {
                self.sent_away = Some(why)
            }
            Message::ToReplica(message) => {
                let was_in = self.replica.is_connected();
                self.replica.handle(self.clock(at), message);
                assert!(self.replica.is_connected() || !was_in, "an edit did not fit the replica");
            }
            Message::Downlink(downlink) => self.replica.handle_datagram(self.clock(at), downlink),
            message => panic!("{message:?} came unasked"),
        }
    }
}

impl Index<usize> for Room {
    type Output = Replica;

    fn index(&self, guest: usize) -> &Replica {
        &self.guests[guest].replica
    }
}

impl IndexMut<usize> for Room {
    fn index_mut(&mut self, guest: usize) -> &mut Replica {
        &mut self.guests[guest].replica
    }
}
