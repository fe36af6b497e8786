//! Turns a model's blob into meshes and materials.

mod format;
mod gltf;
mod mtl;
mod normals;
mod obj;
mod obj_loose;
mod obj_text;
mod obj_words;
mod ply;
mod polygon;
mod size;
mod stl;
mod tangents;
mod thicken;
mod three_mf;
mod weld;

pub(super) use format::{Format, Reference, Role};
pub(super) use size::{Size, check_head, measure};

use super::bundle::Bundle;
use super::error::{Error, Result, printable, refuse};
use super::images::{self, Samples};
use super::{Progress, foreign, limits, names::readable};
use crate::document::{Appearance, Color, Image, Model, Part, Recentred, Shading};
use crate::geometry::{Mesh, Vertex};
use glam::{DVec3, Vec2, Vec3, Vec4};
use std::{borrow::Cow, collections::HashMap, str::FromStr, sync::Arc};

/// Decodes a glTF, GLB, OBJ, STL, PLY or 3MF file, or a blob of [`Assets`](crate::document::Assets).
///
/// It never touches the file system: a file that the blob lacks counts as missing.
pub fn decode_model(bytes: &[u8], progress: &Progress) -> Result<Model> {
    measure(&Bundle::read(bytes)?)?;
    decode_measured(bytes, progress)
}

/// [`decode_model`], for a blob that is known to be within the limits.
pub(super) fn decode_measured(bytes: &[u8], progress: &Progress) -> Result<Model> {
    let bundle = Bundle::read(bytes)?;
    // Any file passes for OBJ or binary STL at first, so their complaints may be beside the point.
    decode(&bundle, progress).map_err(|error| foreign::as_model(bundle.model).unwrap_or(error))
}

fn decode(bundle: &Bundle, progress: &Progress) -> Result<Model> {
    let mut builder = Builder::default();
    match Format::of(bundle.model)? {
        Format::Glb | Format::Gltf => gltf::decode(bundle, &mut builder, progress)?,
        Format::Obj => obj::decode(bundle, &mut builder, progress)?,
        Format::BinaryStl => {
            builder.add(stl::decode_binary(bundle.model, progress)?, plain_appearance(false))
        }
        Format::TextStl => {
            let text = text(bundle.model);
            builder.origin = stl::text_origin(&text);
            builder.add(stl::decode_text(&text, builder.origin, progress)?, plain_appearance(false))
        }
        Format::Ply => ply::decode(bundle, &mut builder, progress)?,
        Format::ThreeMf => three_mf::decode(bundle.model, &mut builder, progress)?,
    }
    if builder.model.parts.is_empty() {
        refuse!("it holds no triangles; export the model as a mesh with faces");
    }
    progress.reach(1, 1);
    Ok(builder.finish())
}

#[derive(Default)]
struct Builder {
    model: Model,
    /// What the meshes are measured from. See [`origin_near`].
    origin: DVec3,
    images: HashMap<(Vec<u8>, Samples), Arc<Image>>,
    pixels: usize,
    /// Whether textures are only counted, and left empty.
    headers_only: bool,
}

impl Builder {
    fn add(&mut self, mut mesh: Mesh, appearance: Appearance) {
        if !mesh.triangles.is_empty() {
            mesh.vertices.shrink_to_fit();
            mesh.triangles.shrink_to_fit();
            self.model.parts.push(Part { mesh: Arc::new(mesh), appearance: Arc::new(appearance) });
        }
    }

    /// Adds the solids that [`thicken`] has made of points or lines, as a part of their own.
    fn add_loose(&mut self, mesh: Mesh, appearance: Appearance) {
        self.add(mesh, appearance.thickened());
    }

    fn finish(self) -> Model {
        let Self { mut model, origin, .. } = self;
        if origin != DVec3::ZERO {
            model.recentred = Some(Recentred { origin, parts: model.parts.clone() });
            for part in &mut model.parts {
                for vertex in &mut Arc::make_mut(&mut part.mesh).vertices {
                    vertex.position = (vertex.position.as_dvec3() + origin).as_vec3();
                }
            }
        }
        model
    }

    fn warn(&mut self, warning: String) {
        const MOST: usize = 32;
        let (warning, warnings) = (printable(&warning), &mut self.model.warnings);
        if warnings.len() < MOST && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// The texture called `name`, with its numbers as stored, which glTF and normal maps need.
    fn image(
        &mut self,
        name: &[u8],
        bytes: Result<impl AsRef<[u8]>>,
    ) -> Result<Option<Arc<Image>>> {
        self.texture(name, bytes, Samples::AsStored)
    }

    /// The texture called `name`, converted from its own colour space.
    fn color_image(
        &mut self,
        name: &[u8],
        bytes: Result<impl AsRef<[u8]>>,
    ) -> Result<Option<Arc<Image>>> {
        self.texture(name, bytes, Samples::Colors)
    }

    /// Each is decoded once. One that cannot be had is left out with a warning.
    fn texture(
        &mut self,
        name: &[u8],
        bytes: Result<impl AsRef<[u8]>>,
        samples: Samples,
    ) -> Result<Option<Arc<Image>>> {
        let key = (name.to_vec(), samples);
        if let Some(image) = self.images.get(&key) {
            return Ok(Some(image.clone()));
        }
        let subject = format!("the texture `{}`", readable(name));
        let usable = bytes.and_then(|bytes| images::check_kind(bytes.as_ref()).map(|()| bytes));
        let bytes = match &usable {
            Ok(bytes) => bytes.as_ref(),
            Err(cause) => {
                self.warn(format!("{subject} is left out: {cause}"));
                return Ok(None);
            }
        };
        let about = |error: Error| error.about(&subject);
        self.pixels = self.pixels.saturating_add(images::pixels(bytes).map_err(about)?);
        let image = match self.headers_only {
            true => Arc::default(),
            false => Arc::new(images::decode_texture(bytes, samples).map_err(about)?),
        };
        self.images.insert(key, image.clone());
        Ok(Some(image))
    }
}

/// What to measure a model from, given the box round it: zero, unless an `f32` would put its
/// vertices out by more than about 1/100,000 of its size.
fn origin_near(min: DVec3, max: DVec3) -> DVec3 {
    let middle = min.midpoint(max);
    let is_far = middle.abs().max_element() > 200.0 * (max - min).max_element();
    if is_far && middle.is_finite() { middle } else { DVec3::ZERO }
}

/// [`origin_near`] for these points. Those of an ordinary model show that it is zero within a few.
fn origin_of(points: impl IntoIterator<Item = DVec3>) -> DVec3 {
    let (mut min, mut max) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
    for point in points.into_iter().filter(|point| point.is_finite()) {
        (min, max) = (min.min(point), max.max(point));
        if min != max && origin_near(min, max) == DVec3::ZERO {
            return DVec3::ZERO;
        }
    }
    // A model past the limit is left there, to be refused.
    let is_allowed = min.abs().max(max.abs()).max_element() <= limits::COORDINATE.into();
    if is_allowed { origin_near(min, max) } else { DVec3::ZERO }
}

/// The appearance of a mesh with no material. Such files are often open, or wound either way.
fn plain_appearance(has_vertex_colors: bool) -> Appearance {
    let plain = Appearance { two_sided: true, ..Appearance::default() };
    Appearance { color: if has_vertex_colors { Vec4::ONE } else { plain.color }, ..plain }
}

/// The appearance of points or lines with no material. A scan's colours have their light in them.
fn loose_appearance(has_vertex_colors: bool, has_normals: bool) -> Appearance {
    let plain = plain_appearance(has_vertex_colors);
    let is_lit = has_normals || !has_vertex_colors;
    Appearance { shading: if is_lit { plain.shading } else { Shading::Unlit }, ..plain }
}

fn text(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(without_bom(bytes))
}

/// An error at `part`, which is a slice of `text`.
fn error_at(text: &[u8], part: &[u8], problem: impl AsRef<str>) -> Error {
    let before =
        String::from_utf8_lossy(&text[..part.as_ptr().addr() - text.as_ptr().addr()]).len();
    Error::in_text(&String::from_utf8_lossy(text), before, problem)
}

/// Exporters in many languages write `0,5`. Spaces part the numbers, so it can mean nothing else.
fn with_point(byte: u8) -> u8 {
    if byte == b',' { b'.' } else { byte }
}

fn parse<T: FromStr>(word: &[u8]) -> Option<T> {
    let word = str::from_utf8(word).ok()?;
    word.parse().or_else(|_| word.replace(',', ".").parse()).ok()
}

fn number(word: &[u8]) -> Option<f32> {
    parse(word)
}

/// The point that some words begin with, in double precision.
fn exact(words: &[&[u8]]) -> Option<DVec3> {
    let [x, y, z] = words.first_chunk()?.map(parse);
    Some(DVec3::new(x?, y?, z?))
}

/// The error for a line of `text` whose `key` is not followed by `count` finite numbers.
fn bad_numbers(text: &[u8], key: &[u8], words: &[&[u8]], count: usize) -> Error {
    let (at, problem) = match words.iter().find(|word| !number(word).is_some_and(f32::is_finite)) {
        Some(&word) => (word, format!("`{:.40}` is not a number such as 1.5", readable(word))),
        None => {
            (key, format!("`{}` needs {count} numbers, but has {}", readable(key), words.len()))
        }
    };
    error_at(text, at, format!("{problem}; copy or export the model again"))
}

fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// A white vertex with no directions yet.
fn bare_vertex(position: Vec3) -> Vertex {
    Vertex { position, color: [u16::MAX; 4], ..bytemuck::Zeroable::zeroed() }
}

fn vertex_color(linear: Vec4) -> [u16; 4] {
    linear.to_array().map(|part| (part * f32::from(u16::MAX)).round() as u16)
}

fn srgb_vertex_color(srgb: Vec3) -> [u16; 4] {
    vertex_color(Color::from_srgb(srgb).linear().extend(1.0))
}

/// What white is among these parts of colours. Some scanners write them from 0 to 255.
fn white_of(parts: impl IntoIterator<Item = f32>) -> f32 {
    if parts.into_iter().any(|part| part > 2.0) { 255.0 } else { 1.0 }
}

/// Exporters write NaN for the coordinates of faces that were never unwrapped.
fn sound_uv(uv: Vec2) -> Vec2 {
    if uv.abs().cmple(Vec2::splat(limits::COORDINATE)).all() { uv } else { Vec2::ZERO }
}

/// A factor from 0 to `most`, where NaN counts as 0.
fn factor(number: f32, most: f32) -> f32 {
    if number > 0.0 { number.min(most) } else { 0.0 }
}

fn check_positions(mesh: &Mesh) -> Result<()> {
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

fn append(whole: &mut Mesh, more: Mesh) {
    if whole.vertices.is_empty() {
        *whole = more;
        return;
    }
    let first = whole.vertices.len() as u32;
    whole.vertices.extend(more.vertices);
    whole.triangles.extend(more.triangles.iter().map(|triangle| triangle.map(|i| first + i)));
}
