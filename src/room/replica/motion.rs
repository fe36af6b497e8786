//! Sending this person's motion, and taking in the others'.

use super::Replica;
use crate::avatar::Presence;
use crate::parameter::Param;
use crate::room::message::{Downlink, Drag, Member, Motion, Packed, ROOM_FOR_BODY, Stamp, Uplink};
use crate::room::track::{Delay, Track, blend_bodies};
use crate::room::{Person, limits, plain_text};
use std::time::Duration;

/// A frame that is longer than this has used up enough of a lease to renew it out of turn.
const LONG_FRAME: Duration = limits::LEASE.checked_div(6).unwrap();

/// Someone else.
#[derive(Debug)]
pub(super) struct Peer {
    pub member: Member,
    pub delay: Delay,
    body: Track<Presence>,
    updates: u64,
}

impl Peer {
    pub fn new(member: Member) -> Self {
        let member = Member { name: plain_text(&member.name, limits::NAME), ..member };
        Self { member, delay: Delay::default(), body: Track::default(), updates: 0 }
    }

    pub fn person(&self, time: f64) -> Person<'_> {
        let Member { id, ref name, seat, role } = self.member;
        let presence = self.body.at(time - self.delay.seconds(), blend_bodies);
        Person { id, name, seat: seat.into(), role, presence, updates: self.updates }
    }
}

#[derive(Debug, Default)]
pub(super) struct Outgoing {
    pub presence: Option<Presence>,
    pub ready: Option<Uplink>,
    published: bool,
    sequence: u32,
    due: Duration,
    ping_due: Duration,
}

impl Replica {
    /// Shares this person's body. Call it after a frame's drags, so that they travel together.
    pub fn publish(&mut self, presence: Presence) {
        self.outgoing.presence = Some(presence);
        self.outgoing.published = true;
        self.send_motion();
    }

    /// A frame that publishes sends its motion then, when it is freshest. After a long frame, the
    /// leases cannot wait even for that.
    pub(super) fn send_motion_unless_published(&mut self) {
        let overdue = self.now > self.outgoing.due + LONG_FRAME;
        if !std::mem::take(&mut self.outgoing.published) || overdue {
            self.send_motion();
        }
    }

    /// This frame's motion has left without a grant that it had yet to read, and another long frame
    /// would outlast what is left of that lease.
    pub(super) fn renew_if_read_late(&mut self, arrived: Duration) {
        if self.now > arrived + LONG_FRAME {
            self.outgoing.due = self.now;
            self.send_motion();
        }
    }

    fn send_motion(&mut self) {
        let now = self.now;
        if !self.connected || now + limits::TICK / 4 < self.outgoing.due {
            return;
        }
        let (drags, stamp, out) = (self.drags(), Stamp::of(self.time()), &mut self.outgoing);
        out.due = (out.due + limits::TICK).max(now + limits::TICK / 2);
        let ping = (now >= out.ping_due).then_some(now);
        if ping.is_some() {
            out.ping_due = now + self.clock.ping_interval();
        } else if drags.is_empty() && out.presence.is_none() {
            return;
        }
        out.sequence += 1;
        let body = out.presence.as_ref().map(Packed::new).unwrap_or_default();
        out.ready = Some(Uplink { sequence: out.sequence, ping, stamp, body, drags });
    }

    /// Every lease is renewed. Values that do not fit the datagram travel when they are released.
    fn drags(&self) -> Vec<Drag> {
        let granted = || self.claims.iter().filter_map(|claim| Some((claim, claim.epoch?)));
        let mut drags: Vec<_> =
            granted().map(|(_, epoch)| Drag { epoch, values: Vec::new() }).collect();
        let (mut size, mut count) =
            (ROOM_FOR_BODY + drags.iter().map(Drag::size).sum::<usize>(), 0);
        for (drag, (claim, _)) in drags.iter_mut().zip(granted()) {
            for (param, value) in &claim.values {
                let keys = param.keys().skip(claim.lock.param.keys().count());
                let inner = Param::from(keys.collect::<Vec<_>>().join("."));
                (size, count) = (size + Drag::value_size(&inner), count + 1);
                if size <= limits::DATAGRAM && count <= limits::VALUES_EACH {
                    drag.values.push((inner, *value));
                }
            }
        }
        drags
    }

    /// Takes in a datagram that arrived at `arrived`.
    pub fn handle_datagram(&mut self, arrived: Duration, downlink: Downlink) {
        match downlink {
            _ if !self.connected => {}
            Downlink::Pong { ping, time } => self.clock.observe(ping, arrived, time),
            Downlink::Motions(motions) => {
                motions.into_iter().for_each(|motion| self.note_motion(arrived, motion));
            }
        }
    }

    pub(super) fn note_motion(&mut self, arrived: Duration, motion: Motion) {
        let Some(peer) = self.peers.get_mut(&motion.seat) else { return };
        let arrived = self.clock.time(arrived);
        let sampled = motion.stamp.near(arrived);
        peer.delay.observe(arrived, sampled);
        if let Some(body) = motion.body.unpack(peer.body.newest().map(|(_, body)| body)) {
            peer.updates += u64::from(peer.body.insert(sampled, body));
        }
        for drag in motion.drags {
            let held = self.held.get_mut(&drag.epoch);
            let Some(held) = held.filter(|held| held.grant.holder == peer.member.id) else {
                continue;
            };
            for (inner, value) in drag.values.into_iter().filter(|(_, value)| value.is_finite()) {
                let param = held.grant.lock.param.join(inner);
                if held.tracks.len() < limits::VALUES_EACH
                    && held.tracks.iter().all(|(known, _)| *known != param)
                {
                    held.tracks.push((param.clone(), Track::default()));
                }
                if let Some((_, track)) = held.tracks.iter_mut().find(|(known, _)| *known == param)
                {
                    track.insert(sampled, value);
                }
            }
            self.shown.take();
        }
    }
}
