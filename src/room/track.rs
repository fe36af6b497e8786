//! Playing someone's motion back smoothly, a little in the past.

use crate::avatar::{Hand, Presence};
use std::collections::VecDeque;

/// A second of samples, which is more than the longest delay.
const KEPT: usize = 32;
/// After a longer gap, in seconds, motion starts again from rest.
const GAP: f64 = 1.0;
const LEAST_DELAY: f64 = 0.04;
const MOST_DELAY: f64 = 0.8;

/// Samples in order of time, whatever the order of their arrival.
#[derive(Clone, Debug)]
pub(super) struct Track<T>(VecDeque<(f64, T)>);

impl<T> Default for Track<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T: Copy> Track<T> {
    /// False if there is a sample for that time already.
    pub fn insert(&mut self, time: f64, sample: T) -> bool {
        match self.newest() {
            Some((newest, _)) if newest - time > 2.0 * GAP => self.0.clear(),
            Some((newest, &rest)) if time - newest > GAP => self.0 = [(time - 0.1, rest)].into(),
            _ => {}
        }
        let Err(place) = self.0.binary_search_by(|(at, _)| at.total_cmp(&time)) else {
            return false;
        };
        self.0.insert(place, (time, sample));
        if self.0.len() > KEPT {
            self.0.pop_front();
        }
        true
    }

    pub fn newest(&self) -> Option<(f64, &T)> {
        self.0.back().map(|(time, sample)| (*time, sample))
    }

    /// Never guesses beyond the newest sample: a hand that overshoots looks worse than a late one.
    pub fn at(&self, time: f64, blend: impl Fn(T, T, f32) -> T) -> Option<T> {
        let after = self.0.partition_point(|(at, _)| *at <= time);
        match (after.checked_sub(1).map(|before| self.0[before]), self.0.get(after)) {
            (Some((start, from)), Some(&(end, to))) => {
                Some(blend(from, to, ((time - start) / (end - start)) as f32))
            }
            (Some((_, only)), None) | (None, Some(&(_, only))) => Some(only),
            (None, None) => None,
        }
    }
}

/// How far in the past one person is shown: just enough that their next sample has arrived.
#[derive(Clone, Debug)]
pub(super) struct Delay {
    wanted: f64,
    applied: f64,
    newest: Option<f64>,
}

impl Default for Delay {
    fn default() -> Self {
        Self { wanted: 0.1, applied: 0.1, newest: None }
    }
}

impl Delay {
    /// The wanted delay rises quickly and sinks over seconds, so it rides on the peaks of jitter.
    pub fn observe(&mut self, arrived: f64, sampled: f64) {
        if let Some(newest) = self.newest.filter(|newest| (sampled - newest).abs() < GAP) {
            if sampled <= newest {
                return;
            }
            let needed = (arrived - newest + 0.01).clamp(LEAST_DELAY, MOST_DELAY);
            let rate = if needed > self.wanted { 0.7 } else { (sampled - newest) * 0.2 };
            self.wanted += (needed - self.wanted) * rate;
        }
        self.newest = Some(sampled);
    }

    /// Playback slows or hurries to meet the wanted delay, and never runs backwards.
    pub fn advance(&mut self, elapsed: f64) {
        self.applied += (self.wanted - self.applied).clamp(-0.1 * elapsed, 0.25 * elapsed);
    }

    pub fn seconds(&self) -> f64 {
        self.applied
    }
}

pub(super) fn blend_bodies(from: Presence, to: Presence, fraction: f32) -> Presence {
    let mix = |from: f32, to: f32| from + (to - from) * fraction;
    let hands = [0, 1].map(|side| match (from.hands[side], to.hands[side]) {
        (Some(from), Some(to)) => Some(Hand {
            wrist: from.wrist.towards(to.wrist, fraction),
            curls: std::array::from_fn(|finger| mix(from.curls[finger], to.curls[finger])),
            pointing_at: from.pointing_at.map(|at| at.lerp(to.pointing_at.unwrap_or(at), fraction)),
        }),
        (from, _) => from,
    });
    let eye_height = mix(from.eye_height, to.eye_height);
    Presence { head: from.head.towards(to.head, fraction), hands, eye_height }
}
