//! One person's copy of a room, and what they do in it.

mod claims;
mod class;
mod edits;
mod motion;
mod receive;
mod rejoin;
mod resume;
mod shown;
mod signals;

use super::clock::Clock;
use super::message::{JoinRequest, Member, Request, ToAuthority, Uplink};
use super::{
    CachedEdit, Epoch, Event, Order, Person, Rejection, Role, Rules, SharedGesture, limits,
};
use crate::document::{Document, Id, PersonId};
use claims::{Claim, Held};
use motion::{Outgoing, Peer};
use shown::Easing;
use std::collections::{BTreeMap, VecDeque};
use std::{sync::OnceLock, time::Duration};

pub use {claims::Hold, class::ClassView};

/// Events that wait to be read. Past it, the oldest are dropped.
const MOST_EVENTS: usize = 1024;

/// What one person knows of a room. The [module](crate::room) has an example.
///
/// `now` is any clock of this machine that never goes back. Each frame, pass in what has arrived,
/// call [`Self::advance`], act, and send what [`Self::poll`] and [`Self::poll_datagram`] give.
/// When a connection ends, call [`Self::disconnect`], and join again with [`Self::join_request`].
#[derive(Debug)]
pub struct Replica {
    join_request: JoinRequest,
    me: Member,
    connected: bool,
    /// The authority's run, and how many times that has replaced its scene.
    era: Option<(u64, u64)>,
    now: Duration,
    clock: Clock,
    rules: Rules,
    class: ClassView,
    unconfirmed: class::Unconfirmed,
    confirmed: Document,
    /// Own edits that the authority has yet to answer, by serial.
    pending: VecDeque<Pending>,
    /// False if none of them is [`Ending::Lapsed`], which saves looking.
    may_have_lapsed: bool,
    /// `confirmed` with `pending`, made when it is first needed.
    predicted: OnceLock<Document>,
    /// `predicted` with everything that is in motion, likewise.
    shown: OnceLock<Document>,
    serial: u64,
    edits_by_people: u64,
    next_object: u32,
    claims: Vec<Claim>,
    grant_wait: Option<Duration>,
    held: BTreeMap<Epoch, Held>,
    easings: Vec<Easing>,
    /// Everyone else, by seat.
    peers: BTreeMap<u8, Peer>,
    outgoing: Outgoing,
    outbox: VecDeque<ToAuthority>,
    events: VecDeque<Event>,
    reports_all: bool,
    allowance: super::allowance::Allowance,
    gestures: Vec<(PersonId, SharedGesture)>,
}

/// An edit that waits for its answer.
#[derive(Clone, Debug)]
struct Pending {
    serial: u64,
    /// The grant that it must not outlive. A drag's final value has none, so that it is still made
    /// after a reconnection.
    guard: Option<Epoch>,
    ending: Ending,
    edit: CachedEdit,
}

/// How the drag stands that an edit ends.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Ending {
    /// There is no such drag, or someone else has since taken its handle.
    None,
    Held(Epoch),
    /// Its lease ran out before the edit arrived. The edit will be refused, and is then sent again.
    Lapsed,
}

impl Replica {
    /// Said of what cannot be done while there is no connection.
    pub(crate) const MUST_WAIT: &str = "that must wait until the room is back";

    /// Someone who has yet to be welcomed. `key` is their random secret, by which the
    /// authority knows them again.
    pub fn new(key: u128, name: &str) -> Self {
        let name = super::plain_text(name, limits::NAME);
        Self {
            me: Member { id: PersonId::SCENE, name: name.clone(), seat: 0, role: Role::Student },
            join_request: JoinRequest { key, name, seat: None },
            connected: false,
            era: None,
            now: Duration::ZERO,
            clock: Clock::default(),
            rules: Rules::default(),
            class: ClassView::default(),
            unconfirmed: Default::default(),
            confirmed: Document::default(),
            pending: VecDeque::new(),
            may_have_lapsed: false,
            predicted: OnceLock::new(),
            shown: OnceLock::new(),
            serial: 0,
            edits_by_people: 0,
            next_object: 0,
            claims: Vec::new(),
            grant_wait: None,
            held: BTreeMap::new(),
            easings: Vec::new(),
            peers: BTreeMap::new(),
            outgoing: Outgoing::default(),
            outbox: VecDeque::new(),
            events: VecDeque::new(),
            reports_all: false,
            allowance: Default::default(),
            gestures: Vec::new(),
        }
    }

    /// What to give [`Authority::join`](super::Authority::join) at the start of each connection.
    pub fn join_request(&self) -> &JoinRequest {
        &self.join_request
    }

    /// Whether it has been welcomed on a connection that still stands.
    pub fn is_connected(&self) -> bool {
        self.connected
    }

    /// The next reliable message to send.
    pub fn poll(&mut self) -> Option<ToAuthority> {
        self.outbox.pop_front()
    }

    /// The next datagram to send.
    pub fn poll_datagram(&mut self) -> Option<Uplink> {
        self.outgoing.ready.take()
    }

    /// What has happened since this was last asked.
    pub fn events(&mut self) -> Vec<Event> {
        self.events.drain(..).collect()
    }

    /// From now on, also reports [`Event::Accepted`], [`Event::Joined`] and [`Event::Left`].
    pub fn report_all(&mut self) {
        self.reports_all = true;
    }

    /// Adds an event, in order with those of the room.
    #[doc(hidden)]
    pub fn report(&mut self, event: Event) {
        // The answers to one frame's edits must not push out the rest.
        if self.events.len()
            >= MOST_EVENTS + usize::from(self.reports_all) * limits::UNANSWERED_EDITS
        {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }

    /// Starts a frame: moves the clock and the interpolation on, and renews the leases.
    pub fn advance(&mut self, now: Duration) {
        let elapsed = now.saturating_sub(self.now);
        self.now += elapsed;
        self.clock.advance(self.now);
        self.peers.values_mut().for_each(|peer| peer.delay.advance(elapsed.as_secs_f64()));
        self.easings.retain(|easing| !easing.is_over(now));
        self.shown.take();
        self.send_motion_unless_published();
    }

    /// The room's clock at this frame, in seconds.
    pub fn time(&self) -> f64 {
        self.clock.time(self.now)
    }

    /// The quickest of the latest round trips to the authority.
    pub fn round_trip(&self) -> Option<Duration> {
        self.clock.round_trip()
    }

    /// The time from the start of the frame that asked for the latest grant to its arrival.
    #[doc(hidden)]
    pub fn grant_wait(&self) -> Option<Duration> {
        self.grant_wait
    }

    /// This person, with their body as last published.
    pub fn me(&self) -> Person<'_> {
        let Member { id, ref name, seat, role } = self.me;
        Person { id, name, seat: seat.into(), role, presence: self.outgoing.presence, updates: 0 }
    }

    /// Everyone else, by seat, as they are shown in this frame.
    pub fn others(&self) -> impl Iterator<Item = Person<'_>> {
        self.peers.values().map(|peer| peer.person(self.time()))
    }

    /// Everyone, with this person first. It is spared the interpolation of their bodies.
    #[cfg(feature = "core")]
    pub(crate) fn members(&self) -> impl Iterator<Item = &Member> {
        std::iter::once(&self.me).chain(self.peers.values().map(|peer| &peer.member))
    }

    /// What the teacher has switched on.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The scene as the authority last described it.
    pub fn confirmed(&self) -> &Document {
        &self.confirmed
    }

    /// Whether every edit has been answered.
    pub fn is_settled(&self) -> bool {
        self.pending.is_empty()
    }

    /// Rises when someone may have changed the scene, but not when the authority reloads it.
    #[doc(hidden)]
    pub fn edits_by_people(&self) -> u64 {
        self.edits_by_people + self.serial
    }

    /// An id that no other object has.
    pub fn new_id(&mut self) -> Id {
        self.next_object += 1;
        Id { creator: self.me.id, serial: self.next_object - 1 }
    }

    /// Gives an order, which needs the teacher's role.
    pub fn teach(&mut self, mut order: Order) {
        if let Order::TakeBack(lock) = &mut order {
            match self.in_full(lock) {
                Ok(full) => *lock = full,
                // What was locked may have gone from its object since.
                Err(_) if self.holders().any(|(held, _)| held.overlaps(lock)) => {}
                Err(reason) => return self.report(Event::Notice(reason.to_string())),
            }
        }
        self.send_order(ToAuthority::Request(Request::Order(order)));
    }

    /// Replaces the scene, which needs the teacher's role. The authority must have its assets.
    pub fn switch(&mut self, scene: Document) {
        self.send_order(ToAuthority::Switch(scene));
    }

    /// Sends a new version of the scene's file, which needs the teacher's role, and its assets.
    #[doc(hidden)]
    pub fn revise(&mut self, written: Document) {
        self.send_order(ToAuthority::Revise(written));
    }

    fn send_order(&mut self, order: ToAuthority) {
        match (self.connected, self.me.role) {
            (true, Role::Teacher) => self.send(order),
            (true, Role::Student) => self.report(Event::Notice(Rejection::NotTeacher.to_string())),
            (false, _) => self.report(Event::Notice(Self::MUST_WAIT.into())),
        }
    }

    /// Lets go of everything, and says goodbye.
    pub fn leave(&mut self) {
        while let Some(claim) = self.claims.first() {
            self.release(&claim.lock.clone());
        }
        self.send(ToAuthority::Request(Request::Goodbye));
    }

    /// What matters of a message that cannot be sent now is sent after the next welcome.
    fn send(&mut self, message: ToAuthority) {
        if self.connected {
            self.outbox.push_back(message);
        }
    }
}
