//! One scripted person.

use super::{Simulation, frames_in};
use crate::avatar::{Pose, Proportions, Side};
use crate::client::{Client, Frame, Tick};
use crate::interact::{Command, DeskInput, HandInput, HeadsetInput, Input, KeyCode, Pointer};
use crate::interact::{desk_projection, look_at};
use crate::parameter::Data;
use crate::scene::Scene;
use glam::{Quat, Vec2, Vec3};
use std::time::Duration;

const ASPECT: f32 = 16.0 / 9.0;
/// Where the right hand is while it points, from the eyes.
const POINTING_HAND: Vec3 = Vec3::new(0.15, -0.25, -0.2);

/// Something to point at or reach for: a point in the room, or the name of an object.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Target<'a> {
    /// In room space.
    Point(Vec3),
    /// The middle of a shared or spawned object as it is now, or of a widget's first part.
    Object(&'a str),
}

impl From<Vec3> for Target<'_> {
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}

impl From<[f32; 3]> for Target<'_> {
    fn from(point: [f32; 3]) -> Self {
        Self::Point(point.into())
    }
}

impl<'a> From<&'a str> for Target<'a> {
    fn from(name: &'a str) -> Self {
        Self::Object(name)
    }
}

pub(super) struct Seated {
    pub client: Client,
    input: Input,
    frame: Frame,
    /// The hand that acts.
    side: Side,
    /// Where that hand is, or what it points at, and whether it is there.
    spot: (Vec3, bool),
}

impl Seated {
    pub fn new(mut client: Client, now: Duration) -> Self {
        let desk =
            DeskInput { aspect: ASPECT, pointer: vec![Pointer::default()], ..Default::default() };
        let input = Input { desk: Some(desk), headset: None };
        let frame = client.step(now, &input);
        Self { client, input, frame, side: Side::Right, spot: (Vec3::NEG_Z, false) }
    }

    pub fn step(&mut self, now: Duration) {
        self.frame = self.client.step(now, &self.input);
    }

    fn hand(&mut self) -> Option<&mut HandInput> {
        Some(self.input.headset.as_mut()?.hands[self.side as usize].get_or_insert_default())
    }

    fn mouse(&mut self) -> Option<&mut Pointer> {
        self.input.desk.as_mut()?.pointer.last_mut()
    }

    #[track_caller]
    fn place(&mut self, spot @ (point, is_there): (Vec3, bool)) {
        self.spot = spot;
        let (eye, tracking_from_world) =
            (self.frame.desk_eye, self.frame.world_from_tracking.inverse());
        let head = self.input.headset.and_then(|headset| headset.head).unwrap_or_default();
        let from = head.point(POINTING_HAND.with_x(self.side.sign() * POINTING_HAND.x));
        if let Some(hand) = self.hand() {
            let point = tracking_from_world.point(point);
            let pose =
                if is_there { Pose::new(point, Quat::IDENTITY) } else { look_at(from, point) };
            (hand.grip, hand.aim, hand.wrist) = (pose, pose, pose);
        } else if let Some(mouse) = self.mouse() {
            mouse.at = desk_projection(eye, ASPECT, point);
            assert!(mouse.at.is_some(), "{point} is behind this person; turn them with `look_at`");
        }
    }
}

/// One person in a [`Simulation`]. Each act runs everyone's frames until the host's systems have
/// heard of it and their answer is back, and gives the same person for the next act.
///
/// An act panics if it names something that is not there, which fails the test.
pub struct Actor<'a> {
    pub(super) simulation: &'a mut Simulation,
    pub(super) index: usize,
}

impl Actor<'_> {
    /// Stands them in a headset, with a controller in each hand that they use.
    pub fn wear_headset(&mut self) -> &mut Self {
        let head = Pose::new(Vec3::Y * Proportions::USUAL_EYE_HEIGHT, Quat::IDENTITY);
        self.input().headset = Some(HeadsetInput { head: Some(head), ..Default::default() });
        self.settle()
    }

    /// Makes the acts that follow with this hand. The other stays as it is.
    pub fn use_hand(&mut self, side: Side) -> &mut Self {
        self.seated().side = side;
        self
    }

    /// Turns their head towards something, and puts their eyes at a point.
    #[track_caller]
    pub fn look_at<'t>(
        &mut self,
        target: impl Into<Target<'t>>,
        from: impl Into<Vec3>,
    ) -> &mut Self {
        let (target, from) = (self.locate(target.into()), from.into());
        let tracking_from_world = self.frame().world_from_tracking.inverse();
        match &mut self.input().headset {
            Some(headset) => headset.head = Some(tracking_from_world * look_at(from, target)),
            None => self.tick().move_to(from - Vec3::Y * Proportions::USUAL_EYE_HEIGHT, target),
        }
        self.settle()
    }

    /// Aims their hand or their mouse at something.
    #[track_caller]
    pub fn point_at<'t>(&mut self, target: impl Into<Target<'t>>) -> &mut Self {
        let point = self.locate(target.into());
        self.seated().place((point, false));
        self.settle()
    }

    /// Puts their hand on something. A mouse can only point at it.
    #[track_caller]
    pub fn reach<'t>(&mut self, target: impl Into<Target<'t>>) -> &mut Self {
        let point = self.locate(target.into());
        self.seated().place((point, true));
        self.settle()
    }

    /// Moves on from the last [`point_at`](Self::point_at) or [`reach`](Self::reach), in a straight
    /// line at a steady speed. The next act begins at once, so a release after it is a throw.
    #[track_caller]
    pub fn sweep_to<'t>(&mut self, target: impl Into<Target<'t>>, seconds: f32) -> &mut Self {
        let (to, (from, is_there)) = (self.locate(target.into()), self.seated().spot);
        let frames = frames_in(seconds).max(1);
        for frame in 1..=frames {
            self.seated().place((from.lerp(to, frame as f32 / frames as f32), is_there));
            if frame < frames {
                self.simulation.step();
            }
        }
        self
    }

    /// Presses the trigger, or the mouse button.
    pub fn press(&mut self) -> &mut Self {
        self.trigger(true)
    }

    /// Lets that button go.
    pub fn release(&mut self) -> &mut Self {
        self.trigger(false)
    }

    /// Points at something, and presses and releases.
    #[track_caller]
    pub fn click<'t>(&mut self, target: impl Into<Target<'t>>) -> &mut Self {
        self.point_at(target).press().release()
    }

    /// Clicks where a widget takes this value: on an option of a choice, or along a slider.
    #[track_caller]
    pub fn choose(&mut self, widget: &str, value: impl Into<Data>) -> &mut Self {
        let (entity, value) = (self.entity(widget), value.into());
        let mut found = None;
        self.scene().each_control(|control| {
            found = found.or(control.point_for(&value).filter(|_| control.entity == entity));
        });
        self.click(found.unwrap_or_else(|| panic!("no click on `{widget}` makes it `{value}`")))
    }

    /// Holds a key down, or lets it go.
    pub fn key(&mut self, key: impl Into<KeyCode>, down: bool) -> &mut Self {
        self.input().desk.get_or_insert_default().keys.set(key, down);
        self.settle()
    }

    /// Does what a key or a button of the panel would, such as [`Command::Undo`].
    pub fn command(&mut self, command: impl Into<Command>) -> &mut Self {
        self.seated().client.command(command.into());
        self.settle()
    }

    /// Leaves the room. If the host does, their systems stop and the room stays, as a server's does.
    pub fn leave(&mut self) {
        _ = self.seated().client.link_mut().close();
        self.settle();
    }

    /// Their devices as the next frame will read them, for whatever has no act above.
    pub fn input(&mut self) -> &mut Input {
        &mut self.seated().input
    }

    /// What their systems were given in the last frame, to read values or to edit with.
    pub fn tick(&mut self) -> Tick<'_> {
        let Seated { client, input, .. } = self.seated();
        client.tick(client.link().time(), Simulation::FRAME.as_secs_f32(), input)
    }

    /// Their world, to read or to [take a picture of](crate::app::Still).
    pub fn scene(&self) -> &Scene {
        self.simulation.people[self.index].client.scene()
    }

    /// What their devices were last told to show and do.
    pub fn frame(&self) -> &Frame {
        &self.simulation.people[self.index].frame
    }

    /// What they see, as the JSON that `--report` writes.
    #[doc(hidden)]
    pub fn report(&self) -> String {
        let Seated { client, input, .. } = &self.simulation.people[self.index];
        client.report(input)
    }

    fn trigger(&mut self, down: bool) -> &mut Self {
        if let Some(hand) = self.seated().hand() {
            hand.trigger = down.into();
        } else if let Some(mouse) = self.seated().mouse() {
            mouse.down = down;
        }
        self.settle()
    }

    #[track_caller]
    fn entity(&self, name: &str) -> hecs::Entity {
        self.scene().named(name).unwrap_or_else(|| panic!("no object is called `{name}`"))
    }

    #[track_caller]
    fn locate(&self, target: Target) -> Vec3 {
        match target {
            Target::Point(point) => point,
            Target::Object(name) => {
                let (scene, entity, mut part) = (self.scene(), self.entity(name), None);
                scene.each_control(|control| {
                    part = part.or((control.entity == entity).then(|| control.point(Vec2::ZERO)));
                });
                part.filter(|_| scene.is_widget(entity)).unwrap_or_else(|| scene.middle(entity))
            }
        }
    }

    fn seated(&mut self) -> &mut Seated {
        &mut self.simulation.people[self.index]
    }

    fn settle(&mut self) -> &mut Self {
        self.simulation.settle();
        self
    }
}
