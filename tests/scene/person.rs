//! A participant whose devices a test moves.

use crate::opened;
use lissom::app::{Frame, Participant};
use lissom::avatar::Pose;
use lissom::document::{Document, Object};
use lissom::glam::{Quat, Vec3};
use lissom::interact::{DeskInput, HandInput, HeadsetInput, Input, Pointer, desk_projection};
use lissom::net::{Door, Link, Setup};
use std::time::{Duration, Instant};

pub const BENCH: &str = r#"
[[object]]
name = "hose"
tube = { bezier = [[0, 1, -1], [0, 1.3, -1], [0.3, 1.5, -1], [0.6, 1.5, -1]] }
handles = true
sliders = [{ parameter = "radius", range = [0, 0.3], position = [0, 2, -1] }]

[[object]]
name = "brick"
box = { size = 0.2 }
position = [-0.6, 1.5, -1]
movable = true
"#;
pub const HOSE_END: Vec3 = Vec3::new(0.6, 1.5, -1.0);
pub const BRICK: Vec3 = Vec3::new(-0.6, 1.5, -1.0);
pub const LEFT: usize = 0;
pub const RIGHT: usize = 1;

pub struct Person {
    pub participant: Participant,
    pub input: Input,
    pub frame: Frame,
}

pub fn alone() -> Link {
    Link::alone(opened(BENCH).document, Default::default(), "Ada")
}

/// A host, and someone who has joined them over loopback.
pub fn pair() -> (Link, Link) {
    let setup = Setup::new(opened(BENCH).document, Default::default());
    let host = Link::host(setup, Door::at("127.0.0.1:0".parse().unwrap()), "Ada").unwrap();
    let invitation = host.invitation().unwrap();
    let guest = Link::join(&invitation.address, &invitation.code, "Ben", |_| {}).unwrap();
    (host, guest)
}

/// Runs everyone's frames until something holds.
pub fn until<const N: usize>(
    mut people: [&mut Person; N],
    holds: impl Fn(&[&mut Person; N]) -> bool,
) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds(&people) {
        assert!(Instant::now() < deadline, "it never happened");
        people.iter_mut().for_each(|person| person.step());
        std::thread::sleep(Duration::from_millis(2));
    }
}

impl Person {
    pub fn in_headset(link: Link) -> Self {
        let mut headset = HeadsetInput::default();
        headset.head = Some(Pose::new(Vec3::new(0.0, 1.6, 0.0), Quat::IDENTITY));
        let mut input = Input::default();
        input.headset = Some(headset);
        Self::new(link, input)
    }

    pub fn at_desk(link: Link) -> Self {
        let mut desk = DeskInput::default();
        desk.aspect = 1.5;
        let mut input = Input::default();
        input.desk = Some(desk);
        Self::new(link, input)
    }

    fn new(link: Link, input: Input) -> Self {
        let mut participant = Participant::new(link);
        let frame = participant.frame(&input);
        Self { participant, input, frame }
    }

    pub fn step(&mut self) {
        self.frame = self.participant.frame(&self.input);
    }

    pub fn headset(&mut self) -> &mut HeadsetInput {
        self.input.headset.as_mut().unwrap()
    }

    /// Changes a hand, and runs a frame.
    pub fn hand(&mut self, side: usize, change: impl FnOnce(&mut HandInput)) {
        change(self.headset().hands[side].get_or_insert_default());
        self.step();
    }

    /// Puts a hand at a point of the room, aiming along −Z.
    pub fn reach(&mut self, side: usize, point: Vec3) {
        let pose = self.frame.world_from_tracking.inverse() * Pose::new(point, Quat::IDENTITY);
        self.hand(side, |hand| (hand.grip, hand.aim, hand.wrist) = (pose, pose, pose));
    }

    pub fn squeeze(&mut self, side: usize, amount: f32) {
        self.hand(side, |hand| hand.squeeze = amount);
    }

    pub fn trigger(&mut self, side: usize, amount: f32) {
        self.hand(side, |hand| hand.trigger = amount);
    }

    /// Moves the pointer over points of the room, all within one frame.
    pub fn point(&mut self, samples: &[(Vec3, bool)]) {
        let pointer =
            |&(point, down)| Pointer::new(desk_projection(self.frame.desk_eye, 1.5, point), down);
        self.input.desk.as_mut().unwrap().pointer = samples.iter().map(pointer).collect();
        self.step();
        self.input.desk.as_mut().unwrap().pointer.drain(..samples.len() - 1);
    }

    pub fn document(&self) -> &Document {
        self.participant.link().document()
    }

    pub fn object(&self, name: &str) -> &Object {
        self.document().get(self.document().named(name).unwrap()).unwrap()
    }

    pub fn hose_end(&self) -> Vec3 {
        self.object("hose").shape.path().unwrap().points()[3].at
    }

    pub fn holders(&self) -> usize {
        self.participant.link().holders().count()
    }
}
