//! Wavefront OBJ.

use super::obj_text::Statements;
use super::tangents::{self, Tangents};
use super::{Builder, Reference, Role, mtl, normals};
use super::{append, bare_vertex, check_positions, plain_look, sound_uv, text, vertex_color};
use crate::document::Color;
use crate::files::error::Result;
use crate::files::{Progress, bundle::Bundle, limits};
use crate::geometry::Mesh;
use glam::{DVec3, Vec2, Vec3};
use std::{collections::BTreeMap, io::BufReader};

pub(super) fn references(text: &str) -> Vec<Reference> {
    libraries(text).into_iter().map(|name| Reference::new(name, Role::Materials)).collect()
}

/// The MTL files that it names. A line may hold several, or one with spaces in its name.
fn libraries(text: &str) -> Vec<String> {
    let lines =
        text.split(['\n', '\r']).filter_map(|line| line.trim_start().strip_prefix("mtllib"));
    let (mut names, mut name) = (Vec::new(), Vec::new());
    for line in lines.take(limits::MODEL_FILES + 1) {
        let words = line.split(" #").next().unwrap_or_default().trim().split([' ', '\t']);
        let mut words = words.take(limits::MODEL_FILES).peekable();
        while let Some(word) = words.next() {
            name.push(word);
            if word.to_lowercase().ends_with(".mtl") || words.peek().is_none() {
                names.push(std::mem::take(&mut name).join(" ").trim().trim_matches('"').to_owned());
            }
        }
        names.truncate(limits::MODEL_FILES + 1);
    }
    names.sort();
    names.dedup();
    names.retain(|name| !name.is_empty());
    names
}

pub(super) fn decode(bundle: &Bundle, builder: &mut Builder, progress: &Progress) -> Result<()> {
    let text = text(bundle.model);
    let mut materials = Vec::new();
    for library in libraries(&text) {
        match bundle.files.get(library.as_str()) {
            Some(contents) => materials.extend(mtl::read(&library, contents)),
            None => builder.warn(format!(
                "the material file `{library}` is missing, so plain colours are used; \
                 put it beside the model"
            )),
        }
    }

    let mut statements = Statements::new(&text, progress.step(0, 2));
    let options = tobj::LoadOptions { single_index: true, ..Default::default() };
    let by_name =
        |_: &_| Ok((Vec::new(), materials.iter().map(|m| m.name.clone()).zip(0..).collect()));
    let (groups, _) = tobj::load_obj_buf(&mut BufReader::new(&mut statements), &options, by_name)
        .map_err(|error| statements.explain(error))?;

    if !bundle.files.is_empty() && builder.model.warnings.is_empty() {
        materials.iter().for_each(|known| _ = statements.materials.remove(&known.name));
        // Blender writes these for faces that have no material.
        let unknown = statements.materials.iter().filter(|n| !matches!(&n[..], "None" | "(null)"));
        for name in unknown {
            builder
                .warn(format!("its material file lacks `{name:.80}`, so a plain colour is used"));
        }
    }

    // Faces without normals are smoothed together, whichever groups they are in.
    let mut meshes: BTreeMap<Option<usize>, [Mesh; 2]> = BTreeMap::new();
    for tobj::Model { mesh: group, .. } in groups.into_iter().filter(|g| !g.mesh.indices.is_empty())
    {
        let [with_normals, without] = meshes.entry(group.material_id).or_default();
        append(
            if group.normals.is_empty() { without } else { with_normals },
            triangulated(&group)?,
        );
    }
    let count = meshes.len();
    for (done, (material, [mut mesh, mut without_normals])) in meshes.into_iter().enumerate() {
        normals::mend(&mut mesh);
        normals::smooth(&mut without_normals);
        append(&mut mesh, without_normals);
        let look = match material {
            Some(index) => materials[index].appearance(bundle, builder)?,
            None => plain_look(statements.colored),
        };
        let mapped = look.normal_texture.is_some();
        tangents::derive(&mut mesh, if mapped { Tangents::Mikk } else { Tangents::Averaged });
        builder.add(mesh, look);
        progress.step(1, 2).reach(done + 1, count);
    }
    Ok(())
}

fn triangulated(group: &tobj::Mesh) -> Result<Mesh> {
    let mut mesh = Mesh::default();
    mesh.vertices.extend(group.positions.as_chunks().0.iter().map(|&at| bare_vertex(at.into())));
    check_positions(&mesh)?;
    for (vertex, &normal) in mesh.vertices.iter_mut().zip(group.normals.as_chunks().0) {
        vertex.normal = normal.into();
    }
    for (vertex, &uv) in mesh.vertices.iter_mut().zip(group.texcoords.as_chunks().0) {
        vertex.uv = sound_uv(Vec2::from(uv));
    }
    // Some scanners write colours from 0 to 255.
    let white = if group.vertex_color.iter().any(|&part| part > 2.0) { 255.0 } else { 1.0 };
    for (vertex, &srgb) in mesh.vertices.iter_mut().zip(group.vertex_color.as_chunks().0) {
        vertex.color =
            vertex_color(Color::from_srgb(Vec3::from(srgb) / white).linear().extend(1.0));
    }

    let mut rest = &group.indices[..];
    let mut clipper = earcut::Earcut::new();
    for corners in group.face_arities.iter().copied().chain(std::iter::repeat(3)) {
        match rest.split_off(..corners as usize) {
            Some(&[a, b, c]) => mesh.triangles.push([a, b, c]),
            Some(face) => fill(&mut mesh, face, &mut clipper),
            None => break,
        }
    }
    Ok(mesh)
}

/// Adds the triangles of a face with more than three corners, which may be concave.
fn fill(mesh: &mut Mesh, face: &[u32], clipper: &mut earcut::Earcut<f64>) {
    let position = |&index: &u32| mesh.vertices[index as usize].position.as_dvec3();
    let points: Vec<DVec3> =
        face.iter().map(|index| position(index) - position(&face[0])).collect();
    let fan_areas = || points[1..].windows(2).map(|pair| pair[0].cross(pair[1]));
    let normal = fan_areas().sum::<DVec3>().normalize_or_zero();
    if normal == DVec3::ZERO || fan_areas().all(|area| area.dot(normal) > 0.0) {
        mesh.triangles.extend(face[1..].windows(2).map(|pair| [face[0], pair[0], pair[1]]));
        return;
    }
    // The face runs anticlockwise in these axes, and so do the triangles that come back.
    let right = normal.any_orthonormal_vector();
    let flat = points.iter().map(|point| [point.dot(right), point.dot(normal.cross(right))]);
    let mut corners: Vec<u32> = Vec::new();
    clipper.earcut(flat, &[], &mut corners);
    let triangles = corners.as_chunks::<3>().0.iter();
    mesh.triangles.extend(triangles.map(|triangle| triangle.map(|corner| face[corner as usize])));
}
