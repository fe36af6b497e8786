//! glTF 2.0 and GLB: the default scene, flattened into one mesh for each material.

mod accessor;
mod compressed;
mod draco;
mod file;
mod material;
mod meshopt;
mod nodes;
mod primitive;
mod unparsed;

pub(super) use file::references;

use super::{Builder, append, size::check_triangles};
use crate::formats::{Progress, bundle::Bundle, error::Result};
use crate::geometry::Mesh;
use file::File;
use material::Material;
use nodes::Nodes;
use primitive::Primitive;
use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

/// Counts its triangles, and gives the builder the textures that they use.
pub(super) fn measure(bundle: &Bundle, builder: &mut Builder) -> Result<usize> {
    let file = File::for_counting(bundle)?;
    let nodes = Nodes::new(&file)?;
    let (total, mut seen) = (triangles(&file, &nodes)?, BTreeSet::new());
    for given in nodes.placements.iter().flat_map(|placement| &placement.mesh.primitives) {
        if Primitive::new(&file, given)?.is_some() && seen.insert(given.material) {
            Material::new(&file, given.material, false, builder)?;
        }
    }
    Ok(total)
}

/// It stops at the limit, since a small file can use its meshes billions of times.
fn triangles(file: &File, nodes: &Nodes) -> Result<usize> {
    let mut total = 0;
    for given in nodes.placements.iter().flat_map(|placement| &placement.mesh.primitives) {
        total += Primitive::new(file, given)?.map_or(0, |found| found.triangles()).max(1);
        check_triangles(total)?;
    }
    Ok(total)
}

pub(super) fn decode(bundle: &Bundle, builder: &mut Builder, progress: &Progress) -> Result<()> {
    let file = File::new(bundle)?;
    let nodes = Nodes::new(&file)?;
    if file.root.extensions_used.iter().any(|name| name == "EXT_mesh_gpu_instancing") {
        builder.warn("each instanced mesh is drawn once; export it without GPU instances".into());
    }

    let total = triangles(&file, &nodes)?;
    let (mut parts, mut done) = (BTreeMap::new(), 0);
    for placement in &nodes.placements {
        for given in &placement.mesh.primitives {
            let Some(primitive) = Primitive::new(&file, given)? else {
                builder.warn("its points and lines are left out; only faces are drawn".into());
                continue;
            };
            let plain_colors = given.material.is_none() && primitive.has_colors();
            let (material, whole) = match parts.entry((given.material, plain_colors)) {
                Entry::Occupied(part) => part.into_mut(),
                Entry::Vacant(part) => {
                    let material = Material::new(&file, given.material, plain_colors, builder)?;
                    part.insert((material, Mesh::default()))
                }
            };
            let progress = progress.span(done, primitive.triangles(), total);
            append(whole, primitive.mesh(material, placement, &nodes, &progress)?);
            done += primitive.triangles();
        }
    }
    for (material, mesh) in parts.into_values() {
        builder.add(mesh, material.appearance);
    }
    Ok(())
}
