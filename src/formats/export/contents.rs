//! What the writers are given: a list of objects, whose meshes are made on demand.

use super::{Solid, Warnings};
use crate::document::Appearance;
use crate::geometry::{Auxiliary, Mesh};
use glam::{Quat, Vec3};
use std::{borrow::Cow, io};

pub(super) const NO_AREA: &str =
    "has no triangles to export; check its size, its path and its deformers";
/// The remedy for an open surface that no setting will close.
pub(crate) const FILL_HOLES: &str = "fill its holes in a mesh editor, or let the slicer repair it";

pub(super) struct Contents<'a> {
    pub objects: Vec<Object<'a>>,
    /// Gives the mesh with a number.
    pub make: Box<dyn Fn(usize) -> Cow<'a, Mesh> + 'a>,
    pub warnings: Warnings,
}

pub(super) struct Object<'a> {
    pub name: &'a str,
    pub parts: Vec<Part<'a>>,
    /// Where its meshes go, unless they are in world space already. Only GLB is given one.
    pub placement: Option<Placement>,
    /// The remedy, should it turn out to be an open surface.
    pub to_close: &'static str,
}

pub(super) struct Part<'a> {
    /// Parts with the same number have the same mesh, and need the same attributes of it.
    pub mesh: usize,
    pub appearance: &'a Appearance,
    pub auxiliary: &'a [Auxiliary],
    pub time: f64,
}

/// A transform, as a glTF node holds it.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub scale: Vec3,
    pub rotation: Quat,
    pub translation: Vec3,
}

impl<'a> Contents<'a> {
    pub fn of_solids(solids: &'a [Solid]) -> Self {
        let mut numbers = 0..;
        let object = |parts: &'a [Solid]| {
            let part = |(solid, mesh): (&'a Solid, usize)| Part {
                mesh,
                appearance: &solid.appearance,
                auxiliary: &solid.auxiliary,
                time: solid.time,
            };
            let name = &parts[0].name;
            Object {
                name,
                parts: parts.iter().zip(&mut numbers).map(part).collect(),
                placement: None,
                to_close: FILL_HOLES,
            }
        };
        let objects = solids.chunk_by(|a, b| a.name == b.name).map(object).collect();
        let make = Box::new(|number: usize| Cow::Borrowed(&solids[number].mesh));
        Self { objects, make, warnings: Warnings::default() }
    }

    /// The mesh of a part of the object called `name`, unless it has no triangles.
    pub fn mesh(&self, name: &str, part: &Part) -> io::Result<Option<Cow<'a, Mesh>>> {
        let mesh = (self.make)(part.mesh);
        let corners = mesh.triangles.as_flattened();
        let problem = if corners.iter().any(|&index| index as usize >= mesh.vertices.len()) {
            "a triangle whose vertex does not exist"
        } else if !mesh.vertices.iter().all(|v| v.position.is_finite() && v.uv.is_finite()) {
            "a vertex that is not finite; make its scale or deformers smaller"
        } else if corners.is_empty() {
            self.warnings.about(name, NO_AREA);
            return Ok(None);
        } else {
            return Ok(Some(mesh));
        };
        Err(io::Error::other(format!("`{name}` has {problem}")))
    }
}

pub(super) fn nothing_to_export() -> io::Error {
    io::Error::other("there is nothing to export; add an object with a surface")
}
