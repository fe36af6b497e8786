//! An entity for each person, posed by inverse kinematics and drawn as a small robot.
#![cfg_attr(not(feature = "core"), allow(dead_code, reason = "only a client has a viewer"))]

mod fade;
mod fading;
mod figure;
mod hand;
mod head;
mod marks;
mod parts;
mod sightlines;

#[cfg(feature = "core")]
pub(crate) use fading::Viewer;

use super::{Audience, DrawList, Text};
use crate::avatar::{Body, Presence, Side, Skeleton};
use crate::document::{Color, PersonId};
use fading::Fading;
use glam::{Vec3, Vec4};
use hand::HandPose;
use head::Eyes;
use hecs::{Entity, World};
use parts::{Finish, Painter};
use std::sync::Arc;

/// The height of the letters above a head, in metres.
const TAG_SIZE: f32 = 0.065;

/// Someone to show this frame.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Guest<'a> {
    /// Who they are.
    pub id: PersonId,
    /// For their name tag.
    pub name: &'a str,
    /// Their colour.
    pub color: Color,
    /// Their head and hands.
    pub presence: Presence,
    /// Whether they are the viewer, who sees their own arms but not their own head.
    pub is_me: bool,
    pub(crate) teaches: bool,
}

impl<'a> Guest<'a> {
    /// Someone other than the viewer.
    pub fn new(id: PersonId, name: &'a str, color: Color, presence: Presence) -> Self {
        Self { id, name, color, presence, is_me: false, teaches: false }
    }
}

/// The colour of the person in a seat. Twelve hues come plain, then pale, then deep.
pub fn color_of_seat(seat: u32) -> Color {
    const HUES: [u32; 12] = [
        0x2f7fe8, 0xf5821f, 0x22b06b, 0xe8458b, 0xf2c014, 0x8659e0, //
        0x14b4c4, 0xe23d35, 0x8cc63a, 0xc653d4, 0xb07a48, 0x4d55c7,
    ];
    let plain = Color::hex(HUES[seat as usize % HUES.len()]).srgb();
    Color::from_srgb([plain, plain.lerp(Vec3::ONE, 0.45), 0.62 * plain][seat as usize / 12 % 3])
}

struct Avatar {
    id: PersonId,
    name: Arc<str>,
    /// Linear.
    color: Vec3,
    is_me: bool,
    teaches: bool,
    seen: bool,
    /// The seconds since they were last posed.
    elapsed: f32,
    body: Body,
    skeleton: Skeleton,
    eyes: Eyes,
    hand_poses: [HandPose; 2],
}

pub(super) fn seat<'a>(world: &mut World, guests: impl Iterator<Item = Guest<'a>>, elapsed: f32) {
    // NaN, too, becomes no time at all.
    let elapsed = if elapsed > 0.0 { elapsed.min(1e3) } else { 0.0 };
    for guest in guests {
        match world.query_mut::<&mut Avatar>().into_iter().find(|avatar| avatar.id == guest.id) {
            Some(avatar) => avatar.pose(&guest, elapsed),
            None => _ = world.spawn((Avatar::new(&guest), Fading::default())),
        }
    }
    let avatars = world.query_mut::<(Entity, &mut Avatar)>().into_iter();
    let gone: Vec<_> =
        avatars.filter_map(|(e, a)| (!std::mem::take(&mut a.seen)).then_some(e)).collect();
    gone.into_iter().for_each(|entity| _ = world.despawn(entity));
}

pub(super) fn draw(world: &World, list: &mut DrawList) {
    for (avatar, fading) in &mut world.query::<(&Avatar, &Fading)>() {
        avatar.draw(fading, list);
    }
}

fn name_tag(Avatar { name, color, .. }: &Avatar, position: Vec3, size: f32, opacity: f32) -> Text {
    // As dark as white letters need, whatever the colour.
    let plate = color * (0.14 / color.dot(Vec3::new(0.21, 0.72, 0.07))).min(1.0);
    let tag = Text::new(name.clone(), position, size);
    Text { color: Vec4::ONE.with_w(opacity), plate: plate.extend(opacity), ..tag }
}

impl Avatar {
    fn new(guest: &Guest<'_>) -> Self {
        let mut body = Body::new();
        let mut avatar = Self {
            id: guest.id,
            name: guest.name.into(),
            color: Vec3::ZERO,
            is_me: guest.is_me,
            teaches: guest.teaches,
            seen: true,
            elapsed: 0.0,
            skeleton: body.solve(&guest.presence, 0.0),
            body,
            eyes: Eyes::new(guest.name),
            hand_poses: [HandPose::AT_EASE; 2],
        };
        // A first frame shows their fingers, eyes and fading as they are, not on the way there.
        avatar.express(guest, 1.0);
        avatar
    }

    fn pose(&mut self, guest: &Guest<'_>, elapsed: f32) {
        self.skeleton = self.body.solve(&guest.presence, elapsed);
        self.eyes.blink(elapsed);
        self.express(guest, elapsed);
    }

    fn express(&mut self, guest: &Guest<'_>, elapsed: f32) {
        if *self.name != *guest.name {
            self.name = guest.name.into();
        }
        (self.color, self.is_me, self.seen) = (guest.color.linear(), guest.is_me, true);
        (self.teaches, self.elapsed) = (guest.teaches, elapsed);
        for (hand_pose, hand) in self.hand_poses.iter_mut().zip(guest.presence.hands) {
            hand_pose.follow(hand, elapsed);
        }
        let [left, right] = self.targets();
        self.eyes.follow(self.skeleton.head, right.or(left), elapsed);
    }

    /// What each hand points at.
    fn targets(&self) -> [Option<Vec3>; 2] {
        self.hand_poses.map(|hand_pose| hand_pose.target)
    }

    fn tag_position(&self) -> Vec3 {
        let scale = self.skeleton.proportions.scale();
        self.skeleton.head.point(head::CENTER * scale) + Vec3::Y * (0.13 * scale + 0.08)
    }

    fn draw(&self, fading: &Fading, list: &mut DrawList) {
        let Skeleton { head, proportions, arms, .. } = self.skeleton;
        let mut painter = Painter::new(list, self.color, proportions.scale());
        let body = fading.body.opacity();
        painter.faded(body, |it| figure::torso(it, &self.skeleton));
        for ((side, arm), hand_pose) in Side::BOTH.into_iter().zip(arms).zip(self.hand_poses) {
            let (wrist, hand) = (figure::wrist(arm), fading.hands[side as usize].opacity());
            let raised = fading.arms[side as usize].opacity();
            painter.faded(raised, |it| figure::arm(it, arm));
            painter.faded(hand, |it| hand_pose.draw(it, side, wrist, Finish::Shell, self.is_me));
            painter.faded(hand * fading.rays.opacity(), |it| hand_pose.draw_ray(it, side, wrist));
            // An arm that is in the way gives way to one at the side.
            let arm = figure::lowered(&self.skeleton, side);
            painter.faded(body - raised, |it| figure::arm(it, arm));
            let glove =
                |it: &mut _| HandPose::AT_EASE.draw(it, side, arm.wrist, Finish::Shell, false);
            painter.faded(body - hand, glove);
        }

        let audience = if self.is_me { Audience::Onlookers } else { Audience::Everyone };
        painter.audience = audience;
        painter.faded(body, |it| {
            figure::neck(it, &self.skeleton);
            head::draw(it, head, &self.eyes);
        });
        if fading.tag.opacity() > 0.0 {
            let tag = name_tag(self, self.tag_position(), TAG_SIZE, fading.tag.opacity());
            list.texts.push(Text { audience, ..tag });
        }
    }
}
