//! The vertices of a round shape's template: the twin of `grid_vertex.glsl`.

use crate::geometry::Vertex;
use crate::geometry::interface::shared;
use glam::{Mat3, Vec2, Vec3};

shared! {
    pub(crate) fn declare;
    /// The least radius that derivatives are scaled by, so that a pole still has a tangent.
    pub(crate) const POLE: f32 = 1e-15;
    /// A join has fewer faces than this, so that their number can travel as a fraction of the rings'.
    pub(super) const JOIN_FACES: u32 = 64;
}

/// A place on a round grid, which travels in the fields of a [`Vertex`].
///
/// On the grid of a sweep, `around` is the column and the number of columns. On its caps, `u` is
/// the number of a triangle, and `rim` the row within that.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GridVertex {
    /// The cosine and sine of u turns. The last column repeats the first exactly.
    pub around: Vec2,
    pub u: f32,
    pub v: f32,
    pub ring: u32,
    pub rings: u32,
    /// How many of the rings each corner of the path may take.
    pub join_faces: u32,
    /// −1 on the first disc, 1 on the last, and 0 on the wall.
    pub cap: f32,
    /// The fraction of the radius, which is about 1 on the wall.
    pub rim: f32,
}

impl GridVertex {
    pub const WHITE: [u16; 4] = [u16::MAX; 4];

    pub(super) fn write(self) -> Vertex {
        let rings = self.rings as f32 + self.join_faces as f32 / JOIN_FACES as f32;
        Vertex {
            position: self.around.extend(self.v),
            normal: Vec3::new(self.ring as f32, rings, self.cap),
            uv: Vec2::new(self.u, self.rim),
            du: Vec3::ZERO,
            dv: Vec3::ZERO,
            color: Self::WHITE,
        }
    }

    pub fn read(vertex: &Vertex) -> Self {
        let Vertex { position, normal, uv, .. } = *vertex;
        let (ring, rings, cap) = (normal.x as u32, normal.y as u32, normal.z);
        let join_faces = ((normal.y - rings as f32) * JOIN_FACES as f32) as u32;
        let (around, v) = (position.truncate(), position.z);
        Self { around, u: uv.x, v, ring, rings, join_faces, cap, rim: uv.y }
    }

    /// Its place in segments, when each has the same whole number of rings and the spare ones
    /// gather at the end. So a corner keeps its ring on any grid that is fine enough. With fewer
    /// rings than segments, corners are skipped evenly.
    pub fn snapped(&self, segments: u32) -> f32 {
        if self.rings < segments {
            return (self.ring * segments / self.rings.max(1)) as f32;
        }
        let each = self.rings / segments;
        let segment = self.ring / each;
        (segment as f32 + (self.ring - segment * each) as f32 / each as f32).min(segments as f32)
    }

    /// t ÷ segments, which is exactly 1 at the end however a GPU divides.
    pub fn fraction(t: f32, segments: u32) -> f32 {
        if t >= segments as f32 { 1.0 } else { t / segments as f32 }
    }

    /// Its vertex on a disc that lies across the second column of `axes`.
    pub fn cap_vertex(&self, position: Vec3, axes: Mat3, radius: f32) -> Vertex {
        let width = 2.0 * radius.max(POLE);
        Vertex {
            position,
            normal: axes.y_axis * self.cap,
            uv: Vec2::new(self.around.y, -self.cap * self.around.x) * (self.rim / 2.0) + 0.5,
            du: axes.x_axis * width,
            dv: axes.z_axis * (-self.cap * width),
            color: Self::WHITE,
        }
    }
}
