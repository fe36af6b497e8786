//! glTF 2.0 and GLB: the default scene, flattened into one mesh for each material, and its rig.

mod accessor;
mod assembly;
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
mod parse;
mod parts;
mod primitive;
mod rigging;
mod skin;
mod textures;
mod unparsed;

pub(super) use file::references;

use super::thicken::{self, Counts};
use super::{Builder, origin::origin_of, size::check_triangles};
use crate::formats::error::{Result, refuse};
use crate::formats::{Progress, bundle::Bundle, limits};
use accessor::Accessor;
use assembly::Assembly;
use file::File;
use glam::DVec3;
use gltf_json::mesh::Semantic;
use material::Material;
use nodes::Nodes;
use parts::Merged;
use primitive::Primitive;
use rigging::Rigging;
use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

/// With more points and segments than this, even thinning them would take too long.
const MOST_LOOSE: usize = 64_000_000;
/// The most morph targets, counting each use of a mesh.
const MOST_TARGETS: usize = 16_000_000;

/// Counts its triangles, and gives the builder the textures that they use.
pub(super) fn measure(bundle: &Bundle, builder: &mut Builder) -> Result<usize> {
    let file = File::for_counting(bundle)?;
    let nodes = Nodes::new(&file)?;
    let ((faces, loose), mut seen) = (count(&file, &nodes)?, BTreeSet::new());
    for given in nodes.placements.iter().flat_map(|placement| &placement.mesh.primitives) {
        if Primitive::new(&file, given)?.is_some() && seen.insert(given.material) {
            Material::new(&file, given.material, false, builder)?;
        }
    }
    Ok(faces.saturating_add(loose.triangles()).min(limits::TRIANGLES))
}

/// Its triangles, and its points and segments. It stops at the limit, since a small file can use
/// its meshes billions of times.
fn count(file: &File, nodes: &Nodes) -> Result<(usize, Counts)> {
    let (mut faces, mut targets, mut loose) = (0, 0, Counts::default());
    for placement in &nodes.placements {
        let copies = placement.instances.count().max(1);
        let add =
            |sum: &mut usize, each: usize| *sum = sum.saturating_add(each.saturating_mul(copies));
        for given in &placement.mesh.primitives {
            let (triangles, own) =
                Primitive::new(file, given)?.map(|it| it.counts()).unwrap_or_default();
            add(&mut faces, triangles.max(1));
            add(&mut loose.points, own.points);
            add(&mut loose.segments, own.segments);
            add(&mut targets, given.targets.as_ref().map_or(0, Vec::len));
            check_triangles(faces)?;
            if targets > MOST_TARGETS {
                refuse!(
                    "its meshes' copies have over {MOST_TARGETS} morph targets between them; \
                     apply them before exporting"
                );
            }
        }
    }
    Ok((faces, loose))
}

/// The least and greatest corner of a box that is about as large as the model.
fn rough_box(file: &File, nodes: &Nodes, rigging: &Rigging) -> Result<[DVec3; 2]> {
    let (mut min, mut max) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
    for placement in &nodes.placements {
        let skinned = placement.skin.and_then(|skin| rigging.usual_skin_space(skin, 0).ok());
        let (node, copies) =
            (skinned.unwrap_or(nodes.model_from(placement.node)), placement.instances.count());
        for given in &placement.mesh.primitives {
            let Some(primitive) = Primitive::new(file, given)? else { continue };
            for copy in (0..copies).step_by(copies.div_ceil(32).max(1)) {
                let map = node * placement.instances.node_from(copy);
                let points = primitive.sample().map(|it| map.transform_point3(it.as_dvec3()));
                for point in points.filter(|point| point.is_finite()) {
                    (min, max) = (min.min(point), max.max(point));
                }
            }
        }
    }
    Ok([min, max])
}

pub(super) fn decode(bundle: &Bundle, builder: &mut Builder, progress: &Progress) -> Result<()> {
    let file = File::new(bundle)?;
    let nodes = Nodes::new(&file)?;
    let (faces, loose) = count(&file, &nodes)?;
    let has_too_many = loose.points.saturating_add(loose.segments) > MOST_LOOSE;
    let kept = loose.within(if has_too_many { 0 } else { limits::TRIANGLES - faces }, builder);
    layers::warn_of_the_rest(&file, builder);
    let rigging = Rigging::new(&file, &nodes, clips::read(&file, builder), builder)?;
    let [min, max] = rough_box(&file, &nodes, &rigging)?;
    if !rigging.is_needed() {
        builder.origin = origin_of([min, max]);
    }
    let mut assembly = Assembly {
        rigging,
        origin: builder.origin,
        size: (max - min).max_element().max(0.0) as f32,
        keeps: [(loose.points, kept.points), (loose.segments, kept.segments)]
            .map(|(all, kept)| Box::new(thicken::thinning(all, kept)) as _),
    };

    let (mut parts, mut done) = (BTreeMap::new(), 0);
    for placement in &nodes.placements {
        for given in &placement.mesh.primitives {
            let Some(primitive) = Primitive::new(&file, given)? else { continue };
            let (is_loose, triangles) = (primitive.corners_each() < 3, primitive.counts().0);
            if is_loose && has_too_many {
                continue;
            }
            let plain_colors = given.material.is_none() && primitive.has(Semantic::Colors(0));
            let loose_normals = is_loose.then(|| primitive.has(Semantic::Normals));
            let part = match parts.entry((loose_normals, given.material, plain_colors)) {
                Entry::Occupied(part) => part.into_mut(),
                Entry::Vacant(part) => {
                    let material = Material::new(&file, given.material, plain_colors, builder)?;
                    part.insert(Merged::new(
                        loose_normals.into_iter().fold(material, Material::thickened),
                    ))
                }
            };
            for copy in 0..placement.instances.count() {
                let progress = progress.span(done, triangles, faces);
                part.append(assembly.build(
                    (&primitive, &part.material),
                    (placement, copy),
                    &progress,
                )?);
                done += triangles;
            }
        }
    }
    parts::finish(parts.into_values(), assembly.rigging, builder)
}
