//! One person's estimate of the room's clock, and the short stamps that motion carries.

use serde::{Deserialize, Serialize};
use std::{collections::VecDeque, time::Duration};

const SAMPLES: usize = 16;
/// Seconds of correction in a second: too little to notice in an animation.
const SLEW: f64 = 0.05;
/// A greater error, in seconds, is put right at once.
const STEP: f64 = 0.5;

/// Each round trip puts the offset between two bounds, and this believes the middle of the tightest
/// two. The quickest way out and the quickest way back need not be of the same trip.
#[derive(Debug, Default)]
pub(super) struct Clock {
    /// The least and the greatest offset that each round trip allows.
    samples: VecDeque<(f64, f64)>,
    offset: f64,
    advanced: Duration,
    started: bool,
}

impl Clock {
    /// Starts again from a time that took an unknown while to arrive.
    pub fn restart(&mut self, now: Duration, room: Duration) {
        let offset = room.as_secs_f64() - now.as_secs_f64();
        self.samples.clear();
        // So that no later frame has to make room.
        self.samples.reserve(SAMPLES);
        if !std::mem::replace(&mut self.started, true) || (offset - self.offset).abs() > STEP {
            self.offset = offset;
        }
    }

    pub fn observe(&mut self, asked: Duration, answered: Duration, room: Duration) {
        if answered < asked {
            return;
        }
        let [least, most] = [answered, asked].map(|own| room.as_secs_f64() - own.as_secs_f64());
        // The time that it started from was late by all of its journey.
        if self.samples.is_empty() {
            self.offset = self.offset.max(least.midpoint(most));
        }
        // A clock has drifted, or its machine has slept, since a trip that this one contradicts.
        self.samples.retain(|earlier| earlier.0 <= most && least <= earlier.1);
        if self.samples.len() == SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back((least, most));
    }

    pub fn advance(&mut self, now: Duration) {
        let allowed = now.saturating_sub(self.advanced).as_secs_f64() * SLEW;
        self.advanced = now;
        let bounds = self.samples.iter().copied().reduce(|a, b| (a.0.max(b.0), a.1.min(b.1)));
        if let Some((least, most)) = bounds {
            let error = least.midpoint(most) - self.offset;
            self.offset += if error.abs() > STEP { error } else { error.clamp(-allowed, allowed) };
        }
    }

    pub fn time(&self, now: Duration) -> f64 {
        now.as_secs_f64() + self.offset
    }

    pub fn round_trip(&self) -> Option<Duration> {
        self.samples
            .iter()
            .filter_map(|(least, most)| Duration::try_from_secs_f64(most - least).ok())
            .min()
    }

    /// How long to wait before asking the time again.
    pub fn ping_interval(&self) -> Duration {
        Duration::from_millis(if self.samples.len() < 4 { 100 } else { 1000 })
    }
}

/// A room time in milliseconds, of which only the low 16 bits travel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp([u8; 2]);

impl Stamp {
    /// The stamp of a room time in seconds.
    pub fn of(time: f64) -> Self {
        Self(((time * 1000.0).round() as i64 as u16).to_le_bytes())
    }

    /// In milliseconds, the short way round.
    pub(super) fn since(self, earlier: Self) -> i16 {
        i16::from_le_bytes(self.0).wrapping_sub(i16::from_le_bytes(earlier.0))
    }

    pub(super) fn later_by(self, milliseconds: i16) -> Self {
        Self(i16::from_le_bytes(self.0).wrapping_add(milliseconds).to_le_bytes())
    }

    /// The time with this stamp that is nearest to `time`.
    pub fn near(self, time: f64) -> f64 {
        ((time * 1000.0).round() + f64::from(self.since(Self::of(time)))) / 1000.0
    }
}
