//! One octave of each source, with exact derivatives: the twin of `shaders/pattern/octave.glsl`.

use super::hash::{fields, finish, hash};
use super::rows::{MODE_ANIMATING, MODE_SOLID, MODE_STAGGERED, Mode};
use super::{Smoothness, Source, Wave};
use crate::geometry::vector::outer;
use glam::{Mat3, UVec3, Vec3, Vec3Swizzles, Vec4};
use std::f32::consts::TAU;

/// Four channels with their gradients, and the second derivatives of the last one.
pub(super) struct Field {
    pub value: Vec4,
    pub gradient: [Vec3; 4],
    pub curvature: Mat3,
}

impl Field {
    pub const ZERO: Self =
        Self { value: Vec4::ZERO, gradient: [Vec3::ZERO; 4], curvature: Mat3::ZERO };
}

/// A place and a moment on an octave's grid.
pub(super) struct Cell {
    pub index: UVec3,
    /// The index one further along each axis, which tiling may have wrapped.
    pub next: UVec3,
    pub within: Vec3,
    pub step: u32,
    pub phase: f32,
}

pub(super) fn waves(wave: Wave, within: Vec3) -> Field {
    let (sine, cosine) = (within * TAU).sin_cos();
    let (slope, bend) = (cosine * TAU, -sine * TAU * TAU);
    let (u, v, both) = match wave {
        Wave::U => (1.0, 0.0, 0.0),
        Wave::V => (0.0, 1.0, 0.0),
        Wave::Average => (0.5, 0.5, 0.0),
        Wave::Product => (0.0, 0.0, 1.0),
    };
    let gain = Vec3::new(u + both * sine.y, v + both * sine.x, 0.0);
    let mut curvature = Mat3::from_diagonal(gain * bend);
    curvature.x_axis.y = both * slope.x * slope.y;
    curvature.y_axis.x = curvature.x_axis.y;
    let value = Vec4::splat(gain.x * sine.x + v * sine.y);
    Field { value, gradient: [gain * slope; 4], curvature }
}

/// The weight of the far grid point, and its first two derivatives.
fn ease(smoothness: Smoothness, r: Vec3) -> [Vec3; 3] {
    let hump = r * (1.0 - r);
    match smoothness {
        Smoothness::Step => [r.map(|r| f32::from(r >= 0.5)), Vec3::ZERO, Vec3::ZERO],
        Smoothness::Linear => [r, Vec3::ONE, Vec3::ZERO],
        Smoothness::Smooth => [r * r * (3.0 - 2.0 * r), 6.0 * hump, 6.0 - 12.0 * r],
        Smoothness::Smoother => [
            r * r * r * (r * (6.0 * r - 15.0) + 10.0),
            30.0 * hump * hump,
            60.0 * hump * (1.0 - 2.0 * r),
        ],
    }
}

/// A random slope for each channel, of the length that keeps gradient noise within 0 to 1.
fn slopes(hash: u32, channels: u32, solid: bool) -> [Vec3; 4] {
    let [x, y, z] = [1, 2, 3].map(|axis| fields(finish(hash.wrapping_add(axis)), channels) - 0.5);
    let (z, dimensions) = if solid { (z, 3.0) } else { (Vec4::ZERO, 2.0) };
    [0, 1, 2, 3].map(|channel| {
        let slope = Vec3::new(x[channel], y[channel], z[channel]);
        slope / (dimensions * slope.length_squared() + 1e-9).sqrt()
    })
}

/// Value noise, gradient noise or the hash pattern: a weighted sum over grid points and time steps.
pub(super) fn noise(mode: Mode, seed: u32, key: u32, cell: &Cell) -> Field {
    let (solid, animating) = (mode.has(MODE_SOLID), mode.has(MODE_ANIMATING));
    let blended = mode.source() != Source::Hash;
    let corners = if blended { 4 << u32::from(solid) } else { 1 };
    let steps = 1 + u32::from(blended && animating);
    let [far, far_slope, far_bend] =
        if blended { ease(mode.smoothness(), cell.within) } else { [Vec3::ZERO; 3] };

    let mut field = Field::ZERO;
    for (corner, later) in (0..corners).flat_map(|corner| (0..steps).map(move |i| (corner, i))) {
        let side = UVec3::new(corner, corner >> 1, corner >> 2) & 1;
        let index = UVec3::select(side.cmpeq(UVec3::ONE), cell.next, cell.index);
        let odd = mode.has(MODE_STAGGERED) && (index.x ^ index.y ^ index.z) & 1 == 1;
        let phase = cell.phase + 0.5 * f32::from(odd);
        let step = cell.step.wrapping_add(phase as u32 + later);
        let words = [key, index.x, index.y, if solid { index.z } else { step }, step];
        let hash = hash(seed, &words[..3 + usize::from(solid) + usize::from(animating)]);

        let side = side.as_vec3();
        let (mut value, mut slope) = (fields(hash, mode.channels()), [Vec3::ZERO; 4]);
        if mode.source() == Source::GradientNoise {
            slope = slopes(hash, mode.channels(), solid);
            value = Vec4::from_array(slope.map(|slope| 0.5 + slope.dot(cell.within - side)));
        }

        let blend = phase.fract() * phase.fract() * (3.0 - 2.0 * phase.fract());
        let share = if steps == 1 { 1.0 } else { [1.0 - blend, blend][later as usize] };
        let sign = 2.0 * side - 1.0;
        let (along, rise) = (1.0 - side + sign * far, sign * far_slope);
        let others = share * along.yzx() * along.zxy();
        let (weight, weight_slope) = (others.x * along.x, others * rise);
        let mixed = share * along * rise.yzx() * rise.zxy();
        let pure = others * sign * far_bend;
        let weight_bend = Mat3::from_cols(
            Vec3::new(pure.x, mixed.z, mixed.y),
            Vec3::new(mixed.z, pure.y, mixed.x),
            Vec3::new(mixed.y, mixed.x, pure.z),
        );

        field.value += weight * value;
        for (channel, gradient) in field.gradient.iter_mut().enumerate() {
            *gradient += weight_slope * value[channel] + weight * slope[channel];
        }
        field.curvature +=
            weight_bend * value.w + outer(weight_slope, slope[3]) + outer(slope[3], weight_slope);
    }
    field
}
