//! The points and lines of an OBJ file, which belong to no face.

use super::syntax::read_statement;
use crate::formats::import::attributes::{
    bare_vertex, check_positions, srgb_vertex_color, white_of,
};
use crate::formats::import::text::{exact, parse};
use crate::formats::import::thicken::{self, Counts};
use crate::formats::import::{Builder, polygon::MOST_CORNERS};
use crate::formats::{error::Result, limits};
use crate::geometry::{Mesh, Vertex};
use glam::{DVec3, Vec3};
use std::collections::{BTreeMap, HashMap};

/// How many of each thing the statements so far have held.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub triangles: usize,
    vertices: usize,
    stated: Counts,
}

impl Tally {
    pub fn add(&mut self, statement: &[&[u8]]) {
        match statement {
            [b"v", ..] => self.vertices += 1,
            [b"f", _, _, others @ ..] => self.triangles += others.len(),
            [b"l", _, others @ ..] => self.stated.segments += others.len(),
            [b"p", points @ ..] => self.stated.points += points.len(),
            _ => {}
        }
    }

    /// Scanners write a point cloud as vertices alone.
    fn is_cloud(self) -> bool {
        self.triangles == 0 && self.stated.triangles() == 0 && self.vertices > 1
    }

    /// How many triangles the faces leave for points and lines.
    pub fn room(self) -> usize {
        limits::TRIANGLES.saturating_sub(self.triangles)
    }

    pub fn loose(self) -> Counts {
        if self.is_cloud() { Counts { points: self.vertices, segments: 0 } } else { self.stated }
    }
}

/// The points and segments that have one material.
#[derive(Default)]
struct Group {
    points: Vec<Vertex>,
    segments: Vec<[u32; 2]>,
}

/// The solids that a file's points and lines make.
pub(super) struct Solids {
    /// With the number of each one's material.
    pub meshes: Vec<(Option<usize>, Mesh)>,
    pub has_normals: bool,
}

/// The tally is that of the whole text.
pub(super) fn solids(
    text: &[u8],
    tally: Tally,
    materials: &HashMap<Vec<u8>, usize>,
    builder: &mut Builder,
) -> Result<Solids> {
    let kept = tally.loose().within(tally.room(), builder);
    let mut keeps_point = thicken::thinning(tally.loose().points, kept.points);
    let (mesh, has_normals) = vertices(text, builder.origin, || !tally.is_cloud() || keeps_point());
    check_positions(&mesh)?;
    let size = mesh.bounds().size().max_element();
    if tally.is_cloud() {
        builder.warn("it has no faces, so its vertices are shown as points".into());
        let meshes = vec![(None, thicken::points(&mesh.vertices, size).0)];
        return Ok(Solids { meshes, has_normals });
    }

    let mut keeps_segment = thicken::thinning(tally.stated.segments, kept.segments);
    let mut groups: BTreeMap<Option<usize>, Group> = BTreeMap::new();
    let (mut rest, mut words, mut material, mut so_far) = (text, Vec::new(), None, 0);
    while !rest.is_empty() {
        read_statement(&mut rest, &mut words);
        match words[..] {
            [b"v", ..] => so_far += 1,
            [b"usemtl", _, ..] => material = materials.get(&words[1..].join(&b' ')).copied(),
            [key @ (b"l" | b"p"), ref corners @ ..] => {
                if corners.len() > MOST_CORNERS {
                    builder.warn(format!(
                        "a line or list of points is cut off after {MOST_CORNERS} vertices; split it"
                    ));
                }
                let index = |corner: &&[u8]| index(corner, so_far, mesh.vertices.len());
                let Some(indices) = corners.iter().map(index).collect::<Option<Vec<_>>>() else {
                    builder.warn("points or lines whose vertices do not exist are left out".into());
                    continue;
                };
                let group = groups.entry(material).or_default();
                if key == b"l" {
                    let segments = indices.windows(2).map(|ends| [ends[0], ends[1]]);
                    group.segments.extend(segments.filter(|_| keeps_segment()));
                } else {
                    let points = indices.iter().map(|&index| mesh.vertices[index as usize]);
                    group.points.extend(points.filter(|_| keeps_point()));
                }
            }
            _ => {}
        }
    }
    let solids = groups.into_iter().flat_map(|(material, Group { points, segments })| {
        [thicken::points(&points, size), thicken::lines(&mesh.vertices, &segments, size)]
            .map(|(solids, _)| (material, solids))
    });
    Ok(Solids { meshes: solids.collect(), has_normals })
}

/// The vertex that a corner names, when `so_far` of `all` have been given.
fn index(corner: &[u8], so_far: i64, all: usize) -> Option<u32> {
    let number = i64::from(parse::<i32>(corner.split(|&byte| byte == b'/').next()?)?);
    let index = if number < 0 { so_far + number } else { number - 1 };
    (0..all as i64).contains(&index).then_some(index as u32)
}

/// The vertices that it `keeps`, and whether they have normals: one for each, in the same order.
///
/// Reading the faces has already found any number that is not one.
fn vertices(text: &[u8], origin: DVec3, mut keeps: impl FnMut() -> bool) -> (Mesh, bool) {
    let (mut mesh, mut kept, mut colors, mut normals) = (Mesh::default(), vec![], vec![], vec![]);
    let (mut rest, mut words) = (text, Vec::new());
    while !rest.is_empty() {
        read_statement(&mut rest, &mut words);
        let triple = |first: usize| exact(words.get(first..first + 3)?);
        match words[..] {
            [b"v", ..] => {
                kept.push(keeps());
                if kept.last() == Some(&true) {
                    let position = triple(1).unwrap_or(DVec3::NAN) - origin;
                    mesh.vertices.push(bare_vertex(position.as_vec3()));
                    colors.push(triple(4).map(|color| color.as_vec3()));
                }
            }
            [b"vn", ..] => normals.push(triple(1).map_or(Vec3::ZERO, |normal| normal.as_vec3())),
            _ => {}
        }
    }
    let white = white_of(colors.iter().flatten().map(|color| color.max_element()));
    for (vertex, color) in mesh.vertices.iter_mut().zip(colors) {
        vertex.color = color.map_or(vertex.color, |color| srgb_vertex_color(color / white));
    }
    let has_normals = normals.len() == kept.len();
    let normals = normals.into_iter().zip(kept).filter(|&(_, is_kept)| has_normals && is_kept);
    mesh.vertices.iter_mut().zip(normals).for_each(|(vertex, (normal, _))| vertex.normal = normal);
    (mesh, has_normals)
}
