//! Turns a model's blob into meshes and materials.

mod gltf;
mod mtl;
mod normals;
mod obj;
mod obj_text;
mod stl;
mod tangents;

use super::bundle::Bundle;
use super::error::{Error, Result, printable, refuse};
use super::{Progress, decode_image, images, limits};
use crate::document::{Appearance, Image, Model, Part};
use crate::geometry::{Mesh, Vertex};
use glam::{Vec2, Vec3, Vec4};
use std::{borrow::Cow, collections::HashMap, sync::Arc};

/// Decodes a glTF, GLB, OBJ or STL file, or a blob of [`Assets`](crate::document::Assets).
///
/// It never touches the file system: a file that the blob lacks counts as missing.
pub fn decode_model(bytes: &[u8], progress: &Progress) -> Result<Model> {
    let bundle = Bundle::read(bytes)?;
    let mut builder = Builder::default();
    match Format::of(bundle.model)? {
        Format::Glb | Format::Gltf => gltf::decode(&bundle, &mut builder, progress)?,
        Format::Obj => obj::decode(&bundle, &mut builder, progress)?,
        Format::BinaryStl => {
            builder.add(stl::decode_binary(bundle.model, progress)?, plain_look(false))
        }
        Format::TextStl => {
            builder.add(stl::decode_text(&text(bundle.model), progress)?, plain_look(false))
        }
    }
    if builder.model.parts.is_empty() {
        refuse!("it holds no triangles; export the model as a mesh with faces");
    }
    progress.reach(1, 1);
    Ok(builder.model)
}

/// A format, told from the contents because a blob has no name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Glb,
    Gltf,
    Obj,
    BinaryStl,
    TextStl,
}

impl Format {
    pub fn of(bytes: &[u8]) -> Result<Self> {
        let head = &bytes[..bytes.len().min(4096)];
        let words = text(head).trim_start().to_ascii_lowercase();
        Ok(match bytes {
            [] => refuse!("it is empty; copy or export it again"),
            _ if stl::is_whole_binary(bytes) => Format::BinaryStl,
            [b'g', b'l', b'T', b'F', ..] => Format::Glb,
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => refuse!("it is UTF-16 text; save it as UTF-8"),
            _ if images::format(bytes).is_some() => refuse!("it is an image, not a model"),
            _ if words.starts_with("version https://git-lfs") => {
                refuse!("it is only a Git LFS pointer; fetch the model with `git lfs pull`")
            }
            _ if words.starts_with("<!doctype html") || words.starts_with("<html") => {
                refuse!("it is a web page; download the model itself")
            }
            _ if words.starts_with('{') => Format::Gltf,
            _ if words.starts_with("solid") && words.contains("facet normal") => Format::TextStl,
            _ if head.contains(&0) => Format::BinaryStl,
            _ if words.starts_with("solid") => Format::TextStl,
            _ => Format::Obj,
        })
    }

    pub fn extension(self) -> &'static str {
        match self {
            Format::Glb => "glb",
            Format::Gltf => "gltf",
            Format::Obj => "obj",
            Format::BinaryStl | Format::TextStl => "stl",
        }
    }

    /// The other files that a model in this format asks for.
    pub fn references(self, model: &[u8]) -> Result<Vec<Reference>> {
        match self {
            Format::Glb | Format::Gltf => gltf::references(model),
            Format::Obj => Ok(obj::references(&text(model))),
            Format::BinaryStl | Format::TextStl => Ok(Vec::new()),
        }
    }
}

/// A file that a model asks for.
pub(super) struct Reference {
    /// Its name in the bundle.
    pub name: String,
    /// Where it should be, from the model's folder.
    pub path: String,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Buffer,
    Materials,
    Image,
}

impl Reference {
    fn new(path: String, role: Role) -> Self {
        Self { name: path.clone(), path, role }
    }

    /// The textures of the MTL file called `library`.
    pub fn in_materials(library: &str, contents: &[u8]) -> Vec<Self> {
        mtl::references(library, contents)
    }
}

#[derive(Default)]
struct Builder {
    model: Model,
    images: HashMap<String, Arc<Image>>,
    pixels: usize,
}

impl Builder {
    fn add(&mut self, mut mesh: Mesh, appearance: Appearance) {
        if !mesh.triangles.is_empty() {
            mesh.vertices.shrink_to_fit();
            mesh.triangles.shrink_to_fit();
            self.model.parts.push(Part { mesh: Arc::new(mesh), appearance: Arc::new(appearance) });
        }
    }

    fn warn(&mut self, warning: String) {
        const MOST: usize = 32;
        let (warning, warnings) = (printable(&warning), &mut self.model.warnings);
        if warnings.len() < MOST && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// The texture called `name`, decoded once. One that is missing is left out with a warning.
    fn image(&mut self, name: &str, bytes: Option<&[u8]>) -> Result<Option<Arc<Image>>> {
        if let Some(image) = self.images.get(name) {
            return Ok(Some(image.clone()));
        }
        let foreign =
            |bytes: &&[u8]| images::format(bytes).is_none() && image::guess_format(bytes).is_ok();
        let Some(bytes) = bytes.filter(|bytes| !foreign(bytes)) else {
            self.warn(format!(
                "the texture `{name}` is missing or is not PNG or JPEG, so it is left out; \
                 put it beside the model"
            ));
            return Ok(None);
        };
        let about = |error: Error| error.about(format_args!("the texture `{name}`"));
        let (width, height) = images::size(bytes).map_err(about)?;
        self.pixels += width as usize * height as usize;
        if self.pixels > limits::MODEL_PIXELS {
            refuse!(
                "its textures have over {} pixels in all; make them smaller",
                limits::MODEL_PIXELS
            );
        }
        let image = Arc::new(decode_image(bytes).map_err(about)?);
        self.images.insert(name.into(), image.clone());
        Ok(Some(image))
    }
}

/// The look of a mesh with no material. Such files are often open, or wound either way.
fn plain_look(has_vertex_colors: bool) -> Appearance {
    let plain = Appearance { two_sided: true, ..Appearance::default() };
    Appearance { color: if has_vertex_colors { Vec4::ONE } else { plain.color }, ..plain }
}

fn text(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(without_bom(bytes))
}

/// Where `part`, which is a slice of `text`, begins.
fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// Exporters in many languages write `0,5`. Spaces part the numbers, so it can mean nothing else.
fn with_point(byte: u8) -> u8 {
    if byte == b',' { b'.' } else { byte }
}

fn number(word: &str) -> Option<f32> {
    word.replace(',', ".").parse().ok()
}

/// The error for a line of `text` whose `key` is not followed by `count` finite numbers.
fn bad_numbers(text: &str, key: &str, words: &[&str], count: usize) -> Error {
    let (at, problem) = match words.iter().find(|word| !number(word).is_some_and(f32::is_finite)) {
        Some(&word) => (word, format!("`{word:.40}` is not a number such as 1.5")),
        None => (key, format!("`{key}` needs {count} numbers, but has {}", words.len())),
    };
    Error::in_text(text, offset_in(text, at), format!("{problem}; copy or export the model again"))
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

/// Exporters write NaN for the coordinates of faces that were never unwrapped.
fn sound_uv(uv: Vec2) -> Vec2 {
    if uv.abs().cmple(Vec2::splat(limits::COORDINATE)).all() { uv } else { Vec2::ZERO }
}

/// A factor from 0 to `most`, where NaN counts as 0.
fn factor(number: f32, most: f32) -> f32 {
    if number > 0.0 { number.min(most) } else { 0.0 }
}

fn check_triangles(count: usize) -> Result<()> {
    if count > limits::TRIANGLES {
        refuse!(
            "it has at least {count} triangles, but the limit is {}; simplify it, \
             for example with Blender's Decimate",
            limits::TRIANGLES
        );
    }
    Ok(())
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
