//! The ripple.

use super::wave::{swept, travelled};
use super::{Deform, Effect, Moved};
use crate::geometry::vector::{circle, outer};
use crate::geometry::{Bounds, Handle, Vertex};
use crate::parameter::parameters;
use glam::{Mat3, Vec3, Vec4};
use std::f32::consts::TAU;

parameters! {
    /// Spreads rings from an upright line, moving points up and down, and fades them with distance.
    pub struct Ripple {
        /// A point on that line.
        center: Vec3 = Vec3::ZERO, start |shape| Vec3::Y * shape.height() / 2.0;
        /// The height of a crest at the centre, in metres.
        amplitude: f32 = 0.03, start |shape| shape.size(0.03);
        /// From crest to crest, in metres.
        wavelength: f32 = 0.25, within 1e-4..=1e6, start |shape| shape.size(0.25);
        /// The distance at which the rings have died away, in metres.
        radius: f32 = 1.0, within 1e-4..=1e6, start |shape| shape.size(1.0);
        /// How far they have travelled at time 0, in degrees of a wavelength.
        phase: f32 = 0.0, as Angle;
        /// In metres per second, outward.
        speed: f32 = 0.0;
    }
}

/// The height of the rings at a point, from −1 to 1, and its gradient.
fn rings(rows: &[Vec4], point: Vec3) -> (f32, Vec3) {
    let (frequency, phase) = (rows[1].y, rows[1].z);
    let offset = (point - rows[0].truncate()).with_y(0.0);
    // The distance in wavelengths is rounded off at the centre, which would else be a spike.
    let (waves, scaled) = (offset * frequency, offset * rows[0].w);
    let rounded = (waves.length_squared() + 1.0 / 64.0).sqrt();
    let [cos, sin] = circle(rounded - 0.125 - phase).to_array();
    let near = (1.0 - scaled.length_squared()).max(0.0);
    let gradient = waves * (-sin * TAU * frequency / rounded * near * near)
        - scaled * (4.0 * cos * near * rows[0].w);
    (cos * near * near, gradient)
}

impl Deform for Ripple {
    fn pack(&self, _rest: Bounds, time: f64, rows: &mut Vec<Vec4>) -> Option<Effect> {
        let phase = travelled(self.phase, self.speed, self.wavelength, time);
        rows.push(self.center.extend(self.radius.recip()));
        rows.push(Vec4::new(self.amplitude, self.wavelength.recip(), phase, 0.0));
        let steepness = TAU / self.wavelength + 2.0 / self.radius;
        let effect = Effect::of_curvature(self.amplitude * steepness * steepness);
        Some(Effect { animated: self.speed != 0.0, ..effect })
    }

    fn apply(rows: &[Vec4], at: &Vertex, _rest: &Vertex) -> Moved {
        let ((height, gradient), crest) = (rings(rows, at.position), Vec3::Y * rows[1].x);
        Moved {
            position: at.position + crest * height,
            jacobian: Mat3::IDENTITY + outer(crest, gradient),
        }
    }

    fn bounds(rows: &[Vec4], from: Bounds) -> Bounds {
        let rounding = 1e-6 * (from.distances()[1] + rows[0].truncate().length());
        let reach = from.size().with_y(0.0).length() / 2.0 + rounding;
        let spread = reach * (TAU * rows[1].y + 2.0 * rows[0].w) + 1e-5;
        swept(from, Vec3::Y * rows[1].x, rings(rows, from.center()).0, spread)
    }

    fn handles(&self, rest: Bounds) -> Vec<Handle> {
        let top = self.center.with_y(rest.max.y);
        let crest = top - Vec3::X * self.wavelength;
        vec![
            Handle::point("center", self.center),
            Handle::number("amplitude", self.amplitude, crest, Vec3::Y).tethered(crest),
            Handle::number("wavelength", self.wavelength, top, Vec3::X).tethered(top),
            Handle::number("radius", self.radius, top, Vec3::Z).tethered(top),
        ]
    }
}
