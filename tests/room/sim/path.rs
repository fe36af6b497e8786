//! One direction of one connection: a stream that waits for what it lost, and datagrams that do not.

use fastrand::Rng;
use lissom::net::wire::{Decoder, Message, encode};
use lissom::room::{Role, limits};
use std::{collections::VecDeque, time::Duration};

const BYTES_PER_SECOND: f64 = 1e6;

/// How the network treats each packet.
#[derive(Clone, Copy, Debug)]
pub struct Conditions {
    /// The least time from one end to the other.
    pub delay: Duration,
    /// The most that is added to it.
    pub jitter: Duration,
    /// The share that is lost. A quarter as many datagrams arrive twice.
    pub loss: f64,
}

impl Conditions {
    pub const CLEAN: Self = Self::new(20, 0, 0.0);
    pub const LOSSY: Self = Self::new(20, 300, 0.2);

    pub const fn new(delay_ms: u64, jitter_ms: u64, loss: f64) -> Self {
        let (delay, jitter) = (Duration::from_millis(delay_ms), Duration::from_millis(jitter_ms));
        Self { delay, jitter, loss }
    }

    fn journey(self, rng: &mut Rng) -> Duration {
        self.delay + self.jitter.mul_f64(rng.f64())
    }
}

/// Everything travels as its real bytes.
pub struct Path {
    stream: VecDeque<(Duration, Vec<u8>)>,
    datagrams: Vec<(Duration, Vec<u8>)>,
    decoder: Decoder,
    /// When the stream has put its last byte on the wire.
    idle_from: Duration,
    /// When something last arrived.
    pub heard: Duration,
}

impl Path {
    pub fn new(now: Duration, sender: Role) -> Self {
        let (stream, datagrams) = Default::default();
        Self { stream, datagrams, decoder: Decoder::new(sender), idle_from: now, heard: now }
    }

    pub fn send(&mut self, now: Duration, conditions: Conditions, rng: &mut Rng, message: Message) {
        let datagram = matches!(message, Message::Uplink(_) | Message::Downlink(_));
        if let Message::Uplink(uplink) = &message {
            assert!(encode(uplink).len() <= limits::DATAGRAM);
        } else if let Message::Downlink(downlink) = &message {
            assert!(encode(downlink).len() <= limits::DATAGRAM);
        }
        for frame in message.frames() {
            if datagram {
                let lost = rng.f64() < conditions.loss;
                for _ in 0..usize::from(!lost) + usize::from(rng.f64() < conditions.loss / 4.0) {
                    self.datagrams.push((now + conditions.journey(rng), frame.clone()));
                }
                continue;
            }
            let sending = Duration::from_secs_f64(frame.len() as f64 / BYTES_PER_SECOND);
            self.idle_from = self.idle_from.max(now) + sending;
            let mut due = self.idle_from + conditions.journey(rng);
            while rng.f64() < conditions.loss {
                due += conditions.journey(rng) + conditions.journey(rng);
            }
            self.stream.push_back((self.stream.back().map_or(due, |last| due.max(last.0)), frame));
        }
    }

    /// Nothing gets through until `now`.
    pub fn block(&mut self, now: Duration) {
        self.datagrams.retain(|(due, _)| *due > now);
        self.stream.iter_mut().for_each(|(due, _)| *due = now.max(*due));
    }

    /// What has arrived by `now`, each with its time.
    pub fn receive(&mut self, now: Duration) -> Vec<(Duration, Message)> {
        let ready = self.stream.partition_point(|(due, _)| *due <= now);
        let datagrams = self.datagrams.extract_if(.., |(due, _)| *due <= now);
        let mut frames: Vec<_> = self.stream.drain(..ready).chain(datagrams).collect();
        frames.sort_by_key(|(due, _)| *due);
        self.heard = frames.last().map_or(self.heard, |(due, _)| *due);
        let decoded = frames.into_iter().map(|(due, frame)| (due, self.decoder.push(&frame)));
        decoded.filter_map(|(due, message)| Some((due, message.unwrap()?))).collect()
    }
}
