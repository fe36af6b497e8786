//! Wavefront OBJ.

mod loose;
pub(super) mod mtl;
mod statements;
mod syntax;

use super::attributes::{append, bare_vertex, check_positions, loose_appearance, plain_appearance};
use super::attributes::{sound_uv, srgb_vertex_color, white_of};
use super::tangents::{self, Tangents};
use super::text::{exact, lines, unquoted, without_bom};
use super::{Builder, Reference, Role, normals};
use super::{origin::origin_of, polygon::Triangulator, weld::Welder};
use crate::formats::error::{Result, refuse};
use crate::formats::names::{readable, respelled};
use crate::formats::{Progress, bundle::Bundle, foreign, limits};
use crate::geometry::Mesh;
use glam::{DVec3, Vec2, Vec3};
use loose::Tally;
use statements::Statements;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::BufReader;
use syntax::{before, read_statement};

pub(super) fn references(model: &[u8]) -> Vec<Reference> {
    libraries(model).into_iter().map(|name| Reference::new(name, Role::Materials)).collect()
}

/// The MTL files that it names. A line may hold several, or one with spaces in its name.
fn libraries(model: &[u8]) -> Vec<Vec<u8>> {
    let lines = lines(without_bom(model))
        .filter_map(|line| line.trim_ascii_start().strip_prefix(b"mtllib"));
    let (mut names, mut name) = (Vec::new(), Vec::new());
    for line in lines.take(limits::MODEL_FILES + 1) {
        let words = before(line, b" #").trim_ascii().split(|byte| matches!(byte, b' ' | b'\t'));
        let mut words = words.take(limits::MODEL_FILES).peekable();
        while let Some(word) = words.next() {
            name.push(word);
            if word.to_ascii_lowercase().ends_with(b".mtl") || words.peek().is_none() {
                names.push(unquoted(std::mem::take(&mut name).join(&b' ').trim_ascii()).to_vec());
            }
        }
        names.truncate(limits::MODEL_FILES + 1);
    }
    names.sort();
    names.dedup();
    names.retain(|name| !name.is_empty());
    names
}

/// The materials of all its libraries.
fn materials(bundle: &Bundle, builder: &mut Builder) -> Vec<mtl::Material> {
    let mut materials = Vec::new();
    for library in libraries(bundle.model) {
        let read = bundle.file_or_cause(&library).and_then(|contents| {
            foreign::check_not_utf16(contents)?;
            Ok(mtl::read(&library, contents))
        });
        match read {
            Ok(more) => materials.extend(more),
            Err(cause) => builder.warn(format!(
                "the material file `{}` is left out, so plain colours are used: {cause}",
                readable(&library)
            )),
        }
    }
    materials
}

/// The place of each material by its name. Of two with one name, the later counts.
///
/// An editor may have changed the encoding of one file, so a name that no material has is also
/// tried in the other.
fn by_name(materials: &[mtl::Material]) -> HashMap<Vec<u8>, usize> {
    let names = || materials.iter().map(|material| &material.name).zip(0..);
    let others = names().filter_map(|(name, at)| Some((respelled(name)?, at)));
    others.chain(names().map(|(name, at)| (name.clone(), at))).collect()
}

/// Counts its triangles, and gives the builder the textures that they use.
pub(super) fn measure(bundle: &Bundle, builder: &mut Builder) -> Result<usize> {
    let materials = materials(bundle, builder);
    let (numbers, mut current, mut used) = (by_name(&materials), None, BTreeSet::new());
    let (mut rest, mut words) = (without_bom(bundle.model), Vec::new());
    let (mut tally, mut is_obj) = (Tally::default(), false);
    while !rest.is_empty() {
        read_statement(&mut rest, &mut words);
        tally.add(&words);
        is_obj |= matches!(words[..], [b"v" | b"f" | b"o" | b"g" | b"mtllib", ..]);
        match words[..] {
            [b"usemtl", _, ..] => current = numbers.get(&words[1..].join(&b' ')[..]),
            [b"f", _, _, _, ..] | [b"l" | b"p", ..] => used.extend(current.take()),
            _ => {}
        }
    }
    if !is_obj {
        refuse!(
            "it is not glTF, OBJ, STL, PLY or 3MF, or holds no triangles; export it as one of those"
        );
    }
    used.into_iter()
        .try_for_each(|at: usize| materials[at].appearance(bundle, builder).map(drop))?;
    Ok(tally.triangles + tally.loose().triangles().min(tally.room()))
}

/// What to measure its vertices from.
fn origin(mut rest: &[u8]) -> DVec3 {
    let mut words = Vec::new();
    let statements = std::iter::from_fn(|| {
        (!rest.is_empty()).then(|| {
            read_statement(&mut rest, &mut words);
            words.strip_prefix(&[&b"v"[..]]).and_then(exact)
        })
    });
    origin_of(statements.flatten())
}

pub(super) fn decode(bundle: &Bundle, builder: &mut Builder, progress: &Progress) -> Result<()> {
    let materials = materials(bundle, builder);
    let (text, numbers) = (without_bom(bundle.model), by_name(&materials));
    builder.origin = origin(text);
    let mut statements = Statements::new(text, &numbers, builder.origin, progress.step(0, 2));
    let options = tobj::LoadOptions { single_index: true, ..Default::default() };
    let numbered =
        |_: &_| Ok((Vec::new(), (0..materials.len()).map(|at| (at.to_string(), at)).collect()));
    let (groups, _) = tobj::load_obj_buf(&mut BufReader::new(&mut statements), &options, numbered)
        .map_err(|error| statements.explain(error))?;

    if !bundle.files.is_empty() && builder.model.warnings.is_empty() {
        let unknown = statements.unknown_materials.iter().map(|name| readable(name));
        // Blender writes these for faces that have no material.
        for name in unknown.filter(|name| !matches!(&name[..], "None" | "(null)")) {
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
        let appearance = match material {
            Some(index) => materials[index].appearance(bundle, builder)?,
            None => plain_appearance(statements.colored),
        };
        let mapped = appearance.normal_texture.is_some();
        tangents::derive(&mut mesh, if mapped { Tangents::Mikk } else { Tangents::Averaged });
        builder.add(mesh, appearance);
        progress.step(1, 2).reach(done + 1, count);
    }

    if statements.tally.loose().triangles() == 0 {
        return Ok(());
    }
    let solids = loose::solids(text, statements.tally, &numbers, builder)?;
    for (material, mesh) in solids.meshes {
        let appearance = match material {
            Some(index) => materials[index].appearance(bundle, builder)?,
            None => loose_appearance(statements.colored, solids.has_normals),
        };
        builder.add_loose(mesh, appearance);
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
    let white = white_of(group.vertex_color.iter().copied());
    for (vertex, &srgb) in mesh.vertices.iter_mut().zip(group.vertex_color.as_chunks().0) {
        vertex.color = srgb_vertex_color(Vec3::from(srgb) / white);
    }

    let (mut rest, mut triangulator) = (&group.indices[..], Triangulator::default());
    let mut may_have_unused = false;
    for corners in group.face_arities.iter().copied().chain(std::iter::repeat(3)) {
        let Some(face) = rest.split_off(..corners as usize) else { break };
        let outline = face.iter().map(|&index| mesh.vertices[index as usize].position);
        let triangles = triangulator.triangles(outline).iter();
        let count = triangles.len();
        mesh.triangles.extend(triangles.map(|corners| corners.map(|at| face[at as usize])));
        may_have_unused |= count < face.len().saturating_sub(2);
    }
    Ok(if may_have_unused { without_unused(&mesh) } else { mesh })
}

/// Ear clipping drops corners that enclose nothing, and their vertices would get no normal.
fn without_unused(mesh: &Mesh) -> Mesh {
    let mut welder = Welder::new(mesh.vertices.len());
    for triangle in &mesh.triangles {
        welder.add((), triangle.map(|index| (index as usize, mesh.vertices[index as usize])));
    }
    welder.finish().remove(&()).unwrap_or_default()
}
