//! The vertices and plain materials that importers make, from numbers that may be out of range.

use crate::document::{Appearance, Color, Shading};
use crate::formats::error::{Result, refuse};
use crate::formats::limits;
use crate::geometry::{Mesh, Vertex};
use glam::{Vec2, Vec3, Vec4};

/// The appearance of a mesh with no material. Such files are often open, or wound either way.
pub(super) fn plain_appearance(has_vertex_colors: bool) -> Appearance {
    let plain = Appearance { two_sided: true, ..Appearance::default() };
    Appearance { color: if has_vertex_colors { Vec4::ONE } else { plain.color }, ..plain }
}

/// The appearance of points or lines with no material. A scan's colours have their light in them.
pub(super) fn loose_appearance(has_vertex_colors: bool, has_normals: bool) -> Appearance {
    let plain = plain_appearance(has_vertex_colors);
    let is_lit = has_normals || !has_vertex_colors;
    Appearance { shading: if is_lit { plain.shading } else { Shading::Unlit }, ..plain }
}

/// A white vertex with no directions yet.
pub(super) fn bare_vertex(position: Vec3) -> Vertex {
    Vertex { position, color: [u16::MAX; 4], ..bytemuck::Zeroable::zeroed() }
}

pub(super) fn vertex_color(linear: Vec4) -> [u16; 4] {
    linear.to_array().map(|part| (part * f32::from(u16::MAX)).round() as u16)
}

pub(super) fn srgb_vertex_color(srgb: Vec3) -> [u16; 4] {
    vertex_color(Color::from_srgb(srgb).linear().extend(1.0))
}

/// What white is among these parts of colours. Some scanners write them from 0 to 255.
pub(super) fn white_of(parts: impl IntoIterator<Item = f32>) -> f32 {
    if parts.into_iter().any(|part| part > 2.0) { 255.0 } else { 1.0 }
}

/// Exporters write NaN for the coordinates of faces that were never unwrapped.
pub(super) fn sound_uv(uv: Vec2) -> Vec2 {
    if uv.abs().cmple(Vec2::splat(limits::COORDINATE)).all() { uv } else { Vec2::ZERO }
}

/// A factor from 0 to `most`, where NaN counts as 0.
pub(super) fn factor(number: f32, most: f32) -> f32 {
    if number > 0.0 { number.min(most) } else { 0.0 }
}

pub(super) fn check_positions(mesh: &Mesh) -> Result<()> {
    let most = limits::COORDINATE;
    match mesh.vertices.iter().find(|vertex| !vertex.position.abs().cmple(Vec3::splat(most)).all())
    {
        Some(Vertex { position, .. }) => refuse!(
            "it has a vertex at {:?}, but coordinates must be numbers within ±{most:e}; export it again",
            position.to_array()
        ),
        None => Ok(()),
    }
}

pub(super) fn append(whole: &mut Mesh, more: Mesh) {
    if whole.vertices.is_empty() {
        *whole = more;
        return;
    }
    let first = whole.vertices.len() as u32;
    whole.vertices.extend(more.vertices);
    whole.triangles.extend(more.triangles.iter().map(|triangle| triangle.map(|i| first + i)));
}
