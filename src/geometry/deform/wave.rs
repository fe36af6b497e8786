//! The wave.

use super::{Deform, Effect, Moved};
use crate::geometry::vector::{circle, outer};
use crate::geometry::{Axis, Bounds, Handle, Vertex};
use crate::parameter::parameters;
use glam::{Mat3, Vec3, Vec4};
use std::f32::consts::TAU;

parameters! {
    /// Runs a sine wave along one axis, moving points along another.
    pub struct Wave {
        /// The height of a crest, in metres.
        amplitude: f32 = 0.05, start |shape| shape.size(0.05);
        /// From crest to crest, in metres.
        wavelength: f32 = 0.5, within 1e-4..=1e6, start |shape| shape.size(0.5);
        /// How far it has travelled at time 0, in degrees of a wavelength.
        phase: f32 = 0.0, as Angle;
        /// In metres per second.
        speed: f32 = 0.0;
        /// The axis that it travels along.
        along: Axis = Axis::X;
        /// The axis that it moves points along.
        across: Axis = Axis::Y;
    }
}

/// The part of a wavelength that a wave has travelled, which stays precise after hours.
pub(super) fn travelled(phase: f32, speed: f32, wavelength: f32, time: f64) -> f32 {
    (f64::from(phase) / 360.0 + f64::from(speed) * time / f64::from(wavelength)).fract() as f32
}

/// The box, moved by any multiple of `crest` from −1 to 1 that is within `spread` of `middle`.
pub(super) fn swept(from: Bounds, crest: Vec3, middle: f32, spread: f32) -> Bounds {
    let [low, high] = [middle - spread, middle + spread].map(|part| crest * part.clamp(-1.0, 1.0));
    from.moved(low.min(high), low.max(high))
}

impl Deform for Wave {
    fn pack(&self, _rest: Bounds, time: f64, rows: &mut Vec<Vec4>) -> Option<Effect> {
        let phase = travelled(self.phase, self.speed, self.wavelength, time);
        rows.push((self.along.basis().y_axis / self.wavelength).extend(-phase));
        rows.push((self.across.basis().y_axis * self.amplitude).extend(0.0));
        let effect = Effect::of_curvature(self.amplitude * (TAU / self.wavelength).powi(2));
        Some(Effect { animated: self.speed != 0.0, ..effect })
    }

    fn apply(rows: &[Vec4], at: &Vertex, _rest: &Vertex) -> Moved {
        let (frequency, crest) = (rows[0].truncate(), rows[1].truncate());
        let [cos, sin] = circle(frequency.dot(at.position) + rows[0].w).to_array();
        let jacobian = Mat3::IDENTITY + outer(crest, frequency * (TAU * cos));
        Moved { position: at.position + crest * sin, jacobian }
    }

    fn bounds(rows: &[Vec4], from: Bounds) -> Bounds {
        let (frequency, crest) = (rows[0].truncate(), rows[1].truncate());
        let turns = frequency.dot(from.center()) + rows[0].w;
        let spread = frequency.abs().dot(from.size() / 2.0) + 1e-6 * (1.0 + turns.abs());
        swept(from, crest, circle(turns).y, TAU * spread)
    }

    fn handles(&self, rest: Bounds) -> Vec<Handle> {
        // One sits on a crest and one a wavelength along, at the side of the shape.
        let (along, across) = (self.along.basis().y_axis, self.across.basis().y_axis);
        let origin = rest.max * (Vec3::ONE - along);
        let crest = origin + along * (self.wavelength * (0.25 + (self.phase / 360.0).fract()));
        vec![
            Handle::number("amplitude", self.amplitude, crest, across).tethered(crest),
            Handle::number("wavelength", self.wavelength, origin, along).tethered(origin),
        ]
    }
}
