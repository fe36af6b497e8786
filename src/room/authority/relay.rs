//! Passing each person's motion on to the others, as often as each of them needs it.

use crate::document::PersonId;
use crate::room::message::{Downlink, Motion, Packed, Stamp, Uplink};
use crate::room::{Epoch, Role, limits};
use glam::Vec3;
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

/// Up to this many people, everyone sees everyone on every tick.
const SMALL_ROOM: usize = 32;
/// In a larger room, each sees this many of the nearest on every tick,
const NEAR: usize = 14;
/// the next so many on every second tick,
const MIDDLE: usize = 24;
/// and the rest in turns of at most this many a tick.
const FAR_PER_TICK: usize = 24;
/// Ticks between two rankings of who is near someone.
const RANK_EVERY: u64 = 15;
/// Updates between two that hold fingers and height, when those have not changed.
const DETAILS_EVERY: u64 = 10;
/// Updates that hold them after a change, in case some are lost.
const DETAILS_REPEATED: u64 = 3;
const HEARTBEAT_EVERY: u64 = 8;
/// A sender's ticks are not ours, so two of its updates may arrive within one.
const KEPT: usize = 2;

/// The only students to pass each of these grants' drags on to.
pub(super) type Audiences = BTreeMap<Epoch, Vec<PersonId>>;

#[derive(Clone, Debug, Default)]
pub(super) struct Relay {
    seats: BTreeMap<PersonId, Subscriber>,
    tick: u64,
}

#[derive(Clone, Debug, Default)]
struct Subscriber {
    seat: u8,
    teaches: bool,
    sequence: Option<u32>,
    head: Vec3,
    /// The latest updates, oldest first, each with the tick that is the first to pass it on.
    recent: VecDeque<(u64, Motion)>,
    details: [u8; 5],
    details_changed: u64,
    /// By seat, the ticks between the updates of each other person that this one gets.
    periods: Vec<u8>,
}

impl Relay {
    pub fn seat(&mut self, person: PersonId, seat: u8, role: Role) {
        self.seats.insert(
            person,
            Subscriber { seat, teaches: role == Role::Teacher, ..Subscriber::default() },
        );
    }

    pub fn unseat(&mut self, person: PersonId) {
        self.seats.remove(&person);
    }

    pub fn is_newest(&mut self, person: PersonId, sequence: u32) -> bool {
        let subscriber =
            self.seats.get_mut(&person).filter(|subscriber| subscriber.sequence < Some(sequence));
        subscriber.map(|subscriber| subscriber.sequence = Some(sequence)).is_some()
    }

    pub fn record(&mut self, now: Duration, person: PersonId, uplink: Uplink) {
        let Some(subscriber) = self.seats.get_mut(&person) else { return };
        let body = match uplink.body.unpack(None) {
            Some(presence) => {
                let (_, details) = uplink.body.split();
                if details != subscriber.details || subscriber.recent.is_empty() {
                    (subscriber.details, subscriber.details_changed) = (details, self.tick + 1);
                }
                subscriber.head = presence.head.position;
                uplink.body
            }
            None if uplink.drags.is_empty() => return,
            None => Packed::default(),
        };
        let now = now.as_secs_f64();
        let stamp = Stamp::of(uplink.stamp.near(now).clamp(now - 1.0, now + 0.25));
        if subscriber.recent.len() == KEPT {
            subscriber.recent.pop_front();
        }
        let motion = Motion { seat: subscriber.seat, stamp, body, drags: uplink.drags };
        subscriber.recent.push_back((self.tick + 1, motion));
    }

    pub fn latest(&self, now: Duration) -> Vec<Motion> {
        let stamp = Stamp::of(now.as_secs_f64() - 0.1);
        let latest = self.seats.values().filter_map(|subscriber| subscriber.recent.back());
        latest.map(|(_, motion)| Motion { stamp, ..motion.clone() }).collect()
    }

    pub fn tick(&mut self, audiences: &Audiences, mut send: impl FnMut(PersonId, Downlink)) {
        self.tick += 1;
        self.rank();
        for (&id, viewer) in &self.seats {
            let (mut motions, mut size) = (Vec::new(), 0);
            for other in self.seats.values().filter(|other| other.seat != viewer.seat) {
                let period = viewer.periods.get(usize::from(other.seat)).map_or(1, |&p| p.into());
                for mut motion in other.due(self.tick, period) {
                    motion.drags.retain(|drag| {
                        viewer.teaches
                            || audiences.get(&drag.epoch).is_none_or(|all| all.contains(&id))
                    });
                    // Three bytes go to the kind of datagram and the length of its list.
                    if size + motion.size() + 3 > limits::DATAGRAM {
                        send(id, Downlink::Motions(std::mem::take(&mut motions)));
                        size = 0;
                    }
                    size += motion.size();
                    motions.push(motion);
                }
            }
            if !motions.is_empty() || self.tick.is_multiple_of(HEARTBEAT_EVERY) {
                send(id, Downlink::Motions(motions));
            }
        }
    }

    /// Ranks the others by distance for a share of the viewers. Teachers count as nearest.
    fn rank(&mut self) {
        if self.seats.len() <= SMALL_ROOM {
            return self.seats.values_mut().for_each(|viewer| viewer.periods.clear());
        }
        let far = (self.seats.len() - 1).saturating_sub(NEAR + MIDDLE);
        let far_period = far.div_ceil(FAR_PER_TICK).max(3) as u8;
        let mut others: Vec<_> = self.seats.values().map(|s| (s.seat, s.teaches, s.head)).collect();
        for viewer in self.seats.values_mut() {
            let its_turn = (self.tick + u64::from(viewer.seat)).is_multiple_of(RANK_EVERY);
            if !its_turn && !viewer.periods.is_empty() {
                continue;
            }
            // The bits of a float that is not negative sort as the float does.
            others.sort_by_cached_key(|(seat, teaches, head)| {
                (!teaches, head.distance_squared(viewer.head).to_bits(), *seat)
            });
            viewer.periods = vec![far_period; limits::PEOPLE];
            let nearest =
                others.iter().filter(|(seat, ..)| *seat != viewer.seat).take(NEAR + MIDDLE);
            for (rank, (seat, ..)) in nearest.enumerate() {
                viewer.periods[usize::from(*seat)] = if rank < NEAR { 1 } else { 2 };
            }
        }
    }
}

impl Subscriber {
    /// What a viewer who gets this person every `period` ticks gets on this one.
    fn due(&self, tick: u64, period: u64) -> impl Iterator<Item = Motion> {
        let turn = tick + u64::from(self.seat);
        let count = match period {
            1 => KEPT,
            _ => turn.is_multiple_of(period).into(),
        };
        let recent = self.recent.iter().skip(self.recent.len().saturating_sub(count));
        recent.filter(move |(arrived, _)| arrived + period > tick).map(move |(_, motion)| {
            let detailed = tick < self.details_changed + DETAILS_REPEATED * period
                || (turn / period).is_multiple_of(DETAILS_EVERY);
            let body = if detailed { motion.body } else { motion.body.split().0 };
            Motion { body, ..motion.clone() }
        })
    }
}
