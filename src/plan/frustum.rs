//! What falls within the view of one or two eyes.

use super::Eye;
use crate::geometry::Corners;
use glam::{Mat4, UVec2, Vec3, Vec3A, Vec4};

/// For each eye, the x, y, z and w of its four side planes.
pub(super) struct Sides([[Vec4; 4]; 2]);

impl Sides {
    /// Whether some of a box may lie within those of either eye.
    #[inline(always)]
    pub fn hold_some_of(&self, bounds: Corners) -> bool {
        self.0.iter().any(|sides| farthest_in(sides, bounds).cmpge(Vec4::ZERO).all())
    }

    /// Those that hold whatever would enter these if it were dragged for ever along a direction.
    pub fn swept(&self, along: Vec3) -> Self {
        Self(self.0.map(|[x, y, z, w]| {
            let entering = (x * along.x + y * along.y + z * along.z).cmpgt(Vec4::ZERO);
            [x, y, z, Vec4::select(entering, Vec4::INFINITY, w)]
        }))
    }
}

/// What one or two eyes see between them.
pub(super) struct Frustum {
    /// Between the eyes.
    pub position: Vec3,
    /// The width of a pixel that is straight ahead, one metre away.
    pub pixel_angle: f32,
    pub sides: Sides,
    /// For each eye, the map to (x, y, 0, w), where whole x ÷ w and y ÷ w are the lines of samples.
    samples_from_world: [Mat4; 2],
    /// Nothing wider than this, one metre away, is likely to fit between two such lines. It is
    /// zero on a GPU whose samples may lie elsewhere.
    gap_angle: f32,
}

impl Frustum {
    pub fn new(eyes: [Eye; 2], size: UVec2, multisample: bool, standard_samples: bool) -> Self {
        // The standard four samples of a pixel lie on four evenly spaced lines each way.
        let half = size.as_vec2() * if multisample { 2.0 } else { 0.5 };
        let samples_from_clip = Mat4::from_cols(
            Vec4::X * half.x,
            Vec4::Y * half.y,
            Vec4::ZERO,
            (half - 0.5).extend(0.0).extend(1.0),
        );
        let sides = eyes.map(|eye| {
            let rows = eye.clip_from_world(1.0).transpose();
            let (x, y, w) = (rows.x_axis, rows.y_axis, rows.w_axis);
            let planes = Mat4::from_cols(w + x, w - x, w + y, w - y).transpose();
            [planes.x_axis, planes.y_axis, planes.z_axis, planes.w_axis]
        });
        Self {
            position: eyes[0].pose.position.midpoint(eyes[1].pose.position),
            pixel_angle: (2.0 * eyes[0].fov.window().1 / size.as_vec2()).abs().min_element(),
            sides: Sides(sides),
            samples_from_world: eyes.map(|eye| samples_from_clip * eye.clip_from_world(1.0)),
            gap_angle: if standard_samples {
                (eyes[0].fov.window().1 / half).abs().min_element()
            } else {
                0.0
            },
        }
    }

    /// Whether a box at this distance falls between the samples of both eyes, and so colours none.
    #[inline]
    pub fn misses_all_samples(&self, Corners { min, max }: Corners, distance: f32) -> bool {
        /// In gaps between samples. Eight bits of precision snap a vertex to a 256th of a pixel.
        const MARGIN: f32 = 0.01;
        let (center, reach) = (min.midpoint(max), (max - min) * 0.5);
        reach.max_element() < self.gap_angle * distance * 0.5
            && self.samples_from_world.iter().all(|map| {
                let at = *map * center.extend(1.0);
                let by = map.x_axis.abs() * reach.x
                    + map.y_axis.abs() * reach.y
                    + map.z_axis.abs() * reach.z;
                let (low, high, near, far) = (at - by, at + by, at.w - by.w, at.w + by.w);
                let first = ((low / near).min(low / far) - MARGIN).ceil();
                let last = (high / near).max(high / far) + MARGIN;
                near > 0.0 && (first.x > last.x || first.y > last.y)
            })
    }

    /// How far it is to the nearest point of a box.
    #[inline]
    pub fn distance(&self, bounds: Corners) -> f32 {
        let position = Vec3A::from(self.position);
        position.distance(position.max(bounds.min).min(bounds.max))
    }
}

#[inline]
fn farthest_in([x, y, z, w]: &[Vec4; 4], Corners { min, max }: Corners) -> Vec4 {
    (x * min.x).max(x * max.x) + (y * min.y).max(y * max.y) + (z * min.z).max(z * max.z) + w
}
