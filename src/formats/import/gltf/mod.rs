//! glTF 2.0 and GLB: the default scene, flattened into one mesh for each material, and its rig.

mod accessor;
mod clips;
mod compressed;
mod draco;
mod file;
mod instances;
mod layers;
mod material;
mod meshopt;
mod morphs;
mod nodes;
mod parts;
mod primitive;
mod rigging;
mod skin;
mod textures;
mod unparsed;

pub(super) use file::references;

use super::{Builder, origin_near, size::check_triangles};
use crate::formats::{Progress, bundle::Bundle, error::Result, limits};
use accessor::Accessor;
use file::File;
use glam::DVec3;
use material::Material;
use nodes::Nodes;
use parts::Merged;
use primitive::Primitive;
use rigging::Rigging;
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
    let mut total = 0usize;
    for placement in &nodes.placements {
        for given in &placement.mesh.primitives {
            let each = Primitive::new(file, given)?.map_or(0, |found| found.triangles()).max(1);
            total = total.saturating_add(each.saturating_mul(placement.instances.count().max(1)));
            check_triangles(total)?;
        }
    }
    Ok(total)
}

/// The least and greatest corner of a box that is about as large as the model.
fn rough_box(file: &File, nodes: &Nodes) -> Result<[DVec3; 2]> {
    let (mut min, mut max) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
    for placement in &nodes.placements {
        let (node, copies) = (nodes.model_from(placement.node), placement.instances.count());
        for given in &placement.mesh.primitives {
            let Some(primitive) = Primitive::new(file, given)? else { continue };
            for copy in (0..copies).step_by(copies.div_ceil(32).max(1)) {
                let map = node * placement.instances.node_from(copy);
                for point in primitive.sample().map(|it| map.transform_point3(it.as_dvec3())) {
                    (min, max) = if point.is_finite() {
                        (min.min(point), max.max(point))
                    } else {
                        (min, max)
                    };
                }
            }
        }
    }
    Ok([min, max])
}

pub(super) fn decode(bundle: &Bundle, builder: &mut Builder, progress: &Progress) -> Result<()> {
    let file = File::new(bundle)?;
    let nodes = Nodes::new(&file)?;
    let total = triangles(&file, &nodes)?;
    layers::warn_of_the_rest(&file, builder);
    let mut rigging = Rigging::new(&file, &nodes, clips::read(&file, builder), builder)?;
    let [min, max] = rough_box(&file, &nodes)?;
    if !rigging.is_needed() && min.abs().max(max.abs()).max_element() <= limits::COORDINATE.into() {
        builder.origin = origin_near(min, max);
    }

    let (mut parts, mut done) = (BTreeMap::new(), 0);
    for placement in &nodes.placements {
        for given in &placement.mesh.primitives {
            let Some(primitive) = Primitive::new(&file, given)? else {
                builder.warn("its points and lines are left out; only faces are drawn".into());
                continue;
            };
            let plain_colors = given.material.is_none() && primitive.has_colors();
            let part = match parts.entry((given.material, plain_colors)) {
                Entry::Occupied(part) => part.into_mut(),
                Entry::Vacant(part) => part.insert(Merged::new(Material::new(
                    &file,
                    given.material,
                    plain_colors,
                    builder,
                )?)),
            };
            for copy in 0..placement.instances.count() {
                let (progress, rig) = (
                    progress.span(done, primitive.triangles(), total),
                    (&mut rigging, builder.origin),
                );
                part.append(primitive.build(&part.material, (placement, copy), rig, &progress)?);
                done += primitive.triangles();
            }
        }
    }
    parts::finish(parts.into_values(), rigging, builder)
}
