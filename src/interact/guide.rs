//! Takes a desk's camera to each step's viewpoint, and along with a teacher who leads.

use super::camera::{look_at, setback};
use crate::avatar::Pose;
use crate::document::{Camera, PersonId};
use crate::session::Link;
use glam::Vec3;

/// Seconds in which the camera covers two thirds of the way that is left.
const LAG: f32 = 0.18;

#[derive(Default)]
pub(super) struct Guide {
    /// Whether this person has gone their own way.
    has_left: bool,
    /// The step, its viewpoint and the leader, as of the last frame.
    seen: Option<(u32, Option<Camera>, Option<PersonId>)>,
    /// Whether the camera is where it was led, and not where this person has taken it.
    pub has_camera: bool,
}

impl Guide {
    /// Whether this person follows, if there is anything to follow.
    pub fn is_following(&self, link: &Link) -> Option<bool> {
        target(link).map(|_| !self.has_left)
    }

    pub fn follow(&mut self, follows: bool) {
        self.has_left = !follows;
        self.has_camera &= follows;
    }

    /// Where a camera at `eye` is to be after `elapsed` seconds, unless it stays.
    pub fn advance(&mut self, link: &Link, eye: Pose, aspect: f32, elapsed: f32) -> Option<Pose> {
        let now @ (.., leader) = (link.step(), step_view(link), leader(link));
        let before = self.seen.replace(now);
        // Someone who has left a leader's view is not fetched back by each step.
        if before != Some(now) && (leader.is_none() || before.is_none_or(|it| it.2 != leader)) {
            self.has_left = false;
        }
        let mut target = target(link).filter(|_| !self.has_left)?;
        // A step is laid out for a projector, and would run off both sides of a phone.
        if let Some(subject) = now.1.and_then(|view| view.look_at) {
            target.position -=
                target.forward() * setback(aspect, subject.distance(target.position));
        }
        self.has_camera = true;
        let (gap, turn) = (target.position - eye.position, target.forward() - eye.forward());
        if gap.length() < 1e-4 && turn.length() < 1e-4 {
            return None;
        }
        let is_near = gap.length() < 2e-3 && turn.length() < 2e-3;
        let share = if before.is_none() || is_near { 1.0 } else { 1.0 - (-elapsed / LAG).exp() };
        Some(Pose::new(
            eye.position + gap * share,
            eye.orientation.slerp(target.orientation, share),
        ))
    }
}

fn leader(link: &Link) -> Option<PersonId> {
    link.class().class.leader.filter(|leader| *leader != link.me())
}

fn step_view(link: &Link) -> Option<Camera> {
    link.document().settings().step_at(link.step())?.view
}

/// Upright, as a desk's camera is, however the leader's head tilts.
fn target(link: &Link) -> Option<Pose> {
    let leader = leader(link).and_then(|id| link.others().find(|it| it.id == id)?.presence);
    let led = leader.map(|it| (it.head.position, it.head.position + it.head.forward()));
    let of_step = |it: Camera| (it.eye, it.look_at.unwrap_or(it.eye + Vec3::NEG_Z));
    led.or(step_view(link).map(of_step)).map(|(eye, ahead)| look_at(eye, ahead))
}
