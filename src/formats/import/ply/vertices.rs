//! A PLY file's vertices, which may be Gaussian splats.

use super::header::{Element, Kind};
use super::rows::Rows;
use crate::formats::error::{Result, refuse};
use crate::formats::import::attributes::{bare_vertex, sound_uv, srgb_vertex_color, white_of};
use crate::formats::import::origin::origin_of;
use crate::geometry::Vertex;
use glam::{DVec2, DVec3};

/// Where the properties of a vertex are in a row.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    position: [usize; 3],
    normal: Option<[usize; 3]>,
    pub uv: Option<[usize; 2]>,
    pub color: Option<Colors>,
    /// That of a splat, before the logistic function.
    pub opacity: Option<usize>,
}

/// Where a table has its colours, and what they are as sRGB from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Colors {
    properties: [usize; 3],
    scale: f64,
    offset: f64,
}

impl Colors {
    pub fn find(rows: &Rows) -> Result<Option<Self>> {
        const NAMES: [[&str; 3]; 3] = [
            ["red", "green", "blue"],
            ["r", "g", "b"],
            ["diffuse_red", "diffuse_green", "diffuse_blue"],
        ];
        let Some(properties) = rows.element.find_all(&NAMES) else {
            // The constant term of a splat's spherical harmonics.
            let scale = 0.5 / std::f64::consts::PI.sqrt();
            let splat = |properties| Self { properties, scale, offset: 0.5 };
            return Ok(splat_colors(rows.element).map(splat));
        };
        let (mut rows, mut greatest) = (rows.clone(), 0.0);
        let kind = rows.element.properties[properties[0]].kind;
        while kind != Kind::Unsigned(1) && rows.advance()? {
            greatest = rows.numbers(properties)?.into_iter().fold(greatest, f64::max);
        }
        let white = match kind {
            Kind::Float(_) => white_of([greatest as f32]).into(),
            _ if greatest > 255.0 => 65_535.0,
            _ => 255.0,
        };
        Ok(Some(Self { properties, scale: 1.0 / white, offset: 0.0 }))
    }

    pub fn read(self, row: &Rows) -> Result<[u16; 4]> {
        let srgb = DVec3::from(row.numbers(self.properties)?) * self.scale + self.offset;
        Ok(srgb_vertex_color(srgb.as_vec3()))
    }
}

fn splat_colors(element: &Element) -> Option<[usize; 3]> {
    element.find_all(&[["f_dc_0", "f_dc_1", "f_dc_2"]])
}

/// Where x, y and z are in a row.
pub(super) fn position(element: &Element) -> Result<[usize; 3]> {
    match element.find_all(&[["x", "y", "z"]]) {
        Some(position) => Ok(position),
        None if element.find("packed_position").is_some() => refuse!(
            "it holds compressed Gaussian splats, which cannot be read; \
             export them as a plain PLY, or as a mesh"
        ),
        None => refuse!("its vertices have no x, y and z; export it again"),
    }
}

impl Layout {
    pub fn new(rows: &Rows) -> Result<Self> {
        let element = rows.element;
        let uvs = [["s", "t"], ["u", "v"], ["texture_u", "texture_v"], ["texture_s", "texture_t"]];
        Ok(Self {
            position: position(element)?,
            normal: element.find_all(&[["nx", "ny", "nz"], ["normal_x", "normal_y", "normal_z"]]),
            uv: element.find_all(&uvs),
            color: Colors::find(rows)?,
            opacity: splat_colors(element).and(element.find("opacity")),
        })
    }

    /// What to measure the vertices from.
    pub fn origin(self, mut rows: Rows) -> DVec3 {
        let mut next = || rows.advance().ok()?.then(|| rows.numbers(self.position).ok())?;
        origin_of(std::iter::from_fn(|| next().map(DVec3::from)))
    }

    pub fn read(self, row: &Rows, origin: DVec3) -> Result<Vertex> {
        let mut vertex = bare_vertex((DVec3::from(row.numbers(self.position)?) - origin).as_vec3());
        if let Some(normal) = self.normal {
            vertex.normal = DVec3::from(row.numbers(normal)?).normalize_or_zero().as_vec3();
        }
        if let Some(uv) = self.uv {
            vertex.uv = sound_uv(DVec2::from(row.numbers(uv)?).as_vec2());
        }
        if let Some(color) = self.color {
            vertex.color = color.read(row)?;
        }
        Ok(vertex)
    }
}
