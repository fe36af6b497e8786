//! A user's own deformer. Its GLSL half is `shaders/user/deformer.glsl`.

use super::{Deform, Deformer, Effect, Moved};
use crate::geometry::{Bounds, Handle, Shader, Vertex};
use crate::parameter::parameters;
use glam::{Mat3, Vec4};
use std::f32::consts::TAU;

parameters! {
    /// Moves points by a GLSL function of your own.
    ///
    /// Only a GPU can run it, so in Rust, and therefore in picking, it moves nothing.
    pub struct Custom {
        /// The furthest that it may move a point, in metres. By default, the shape's diagonal.
        reach: Option<f32> = None, within 0.0..=1e6;
        /// Its shortest wave, in metres, which decides how finely the shape is tessellated. By
        /// default, a tenth of the diagonal.
        detail: Option<f32> = None, within 1e-4..=1e6;
    }
    inline {
        /// The file and its parameters.
        shader: Shader;
    }
}

impl From<Shader> for Custom {
    fn from(shader: Shader) -> Self {
        Self { shader, ..Self::default() }
    }
}

impl From<Shader> for Deformer {
    fn from(shader: Shader) -> Self {
        Custom::from(shader).into()
    }
}

impl Deform for Custom {
    const IS_SIMPLE: bool = false;

    /// The rows are (reach, the step of its differences, the time) and the shader's.
    fn pack(&self, rest: Bounds, time: f64, rows: &mut Vec<Vec4>) -> Option<Effect> {
        let size = rest.size().length().max(1e-4);
        let detail = self.detail.unwrap_or(size / 10.0);
        // Any shorter, and the differences would be mostly rounding.
        let step = (detail / 100.0).min(size / 1000.0).max(rest.distances()[1] * 1e-4);
        rows.push(Vec4::new(self.reach.unwrap_or(size), step, time as f32, 0.0));
        self.shader.pack(rows);
        Some(Effect { animated: true, ..Effect::of_curvature(TAU / detail) })
    }

    fn apply(_rows: &[Vec4], at: &Vertex, _rest: &Vertex) -> Moved {
        Moved { position: at.position, jacobian: Mat3::IDENTITY }
    }

    fn bounds(rows: &[Vec4], from: Bounds) -> Bounds {
        from.grown(rows[0].x)
    }

    fn handles(&self, _rest: Bounds) -> Vec<Handle> {
        self.shader.handles(true).collect()
    }
}
