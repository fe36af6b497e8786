//! Decoded models, and how one is stood in its object's space.

use super::{Appearance, Rig};
use crate::geometry::{Auxiliary, Axis, Bounds, Mesh};
use glam::{Affine3A, DVec3, Mat3, Vec3};
use std::sync::Arc;

/// A decoded model, with its nodes' transforms applied.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Model {
    /// One for each material.
    pub parts: Vec<Part>,
    /// What was missing or left out, for the user to read.
    pub warnings: Vec<String>,
    /// What a scene shows instead, if the model lies so far out that an `f32` mangles it.
    pub(crate) recentred: Option<Recentred>,
    /// For each part of a glTF file, one for each vertex or none.
    pub(crate) auxiliary: Vec<Arc<[Auxiliary]>>,
    /// What poses it, if it has a skin or a clip.
    pub(crate) rig: Option<Arc<Rig>>,
}

/// A model's parts, measured from a point near them.
#[derive(Clone, Debug)]
pub(crate) struct Recentred {
    /// That point, in the file's coordinates.
    pub origin: DVec3,
    pub parts: Vec<Part>,
}

/// The triangles of a model that share a material.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its triangles.
    pub mesh: Arc<Mesh>,
    /// Its material.
    pub appearance: Arc<Appearance>,
}

impl Model {
    /// The box around all its parts.
    pub fn bounds(&self) -> Bounds {
        bounds_of(self.parts.iter().map(mesh))
    }

    /// The names of its animations, in the file's order. One without a name has its number, from 1.
    pub fn clips(&self) -> impl Iterator<Item = &str> {
        self.rig.iter().flat_map(|rig| &rig.clips).map(|clip| clip.name.as_str())
    }

    /// The parts that a scene shows.
    pub(crate) fn shown_parts(&self) -> &[Part] {
        self.recentred.as_ref().map_or(&self.parts, |it| &it.parts)
    }

    pub(crate) fn upright(&self, up: Axis, is_posed: bool) -> Upright {
        let turn = Affine3A::from_mat3(match up {
            Axis::X => Mat3::from_cols(Vec3::Y, Vec3::NEG_X, Vec3::Z),
            Axis::Y => Mat3::IDENTITY,
            Axis::Z => Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y),
        });
        let parts = self.shown_parts();
        let [faces, loose] = [false, true].map(|is_loose| {
            bounds_of(parts.iter().filter(|it| it.appearance.is_thickened == is_loose).map(mesh))
        });
        let mut bounds = if faces.is_empty() { loose } else { faces };
        // Something that grows out of nothing is measured at its full size.
        if let Some(full) = self.rig.as_ref().filter(|_| is_posed).map(|it| bounds_of(&it.meshes))
            && bounds.size().length() < full.size().length() / 100.0
        {
            bounds = full;
        }
        let origin = self.recentred.as_ref().map_or(Vec3::ZERO, |it| it.origin.as_vec3());
        let [bounds, whole] = [bounds, bounds.union(loose)]
            .map(|Bounds { min, max }| Bounds::of([min, max].map(|it| turn.transform_point3(it))));
        Upright { turn, bounds, whole, origin: turn.transform_point3(origin) }
    }
}

fn mesh(part: &Part) -> &Arc<Mesh> {
    &part.mesh
}

fn bounds_of<'a>(meshes: impl IntoIterator<Item = &'a Arc<Mesh>>) -> Bounds {
    meshes.into_iter().fold(Bounds::EMPTY, |all, mesh| all.union(mesh.bounds()))
}

/// A model's shown parts, once they are turned so that y is up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Upright {
    pub turn: Affine3A,
    /// What `fit` and deformers go by. Points and lines count only where there are no faces.
    pub bounds: Bounds,
    /// With those too.
    pub whole: Bounds,
    /// What they are measured from.
    pub origin: Vec3,
}

impl Upright {
    /// The scale and then the offset that take them into the space of an object with this `fit`.
    pub fn placement(&self, fit: Option<f32>) -> (f32, Vec3) {
        let (bounds, longest) = (self.bounds, self.bounds.size().max_element());
        let Some(size) = fit.filter(|_| longest > 0.0) else { return (1.0, self.origin) };
        let scale = size / longest;
        (scale, -scale * bounds.center().with_y(bounds.min.y))
    }
}
