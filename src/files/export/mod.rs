//! Writes deformed objects as GLB, OBJ or STL.

mod glb;
mod obj;
mod paint;

pub use glb::encode_glb;

use super::disk;
use super::error::{Result, refuse};
use crate::document::Appearance;
use crate::geometry::Mesh;
use std::{io, path::Path, sync::Arc};

/// One object, or one part of a model, as it is exported.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solid {
    /// Its name in the exported file. Consecutive solids of one name are parts of one object.
    pub name: String,
    /// Its triangles: deformed, in world space and facing outward.
    pub mesh: Mesh,
    /// Its material. Only GLB keeps it.
    pub appearance: Arc<Appearance>,
    /// The moment, in seconds, at which a pattern that paints it is caught.
    pub time: f64,
}

impl Solid {
    /// A solid at time 0.
    pub fn new(name: impl Into<String>, mesh: Mesh, appearance: Arc<Appearance>) -> Self {
        Self { name: name.into(), mesh, appearance, time: 0.0 }
    }
}

/// Writes the solids in the format that `path` ends in, whole or not at all.
pub fn export(solids: &[Solid], path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    check_export_path(path)?;
    check(solids)?;
    match disk::extension(path).as_str() {
        "obj" => disk::write_whole(path, |file| obj::write(solids, file)),
        "stl" => disk::write_whole(path, |file| write_stl(solids, file)),
        _ => {
            let glb = encode_glb(solids)?;
            disk::write_whole(path, |file| file.write_all(&glb))
        }
    }
}

/// Says at once whether [`export`] knows the format that `path` ends in.
pub fn check_export_path(path: &Path) -> Result<()> {
    if !matches!(disk::extension(path).as_str(), "glb" | "obj" | "stl") {
        refuse!("cannot export to `{}`; end the name in .glb, .obj or .stl", path.display());
    }
    Ok(())
}

fn check(solids: &[Solid]) -> Result<()> {
    if solids.iter().all(|solid| solid.mesh.triangles.is_empty()) {
        refuse!("there is nothing to export; add an object with a surface");
    }
    for Solid { name, mesh, .. } in solids {
        if mesh.triangles.as_flattened().iter().any(|&index| index as usize >= mesh.vertices.len())
        {
            refuse!("`{name}` has a triangle whose vertex does not exist");
        }
        if !mesh.vertices.iter().all(|v| v.position.is_finite() && v.uv.is_finite()) {
            refuse!(
                "`{name}` has a vertex that is not finite; make its scale or deformers smaller"
            );
        }
    }
    Ok(())
}

/// The name and the parts of each object that has any triangles.
fn objects(solids: &[Solid]) -> impl Iterator<Item = (&str, Vec<&Solid>)> {
    solids.chunk_by(|a, b| a.name == b.name).filter_map(|parts| {
        let parts: Vec<_> = parts.iter().filter(|part| !part.mesh.triangles.is_empty()).collect();
        Some((parts.first()?.name.as_str(), parts))
    })
}

fn write_stl(solids: &[Solid], mut file: &mut dyn io::Write) -> io::Result<()> {
    let mut corners = solids.iter().flat_map(|solid| solid.mesh.corners());
    let count: usize = solids.iter().map(|solid| solid.mesh.triangles.len()).sum();
    // The crate asks for the count first, which a range knows.
    let facets = (0..count).map(|_| {
        let [a, b, c] = corners.next().unwrap_or_default().map(|corner| corner + 0.0);
        let normal = (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize_or_zero().as_vec3();
        stl_io::Triangle {
            normal: stl_io::Normal::new(normal.into()),
            vertices: [a, b, c].map(|corner| stl_io::Vertex::new(corner.into())),
        }
    });
    stl_io::write_stl(&mut file, facets)
}
