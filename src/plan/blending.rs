//! Puts see-through surfaces in order, from far to near.
//!
//! Each is sorted by its centre, with its far side first. The two sides of one that holds others
//! are then moved apart until all those come between, which is right for convex shapes.

use super::batches::Key;
use super::chunks::{Chunks, SurfaceId};
use super::instance::Instance;
use super::pipeline::{Faces, PipelineKey};
use crate::geometry::{Bounds, Corners};
use crate::scene::Item;
use glam::{Affine3A, Vec3A};

/// Only so many of the largest surfaces are looked into, which keeps the work linear.
const CONTAINERS: usize = 24;

/// One side of something see-through, which must be drawn after all that is behind it.
pub(super) struct Blended {
    pub distance: f32,
    pub key: Key,
    pub id: SurfaceId,
    pub instance: Instance,
}

struct Surface {
    center: Vec3A,
    /// The diagonal of its box.
    size: f32,
    /// The distances that its back and its front are sorted by.
    sides: [f32; 2],
    whole: Blended,
}

/// Keeps its memory from frame to frame.
#[derive(Default)]
pub(super) struct Blending {
    surfaces: Vec<Surface>,
    pub far_to_near: Vec<Blended>,
}

impl Blending {
    pub fn add(
        &mut self,
        chunks: Chunks,
        eye: Vec3A,
        (key, id, instance): (Key, SurfaceId, Instance),
    ) {
        let (item, drawable, _) = chunks.get(id.chunk).get(id.index);
        let (own, map) = volume(item, drawable.bounds);
        let center = map.transform_point3a(own.center().into());
        let (distance, edges) =
            (center.distance(eye), map.matrix3 * glam::Mat3A::from_diagonal(own.size()));
        let size = Vec3A::new(edges.x_axis.length(), edges.y_axis.length(), edges.z_axis.length())
            .length();
        let whole = Blended { distance, key, id, instance };
        self.surfaces.push(Surface { center, size, sides: [distance; 2], whole });
    }

    pub fn sort(&mut self, chunks: Chunks) {
        let by_size =
            |a: &Surface, b: &Surface| a.size.total_cmp(&b.size).then(a.whole.id.cmp(&b.whole.id));
        let first = self.surfaces.len().saturating_sub(CONTAINERS);
        if first > 0 {
            self.surfaces.select_nth_unstable_by(first, by_size);
        }
        self.surfaces[first..].sort_unstable_by(by_size);
        for place in first..self.surfaces.len() {
            let (smaller, [outer, ..]) = self.surfaces.split_at_mut(place) else { break };
            let (item, drawable, _) = chunks.get(outer.whole.id.chunk).get(outer.whole.id.index);
            let (own, map) = volume(item, drawable.bounds);
            let (Corners { min, max }, inward) = (own.into(), map.inverse());
            for inner in smaller.iter().filter(|inner| inner.size < outer.size) {
                let at = inward.transform_point3a(inner.center);
                if (at.cmpgt(min) & at.cmplt(max)).all() {
                    let ([back, front], [its_back, its_front]) = (outer.sides, inner.sides);
                    outer.sides = [back.max(its_back.next_up()), front.min(its_front.next_down())];
                }
            }
        }

        self.far_to_near.clear();
        for Surface { sides, whole, .. } in self.surfaces.drain(..) {
            let shown = usize::from(whole.key.pipeline.faces != Faces::Both);
            for (faces, distance) in [Faces::Back, Faces::Front].into_iter().zip(sides).skip(shown)
            {
                let key =
                    Key { pipeline: PipelineKey { faces, ..whole.key.pipeline }, ..whole.key };
                self.far_to_near.push(Blended { distance, key, ..whole });
            }
        }
        self.far_to_near.sort_unstable_by(|a, b| {
            let order = |it: &Blended| (it.id, it.key.pipeline.faces);
            b.distance.total_cmp(&a.distance).then(order(a).cmp(&order(b)))
        });
    }
}

/// The tightest box that is known, and its map into the world. Spawned shapes share a blank form.
fn volume(item: &Item, in_world: Corners) -> (Bounds, Affine3A) {
    let part = item.model_part();
    let of_part = part.map(|part| item.form.bounds_of_part(part.own_bounds, &part.joint_bounds));
    match of_part.unwrap_or(item.form.bounds()) {
        own if own.is_empty() => (in_world.into(), Affine3A::IDENTITY),
        own => (own, item.world_from_object),
    }
}
