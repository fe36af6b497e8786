//! Boxes, spheres, cylinders, tori and planes, centred on the origin.

use super::{Generated, Packed, ShapeKind, Surface, revolve, tube};
use crate::geometry::rail::Cubic;
use crate::geometry::tessellation::{Girth, GridVertex, Layout, LodRequirement, Tessellation};
use crate::geometry::vector::circle;
use crate::geometry::{Bounds, Handle, PerAxis, Vertex};
use crate::parameter::parameters;
use glam::{Mat3, Vec2, Vec3, Vec4};
use std::f32::consts::TAU;

parameters! {
    /// A box.
    pub struct Cuboid {
        /// The lengths of its sides, in metres.
        size: PerAxis = PerAxis(Vec3::ONE), within 0.0..=1e6;
        /// The number of faces along each edge. By default it suits the deformers.
        segments: Option<u32> = None, within 1..=256, start |_| 16;
    }
}

parameters! {
    /// A sphere.
    pub struct Sphere {
        /// In metres.
        radius: f32 = 0.5, within 0.0..=1e6;
        /// The number of faces around the equator. By default it suits the size on screen.
        around: Option<u32> = None, within 3..=512, start |_| 16;
        /// The number of faces from pole to pole. By default it suits the size on screen.
        along: Option<u32> = None, within 2..=1024, start |_| 16;
    }
}

parameters! {
    /// An upright cylinder.
    pub struct Cylinder {
        /// In metres.
        radius: f32 = 0.5, within 0.0..=1e6;
        /// In metres.
        height: f32 = 1.0, within 0.0..=1e6;
        /// Whether flat discs close its ends.
        caps: bool = true;
        /// The number of faces around it. By default it suits the size on screen.
        around: Option<u32> = None, within 3..=512, start |_| 16;
        /// The number of faces from bottom to top. By default it suits the deformers.
        along: Option<u32> = None, within 1..=1024, start |_| 16;
    }
}

parameters! {
    /// A ring that lies flat.
    pub struct Torus {
        /// From the centre to the middle of its tube, in metres.
        radius: f32 = 0.4, within 0.0..=1e6;
        /// The radius of its tube, in metres.
        tube_radius: f32 = 0.1, within 0.0..=1e6;
        /// The number of faces around the ring. By default it suits the size on screen.
        around: Option<u32> = None, within 3..=512, start |_| 16;
        /// The number of faces around its tube. By default it suits the size on screen.
        along: Option<u32> = None, within 3..=512, start |_| 16;
    }
}

parameters! {
    /// A level rectangle that faces up.
    pub struct Plane {
        /// Its lengths along x and z, in metres.
        size: Vec2 = Vec2::ONE, within 0.0..=1e6;
        /// The number of faces along each edge. By default it suits the deformers.
        segments: Option<u32> = None, within 1..=1024, start |_| 16;
    }
}

/// The lower half of a sphere of radius 1, for parts of avatars whose other half would be hidden.
#[cfg(feature = "scene")]
pub(crate) struct Dome;

#[cfg(feature = "scene")]
impl Generated for Dome {
    fn handles(&self) -> Vec<Handle> {
        Vec::new()
    }
}

#[cfg(feature = "scene")]
impl super::Checked for Dome {
    fn check_settings(&self) -> Result<(), crate::parameter::Invalid> {
        Ok(())
    }
}

#[cfg(feature = "scene")]
impl Packed for Dome {
    fn pack(&self, rows: &mut Vec<Vec4>) -> Surface {
        Surface { open: true, ..pack_round(0.0, 1.0, 0.25, [None; 2], rows) }
    }
}

/// A handle on a length that is measured from the origin, or across it if `step` is a half.
fn extent(param: &str, value: f32, step: Vec3) -> Handle {
    Handle::number(param, value, Vec3::ZERO, step)
}

impl Generated for Cuboid {
    fn handles(&self) -> Vec<Handle> {
        let side = |(i, param)| extent(param, self.size.0[i], Vec3::AXES[i] / 2.0);
        ["size.x", "size.y", "size.z"].into_iter().enumerate().map(side).collect()
    }
}

impl Generated for Sphere {
    fn handles(&self) -> Vec<Handle> {
        vec![extent("radius", self.radius, Vec3::X)]
    }
}

impl Generated for Cylinder {
    fn handles(&self) -> Vec<Handle> {
        vec![extent("radius", self.radius, Vec3::X), extent("height", self.height, Vec3::Y / 2.0)]
    }
}

impl Generated for Torus {
    fn handles(&self) -> Vec<Handle> {
        vec![
            Handle::number("radius", self.radius, Vec3::X * self.tube_radius, Vec3::X),
            Handle::number("tube_radius", self.tube_radius, Vec3::Z * self.radius, Vec3::Y),
        ]
    }
}

impl Generated for Plane {
    fn handles(&self) -> Vec<Handle> {
        vec![
            extent("size.x", self.size.x, Vec3::X / 2.0),
            extent("size.y", self.size.y, Vec3::Z / 2.0),
        ]
    }
}

impl Packed for Cuboid {
    fn pack(&self, rows: &mut Vec<Vec4>) -> Surface {
        pack_flat(Layout::Box, self.size.0, self.segments, rows)
    }
}

impl Packed for Plane {
    fn pack(&self, rows: &mut Vec<Vec4>) -> Surface {
        pack_flat(Layout::Plane, Vec3::new(self.size.x, 0.0, self.size.y), self.segments, rows)
    }
}

impl Packed for Sphere {
    fn pack(&self, rows: &mut Vec<Vec4>) -> Surface {
        pack_round(0.0, self.radius, 0.5, [self.around, self.along], rows)
    }
}

impl Packed for Torus {
    fn pack(&self, rows: &mut Vec<Vec4>) -> Surface {
        pack_round(self.radius, self.tube_radius, 1.0, [self.around, self.along], rows)
    }
}

impl Packed for Cylinder {
    fn pack(&self, rows: &mut Vec<Vec4>) -> Surface {
        let points = [-0.5, -1.0 / 6.0, 1.0 / 6.0, 0.5].map(|part| Vec3::Y * (part * self.height));
        let envelope = Cubic::pack(points, self.radius, self.radius, rows);
        tube::surface(
            ShapeKind::PlainTube,
            envelope,
            self.radius,
            self.caps,
            [self.around, self.along],
        )
    }
}

fn pack_flat(layout: Layout, size: Vec3, segments: Option<u32>, rows: &mut Vec<Vec4>) -> Surface {
    pack_scaled(size, Vec3::ZERO, rows);
    let mut requirements = size.to_array().map(|side| LodRequirement::straight(side, segments));
    let open = layout == Layout::Plane;
    if open {
        requirements[1] = LodRequirement::UNUSED;
    }
    let bounds = Bounds::of([size / -2.0, size / 2.0]);
    Surface {
        kind: ShapeKind::Scaled,
        bounds,
        open,
        tessellation: Some(Tessellation::new(layout, requirements, Girth::Other)),
        ..Surface::default()
    }
}

/// Packs `turns` of a circle, from its lowest point, whose centre is `offset` from the axis.
fn pack_round(
    offset: f32,
    radius: f32,
    turns: f32,
    counts: [Option<u32>; 2],
    rows: &mut Vec<Vec4>,
) -> Surface {
    rows.push(Vec4::new(offset, radius, turns, 0.0));
    let corner = Vec3::new(offset + radius, radius, offset + radius);
    let whole = LodRequirement::circle(radius, counts[1]);
    let along = LodRequirement {
        chord_error: whole.chord_error * turns * turns,
        length: whole.length * turns,
        ..whole
    };
    let requirements = [LodRequirement::circle(corner.x, counts[0]), along, LodRequirement::UNUSED];
    let least = if turns < 0.5 { 2 } else { along.least };
    let girth = Girth::Revolved { has_poles: turns == 0.5, least, chord_error: along.chord_error };
    let tessellation = Some(Tessellation::new(Layout::Sheet, requirements, girth));
    Surface {
        kind: ShapeKind::Round,
        bounds: Bounds::of([-corner, corner]),
        open: false,
        tessellation,
        ..Surface::default()
    }
}

pub(super) fn round(rows: &[Vec4], given: &Vertex) -> Vertex {
    let (grid, [offset, radius, turns, _]) = (GridVertex::read(given), rows[0].to_array());
    let along = circle(grid.v * turns) * radius;
    let point = Vec2::new(offset + along.y, -along.x);
    revolve::turn(&grid, Mat3::IDENTITY, grid.v, point, along * (TAU * turns))
}

/// Appends the rows of [`ShapeKind::Scaled`].
pub(crate) fn pack_scaled(scale: Vec3, offset: Vec3, rows: &mut Vec<Vec4>) {
    rows.extend([scale.extend(0.0), offset.extend(0.0)]);
}

/// The scale is uniform, or else normals lie along the axes, so they stay as they are.
pub(super) fn scaled(rows: &[Vec4], given: &Vertex) -> Vertex {
    let (scale, offset) = (rows[0].truncate(), rows[1].truncate());
    Vertex {
        position: given.position * scale + offset,
        du: given.du * scale,
        dv: given.dv * scale,
        ..*given
    }
}
