//! An entity for each person, posed by inverse kinematics.

use super::surfaces::rebuild;
use super::{Audience, DrawList, Item, Text};
use crate::avatar::{Body, Presence, Skeleton};
use crate::document::{Appearance, Color, PersonId};
use crate::geometry::{Form, Path, Source, Sphere, Tube};
use glam::{Affine3A, Vec3};
use hecs::{Entity, World};
use std::sync::Arc;

/// Someone to show this frame.
#[derive(Clone, Copy, Debug)]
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

/// The colour of the person in a seat. Neighbours are far apart in hue.
pub fn color_of_seat(seat: u32) -> Color {
    let hue = 0.58 + 0.381_966 * f64::from(seat);
    let channel = |offset: f64| (std::f64::consts::TAU * (hue - offset)).cos() as f32;
    Color::from_srgb(0.6 + 0.35 * Vec3::new(channel(0.0), channel(1.0 / 3.0), channel(2.0 / 3.0)))
}

struct Avatar {
    id: PersonId,
    name: Arc<str>,
    is_me: bool,
    seen: bool,
    body: Body,
    skeleton: Skeleton,
    look: Arc<Appearance>,
    head: Arc<Form>,
    bones: [Arc<Form>; 5],
}

pub(super) fn seat<'a>(world: &mut World, guests: impl Iterator<Item = Guest<'a>>, elapsed: f32) {
    for guest in guests {
        if !world.query_mut::<&Avatar>().into_iter().any(|avatar| avatar.id == guest.id) {
            world.spawn((Avatar::new(&guest),));
        }
        for avatar in world.query_mut::<&mut Avatar>().into_iter().filter(|a| a.id == guest.id) {
            avatar.pose(&guest, elapsed);
        }
    }
    let avatars = world.query_mut::<(Entity, &mut Avatar)>().into_iter();
    let gone: Vec<_> =
        avatars.filter_map(|(e, a)| (!std::mem::take(&mut a.seen)).then_some(e)).collect();
    gone.into_iter().for_each(|entity| _ = world.despawn(entity));
}

impl Avatar {
    fn new(guest: &Guest<'_>) -> Self {
        let mut body = Body::new();
        let color = guest.color.linear().extend(1.0);
        Self {
            id: guest.id,
            name: guest.name.into(),
            is_me: guest.is_me,
            seen: true,
            skeleton: body.solve(&guest.presence, 0.0),
            body,
            look: Arc::new(Appearance { color, ..Default::default() }),
            head: Arc::new(Form::new(Source::Generated(&Sphere::default().radius(0.11)), &[], 0.0)),
            bones: Default::default(),
        }
    }

    fn pose(&mut self, guest: &Guest<'_>, elapsed: f32) {
        self.seen = true;
        self.skeleton = self.body.solve(&guest.presence, elapsed);
        let Skeleton { chest, hips, arms: [left, right], .. } = self.skeleton;
        let bones = [
            (hips, chest.position, 0.13),
            (left.shoulder, left.elbow, 0.04),
            (left.elbow, left.wrist.position, 0.03),
            (right.shoulder, right.elbow, 0.04),
            (right.elbow, right.wrist.position, 0.03),
        ];
        for (form, (from, to, radius)) in self.bones.iter_mut().zip(bones) {
            let tube = Tube::along(Path::straight(from, to)).radius(radius);
            rebuild(form, Source::Generated(&tube), &[], 0.0);
        }
    }
}

pub(super) fn draw(world: &World, list: &mut DrawList) {
    for avatar in &mut world.query::<&Avatar>() {
        let item = |form: &Arc<Form>, place| Item::new(form.clone(), place, avatar.look.clone());
        let audience = if avatar.is_me { Audience::Onlookers } else { Audience::Everyone };
        let head = avatar.skeleton.head;
        list.items.extend(avatar.bones.iter().map(|bone| item(bone, Affine3A::IDENTITY)));
        list.items.push(Item { audience, ..item(&avatar.head, head.matrix()) });
        let tag = Text::new(avatar.name.clone(), head.position + 0.25 * Vec3::Y, 0.06);
        list.texts.push(Text { audience, ..tag });
    }
}
