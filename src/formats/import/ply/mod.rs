//! PLY: a mesh, lines, or a cloud of points.

mod header;
mod rows;
mod vertices;

pub(super) use header::is_ply;

use super::attributes::{check_positions, loose_appearance, plain_appearance, sound_uv};
use super::polygon::{MOST_CORNERS, Triangulator};
use super::tangents::{self, Tangents};
use super::thicken::{self, Counts};
use super::{Builder, Reference, Role, normals, size::check_triangles, weld::Welder};
use crate::document::{Appearance, Texture};
use crate::formats::error::{Result, refuse};
use crate::formats::{Progress, bundle::Bundle, limits};
use crate::geometry::{Mesh, Vertex};
use glam::{DVec2, Vec3, Vec4};
use header::Header;
use rows::Rows;
use std::collections::BTreeMap;
use vertices::{Colors, Layout};

pub(super) fn references(model: &[u8]) -> Result<Vec<Reference>> {
    let textures = Header::read(model)?.textures.into_iter();
    Ok(textures.map(|name| Reference::new(name.into(), Role::Image)).collect())
}

/// The start of each table that is used, with the places of the properties that name vertices.
struct Tables<'a> {
    vertices: Rows<'a>,
    faces: Option<(Rows<'a>, usize)>,
    edges: Option<(Rows<'a>, [usize; 2])>,
}

impl<'a> Tables<'a> {
    fn find(file: &'a [u8], header: &'a Header) -> Result<Self> {
        let (mut vertices, mut faces, mut edges, mut rest) = (None, None, None, header.body);
        for element in &header.elements {
            let rows = Rows::new(file, header.encoding, element, rest)?;
            rest = rows.clone().end()?;
            match element.name {
                b"vertex" => vertices = Some(vertices::position(element).map(|_| rows)?),
                b"face" | b"tristrips" => {
                    let Some([list]) = element.find_all(&[["vertex_indices"], ["vertex_index"]])
                    else {
                        refuse!("its faces have no `vertex_indices`; export it again");
                    };
                    faces = Some((rows, list));
                }
                b"edge" => edges = element.find_all(&[["vertex1", "vertex2"]]).map(|at| (rows, at)),
                _ => {}
            }
        }
        let Some(vertices) = vertices else {
            refuse!("it holds no vertices; export the model as a mesh with faces");
        };
        Ok(Self { vertices, faces, edges })
    }

    /// Edges beside faces only mark creases or seams, so they are not drawn.
    fn loose(&self) -> Counts {
        match (&self.faces, &self.edges) {
            (Some(_), _) => Counts::default(),
            (_, Some((edges, _))) => Counts { points: 0, segments: edges.count() },
            _ => Counts { points: self.vertices.count(), segments: 0 },
        }
    }
}

/// Counts its triangles, and gives the builder its textures.
pub(super) fn measure(bundle: &Bundle, builder: &mut Builder) -> Result<usize> {
    let header = Header::read(bundle.model)?;
    let tables = Tables::find(bundle.model, &header)?;
    let (count, most) = (tables.vertices.count(), 3 * limits::TRIANGLES);
    if tables.loose().points == 0 && count > most {
        refuse!("it has {count} vertices, but the limit is {most}; simplify it");
    }
    let mut triangles = tables.loose().triangles().min(limits::TRIANGLES);
    if let Some((mut faces, list)) = tables.faces {
        let mut strips = Vec::new();
        while faces.advance()? {
            triangles += match faces.element.name {
                b"face" => faces.length(list).saturating_sub(2),
                _ => faces.list(list, &mut strips).map(|()| in_strips(&strips).count())?,
            };
            check_triangles(triangles)?;
        }
        for name in &header.textures {
            builder.color_image(name, bundle.file_or_cause(name))?;
        }
    }
    Ok(triangles)
}

pub(super) fn decode(bundle: &Bundle, builder: &mut Builder, progress: &Progress) -> Result<()> {
    let header = Header::read(bundle.model)?;
    let tables = Tables::find(bundle.model, &header)?;
    let (layout, all) = (Layout::new(&tables.vertices)?, tables.loose());
    let kept = all.within(limits::TRIANGLES, builder);
    builder.origin = layout.origin(tables.vertices.clone());

    let (mut rows, mut mesh) = (tables.vertices, Mesh::default());
    let mut keeps = thicken::thinning(all.points, kept.points);
    while rows.advance()? {
        if all.points == 0 {
            mesh.vertices.push(layout.read(&rows, builder.origin)?);
        } else if keeps() && !is_faint(&rows, layout)? {
            // A depth camera writes NaN wherever it saw nothing.
            let point = layout.read(&rows, builder.origin)?;
            mesh.vertices.extend(Some(point).filter(|point| !point.position.is_nan()));
        }
    }
    check_positions(&mesh)?;
    progress.reach(1, 3);

    let has_normals = mesh.vertices.iter().any(|vertex| vertex.normal != Vec3::ZERO);
    let (size, is_colored) = (mesh.bounds().size().max_element(), layout.color.is_some());
    if let Some((faces, list)) = tables.faces {
        let colors = Colors::find(&faces)?;
        let has_uvs = layout.uv.is_some() || faces.element.find("texcoord").is_some();
        let parts = surfaces(faces, list, colors, header.textures.len(), mesh.vertices)?;
        progress.reach(2, 3);
        for (texture, mut mesh) in parts {
            if has_normals {
                normals::mend(&mut mesh)
            } else {
                normals::smooth(&mut mesh)
            }
            tangents::derive(&mut mesh, Tangents::Averaged);
            let mut appearance = plain_appearance(is_colored || colors.is_some());
            if let Some(name) = header.textures.get(texture).filter(|_| has_uvs)
                && let Some(image) = builder.color_image(name, bundle.file_or_cause(name))?
            {
                // A scan's vertex colours repeat its texture, and would darken it.
                mesh.vertices.iter_mut().for_each(|vertex| vertex.color = [u16::MAX; 4]);
                let color_texture = Some(Texture::from(image));
                appearance = Appearance { color: Vec4::ONE, color_texture, ..appearance };
            }
            builder.add(mesh, appearance);
        }
    } else if let Some((edges, ends)) = tables.edges {
        let colors = Colors::find(&edges)?;
        let ends = edge_ends(edges, ends, colors, kept.segments, &mesh.vertices)?;
        let segments: Vec<_> = (0..ends.len() as u32 / 2).map(|n| [2 * n, 2 * n + 1]).collect();
        let appearance = loose_appearance(is_colored || colors.is_some(), false);
        builder.add_loose(thicken::lines(&ends, &segments, size).0, appearance);
    } else {
        if layout.opacity.is_some() {
            builder.warn("its Gaussian splats are shown as coloured points".into());
        }
        let appearance = loose_appearance(is_colored, has_normals);
        builder.add_loose(thicken::points(&mesh.vertices, size).0, appearance);
    }
    Ok(())
}

/// Whether it is a splat that is under a tenth opaque, which as a solid would hide the others.
fn is_faint(row: &Rows, layout: Layout) -> Result<bool> {
    layout.opacity.map_or(Ok(false), |opacity| Ok(row.numbers([opacity])?[0] < -2.2))
}

/// The meshes of the faces, by the number of their texture.
fn surfaces(
    mut faces: Rows,
    list: usize,
    colors: Option<Colors>,
    textures: usize,
    vertices: Vec<Vertex>,
) -> Result<BTreeMap<usize, Mesh>> {
    let [uv_list, texture] = ["texcoord", "texnumber"].map(|name| faces.element.find(name));
    let (mut welder, mut triangulator) = (Welder::new(vertices.len()), Triangulator::default());
    let (mut indices, mut uvs, mut corners) = (Vec::new(), Vec::new(), Vec::new());
    while faces.advance()? {
        if faces.element.name == b"face" && faces.length(list) > MOST_CORNERS {
            return Err(faces.problem(&format!("this face has over {MOST_CORNERS} corners")));
        }
        faces.list(list, &mut indices)?;
        uv_list.map(|list| faces.list(list, &mut uvs)).transpose()?;
        let color = colors.map(|colors| colors.read(&faces)).transpose()?;
        let [part] = texture.map_or(Ok([0.0]), |texture| faces.numbers([texture]))?;
        let part = if part < 0.0 { textures } else { textures.min(part as usize) };
        let corner = |at: usize| {
            let number = vertex_number(&faces, indices[at], &vertices)?;
            let mut vertex = vertices[number];
            if let Some(&uv) = uvs.as_chunks().0.get(at) {
                vertex.uv = sound_uv(DVec2::from_array(uv).as_vec2());
            }
            Result::Ok((number, Vertex { color: color.unwrap_or(vertex.color), ..vertex }))
        };
        if faces.element.name == b"face" {
            corners.clear();
            (0..indices.len()).try_for_each(|at| corner(at).map(|it| corners.push(it)))?;
            for triangle in triangulator.triangles(corners.iter().map(|it| it.1.position)) {
                welder.add(part, triangle.map(|at| corners[at as usize]));
            }
        } else {
            for [a, b, c] in in_strips(&indices) {
                welder.add(part, [corner(a)?, corner(b)?, corner(c)?]);
            }
        }
    }
    Ok(welder.finish())
}

/// The places of each triangle's corners in a list of strips, each of which ends at a -1.
fn in_strips(indices: &[f64]) -> impl Iterator<Item = [usize; 3]> {
    let mut start = 0;
    indices.iter().enumerate().filter_map(move |(at, &index)| {
        start = if index == -1.0 { at + 1 } else { start };
        let odd = at.checked_sub(start + 2)? % 2;
        Some([at - 2 + odd, at - 1 - odd, at])
    })
}

/// Two vertices for each of `kept` edges, since an edge may have a colour of its own.
fn edge_ends(
    mut edges: Rows,
    properties: [usize; 2],
    colors: Option<Colors>,
    kept: usize,
    vertices: &[Vertex],
) -> Result<Vec<Vertex>> {
    let (mut keeps, mut ends) = (thicken::thinning(edges.count(), kept), Vec::new());
    while edges.advance()? {
        if keeps() {
            let color = colors.map(|colors| colors.read(&edges)).transpose()?;
            for index in edges.numbers(properties)? {
                let vertex = vertices[vertex_number(&edges, index, vertices)?];
                ends.push(Vertex { color: color.unwrap_or(vertex.color), ..vertex });
            }
        }
    }
    Ok(ends)
}

fn vertex_number(row: &Rows, index: f64, vertices: &[Vertex]) -> Result<usize> {
    if !(0.0..vertices.len() as f64).contains(&index) {
        return Err(row.problem(&format!("this names vertex {index}, which does not exist")));
    }
    Ok(index as usize)
}
