//! One bot: it looks about, waves, and now and then drags a handle.

use super::poses::Poses;
use lissom::avatar::{Hand, Pose, Presence, Side};
use lissom::document::{Document, Id, PersonId};
use lissom::geometry::{Bounds, Form, Handle, Source};
use lissom::glam::{EulerRot, Quat, Vec3};
use lissom::interact::{place_of, seat_pose};
use lissom::net::{Event, Hold, Link, Lock, Status};
use lissom::room::Act;
use std::{collections::HashSet, f32::consts::TAU, time::Duration};

/// How far a bot moves a handle, in metres.
const DRAG_AMPLITUDE: f32 = 0.05;
const ARM: f32 = 0.55;

#[derive(Default)]
pub struct Counts {
    pub grant_waits: Vec<Duration>,
    pub refusals: usize,
    pub reconnections: usize,
}

pub struct Bot {
    pub link: Link,
    random: fastrand::Rng,
    /// The bots share this many handles, which is too few for one each, so they contend.
    choices: usize,
    eye_height: f32,
    phase: f32,
    grab: Option<Grab>,
    /// When it next grabs or lets go.
    next_act: f32,
    /// From 0 at rest to 1 with its hand out.
    reach: f32,
    target: Vec3,
    pub poses: Poses,
    next_count: f32,
}

struct Grab {
    lock: Lock,
    handle: Handle,
    began: f32,
}

impl Bot {
    pub fn new(link: Link, number: u64, crowd: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(number);
        Self {
            link,
            choices: crowd.div_ceil(2),
            eye_height: 1.45 + 0.3 * random.f32(),
            phase: TAU * random.f32(),
            grab: None,
            next_act: 0.0,
            reach: 0.0,
            target: Vec3::ZERO,
            poses: Poses::default(),
            next_count: random.f32(),
            random,
        }
    }

    pub fn frame(&mut self, time: f32, bots: &HashSet<PersonId>, counts: &mut Counts) {
        self.link.pump();
        for event in self.link.events() {
            match event {
                Event::Granted(_) => counts.grant_waits.extend(self.link.grant_wait()),
                Event::Refused { .. } => counts.refusals += 1,
                Event::ConnectionBack => counts.reconnections += 1,
                _ => {}
            }
        }
        let wants = |grab: &Grab| matches!(self.link.hold(&grab.lock), Hold::Mine | Hold::Asking);
        match &self.grab {
            Some(grab) if time < self.next_act && wants(grab) => {
                let turn = 3.0 * (time - grab.began);
                let swing = Vec3::new(turn.sin(), turn.cos() - 1.0, 0.3 * turn.sin());
                self.target = grab.handle.position
                    + Quat::from_rotation_z(self.phase) * swing * DRAG_AMPLITUDE;
                if let Some(value) = grab.handle.track.value_at(self.target) {
                    self.link.drag(&grab.lock, &grab.lock.param, value);
                }
            }
            Some(_) => {
                self.release();
                self.next_act = time + 0.5 + 2.0 * self.random.f32();
            }
            None if time >= self.next_act => self.grab(time),
            None => {}
        }
        self.reach += (f32::from(self.grab.is_some()) - self.reach) * 0.25;
        self.link.publish(self.body(time));
        if time >= self.next_count {
            self.next_count += 1.0;
            self.count_poses(time, bots);
            self.answer();
        }
    }

    /// Sooner or later, so that a rehearsal shows a poll's chart grow.
    fn answer(&mut self) {
        let open = self
            .link
            .polls()
            .find(|(_, it)| !it.closed && !self.link.class().answers.contains_key(&it.question));
        if let Some((poll, count)) = open.map(|(id, poll)| (id, poll.options.len() as u8))
            && self.random.bool()
        {
            self.link.act(Act::Answer { poll, option: self.random.u8(..count) });
        }
    }

    /// Everyone starts with the same handle, so that even two bots contend.
    fn grab(&mut self, time: f32) {
        let choice = if self.next_act == 0.0 { 0 } else { self.random.usize(..self.choices) };
        self.next_act = time + 1.0 + self.random.f32();
        let all = handles(self.link.finished(), |id| self.link.can_grab(&Lock::new(id, "handles")));
        let mut handles: Vec<_> = all.take(choice + 1).collect();
        if !handles.is_empty() {
            let (id, handle) = handles.swap_remove(choice % handles.len());
            let lock = Lock::new(id, handle.param.clone());
            let handle = handle.transformed(&self.link.finished().world_from(id));
            // The wait for a grant is counted from the latest pump.
            self.link.pump();
            self.link.request(&lock);
            self.target = handle.position;
            self.grab = Some(Grab { lock, handle, began: time });
        }
    }

    pub fn release(&mut self) {
        if let Some(grab) = self.grab.take() {
            self.link.release(&grab.lock);
        }
    }

    fn body(&self, time: f32) -> Presence {
        let wave = |rate: f32, offset: f32| (rate * time + self.phase + offset).sin();
        let seat = seat_pose(place_of(&self.link));
        let eyes = Vec3::new(
            0.06 * wave(0.9, 0.0),
            self.eye_height + 0.01 * wave(1.7, 1.0),
            0.04 * wave(0.7, 2.0),
        );
        let look = Quat::from_euler(
            EulerRot::YXZ,
            0.4 * wave(0.6, 3.0),
            0.12 * wave(0.8, 4.0) - 0.15,
            0.0,
        );
        let hand = |side: Side| {
            let x = side.sign();
            let sway = Vec3::new(wave(1.3, x), wave(1.9, 2.0 * x), wave(1.1, 3.0 * x)) * 0.06;
            let turn = Quat::from_euler(EulerRot::YXZ, 0.3 * wave(1.2, x), 0.3 * wave(1.5, -x), -x);
            let mut wrist = seat * Pose::new(eyes + Vec3::new(0.22 * x, -0.55, -0.3) + sway, turn);
            let (reach, grabs) =
                (if side == Side::Right { self.reach } else { 0.0 }, self.grab.is_some());
            let shoulder = seat.point(eyes + Vec3::new(0.18 * x, -0.22, 0.08));
            let out = shoulder + (self.target - shoulder).clamp_length_max(ARM);
            wrist.position = wrist.position.lerp(out, reach);
            let pointing_at = (side == Side::Right && grabs).then_some(self.target);
            Some(Hand::at(wrist).curls([0.15 + 0.8 * reach; 5]).pointing_at(pointing_at))
        };
        Presence::new(seat * Pose::new(eyes, look), Side::BOTH.map(hand))
            .eye_height(self.eye_height)
    }

    /// Counts those from each other bot, and from each real person who has a body.
    pub fn count_poses(&mut self, time: f32, bots: &HashSet<PersonId>) {
        let is_there = !matches!(self.link.status(), Status::Ended(_));
        let senders = self.link.others().filter(|it| it.updates > 0 || bots.contains(&it.id));
        self.poses.read(time.into(), senders.filter(|_| is_there).map(|it| (it.id, it.updates)));
    }
}

/// Each in its object's space. A bot opens no model, and takes it to fill a cubic metre.
fn handles(
    document: &Document,
    is_free: impl Fn(Id) -> bool,
) -> impl Iterator<Item = (Id, Handle)> {
    document.objects().filter(move |(id, object)| object.handles && is_free(*id)).flat_map(
        |(id, object)| {
            let rest = match object.shape.generated() {
                Some(shape) => Form::new(Source::Generated(shape), &[], 0.0).rest_bounds(),
                None => Bounds::of([Vec3::new(-0.5, 0.0, -0.5), Vec3::new(0.5, 1.0, 0.5)]),
            };
            object.grabbable(rest).into_iter().map(move |handle| (id, handle))
        },
    )
}
