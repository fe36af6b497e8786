//! The mark on the object whose parameters someone is looking at.

use super::components::{Hidden, Placed};
use super::surfaces::Surface;
use super::{DrawList, Line};
use crate::geometry::Bounds;
use glam::{BVec3, Vec3, Vec4};
use hecs::{Entity, World};

const COLOR: Vec4 = Vec4::new(1.0, 0.58, 0.13, 1.0);
/// Around an object that has no surface, such as a label.
const LEAST_REACH: Vec3 = Vec3::splat(0.04);
/// The share of each edge that is drawn at each of its ends.
const STUB: f32 = 0.2;

pub(super) fn draw(world: &World, entity: Entity, list: &mut DrawList) {
    let mut query = world.query_one::<(&Placed, &Surface)>(entity).without::<&Hidden>();
    let Ok((Placed(place), surface)) = query.get() else { return };
    let around = surface.bounds().unwrap_or(Bounds::of([-LEAST_REACH, LEAST_REACH]));
    for index in 0..8 {
        let high = BVec3::new(index & 1 > 0, index & 2 > 0, index & 4 > 0);
        let corner = Vec3::select(high, around.max, around.min);
        let inward = 2.0 * STUB * (around.center() - corner);
        list.lines.extend(Vec3::AXES.map(|axis| Line {
            ends: [corner, corner + axis * inward].map(|end| place.transform_point3(end)),
            color: COLOR,
            revealed: true,
        }));
    }
}
