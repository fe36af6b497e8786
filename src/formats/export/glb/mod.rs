//! Binary glTF.

mod geometry;
mod layers;
mod material;

use super::contents::{Contents, Object, Placement, nothing_to_export};
use super::paint::Painting;
use crate::document::Image;
use geometry::Geometry;
use glam::{Quat, Vec3};
use material::Baked;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{self, BufWriter, Read, Seek, Write};

/// The bytes of the file's header and of those of its two chunks.
const HEADERS: usize = 12 + 8 + 8;

/// The binary chunk comes last in the file, so it waits in `spool` while the JSON grows.
pub(super) fn write(
    contents: &Contents,
    mut spool: impl Read + Write + Seek,
    file: &mut dyn Write,
) -> io::Result<()> {
    let mut buffered = BufWriter::with_capacity(1 << 16, &mut spool);
    let mut glb = Glb::new(&mut buffered);
    let mut nodes = Vec::new();
    for object in &contents.objects {
        nodes.extend(glb.node(contents, object)?);
    }
    if nodes.is_empty() {
        return Err(nothing_to_export());
    }
    let binary_length = glb.binary_length;
    glb.push("scenes", json!({ "nodes": nodes }));
    glb.push("buffers", json!({ "byteLength": binary_length }));
    let text = glb.into_text();
    buffered.into_inner()?.rewind()?;

    let whole = length(HEADERS + text.len() + binary_length)?;
    file.write_all([*b"glTF", length(2)?, whole, length(text.len())?, *b"JSON"].as_flattened())?;
    file.write_all(text.as_bytes())?;
    file.write_all([length(binary_length)?, *b"BIN\0"].as_flattened())?;
    io::copy(&mut spool, file).map(drop)
}

/// A length as a header holds it.
fn length(bytes: usize) -> io::Result<[u8; 4]> {
    const TOO_LONG: &str =
        "the scene is over GLB's limit of 4 GiB; export fewer objects, or use OBJ";
    u32::try_from(bytes).map(u32::to_le_bytes).map_err(|_| io::Error::other(TOO_LONG))
}

struct Glb<'a> {
    /// Entries are kept as text, which takes far less memory than a `Value`.
    lists: BTreeMap<&'static str, Vec<String>>,
    /// The places in `lists` of entries that objects may share, by their text.
    shared: HashMap<(&'static str, String), usize>,
    /// By the number of the mesh. One without triangles has none.
    geometries: HashMap<usize, Option<Geometry>>,
    images: HashMap<*const Image, usize>,
    paintings: HashMap<Painting, Baked>,
    extensions: BTreeSet<&'static str>,
    binary: &'a mut dyn Write,
    binary_length: usize,
}

impl<'a> Glb<'a> {
    fn new(binary: &'a mut dyn Write) -> Self {
        Self {
            lists: BTreeMap::new(),
            shared: HashMap::new(),
            geometries: HashMap::new(),
            images: HashMap::new(),
            paintings: HashMap::new(),
            extensions: BTreeSet::new(),
            binary,
            binary_length: 0,
        }
    }

    fn push(&mut self, list: &'static str, entry: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(entry.to_string());
        list.len() - 1
    }

    fn share(&mut self, list: &'static str, entry: Value) -> usize {
        let key = (list, entry.to_string());
        let place = self.shared.get(&key).copied().unwrap_or_else(|| self.push(list, entry));
        self.shared.insert(key, place);
        place
    }

    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> io::Result<usize> {
        let mut view =
            json!({ "buffer": 0, "byteOffset": self.binary_length, "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = json!(target);
        }
        let padded = bytes.len().next_multiple_of(4);
        self.binary_length += padded;
        length(self.binary_length)?;
        self.binary.write_all(bytes)?;
        self.binary.write_all(&[0; 3][..padded - bytes.len()])?;
        Ok(self.push("bufferViews", view))
    }

    /// None for an object without triangles.
    fn node(&mut self, contents: &Contents, object: &Object) -> io::Result<Option<usize>> {
        let (name, mut primitives) = (object.name, Vec::new());
        for part in &object.parts {
            if !self.geometries.contains_key(&part.mesh) {
                let mesh = contents.mesh(name, part)?;
                let geometry = mesh.map(|mesh| self.geometry(&mesh, part)).transpose()?;
                self.geometries.insert(part.mesh, geometry);
            }
            let Some(geometry) = &self.geometries[&part.mesh] else { continue };
            let mut primitive = geometry.primitive();
            let painting = Painting::of(part.appearance, part.time, geometry.fits_a_texture);
            primitive["material"] = json!(self.material(part.appearance, painting)?);
            primitives.push(primitive);
        }
        if primitives.is_empty() {
            return Ok(None);
        }
        let Some(Placement { scale, rotation, translation }) = object.placement else {
            let mesh = self.push("meshes", json!({ "name": name, "primitives": primitives }));
            return Ok(Some(self.push("nodes", json!({ "name": name, "mesh": mesh }))));
        };
        let mesh = self.share("meshes", json!({ "primitives": primitives }));
        let mut node = json!({ "name": name, "mesh": mesh, "translation": translation });
        if rotation != Quat::IDENTITY {
            node["rotation"] = json!(rotation);
        }
        if scale != Vec3::ONE {
            node["scale"] = json!(scale);
        }
        Ok(Some(self.push("nodes", node)))
    }

    /// The JSON chunk, with its padding.
    fn into_text(self) -> String {
        let lists =
            self.lists.into_iter().map(|(key, list)| (key, format!("[{}]", list.join(","))));
        let mut members: BTreeMap<_, _> = lists.collect();
        members.insert("asset", json!({ "version": "2.0", "generator": "Lissom" }).to_string());
        members.insert("scene", "0".into());
        if !self.extensions.is_empty() {
            members.insert("extensionsUsed", json!(self.extensions).to_string());
        }
        let members = members.into_iter().map(|(key, value)| format!("\"{key}\":{value}"));
        let mut text = format!("{{{}}}", members.collect::<Vec<_>>().join(","));
        text += &"   "[..text.len().next_multiple_of(4) - text.len()];
        text
    }
}
