//! An entity for each person, posed by inverse kinematics and drawn as a small robot.

mod figure;
mod hand;
mod head;
mod parts;

use super::{Audience, DrawList, Text};
use crate::avatar::{Body, Presence, Side, Skeleton};
use crate::document::{Color, PersonId};
use glam::Vec3;
use hand::Gesture;
use head::Eyes;
use hecs::{Entity, World};
use parts::Painter;
use std::sync::Arc;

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
}

impl<'a> Guest<'a> {
    /// Someone other than the viewer.
    pub fn new(id: PersonId, name: &'a str, color: Color, presence: Presence) -> Self {
        Self { id, name, color, presence, is_me: false }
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
    seen: bool,
    body: Body,
    skeleton: Skeleton,
    eyes: Eyes,
    gestures: [Gesture; 2],
}

pub(super) fn seat<'a>(world: &mut World, guests: impl Iterator<Item = Guest<'a>>, elapsed: f32) {
    // NaN, too, becomes no time at all.
    let elapsed = if elapsed > 0.0 { elapsed.min(1e3) } else { 0.0 };
    for guest in guests {
        match world.query_mut::<&mut Avatar>().into_iter().find(|avatar| avatar.id == guest.id) {
            Some(avatar) => avatar.pose(&guest, elapsed),
            None => _ = world.spawn((Avatar::new(&guest),)),
        }
    }
    let avatars = world.query_mut::<(Entity, &mut Avatar)>().into_iter();
    let gone: Vec<_> =
        avatars.filter_map(|(e, a)| (!std::mem::take(&mut a.seen)).then_some(e)).collect();
    gone.into_iter().for_each(|entity| _ = world.despawn(entity));
}

pub(super) fn draw(world: &World, list: &mut DrawList) {
    for avatar in &mut world.query::<&Avatar>() {
        avatar.draw(list);
    }
}

impl Avatar {
    fn new(guest: &Guest<'_>) -> Self {
        let mut body = Body::new();
        let mut avatar = Self {
            id: guest.id,
            name: guest.name.into(),
            color: Vec3::ZERO,
            is_me: guest.is_me,
            seen: true,
            skeleton: body.solve(&guest.presence, 0.0),
            body,
            eyes: Eyes::new(guest.name),
            gestures: [Gesture::AT_EASE; 2],
        };
        // A first frame shows their fingers and eyes as they are, not on the way there.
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
        for (gesture, hand) in self.gestures.iter_mut().zip(guest.presence.hands) {
            gesture.follow(hand, elapsed);
        }
        let [left, right] = self.gestures.map(|gesture| gesture.target);
        self.eyes.follow(self.skeleton.head, right.or(left), elapsed);
    }

    fn draw(&self, list: &mut DrawList) {
        let Skeleton { head, proportions, arms, .. } = self.skeleton;
        let (color, scale) = (self.color, proportions.scale());
        let mut painter = Painter { list, color, scale, audience: Audience::Everyone };
        figure::torso(&mut painter, &self.skeleton);
        for ((side, arm), gesture) in Side::BOTH.into_iter().zip(arms).zip(self.gestures) {
            let wrist = figure::arm(&mut painter, arm);
            gesture.draw(&mut painter, side, wrist, self.is_me);
        }

        let audience = if self.is_me { Audience::Onlookers } else { Audience::Everyone };
        painter.audience = audience;
        figure::neck(&mut painter, &self.skeleton);
        head::draw(&mut painter, head, &self.eyes);

        let above = head.point(head::CENTER * scale) + Vec3::Y * (0.13 * scale + 0.08);
        // As dark as white letters need, whatever the colour.
        let plate = color * (0.14 / color.dot(Vec3::new(0.21, 0.72, 0.07))).min(1.0);
        let tag = Text::new(self.name.clone(), above, 0.065);
        list.texts.push(Text { audience, plate: plate.extend(1.0), ..tag });
    }
}
