//! The points and lines of an OBJ file, which belong to no face.

use super::obj_words::read_statement;
use super::polygon::MOST_CORNERS;
use super::thicken::{self, Counts};
use super::{bare_vertex, check_positions, error_at, exact, srgb_vertex_color, white_of};
use crate::formats::{error::Result, names::readable};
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
    pub fn is_cloud(self) -> bool {
        self.triangles == 0 && self.stated.triangles() == 0 && self.vertices > 1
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

/// The solids of `kept` of the points and lines by material, and whether its vertices have normals.
pub(super) fn solids(
    text: &[u8],
    tally: Tally,
    kept: Counts,
    origin: DVec3,
    materials: &HashMap<Vec<u8>, usize>,
) -> Result<(Vec<(Option<usize>, Mesh)>, bool)> {
    let mut keeps_point = thicken::thinning(tally.loose().points, kept.points);
    let (mesh, has_normals) = vertices(text, origin, || !tally.is_cloud() || keeps_point());
    check_positions(&mesh)?;
    let size = mesh.bounds().size().max_element();
    if tally.is_cloud() {
        return Ok((vec![(None, thicken::points(&mesh.vertices, size).0)], has_normals));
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
                    let problem = format!("this has over {MOST_CORNERS} vertices; split it");
                    return Err(error_at(text, key, problem));
                }
                let index = |corner: &&[u8]| index(text, corner, so_far, mesh.vertices.len());
                let indices = corners.iter().map(index).collect::<Result<Vec<_>>>()?;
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
    Ok((solids.collect(), has_normals))
}

/// The vertex that a corner names, when `so_far` of `all` have been given.
fn index(text: &[u8], corner: &[u8], so_far: i64, all: usize) -> Result<u32> {
    let written = readable(corner.split(|&byte| byte == b'/').next().unwrap_or_default());
    let number = written.parse::<i32>().map_or(0, i64::from);
    match if number < 0 { so_far + number } else { number - 1 } {
        index if (0..all as i64).contains(&index) => Ok(index as u32),
        _ => {
            let problem = format!("this names vertex `{written:.40}`, which does not exist");
            Err(error_at(text, corner, format!("{problem}; copy or export the model again")))
        }
    }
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
