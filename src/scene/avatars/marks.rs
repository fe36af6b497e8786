//! What is drawn at the lesson: a teacher's pointer, and small hands with names in place of people.
//!
//! Sizes are angles at the viewer's eye, in radians, so that each is as plain from the back row.

use super::fade::Fade;
use super::fading::Fading;
use super::hand::HandPose;
use super::parts::{Finish, PARTS, Painter, placed, spanning};
use super::sightlines::half_extent;
use super::{Avatar, name_tag};
use crate::avatar::{Pose, Side};
use crate::geometry::Form;
use crate::scene::{DrawList, Item, Knobs, Line, Style, labels::billboard};
use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};
use hecs::World;
use std::{f32::consts::FRAC_PI_2, sync::Arc};

/// A pointer's ring has this radius in metres, as long as that looks between these two.
const RING_RADIUS: f32 = 0.06;
const RING_ANGLES: [f32; 2] = [0.02, 0.04];
const BEAM_ANGLE: f32 = 0.0016;
/// The brightest colour that is not white. Its black outline shows on a white slide.
const YELLOW: Vec3 = Vec3::new(1.0, 0.85, 0.0);

/// The height of a name's letters. All marks shrink together, to cover no more than a share of the
/// lesson, which is taken to fill at least so many steradians.
const EM: f32 = 0.024;
const LESSON_SHARE: f32 = 0.025;
const SMALLEST_LESSON: f32 = 0.06;
/// A small hand's length in ems, and its area in square ems. A real one is 0.17 m long.
const HAND_EMS: f32 = 2.6;
const HAND_AREA: f32 = 2.5;
/// From a handle towards the wrist of its small hand, on screen.
const ARMWARD: Vec2 = Vec2::new(0.6, -0.8);

/// A small hand and a name, at what someone holds or points at.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    place: Vec3,
    holds: bool,
    fade: Fade,
}

impl Mark {
    pub fn follow(&mut self, held: Option<Vec3>, pointed_at: Option<Vec3>, elapsed: f32) {
        if let Some(place) = held.or(pointed_at) {
            (self.place, self.holds) = (place, held.is_some());
        }
        let delay = if self.holds { 0.0 } else { 0.25 };
        self.fade.follow(held.or(pointed_at).is_some(), delay, elapsed);
    }

    /// It grows as it appears, which unlike blending keeps a class's hands in a few draws.
    fn draw(&self, avatar: &Avatar, eye: Vec3, em: f32, list: &mut DrawList) {
        let (em, distance) = (em * self.fade.opacity(), self.place.distance(eye));
        if em <= 0.0 || distance < 0.1 {
            return;
        }
        let name = half_extent(&avatar.name, em, None);
        let knob = Knobs::radius(distance).min(Knobs::LARGEST_HELD);
        let gap = if self.holds { 1.2 * knob / distance } else { 0.0 };
        // Curled fingers reach less far.
        let wrist = ARMWARD * (gap + em * HAND_EMS * if self.holds { 0.7 } else { 1.0 });
        let label = wrist + Vec2::new(name.x, -0.6 * name.y);
        let screen = Screen::before(self.place, eye, label.x + name.x);

        // Its back is to the viewer.
        let along = ARMWARD.extend(0.0);
        let turn = Quat::from_mat3(&Mat3::from_cols(Vec3::Z.cross(along), Vec3::Z, along));
        let wrist = Pose::new(screen.point(wrist), screen.pose.orientation * turn);
        let scale = em * screen.distance * HAND_EMS / 0.17;
        let hand_pose = if self.holds { HandPose::HOLDING } else { HandPose::POINTING };
        let mut painter = Painter::new(list, avatar.color, scale);
        hand_pose.draw(&mut painter, Side::Right, wrist, Finish::Marker, false);
        list.texts.push(name_tag(avatar, screen.point(label), em * screen.distance, 1.0));
    }
}

/// Adds everyone's marks, and the other teachers' pointers. `lesson` is its solid angle.
pub(super) fn draw(world: &World, eye: Vec3, lesson: f32, list: &mut DrawList) {
    let area_of = |(avatar, fading): (&Avatar, &Fading)| {
        let shown: f32 = fading.marks.iter().map(|mark| mark.fade.opacity().powi(2)).sum();
        shown * (HAND_AREA + 4.0 * half_extent(&avatar.name, 1.0, None).element_product())
    };
    let area: f32 = world.query::<(&Avatar, &Fading)>().iter().map(area_of).sum();
    let em = EM.min((LESSON_SHARE * lesson.max(SMALLEST_LESSON) / area).sqrt());
    for (avatar, fading) in &mut world.query::<(&Avatar, &Fading)>() {
        fading.marks.iter().for_each(|mark| mark.draw(avatar, eye, em, list));
        let pointers = avatar.skeleton.arms.into_iter().zip(avatar.targets());
        for (arm, spot) in pointers.filter(|_| avatar.teaches && !avatar.is_me) {
            let Some(spot) = spot else { continue };
            beam(arm.wrist.position.move_towards(spot, 0.17), spot, eye, list);
            ring(spot, eye, RING_RADIUS / spot.distance(eye), list);
        }
    }
}

/// The viewer's own pointer is always at its largest, since theirs is the view on the projector.
pub(super) fn own_pointer(spot: Vec3, eye: Vec3, list: &mut DrawList) {
    ring(spot, eye, RING_ANGLES[1], list);
}

/// A teacher's spot: a dot in a ring, which leaves what it marks in view.
fn ring(spot: Vec3, eye: Vec3, angle: f32, list: &mut DrawList) {
    let angle = angle.clamp(RING_ANGLES[0], RING_ANGLES[1]);
    let screen = Screen::before(spot, eye, 1.3 * angle);
    let radius = angle * screen.distance;
    let place = screen.pose.matrix()
        * Affine3A::from_rotation_x(FRAC_PI_2)
        * placed([radius, 0.1 * radius, radius], [0.0; 3]);
    let parts = [
        (&PARTS.pointer_outline, 1.0, -0.5, Vec3::ZERO),
        (&PARTS.ball, 0.24, -0.5, Vec3::ZERO),
        (&PARTS.pointer_ring, 1.0, 0.0, YELLOW),
        (&PARTS.ball, 0.16, 0.0, YELLOW),
    ];
    list.items.extend(parts.map(|(form, size, nearer, color)| Item {
        style: Style::Revealed,
        ..unlit(form, place * placed([size; 3], [0.0, nearer, 0.0]), color)
    }));
}

fn beam(from: Vec3, to: Vec3, eye: Vec3, list: &mut DrawList) {
    let radius = BEAM_ANGLE * to.distance(eye).min(6.0);
    list.items.push(unlit(&PARTS.beam, spanning([from, to], 1.0, radius), YELLOW));
    list.lines.push(Line::new([from, to], YELLOW.extend(1.0)));
}

fn unlit(form: &Arc<Form>, place: Affine3A, color: Vec3) -> Item {
    let item = Item::new(form.clone(), place, PARTS.unlit.clone());
    Item { tint: color.extend(1.0), casts_shadow: false, ..item }
}

/// An upright plane that faces the eye, on the line of sight to a point.
struct Screen {
    pose: Pose,
    distance: f32,
}

impl Screen {
    /// It is near enough that, out to an angle of `reach`, no surface through the point cuts it
    /// unless it is seen almost edge on.
    fn before(point: Vec3, eye: Vec3, reach: f32) -> Self {
        let back = (eye - point).normalize_or(Vec3::Z);
        let distance = (point.distance(eye) / (1.0 + 2.0 * reach)).max(1e-3);
        Self { pose: Pose::new(eye - back * distance, billboard(back)), distance }
    }

    fn point(&self, angles: Vec2) -> Vec3 {
        self.pose.point((angles * self.distance).extend(0.0))
    }
}
